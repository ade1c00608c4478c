package analysis

import (
	"slices"
	"strings"

	"headwater/lineage"
	"headwater/project/internal/manifest"
	"headwater/resolve"
	"headwater/template/dbt"
)

// This file reports SQL that reads a node whose table is not there when it runs.

// ephemeralParents gives a fault for each ephemeral model that a statement reads. dbt adds their CTEs to a node's own query alone.
func (s *statements) ephemeralParents(x executed, parents []resolve.Parent) (found []lineage.Diagnostic) {
	if !strings.Contains(x.SQL, dbt.EphemeralPrefix) {
		return nil
	}
	for _, parent := range parents {
		id := parent.Node
		if id != s.node.ID && ask(s.analysis, func(v *view) bool { return v.node(id) != nil && v.node(id).IsSurelyEphemeral() }, equal) {
			found = append(found, lineage.Diagnostic{
				Severity: lineage.Error, Code: lineage.CodeUnknownRef, Subject: s.labelOf(id), Place: parent.Place,
				Message: s.labelOf(id) + " is ephemeral, and has no table to read", Hint: "build it as a view",
			})
		}
	}
	return found
}

// warnOfOwnTable reports a first build's use of the table that it is about to make. A later build finds the earlier one.
func (a *analysis) warnOfOwnTable(what string, parents []resolve.Parent) {
	at := slices.IndexFunc(parents, func(p resolve.Parent) bool { return p.Node == a.node.ID })
	if at < 0 || a.node.Kind != lineage.Model || !slices.Contains([]string{"view", "table", "incremental"}, a.node.Materialized()) || a.mayCreateOwnTable() {
		return
	}
	a.fault(reader{doubt: "a model uses its own table before its first build has made it"}, lineage.Diagnostic{
		Code: lineage.CodeCycle, Subject: what, Place: parents[at].Place, Message: what + " uses this model's own table, so dbt fails where that is not built yet",
		Hint: "put that under is_incremental(), or under a test of load_relation(this)",
	})
}

// mayCreateOwnTable reports whether anything that runs before the query may make a table, as a macro in a pre-hook can.
func (a *analysis) mayCreateOwnTable() bool {
	creates := func(sql string) bool { return strings.Contains(strings.ToLower(sql), "create") }
	mayCreate := func(hook manifest.Hook) bool {
		return hook.Key == "pre-hook" && (creates(hook.Text()) || strings.Contains(hook.Text(), "{{") && strings.Contains(hook.Text(), "("))
	}
	return slices.ContainsFunc(a.node.Hooks(), mayCreate) ||
		len(a.builds) > 0 && slices.ContainsFunc(a.builds[0].Queries, func(q dbt.Query) bool { return creates(q.SQL) })
}
