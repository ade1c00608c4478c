package script

import (
	"slices"
	"strings"

	"headwater/lineage"
	"headwater/resolve"
	"headwater/resolve/catalog"
	"headwater/resolve/sqlname"
	"headwater/resolve/syntax"
)

// entry is a table, view or query of plain SQL: its present columns, and all
// the lineage that statements have given it.
type entry struct {
	*catalog.Entry
	kind  lineage.Kind
	place lineage.Place
	// definers are the statements that create or alter it, in the order of their scripts.
	definers []*task
	// versions are nil unless scripts that are rivals create it.
	versions []version
	// written says that something other than its defining query changes its rows.
	written bool
	// dropped says that some statement drops it.
	dropped bool
	// mirrors says that its rows are another table's, as a view's are.
	mirrors bool
	// reported says that it belongs in the graph.
	reported bool
	// creator is the script that created it last, and writers all that gave it lineage.
	creator *parsedScript
	writers []*parsedScript
	readers []*entry
	// writer is the last statement that gave it lineage.
	writer  *task
	columns []*storedColumn
	open    bool
	order   resolve.Order
	keys    [][]string
	// primary is what its definition says, constraints aside.
	primary resolve.PrimaryKey
	// lost gives the script that dropped or renamed each former column, by its name in lower case.
	lost map[string]*parsedScript
	// constraints are the declarations of those keys that DDL made.
	constraints []syntax.Key
	// snapshot is the present shape as a Table; nil when that has changed.
	snapshot *resolve.Table
	// deep holds the columns' Deep digests by name, as of the snapshot deepOf.
	deep   map[string]uint64
	deepOf *resolve.Table

	status    lineage.Status
	lineage   lineage.Derivation
	parents   []string
	numbering resolve.SetNumbering
	sql       []string
}

// storedColumn is a column of an entry.
type storedColumn struct {
	resolve.Column
	lineage lineage.Column
	// deep is the Deep digest that its defining query gave it.
	deep uint64
	// lastStep holds the edges from result sets, where those are recorded.
	lastStep []lineage.Edge
	// dropped marks one that is gone, and is listed only if something read it first.
	dropped bool
	// unlisted marks one of an open table that is known only from being written.
	unlisted bool
}

// entry gives the state of a table, which starts as what the catalog knows of it.
func (b *batch) entry(listed *catalog.Entry) *entry {
	if e := b.entries[listed.ID]; e != nil {
		return e
	}
	e := &entry{Entry: b.catalog.Add(listed), kind: lineage.Table, open: true, status: lineage.OK}
	if e.Table != nil {
		e.open = e.Table.Open
		for _, c := range e.Table.Columns {
			e.columns = append(e.columns, &storedColumn{Column: c})
		}
	}
	b.entries[e.ID] = e
	return e
}

func (e *entry) table() *resolve.Table {
	if e.snapshot != nil {
		return e.snapshot
	}
	t := &resolve.Table{Node: e.ID, Open: e.open, Order: e.order, Primary: e.primary}
	if len(e.constraints) > 0 && e.primary == resolve.NoPrimaryKey {
		t.Primary = resolve.PrimaryKeyListed
	}
	for _, c := range e.columns {
		if c.dropped || c.unlisted {
			continue
		}
		column := c.Column
		// Once other statements write to it, its defining query no longer says what it holds.
		if e.written {
			column.Determinants, column.RowNumber = nil, false
		}
		t.Columns = append(t.Columns, column)
	}
	e.snapshot = t.WithKeys(e.keys)
	return e.snapshot
}

// deepDigest gives that of a column, or with no name of the rows. It is 0 unless one query says what the table holds.
func (e *entry) deepDigest(column string) uint64 {
	switch {
	case e.written:
		return 0
	case column == "":
		return e.lineage.RowsDigest.Deep
	}
	if e.deepOf != e.table() {
		e.deep, e.deepOf = make(map[string]uint64, len(e.columns)), e.table()
		for _, c := range e.columns {
			if !c.dropped {
				e.deep[c.Name] = c.deep
			}
		}
	}
	return e.deep[column]
}

func (e *entry) column(name sqlname.Label) *storedColumn {
	for _, c := range e.columns {
		if !c.dropped && c.Label.Matches(name) {
			return c
		}
	}
	return nil
}

