package syntax

import (
	"slices"
	"strings"
	"unicode"
)

// Parse parses a whole template. As in Jinja, one final newline is dropped.
func Parse(source string) (*Function, *Error) {
	p := parser{source: strings.TrimSuffix(strings.TrimSuffix(source, "\n"), "\r")}
	return p.run(func() *Function {
		template := p.openFunction("", false)
		template.Body, _ = p.body(opening{})
		return template
	})
}

// ParseMacro parses a macro, test or materialization block.
func ParseMacro(source string, block Block) (*Function, *Error) {
	p := parser{source: source[:block.End]}
	return p.run(func() *Function {
		if p.readTag(block.Start); block.Keyword == "materialization" {
			// Its tag has options, and no parameters.
			function := p.openFunction(block.Name, true)
			function.Body, _ = p.body(opening{p.tag.span(), block.Keyword})
			return function
		}
		p.lex()
		return p.macro(opening{p.tag.span(), p.name().text})
	})
}

// ParseBody parses the body of a block as a template.
func ParseBody(source string, block Block) (*Function, *Error) {
	p := parser{source: source[:block.End]}
	return p.run(func() *Function {
		template := p.openFunction("", false)
		p.readTag(block.Start)
		template.Body, _ = p.body(opening{p.tag.span(), block.Keyword})
		return template
	})
}

// parser reads one tag at a time. It reports an error by panicking with it.
type parser struct {
	source string
	lexer  *lexer
	// tag is the last tag read, and tokens what is left of it.
	tag    tag
	tokens []token
	// reached is the end of the last token taken.
	reached int32

	scope *scope
	uses  []use
	// depth counts the open blocks and brackets; height is that of the
	// expression being built, which grows upwards in a chain such as a + b + c.
	depth, height int
	// cost counts the tokens of the body being read, and size those of all.
	cost, size int
}

// opening is the tag that started a block.
type opening struct {
	Span
	keyword string
}

func (p *parser) run(parse func() *Function) (function *Function, err *Error) {
	p.lexer = lexers.Get().(*lexer)
	defer func() {
		lexers.Put(p.lexer)
		if r := recover(); r != nil {
			var ok bool
			if err, ok = r.(*Error); !ok {
				panic(r)
			}
		}
	}()
	function = parse()
	p.resolve()
	return function, nil
}

func (p *parser) failOnUse(offset int, format string, args ...any) {
	err := errorAt(offset, format, args...)
	err.OnUse = true
	panic(err)
}

func (p *parser) fail(offset int, format string, args ...any) {
	panic(errorAt(offset, format, args...))
}

func (p *parser) check(err *Error) {
	if err != nil {
		panic(err)
	}
}

func (p *parser) checkNesting(offset int) {
	if p.depth+p.height > MaxNesting {
		p.failOnUse(offset, "the template is nested beyond the limit of %d levels", MaxNesting)
	}
}

func (p *parser) readTag(from int) {
	next, err := nextTag(p.source, from)
	p.check(err)
	p.tag = next
}

func (p *parser) lex() {
	tokens, err := p.lexer.lex(p.source, p.tag.from, p.tag.to)
	p.check(err)
	p.tokens = tokens
	p.count(len(tokens))
}

func (p *parser) count(tokens int) {
	p.cost += tokens
	if p.size += tokens; p.size > MaxTokens {
		p.failOnUse(p.tag.start, "the template has more than the limit of %d million tokens", MaxTokens/1_000_000)
	}
}

