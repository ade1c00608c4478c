package analysis

import (
	"regexp"
	"slices"

	"headwater/lineage"
	"headwater/resolve"
	"headwater/resolve/script"
)

// This file finds the post-hooks that take a view for a table, as is left behind when a model's materialization changes.

var (
	// readOnlyViews are the dialects that change no rows through a view, and unindexedViews those that index only tables.
	readOnlyViews  = []string{"duckdb", "redshift", "snowflake", "bigquery"}
	unindexedViews = []string{"duckdb", "postgres"}
	createsIndex   = regexp.MustCompile(`(?i)^create\s+(?:unique\s+)?index\s`)
	replacesView   = regexp.MustCompile(`(?i)\b(?:drop\s+view|rename|swap|or\s+replace)\b`)
)

// tableUse says what a statement does to the node's relation that only a table allows. It is empty if there is nothing.
func (s *statements) tableUse(x executed, step *script.Step) string {
	id, dialect := s.node.ID, s.project.Dialect
	switch {
	case dialect.Relative:
	case step.Listed != nil && step.Listed.Node == id && slices.Contains(unindexedViews, dialect.Name) && createsIndex.MatchString(x.SQL[step.Start:]):
		return "indexes"
	case step.Effect != nil && slices.Contains(readOnlyViews, dialect.Name) && slices.ContainsFunc(step.Writes, func(w resolve.Write) bool { return w.Node == id }):
		return "changes the rows of"
	}
	return ""
}

// noteTableUse keeps the fault that a statement has if it runs once the node is a view.
func (s *statements) noteTableUse(o *outcome, x executed, step *script.Step) {
	if use := s.tableUse(x, step); use != "" {
		o.onView = append(o.onView, stepFault{worded: true, unsure: x.unsure || step.Conditional, Diagnostic: lineage.Diagnostic{
			Code: lineage.CodeConfig, Subject: "materialized", Place: x.Place(step.Span),
			Message: "a post-hook " + use + " " + s.node.Label() + ", which is a view", Hint: "build it as a table, or remove the hook",
		}})
	}
}

// isStillView reports whether dbt's own materialization makes a view of the node, and no hook so far may have put a table in its place.
func (h *hooks) isStillView() bool {
	return h.node.Config.Get("materialized") == "view" && !slices.ContainsFunc(h.rendered, replacesView.MatchString) && !h.env.Materializes("view")
}
