package resolve

import (
	"slices"

	"headwater/lineage"
	"headwater/resolve/dialect"
	"headwater/resolve/syntax"
	"headwater/resolve/types"
)

// selection is the state of one SELECT, or of anything else that has expressions and rows.
type selection struct {
	// syntax is nil for anything but a SELECT.
	syntax *syntax.Select
	scope  *scope
	from   *fromTree
	rows   *vertex

	// The select list: its columns, which of them have a certain place, and its open parts.
	outputs []output
	arrangement
	// item is the one being bound.
	item    *syntax.SelectItem
	byName  map[string]int
	indexed int
	// counted is how many of the outputs the binder has among its own counted.
	counted int

	clause            clause
	inAggregate, inOn bool
	// comparesNamesakes is set while a = t.a is bound, and inLateral while a LATERAL subquery is.
	comparesNamesakes, inLateral bool
	// hierarchical says that there is a CONNECT BY, and so a LEVEL.
	hierarchical bool
	// inferred holds the names that have been taken for columns of open sources.
	inferred map[string]bool

	// aggregates counts the calls that collapse rows, and windowed those with an OVER.
	aggregates, windowed int
	// collapsed says that one of them is certainly an aggregate of these rows.
	collapsed     bool
	aggregateSets []*resultSet
	sums          []sum
	// impure counts the parts met so far whose value is no function of one row's columns.
	impure int
	// generated is what the last generator, such as UNNEST, was given.
	generated traits
	// tested is the subquery of the IN, ANY or ALL that is being bound.
	tested *syntax.Subquery
	// padded is the source that the last (+) marked.
	padded *source

	// What the clauses say of the rows, which a keyReader reads into found.
	where, qualify []term
	grouping
	distinctOn []uint64
	// partition is that of the window bound last, and numbered holds each ROW_NUMBER with its partition.
	partition []uint64
	numbered  [][]uint64
	// generates says that the select list itself multiplies rows, and reshapes that its rows are not those of FROM.
	generates, reshapes bool
	found               *selectionRows
}

// clause is the part of a SELECT that is being bound.
type clause uint8

const (
	elsewhere clause = iota
	inFrom
	inItems
	inWhere
	inGroupBy
	inHaving
	inQualify
	inOrderBy
	inSet
)

// aliasRule says how the clause being bound sees the select list's aliases.
func (sel *selection) aliasRule(rules dialect.Aliases) dialect.AliasRule {
	rule := aliasRuleIn(sel.clause, rules)
	if rule == dialect.AliasesFirst && sel.inAggregate {
		return dialect.ColumnsFirst
	}
	return rule
}

func aliasRuleIn(in clause, rules dialect.Aliases) dialect.AliasRule {
	return [...]dialect.AliasRule{
		inFrom: rules.On, inItems: rules.Select, inWhere: rules.Where, inGroupBy: rules.GroupBy,
		inHaving: rules.Having, inQualify: rules.Qualify, inOrderBy: max(rules.OrderBy, dialect.ColumnsFirst), inSet: dialect.NoAliases,
	}[in]
}

func (a *arena) newSelection(outer *scope, rows *vertex) *selection {
	sel := a.selections.New()
	sel.rows, sel.scope = rows, a.scopes.Put(scope{outer: outer, owner: sel})
	return sel
}

// deciding gives the use of an expression that decides the rows.
func (sel *selection) deciding(how usage) use { return use{sel.scope, sel.rows, how} }

func (sel *selection) joins() bool { return sel.from != nil && sel.from.join != nil }

func (sel *selection) windows() []syntax.NamedWindow {
	if sel.syntax == nil {
		return nil
	}
	return sel.syntax.Windows
}

func (sel *selection) noteInferred(name label) {
	if sel.inferred == nil {
		sel.inferred = map[string]bool{}
	}
	sel.inferred[name.Lower] = true
}

func (sel *selection) noteAggregate(c *syntax.Call, f *callee, set *resultSet, uses []reference) {
	if c.Over != nil {
		return
	}
	sel.aggregates++
	if set != nil {
		sel.aggregateSets = append(sel.aggregateSets, set)
	}
	if f.Has(types.Additive) && !c.Distinct && c.Filter == nil {
		sel.sums = append(sel.sums, sum{c, slices.Clone(uses)})
	}
}

// countRows links a COUNT to the rows of each table in FROM, and gives their digest.
func (sel *selection) countRows(u use) (d digest) {
	for _, src := range sel.scope.sources {
		if !src.hidden {
			u.as(asCount).link(src.rows)
			d = d.and(src.tables)
		}
	}
	return d
}

// noteGenerator notes that the inputs of a call such as UNNEST decide how many rows there are.
func (sel *selection) noteGenerator(inputs []link) {
	sel.generates = true
	sel.rows.link(&vertex{links: slices.Clone(inputs)}, asJoin)
}

