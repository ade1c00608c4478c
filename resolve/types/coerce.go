package types

import (
	"iter"
	"slices"
	"strings"

	"headwater/lineage/datatype"
)

// The costs by which forms are ranked. A coercion also costs its place in its list.
const (
	literalCost  = 10
	variableCost = 500
	coercionCost = 1000
	anyCost      = 1500
)

// coerce finds the cheapest way for an operand to be one of a set of types.
func (r *Rules) coerce(o Operand, to *indexSet) (as *Type, cost int, ok bool) {
	if to.contains(o.Type.Index) {
		return o.Type, 0, true
	}
	if as, ok := r.coerceLiteral(o, to); ok {
		return as, literalCost, true
	}
	for i, target := range r.bases[o.Type.Index].coercions {
		if to.contains(target.Index) {
			return target, coercionCost + i, true
		}
	}
	return nil, 0, false
}

func (r *Rules) coerceLiteral(o Operand, to *indexSet) (*Type, bool) {
	for _, target := range r.literals[o.Type.Literal].coercions {
		if to.contains(target.Index) && (o.Type.Literal != datatype.IntegerLiteral || r.bases[target.Index].holds(o.Text)) {
			return target, true
		}
	}
	return nil, false
}

func only(t *Type) (set indexSet) {
	set[t.Index>>6] = 1 << (t.Index & 63)
	return set
}

// Fault is why a dialect refuses something.
type Fault uint8

// The faults.
const (
	NoFault Fault = iota
	// WrongCount is a number of arguments that no form has.
	WrongCount
	// NoForm is a list of types that no form takes.
	NoForm
	// NoCommonType is a value that does not go with those before it.
	NoCommonType
	// BadLiteral is a string that is no value of the type that it must have.
	BadLiteral
	// NoCast is a cast that the dialect does not make.
	NoCast
)

// Verdict is the type of something, which may be unknown, or else a fault that is certain.
type Verdict struct {
	Type  *Type
	Fault Fault
	// Operand is the one to blame, and Wanted the type that it had to be or go with, if there is one.
	Operand int
	Wanted  *Type
}

// Common gives the type of a value that is any one of these, as in CASE.
func (r *Rules) Common(operands []Operand) Verdict { return r.fold(operands, false) }

// Union does the same for a column of a set operation. One of literals is left a literal, as further branches may follow.
func (r *Rules) Union(operands []Operand) Verdict { return r.fold(operands, true) }

func (r *Rules) fold(operands []Operand, union bool) Verdict {
	if len(operands) == 0 || slices.ContainsFunc(operands, func(o Operand) bool { return o.Type == nil }) {
		return Verdict{}
	}
	refuses := r.options&refuseMixes != 0
	if union {
		refuses = r.options&refuseUnions != 0
	}
	var so Operand
	for i, next := range r.inTurn(operands) {
		if next.Type = r.Widened(next.Type, union); so.Type == nil {
			so = next
			continue
		}
		mixed, outcome := r.mix(so, next, union)
		if outcome != mixable && (outcome == forbidden || refuses) && so.Type.Certain() && next.Type.Certain() {
			return Verdict{Fault: NoCommonType, Operand: i, Wanted: so.Type}
		}
		if so = mixed; so.Type == nil {
			return Verdict{}
		}
		if union && r.options&pairwiseUnions != 0 {
			so.Type = r.TypeAt(so.Type, InQuery)
		}
	}
	for i, o := range operands {
		if r.misread(o, so.Type) {
			return Verdict{Fault: BadLiteral, Operand: i, Wanted: so.Type}
		}
	}
	if union {
		return Verdict{Type: so.Type}
	}
	return Verdict{Type: r.TypeAt(so.Type, InQuery)}
}

// Widened gives what a column's type becomes in a union, or in any other expression that would pass it on.
func (r *Rules) Widened(t *Type, union bool) *Type {
	if t == nil || t.Literal != datatype.NoLiteral {
		return t
	}
	wider := r.bases[t.Index].widened
	if union {
		wider = r.bases[t.Index].united
	}
	if wider == nil {
		return t
	}
	return r.marked(wider, false, t.Documented)
}

