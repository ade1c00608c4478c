package resolve

import (
	"fmt"
	"slices"
	"strings"

	"headwater/lineage"
	"headwater/lineage/datatype"
	"headwater/resolve/syntax"
	"headwater/resolve/types"
)

// cte is a common table expression in scope.
type cte struct {
	syntax    *syntax.CTE
	name      label
	scope     *scope
	referent  *referent
	recursive bool
	// result is nil until the body, or its first branch, is bound.
	result  *relation
	started bool
	// namesake is an earlier one of the clause with the same name, where the dialect allows that.
	namesake *cte
	// users are the CTEs that name this one; nil stands for anything else.
	users []*cte
	// reported is the range of the binder's diagnostics that its body raised.
	reported [2]int
	// order is its place among those whose bodies have been bound, from 1, where a variant may follow.
	order int
}

// with binds a WITH clause, and gives the scope that sees it.
func (b *binder) with(w *syntax.With, outer *scope) (*scope, []*cte) {
	if w == nil {
		return outer, nil
	}
	s := b.innerScope(outer)
	s.ctes = make(map[string]*cte, len(w.CTEs))
	var ctes []*cte
	named := make(map[string]*cte, len(w.CTEs))
	for _, def := range w.CTEs {
		if def.Value != nil {
			s.namedValues = append(s.namedValues, def)
			continue
		}
		c := &cte{syntax: def, name: b.label(def.Name), scope: s, referent: b.local(lineage.CTESymbol, def.Name), recursive: w.Recursive}
		b.needNewName(c, named)
		ctes = append(ctes, c)
		// Under RECURSIVE, a CTE may name a later one.
		if w.Recursive {
			s.ctes[c.name.Lower] = c
		}
	}
	for _, c := range ctes {
		c.reported[0] = len(b.diagnostics)
		b.bindCTE(c)
		c.reported[1] = len(b.diagnostics)
		b.defineRelation(c.referent, c.syntax.Name.Span, c.body().Range(), c.result)
		s.ctes[c.name.Lower] = c
		if c.namesake != nil {
			b.doubtRepeated(c)
		}
	}
	return s, ctes
}

// doubtRepeated makes a guess of a CTE that repeats a name. ClickHouse takes the later one, but Snowflake does not say which.
func (b *binder) doubtRepeated(c *cte) {
	spelt := func(c *cte) []string { return strings.Fields(b.written(c.body().Range())) }
	if b.d.Name == "clickhouse" || c.result == nil || slices.Equal(spelt(c), spelt(c.namesake)) {
		return
	}
	name := c.syntax.Name
	unsure := &vertex{doubt: &doubt{name.Span, lineage.CodeDuplicateCTE, fmt.Sprintf("two CTEs are named %q, and the later one is taken", name.Text)}}
	either := *c.result
	either.rows = &vertex{}
	either.rows.link(c.result.rows, asIdentity)
	either.rows.link(unsure, asFilter)
	if either.open == nil {
		either.open = unknownRelation().open
		either.open.table = name.Text
	}
	c.result = &either
}

func (c *cte) body() syntax.Node {
	if c.syntax.Statement != nil {
		return c.syntax.Statement
	}
	return c.syntax.Query
}

func (b *binder) needNewName(c *cte, named map[string]*cte) {
	name := c.syntax.Name
	switch earlier := named[c.name.Lower]; {
	case earlier == nil || !earlier.name.Matches(c.name) || name.Placeholder:
	case b.d.RepeatsCTEs:
		c.namesake = earlier
	default:
		b.fail(lineage.CodeDuplicateCTE, name.Span, name.Text, "this WITH clause already has a CTE named %q", name.Text)
	}
	named[c.name.Lower] = c
}

