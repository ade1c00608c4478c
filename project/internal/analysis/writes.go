package analysis

import (
	"regexp"
	"slices"
	"strings"

	"headwater/lineage"
	"headwater/resolve"
	"headwater/resolve/script"
)

// ownWrite is a hook's write to its node, and the tables that it draws on.
type ownWrite struct {
	lineage.Derivation
	parents []resolve.Parent
}

// staging is a table that a hook makes on the way to its node, and is no node itself.
type staging struct {
	writes []ownWrite
	// unread says that more may have gone into it.
	unread bool
}

// firstSource matches the first word that shows where a statement takes its rows from.
var firstSource = regexp.MustCompile(`(?i)\b(?:from|using|values)\b`)

// follow takes in what a statement does to the node's own table, and to those that are staged for it.
func (s *statements) follow(o *outcome, x executed, step *script.Step) {
	o.reshapes = o.reshapes || step.Reshapes == s.node.ID
	if step.Creates != "" && step.Creates != s.node.ID {
		s.staged[step.Creates] = &staging{}
	}
	note := func(node string, w *ownWrite, unread bool) {
		writes, flag := &o.writes, &o.unread
		if staged := s.staged[node]; staged != nil {
			writes, flag = &staged.writes, &staged.unread
		} else if node != s.node.ID {
			return
		}
		if *flag = *flag || unread; w != nil {
			*writes = append(*writes, *w)
		}
	}
	if step.Effect == nil {
		if step.Unread != "" {
			source := firstSource.FindString(x.SQL[step.Start:])
			note(step.Unread, nil, source != "" && !strings.EqualFold(source, "values"))
		}
		return
	}
	writes := step.Writes
	if step.Creates != "" && step.Created != nil {
		writes = []resolve.Write{{Node: step.Creates, Derivation: step.Created.Derivation, Status: step.Created.Status}}
		o.reshapes = o.reshapes || step.Creates == s.node.ID && !step.Created.Open && !s.hasColumnsOf(&step.Created.Derivation)
	}
	for _, w := range writes {
		own, unread := s.unstaged(w, step.Parents)
		note(w.Node, &own, unread && !lineage.HasErrors(step.Diagnostics))
	}
}

func (s *statements) hasColumnsOf(d *lineage.Derivation) bool {
	return slices.EqualFunc(d.Columns, s.out.Columns, func(a, b lineage.Column) bool { return strings.EqualFold(a.Name, b.Name) })
}

// unstaged gives a write with the edges that lead into a staged table in the place of those out of it. Unread says that some may be missing.
func (s *statements) unstaged(w resolve.Write, parents []resolve.Parent) (own ownWrite, unread bool) {
	own.Reads = w.Reads
	for _, parent := range parents {
		if staged := s.staged[parent.Node]; staged != nil {
			unread = unread || staged.unread
			for _, earlier := range staged.writes {
				own.parents = append(own.parents, earlier.parents...)
				own.Rows = append(own.Rows, earlier.Rows...)
			}
		} else if parent.Node != s.node.ID {
			own.parents = append(own.parents, parent)
		}
	}
	own.Rows = lineage.SortEdges(append(own.Rows, s.through(w.Rows)...))
	for _, c := range w.Columns {
		c.Inputs, c.Fields = s.through(c.Inputs), lineage.RewriteFields(c.Fields, s.through)
		own.Columns = append(own.Columns, c)
	}
	// A parent with a name is outside the project, such as a file that fills a seed.
	drawsOnProject := slices.ContainsFunc(own.parents, func(p resolve.Parent) bool { return p.Name == "" })
	return own, unread || drawsOnProject && (w.Status != lineage.OK || len(w.OpenStars) > 0)
}

func (s *statements) through(edges []lineage.Edge) (found []lineage.Edge) {
	for _, edge := range edges {
		staged := s.staged[edge.Node]
		if staged == nil {
			found = append(found, edge)
			continue
		}
		for _, earlier := range staged.writes {
			if c := earlier.Column(edge.Column); c != nil {
				for _, input := range c.Inputs {
					if joined, ok := edge.Then(input); ok {
						found = append(found, joined)
					}
				}
			}
		}
	}
	return lineage.SortEdges(found)
}

// addWrite gives the node the edges of a statement that updates it, inserts into it or deletes from it.
func (a *analysis) addWrite(w ownWrite, via lineage.Via) {
	edges := slices.Clone(w.Rows)
	for _, c := range w.Columns {
		if edges = append(edges, c.Inputs...); a.out.Open && a.out.Column(c.Name) == nil {
			a.addColumn(resolve.Declared{Name: c.Name}, a.out.PassedOn(c.Name))
		}
	}
	for _, edge := range edges {
		if !slices.Contains(a.out.DependsOn, edge.Node) {
			a.addParent(edge.Node, true)
		}
	}
	for _, parent := range w.parents {
		if parent.Name != "" && slices.Contains(a.out.DependsOn, parent.Node) {
			a.named = append(a.named, parent)
		}
	}
	a.noteReads(w.Reads)
	if a.out.Derivation = a.out.AlsoFilledBy(&w.Derivation, via); len(w.Columns) == 0 {
		return
	}
	// The query no longer says all that the table holds.
	plain := *a.table
	plain.Keys, plain.Columns = nil, slices.Clone(plain.Columns)
	for i := range plain.Columns {
		plain.Columns[i].Determinants, plain.Columns[i].RowNumber = nil, false
	}
	a.table = a.withKeys(&plain)
	a.out.Keys = a.table.Keys
}

func (w ownWrite) hasEdges() bool {
	return len(w.Rows) > 0 || slices.ContainsFunc(w.Columns, func(c lineage.Column) bool { return len(c.Inputs) > 0 })
}
