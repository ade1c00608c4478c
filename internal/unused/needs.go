package unused

import (
	"slices"
	"strings"

	"headwater/internal/namesake"
	"headwater/lineage"
	"headwater/project"
)

// needs are the nodes and columns that something needs, or may need.
type needs struct {
	graph *lineage.Graph
	// of has an entry for each, a node's having no column. It is empty where the need is certain, and else says why it is not.
	of        map[lineage.ColumnID]string
	pending   []need
	doubtful  []need
	keepsEnds bool
	// declarations gives the nodes that each makes: several, where projects share a folder.
	declarations map[declaration][]string
	// unrun holds for each node the words of its templates that did not run here, in lower case.
	unrun map[string]map[string]bool
	// stems holds those of each file.
	stems     map[string][]stem
	namesakes *namesake.Index
}

// declaration is the text that makes a node.
type declaration struct {
	place lineage.Place
	kind  lineage.Kind
	name  string
}

func declarationOf(n *lineage.Node) declaration { return declaration{n.Place(), n.Kind, n.Name} }

type need struct {
	lineage.ColumnID
	doubt string
}

func findNeeds(snapshot *project.Snapshot) *needs {
	g := snapshot.Graph
	x := &needs{
		graph: g, of: map[lineage.ColumnID]string{}, declarations: map[declaration][]string{},
		unrun: unrunWords(snapshot), stems: map[string][]stem{}, namesakes: namesake.In(g),
	}
	texts := textsWithoutTests(snapshot)
	for file, text := range texts {
		x.stems[file] = stemsIn(text)
	}
	for _, n := range g.Nodes {
		if isListable(g, n) {
			x.declarations[declarationOf(n)] = append(x.declarations[declarationOf(n)], n.ID)
		}
	}
	x.addPurposes()
	x.addSideEffects()
	x.addUnseenReaders(texts)
	x.addSpeltOut(texts)
	x.spread()
	x.addNamesakes()
	x.spread()
	// A table that is there for its rows must keep a column. Children come first, as theirs may serve.
	for _, n := range slices.Backward(g.Topological()) {
		keeps := func(c lineage.Column) bool {
			_, needed := x.of[lineage.FoldedID(n.ID, c.Name)]
			return needed
		}
		if x.has(n.ID) && len(n.Columns) > 0 && !slices.ContainsFunc(n.Columns, keeps) {
			x.add(n.ID, n.Columns[0].Name, "")
			x.spread()
		}
	}
	return x
}

// has reports whether a node is needed, or may be.
func (x *needs) has(node string) bool {
	_, needed := x.of[lineage.FoldedID(node, "")]
	return needed
}

// addPurposes adds what the projects are there for.
func (x *needs) addPurposes() {
	g, declaresReaders := x.graph, map[int]bool{}
	for _, n := range g.Nodes {
		if (n.Kind == lineage.Exposure || n.IsPublic()) && !isInstalled(g, n) && !n.StandIn {
			declaresReaders[g.MemberAt(n.Path)] = true
		}
	}
	for _, n := range g.Nodes {
		// Another project has installed this one as a package.
		if id, _, isCopy := strings.Cut(n.ID, "@"); isCopy && isInstalled(g, n) && !n.Kind.IsTest() && g.Node(id) != nil {
			x.addAll(g.Node(id), "")
		}
		switch {
		case n.Kind.IsTest() || n.Kind == lineage.Source || n.Resource == nil && n.Path == "":
		case n.Kind != lineage.Model && n.Kind != lineage.Seed, n.Resource == nil, n.IsPublic(), isInstalled(g, n), isTimeSpine(n):
			x.addAll(n, "")
		case !declaresReaders[g.MemberAt(n.Path)] && x.isEnd(n):
			x.addAll(n, "")
			x.keepsEnds = true
		}
	}
}

