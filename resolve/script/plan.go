package script

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"headwater/lineage"
	"headwater/resolve/catalog"
	"headwater/resolve/sqlname"
	"headwater/resolve/syntax"
)

// planner lists a script's statements as tasks, and declares what they create.
type planner struct {
	*batch
	script *parsedScript
	// next holds the state that the next task starts from.
	next task
	// faults are the syntax errors that have no task yet, in order.
	faults  []syntax.Error
	queries []*entry
	// made counts the temporary tables of each id.
	made map[string]int
	// routine names the one whose body is being planned.
	routine string
	// jumps are the assigners in force at each BREAK and its kin, in the loops being planned.
	jumps []*task
	// labels holds the tasks of those met so far, and ahead the assigners in force at each GOTO to a later one.
	labels map[labelName]*task
	ahead  map[labelName][]*task
	// depth counts the scripts that include this one, and settled the tasks before the last include that was not there.
	depth, settled int
}

// plan lists a script's statements, from the state of the task that is given, and gives the context that they leave.
func (b *batch) plan(s *parsedScript, first task, depth int) catalog.Context {
	first.script, s.planned = s, true
	p := &planner{batch: b, script: s, next: first, faults: slices.Clone(s.parsed.Errors), made: map[string]int{}, depth: depth}
	p.labels, p.ahead = map[labelName]*task{}, map[labelName][]*task{}
	slices.SortStableFunc(p.faults, func(a, b syntax.Error) int { return cmp.Compare(a.Start, b.Start) })
	p.statements(s.parsed.Statements)
	p.faultsBefore(int32(len(s.SQL)) + 1)
	p.numberQueries()
	if len(s.parsed.Statements) == 0 {
		for _, skipped := range s.parsed.Skipped {
			s.result.Placeholders = syntax.AppendPlaceholders(s.result.Placeholders, skipped.Text)
		}
	}
	return p.next.context
}

// numberQueries tells apart the queries that are named after one file or routine.
func (p *planner) numberQueries() {
	byTitle := map[string][]*entry{}
	for _, e := range p.queries {
		byTitle[e.Title] = append(byTitle[e.Title], e)
	}
	for title, namesakes := range byTitle {
		for i, e := range namesakes {
			if len(namesakes) > 1 {
				e.Title = fmt.Sprintf("%s:%d", title, i+1)
			}
		}
	}
}

func (p *planner) stem() string {
	return strings.TrimSuffix(path.Base(p.script.Path), path.Ext(p.script.Path))
}

func (p *planner) add(statement syntax.Statement, at syntax.Span) *task {
	t := p.next
	t.statement, t.at, t.number = statement, at, len(t.series.tasks)
	t.series.tasks = append(t.series.tasks, &t)
	return &t
}

const (
	substitutionCause = "a client's variable or a template's mark stands for more than a name or a value"
	substitutionHint  = "scan the SQL with that filled in"
	unrenderedCause   = "a file of plain SQL holds Jinja, and was not rendered"
	unrenderedHint    = "give --template jinja to render it first"
)

var jinjaTag = regexp.MustCompile(`\{%[-+]?\s*\w[^{}]*%\}|\{\{-?\s*[\pL_][^{}]*\}\}|\{\{-?\s+[\pL_]|\{#.*#\}`)

func (p *planner) faultsBefore(offset int32) {
	for ; len(p.faults) > 0 && p.faults[0].Start < offset; p.faults = p.faults[1:] {
		fault := p.faults[0]
		d := lineage.Diagnostic{Severity: lineage.Error, Code: lineage.CodeSyntax, Message: p.script.Scrub(fault.Span, fault.Message), Place: p.script.Place(fault.Span)}
		switch {
		case fault.Limit:
			d.Code = lineage.CodeLimit
		case p.script.Source == "" && jinjaTag.MatchString(p.script.SQL):
			// It may be sound once it is rendered.
			d.Severity, d.Cause, d.Hint = lineage.Warning, unrenderedCause, unrenderedHint
			p.script.unrendered = true
		case fault.NearVariable:
			d.Severity, d.Cause = lineage.Warning, substitutionCause
			d.Hint = substitutionHint
		}
		if len(fault.Target) > 0 {
			t := p.add(nil, fault.Span)
			p.creates(t, fault.Target, false)
			if !p.script.DeclaresOnly {
				d.Node = t.creates.ID
			}
		}
		p.script.result.Diagnostics = append(p.script.result.Diagnostics, d)
	}
}

func (p *planner) statements(statements []syntax.Statement) {
	for _, statement := range statements {
		p.faultsBefore(statement.Range().Start)
		p.statement(statement)
	}
}

