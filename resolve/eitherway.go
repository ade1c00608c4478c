package resolve

import (
	"slices"

	"headwater/lineage"
	"headwater/resolve/syntax"
)

// EitherWay gives the variables in force where several ways through a script meet: each may have its value from any of them.
func EitherWay(ways []*Variables) *Variables {
	met := ways[0]
	for _, other := range ways[1:] {
		for _, name := range met.Differences(other) {
			met = met.With(name, eitherVariable(met.Find(name), other.Find(name)))
		}
	}
	return met
}

// CountInputs counts the ways in which tables and doubts reach the variables that were set since some earlier point.
func (s *ScriptBinder) CountInputs(now, since *Variables) int {
	type input struct {
		variable, field label
		node, name      string
		doubted         bool
		step
	}
	inputs := map[input]bool{}
	count := func(variable, field label, from *vertex) {
		s.walker.follow(start(from), func(v *vertex, path step) bool {
			if v.node != "" || v.doubt != nil {
				inputs[input{variable, field, v.node, v.name, v.doubt != nil, path}] = true
			}
			return true
		})
	}
	// This is no part of any statement's budget.
	defer func(steps int) { s.walker.steps = steps }(s.walker.steps)
	for _, name := range now.Differences(since) {
		v := now.Find(name)
		if v == nil {
			continue
		}
		// The count must grow too when a variable is first set.
		inputs[input{variable: name}] = true
		count(name, name, v.value.v)
		count(name, label{}, v.rows)
		if record := v.value.record(); record != nil {
			for _, field := range record.columns {
				count(name, field.label, field.v)
			}
		}
	}
	return len(inputs)
}

// Unsettled puts a doubt on the variables that a loop sets, where they may have further inputs.
func Unsettled(now, since *Variables, loop syntax.Span) *Variables {
	unsure := &column{v: &vertex{doubt: &doubt{loop, lineage.CodeDynamicSQL, "values go round this loop through more assignments than are followed"}}}
	for _, name := range now.Differences(since) {
		if v := now.Find(name); v != nil {
			doubted := *v
			doubted.value = eitherValue(v.value, unsure)
			doubted.value.shape = nil
			now = now.With(name, &doubted)
		}
	}
	return now
}

func eitherVariable(a, b *variable) *variable {
	switch {
	case a == nil:
		return b
	case b == nil, a == b:
		return a
	}
	either := &variable{
		value: eitherValue(a.value, b.value), declared: a.declared, rows: &vertex{},
		needs: eitherNeeds(a.needs, b.needs), parents: mergeParents(slices.Clip(a.parents), b.parents),
	}
	either.rows.link(a.rows, asIdentity)
	either.rows.link(b.rows, asIdentity)
	return either
}

// eitherNeeds shares the first list where the second adds nothing, as is so for most variables at most meetings.
func eitherNeeds(a, b []need) []need {
	if len(b) <= len(a) && slices.Equal(a[:len(b)], b) {
		return a
	}
	if both := lastingNeeds(slices.Concat(a, b)); len(both) > len(a) {
		return both
	}
	return a
}

func eitherValue(a, b *column) *column {
	if a == b {
		return a
	}
	either := &column{label: a.label, traits: computed(word("either").thenNumber(a.digest.hash).thenNumber(b.digest.hash)), v: &vertex{}, referent: a.referent}
	either.v.link(a.v, asIdentity)
	either.v.link(b.v, asIdentity)
	if a.typ.Equal(b.typ) {
		either.typ = a.typ
	}
	switch x, y := a.record(), b.record(); {
	case x != nil && y != nil:
		either.shape = &shape{fields: eitherRecord(x, y)}
	case x != nil && len(b.v.links) == 0:
		either.shape = a.shape
	case y != nil && len(a.v.links) == 0:
		either.shape = b.shape
	}
	return either
}

// record gives the fields of a value that can be traced field by field, or nil.
func (c *column) record() *relation {
	if c.shape == nil {
		return nil
	}
	return c.shape.fields
}

func eitherRecord(a, b *relation) *relation {
	if a == b {
		return a
	}
	either := func(c *column, other *relation) *column {
		if namesake := other.findOrInfer(c.label, syntax.Span{}); namesake != nil {
			return eitherValue(c, namesake)
		}
		return c
	}
	met := a.mapped(func(c *column, _ bool) *column { return either(c, b) })
	met.index = nil
	for _, c := range b.columns {
		if listed, _ := a.find(c.label); listed == nil {
			met.columns = append(met.columns, either(c, a))
		}
	}
	if met.open == nil {
		met.open = b.open
	}
	return met
}
