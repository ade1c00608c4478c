// Package trace follows one field, column or node up to its origins and down to its
// uses, and writes what it finds as a tree, as JSON or as a diagram.
package trace

import (
	"slices"
	"strings"

	"headwater/internal/report"
	"headwater/lineage"
)

// Options say how far a trace goes.
type Options struct {
	Upstream, Downstream bool
	// Depth is the most steps from the start, or lineage.Unlimited.
	Depth int
}

// Trace is what lies upstream and downstream of a column, or of a whole node.
type Trace struct {
	graph *lineage.Graph
	links Links
	// starts have no Column in a trace of whole nodes, and then no step has.
	starts []lineage.FieldID
	depth  int
	// up and down are nil for a direction that was not asked for.
	up, down *reach
}

// reach is all that lies in one direction.
type reach struct {
	// steps are the nearest first.
	steps    []lineage.FieldID
	distance map[lineage.FieldID]int
	// firstFrom gives the step from which each was first reached.
	firstFrom map[lineage.FieldID]lineage.FieldID
	links     map[lineage.FieldID][]link
}

// link leads to a neighbouring step. Without edges, it is a dependency on a node as a whole.
type link struct {
	to    lineage.FieldID
	edges []lineage.Edge
}

func wholeNode(id string) lineage.FieldID {
	return lineage.FieldID{ColumnID: lineage.ColumnID{Node: id}}
}

// New traces some columns or fields, or a node if the one start has no column.
func New(g *lineage.Graph, options Options, starts ...lineage.FieldID) *Trace {
	t := &Trace{graph: g, starts: starts, depth: options.Depth}
	parents, children := t.parentNodes, t.childNodes
	if t.ofColumn() {
		t.links = LinksIn(g)
		parents, children = t.inputs, t.uses
	}
	if options.Upstream {
		t.up = explore(starts, options.Depth, parents)
	}
	if options.Downstream {
		t.down = explore(starts, options.Depth, children)
	}
	return t
}

func (t *Trace) ofColumn() bool { return t.starts[0].Column != "" }

func explore(starts []lineage.FieldID, depth int, neighbours func(lineage.FieldID) []link) *reach {
	r := &reach{
		distance:  map[lineage.FieldID]int{},
		firstFrom: map[lineage.FieldID]lineage.FieldID{},
		links:     map[lineage.FieldID][]link{},
	}
	for _, start := range starts {
		r.distance[start] = 0
	}
	r.steps = lineage.Walk(starts, depth, func(from lineage.FieldID, visit func(lineage.FieldID)) {
		for _, l := range neighbours(from) {
			if _, met := r.distance[l.to]; !met {
				r.distance[l.to], r.firstFrom[l.to] = r.distance[from]+1, from
			}
			r.links[from] = append(r.links[from], l)
			visit(l.to)
		}
	})
	return r
}

func (t *Trace) parentNodes(from lineage.FieldID) []link {
	var links []link
	n := t.graph.Node(from.Node)
	for _, id := range n.DependsOn {
		links = append(links, link{to: wholeNode(id)})
	}
	if t.graph.Node(n.SameAs) != nil && !slices.Contains(n.DependsOn, n.SameAs) {
		links = append(links, link{to: wholeNode(n.SameAs)})
	}
	return links
}

func (t *Trace) childNodes(from lineage.FieldID) []link {
	var links []link
	for _, child := range t.graph.Children(from.Node) {
		if !child.Kind.IsTest() {
			links = append(links, link{to: wholeNode(child.ID)})
		}
	}
	for _, alias := range t.graph.Aliases(from.Node) {
		if !slices.Contains(alias.DependsOn, from.Node) {
			links = append(links, link{to: wholeNode(alias.ID)})
		}
	}
	return links
}

func (t *Trace) inputs(of lineage.FieldID) []link {
	var links []link
	for _, input := range t.links.Inputs(of) {
		links = withEdge(links, input.From, input.Edge)
	}
	return links
}

