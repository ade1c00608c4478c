package syntax

import (
	"strings"

	"headwater/resolve/dialect"
)

// precedence is how tightly an operator binds.
type precedence uint8

const (
	noOperator precedence = iota
	assignLevel
	orLevel
	xorLevel
	andLevel
	notLevel
	compareLevel
	bitOrLevel
	bitAndLevel
	otherLevel
	addLevel
	multiplyLevel
	powerLevel
	zoneLevel
	unaryLevel
)

func (p *parser) expr() Expr { return p.exprAbove(noOperator) }

// condition reads a predicate, in which a placeholder may have stood for AND.
func (p *parser) condition() Expr {
	start := p.start()
	e := p.expr()
	for p.resumesAfterPlaceholder() {
		e = p.flatOp(start, "and", e, p.expr())
	}
	return e
}

func (p *parser) exprList() []Expr { return p.listOf(p.expr) }

// listOf is commaList for expressions, which it allocates in batches.
func (p *parser) listOf(item func() Expr) []Expr {
	var buffer [24]Expr
	list := append(buffer[:0], item())
	for p.more() || p.resumesAfterPlaceholder() {
		list = append(list, item())
	}
	return p.exprs.List(list...)
}

// exprsUntil reads any number of expressions, and the bracket that closes them.
func (p *parser) exprsUntil(closing string) []Expr {
	if p.accept(closing) {
		return nil
	}
	list := p.exprList()
	p.expect(closing)
	return list
}

// exprAbove reads an expression whose operators all bind more tightly than floor.
func (p *parser) exprAbove(floor precedence) Expr {
	if lone := p.loneOperand(); lone != nil {
		return lone
	}
	outer := p.enter()
	start := p.start()
	left := p.unary()
	for {
		if p.atPlaceholder() && floor < compareLevel {
			p.skipPlaceholders()
		}
		level := p.operatorLevel()
		if level <= floor {
			break
		}
		left = p.infix(start, left, level)
	}
	p.leave(outer)
	return left
}

// loneOperand reads a constant or a plain name that is a whole item of a list, as most are. It gives nil for any other.
func (p *parser) loneOperand() Expr {
	next := p.peekToken(1)
	if next.kind != symbolToken || p.text[next.start] != ',' && p.text[next.start] != ')' || p.depth >= MaxDepth {
		return nil
	}
	switch {
	case p.tok.kind == numberToken:
		return p.number()
	case p.tok.kind == stringToken:
		return p.stringLiteral()
	case p.tok.kind == wordToken && p.tok.class == 0:
		return p.nameOrCall()
	}
	return nil
}

func (p *parser) op(start int32, name string, args ...Expr) *Op {
	op := p.ops.New()
	op.Span, op.Name, op.Args = p.span(start), name, p.exprs.List(args...)
	return op
}

// flatOp joins the operands of an associative operator into one Op.
func (p *parser) flatOp(start int32, name string, left, right Expr) *Op {
	op, ok := left.(*Op)
	if !ok || op.Name != name {
		p.link()
		op = p.op(start, name, left, right)
		op.Args = op.Args[:1]
	}
	if inner, ok := right.(*Op); ok && inner.Name == name {
		op.Args = append(op.Args, inner.Args...)
	} else {
		op.Args = append(op.Args, right)
	}
	op.Span = p.span(start)
	return op
}

func (p *parser) operatorLevel() precedence {
	if p.tok.kind == symbolToken {
		return p.symbolLevel()
	}
	if p.tok.class&operatorWord == 0 {
		return noOperator
	}
	next := p.peek(1)
	switch p.word {
	case "or":
		return orLevel
	case "and":
		return andLevel
	case "is", "in", "isnull", "notnull":
		return compareLevel
	case "not":
		return levelIf(negatable[next], compareLevel)
	case "global":
		return levelIf(next == "in" || next == "not", compareLevel)
	case "similar":
		return levelIf(next == "to", compareLevel)
	case "sounds":
		return levelIf(next == "like", compareLevel)
	case "member":
		return levelIf(next == "of", compareLevel)
	case "multiset":
		return levelIf(p.startsSetOperator(1), otherLevel)
	case "operator":
		return levelIf(next == "(", otherLevel)
	case "at":
		return levelIf(next == "local" || next == "time" && p.peek(2) == "zone", zoneLevel)
	}
	if next == "," || next == ")" || p.endsAt(1) && p.word != "like" && p.word != "between" || p.peekIs(1, reservedWord) {
		return noOperator // the word is an alias
	}
	switch p.word {
	case "xor":
		return xorLevel
	case "div", "mod":
		return multiplyLevel
	case "collate":
		return zoneLevel
	}
	return compareLevel
}

