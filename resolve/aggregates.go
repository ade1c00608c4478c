package resolve

import (
	"slices"
	"strings"

	"headwater/lineage"
	"headwater/resolve/syntax"
	"headwater/resolve/types"
)

// groupNotes are what binding leaves for the checks of grouping.
type groupNotes struct {
	mentions []mention
	calls    []manyRowCall
	// unknowns counts the placeholders met.
	unknowns int
	// refused holds the places that have an error, as some expressions are bound twice.
	refused map[syntax.Span]bool
	// check is used again for each SELECT.
	check groupCheck
}

// mention is a name that stands for a value.
type mention struct {
	reference
	at syntax.Span
	// name is the column's in lower case, and parts are the name as written.
	name  string
	parts []syntax.Ident
	// in is the selection whose clause it stands in.
	in *selection
	// ofField says that it goes on to a field of the column.
	ofField bool
	// settled says that it needs no GROUP BY, or has one.
	settled bool
}

// manyRowCall is a call that is certainly an aggregate or a window, with the selection whose rows it looks at.
type manyRowCall struct {
	*syntax.Call
	over *selection
}

// groupMark is how far the notes and the diagnostics had come at some time.
type groupMark struct{ mentions, calls, unknowns, diagnostics int }

// Reset lets go of the last statement's tree.
func (n *groupNotes) Reset() {
	clear(n.mentions)
	clear(n.calls)
	n.check.reset()
	n.mentions, n.calls, n.unknowns, n.refused = n.mentions[:0], n.calls[:0], 0, nil
}

func (b *binder) markGroups() groupMark {
	n := &b.groupNotes
	return groupMark{len(n.mentions), len(n.calls), n.unknowns, len(b.diagnostics)}
}

func (b *binder) noteMention(parts []syntax.Ident, fields int, r reference, in *selection) {
	m := mention{reference: r, at: syntax.Span{Start: parts[0].Start, End: parts[len(parts)-1].End}, name: r.Lower, parts: parts, in: in, ofField: fields > 0}
	if r.source == nil {
		m.name = strings.ToLower(parts[len(parts)-1-fields].Text)
	}
	b.groupNotes.mentions = append(b.groupNotes.mentions, m)
}

func (b *binder) refuseGrouping(at syntax.Span, subject, hint, format string, args ...any) {
	n := &b.groupNotes
	if n.refused[at] {
		return
	}
	if n.refused == nil {
		n.refused = map[syntax.Span]bool{}
	}
	n.refused[at] = true
	b.fail(lineage.CodeGrouping, at, strings.Clone(subject), format, args...).Hint = hint
}

// rowUseOf gives that of a call with no OVER.
func rowUseOf(c *syntax.Call, f *callee) types.RowUse {
	switch {
	case c.Filter != nil || c.WithinGroup:
		return types.Group
	// ANY and SOME are also quantifiers, and GROUPING has rules of its own. What is taken for a method's receiver may be a schema.
	case f.defined != nil || f.method || c.Name == "any" || c.Name == "some" || strings.HasPrefix(c.Name, "grouping"):
		return types.UnknownRowUse
	}
	return f.Builtin.RowUse(len(c.Args))
}

// placeCall checks that a bound call may stand where it does. Uses are the columns that it reads.
func (b *binder) placeCall(c *syntax.Call, f *callee, s *scope, since groupMark, uses []reference) {
	if c.Over != nil {
		b.placeManyRowCall(manyRowCall{c, s.owner}, s.owner, since)
		return
	}
	rows := rowUseOf(c, f)
	if rows == types.OneRow && (!b.d.FoldsConstants || !b.mayFold(c, since)) {
		return
	}
	var over *selection
	switch rows {
	case types.Group:
		if over = b.aggregatedBy(uses, s); over != nil {
			b.placeManyRowCall(manyRowCall{c, over}, s.owner, since)
		}
	case types.NeedsOver:
		// MATCH_RECOGNIZE, which is no SELECT, has a LAG of its own.
		if s.owner.syntax != nil {
			b.refuseGrouping(c.Span, c.Name, "", "%s is a window function, and needs an OVER clause", c.Name)
		}
	}
	for i := since.mentions; i < len(b.groupNotes.mentions); i++ {
		// To a subquery's aggregate, an outer query's column is a constant, which must still be grouped out there.
		m := &b.groupNotes.mentions[i]
		m.settled = m.settled || over != s.owner || m.source == nil || over.scope.holds(m.source)
	}
}

