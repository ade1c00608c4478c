package script

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"headwater/lineage"
	"headwater/resolve"
	"headwater/resolve/sqlname"
	"headwater/resolve/syntax"
	"headwater/resolve/types"
)

func (x *execution) create(s *syntax.Create) {
	e := x.task.creates
	if s.View {
		e.kind = lineage.View
	}
	if at := slices.IndexFunc(s.Columns, isSubstituted); at >= 0 {
		x.createSubstituted(s, s.Columns[at].Name)
		return
	}
	if s.Query != nil {
		x.bind()
	} else if _, own := e.nearest(x.task.series); !s.IfNotExists || e.creator == nil || !own && x.task.series.isRival(e.creator) {
		table := x.declaredTable(s)
		x.define(e, table, false)
		x.noteVersion(e, e.columns[:len(table.Columns)], table.Open)
		x.bind()
	}
	for _, shape := range x.shapesOf(e) {
		shape.addKeys(s.Keys)
	}
	x.noteKeys(e, s.Keys)
}

// isSubstituted reports whether a client's variable stands in a list of columns, for any number of them.
func isSubstituted(def syntax.ColumnDef) bool {
	return syntax.IsSubstitution(def.Name.Text) && (def.Type == nil || syntax.IsSubstitution(def.Type.Text))
}

func (x *execution) createSubstituted(s *syntax.Create, variable syntax.Ident) {
	known := *s
	if known.Columns = slices.DeleteFunc(slices.Clone(s.Columns), isSubstituted); s.Query != nil {
		known.Columns = nil
	}
	x.task.statement = &known
	x.create(&known)
	x.task.creates.makeOpen()
	if s.Query != nil {
		x.task.creates.worsen(lineage.Partial)
		d := x.report(lineage.Warning, lineage.CodeGuess, variable.Text+" names the columns, which are taken to have the query's names")
		d.Cause, d.Hint = substitutionCause, substitutionHint
	}
}

// createAs defines what the statement creates by the result of its query.
func (x *execution) createAs(effect *resolve.Effect) {
	e, created := x.task.creates, effect.Created
	x.define(e, effect.Table, slices.ContainsFunc(effect.Parents, func(p resolve.Parent) bool { return p.Node == e.ID }))
	if !e.written {
		e.keys = append(e.keys, effect.Table.Keys...)
	}
	if _, renames := x.task.statement.(*syntax.Alter); renames && len(effect.Parents) == 1 {
		e.takeOver(x.entries[effect.Parents[0].Node])
	}
	for i, c := range created.Columns {
		e.columns[i].deep = c.Digest.Deep
	}
	// A query's columns may share names, so they go by position.
	if e.kind == lineage.Query {
		for i, c := range e.columns {
			c.lineage = created.Columns[i]
			if created.Flow != nil {
				c.lastStep = created.Flow.Columns[i].Inputs
			}
		}
		created.Columns = nil
	}
	x.noteVersion(e, e.columns[:len(effect.Table.Columns)], effect.Table.Open)
	x.record(e, created, effect)
}

// takeOver gives a renamed table what a copy of the old one's rows would lack: its constraints, and which columns it computes.
func (e *entry) takeOver(old *entry) {
	e.primary, e.constraints = old.primary, slices.Clone(old.constraints)
	for _, k := range old.constraints {
		if names := identTexts(k.Columns); !slices.ContainsFunc(e.keys, func(key []string) bool { return slices.Equal(key, names) }) {
			e.keys = append(e.keys, names)
		}
	}
	for _, c := range e.columns {
		if before := old.column(c.Label); before != nil {
			c.Generated = before.Generated
		}
	}
}

