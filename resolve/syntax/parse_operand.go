package syntax

import "strings"

func (p *parser) primary() Expr {
	switch p.tok.kind {
	case wordToken:
		if p.tok.class != 0 {
			if e := p.keywordOperand(); e != nil {
				return e
			}
		}
		return p.nameOrCall()
	case placeholderToken:
		if p.atStrayPlaceholder() {
			p.skipPlaceholder()
			return p.unary()
		}
		return p.nameOrCall()
	case quotedToken:
		return p.nameOrCall()
	case numberToken:
		return p.number()
	case stringToken:
		if p.word[0] == '"' && p.peek(1) == "." && p.peek(3) != "(" {
			return p.nameOrCall()
		}
		return p.stringLiteral()
	case variableToken:
		if p.atSubstitution() && p.peek(1) == "." {
			return p.nameOrCall()
		}
		return p.variable()
	}
	return p.symbolOperand()
}

func (p *parser) literal(start int32, kind LiteralKind, text string) *Literal {
	literal := p.literals.New()
	literal.Span, literal.Kind, literal.Text = p.span(start), kind, text
	return literal
}

func (p *parser) number() *Literal {
	start, text := p.start(), p.text[p.tok.start:p.tok.end]
	p.next()
	return p.literal(start, Number, text)
}

// name copies the parts.
func (p *parser) name(at Span, parts ...Ident) *Name {
	name := p.names.New()
	name.Span, name.Parts = at, p.idents.List(parts...)
	return name
}

func (p *parser) keyword(start int32, text string) *Literal { return p.literal(start, Keyword, text) }

// takeKeyword takes the current word as a Keyword.
func (p *parser) takeKeyword() *Literal {
	start := p.start()
	return p.keyword(start, p.take())
}

// stringLiteral reads a string and those that continue it. A prefix that
// changes what the content means, as in x'ff', is an Op around it.
func (p *parser) stringLiteral() Expr {
	start, prefix := p.start(), p.word[:1]
	text, _ := p.stringContent(p.tok)
	if p.next(); p.atStringContinuation() {
		parts := []string{text}
		for ; p.atStringContinuation(); p.next() {
			part, _ := p.stringContent(p.tok)
			parts = append(parts, part)
		}
		text = strings.Join(parts, "")
	}
	if p.accept("uescape") {
		p.next()
	}
	literal := p.literal(start, String, text)
	if prefix == "x" || prefix == "b" {
		return p.op(start, prefix+"''", literal)
	}
	return literal
}

func (p *parser) atStringContinuation() bool {
	return p.tok.kind == stringToken && (p.tok.startsLine || !p.grammar.StringAliases || p.grammar.DoubleQuotedStrings)
}

// variable reads a variable with any sigil, or a bare name known to be one.
func (p *parser) variable() *Variable {
	start := p.start()
	if p.atAny(":", "&", "&&", "#") {
		sigil := p.take()
		name := p.takeIdent().Text
		return &Variable{Span: p.span(start), Name: sigil + name}
	}
	name := p.label()
	return &Variable{Span: name.Span, Name: name.Text}
}

func (p *parser) symbolOperand() Expr {
	start := p.start()
	switch p.word {
	case "(":
		return p.parenthesised()
	case ".":
		// T-SQL lets the database of a function be left out before its dot.
		if p.isName(1) && p.peek(2) == "." && p.peek(4) == "(" {
			p.next()
			return p.nameOrCall()
		}
	case "*":
		if p.peek(1) == "columns" && p.peek(2) == "(" {
			p.next()
			return p.columns(start, true)
		}
		return p.star(start, nil)
	case "[":
		return p.array(start, nil)
	case "{":
		if p.grammar.BraceParameters && p.isName(1) {
			name := p.parameterName()
			return &Variable{Span: name.Span, Name: name.Text}
		}
		return p.braces()
	case "?":
		if p.next(); p.tok.kind == numberToken && p.touches(0) {
			return &Variable{Name: "?" + p.take(), Span: p.span(start)}
		}
		return p.bind(&Variable{Span: p.span(start), Name: "?"})
	case ":", "&", "&&", "#":
		if p.touches(1) && p.peekToken(1).kind != symbolToken {
			return p.bind(p.variable())
		}
	case "%":
		if p.touches(1) && (p.peek(1) == "s" || p.peek(1) == "(" && p.peek(4) == "s") {
			from := p.pos
			p.next()
			p.skipParens()
			p.next()
			return &Variable{Span: p.span(start), Name: p.spell(from)}
		}
	case "\\":
		if p.acceptAll("\\", "n") {
			return p.literal(start, Null, "null")
		}
	}
	return p.blankOperand()
}

