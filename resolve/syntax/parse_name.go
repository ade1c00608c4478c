package syntax

import (
	"strings"

	"headwater/resolve/dialect"
)

// isName reports whether the token n ahead can be a name where nothing else is expected.
func (p *parser) isName(n int) bool {
	t := p.peekToken(n)
	return t.kind == wordToken && t.class&reservedWord == 0 || t.kind == quotedToken || t.kind == placeholderToken
}

// atPlainName reports whether a name comes next that is no keyword of any class.
func (p *parser) atPlainName() bool { return p.tok.class == 0 && p.isName(0) }

// takeIdent takes the current token as a name, whatever it is.
func (p *parser) takeIdent() Ident {
	id := Ident{Span: p.tokenSpan(), Text: p.text[p.tok.start:p.tok.end], Form: Form{Placeholder: p.atPlaceholder()}}
	switch p.tok.kind {
	case quotedToken:
		id.Text, id.Quoted = unquoteName(id.Text), true
	case stringToken:
		id.Text, _ = p.stringContent(p.tok)
		id.Quoted = true
	case variableToken:
		id.Text = strings.ReplaceAll(id.Text, " ", "") // inside <% %> or &{ }
	}
	if id.Quoted || p.tok.kind == variableToken {
		id.Placeholder = HasPlaceholder(id.Text)
	}
	if p.next(); id.Quoted && p.accept("uescape") {
		p.next()
	}
	return id
}

// ident reads a name that must come next.
func (p *parser) ident() Ident {
	switch {
	case p.word == "[":
		return p.bracketIdent()
	case p.atConstantName("identifier"):
		parts := p.constantName()
		return parts[len(parts)-1]
	case !p.isName(0) && p.tok.kind != stringToken && !p.atSubstitution():
		return p.blank("a name")
	}
	return p.takeIdent()
}

// label reads a name where even a reserved word is one.
func (p *parser) label() Ident {
	if p.mending && p.atDanglingDot() {
		return p.blank("a name")
	}
	if p.tok.kind == wordToken && p.word != "identifier" || p.tok.kind == variableToken {
		return p.takeIdent()
	}
	return p.ident()
}

// bracketIdent reads a [name] that looked like an array until a name was needed.
func (p *parser) bracketIdent() Ident {
	open := p.tok
	p.script.bracketNames = p.grammar.BracketNames == dialect.ByShape
	for p.next(); p.word != "]"; {
		p.skip()
	}
	id := Ident{Span: Span{p.base + open.start, p.base + p.tok.end}, Text: p.text[open.end:p.tok.start], Form: Form{Quoted: true}}
	id.Placeholder = HasPlaceholder(id.Text)
	p.next()
	return id
}

func nameOf(id Ident) *Name { return &Name{Span: id.Span, Parts: []Ident{id}} }

func (p *parser) identList() []Ident { return parenList(p, p.label) }

// atConstantName reports whether function('a.b') comes next.
func (p *parser) atConstantName(function string) bool {
	return p.word == function && p.peek(1) == "(" && p.peekToken(2).kind == stringToken && p.peek(3) == ")"
}

// constantName reads the dotted name in IDENTIFIER('a.b') or TABLE('a.b').
func (p *parser) constantName() []Ident {
	p.advance(2)
	parts := SplitName(p.takeIdent())
	p.next()
	return parts
}

// SplitName reads the dotted name that a string holds.
func SplitName(whole Ident) []Ident {
	var parts []Ident
	for rest := whole.Text; ; {
		part := Ident{Span: whole.Span}
		if rest != "" && strings.IndexByte("\"`[", rest[0]) >= 0 {
			part.Text, rest, _ = strings.Cut(rest[1:], string(closingQuote(rest[0])))
			part.Quoted = true
		}
		text, after, more := strings.Cut(rest, ".")
		part.Text += text
		part.Placeholder = HasPlaceholder(part.Text)
		if parts, rest = append(parts, part), after; !more {
			return parts
		}
	}
}