func (b *binder) bindCTE(c *cte) {
	if c.started {
		return
	}
	c.started = true
	enclosing := b.cte
	b.cte = c
	defer func() {
		b.cte = enclosing
		b.variant.noteBound(c)
	}()

	def := c.syntax
	finish := func(r *relation) *relation {
		r = b.throughSet(b.withoutDuplicates(r), b.newSet(lineage.CTESet, def.Name.Text, def.Name.Span), def.Columns)
		return b.withGenerated(r, def.Generated)
	}
	if def.Statement != nil {
		c.result = finish(b.modify(def.Statement, c.scope))
		return
	}
	var anchored func(*relation)
	var anchorTypes []*datatype.Type
	if c.recursive || b.d.ImplicitRecursion && looksRecursive(def, b.d.CTEsSeeThemselves) {
		anchored = func(r *relation) {
			for _, column := range r.columns {
				anchorTypes = append(anchorTypes, b.rules.TypeAt(column.typ, types.InQuery))
			}
			c.result = finish(r)
			c.scope.ctes[c.name.Lower] = c
		}
	}
	r := b.queryAs(role{anchored: anchored}, def.Query, c.scope)
	if c.result == nil {
		c.result = finish(valueRows(r, def.Query))
		return
	}
	// What the later branches added is in the vertices already, but not yet in the digests.
	whole := r.rowsDigest
	for _, column := range r.columns {
		whole = whole.then(column.digest)
	}
	c.result = c.result.mapped(func(anchor *column, _ bool) *column {
		finished := *anchor
		finished.traits = computed(anchor.digest.then(whole))
		return &finished
	})
	// A CTE that does name itself has the types of its first branch.
	recurs := slices.Contains(c.users, c)
	for i, finished := range c.result.columns[:min(len(anchorTypes), len(r.columns), len(c.result.columns))] {
		if finished.typ = r.columns[i].typ; recurs {
			finished.typ = anchorTypes[i]
		}
	}
	c.result.rowsDigest, c.result.grain, c.result.bases = whole, nil, r.bases
}

// looksRecursive tells a CTE that names itself from one that reads a table of
// its own name: recursion starts elsewhere, and needs a condition to end.
func looksRecursive(def *syntax.CTE, always bool) bool {
	union, ok := def.Query.Body.(*syntax.SetOp)
	if !ok || union.Operator != syntax.Union {
		return false
	}
	if first, ok := union.Branches[0].(*syntax.Select); ok {
		if table, ok := first.From.(*syntax.Table); ok && len(table.Name) == 1 && table.Name[0].Text == def.Name.Text {
			return false
		}
	}
	return always || slices.ContainsFunc(union.Branches[1:], func(branch syntax.QueryBody) bool {
		s, ok := branch.(*syntax.Select)
		if !ok {
			return true
		}
		_, joined := s.From.(*syntax.Join)
		return joined || s.Where != nil
	})
}

// withGenerated adds the columns of SEARCH and CYCLE, which are worked out from the others.
func (b *binder) withGenerated(r *relation, names []syntax.Ident) *relation {
	if len(names) == 0 {
		return r
	}
	out := *r
	out.columns, out.index = slices.Clone(r.columns), nil
	for _, name := range names {
		c := &column{label: b.label(name), traits: computed(r.rowsDigest.thenText(name.Text)), v: &vertex{}}
		for _, from := range r.columns {
			c.v.link(from.v, asTransformation)
		}
		out.columns = append(out.columns, b.defineColumn(c, name))
	}
	return &out
}

// findCTE gives the nearest CTE of this name, with its result bound, or nil.
func (b *binder) findCTE(name label, s *scope) *cte {
	for ; s != nil; s = s.outer {
		c := s.ctes[name.Lower]
		if c == nil || !c.name.Matches(name) {
			continue
		}
		if b.bindCTE(c); c.result != nil {
			c.users = append(c.users, b.cte)
			b.variant.noteNamed(c)
			return c
		}
	}
	return nil
}

// downgradeUnused makes warnings of the errors in CTEs that the warehouse would never look at.
func (b *binder) downgradeUnused(ctes []*cte) {
	if !b.d.LazyCTEs || len(b.diagnostics) == 0 {
		return
	}
	known := map[*cte]bool{}
	for _, c := range ctes {
		for i := c.reported[0]; i < c.reported[1] && !c.isNeeded(known); i++ {
			if d := &b.diagnostics[i]; d.Severity == lineage.Error {
				d.Severity, d.Message = lineage.Warning, d.Message+", in a CTE that nothing uses"
			}
		}
	}
}

// isNeeded reports whether anything leads to the CTE. One whose body is still being bound may yet be used.
func (c *cte) isNeeded(known map[*cte]bool) bool {
	if c == nil || c.result == nil || c.recursive || c.syntax.Statement != nil {
		return true
	}
	if _, asked := known[c]; !asked {
		known[c] = false
		known[c] = slices.ContainsFunc(c.users, func(user *cte) bool { return user.isNeeded(known) })
	}
	return known[c]
}