var negatable = words("in between like ilike rlike regexp glob similar match member null")

func levelIf(ok bool, level precedence) precedence {
	if ok {
		return level
	}
	return noOperator
}

func (p *parser) symbolLevel() precedence {
	switch p.word {
	case ",", ")", "(", ";", "]", "[", "{", "}", ".", ":", "::", "=>", "|>", "!", "\\", "$":
		return noOperator
	case ">":
		if strings.HasPrefix(p.peek(1), ">") && p.touches(1) {
			return otherLevel
		}
		return compareLevel
	case "=", "==", "<>", "!=", "^=", "<", "<=", ">=", "<=>", "!<", "!>":
		return compareLevel
	case "+", "-":
		return addLevel
	case "*", "/", "%", "//":
		return multiplyLevel
	case "^", "**":
		return powerLevel
	case "|":
		return bitOrLevel
	case "&":
		return bitAndLevel
	case ":=":
		return assignLevel
	case "?":
		if p.grammar.FreeOperators != dialect.Always && (p.peekToken(1).kind != stringToken || p.peek(2) == ":") {
			return orLevel
		}
	}
	return otherLevel
}

// operatorName gives one spelling to operators that have several.
func operatorName(word string) string {
	switch word {
	case "!=", "^=":
		return "<>"
	case "==":
		return "="
	case "!<":
		return ">="
	case "!>":
		return "<="
	case "mod":
		return "%"
	case "regexp":
		return "rlike"
	case "~~":
		return "like"
	case "~~*":
		return "ilike"
	case "!~~":
		return "not like"
	case "!~~*":
		return "not ilike"
	}
	return word
}

func (p *parser) infix(start int32, left Expr, level precedence) Expr {
	if p.word == "and" || p.word == "or" || p.word == "||" {
		name := p.take()
		return p.flatOp(start, name, left, p.exprAbove(level))
	}
	p.link()
	if level == compareLevel && p.tok.kind == wordToken {
		return p.predicate(start, left)
	}
	from := p.pos
	name := operatorName(p.take())
	switch name {
	case "at":
		if p.accept("local") {
			return p.op(start, "at local", left)
		}
		p.expect("time", "zone")
		name = "at time zone"
	case "collate":
		at, from := p.start(), p.pos
		p.tableName()
		return p.op(start, name, left, p.keyword(at, p.spell(from)))
	case "multiset":
		p.next()
		p.acceptAny("all", "distinct")
		name = p.spell(from)
	case "operator":
		p.skip()
		name = p.spell(from)
	case "?":
		return p.questionMark(start, left, level)
	case ">":
		if level == otherLevel {
			name += p.take()
		}
	case "<":
		if p.accept(">") {
			name = "<>"
		}
	}
	if level == compareLevel && p.accept("=") {
		name += "="
	}
	return p.quantified(start, name, left, level)
}

// questionMark reads ClickHouse's "a ? b : c", or Postgres's test for a JSON key.
func (p *parser) questionMark(start int32, left Expr, level precedence) Expr {
	floor := noOperator
	if level == otherLevel {
		floor = level
	}
	right := p.exprBeforeColon(floor)
	if !p.accept(":") {
		return p.op(start, "?", left, right)
	}
	otherwise := p.expr()
	return &Case{Span: p.span(start), Whens: []When{{left, right}}, Else: otherwise}
}

// quantified reads an operator's right side, which ANY, SOME or ALL may precede.
func (p *parser) quantified(start int32, name string, left Expr, level precedence) *Op {
	if p.tok.kind == wordToken && p.atAny("any", "some", "all") && p.peekAny(1, "(", "unnest") && !p.atAggregateAny(name) {
		name += " " + strings.Replace(p.take(), "some", "any", 1)
	}
	rightStart := p.start()
	right := p.exprAbove(level)
	if p.grammar.BareIntervals && (name == "+" || name == "-") && p.atBareUnit(right) {
		right = p.op(rightStart, "interval", right, p.intervalUnit())
	}
	// In a = b LIKE c, the word binds more tightly than the sign.
	if level == compareLevel && name[0] < 'a' && p.operatorLevel() == compareLevel && (negatable[p.word] || p.word == "not" && p.peek(1) != "null") {
		right = p.predicate(rightStart, right)
	}
	return p.op(start, name, left, right)
}

