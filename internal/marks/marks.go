// Package marks follows the data of columns that have a tag or a key of meta, such as pii, to wherever it goes.
package marks

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"headwater/lineage"
)

// Of lists the marks in some notes: the tags, and the keys of meta that are not false.
func Of(notes *lineage.Notes) []string {
	marks := slices.Clone(notes.Tags)
	for key, value := range notes.Meta {
		if value != false && value != nil {
			marks = append(marks, key)
		}
	}
	marks = slices.DeleteFunc(marks, func(mark string) bool { return notes.Meta[mark] == false })
	slices.Sort(marks)
	return slices.Compact(marks)
}

// Marks are those of a graph.
type Marks struct {
	graph *lineage.Graph
	// marked are the columns and fields that have each mark, and shed those whose meta says that they lack one.
	marked map[string][]lineage.FieldID
	shed   map[marking]bool
	// doubted holds those of the marked that stand in for another project's, and only may carry the mark.
	doubted map[marking]bool
	// ways is made on first use.
	ways func() *ways
}

type marking struct {
	mark string
	lineage.FieldID
}

// folded is the same for every spelling of the names.
func folded(mark string, id lineage.FieldID) marking {
	return marking{mark, lineage.FieldID{ColumnID: lineage.FoldedID(id.Node, id.Column), Field: strings.ToLower(id.Field)}}
}

// In finds the marks of a graph. A column of another project's model counts as marked if it carries the mark there.
func In(g *lineage.Graph) *Marks {
	m := writtenIn(g)
	isStandIn := func(n *lineage.Node) bool { return n != nil && n.StandIn }
	if g.Neighbours == nil || !slices.ContainsFunc(g.Nodes, isStandIn) {
		return m
	}
	all := Across(g)
	for mark, marked := range all.marked {
		for _, c := range all.Spread(mark, marked, all.policiesOn(mark)) {
			if n := g.Node(c.Node); isStandIn(n) && n.Column(c.Column) != nil {
				m.marked[mark], m.doubted[marking{mark, c.FieldID}] = append(m.marked[mark], c.FieldID), c.Unsure
			}
		}
	}
	return m
}

// Across finds the marks of a graph and of its neighbours, to be followed through all of them.
func Across(g *lineage.Graph) *Marks {
	if !slices.ContainsFunc(g.Neighbours, func(other *lineage.Graph) bool { return len(writtenIn(other).marked) > 0 }) {
		return writtenIn(g)
	}
	return writtenIn(lineage.Combine(g.Root, append([]*lineage.Graph{g}, g.Neighbours...)).Graph)
}

// Graph is the one that the marks are followed in.
func (m *Marks) Graph() *lineage.Graph { return m.graph }

func writtenIn(g *lineage.Graph) *Marks {
	m := &Marks{graph: g, doubted: map[marking]bool{}, shed: map[marking]bool{}, marked: map[string][]lineage.FieldID{}}
	m.ways = sync.OnceValue(func() *ways { return waysIn(g) })
	for _, n := range g.Nodes {
		for i := 0; n.Resource != nil && i < len(n.Resource.Documented); i++ {
			entry := &n.Resource.Documented[i]
			if len(entry.Tags)+len(entry.Meta) == 0 {
				continue
			}
			if id, found := fieldOf(n, entry.Name); found {
				for key, value := range entry.Meta {
					if value == false {
						m.shed[folded(key, id)] = true
					}
				}
				for _, mark := range Of(&entry.Notes) {
					m.marked[mark] = append(m.marked[mark], id)
				}
			}
		}
	}
	return m
}

// fieldOf reads a documented name, which may lead on to a struct's field.
func fieldOf(n *lineage.Node, name string) (_ lineage.FieldID, found bool) {
	column, field := strings.Trim(name, "\"`[]"), ""
	if n.Column(column) == nil && column == name {
		column, field, _ = strings.Cut(name, ".")
	}
	id := columnOf(n, column)
	return lineage.FieldID{ColumnID: id, Field: field}, n.Open || n.Column(column) != nil
}

// columnOf spells a column as its node does, if that lists it.
func columnOf(n *lineage.Node, name string) lineage.ColumnID {
	if c := n.Column(name); c != nil {
		name = c.Name
	}
	return lineage.ColumnID{Node: n.ID, Column: name}
}

// Names lists the marks that some column has.
func (m *Marks) Names() []string { return slices.Sorted(maps.Keys(m.marked)) }

// Marked lists the columns and fields that have a mark of their own.
func (m *Marks) Marked(mark string) []lineage.FieldID { return m.marked[mark] }

// Declared is Marked, with the same columns under the other names that their tables are declared by.
func (m *Marks) Declared(mark string) []lineage.FieldID {
	all := slices.Clone(m.marked[mark])
	for _, id := range m.marked[mark] {
		for _, twin := range m.ways().twins[id.Node] {
			same := lineage.FieldID{ColumnID: columnOf(twin.Node, id.Column), Field: id.Field}
			if !twin.unsure && twin.SameAs != id.Node && twin.Column(id.Column) != nil && !slices.Contains(all, same) {
				all = append(all, same)
			}
		}
	}
	return all
}
