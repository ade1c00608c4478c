package resolve

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"headwater/lineage"
	"headwater/resolve/syntax"
)

// fromTree is a FROM clause once bound: a source, or a join of two trees.
type fromTree struct {
	source      *source
	join        *syntax.Join
	left, right *fromTree
	// first and end bound the positions of the tree's sources in their scope.
	first, end int
	// afterComma is the position of the first source that no comma parts from the last.
	afterComma int
	terms      []term
	shared     []*sharedColumn
	digest     digest
}

// fromClause binds a FROM clause into the selection, and gives the digest of its rows.
func (b *binder) fromClause(sel *selection, from syntax.TableExpr) digest {
	if from == nil {
		return word("no table")
	}
	first := len(sel.scope.sources)
	sel.from = b.tableExpr(from, sel, nil)
	for _, src := range sel.scope.sources[first:] {
		if src.hidden {
			sel.rows.link(src.rows, asFilter)
		} else {
			sel.rows.link(src.rows, asIdentity)
		}
	}
	return sel.from.digest
}

// tableExpr binds one item of a FROM clause. Joined is the join whose right side it is, or nil.
func (b *binder) tableExpr(e syntax.TableExpr, sel *selection, joined *syntax.Join) *fromTree {
	s := sel.scope
	var src *source
	switch e := e.(type) {
	case *syntax.Join:
		return b.join(e, sel)
	case *syntax.Table:
		b.noteVisibleTables(e.Name, s)
		src = b.tableSource(e, s, isConditioned(joined))
	case *syntax.File:
		src = b.aliased(b.file(e.Location, e.Span), e.Alias, nil)
	case *syntax.Derived:
		seen := s.outer
		if e.Lateral || b.d.ImplicitLateral && (joined == nil || joined.Kind != syntax.RightJoin && joined.Kind != syntax.FullJoin) {
			seen = s
		}
		clause := sel.clause
		sel.clause, sel.inLateral = elsewhere, e.Lateral
		var r *relation
		if e.Remote != nil {
			r = b.remoteQuery(e)
		} else {
			r = b.queryAs(role{inline: true}, e.Query, seen)
		}
		sel.clause, sel.inLateral = clause, false
		if e.KeepsAliases {
			s.keepAliases(r)
		}
		src = b.aliased(b.withoutDuplicates(valueRows(r, e.Query)), e.Alias, nil)
	case *syntax.TableFunc:
		if src = b.tableFunction(e, s); e.Overlays {
			src.qualifiedOnly, s.locals = true, slices.Concat(src.columns, s.locals)
		}
	case *syntax.Aliased:
		src = b.aliased(b.wholeOf(b.input(e.Of, s), e.Span), e.Alias, nil)
	case *syntax.Pivot:
		src = b.pivot(e, s)
	case *syntax.Unpivot:
		src = b.unpivot(e, s)
	case *syntax.MatchRecognize:
		src = b.matchRecognize(e, s)
	}
	if s.add(src); len(s.sources) > MaxTables {
		panic(overLimit{e.Range(), fmt.Sprintf("this FROM clause has more than %d items", MaxTables)})
	}
	return b.fromTrees.Put(fromTree{source: src, first: src.position, end: src.position + 1, afterComma: src.position, digest: src.rowsDigest})
}

// isConditioned reports whether there is a join, with an ON or USING that says something.
func isConditioned(j *syntax.Join) bool {
	if j == nil {
		return false
	}
	_, onLiteral := j.On.(*syntax.Literal)
	return j.On != nil && !onLiteral || len(j.Using) > 0
}

// valueRows gives the result of SELECT AS VALUE as a table of that struct's fields, and any other as it is.
func valueRows(r *relation, q *syntax.Query) *relation {
	if first := syntax.FirstSelect(q); first == nil || !first.AsValue || len(r.columns) != 1 {
		return r
	}
	fields := r.columns[0].fields()
	if len(fields.columns) == 0 && fields.open == nil {
		r.value = r.columns[0]
		return r
	}
	return &relation{value: r.columns[0], columns: fields.columns, open: fields.open, rows: r.rows, rowsDigest: r.rowsDigest, bases: r.bases, tables: r.tables}
}

// input binds what PIVOT or an alias applies to, in a selection of its own.
func (b *binder) input(of syntax.TableExpr, s *scope) *selection {
	sel := b.newSelection(s, &vertex{})
	b.fromClause(sel, of)
	b.noteRows(sel)
	return sel
}

// wholeOf gives all the columns of a selection's FROM clause as a relation.
func (b *binder) wholeOf(sel *selection, at syntax.Span) *relation {
	return b.starOver(sel, &syntax.Star{Span: at})
}

func (b *binder) starOver(sel *selection, star *syntax.Star) *relation {
	sel.addStar(b.expand(star, sel.scope), star.Span)
	r := b.project(sel, nil, false)
	r.rowsDigest = sel.from.digest
	return r
}

