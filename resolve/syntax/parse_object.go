package syntax

import "strings"

// objectKinds end the modifiers after CREATE, ALTER and DROP.
var objectKinds = words(`table view index procedure proc function macro trigger task event rule package pipe alert stream
	synonym schema database catalog namespace sequence type domain extension role user group login policy stage format
	warehouse integration share tag secret aggregate operator cast collation conversion language server wrapper mapping
	publication subscription statistics tablespace configuration dictionary parser template method transform model
	connection location volume credential recipient provider monitor account session system default privileges owned
	routine library directory profile context link cluster assembly certificate key queue service contract scheme source
	audit specification application streamlit notebook reservation assignment capacity variable organization project
	bi_capacity quota collection datashare authorization pool repository listing object instance group endpoint filegroup
	zonemap stoplist outline dimension edition java branch flow prepare dictionaries`)

// maxModifiers bounds the tokens between CREATE and the kind of object.
const maxModifiers = 24

// objectKind reads past modifiers such as OR REPLACE, notes them in create, and takes the kind's word.
func (p *parser) objectKind(create *Create) string {
	first := p.pos
	for !objectKinds[p.word] || p.word == "default" && p.peek(1) == "table" {
		if p.atEnd() || p.atAny("as", "select", "(") || p.pos > first+maxModifiers {
			p.seek(first)
			p.expected("a kind of object, such as TABLE or VIEW")
		}
		if p.atAll("snowflake", ".") {
			return "instance" // of a class, such as SNOWFLAKE.ML.FORECAST
		}
		if p.atPlaceholder() {
			p.skipPlaceholder()
			continue
		}
		switch p.take() {
		case "replace", "alter", "refresh":
			create.Replace = true
		case "temp", "temporary", "volatile":
			create.Temporary = true
		case "materialized":
			create.Materialized = true
		case "=", "@":
			p.skip()
			p.skipParens()
		}
	}
	return p.take()
}

func (p *parser) create() Statement {
	start := p.start()
	create := &Create{Replace: p.take() == "replace"}
	kind := p.objectKind(create)
	switch kind {
	case "table":
		if p.word == "function" && p.isName(1) && p.peek(1) != "like" {
			return p.routine(start, p.take())
		}
		external := p.peek(-2) == "external" && p.grammar.Stages
		statement := p.createTable(start, create)
		if external && (create.Columns != nil || !strings.Contains(p.lower[start-p.base:create.End-p.base], "template")) {
			// Snowflake gives it each row as that is in the file.
			value := ColumnDef{Name: Ident{Span: Span{start, start}, Text: "VALUE"}, Type: &Type{Text: "variant", Written: "variant"}}
			create.Columns = append([]ColumnDef{value}, create.Columns...)
		}
		return statement
	case "dictionary":
		if p.peek(-2) != "search" {
			return p.createTable(start, create)
		}
	case "view":
		if p.atAll("log", "on") || p.peek(-2) == "semantic" {
			break
		}
		return p.createView(start, create)
	case "index":
		return p.createIndex(start)
	case "stream", "synonym":
		return p.createMirror(start, create)
	case "procedure", "proc", "function", "macro", "trigger", "task", "rule", "package", "pipe", "alert", "flow":
		if !notRoutines[p.peek(-2)] && (kind != "rule" || !p.grammar.GoBatches || p.peek(2) == "on") {
			return p.routine(start, kind)
		}
		if kind == "function" {
			p.noteFunction()
		}
	case "event":
		if p.accept("table") {
			return p.createTable(start, create)
		}
		if !p.atAny("trigger", "session", "notification") {
			return p.routine(start, kind)
		}
	case "type":
		if p.word == "body" && p.isName(1) {
			return p.routine(start, "package")
		}
		p.noteTableType()
	case "aggregate":
		if p.accept("function") {
			return p.routine(start, "function")
		}
		p.noteFunction()
	case "operator", "cast":
		p.script.Functions = append(p.script.Functions, Signature{})
	case "schema":
		// The standard lets the schema's objects follow with no semicolon.
		p.skipStatement("create", "grant")
		if p.atAny("create", "grant") {
			return &Block{Span: p.span(start)}
		}
	}
	return p.inert(start)
}

// noteFunction records the name that comes next as a function's, where the rest of its definition is not read.
func (p *parser) noteFunction() {
	if p.acceptAll("if", "not", "exists"); p.isName(0) {
		p.script.Functions = append(p.script.Functions, Signature{Name: p.tableName()})
	}
}

// noteTableType records the type that comes next if it is a table's, without moving past it.
func (p *parser) noteTableType() {
	from := p.pos
	defer p.seek(from)
	p.attempt(func() {
		if create := (&Create{Name: p.tableName()}); p.acceptAll("as", "table") && p.word == "(" {
			p.tableElements(create)
			p.script.TableTypes = append(p.script.TableTypes, create)
		}
	})
}

