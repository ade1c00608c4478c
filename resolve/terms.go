package resolve

import (
	"math"
	"slices"

	"headwater/resolve/syntax"
)

// term is one of the conditions that AND joins in an ON, WHERE or QUALIFY.
type term struct {
	// extent and uses cover the whole term.
	extent
	uses []reference
	// sides are set for an equality, and for a term that is belowTwo: one that is "= 1" if it tests a ROW_NUMBER.
	sides    []operand
	belowTwo bool
	// padded is the source that Oracle's (+) marks in it, if any.
	padded *source
}

type operand struct {
	extent
	identity uint64
}

// extent is the range of a scope's sources that an expression reads.
type extent struct {
	first, last int
	// varies is false for a value that is the same in every row.
	varies bool
}

func (e extent) within(t *fromTree) bool {
	return e.first <= e.last && e.first >= t.first && e.last < t.end
}

// extentOf sums up the references made since a mark. One to an outer query is a constant here.
func (b *binder) extentOf(mark int, s *scope) extent {
	e := extent{first: math.MaxInt, last: -1}
	for _, r := range b.uses[mark:] {
		if r.source == nil {
			e.varies = true
		} else if at := r.source.position; s.holds(r.source) {
			e = extent{min(e.first, at), max(e.last, at), true}
		}
	}
	return e
}

// condition binds a predicate, and takes it apart into terms.
func (b *binder) condition(e syntax.Expr, u use) (d digest, terms []term) {
	if e == nil {
		return d, nil
	}
	conjuncts := []syntax.Expr{e}
	if op, ok := e.(*syntax.Op); ok && op.Name == "and" {
		conjuncts = op.Args
	}
	terms = b.terms.Take(len(conjuncts))[:0]
	for _, conjunct := range conjuncts {
		if pairs := pairwise(conjunct); pairs != nil {
			part, each := b.condition(pairs, u)
			d, terms = d.and(part), append(terms, each...)
			continue
		}
		b.forEachMatch(func() {
			u.scope.owner.padded = nil
			part, t := b.term(conjunct, u)
			t.padded = u.scope.owner.padded
			d, terms = d.and(part), b.terms.Append(terms, t)
		})
	}
	return d, terms
}

// operands gives the two operands of e, or nil if it is not this binary operator.
func operands(e syntax.Expr, operator string) []syntax.Expr {
	if op, ok := e.(*syntax.Op); ok && op.Name == operator && len(op.Args) == 2 {
		return op.Args
	}
	return nil
}

// pairwise spells (a, b) = (x, y) as a = x AND b = y, and gives nil for anything else.
func pairwise(e syntax.Expr) syntax.Expr {
	sides := operands(e, "=")
	if sides == nil {
		return nil
	}
	left, _ := sides[0].(*syntax.Tuple)
	right, _ := sides[1].(*syntax.Tuple)
	if left == nil || right == nil || len(left.Items) != len(right.Items) {
		return nil
	}
	all := &syntax.Op{Span: e.Range(), Name: "and"}
	for i, item := range left.Items {
		all.Args = append(all.Args, &syntax.Op{Span: e.Range(), Name: "=", Args: []syntax.Expr{item, right.Items[i]}})
	}
	return all
}

// nullSafe spells a = b OR (a IS NULL AND b IS NULL) as one comparison, and leaves anything else as it is.
func (b *binder) nullSafe(e syntax.Expr) syntax.Expr {
	either := operands(e, "or")
	if either == nil {
		return e
	}
	sides, tests := operands(either[0], "="), operands(either[1], "and")
	if sides == nil || tests == nil {
		return e
	}
	for _, side := range sides {
		if !slices.ContainsFunc(tests, func(test syntax.Expr) bool {
			op, ok := test.(*syntax.Op)
			return ok && op.Name == "is null" && b.written(op.Args[0].Range()) == b.written(side.Range())
		}) {
			return e
		}
	}
	return &syntax.Op{Span: e.Range(), Name: "is not distinct from", Args: sides}
}

func (b *binder) term(e syntax.Expr, u use) (d digest, t term) {
	mark, height := len(b.uses), b.stack.height()
	op, isOp := b.nullSafe(e).(*syntax.Op)
	if isOp && len(op.Args) == 2 && (isEquality(op.Name) || op.Name == "<" || op.Name == "<=") {
		t.sides, u.scope.owner.comparesNamesakes = b.operands.Take(2), areNamesakes(op.Args[0], op.Args[1])
		for i, arg := range op.Args {
			sideMark := len(b.uses)
			v := b.operand(arg, u.as(asTransformation))
			t.sides[i] = operand{b.extentOf(sideMark, u.scope), v.identity()}
			d = d.withOperand(op.Name, v.digest)
		}
		u.scope.owner.comparesNamesakes = false
		b.operatorType(op, height)
		d = word(op.Name).then(d)
		if either := operands(e, "or"); either != nil {
			b.noteUsesIn(either[1], u)
		}
		if t.belowTwo = isBelowTwo(op); !isEquality(op.Name) && !t.belowTwo {
			t.sides = nil
		}
	} else {
		v := b.expr(e, u)
		b.needCondition(e, v)
		d = v.digest
	}
	t.extent, t.uses = b.extentOf(mark, u.scope), b.references.List(b.uses[mark:]...)
	return d, t
}

func isEquality(operator string) bool {
	return operator == "=" || operator == "is not distinct from" || operator == "<=>"
}

func isBelowTwo(op *syntax.Op) bool {
	bound, ok := op.Args[1].(*syntax.Literal)
	return ok && (op.Name == "<=" && bound.Text == "1" || op.Name == "<" && bound.Text == "2")
}
