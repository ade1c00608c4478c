package analysis

import (
	"cmp"
	"slices"

	"headwater/lineage"
	"headwater/resolve/script"
)

// changedNode is one whose table a statement of another node's changes, in a way that its own lineage does not show.
type changedNode struct {
	id       string
	reshaped bool
	by       lineage.Place
}

// noteOthersChanged records the tables, other than the node's own, whose columns a step changes or fills from elsewhere.
func (s *statements) noteOthersChanged(x executed, step *script.Step) {
	note := func(id string, reshaped bool) {
		if id != "" && id != s.node.ID {
			s.changed = append(s.changed, changedNode{id, reshaped, x.Locate(int(step.Start), int(step.End))})
		}
	}
	if note(step.Reshapes, true); step.Effect == nil {
		return
	}
	for _, w := range step.Writes {
		if len(w.OpenStars) > 0 || slices.ContainsFunc(w.Columns, func(c lineage.Column) bool { return len(c.Inputs) > 0 }) {
			note(w.Node, false)
		}
	}
}

// markChanged makes partial each of the nodes that a result has changed, and gives the warnings.
func (r *Results) markChanged(nodes []*lineage.Node, by *result) (warnings []lineage.Diagnostic) {
	for _, changed := range by.changed {
		at, enabled := r.Manifest.Position(changed.id)
		if !enabled || nodes[at].Kind == lineage.Source || nodes[at].Status == lineage.Failed {
			continue
		}
		n := new(*nodes[at])
		nodes[at], n.Status, n.Open = n, lineage.Partial, n.Open || changed.reshaped
		warnings = append(warnings, lineage.Diagnostic{
			Severity: lineage.Warning, Code: lineage.CodeDynamicSQL, Node: n.ID, Subject: by.node.ID, Place: changed.by,
			Message: "a statement of " + cmp.Or(by.node.Name, "the project's hooks") + " changes " + n.Name + ", whose lineage does not show that",
			Hint:    "make that change in the SQL of " + n.Name + ", or in a hook of its own", Cause: "a hook or a query changes the table of another node",
		})
	}
	return warnings
}
