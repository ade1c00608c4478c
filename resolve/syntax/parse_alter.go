package syntax

import "strings"

func (p *parser) alter() Statement {
	start := p.start()
	p.next()
	switch kind := p.objectKind(&Create{}); kind {
	case "table", "view":
		return p.alterTable(start, kind == "view")
	case "procedure", "proc", "function", "trigger":
		if p.grammar.GoBatches && p.bodyFollows() {
			return p.routine(start, kind)
		}
	case "task":
		if p.bodyFollows() {
			return p.routine(start, kind)
		}
	case "session":
		if p.acceptAll("set", "current_schema", "=") {
			return p.useName(start, true)
		}
	case "default":
		for !p.atEnd() && !p.atAny("to", "from") {
			p.skip()
		}
	}
	p.acceptAll("if", "exists")
	return p.inert(start)
}

// bodyFollows reports whether an AS comes before the statement's end.
func (p *parser) bodyFollows() bool {
	n := 0
	for !p.endsAt(n) && p.peek(n) != "as" {
		n = p.pastParens(n)
	}
	return p.peek(n) == "as"
}

func (p *parser) alterTable(start int32, view bool) Statement {
	p.acceptAll("if", "exists")
	p.accept("only")
	name := p.pos
	alter := &Alter{Table: p.tableName()}
	if p.accept("*"); p.acceptAll("on", "cluster") {
		p.skip()
	}
	switch {
	case view && (p.atAny("as", "(") || p.word == "with" && p.bodyFollows()):
		p.seek(name)
		return p.createTable(start, &Create{View: true, Replace: true})
	case p.acceptAll("modify", "query"):
		return &Create{Name: alter.Table, View: true, Replace: true, Query: p.query(), Span: p.span(start)}
	case p.acceptAll("append", "from"):
		insert := &Insert{Table: alter.Table, ByName: true, Query: p.wholeTable()}
		p.skipStatement()
		insert.Span = p.span(start)
		return insert
	case p.atAny("switch", "exchange"), p.atAny("attach", "replace", "move") && p.peek(1) == "partition" && p.namesOtherTable():
		return p.movePartition(start, alter.Table)
	case p.atAll("attach", "partition") && p.isName(2) && p.peekAny(3, ".", "for", "default"):
		p.advance(2)
		child := p.tableName()
		p.skipStatement()
		return &Membership{Span: p.span(start), Child: child, Parent: alter.Table, Routed: true}
	case p.word == "inherit" && p.isName(1):
		p.next()
		return &Membership{Child: alter.Table, Parent: p.tableName(), Span: p.span(start)}
	case p.word == "update" && p.peek(2) == "=":
		p.next()
		target := &Table{Span: alter.Table[0].Span, Name: alter.Table}
		update := &Update{Target: target, Set: commaList(p, p.assignment), Where: p.where()}
		p.changeClauses(&update.Output)
		update.Span = p.span(start)
		return update
	}
	p.alterActions(alter)
	alter.Span = p.span(start)
	changes := len(alter.Add) + len(alter.Drop) + len(alter.Rename) + len(alter.Retype) + len(alter.Keys) + len(alter.DropKeys) + len(alter.Moves) + len(alter.Rewrite)
	if changes == 0 && alter.RenameTo == nil && alter.SwapWith == nil {
		return &Inert{alter.Span}
	}
	return alter
}

// namesOtherTable reports whether ClickHouse's FROM other or TO TABLE other follows a partition.
func (p *parser) namesOtherTable() bool {
	n := 0
	for !p.endsAt(n) && !p.peekAny(n, "for", "from") && (p.peek(n) != "to" || p.peek(n+1) != "table") {
		n = p.pastParens(n)
	}
	return p.peekAny(n, "from", "to")
}

