package syntax

import (
	"slices"
	"strings"
)

func (p *parser) plainCall(start int32, name string, values ...Expr) *Call {
	call := p.calls.Put(Call{Span: p.span(start), Name: name})
	for _, value := range values {
		call.Args = append(call.Args, Arg{Value: value})
	}
	return call
}

// call reads from the parenthesis after a function's name.
func (p *parser) call(start int32, name []Ident) *Call {
	last := len(name) - 1
	call := p.calls.New()
	call.Name, call.Qualifier = strings.ToLower(name[last].Text), p.idents.List(name[:last]...)
	if name[last].Placeholder {
		p.script.Skipped = append(p.script.Skipped, name[last])
	}
	p.arguments(call)
	for p.word == "(" && (p.touches(0) || p.inRoutine && p.grammar.SQLPlus) && !p.tok.holdsQuery && p.peek(1) != "+" {
		// ClickHouse's quantile(0.5)(x): the parameters go after the arguments. So do the first subscripts of PL/SQL's a(i)(j).
		parameters := call.Args
		p.arguments(call)
		call.Args = append(call.Args, parameters...)
	}
	p.markDatePart(call)
	p.callSuffixes(start, call)
	if p.inRoutine {
		p.script.calls = append(p.script.calls, call.Name)
	}
	if p.script.Called != nil && slices.ContainsFunc(call.Args, func(arg Arg) bool { return !isLiteral(arg.Value) }) {
		p.script.Called[call.Name] = true
	}
	return call
}

func isLiteral(e Expr) bool {
	_, ok := e.(*Literal)
	return ok
}

// arguments reads a call's parentheses and all that they hold.
func (p *parser) arguments(call *Call) {
	outer, colonEnds := p.enter(), p.colonEnds
	p.expect("(")
	if p.grammar.SQLPlus {
		p.skipModel(call)
	}
	p.colonEnds = false
	var buffer [6]Arg
	args := p.leadingKeywords(call, buffer[:0])
	for more := p.word != ")" && (p.word != "order" && p.word != "partition" || p.peek(1) != "by"); more; more = p.argumentSeparator(call) {
		args = append(args, p.argument(call, len(args)))
		if p.tok.kind == wordToken {
			args = append(args, p.callClauses(call, len(args))...)
		}
	}
	if p.word == "order" || p.word == "partition" {
		args = append(args, p.callClauses(call, len(args))...)
	}
	p.expect(")")
	call.Args = p.args.List(args...)
	p.colonEnds = colonEnds
	p.leave(outer)
}

// miningFunctions are Oracle's that name a model, or say how to make one, before the USING that lists their data.
var miningFunctions = words(`prediction prediction_bounds prediction_cost prediction_details prediction_probability prediction_set
	cluster_details cluster_distance cluster_id cluster_probability cluster_set feature_compare feature_details feature_id feature_set
	feature_value ora_dm_partition_name vector_embedding`)

// skipModel passes over what such a function has before its data.
func (p *parser) skipModel(call *Call) {
	if !miningFunctions[call.Name] {
		return
	}
	n := 0
	for !p.peekAny(n, "using", ")") && !p.endsAt(n) {
		n = p.pastParens(n)
	}
	if from := p.pos; p.peek(n) == "using" {
		p.advance(n + 1)
		call.modify(p.spell(from))
	}
}

// callClauses reads the clauses that follow this many arguments, and gives the further arguments in them.
func (p *parser) callClauses(call *Call, after int) (added []Arg) {
	for p.tok.kind == wordToken && p.callClause(call, after, &added) {
	}
	return added
}

func (call *Call) modify(words string) { call.Modifiers = joinWords(call.Modifiers, words) }

// leadingKeywords reads the words that may stand before a call's first value.
func (p *parser) leadingKeywords(call *Call, args []Arg) []Arg {
	if p.tok.kind != wordToken {
		return args
	}
	switch {
	case p.accept("distinct"):
		call.Distinct = true
	case p.word == "all" && (p.startsOperand(1) || p.peekAny(1, "(", "*")):
		p.next()
	}
	switch call.Name {
	case "extract", "date_part":
		if n := p.pastParens(1); p.peek(1) == "from" || p.peek(1) == "(" && p.peek(n) == "from" {
			start, from := p.start(), p.pos
			p.next()
			p.skipParens()
			args = append(args, Arg{Value: p.keyword(start, p.spell(from))})
			p.next()
		}
	case "trim":
		if p.atAny("both", "leading", "trailing") && !p.peekAny(1, ")", ",") {
			if side := p.take(); side != "both" {
				call.modify(side)
			}
		}
		p.accept("from")
	case "xmlelement", "xmlpi":
		if p.word == "name" && p.isName(1) {
			p.next()
			args = append(args, Arg{Value: p.takeKeyword()})
			p.accept(",")
		}
	case "xmlparse", "xmlserialize":
		if p.atAny("document", "content") {
			call.modify(p.take())
		}
	}
	return args
}

