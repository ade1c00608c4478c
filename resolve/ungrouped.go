package resolve

import (
	"cmp"
	"slices"
	"strconv"

	"headwater/lineage"
	"headwater/resolve/dialect"
	"headwater/resolve/syntax"
)

// groupCheck finds the columns of a grouped SELECT that are neither grouped nor aggregated.
type groupCheck struct {
	*binder
	sel *selection
	// mentions are those in its own clauses and those of its columns in subqueries, in the order of the text. So are calls.
	mentions []mention
	calls    []manyRowCall

	// plain are the columns that are keys by themselves, by name, and computed the other keys.
	plain    map[string][]*source
	computed []computedKey
	// inComputed holds the names of the columns that those read.
	inComputed map[string]bool
	// sometimes says that the key being added is missing from some grouping set, and always holds the names of the others.
	sometimes bool
	always    map[string]bool
	// keyItems are the select items that are keys.
	keyItems map[*syntax.SelectItem]bool
	// unsure says that some key is not understood, and so may be anything.
	unsure bool
}

func (b *binder) newGroupCheck(sel *selection, since groupMark) *groupCheck {
	g := &b.groupNotes.check
	g.reset()
	if g.binder, g.sel = b, sel; g.plain == nil {
		g.plain, g.keyItems = map[string][]*source{}, map[*syntax.SelectItem]bool{}
		g.inComputed, g.always = map[string]bool{}, map[string]bool{}
	}
	for _, m := range b.groupNotes.mentions[since.mentions:] {
		if m.in == sel || m.source != nil && sel.scope.holds(m.source) {
			g.mentions = append(g.mentions, m)
		}
	}
	for _, c := range b.groupNotes.calls[since.calls:] {
		if c.over == sel {
			g.calls = append(g.calls, c)
		}
	}
	slices.SortStableFunc(g.mentions, func(x, y mention) int { return cmp.Compare(x.at.Start, y.at.Start) })
	slices.SortStableFunc(g.calls, func(x, y manyRowCall) int { return cmp.Compare(x.Start, y.Start) })
	return g
}

// reset keeps nothing but the memory.
func (g *groupCheck) reset() {
	clear(g.mentions)
	clear(g.calls)
	clear(g.plain)
	clear(g.inComputed)
	clear(g.always)
	clear(g.keyItems)
	*g = groupCheck{mentions: g.mentions[:0], calls: g.calls[:0], plain: g.plain, inComputed: g.inComputed, always: g.always, keyItems: g.keyItems}
}

// startingIn gives the part of a list, in the order of the text, that starts within a span.
func startingIn[T any](list []T, at syntax.Span, start func(T) int32) []T {
	compare := func(item T, offset int32) int { return cmp.Compare(start(item), offset) }
	first, _ := slices.BinarySearchFunc(list, at.Start, compare)
	count, _ := slices.BinarySearchFunc(list[first:], at.End, compare)
	return list[first : first+count]
}

func (g *groupCheck) mentionsIn(e syntax.Expr) []mention {
	return startingIn(g.mentions, e.Range(), func(m mention) int32 { return m.at.Start })
}

func (g *groupCheck) callsIn(e syntax.Expr) []manyRowCall {
	return startingIn(g.calls, e.Range(), func(c manyRowCall) int32 { return c.Start })
}

func (g *groupCheck) run(orders []syntax.Order) {
	s := g.sel.syntax
	for _, key := range s.GroupBy {
		g.addKeys(key)
	}
	if s.GroupByAll {
		g.addAllItems()
	}
	if s.Having != nil {
		g.checkWindowAliases(s.Having)
	}
	if g.unsure || !g.d.RefusesUngrouped || !g.sel.grouped && !g.sel.collapsed && !g.d.HavingGroups {
		return
	}
	for i := range s.Items {
		if item := &s.Items[i]; !g.keyItems[item] {
			g.check(item.Value, inItems)
		}
	}
	g.checkStars()
	// DuckDB's GROUP BY ALL also takes keys from HAVING.
	if !s.GroupByAll {
		g.check(s.Having, inHaving)
	}
	g.check(s.Qualify, inQualify)
	later := slices.Concat(s.DistinctOn, syntax.OrderValues(orders))
	for _, named := range s.Windows {
		later = append(later, named.Window.Operands()...)
	}
	for _, e := range later {
		g.check(e, inOrderBy)
	}
}

// checkWindowAliases reports a window function that HAVING names by its alias.
func (g *groupCheck) checkWindowAliases(having syntax.Expr) {
	for _, m := range g.mentionsIn(having) {
		if m.settled || !g.isAlias(m) || g.plain[m.name] != nil {
			continue
		}
		if o := g.namedOutput(m); o.column == m.column && o.windowed {
			g.refuseGrouping(m.at, m.name, testOutside, "%s holds a window function, which cannot stand in HAVING", o.name.Text)
		}
	}
}

