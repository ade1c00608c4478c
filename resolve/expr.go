package resolve

import (
	"fmt"
	"strconv"
	"strings"

	"headwater/lineage"
	"headwater/lineage/datatype"
	"headwater/resolve/sqlname"
	"headwater/resolve/syntax"
	"headwater/resolve/types"
)

// use is the place of an expression: the scope that it sees, the vertex that it feeds, and how.
type use struct {
	scope *scope
	into  *vertex
	usage usage
}

// as gives the use of a part that stands to the whole as next says.
func (u use) as(next usage) use {
	u.usage = u.usage.then(next)
	return u
}

func (u use) link(from *vertex) { u.into.link(from, u.usage) }

// unlinked gives a use that feeds a new vertex, which counts only if it is linked in later.
func (a *arena) unlinked(u use) use { return use{u.scope, a.vertices.New(), asIdentity} }

// expr binds an expression, and links the columns that it reads to the use's vertex.
func (b *binder) expr(e syntax.Expr, u use) value {
	switch e := e.(type) {
	case nil:
		return value{}
	case *syntax.Name:
		return b.name(e.Parts, b.clearingAt(e.Parts[0], u))
	case *syntax.Literal:
		return b.literal(e, u)
	case *syntax.Variable:
		return b.parameter(e, u)
	case *syntax.Op:
		return b.operator(e, u)
	case *syntax.Call:
		return b.call(e, u)
	case *syntax.Cast:
		return b.cast(e, u)
	case *syntax.Case:
		return b.caseWhen(e, u)
	case *syntax.Subquery:
		return b.subquery(e, u)
	case *syntax.Field:
		mark := len(u.into.links)
		return b.field(b.expr(e.Of, u), e.Name, u, mark, false)
	case *syntax.Index:
		return b.index(e, u)
	case *syntax.Lambda:
		return b.lambda(e, nil, u)
	case *syntax.Struct:
		return b.structValue(e, u)
	case *syntax.Array:
		return b.arrayValue(e, u)
	case *syntax.Tuple:
		return b.tuple(e, u)
	case *syntax.Star:
		return b.starArgument(e, u)
	case *syntax.Columns:
		return b.columnsMatch(e, u)
	}
	panic(fmt.Sprintf("no rule binds a %T", e))
}

func (b *binder) exprs(list []syntax.Expr, u use) digest {
	var d digest
	for _, e := range list {
		d = d.then(b.expr(e, u).digest)
	}
	return d
}

func (b *binder) name(parts []syntax.Ident, u use) value {
	if parts[0].Quoting != syntax.SurelyName && !parts[0].Placeholder {
		return b.nameOrString(parts[0], u)
	}
	for _, part := range parts {
		if part.Placeholder {
			b.placeholder(part)
			return result(word(syntax.Dotted(parts)))
		}
	}
	r, fields := b.lookup(b.unlessString(parts, u.scope), u.scope)
	if r.column == nil {
		// It may be a pseudo-column, such as ROWNUM.
		last := strings.ToLower(parts[len(parts)-1].Text)
		v := result(word(last))
		v.typ = b.rules.Keyword(last).Resolve(types.Call{}).Type
		return v
	}
	b.noteMention(parts, len(fields), r, u.scope.owner)
	mark := len(u.into.links)
	v := b.read(r, u, parts[len(parts)-1-len(fields)].Span)
	for _, field := range fields {
		v = b.field(v, field, u, mark, false)
	}
	return v
}

// read uses a column that the SQL names.
func (b *binder) read(r reference, u use, at syntax.Span) value {
	b.need(r.column, at)
	return b.useColumn(r, u)
}

func (b *binder) useColumn(r reference, u use) value {
	b.uses = append(b.uses, r)
	b.link(u, r.v)
	more := b.details.New()
	more.identity, more.shape, more.column, more.path, more.place.from = r.identitySeen(), r.shape, r.column, true, r.v
	return value{r.digestSeen(), b.rules.TypeAt(r.typ, types.InQuery), more}
}