func (p *planner) statement(statement syntax.Statement) {
	switch s := statement.(type) {
	case *syntax.Inert:
		p.noteJump(s)
	case *syntax.Label:
		p.label(s)
	case *syntax.Goto:
		p.jumpTo(s)
	case *syntax.Include:
		p.include(s)
	case *syntax.Membership, *syntax.DropIndex:
		p.add(s, s.Range())
	case *syntax.Use:
		p.use(s)
	case *syntax.Drop:
		p.add(s, s.Span)
		for _, name := range s.Tables {
			p.next.context.Temps = p.next.context.Temps.With(p.catalog.Parse(name).Table, nil)
		}
	case *syntax.Block:
		p.block(s)
	case *syntax.Routine:
		if !p.script.DeclaresOnly {
			p.body(s)
		}
	case *syntax.Trigger:
		p.add(s, s.Span)
		p.attach(s)
	case *syntax.Create:
		t := p.add(s, s.Span)
		p.creates(t, s.Name, s.Temporary)
		t.creates.Derived = t.creates.Derived || s.Query != nil && !p.script.DeclaresOnly
		p.noteIndexes(t, s.Keys)
	case *syntax.Alter:
		t := p.add(s, s.Span)
		if p.noteIndexes(t, s.Keys); len(s.RenameTo) > 0 {
			p.creates(t, renamedTo(s), false)
		}
	default:
		if insert, ok := s.(*syntax.Insert); !p.script.DeclaresOnly || ok && insert.Mirrors {
			p.work(statement)
		}
	}
}

// renamedTo gives the new name in full: a bare one stays in the old one's schema.
func renamedTo(s *syntax.Alter) syntax.TableName {
	if len(s.RenameTo) > 1 {
		return s.RenameTo
	}
	return slices.Concat(s.Table[:len(s.Table)-1], s.RenameTo)
}

// work plans a statement that reads or moves data.
func (p *planner) work(statement syntax.Statement) {
	if s, ok := statement.(*syntax.Assign); ok && p.tableType(s) != nil {
		p.declareTable(s)
		return
	}
	if _, ok := statement.(*syntax.Dynamic); ok {
		p.noteDynamic()
	}
	t := p.add(statement, statement.Range())
	switch s := statement.(type) {
	case *syntax.Assign, *syntax.Fetch:
		p.assigns(t)
	case *syntax.Invoke:
		p.assigns(t)
		p.calls[ownName(s.Name)] = append(p.calls[ownName(s.Name)], t)
		p.passTables(s)
	case *syntax.Query:
		first := syntax.FirstSelect(s)
		switch {
		case len(syntax.AssignedVariables(first)) > 0:
			p.assigns(t)
		case first != nil && first.Into != nil && len(first.Into.Table) > 0:
			p.creates(t, first.Into.Table, first.Into.Temporary)
			t.creates.Derived = true
		default:
			n := len(p.queries) + 1
			t.creates = p.entry(&catalog.Entry{ID: fmt.Sprintf("%s.%s:%d", lineage.Query, p.script.Path, n), Title: cmp.Or(p.routine, p.stem())})
			t.creates.kind = lineage.Query
			p.queries = append(p.queries, t.creates)
		}
	default:
		if syntax.SetsVariables(s) {
			p.assigns(t)
		}
		if t.routine != nil {
			t.routine.changes = true
		}
	}
}

func (p *planner) assigns(t *task) { t.sets, p.next.assigner = true, t }

// creates gives the task its table. A temporary one is new each time, and its script's alone.
func (p *planner) creates(t *task, name syntax.TableName, temp bool) {
	q := p.catalog.Parse(name)
	local := strings.HasPrefix(q.Table.Text, "#") || strings.HasPrefix(q.Table.Text, "@")
	if (temp || local) && !strings.HasPrefix(q.Table.Text, "##") && !p.script.DeclaresOnly && (local || len(name) == 1) {
		id := p.catalog.ID(catalog.Name{Table: q.Table}) + "@" + p.script.Path
		if p.made[id]++; p.made[id] > 1 {
			id = fmt.Sprintf("%s:%d", id, p.made[id])
		}
		t.creates = p.entry(&catalog.Entry{ID: id, Name: q, Title: syntax.Dotted(name)})
		p.next.context.Temps = p.next.context.Temps.With(q.Table, t.creates.Entry)
	} else {
		t.creates = p.entry(p.catalog.Declare(q.Home(p.next.context), syntax.Dotted(name)))
	}
	t.creates.definers = append(t.creates.definers, t)
}

func (p *planner) use(s *syntax.Use) {
	d, context := p.options.Dialect, &p.next.context
	if s.Database.Text != "" {
		database := sqlname.Of(s.Database, d)
		if len(s.Schemas) == 0 && !d.DatabasesHoldSchemas {
			context.Schemas = []sqlname.Label{database}
			return
		}
		context.Database = database
	}
	context.Schemas = nil
	for _, schema := range s.Schemas {
		if schema.Text != "" && schema.Text != "$user" && schema.Text != "pg_catalog" {
			context.Schemas = append(context.Schemas, sqlname.Of(schema, d))
		}
	}
}