// mayFold reports whether a call may not need the values of the columns that it names.
func (b *binder) mayFold(c *syntax.Call, since groupMark) bool {
	if len(c.Args) == 0 || c.Name != "if" && c.Name != "multiif" {
		return slices.Contains([]string{"totypename", "tocolumntypename", "isnullable", "isconstant", "ignore", "defaultvalueofargumenttype"}, c.Name)
	}
	condition := c.Args[0].Value.Range()
	return !slices.ContainsFunc(b.groupNotes.mentions[since.mentions:], func(m mention) bool { return m.source != nil && m.at.End <= condition.End })
}

// aggregatedBy gives the selection whose rows an aggregate of these columns collapses, or nil if that is not certain.
func (b *binder) aggregatedBy(uses []reference, s *scope) *selection {
	own := s.owner
	if !own.seesOuterRows() || len(uses) == 0 && b.d.RefusesUngrouped {
		return own
	}
	if slices.ContainsFunc(uses, func(r reference) bool { return r.isListed() && own.scope.holds(r.source) }) {
		return own
	}
	if !b.d.OuterAggregates || slices.ContainsFunc(uses, func(r reference) bool { return r.source == nil || own.scope.holds(r.source) }) {
		return nil
	}
	for s = own.scope.outer; s != nil; s = s.outer {
		if slices.ContainsFunc(uses, func(r reference) bool { return s.holds(r.source) }) {
			return s.owner
		}
	}
	return nil
}

// seesOuterRows reports whether a name in the selection could be a column of a query around it.
func (sel *selection) seesOuterRows() bool {
	for s := sel.scope.outer; s != nil; s = s.outer {
		if len(s.sources) > 0 {
			return true
		}
	}
	return false
}

// isListed reports whether the column is one that its source is known to have.
func (r reference) isListed() bool {
	if r.source == nil || r.source.open == nil {
		return r.source != nil
	}
	listed, _ := r.source.find(r.label)
	return listed != nil
}

func (c manyRowCall) kind() string {
	if c.Over != nil {
		return "the window function " + c.Name
	}
	return "the aggregate " + c.Name
}

func (b *binder) placeManyRowCall(c manyRowCall, in *selection, since groupMark) {
	// An alias that is bound afresh may have been a column's name.
	if len(b.inlining) > 0 {
		return
	}
	for _, inner := range b.groupNotes.calls[since.calls:] {
		if inner.over == c.over && !b.mayNest(inner, c) {
			b.refuseGrouping(inner.Span, inner.Name, "work it out in a subquery or a CTE", "%s cannot stand inside %s", inner.kind(), c.kind())
			break
		}
	}
	b.groupNotes.calls = append(b.groupNotes.calls, c)
	switch clause, hint := b.clauseThatRefuses(c); {
	case clause == "":
		c.over.collapsed = c.over.collapsed || c.Over == nil
	case c.over != in:
		b.refuseGrouping(c.Span, c.Name, "see that the subquery's own table has that column",
			"%s reads only columns of the outer query, and so is an aggregate in its %s", b.written(c.Span), clause)
	default:
		b.refuseGrouping(c.Span, c.Name, hint, "%s cannot stand in %s", c.kind(), clause)
	}
}

func (b *binder) mayNest(inner, outer manyRowCall) bool {
	switch {
	case outer.Over != nil:
		return inner.Over == nil || !b.d.RefusesNestedWindows
	case inner.Over != nil:
		return false
	}
	s := outer.over.syntax
	return s == nil || strings.Contains(outer.Modifiers, syntax.GroupsWithin) || !b.d.RefusesNestedAggregates && len(s.GroupBy) > 0
}

const testOutside = "select it in a subquery or a CTE, and test it outside"

// clauseThatRefuses names the clause that the call's selection is in, if the call cannot stand there.
func (b *binder) clauseThatRefuses(c manyRowCall) (name, hint string) {
	switch sel, window := c.over, c.Over != nil; {
	case sel.inOn:
		return "ON", ""
	case sel.clause == inGroupBy:
		return "GROUP BY", ""
	case sel.clause == inSet && b.d.RefusesUngrouped:
		return "SET", ""
	case sel.clause == inWhere && !window:
		return "WHERE", "test it in HAVING"
	case sel.clause == inWhere && (sel.syntax == nil || !sel.syntax.Piped):
		return "WHERE", testOutside
	case sel.clause == inHaving && window:
		return "HAVING", testOutside
	}
	return "", ""
}

// checkGrouping checks a SELECT once its clauses are bound.
func (b *binder) checkGrouping(sel *selection, orders []syntax.Order, since groupMark) {
	if b.groupNotes.unknowns > since.unknowns {
		// A placeholder may hold an OVER, an aggregate or a GROUP BY.
		b.withdrawCode(since.diagnostics, lineage.CodeGrouping)
		return
	}
	if sel.grouped || sel.collapsed || sel.syntax.Having != nil {
		b.newGroupCheck(sel, since).run(orders)
	}
}
