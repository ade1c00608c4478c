package types

import (
	"maps"
	"slices"
	"strings"

	"headwater/lineage/datatype"
)

// Misspelt gives the built-in function that an unknown name, in lower case, is one slip of the
// fingers away from. It is empty if there is none, or the dialect's list may lack the name.
func (r *Rules) Misspelt(name string) string {
	if r.options&allFunctions == 0 || r.lists(name) || r.common.lists(name) {
		return ""
	}
	return r.remembered(name, func() string { return r.nearest(name) })
}

// MisspeltType gives the type that a foreign one's name is one slip away from, or nothing.
func (r *Rules) MisspeltType(t *Type) string {
	if t == nil || t.Kind != datatype.Foreign || r.options&allFunctions == 0 || r.dialect == generic {
		return ""
	}
	return r.remembered("::"+t.Name, func() (meant string) {
		best := noSlip
		for name := range r.readings {
			if slip := slipBetween(t.Name, name); slip < best || slip == best && name < meant {
				best, meant = slip, name
			}
		}
		return meant
	})
}

// remembered looks for what a name was meant to be only once.
func (r *Rules) remembered(name string, find func() string) string {
	r.mutex.RLock()
	meant, seen := r.slips[name]
	r.mutex.RUnlock()
	if !seen {
		meant = find()
		r.mutex.Lock()
		r.slips[strings.Clone(name)] = meant
		r.mutex.Unlock()
	}
	return meant
}

// lists reports whether a name is a function's, or a type's, which many dialects can call.
func (r *Rules) lists(name string) bool {
	return r.Function(name) != nil || r.TableFunction(name) != nil || r.Keyword(name) != nil || r.readings[name] != nil
}

func (r *Rules) nearest(name string) (meant string) {
	best := noSlip
	for key, f := range r.functions[inCalls] {
		if slip := slipBetween(name, key); slip < best || slip == best && f.Name < meant {
			best, meant = slip, f.Name
		}
	}
	// With no dialect known, a name that any of them has is no slip.
	if meant != "" && r.dialect == generic &&
		slices.ContainsFunc(slices.Collect(maps.Keys(dialects)), func(dialect string) bool { return For(dialect).lists(name) }) {
		return ""
	}
	return meant
}

// The slips, the likeliest first.
const (
	swapped = iota
	dropped
	mistyped
	noSlip
)

// slipBetween says how a word differs from another. A change to a very short word, to the
// first letter or to a digit is taken to be meant, as in f_round or greatest2.
func slipBetween(written, meant string) int {
	const shortestSwapped, shortestChanged = 3, 4
	extra := len(written) - len(meant)
	if extra < -1 || extra > 1 || len(written) < shortestSwapped {
		return noSlip
	}
	at := 0
	for at < len(written) && at < len(meant) && written[at] == meant[at] {
		at++
	}
	a, b := written[at:], meant[at:]
	switch {
	case extra == 0 && len(a) > 1 && a[0] == b[1] && a[1] == b[0] && a[2:] == b[2:]:
		return swapped
	case at == 0 || len(meant) < shortestChanged || startsWithDigit(a) || startsWithDigit(b):
	case extra < 0 && a == b[1:]:
		return dropped
	case extra > 0 && a[1:] == b, extra == 0 && len(a) > 0 && a[1:] == b[1:]:
		return mistyped
	}
	return noSlip
}

func startsWithDigit(text string) bool { return text != "" && text[0] >= '0' && text[0] <= '9' }
