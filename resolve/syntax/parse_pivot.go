package syntax

func (p *parser) atTableOperator() bool {
	switch p.word {
	case "pivot", "match_recognize":
		return p.peekAny(1, "(", "xml")
	case "unpivot":
		return p.peek(1) == "(" || p.peek(2) == "nulls"
	}
	return false
}

// tableOperator reads a PIVOT, UNPIVOT or MATCH_RECOGNIZE that applies to of.
func (p *parser) tableOperator(of TableExpr) TableExpr {
	start := p.start()
	switch p.take() {
	case "pivot":
		return p.pivot(start, of)
	case "unpivot":
		return p.unpivot(start, of)
	}
	return p.matchRecognize(start, of)
}

func (p *parser) pivot(start int32, of TableExpr) *Pivot {
	p.accept("xml")
	p.expect("(")
	pivot := &Pivot{Of: of}
	for more := true; more; more = p.more() && p.word != "for" {
		pivot.Aggregates = append(pivot.Aggregates, p.aliasedExpr())
	}
	p.expect("for")
	for more := true; more; more = p.accept(",") || p.peek(1) == "in" || p.peek(3) == "in" && p.peek(1) == "." {
		pivot.On = append(pivot.On, p.pivotOn())
	}
	if p.acceptAll("default", "on", "null") {
		p.skipParens()
	}
	if p.acceptAll("group", "by") {
		pivot.GroupBy = p.exprList()
	}
	p.expect(")")
	pivot.Alias = p.tableAlias(nil)
	pivot.Span = p.span(start)
	return pivot
}

func (p *parser) pivotOn() PivotOn {
	on := PivotOn{Columns: []Expr{p.exprAbove(compareLevel)}}
	if tuple, ok := on.Columns[0].(*Tuple); ok {
		on.Columns = tuple.Items
	}
	switch {
	case !p.accept("in"):
	case p.atParenQuery():
		on.Query = p.parenQuery()
	case p.atAll("(", "any"):
		p.skip()
	case p.word != "(":
		p.tableName() // an enum, whose values only the warehouse knows
	default:
		on.Values = parenList(p, p.pivotValue)
	}
	return on
}

func (p *parser) pivotValue() SelectItem {
	if p.word != "[" {
		return p.aliasedExpr()
	}
	return SelectItem{Value: nameOf(p.bracketIdent())}
}

func (p *parser) unpivot(start int32, of TableExpr) *Unpivot {
	unpivot := &Unpivot{Of: of, IncludeNulls: p.acceptAll("include", "nulls")}
	p.acceptAll("exclude", "nulls")
	p.expect("(")
	unpivot.Values = oneOrList(p, p.lastPart)
	p.expect("for")
	unpivot.Names = oneOrList(p, p.lastPart)
	p.expect("in")
	unpivot.In = parenList(p, p.unpivotColumn)
	p.expect(")")
	unpivot.Alias = p.tableAlias(nil)
	unpivot.Span = p.span(start)
	return unpivot
}

// unpivotColumn reads a column or a tuple of them, with a label that may be any constant.
func (p *parser) unpivotColumn() SelectItem {
	if p.word == "[" {
		return p.pivotValue()
	}
	item := SelectItem{Value: p.expr()}
	p.accept("as")
	switch start, from := p.start(), p.pos; {
	case p.word == "(":
		p.skip()
		item.Alias = Ident{Span: p.span(start), Text: p.spell(from), Form: Form{Quoted: true}}
	case p.peek(-1) == "as" && (p.peekToken(1).kind == symbolToken && !p.peekAny(1, ",", ")", ";") || p.peekToken(1).kind == stringToken || p.word == "-"):
		p.expr()
		item.Alias = Ident{Span: p.span(start), Text: p.spell(from), Form: Form{Quoted: true}}
	case p.tok.kind == stringToken, p.tok.kind == numberToken, p.word != "into" && p.atBareAlias():
		item.Alias = p.takeIdent()
	}
	return item
}

// pivotStatement reads DuckDB's PIVOT t ON a USING sum(b) GROUP BY c.
func (p *parser) pivotStatement() *Select {
	start := p.start()
	p.next()
	pivot := &Pivot{Of: p.tableExpr()}
	if p.accept("on") {
		pivot.On = commaList(p, p.pivotOn)
	}
	if p.accept("using") {
		pivot.Aggregates = commaList(p, p.aliasedExpr)
	}
	if p.acceptAll("group", "by") {
		pivot.GroupBy = p.exprList()
	}
	pivot.Span = p.span(start)
	return selectStar(pivot, pivot.Span)
}

// unpivotStatement reads DuckDB's UNPIVOT t ON a, b INTO NAME n VALUE v.
func (p *parser) unpivotStatement() *Select {
	start, keyword := p.start(), p.tokenSpan()
	p.next()
	unpivot := &Unpivot{
		Of:     p.tableExpr(),
		Names:  []Ident{{Span: keyword, Text: "name"}},
		Values: []Ident{{Span: keyword, Text: "value"}},
	}
	p.expect("on")
	unpivot.In = commaList(p, p.unpivotColumn)
	if p.accept("into") {
		p.expect("name")
		unpivot.Names = []Ident{p.label()}
		if !p.acceptAny("value", "values") {
			p.expected("VALUE")
		}
		if p.word == "(" {
			unpivot.Values = p.identList()
		} else {
			unpivot.Values = commaList(p, p.label)
		}
	}
	unpivot.Span = p.span(start)
	return selectStar(unpivot, unpivot.Span)
}

func (p *parser) matchRecognize(start int32, of TableExpr) *MatchRecognize {
	match := &MatchRecognize{Of: of}
	p.expect("(")
	if p.acceptAll("partition", "by") {
		match.PartitionBy = p.exprList()
	}
	if p.acceptAll("order", "by") {
		match.OrderBy = p.orderList()
	}
	if p.accept("measures") {
		match.Measures = commaList(p, p.measure)
	}
	p.acceptAll("one", "row", "per", "match")
	match.AllRows = p.acceptAll("all", "rows", "per", "match")
	p.rowPattern(match)
	if p.accept("define") {
		match.Define = commaList(p, func() SelectItem {
			name := p.ident()
			p.expect("as")
			return SelectItem{Alias: name, Value: p.expr()}
		})
	}
	if p.accept("options") {
		p.skipParens()
	}
	p.expect(")")
	match.Alias = p.tableAlias(nil)
	match.Span = p.span(start)
	return match
}

func (p *parser) measure() SelectItem {
	if p.atAny("final", "running") && p.startsOperand(1) {
		start, name := p.start(), p.take()
		item := p.aliasedExpr()
		item.Value = p.op(start, name, item.Value)
		return item
	}
	return p.aliasedExpr()
}

// rowPattern reads from AFTER MATCH to the end of PATTERN and SUBSET.
func (p *parser) rowPattern(match *MatchRecognize) {
	from := p.pos
	for p.word != "pattern" && p.word != ")" {
		p.skip()
	}
	p.expect("pattern")
	first := p.pos
	for p.word != "define" && p.word != ")" {
		p.skip()
	}
	match.Pattern = p.spell(from)
	end := p.pos
	for p.seek(first); p.pos < end; {
		if p.isName(0) && !p.atAny("subset", "permute") {
			match.Symbols = append(match.Symbols, p.takeIdent())
		} else {
			p.next()
		}
	}
}
