package syntax

import "strings"

// tableFactor reads one item with the PIVOTs and the like that apply to it.
func (p *parser) tableFactor() TableExpr {
	outer := p.enter()
	var prefix Ident
	if p.peek(1) == ":" && p.atPrefixAlias() {
		prefix = p.takeIdent()
		p.next()
	}
	table := p.tablePrimary()
	if alias := aliasOf(table); alias != nil && prefix.Text != "" {
		alias.Name = prefix
	}
	for ; p.atTableOperator(); p.link() {
		table = p.tableOperator(table)
	}
	p.leave(outer)
	return table
}

// aliasOf gives the place of an item's alias, or nil for a join.
func aliasOf(table TableExpr) *Alias {
	switch t := table.(type) {
	case *Table:
		return &t.Alias
	case *File:
		return &t.Alias
	case *Derived:
		return &t.Alias
	case *TableFunc:
		return &t.Alias
	case *Aliased:
		return &t.Alias
	case *Pivot:
		return &t.Alias
	case *Unpivot:
		return &t.Alias
	case *MatchRecognize:
		return &t.Alias
	}
	return nil
}

func (p *parser) tablePrimary() TableExpr {
	start := p.start()
	lateral := p.word == "lateral" && (p.peek(1) == "(" || p.isName(1))
	if lateral || p.atTablePrefix() {
		p.next()
	}
	switch {
	case p.atParenQuery():
		return p.derived(start, p.parenQuery(), lateral)
	case p.word == "(" && changeWords[p.peek(1)] && p.peek(2) != ".":
		return p.changedRows(start)
	case p.word == "(" && catalogWords[p.peek(1)] && p.isName(2):
		name := p.peek(1)
		p.skip()
		return p.tableFunc(start, p.plainCall(start, name))
	case p.word == "(":
		return p.parenTable()
	case p.atValuesFunction():
		return p.valuesFunction(start)
	case p.word == "values" && p.atQuery():
		values := p.values()
		return p.derived(start, &Query{Span: values.Span, Body: values}, lateral)
	case p.atConstantName("table"):
		return p.table(start, p.constantName())
	case p.atAll("table", "("):
		return p.wrappedFunction()
	case p.atAll("rows", "from", "("):
		p.advance(2)
		return p.tableFunc(start, p.rowsFrom(start))
	case p.word == "unpivot" && p.isName(1) && p.peekAny(2, ".", "as"):
		p.next()
		return p.tableFunc(start, p.plainCall(start, "unpivot", p.expr()))
	case p.acceptAll("{", "oj"):
		table := p.tableExpr()
		p.expect("}")
		return table
	case p.atFile():
		return p.file()
	}
	p.accept("::") // T-SQL's old mark of a system function
	name := p.tableName()
	if p.word == "(" && !p.atBareHint() && p.atArguments() {
		return p.functionTable(start, name)
	}
	if len(name) == 2 && name[1].Quoted && fileFormats[strings.ToLower(name[0].Text)] && strings.ContainsAny(name[1].Text, "/:") {
		file := &File{Location: name[1].Text, Alias: p.tableAlias(nil)}
		file.Span = p.span(start)
		return file
	}
	return p.table(start, name)
}

// rowsFrom reads the calls of Postgres's ROWS FROM. Several UNNESTs are one with all their arguments.
func (p *parser) rowsFrom(start int32) *Call {
	calls := parenList(p, p.expr)
	var arrays []Arg
	for _, e := range calls {
		call, ok := e.(*Call)
		switch {
		case ok && len(calls) == 1:
			return call
		case !ok || call.Name != "unnest":
			return p.plainCall(start, "rows from", calls...)
		}
		arrays = append(arrays, call.Args...)
	}
	return &Call{Span: p.span(start), Name: "unnest", Args: arrays}
}

// atTablePrefix tells Postgres's ONLY and Databricks's STREAM from tables of those names.
func (p *parser) atTablePrefix() bool {
	if !p.atAny("only", "stream") {
		return false
	}
	return p.peek(1) == "(" || p.startsOperand(1) && (p.word == "only" || p.peekAny(2, ".", "(", "as"))
}

// changedRows reads T-SQL's change in parentheses, whose OUTPUT is the rows, as a data-modifying CTE.
func (p *parser) changedRows(start int32) TableExpr {
	p.next()
	name := Ident{Span: p.tokenSpan(), Text: p.word}
	cte := &CTE{Name: name, Statement: p.queryOrChange(p.start())}
	p.expect(")")
	query := StarQuery(&Table{Span: p.span(start), Name: TableName{name}})
	query.With = &With{CTEs: []*CTE{cte}}
	return p.derived(start, query, false)
}

