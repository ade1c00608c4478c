package syntax

import "headwater/resolve/dialect"

// createTable reads from the name of a table or a view.
func (p *parser) createTable(start int32, create *Create) Statement {
	create.IfNotExists = p.acceptAll("if", "not", "exists")
	create.Name = p.targetName()
	create.Temporary = create.Temporary || isTemporaryName(create.Name)
	if p.acceptAll("on", "cluster") {
		p.skip()
	}
	var destination TableName
	// ties are the statements that say where else its rows come from, or are seen.
	var ties []Statement
	afterName := p.pos
	for !p.atEnd() && create.Query == nil && (p.atCreateQuery(create) || p.word == "backup" || !p.atNextStatement()) {
		if create.View && p.accept("to") {
			destination = p.tableName()
		}
		if more := p.tableTies(create); more != nil {
			ties = append(ties, more...)
		} else {
			p.createClause(create)
		}
	}
	if create.Query != nil {
		p.afterCreateQuery()
	} else if create.View && p.pos == afterName {
		p.expected("AS")
	}
	create.Span = p.span(start)
	if destination != nil {
		// ClickHouse's materialized view writes its rows to another table.
		ties = append(ties, &Insert{Span: create.Span, Table: destination, ByName: true, Query: create.Query})
	}
	return p.closeBlock(start, &Block{Body: append([]Statement{create}, ties...)})
}

// atCreateQuery reports whether the table's query starts here with no AS before
// it. After a list of columns it may as well be a next statement.
func (p *parser) atCreateQuery(create *Create) bool {
	optional := p.grammar.OptionalSemicolons
	if create.Columns != nil && (optional == dialect.Always || optional == dialect.ByShape && p.tok.startsLine && !p.atMySQLQuery(create)) {
		return false
	}
	return p.word == "select" || p.atParenQuery() || p.word == "with" && p.startsCTE(p.tokens[p.pos+1:])
}

// atMySQLQuery reports whether the statement so far is not T-SQL's, where a SELECT on a new line would be the next one.
func (p *parser) atMySQLQuery(create *Create) bool {
	return p.word == "(" || p.peek(-2) == "=" || create.Temporary && !isTemporaryName(create.Name)
}

// createClause reads one clause, and passes over any option, of which each dialect has dozens.
func (p *parser) createClause(create *Create) {
	afterName := create.Columns == nil && create.Like == nil
	switch {
	case p.word == "as":
		p.next()
		p.createAs(create)
	case p.atCreateQuery(create):
		create.Query = p.query()
	case p.word == "(" && p.peekAny(1, "partition", "subpartition") && p.isName(2) && !p.peekIs(2, typeWord):
		p.skip()
	case p.word == "(" && afterName:
		p.tableElements(create)
	case p.accept("like"):
		create.Like = append(create.Like, p.tableName())
	case p.accept("clone"), p.word == "copy" && afterName && !p.peekAny(1, "grants", "tags") && p.accept("copy"):
		create.Query = p.wholeTable()
		p.skipStatement()
	case p.acceptAll("partitioned", "by"), p.acceptAll("with", "partition", "columns"):
		p.partitionColumns(create)
	case p.atAny("stored", "store", "execute", "null", "defined") && p.peek(1) == "as", p.word == "=" && p.peek(1) != "(":
		if p.next(); p.word != "?" {
			p.skip()
		}
	case p.word == "?" && p.peekToken(1).kind == wordToken, p.atSubstitution():
		// A template's mark has no arguments, so the columns may follow.
		p.accept("?")
		p.next()
	case p.acceptAll("refresh", "using"):
		create.Unfollowed = "REFRESH USING"
		p.skip()
	case p.atAll("using", "template", "("):
		p.advance(p.pastParens(2))
		create.Columns = nil
	case p.atPlaceholder():
		p.skipPlaceholder()
	case p.word == ")", p.word == "from" && p.peek(-1) != "values" && create.Columns == nil:
		p.expected("AS and a query")
	default:
		p.skip()
		if !p.atParenQuery() && p.peek(-1) != "grants" && p.peekToken(-1).kind != stringToken {
			p.skipParens()
		}
	}
}

