package script

import (
	"slices"

	"headwater/resolve"
	"headwater/resolve/syntax"
)

// swap gives each of two tables the columns of the other. The statement goes on to read them as they were.
func (x *execution) swap(s *syntax.Alter) {
	a, _ := x.lookUp(s.Table)
	b, _ := x.lookUp(s.SwapWith)
	// A table that no script creates is taken to have the other's columns already.
	if a.creator == nil || b.creator == nil {
		return
	}
	x.before = map[*entry]*resolve.Table{a: x.tableOf(a), b: x.tableOf(b)}
	for _, pair := range [][2]*entry{{a, b}, {b, a}} {
		for _, shape := range x.shapesOf(pair[0]) {
			shape.takeColumns(x.before[pair[1]])
		}
		if pair[0].versions != nil {
			pair[0].mergeVersions()
		}
	}
}

func (e *entry) takeColumns(table *resolve.Table) {
	var taken []*storedColumn
	for _, c := range table.Columns {
		own := e.column(c.Label)
		if own == nil {
			own = &storedColumn{Column: c}
		}
		own.Type, own.unlisted = c.Type, false
		taken = append(taken, own)
	}
	for _, c := range e.columns {
		if !slices.Contains(taken[:len(table.Columns)], c) {
			c.dropped = c.dropped || !table.Open
			taken = append(taken, c)
		}
	}
	e.columns, e.open, e.order, e.snapshot = taken, table.Open, resolve.Order{}, nil
}

// planSwap makes the statement a definer of its second table, as it is of its first.
func (b *batch) planSwap(t *task, s *syntax.Alter) {
	if found := b.catalog.Sole(b.catalog.Parse(s.SwapWith), t.context); found != nil {
		e := b.entry(found)
		e.definers = append(e.definers, t)
		slices.SortStableFunc(e.definers, compareTasks)
	}
}

// swapper gives a script that swaps the table, and may run before or after this one.
func (e *entry) swapper(s *parsedScript) *parsedScript {
	for _, definer := range e.definers {
		if alter, ok := definer.statement.(*syntax.Alter); ok && len(alter.SwapWith) > 0 && s.isRival(definer.series) {
			return definer.series
		}
	}
	return nil
}

// hasHad reports whether the table ever had a column of this name in lower case.
func (e *entry) hasHad(name string) bool {
	return slices.ContainsFunc(e.columns, func(c *storedColumn) bool { return c.Label.Lower == name })
}