var (
	changeWords = words("insert update delete merge")
	// catalogWords start the statements about tables that DuckDB can select from.
	catalogWords = words("describe summarize show")
)

// fileFormats qualify a path in Spark: parquet.`/data/a`.
var fileFormats = words("delta parquet csv json orc avro text binaryfile")

func (p *parser) derived(start int32, query *Query, lateral bool) *Derived {
	derived := &Derived{Query: query, Lateral: lateral, Alias: p.tableAlias(nil)}
	derived.Span = p.span(start)
	return derived
}

// parenTable reads a join or a table in parentheses.
func (p *parser) parenTable() TableExpr {
	start := p.start()
	if p.atParenQuery() {
		return p.derived(start, p.parenQuery(), false)
	}
	p.expect("(")
	table := p.tableExpr()
	p.expect(")")
	alias := p.tableAlias(nil)
	if alias.Name.Text == "" && alias.Columns == nil {
		return table
	}
	if own := aliasOf(table); own != nil && own.Name.Text == "" && own.Columns == nil {
		*own = alias
		return table
	}
	return &Aliased{Span: p.span(start), Of: table, Alias: alias}
}

func (p *parser) table(start int32, name TableName) *Table {
	table := p.tables.Put(Table{Name: name})
	if p.inRoutine && (len(name) > 1 || !p.script.ctes[strings.ToLower(name[0].Text)] && !strings.EqualFold(name[0].Text, "dual")) {
		p.script.tables++
	}
	if p.word == "*" && !p.startsOperand(1) || p.word == "*" && p.touches(0) {
		p.next() // Postgres: with the tables that inherit from it
	}
	for p.word == "[" && p.touches(0) {
		p.subscript(start, nil)
		for p.accept(".") {
			table.Name = append(table.Name, p.label())
		}
	}
	table.Span = p.span(start)
	table.Alias = p.tableAlias(nil)
	table.Position = p.position()
	if p.trigger != nil && len(name) == 1 && transitionTables[strings.ToLower(name[0].Text)] {
		if table.Name = p.trigger.Name; table.Alias.Name.Text == "" {
			table.Alias.Name = name[0]
		}
	}
	return table
}

// transitionTables stand, in a T-SQL trigger, for rows of the trigger's table.
var transitionTables = words("inserted deleted")

// position reads the name given to an array's index.
func (p *parser) position() Ident {
	switch {
	case p.word == "at" && p.isName(1):
		p.next()
		return p.takeIdent()
	case p.atAll("with", "offset"):
		p.next()
		keyword := p.takeIdent()
		if name := p.alias(); name.Text != "" {
			return name
		}
		return keyword
	}
	return Ident{}
}

func (p *parser) atFile() bool {
	if p.tok.kind == stringToken {
		return p.grammar.FileTables
	}
	if p.tok.kind != variableToken || p.word[0] != '@' {
		return false
	}
	// With no path after it, @a is a table variable; so it is in @a.nodes(). Where there are no stages, @a.b has a parameter for its schema.
	hasPath := p.touches(1) && (p.peek(1) == "/" || p.peek(1) == "." && p.peek(3) != "(" && p.grammar.EitherQuoting)
	return p.grammar.Stages || hasPath || strings.ContainsAny(p.word, "~%")
}

func (p *parser) file() *File {
	start, location := p.start(), p.takeIdent()
	if !location.Quoted {
		p.glue(&location, func() bool { return !p.atAny(",", ")", "(", ";") })
	}
	if p.word == "(" && p.peek(2) == "=>" {
		p.skip()
	}
	file := &File{Location: location.Text, Alias: p.tableAlias(nil)}
	file.Span = p.span(start)
	return file
}

// wrappedFunction reads TABLE(f(x)). Any other value in TABLE() is a collection or a name known at run time.
func (p *parser) wrappedFunction() TableExpr {
	start := p.start()
	if p.next(); p.atParenQuery() {
		return p.derived(start, p.parenQuery(), true)
	}
	p.next()
	value := p.expr()
	p.expect(")")
	call, ok := value.(*Call)
	if !ok {
		call = p.plainCall(start, "table", value)
	}
	return p.tableFunc(start, call)
}

