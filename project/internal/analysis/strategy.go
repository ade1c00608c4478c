package analysis

import (
	"slices"

	"headwater/lineage"
	"headwater/template"
	"headwater/template/dbt"
)

var strategyCause = template.Cause{
	Code: string(lineage.CodeDynamicSQL), Message: "the project's own incremental strategy cannot be followed in full", Hint: "compute the columns in the model's SQL",
}

// followOwnStrategy adds what a project's own incremental strategy writes, beyond each new row as it is.
func (a *analysis) followOwnStrategy() {
	r := a.env.ExecuteStrategy(&a.node.Node, dbt.Run{Manifest: warehouse{a}, Warehouse: warehouse{a}})
	if r == nil {
		return
	}
	rendered := Rendered{r, func(template.Range) lineage.Place { return a.node.Place }}
	s, unread := statements{analysis: a}, r.Err != nil || len(r.Doubts) > 0 || r.CallsProjectsUnknown()
	var ran []executed
	for _, q := range r.Queries {
		ran = append(ran, a.queryOf(rendered, q, ""))
	}
	if r.Err == nil {
		ran = append(ran, executed{Text: rendered.SQL(a.node.Place.Path)})
	}
	for _, x := range ran {
		found := s.bind(x, &r.Printed)
		for _, w := range found.writes {
			if w = a.withoutOwnCopies(w); w.hasEdges() {
				a.addWrite(w, lineage.ViaIncremental)
			}
		}
		if unread = unread || found.unread; found.reshapes {
			a.distrust(strategyCause)
			return
		}
	}
	if unread {
		a.qualify(strategyCause)
	}
}

// withoutOwnCopies drops the edges that every strategy has: the new rows are matched with the old, and copied.
func (a *analysis) withoutOwnCopies(w ownWrite) ownWrite {
	own := a.node.ID
	w.Rows = slices.DeleteFunc(w.Rows, func(e lineage.Edge) bool { return e.Node == own })
	w.Reads = slices.DeleteFunc(w.Reads, func(read lineage.Read) bool { return read.Node == own })
	for i := range w.Columns {
		c := &w.Columns[i]
		c.Inputs = slices.DeleteFunc(c.Inputs, func(e lineage.Edge) bool {
			return e.Node == own && e.Subtype == lineage.Identity && a.out.Column(e.Column) == a.out.Column(c.Name)
		})
	}
	return w
}
