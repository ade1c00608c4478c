package syntax

// atQuery reports whether a query starts here.
func (p *parser) atQuery() bool {
	return p.atParenQuery() || p.startsQuery(p.tokens[p.pos:])
}

func (p *parser) query() *Query {
	outer, start := p.enter(), p.start()
	query := p.queryAfter(start, p.with())
	p.leave(outer)
	return query
}

func (p *parser) parenQuery() *Query {
	colonEnds := p.colonEnds
	p.colonEnds = false
	p.expect("(")
	query := p.query()
	p.expect(")")
	p.colonEnds = colonEnds
	return query
}

// queryAfter reads a query whose WITH clause has been read.
func (p *parser) queryAfter(start int32, with *With) *Query {
	query := p.finishQuery(start, p.setOperations(false))
	for {
		switch {
		case p.word == "|>" && p.peek(1) == "with":
			with = p.pipeWith(with)
		case p.word == "|>":
			query = p.pipe(query)
		case p.startsSetOperator(0):
			// ClickHouse and T-SQL let a branch be ordered and limited with no parentheses.
			query = p.finishQuery(start, p.moreBranches(start, query, false))
		case with == nil:
			return query
		case query.With != nil:
			return &Query{Span: p.span(start), With: with, Body: query}
		default:
			query.With, query.Span = with, p.span(start)
			return query
		}
	}
}

// finishQuery reads the clauses after a body.
func (p *parser) finishQuery(start int32, body QueryBody) *Query {
	query := p.queries.Put(Query{Body: body})
	p.queryClauses(query)
	if inner, ok := query.Body.(*Query); ok && query.OrderBy == nil && query.Limit == nil {
		return inner
	}
	query.Span = p.span(start)
	return query
}

func (p *parser) queryTerm() QueryBody {
	for p.atPlaceholder() {
		if p.atPlaceholderQuery() {
			return p.placeholderQuery()
		}
		p.skipPlaceholder()
	}
	start := p.start()
	switch p.word {
	case "select":
		return p.selectCore(start, nil)
	case "(":
		query := p.parenQuery()
		if p.aliasBeforePipe(p.tokens[p.pos:]) {
			return selectStar(p.derived(start, query, false), query.Span)
		}
		if query.With == nil && query.OrderBy == nil && query.Limit == nil {
			return query.Body
		}
		return query
	case "with":
		return p.query()
	case "values", "value":
		values := p.values()
		// Spark names the columns here, where MySQL names the row for ON DUPLICATE KEY.
		namesColumns := p.word == "as" && p.peek(2) == "(" && p.peek(p.pastParens(2)) != "on"
		if namesColumns || p.atPlainName() && !p.tok.startsLine {
			return selectStar(p.derived(start, &Query{Span: values.Span, Body: values}, false), values.Span)
		}
		if p.word == "as" && p.isName(1) && (p.endsAt(2) || p.peek(2) == ")" || p.startsSetOperator(2)) {
			p.advance(2) // nothing can use the alias
		}
		return values
	case "from":
		p.next()
		return p.selectCore(start, p.tableExpr())
	case "table":
		p.next()
		table := p.tablePrimary()
		return selectStar(table, p.span(start))
	case "pivot", "pivot_wider":
		return p.pivotStatement()
	case "unpivot", "pivot_longer":
		return p.unpivotStatement()
	}
	return p.blankSelect()
}

func selectStar(from TableExpr, span Span) *Select {
	return &Select{Span: span, Items: []SelectItem{{Value: &Star{Span: span}}}, From: from}
}

func (p *parser) values() *Values {
	start := p.start()
	p.next()
	values := &Values{}
	for more := true; more; more = p.peek(1) != "values" && p.more() {
		values.Rows = p.rows.Append(values.Rows, p.valuesRow())
		if p.tok.kind == foldedToken {
			values.Folded = p.tokenSpan()
			p.next()
		}
	}
	values.Span = p.span(start)
	return values
}

func (p *parser) valuesRow() []Expr {
	if p.atAll("row", "(") {
		p.next()
	}
	if p.word == "(" && !p.atParenQuery() {
		if after := p.peekToken(p.pastParens(0)); after.kind != symbolToken || !p.continuesOperand(after) {
			if p.next(); p.accept(")") {
				return nil
			}
			row := p.listOf(p.valueOrDefault)
			p.expect(")")
			if fields, ok := row[0].(*Tuple); ok && len(row) == 1 && p.grammar.RowsInValues {
				return fields.Items
			}
			return row
		}
	}
	return []Expr{p.expr()}
}

func (p *parser) continuesOperand(symbol *token) bool {
	word := p.wordOf(symbol)
	return word != "," && word != ")" && word != ";" && word != "(" && word != "|>"
}

