package resolve

import (
	"strconv"

	"headwater/lineage"
	"headwater/resolve/sqlname"
	"headwater/resolve/syntax"
)

// grouping is what GROUP BY says.
type grouping struct {
	grouped, rolledUp bool
	// groups are the values grouped by, but for those under ROLLUP and its kin.
	groups      []plainValue
	groupVertex *vertex
}

// groupBy binds GROUP BY, and gives its digest.
func (b *binder) groupBy(sel *selection) (d digest) {
	s, g := sel.syntax, &sel.grouping
	if len(s.GroupBy) == 0 && !s.GroupByAll {
		return d
	}
	g.grouped, g.groupVertex = true, &vertex{}
	sel.rows.link(g.groupVertex, asIdentity)
	u := use{sel.scope, g.groupVertex, asGroup}
	add := func(v value, uses []reference) {
		// A constant splits no group.
		if len(uses) > 0 {
			g.groups = append(g.groups, plainValue{v.identity(), b.references.List(uses...)})
			d = d.and(v.digest)
		}
	}
	var bind func(e syntax.Expr)
	bind = func(e syntax.Expr) {
		if op, ok := e.(*syntax.Op); ok && isGroupingSets(op) {
			g.rolledUp = true
			d = d.then(b.groupingSets(sel, op, u))
			return
		}
		if tuple, ok := e.(*syntax.Tuple); ok {
			for _, item := range tuple.Items {
				bind(item)
			}
			return
		}
		if o, ok := b.ordinal(sel, e, u); ok {
			add(o.seen().value(), o.references())
			return
		}
		b.forEachMatch(func() {
			mark := len(b.uses)
			v := b.expr(e, u)
			add(v, b.uses[mark:])
		})
	}
	for _, e := range s.GroupBy {
		bind(e)
	}
	for _, o := range sel.outputs {
		if s.GroupByAll && !o.aggregated && !o.windowed {
			u.link(o.v)
			add(o.seen().value(), o.references())
		}
	}
	return d.thenText("by")
}

func isGroupingSets(op *syntax.Op) bool {
	return op.Name == "rollup" || op.Name == "cube" || op.Name == "grouping sets"
}

// timeWindows makes the column that Spark's GROUP BY window(...) gives the select list.
func (b *binder) timeWindows(sel *selection) {
	for _, e := range sel.syntax.GroupBy {
		if call, ok := e.(*syntax.Call); ok && (call.Name == "window" || call.Name == "session_window") {
			sel.scope.locals = append(sel.scope.locals, b.computedColumn(sel, call).named(sqlname.AnyCase(call.Name)))
		}
	}
}

// groupingSets binds ROLLUP, CUBE or GROUPING SETS, whose order and nesting matter.
func (b *binder) groupingSets(sel *selection, e syntax.Expr, u use) digest {
	var d digest
	var parts []syntax.Expr
	switch e := e.(type) {
	case *syntax.Tuple:
		d, parts = word("set"), e.Items
	case *syntax.Op:
		if isGroupingSets(e) {
			d, parts = word(e.Name), e.Args
		}
	}
	if d == (digest{}) {
		if o, ok := b.ordinal(sel, e, u); ok {
			return o.seen().digest
		}
		return b.expr(e, u).digest
	}
	for _, part := range parts {
		d = d.then(b.groupingSets(sel, part, u))
	}
	return d
}

// ordinal links the select item that a number stands for. It is not ok if e is no number.
func (b *binder) ordinal(sel *selection, e syntax.Expr, u use) (output, bool) {
	literal, ok := e.(*syntax.Literal)
	if !ok || literal.Kind != syntax.Number {
		return output{}, false
	}
	n, err := strconv.Atoi(literal.Text)
	if err != nil {
		return output{}, false
	}
	if n >= 1 && n <= sel.head {
		o := sel.outputs[n-1]
		b.needAll([]*column{o.column}, literal.Span)
		for ; b.Detail && sel.counted < n; sel.counted++ {
			b.counted = append(b.counted, sel.outputs[sel.counted].v)
		}
		u.link(o.v)
		return o, true
	}
	unknown := &column{traits: computed(word(literal.Text)), v: &vertex{}}
	if len(sel.parts) > 0 {
		u.link(unlisted(sel.parts[0].relation, literal.Span, "a column is given by its position"))
	} else if sel.syntax != nil {
		b.fail(lineage.CodeUnknownColumn, literal.Span, literal.Text, "there is no column %d: the select list has %d", n, len(sel.outputs))
	}
	return output{reference: reference{column: unknown}}, true
}

func (b *binder) orderBy(sel *selection, orders []syntax.Order) (d digest) {
	u := sel.deciding(asSort)
	for _, order := range orders {
		if all, ok := order.Value.(*syntax.Literal); ok && all.Kind == syntax.Keyword && all.Text == "all" {
			for _, o := range sel.outputs {
				u.link(o.v)
				d = d.then(o.seen().digest).thenText(order.Direction)
			}
			continue
		}
		b.forEachMatch(func() { d = d.then(b.outputOrExpr(sel, order.Value, u).digest).thenText(order.Direction) })
	}
	return d
}

// outputOrExpr binds a sort key, where a bare name or a number means a column of the result first.
func (b *binder) outputOrExpr(sel *selection, e syntax.Expr, u use) value {
	if o, ok := b.ordinal(sel, e, u); ok {
		return o.seen().value()
	}
	if name, ok := e.(*syntax.Name); ok && len(name.Parts) == 1 && !name.Parts[0].Placeholder {
		if o := sel.output(b.label(name.Parts[0])); o != nil {
			b.noteColumnUse(name.Parts[0], o.reference)
			return b.read(o.reference, u, name.Span)
		}
	}
	return b.expr(e, u)
}