// argumentSeparators are the words that stand for commas in some standard functions.
var argumentSeparators = map[string]wordSet{
	"substring": words("from for similar escape"),
	"substr":    words("from for"),
	"mid":       words("from for"),
	"trim":      words("from"),
	"extract":   words("from"),
	"date_part": words("from"),
	"position":  words("in from"),
	"overlay":   words("placing from for"),
}

func (p *parser) argumentSeparator(call *Call) bool {
	if p.word == ")" {
		return false
	}
	if p.more() || p.resumesAfterPlaceholder() {
		return true
	}
	if call.Name == "openrowset" && p.accept(";") || call.Name == "feature_compare" && p.acceptAll("and", "using") {
		return true
	}
	if argumentSeparators[call.Name][p.word] {
		if word := p.take(); word != "from" && word != "in" || call.Name == "trim" {
			call.modify(word)
		}
		return true
	}
	return isDocumentFunction(call.Name) && p.acceptAny(":", "value", "passing")
}

// isDocumentFunction reports whether a function is one of SQL/JSON's or SQL/XML's, which have many clauses.
func isDocumentFunction(name string) bool {
	return strings.HasPrefix(name, "json") || strings.HasPrefix(name, "xml")
}

// keywordArguments gives the position at which a function takes a bare word.
var keywordArguments = map[string]struct {
	position int
	words    wordSet
}{
	"normalize":              {1, words("nfc nfd nfkc nfkd")},
	"normalize_and_casefold": {1, words("nfc nfd nfkc nfkd")},
	"get_format":             {0, words("date time datetime timestamp")},
	"identity":               {0, words("int integer bigint smallint tinyint")},
	"openrowset":             {1, words("single_blob single_clob single_nclob")},
}

func (p *parser) atKeywordArgument(call *Call, position int) bool {
	if position > 1 {
		return false
	}
	if call.Name == "make_ref" {
		return position == 0 && p.peek(1) == "," // a table's name
	}
	keyword := keywordArguments[call.Name]
	return keyword.position == position && keyword.words[p.word] && p.peekAny(1, ")", ",")
}

func (p *parser) argument(call *Call, position int) Arg {
	var arg Arg
	if p.atAny("variadic", "evalname", "language") && p.startsOperand(1) {
		call.modify(p.take())
	}
	next := p.peek(1)
	if next == "=>" && p.tok.kind == numberToken {
		p.advance(2) // an index, in PL/SQL's constructor of a collection
	} else if next == "=>" || next == ":=" && p.tok.kind != variableToken {
		arg.Name = p.label()
		p.next()
	}
	switch {
	case p.tok.kind != wordToken && p.tok.kind != quotedToken && p.word != "(":
		arg.Value = p.argumentExpr(call)
	case p.atLambda(call):
		arg.Value = p.lambda()
	case p.word != "(" && p.atQuery() && p.word != "values":
		arg.Value = p.bareSubquery()
	case p.atAll("table", "("), p.atAny("model", "connection") && p.startsOperand(1), p.atAll("descriptor", "("):
		arg.Value = p.relationArgument()
	case p.atKeywordArgument(call, position):
		arg.Value = p.takeKeyword()
	default:
		arg.Value = p.argumentExpr(call)
	}
	if columns, ok := arg.Value.(*Columns); ok && p.grammar.InlineAliases && arg.Value != p.applied {
		columns.Unpacked = true // ClickHouse gives a function all the matches at once
	}
	if position > 0 {
		likelyString(arg.Value)
	}
	if p.word == "as" {
		p.argumentAlias(call, &arg)
	} else if (call.Name == "struct" || call.Name == "xmlattributes" || call.Name == "xmlforest" || p.grammar.SQLPlus && miningFunctions[call.Name]) && p.atBareAlias() {
		arg.Name = p.takeIdent()
	}
	return arg
}

func (p *parser) argumentExpr(call *Call) Expr {
	switch call.Name {
	case "position":
		return p.exprAbove(compareLevel)
	case "json_object", "json_objectagg":
		if p.word == "key" && p.startsOperand(1) && p.peek(1) != "value" {
			p.next()
		}
		if p.tok.kind == stringToken || p.peek(1) == ":" && !p.touches(2) {
			return p.exprBeforeColon(noOperator)
		}
	case "openrowset":
		p.accept("bulk")
	case "feature_compare":
		return p.exprAbove(andLevel)
	case "json_transform":
		// An operation's path is a constant, and only the value after it is data.
		if p.tok.kind == wordToken && p.peekToken(1).kind == stringToken {
			call.modify(p.take())
		}
	}
	return p.expr()
}

var typedArguments = words("parse try_parse treat xmlcast xmlserialize weight_string")

func (p *parser) argumentAlias(call *Call, arg *Arg) {
	p.next()
	if typedArguments[call.Name] {
		call.modify("as " + p.dataType().Text)
		return
	}
	name := p.label()
	if p.grammar.InlineAliases && call.Name != "" {
		arg.Value = p.op(arg.Value.Range().Start, "as", arg.Value, p.keyword(name.Start, name.Text))
		return
	}
	arg.Name = name
}

