package resolve

import (
	"slices"
	"strings"

	"headwater/lineage"
	"headwater/lineage/datatype"
	"headwater/resolve/syntax"
	"headwater/resolve/types"
)

// TypeOf gives the type that a declaration or a cast names, which may be nil.
func TypeOf(written *syntax.Type, rules *types.Rules) *datatype.Type {
	// MySQL's _utf8'a' names a character set.
	if written == nil || strings.HasPrefix(written.Text, "_") || syntax.HasPlaceholder(written.Text) {
		return nil
	}
	return rules.Read(written.Written)
}

func (b *binder) literalType(e *syntax.Literal) *datatype.Type {
	switch e.Kind {
	case syntax.Number:
		return b.rules.Literal(types.NumberKind(e.Text), e.Text)
	case syntax.Boolean:
		return b.rules.Literal(datatype.BooleanLiteral, e.Text)
	case syntax.Null:
		return b.rules.Literal(datatype.NullLiteral, e.Text)
	case syntax.Keyword:
		return b.rules.Keyword(e.Text).Resolve(types.Call{}).Type
	}
	typ := b.rules.Literal(datatype.StringLiteral, e.Text)
	if b.text.SQL[e.Start]|0x20 == 'n' && b.rules.Operator("n''") != nil {
		return b.rules.Operate("n''", []types.Operand{{Type: typ, Text: e.Text}}).Type
	}
	if typ != nil && typ.Sizes != nil && syntax.HasPlaceholder(e.Text) {
		return b.rules.Bare(typ)
	}
	return typ
}

// operatorType judges an operator whose operands have been pushed.
func (b *binder) operatorType(e *syntax.Op, height int) *datatype.Type {
	operands, name := b.stack.pop(height), e.Name
	if number, ok := negativeNumber(e); ok {
		return b.rules.Literal(types.NumberKind(number.Text), "-"+number.Text)
	}
	if !comparesRows(name) {
		b.needSingleValues(operands)
	} else if !b.widthsAgree(operands) {
		return b.rules.Predicate()
	}
	if len(e.Args) == 2 && isRowSet(e.Args[1]) {
		if comparison, quantifier, _ := strings.Cut(name, " "); quantifier == "any" || quantifier == "all" {
			name = comparison
		} else if name == "in" || name == "not in" {
			name = "in query"
		}
	} else if (name == "in" || name == "not in") && e.Args[len(e.Args)-1].Range().End == e.End {
		// With no parentheses, what follows is a collection.
		return b.rules.Predicate()
	}
	if name == "||" {
		return b.chainType(e, operands)
	}
	return b.judge(b.rules.Operate(name, operands.typed), e.Name, e.Span, operands)
}

// chainType judges a || b || c from the left.
func (b *binder) chainType(e *syntax.Op, all operandList) *datatype.Type {
	for i := 1; i < len(all.typed); i++ {
		pair := operandList{all.typed[i-1 : i+1], all.origins[i-1 : i+1]}
		verdict := b.rules.Operate(e.Name, pair.typed)
		// The tree does not keep the parentheses of a || (b || c).
		if verdict.Fault != types.NoFault && i+1 < len(e.Args) && e.Args[i-1].Range().End <= e.Args[i].Range().Start &&
			strings.Contains(b.written(syntax.Span{Start: e.Args[i-1].Range().End, End: e.Args[i].Range().Start}), "(") {
			return nil
		}
		all.typed[i], all.origins[i] = types.Value(b.judge(verdict, e.Name, e.Span, pair)), origin{}
	}
	return all.typed[len(all.typed)-1].Type
}

func isRowSet(e syntax.Expr) bool {
	q, ok := e.(*syntax.Subquery)
	return ok && q.Kind == syntax.ScalarQuery
}

// construct gives the type of something that the data describes as an operator, and that is never refused.
func (b *binder) construct(name string, operands ...types.Operand) *datatype.Type {
	return b.rules.Operator(name).Resolve(types.Call{Args: operands}).Type
}

// needCondition judges what stands in WHERE, WHEN and their like.
func (b *binder) needCondition(e syntax.Expr, v value) {
	if v.typ == b.rules.Predicate() || e == nil {
		return
	}
	height := b.stack.height()
	b.push(e, v)
	operands := b.stack.pop(height)
	b.needSingleValues(operands)
	b.judge(b.rules.Operate("condition", operands.typed), "condition", e.Range(), operands)
}

// needEqual judges a comparison that the SQL implies, as USING and a simple CASE do.
func (b *binder) needEqual(left, right syntax.Expr, l, r value) {
	height := b.stack.height()
	b.push(left, l)
	b.push(right, r)
	operands := b.stack.pop(height)
	b.judge(b.rules.Operate("=", operands.typed), "=", right.Range(), operands)
}

// caseType judges the results of a CASE, which have been pushed with ELSE last. Engines start from that one.
func (b *binder) caseType(e *syntax.Case, height int) *datatype.Type {
	results := b.stack.pop(height)
	last := len(results.typed) - 1
	if e.Else == nil {
		results.typed[last] = types.Value(b.rules.Literal(datatype.NullLiteral, ""))
	}
	typed, from := results.typed[last], results.origins[last]
	copy(results.typed[1:], results.typed)
	copy(results.origins[1:], results.origins)
	results.typed[0], results.origins[0] = typed, from
	b.needSingleValues(results)
	return b.judge(b.rules.Common(results.typed), "CASE", e.Span, results)
}