// declaredTable gives the columns of a CREATE that has no query.
func (x *execution) declaredTable(s *syntax.Create) *resolve.Table {
	table := &resolve.Table{Node: x.node, Open: len(s.Columns) == 0 && len(s.Like) == 0}
	if !table.Open && len(s.Like) == 0 {
		table.Primary = resolve.NoPrimaryKey
	}
	for _, name := range s.Like {
		like, _ := x.lookUp(name)
		x.noteTable(name, like.ID)
		model := like.versionFor(x.task.series)
		table.Open = table.Open || model.Open || model.Rivalled != ""
		for _, c := range model.Columns {
			c.Determinants, c.RowNumber = nil, false
			table.Columns = append(table.Columns, c)
		}
	}
	for _, def := range s.Columns {
		for _, c := range x.storedColumns(def) {
			if len(s.Like) == 0 || table.Column(c.Label) == nil {
				table.Columns = append(table.Columns, c)
			}
		}
	}
	return table
}

// storedColumns gives the column that a definition makes, or for ClickHouse's Nested an array of each field.
func (x *execution) storedColumns(def syntax.ColumnDef) []resolve.Column {
	c, d := x.declaredColumn(def), x.options.Dialect
	if !d.NestedColumns || c.Type.Elements() == nil || !strings.HasPrefix(def.Type.Text, "nested(") {
		return []resolve.Column{c}
	}
	var parts []resolve.Column
	for _, field := range c.Type.Element.Fields {
		parts = append(parts, resolve.NewColumn(sqlname.New(c.Name+"."+field.Name, true, d), types.For(d.Name).ArrayOf(field.Type)))
	}
	return parts
}

func (x *execution) declaredColumn(def syntax.ColumnDef) resolve.Column {
	c := resolve.NewColumn(x.label(def.Name), resolve.TypeOf(def.Type, types.For(x.options.Dialect.Name)))
	c.Generated, c.Invisible = def.Generated != nil || def.Identity, def.Invisible
	return c
}

func (x *execution) label(name syntax.Ident) sqlname.Label {
	if name.Placeholder {
		return sqlname.AnyCase(name.Masked())
	}
	return sqlname.Of(name, x.options.Dialect)
}

func (e *entry) addKeys(keys []syntax.Key) {
	for _, k := range keys {
		e.keys, e.constraints, e.snapshot = append(e.keys, identTexts(k.Columns)), append(e.constraints, k), nil
	}
}

// dropKey passes over a name that is no key's, such as a foreign key's.
func (e *entry) dropKey(dropped syntax.Key) {
	at := slices.IndexFunc(e.constraints, func(k syntax.Key) bool {
		return dropped.Primary && k.Primary || strings.EqualFold(dropped.Name.Text, cmp.Or(k.Name.Text, e.defaultKeyName(k)))
	})
	if at < 0 {
		return
	}
	if listed := slices.IndexFunc(e.keys, func(names []string) bool { return slices.Equal(names, identTexts(e.constraints[at].Columns)) }); listed >= 0 {
		e.keys = slices.Delete(e.keys, listed, listed+1)
	}
	e.constraints = slices.Delete(e.constraints, at, at+1)
}

// defaultKeyName is the one that Postgres gives. Other warehouses make up names that no script can count on.
func (e *entry) defaultKeyName(k syntax.Key) string {
	if k.Primary {
		return e.Name.Table.Text + "_pkey"
	}
	return e.Name.Table.Text + "_" + strings.Join(identTexts(k.Columns), "_") + "_key"
}

