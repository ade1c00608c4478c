package lineage

import (
	"slices"
	"strings"
)

// AlsoFilledBy gives the derivation with the edges of another way in which the node
// is filled. The columns stay as they are, and neither derivation is changed.
func (d Derivation) AlsoFilledBy(other *Derivation, via Via) Derivation {
	if d.Flow != nil {
		d.Flow = new(*d.Flow)
		d.Flow.Columns = slices.Clone(d.Flow.Columns)
	}
	if added := edgesNotIn(d.Rows, other.Rows, via); added != nil {
		if d.Rows = SortEdges(slices.Concat(d.Rows, added)); d.Flow != nil {
			d.Flow.Rows = SortEdges(slices.Concat(d.Flow.Rows, added))
		}
	}
	d.Prerequisites = append(slices.Clip(d.Prerequisites), other.Prerequisites...)
	// A branch that differs only in its conditions has the very same columns.
	if len(d.Columns) > 0 && len(other.Columns) > 0 && &d.Columns[0] == &other.Columns[0] {
		return d
	}
	copied := false
	for i, from := range other.Columns {
		at := i
		if at >= len(d.Columns) || d.Columns[at].Name != from.Name {
			at = slices.IndexFunc(d.Columns, func(c Column) bool { return strings.EqualFold(c.Name, from.Name) })
		}
		if at < 0 {
			continue
		}
		added := edgesNotIn(d.Columns[at].Inputs, from.Inputs, via)
		// The same inputs may be packed into other fields.
		if added == nil && d.Columns[at].Fields == nil {
			continue
		}
		if !copied {
			d.Columns, copied = slices.Clone(d.Columns), true
		}
		c := &d.Columns[at]
		// An edge that the column has already keeps its own mark.
		marked := func(edges []Edge) []Edge { return edgesNotIn(nil, edges, via) }
		c.AddInputs(&Column{Inputs: marked(from.Inputs), Fields: RewriteFields(from.Fields, marked)})
		c.Definitions = slices.Clip(c.Definitions)
		for _, definition := range from.Definitions {
			if !slices.Contains(c.Definitions, definition) {
				c.Definitions = append(c.Definitions, definition)
			}
		}
		if d.Flow != nil && at < len(d.Flow.Columns) {
			d.Flow.Columns[at].Inputs = SortEdges(slices.Concat(d.Flow.Columns[at].Inputs, added))
		}
	}
	return d
}