func (p *parser) createAs(create *Create) {
	switch {
	case p.acceptAll("replica", "of"):
		create.Query = p.wholeTable()
	case create.View && p.tok.kind == stringToken:
		create.Unfollowed = "a definition that is not SQL"
		p.next()
	case p.atQuery(), p.word == "(", p.atPlaceholder(), create.View:
		create.Query = p.query()
	case p.atAny("node", "edge", "filetable"):
	case p.word == "execute":
		create.Unfollowed = "a prepared statement"
		p.next()
		p.skipStatement()
	case p.peek(1) == "(" && p.isName(0):
		create.Query = StarQuery(p.tablePrimary())
	case p.acceptAll("clone", "of"), p.isName(0) && (p.endsAt(1) || p.peekAny(1, ".", "engine")):
		create.Like = append(create.Like, p.tableName())
	default:
		p.expected("SELECT")
	}
}

var (
	viewOptions  = words("no data check cascaded local read schema primary")
	tableOptions = words("distributed distkey sortkey diststyle comment options on primary")
)

// afterCreateQuery passes over WITH NO DATA, WITH CHECK OPTION and the like.
func (p *parser) afterCreateQuery() {
	if p.word == "with" && viewOptions[p.peek(1)] && p.peek(2) != "as" {
		p.next()
		p.skipStatement()
	} else if tableOptions[p.word] || p.atAll("no", "primary") {
		p.skipStatement()
	}
}

// partitionColumns reads Hive's PARTITIONED BY, which declares columns where it gives them types.
func (p *parser) partitionColumns(create *Create) {
	if p.word != "(" {
		return
	}
	parenList(p, func() bool {
		if p.isName(0) && p.isName(1) {
			create.Columns = append(create.Columns, p.columnDef(&create.Keys))
		} else {
			p.skipElement()
		}
		return true
	})
}

// tableElements reads the columns and constraints of a table or a view.
func (p *parser) tableElements(create *Create) {
	p.expect("(")
	for p.word != ")" {
		switch {
		case p.accept("like"):
			create.Like = append(create.Like, p.tableName())
			p.skipElement()
		case p.atConstraint():
			create.Keys = p.constraint(create.Keys)
		default:
			create.Columns = append(create.Columns, p.columnDef(&create.Keys))
		}
		if !p.accept(",") {
			break
		}
	}
	p.expect(")")
}

// atConstraint tells a constraint or an index from a column named key, index or check.
func (p *parser) atConstraint() bool {
	next := p.peek(1)
	switch p.word {
	case "primary", "foreign":
		return next == "key"
	case "period":
		return next == "for"
	case "supplemental":
		return next == "log"
	case "exclude":
		return next == "using" || next == "("
	case "check", "distkey", "sortkey":
		return next == "(" || next == "not" && p.peek(2) == "for"
	case "constraint", "unique", "fulltext", "spatial":
		return next != "," && next != ")" && !p.peekIs(1, typeWord)
	case "key", "index", "projection":
		if next == "(" || next == "using" {
			return true
		}
		// An index lists columns where a type has a size.
		switch p.peek(2) {
		case "(":
			return p.isName(3) && p.peek(3) != "max" && !typesOfTypes[next] || p.peekAny(3, "(", "select")
		case "using", "clustered", "nonclustered":
			return true
		case "unique":
			return p.peekAny(3, "(", "clustered", "nonclustered")
		}
		return p.word == "index" && !p.peekIs(1, typeWord) && p.peekAny(3, "type", "(")
	}
	return false
}

var typesOfTypes = words("array map row struct nullable lowcardinality tuple")

// constraint reads a table's constraint, and appends its columns to keys if it is one.
func (p *parser) constraint(keys []Key) []Key {
	var key Key
	if p.accept("constraint") && !p.atAny("primary", "unique", "foreign", "check") {
		key.Name = p.label()
	}
	if key.Primary = p.acceptAll("primary", "key"); key.Primary || p.accept("unique") {
		if p.acceptAny("key", "index") && p.isName(0) {
			key.Name = p.takeIdent()
		}
		for p.word != "(" && !p.atElementEnd() {
			p.skip()
		}
		if key.Columns = p.keyColumns(); key.Columns != nil {
			keys = append(keys, key)
		}
	}
	p.skipElement()
	return keys
}