func (b *binder) castType(e *syntax.Cast, height int) *datatype.Type {
	operands, to := b.stack.pop(height), TypeOf(e.Type, b.rules)
	b.needSingleValues(operands)
	if meant := b.rules.MisspeltType(to); meant != "" && !b.d.Relative {
		warning := b.report(lineage.Warning, lineage.CodeUnknownFunction, e.Span, "unknown type "+to.Name)
		warning.Subject, warning.Hint = to.Name, "did you mean "+meant+"?"
	}
	if len(e.Format) == 0 {
		b.judge(b.rules.Cast(operands.typed[0], to), "cast", e.Span, operands)
	}
	name := "cast"
	if e.Try {
		name = "try_cast"
	}
	if e.End == e.Value.Range().End && b.rules.Operator("typed literal") != nil {
		if !to.Certain() {
			return nil
		}
		return b.construct("typed literal", types.Value(to), operands.typed[0])
	}
	if to != nil && b.rules.Operator(name) != nil {
		return b.construct(name, types.Value(to))
	}
	return to
}

// arrayType judges the items of an array, which have been pushed.
func (b *binder) arrayType(e *syntax.Array, height int) *datatype.Type {
	items := b.stack.pop(height)
	if declared := TypeOf(e.Type, b.rules); declared.Elements() != nil {
		return declared
	}
	if f := b.rules.Operator("array"); f != nil {
		return b.judge(f.Resolve(types.Call{Args: items.typed}), "array", e.Span, items)
	}
	return b.rules.ArrayOf(b.judge(b.rules.Common(items.typed), "an array", e.Span, items))
}

// structType gives the type of a struct with these fields. Only those that are named have names in it.
func (b *binder) structType(fields *relation, named bool) *datatype.Type {
	if fields.open != nil {
		return b.rules.StructOf(nil)
	}
	listed := make([]datatype.Field, len(fields.columns))
	for i, c := range fields.columns {
		if listed[i].Type = c.typ; named && !strings.HasPrefix(c.Text, unnamedField) {
			listed[i].Name = c.Text
		}
	}
	return b.rules.StructOf(listed)
}

func (b *binder) structLiteralType(e *syntax.Struct, fields *relation) *datatype.Type {
	if declared := TypeOf(e.Type, b.rules); declared.Is(datatype.Struct) && len(declared.Fields) == len(fields.columns) {
		for i, c := range fields.columns {
			if c.typ != declared.Fields[i].Type {
				retyped := *c
				retyped.typ, fields.columns[i] = declared.Fields[i].Type, &retyped
			}
		}
		return declared
	}
	if b.rules.Operator("struct") != nil {
		return b.construct("struct")
	}
	return b.structType(fields, b.text.SQL[e.Start]|0x20 != 'r')
}

func (b *binder) tuple(e *syntax.Tuple, u use) value {
	var d digest
	fields := make([]datatype.Field, 0, 8)
	for _, item := range e.Items {
		v := b.expr(item, u.as(asTransformation))
		d, fields = d.then(v.digest), append(fields, datatype.Field{Type: v.typ})
	}
	v := result(word("tuple").then(d))
	v.typ = b.rules.StructOf(fields)
	return v
}

// partType gives the type of a value's field, or of what it holds under a string.
func (b *binder) partType(of *datatype.Type, name string, subscript bool) *datatype.Type {
	switch {
	case of == nil:
		return nil
	case of.Kind == datatype.Struct:
		typ, _ := of.Field(name)
		return typ
	case subscript:
		return b.construct("[]", types.Value(of), types.Operand{Type: b.rules.Literal(datatype.StringLiteral, name), Text: name})
	}
	return b.construct(".", types.Value(of))
}

// indexType judges a subscript, whose keys have been pushed.
func (b *binder) indexType(e *syntax.Index, of value, height int) *datatype.Type {
	b.push(e.Of, of)
	operands := b.stack.pop(height)
	slices.Reverse(operands.typed)
	slices.Reverse(operands.origins)
	switch {
	case len(e.Keys) != 1:
		return b.construct("[:]", operands.typed[0])
	case b.rules.Operator("[]") == nil:
		return of.typ.Elements()
	}
	verdict := b.rules.Operate("[]", operands.typed)
	// PostgreSQL's type does not say how many dimensions an array has.
	if _, inner := e.Of.(*syntax.Index); inner {
		return verdict.Type
	}
	return b.judge(verdict, "[]", e.Span, operands)
}

func (b *binder) subqueryType(e *syntax.Subquery, r *relation, asStruct bool) (typ *datatype.Type) {
	if asStruct {
		typ = b.structType(r, true)
	} else if len(r.columns) == 1 && r.open == nil {
		typ = b.rules.TypeAt(r.columns[0].typ, types.InQuery)
	}
	switch {
	case e.Kind == syntax.ScalarQuery && b.rules.Operator("subquery") != nil:
		return b.construct("subquery", types.Value(typ))
	case e.Kind != syntax.ArrayQuery:
		return typ
	case b.rules.Operator("array query") != nil:
		return b.construct("array query", types.Value(typ))
	}
	return b.rules.ArrayOf(typ)
}

// keepsValuesApart reports whether a key stays a key when cast from one type, which may be unknown, to another.
func keepsValuesApart(from, to *datatype.Type) bool {
	whole := func(t *datatype.Type) bool {
		return t.Is(datatype.Integer) || t.Is(datatype.Decimal) && len(t.Sizes) == 2 && t.Sizes[1] == 0
	}
	fractional := from.Is(datatype.Float) || from.Is(datatype.Decimal) && !whole(from)
	return to.Is(datatype.Text) || to != nil && to.Name == "uuid" || whole(to) && !fractional
}
