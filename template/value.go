// Package template renders Jinja to text with a source map. It follows Jinja2
// with the do and loopcontrols extensions, and its values behave as Python's.
//
// A template reaches nothing but the names its host supplies. What the host
// cannot know it hands over as an Unknown, and the Result says where the output
// rests on one. Every render runs within the limits in limits.go.
package template

import (
	"fmt"
	"math/big"
	"unicode/utf8"
)

// Value is one of nil (None), Undefined, Unknown, bool, int64, *big.Int (only
// beyond int64), float64, string, *List, Tuple, *Dict, *Set, *Private, or a host object.
// A Go int is not a Value.
//
// A host object implements any of Attributer, Indexer, Mapping, Iterable,
// Callable, Truther, Equaler, Ordered, Operand, Reprer, Formatter, TypeNamer
// and fmt.Stringer.
type Value = any

// Undefined is a name, attribute or item that does not exist.
type Undefined struct {
	// Name is what was asked for.
	Name string
	// global marks a name that the host's Globals lack.
	global bool
}

// UndefinedName gives an Undefined whose uses Options.OnUndefined hears of.
func UndefinedName(name string) Undefined { return Undefined{Name: name, global: true} }

// List is Python's list, shared by reference.
type List struct{ Items []Value }

// NewList returns a list that owns items.
func NewList(items ...Value) *List { return &List{Items: items} }

// StringList returns a list of the given strings.
func StringList(items []string) *List {
	values := make([]Value, len(items))
	for i, item := range items {
		values[i] = item
	}
	return &List{Items: values}
}

// Tuple is Python's tuple.
type Tuple []Value

// Attributer answers obj.name, and obj['name'] where Indexer does not.
type Attributer interface {
	Attr(name string) (Value, bool)
}

// Indexer answers obj[key], and obj.key where Attributer does not.
type Indexer interface {
	Item(key Value) (Value, bool)
}

// Mapping passes the test `is mapping`, iterates over its keys, and gains the
// methods get, keys, values and items.
type Mapping interface {
	Indexer
	Keys() []Value
}

// Iterable is a sequence: it can be looped over, measured, indexed and sliced.
// Callers do not change the slice.
type Iterable interface {
	Iterate() []Value
}

// Truther decides its own truth. Other host objects are true, unless they are
// an empty Iterable.
type Truther interface {
	Truth() bool
}

// Equaler decides ==. Other host objects equal only themselves.
type Equaler interface {
	Equal(other Value) bool
}

// Ordered decides < and its kin; ok is false when other is of the wrong type.
type Ordered interface {
	Compare(other Value) (order int, ok bool)
}

// Operand takes part in arithmetic: op is one of + - * / // % **, and
// reflected says that the object stands on the right.
type Operand interface {
	Operate(op string, other Value, reflected bool) (result Value, ok bool)
}

// Reprer gives the text of an object inside a printed list or dict.
type Reprer interface {
	Repr() string
}

// Formatter answers '{:spec}'.format(obj).
type Formatter interface {
	Format(spec string) string
}

// TypeNamer names an object's type in messages.
type TypeNamer interface {
	TypeName() string
}

// Int returns n as a Value: an int64 where it fits.
func Int(n *big.Int) Value {
	if n.IsInt64() {
		return n.Int64()
	}
	return n
}

// IsUndefined reports whether v is an Undefined.
func IsUndefined(v Value) bool {
	_, ok := v.(Undefined)
	return ok
}

// Truth is Python's bool(v). An Unknown is false; State.Decide also records
// the doubt.
func Truth(v Value) bool {
	switch v := v.(type) {
	case bool:
		return v
	case nil, Undefined, Unknown:
		return false
	case string:
		return v != ""
	case int64:
		return v != 0
	case float64:
		return v != 0
	case *List:
		return len(v.Items) > 0
	case Tuple:
		return len(v) > 0
	case *Dict:
		return v.Len() > 0
	case Truther:
		return v.Truth()
	case Iterable:
		return len(v.Iterate()) > 0
	}
	return true
}

// Iterate returns what a loop over v yields, or false when v is not iterable.
// The slice may be v's own, so callers do not change it.
func Iterate(v Value) ([]Value, bool) {
	switch v := v.(type) {
	case *List:
		return v.Items, true
	case Tuple:
		return v, true
	case Undefined:
		return nil, true
	case string:
		return characters(v), true
	case *Private:
		items, ok := Iterate(v.value)
		return HideLike(Tuple(items), v).(Tuple), ok
	case Iterable:
		return v.Iterate(), true
	case Mapping:
		return v.Keys(), true
	}
	return nil, false
}

func characters(text string) []Value {
	items := make([]Value, 0, len(text))
	for text != "" {
		_, size := utf8.DecodeRuneInString(text)
		items = append(items, text[:size])
		text = text[size:]
	}
	return items
}

// TypeName is the name that Python gives v's type.
func TypeName(v Value) string {
	switch v := v.(type) {
	case nil:
		return "NoneType"
	case Undefined:
		return "Undefined"
	case Unknown:
		return "unknown"
	case bool:
		return "bool"
	case int64, *big.Int:
		return "int"
	case float64:
		return "float"
	case string:
		return "str"
	case *List:
		return "list"
	case Tuple:
		return "tuple"
	case *Dict:
		return "dict"
	case *Set:
		return "set"
	case TypeNamer:
		return v.TypeName()
	case Callable:
		return "function"
	}
	return "object"
}

// DeepCopy copies the lists, tuples, dicts, sets and namespaces in v. Templates change
// those in place, so a value shared between renders must be copied for each.
func DeepCopy(v Value) Value {
	var c copier
	return c.copy(v, 0)
}

// copier remembers its copies so that shared and cyclic values keep their shape.
type copier struct{ copies map[any]Value }

func (c *copier) copy(v Value, depth int) Value {
	if depth > MaxValueDepth {
		return v
	}
	switch v := v.(type) {
	case *List:
		list, fresh := remember(c, v, &List{})
		if fresh {
			list.Items = c.copyAll(v.Items, make([]Value, len(v.Items)), depth)
		}
		return list
	case Tuple:
		if len(v) == 0 {
			return v
		}
		tuple, fresh := remember(c, &v[0], make(Tuple, len(v)))
		if fresh {
			c.copyAll(v, tuple, depth)
		}
		return tuple
	case *Dict:
		dict, fresh := remember(c, v, v.Copy())
		for i := 0; fresh && i < len(dict.entries); i++ {
			dict.entries[i].value = c.copy(dict.entries[i].value, depth+1)
		}
		return dict
	case *namespace:
		copied, fresh := remember(c, v, &namespace{})
		if fresh {
			copied.attrs = c.copy(v.attrs, depth).(*Dict)
		}
		return copied
	case *Set:
		return NewSet(v.Iterate()...)
	}
	return v
}

func (c *copier) copyAll(from, to []Value, depth int) []Value {
	for i, item := range from {
		to[i] = c.copy(item, depth+1)
	}
	return to
}

// remember returns the copy already made of original, or else registers blank.
func remember[T any](c *copier, original any, blank T) (copied T, fresh bool) {
	if known, ok := c.copies[original]; ok {
		return known.(T), false
	}
	if c.copies == nil {
		c.copies = map[any]Value{}
	}
	c.copies[original] = blank
	return blank, true
}

// describe names v's type for a message, or says what is undefined.
func describe(v Value) string {
	if u, ok := v.(Undefined); ok && u.Name != "" {
		return fmt.Sprintf("undefined '%s'", u.Name)
	}
	return "'" + TypeName(v) + "'"
}
