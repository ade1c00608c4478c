package resolve

import (
	"slices"

	"headwater/lineage"
	"headwater/lineage/datatype"
	"headwater/resolve/types"
)

// publish describes a bound result to the queries that will read it.
func (k *keyReader) publish(node string, out *relation, d *lineage.Derivation) *Table {
	t := &Table{Node: node, Open: d.Open, Keys: d.Keys, Literal: out.bases == 0, Primary: NoPrimaryKey, Columns: make([]Column, len(out.columns))}
	known := k.determinants()
	var positions map[uint64]int
	for i, c := range out.columns {
		name := c.label
		name.Text = d.Columns[i].Name
		t.Columns[i] = NewColumn(name, d.Columns[i].Type)
		t.Columns[i].RowNumber = k.rowNumbers[c.identity]
		if known[c.identity] == nil {
			continue
		}
		if positions == nil {
			positions = out.positionsByIdentity()
		}
		for _, at := range known.positions(c.identity, positions, 0) {
			t.Columns[i].Determinants = append(t.Columns[i].Determinants, d.Columns[at].Name)
		}
	}
	if out.open != nil {
		t.Order = Order{out.open.head, out.open.tail, out.open.layout}
	}
	return t
}

func (b *binder) unstoredTypes(out *relation) (unstored map[int]*datatype.Type) {
	for i, c := range out.columns {
		if typ := b.rules.TypeAt(c.typ, types.InQuery); typ != nil && typ.Literal != datatype.NoLiteral {
			if unstored == nil {
				unstored = map[int]*datatype.Type{}
			}
			unstored[i] = typ
		}
	}
	return unstored
}

// determinants gives, by a computed value's identity, the values that it is a plain function of.
type determinants map[uint64]key

func (k *keyReader) determinants() determinants {
	known := make(determinants, len(k.keyNotes.plainValues))
	for _, table := range k.tables {
		for i := range table.Columns {
			if c := &table.Columns[i]; c.Determinants != nil {
				known[table.identity(c.Label.Lower)] = table.identities(c.Determinants)
			}
		}
	}
	for _, value := range k.keyNotes.plainValues {
		parts := k.identities.Take(len(value.uses))
		for i, r := range value.uses {
			parts[i] = r.identitySeen()
		}
		// A cast that keeps its operand's identity is no new value.
		if slices.Sort(parts); !slices.Contains(parts, value.identity) {
			known[value.identity] = slices.Compact(parts)
		}
	}
	return known
}

// positions gives the columns of a result that a value is a function of, or nil if some are not in it.
func (known determinants) positions(identity uint64, columns map[uint64]int, depth int) (found []int) {
	const maxDepth, maxParts = 3, 16
	parts := known[identity]
	if depth > maxDepth || len(parts) > maxParts {
		return nil
	}
	for _, part := range parts {
		if at, kept := columns[part]; kept {
			found = append(found, at)
		} else if deeper := known.positions(part, columns, depth+1); deeper != nil {
			found = append(found, deeper...)
		} else {
			return nil
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func (r *relation) positionsByIdentity() map[uint64]int {
	positions := make(map[uint64]int, len(r.columns))
	for i, c := range slices.Backward(r.columns) {
		positions[c.identity] = i
	}
	return positions
}

// namedKeys gives the keys that a relation's own columns, which have these names, make up.
func (k *keyReader) namedKeys(r *relation, names []string) (named [][]string) {
	known := k.keysOf(r)
	if len(known) == 0 {
		return nil
	}
	positions := r.positionsByIdentity()
	for _, identities := range known {
		var at []int
		for _, identity := range identities {
			if i, kept := positions[identity]; kept {
				at = append(at, i)
			}
		}
		if len(at) < len(identities) {
			continue
		}
		slices.Sort(at)
		columns := make([]string, len(at))
		for i, position := range at {
			columns[i] = names[position]
		}
		named = append(named, columns)
	}
	return named
}
