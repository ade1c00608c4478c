package syntax

import (
	"slices"
	"strings"

	"headwater/resolve/dialect"
)

// procedural reads a statement of a procedural language, or gives nil if none starts here.
func (p *parser) procedural(start int32) Statement {
	switch p.word {
	case "declare":
		return p.declare()
	case "let":
		p.next()
		return p.declaration()
	case "exec", "execute":
		return p.execute()
	case "prepare":
		return p.prepare()
	case "do":
		return p.doBlock()
	case "open":
		return p.open()
	case "fetch":
		return p.fetch()
	case "return":
		return p.returnStatement()
	case "perform":
		p.next()
		return p.impliedSelect(start, p.selectItems())
	case "pipe":
		if p.acceptAll("pipe", "row") {
			return p.result()
		}
	case "begin":
		if p.atTransaction() {
			p.next()
			return p.inert(start)
		}
	}
	return p.controlFlow(start)
}

func (p *parser) controlFlow(start int32) Statement {
	block, outer := &Block{}, p.inRoutine
	p.inRoutine = true
	defer func() { p.inRoutine = outer }()
	switch p.word {
	case "begin":
		p.beginBlock(block)
	case "if":
		p.ifBlock(block)
	case "case":
		p.caseBlock(block)
	case "while":
		p.next()
		p.blockCondition(block)
		p.loopBody(block)
	case "for", "foreach", "forall":
		p.forHeader(block)
		p.loopBody(block)
	case "loop":
		p.loopBody(block)
	case "repeat":
		p.next()
		block.Body, block.Loop = p.statements("until"), true
		p.expect("until")
		p.blockCondition(block)
		p.end("repeat")
	default:
		return nil
	}
	block.Span = p.span(start)
	return block
}

// branch starts an alternative with these statements.
func (b *Block) branch(body ...Statement) {
	b.Branches, b.Body = append(b.Branches, len(b.Body)), append(b.Body, body...)
}

// skipLabel passes over <<label>> or "label:".
func (p *parser) skipLabel() bool {
	switch {
	case p.word == "<<" && p.peek(2) == ">" && p.peek(3) == ">":
		p.advance(4)
	case p.peek(1) == ":" && p.isName(0) && p.tok.class&^typeWord == 0 && (p.touches(1) || !p.touches(2)):
		p.advance(2)
	default:
		return false
	}
	return true
}

// keepLabel is skipLabel, and adds the label to a list if a GOTO may lead to it.
func (p *parser) keepLabel(list *[]Statement) bool {
	name := p.tok
	if p.word == "<<" {
		name = p.peekToken(1)
	}
	if !p.skipLabel() {
		return false
	}
	if p.hasGoto == nil {
		p.hasGoto = new(strings.Contains(p.lower, "goto"))
	}
	if *p.hasGoto {
		*list = append(*list, &Label{Ident{Span: Span{p.base + name.start, p.base + name.end}, Text: p.text[name.start:name.end]}})
	}
	return true
}

var transactionWords = words(`transaction tran work distributed isolation read deferred immediate exclusive deferrable
	name dialog conversation`)

// atTransaction tells the BEGIN of a transaction from that of a block.
func (p *parser) atTransaction() bool {
	if p.endsAt(1) {
		// Only T-SQL opens a block with "BEGIN;".
		return !p.inRoutine || !p.grammar.GoBatches
	}
	return transactionWords[p.peek(1)] && p.peek(2) != ":=" || p.atAll("begin", "not", "deferrable")
}

// end reads END with its optional word and label. Without it, the statements before are still kept.
func (p *parser) end(closers ...string) {
	if mistake := p.attempt(func() { p.expect("end") }); mistake != nil {
		p.report(mistake)
		return
	}
	if !p.tok.startsLine || p.word != "if" && p.word != "while" {
		p.acceptAny(closers...)
	}
	if p.isName(0) && p.tok.class&statementWord == 0 && p.endsAt(1) {
		p.next()
	}
}

func (p *parser) beginBlock(block *Block) {
	p.next()
	_ = p.acceptAny("try", "catch", "atomic") || p.acceptAll("not", "atomic")
	if p.atAll("with", "(") {
		p.next()
		p.skip()
	}
	block.Body = append(block.Body, p.statements("end", "exception")...)
	if p.accept("exception") {
		for p.word == "when" {
			for !p.accept("then") {
				p.skip()
			}
			block.branch(p.statements("end", "when")...)
		}
	}
	isTry := p.atAll("end", "try")
	if p.end("try", "catch"); isTry && p.atAll("begin", "catch") {
		block.branch(p.statement())
	}
}

// blockCondition reads a condition. A mistake in it does not cost the block its statements.
func (p *parser) blockCondition(block *Block) {
	mistake := p.attempt(func() { block.Conditions = append(block.Conditions, p.condition()) })
	if mistake == nil {
		return
	}
	p.report(mistake)
	for !p.atEnd() && !p.atAny("then", "loop", "do", "begin") {
		p.next()
	}
}

func (p *parser) ifBlock(block *Block) {
	p.next()
	p.blockCondition(block)
	if p.word != "then" {
		p.bareBranches(block)
		return
	}
	for more := true; more; {
		p.expect("then")
		block.branch(p.statements("elseif", "elsif", "else", "end")...)
		if more = p.acceptAny("elseif", "elsif"); more {
			p.blockCondition(block)
		}
	}
	p.elseBranch(block)
	p.end("if")
}

// bareBranches reads the branches of T-SQL's IF, each of which is one statement.
func (p *parser) bareBranches(block *Block) {
	for {
		block.branch()
		p.bareBody(block)
		if !p.accept("else") && !p.acceptAll(";", "else") {
			return
		}
		if block.Exhaustive = !p.accept("if"); block.Exhaustive {
			block.branch()
			p.bareBody(block)
			return
		}
		p.blockCondition(block)
	}
}

