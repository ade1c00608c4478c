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
	for _, star := range other.OpenStars {
		isSame := func(s OpenStar) bool {
			return s.Node == star.Node && s.Column == star.Column && slices.Equal(s.Except, star.Except)
		}
		if star.Via = via; d.Open && !slices.ContainsFunc(d.OpenStars, isSame) {
			d.OpenStars = append(slices.Clip(d.OpenStars), star)
		}
	}
	copied := false
	for i, from := range other.withStarred(d.Columns) {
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

// withStarred gives the columns, and then those of some others that only a star can give.
func (d *Derivation) withStarred(others []Column) []Column {
	if len(d.OpenStars) == 0 {
		return d.Columns
	}
	all, find := slices.Clip(d.Columns), d.ColumnFinder()
	for _, c := range others {
		if find(c.Name) == nil {
			all = append(all, Column{Name: c.Name, Inputs: d.PassedOn(c.Name)})
		}
	}
	return all
}

// PassedOn gives the edges into a column that an open node does not list.
func (d *Derivation) PassedOn(name string) (edges []Edge) {
	for _, star := range d.OpenStars {
		if edge, passes := star.Edge(name); passes {
			edges = append(edges, edge)
		}
	}
	return SortEdges(edges)
}

// Origins lists the columns whose data the node holds. One with no Column stands for all of that node's.
func (d *Derivation) Origins() (origins []ColumnID) {
	for _, c := range d.Columns {
		for _, e := range c.Inputs {
			if e.Type == Direct {
				origins = append(origins, e.From())
			}
		}
	}
	for _, star := range d.OpenStars {
		origins = append(origins, ColumnID{star.Node, star.Column})
	}
	return origins
}
