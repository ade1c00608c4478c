package syntax

import "strings"

// declared reports whether a variable of this name, in lower case, has been declared.
func (p *parser) declared(word string) bool { return p.variables[word] }

// declaredVariable reads the name in a declaration.
func (p *parser) declaredVariable() *Variable {
	variable := p.variable()
	p.variables[strings.ToLower(variable.Name)] = true
	return variable
}

// declare reads DECLARE: of a list of variables, or of a section of them up to BEGIN.
func (p *parser) declare() Statement {
	start := p.start()
	p.next()
	p.acceptAll("or", "replace")
	if p.isName(1) && p.peek(1) != "default" && !p.peekIs(1, typeWord) {
		p.acceptAny("variable", "var")
	}
	block := &Block{}
	if p.tok.kind == variableToken {
		block.Body = commaList(p, p.declaration)
		return p.closeBlock(start, block)
	}
	if p.word != "begin" {
		block.Body = append(block.Body, p.declaration())
	}
	if p.word == ";" && p.continuesSection(1) {
		block.Body = append(block.Body, p.declarations()...)
	}
	if p.grammar.DeclareSections && p.atAll(";", "begin") {
		p.next()
	}
	if p.word == "begin" && !p.atTransaction() {
		block.Body = append(block.Body, p.statement())
	}
	return p.closeBlock(start, block)
}

var sectionEnds = words("begin end declare")

var otherStatementWords = words(`copy load unload export let do perform repeat foreach forall prepare rename replace
	cache upsert table elseif elsif until exception case`)

// continuesSection reports whether another declaration, with no DECLARE of its own, starts n ahead.
func (p *parser) continuesSection(n int) bool {
	word := p.peek(n)
	if !p.isName(n) || sectionEnds[word] {
		return false
	}
	if p.grammar.DeclareSections && (p.inRoutine || p.grammar.IntoVariables) || p.peekIs(n+1, typeWord) || word == "pragma" && p.peek(n+2) == "(" {
		return true
	}
	return !p.peekIs(n, statementWord|clauseWord) && !inertWords[word] && !otherStatementWords[word] && p.peek(n+1) != ":"
}

// declarations reads the rest of a section, each with its semicolon.
func (p *parser) declarations() []Statement {
	var list []Statement
	outer := p.inRoutine
	p.inRoutine = true
	for p.accept(";"); p.isName(0) && !sectionEnds[p.word]; p.accept(";") {
		if statement := p.recovering(p.sectionEntry); statement != nil {
			list = append(list, statement)
		}
	}
	p.inRoutine = outer
	return list
}

func (p *parser) sectionEntry() Statement {
	statement := p.declaration()
	if !p.atEnd() {
		p.expected(`";"`)
	}
	return statement
}

func (p *parser) declaration() Statement {
	outer := p.enter()
	defer p.leave(outer)
	start := p.start()
	for p.atAny("member", "static", "constructor", "overriding", "map") && p.peekAny(1, "function", "procedure", "member") {
		p.next()
	}
	next := p.peek(1)
	switch {
	case p.atAny("procedure", "function") && p.isName(1):
		return p.routine(start, p.take())
	case p.word == "pragma", p.atAny("type", "subtype") && p.peek(2) == "is", next == "exception", next == "condition":
		p.skipOptions()
		return &Inert{p.span(start)}
	case next == "handler":
		return p.handler()
	case p.word == "cursor" && p.isName(1):
		p.next()
		return p.cursor(start)
	case p.atCursor():
		return p.cursor(start)
	case next == "table", next == "as" && p.peek(2) == "table":
		create := &Create{Name: TableName{p.label()}, Temporary: true}
		p.accept("as")
		p.next()
		p.tableElements(create)
		create.Span = p.span(start)
		return create
	}
	return p.variableDeclaration()
}

func (p *parser) variableDeclaration() Statement {
	start := p.start()
	assign := &Assign{Variables: []*Variable{p.declaredVariable()}}
	for p.word == "," && p.isName(1) {
		p.next()
		assign.Variables = append(assign.Variables, p.declaredVariable())
	}
	p.acceptAny("as", "constant")
	if p.acceptAll("alias", "for") {
		assign.Value = p.expr()
	} else if !p.atAny("default", "=", ":=") && !p.atEnd() {
		assign.Row = p.word == "resultset"
		assign.Type = p.dataType()
	}
	if p.accept("collate") {
		p.tableName()
	}
	p.acceptAll("not", "null")
	if !p.acceptAny("default", "=", ":=") {
		assign.Span = p.span(start)
		return assign
	}
	if p.atParenStatement() {
		return p.assignedStatement(start, assign)
	}
	assign.Value = p.expr()
	assign.Span = p.span(start)
	if len(assign.Variables) == 1 {
		return assign
	}
	// Each variable gets the whole value, and not a part of it.
	block := &Block{Span: assign.Span}
	for _, variable := range assign.Variables {
		block.Body = append(block.Body, &Assign{Span: assign.Span, Variables: []*Variable{variable}, Type: assign.Type, Value: assign.Value})
	}
	return block
}