// movePartition reads SWITCH or MOVE ... TO other, EXCHANGE ... WITH TABLE other, and ATTACH or REPLACE ... FROM other.
func (p *parser) movePartition(start int32, table TableName) Statement {
	outward := p.atAny("switch", "move")
	for !p.acceptAll("to", "table") && !p.acceptAny("to", "from") && !p.acceptAll("with", "table") {
		p.skip()
	}
	from, to := p.tableName(), table
	if outward {
		from, to = to, from
	}
	p.skipStatement()
	return &Insert{Span: p.span(start), Table: to, ByName: true, Query: StarQuery(&Table{Span: p.span(start), Name: from})}
}

var alterVerbs = words("add drop rename swap change modify alter set replace reset unset owner enable disable comment")

func (p *parser) alterActions(alter *Alter) {
	verb := ""
	for more := true; more; more = p.accept(",") {
		_ = p.acceptAll("with", "check") || p.acceptAll("with", "nocheck")
		// In "ADD a int, b int" and "DROP COLUMN a, b" the verb carries over.
		if alterVerbs[p.word] {
			verb = p.take()
		} else if p.peek(1) == "=" || p.peek(1) == "(" && !p.atConstraint() || verb != "add" && verb != "drop" && p.word != "column" {
			verb = ""
		}
		switch verb {
		case "add":
			p.alterAdd(alter)
		case "drop":
			if !p.alterDrop(alter) {
				verb = ""
			}
		case "rename":
			p.alterRename(alter)
		case "change", "modify", "alter":
			oneOrList(p, func() bool {
				p.alterChange(alter, verb == "change")
				p.skipElement()
				return true
			})
		case "swap":
			p.expect("with")
			alter.SwapWith = p.tableName()
		case "set":
			if p.accept("schema") {
				alter.RenameTo = TableName{p.ident(), alter.Table[len(alter.Table)-1]}
			}
		case "replace":
			if p.accept("columns") {
				alter.ReplaceColumns = true
				p.alterAdd(alter)
			}
		}
		p.skipElement()
	}
}

// tableParts are what ADD and DROP may name besides a column.
var tableParts = words(`constraint primary foreign unique check index key partition partitions subpartition default
	projection period system row search clustering fulltext spatial feature aggregation data all statistics supplemental
	overflow storage join contact distribution sort branch tag part detached files`)

func (p *parser) atTablePart() bool {
	return tableParts[p.word] && !p.peekIs(1, typeWord) && !p.endsAt(1) && p.peek(1) != ","
}

func (p *parser) alterAdd(alter *Alter) {
	column := p.acceptAny("column", "columns")
	p.acceptAll("if", "not", "exists")
	element := func() bool {
		if !column && p.atConstraint() {
			alter.Keys = p.constraint(alter.Keys)
		} else if column || !p.atTablePart() {
			def := p.columnDef(&alter.Keys)
			alter.Add = append(alter.Add, def)
			p.columnPlace(alter, def.Name)
		}
		p.skipElement()
		return true
	}
	oneOrList(p, element)
}

// columnPlace reads MySQL's and Spark's FIRST or AFTER.
func (p *parser) columnPlace(alter *Alter, column Ident) {
	if p.accept("first") {
		alter.Moves = append(alter.Moves, Move{Column: column})
	} else if p.accept("after") {
		alter.Moves = append(alter.Moves, Move{Column: column, After: p.label()})
	}
}

// alterDrop reports whether it was columns that were dropped.
func (p *parser) alterDrop(alter *Alter) bool {
	column := p.acceptAny("column", "columns")
	if p.acceptAll("if", "exists"); !column && p.atTablePart() {
		if p.acceptAll("primary", "key") {
			alter.DropKeys = append(alter.DropKeys, Key{Primary: true})
		} else if p.acceptAny("constraint", "index", "key") {
			p.acceptAll("if", "exists")
			alter.DropKeys = append(alter.DropKeys, Key{Name: p.label()})
		}
		return false
	}
	for _, name := range oneOrList(p, p.columnName) {
		if len(name.Parts) == 1 {
			alter.Drop = append(alter.Drop, name.Parts[0])
		}
	}
	return true
}

func (p *parser) alterRename(alter *Alter) {
	switch {
	case p.acceptAny("to", "as"), p.endsAt(1), p.peek(1) == ".":
		alter.RenameTo = p.tableName()
	case p.accept("column") || p.peek(1) == "to":
		p.acceptAll("if", "exists")
		if p.peek(1) != "." {
			alter.Rename = append(alter.Rename, p.rename())
		}
	}
}