func (p *parser) functionTable(start int32, name TableName) TableExpr {
	function := strings.ToLower(name[len(name)-1].Text)
	if function == "semantic_view" || function == "graph_table" {
		// Its clauses name metrics and dimensions, or vertices and edges, and no columns.
		p.skip()
		return p.tableFunc(start, p.plainCall(start, function))
	}
	if function == "dynamic_table_refresh_boundary" {
		// It bears only on when Snowflake refreshes the reader.
		p.expect("(")
		table := p.tableName()
		p.expect(")")
		return p.table(start, table)
	}
	if function != "json_table" && function != "xmltable" {
		return p.queryFunction(start, name)
	}
	p.expect("(")
	call := &Call{Name: function}
	var defined []ColumnDef
	for p.word != ")" {
		switch {
		case p.accept("columns"):
			defined = p.documentColumns(defined)
		case p.atAll("xmlnamespaces", "("), p.word == "as", p.word == "plan":
			p.next()
			p.skip()
		case p.atAny(",", "passing", "value", "default", "returning", "sequence"),
			documentWords[p.word] && len(call.Args) > 0 && p.peek(1) != ".":
			p.next()
		default:
			call.Args = append(call.Args, Arg{Value: p.expr()})
		}
	}
	p.next()
	call.Span = p.span(start)
	table := p.tableFunc(start, call)
	table.Defined = defined
	return table
}

// documentColumns appends the COLUMNS of JSON_TABLE or XMLTABLE, nested ones included.
func (p *parser) documentColumns(columns []ColumnDef) []ColumnDef {
	outer := p.enter()
	parenthesised := p.accept("(")
	for more := true; more; more = p.accept(",") {
		if p.word == "nested" && (p.peek(1) == "path" || p.peekToken(1).kind == stringToken) {
			for !p.accept("columns") {
				p.skip()
			}
			columns = p.documentColumns(columns)
			continue
		}
		column := ColumnDef{Name: p.label()}
		if !p.atAny("for", "path", ",", ")") {
			column.Type = p.dataType()
		}
		for p.word != "," && p.word != ")" {
			p.skip()
		}
		columns = append(columns, column)
	}
	if parenthesised {
		p.expect(")")
	}
	p.leave(outer)
	return columns
}

func (p *parser) tableFunc(start int32, call *Call) *TableFunc {
	f := &TableFunc{Call: call, Ordinality: p.acceptAll("with", "ordinality")}
	if p.atAll("with", "(") {
		if p.next(); tableHints[p.peek(1)] {
			p.skip()
		} else {
			f.Defined = p.documentColumns(nil)
		}
	} else if call.Name == "openxml" && p.accept("with") {
		p.tableName() // whose columns it takes
	}
	if p.atAll("with", "offset") && (p.peek(3) == "(" || p.peek(2) == "as" && p.peek(4) == "(") {
		// Redshift names the position in the alias's list.
		p.advance(2)
		f.Ordinality = true
	}
	f.Alias = p.tableAlias(&f.Defined)
	if f.Offset = p.position(); f.Alias.Name.Text == "" && f.Offset.Text != "" {
		f.Alias = p.tableAlias(nil)
	}
	f.Span = p.span(start)
	return f
}

// tableAlias reads an optional alias, and the options on either side of it.
func (p *parser) tableAlias(defined *[]ColumnDef) Alias {
	for p.tableOption() {
	}
	var alias Alias
	if p.word == "final" && (p.peek(1) == "as" || p.grammar.FinalKeyword) {
		p.acceptFinal()
	}
	if p.atAll("as", "(") && !p.peekToken(1).holdsQuery {
		p.next()
		return Alias{Columns: p.aliasColumns(defined)}
	}
	if alias.Name = p.alias(); alias.Name.Text == "" {
		return alias
	}
	if p.word == "(" && !p.atBareHint() && !p.tok.holdsQuery {
		alias.Columns = p.aliasColumns(defined)
	}
	for p.acceptFinal() || p.tableOption() {
	}
	return alias
}

// aliasColumns reads a list of names. If they have types, they are added to defined too.
func (p *parser) aliasColumns(defined *[]ColumnDef) []Ident {
	return parenList(p, func() Ident {
		name := p.label()
		if p.skipPlaceholders(); p.word != "," && p.word != ")" {
			if typ := p.dataType(); defined != nil {
				*defined = append(*defined, ColumnDef{Name: name, Type: typ})
			}
		}
		return name
	})
}
