package trace

import (
	"slices"

	"headwater/lineage"
)

// Links are the steps that a trace can take between columns and fields. Besides the graph's edges, one leads
// from each column of a table to the like-named column of a source or a hard-coded name that stands for it.
type Links struct {
	graph *lineage.Graph
	index *lineage.Index
}

// LinksIn indexes a graph.
func LinksIn(g *lineage.Graph) Links { return Links{g, lineage.NewIndex(g)} }

// Inputs lead into a step.
func (l Links) Inputs(of lineage.FieldID) []lineage.FieldLink {
	links := slices.Clip(l.index.FieldInputs(of))
	for _, edge := range SameTableEdges(l.graph, of.ColumnID) {
		links = append(links, lineage.FieldLink{Edge: edge, From: lineage.FieldID{ColumnID: edge.From(), Field: of.Field}, To: of})
	}
	return links
}

// Uses lead out of a step.
func (l Links) Uses(of lineage.FieldID) []lineage.FieldLink {
	links := slices.Clip(l.index.FieldUses(of))
	for _, alias := range l.graph.Aliases(of.Node) {
		if c := alias.Column(of.Column); c != nil {
			to := lineage.FieldID{ColumnID: lineage.ColumnID{Node: alias.ID, Column: c.Name}, Field: of.Field}
			links = append(links, lineage.FieldLink{Edge: lineage.NewEdge(of.Node, of.Column, lineage.Identity), From: of, To: to})
		}
	}
	return links
}

// SameTableEdges gives the edge into a column from the node that its own stands for, if both list the column.
func SameTableEdges(g *lineage.Graph, id lineage.ColumnID) []lineage.Edge {
	n := g.Node(id.Node)
	table := g.Node(n.SameAs)
	if table == nil || n.Column(id.Column) == nil || table.Column(id.Column) == nil {
		return nil
	}
	return []lineage.Edge{lineage.NewEdge(table.ID, table.Column(id.Column).Name, lineage.Identity)}
}

// Parents are the other nodes that one depends on, and the node that it stands for.
func Parents(n *lineage.Node) []string {
	if n.SameAs == "" || slices.Contains(n.DependsOn, n.SameAs) {
		return n.Parents()
	}
	return append(slices.Clip(n.Parents()), n.SameAs)
}
