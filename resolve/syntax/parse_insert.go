package syntax

func (p *parser) insert(start int32, with *With) Statement {
	p.next()
	p.skipChangeHints()
	p.accept("overwrite")
	if p.atAny("all", "first") && p.peekAny(1, "into", "when") {
		return p.multiInsert(start)
	}
	if p.acceptAll("local", "directory") || p.word == "directory" && p.peek(1) != "(" && p.accept("directory") ||
		p.acceptAll("into", "function") || p.acceptAll("into", "table", "function") {
		return p.exportedQuery(start, with)
	}
	p.acceptAll("with", "schema", "evolution")
	if p.accept("into"); p.word == "table" && !p.peekAny(1, "(", ".", "select") {
		p.next()
	}
	if p.word == "once" && p.inRoutine && p.isName(1) && !p.peekAny(1, "by", "values") {
		p.next() // in a flow of Databricks's
	}
	insert := &Insert{With: with}
	if p.atParenQuery() {
		var target *Table
		insert.With, target = p.subqueryTarget(with)
		insert.Table, insert.IntoCTE = target.Name, true
		insert.Columns = target.Alias.Columns
	} else {
		insert.Table = p.targetName()
		insert.IntoCTE = p.grammar.InsertsIntoCTEs && with.Named(insert.Table) != nil
	}
	for p.insertClause(insert) {
	}
	p.insertSource(insert)
	for p.conflictClause(insert) {
	}
	p.changeClauses(&insert.Output)
	insert.Span = p.span(start)
	return insert
}

// exportedQuery passes over where a query's rows go, outside any table, and reads the query.
func (p *parser) exportedQuery(start int32, with *With) Statement {
	for !p.atEnd() && !p.atQuery() || p.word == "with" && !p.startsCTE(p.tokens[p.pos+1:]) {
		p.skip()
	}
	if with == nil {
		return p.query()
	}
	return p.queryAfter(start, with)
}

// insertClause reads one clause between an INSERT's table and its rows.
func (p *parser) insertClause(insert *Insert) bool {
	p.skipPlaceholders()
	switch {
	case p.word == "(" && !p.atParenQuery():
		insert.Columns = parenList(p, p.lastPart)
	case p.atAll("partition", "("):
		p.next()
		insert.Partition = parenList(p, p.partitionValue)
	case p.atAll("with", "("), p.atAll("options", "("):
		p.next()
		p.skip()
	case p.acceptAll("by", "name"):
		insert.ByName = true
	case p.acceptAll("by", "position"), p.acceptAll("if", "not", "exists"), p.acceptAll("if", "exists"), p.skipOverriding(),
		p.acceptAll("with", "schema", "evolution"):
	case p.acceptAll("replace", "where"), p.acceptAll("replace", "on"), p.acceptAll("replace", "using"), p.accept("settings"):
		p.exprList()
	case p.word == "output":
		insert.Output = p.output()
	case p.word == "as" && p.isName(1) && p.peek(1) != "with":
		insert.Alias = p.alias()
	case insert.Columns == nil && p.atPlainName() && !p.atAny("value", "table") && p.peekAny(1, "(", "values", "select"):
		insert.Alias = p.takeIdent()
	default:
		return false
	}
	return true
}

func (p *parser) skipOverriding() bool {
	return p.acceptAll("overriding", "system", "value") || p.acceptAll("overriding", "user", "value")
}

func (p *parser) partitionValue() Assignment {
	partition := Assignment{Targets: []*Name{p.columnName()}}
	if p.accept("=") {
		partition.Value = p.expr()
	}
	return partition
}

func (p *parser) insertSource(insert *Insert) {
	start := p.start()
	switch {
	case p.acceptAll("default", "values"), p.afterSkipped == p.pos && p.atEnd():
	case p.atAny("exec", "execute"):
		insert.Executes = true
		p.next()
		p.skipStatement()
	case p.word == "format" && p.peek(1) != "values", p.atAll("from", "infile"):
		for !p.atEnd() {
			p.next()
		}
	case p.accept("set"):
		var row []Expr
		for _, a := range commaList(p, p.assignment) {
			parts := a.Targets[0].Parts
			insert.Columns, row = append(insert.Columns, parts[len(parts)-1]), append(row, a.Value)
		}
		insert.Query = &Query{Span: p.span(start), Body: &Values{Span: p.span(start), Rows: [][]Expr{row}}}
	default:
		p.accept("format")
		insert.Query = p.query()
	}
}