// atAggregateAny reports whether the ANY or SOME after an operator is the aggregate of that name.
func (p *parser) atAggregateAny(operator string) bool {
	if p.word == "all" || p.peekToken(1).holdsQuery {
		return false
	}
	return operator == "+" || operator == "-" || operator == "*" || operator == "/" || p.grammar.AggregateAny && operator[0] < 'a'
}

// predicate reads the comparisons that are written in words.
func (p *parser) predicate(start int32, left Expr) Expr {
	p.accept("global")
	not := ""
	if p.accept("not") {
		not = "not "
	}
	name := operatorName(p.take())
	switch name {
	case "is":
		return p.is(start, left)
	case "isnull":
		return p.op(start, "is null", left)
	case "notnull", "null":
		return p.op(start, "is not null", left)
	case "in":
		return p.in(start, not+name, left)
	case "between":
		if p.accept("asymmetric"); p.accept("symmetric") {
			name = "between symmetric"
		}
		low := p.exprAbove(compareLevel)
		p.expect("and")
		return p.op(start, not+name, left, low, p.exprAbove(compareLevel))
	case "similar", "sounds", "member":
		name += " " + p.take()
	}
	op := p.quantified(start, not+name, left, compareLevel)
	if p.word == "escape" && p.startsOperand(1) {
		p.next()
		op.Args = append(op.Args, p.exprAbove(compareLevel))
		op.Span = p.span(start)
	}
	return op
}

var isTests = words(`null true false unknown json document normalized nfc nfd nfkc nfkd nan infinite empty present`)

func (p *parser) is(start int32, left Expr) Expr {
	from := p.pos - 1
	not := p.accept("not")
	switch {
	case p.word == "null" && !not:
		p.next()
		return p.castIfAny(start, p.op(start, "is null", left))
	case p.accept("null"):
		return p.castIfAny(start, p.op(start, "is not null", left))
	case p.accept("distinct"):
		p.expect("from")
	case p.accept("of"):
		p.accept("type")
		p.skipParens()
		return p.op(start, p.spell(from), left)
	case isTests[p.word]:
		if p.take() == "json" {
			p.acceptAny("value", "scalar", "array", "object", "strict", "lax")
			if p.peek(1) == "unique" {
				p.acceptAny("with", "without")
			}
			if p.accept("unique") {
				p.accept("keys")
			}
		}
		p.accept("normalized")
		return p.op(start, p.spell(from), left)
	}
	name := p.spell(from)
	return p.op(start, name, left, p.exprAbove(compareLevel))
}

func (p *parser) in(start int32, name string, left Expr) Expr {
	if p.word != "(" || p.atParenQuery() {
		return p.op(start, name, left, p.exprAbove(compareLevel))
	}
	p.next()
	args := append([]Expr{left}, p.exprsUntil(")")...)
	for _, item := range args[1:] {
		likelyString(item)
	}
	return p.ops.Put(Op{Span: p.span(start), Name: name, Args: args})
}

func (p *parser) unary() Expr {
	start := p.start()
	if p.tok.kind == symbolToken {
		switch p.word {
		case "-", "+", "~", "!", "@", "|/", "||/", "@@", "**", "!!", "?|":
			name := p.take()
			return p.op(start, name, p.exprAbove(unaryLevel))
		}
	} else if p.tok.class&operandWord != 0 {
		switch p.word {
		case "not":
			p.next()
			return p.op(start, "not", p.exprAbove(notLevel))
		case "approximate":
			if p.isName(1) && p.peek(2) == "(" {
				return p.op(start, p.take(), p.exprAbove(unaryLevel))
			}
		case "prior", "connect_by_root", "binary":
			if p.atPrefixWord() {
				name := p.take()
				return p.op(start, name, p.exprAbove(unaryLevel))
			}
		}
	}
	return p.postfix(start, p.primary())
}

// atPrefixWord tells an operator such as PRIOR from a column of that name.
func (p *parser) atPrefixWord() bool {
	return p.startsOperand(1) || p.word == "connect_by_root" && p.peek(1) == "("
}
