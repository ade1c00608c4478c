// Package lineage is the graph that every report reads: its types, and how it
// is merged, walked and narrowed. It knows nothing of SQL, Jinja or files.
package lineage

import (
	"slices"
	"strings"
	"sync"
)

// Graph is the result of a scan. Nothing changes it once it is merged.
type Graph struct {
	// Nodes are in the order of their ids.
	Nodes       []*Node
	Diagnostics []Diagnostic
	Origin

	// places gives each node's place in Nodes, by id.
	places map[string]int
	// children and aliases are made on first use.
	children func() map[string][]*Node
	aliases  func() map[string][]*Node
}

// Origin says what was scanned.
type Origin struct {
	// Root is the absolute folder that paths are relative to.
	Root string
	// Project is the dbt project's name, if there is one.
	Project string
	Dialect string
	// DialectGrounds names the evidence for a dialect that nothing stated.
	DialectGrounds string
	// Target is the name of the dbt target, if that is known.
	Target string
	// UnusedCatalog is the path of a catalog.json that dbt has left in the project, if the scan was given none.
	UnusedCatalog string
	Choices       Choices
	// Members are set for a graph that was combined from several. Its Dialect and Target are then empty, unless they all have the same.
	Members []Member
	// Packages is the path of the folder that a dbt project's packages are installed in.
	Packages string
	// Named are the ids of the nodes in the files that the user named. It is nil
	// where the whole project was asked for.
	Named []string
	// Files holds the text of each file that was read, by path, without a BOM
	// and with LF line ends: what lines and columns count in.
	Files map[string]string
	// Faults are what a check adds for a dbt project: those of hooks, settings and tests, and what dbt would refuse.
	Faults []Diagnostic
	// Policies are those of headwater.yml. Projects that are scanned together list those of all, in one order.
	Policies []Policy
	// Neighbours are the graphs of the other projects that were scanned with this one, from which marks may come.
	Neighbours []*Graph
	About      About
	// Whole is the graph that this one was narrowed from, if it was.
	Whole *Graph
	// ScriptNames holds the names in each script and schema file, and in the hooks of dbt_project.yml, by path, in a scan that asks for them.
	ScriptNames map[string]*Names
}

func newGraph(nodes []*Node, places map[string]int, diagnostics []Diagnostic, origin Origin) *Graph {
	g := &Graph{Nodes: nodes, Diagnostics: diagnostics, Origin: origin, places: places}
	g.children = sync.OnceValue(func() map[string][]*Node {
		children := make(map[string][]*Node, len(nodes))
		for _, n := range nodes {
			for _, parent := range n.Parents() {
				children[parent] = append(children[parent], n)
			}
		}
		return children
	})
	g.aliases = sync.OnceValue(func() map[string][]*Node {
		aliases := map[string][]*Node{}
		for _, n := range nodes {
			if n.SameAs != "" {
				aliases[n.SameAs] = append(aliases[n.SameAs], n)
			}
		}
		return aliases
	})
	return g
}

func placesOf(nodes []*Node) map[string]int {
	places := make(map[string]int, len(nodes))
	for at, n := range nodes {
		places[n.ID] = at
	}
	return places
}

// Node finds a node by its id, or returns nil.
func (g *Graph) Node(id string) *Node {
	if at, ok := g.places[id]; ok {
		return g.Nodes[at]
	}
	return nil
}

// Children are the other nodes that depend directly on the one with this id, in id order.
func (g *Graph) Children(id string) []*Node { return g.children()[id] }

// Aliases are the sources and hard-coded names that stand for the table of the node with this id.
func (g *Graph) Aliases(id string) []*Node { return g.aliases()[id] }

// InPackages reports whether a path lies in the folder of installed packages, which the project's authors do not edit.
func (o *Origin) InPackages(path string) bool {
	within := func(folder string) bool {
		rest, starts := strings.CutPrefix(path, folder)
		return folder != "" && starts && strings.HasPrefix(rest, "/")
	}
	return within(o.Packages) || slices.ContainsFunc(o.Members, func(m Member) bool { return within(m.Packages) })
}
