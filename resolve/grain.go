package resolve

import (
	"slices"

	"headwater/lineage"
)

// grain says how a relation's rows came about. Its keys are read off that once
// binding is done. A nil grain has no keys.
type grain interface {
	keys(*keyReader) keys
}

// oneRow is the grain of a relation that has one row at most.
type oneRow struct {
	// of is the grain before a LIMIT, or nil.
	of grain
}

// distinctRows is that of one whose rows all differ in these columns.
type distinctRows []*column

func (oneRow) keys(*keyReader) keys { return keys{{}} }

func (columns distinctRows) keys(*keyReader) keys {
	all := make([]uint64, len(columns))
	for i, c := range columns {
		all[i] = c.identity
	}
	return keys{newKey(all)}
}

func (t *Table) keys(*keyReader) (known keys) {
	for _, names := range t.Keys {
		known = known.with(t.identities(names))
	}
	return known
}

func (sel *selection) keys(k *keyReader) keys { return k.read(sel).keys }

// keyNotes are what binding leaves for a keyReader, beside the grains.
type keyNotes struct {
	// selections are those that join or sum, each after those within it.
	selections []*selection
	// rowNumbers are the identities of ROW_NUMBER calls.
	rowNumbers []uint64
	// plainValues are the computed ones that are a function of one row's columns alone.
	plainValues []plainValue
}

type plainValue struct {
	identity uint64
	uses     []reference
}

// noteRows says that a selection's FROM and WHERE are bound.
func (b *binder) noteRows(sel *selection) {
	if sel.joins() || len(sel.sums) > 0 {
		b.keyNotes.selections = append(b.keyNotes.selections, sel)
	}
}

// keyReader works out a bound statement's keys, the cardinality of its joins, and the sums that those spoil.
type keyReader struct {
	*binder
	rowNumbers map[uint64]bool
	joins      []foundJoin
}

// selectionRows is what a keyReader has found of a selection.
type selectionRows struct {
	keys keys
	// mergesRepeats says that rows which a join repeated are one again, or are thinned to one.
	mergesRepeats bool
}

// readKeys reads all that has been bound, and warns of fan-out.
func (b *binder) readKeys() *keyReader {
	k := &keyReader{binder: b, rowNumbers: map[uint64]bool{}}
	for _, identity := range b.keyNotes.rowNumbers {
		k.rowNumbers[identity] = true
	}
	for _, table := range b.tables {
		for i := range table.Columns {
			if c := &table.Columns[i]; c.RowNumber {
				k.rowNumbers[table.identity(c.Label.Lower)] = true
			}
		}
	}
	for _, sel := range b.keyNotes.selections {
		k.read(sel)
	}
	return k
}

func (k *keyReader) keysOf(r *relation) keys {
	if r.grain == nil {
		return nil
	}
	return r.grain.keys(k)
}

// sourceKeys gives the keys of an item of FROM, as its scope sees them.
func (k *keyReader) sourceKeys(src *source) keys {
	if src.salt == 0 {
		return k.keysOf(src.relation)
	}
	return k.keysOf(src.relation).each(func(plain key) key {
		salted := make([]uint64, len(plain))
		for i, identity := range plain {
			salted[i] = lineage.Mix(identity, src.salt)
		}
		return newKey(salted)
	})
}

func (k *keyReader) read(sel *selection) *selectionRows {
	if sel.found != nil {
		return sel.found
	}
	sel.found = &selectionRows{}
	k.readRowNumbers(sel.where)
	k.readRowNumbers(sel.qualify)
	joined := k.classify(sel.from, sel.where, sel.scope)
	if s := sel.syntax; s != nil {
		pinned := constants(sel.where).union(constants(sel.qualify))
		groups := sel.groupKey()
		k.checkSums(sel, pinned.union(groups))
		sel.found.mergesRepeats = sel.aggregates > 0 || sel.grouped || s.Distinct || s.Qualify != nil || k.hasRowNumber(pinned)
		sel.found.keys = k.resultKeys(sel, joined, groups).pinned(pinned)
	}
	return sel.found
}

// readRowNumbers completes the terms that compare a ROW_NUMBER, which varies though it reads no column.
func (k *keyReader) readRowNumbers(terms []term) {
	for i := range terms {
		t := &terms[i]
		for j, side := range t.sides {
			t.sides[j].varies = side.varies || k.rowNumbers[side.identity]
		}
		if t.belowTwo && !k.rowNumbers[t.sides[0].identity] {
			t.sides = nil
		}
		t.belowTwo = false
	}
}

func (k *keyReader) resultKeys(sel *selection, joined keys, groups key) keys {
	s := sel.syntax
	known := joined
	switch {
	case sel.generates || sel.hierarchical || sel.rolledUp:
		known = nil
	case sel.grouped && groupsLiteralRow(sel):
		known = keys{groups}
	case sel.grouped:
		known = joined.within(groups).with(k.independentGroups(sel, groups))
	case sel.aggregates > 0:
		known = keys{{}}
	}
	for _, numbered := range sel.numbered {
		if !sel.generates {
			known = known.with(newKey(numbered))
		}
	}
	switch {
	case isOne(s.Top):
		return keys{{}}
	case len(s.DistinctOn) > 0:
		return known.with(newKey(sel.distinctOn))
	case s.Distinct && len(sel.parts) == 0:
		// Constants tell no rows apart.
		var all, varying []uint64
		for i := range sel.outputs {
			identity := sel.outputs[i].identitySeen()
			if all = append(all, identity); !sel.outputs[i].constant {
				varying = append(varying, identity)
			}
		}
		return known.within(newKey(all)).with(newKey(varying))
	}
	return known
}

// groupsLiteralRow reports whether a selection groups another node that is one row of literals. The next
// edit may add another, so the grouping says what the rows are. One row by an aggregate or a LIMIT stays one.
func groupsLiteralRow(sel *selection) bool {
	if len(sel.scope.sources) != 1 {
		return false
	}
	table, isTable := sel.scope.sources[0].grain.(*Table)
	return isTable && table.Literal && slices.ContainsFunc(table.Keys, func(names []string) bool { return len(names) == 0 })
}

func (g *grouping) groupKey() key {
	identities := make([]uint64, len(g.groups))
	for i, group := range g.groups {
		identities[i] = group.identity
	}
	return newKey(identities)
}

// independentGroups leaves out the GROUP BY keys that follow from others: with
// a table's key in the list, the rest of its columns add nothing.
func (k *keyReader) independentGroups(sel *selection, groups key) key {
	for _, src := range sel.scope.sources {
		known := k.sourceKeys(src).within(groups)
		if len(known) == 0 {
			continue
		}
		var following []uint64
		for _, group := range sel.groups {
			if !known[0].has(group.identity) && !slices.ContainsFunc(group.uses, func(r reference) bool { return r.source != src }) {
				following = append(following, group.identity)
			}
		}
		groups = groups.without(newKey(following))
	}
	return groups
}

func (k *keyReader) hasRowNumber(values key) bool {
	return slices.ContainsFunc(values, func(identity uint64) bool { return k.rowNumbers[identity] })
}

// natural leaves out the keys that numbering the rows made, which say nothing of what a row is.
func (k *keyReader) natural(known keys) keys {
	return slices.DeleteFunc(slices.Clone(known), k.hasRowNumber)
}
