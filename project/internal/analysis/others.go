package analysis

import (
	"cmp"
	"slices"
	"strings"

	"headwater/lineage"
	"headwater/resolve"
	"headwater/resolve/script"
	"headwater/template/dbt"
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
	if step.Creates != "" && step.Created != nil {
		s.noteFilled(step.Creates, step.Created, step.Parents)
	}
	for _, w := range step.Writes {
		s.noteFilled(w.Node, &w, step.Parents)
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
			Severity: lineage.Warning, Code: lineage.CodeDynamicSQL, Node: n.ID, Subject: by.node.ID, Place: cmp.Or(changed.by, by.node.Place),
			Message: "a statement of " + cmp.Or(by.node.Name, "the project's hooks") + " changes " + n.Name + ", whose lineage does not show that",
			Hint:    "make that change in the SQL of " + n.Name + ", or in a hook of its own", Cause: "a hook or a query changes the table of another node",
		})
	}
	return warnings
}

// filledTable is one, other than the node's own, into which its statements put the data of some columns.
type filledTable struct {
	id   string
	from []lineage.ColumnID
}

func (s *statements) noteFilled(id string, w *resolve.Write, parents []resolve.Parent) {
	from := w.Origins()
	for i := 0; w.Status != lineage.OK && i < len(parents); i++ {
		from = append(from, lineage.ColumnID{Node: parents[i].Node})
	}
	// What a staged table holds comes from further back.
	for _, earlier := range s.filled {
		if slices.ContainsFunc(from, func(c lineage.ColumnID) bool { return c.Node == earlier.id && c.Node != id }) {
			from = append(from, slices.DeleteFunc(slices.Clone(earlier.from), func(c lineage.ColumnID) bool { return slices.Contains(from, c) })...)
		}
	}
	if id != s.node.ID && from != nil {
		s.filled = append(s.filled, filledTable{id, from})
	}
}

// addUntraced tells each node of the data that statements put into its table. They may spell out the name of any.
func (r *Results) addUntraced(nodes []*lineage.Node, filled []filledTable) {
	owner := func(id string) string {
		if name, isSpelt := strings.CutPrefix(id, string(lineage.Table)+"."); isSpelt {
			if n := r.owner(dbt.NameOf(strings.Split(name, "."))); n != nil {
				return n.ID
			}
		}
		return id
	}
	untraced := map[string][]lineage.ColumnID{}
	for _, table := range filled {
		id := owner(table.id)
		for _, c := range table.from {
			untraced[id] = append(untraced[id], lineage.ColumnID{Node: owner(c.Node), Column: c.Column})
		}
	}
	for at := 0; len(untraced) > 0 && at < len(nodes); at++ {
		if from := untraced[nodes[at].ID]; from != nil {
			nodes[at] = new(*nodes[at])
			nodes[at].Untraced = slices.Concat(nodes[at].Untraced, from)
		}
	}
}