// keyColumns reads an index's parentheses. It gives nil if they hold an expression.
func (p *parser) keyColumns() []Ident {
	if p.word != "(" {
		return nil
	}
	plain := true
	key := parenList(p, func() Ident {
		var name Ident
		hasLength := p.peek(1) == "(" && p.peekToken(2).kind == numberToken
		if p.isName(0) && (p.peekToken(1).kind != symbolToken || p.peekAny(1, ",", ")") || hasLength) {
			name = p.takeIdent()
		} else {
			plain = false
		}
		p.skipElement()
		return name
	})
	if !plain {
		return nil
	}
	return key
}

func (p *parser) atElementEnd() bool {
	return p.word == "," || p.word == ")" || p.atEnd() || p.atNextStatement()
}

func (p *parser) skipElement() {
	for !p.atElementEnd() {
		p.skipBrackets()
	}
}

// skipBrackets is skip for places where a comma in square brackets must not be seen.
func (p *parser) skipBrackets() {
	for depth := 0; ; {
		switch p.word {
		case "[", "{":
			depth++
		case "]", "}":
			depth--
		}
		if p.skip(); depth <= 0 {
			return
		}
	}
}

// columnOptions may follow a column's name where it has no type.
var columnOptions = words(`as not null primary unique default comment options with generated references check constraint
	collate masking tag projection materialized alias encode ttl ephemeral`)

// columnDef reads a column's declaration, and appends to keys if it is one.
func (p *parser) columnDef(keys *[]Key) ColumnDef {
	column := ColumnDef{Name: p.label()}
	for p.accept(".") {
		column.Name = p.label()
	}
	if p.accept(":"); !p.atElementEnd() && !columnOptions[p.word] {
		column.Type = p.dataType()
	}
	for !p.atElementEnd() && !p.atAny("first", "after") {
		switch {
		case p.atAll("primary", "key"), p.word == "unique", p.word == "constraint" && p.peekAny(2, "primary", "unique"):
			if key := p.columnKey(column.Name); key.Columns != nil {
				*keys = append(*keys, key)
			}
		case p.atAny("default", "references", "constraint") && p.peekAny(1, "invisible", "hidden"):
			p.advance(2)
		case p.accept("identity"):
			column.Identity = true
		case p.word == "comment" && p.peekToken(1).kind == stringToken:
			p.next()
			column.Comment = p.takeIdent().Text
		case p.atAll("options", "(", "description", "=") && p.peekToken(4).kind == stringToken:
			column.Comment, _ = p.stringContent(p.peekToken(4))
			p.next()
		case p.word == "as" && (p.peekAny(1, "identity", "row") || p.peekAny(2, "start", "end")):
			p.advance(2)
		case p.tok.startsLine && p.isName(0) && p.peekIs(1, typeWord) && !columnOptions[p.word] && p.tok.class == 0:
			p.expected(`","`)
		case p.acceptAny("invisible", "hidden", "ephemeral"):
			column.Invisible = true
		case p.grammar.DefaultsReadColumns && p.accept("default"):
			if value := p.exprAbove(compareLevel); namesOthers(value, column.Name) {
				column.Generated = value
			}
		case p.atAny("as", "materialized", "alias"):
			column.Invisible = p.take() != "as" || column.Invisible
			column.Generated = p.exprAbove(compareLevel)
		default:
			p.skipBrackets()
		}
	}
	return column
}

// columnKey reads a PRIMARY KEY or UNIQUE that stands in a column's declaration.
func (p *parser) columnKey(column Ident) Key {
	key := Key{Columns: []Ident{column}}
	if p.accept("constraint") {
		key.Name = p.label()
	}
	if key.Primary = p.acceptAll("primary", "key"); !key.Primary {
		p.next()
	}
	if p.acceptAny("clustered", "nonclustered"); p.word == "(" {
		key.Columns = p.keyColumns()
	}
	return key
}
