package resolve

import (
	"cmp"
	"slices"
	"strings"

	"headwater/lineage"
	"headwater/resolve/syntax"
)

var joinKinds = map[syntax.JoinKind]string{
	syntax.InnerJoin: "inner", syntax.LeftJoin: "left", syntax.RightJoin: "right", syntax.FullJoin: "full",
	syntax.CrossJoin: "cross", syntax.CommaJoin: "cross", syntax.SemiJoin: "semi", syntax.AntiJoin: "anti",
	syntax.RightSemiJoin: "semi", syntax.RightAntiJoin: "anti",
}

type foundJoin struct {
	lineage.Join
	offset int32
}

// linkage is what a join's condition says of its two sides.
type linkage struct {
	// pairs are the values held equal, the left one first.
	pairs [][2]uint64
	// loose says that something other than an equality links the sides.
	loose bool
	// unplaced says that an equality may link them, but which tables its names belong to is not known.
	unplaced bool
	// fixed holds each side's values that are known once a row of the other is.
	fixed [2]key
}

// linkingTerms gives those that may link the join's sides: its own, or else those of WHERE.
func (t *fromTree) linkingTerms(where []term) []term {
	if kind := t.join.Kind; kind == syntax.CrossJoin || kind == syntax.CommaJoin || kind == syntax.InnerJoin && len(t.terms) == 0 {
		return where
	}
	return t.terms
}

func (t *fromTree) linkage(where []term) linkage {
	var l linkage
	terms := t.linkingTerms(where)
	var left, right []uint64
	for _, term := range terms {
		if !t.isLinkedBy(term) {
			continue
		}
		sides := term.sides
		if len(sides) == 2 && sides[1].within(t.left) {
			sides = []operand{sides[1], sides[0]}
		}
		if len(sides) == 2 && sides[0].within(t.left) && sides[1].within(t.right) {
			l.pairs = append(l.pairs, [2]uint64{sides[0].identity, sides[1].identity})
			left, right = append(left, sides[0].identity), append(right, sides[1].identity)
		} else {
			l.loose = true
		}
	}
	l.unplaced = slices.ContainsFunc(terms, term.isUnplacedEquality)
	pinned := constants(t.terms).union(constants(where))
	l.fixed = [2]key{pinned.union(newKey(left)), pinned.union(newKey(right))}
	return l
}

func (t *fromTree) isLinkedBy(term term) bool {
	return term.first < t.right.first && term.last >= t.right.first && term.last < t.end
}

// readOuterMarks makes a comma join the outer join that Oracle's (+) says it is.
func (t *fromTree) readOuterMarks(where []term) {
	if t.join.Kind != syntax.CommaJoin {
		return
	}
	for _, term := range where {
		if term.padded == nil || !t.isLinkedBy(term) {
			continue
		}
		outer := *t.join
		if outer.Kind = syntax.LeftJoin; term.padded.position < t.right.first {
			outer.Kind = syntax.RightJoin
		}
		t.join, t.terms = &outer, where
		return
	}
}

func (l linkage) condition() string {
	switch {
	case len(l.pairs) > 0 || l.unplaced:
		return "equi"
	case l.loose:
		return "non-equi"
	}
	return "none"
}

// classify records the cardinality of each join in the tree, and gives the keys of its result.
func (k *keyReader) classify(t *fromTree, where []term, s *scope) keys {
	if t == nil {
		return keys{{}}
	}
	if t.source != nil {
		return k.sourceKeys(t.source)
	}
	left, right := k.classify(t.left, where, s), k.classify(t.right, where, s)
	k.spendSteps(len(where), t.join.Span)
	k.readRowNumbers(t.terms)
	t.readOuterMarks(where)
	l := t.linkage(where)
	leftOne := left.coveredBy(l.fixed[0])
	rightOne := right.coveredBy(l.fixed[1]) || t.join.AtMostOne
	evidence := [2]keys{k.natural(left), k.natural(right)}
	join := lineage.Join{
		Kind: joinKinds[t.join.Kind], Condition: l.condition(), Line: k.place(t.join.Span).Line,
		Cardinality: cardinality(leftOne, rightOne, len(evidence[0]) > 0 && len(evidence[1]) > 0),
	}
	if t.right.source != nil && len(t.right.source.name) > 0 {
		join.Right = strings.Clone(t.right.source.title())
	}
	if k.Detail {
		join.Sides = k.sidesOf(t, where)
	}
	k.joins = append(k.joins, foundJoin{join, t.join.Start})

	switch t.join.Kind {
	case syntax.SemiJoin, syntax.AntiJoin:
		return left
	case syntax.RightSemiJoin, syntax.RightAntiJoin:
		return right
	}
	if join.Cardinality != lineage.UnknownCardinality {
		markRepeats(t, l, where, evidence, [2]bool{leftOne, rightOne}, s)
	}
	return t.joinedKeys(l, left, right, leftOne, rightOne)
}

func cardinality(leftOne, rightOne, keysKnown bool) lineage.Cardinality {
	switch {
	case leftOne && rightOne:
		return lineage.OneToOne
	case leftOne:
		return lineage.OneToMany
	case rightOne:
		return lineage.ManyToOne
	case keysKnown:
		return lineage.ManyToMany
	}
	return lineage.UnknownCardinality
}

// joinedKeys keeps a side's keys where none of its rows is repeated, and else pairs the two sides' keys.
func (t *fromTree) joinedKeys(l linkage, left, right keys, leftOne, rightOne bool) keys {
	kind := t.join.Kind
	keepsLeft := kind == syntax.LeftJoin || kind == syntax.FullJoin
	keepsRight := kind == syntax.RightJoin || kind == syntax.FullJoin
	var joined keys
	// A side that is padded with nulls tells the other's unmatched rows apart no more.
	if rightOne && !keepsRight {
		joined = joined.with(left...)
	}
	if leftOne && !keepsLeft {
		joined = joined.with(right...)
	}
	for _, lk := range left {
		for _, rk := range right {
			switch {
			case len(lk)+len(rk) > maxJoinedKey:
			case kind == syntax.FullJoin:
				joined = joined.with(lk.union(rk))
			case keepsRight:
				joined = joined.with(rk.union(lk.without(l.fixed[0])))
			default:
				joined = joined.with(lk.union(rk.without(l.fixed[1])))
			}
		}
	}
	if kind == syntax.FullJoin && leftOne && rightOne && len(t.shared) > 0 {
		merged := make([]uint64, len(t.shared))
		for i, shared := range t.shared {
			merged[i] = shared.identitySeen()
		}
		return joined.with(newKey(merged))
	}
	if keepsLeft || keepsRight {
		return joined
	}
	return joined.equating(l.pairs)
}

func (k *keyReader) joinsInOrder() []lineage.Join {
	slices.SortStableFunc(k.joins, func(x, y foundJoin) int { return cmp.Compare(x.offset, y.offset) })
	var joins []lineage.Join
	for _, join := range k.joins {
		joins = append(joins, join.Join)
	}
	return joins
}

func (t term) isUnplacedEquality() bool {
	return t.sides != nil && t.sides[0].varies && t.sides[1].varies && (t.sides[0].last < 0 || t.sides[1].last < 0)
}

// constants gives the values that the terms hold equal to a constant.
func constants(terms []term) key {
	var pinned []uint64
	for _, t := range terms {
		for i, side := range t.sides {
			if side.varies && !t.sides[1-i].varies {
				pinned = append(pinned, side.identity)
			}
		}
	}
	return newKey(pinned)
}
