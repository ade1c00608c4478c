package syntax

import "headwater/resolve/dialect"

// selectCore reads a SELECT. If its FROM clause came first, that is from, and the list is optional.
func (p *parser) selectCore(start int32, from TableExpr) *Select {
	s := p.selects.Put(Select{From: from})
	if p.accept("select") {
		p.selectModifiers(s)
		if p.inPLpgSQL && p.word == "into" {
			s.Into = p.into()
		}
		s.Items = p.selectItems()
	} else {
		s.Items = []SelectItem{{Value: &Star{Span: p.span(start)}}}
	}
	p.selectClauses(start, s)
	return s
}

func (p *parser) selectClauses(start int32, s *Select) {
	for p.skipPlaceholders(); p.clauseOrMistake(s); p.skipPlaceholders() {
	}
	s.Span = p.span(start)
}

// impliedSelect reads the clauses after items that PL/pgSQL lets stand with no SELECT before them.
func (p *parser) impliedSelect(start int32, items []SelectItem) *Query {
	s := &Select{Items: items}
	p.selectClauses(start, s)
	query := &Query{Body: s}
	p.queryClauses(query)
	query.Span = p.span(start)
	return query
}

var selectHints = words(`high_priority straight_join sql_small_result sql_big_result sql_buffer_result sql_cache
	sql_no_cache sql_calc_found_rows`)

func (p *parser) selectModifiers(s *Select) {
	for p.tok.kind == wordToken {
		switch {
		case p.accept("distinct"), p.grammar.SelectHints && p.accept("distinctrow"), p.word == "unique" && p.startsOperand(1) && p.accept("unique"):
			if s.Distinct = true; p.accept("on") {
				s.DistinctOn = parenList(p, p.expr)
			}
		case p.word == "all" && !p.peekAny(1, ",", ".") && !p.peekIs(1, reservedWord),
			p.grammar.SelectHints && selectHints[p.word] && !p.endsAt(1) && !p.peekAny(1, ",", ".") && !p.peekIs(1, reservedWord):
			p.next()
		case p.atTop():
			s.Top = p.top()
		case p.acceptAll("as", "struct"):
			s.AsStruct = true
		case p.acceptAll("as", "value"):
			s.AsValue = true
		case p.word == "with" && p.peek(2) == "options":
			p.advance(p.pastParens(3))
		default:
			return
		}
	}
}

// atTop tells the keyword TOP from a column of that name.
func (p *parser) atTop() bool {
	if p.word != "top" {
		return false
	}
	kind := p.peekToken(1).kind
	return kind == numberToken || kind == variableToken || kind == placeholderToken || p.peek(1) == "("
}

func (p *parser) top() Expr {
	start, name := p.start(), "top"
	var count Expr
	if p.next(); p.atPlaceholder() {
		count = nameOf(p.takeIdent())
	} else {
		count = p.primary()
	}
	if p.accept("percent") {
		name += " percent"
	}
	if p.acceptAll("with", "ties") {
		name += " with ties"
	}
	if name == "top" {
		return count
	}
	return p.op(start, name, count)
}

func (p *parser) selectItems() []SelectItem {
	if p.atListEnd() && (p.grammar.EmptySelect || p.word == "from" && p.peek(-3) == "exists") {
		return nil
	}
	first := len(p.openItems)
	defer func() { p.openItems = p.openItems[:first] }()
	for more := true; more; more = p.more() || p.resumesAfterPlaceholder() || p.resumesAfterMistake() {
		item := p.itemOrBlank()
		p.openItems = append(p.openItems, item)
	}
	return p.items.List(p.openItems[first:]...)
}

func (p *parser) selectItem() SelectItem {
	switch next := p.peek(1); {
	case p.tok.kind == variableToken && p.word[0] == '@' && p.grammar.EqualsAlias != dialect.Never && p.atAssignment(1):
		variable := p.variable()
		return SelectItem{Variable: variable, Value: p.assignedValue(variable)}
	case next == "=" && p.atEqualsAlias(), next == ":" && p.atPrefixAlias():
		alias := p.takeIdent()
		p.next()
		return SelectItem{Alias: alias, Value: p.expr()}
	}
	item := p.aliasedExpr()
	item.Value = starPattern(item.Value)
	if op, ok := item.Value.(*Op); ok && op.Name == ":=" {
		if variable, ok := op.Args[0].(*Variable); ok {
			item.Variable, item.Value = variable, op.Args[1]
		}
	}
	return item
}

// atAssignment reports whether "=" or an operator such as "+=" is n ahead.
func (p *parser) atAssignment(n int) bool {
	switch p.peek(n) {
	case "=", ":=", "^=":
		return true
	case "+", "-", "*", "/", "%", "&", "|", "||":
		return p.peek(n+1) == "=" && p.touches(n+1)
	}
	return false
}