// define gives an entry the columns of a new definition. What an earlier one
// of the same script said is forgotten, unless something has read the table since.
func (x *execution) define(e *entry, table *resolve.Table, readsItself bool) {
	s := x.task.series
	rival, own := s.isRival(e.creator), e.versions == nil && !slices.ContainsFunc(e.writers, s.isRival)
	if !rival && own && len(e.readers) == 0 && !readsItself {
		e.columns, e.lineage, e.parents, e.status, e.sql = nil, lineage.Derivation{}, nil, lineage.OK, nil
	}
	earlier := e.columns
	byName := make(map[string]int, len(earlier))
	for i, c := range earlier {
		byName[c.Label.Lower] = i + 1
	}
	e.columns = make([]*storedColumn, len(table.Columns))
	differs := false
	for i, c := range table.Columns {
		e.columns[i] = &storedColumn{Column: c}
		at := byName[c.Label.Lower] - 1
		if at < 0 || earlier[at] == nil {
			differs = true
			continue
		}
		// Earlier readers know the column by its earlier spelling.
		e.columns[i].Name, e.columns[i].Label.Text = earlier[at].Name, earlier[at].Name
		e.columns[i].lineage, e.columns[i].lastStep, earlier[at] = earlier[at].lineage, earlier[at].lastStep, nil
	}
	for _, c := range earlier {
		if c != nil {
			c.dropped, differs = c.dropped || !rival && !table.Open, true
			e.columns = append(e.columns, c)
		}
	}
	if rival && differs {
		e.worsen(lineage.Partial)
		x.report(lineage.Warning, lineage.CodeDuplicateNode, fmt.Sprintf("%s creates %s too, with other columns; it is given those of both", e.creator.Path, e.Title))
	}
	e.open, e.order, e.keys, e.constraints, e.snapshot = table.Open || rival && e.open, table.Order, nil, nil, nil
	e.primary, x.touch(e).creator = table.Primary, s
}

func identTexts(names []syntax.Ident) []string {
	texts := make([]string, len(names))
	for i, name := range names {
		texts[i] = name.Text
	}
	return texts
}

func (x *execution) alter(s *syntax.Alter) {
	if len(s.SwapWith) > 0 {
		x.swap(s)
	} else if len(s.RenameTo) == 0 {
		e, _ := x.lookUp(s.Table)
		x.node = e.ID
		x.noteTable(s.Table, e.ID)
		for _, shape := range x.shapesOf(e) {
			x.alterColumns(shape, s)
			for _, k := range s.DropKeys {
				shape.dropKey(k)
			}
			shape.addKeys(s.Keys)
			shape.snapshot = nil
		}
		if e.versions != nil {
			e.mergeVersions()
		}
		x.noteKeys(e, s.Keys)
		if len(s.Add)+len(s.Drop)+len(s.Rename)+len(s.Retype) > 0 {
			x.touch(e)
		}
	}
	x.bind()
}

// alterColumns passes over a name that is not there, as IF EXISTS would.
func (x *execution) alterColumns(e *entry, s *syntax.Alter) {
	for _, c := range e.columns {
		c.dropped = c.dropped || s.ReplaceColumns
	}
	for _, name := range s.Drop {
		if c := x.usedColumn(e, name); c != nil {
			x.noteLost(e, c)
			c.dropped = true
		}
	}
	for _, rename := range s.Rename {
		if c := x.usedColumn(e, rename.From); c != nil {
			x.noteLost(e, c)
			x.renameColumn(e, c, x.label(rename.To))
		}
	}
	for _, def := range s.Add {
		for _, c := range x.storedColumns(def) {
			if e.column(c.Label) == nil {
				e.columns = append(e.columns, &storedColumn{Column: c})
			}
		}
	}
	for _, def := range s.Retype {
		if c := x.usedColumn(e, def.Name); c != nil {
			c.Type = x.declaredColumn(def).Type
		}
	}
	for _, move := range s.Moves {
		if c := x.usedColumn(e, move.Column); c != nil {
			e.columns = slices.DeleteFunc(e.columns, func(other *storedColumn) bool { return other == c })
			e.columns = slices.Insert(e.columns, slices.Index(e.columns, x.usedColumn(e, move.After))+1, c)
		}
	}
	e.order = resolve.Order{}
}

func (x *execution) renameColumn(e *entry, c *storedColumn, to sqlname.Label) {
	for _, reader := range e.readers {
		reader.renameInput(e.ID, c.Name, to.Text)
	}
	for _, names := range e.keys {
		if at := slices.IndexFunc(names, func(name string) bool { return sqlname.AnyCase(name).Matches(c.Label) }); at >= 0 {
			names[at] = to.Text
		}
	}
	c.Name, c.Stored, c.Label = to.Text, to.Stored(), to
}
