package resolve

import (
	"slices"
	"strings"

	"headwater/lineage"
	"headwater/resolve/dialect"
	"headwater/resolve/syntax"
)

// This file binds a variant of a query that differs only in its conditions, as an incremental
// branch mostly does. It binds those alone, in the scopes that the first text has left.

// Variant gives a result for Absorb from another text, or nil if that text must be bound whole.
// The result may keep edges and parents that only the first text has.
type Variant func(Text, Finder) *Result

// variantNotes are what binding leaves for a variant.
type variantNotes struct {
	// selects are those that see no other query's rows.
	selects []conditioned
	// ctes counts those whose bodies have been bound.
	ctes int
	// unfit says that something rests on the conditions as they were, or is not as it was when they were bound.
	unfit bool
	// hiddenCTEs is, while a condition is bound, the range of those that came after its SELECT, by their order.
	hiddenCTEs [2]int
}

// conditioned is a SELECT, or one of its joins.
type conditioned struct {
	sel  *selection
	join *fromTree
	// in is the CTE that holds it, and ctesBefore counts those that were bound before it.
	in         *cte
	ctesBefore int
}

func (b *binder) noteSelect(sel *selection) {
	if b.variant == nil {
		return
	}
	for s := sel.scope.outer; s != nil; s = s.outer {
		if s.owner != nil || len(s.namedValues) > 0 {
			return
		}
	}
	b.variant.selects = append(b.variant.selects, conditioned{sel: sel, in: b.cte, ctesBefore: b.variant.ctes})
}

func (n *variantNotes) noteUnfit() {
	if n != nil {
		n.unfit = true
	}
}

func (n *variantNotes) noteBound(c *cte) {
	if n != nil {
		n.ctes++
		c.order = n.ctes
	}
}

func (n *variantNotes) noteNamed(c *cte) {
	if n != nil && n.hiddenCTEs[0] < c.order && c.order <= n.hiddenCTEs[1] {
		n.unfit = true
	}
}

// takesVariants reports whether a result holds nothing that a variant would have to work out afresh.
func (o *Options) takesVariants() bool {
	return !o.Digests && !o.Names && !o.Unfinished && o.ResultSets == nil && !o.Dialect.InlineAliases
}

// bindVariant is a Variant, once the script has been bound to give first.
func (b *binder) bindVariant(script *syntax.Script, first *Result, text Text) *Result {
	if b.variant == nil || !b.isBeyondDoubt() || first.Status != lineage.OK || text.Header != b.text.Header || !slices.Equal(text.Variables, b.text.Variables) {
		return nil
	}
	changed, ok := script.ChangedConditions(text.SQL)
	if !ok {
		return nil
	}
	result := *first
	clear(b.needs)
	b.text, b.parents, b.needs = text, slices.Clone(b.parents), b.needs[:0]
	b.withinLimits(func() {
		places, ctes := b.variant.places(), b.variant.ctes
		for _, condition := range changed {
			at, found := places[condition.Of]
			if !found || !b.isAsItWas(at, condition.Value) {
				b.variant.unfit = true
				return
			}
			b.variant.hiddenCTEs = [2]int{at.ctesBefore, ctes}
			b.bindCondition(at, condition.Value)
		}
		result.Reads, result.Rows = b.reads(), b.rowEdges(b.output, syntax.Span{})
	})
	if !b.isBeyondDoubt() {
		return nil
	}
	result.Findings, result.Remote = b.findings(), b.readsRemote
	return &result
}

func (b *binder) isBeyondDoubt() bool {
	return !b.variant.unfit && len(b.diagnostics) == 0 && len(b.placeholders) == 0
}

// places finds each SELECT and join by its syntax.
func (n *variantNotes) places() map[syntax.Node]conditioned {
	places := make(map[syntax.Node]conditioned, len(n.selects))
	var addJoins func(at conditioned, t *fromTree)
	addJoins = func(at conditioned, t *fromTree) {
		for ; t != nil && t.join != nil; t = t.left {
			at.join = t
			places[t.join] = at
			addJoins(at, t.right)
		}
	}
	for _, at := range n.selects {
		places[at.sel.syntax] = at
		addJoins(at, at.sel.from)
	}
	return places
}

// isAsItWas reports whether another condition would have changed nothing else, and can see just what the first could.
func (b *binder) isAsItWas(at conditioned, value syntax.Expr) bool {
	if at.join == nil {
		// Whether a union has a WHERE can decide whether it is taken to be recursive.
		if at.in == nil || !b.d.ImplicitRecursion || (value == nil) == (at.sel.syntax.Where == nil) {
			return true
		}
		_, isUnion := at.in.syntax.Query.Body.(*syntax.SetOp)
		return !isUnion
	}
	s, changed := at.sel.scope, syntax.Join{On: value}
	return isConditioned(&changed) == isConditioned(at.join.join) && len(s.locals) == 0 &&
		!slices.ContainsFunc(s.sources, func(src *source) bool { return src.hidden || src.shadowed != nil })
}

func (b *binder) bindCondition(at conditioned, value syntax.Expr) {
	sel, s := at.sel, at.sel.scope
	if b.cte = at.in; at.join == nil {
		b.where(sel, value)
	} else {
		all := s.sources
		sel.clause, sel.inOn, s.nearest, s.sources = inFrom, true, at.join.afterComma, all[:at.join.end]
		b.condition(value, sel.deciding(asJoin))
		sel.inOn, s.nearest, s.sources = false, 0, all
	}
	if b.aliasesRestOnOrder(sel) {
		b.variant.unfit = true
	}
}

// aliasesRestOnOrder reports whether a name is an alias or an open table's column, as the clauses before it have used it.
func (b *binder) aliasesRestOnOrder(sel *selection) bool {
	rules := b.d.Aliases
	if !slices.Contains([]dialect.AliasRule{rules.On, rules.Select, rules.Where, rules.GroupBy, rules.Having, rules.Qualify}, dialect.ColumnsFirst) {
		return false
	}
	return slices.ContainsFunc(sel.syntax.Items, func(item syntax.SelectItem) bool {
		name, _ := lastName(item.Value)
		return sel.inferred[strings.ToLower(item.Alias.Text)] && !strings.EqualFold(name.Text, item.Alias.Text)
	})
}
