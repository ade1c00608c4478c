package syntax

import (
	"slices"
	"strings"

	"headwater/resolve/dialect"
)

// routineHeader is what the clauses around a routine's body say about it.
type routineHeader struct {
	kind     string
	language string
	// hasResult is set once the type of the result has been named.
	hasResult bool
	// quotedBody is the position of the string that holds the body, or 0.
	quotedBody int
	// runs is the function that a trigger has in place of a body.
	runs TableName
	// signature is that of a function.
	signature Signature
}

// routine reads from the name of a procedure, function, trigger or the like.
func (p *parser) routine(start int32, kind string) Statement {
	outerVariables, outer := p.variables, p.inRoutine
	defer func() { p.variables, p.inRoutine, p.trigger = outerVariables, outer, nil }()
	if !outer {
		p.variables, p.script.ctes = wordSet{}, wordSet{}
	}
	p.inRoutine = true
	if kind == "package" {
		p.accept("body")
	}
	p.acceptAll("if", "not", "exists")
	routine := &Routine{GivesTable: p.peek(-2) == "table", Name: p.tableName()}
	if p.word == ";" && p.peekToken(1).kind == numberToken {
		p.advance(2)
	}
	from := p.pos
	routine.Params, routine.Outputs = p.parameters()
	routine.TableParams = p.tableParameters(routine.Params, from)
	header := &routineHeader{kind: kind}
	if kind == "trigger" || kind == "rule" {
		p.triggerTable(routine, kind)
	}
	declared, tables, calls := len(routine.Body), p.script.tables, len(p.script.calls)
	for !p.atEnd() && p.routineClause(routine, header) {
	}
	if header.language == "plpgsql" {
		// There the result's columns are variables too.
		for _, column := range routine.Columns {
			routine.Params = append(routine.Params, &Variable{Span: column.Span, Name: column.Text})
		}
	}
	if header.quotedBody != 0 {
		p.quotedRoutine(routine, header)
	}
	if signature := header.signature; kind == "function" || kind == "macro" {
		signature.Name, signature.NamesTables, signature.Calls = routine.Name, p.script.tables > tables, slices.Clip(p.script.calls[calls:])
		p.script.Functions = append(p.script.Functions, signature)
	}
	routine.Span = p.span(start)
	switch {
	case !header.isSQL():
		return &Dynamic{Span: routine.Span}
	case header.runs != nil && p.trigger != nil:
		return &Trigger{Span: routine.Span, Table: p.trigger.Name, Function: header.runs, Instead: routine.Instead}
	case len(routine.Body) == declared && header.quotedBody == 0 && p.atEnd():
		return &Inert{routine.Span}
	}
	return routine
}

func (h *routineHeader) isSQL() bool {
	return h.language == "" || h.language == "sql" || h.language == "plpgsql"
}

// parameters gives those of a routine or a cursor, and the positions of the ones that give a value back.
func (p *parser) parameters() (params []*Variable, outputs []int) {
	parenthesised := p.accept("(")
	for more := parenthesised && p.word != ")" || p.tok.kind == variableToken; more; more = p.accept(",") {
		from := p.pos
		for p.atAny("in", "out", "inout", "variadic") && !p.peekAny(1, ",", ")") {
			p.next()
		}
		if p.isName(0) || p.tok.kind == variableToken {
			params = append(params, p.declaredVariable())
		}
		if p.accept("as"); !parenthesised {
			p.dataType()
		}
		p.skipParameter(parenthesised)
		if len(params) > 0 && slices.ContainsFunc(p.tokens[from:p.pos], func(t token) bool { return outputWords[p.wordOf(&t)] }) {
			outputs = append(outputs, len(params)-1)
		}
	}
	if parenthesised {
		p.expect(")")
	}
	return params, outputs
}

// tableParameters finds the tables among the parameters that have just been read from a position.
func (p *parser) tableParameters(params []*Variable, from int) (tables []*Assign) {
	end := p.pos
	if !slices.ContainsFunc(p.tokens[from:end], func(t token) bool { return p.wordOf(&t) == "readonly" }) {
		return nil
	}
	defer p.seek(end)
	p.seek(from)
	for _, param := range params {
		for p.pos < end && p.start() < param.End {
			p.next()
		}
		p.accept("as")
		if typ := p.typeIfAny(); typ != nil && p.word == "readonly" {
			tables = append(tables, &Assign{Span: param.Span, Variables: []*Variable{param}, Type: typ})
		}
	}
	return tables
}

var outputWords = words("out inout output")

// skipParameter passes over the rest of a parameter's type, and its default.
func (p *parser) skipParameter(parenthesised bool) {
	for angles := 0; !p.atEnd() && p.word != ")"; p.skipBrackets() {
		switch {
		case p.word == "<":
			angles++
		case p.word == ">":
			angles--
		case p.word == "," && angles <= 0, !parenthesised && p.atAny("as", "with", "for"):
			return
		}
	}
}