// inTurn gives operands, with their positions, in the order in which they settle a common type.
func (r *Rules) inTurn(operands []Operand) iter.Seq2[int, Operand] {
	return func(yield func(int, Operand) bool) {
		waits := r.options&literalsLast != 0
		for _, late := range [2]bool{false, true} {
			for i, o := range operands {
				if late == (waits && o.literal() != datatype.NoLiteral) && !yield(i, o) {
					return
				}
			}
		}
	}
}

type mixing uint8

const (
	// mixable types may still have a common type that is not known.
	mixable mixing = iota
	// unrelated ones have no rule, and forbidden ones a rule against them.
	unrelated
	forbidden
)

// mix gives the common type of two operands of known type.
func (r *Rules) mix(a, b Operand, union bool) (Operand, mixing) {
	if a.Type == b.Type && a.Type.Literal == datatype.NoLiteral && (union || a.Type.Wrapped == nil) {
		return a, mixable
	}
	nullable := a.Type.Nullable || b.Type.Nullable || a.Type.Literal == datatype.NullLiteral || b.Type.Literal == datatype.NullLiteral
	isDocumented := a.Type.Documented || b.Type.Documented
	a.Type, b.Type = unwrap(a.Type), unwrap(b.Type)
	mixed, outcome := r.mixRemembering(a, b, union)
	if nullable && r.spellings["nullable"] != "" && mixed.Type != nil && mixed.Type.Kind >= datatype.Array {
		// No nested type is nullable, and what ClickHouse makes instead depends on its settings.
		return Operand{}, mixable
	}
	mixed.Type = r.marked(mixed.Type, nullable, isDocumented)
	return mixed, outcome
}

func (r *Rules) mixPlain(a, b Operand, union bool) (Operand, mixing) {
	switch x, y := a.Type, b.Type; {
	case x.Literal == datatype.NullLiteral && y.Literal != datatype.NoLiteral:
		return b, mixable
	case y.Literal == datatype.NullLiteral && x.Literal != datatype.NoLiteral:
		return a, mixable
	case x.Literal == datatype.StringLiteral && y.Literal == datatype.StringLiteral:
		typ, _ := r.mixTypes(r.TypeAt(x, InTable), r.TypeAt(y, InTable), union)
		if typ != nil {
			typ = r.intern(r.bases[typ.Index], datatype.StringLiteral, typ.Sizes...)
		}
		return Value(typ), mixable
	case x.Literal == y.Literal:
	default:
		if typ, outcome, ruled := r.mixByRule(a, b, union); ruled {
			return Value(typ), outcome
		}
		if r.yields(a, y) {
			return Value(r.TypeAt(y, InTable)), mixable
		}
		if r.yields(b, x) {
			return Value(r.TypeAt(x, InTable)), mixable
		}
	}
	typ, outcome := r.mixTypes(r.TypeAt(a.Type, InTable), r.TypeAt(b.Type, InTable), union)
	return Value(typ), outcome
}

// yields reports whether an operand is a literal that takes on another's type, sizes and all.
func (r *Rules) yields(o Operand, to *Type) bool {
	switch {
	case o.Type.Literal == datatype.NullLiteral:
		return true
	case to.Kind == datatype.Foreign:
		return o.Type.Literal == datatype.StringLiteral && len(r.literals[datatype.StringLiteral].coercions) >= len(r.bases)-1
	}
	set := only(to)
	_, ok := r.coerceLiteral(o, &set)
	return ok && o.Type.Index != to.Index
}

