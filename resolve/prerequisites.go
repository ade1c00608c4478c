package resolve

import (
	"slices"

	"headwater/lineage"
)

// prerequisites finds what the outputs and the rows need beyond their edges. It takes a binding
// with detail, in which each item of a select list has a vertex of its own.
func (b *binder) prerequisites(out *relation, d *lineage.Derivation, node string) (found []lineage.Prerequisite) {
	// An output is written where it was last named, which under a star or a union is further in.
	writes := map[*vertex][]string{}
	for i, c := range out.columns {
		b.visitAll(c.v, func(v *vertex) bool {
			if v.node == "" {
				writes[v] = append(writes[v], d.Columns[i].Name)
			}
			return v.copied
		})
	}
	add := func(of string, from *vertex, edges []lineage.Edge) {
		shown := make(map[lineage.ColumnID]bool, len(edges))
		for _, e := range edges {
			shown[e.From()] = true
		}
		b.visitAll(from, func(v *vertex) bool {
			for _, name := range writes[v] {
				if name != of {
					found = append(found, lineage.Prerequisite{Of: of, ColumnID: lineage.ColumnID{Node: node, Column: name}})
				}
			}
			if leaf := (lineage.ColumnID{Node: v.node, Column: v.name}); v.name != "" && v.node != "" && !shown[leaf] {
				found = append(found, lineage.Prerequisite{Of: of, ColumnID: leaf})
			}
			return true
		})
	}
	for i, c := range out.columns {
		add(d.Columns[i].Name, c.v, d.Columns[i].Inputs)
	}
	rows := &vertex{}
	rows.link(out.rows, asIdentity)
	// Without one of these, a position would stand for another item.
	for _, v := range b.counted {
		rows.link(v, asIdentity)
	}
	add("", rows, d.Rows)
	return slices.Clip(found)
}

// visitAll visits once each vertex that links lead to, whether or not the path would make an edge.
func (b *binder) visitAll(from *vertex, goesOn func(*vertex) bool) {
	b.walker.begin()
	for pending := []*vertex{from}; len(pending) > 0; {
		v := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; b.walker.first(v) && goesOn(v) {
			for _, l := range v.links {
				pending = append(pending, l.from)
			}
		}
	}
}
