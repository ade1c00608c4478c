package lineage

import (
	"cmp"
	"slices"
	"strings"
)

// Index follows the edges between columns, in either direction. Use it with
// Walk to go further than one step.
type Index struct {
	graph  *Graph
	inputs map[ColumnID][]Edge
	uses   map[ColumnID][]Use
	// structs are the columns that are known to have fields.
	structs map[ColumnID]*Column
}

// Use is an edge together with what it leads to: a column, or a node's rows.
type Use struct {
	Edge
	By ColumnID
}

// From names the column or the rows that the edge leads from.
func (e Edge) From() ColumnID { return ColumnID{e.Node, e.Column} }

// NewIndex indexes every edge of the graph.
func NewIndex(g *Graph) *Index {
	x := &Index{graph: g, inputs: map[ColumnID][]Edge{}, uses: map[ColumnID][]Use{}, structs: map[ColumnID]*Column{}}
	for _, n := range g.Nodes {
		for i := range n.Columns {
			c := &n.Columns[i]
			id := ColumnID{n.ID, c.Name}
			if _, repeated := x.inputs[id]; repeated {
				delete(x.structs, id)
			} else if c.Fields != nil || c.Type.StructFields() != nil {
				x.structs[id] = c
			}
			x.add(id, c.Inputs)
		}
		x.add(ColumnID{Node: n.ID}, n.Rows)
	}
	return x
}

func (x *Index) add(id ColumnID, inputs []Edge) {
	for _, edge := range inputs {
		x.uses[edge.From()] = append(x.uses[edge.From()], Use{edge, id})
	}
	if namesake := x.inputs[id]; namesake != nil {
		inputs = slices.Concat(namesake, inputs)
	}
	x.inputs[id] = inputs
}

// Uses are the edges out of a column or a node's rows. They include the stars
// that pass the column on to an open child which does not list it.
func (x *Index) Uses(id ColumnID) []Use {
	uses := slices.Clip(x.uses[id])
	if id.Column == "" {
		return uses
	}
	for _, child := range x.graph.Children(id.Node) {
		for _, star := range child.OpenStars {
			if edge, passes := star.Edge(id.Column); passes && star.Node == id.Node && star.Column == "" && child.Column(id.Column) == nil {
				uses = append(uses, Use{edge, ColumnID{child.ID, id.Column}})
			}
		}
	}
	return uses
}

// Edge gives the edge into the unlisted column of this name, if the name passes.
func (s OpenStar) Edge(name string) (edge Edge, passes bool) {
	edge = NewEdge(s.Node, cmp.Or(s.Column, name), s.Subtype)
	edge.Guess, edge.Via = s.Guess, s.Via
	return edge, !slices.Contains(s.Except, strings.ToLower(name))
}
