// Package inherit carries a column's description along its lineage. One passes
// only where a column is certainly its ancestor, under the same or another name.
package inherit

import (
	"slices"
	"strings"

	"headwater/lineage"
)

// Notes holds what is known of each column of a graph.
type Notes map[lineage.ColumnID]*Note

// Note is what was written about a column, or about those that it comes from.
type Note struct {
	// Entry is the column's own entry in YAML, if it has one.
	Entry *lineage.DocumentedColumn
	// Description is nil if the column has none and inherits none.
	Description *Description
	// Withheld says that the column would inherit a description if its node's lineage were exact.
	Withheld bool
}

// Description is a column's description, and the column that it was written on.
type Description struct {
	// Text is rendered; Raw is as written, with its doc() calls.
	Text, Raw string
	Origin    lineage.ColumnID
}

// Of works out the notes of every column. The graph should be whole, and from a scan for detail.
func Of(g *lineage.Graph) Notes {
	notes := Notes{}
	for _, n := range g.Topological() {
		notes.addOwn(n)
		for _, c := range n.Columns {
			notes.inheritDescription(n, c)
		}
	}
	return notes
}

// At gives a column's note, which is empty if nothing is known.
func (notes Notes) At(node, column string) Note {
	if note := notes[lineage.ColumnID{Node: node, Column: column}]; note != nil {
		return *note
	}
	return Note{}
}

func (notes Notes) edit(id lineage.ColumnID) *Note {
	if notes[id] == nil {
		notes[id] = &Note{}
	}
	return notes[id]
}

// NameOf gives the name of the column that a YAML entry describes, as its node spells it if it has that column.
func NameOf(n *lineage.Node, entry string) string {
	for _, name := range []string{entry, strings.Trim(entry, "\"`[]")} {
		if c := n.Column(name); c != nil {
			return c.Name
		}
	}
	return entry
}

func (notes Notes) addOwn(n *lineage.Node) {
	if n.Resource == nil {
		return
	}
	for i := range n.Resource.Documented {
		entry := &n.Resource.Documented[i]
		id := lineage.ColumnID{Node: n.ID, Column: NameOf(n, entry.Name)}
		note := notes.edit(id)
		note.Entry = entry
		if strings.TrimSpace(entry.RawDescription) != "" {
			note.Description = &Description{entry.Description, entry.RawDescription, id}
		}
	}
}

func (notes Notes) inheritDescription(n *lineage.Node, c lineage.Column) {
	id := lineage.ColumnID{Node: n.ID, Column: c.Name}
	description := notes.agreed(id, c.Inputs)
	switch {
	case description == nil || isComputed(c) || notes.At(n.ID, c.Name).Description != nil:
	case n.Status != lineage.OK:
		notes.edit(id).Withheld = true
	default:
		notes.edit(id).Description = description
	}
}

// DescriptionOf gives the description that Of would give one column, or nil. It looks at that column's ancestors alone.
func DescriptionOf(g *lineage.Graph, column lineage.ColumnID) *Description {
	notes, added, visited := Notes{}, map[string]bool{}, map[lineage.ColumnID]bool{}
	var visit func(lineage.ColumnID)
	visit = func(id lineage.ColumnID) {
		n := g.Node(id.Node)
		if n == nil || visited[id] {
			return
		}
		if visited[id] = true; !added[n.ID] {
			added[n.ID] = true
			notes.addOwn(n)
		}
		if c := n.Column(id.Column); c != nil && notes.At(id.Node, id.Column).Description == nil && !isComputed(*c) {
			for _, edge := range c.Inputs {
				visit(edge.From())
			}
			notes.inheritDescription(n, *c)
		}
	}
	visit(column)
	return notes.At(column.Node, column.Column).Description
}

// agreed gives the description that all of a column's inputs have, if each is passed on as it is.
func (notes Notes) agreed(id lineage.ColumnID, inputs []lineage.Edge) *Description {
	var first *Description
	for _, edge := range inputs {
		if edge.Subtype != lineage.Identity || edge.Field != "" || edge.Guess {
			return nil
		}
		if edge.From() == id {
			continue
		}
		next := notes.At(edge.Node, edge.Column).Description
		if next == nil || first != nil && strings.TrimSpace(first.Text) != strings.TrimSpace(next.Text) {
			return nil
		}
		if first == nil {
			first = next
		}
	}
	return first
}

// isComputed finds a literal or a call in one branch of a union, which leaves no trace among a column's edges.
func isComputed(c lineage.Column) bool {
	return slices.ContainsFunc(c.Definitions, func(d lineage.Definition) bool { return d.Computed })
}
