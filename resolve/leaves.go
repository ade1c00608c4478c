package resolve

import (
	"cmp"
	"slices"
	"strings"

	"headwater/lineage"
	"headwater/resolve/syntax"
)

// readTable is a table that a statement reads.
type readTable struct {
	*Table
	leaves *relation
	// parent is its position among the statement's parents.
	parent int
	// title is what the SQL first calls it.
	title string
}

// namedTable gives the leaves of the table that a name stands for.
func (b *binder) namedTable(name syntax.TableName, at syntax.Span) *relation {
	match := b.find(name)
	b.reportMatch(match, name)
	b.noteUse(name[len(name)-1], b.ofNode(match.Table.Node, ""))
	r := b.leavesOf(match.Table, name[len(name)-1].Text, at)
	if parent := &b.parents[b.tables[match.Table.Node].parent]; parent.Name == "" || match.Name != "" && match.Name < parent.Name {
		parent.Name = match.Name
	}
	return r
}

// reportMatch reports what is wrong or unsure about the table that a name was taken for.
func (b *binder) reportMatch(match Match, name syntax.TableName) {
	at := syntax.Span{Start: name[0].Start, End: name[len(name)-1].End}
	if match.Cycle != "" {
		b.fail(lineage.CodeCycle, at, match.Name, "%s", match.Cycle)
	}
	if match.Guess != "" {
		b.raise(&doubt{at, lineage.CodeAmbiguousTable, match.Guess})
	}
}

// leavesOf gives the relation of a table that the statement reads, and notes it as a parent.
func (b *binder) leavesOf(table *Table, written string, at syntax.Span) *relation {
	r := b.tables[table.Node].leaves
	if r == nil {
		r = b.leaves(table, written)
		for i := range table.Columns {
			if table.Columns[i].Invisible {
				r.invisible = append(r.invisible, r.columns[i])
			}
		}
		if r.invisible != nil {
			r.columns = slices.DeleteFunc(r.columns, func(c *column) bool { return slices.Contains(r.invisible, c) })
		}
		r.bases = 1 << (len(b.tables) % 64)
		b.tables[table.Node] = readTable{table, r, len(b.parents), written}
		b.parents = append(b.parents, Parent{Node: table.Node, Place: b.place(at)})
	}
	return r
}

// leaves gives a table as a relation whose vertices end every path.
func (b *binder) leaves(t *Table, written string) *relation {
	self := hashText(t.Node)
	leaf := func(c *column, v *vertex, name label) *column {
		v.node, v.name = t.Node, name.Text
		c.label, c.traits, c.v = name, computed(b.leafDigest(lineage.Mix(self, hashText(name.Lower)), v)), v
		c.referent = b.ofNode(t.Node, name.Text)
		return c
	}
	r := b.relations.Put(relation{columns: b.columnLists.Take(len(t.Columns)), rows: b.vertices.Put(vertex{node: t.Node}), grain: t})
	r.rowsDigest = b.leafDigest(self, r.rows)
	r.tables = r.rowsDigest
	columns, vertices := b.columns.Take(len(t.Columns)), b.vertices.Take(len(t.Columns))
	for i := range t.Columns {
		r.columns[i] = leaf(&columns[i], &vertices[i], t.Columns[i].Label)
		r.columns[i].typ = t.Columns[i].Type
	}
	if t.Open {
		r.open = &openness{head: t.Order.Head, tail: t.Order.Tail, layout: cmp.Or(t.Order.Layout, self), table: strings.Clone(written)}
		r.open.infer = func(name label, _ syntax.Span) *column {
			return leaf(b.columns.New(), b.vertices.New(), name.Detached())
		}
	}
	return r
}

// file gives a file or a stage as a table of that name.
func (b *binder) file(location string, at syntax.Span) *relation {
	name := syntax.Ident{Span: at, Text: location, Form: syntax.Form{Quoted: true, Placeholder: syntax.HasPlaceholder(location)}}
	if !name.Placeholder {
		// An address may hold a signature.
		name.Text = b.text.shownValue(location, at)
	}
	return b.namedTable(syntax.TableName{name}, at)
}