// atParenQuery reports whether a query in parentheses comes next.
func (p *parser) atParenQuery() bool {
	return p.word == "(" && (p.tok.holdsQuery || p.tok.closer == 0 && p.startsQuery(p.tokens[p.pos+1:]))
}

func (p *parser) subquery(start int32, kind SubqueryKind) *Subquery {
	p.scalarItem = p.pos + 2
	query := p.parenQuery()
	return &Subquery{Span: p.span(start), Kind: kind, Query: query}
}

func (p *parser) parenthesised() Expr {
	start := p.start()
	if p.atParenQuery() {
		return p.subquery(start, ScalarQuery)
	}
	if p.next(); p.accept(")") {
		return &Tuple{Span: p.span(start)}
	}
	outer := p.colonEnds
	p.colonEnds = false
	e := p.aliasedOperand()
	for p.resumesAfterPlaceholder() {
		e = p.flatOp(start, "and", e, p.expr())
	}
	if p.word == "," {
		var buffer [24]Expr
		items := append(buffer[:0], e)
		for p.more() {
			items = append(items, p.aliasedOperand())
		}
		e = p.tuples.Put(Tuple{Span: Span{start, p.base + p.tok.end}, Items: p.exprs.List(items...)})
	}
	p.expect(")")
	p.colonEnds = outer
	if intervalUnits[p.word] && (p.peek(1) == "to" || p.peek(1) == "(" && p.peek(4) == "to") {
		return p.op(start, "interval", e, p.intervalUnit())
	}
	return e
}

// aliasedOperand reads an item in parentheses, which Spark and ClickHouse let have a name.
func (p *parser) aliasedOperand() Expr {
	start := p.start()
	e := p.expr()
	if p.word != "as" || !p.peekAny(2, ",", ")") {
		return e
	}
	name := p.alias()
	return p.op(start, "as", e, p.keyword(name.Start, name.Text))
}

// keywordOperand reads an operand that starts with a keyword, or gives nil if the word is a name here.
func (p *parser) keywordOperand() Expr {
	start, next := p.start(), p.peek(1)
	if next == "." || p.atOperatorFunction() {
		return nil
	}
	if p.tok.class&reservedWord != 0 || next == "by" && p.atAny("group", "order") || p.word == "distinct" && next != "(" {
		return p.blankOperand()
	}
	switch p.word {
	case "null":
		return p.literal(start, Null, p.take())
	case "true", "false":
		return p.literal(start, Boolean, p.take())
	case "current_date", "current_time", "current_timestamp":
		if p.acceptAll(p.word, "(", ")") {
			return p.keyword(start, p.peek(-3))
		}
		if next != "(" {
			return p.takeKeyword()
		}
	case "case":
		if next != "," && next != "from" && next != "as" {
			return p.caseExpr()
		}
	case "interval":
		if p.atInterval() {
			return p.interval()
		}
	case "next", "previous":
		if name := p.word + "val"; p.acceptAll(p.word, "value", "for") {
			from := p.pos
			p.tableName()
			call := p.calls.Put(Call{Name: name, Args: []Arg{{Value: p.literal(start, String, p.spell(from))}}})
			p.callSuffixes(start, call)
			return call
		}
	case "array", "struct", "row", "map":
		return p.constructor()
	}
	if next == "(" {
		if e := p.keywordCall(); e != nil {
			return e
		}
	}
	if p.tok.class&typeWord != 0 {
		return p.typedLiteral()
	}
	return nil
}