// rowVariables declares the rows that a trigger sees. Its table is nil in a function that any trigger may run.
func (p *parser) rowVariables(routine *Routine, table *Table) {
	for _, name := range [...]string{"new", "old"} {
		p.variables[name] = true
		row := &Variable{Span: p.tokenSpan(), Name: name}
		routine.Params = append(routine.Params, row)
		if table != nil {
			value := &Subquery{Span: table.Span, Query: StarQuery(table)}
			routine.Body = append(routine.Body, &Assign{Span: table.Span, Variables: []*Variable{row}, Value: value, Row: true})
		}
	}
}

var eventWords = words("before after instead of for or , as on insert update delete truncate select")

// triggerTable reads up to and including the table of a trigger or a rule.
func (p *parser) triggerTable(routine *Routine, kind string) {
	before := "on"
	if kind == "rule" {
		before = "to"
	}
	for !p.accept(before) {
		routine.Instead = routine.Instead || p.word == "instead"
		p.skip()
	}
	if p.atAny("database", "all", "schema") && p.peek(1) != "." {
		return
	}
	start := p.start()
	p.trigger = &Table{Name: p.tableName(), Span: p.span(start)}
	routine.Table, routine.Instead = p.trigger.Name, routine.Instead || p.word == "instead"
	if !p.atAny("after", "for", "instead", "with") || p.peek(1) == "each" {
		p.rowVariables(routine, p.trigger)
	}
}

var bodyWords = words(`begin declare select insert update delete merge replace call return if while loop repeat case
	truncate drop create`)

// routineClause reads one clause of a routine, and reports whether more may follow.
func (p *parser) routineClause(routine *Routine, header *routineHeader) bool {
	header.hasResult = header.hasResult || p.word == "returns"
	switch {
	case header.quotedBody != 0 && p.atNextStatement():
		return false
	case p.accept("language"):
		header.language = strings.ToLower(p.label().Text)
	case p.acceptAll("execute", "as"), p.acceptAll("exec", "as"):
		p.skip()
	case p.acceptAll("service", "="):
		header.language = "external"
	case p.acceptAll("compound", "trigger"):
		p.compoundTrigger(routine)
		return false
	case p.acceptAll("returns", "trigger"):
		p.rowVariables(routine, nil)
	case p.word == "returns" && p.peekToken(1).kind == variableToken:
		p.next()
		routine.Body = append(routine.Body, p.declaration())
	case p.acceptAll("returns", "table"):
		p.resultColumns(routine, &header.signature)
	case p.word == "returns" && !p.peekAny(1, "null", "setof") && p.isName(1):
		p.next()
		header.signature.Returns = p.typeAhead()
	case p.trigger != nil && (p.acceptAll("execute", "function") || p.acceptAll("execute", "procedure")):
		header.runs = p.tableName()
	case p.word == "referencing":
		for p.next(); p.atAny("old", "new", "parent"); p.skip() {
			p.next()
			p.acceptAny("table", "row")
			p.accept("as")
		}
	case p.word == "return" && header.kind == "function" && !header.hasResult && p.returnsType():
		header.hasResult = true
		p.next()
		p.acceptAll("self", "as")
		header.signature.Returns = p.typeAhead()
	case header.quotedBody == 0 && (p.atAny("as", "do", "then") || p.word == "is" && header.kind != "trigger"):
		p.next()
		return p.routineBody(routine, header)
	case header.quotedBody == 0 && p.atBareBody(header):
		routine.Body = append(routine.Body, p.statement())
		return false
	default:
		p.skip()
	}
	return true
}

// compoundTrigger reads the body of Oracle's trigger that has a block for each of several times.
func (p *parser) compoundTrigger(routine *Routine) {
	for p.accept(";"); p.word != "end" && !p.atEnd(); p.accept(";") {
		read := p.sectionEntry
		if p.atAny("before", "after", "instead") {
			for !p.accept("is") {
				p.skip()
			}
		}
		if p.word == "begin" {
			read = func() Statement {
				block := p.statement()
				p.skipOptions()
				return block
			}
		}
		if statement := p.recovering(read); statement != nil {
			routine.Body = append(routine.Body, statement)
		}
	}
	p.end()
}

// typeAhead gives the type that comes next, without moving past it.
func (p *parser) typeAhead() *Type {
	from := p.pos
	defer p.seek(from)
	return p.typeIfAny()
}

// resultColumns reads what follows RETURNS TABLE.
func (p *parser) resultColumns(routine *Routine, signature *Signature) {
	routine.GivesTable = true
	if p.word != "(" {
		return
	}
	from := p.pos
	p.attempt(func() {
		p.next()
		signature.Columns = commaList(p, func() ColumnDef { return p.fieldDef(true) })
	})
	p.seek(from)
	columns, _ := p.parameters()
	for _, column := range columns {
		routine.Columns = append(routine.Columns, Ident{Span: column.Span, Text: column.Name, Form: Form{Quoted: int(column.End-column.Start) > len(column.Name)}})
	}
}

