// Package pymodules provides the Python modules that dbt offers templates as
// `modules`: datetime, pytz, re and itertools.
//
// Local time is UTC, so that output does not depend on the machine.
package pymodules

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"headwater/template"
)

// New returns the `modules` object, in which the current time is always now.
// It is immutable, and safe to share between renders.
func New(now time.Time) template.Value {
	return &module{"modules", members{
		"datetime":  datetimeModule(now.UTC().Truncate(time.Microsecond)),
		"pytz":      pytzModule(),
		"re":        reModule(),
		"itertools": itertoolsModule(),
	}}
}

type members map[string]template.Value

// module is a fixed set of attributes.
type module struct {
	name    string
	members members
}

func (m *module) Attr(name string) (template.Value, bool) {
	member, ok := m.members[name]
	return member, ok
}

func (m *module) TypeName() string { return m.name }

// class is a constructor with attributes.
type class struct {
	*module
	template.Func
}

// call is the arguments of a function. Its readers keep the first fault and go
// on with a zero, so that a function needs no check for each argument.
type call struct {
	s    *template.State
	name string
	args []template.Value
	err  error
}

// function defines a function by a signature such as "split pattern string maxsplit?".
// An argument that is unknown makes its result unknown.
func function(signature string, body func(c *call) template.Value) template.Func {
	words := strings.Fields(signature)
	return func(s *template.State, args template.Args) (template.Value, error) {
		bound, err := args.Bind(words[0], words[1:]...)
		if err != nil {
			return nil, err
		}
		return (&call{s: s, name: words[0], args: bound}).run(body)
	}
}

// variadic defines a function of any number of positional arguments. The named
// options follow them in the call's args.
func variadic(name string, body func(c *call) template.Value, options ...string) template.Func {
	return func(s *template.State, args template.Args) (template.Value, error) {
		named, err := template.Args{Keywords: args.Keywords}.Bind(name, options...)
		if err != nil {
			return nil, err
		}
		return (&call{s: s, name: name, args: slices.Concat(args.Positional, named)}).run(body)
	}
}

func (c *call) run(body func(c *call) template.Value) (template.Value, error) {
	const callCost, bytesPerStep = 50, 8
	size := 0
	for _, arg := range c.args {
		if u, ok := template.AsUnknown(arg); ok {
			return u, nil
		}
		text, _ := arg.(string)
		size += len(text)
	}
	if !c.spend(callCost + size/bytesPerStep) {
		return nil, c.err
	}
	result := body(c)
	if text, ok := result.(string); ok {
		c.fits(len(text))
		c.spend(len(text))
	}
	return result, c.err
}

func (c *call) failf(format string, args ...any) template.Value {
	c.ok(fmt.Errorf(format, args...))
	return nil
}

// ok keeps err if it is the first, and reports whether all is well so far.
func (c *call) ok(err error) bool {
	if c.err == nil && err != nil {
		c.err = fmt.Errorf("%s(): %w", c.name, err)
	}
	return c.err == nil
}

func (c *call) spend(steps int) bool { return c.ok(c.s.Spend(steps)) }

func (c *call) fits(size int) bool {
	if size > template.MaxValueSize {
		c.failf("the result is larger than the limit of %d MB", template.MaxValueSize>>20)
	}
	return c.err == nil
}

func (c *call) given(i int) bool { return c.args[i] != nil && !template.IsUndefined(c.args[i]) }

// argument reads an argument of a Go type, described by what for the message.
func argument[T any](c *call, i int, what string) T {
	v, ok := c.args[i].(T)
	if !ok {
		c.failf("expected %s, found '%s'", what, template.TypeName(c.args[i]))
	}
	return v
}

func (c *call) text(i int) string { return argument[string](c, i, "a string") }

func (c *call) textOr(i int, otherwise string) string {
	if !c.given(i) {
		return otherwise
	}
	return c.text(i)
}

// intOr reads an integer, clamped so that arithmetic on it cannot overflow.
func (c *call) intOr(i, otherwise int) int {
	if !c.given(i) {
		return otherwise
	}
	return int(min(max(argument[int64](c, i, "an integer"), -math.MaxInt32), math.MaxInt32))
}

func (c *call) number(i int) float64 {
	if n, ok := c.args[i].(int64); ok {
		return float64(n)
	}
	return argument[float64](c, i, "a number")
}

// constant defines a method with no arguments whose result is already known.
func constant(name string, result template.Value) template.Func {
	return function(name, func(*call) template.Value { return result })
}