func (p *parser) atOperatorFunction() bool {
	return p.grammar.OperatorFunctions && p.peek(1) == "(" && p.atAny("and", "or", "in")
}

// keywordCall reads what looks like a call but makes a node of another kind.
func (p *parser) keywordCall() Expr {
	start := p.start()
	switch p.word {
	case "cast", "try_cast", "safe_cast":
		return p.cast()
	case "convert", "try_convert":
		return p.convert()
	case "columns":
		return p.columns(start, false)
	case "with":
		if p.peek(3) == "as" {
			p.advance(2)
			e := p.withOperand(start)
			p.expect(")")
			return e
		}
	case "exists":
		if p.next(); p.atParenQuery() || p.peekToken(1).kind == placeholderToken && p.peek(2) == ")" {
			return p.subquery(start, ExistsQuery)
		}
		p.seek(p.pos - 1)
	case "identifier":
		if p.atConstantName("identifier") {
			parts := p.constantName()
			if p.word == "(" {
				return p.call(start, parts)
			}
			return p.names.Put(Name{Span: p.span(start), Parts: parts})
		}
	}
	return nil
}

// constructor reads the ways to build an array, a struct or a map that are no plain call.
func (p *parser) constructor() Expr {
	start, word, next := p.start(), p.word, p.peek(1)
	var typ *Type
	switch {
	case (next == "<" || next == "<>") && (word == "array" || word == "struct"):
		from := p.pos
		if p.attempt(func() { typ = p.baseType() }) != nil || p.word != "(" && !strings.HasPrefix(p.word, "[") {
			p.seek(from)
			return nil
		}
	case word == "array" && (next == "[" || p.peekToken(1).holdsQuery),
		p.atAny("struct", "row") && next == "(" && p.peek(p.pastParens(1)) != "over":
		p.next()
	case word == "map" && next == "{":
		p.next()
		return p.plainCall(start, "map", p.braces())
	default:
		return nil
	}
	switch {
	case word != "array":
		call := Call{Name: word}
		p.arguments(&call)
		return &Struct{Span: p.span(start), Fields: call.Args, Type: typ}
	case p.atParenQuery():
		return p.subquery(start, ArrayQuery)
	case p.tok.kind == quotedToken:
		return &Array{Items: []Expr{p.nameOrCall()}, Type: typ, Span: p.span(start)}
	}
	return p.array(start, typ)
}

func (p *parser) array(start int32, typ *Type) Expr {
	closing := "]"
	if p.take() == "(" {
		closing = ")"
	}
	if p.atQuery() && p.word != "(" {
		query := p.query()
		p.expect(closing)
		return &Subquery{Span: p.span(start), Kind: ArrayQuery, Query: query}
	}
	var items []Expr
	if p.word != closing {
		items = p.exprList()
	}
	if len(items) == 1 && p.accept("for") {
		return p.comprehension(start, items[0])
	}
	p.expect(closing)
	return p.arrays.Put(Array{Span: p.span(start), Items: items, Type: typ})
}

// comprehension reads the rest of [body FOR x IN list IF condition].
func (p *parser) comprehension(start int32, body Expr) Expr {
	params := commaList(p, p.ident)
	p.expect("in")
	list := p.expr()
	if p.accept("if") {
		condition := p.expr()
		list = p.plainCall(start, "list_filter", list, &Lambda{Span: condition.Range(), Params: params, Body: condition})
	}
	p.expect("]")
	return p.plainCall(start, "list_transform", list, &Lambda{Span: body.Range(), Params: params, Body: body})
}

// braces reads {'key': value}, Snowflake's {*} and ODBC's {fn f()}.
func (p *parser) braces() Expr {
	start := p.start()
	p.next()
	if p.atAny("fn", "d", "t", "ts") && !p.peekAny(1, ":", ".") {
		p.next()
		e := p.expr()
		p.expect("}")
		return e
	}
	var fields []Arg
	for more := p.word != "}"; more; more = p.more() {
		if p.peek(1) == ":" && p.tok.kind != numberToken {
			name := p.label()
			p.next()
			fields = append(fields, Arg{Name: name, Value: p.expr()})
			continue
		}
		key := p.exprBeforeColon(noOperator)
		fields = append(fields, Arg{Value: key})
		if _, isStar := key.(*Star); !isStar {
			p.expect(":")
			fields = append(fields, Arg{Value: p.expr()})
		}
	}
	p.expect("}")
	return &Struct{Span: p.span(start), Fields: fields}
}

