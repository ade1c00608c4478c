package template

import (
	"fmt"
	"slices"
	"strings"
)

// Callable is a value that a template can call. The slices in args are lent for the call alone.
type Callable interface {
	Call(s *State, args Args) (Value, error)
}

// Func makes a Go function callable. Its arguments arrive as they are, Unknown
// and Undefined included. An error ends the render, and errors.As finds it in
// the resulting *Error.
type Func func(s *State, args Args) (Value, error)

// Call calls f.
func (f Func) Call(s *State, args Args) (Value, error) { return f(s, args) }

// Args are the arguments of a call.
type Args struct {
	Positional []Value
	Keywords   []Keyword
}

// Keyword is an argument passed by name.
type Keyword struct {
	Name  string
	Value Value
	// private is the name, where ** took it from a Private key.
	private *Private
}

// key gives the name as the key of a dict.
func (k Keyword) key() Value {
	if k.private != nil {
		return k.private
	}
	return k.Name
}

// Omitted is what Bind gives for an optional parameter that was left out. It is
// an Undefined, so it is false and prints as nothing; test for it with ==.
var Omitted Value = Undefined{}

// Keyword returns the argument passed by the given name.
func (a Args) Keyword(name string) (Value, bool) {
	for _, keyword := range a.Keywords {
		if keyword.Name == name {
			return keyword.Value, true
		}
	}
	return nil, false
}

// Bind matches the arguments to params as Python does, and returns one value
// for each. A parameter that ends in "?" is optional:
//
//	p, err := args.Bind("var", "name", "default?")
func (a Args) Bind(function string, params ...string) ([]Value, error) {
	bound := make([]Value, len(params))
	return bound, a.bindInto(bound, function, params)
}

func (a Args) bindInto(bound []Value, function string, params []string) error {
	if len(a.Positional) > len(params) {
		return fmt.Errorf("%s() takes at most %d argument(s), not %d", function, len(params), len(a.Positional))
	}
	given := copy(bound, a.Positional)
	for _, keyword := range a.Keywords {
		i := slices.IndexFunc(params, func(param string) bool { return strings.TrimSuffix(param, "?") == keyword.Name })
		if i < 0 {
			return fmt.Errorf("%s() has no argument named '%s'", function, keyword.Name)
		}
		if i < given {
			return fmt.Errorf("%s() got two values for argument '%s'", function, keyword.Name)
		}
	}
	for i := given; i < len(params); i++ {
		name, optional := strings.CutSuffix(params[i], "?")
		value, ok := a.Keyword(name)
		if !ok && !optional {
			return fmt.Errorf("%s() needs the argument '%s'", function, name)
		}
		if !ok {
			value = Omitted
		}
		bound[i] = value
	}
	return nil
}