// absorb adds one statement's lineage, whose columns go to those of the same names.
func (e *entry) absorb(d *lineage.Derivation, parents []resolve.Parent, status lineage.Status) {
	byName := make(map[string]*storedColumn, len(e.columns))
	for _, c := range e.columns {
		if !c.dropped {
			byName[strings.ToLower(c.Name)] = c
		}
	}
	for _, c := range e.columns {
		if !c.dropped {
			byName[c.Name] = c
		}
	}
	for i, written := range d.Columns {
		c := byName[written.Name]
		if c == nil {
			c = byName[strings.ToLower(written.Name)]
		}
		if c == nil {
			c = e.addUnlisted(written.Name)
			byName[c.Label.Lower] = c
		}
		if c.lineage.Fields == nil && written.Fields == nil {
			c.lineage.Inputs = append(c.lineage.Inputs, written.Inputs...)
		} else {
			c.lineage.AddInputs(&written)
		}
		c.lineage.Definitions = append(c.lineage.Definitions, written.Definitions...)
		c.lineage.Digest = combined(c.lineage.Digest, written.Digest)
		if d.Flow != nil {
			c.lastStep = append(c.lastStep, d.Flow.Columns[i].Inputs...)
		}
	}
	all := &e.lineage
	all.Rows, all.Reads = append(all.Rows, d.Rows...), append(all.Reads, d.Reads...)
	all.Joins, all.OpenStars = append(all.Joins, d.Joins...), append(all.OpenStars, d.OpenStars...)
	all.RowsDigest, all.StarsDigest = combined(all.RowsDigest, d.RowsDigest), combined(all.StarsDigest, d.StarsDigest)
	if d.Flow != nil {
		if all.Flow == nil {
			all.Flow = &lineage.Flow{}
		}
		all.Flow.Sets, all.Flow.Rows = append(all.Flow.Sets, d.Flow.Sets...), append(all.Flow.Rows, d.Flow.Rows...)
	}
	for _, parent := range parents {
		e.parents = append(e.parents, parent.Node)
	}
	e.worsen(status)
}

// passOnUnlisted lists the columns that an open table is known to have, from being written, on whatever takes its star.
func passOnUnlisted(entries []*entry) {
	type known struct {
		owner *entry
		name  string
	}
	var pending []known
	for _, e := range entries {
		for _, c := range e.columns {
			if c.unlisted && !c.dropped {
				pending = append(pending, known{e, c.Name})
			}
		}
	}
	for i := 0; i < len(pending); i++ {
		owner, name := pending[i].owner, pending[i].name
		for _, reader := range owner.readers {
			passes := slices.ContainsFunc(reader.lineage.OpenStars, func(p lineage.OpenStar) bool {
				_, passes := p.Edge(name)
				return passes && p.Node == owner.ID && p.Column == ""
			})
			if passes && reader.open && !slices.ContainsFunc(reader.columns, func(c *storedColumn) bool { return strings.EqualFold(c.Name, name) }) {
				reader.addUnlisted(name)
				pending = append(pending, known{reader, name})
			}
		}
	}
}

func (e *entry) addUnlisted(name string) *storedColumn {
	c := &storedColumn{Column: resolve.NewColumn(sqlname.AnyCase(name), nil), unlisted: true}
	e.columns = append(e.columns, c)
	return c
}

func combined(a, b lineage.Digest) lineage.Digest {
	if a == (lineage.Digest{}) {
		return b
	}
	return a.Then(b)
}

func (e *entry) worsen(status lineage.Status) {
	if e.status == lineage.OK || status == lineage.Failed {
		e.status = status
	}
	if status == lineage.Failed {
		e.makeOpen()
	}
}

func (e *entry) makeOpen() {
	e.open, e.order, e.snapshot = true, resolve.Order{}, nil
	for _, v := range e.versions {
		v.shape.makeOpen()
	}
}