// returnsType tells PL/SQL's RETURN type in a header from a body that is one RETURN statement.
func (p *parser) returnsType() bool {
	n := 2
	for p.peekAny(n, ".", "%") {
		n += 2
	}
	return p.isName(1) && (p.peekToken(n).kind == wordToken && p.peek(n) != "from" || p.peek(n) == ";" && p.grammar.DeclareSections)
}

// atBareBody reports whether a body starts here that no AS precedes.
func (p *parser) atBareBody(header *routineHeader) bool {
	switch {
	case header.kind == "trigger" && eventWords[p.peek(-1)], header.kind == "task", header.kind == "pipe", header.kind == "alert":
		return false
	case p.word == "set":
		return p.peekToken(1).kind == variableToken || p.declared(p.peek(1))
	}
	return bodyWords[p.word] || p.peek(1) == ":" && p.peek(2) == "begin"
}

// routineBody reads what follows AS, and reports whether clauses may follow it.
func (p *parser) routineBody(routine *Routine, header *routineHeader) bool {
	routine.Instead = p.accept("instead") || routine.Instead
	p.accept("also")
	isFunction := header.kind == "function" || header.kind == "macro"
	switch {
	case p.tok.kind == stringToken && (header.kind != "macro" || p.word[0] == '$'),
		p.tok.kind == quotedToken && isFunction && (p.endsAt(1) || !header.isSQL() || p.peek(1) == "using"):
		header.quotedBody = p.pos
		if p.next(); p.word == "," || p.word == "using" || p.tokens[header.quotedBody].kind == quotedToken {
			header.language = "external" // a library and its symbol, or a class and its JAR
		}
		return true
	case p.atAny("language", "external"):
		header.language = "external"
		p.skipOptions()
	case p.accept("nothing"), p.tok.kind <= endOfBatch && p.grammar.GoBatches && !isFunction:
	case header.kind == "macro", isFunction && (p.word == "table" || p.atExpressionBody()):
		routine.GivesTable = p.accept("table") || routine.GivesTable
		routine.Body = append(routine.Body, p.result())
		if !p.accept(",") {
			return false
		}
		overload, _ := p.parameters()
		return overload != nil
	case isFunction && (p.word == "(" || p.atQuery()):
		routine.Body = append(routine.Body, p.result())
		return true
	case header.kind == "rule" && p.word == "(":
		p.next()
		routine.Body = p.statements(")")
		p.expect(")")
	case header.kind == "package", p.continuesSection(0) && (isFunction || header.kind == "procedure"):
		routine.Body = append(routine.Body, p.declarations()...)
		if p.word == "begin" {
			routine.Body = append(routine.Body, p.statement())
		} else {
			p.end()
		}
	case p.grammar.OptionalSemicolons == dialect.Always && p.word != "begin":
		routine.Body = append(routine.Body, p.statements()...)
	default:
		routine.Body = append(routine.Body, p.statement())
	}
	return false
}

// atExpressionBody tells DuckDB's function that is one expression from PL/SQL's declarations.
func (p *parser) atExpressionBody() bool {
	if p.atQuery() || p.word == "(" || p.tok.class&statementWord != 0 && p.peek(1) != "(" || p.word == "return" {
		return false
	}
	return !p.isName(0) || !p.isName(1) || p.word == "case"
}

// quotedRoutine reads a body that is a string, once its language is known.
func (p *parser) quotedRoutine(routine *Routine, header *routineHeader) {
	if !header.isSQL() {
		return
	}
	end := p.pos
	p.seek(header.quotedBody)
	body := p.quotedStatements(func(inner *parser) []Statement {
		inner.inRoutine = true
		inner.inPLpgSQL = header.language == "plpgsql" || header.kind == "do"
		if header.kind != "function" || header.language == "plpgsql" || inner.startsStatement() {
			return inner.batches()
		}
		if result := inner.recovering(inner.result); result != nil {
			return []Statement{result}
		}
		return nil
	})
	routine.Body = append(routine.Body, body...)
	p.seek(end)
}

// startsStatement tells a function's statements from its one expression.
func (p *parser) startsStatement() bool {
	if p.word == "(" || p.peek(1) == "(" && p.tok.class&(reservedWord|clauseWord) == 0 {
		return false
	}
	return p.atEnd() || p.atQuery() || p.tok.class&statementWord != 0 || inertWords[p.word] && p.isName(1)
}

// doBlock reads Postgres's DO, or MySQL's, which evaluates an expression.
func (p *parser) doBlock() Statement {
	start := p.start()
	p.next()
	if p.word != "language" && p.tok.kind != stringToken {
		return p.inert(start)
	}
	routine, header := &Routine{}, &routineHeader{kind: "do"}
	for {
		switch {
		case p.accept("language"):
			header.language = strings.ToLower(p.label().Text)
		case p.tok.kind == stringToken && header.quotedBody == 0:
			header.quotedBody = p.pos
			p.next()
		case header.quotedBody == 0:
			p.expected("the block's text")
		case !header.isSQL():
			return &Dynamic{Span: p.span(start)}
		default:
			p.quotedRoutine(routine, header)
			routine.Span = p.span(start)
			return routine
		}
	}
}