// bareSubquery reads a query that has no parentheses of its own.
func (p *parser) bareSubquery() *Subquery {
	query := p.query()
	return &Subquery{Span: query.Span, Query: query}
}

// relationArgument reads TABLE(t) and MODEL m, which table functions take.
func (p *parser) relationArgument() Expr {
	start, from := p.start(), p.pos
	if p.word != "table" {
		if p.next(); p.word == "(" {
			p.skip()
		} else {
			p.tableName()
		}
		return p.keyword(start, p.spell(from))
	}
	p.next()
	table := p.parenTable()
	span := p.span(start)
	return &Subquery{Span: span, Query: &Query{Span: span, Body: selectStar(table, span)}}
}

// callClause reads one clause that follows an argument.
func (p *parser) callClause(call *Call, after int, args *[]Arg) bool {
	from := p.pos
	switch {
	case p.acceptAll("order", "by"):
		call.OrderBy = p.orderList()
		return true
	case p.acceptAll("partition", "by"):
		for _, key := range oneOrList(p, p.expr) {
			*args = append(*args, Arg{Value: key})
		}
		return true
	case p.word == "having" && p.peekAny(1, "max", "min"):
		p.advance(2)
		call.modify(p.spell(from))
		call.Filter = p.expr()
		return true
	case p.accept("where"):
		call.Filter = p.expr()
		return true
	case p.acceptAll("group", "by"):
		p.innerGroups(call)
		return true
	case p.acceptAll("respect", "nulls"):
		return true
	case p.acceptAll("ignore", "nulls"):
	case p.acceptAny("limit", "separator", "using"):
		p.exprList()
	case p.word == "to" && intervalUnits[p.peek(1)]:
		p.advance(2)
	case p.acceptAll("on", "overflow"):
		for p.word != ")" {
			p.skip()
		}
	case p.accept("default"):
		*args = append(*args, Arg{Value: p.expr()})
		p.acceptAll("on", "conversion", "error")
		call.modify("default")
		return true
	case !isDocumentFunction(call.Name):
		return false
	case p.accept("returning"):
		p.dataType()
	case p.acceptAll("passing", "by"):
		p.next()
		*args = append(*args, p.argument(call, after+len(*args)))
		return true
	case documentWords[p.word], p.acceptAll("by", "value"):
		if p.pos == from {
			p.next()
		}
	default:
		return false
	}
	call.modify(p.spell(from))
	return true
}

// innerGroups reads the keys of BigQuery's AVG(SUM(x) GROUP BY k). Like a filter, they decide which values are aggregated.
func (p *parser) innerGroups(call *Call) {
	start, deciding := p.start(), p.exprList()
	if p.accept("having") {
		deciding = append(deciding, p.expr())
	}
	if call.Filter != nil {
		deciding = append(deciding, call.Filter)
	}
	call.modify(GroupsWithin)
	call.Filter = &Tuple{Span: p.span(start), Items: deciding}
}

// GroupsWithin is among the Modifiers of an aggregate that has a GROUP BY of its own.
const GroupsWithin = "group by"

var documentWords = words(`null absent on empty error array object with without conditional unconditional wrapper keep
	omit quotes scalar string unique keys format json jsonb encoding utf8 utf16 utf32 true false unknown strict pretty
	ignore missing existing mismatch replace create remove truncate ordered ascii ref by preserve strip whitespace wellformed indent no content`)

// callSuffixes reads the clauses after a call's parentheses.
func (p *parser) callSuffixes(start int32, call *Call) {
	for p.tok.kind == wordToken && p.callSuffix(call) {
	}
	call.Span = p.span(start)
}

func (p *parser) callSuffix(call *Call) bool {
	from := p.pos
	switch {
	case p.word == "over" && (p.peek(1) == "(" || p.isName(1) && !p.startsClause(1)):
		p.next()
		call.Over = p.window()
	case p.acceptAll("within", "group"):
		p.expect("(", "order", "by")
		call.OrderBy, call.WithinGroup = p.orderList(), true
		p.expect(")")
	case p.acceptAll("filter", "("):
		p.accept("where")
		call.Filter = p.condition()
		p.expect(")")
	case p.acceptAll("keep", "("):
		p.expect("dense_rank")
		call.modify("keep " + p.take())
		p.expect("order", "by")
		call.OrderBy = p.orderList()
		p.expect(")")
	case p.acceptAll("against", "("):
		call.Args = append(call.Args, Arg{Value: p.exprAbove(compareLevel)})
		for from = p.pos; p.word != ")"; {
			p.skip()
		}
		call.modify(p.spell(from))
		p.next()
	case p.acceptAll("respect", "nulls"):
	case p.acceptAll("ignore", "nulls"), p.accept("export_state"),
		call.Name == "nth_value" && (p.acceptAll("from", "first") || p.acceptAll("from", "last")):
		call.modify(p.spell(from))
	default:
		return false
	}
	return true
}
