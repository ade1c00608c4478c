package types

import (
	"slices"
	"strings"
	"sync/atomic"
	"unicode/utf8"

	"headwater/lineage/datatype"
)

// This file remembers the latest answers, as SQL asks the same few questions over and over.

// recent holds each answer in a slot that its question picks, and needs no lock.
type recent[T any] [4096]atomic.Pointer[T]

func (r *recent[T]) slot(hash int) *atomic.Pointer[T] { return &r[uint(hash)%uint(len(r))] }

func hashType(t *Type) int {
	if t == nil {
		return 0
	}
	hash := int(t.Index)*8 + int(t.Literal) + len(t.Text)*521
	for _, size := range t.Sizes {
		hash = hash*13 + size
	}
	return hash
}

type knownCall struct {
	function *Function
	args     []Operand
	verdict  Verdict
}

// Resolve chooses the form that takes a call most cheaply; of equals, the first.
// Where an argument's type is unknown, it gives a type only if every form that
// might take the call gives that one. A nil function gives the unknown type.
func (f *Function) Resolve(call Call) Verdict {
	if f == nil {
		return Verdict{}
	}
	hash, recurs := f.hashCall(call)
	if !recurs {
		return f.choose(call)
	}
	slot := f.rules.recentCalls.slot(hash)
	known := slot.Load()
	if known == nil || known.function != f || !slices.EqualFunc(known.args, call.Args, Operand.IsLike) {
		known = &knownCall{f, slices.Clone(call.Args), f.choose(call)}
		for i, arg := range known.args {
			known.args[i].Text = strings.Clone(arg.content())
		}
		slot.Store(known)
	}
	return known.verdict
}

// hashCall also says whether the call is of a kind that is likely to be made again.
func (f *Function) hashCall(call Call) (hash int, recurs bool) {
	const mostArguments, longestText = 4, 20
	if call.Order != nil || call.Partial || len(call.Args) > mostArguments {
		return 0, false
	}
	hash = f.number
	for _, arg := range call.Args {
		text := arg.content()
		if hash = hash*61 + hashType(arg.Type); len(text) > longestText {
			return 0, false
		}
		for i := range len(text) {
			hash = hash*31 + int(text[i])
		}
	}
	return hash, true
}

// content is the operand's text, if that can make a difference.
func (o Operand) content() string {
	if o.Keyword || o.literal() != datatype.NoLiteral {
		return o.Text
	}
	return ""
}

// IsLike reports whether no rule can tell two operands apart.
func (o Operand) IsLike(other Operand) bool {
	return o.Type == other.Type && o.Keyword == other.Keyword && o.content() == other.content()
}

type knownMix struct {
	x, y, mixed *Type
	union       bool
	outcome     mixing
}

// mixRemembering is mixPlain, which a long list of constants would call for the same few pairs.
func (r *Rules) mixRemembering(a, b Operand, union bool) (Operand, mixing) {
	x, y := a.Type, b.Type
	// An integer's value can matter.
	if x.Literal == datatype.IntegerLiteral || y.Literal == datatype.IntegerLiteral {
		return r.mixPlain(a, b, union)
	}
	slot := r.recentMixes.slot(hashType(x)*61 + hashType(y))
	known := slot.Load()
	if known == nil || known.x != x || known.y != y || known.union != union {
		mixed, outcome := r.mixPlain(a, b, union)
		known = &knownMix{x, y, mixed.Type, union, outcome}
		slot.Store(known)
	}
	return Value(known.mixed), known.outcome
}

type knownLiteral struct {
	kind datatype.Literal
	// size is a string's length, and text any other constant's.
	size int
	text string
	typ  *Type
}

// Literal gives the type of a constant.
func (r *Rules) Literal(kind datatype.Literal, text string) *Type {
	const longestText = 4
	wanted := knownLiteral{kind: kind, text: text}
	if kind == datatype.StringLiteral {
		wanted.size, wanted.text = utf8.RuneCountInString(text), ""
	} else if len(text) > longestText {
		return r.measuredLiteral(kind, text)
	}
	hash := wanted.size*8 + int(kind)
	for i := range len(wanted.text) {
		hash = hash*31 + int(text[i])
	}
	slot := r.recentLiterals.slot(hash)
	known := slot.Load()
	if known == nil || known.kind != kind || known.size != wanted.size || known.text != wanted.text {
		known = &knownLiteral{kind, wanted.size, strings.Clone(wanted.text), r.measuredLiteral(kind, text)}
		slot.Store(known)
	}
	return known.typ
}