func (p *parser) nameOrCall() Expr {
	start := p.start()
	if next := p.peek(1); next != "." && next != "(" && next != "!" && !p.atLink(1) {
		if p.grammar.Niladic[p.word] {
			return p.takeKeyword()
		}
		if p.applied != nil && p.word == p.appliedAs {
			p.next()
			return p.applied
		}
		if either := p.grammar.EitherQuoting && p.word[0] == '"'; either || p.tok.kind == wordToken {
			id := p.takeIdent()
			if either {
				id.Quoting = p.eitherQuoted(id)
			}
			return p.name(id.Span, id)
		}
	}
	var buffer [4]Ident
	parts := p.appendNamePart(buffer[:0])
	for p.word == "." {
		switch p.peek(1) {
		case "*":
			of := p.name(p.span(start), parts...)
			p.next()
			return p.star(start, of)
		case ".":
			p.next()
			parts = append(parts, Ident{})
			continue
		case ":", "^":
			return p.name(p.span(start), parts...)
		}
		p.next()
		parts = p.appendNamePart(parts)
	}
	if p.atLink(0) {
		parts = p.linked(parts)
	}
	if p.word == "!" && p.isName(1) && p.peek(2) == "(" {
		p.next() // Snowflake's instance!method()
		parts = append(parts, p.takeIdent())
	}
	if p.tok.holdsQuery && len(parts) == 1 && p.peekAny(-1, "multiset", "cursor") {
		return p.subquery(start, ArrayQuery)
	}
	if p.word == "(" && p.atArguments() {
		return p.call(start, parts)
	}
	return p.name(p.span(start), parts...)
}

// atLink reports whether an @ and a name touch the token before the one n ahead.
func (p *parser) atLink(n int) bool {
	return p.peekToken(n).kind == variableToken && p.peek(n)[0] == '@' && p.touches(n)
}

// linked reads Oracle's @link after a function or a sequence. After a column, it is the rest of a name in T-SQL.
func (p *parser) linked(parts []Ident) []Ident {
	link, last := p.takeIdent(), &parts[len(parts)-1]
	p.glue(&link, func() bool { return p.tok.kind != symbolToken || p.word == "." })
	if p.word == "(" || strings.HasSuffix(strings.ToLower(last.Text), "val") && len(parts) > 1 {
		return append([]Ident{link}, parts...)
	}
	last.Text, last.End = last.Text+link.Text, link.End
	return parts
}

func (p *parser) appendNamePart(parts []Ident) []Ident {
	if p.grammar.PathNames && strings.HasPrefix(p.word, "`") {
		return appendPath(parts, p.takeIdent())
	}
	return append(parts, p.label())
}

// atArguments tells a call's parenthesis from Oracle's (+) and from a next statement.
func (p *parser) atArguments() bool {
	if p.peek(1) == "+" && p.peek(2) == ")" {
		return false
	}
	return !p.tok.holdsQuery || !p.tok.startsLine || p.peekToken(-1).kind != placeholderToken
}

func (p *parser) caseExpr() Expr {
	start := p.start()
	p.next()
	c := &Case{}
	if p.word != "when" {
		c.Operand = p.expr()
	}
	if name, ok := c.Operand.(*Name); p.word != "when" && (!ok || !name.Parts[0].Placeholder) {
		p.expected("WHEN")
	}
	for p.accept("when") {
		condition := p.condition()
		if p.accept(",") {
			condition = &Tuple{Items: append([]Expr{condition}, p.exprList()...), Span: p.span(condition.Range().Start)}
		}
		p.expect("then")
		c.Whens = append(c.Whens, When{condition, p.expr()})
	}
	if p.accept("else") {
		c.Else = p.expr()
	}
	p.expect("end")
	c.Span = p.span(start)
	return c
}
