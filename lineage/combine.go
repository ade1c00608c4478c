package lineage

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// Member is one of the graphs that another was combined from: a dbt project, or the plain SQL.
type Member struct {
	// Project is empty for plain SQL. Folder and Packages are paths of the combined graph.
	Project, Folder, Packages string
	// These are as in its own Origin.
	Dialect, DialectGrounds, Target string
	Choices                         Choices
	// Guarded are the policies of its own headwater.yml.
	Guarded Policies
}

// Combination is one graph of several that were scanned apart. It does not change.
type Combination struct {
	Graph *Graph
	// Moves say what became of the paths and the ids of each.
	Moves []Move

	// moved holds the nodes of each as they were merged.
	moved   []map[*Node]*Node
	merging *Merging
}

// Combine makes one graph, whose paths start from root. A node that stands in for another project's gives way to
// that. Any other id that is taken is followed by @ and its own graph's folder. One graph stays as it is.
func Combine(root string, graphs []*Graph) *Combination {
	return (*Combination)(nil).Next(root, graphs)
}

// Next is Combine for graphs of which most nodes are those of an earlier combination. That may be nil.
func (c *Combination) Next(root string, graphs []*Graph) *Combination {
	if len(graphs) == 1 {
		return &Combination{Graph: graphs[0], Moves: []Move{{}}}
	}
	next := &Combination{Moves: movesFor(root, graphs), moved: make([]map[*Node]*Node, len(graphs))}
	if c == nil || len(c.moved) != len(graphs) {
		c = &Combination{Moves: make([]Move, len(graphs)), moved: make([]map[*Node]*Node, len(graphs))}
	}
	var nodes, standIns []*Node
	diagnostics := make([][]Diagnostic, len(graphs))
	listed := map[string]bool{}
	for i, g := range graphs {
		m, earlier := next.Moves[i], c.moved[i]
		if m.folder != c.Moves[i].folder || !maps.Equal(m.ids, c.Moves[i].ids) {
			earlier = nil
		}
		next.moved[i], diagnostics[i] = make(map[*Node]*Node, len(g.Nodes)), g.Diagnostics
		for _, original := range g.Nodes {
			n := earlier[original]
			if n == nil {
				n = m.Node(original)
			}
			if next.moved[i][original] = n; n.StandIn {
				standIns = append(standIns, n)
			} else {
				nodes, listed[n.ID] = append(nodes, n), true
			}
		}
	}
	for _, n := range standIns {
		if !listed[n.ID] {
			nodes, listed[n.ID] = append(nodes, n), true
		}
	}
	next.merging = c.merging.Next(nodes, CombineDiagnostics(next.Moves, diagnostics), combineOrigins(root, graphs, next.Moves))
	next.Graph = next.merging.Graph
	return next
}

// movesFor lets a project's own node keep its id, rather than the copy of it that another has installed as a package.
func movesFor(root string, graphs []*Graph) []Move {
	moves, taken := make([]Move, len(graphs)), map[string]bool{}
	for i, g := range graphs {
		folder, _ := filepath.Rel(root, g.Root)
		moves[i] = Move{folder: filepath.ToSlash(folder), ids: map[string]string{}}
	}
	for _, own := range []bool{true, false} {
		for i, g := range graphs {
			for _, n := range g.Nodes {
				if n.StandIn || own != (n.Path != "" && (n.Resource == nil || !n.Resource.Installed)) {
					continue
				}
				if taken[n.ID] {
					moves[i].ids[n.ID] = n.ID + "@" + moves[i].folder
				}
				taken[n.ID] = true
			}
		}
	}
	return moves
}

func combineOrigins(root string, graphs []*Graph, moves []Move) Origin {
	origin := Origin{Root: root, Dialect: graphs[0].Dialect, Target: graphs[0].Target, Files: map[string]string{}, ScriptNames: map[string]*Names{}}
	for _, g := range graphs {
		for _, other := range g.Neighbours {
			isSame := func(known *Graph) bool { return known.Root == other.Root && known.Project == other.Project }
			if !slices.ContainsFunc(graphs, isSame) && !slices.ContainsFunc(origin.Neighbours, isSame) {
				origin.Neighbours = append(origin.Neighbours, other)
			}
		}
	}
	origin.Policies = graphs[0].Policies
	someNamed := slices.ContainsFunc(graphs, func(g *Graph) bool { return g.Named != nil })
	if someNamed {
		origin.Named = []string{}
	}
	faults := make([][]Diagnostic, len(graphs))
	for i, g := range graphs {
		m := moves[i]
		origin.Members = append(origin.Members, Member{g.Project, m.folder, m.Path(g.Packages), g.Dialect, g.DialectGrounds, g.Target, g.Choices, ownAmong(g.Policies)})
		if g.Target != origin.Target {
			origin.Target = ""
		}
		if faults[i] = g.Faults; g.Dialect != origin.Dialect {
			origin.Dialect = ""
		}
		for file, text := range g.Files {
			origin.Files[m.Path(file)] = text
		}
		for file, names := range g.ScriptNames {
			origin.ScriptNames[m.Path(file)] = m.Names(names)
		}
		about := moved(m, g.About)
		origin.About.Overviews = append(origin.About.Overviews, about.Overviews...)
		origin.About.Groups = append(origin.About.Groups, about.Groups...)
		origin.About.Disabled = append(origin.About.Disabled, about.Disabled...)
		origin.Named = append(origin.Named, converted(g.Named, m.ID)...)
		for j := 0; someNamed && g.Named == nil && j < len(g.Nodes); j++ {
			if !g.Nodes[j].StandIn {
				origin.Named = append(origin.Named, m.ID(g.Nodes[j].ID))
			}
		}
	}
	origin.Faults = CombineDiagnostics(moves, faults)
	return origin
}

// CombineDiagnostics moves each graph's diagnostics. What several say of a file that they share is said once.
func CombineDiagnostics(moves []Move, lists [][]Diagnostic) []Diagnostic {
	var combined []Diagnostic
	saidBy := map[Diagnostic]int{}
	for i, list := range lists {
		for _, d := range list {
			d.Path = moves[i].Path(d.Path)
			if first, said := saidBy[d]; said && first != i {
				continue
			}
			saidBy[d], d.Node = i, moves[i].ID(d.Node)
			if d.Code == CodeNeedsFullRefresh {
				d.Subject = moves[i].ID(d.Subject)
			}
			combined = append(combined, d)
		}
	}
	return SortDiagnostics(combined)
}

// MemberAt gives the place in Members of the one whose folder is nearest above a path, or -1.
func (o *Origin) MemberAt(path string) int {
	nearest := -1
	for i, m := range o.Members {
		holds := m.Folder == "." || strings.HasPrefix(path, m.Folder+"/")
		if holds && (nearest < 0 || o.Members[nearest].Folder == "." && m.Folder != "." || len(m.Folder) > len(o.Members[nearest].Folder)) {
			nearest = i
		}
	}
	return nearest
}

// DialectOf gives the dialect that a node was analysed in.
func (o *Origin) DialectOf(n *Node) string {
	if at := o.MemberAt(n.Path); at >= 0 {
		return o.Members[at].Dialect
	}
	return o.Dialect
}
