package resolve

import (
	"slices"
	"strconv"

	"headwater/lineage"
	"headwater/resolve/sqlname"
	"headwater/resolve/syntax"
)

// query binds a query, and gives a relation that is the caller's to change.
func (b *binder) query(q *syntax.Query, outer *scope) *relation {
	return b.queryAs(role{}, q, outer)
}

// role is what a query is to the one around it.
type role struct {
	// inline marks a subquery in FROM.
	inline bool
	// anchored, for a recursive CTE, is called once the first branch of its union is bound.
	anchored func(*relation)
}

func (b *binder) queryAs(as role, q *syntax.Query, outer *scope) *relation {
	s, ctes := b.with(q.With, outer)
	var r *relation
	switch body := q.Body.(type) {
	case *syntax.Select:
		r = b.selectQuery(body, q.OrderBy, s, as.inline)
	case *syntax.SetOp:
		r = b.ordered(b.setOp(body, s, as), q.OrderBy, s)
	case *syntax.Query:
		r = b.ordered(b.queryAs(as, body, s), q.OrderBy, s)
	case *syntax.Values:
		r = b.ordered(b.values(body, s), q.OrderBy, s)
	}
	if len(q.Limit) > 0 {
		r = b.limit(r, q.Limit, s)
	}
	b.downgradeUnused(ctes)
	return r
}

// ordered binds the ORDER BY of anything but a plain SELECT, which sees only the result.
func (b *binder) ordered(r *relation, orders []syntax.Order, outer *scope) *relation {
	if len(orders) == 0 {
		return r
	}
	sel := b.newSelection(outer, r.rows)
	src := sel.scope.add(&source{relation: r})
	for _, c := range r.columns {
		sel.outputs = append(sel.outputs, output{reference: reference{c, src}, name: c.label})
	}
	sel.head, _ = r.placedColumns()
	// Some dialects also take a branch's own names here, so a miss is no error.
	reported := len(b.diagnostics)
	r.rowsDigest = r.rowsDigest.clause("order", b.orderBy(sel, orders))
	b.withdrawErrors(reported)
	return r
}

func (b *binder) limit(r *relation, counts []syntax.Expr, outer *scope) *relation {
	sel := b.newSelection(outer, r.rows)
	r.rowsDigest = r.rowsDigest.clause("limit", b.exprs(counts, sel.deciding(asFilter)))
	for _, clause := range counts {
		if op, ok := clause.(*syntax.Op); ok && (op.Name == "limit" || op.Name == "fetch") && len(op.Args) == 1 && isOne(op.Args[0]) {
			return r.withGrain(oneRow{r.grain})
		}
	}
	return r
}

func isOne(e syntax.Expr) bool {
	literal, ok := e.(*syntax.Literal)
	return ok && literal.Kind == syntax.Number && literal.Text == "1"
}

func (b *binder) values(v *syntax.Values, outer *scope) *relation {
	r := &relation{nameless: true, rows: &vertex{}, rowsDigest: word("values").thenNumber(uint64(len(v.Rows)))}
	sel := b.newSelection(outer, r.rows)
	var cells []operandList
	for n, row := range v.Rows {
		if n == 0 {
			b.spendColumns(len(row), v.Span)
			cells = make([]operandList, len(row))
			for i := range row {
				name := sqlname.AnyCase(b.d.ValuesPrefix + strconv.Itoa(b.d.ValuesFrom+i))
				r.columns = append(r.columns, &column{label: name, v: &vertex{definition: row[i].Range(), computed: true}})
			}
		}
		if len(row) != len(r.columns) && len(row) > 0 {
			b.fail(lineage.CodeColumnCount, row[0].Range(), "values", "this row has %s, and the first has %d", count(len(row), "value"), len(r.columns))
		}
		for i, e := range row[:min(len(row), len(r.columns))] {
			c := r.columns[i]
			made := b.expr(e, use{sel.scope, c.v, asIdentity})
			cells[i].addUnlike(b.asOperand(e, made.typ), origin{e, made.column(), made.width()}, len(v.Rows)-n)
			c.traits = computed(c.digest.then(made.digest).thenNumber(uint64(i)))
		}
	}
	if v.Folded.End == 0 && !slices.ContainsFunc(v.Rows, func(row []syntax.Expr) bool { return len(row) < len(cells) }) {
		b.typeValues(v, r.columns, cells)
	}
	if v.Folded.End > 0 {
		r.rowsDigest = r.rowsDigest.thenText(b.written(v.Folded))
	} else if len(v.Rows) == 1 {
		r.grain = oneRow{}
	}
	return r
}

// throughSet gives a relation as the result set shows it, with its first columns renamed.
func (b *binder) throughSet(r *relation, set *resultSet, names []syntax.Ident) *relation {
	if set == nil && len(names) == 0 {
		return r
	}
	if len(names) > 0 {
		r = b.renamed(r, names)
	}
	if set == nil {
		return r
	}
	out := r.mapped(func(c *column, inferred bool) *column { return set.passOn(c, inferred) })
	out.rows = b.newRows(set)
	out.rows.link(r.rows, asIdentity)
	return out
}

// renamed applies a column list by position.
func (b *binder) renamed(r *relation, names []syntax.Ident) *relation {
	out := *r
	out.columns, out.index = slices.Clone(r.columns), nil
	head, _ := r.placedColumns()
	if r.open == nil && len(names) > head {
		extra := names[head]
		b.fail(lineage.CodeColumnCount, extra.Span, extra.Text, "there are %d names for %s", len(names), count(head, "column"))
	}
	if r.open != nil && len(names) > head {
		// The list is taken to be whole: what it renames is not known, so no old name can be trusted.
		out.columns, out.open = out.columns[:head], nil
	}
	for i, name := range names {
		if i < head {
			b.needAll(r.columns[i:i+1], name.Span)
			out.columns[i] = b.defineColumn(r.columns[i].named(b.label(name)), name)
			continue
		}
		c := &column{label: b.label(name), traits: computed(r.rowsDigest.thenNumber(uint64(i))), v: &vertex{}}
		if r.open != nil {
			c.v = unlisted(r, name.Span, "columns are named by their position here")
			if _, tail := r.placedColumns(); len(names)-i <= tail {
				c = r.columns[len(r.columns)-(len(names)-i)].named(c.label)
			}
		}
		out.columns = append(out.columns, b.defineColumn(c, name))
	}
	return &out
}