// atParenStatement reports whether Snowflake's statement in parentheses, whose result a variable takes, comes next.
func (p *parser) atParenStatement() bool {
	if p.word == "async" {
		return p.peek(1) == "("
	}
	word := p.peek(1)
	return p.word == "(" && p.peekToken(2).kind == wordToken && !p.peekIs(2, operatorWord) &&
		(p.peekIs(1, statementWord) || word == "call" || word == "show")
}

func (p *parser) assignedStatement(start int32, assign *Assign) Statement {
	p.accept("async")
	closer := p.pos + p.pastParens(0) - 1
	if p.tok.closer == 0 {
		p.skip()
	}
	p.next()
	// For a moment the closing parenthesis ends the statement, as a semicolon would.
	p.tokens[closer].kind = endOfBatch
	body := p.statements()
	p.tokens[closer].kind = symbolToken
	p.expect(")")
	assign.Span = p.span(start)
	return &Block{Span: assign.Span, Body: append(body, assign)}
}

var cursorOptions = words("binary insensitive asensitive no scroll as")

func (p *parser) atCursor() bool {
	n := 1
	for cursorOptions[p.peek(n)] {
		n++
	}
	return p.peek(n) == "cursor"
}

func (p *parser) cursor(start int32) Statement {
	assign := &Assign{Variables: []*Variable{p.declaredVariable()}}
	params := p.cursorQuery(assign)
	if assign.Span = p.span(start); params == nil {
		return assign
	}
	return &Block{Span: assign.Span, Body: []Statement{&Assign{Span: assign.Span, Variables: params}, assign}}
}

// cursorQuery reads from a cursor's options to the end of its query, if it has one.
func (p *parser) cursorQuery(assign *Assign) (params []*Variable) {
	assign.Row = true
	for !p.atAny("for", "is") {
		switch {
		case p.atEnd(), p.word == ",", p.word != "return" && p.atNextStatement():
			return nil
		case p.word == "(":
			params, _ = p.parameters()
		default:
			p.skip()
		}
	}
	if p.next(); p.atQuery() {
		assign.Value = p.bareSubquery()
	} else {
		assign.Value = p.variable()
	}
	return params
}

// handler reads MySQL's DECLARE ... HANDLER FOR conditions, and its statement.
func (p *parser) handler() Statement {
	p.advance(2)
	p.expect("for")
	for more := true; more; more = p.accept(",") {
		p.acceptAny("not", "sqlstate")
		p.accept("value")
		p.skip()
	}
	handled := p.statement()
	return &Block{Span: handled.Range(), Body: []Statement{handled}, Branches: []int{0}}
}

// atBareAssignment reports whether "name := value" comes next.
func (p *parser) atBareAssignment() bool {
	n := 1
	if p.word == ":" {
		n = 2
	} else if !p.isName(0) {
		return false
	}
	for {
		switch p.peek(n) {
		case ".":
			n += 2
		case "(":
			if p.peekToken(0).class != 0 {
				return false
			}
			n = p.pastParens(n)
		case "[":
			for n++; p.peek(n-1) != "]" && !p.endsAt(n); {
				n++
			}
		default:
			return p.peek(n) == ":=" || p.peek(n) == "=" && (p.tok.class == 0 || n == 1)
		}
	}
}

func (p *parser) bareAssignment() Statement {
	start := p.start()
	assign := &Assign{Variables: []*Variable{p.targetVariable()}}
	if p.next(); p.atParenStatement() {
		return p.assignedStatement(start, assign)
	}
	assign.Value = p.expr()
	if p.word == "as" && p.peek(2) == "from" {
		p.advance(2)
	}
	if p.word == "from" {
		// PL/pgSQL reads the value as the rest of a SELECT.
		query := p.impliedSelect(start, []SelectItem{{Value: assign.Value}})
		assign.Value = &Subquery{Span: query.Span, Query: query}
	}
	assign.Span = p.span(start)
	return assign
}
