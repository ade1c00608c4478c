package site

import (
	"slices"

	"headwater/internal/docs/content"
	"headwater/lineage"
)

// numbering gives a number, its slot, to each thing that an edge can join: for
// each node in turn, to its rows and then to its columns.
type numbering struct {
	slots map[lineage.ColumnID]int
	next  int
	// outer numbers the nodes, where this numbers one node's result sets.
	outer *numbering
}

func number(b *content.Documentation) *numbering {
	n := &numbering{slots: map[lineage.ColumnID]int{}}
	for _, p := range b.Pages {
		n.add(p.Node.ID, "")
		for _, c := range p.Columns {
			n.add(p.Node.ID, c.Name)
		}
	}
	return n
}

func (n *numbering) extended() *numbering {
	return &numbering{slots: map[lineage.ColumnID]int{}, next: n.next, outer: n}
}

func (n *numbering) add(node, column string) {
	id := lineage.ColumnID{Node: node, Column: column}
	if _, taken := n.slots[id]; !taken {
		n.slots[id] = n.next
	}
	n.next++
}

func (n *numbering) slot(id lineage.ColumnID) (slot int, ok bool) {
	if slot, ok = n.slots[id]; !ok && n.outer != nil {
		return n.outer.slot(id)
	}
	return slot, ok
}

// rows gives the first slot of a node or a result set.
func (n *numbering) rows(node string) int {
	slot, _ := n.slot(lineage.ColumnID{Node: node})
	return slot
}

// subtypes are numbered by their place here.
var subtypes = []lineage.Subtype{
	lineage.Identity, lineage.Transformation, lineage.Aggregation, lineage.Conditional, lineage.Window,
	lineage.Sort, lineage.Filter, lineage.JoinKey, lineage.GroupBy, lineage.RowCount,
}

// appendEdges adds the edges into a slot, but for those from a node that has no page.
func (n *numbering) appendEdges(flat []int, to int, edges []lineage.Edge) []int {
	for _, edge := range edges {
		if from, ok := n.slot(edge.From()); ok {
			flat = appendEdge(flat, to, from, edge)
		}
	}
	return flat
}

// appendEdge adds three numbers: the slot led to, the one led from, and twice the subtype, plus one for a guess.
func appendEdge(flat []int, to, from int, edge lineage.Edge) []int {
	how := 2 * slices.Index(subtypes, edge.Subtype)
	if edge.Guess {
		how++
	}
	// Edges that differ only in the field they read are one edge here.
	if triple := []int{to, from, how}; !slices.Equal(flat[max(len(flat)-3, 0):], triple) {
		flat = append(flat, triple...)
	}
	return flat
}