// mixTypes gives the common type of two that are no literals.
func (r *Rules) mixTypes(x, y *Type, union bool) (*Type, mixing) {
	switch {
	case x.Equal(y):
		return x, mixable
	case x.Kind == datatype.Foreign || y.Kind == datatype.Foreign:
		return nil, mixable
	case x.Kind == y.Kind && x.Kind >= datatype.Array:
		return r.mixNested(x, y, union)
	}
	if typ, outcome, ruled := r.mixByRule(Value(x), Value(y), union); ruled {
		return typ, outcome
	}
	if x.Index == y.Index {
		if x.Text == y.Text && slices.Equal(x.Sizes, y.Sizes) {
			return x, mixable
		}
		return r.bases[x.Index].bare, mixable
	}
	targets := append([]*Type{x, y}, r.bases[x.Index].coercions...)
	for i, target := range targets {
		set := only(target)
		left, _, fromX := r.coerce(Value(x), &set)
		right, _, fromY := r.coerce(Value(y), &set)
		switch {
		// That both can be put in a document is no reason for them to mix.
		case !fromX || !fromY || i > 1 && target.Kind == datatype.Variant:
		case target.Kind >= datatype.Array:
			return target, mixable
		default:
			return r.mixTypes(left, right, union)
		}
	}
	return nil, unrelated
}

// mixByRule applies the last rule that names the pair, in either order.
func (r *Rules) mixByRule(a, b Operand, union bool) (typ *Type, outcome mixing, ruled bool) {
	lists := [2][]*form{1: r.mixes}
	if union {
		lists[0] = r.unions
	}
	for _, rules := range lists {
		for _, rule := range rules {
			for _, pair := range [2][2]Operand{{a, b}, {b, a}} {
				if !rule.params[0].names(pair[0].Type) || !rule.params[1].names(pair[1].Type) {
					continue
				}
				var bound binding
				if r.bind(rule, Call{Args: pair[:]}, &bound) < 0 {
					if rule.result.maker == makeRefusal {
						return nil, forbidden, true
					}
					return r.TypeAt(r.make(rule.result, &bound), InQuery), mixable, true
				}
			}
		}
	}
	return nil, mixable, false
}

// names reports whether a pattern takes a type as it is. A literal has to be named as one.
func (p *pattern) names(t *Type) bool {
	if t.Literal != datatype.NoLiteral {
		return p.literals&(1<<t.Literal) != 0
	}
	return p.anything || p.has.contains(t.Index)
}

func (r *Rules) mixNested(x, y *Type, union bool) (*Type, mixing) {
	part := func(a, b *Type) *Type {
		if a == nil || b == nil {
			return nil
		}
		mixed, _ := r.mix(Value(a), Value(b), union)
		return mixed.Type
	}
	switch x.Kind {
	case datatype.Array:
		return r.ArrayOf(part(x.Element, y.Element)), mixable
	case datatype.Map:
		return r.MapOf(part(x.Key, y.Key), part(x.Element, y.Element)), mixable
	}
	if len(x.Fields) != len(y.Fields) || x.Fields == nil {
		return r.StructOf(nil), mixable
	}
	fields := make([]datatype.Field, len(x.Fields))
	for i, field := range x.Fields {
		// Dialects differ on whether fields pair by name or by position.
		if other := y.Fields[i].Name; field.Name == "" && other != "" || other != "" && !strings.EqualFold(field.Name, other) {
			return r.StructOf(nil), mixable
		}
		fields[i] = datatype.Field{Name: field.Name, Type: part(field.Type, y.Fields[i].Type)}
	}
	return r.StructOf(fields), mixable
}

// Cast judges an explicit cast.
func (r *Rules) Cast(o Operand, to *Type) Verdict {
	switch {
	case !o.Type.Certain() || !to.Certain():
	case r.misread(o, to):
		return Verdict{Type: to, Fault: BadLiteral, Wanted: to}
	case o.Type.Literal == datatype.NullLiteral || o.Type.Literal == datatype.StringLiteral || o.Type.Index == to.Index:
	default:
		for _, pair := range r.refusedCasts {
			if pair[0].has.contains(o.Type.Index) && pair[1].has.contains(to.Index) {
				return Verdict{Type: to, Fault: NoCast, Wanted: to}
			}
		}
	}
	return Verdict{Type: to}
}