// eachEdge visits every list of edges that the entry holds.
func (e *entry) eachEdge(visit func([]lineage.Edge)) {
	inPlace := func(edges []lineage.Edge) []lineage.Edge {
		visit(edges)
		return edges
	}
	for _, c := range e.columns {
		visit(c.lineage.Inputs)
		visit(c.lastStep)
		lineage.RewriteFields(c.lineage.Fields, inPlace)
	}
	visit(e.lineage.Rows)
	if e.lineage.Flow != nil {
		e.lineage.Flow.Rewrite(inPlace)
	}
}

// mentions reports whether the entry's lineage names a node's column, or with no name any part of that node.
func (e *entry) mentions(node, column string) (found bool) {
	is := func(n, c string) bool { return n == node && (column == "" || c == column) }
	e.eachEdge(func(edges []lineage.Edge) {
		found = found || slices.ContainsFunc(edges, func(edge lineage.Edge) bool { return is(edge.Node, edge.Column) })
	})
	return found || slices.ContainsFunc(e.lineage.Reads, func(r lineage.Read) bool { return is(r.Node, r.Column) })
}

// renameInput follows a parent's column to its new name.
func (e *entry) renameInput(node, from, to string) {
	e.eachEdge(func(edges []lineage.Edge) {
		for i := range edges {
			if edges[i].Node == node && strings.EqualFold(edges[i].Column, from) {
				edges[i].Column = to
			}
		}
	})
	for i, read := range e.lineage.Reads {
		if read.Node == node && strings.EqualFold(read.Column, from) {
			e.lineage.Reads[i].Column = to
		}
	}
}

func (e *entry) node() *lineage.Node {
	n := &lineage.Node{
		ID: e.ID, Kind: e.kind, Name: e.Title, Path: e.place.Path, Line: e.place.Line, Status: e.status,
		DependsOn: e.parents, Derivation: e.lineage, SQL: strings.Join(e.sql, ";\n\n"),
	}
	if e.kind != lineage.Query {
		n.Relation = e.Title
	}
	n.Open, n.Keys, n.Rows, n.Reads = e.open, e.table().Keys, lineage.SortEdges(n.Rows), lineage.SortReads(n.Reads)
	e.lineage.Rows, e.lineage.Reads = n.Rows, n.Reads
	for _, c := range e.columns {
		if c.dropped && (e.column(c.Label) != nil || !slices.ContainsFunc(e.readers, func(reader *entry) bool { return reader.mentions(e.ID, c.Name) })) {
			continue
		}
		for _, star := range n.OpenStars {
			if edge, passes := star.Edge(c.Name); passes && c.unlisted {
				c.lineage.Inputs, c.lastStep = append(c.lineage.Inputs, edge), append(c.lastStep, edge)
			}
		}
		c.lineage.Inputs = lineage.SortEdges(c.lineage.Inputs)
		column := c.lineage
		column.Name, column.DataType, column.Type = c.Name, c.Type.String(), c.Type
		if !lineage.FieldsFit(column.Fields, c.Type) {
			column.Fields = nil
		}
		n.Columns = append(n.Columns, column)
		if n.Flow != nil {
			column.Inputs, column.Fields = lineage.SortEdges(c.lastStep), nil
			n.Flow.Columns = append(n.Flow.Columns, column)
		}
	}
	// To be the target of an UPDATE is not yet to depend on oneself.
	if slices.Contains(n.DependsOn, e.ID) && !e.usesItself() {
		n.DependsOn = slices.DeleteFunc(n.DependsOn, func(id string) bool { return id == e.ID })
		if n.Flow != nil {
			n.Flow.Rewrite(func(edges []lineage.Edge) []lineage.Edge {
				return slices.DeleteFunc(edges, func(edge lineage.Edge) bool { return edge.Node == e.ID })
			})
		}
	}
	return n
}

func (e *entry) usesItself() bool {
	self := func(edge lineage.Edge) bool { return edge.Node == e.ID }
	return slices.ContainsFunc(e.lineage.Rows, self) ||
		slices.ContainsFunc(e.lineage.OpenStars, func(p lineage.OpenStar) bool { return p.Node == e.ID }) ||
		slices.ContainsFunc(e.lineage.Reads, func(r lineage.Read) bool { return r.Node == e.ID }) ||
		slices.ContainsFunc(e.columns, func(c *storedColumn) bool { return slices.ContainsFunc(c.lineage.Inputs, self) })
}
