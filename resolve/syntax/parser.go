package syntax

import (
	"fmt"
	"slices"
	"strings"
)

const (
	// MaxDepth is how deeply expressions, queries, types and blocks may nest.
	MaxDepth = 1000
	// MaxChain is how many operators or joins may each take the one before as an
	// operand. Runs of AND, OR, || and one set operator are flat and do not count.
	MaxChain = 50_000
)

// parser is a cursor over tokens. Its methods report a mistake by a panic with
// an *Error, which the statement being read recovers from.
type parser struct {
	source
	tokens []token
	pos    int
	tok    *token // tokens[pos]
	word   string // tok's text in lower case
	// base is the offset of the text in the script, when it is a routine's quoted body.
	base   int32
	script *Script

	depth, chain int
	afterSkipped int // the position just after the last skipped placeholder
	scalarItem   int // the position of the item of the last subquery that is a value
	// mending is set where a mistake is noted, and the statement read on.
	mending bool
	// colonEnds is set where a colon ends an expression and starts no path.
	colonEnds bool
	// inRoutine is set inside procedural code.
	inRoutine bool
	// inPLpgSQL is set inside PL/pgSQL.
	inPLpgSQL bool
	// hasGoto says whether the text may have one, once a label has made that matter.
	hasGoto *bool
	// quoting follows the setting that a quoted statement inherits.
	quoting quotingSwitch
	// variables holds the declared variables' names in lower case.
	variables wordSet
	// trigger is the table of the trigger that is being read.
	trigger *Table
	// target is the table that the current statement writes.
	target TableName
	// applied stands for the name appliedAs, in the lambda of ClickHouse's APPLY.
	applied   Expr
	appliedAs string
	*nodes
}

func (p *parser) seek(pos int) {
	p.pos = min(pos, len(p.tokens)-1)
	p.tok = &p.tokens[p.pos]
	p.word = p.wordOf(p.tok)
}

func (p *parser) advance(n int) { p.seek(p.pos + n) }

func (p *parser) next() { p.advance(1) }

// take moves on, and gives the word that it passed.
func (p *parser) take() string {
	word := p.word
	p.next()
	return word
}

// peekToken gives the token n ahead, or behind if n is negative. Outside the text it is the end.
func (p *parser) peekToken(n int) *token {
	return &p.tokens[min(uint(p.pos+n), uint(len(p.tokens)-1))]
}

func (p *parser) peek(n int) string { return p.wordOf(p.peekToken(n)) }

// pastParens is how far ahead the token after the parentheses that open n ahead is.
func (p *parser) pastParens(n int) int {
	if closer := int(p.peekToken(n).closer); closer != 0 {
		return closer - p.pos + 1
	}
	return n + 1
}

// touches reports whether no space precedes the token n ahead.
func (p *parser) touches(n int) bool {
	return p.pos+n > 0 && p.peekToken(n-1).end == p.peekToken(n).start && p.peekToken(n).kind > endOfBatch
}

func (p *parser) atAny(words ...string) bool { return slices.Contains(words, p.word) }

func (p *parser) peekAny(n int, words ...string) bool { return slices.Contains(words, p.peek(n)) }

// peekIs reports whether the token n ahead is a word of any of the classes.
func (p *parser) peekIs(n int, classes wordClass) bool { return p.peekToken(n).class&classes != 0 }

// atAll reports whether these words come next, in order.
func (p *parser) atAll(words ...string) bool {
	if p.word != words[0] {
		return false
	}
	for i := 1; i < len(words); i++ {
		if p.peek(i) != words[i] {
			return false
		}
	}
	return true
}

// atEnd reports whether the statement ends here.
func (p *parser) atEnd() bool { return p.endsAt(0) }

func (p *parser) endsAt(n int) bool { return p.peekToken(n).kind <= endOfBatch || p.peek(n) == ";" }

func (p *parser) accept(word string) bool {
	if p.word != word {
		return false
	}
	p.next()
	return true
}

func (p *parser) acceptAny(words ...string) bool {
	if !p.atAny(words...) {
		return false
	}
	p.next()
	return true
}

func (p *parser) acceptAll(words ...string) bool {
	if !p.atAll(words...) {
		return false
	}
	p.advance(len(words))
	return true
}

func (p *parser) expect(words ...string) {
	for _, word := range words {
		if p.skipPlaceholders(); !p.accept(word) {
			p.lacksWord(word)
		}
	}
}

// start is the offset of the current token in the script.
func (p *parser) start() int32 { return p.base + p.tok.start }

// span runs from start to the end of the last token taken.
func (p *parser) span(start int32) Span {
	return Span{start, max(start, p.base+p.tokens[max(p.pos-1, 0)].end)}
}

func (p *parser) tokenSpan() Span { return Span{p.start(), p.base + p.tok.end} }

func (p *parser) fail(message string) {
	panic(&Error{Span: p.tokenSpan(), Message: message})
}

func (p *parser) expected(what string) {
	if p.tok.kind == garbledToken {
		panic(p.garbled(p.tokens[p.pos:]))
	}
	if p.tok.kind == oversizedToken {
		p.fail(tooLong)
	}
	if p.tok.kind == unclosedToken {
		panic(&Error{Span: Span{p.start(), p.start() + 1}, Message: p.unclosed() + " is never closed" + curlyEnding(p.word)})
	}
	p.fail(fmt.Sprintf("expected %s, found %s", what, p.found()))
}

