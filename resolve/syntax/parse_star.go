package syntax

import (
	"regexp"
	"strings"
)

// star reads an asterisk and the modifiers after it.
func (p *parser) star(start int32, of Expr) *Star {
	p.next()
	star := &Star{Of: of}
	for p.starModifier(star) {
	}
	star.Span = p.span(start)
	return star
}

func (p *parser) starModifier(star *Star) bool {
	next := p.peekToken(1)
	switch {
	case p.word == "exclude" && (p.peek(1) == "(" || p.isName(1)),
		p.atAll("except", "(") && !next.holdsQuery,
		p.word == "except" && p.isName(1) && !p.peekAny(1, "all", "distinct") && p.peekAny(2, "from", "apply", ","):
		p.next()
		star.Except = append(star.Except, oneOrList(p, p.columnName)...)
	case p.word == "replace" && (p.peek(1) == "(" || p.startsOperand(1)):
		p.next()
		star.Replace = append(star.Replace, oneOrList(p, p.aliasedExpr)...)
	case p.word == "rename" && (p.peek(1) == "(" || p.isName(1)):
		p.next()
		star.Rename = append(star.Rename, oneOrList(p, p.rename)...)
	case p.word == "ilike" && next.kind == stringToken:
		p.next()
		star.Like = p.takeIdent().Text
	default:
		return false
	}
	return true
}

func (p *parser) rename() Rename {
	from := p.lastPart()
	p.acceptAny("as", "to")
	return Rename{From: from, To: p.label()}
}

func (p *parser) columns(start int32, unpacked bool) Expr {
	p.next()
	call := Call{Name: "columns"}
	p.arguments(&call)
	columns := &Columns{Unpacked: unpacked}
	for modifiers := (&Star{}); p.grammar.InlineAliases && p.starModifier(modifiers); {
		columns.Modifiers = modifiers
	}
	columns.Span = p.span(start)
	if len(call.Args) == 1 {
		columns.Selector = call.Args[0].Value
		return columns
	}
	names := &Array{Span: columns.Span}
	for _, arg := range call.Args {
		names.Items = append(names.Items, arg.Value)
	}
	columns.Selector = names
	return columns
}

// atApply reports whether ClickHouse's APPLY follows a star or a COLUMNS.
func (p *parser) atApply(of Expr) bool {
	switch of.(type) {
	case *Star, *Columns:
		return p.word == "apply" && (p.peek(1) == "(" || p.isName(1))
	}
	return false
}

// apply reads APPLY as a call around COLUMNS. In its alias, \0 stands for each column's name.
func (p *parser) apply(of Expr) SelectItem {
	value, name, start := of, `\0`, of.Range().Start
	if star, ok := of.(*Star); ok {
		value = &Columns{Span: star.Span, Selector: star}
	}
	for ; p.accept("apply"); p.link() {
		parenthesised := p.accept("(")
		if p.peek(1) == "->" {
			outer, outerAs, param := p.applied, p.appliedAs, p.text[p.tok.start:p.tok.end]
			p.applied, p.appliedAs = value, p.word
			p.advance(2)
			from := p.pos
			mistake := p.attempt(func() { value = p.expr() })
			if p.applied, p.appliedAs = outer, outerAs; mistake != nil {
				panic(mistake)
			}
			name = regexp.MustCompile(`\b`+regexp.QuoteMeta(strings.ToValidUTF8(param, ""))+`\b`).ReplaceAllLiteralString(p.asWritten(from), name)
		} else {
			from := p.pos
			function := p.label()
			p.skipParens()
			name = p.asWritten(from) + "(" + name + ")"
			value = p.plainCall(start, strings.ToLower(function.Text), value)
		}
		if parenthesised {
			p.expect(")")
		}
		if len(name) > len(p.text) {
			p.fail("the names that this APPLY makes are too long")
		}
	}
	end := p.span(start).End
	return SelectItem{Value: value, Alias: Ident{Span: Span{end, end}, Text: name, Form: Form{Quoted: true}}}
}

var likeToPattern = strings.NewReplacer("%", ".*", "_", ".")

// starPattern gives DuckDB's "* LIKE 'a%'" as the COLUMNS that it is short for.
func starPattern(e Expr) Expr {
	op, ok := e.(*Op)
	if !ok || len(op.Args) != 2 {
		return e
	}
	star, isStar := op.Args[0].(*Star)
	pattern, isLiteral := op.Args[1].(*Literal)
	if !isStar || !isLiteral || star.Of != nil || star.Except != nil || op.Name != "like" && op.Name != "similar to" {
		return e
	}
	text := pattern.Text
	if op.Name == "like" {
		text = likeToPattern.Replace(regexp.QuoteMeta(text))
	}
	return &Columns{Span: op.Span, Selector: &Literal{Span: pattern.Span, Kind: String, Text: "^(?:" + text + ")$"}}
}
