package marks

import (
	"headwater/internal/namesake"
	"headwater/lineage"
)

// ways are those by which data can leave a node.
type ways struct {
	*lineage.Index
	// twins holds for each node the others that are the same table, or may be.
	twins map[string][]twin
	// untraced holds for each node those that may take its data with no edge.
	untraced map[string][]*lineage.Node
}

type twin struct {
	*lineage.Node
	unsure bool
}

func waysIn(g *lineage.Graph) *ways {
	w := &ways{lineage.NewIndex(g), map[string][]twin{}, map[string][]*lineage.Node{}}
	namesakes := namesake.In(g)
	for _, n := range g.Nodes {
		if table := g.Node(n.SameAs); table != nil {
			w.twins[table.ID] = append(w.twins[table.ID], twin{n, false})
			w.twins[n.ID] = append(w.twins[n.ID], twin{table, false})
		}
		for _, table := range namesakes.Of(n) {
			// Two projects may give one name to tables in different warehouses.
			isSame := n.Kind == lineage.Source && table.Kind == lineage.Source && n.Relation == table.Relation &&
				g.MemberAt(n.Path) == g.MemberAt(table.Path)
			w.twins[table.ID] = append(w.twins[table.ID], twin{n, !isSame})
		}
		for _, from := range n.Untraced {
			if takers := w.untraced[from.Node]; len(takers) == 0 || takers[len(takers)-1] != n {
				w.untraced[from.Node] = append(takers, n)
			}
		}
	}
	return w
}
