package diff

import (
	"slices"
	"strings"

	"headwater/lineage"
	"headwater/lineage/datatype"
)

// ownColumns leaves out those that are listed only because something reads them.
func ownColumns(n *lineage.Node) []lineage.Column {
	if at := slices.IndexFunc(n.Columns, func(c lineage.Column) bool { return c.Inferred }); at >= 0 {
		return n.Columns[:at]
	}
	return n.Columns
}

// pairing is how the columns of a node's two versions correspond, by their positions.
type pairing struct {
	// earlier holds, for each later column, its earlier self or -1.
	earlier []int
	taken   []bool
}

func newPairing(before, after int) *pairing {
	return &pairing{earlier: slices.Repeat([]int{-1}, after), taken: make([]bool, before)}
}

// pairBy pairs, in order, the columns still unpaired that have one key. The zero key pairs with nothing.
func pairBy[K comparable](p *pairing, before, after []lineage.Column, key func(lineage.Column) K) {
	var none K
	waiting := map[K][]int{}
	for i, column := range before {
		if !p.taken[i] {
			waiting[key(column)] = append(waiting[key(column)], i)
		}
	}
	delete(waiting, none)
	for i, column := range after {
		if p.earlier[i] >= 0 {
			continue
		}
		if k := key(column); len(waiting[k]) > 0 {
			p.earlier[i], p.taken[waiting[k][0]], waiting[k] = waiting[k][0], true, waiting[k][1:]
		}
	}
}

// pairColumns pairs by name, and what is left by meaning.
func pairColumns(before, after []lineage.Column) *pairing {
	p := newPairing(len(before), len(after))
	if slices.EqualFunc(before, after, func(a, b lineage.Column) bool { return a.Name == b.Name }) {
		for i := range after {
			p.earlier[i], p.taken[i] = i, true
		}
		return p
	}
	pairBy(p, before, after, func(c lineage.Column) string { return c.Name })
	pairBy(p, before, after, func(c lineage.Column) string { return plainName(c.Name) })
	pairBy(p, before, after, func(c lineage.Column) uint64 { return c.Digest.Local })
	pairBy(p, before, after, func(c lineage.Column) uint64 { return c.Digest.Deep })
	return p
}

// plainName ignores letter case, and the layout of an expression that stands as a name.
func plainName(name string) string {
	if strings.ContainsAny(name, "(+-*/|:=<>'") {
		name = strings.Join(strings.Fields(name), "")
	}
	return strings.ToLower(name)
}

func (c *comparison) compareColumns(change *Change, was, n *lineage.Node) {
	c.compareLists(change, was, n, ownColumns(was), ownColumns(n))
	if was.Open && hasSQL(was) || n.Open && hasSQL(n) {
		c.compareStars(change, was, n)
	}
}

func (c *comparison) compareLists(change *Change, was, n *lineage.Node, before, after []lineage.Column) {
	p := pairColumns(before, after)
	var order []int
	for i, column := range after {
		at := p.earlier[i]
		if at >= 0 && plainName(before[at].Name) == plainName(column.Name) {
			order = append(order, at)
			if from, to := before[at].Stored, column.Stored; from != to && strings.EqualFold(from, to) {
				change.Renamed = append(change.Renamed, Rename{from, to})
			}
			c.compareColumn(change, before[at], column)
			continue
		}
		isNew := c.base.has(was, column.Name) <= probablyAbsent
		if at >= 0 && isNew && c.head.has(n, before[at].Name) <= probablyAbsent {
			order = append(order, at)
			change.Renamed = append(change.Renamed, Rename{before[at].Name, column.Name})
			continue
		}
		if at >= 0 {
			p.taken[at] = false
		}
		change.noteUnpaired(&change.Added, isNew, column, was)
	}
	for i, column := range before {
		if !p.taken[i] {
			change.noteUnpaired(&change.Removed, c.head.has(n, column.Name) <= probablyAbsent, column, n)
		}
	}
	// The order of an open node's columns may be only that of their documentation.
	change.Reordered = !was.Open && !n.Open && !slices.IsSorted(order)
}

func (c *comparison) compareColumn(change *Change, before, after lineage.Column) {
	id := lineage.ColumnID{Node: change.Node.ID, Column: after.Name}
	// No digest shows the type that a seed, a catalog, a contract or a materialization gives.
	isGiven := before.Digest == lineage.Digest{} && !change.Node.Open || len(change.Settings) > 0
	_, _, differs := datatype.Difference(before.Type, after.Type)
	retyped := differs && isGiven && before.Digest == after.Digest
	if retyped || c.isRedefined(change, id, before.Digest, after.Digest, func() bool { return c.followsRenames(change, before.Inputs, after.Inputs) }) {
		change.Redefined = append(change.Redefined, after.Name)
	}
}

// noteUnpaired records a column that only one side lists. If the other side has
// it under a star, it is redefined unless it is just what that star passes on.
func (change *Change) noteUnpaired(list *[]string, absent bool, column lineage.Column, other *lineage.Node) {
	if isUnnamed(change.Node, column.Name) || isUnnamed(other, column.Name) {
		change.Unsure = unsureOfColumns
		return
	}
	if absent {
		*list = append(*list, column.Name)
		return
	}
	var passed []lineage.Edge
	for _, star := range other.OpenStars {
		if edge, passes := star.Edge(column.Name); passes {
			passed = append(passed, edge)
		}
	}
	computed := slices.ContainsFunc(column.Inputs, func(input lineage.Edge) bool {
		return !slices.ContainsFunc(passed, func(e lineage.Edge) bool {
			return e.Node == input.Node && e.Subtype == input.Subtype && strings.EqualFold(e.Column, input.Column)
		})
	})
	if len(passed) > 0 && (computed || len(column.Inputs) == 0) {
		change.Redefined = append(change.Redefined, column.Name)
	}
}

// isUnnamed reports whether a column's name has a question mark for a part that the template could not tell.
func isUnnamed(n *lineage.Node, name string) bool {
	return n.Status != lineage.OK && strings.Contains(name, "?")
}

// compareStars compares what an open node passes on without listing it.
func (c *comparison) compareStars(change *Change, was, n *lineage.Node) {
	origins := func(n *lineage.Node) (from []lineage.ColumnID, excepted []string) {
		for _, star := range n.OpenStars {
			from = append(from, lineage.FoldedID(star.Node, star.Column))
			excepted = append(excepted, star.Except...)
		}
		return slices.Compact(from), excepted
	}
	fromBefore, exceptedBefore := origins(was)
	fromAfter, exceptedAfter := origins(n)
	// A star over a parent that has itself become open or closed is no change of this node's.
	bothOpen := was.Open && n.Open
	redefined := bothOpen && was.StarsDigest.Local != n.StarsDigest.Local && was.StarsDigest.Deep != n.StarsDigest.Deep
	change.Stars = redefined || !slices.Equal(fromBefore, fromAfter) && (change.Edited || bothOpen)
	for _, name := range slices.Concat(exceptedBefore, exceptedAfter) {
		if isOwn(was, name) || isOwn(n, name) {
			continue
		}
		switch before, after := passes(was, name), passes(n, name); {
		case before && !after && !slices.Contains(change.Removed, name):
			change.Removed = append(change.Removed, name)
		case after && !before && !slices.Contains(change.Added, name):
			change.Added = append(change.Added, name)
		}
	}
}

func passes(n *lineage.Node, name string) bool {
	return slices.ContainsFunc(n.OpenStars, func(p lineage.OpenStar) bool {
		_, passes := p.Edge(name)
		return passes
	})
}
