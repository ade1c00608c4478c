package analysis

import (
	"slices"

	"headwater/lineage"
	"headwater/project/internal/manifest"
	"headwater/resolve"
	"headwater/resolve/syntax"
	"headwater/template"
	"headwater/template/dbt"
)

// build is one way in which a node's SQL comes out, and its lineage.
type build struct {
	Rendered
	// result is nil if the template did not come to SQL.
	result *resolve.Result
	// found are the faults of the template or its SQL.
	found []lineage.Diagnostic
	run   dbt.Run
	// readsScratch says that the SQL reads a table which the node's own statements fill, and unfollowed that some of them are not in the result.
	readsScratch bool
	unfollowed   *template.Cause
	// incremental is the build of the incremental branch, if it was rendered while this one was bound.
	incremental *build
	// passesKept says that a star passes on whatever old columns a kept table has.
	passesKept bool
}

// printsAs reports whether another build surely has the same lineage, without binding it.
func (b *build) printsAs(other *build) bool {
	return b.Text == other.Text && (!b.readsScratch || b.run.Incremental == other.run.Incremental && b.runsAs(other))
}

// runsAs reports whether the templates of two builds ran the same queries.
func (b *build) runsAs(other *build) bool {
	return slices.EqualFunc(b.Queries, other.Queries, func(x, y dbt.Query) bool { return x.SQL == y.SQL })
}

func (b *build) failed() bool { return b.result == nil || b.result.Status == lineage.Failed }

// analyseSQL analyses a model, a snapshot, a singular test or an analysis.
func (a *analysis) analyseSQL() {
	full, verdict := a.trustedBuild(a.render(dbt.Run{}), dbt.Run{})
	if full.failed() && full.Incremental {
		full, verdict = a.orIncrementalOnly(full, verdict)
	}
	if a.project.Detail {
		a.keepSQL(full.Rendering)
	}
	a.adopt(full, verdict)
	if full.failed() {
		a.giveUp(lineage.Partial)
		if lineage.HasErrors(a.diagnostics) {
			a.out.Status = lineage.Failed
		}
		return
	}
	if isSure(full.Rendering) && !full.run.Incremental {
		a.warnOfOwnTable("the query", full.result.Parents)
	}
	outcomes := a.outcomes
	a.table = full.result.Table
	if verdict.open {
		a.table = a.table.Opened()
	}
	if full.Incremental && !full.run.Incremental {
		a.addIncrementalBuild(full)
	}
	a.out.Derivation = full.result.Derivation
	a.addQueriedReads()
	a.keepAgreedTypes(outcomes, !verdict.open)
	a.materialize(full.result, verdict)
	if a.node.Kind == lineage.Snapshot {
		a.addSnapshotColumns()
		if full.result.Remote {
			// Another system's columns come and go, and a snapshot keeps all that it has ever had.
			a.table = a.table.Opened()
		}
	}
	if full.passesKept || a.isKept() {
		a.table = new(*a.table)
		a.table.Kept = true
	}
	a.notePromises()
	a.table = a.withKeys(a.table)
	a.out.Open, a.out.Keys = a.table.Open, a.table.Keys
}

// adopt takes a build's parents, diagnostics and doubts for the node's own.
func (a *analysis) adopt(b *build, v verdict) {
	if a.builds = append(a.builds, b); len(a.builds) == 1 {
		a.conduct = conductOf(a.node, b)
	}
	for _, parent := range b.Printed.Referenced() {
		a.addParent(parent.ID, a.node.Undiscovered)
	}
	if b.result != nil {
		for _, parent := range b.result.Parents {
			a.addParent(parent.Node, a.node.Undiscovered && slices.Contains(a.out.DependsOn, parent.Node))
			if parent.Name != "" {
				a.named = append(a.named, parent)
			}
		}
	}
	if a.locateUndeclared(b); b.unfollowed != nil {
		a.qualify(*b.unfollowed)
	}
	a.noteUnknowns(b)
	if v.partial || b.failed() || b.result.Status == lineage.Partial {
		a.out.Status = lineage.Partial
	}
	for _, d := range v.diagnostics {
		if d.Severity == lineage.Error && a.tolerates(d.Code) {
			d.Severity, d.Cause, a.out.Status = lineage.Warning, "an analysis or a custom materialization is not a query that can be analysed", lineage.Partial
		}
		a.report(d)
	}
}

// locateUndeclared notes where a build first names each parent that dbt would not record.
func (a *analysis) locateUndeclared(b *build) {
	if len(a.out.Undeclared) == 0 {
		return
	}
	if a.out.Mentions == nil {
		a.out.Mentions = map[string]lineage.Mention{}
	}
	undeclared := slices.Sorted(slices.Values(a.out.Undeclared))
	note := func(id string, mention lineage.Mention) {
		_, noted := a.out.Mentions[id]
		if _, wanted := slices.BinarySearch(undeclared, id); wanted && !noted {
			a.out.Mentions[id] = mention
		}
	}
	for _, reference := range b.References {
		if parent := a.resolve(reference); parent != nil {
			note(parent.ID, lineage.Mention{Place: b.Locate(reference.Range), Called: true})
		}
	}
	if b.result != nil {
		for _, parent := range b.result.Parents {
			note(parent.Node, lineage.Mention{Place: parent.Place})
		}
	}
}