// columnSettings start what may follow a column's name in an ALTER and is no type.
var columnSettings = words(`not null default first after options encode restart visible invisible constraint remove ttl codec
	sync unique primary`)

// alterChange reads ALTER COLUMN, MODIFY, or CHANGE, which gives a new name too.
func (p *parser) alterChange(alter *Alter, renames bool) {
	column := p.accept("column")
	if p.acceptAll("if", "exists"); !p.isName(0) || !p.isName(1) && p.peek(1) != "set" || !column && p.atTablePart() {
		return
	}
	name := p.takeIdent()
	if renames && p.isName(1) && !alterVerbs[p.word] && !p.atAny("type", "after") {
		old := name
		if name = p.takeIdent(); name.Text != old.Text {
			alter.Rename = append(alter.Rename, Rename{From: old, To: name})
		}
	}
	switch {
	case p.acceptAll("set", "data", "type"), p.acceptAll("set", "type"), p.accept("type"), p.tok.class&typeWord != 0,
		p.peek(1) == "(" && !columnSettings[p.word] && !alterVerbs[p.word]:
		alter.Retype = append(alter.Retype, ColumnDef{Name: name, Type: p.typeIfAny()})
	case p.isName(0) && !alterVerbs[p.word] && !columnSettings[p.word]:
		alter.Retype = append(alter.Retype, ColumnDef{Name: name})
	}
	for !p.atElementEnd() && !p.atAny("first", "after") {
		if !p.atAny("using", "materialized", "alias") && !p.atAll("as", "(") {
			p.skipBrackets()
			continue
		}
		var value Expr
		if p.next(); p.attempt(func() { value = p.expr() }) == nil && namesOthers(value, name) {
			alter.Rewrite = append(alter.Rewrite, ColumnDef{Name: name, Generated: value})
		}
	}
	p.columnPlace(alter, name)
}

// renameTables reads RENAME TABLE a TO b, and ClickHouse's EXCHANGE TABLES a AND b.
func (p *parser) renameTables() Statement {
	start := p.start()
	p.next()
	if !p.acceptAny("table", "tables", "object") && objectKinds[p.word] && !p.peekAny(1, "to", ".") {
		return p.inert(start)
	}
	block := &Block{Body: commaList(p, func() Statement {
		start := p.start()
		alter := &Alter{Table: p.tableName()}
		if p.accept("and") {
			alter.SwapWith = p.tableName()
		} else {
			p.expect("to")
			alter.RenameTo = p.tableName()
		}
		alter.Span = p.span(start)
		return alter
	})}
	p.skipStatement()
	return p.closeBlock(start, block)
}

// storedRename reads the arguments of T-SQL's sp_rename.
func (p *parser) storedRename(start int32) Statement {
	var args []Ident
	for more := true; more; more = p.accept(",") {
		if p.tok.kind == variableToken && p.peek(1) == "=" {
			p.advance(2)
		}
		if p.tok.kind == variableToken {
			p.skipStatement()
			return &Dynamic{Span: p.span(start)}
		}
		// Spaces at the end of a name count for nothing.
		arg := p.ident()
		arg.Text = strings.TrimRight(arg.Text, " ")
		args = append(args, arg)
	}
	if len(args) < 2 {
		p.expected("the new name")
	}
	old, to := SplitName(args[0]), SplitName(args[1])
	kind, last := "object", len(old)-1
	if len(args) > 2 {
		kind = strings.ToLower(args[2].Text)
	} else if len(old) > 2 {
		kind = "column"
	}
	switch {
	case kind == "object":
		return &Alter{Span: p.span(start), Table: old, RenameTo: append(old[:last:last], to[len(to)-1])}
	case kind == "column" && last > 0:
		return &Alter{Span: p.span(start), Table: old[:last], Rename: []Rename{{From: old[last], To: to[len(to)-1]}}}
	}
	return &Inert{p.span(start)}
}