func (p *parser) conflictClause(insert *Insert) bool {
	switch {
	case p.accept("as"):
		insert.RowAlias = p.ident()
		p.skipParens()
	case p.acceptAll("on", "duplicate", "key", "update"):
		insert.OnConflict = commaList(p, p.assignment)
	case p.acceptAll("on", "conflict"):
		insert.ConflictKey = p.conflictKey()
		for !p.accept("do") {
			p.skip()
		}
		if !p.accept("nothing") {
			p.expect("update", "set")
			insert.OnConflict = append(insert.OnConflict, commaList(p, p.assignment)...)
			insert.ConflictWhere = p.where()
		}
	default:
		return false
	}
	return true
}

// conflictKey reads the plain names in the list after ON CONFLICT, and passes over expressions.
func (p *parser) conflictKey() (names []Ident) {
	if p.word != "(" || p.tok.closer == 0 {
		return nil
	}
	end := int(p.tok.closer)
	for p.next(); p.pos < end; {
		if kind := p.tok.kind; (kind == wordToken || kind == quotedToken) && p.peekAny(-1, "(", ",") && p.peekAny(1, ",", ")") {
			names = append(names, p.takeIdent())
		} else {
			p.skip()
		}
	}
	p.next()
	return names
}

func (p *parser) multiInsert(start int32) Statement {
	insert := &MultiInsert{First: p.take() == "first"}
	var branch InsertTarget
	for {
		switch {
		case p.accept("when"):
			branch = InsertTarget{When: p.condition()}
			p.expect("then")
		case p.accept("else"):
			branch = InsertTarget{Else: true}
		case p.word == "into":
			insert.Targets = append(insert.Targets, p.insertTarget(branch))
		default:
			insert.Query = p.query()
			insert.Span = p.span(start)
			return insert
		}
	}
}

func (p *parser) insertTarget(target InsertTarget) InsertTarget {
	start := p.start()
	p.next()
	target.Table = p.targetName()
	if p.word == "(" && !p.atParenQuery() {
		target.Columns = parenList(p, p.lastPart)
	}
	if p.accept("values") {
		target.Values = parenList(p, p.valueOrDefault)
	}
	target.Span = p.span(start)
	return target
}

// fromFirst reads a query that starts with FROM, or Hive's FROM ... INSERT ... INSERT.
func (p *parser) fromFirst(start int32, with *With) Statement {
	query := p.queryAfter(start, with)
	shared, ok := query.Body.(*Select)
	if !ok || p.word != "insert" {
		return query
	}
	block := &Block{}
	for p.word == "insert" {
		statement := p.insert(p.start(), with)
		branch, _ := statement.(*Query)
		if insert, ok := statement.(*Insert); ok {
			branch = insert.Query
		}
		if branch != nil {
			if s, ok := branch.Body.(*Select); ok && s.From == nil {
				s.From = shared.From
			}
		}
		block.Body = append(block.Body, statement)
	}
	block.Span = p.span(start)
	return block
}

// applyChanges reads Databricks's APPLY CHANGES INTO and AUTO CDC INTO as an INSERT by name.
func (p *parser) applyChanges() Statement {
	start := p.start()
	p.advance(2)
	p.expect("into")
	insert := &Insert{Table: p.targetName(), ByName: true}
	p.expect("from")
	if p.atTablePrefix() {
		p.next()
	}
	switch {
	case p.atParenQuery():
		insert.Query = StarQuery(&Derived{Query: p.parenQuery(), Span: p.span(start)})
	case p.accept("("):
		insert.Query = p.wholeTable()
		p.expect(")")
	default:
		insert.Query = p.wholeTable()
	}
	s := insert.Query.Body.(*Select)
	for !p.atEnd() {
		switch {
		case p.accept("where"):
			s.Where = p.condition()
		case !p.accept("columns"):
			p.skip()
		case p.word == "(":
			s.Items = parenList(p, p.selectItem)
		default:
			s.Items = commaList(p, func() SelectItem { return SelectItem{Value: p.expr()} })
		}
	}
	insert.Span = p.span(start)
	return insert
}