// addKeys notes an item of GROUP BY. A column in any of several grouping sets can be selected.
func (g *groupCheck) addKeys(e syntax.Expr) {
	switch e := e.(type) {
	case *syntax.Literal:
		if n, err := strconv.Atoi(e.Text); err == nil && e.Kind == syntax.Number {
			g.addPosition(n, e.Span)
		}
		return
	case *syntax.Tuple:
	case *syntax.Op:
		if !isGroupingSets(e) {
			g.addKey(e)
			return
		}
		defer func(was bool) { g.sometimes = was }(g.sometimes)
		g.sometimes = g.sometimes || e.Name != "grouping sets" || slices.ContainsFunc(e.Args, isEmptySet)
	default:
		g.addKey(e)
		return
	}
	for _, part := range syntax.Operands(e) {
		g.addKeys(part)
	}
}

func isEmptySet(e syntax.Expr) bool {
	set, ok := e.(*syntax.Tuple)
	return ok && len(set.Items) == 0
}

func (g *groupCheck) addColumn(name string, src *source) {
	if g.plain[name] = append(g.plain[name], src); !g.sometimes {
		g.always[name] = true
	}
}

func (g *groupCheck) addPosition(n int, at syntax.Span) {
	if n < 1 || n > g.sel.head {
		g.unsure = true
		return
	}
	o := &g.sel.outputs[n-1]
	if calls := g.callsIn(o.item.Value); len(calls) > 0 && o.star.End == 0 && g.d.NumbersArePositions {
		g.refuseGrouping(at, calls[0].Name, "", "GROUP BY %d is %s, and %s cannot stand in GROUP BY", n, o.name.Text, calls[0].kind())
		g.unsure = true
	}
	g.addOutput(o)
}

func (g *groupCheck) addAllItems() {
	g.unsure = g.unsure || len(g.sel.parts) > 0 || g.d.All == dialect.AllFindsKeys
	for i := range g.sel.outputs {
		o := &g.sel.outputs[i]
		calls := g.callsIn(o.item.Value)
		if len(calls) == 0 || o.star.End > 0 {
			g.addOutput(o)
		} else if g.d.All == dialect.AllRefusesMixes {
			g.refuseMix(o, calls)
		}
	}
}

func (g *groupCheck) refuseMix(o *output, calls []manyRowCall) {
	const hint = "list the keys of GROUP BY"
	mentions := g.mentionsIn(o.item.Value)
	if at := slices.IndexFunc(calls, func(c manyRowCall) bool { return c.Over != nil }); at >= 0 {
		// One that may be over aggregates alone is no key.
		if !o.aggregated && !slices.ContainsFunc(mentions, func(m mention) bool { return m.settled }) && slices.ContainsFunc(mentions, g.isOwnColumn) {
			g.refuseGrouping(calls[at].Span, calls[at].Name, hint, "GROUP BY ALL makes a key of %s, and %s cannot be one", o.name.Text, calls[at].kind())
		}
	} else if at := slices.IndexFunc(mentions, func(m mention) bool { return !m.settled && m.in == g.sel && g.isOwnColumn(m) }); at >= 0 {
		g.refuseGrouping(mentions[at].at, mentions[at].name, hint, "under GROUP BY ALL, %s cannot mix an aggregate and a column outside it", o.name.Text)
	}
}

func (g *groupCheck) addOutput(o *output) {
	if o.source != nil {
		g.addColumn(o.Lower, o.source)
	}
	if g.keyItems[o.item] || o.star.End > 0 && o.source != nil {
		return
	}
	g.keyItems[o.item] = true
	if o.source == nil {
		g.addExpression(o.item.Value)
	}
}

func (g *groupCheck) addKey(e syntax.Expr) {
	switch e.(type) {
	case *syntax.Name:
		g.unsure = g.unsure || len(g.mentionsIn(e)) == 0
	case *syntax.Variable, *syntax.Columns, *syntax.Star:
		g.unsure = true
	}
	g.addExpression(e)
}

func (g *groupCheck) addExpression(e syntax.Expr) {
	mentions := g.mentionsIn(e)
	if _, isName := e.(*syntax.Name); isName && len(mentions) > 0 && !mentions[0].ofField {
		m := mentions[0]
		g.addColumn(m.name, m.source)
		if m.source != nil && m.isWholeRow() {
			g.unsure = true
		} else if o := g.namedOutput(m); o != nil && m.source == nil {
			g.addOutput(o)
		}
		return
	}
	g.computed = append(g.computed, computedKey{e, namesDigest(mentions), slices.ContainsFunc(mentions, g.isAlias)})
	for _, m := range mentions {
		g.inComputed[m.name] = true
	}
}

// namedOutput gives the select item that has a bare name as its own, or nil.
func (g *groupCheck) namedOutput(m mention) *output {
	if len(m.parts) > 1 && !m.ofField {
		return nil
	}
	return g.sel.output(g.label(m.parts[0]))
}

func (g *groupCheck) isAlias(m mention) bool {
	return m.source == nil && !m.isChoice() && g.namedOutput(m) != nil
}

// isChoice reports whether the column is one of several open tables', nobody knows which.
func (r reference) isChoice() bool {
	return r.source == nil && r.v.doubt != nil && r.v.doubt.code == lineage.CodeGuess
}

