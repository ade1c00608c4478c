package analysis

import (
	"slices"

	"headwater/lineage"
	"headwater/template/dbt"
)

// keepSQL keeps a render as the node's SQL, as that may be shown. The render may be nil.
func (a *analysis) keepSQL(r *dbt.Rendering) {
	if r == nil || r.Err != nil {
		return
	}
	a.out.SQL = r.Masks.Apply(r.Text)
	for _, parent := range r.Printed.Referenced() {
		a.keepInlined(parent)
	}
}

func (a *analysis) keepInlined(parent *dbt.Node) {
	inlined := lineage.Inlined{Node: parent.ID, Name: parent.CTEName()}
	if inlined.Name != "" && parent.ID != a.node.ID && !slices.Contains(a.out.Inlined, inlined) {
		a.out.Inlined = append(a.out.Inlined, inlined)
	}
}

// keepTestSQL keeps the query that a generic test runs.
func (a *analysis) keepTestSQL() {
	test := a.node.Resource.Test
	target := a.testTarget()
	a.keepInlined(target)
	a.keepSQL(a.env.CompileTest(test.Name, a.node.Arguments, target, &a.node.Node, dbt.Run{Manifest: warehouse{a}, Warehouse: warehouse{a}}))
}