func (b *binder) selectQuery(s *syntax.Select, orders []syntax.Order, outer *scope, inline bool) *relation {
	uses, since := len(b.uses), b.markGroups()
	set := b.keepSet(resultSet{kind: lineage.SelectSet, at: s.Span, inline: inline})
	sel := b.newSelection(outer, b.newRows(set))
	sel.syntax, sel.hierarchical = s, len(s.ConnectBy) > 0
	if b.script != nil && s == b.script.upsert.query {
		b.script.upsert.scope = sel.scope
	}
	b.noteSelect(sel)

	sel.clause = inFrom
	rows := b.fromClause(sel, s.From)
	b.timeWindows(sel)
	if b.d.InlineAliases {
		sel.declareInlineAliases()
	}
	b.selectList(sel, s.Items)
	if b.d.QualifiesRepeats && sel.joins() {
		b.qualifyRepeats(sel)
	}
	if len(s.Exclude) > 0 {
		b.exclude(sel, s.Exclude)
	}
	b.spendColumns(len(sel.outputs), s.Span)
	rows = b.clauses(sel, rows, orders)
	b.checkGrouping(sel, orders, since)
	b.noteRows(sel)
	out := b.project(sel, set, s.Distinct && len(s.DistinctOn) == 0)
	out.rowsDigest, out.grain = rows, sel

	// Only the references to outer queries still matter to anyone.
	correlated := slices.DeleteFunc(b.uses[uses:], func(r reference) bool { return r.source == nil || sel.scope.holds(r.source) })
	b.uses = b.uses[:uses+len(correlated)]
	return out
}

// where binds a WHERE clause, and gives its digest.
func (b *binder) where(sel *selection, condition syntax.Expr) (d digest) {
	sel.clause = inWhere
	d, sel.where = b.condition(condition, sel.deciding(asFilter))
	return d
}

// clauses binds those after the select list, and adds them to the digest of the rows.
func (b *binder) clauses(sel *selection, rows digest, orders []syntax.Order) digest {
	s, filter := sel.syntax, sel.deciding(asFilter)
	var having, qualify digest
	rows = rows.clause("where", b.where(sel, s.Where)).clause("connect", b.exprs(s.ConnectBy, filter))

	sel.clause = inGroupBy
	groups := b.groupBy(sel)
	sel.clause = inHaving
	having, _ = b.condition(s.Having, filter)
	sel.clause = inQualify
	qualify, sel.qualify = b.condition(s.Qualify, filter)
	rows = rows.clause("group", groups).clause("having", having).clause("qualify", qualify)

	sel.clause = inOrderBy
	rows = rows.clause("order", b.orderBy(sel, orders)).clause("top", b.expr(s.Top, filter).digest)
	var distinct digest
	for _, e := range s.DistinctOn {
		v := b.outputOrExpr(sel, e, sel.deciding(asGroup))
		distinct, sel.distinctOn = distinct.and(v.digest), append(sel.distinctOn, v.identity())
	}
	for _, e := range s.Arrange {
		rows = rows.then(b.outputOrExpr(sel, e, sel.deciding(asSort)).digest)
	}
	if s.Distinct && len(s.DistinctOn) == 0 {
		distinct = word("all")
		for _, out := range sel.outputs {
			b.link(sel.deciding(asGroup), out.v)
			distinct = distinct.and(out.seen().digest)
		}
	}
	if sel.aggregates > 0 && !sel.grouped {
		rows = rows.thenText("aggregated")
	}
	for _, set := range sel.aggregateSets {
		set.groups = sel.groupVertex
	}
	return rows.clause("distinct", distinct)
}

// project makes the select list into a relation.
func (b *binder) project(sel *selection, set *resultSet, distinct bool) *relation {
	out := b.relations.Put(relation{columns: b.columnLists.Take(len(sel.outputs)), rows: sel.rows})
	for _, src := range sel.scope.sources {
		out.bases, out.tables = out.bases|src.bases, out.tables.and(src.tables)
	}
	if len(sel.scope.sources) == 1 {
		out.tables = sel.scope.sources[0].tables
	}
	pass := func(o *output, inferred bool) *column {
		c := o.column
		seen, selected := o.seen(), b.selected(sel, o)
		if o.source != nil {
			seen.typ = b.rules.TypeAt(seen.typ, types.InQuery)
		}
		if o.name != c.label || seen != c.traits || selected != c.selected {
			c = b.columns.Put(column{label: o.name, traits: seen, v: c.v, selected: selected, referent: c.referent})
		}
		if b.Detail && o.star.End > 0 && c.v.node != "" {
			c = c.copy()
			c.v.definition = o.star
		}
		return set.passOn(c, inferred)
	}
	for i := range sel.outputs {
		out.columns[i] = pass(&sel.outputs[i], false)
	}
	if len(sel.parts) > 0 {
		out.open = sel.openness(func(name label, at syntax.Span) *column {
			r, star := b.inferThrough(sel.parts, name, at)
			if r.column == nil {
				return nil
			}
			if distinct {
				sel.rows.link(r.v, asGroup)
			}
			return pass(&output{reference: r, name: r.label, star: star}, true)
		})
	}
	return out
}
