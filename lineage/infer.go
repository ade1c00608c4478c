package lineage

import (
	"cmp"
	"slices"
	"strings"
)

// inference lists on each open node the names that are read through it. Nodes are shared
// between graphs, so it changes copies, which take their places.
type inference struct {
	*Merging
	nodes []*Node
	// readers are the places of the nodes whose mentions are still to be listed, in order.
	readers []int
	// copied marks the places whose nodes are copies already.
	copied []bool
	// pending holds new columns whose inputs are still to be traced.
	pending []inferredColumn
	// Edges are sorted, so most ask about the node that the last one did.
	lastID string
	lastAt int
}

type inferredColumn struct{ node, index int }

func (m *Merging) newInference(nodes []*Node, readers []int) *inference {
	return &inference{Merging: m, nodes: nodes, readers: readers, copied: make([]bool, len(nodes)), lastAt: -1}
}

func (in *inference) run() {
	for _, at := range in.readers {
		in.respell(at)
	}
	for i := 0; i < len(in.pending); i++ {
		in.trace(in.pending[i])
	}
	for _, at := range in.readers {
		if n := in.nodes[at]; n.Flow != nil {
			flow := n.Flow.clone()
			flow.Rewrite(in.respellFlow)
			in.own(at).Flow = flow
		}
		if in.copied[at] {
			tidyInferred(in.nodes[at])
		}
	}
}

// own gives the node at a place as one whose fields and list of columns may be changed.
func (in *inference) own(at int) *Node {
	if !in.copied[at] {
		n := *in.nodes[at]
		n.Columns = slices.Clone(n.Columns)
		in.nodes[at], in.copied[at] = &n, true
	}
	return in.nodes[at]
}

// find gives an open node's place, and its columns by their names as spelt and in lower case. Those are nil for any other.
func (in *inference) find(id string) (at int, names map[string]string) {
	if in.lastID != id {
		at, listed := in.places[id]
		if in.lastID, in.lastAt = id, at; !listed || !in.nodes[at].Open {
			in.lastAt = -1
		}
	}
	if at = in.lastAt; at < 0 {
		return at, nil
	}
	if in.names[at] == nil {
		columns := in.nodes[at].Columns
		names = make(map[string]string, len(columns))
		for _, c := range columns {
			names[c.Name] = c.Name
		}
		for _, c := range columns {
			if lower := strings.ToLower(c.Name); names[lower] == "" {
				names[lower] = c.Name
			}
		}
		in.names[at] = names
	}
	return at, in.names[at]
}

// list makes sure that an open node has the column, and returns its spelling there.
func (in *inference) list(id, name string) string {
	at, names := in.find(id)
	if names == nil || name == "" {
		return name
	}
	if spelt, ok := names[name]; ok {
		return spelt
	}
	lower := strings.ToLower(name)
	if spelt, ok := names[lower]; ok {
		return spelt
	}
	names[lower] = name
	n := in.own(at)
	in.pending = append(in.pending, inferredColumn{at, len(n.Columns)})
	n.Columns = append(n.Columns, Column{Name: name, Inferred: true})
	return name
}

// respell gives every mention of an open node's column the one spelling that the node lists.
func (in *inference) respell(at int) {
	n := in.nodes[at]
	if !slices.ContainsFunc(n.DependsOn, func(id string) bool {
		at, listed := in.places[id]
		return listed && in.nodes[at].Open
	}) {
		return
	}
	in.listTwins(n.Reads)
	var reads []Read
	for i, read := range n.Reads {
		if spelt := in.list(read.Node, read.Column); spelt != read.Column {
			if reads == nil {
				reads = slices.Clone(n.Reads)
			}
			reads[i].Column = spelt
		}
	}
	if reads != nil {
		in.own(at).Reads = SortReads(reads)
	}
	for i := range n.Columns {
		if inputs, changed := in.respellEdges(n.Columns[i].Inputs); changed {
			c := &in.own(at).Columns[i]
			c.Inputs, c.Fields = inputs, RewriteFields(n.Columns[i].Fields, in.respellFlow)
		}
	}
	if rows, changed := in.respellEdges(n.Rows); changed {
		in.own(at).Rows = rows
	}
}

// listTwins lists apart the columns that one query reads under names which differ only in case, as quotes let them.
func (in *inference) listTwins(reads []Read) {
	for _, read := range reads {
		lower := strings.ToLower(read.Column)
		if lower == read.Column {
			continue
		}
		at, names := in.find(read.Node)
		if names == nil || !slices.ContainsFunc(reads, func(other Read) bool { return other.Node == read.Node && other.Column == lower }) {
			continue
		}
		for _, name := range []string{read.Column, lower} {
			if n := in.own(at); !slices.ContainsFunc(n.Columns, func(c Column) bool { return c.Name == name }) {
				in.pending = append(in.pending, inferredColumn{at, len(n.Columns)})
				n.Columns = append(n.Columns, Column{Name: name, Inferred: true})
			}
			names[name] = name
		}
	}
}

// respellFlow respells a flow's edges, and drops those that only guess at a
// column that nothing needs: showing more steps must not list more columns.
func (in *inference) respellFlow(edges []Edge) []Edge {
	unlisted := func(e Edge) bool {
		_, names := in.find(e.Node)
		return names != nil && e.Column != "" && names[strings.ToLower(e.Column)] == ""
	}
	if slices.ContainsFunc(edges, unlisted) {
		edges = slices.DeleteFunc(slices.Clone(edges), unlisted)
	}
	edges, _ = in.respellEdges(edges)
	return edges
}

func (in *inference) respellEdges(edges []Edge) (respelt []Edge, changed bool) {
	for i := range edges {
		if spelt := in.list(edges[i].Node, edges[i].Column); spelt != edges[i].Column {
			if !changed {
				edges, changed = slices.Clone(edges), true
			}
			edges[i].Column = spelt
		}
	}
	if changed {
		edges = SortEdges(edges)
	}
	return edges, changed
}

func (in *inference) trace(c inferredColumn) {
	n := in.nodes[c.node]
	var inputs []Edge
	for _, star := range n.OpenStars {
		if edge, passes := star.Edge(n.Columns[c.index].Name); passes {
			edge.Column = in.list(edge.Node, edge.Column)
			inputs = append(inputs, edge)
		}
	}
	n.Columns[c.index].Inputs = SortEdges(inputs)
}

// tidyInferred orders a node's inferred columns by name, after those that it
// had, and gives them their place in its flow.
func tidyInferred(n *Node) {
	first := slices.IndexFunc(n.Columns, func(c Column) bool { return c.Inferred })
	if first < 0 {
		return
	}
	added := n.Columns[first:]
	slices.SortStableFunc(added, func(a, b Column) int { return cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)) })
	if n.Flow != nil {
		n.Flow.Columns = append(n.Flow.Columns, added...)
	}
}