// aliased makes a source that goes by its alias or, failing one, by name.
func (b *binder) aliased(r *relation, alias syntax.Alias, name []label) *source {
	if len(alias.Columns) > 0 {
		r = b.throughSet(r, b.newSet(lineage.AliasSet, "", alias.Columns[0].Span), alias.Columns)
	}
	if alias.Name.Text != "" {
		src := b.aliasSource(r, alias.Name)
		src.hiddenName = name
		return src
	}
	return b.sources.Put(source{relation: r, name: name})
}

func (b *binder) aliasSource(r *relation, alias syntax.Ident) *source {
	src := b.sources.Put(source{relation: r, name: b.names.List(b.label(alias)), aliased: true, referent: b.local(lineage.AliasSymbol, alias)})
	b.defineRelation(src.referent, alias.Span, syntax.Span{}, r)
	return src
}

// pseudoTable makes a source that only a qualified name can mean.
func (b *binder) pseudoTable(r *relation, alias syntax.Ident) *source {
	src := b.aliasSource(r, alias)
	src.qualifiedOnly = true
	return src
}

// standingFor says what the source's name stands for, unless that is an alias.
func (s *source) standingFor(r *referent) *source {
	s.referent = cmp.Or(s.referent, r)
	return s
}

func (b *binder) tableSource(t *syntax.Table, s *scope, conditioned bool) *source {
	name := b.labels(t.Name)
	last := len(name) - 1
	if last == 0 {
		if c := b.findCTE(name[0], s); c != nil {
			b.noteUse(t.Name[0], c.referent)
			return b.aliased(c.result, t.Alias, name).standingFor(c.referent)
		}
	}
	switch {
	case t.Name[last].Placeholder:
		src := b.aliased(unknownRelation(), t.Alias, name)
		src.anyName = !src.aliased
		return src
	case name[last].Lower == "dual" && !t.Name[last].Quoted && (last == 0 || name[0].Lower == "sys"):
		return b.aliased(&relation{rows: &vertex{}, rowsDigest: word("no table"), grain: oneRow{}}, t.Alias, name)
	case b.isPath(name, s, conditioned):
		path := &column{label: name[last], v: &vertex{}}
		path.traits = b.name(t.Name, use{s, path.v, asIdentity}).withShape().traits()
		alias := t.Alias.Name
		if alias.Text == "" {
			// The name is a use here, and defines nothing.
			alias = t.Name[last]
			alias.Span = syntax.Span{}
		}
		return b.elements(path, alias, t.Position)
	}
	r := b.namedTable(t.Name, t.Span)
	return b.aliased(r, t.Alias, name).standingFor(b.ofNode(r.rows.node, ""))
}

// isPath reports whether a dotted name in FROM leads into an earlier item, rather than into a schema.
func (b *binder) isPath(name []label, s *scope, conditioned bool) bool {
	if !b.d.PathsInFrom || len(name) < 2 {
		return false
	}
	for ; s != nil; s = s.outer {
		if src, _ := s.named(name[:1]); src != nil {
			listed, _ := src.find(name[1])
			return listed != nil || src.open != nil && !conditioned && (src.aliased || b.d.RowValuesFirst)
		}
		if found, _ := s.listed(s.sources, name[0]); found.column != nil && found.source.element == found.column {
			return true
		}
	}
	return false
}

func (b *binder) join(j *syntax.Join, sel *selection) *fromTree {
	left := b.tableExpr(j.Left, sel, nil)
	right := b.tableExpr(j.Right, sel, j)
	t := b.fromTrees.Put(fromTree{join: j, left: left, right: right, first: left.first, end: right.end})
	s := sel.scope

	var condition digest
	if t.afterComma = left.afterComma; j.Kind == syntax.CommaJoin {
		t.afterComma = right.first
	}
	s.nearest, sel.inOn = t.afterComma, true
	condition, t.terms = b.condition(j.On, sel.deciding(asJoin))
	s.nearest, sel.inOn = 0, false
	using := j.Using
	if j.Natural {
		using = b.commonNames(t, s)
	}
	for _, name := range using {
		if condition = condition.and(b.bindUsing(t, name, sel)); j.Partitioned {
			t.terms = t.terms[:min(1, len(t.terms))] // no equality says that a row has just one partner
		}
	}
	if j.UsingAlias.Text != "" {
		s.add(b.pseudoTable(t.sharedColumns(), j.UsingAlias))
	}
	kind := word(joinKinds[j.Kind])
	if j.AtMostOne {
		kind = kind.thenText("one")
	}
	t.digest = left.digest.then(kind).then(right.digest).then(condition)

	var filtering *fromTree
	switch j.Kind {
	case syntax.SemiJoin, syntax.AntiJoin:
		filtering = right
	case syntax.RightSemiJoin, syntax.RightAntiJoin:
		filtering = left
	default:
		return t
	}
	for _, src := range s.sources[filtering.first:filtering.end] {
		src.hidden = true
	}
	return t
}