// tableName reads a dotted name. The schema left out of a..b is an absent Ident.
func (p *parser) tableName() TableName {
	var buffer [4]Ident
	for p.accept(".") {
	}
	parts := p.appendTablePart(buffer[:0], true)
	for p.accept(".") {
		for p.accept(".") {
			parts = append(parts, Ident{})
		}
		parts = p.appendTablePart(parts, false)
	}
	if p.tok.kind == variableToken && p.word[0] == '@' && p.touches(0) {
		p.glue(&parts[len(parts)-1], func() bool { return p.tok.kind != symbolToken || p.word == "." })
	}
	return p.idents.List(parts...)
}

func (p *parser) appendTablePart(parts []Ident, first bool) []Ident {
	switch {
	case p.atConstantName("identifier"):
		return append(parts, p.constantName()...)
	case p.atAll("identifier", "("):
		// The name is known only at run time, so the call's text stands for it.
		start, from := p.start(), p.pos
		p.next()
		p.skip()
		return append(parts, Ident{Span: p.span(start), Text: p.spell(from)})
	case p.word == "{" && p.isName(1), p.atAny("&", "&&", ":") && p.touches(1):
		return append(parts, p.parameterName())
	case first && !p.isName(0) && p.tok.kind != stringToken && p.tok.kind != variableToken && p.word != "[" && p.peek(1) != ".":
		return append(parts, p.blank("a table's name"))
	}
	backticks := strings.HasPrefix(p.word, "`")
	part := p.label()
	switch {
	case !p.grammar.PathNames:
	case backticks:
		return appendPath(parts, part)
	case !part.Quoted:
		p.glue(&part, func() bool {
			return p.atAny("-", "*", ":") || p.tok.kind == numberToken || p.tok.kind == wordToken || p.atPlaceholder()
		})
	}
	return append(parts, part)
}

// parameterName reads a client's parameter where a table's name goes: {name}, &name or :name.
func (p *parser) parameterName() Ident {
	start, from := p.start(), p.pos
	if p.word == "{" {
		p.skipBrackets()
	} else {
		p.advance(2)
	}
	return Ident{Span: p.span(start), Text: p.spell(from)}
}

// glue extends a name over the tokens that touch it, as long as they belong.
func (p *parser) glue(id *Ident, belongs func() bool) {
	for p.touches(0) && belongs() {
		id.Placeholder = id.Placeholder || p.atPlaceholder()
		id.End = p.base + p.tok.end
		id.Text = p.text[id.Start-p.base : p.tok.end]
		p.next()
	}
}

// appendPath appends the parts of BigQuery's `a.b.c`.
func appendPath(parts []Ident, path Ident) []Ident {
	if !strings.Contains(path.Text, ".") {
		return append(parts, path)
	}
	// A project may start with a domain, as in example.com:project.
	domain := strings.IndexByte(path.Text, ':') + 1
	for start := 0; start <= len(path.Text); {
		text, _, _ := strings.Cut(path.Text[max(start, domain):], ".")
		end := max(start, domain) + len(text)
		text = path.Text[start:end]
		span := Span{path.Start + 1 + int32(start), path.Start + 1 + int32(end)}
		parts, start = append(parts, Ident{Span: span, Text: text, Form: Form{Quoted: true, Placeholder: HasPlaceholder(text)}}), end+1
	}
	return parts
}

// columnName reads a dotted name that must be a column.
func (p *parser) columnName() *Name {
	start := p.start()
	parts := []Ident{p.label()}
	for p.accept(".") {
		for p.accept(".") {
			parts = append(parts, Ident{})
		}
		parts = append(parts, p.label())
	}
	return p.names.Put(Name{Span: p.span(start), Parts: parts})
}

// lastPart reads a column's name and drops its qualifier.
func (p *parser) lastPart() Ident {
	parts := p.columnName().Parts
	return parts[len(parts)-1]
}
