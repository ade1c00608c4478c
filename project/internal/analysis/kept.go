package analysis

import (
	"slices"
	"strings"

	"headwater/lineage"
	"headwater/resolve"
	"headwater/resolve/syntax"
	"headwater/template/dbt"
)

// isKept reports whether dbt never builds the node's table anew, nor drops a column that its query has lost.
func (a *analysis) isKept() bool {
	n := a.node
	if n.Kind == lineage.Snapshot {
		return true
	}
	refreshes := n.Config.Get("full_refresh")
	if refreshes == nil || dbt.IsTrue(refreshes) || n.Materialized() != "incremental" {
		return false
	}
	mode := n.Setting("on_schema_change")
	return mode != "sync_all_columns" && mode != "fail"
}

// allowForKept binds a build again as if its kept parents had any further column. An error
// which that takes away becomes a warning, unless the name is a slip away from one that is there.
func (a *analysis) allowForKept(b *build, text resolve.Text) {
	isKept := func(p resolve.Parent) bool { return p.Name == "" && p.Node != a.node.ID && a.tableOf(p.Node).Kept }
	if b.failed() || b.readsScratch || !slices.ContainsFunc(b.result.Parents, isKept) ||
		!lineage.HasErrors(b.result.Diagnostics) && !strings.Contains(text.SQL, "*") {
		return
	}
	wider := resolve.Query(&a.project.options, a.node.ID, text, func(name syntax.TableName) resolve.Match {
		match := a.match(text.SQL, &b.Printed, name)
		if match.Table.Kept {
			match.Table = match.Table.Opened()
		}
		return match
	})
	if wider.Status == lineage.Failed {
		return
	}
	b.passesKept = wider.Open
	for i := range b.result.Diagnostics {
		d := &b.result.Diagnostics[i]
		stays := func(other lineage.Diagnostic) bool { return other.Code == d.Code && other.Place == d.Place }
		if !slices.ContainsFunc(wider.Diagnostics, stays) {
			d.AllowForKept()
		}
	}
}

// noteKeptColumns marks the columns that a test names and that only a kept table can have.
func (a *analysis) noteKeptColumns() {
	for i, tested := range a.out.Resource.Test.Columns {
		if a.tableOf(tested.Node).Kept && a.spellingOf(tested.Node, tested.Name) == "" {
			test := *a.out.Resource.Test
			test.Columns = slices.Clone(test.Columns)
			test.Columns[i].MayBeKept = true
			a.out.Resource = new(*a.out.Resource)
			a.out.Resource.Test = &test
		}
	}
}