// tolerates reports whether a fault in the node's SQL need not be one for dbt. It never
// runs an analysis, and a project's own materialization may take a function's body, say.
func (a *analysis) tolerates(code lineage.Code) bool {
	if a.node.Kind == lineage.Analysis {
		return code != lineage.CodeTemplate && code != lineage.CodeInternal
	}
	_, uncertain := a.node.Config.Get("materialized").(dbt.Uncertain)
	return code == lineage.CodeSyntax && !uncertain && !dbt.TakesQuery(a.node.Materialized())
}

// addQueriedReads adds the columns of parents that the template's own queries need. It may print what they fetch.
func (a *analysis) addQueriedReads() {
	a.out.Untraced = slices.Clone(a.fetched)
	a.noteReads(slices.DeleteFunc(a.queried, func(read lineage.Read) bool {
		return !slices.Contains(a.out.DependsOn, read.Node) || read.Node == a.node.ID
	}))
}

func (a *analysis) render(run dbt.Run) *build {
	if a.draft == nil {
		// It parsed when it was loaded.
		parsed, _ := a.node.Parse()
		a.draft = &manifest.Draft{Template: parsed}
	}
	rendering := a.draft.Rendering
	if run.Trace = a.project.options.Names || a.project.options.Clearers != nil; rendering != nil && !run.Trace && !run.MarkBlanks && !run.Unlisted && run.Alternative == 0 && run.Assume == nil {
		a.recorder.Add(a.draft.Uses)
		for _, reference := range rendering.References {
			a.resolve(reference)
		}
	} else {
		run.Manifest, run.Warehouse = warehouse{a}, warehouse{a}
		rendering = a.env.Execute(a.draft.Template, &a.node.Node, run)
	}
	a.mentions = append(a.mentions, rendering.Mentions...)
	return &build{Rendered: Rendered{rendering, a.node.Locate}, run: run}
}

// bind parses and binds a build's SQL, if it has any and that is not done yet.
func (a *analysis) bind(b *build) *build {
	if b.result != nil || b.found != nil {
		return b
	}
	if b.Err != nil {
		b.found = append(b.found, manifest.TemplateFailure(b.Err, b.Locate))
	}
	if len(b.References) > len(b.Printed.Referenced()) {
		for _, reference := range b.References {
			if a.resolve(reference) == nil {
				b.found = append(b.found, a.project.Manifest.Unresolved(a.node, reference))
			}
		}
	}
	if len(b.found) == 0 {
		text := a.textOf(b)
		b.result = resolve.QueryThen(&a.project.options, a.node.ID, text, a.finder(text, &b.Printed), a.thenIncremental(b))
		a.followScratch(b, text)
		a.allowForKept(b, text)
		b.found, a.outcomes = b.result.Diagnostics, append(a.outcomes, b.result.Table)
	}
	return b
}

func (a *analysis) textOf(b *build) resolve.Text {
	text := b.SQL(a.node.Place.Path)
	text.Source, text.Cleared = a.node.Code, a.clearedIn(b)
	a.surround(&text, b)
	if b.Unlisted != nil {
		text.Unlisted = &resolve.Unlisted{Placeholder: b.Unlisted.Cause, Nodes: b.Unlisted.Nodes}
	}
	if len(b.Placeholders) > 0 {
		text.SQL = withoutWatermarks(text.SQL, b.Causes)
	}
	return text
}

// query binds SQL that the node's template printed.
func (a *analysis) query(text resolve.Text, printed *dbt.Printed) *resolve.Result {
	return resolve.Query(&a.project.options, a.node.ID, text, a.finder(text, printed))
}

func (a *analysis) finder(text resolve.Text, printed *dbt.Printed) resolve.Finder {
	sql := text.SQL
	return func(name syntax.TableName) resolve.Match { return a.match(sql, printed, name) }
}

func (a *analysis) match(sql string, printed *dbt.Printed, name syntax.TableName) resolve.Match {
	if node := printedNode(sql, printed, name); node != nil {
		return resolve.Match{Table: a.tableOf(node.ID)}
	}
	if id := a.builderOf(name); id != "" {
		return resolve.Match{Table: a.tableOf(id)}
	}
	return a.matchInCatalog(name)
}

func printedNode(sql string, printed *dbt.Printed, name syntax.TableName) *dbt.Node {
	if len(name) == 0 {
		return nil
	}
	parts := make([]string, len(name))
	for i, part := range name {
		parts[i] = part.Text
	}
	return printed.Find(parts, sql[min(int(name[len(name)-1].End), len(sql)):])
}