func (p *parser) unclosed() string {
	switch c := p.word[0]; {
	case c == '/':
		return "this comment"
	case c == '`', c == '[', c == '"' && !p.grammar.DoubleQuotedStrings:
		return "this quoted name"
	}
	return "this string"
}

func (p *parser) found() string {
	switch {
	case p.tok.kind == endOfText:
		return "the end of the text"
	case p.tok.kind == endOfBatch:
		return "the end of the batch"
	case p.tok.kind == stringToken:
		return "a string"
	case p.tok.class&reservedWord != 0:
		return display(p.word)
	}
	return fmt.Sprintf("%.40q", p.text[p.tok.start:p.tok.end])
}

// display writes a keyword or a symbol for a message.
func display(word string) string {
	if isLetter(word[0]) {
		return strings.ToUpper(word)
	}
	return `"` + word + `"`
}

// enter starts a level of nesting. Its result is for leave.
func (p *parser) enter() (outerChain int) {
	p.depth++
	p.checkDepth(p.depth)
	outerChain, p.chain = p.chain, 0
	return outerChain
}

var tooDeep = fmt.Sprintf("nested more than %d levels deep", MaxDepth)

func (p *parser) checkDepth(depth int) {
	if depth > MaxDepth {
		p.fail(tooDeep)
	}
}

func (p *parser) leave(outerChain int) {
	p.depth--
	p.chain = max(p.chain, outerChain)
}

// link counts a node that a loop puts on top of the one before, which deepens
// the tree without deepening the parser.
func (p *parser) link() {
	if p.chain++; p.chain > MaxChain {
		p.fail(fmt.Sprintf("more than %d operators or joins in a chain", MaxChain))
	}
}

// attempt runs read, and gives its mistake if it made one.
func (p *parser) attempt(read func()) (mistake *Error) {
	depth, colonEnds, inRoutine := p.depth, p.colonEnds, p.inRoutine
	defer func() {
		if r := recover(); r != nil {
			var ok bool
			if mistake, ok = r.(*Error); !ok {
				panic(r)
			}
			p.depth, p.colonEnds, p.inRoutine = depth, colonEnds, inRoutine
		}
	}()
	read()
	return nil
}

// skip passes over one token, or over parentheses and all that they hold.
func (p *parser) skip() {
	switch {
	case p.word == "(" && p.tok.closer == 0:
		p.fail("this parenthesis is never closed")
	case p.tok.kind >= unclosedToken, p.atEnd():
		p.expected("more")
	}
	p.advance(p.pastParens(0))
}

// skipParens passes over parentheses, if they come next.
func (p *parser) skipParens() {
	if p.word == "(" {
		p.skip()
	}
}

// more takes the comma between two items of a list.
func (p *parser) more() bool {
	if p.skipPlaceholders(); !p.accept(",") {
		return false
	}
	return !p.grammar.TrailingCommas || !p.atListEnd()
}

func (p *parser) atListEnd() bool {
	switch p.word {
	case ")", "]", "}":
		return true
	case "group", "order":
		return p.peek(1) == "by"
	case "limit":
		return p.peekToken(1).kind == numberToken
	case "qualify", "window":
		return p.peekToken(1).kind == wordToken && p.startsOperand(1) && !p.peekAny(2, ",", "from")
	}
	return p.atEnd() || p.tok.class&reservedWord != 0 && p.peek(1) != "." && !p.atOperatorFunction()
}

// commaList reads one or more items.
func commaList[T any](p *parser, item func() T) []T {
	items := []T{item()}
	for p.more() {
		items = append(items, item())
	}
	return items
}

// parenList reads any number of items in parentheses.
func parenList[T any](p *parser, item func() T) []T {
	p.expect("(")
	if p.accept(")") {
		return nil
	}
	items := commaList(p, item)
	p.expect(")")
	return items
}

// oneOrList reads one item, or a list of them in parentheses.
func oneOrList[T any](p *parser, item func() T) []T {
	if p.word == "(" {
		return parenList(p, item)
	}
	return []T{item()}
}

// spell writes the tokens taken since from, in lower case but for strings,
// with a space between words only.
func (p *parser) spell(from int) string {
	if p.pos == from+1 && p.tokens[from].kind == wordToken {
		return p.wordOf(&p.tokens[from])
	}
	var out strings.Builder
	for i := from; i < p.pos; i++ {
		t := &p.tokens[i]
		if i > from && t.kind != symbolToken && (p.tokens[i-1].kind != symbolToken || p.wordOf(&p.tokens[i-1]) == ")") {
			out.WriteByte(' ')
		}
		switch t.kind {
		case stringToken:
			out.WriteString(p.text[t.start:t.end])
		case quotedToken:
			out.WriteString(unquoteName(p.wordOf(t)))
		default:
			out.WriteString(p.wordOf(t))
		}
	}
	return out.String()
}

// joinWords puts a space between two phrases, either of which may be empty.
func joinWords(a, b string) string {
	if a == "" || b == "" {
		return a + b
	}
	return a + " " + b
}