// assignedValue reads from an assignment's operator. "a += b" is given as "a + b".
func (p *parser) assignedValue(target Expr) Expr {
	if p.acceptAny("=", ":=", "to") {
		return p.valueOrDefault()
	}
	if !p.atAssignment(0) {
		p.expected(`"="`)
	}
	name := p.take()
	if name == "^=" {
		name = "^"
	} else {
		p.next()
	}
	return p.op(target.Range().Start, name, target, p.expr())
}

// atEqualsAlias tells T-SQL's "alias = value" from a comparison. By shape, a
// comparison is one that is given an alias of its own, is joined to another,
// or is a subquery's value.
func (p *parser) atEqualsAlias() bool {
	if p.grammar.EqualsAlias == dialect.Never || !p.isName(0) && p.tok.kind != stringToken {
		return false
	}
	if p.grammar.EqualsAlias == dialect.Always || p.word[0] == '[' {
		return true
	}
	if next := p.peek(2); p.pos == p.scalarItem || next == "any" || next == "some" || next == "all" {
		return false
	}
	cases, afterOperand := 0, false
	for n := 2; ; n = p.pastParens(n) {
		t, word := p.peekToken(n), p.peek(n)
		switch {
		case p.endsAt(n), word == ",", word == ")":
			return true
		case word == "case":
			cases++
		case cases > 0:
			if word == "end" {
				cases--
			}
		case word == "as", word == "and", word == "or", word == "is":
			return false
		case t.class&reservedWord != 0, afterOperand && p.startsClause(n):
			return true
		case afterOperand && p.isName(n) && (p.peek(n+1) == "," || p.peek(n+1) == "from") && p.peek(n-1) != "collate":
			return false
		}
		afterOperand = t.kind != symbolToken || word == "("
	}
}

// atPrefixAlias tells DuckDB's "alias: value" from a path, which has no space after its colon.
func (p *parser) atPrefixAlias() bool {
	return p.grammar.PrefixAlias && (p.isName(0) || p.tok.kind == stringToken) && (!p.grammar.ColonPaths || !p.touches(2))
}

// aliasedExpr reads an expression and its optional alias.
func (p *parser) aliasedExpr() SelectItem {
	item := SelectItem{Value: p.expr()}
	if p.word == "apply" && p.atApply(item.Value) {
		return p.apply(item.Value)
	}
	switch _, isStar := item.Value.(*Star); {
	case p.word == "," || isStar && p.word != "as":
	case p.atAll("row", "format"), p.word == "using" && p.peekToken(1).kind == stringToken:
		item.Aliases = p.scriptColumns()
	case p.atAll("as", "("):
		p.next()
		item.Aliases = p.identList()
	default:
		item.Alias = p.alias()
	}
	return item
}

// scriptColumns reads the rest of Hive's TRANSFORM(...) USING 'script', and gives the names of its outputs.
func (p *parser) scriptColumns() []Ident {
	columns := []Ident{{Span: p.tokenSpan(), Text: "key"}, {Span: p.tokenSpan(), Text: "value"}}
	for p.word != "from" && p.word != ")" && !p.atEnd() {
		switch {
		case p.acceptAll("defined", "as"):
		case !p.accept("as"):
			p.skip()
		case p.word == "(":
			columns = p.aliasColumns(nil)
		default:
			columns = commaList(p, p.label)
		}
	}
	return columns
}

// selectClause reads one clause after the select list. Their order is free, but none may repeat.
func (p *parser) selectClause(s *Select) bool {
	switch {
	case s.From == nil && s.Where == nil && s.GroupBy == nil && p.accept("from"):
		s.From = p.tableExpr()
		p.noteCondition(s, p.pos)
	case s.Where == nil && s.GroupBy == nil && p.atAny("prewhere", "where"):
		from := p.pos
		start, keyword := p.start(), p.take()
		if s.Where = p.condition(); keyword == "where" {
			p.noteCondition(s, from)
		} else if p.accept("where") {
			s.Where = p.flatOp(start, "and", s.Where, p.condition())
		}
	case s.Where == nil && s.From != nil && p.afterSkipped == p.pos && p.acceptAny("and", "or"):
		s.Where = p.condition() // the placeholder stood for the start of WHERE
	case s.GroupBy == nil && p.accept("group"):
		p.expect("by")
		p.groupBy(s)
	case s.Having == nil && p.accept("having"):
		s.Having = p.condition()
	case s.Qualify == nil && p.accept("qualify"):
		s.Qualify = p.condition()
	case p.accept("window"):
		s.Windows = append(s.Windows, commaList(p, p.namedWindow)...)
	case p.word == "into", p.atAll("bulk", "collect"):
		s.Into = p.into()
	case s.From == nil && p.accept("exclude"):
		if p.word == "(" {
			s.Exclude = parenList(p, p.columnName)
		} else {
			s.Exclude = commaList(p, p.columnName)
		}
	case p.atAll("start", "with"), p.atAll("connect", "by"):
		start, name := p.start(), p.take()+" "+p.take()
		if p.accept("nocycle") {
			name += " nocycle"
		}
		for _, condition := range p.exprList() {
			s.ConnectBy = append(s.ConnectBy, p.op(start, name, condition))
		}
	case p.atAll("using", "sample"):
		p.next()
		p.sample()
	default:
		return p.acceptAll("with", "totals") || p.word != "by" && p.arrangement(s)
	}
	return true
}

