package marks

import (
	"slices"

	"headwater/lineage"
)

// MayHold gives the nodes that may hold the data of some carriers in columns which no edge shows, each with the reason.
func (m *Marks) MayHold(carriers []*Carrier) map[string]string {
	var pending []string
	holds, reasons := map[lineage.ColumnID]bool{}, map[string]string{}
	for _, c := range carriers {
		if whole := (lineage.ColumnID{Node: c.Node}); !holds[whole] {
			holds[whole], pending = true, append(pending, c.Node)
		}
		holds[lineage.FoldedID(c.Node, c.Column)] = true
	}
	add := func(n *lineage.Node, reason string) {
		if reason != "" && reasons[n.ID] == "" && !n.Kind.IsTest() {
			reasons[n.ID], pending = reason, append(pending, n.ID)
		}
	}
	for ; len(pending) > 0; pending = pending[1:] {
		id := pending[0]
		isFromHere := func(c lineage.ColumnID) bool { return c.Node == id }
		for _, child := range m.graph.Children(id) {
			switch {
			case child.Kind == lineage.Exposure:
				add(child, "an exposure does not say which columns it uses")
			case isInexact(child):
				add(child, "the lineage of "+child.Name+" is not exact")
			case reasons[id] != "" && slices.ContainsFunc(child.Origins(), isFromHere):
				add(child, reasons[id])
			}
		}
		for _, twin := range m.ways().twins[id] {
			add(twin.Node, reasons[id])
		}
		for _, taker := range m.ways().untraced[id] {
			if slices.ContainsFunc(taker.Untraced, func(c lineage.ColumnID) bool {
				return isFromHere(c) && (reasons[id] != "" || holds[lineage.FoldedID(id, c.Column)])
			}) {
				add(taker, "a hook or a template's query may take it from "+m.graph.Node(id).Name+" to "+taker.Name)
			}
		}
	}
	return reasons
}

func isInexact(n *lineage.Node) bool {
	return n.Status != lineage.OK || n.Open && len(n.OpenStars) == 0 && n.Kind != lineage.Source && !n.Kind.IsSemantic()
}