func (b *binder) literal(e *syntax.Literal, u use) value {
	if e.Kind == syntax.Keyword && b.d.ColumnsOutrankKeywords && b.isColumnToo(e, u.scope) {
		return b.name([]syntax.Ident{{Span: e.Span, Text: b.written(e.Span)}}, u)
	}
	if e.Kind != syntax.Keyword && b.recordsSet(lineage.ConstantSet, false) {
		u.as(asTransformation).link(b.constant(e.Span))
	}
	d := word(e.Text).thenNumber(uint64(e.Kind))
	// A prefix such as r or e says what a backslash means.
	if e.Kind == syntax.String && strings.Contains(e.Text, `\`) {
		d = d.thenText(strings.ToLower(b.text.SQL[e.Start : e.Start+1]))
	}
	v := result(d)
	v.typ = b.literalType(e)
	return v
}

// parameter binds a script variable, a bind parameter or a column given by position.
func (b *binder) parameter(e *syntax.Variable, u use) value {
	if c := b.variable(e.Name); c != nil {
		b.noteUse(syntax.Ident{Span: e.Span, Text: e.Name}, c.referent)
		return b.read(reference{column: c}, u, e.Span)
	}
	if r := b.positional(e, u.scope.sources, false); r.column != nil {
		return b.read(r, u, e.Span)
	}
	return result(word(strings.ToLower(e.Name)))
}

// positional finds the column that Snowflake's $1 or DuckDB's #1 stands for.
func (b *binder) positional(e *syntax.Variable, sources []*source, qualified bool) reference {
	digits, hash := strings.CutPrefix(e.Name, "#")
	digits, dollar := strings.CutPrefix(digits, "$")
	n, err := strconv.Atoi(digits)
	if err != nil || n < 1 || !hash && (!dollar || !b.d.DollarPositions && !qualified) {
		return reference{}
	}
	for _, src := range sources {
		if head, _ := src.placedColumns(); n <= head {
			return reference{src.columns[n-1], src}
		}
		if src.open != nil {
			return reference{src.infer(sqlname.AnyCase(e.Name), e.Span), src}
		}
		n -= len(src.columns)
	}
	return reference{}
}

func (b *binder) operator(e *syntax.Op, u use) value {
	height := b.stack.height()
	switch e.Name {
	case "->", "->>", "#>", "#>>":
		v := b.jsonAccess(e.Name, e.Args[0], e.Args[1:], u)
		v.typ = b.operatorType(e, height)
		return v
	case "as":
		return b.expr(e.Args[0], u)
	case "in", "not in":
		if b.d.TablesAfterIn {
			e = b.withTableOperand(e, u.scope)
		}
	case "(+)":
		marked := b.expr(e.Args[0], u)
		if marked.column() != nil {
			u.scope.owner.padded = b.uses[len(b.uses)-1].source
		}
		marked.digest = marked.digest.thenText(e.Name)
		return marked
	}
	tested := testedRows(e)
	if tested != nil && u.scope.owner.makesValues() {
		u = u.as(asCondition)
	}
	u = u.as(asTransformation)
	var d digest
	for _, arg := range e.Args {
		u.scope.owner.tested = tested
		d = d.withOperand(e.Name, b.operand(arg, u).digest)
	}
	v := result(word(e.Name).then(d))
	v.typ = b.operatorType(e, height)
	return v
}

// withOperand adds an operand's digest, whose place does not matter if the operator is commutative.
func (d digest) withOperand(operator string, operand digest) digest {
	switch operator {
	case "=", "<>", "and", "or":
		return d.and(operand)
	}
	return d.then(operand)
}

// withTableOperand spells x IN t with a subquery, unless t is a value.
func (b *binder) withTableOperand(e *syntax.Op, s *scope) *syntax.Op {
	name, ok := e.Args[len(e.Args)-1].(*syntax.Name)
	if !ok || len(e.Args) != 2 || name.End != e.End {
		return e
	}
	last := b.label(name.Parts[len(name.Parts)-1])
	if listed, _ := s.listed(s.sources, last); listed.column != nil || s.local(last) != nil || s.owner.output(last) != nil || b.namedValue(last, s).column != nil {
		return e
	}
	rows := syntax.StarQuery(&syntax.Table{Span: name.Span, Name: name.Parts})
	return &syntax.Op{Span: e.Span, Name: e.Name, Args: []syntax.Expr{e.Args[0], &syntax.Subquery{Span: name.Span, Query: rows}}}
}

func (b *binder) cast(e *syntax.Cast, u use) value {
	u = u.as(asTransformation)
	height := b.stack.height()
	operand := b.operand(e.Value, u)
	d := word("cast").then(operand.digest).thenText(e.Type.Text).then(b.exprs(e.Format, u))
	if e.Try {
		d = d.thenText("try")
	}
	v := result(d)
	v.typ = b.castType(e, height)
	if !e.Try && keepsValuesApart(operand.typ, v.typ) {
		v = v.with(func(d *details) { d.identity = operand.identity() })
	}
	return v
}

func (b *binder) caseWhen(e *syntax.Case, u use) value {
	u = b.viaFunctionSet("case-when", e.Span, u)
	condition, outcome := u.as(asCondition), u.as(asTransformation)
	height, tested := b.stack.height(), b.expr(e.Operand, condition)
	d := word("case").then(tested.digest)
	for _, when := range e.Whens {
		test := b.expr(when.Condition, condition)
		if e.Operand != nil {
			b.needEqual(e.Operand, when.Condition, tested, test)
		} else {
			b.needCondition(when.Condition, test)
		}
		d = d.then(test.digest).then(b.operand(when.Result, outcome).digest)
	}
	if otherwise, ok := e.Else.(*syntax.Literal); ok && otherwise.Kind == syntax.Null {
		b.push(otherwise, value{typ: b.literalType(otherwise)})
	} else {
		d = d.clause("else", b.operand(e.Else, outcome).digest)
	}
	v := result(d)
	v.typ = b.caseType(e, height)
	return v
}

// viaFunctionSet gives the use of a function's parts, which feed a result set of its own if such are recorded.
func (b *binder) viaFunctionSet(function string, at syntax.Span, u use) use {
	set := b.newSet(lineage.FunctionSet, function, at)
	if set == nil {
		return u
	}
	v := set.newColumn(function)
	u.link(v)
	return use{u.scope, v, asIdentity}
}

// subquery feeds the select list to the value, and the subquery's own rows to those of the query around it.
func (b *binder) subquery(e *syntax.Subquery, u use) value {
	u.scope.owner.impure++
	saved := b.expansion
	r := b.query(e.Query, u.scope)
	b.expansion = saved
	if (e.Kind == syntax.ExistsQuery || e == u.scope.owner.tested) && u.scope.owner.makesValues() {
		b.decide(u, r.rows)
	} else {
		u.scope.owner.rows.link(r.rows, asFilter)
	}
	d := word("subquery").thenNumber(uint64(e.Kind)).then(r.rowsDigest)
	if e.Kind == syntax.ExistsQuery {
		v := result(d)
		v.typ = b.rules.Predicate()
		return v
	}
	if e.Kind == syntax.ArrayQuery || len(r.columns) != 1 {
		u = u.as(asTransformation)
	}
	b.needAll(r.columns, e.Span)
	for _, c := range r.columns {
		u.link(c.v)
		d = d.then(c.digest)
	}
	if r.open != nil {
		u.link(allUnlisted(r, e.Span, "the subquery selects a star"))
	}
	v := result(d)
	first := syntax.FirstSelect(e.Query)
	asStruct := first != nil && first.AsStruct
	if v.typ = b.subqueryType(e, r, asStruct); asStruct && e.Query.Body == first {
		v = v.shaped((&shape{fields: r}).through(asIdentity, nil, r.rowsDigest))
	}
	if e.Kind == syntax.ArrayQuery {
		v = v.shaped(v.shape().inArray())
	} else if r.open == nil && !asStruct {
		v = v.with(func(d *details) { d.width = len(r.columns) })
	}
	return v
}

// lambda binds one whose first parameters have these types. Its own type is that of its body.
func (b *binder) lambda(e *syntax.Lambda, params []*datatype.Type, u use) value {
	u.scope = b.innerScope(u.scope)
	for i, param := range e.Params {
		// A parameter is told by its position and depth, so that its name is no part of the meaning.
		local := computed(word("parameter").thenNumber(uint64(i)).thenNumber(u.scope.lambdaDepth()))
		if i < len(params) {
			local.typ = params[i]
		}
		u.scope.locals = append(u.scope.locals, b.define(lineage.VariableSymbol, b.columns.Put(column{label: b.label(param), traits: local, v: b.vertices.New()}), param, syntax.Span{}))
	}
	body := b.expr(e.Body, u.as(asTransformation))
	v := result(word("lambda").then(body.digest))
	v.typ = body.typ
	return v
}

func (s *scope) lambdaDepth() (depth uint64) {
	for s = s.outer; s != nil; s = s.outer {
		if len(s.locals) > 0 {
			depth++
		}
	}
	return depth
}