// arrangement reads DISTRIBUTE BY, CLUSTER BY, SORT BY, or the BY of ClickHouse's LIMIT.
func (p *parser) arrangement(s *Select) bool {
	start, name := p.start(), "limit"
	switch {
	case s == nil:
		return false
	case p.atAny("distribute", "cluster", "sort") && p.peek(1) == "by":
		name = p.take()
	case p.word != "by":
		return false
	}
	p.next()
	for _, key := range p.orderList() {
		s.Arrange = append(s.Arrange, p.op(start, joinWords(name+" by", key.Direction), key.Value))
	}
	return true
}

func (p *parser) namedWindow() NamedWindow {
	name := p.ident()
	p.expect("as")
	return NamedWindow{Name: name, Window: p.window()}
}

func (p *parser) groupBy(s *Select) {
	start := p.start()
	if p.acceptAny("all", "*") && !p.startsOperand(0) && p.word != "(" {
		s.GroupByAll = true
		return
	}
	p.accept("distinct")
	s.GroupBy = commaList(p, p.groupingKey)
	for p.atAll("grouping", "sets") || p.atAll("rollup", "(") || p.atAll("cube", "(") || p.resumesAfterPlaceholder() {
		s.GroupBy = append(s.GroupBy, commaList(p, p.groupingKey)...)
	}
	if p.word == "with" && p.peekAny(1, "rollup", "cube") {
		p.next()
		s.GroupBy = []Expr{p.op(start, p.take(), s.GroupBy...)}
	}
}

func (p *parser) groupingKey() Expr {
	start := p.start()
	var name string
	switch {
	case p.atAny("rollup", "cube") && p.peek(1) == "(":
		name = p.take()
	case p.acceptAll("grouping", "sets"):
		name = "grouping sets"
	default:
		key := p.expr()
		p.acceptAny("asc", "desc")
		return key
	}
	outer := p.enter()
	keys := parenList(p, p.groupingKey)
	p.leave(outer)
	return p.op(start, name, keys...)
}

// into reads INTO, and gives nil if the rows go to a file.
func (p *parser) into() *Into {
	p.acceptAll("bulk", "collect")
	p.expect("into")
	if p.atAny("outfile", "dumpfile") && p.peekToken(1).kind == stringToken {
		for !p.atEnd() && p.word != "from" && p.word != ")" {
			p.skip()
		}
		return nil
	}
	into := &Into{}
	isTable := false
	for p.isName(1) && p.atAny("temp", "temporary", "local", "global", "unlogged", "table") {
		word := p.take()
		into.Temporary, isTable = into.Temporary || word == "temp" || word == "temporary", true
	}
	// In @a.b, a parameter stands for a table's schema.
	isTable = isTable || p.tok.kind == variableToken && p.word[0] == '@' && p.peek(1) == "."
	isVariable := p.word == ":" || p.tok.kind == variableToken && !p.atSubstitution() || p.declared(p.word) || p.peek(1) == ","
	if !isTable && (isVariable || p.grammar.IntoVariables || p.inPLpgSQL) {
		p.accept("strict")
		into.Variables = commaList(p, p.targetVariable)
		return into
	}
	into.Table = p.targetName()
	into.Temporary = into.Temporary || isTemporaryName(into.Table)
	if p.accept("on") {
		p.ident()
	}
	return into
}

// targetVariable reads a variable that is set. Setting a record's field or an array's item sets the variable.
func (p *parser) targetVariable() *Variable {
	variable := p.variable()
	if p.peek(2) != "." && p.peek(2) != "[" && p.accept(".") {
		variable.Field = p.label()
	}
	for ; ; variable.Partly = true {
		switch {
		case p.accept("."):
			p.label()
		case p.word == "[":
			p.subscript(variable.Start, variable)
		case p.word == "(" && (p.touches(0) || p.peekAny(p.pastParens(0), ".", ":=", "(")):
			p.skip()
		default:
			return variable
		}
	}
}

// targetName reads the name of the table that the statement writes.
func (p *parser) targetName() TableName {
	name := p.tableName()
	if p.target == nil {
		p.target = name
	}
	return name
}

func isTemporaryName(name TableName) bool {
	text := name[len(name)-1].Text
	return text != "" && (text[0] == '#' || text[0] == '@')
}