// uses also lists the children that may use a column for all that is known:
// exposures, and nodes that could not be analysed.
func (t *Trace) uses(of lineage.FieldID) []link {
	var links []link
	for _, use := range t.links.Uses(of) {
		if !t.graph.Node(use.To.Node).Kind.IsTest() {
			links = withEdge(links, use.To, use.Edge)
		}
	}
	for _, child := range t.graph.Children(of.Node) {
		if IsOpaque(child) {
			links = append(links, link{to: wholeNode(child.ID)})
		}
	}
	return links
}

// IsOpaque reports whether it is unknown which columns of its parents a node uses.
func IsOpaque(n *lineage.Node) bool {
	return n.Kind == lineage.Exposure || n.IsPython() || n.Status == lineage.Failed && !n.Kind.IsTest()
}

// withEdge adds an edge to the link that leads to the same step, and else a new link. Those to one column stand together.
func withEdge(links []link, to lineage.FieldID, edge lineage.Edge) []link {
	for i := len(links) - 1; i >= 0 && links[i].to.ColumnID == to.ColumnID; i-- {
		if links[i].to == to {
			links[i].edges = append(links[i].edges, edge)
			return links
		}
	}
	return append(links, link{to, []lineage.Edge{edge}})
}

// isWhole reports whether a step stands for a node, rather than for a column or the rows of one.
func (t *Trace) isWhole(step lineage.FieldID) bool {
	return !t.ofColumn() || step.Column == "" && IsOpaque(t.graph.Node(step.Node))
}

// definitions are a step's expressions. Without any, one with no SQL gives the node's place.
func (t *Trace) definitions(step lineage.FieldID) []lineage.Definition {
	n := t.graph.Node(step.Node)
	if c := t.column(step); c != nil && len(c.Definitions) > 0 {
		return c.Definitions
	}
	if n.Path == "" {
		return nil
	}
	return []lineage.Definition{{Place: lineage.Place{Path: n.Path, Line: n.Line}}}
}

// column is nil for a step that is a whole node or its rows. For a field, it has that field's type.
func (t *Trace) column(step lineage.FieldID) *lineage.Column {
	if step.Column == "" {
		return nil
	}
	c := t.graph.Node(step.Node).Column(step.Column)
	if c == nil || step.Field == "" {
		return c
	}
	typ := c.FieldType(step.Field)
	return &lineage.Column{Name: c.Name, Definitions: c.Definitions, DataType: typ.String(), Type: typ}
}

// tests are those of a whole node, or those that name or read a column.
func (t *Trace) tests(step lineage.FieldID) []*lineage.Node {
	tests := report.Tests(t.graph, t.graph.Node(step.Node))
	if t.isWhole(step) {
		return tests
	}
	return slices.DeleteFunc(tests, func(test *lineage.Node) bool {
		return !slices.ContainsFunc(test.NamedColumns(), func(r lineage.Read) bool { return r.Node == step.Node && strings.EqualFold(r.Column, step.Column) })
	})
}

// steps lists every step once: the start, then those upstream, then those downstream.
func (t *Trace) steps() []lineage.FieldID {
	steps := slices.Clone(t.starts)
	for _, r := range []*reach{t.up, t.down} {
		if r != nil {
			steps = append(steps, r.steps...)
		}
	}
	return lineage.Walk(steps, 0, nil)
}

// Nodes lists the ids of the nodes that the trace passes through.
func (t *Trace) Nodes() []string {
	var ids []string
	for _, step := range t.steps() {
		ids = append(ids, step.Node)
	}
	return ids
}

// eachLink visits the links of one direction, with their ends in the order in which data flows.
func (t *Trace) eachLink(r *reach, visit func(from, to lineage.FieldID, edges []lineage.Edge)) {
	if r == nil {
		return
	}
	for _, step := range r.steps {
		for _, l := range r.links[step] {
			if r == t.up {
				visit(l.to, step, l.edges)
			} else {
				visit(step, l.to, l.edges)
			}
		}
	}
}
