package diff

import (
	"slices"

	"headwater/lineage"
)

// cascadingDialects are those in which dbt drops what it replaces with CASCADE, and the warehouse then drops
// the views over that. Snowflake and DuckDB take the word, but keep the views. The first two may be any warehouse.
var cascadingDialects = []string{"generic", "ansi", "postgres", "redshift"}

// droppedWith gives the views that are gone once dbt has rebuilt some nodes.
func (r *Report) droppedWith(built []string) []string {
	var views []string
	lineage.Walk(r.cascading(built), lineage.Unlimited, func(id string, reach func(string)) {
		for _, alias := range r.head.Aliases(id) {
			reach(alias.ID)
		}
		for _, child := range r.head.Children(id) {
			if child.Materialized() == "ephemeral" {
				reach(child.ID)
			} else if r.isBoundView(child) {
				views = append(views, child.ID)
				reach(child.ID)
			}
		}
	})
	return views
}

// cascading keeps the nodes whose rebuild may take other relations with it.
func (r *Report) cascading(built []string) []string {
	if slices.Contains(cascadingDialects, r.head.Dialect) {
		return slices.DeleteFunc(built, func(id string) bool { return !isReplaced(r.head.Node(id)) })
	}
	// The adapters for SQL Server and Fabric drop the views over a view themselves, when a table takes its place.
	var former []string
	for _, change := range r.Changes {
		wasView := slices.ContainsFunc(change.Settings, func(s Setting) bool { return s.Name == "materialized" && s.From == "view" })
		if wasView && r.head.Dialect == "mssql" {
			former = append(former, change.Node.ID)
		}
	}
	return former
}

// isReplaced reports whether dbt may drop a node's relation to build it. A seed, an incremental model and
// a materialized view take --full-refresh for that, which a change to their columns calls for.
func isReplaced(n *lineage.Node) bool {
	return n.Kind != lineage.Snapshot && n.Materialized() != "ephemeral"
}

// isBoundView reports whether a model may be a view that cannot outlive what it reads. A project's own materialization may.
func (r *Report) isBoundView(n *lineage.Node) bool {
	switch n.Materialized() {
	case "table", "incremental":
		return false
	case "view":
		return r.head.Dialect != "redshift" || n.Resource.Config["bind"] != false
	}
	return n.Kind == lineage.Model && n.Resource != nil
}
