package types

import (
	"math/big"
	"strconv"
	"strings"
	"unicode/utf8"

	"headwater/lineage/datatype"
)

const literalKinds = datatype.BooleanLiteral + 1

var literalNames = map[string]datatype.Literal{
	"@null": datatype.NullLiteral, "@string": datatype.StringLiteral, "@integer": datatype.IntegerLiteral,
	"@decimal": datatype.DecimalLiteral, "@float": datatype.FloatLiteral, "@boolean": datatype.BooleanLiteral,
}

// Reach is how far a value has got from where it was written.
type Reach uint8

// The reaches, nearest first.
const (
	inExpression Reach = iota
	// InUnion is a column of a set operation's branch.
	InUnion
	// InQuery is a column of a subquery or a CTE, or a function's result.
	InQuery
	// InTable is a stored column.
	InTable
)

var reachNames = map[string]Reach{"expression": inExpression, "union": InUnion, "query": InQuery}

type literalRule struct {
	// types are those that it may have. An integer takes the first that holds it.
	types []*result
	// coercions are in addition to those of its type.
	coercions []*Type
	// reach is how far it stays a literal.
	reach Reach
}

// Operand is a value that an operator or a function is given.
type Operand struct {
	Type *Type
	// Text is a literal's content, or a keyword in lower case.
	Text string
	// Keyword marks a bare word, such as a date part, which has no type.
	Keyword bool
}

func (o Operand) literal() datatype.Literal {
	if o.Type == nil {
		return datatype.NoLiteral
	}
	return o.Type.Literal
}

// NumberKind tells the kinds of numeric literal apart. It gives NoLiteral for one with a radix or a suffix.
func NumberKind(text string) datatype.Literal {
	kind := datatype.IntegerLiteral
	for i := range len(text) {
		switch c := text[i]; {
		case c-'0' < 10, c == '_', c == '-', c == '+':
		case c == '.' && kind != datatype.FloatLiteral:
			kind = datatype.DecimalLiteral
		case c == 'e', c == 'E':
			kind = datatype.FloatLiteral
		default:
			return datatype.NoLiteral
		}
	}
	return kind
}

func (r *Rules) measuredLiteral(kind datatype.Literal, text string) *Type {
	for _, choice := range r.literals[kind].types {
		typ := choice.fixed
		if typ == nil {
			var b binding
			b.measure(kind, text)
			typ = r.make(choice, &b)
		}
		if typ != nil && (kind != datatype.IntegerLiteral || r.bases[typ.Index].holds(text)) {
			return r.intern(r.bases[typ.Index], kind, typ.Sizes...)
		}
	}
	return nil
}

// measure names a string's length n, and a number's digits p, decimal places s and whole digits w, leading zeros aside.
func (s *sizes) measure(kind datatype.Literal, text string) {
	if kind == datatype.StringLiteral {
		s.set('n', utf8.RuneCountInString(text))
		return
	}
	whole, fraction, _ := strings.Cut(strings.ReplaceAll(strings.TrimLeft(text, "+-"), "_", ""), ".")
	s.set('p', len(whole)+len(fraction))
	s.set('s', len(fraction))
	s.set('w', len(strings.TrimLeft(whole, "0")))
}

// holds reports whether an integer is in the type's range.
func (b *base) holds(text string) bool {
	if b.bits == 0 {
		return true
	}
	digits, negative := strings.CutPrefix(text, "-")
	if negative && b.unsigned {
		return false
	}
	room := b.bits
	if !b.unsigned {
		room--
	}
	if n, err := strconv.ParseUint(digits, 10, 64); err == nil {
		if negative && n > 0 {
			n--
		}
		return n>>room == 0
	}
	n, ok := new(big.Int).SetString(strings.ReplaceAll(digits, "_", ""), 10)
	return ok && n.BitLen() <= room
}

// TypeAt gives the type that a value has when it has got so far: a literal's may no longer depend on its use.
func (r *Rules) TypeAt(t *Type, reach Reach) *Type {
	switch {
	case t == nil:
		return nil
	case t.Literal != datatype.NoLiteral && r.literals[t.Literal].reach < reach:
		return r.marked(r.intern(r.bases[t.Index], datatype.NoLiteral, t.Sizes...), t.Nullable, t.Documented)
	case reach == InTable && t.Element != nil && t.Element.Literal != datatype.NoLiteral:
		settled := *t
		settled.Element = r.TypeAt(t.Element, reach)
		return &settled
	}
	return t
}

// misread reports whether a string literal is certainly no value of a type.
func (r *Rules) misread(o Operand, as *Type) bool {
	if o.literal() != datatype.StringLiteral || !as.Certain() || o.Text == unknownText {
		return false
	}
	accepts := r.bases[as.Index].accepts
	return accepts != nil && !accepts.MatchString(o.Text)
}

// unknownText stands for the content of a literal that is not at hand.
const unknownText = "\x00"

// Value gives the operand for a value of a type. If that is a literal's, its content is not known.
func Value(t *Type) Operand { return Operand{Type: t, Text: unknownText} }
