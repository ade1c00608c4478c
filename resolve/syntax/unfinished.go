package syntax

import (
	"math"
	"regexp"

	"headwater/resolve/dialect"
)

// maxMended bounds the mistakes that are read past in one text. Reading past one may take no token, so this also ends every loop.
const maxMended = 1000

// blankName is what a missing name is taken for. As any placeholder, it may mean anything, so nothing around it is called wrong.
const blankName = placeholderPrefix + "999999999__"

// danglingDot finds "t. from", which is valid SQL for a column named "from", and is nearly always a name not yet typed.
var danglingDot = regexp.MustCompile(`\.\s+[A-Za-z]`)

// ParseUnfinished is Parse for a text that is being typed. Within a statement it notes each mistake
// in Mended, puts a blank in the place of what is missing, passes over what it cannot read, and goes on.
func ParseUnfinished(text string, d *dialect.Dialect) *Script {
	whole := Parse(text, d)
	if len(whole.Errors) == 0 && !danglingDot.MatchString(text) || len(text) > math.MaxInt32 {
		return whole
	}
	script := &Script{Called: map[string]bool{}}
	src := source{text: text, lower: lowerASCII(text), grammar: &d.Grammar, backslash: d.Backslash == dialect.Always}
	p := &parser{nodes: &nodes{kept: true}, source: src, script: script, variables: wordSet{}, mending: true}
	script.Statements = p.run((*parser).batches)
	// A valid text may have needed another grammar.
	if script.excess != "" || len(whole.Errors) == 0 && (len(script.Errors) > 0 || script.dangling < len(script.Mended)) {
		return whole
	}
	return script
}

// note records a mistake, or fails the statement with it if the parser is not to go on.
func (p *parser) note(mistake *Error) {
	if !p.mending || len(p.script.Mended) == maxMended {
		panic(mistake)
	}
	p.script.Mended = append(p.script.Mended, *mistake)
}

// lacks is expected for a caller that can go on without what it needs.
func (p *parser) lacks(what string) {
	if !p.mending {
		p.expected(what)
	}
	p.note(p.attempt(func() { p.expected(what) }))
}

// lacksWord takes a word for having been there. For a closing parenthesis it first passes over what stands before that.
func (p *parser) lacksWord(word string) {
	if p.lacks(display(word)); word == ")" && !p.atBoundary() {
		for p.word != ")" && !p.atEnd() {
			p.advance(p.pastParens(0))
		}
		p.accept(")")
	}
}

// blank gives an empty name, just after the last token.
func (p *parser) blank(what string) Ident {
	if p.lacks(what); p.atDanglingDot() {
		p.script.dangling++
	}
	end := p.span(p.base).End
	return Ident{Span: Span{end, end}, Text: blankName, Form: Form{Placeholder: true}}
}

func (p *parser) blankOperand() Expr { return nameOf(p.blank("an expression")) }

func (p *parser) blankSelect() *Select {
	name := nameOf(p.blank("SELECT"))
	return &Select{Span: name.Span, Items: []SelectItem{{Value: name}}}
}

func (p *parser) atDanglingDot() bool {
	return p.peek(-1) == "." && !p.touches(0) && (p.tok.class&reservedWord != 0 || p.atBoundary())
}

// missingAfterDot gives the mistake of a dot before a clause, if the statement has read past one since from. That explains what follows.
func (p *parser) missingAfterDot(from int) *Error {
	defer p.seek(p.pos)
	for at, end := from+1, p.pos; at < end; at++ {
		if p.seek(at); p.atDanglingDot() && p.atBoundary() {
			return p.attempt(func() { p.expected("a name") })
		}
	}
	return nil
}

// atBoundary reports whether what comes next certainly ends a clause.
func (p *parser) atBoundary() bool {
	switch p.word {
	case ")", "select", "from", "where", "having", "qualify", "union", "intersect", "except", "into":
		return true
	case "group", "order":
		return p.peek(1) == "by"
	}
	return p.atEnd()
}

// passOver moves to the end of the clause, or to a comma before that if the clause is a list.
func (p *parser) passOver(inList bool) {
	for !p.atBoundary() && (!inList || p.word != ",") {
		p.advance(p.pastParens(0))
	}
}

// itemOrBlank reads a select item, or passes over one that cannot be read.
func (p *parser) itemOrBlank() (item SelectItem) {
	if !p.mending {
		return p.selectItem()
	}
	from, start := p.pos, p.start()
	if mistake := p.attempt(func() { item = p.selectItem() }); mistake != nil {
		p.note(mistake)
		p.seek(from)
		p.passOver(true)
		item.Value = nameOf(Ident{Span: Span{start, start}, Text: blankName, Form: Form{Placeholder: true}})
	}
	return item
}

// resumesAfterMistake passes over what is left of a select item, and reports whether another follows.
func (p *parser) resumesAfterMistake() bool {
	if !p.mending || p.atBoundary() || p.peekIs(0, clauseWord|statementWord) {
		return false
	}
	p.lacks(`"," or FROM`)
	p.passOver(true)
	return p.accept(",")
}

// clauseOrMistake reads a clause of a SELECT, or passes over what is none, and reports whether there may be more.
func (p *parser) clauseOrMistake(s *Select) (more bool) {
	if !p.mending {
		return p.tok.kind == wordToken && p.selectClause(s)
	}
	mistake := p.attempt(func() { more = p.tok.kind == wordToken && p.selectClause(s) })
	switch {
	case mistake != nil:
		p.note(mistake)
	case more || p.atBoundary() || p.peekIs(0, clauseWord|statementWord|reservedWord|joinWord) || p.tok.kind == symbolToken && p.word != ".":
		return more
	default:
		p.lacks("the end of the clause")
	}
	p.passOver(false)
	return true
}
