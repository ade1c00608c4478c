package site

import (
	"slices"

	"headwater/internal/trace"
	"headwater/lineage"
)

// fieldPaths let the page follow a value into a struct and out again, as a trace does, without meeting its other fields.
type fieldPaths struct {
	// Fields are those that a path from some column meets. Their slots follow those of all the nodes.
	Fields []field `json:"fields"`
	// Inputs and Uses hold the edges of each field, and stand in for the index's edges of each column that has one to a field.
	Inputs []int `json:"inputs"`
	Uses   []int `json:"uses"`
}

type field struct {
	// Column is the slot of the column that holds it.
	Column int    `json:"column"`
	Path   string `json:"path"`
}

func newFieldPaths(g *lineage.Graph, numbers *numbering) fieldPaths {
	var wholes []lineage.FieldID
	for _, n := range g.Nodes {
		wholes = append(wholes, lineage.FieldID{ColumnID: lineage.ColumnID{Node: n.ID}})
		for _, c := range n.Columns {
			wholes = append(wholes, lineage.FieldID{ColumnID: lineage.ColumnID{Node: n.ID, Column: c.Name}})
		}
	}
	f := fieldNumbering{numbers: numbers, fields: []field{}, slots: map[lineage.FieldID]int{}}
	links := trace.LinksIn(g)
	inputs := f.edges(wholes, links.Inputs, func(l lineage.FieldLink) lineage.FieldID { return l.From })
	uses := f.edges(wholes, links.Uses, func(l lineage.FieldLink) lineage.FieldID { return l.To })
	return fieldPaths{f.fields, inputs, uses}
}

// fieldNumbering gives slots to fields as they are met.
type fieldNumbering struct {
	numbers *numbering
	fields  []field
	slots   map[lineage.FieldID]int
}

func (f *fieldNumbering) slot(id lineage.FieldID) (slot int, ok bool) {
	column, ok := f.numbers.slot(id.ColumnID)
	if !ok || id.Field == "" {
		return column, ok
	}
	if _, met := f.slots[id]; !met {
		f.slots[id] = f.numbers.next + len(f.fields)
		f.fields = append(f.fields, field{column, id.Field})
	}
	return f.slots[id], true
}

// edges walks in one direction from every whole, and keeps the links of each step that is or meets a field.
func (f *fieldNumbering) edges(wholes []lineage.FieldID, linksOf func(lineage.FieldID) []lineage.FieldLink, end func(lineage.FieldLink) lineage.FieldID) []int {
	flat := []int{}
	lineage.Walk(wholes, lineage.Unlimited, func(step lineage.FieldID, reach func(lineage.FieldID)) {
		links := linksOf(step)
		if !slices.ContainsFunc(links, func(l lineage.FieldLink) bool { return l.From.Field != "" || l.To.Field != "" }) {
			return
		}
		for _, l := range links {
			to, hasTo := f.slot(l.To)
			from, hasFrom := f.slot(l.From)
			if hasTo && hasFrom {
				flat = appendEdge(flat, to, from, l.Edge)
				reach(end(l))
			}
		}
	})
	return flat
}