// createView reads from a view's name. A recursive view is a view of a recursive CTE of that name.
func (p *parser) createView(start int32, create *Create) Statement {
	recursive := p.peek(-2) == "recursive"
	create.View = true
	statement := p.createTable(start, create)
	if recursive && create.Query != nil {
		cte := &CTE{Name: create.Name[len(create.Name)-1], Query: create.Query}
		for _, column := range create.Columns {
			cte.Columns = append(cte.Columns, column.Name)
		}
		create.Query = StarQuery(&Table{Span: cte.Query.Span, Name: TableName{cte.Name}})
		create.Query.With = &With{Recursive: true, CTEs: []*CTE{cte}}
	}
	return statement
}

// notRoutines make another kind of object of a rule or a function.
var notRoutines = words("network partition external")

// createIndex gives the key that a unique index on whole columns of all rows makes.
func (p *parser) createIndex(start int32) Statement {
	unique := false
	for i := p.pos - 1; p.base+p.tokens[i].start > start; i-- {
		unique = unique || p.wordOf(&p.tokens[i]) == "unique"
	}
	if !unique {
		return p.inert(start)
	}
	var name Ident
	for !p.accept("on") {
		if p.isName(0) && p.peek(1) == "on" {
			name = p.takeIdent()
		} else {
			p.skip()
		}
	}
	p.accept("only")
	table := p.tableName()
	if p.accept("using") {
		p.skip()
	}
	key := p.keyColumns()
	p.skipStatement("where")
	if key == nil || p.word == "where" {
		return p.inert(start)
	}
	return &Alter{Span: p.span(start), Table: table, Keys: []Key{{Name: name, Columns: key}}}
}

// createMirror reads a synonym, or Snowflake's stream, as a view of all of another table.
func (p *parser) createMirror(start int32, create *Create) Statement {
	create.IfNotExists = p.acceptAll("if", "not", "exists")
	create.Name, create.View = p.targetName(), true
	for !p.atEnd() && !p.atAny("for", "on", "clone") {
		p.skip()
	}
	if p.atEnd() || p.peek(1) == "stage" {
		return p.inert(start)
	}
	if create.Stream = p.take() == "on"; create.Stream {
		p.acceptAny("external", "dynamic", "event")
		p.acceptAny("table", "view")
	}
	if !create.Stream && len(create.Name) == 1 && strings.EqualFold(create.Name[0].Text, p.word) && p.endsAt(1) {
		return p.inert(start) // a public name for what its maker knows by that name already
	}
	create.Query = p.wholeTable()
	p.skipStatement()
	if s := FirstSelect(create.Query); create.Stream {
		for _, name := range []string{"METADATA$ACTION", "METADATA$ISUPDATE", "METADATA$ROW_ID"} {
			s.Items = append(s.Items, addedItem(name, s.End))
		}
	}
	create.Span = p.span(start)
	return create
}

// wholeTable reads a table's name as a query of all its columns.
func (p *parser) wholeTable() *Query {
	start := p.start()
	return StarQuery(&Table{Name: p.tableName(), Span: p.span(start)})
}

// StarQuery gives the query that selects a star from an item.
func StarQuery(from TableExpr) *Query {
	return &Query{Span: from.Range(), Body: selectStar(from, from.Range())}
}

// cacheTable reads Spark's CACHE TABLE, which makes a temporary view if it has a query.
func (p *parser) cacheTable() Statement {
	start := p.start()
	p.next()
	if p.accept("lazy"); !p.accept("table") {
		p.skipOptions()
		return &Inert{p.span(start)}
	}
	statement := p.createTable(start, &Create{Temporary: true, Replace: true})
	if create, ok := statement.(*Create); ok && create.Query != nil {
		create.View = true
		return create
	}
	return &Inert{p.span(start)}
}

func (p *parser) drop() Statement {
	start := p.start()
	p.next()
	kind := p.objectKind(&Create{})
	p.acceptAll("if", "exists")
	if kind == "index" && p.word != "on" && p.peek(-2) != "search" && p.peek(-2) != "vector" {
		p.accept("concurrently")
		p.acceptAll("if", "exists")
		block := &Block{Body: commaList(p, p.dropIndex)}
		p.skipStatement()
		return p.closeBlock(start, block)
	}
	if kind != "table" && kind != "view" || p.word == "function" && p.isName(1) || p.atAll("log", "on") {
		return p.inert(start)
	}
	tables := commaList(p, p.tableName)
	p.skipStatement()
	return &Drop{Span: p.span(start), Tables: tables}
}

// dropIndex reads one index of a DROP INDEX.
func (p *parser) dropIndex() Statement {
	start, name := p.start(), p.tableName()
	index := name[len(name)-1]
	if !p.accept("on") {
		return &DropIndex{Span: p.span(start), Name: index}
	}
	p.accept("table")
	return &Alter{Table: p.tableName(), DropKeys: []Key{{Name: index, Primary: strings.EqualFold(index.Text, "primary")}}, Span: p.span(start)}
}