// body reads statements up to the block's end tag or one of its inner tags,
// such as else, and returns that tag's keyword with the rest of it unread.
func (p *parser) body(block opening, inner ...string) (body Body, keyword string) {
	outerCost := p.cost
	p.cost = 1
	p.depth++
	p.checkNesting(int(block.Pos))
	for done := false; !done; {
		previous := p.tag
		p.readTag(previous.end)
		p.text(&body, previous, p.tag)
		switch p.tag.kind {
		case noTag:
			if done = true; block.keyword != "" {
				panic(unclosed(int(block.Pos), block.keyword))
			}
		case printTag:
			p.lex()
			body.Stmts = append(body.Stmts, p.printStatement())
		case statementTag:
			p.lex()
			keyword = p.name().text
			if done = slices.Contains(inner, keyword) || block.closedBy(keyword); !done {
				p.appendStatement(&body, opening{p.tag.span(), keyword}, block)
			}
		}
	}
	p.depth--
	// An inner tag's condition runs whether or not this body does.
	body.Cost, p.cost = p.cost, outerCost+len(p.tokens)
	return body, keyword
}

func (o opening) closedBy(keyword string) bool {
	rest, ok := strings.CutPrefix(keyword, "end")
	return ok && rest == o.keyword && rest != ""
}

// closedBody reads the end of the opening tag, a body, and its end tag.
func (p *parser) closedBody(block opening) Body {
	p.endOpeningTag()
	body, _ := p.body(block)
	p.endTag()
	return body
}

func (p *parser) appendStatement(body *Body, tag, block opening) {
	if tag.keyword != "raw" {
		body.Stmts = append(body.Stmts, p.statement(tag, block))
		return
	}
	p.endTag()
	closing, err := rawEnd(p.source, p.tag)
	p.check(err)
	p.text(body, p.tag, closing)
	p.tag = closing
}

// text appends what lies between two tags. Dropping each CR, rather than
// rewriting the source, keeps offsets true.
func (p *parser) text(body *Body, before, after tag) {
	pos, end := before.end, after.start
	if before.trimAfter {
		pos = skipSpace(p.source[:end], pos)
	}
	if after.trimBefore {
		end = pos + len(strings.TrimRightFunc(p.source[pos:end], unicode.IsSpace))
	}
	for pos < end {
		line, rest, hasCR := strings.Cut(p.source[pos:end], "\r")
		if hasCR && !strings.HasPrefix(rest, "\n") {
			line += "\n"
		}
		body.Stmts = append(body.Stmts, &Text{Tag{spanOf(pos, pos+len(line))}, line})
		p.count(1)
		pos = end - len(rest)
	}
}

func (p *parser) peek() token { return p.tokens[0] }

func (p *parser) at(text string) bool { return p.tokens[0].text == text }

// atPair reports whether the next two tokens are the given ones.
func (p *parser) atPair(first, second string) bool { return p.at(first) && p.tokens[1].text == second }

func (p *parser) atEnd() bool { return p.tokens[0].kind == endToken }

func (p *parser) next() token {
	t := p.tokens[0]
	if t.kind != endToken {
		p.skip(1)
	}
	return t
}

func (p *parser) skip(tokens int) {
	last := &p.tokens[tokens-1]
	p.tokens, p.reached = p.tokens[tokens:], int32(last.pos+len(last.text))
}

func (p *parser) accept(text string) bool {
	if !p.at(text) {
		return false
	}
	p.skip(1)
	return true
}

func (p *parser) expect(text string) {
	if !p.accept(text) {
		p.expected("'" + text + "'")
	}
}

func (p *parser) name() token {
	if p.peek().kind != nameToken {
		p.expected("a name")
	}
	return p.next()
}

func (p *parser) endTag() {
	if !p.atEnd() {
		p.expected("the end of the tag")
	}
}

// endOpeningTag allows the colon that Python's habit puts before a block.
func (p *parser) endOpeningTag() {
	p.accept(":")
	p.endTag()
}

func (p *parser) expected(what string) {
	found := p.peek()
	switch found.kind {
	case endToken:
		p.fail(found.pos, "expected %s before the end of the tag", what)
	case stringToken:
		p.fail(found.pos, "expected %s, found a string", what)
	}
	p.fail(found.pos, "expected %s, found '%s'", what, found.text)
}