// planChanges notes which tables a task alters or writes, once all that exist are declared.
func (b *batch) planChanges(t *task) {
	if t.passing != nil {
		b.planPassing(t)
	}
	if drop, ok := t.statement.(*syntax.DropIndex); ok {
		b.planDropIndex(t, drop)
	}
	if drop, ok := t.statement.(*syntax.Drop); ok {
		for _, name := range drop.Tables {
			if found := b.catalog.Sole(b.catalog.Parse(name), t.context); found != nil {
				b.entry(found).dropped = true
			}
		}
	}
	if insert, ok := t.statement.(*syntax.Insert); ok && insert.Mirrors {
		if found := b.catalog.Sole(b.catalog.Parse(insert.Table), t.context); found != nil {
			e := b.entry(found)
			e.mirrors, e.definers = true, append(e.definers, t)
			slices.SortStableFunc(e.definers, compareTasks)
		}
		return
	}
	if alter, ok := t.statement.(*syntax.Alter); ok {
		if len(alter.SwapWith) > 0 {
			b.planSwap(t, alter)
		}
		if found := b.catalog.Sole(b.catalog.Parse(alter.Table), t.context); found != nil && b.entry(found) != t.creates && len(alter.RenameTo) == 0 {
			e := b.entry(found)
			e.definers, e.written = append(e.definers, t), e.written || len(alter.Rewrite) > 0
			slices.SortStableFunc(e.definers, compareTasks)
		}
		return
	}
	for _, written := range writtenTables(t.statement) {
		b.noteWritten(written, t.context)
	}
}

// noteWritten marks the tables that a name may mean, and those behind it if it is a view's.
func (b *batch) noteWritten(written syntax.TableName, context catalog.Context) {
	name := b.catalog.Parse(written)
	candidates, unsure := b.catalog.Candidates(name, context)
	if unsure && b.writtenAnywhere[name] {
		return
	}
	if unsure {
		b.writtenAnywhere[name] = true
	}
	for found := range candidates {
		e := b.entry(found)
		if e.written {
			continue
		}
		e.written = true
		for _, definer := range e.definers {
			if view, ok := definer.statement.(*syntax.Create); ok && view.View {
				for _, behind := range tablesOf(view.Query) {
					b.noteWritten(behind, definer.context)
				}
			}
		}
	}
}

// tablesOf names the tables in the FROM clause of a query, which may be nil.
func tablesOf(query *syntax.Query) (names []syntax.TableName) {
	if query == nil || syntax.FirstSelect(query) == nil {
		return nil
	}
	for _, table := range syntax.NamedTables(syntax.FirstSelect(query).From) {
		names = append(names, table.Name)
	}
	return names
}

func (p *planner) noteIndexes(t *task, keys []syntax.Key) {
	for _, key := range keys {
		if name := strings.ToLower(key.Name.Text); name != "" {
			p.indexes[name] = append(p.indexes[name], t)
		}
	}
}

// planDropIndex makes DROP INDEX an ALTER of the table that last got an index of that name.
func (b *batch) planDropIndex(t *task, drop *syntax.DropIndex) {
	makers := b.indexes[strings.ToLower(drop.Name.Text)]
	if len(makers) == 0 {
		return
	}
	maker := makers[0]
	for _, other := range makers {
		if compareTasks(other, t) < 0 {
			maker = other
		}
	}
	alter := &syntax.Alter{Span: drop.Span, DropKeys: []syntax.Key{{Name: drop.Name}}}
	switch made := maker.statement.(type) {
	case *syntax.Create:
		alter.Table = made.Name
	case *syntax.Alter:
		alter.Table = made.Table
	}
	alter.Table = syntax.PlacedAt(alter.Table, syntax.Span{Start: drop.Start, End: drop.Start})
	t.statement, t.context = alter, maker.context
}

// writtenTables names the tables that a statement may add rows to or change.
func writtenTables(statement syntax.Statement) (names []syntax.TableName) {
	tables := func(from syntax.TableExpr) {
		for _, table := range syntax.NamedTables(from) {
			names = append(names, table.Name)
		}
	}
	switch s := statement.(type) {
	case *syntax.Insert:
		return append(tablesOf(s.With.Named(s.Table)), s.Table)
	case *syntax.Load:
		return []syntax.TableName{s.Table}
	case *syntax.Merge:
		return append(tablesOf(s.With.Named(s.Target.Name)), s.Target.Name)
	case *syntax.MultiInsert:
		for _, target := range s.Targets {
			names = append(names, target.Table)
		}
	case *syntax.Update:
		tables(s.Target)
		switch target := s.Target.(type) {
		case *syntax.Derived:
			names = append(names, tablesOf(target.Query)...)
		case *syntax.Table:
			names = append(names, tablesOf(s.With.Named(target.Name))...)
		}
		if target, ok := s.Target.(*syntax.Table); ok && syntax.DeclaresTarget(s.From, target) {
			tables(s.From)
		}
	}
	return names
}