// valueOrDefault reads a value that is written to a column.
func (p *parser) valueOrDefault() Expr {
	if p.word == "default" && !p.peekAny(1, "(", ".") {
		return p.takeKeyword()
	}
	return p.aliasedOperand()
}

// queryClauses reads what follows a query's body, in any order.
func (p *parser) queryClauses(query *Query) {
	for {
		p.skipPlaceholders()
		start := p.start()
		switch {
		case p.tok.kind != wordToken:
			return
		case p.accept("order"):
			p.accept("siblings")
			p.expect("by")
			query.OrderBy = p.orderList()
		case p.accept("limit"):
			p.limit(start, query)
		case p.accept("offset"):
			count := p.expr()
			p.acceptAny("row", "rows")
			query.Limit = append(query.Limit, p.op(start, "offset", count))
		case p.word == "fetch" && (p.peekToken(1).kind == numberToken || p.peekAny(1, "first", "next")) && p.peek(2) != "from":
			query.Limit = append(query.Limit, p.fetchFirst())
		case p.word == "into" && lastSelect(query.Body) != nil:
			lastSelect(query.Body).Into = p.into()
		case p.word == "for":
			if !p.forClause(query) {
				return
			}
		case !p.arrangement(lastSelect(query.Body)) && !p.queryOption():
			return
		}
	}
}

// lastSelect finds the SELECT that a clause after body belongs to, if there is one.
func lastSelect(body QueryBody) *Select {
	for {
		switch b := body.(type) {
		case *Select:
			return b
		case *SetOp:
			body = b.Branches[len(b.Branches)-1]
		case *Query:
			body = b.Body
		default:
			return nil
		}
	}
}

func (p *parser) limit(start int32, query *Query) {
	if p.accept("all") {
		return
	}
	var counts []Expr
	name := "limit"
	if p.peek(1) == "%" && !p.startsOperand(2) {
		counts = []Expr{p.primary()}
	} else {
		counts = p.exprList()
	}
	if p.acceptAny("%", "percent") {
		name += " percent"
	}
	if p.acceptAll("with", "ties") {
		name += " with ties"
	}
	query.Limit = append(query.Limit, p.op(start, name, counts[len(counts)-1]))
	if len(counts) > 1 {
		query.Limit = append(query.Limit, p.op(start, "offset", counts[0]))
	}
}

func (p *parser) fetchFirst() Expr {
	start, name := p.start(), "fetch"
	p.next()
	p.acceptAny("first", "next")
	var count Expr = p.literal(start, Number, "1")
	if !p.atAny("row", "rows") {
		count = p.expr()
	}
	if p.accept("percent") {
		name += " percent"
	}
	p.acceptAny("row", "rows")
	if p.accept("only"); p.acceptAll("with", "ties") {
		name += " with ties"
	}
	return p.op(start, name, count)
}

// forClause reads locking, and T-SQL's FOR XML and FOR JSON. Those fold all
// rows into one value, so the select list becomes the arguments of one call.
func (p *parser) forClause(query *Query) bool {
	switch p.peek(1) {
	case "xml", "json":
		name := "for_" + p.peek(1)
		p.advance(2)
		from := p.pos
		for more := true; more; more = p.accept(",") {
			p.label()
			p.acceptAny("base64", "xsinil", "absent")
			p.skipParens()
		}
		if s, ok := query.Body.(*Select); ok {
			call := &Call{Span: s.Span, Name: name, Modifiers: p.spell(from)}
			for _, item := range s.Items {
				call.Args = append(call.Args, Arg{Name: item.Alias, Value: item.Value})
			}
			folded := *s
			folded.Items = []SelectItem{{Value: call}}
			query.Body = &folded
		}
	case "update", "share", "no", "key", "read", "browse":
		for p.next(); p.acceptAny("update", "share", "no", "key", "read", "only", "browse"); {
		}
		if p.accept("of") {
			commaList(p, p.tableName)
		}
		if p.accept("wait") {
			p.skip()
		}
		_ = p.accept("nowait") || p.acceptAll("skip", "locked")
	default:
		return false
	}
	return true
}

// queryOption passes over a clause that tells the engine how to run a query.
func (p *parser) queryOption() bool {
	switch {
	case p.atAll("option", "("), p.word == "interpolate":
		p.next()
		p.skipParens()
	case p.atAll("using", "sample"):
		p.next()
		p.sample()
	case p.word == "settings" && p.peek(2) == "=":
		// One such as join_use_nulls changes the result.
		defer p.noteRowOption(p.pos)
		p.next()
		p.exprList()
	case p.peek(3) != "as" && (p.acceptAll("with", "check", "option") || p.acceptAll("with", "read", "only")):
		if p.accept("constraint") {
			p.next()
		}
	case p.word == "format" && p.peekToken(1).kind == wordToken:
		p.advance(2)
	default:
		return p.acceptAll("lock", "in", "share", "mode")
	}
	return true
}
