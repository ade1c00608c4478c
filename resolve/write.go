package resolve

import (
	"slices"

	"headwater/lineage"
	"headwater/resolve/sqlname"
	"headwater/resolve/syntax"
)

// write is what one statement puts into one table. A column may be in it more than once.
type write struct {
	Target
	*relation
	// defines marks the write that gives a view its own lineage.
	defines bool
}

// target gives the id of the table that a statement names as the one to write.
func (x *statementBinder) target(name syntax.TableName) string {
	x.labels(name)
	match := x.find(name)
	if x.node == "" {
		x.node = match.Table.Node
	}
	x.reportMatch(match, name)
	x.noteUse(name[len(name)-1], x.ofNode(match.Table.Node, ""))
	return match.Table.Node
}

func (x *statementBinder) writeTo(node string) *write {
	if at := slices.IndexFunc(x.writes, func(w *write) bool { return w.Node == node }); at >= 0 {
		return x.writes[at]
	}
	w := &write{Target: x.session.Target(node), relation: &relation{rows: &vertex{}}}
	x.writes = append(x.writes, w)
	return w
}

// assign gives a column of the table a value, by way of a result set if there is one.
func (w *write) assign(name label, value *column, set *resultSet) {
	w.columns = append(w.columns, set.passOn(value.named(name), false))
}

func (w *write) drawOn(rows *vertex, how digest) {
	w.rows.link(rows, asIdentity)
	w.rowsDigest = w.rowsDigest.then(how)
}

func (b *binder) computedColumn(sel *selection, e syntax.Expr) *column {
	o, _ := b.computeItem(sel, e)
	return &column{traits: o.seen(), v: o.v}
}

// noteStored records a name that can only be a column of a table, and has no bearing on lineage.
func (x *statementBinder) noteStored(target Target, name syntax.Ident) {
	if c := target.Column(sqlname.Of(name, x.d)); c != nil {
		x.noteUse(name, x.ofNode(target.Node, c.Label.Text))
	} else if target.Open {
		x.noteUse(name, x.ofNode(target.Node, name.Text))
	}
}

// targetColumns gives the columns that a list names, as the table spells them. One that it lacks has no text.
func (x *statementBinder) targetColumns(target Target, names []syntax.Ident) []label {
	table := x.leaves(target.Table, target.Title)
	labels := make([]label, len(names))
	for i, name := range names {
		if c := table.findOrInfer(x.label(name), name.Span); c != nil {
			labels[i] = c.label
			x.noteUse(name, c.referent)
		} else if !name.Placeholder {
			x.unknownColumn(name, target.Title, table.names())
		}
	}
	return labels
}

// assignByPosition fills the named columns, or with no list the table's own but for those skipped.
func (x *statementBinder) assignByPosition(w *write, list []syntax.Ident, skipped []label, from *relation, set *resultSet, at syntax.Span) {
	names := x.targetColumns(w.Target, list)
	if len(list) == 0 && w.Open {
		x.assignUnlisted(w, from, set, at)
		return
	}
	if len(list) == 0 {
		names = fillable(w.Table, skipped, from)
	}
	// Constants give no edge, whichever columns they fill.
	if len(list) == 0 && w.Rivalled != "" && (from.open != nil || slices.ContainsFunc(from.columns, func(c *column) bool { return len(x.trace(c.v, at)) > 0 })) {
		x.raise(&doubt{at, rivalledTable, w.Rivalled})
	}
	x.needAll(from.columns, at)
	if short := len(list) == 0 && len(from.columns) < len(names); from.open == nil && len(from.columns) != len(names) && (!short || !x.d.ShortInserts) {
		x.fail(lineage.CodeColumnCount, at, w.Title, "this gives %s for %s of %s", count(len(from.columns), "value"), count(len(names), "column"), w.Title)
	}
	for i, name := range names {
		if name.Text != "" && (from.open != nil || i < len(from.columns)) {
			w.assign(name, x.counterpart(from, name, position{i, len(names) - i}, at), set)
		}
	}
}

// fillable lists the columns that an INSERT with no list fills.
func fillable(t *Table, skipped []label, from *relation) []label {
	var all, plain []label
	for _, c := range t.Columns {
		if c.Invisible || slices.ContainsFunc(skipped, c.Label.Matches) {
			continue
		}
		if all = append(all, c.Label); !c.Generated {
			plain = append(plain, c.Label)
		}
	}
	if from.open == nil && len(from.columns) == len(plain) {
		return plain
	}
	return all
}

// assignUnlisted fills a table whose columns are not known, on the guess that they have the query's names.
func (x *statementBinder) assignUnlisted(w *write, from *relation, set *resultSet, at syntax.Span) {
	table := w.Table
	why := &doubt{at, lineage.CodeOpenRelation, "the columns of " + w.Title + " are not known, so they are taken to have the query's names"}
	guess := func(c *column, _ bool) *column {
		guessed := *c
		guessed.shape, guessed.v = nil, &vertex{copied: true, doubt: why}
		guessed.v.guess(c.v)
		return &guessed
	}
	x.needAll(from.columns, at)
	for i, c := range from.columns {
		if head, _ := from.placedColumns(); i < min(head, table.Order.Head) {
			w.assign(table.Columns[i].Label, c, set)
		} else if !from.nameless {
			w.assign(c.label, guess(c, false), set)
		} else if len(x.trace(c.v, at)) > 0 {
			x.raise(why)
		}
	}
	if from.open != nil {
		x.raise(why)
		w.open = from.mapped(guess).open
	}
}

func (x *statementBinder) assignByName(w *write, from *relation, set *resultSet, at syntax.Span) {
	table := x.leaves(w.Table, w.Title)
	for _, c := range from.columns {
		if target := table.findOrInfer(c.label, at); target != nil {
			x.need(c, at)
			w.assign(target.label, c, set)
		}
	}
	for _, target := range table.columns {
		if listed, _ := from.find(target.label); listed != nil {
			continue
		}
		if c := from.infer(target.label, at); c != nil {
			x.need(c, at)
			w.assign(target.label, c, set)
		}
	}
	if table.open != nil {
		w.open = from.open
	}
}