// sharedColumns gives those of a join's USING.
func (t *fromTree) sharedColumns() *relation {
	r := &relation{rows: &vertex{}}
	for _, shared := range t.shared {
		r.columns = append(r.columns, shared.column)
	}
	return r
}

// commonNames gives the names that a NATURAL join matches on.
func (b *binder) commonNames(t *fromTree, s *scope) (names []syntax.Ident) {
	left, right := b.newColumnList(), b.newColumnList()
	b.listTree(left, t.left, s)
	b.listTree(right, t.right, s)
	if parts := slices.Concat(left.parts(), right.parts()); len(parts) > 0 {
		b.raise(unlisted(parts[0].relation, t.join.Span, "NATURAL joins on every common name").doubt)
	}
	for _, l := range left.references() {
		if found, _ := s.listed(s.sources[t.right.first:t.right.end], l.label); found.column != nil {
			names = append(names, syntax.Ident{Span: t.join.Span, Text: l.Text, Form: syntax.Form{Quoted: l.Key == l.Text}})
		}
	}
	return names
}

// bindUsing binds one name of USING: both sides' columns decide the rows, and one column stands for the two.
func (b *binder) bindUsing(t *fromTree, ident syntax.Ident, sel *selection) digest {
	s, name := sel.scope, b.label(ident)
	b.spendSteps(len(s.shared)+len(s.sources), ident.Span)
	var sides [2]reference
	equality := term{extent: extent{t.left.first, t.right.first, true}, uses: sides[:]}
	var d digest
	var values [2]value
	for i, side := range []*fromTree{t.left, t.right} {
		sources := s.sources[side.first:side.end]
		if sides[i] = b.sideColumn(s, sources, ident); sides[i].column == nil {
			return word(name.Lower)
		}
		if !t.join.Natural {
			b.noteColumnUse(ident, sides[i])
		}
		v := b.read(sides[i], sel.deciding(asJoin), ident.Span)
		d, values[i] = d.and(v.digest), v
		equality.sides = b.operands.Append(equality.sides, operand{extent{side.first, side.first, true}, v.identity()})
	}
	t.terms = b.terms.Append(t.terms, equality)
	written := &syntax.Name{Span: ident.Span, Parts: []syntax.Ident{ident}}
	b.needEqual(written, written, values[0], values[1])
	d = word("=").then(d)
	if kind := joinKinds[t.join.Kind]; kind == "semi" || kind == "anti" {
		return d
	}

	for _, earlier := range s.shared {
		earlier.superseded = earlier.superseded || earlier.Matches(name) && earlier.source.position >= t.first
	}
	for _, src := range s.sources[t.first:t.end] {
		if src.shadowed == nil {
			src.shadowed = map[string]label{}
		}
		src.shadowed[name.Lower] = name
	}
	shared := &sharedColumn{reference: sharedValue(t, sides, s)}
	shared.typ = b.sharedType(t.join.Kind, values[0].typ, values[1].typ)
	t.shared, s.shared = append(t.shared, shared), append(s.shared, shared)
	return d
}

// sharedValue is the column that SQL defines as COALESCE(left, right). It is
// the very value of a side that is never padded with nulls.
func sharedValue(t *fromTree, sides [2]reference, s *scope) reference {
	owner := cmp.Or(sides[0].source, s.sources[t.first])
	shared := &column{label: sides[0].label, traits: sides[0].traits, v: &vertex{}, selected: sides[0].selected}
	shared.referent = bothReferents(sides[0].referent, sides[1].referent)
	usages := [2]usage{asIdentity, asIdentity}
	switch t.join.Kind {
	case syntax.LeftJoin:
		usages[1] = asTransformation
	case syntax.RightJoin:
		usages[0], shared.traits = asTransformation, sides[1].seen()
	case syntax.FullJoin:
		usages = [2]usage{asTransformation, asTransformation}
		shared.traits = computed(word("either").then(sides[0].seen().digest).then(sides[1].seen().digest))
	}
	for i, side := range sides {
		shared.v.link(side.v, usages[i])
	}
	return reference{shared, owner}
}

func (b *binder) sideColumn(s *scope, sources []*source, ident syntax.Ident) reference {
	name := b.label(ident)
	if found, _ := s.listed(sources, name); found.column != nil {
		return found
	}
	if candidates := openCandidates(sources, name, ident.Span, false); len(candidates) > 0 {
		return b.oneOf(candidates, ident)
	}
	var names, titles []string
	for _, src := range sources {
		names, titles = append(names, src.names()...), append(titles, src.title())
	}
	if !ident.Placeholder {
		b.unknownColumn(ident, strings.Join(titles, " with "), names)
	}
	return reference{}
}