// isEnd reports whether a node is a table that no other is built from.
func (x *needs) isEnd(n *lineage.Node) bool {
	isReader := func(child *lineage.Node) bool { return !child.Kind.IsTest() && !child.Kind.IsSemantic() }
	return n.Kind == lineage.Model && n.Materialized() != "ephemeral" && !slices.ContainsFunc(x.graph.Children(n.ID), isReader)
}

// spread adds all that follows from the needs so far, the certain ones first.
func (x *needs) spread() {
	for len(x.pending)+len(x.doubtful) > 0 {
		if len(x.pending) == 0 {
			x.pending, x.doubtful = x.doubtful, nil
		}
		next := x.pending[0]
		x.pending = x.pending[1:]
		if _, met := x.of[lineage.FoldedID(next.Node, next.Column)]; !met && x.graph.Node(next.Node) != nil {
			x.of[lineage.FoldedID(next.Node, next.Column)] = next.doubt
			x.follow(x.graph.Node(next.Node), next)
		}
	}
}

func (x *needs) add(node, column, doubt string) {
	if _, met := x.of[lineage.FoldedID(node, column)]; met {
		return
	}
	if n := (need{lineage.ColumnID{Node: node, Column: column}, doubt}); doubt == "" {
		x.pending = append(x.pending, n)
	} else {
		x.doubtful = append(x.doubtful, n)
	}
}

func (x *needs) addAll(n *lineage.Node, doubt string) {
	x.add(n.ID, "", doubt)
	for _, c := range n.Columns {
		x.add(n.ID, c.Name, doubt)
	}
}

// follow adds what a column or a node needs in turn.
func (x *needs) follow(n *lineage.Node, of need) {
	if n.SameAs != "" {
		x.add(n.SameAs, of.Column, of.doubt)
	}
	for _, id := range x.declarations[declarationOf(n)] {
		x.add(id, of.Column, of.doubt)
	}
	for _, p := range n.Prerequisites {
		if strings.EqualFold(p.Of, of.Column) {
			x.add(p.Node, p.Column, of.doubt)
		}
	}
	if of.Column == "" {
		x.followNode(n, of.doubt)
		return
	}
	x.add(n.ID, "", of.doubt)
	for i := range n.Columns {
		for j := 0; strings.EqualFold(n.Columns[i].Name, of.Column) && j < len(n.Columns[i].Inputs); j++ {
			x.add(n.Columns[i].Inputs[j].Node, n.Columns[i].Inputs[j].Column, of.doubt)
		}
	}
}

func (x *needs) followNode(n *lineage.Node, doubt string) {
	switch {
	case doubt != "":
		// It stays as it is for now, and so must all that it is made of.
		x.addAll(n, doubt)
	case isInexact(n):
		x.addAll(n, "its lineage is not exact")
	}
	feeds := map[lineage.ColumnID]bool{}
	for _, c := range n.Columns {
		for _, e := range c.Inputs {
			feeds[e.From()] = true
		}
	}
	for _, e := range n.Rows {
		x.add(e.Node, e.Column, doubt)
	}
	// A name that feeds no column still has to be there.
	for _, read := range n.Reads {
		if read.Positional || !feeds[lineage.ColumnID{Node: read.Node, Column: read.Column}] {
			x.add(read.Node, read.Column, doubt)
		}
	}
	for _, read := range n.Needs {
		x.add(read.Node, read.Column, doubt)
	}
	// A key tells the rows apart.
	for _, name := range slices.Concat(n.Keys...) {
		x.add(n.ID, name, doubt)
	}
	for _, id := range n.Parents() {
		x.add(id, "", doubt)
		switch parent := x.graph.Node(id); {
		case parent == nil:
		case n.Kind == lineage.Exposure:
			x.addAll(parent, doubt)
		case isInexact(n):
			x.addAll(parent, "the lineage of "+n.Name+" is not exact")
		default:
			x.addUnrunReads(n, parent)
		}
	}
	x.addUnrunReads(n, n)
	x.addSettingsReads(n)
}

func isInexact(n *lineage.Node) bool {
	return n.Status != lineage.OK || n.IsPython()
}
