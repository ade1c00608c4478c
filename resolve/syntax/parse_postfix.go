package syntax

import "strings"

// postfix reads the casts, fields and subscripts that follow an operand.
func (p *parser) postfix(start int32, e Expr) Expr {
	for ; p.tok.kind == symbolToken; p.link() {
		switch p.word {
		case "::", "?::":
			e = p.castSuffix(start, e)
		case ".":
			e = p.member(start, e)
		case "[":
			e = p.subscript(start, e)
		case ":":
			if !p.grammar.ColonPaths || p.colonEnds {
				return e
			}
			if p.next(); p.word != "[" {
				e = p.field(start, e)
			}
		case "(":
			if !p.acceptAll("(", "+", ")") {
				return e
			}
			e = p.op(start, "(+)", e)
		case "!":
			p.next()
			if p.word == "=" && !p.touches(0) {
				p.next()
				return p.op(start, "<>", e, p.exprAbove(compareLevel))
			}
			e = p.op(start, "!", e)
		default:
			return e
		}
	}
	return e
}

// castIfAny reads the casts after a test, such as x IS NULL::text, which apply to all of it.
func (p *parser) castIfAny(start int32, e Expr) Expr {
	for ; p.word == "::"; p.link() {
		e = p.castSuffix(start, e)
	}
	return e
}

func (p *parser) castSuffix(start int32, e Expr) Expr {
	try := p.take() == "?::"
	if name, ok := e.(*Name); ok && p.peek(1) == "(" && staticTypes[strings.ToLower(name.Parts[0].Text)] && (p.tok.class&typeWord == 0 || p.word == "point") {
		return p.call(start, append(name.Parts, p.takeIdent()))
	}
	typ := p.dataType()
	return p.casts.Put(Cast{Span: p.span(start), Value: e, Type: typ, Try: try})
}

// staticTypes are T-SQL's types whose methods are called as type::method().
var staticTypes = words("geography geometry hierarchyid")

func (p *parser) field(start int32, of Expr) Expr {
	name := p.label()
	return &Field{Span: p.span(start), Of: of, Name: name}
}

// member reads what follows the dot after a value: a field, a star or a chained call.
func (p *parser) member(start int32, of Expr) Expr {
	p.next()
	if _, isLiteral := of.(*Literal); isLiteral && p.tok.kind == numberToken {
		p.expected("a name")
	}
	switch {
	case p.word == "*":
		return p.star(start, of)
	case p.word == "[":
		return of
	case p.peek(1) == "(" && p.tok.kind == wordToken:
		call := p.call(start, []Ident{p.takeIdent()})
		call.Args = append([]Arg{{Value: of}}, call.Args...)
		return call
	}
	p.acceptAny(":", "^") // ClickHouse's typed and nested JSON paths
	return p.field(start, of)
}

// subscript reads [key] or a slice, whose missing bounds are empty keywords.
func (p *parser) subscript(start int32, of Expr) Expr {
	p.next()
	var keys []Expr
	for {
		switch {
		case p.word == ":" || p.word == "::" || p.word == "]" || p.atAll("*", "]") || p.atAll("-", ":"):
			at, text := p.start(), ""
			if p.atAny("*", "-") {
				text = p.take()
			}
			keys = append(keys, p.keyword(at, text))
		case p.grammar.Slices:
			keys = append(keys, p.exprBeforeColon(noOperator))
		default:
			keys = append(keys, p.expr())
		}
		if !p.acceptAny(":", "::", ",") {
			break
		}
	}
	p.expect("]")
	return &Index{Span: p.span(start), Of: of, Keys: keys}
}

func (p *parser) exprBeforeColon(floor precedence) Expr {
	outer := p.colonEnds
	p.colonEnds = true
	e := p.exprAbove(floor)
	p.colonEnds = outer
	return e
}
