// Package unused finds the sources, seeds, models, columns and macros that nothing needs.
package unused

import (
	"cmp"
	"slices"

	"headwater/lineage"
	"headwater/project"
	"headwater/project/files"
)

// Report is what could be deleted.
type Report struct {
	// Unread is what nothing in the repository reads, and Unsure what no scan can tell of.
	Unread []Entry `json:"unread"`
	Unsure []Entry `json:"unsure"`
	// Macros are those that nothing calls.
	Macros []Macro `json:"macros"`
	// KeepsEnds says that a project declares no reader, so that each model without children was taken to have one.
	KeepsEnds bool `json:"keeps_ends"`
}

// Entry is a node, or some of its columns.
type Entry struct {
	Node string       `json:"node"`
	Kind lineage.Kind `json:"kind"`
	Name string       `json:"name"`
	lineage.Place
	// Whole says that it is all of the node.
	Whole   bool     `json:"whole"`
	Columns []string `json:"columns"`
	// Tested are those of the columns that a test reads.
	Tested []string `json:"tested,omitempty"`
	// Tests are the ids of the tests that read any of this, and so have to go or change with it.
	Tests []string `json:"tests,omitempty"`
	// guards names the nodes in use that those tests read too, for a whole entry.
	guards []string
	// Why is set where it is unsure.
	Why string `json:"why,omitempty"`
}

// Find looks at every node of some dbt projects. It lists those of chosen, and macros, that lie in some
// absolute folders. The snapshot must be a workspace's, and have detail.
func Find(snapshot *project.Snapshot, chosen *lineage.Graph, folders []string) *Report {
	g := snapshot.Graph
	needs, tests := findNeeds(snapshot), testedColumns(g)
	r := &Report{Unread: []Entry{}, Unsure: []Entry{}, Macros: uncalledMacros(snapshot, needs), KeepsEnds: needs.keepsEnds}
	isElsewhere := func(path string) bool { return !files.WithinAny(folders, files.Absolute(g.Root, path)) }
	r.Macros = slices.DeleteFunc(r.Macros, func(m Macro) bool { return isElsewhere(m.Path) })
	for _, n := range g.Nodes {
		picked := chosen.Node(n.ID)
		if picked != nil && !picked.Context && isListable(g, n) && !isElsewhere(n.Path) && needs.declarations[declarationOf(n)][0] == n.ID {
			r.add(n, needs, tests)
		}
	}
	for _, entries := range [][]Entry{r.Unread, r.Unsure} {
		slices.SortStableFunc(entries, func(a, b Entry) int { return cmp.Compare(len(b.Columns), len(a.Columns)) })
	}
	return r
}

func isListable(g *lineage.Graph, n *lineage.Node) bool {
	return n.Resource != nil && n.Path != "" && !isInstalled(g, n) && (n.Kind == lineage.Model || n.Kind == lineage.Seed || n.Kind == lineage.Source)
}

func isInstalled(g *lineage.Graph, n *lineage.Node) bool {
	return g.InPackages(n.Path) || n.Resource != nil && n.Resource.Installed
}

func (r *Report) add(n *lineage.Node, needs *needs, tests map[lineage.ColumnID][]string) {
	own, isNeeded := needs.of[lineage.FoldedID(n.ID, "")]
	unread := Entry{Node: n.ID, Kind: n.Kind, Name: n.Name, Place: n.Place(), Columns: []string{}}
	unsure := unread
	unread.Whole, unsure.Whole, unsure.Why = !isNeeded, own != "", own
	for _, c := range n.Columns {
		// A source's columns are the warehouse's.
		if n.Kind == lineage.Source || c.Inferred {
			continue
		}
		entry := &unread
		if doubt, needed := needs.of[lineage.FoldedID(n.ID, c.Name)]; doubt != "" {
			entry, unsure.Why = &unsure, cmp.Or(unsure.Why, doubt)
		} else if needed {
			continue
		}
		entry.Columns = append(entry.Columns, c.Name)
		if readers := tests[lineage.FoldedID(n.ID, c.Name)]; readers != nil {
			entry.Tested, entry.Tests = append(entry.Tested, c.Name), append(entry.Tests, readers...)
		}
	}
	for list, entry := range map[*[]Entry]Entry{&r.Unread: unread, &r.Unsure: unsure} {
		if entry.Whole {
			entry.Tests = slices.Clone(tests[lineage.FoldedID(n.ID, "")])
			entry.guards = needs.testedWith(n, entry.Tests)
		}
		if entry.Whole || len(entry.Columns) > 0 {
			slices.Sort(entry.Tests)
			entry.Tests = slices.Compact(entry.Tests)
			*list = append(*list, entry)
		}
	}
}

// testedColumns gives the tests that read each column, and under no column those that read each node.
func testedColumns(g *lineage.Graph) map[lineage.ColumnID][]string {
	tests := map[lineage.ColumnID][]string{}
	for _, n := range g.Nodes {
		if !n.Kind.IsTest() {
			continue
		}
		add := func(node, column string) {
			for _, id := range []lineage.ColumnID{lineage.FoldedID(node, column), lineage.FoldedID(node, "")} {
				tests[id] = append(tests[id], n.ID)
			}
		}
		for _, parent := range n.DependsOn {
			add(parent, "")
		}
		for _, read := range n.NamedColumns() {
			add(read.Node, read.Column)
		}
	}
	return tests
}

// testedWith names the nodes in use whose tests, among some, read another node.
func (x *needs) testedWith(n *lineage.Node, tests []string) (names []string) {
	for _, id := range tests {
		test := x.graph.Node(id)
		tested := test.DependsOn
		if test.Resource != nil && test.Resource.Test != nil {
			tested = []string{test.Resource.Test.Target}
		}
		for _, other := range tested {
			if other != n.ID && x.has(other) {
				names = append(names, x.graph.Node(other).Name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