// isWholeRow reports whether the name is that of its source, and so stands for all its columns.
func (r reference) isWholeRow() bool { return r.shape != nil && r.shape.fields == r.source.relation }

// isOwnColumn reports whether a name is certainly a column of the SELECT's own rows.
func (g *groupCheck) isOwnColumn(m mention) bool {
	if !m.isChoice() && (m.source == nil || !g.sel.scope.holds(m.source) || m.isWholeRow()) {
		return false
	}
	// What is only taken for a column of an open table may be an outer query's, or a routine's variable.
	return m.isListed() || len(m.parts) > 1 && !m.ofField || !g.sel.seesOuterRows() && !g.inRoutine
}

// isGrouped reports whether the keys that are plain columns settle the value of this one, or may.
func (g *groupCheck) isGrouped(r reference, name string) bool {
	// A column of USING is also that of either side.
	shared := func(src *source) bool { return src == nil || src.shadowed[name].Lower != "" }
	if slices.ContainsFunc(g.plain[name], func(src *source) bool { return src == r.source || shared(src) || shared(r.source) }) {
		return true
	}
	if r.source == nil {
		return g.d.PrimaryKeyGroups && len(g.plain) > 0
	}
	if shared(r.source) && g.inComputed[name] {
		return true
	}
	if r.source.element != nil {
		return g.groupsAnyOf(r.source)
	}
	table, isTable := r.source.grain.(*Table)
	if !isTable || !g.d.PrimaryKeyGroups {
		return false
	}
	switch table.Primary {
	case NoPrimaryKey:
		return false
	case PrimaryKeyListed:
		return g.groupsKeyOf(table, r.source)
	}
	return g.groupsAnyOf(r.source)
}

func (g *groupCheck) groupsAnyOf(src *source) bool {
	for name := range g.plain {
		if g.groupsColumnOf(src, name) {
			return true
		}
	}
	return false
}

func (g *groupCheck) groupsColumnOf(src *source, name string) bool {
	return slices.ContainsFunc(g.plain[name], func(key *source) bool { return key == src || key == nil || src.shadowed[name].Lower != "" })
}

// groupsKeyOf goes by identities, as an alias may have renamed the table's columns.
func (g *groupCheck) groupsKeyOf(table *Table, src *source) bool {
	var grouped []uint64
	for _, c := range src.columns {
		if g.always[c.Lower] && g.groupsColumnOf(src, c.Lower) {
			grouped = append(grouped, c.identity)
		}
	}
	return table.keys(nil).coveredBy(newKey(grouped))
}

// check reports the ungrouped columns of an expression, which may be nil.
func (g *groupCheck) check(e syntax.Expr, in clause) {
	if e == nil {
		return
	}
	// FOR XML and FOR JSON make one call of the select list, which spans the other clauses too.
	if folded, ok := e.(*syntax.Call); ok && folded.Span == g.sel.syntax.Span {
		for _, item := range folded.Args {
			g.check(item.Value, in)
		}
		return
	}
	mentions := g.mentionsIn(e)
	for i, m := range mentions {
		mentions[i].settled = m.settled || !g.isOwnColumn(m) || g.isGrouped(m.reference, m.name) || g.mayBeAlias(m, in)
	}
	g.settleComputed(e, true)
	for _, m := range mentions {
		if !m.settled {
			g.refuseColumn(m.at, m.name, "column "+strconv.Quote(syntax.Dotted(m.parts)))
		}
	}
}

// mayBeAlias reports whether a name that was taken for a column is also a select item's, in a place where
// warehouses differ on which of the two it means.
func (g *groupCheck) mayBeAlias(m mention, in clause) bool {
	rule := aliasRuleIn(in, g.d.Aliases)
	if rule == dialect.NoAliases || in == inItems && rule == dialect.ColumnsFirst && m.isListed() {
		return false
	}
	o := g.namedOutput(m)
	return o != nil && o.identity != m.identity
}

func (g *groupCheck) checkStars() {
	for _, o := range g.sel.outputs {
		if o.star.End > 0 && o.source != nil && o.source.open == nil && g.sel.scope.holds(o.source) && !g.isGrouped(o.reference, o.Lower) && !g.inComputed[o.Lower] {
			g.refuseColumn(o.star, o.Lower, "column "+strconv.Quote(o.Text)+" of this star")
		}
	}
}

func (g *groupCheck) refuseColumn(at syntax.Span, subject, column string) {
	const hint = "group by it, or put it in an aggregate"
	switch {
	case g.sel.grouped:
		g.refuseGrouping(at, subject, hint, "%s is neither in GROUP BY nor in an aggregate", column)
	case len(g.calls) > 0 && g.sel.collapsed:
		first := g.calls[slices.IndexFunc(g.calls, func(c manyRowCall) bool { return c.Over == nil })]
		g.refuseGrouping(at, subject, hint, "%s is in no aggregate, and there is no GROUP BY, though %s makes one row of all", column, first.kind())
	default:
		g.refuseGrouping(at, subject, hint, "%s is in no aggregate, and there is no GROUP BY, though HAVING makes one row of all", column)
	}
}
