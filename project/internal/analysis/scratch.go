package analysis

import (
	"regexp"
	"slices"
	"strings"

	"headwater/lineage"
	"headwater/project/internal/manifest"
	"headwater/resolve"
	"headwater/resolve/syntax"
	"headwater/template"
	"headwater/template/dbt"
)

// scratchTable is one that a statement fills before the model's query runs: in a pre-hook, in its SQL header, or while the template is rendered.
type scratchTable struct {
	name syntax.TableName
	// query is the part of the statement that defines it. It is empty if none does, or it cannot be followed.
	query syntax.Span
	in    resolve.Text
	// printed knows the statement's relations.
	printed *dbt.Printed
	// isChanged says that the query does not give all of it.
	isChanged bool
}

type scratchTables []*scratchTable

func (all scratchTables) find(name []string) *scratchTable {
	for _, s := range all {
		same := len(name) > 0
		for i := 1; same && i <= min(len(name), len(s.name)); i++ {
			same = strings.EqualFold(syntax.MaskPlaceholders(name[len(name)-i]), s.name[len(s.name)-i].Masked())
		}
		if same {
			return s
		}
	}
	return nil
}

func (all scratchTables) named(name syntax.TableName) *scratchTable {
	return all.find(strings.Split(syntax.Dotted(name), "."))
}

// followScratch binds a build again, with the scratch tables that it reads as CTEs, so that its lineage leads through them.
func (a *analysis) followScratch(b *build, text resolve.Text) {
	if b.failed() || !a.mayReadScratch(b, b.result) {
		return
	}
	all := a.scratchTablesOf(b)
	firstRead := func(result *resolve.Result) *scratchTable {
		for _, parent := range result.Parents {
			if s := all.find(strings.Split(parent.Name, ".")); s != nil {
				return s
			}
		}
		return nil
	}
	if b.readsScratch = firstRead(b.result) != nil; !b.readsScratch {
		return
	}
	lower := strings.ToLower(text.SQL)
	followed := slices.DeleteFunc(slices.Clone(all), func(s *scratchTable) bool { return !s.fitsAsCTE(lower, all) })
	if len(followed) > 0 {
		if result := a.bindWithCTEs(b, text, followed); result.Status != lineage.Failed {
			b.result = result
		}
	}
	left := firstRead(b.result)
	if at := slices.IndexFunc(followed, func(s *scratchTable) bool { return s.isChanged }); left == nil && at >= 0 {
		left = followed[at]
	}
	if left != nil {
		b.unfollowed = new(dbt.ScratchCause(syntax.Dotted(left.name)))
	}
}

// mayReadScratch reports whether a build's query names a table by hand, and some statement runs before it.
func (a *analysis) mayReadScratch(b *build, result *resolve.Result) bool {
	return slices.ContainsFunc(result.Parents, func(p resolve.Parent) bool { return p.Name != "" }) &&
		(len(b.Queries) > 0 || a.headerOf(b).SQL != "" || slices.ContainsFunc(a.node.Hooks(), func(hook manifest.Hook) bool { return hook.Key == "pre-hook" }))
}

func (a *analysis) scratchTablesOf(b *build) (all scratchTables) {
	add := func(text resolve.Text, printed *dbt.Printed, mayFollow bool) {
		script := syntax.Parse(text.SQL, a.project.Dialect)
		for _, fault := range script.Errors {
			all.noteChange(fault.Target, true)
		}
		all.noteStatements(script.Statements, scratchTable{in: text, printed: printed}, mayFollow)
	}
	for _, hook := range a.node.Hooks() {
		if hook.Key != "pre-hook" {
			continue
		}
		run := dbt.Run{Manifest: warehouse{a}, Warehouse: warehouse{a}, Incremental: b.run.Incremental}
		if r, err := a.env.ExecuteHook(hook.Text(), &a.node.Node, run); err == nil {
			// Another render's placeholders have other numbers.
			isPlain := !dbt.HoldsPrivate(hook.SQL) && len(r.Placeholders)+len(r.Doubts)+len(r.Guesses) == 0
			add(resolve.Text{SQL: r.Text, Masks: r.Masks, Locate: func(_, _ int) lineage.Place { return a.node.Place }}, &r.Printed, isPlain)
			b.Incremental = b.Incremental || r.Incremental
		}
	}
	for _, q := range b.Queries {
		add(a.queryOf(b.Rendered, q, a.node.Code).Text, &b.Printed, b.Unlisted == nil)
	}
	if header := a.headerOf(b); header.SQL != "" {
		add(a.queryOf(b.Rendered, header, a.node.Code).Text, &b.Printed, b.Unlisted == nil)
	}
	return all
}

func (all *scratchTables) noteStatements(statements []syntax.Statement, from scratchTable, mayFollow bool) {
	for _, statement := range statements {
		var written []*syntax.Table
		switch s := statement.(type) {
		case *syntax.Block:
			all.noteStatements(s.Body, from, false)
		case *syntax.Create:
			if !mayFollow || s.Query == nil || len(s.Columns) > 0 || all.named(s.Name) != nil {
				all.noteChange(s.Name, true)
				continue
			}
			made := from
			made.name, made.query = s.Name, s.Query.Span
			*all = append(*all, &made)
		case *syntax.Alter:
			if len(s.Add)+len(s.Drop)+len(s.Rename) > 0 {
				all.noteChange(s.Table, true)
			}
			all.noteChange(s.RenameTo, true)
		case *syntax.Insert:
			all.noteChange(s.Table, false)
		case *syntax.Update:
			written = syntax.NamedTables(s.Target)
		case *syntax.Delete:
			written = s.Targets
		case *syntax.Merge:
			written = []*syntax.Table{s.Target}
		}
		for _, table := range written {
			all.noteChange(table.Name, false)
		}
	}
}

