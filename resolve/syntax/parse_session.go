package syntax

import "strings"

func (p *parser) use() Statement {
	start := p.start()
	p.next()
	isSchema := p.grammar.UseSchema
	if !p.endsAt(1) && p.peek(1) != "." {
		switch p.word {
		case "role", "warehouse", "secondary":
			return p.inert(start)
		case "schema", "namespace":
			p.next()
			isSchema = true
		case "catalog":
			p.next()
			isSchema = false
		case "database":
			p.next()
		}
	}
	return p.useName(start, isSchema)
}

func (p *parser) useName(start int32, isSchema bool) Statement {
	name := p.tableName()
	use := &Use{Span: p.span(start)}
	if len(name) == 1 && isSchema {
		use.Schemas = name
	} else if use.Database = name[0]; len(name) > 1 {
		use.Schemas = name[1:]
	}
	return use
}

func (p *parser) searchPath(start int32) Statement {
	p.acceptAny("to", "=")
	use := &Use{}
	for more := !p.accept("default"); more; more = p.accept(",") {
		schema := p.label()
		for text := range strings.SplitSeq(schema.Text, ",") {
			if schema.Text = strings.TrimSpace(text); schema.Text != "" && !strings.Contains(text, "$user") {
				use.Schemas = append(use.Schemas, schema)
			}
		}
	}
	use.Span = p.span(start)
	return use
}

// set reads SET, of variables, of where names are looked up, or of an option.
func (p *parser) set() Statement {
	start := p.start()
	p.next()
	if p.isName(1) {
		p.acceptAny("session", "local")
	}
	switch {
	case p.accept("search_path"):
		return p.searchPath(start)
	case p.atAny("schema", "catalog") && !p.declared(p.word) && p.peek(1) != ".":
		isSchema := p.take() == "schema"
		p.accept("=")
		return p.useName(start, isSchema)
	case p.atAny("variable", "var") && p.peek(1) != "=":
		p.next()
	case !p.atVariableAssignment():
		if !p.atEnd() {
			p.skip()
		}
		return p.inert(start)
	}
	block := &Block{Body: []Statement{p.setVariables()}}
	for p.accept(",") {
		if !p.atVariableAssignment() {
			p.skipElement()
			continue
		}
		block.Body = append(block.Body, p.setVariables())
	}
	return p.closeBlock(start, block)
}

func (p *parser) atVariableAssignment() bool {
	switch {
	case p.tok.kind == variableToken:
		return !strings.HasPrefix(p.word, "@@") && (p.atAssignment(1) || p.peek(1) == "." && p.peek(3) == "=")
	case p.word == "(", p.declared(p.word):
		return true
	}
	return p.peek(1) == "=" && (p.grammar.BareVariables || p.peekToken(2).holdsQuery)
}

func (p *parser) setVariables() Statement {
	start := p.start()
	assign := &Assign{Variables: oneOrList(p, p.targetVariable)}
	if len(assign.Variables) == 0 {
		p.expected("a variable")
	}
	switch {
	case p.atAll("=", "cursor"):
		p.next()
		p.cursorQuery(assign)
	case p.atAll("=", "select"):
		p.next()
		assign.Value = p.bareSubquery()
	default:
		assign.Value = p.assignedValue(assign.Variables[0])
	}
	assign.Span = p.span(start)
	return assign
}

// closeBlock gives a block its span, or gives its only statement if it is no more than that.
func (p *parser) closeBlock(start int32, block *Block) Statement {
	if len(block.Body) == 1 && block.Conditions == nil {
		return block.Body[0]
	}
	block.Span = p.span(start)
	return block
}

// execute reads the forms of EXECUTE: of a text, a procedure or a prepared statement.
func (p *parser) execute() Statement {
	start := p.start()
	p.next()
	if p.tok.kind == variableToken && p.peek(1) == "=" {
		p.advance(2)
	}
	switch {
	case p.accept("immediate"), p.word == "(", p.inPLpgSQL:
		return p.dynamic(start)
	case p.tok.kind == variableToken:
		p.skipStatement()
		return &Dynamic{Span: p.span(start)}
	case p.word == "as":
		return p.inert(start)
	case p.grammar.SQLPlus && (p.atAny("select", "insert", "update", "delete", "merge", "begin", "declare", "open", "for", "if") || p.atBareAssignment()):
		// SQL*Plus puts a block around it.
		defer func(outer bool) { p.inRoutine = outer }(p.inRoutine)
		p.inRoutine = true
		return p.statement()
	}
	name := p.tableName()
	switch strings.ToLower(name[len(name)-1].Text) {
	case "sp_executesql":
		if p.tok.kind == variableToken && p.peek(1) == "=" {
			p.advance(2)
		}
		return p.dynamic(start)
	case "sp_rename":
		return p.storedRename(start)
	}
	return p.procedureArguments(start, name)
}

func (p *parser) prepare() Statement {
	start := p.start()
	if p.next(); p.word == "transaction" {
		return p.inert(start)
	}
	p.label()
	p.skipParens()
	if !p.acceptAny("as", "from") {
		p.expected("AS or FROM")
	}
	if p.tok.kind != wordToken && p.word != "(" || p.endsAt(1) {
		return p.dynamic(start)
	}
	return p.statement()
}

// settingFunctions change the session or a sequence. pg_dump calls them in a SELECT.
var settingFunctions = words("set_config setval")

// atSettingCall reports whether a SELECT of nothing but such a call comes next.
func (p *parser) atSettingCall() bool {
	n := 1
	if p.peek(1) == "pg_catalog" {
		n = 3
	}
	return p.word == "select" && settingFunctions[p.peek(n)] && p.peek(n+1) == "(" && p.endsAt(p.pastParens(n+1))
}