func (p *parser) bareBody(block *Block) {
	p.accept(";")
	if statement := p.recovering(func() Statement { return p.terminated([]string{"else", "end"}) }); statement != nil {
		block.Body = append(block.Body, statement)
	}
}

func (p *parser) elseBranch(block *Block) {
	if block.Exhaustive = p.accept("else"); block.Exhaustive {
		block.branch(p.statements("end")...)
	}
}

func (p *parser) caseBlock(block *Block) {
	if p.next(); p.word != "when" {
		p.blockCondition(block)
	}
	for p.accept("when") {
		for more := true; more; more = p.accept(",") {
			p.blockCondition(block)
		}
		p.expect("then")
		block.branch(p.statements("when", "else", "end")...)
	}
	p.elseBranch(block)
	p.end("case")
}

func (p *parser) loopBody(block *Block) {
	block.Loop = true
	if !p.acceptAny("loop", "do") {
		p.bareBody(block)
		return
	}
	block.Body = append(block.Body, p.statements("end")...)
	p.end("loop", "while", "for")
}

// forHeader reads a FOR loop up to its body, as an assignment to its variables.
func (p *parser) forHeader(block *Block) {
	start, keyword := p.start(), p.take()
	assign := &Assign{}
	if !p.atQuery() {
		assign.Variables = commaList(p, p.declaredVariable)
		for !p.acceptAny("in", "as") {
			p.skip()
		}
	}
	p.acceptAny("reverse", "array")
	switch {
	case keyword == "forall":
		for !p.atAny("insert", "update", "delete", "merge", "execute") {
			p.skip()
		}
	case p.atQuery():
		assign.Value, assign.Row = p.bareSubquery(), len(assign.Variables) <= 1
	case p.word == "execute":
		block.Body = append(block.Body, p.execute())
		if rowsInto(block.Body[len(block.Body)-1], assign.Variables) {
			return
		}
	case keyword == "for" && p.declared(p.word) && p.atLoopBody(p.pastCall()):
		assign.Value, assign.Row = p.variable(), true
		assign.Given = p.cursorArguments()
	case keyword == "for":
		for !p.atLoopBody(0) {
			p.skip() // a range of numbers
		}
	default:
		assign.Value = p.expr()
	}
	assign.Span = p.span(start)
	block.Body = append(block.Body, assign)
}

func (p *parser) cursorArguments() []Expr {
	call := &Call{}
	if p.word != "(" {
		return nil
	}
	p.arguments(call)
	return slices.DeleteFunc(ArgumentValues(call.Args), isLiteral)
}

func (p *parser) atLoopBody(n int) bool { return p.peekAny(n, "loop", "do") }

// pastCall is how far ahead the token after this name and its arguments is.
func (p *parser) pastCall() int {
	if p.peek(1) == "(" {
		return p.pastParens(1)
	}
	return 1
}

func (p *parser) returnStatement() Statement {
	start := p.start()
	p.next()
	p.acceptAny("query", "next")
	switch {
	case p.word == "execute":
		return p.execute()
	case p.atEnd(), p.word == "else", p.peekIs(0, statementWord) && p.peek(1) != "(", p.tok.startsLine && p.peekIs(0, statementWord),
		p.tok.startsLine && p.peek(1) == ":" && p.grammar.OptionalSemicolons == dialect.Always:
		return &Inert{p.span(start)}
	case p.atAll("table", "(") && !p.peekToken(1).holdsQuery:
		return p.inert(start)
	}
	return p.result()
}

// result reads what a function gives: a query, or a value, which may hold one.
func (p *parser) result() Statement {
	if p.atAll("table", "(") {
		p.next()
	}
	if p.atQuery() && (p.word != "(" || p.peekToken(p.pastParens(0)).kind != symbolToken || p.endsAt(p.pastParens(0))) {
		return p.query()
	}
	value := p.expr()
	return &Block{Span: value.Range(), Conditions: []Expr{value}}
}

// open reads OPEN, which may give a cursor its query.
func (p *parser) open() Statement {
	start := p.start()
	p.next()
	if p.declared(p.word) && p.peek(1) == "(" {
		cursor := p.variable()
		given := p.cursorArguments()
		return &Assign{Span: p.span(start), Variables: []*Variable{cursor}, Value: cursor, Row: true, Given: given}
	}
	if !p.peekAny(1, "for", "scroll", "no") {
		return p.inert(start)
	}
	assign := &Assign{Variables: []*Variable{p.variable()}}
	for !p.accept("for") {
		p.skip()
	}
	if !p.atQuery() {
		p.accept("execute")
		return p.dynamic(start)
	}
	assign.Value, assign.Row = p.bareSubquery(), true
	if p.accept("using") {
		p.exprList()
	}
	assign.Span = p.span(start)
	return assign
}

func (p *parser) fetch() Statement {
	start := p.start()
	p.next()
	// The cursor is the last word before INTO, or before the statement ends.
	for !p.endsAt(1) && !p.peekAny(1, "into", "bulk", "select") && !p.peekIs(1, statementWord) {
		p.skip()
	}
	if p.atEnd() {
		p.expected("a cursor")
	}
	cursor := p.takeIdent()
	if p.acceptAll("bulk", "collect"); !p.accept("into") {
		return p.inert(start)
	}
	fetch := &Fetch{Cursor: &Variable{Span: cursor.Span, Name: cursor.Text}, Variables: commaList(p, p.targetVariable)}
	if p.accept("limit") {
		p.expr()
	}
	fetch.Span = p.span(start)
	return fetch
}