// noteChange notes a statement that is not followed. If it may change the columns, neither is the one that made the table.
func (all *scratchTables) noteChange(name syntax.TableName, reshapes bool) {
	if len(name) == 0 {
		return
	}
	s := all.named(name)
	if s == nil {
		s = &scratchTable{name: name}
		*all = append(*all, s)
	}
	if s.isChanged = true; reshapes {
		s.query = syntax.Span{}
	}
}

func (s *scratchTable) identifier() string { return s.name[len(s.name)-1].Text }

var (
	plainName = regexp.MustCompile(`^[A-Za-z_]\w*$`)
	startsCTE = regexp.MustCompile(`^\W?\s+as\s*\(`)
)

// fitsAsCTE reports whether the table has a query, and a name that means nothing else in a model, whose SQL is in lower case.
func (s *scratchTable) fitsAsCTE(sql string, all scratchTables) bool {
	name := s.identifier()
	namesCTE := func(at int) bool { return startsCTE.MatchString(sql[at+len(name):]) }
	return s.query.End > 0 && plainName.MatchString(name) && !syntax.HasPlaceholder(name) &&
		!slices.ContainsFunc(occurrences(sql, strings.ToLower(name)), namesCTE) &&
		!slices.ContainsFunc(all, func(other *scratchTable) bool { return other != s && strings.EqualFold(other.identifier(), name) })
}

func (a *analysis) bindWithCTEs(b *build, model resolve.Text, tables scratchTables) *resolve.Result {
	text, tableAt := a.withCTEs(model, tables)
	text.SQL = withoutWatermarks(a.withBareNames(text.SQL, tables), b.Causes)
	return resolve.Query(&a.project.options, a.node.ID, text, func(name syntax.TableName) resolve.Match {
		if within := tableAt(int(name[0].Start)); within != nil {
			return a.match(text.SQL, within.printed, name)
		}
		return a.match(text.SQL, &b.Printed, name)
	})
}

// withBareNames blanks the schema before each name of a scratch table, as a CTE has none.
func (a *analysis) withBareNames(sql string, tables scratchTables) string {
	var parts []string
	start, followsDot := 0, false
	for span := range syntax.Tokens(sql, a.project.Dialect) {
		word, end := sql[span.Start:span.End], int(span.End)
		if word == "." {
			followsDot = true
			continue
		}
		if !followsDot {
			parts, start = parts[:0], int(span.Start)
		}
		if parts, followsDot = slices.AppendSeq(parts, strings.SplitSeq(dbt.Unquoted(word), ".")), false; len(parts) < 2 {
			continue
		}
		if s := tables.find(parts); s != nil && len(s.name) > 1 {
			sql = sql[:start] + strings.Repeat(" ", end-start-len(s.identifier())) + s.identifier() + sql[end:]
		}
	}
	return sql
}

// withCTEs puts the tables' queries before a model's own CTEs. TableAt gives the table whose query holds an offset, or nil.
func (a *analysis) withCTEs(model resolve.Text, tables scratchTables) (text resolve.Text, tableAt func(int) *scratchTable) {
	query := syntax.Parse(model.SQL, a.project.Dialect).Statements[0].(*syntax.Query)
	at, added, closing := int(query.Start), "with ", "\n"
	if query.With != nil && len(query.With.CTEs) > 0 && query.With.CTEs[0].Value == nil {
		at, added, closing = int(query.With.CTEs[0].Name.Start), "", ",\n"
	}
	ranges, masks := make([]template.Range, len(tables)), model.Masks.Within(0, at)
	for i, s := range tables {
		added += separator(i, "", ",\n") + s.identifier() + " as ("
		ranges[i] = template.Range{Start: at + len(added), End: at + len(added) + int(s.query.End-s.query.Start)}
		masks = masks.Append(ranges[i].Start, s.in.Masks.Within(int(s.query.Start), int(s.query.End)))
		added += s.in.SQL[s.query.Start:s.query.End] + "\n)"
	}
	added += closing
	holder := func(offset int) int {
		return slices.IndexFunc(ranges, func(r template.Range) bool { return r.Start <= offset && offset < r.End })
	}
	inModel := func(offset int) int { return max(offset-len(added), min(offset, at)) }
	text = model
	text.SQL = model.SQL[:at] + added + model.SQL[at:]
	text.Masks = masks.Append(at+len(added), model.Masks.Within(at, len(model.SQL)))
	text.Locate = func(start, end int) lineage.Place {
		if i := holder(start); i >= 0 {
			shift := int(tables[i].query.Start) - ranges[i].Start
			return tables[i].in.Locate(start+shift, min(end, ranges[i].End)+shift)
		}
		return model.Locate(inModel(start), inModel(end))
	}
	return text, func(offset int) *scratchTable {
		if i := holder(offset); i >= 0 {
			return tables[i]
		}
		return nil
	}
}
