package openlineage

import (
	"slices"

	"headwater/lineage"
)

func isEphemeral(n *lineage.Node) bool {
	return n != nil && n.Materialized() == "ephemeral"
}

// inlined gives a node as the warehouse runs it, with the ephemeral models that it reads as CTEs of its own.
func (x exporter) inlined(n *lineage.Node) *lineage.Node {
	if !slices.ContainsFunc(n.DependsOn, func(id string) bool { return isEphemeral(x.whole.Node(id)) }) {
		return n
	}
	run := *n
	run.DependsOn, run.Flow = nil, &lineage.Flow{Columns: n.Columns, Rows: slices.Clone(n.Rows)}
	lineage.Walk(n.DependsOn, lineage.Unlimited, func(id string, reach func(string)) {
		parent := x.whole.Node(id)
		if !isEphemeral(parent) {
			run.DependsOn = append(run.DependsOn, id)
			return
		}
		run.Flow.Sets = append(run.Flow.Sets, &lineage.ResultSet{ID: id, Columns: parent.Columns, Rows: parent.Rows})
		run.Flow.Rows = append(run.Flow.Rows, parent.Rows...)
		if parent.Status != lineage.OK && run.Status == lineage.OK {
			run.Status = lineage.Partial
		}
		for _, next := range parent.DependsOn {
			reach(next)
		}
	})
	slices.Sort(run.DependsOn)
	flat := run.Showing(func(*lineage.ResultSet) bool { return false })
	run.Columns, run.Rows = flat.Columns, flat.Rows
	return &run
}
