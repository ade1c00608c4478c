package resolve

import (
	"slices"
	"strings"

	"headwater/lineage"
	"headwater/lineage/datatype"
	"headwater/resolve/dialect"
	"headwater/resolve/sqlname"
)

// Table is a relation's schema: all that a query over it can know, and so all
// that the query's result depends on. It does not change once others can see it.
type Table struct {
	// Node is the id of the node that the relation stands for.
	Node    string
	Columns []Column
	Open    bool
	// Kept says that a warehouse which has had the table for long may have further columns, from earlier queries.
	Kept bool
	// Rivalled says why its columns may be others, or in another order. It is empty if they are sure.
	Rivalled string
	// Keys are sets of column names that no two rows share.
	Keys [][]string
	// Literal says that its rows are written out in its SQL. Like a seed's, they are data, and how many there are says nothing of its grain.
	Literal bool
	// Primary says whether the warehouse holds it to one of those, or to any other.
	Primary PrimaryKey
	// Order is set for an open table, where SQL tells it.
	Order Order
}

// PrimaryKey is what is known of a table's PRIMARY KEY constraint.
type PrimaryKey uint8

// What can be known of it.
const (
	PrimaryKeyUnknown PrimaryKey = iota
	NoPrimaryKey
	// PrimaryKeyListed says that it is among the table's Keys.
	PrimaryKeyListed
)

// Order is what is known of where an open table's columns stand.
type Order struct {
	// Head and Tail count the listed columns whose distance from that end is certain.
	Head, Tail int
	// Layout is equal for open tables that have the same columns in the same order. Zero is unknown.
	Layout uint64
}

// Column is a column of a Table.
type Column struct {
	// Name is as reports show it.
	Name string
	// Stored is the name as the warehouse would report it: folded, unless it was quoted.
	Stored string
	Label  sqlname.Label
	// Type is nil if it is not known.
	Type *datatype.Type

	// Determinants name the table's columns that this one is a plain function of, such as those of a surrogate key.
	Determinants []string
	// RowNumber marks one that ROW_NUMBER fills.
	RowNumber bool
	// Generated marks a column that the warehouse fills, and an INSERT may skip.
	Generated bool
	// Invisible marks one that no star lists, and no INSERT fills unless it names it.
	Invisible bool
}

// NewColumn makes a column with a name, and a type that may be nil.
func NewColumn(name sqlname.Label, typ *datatype.Type) Column {
	return Column{Name: name.Text, Stored: name.Stored(), Label: name, Type: typ}
}

// Equal reports whether every query has the same result over the one table as over the other.
func (t *Table) Equal(other *Table) bool {
	if t == other || t == nil || other == nil {
		return t == other
	}
	return t.Node == other.Node && t.Open == other.Open && t.Kept == other.Kept && t.Rivalled == other.Rivalled && t.Literal == other.Literal && t.Order == other.Order && t.Primary == other.Primary &&
		slices.EqualFunc(t.Keys, other.Keys, slices.Equal) && slices.EqualFunc(t.Columns, other.Columns, Column.equal)
}

func (c Column) equal(other Column) bool {
	return c.Name == other.Name && c.Stored == other.Stored && c.Label == other.Label && c.Type.Equal(other.Type) &&
		slices.Equal(c.Determinants, other.Determinants) &&
		c.RowNumber == other.RowNumber && c.Generated == other.Generated && c.Invisible == other.Invisible
}

// Declared is a column as a catalog, a seed's header or a YAML file gives it.
type Declared struct {
	Name string
	// Type is nil if it is not known.
	Type *datatype.Type
	// Exact says that Name is the stored name, and is not to be folded.
	Exact bool
}

// DeclareTable describes a relation that no SQL defines. With no columns and
// open set, it is one about which nothing is known.
func DeclareTable(node string, columns []Declared, open bool, d *dialect.Dialect) *Table {
	return (&Table{Node: node, Open: open}).WithColumns(columns, d)
}

// As gives the same columns and keys as those of another node: a source that
// points at a seed's table, say.
func (t *Table) As(node string) *Table {
	other := *t
	other.Node = node
	return &other
}

// Opened gives the table as one whose list of columns cannot be trusted to be whole.
func (t *Table) Opened() *Table {
	opened := *t
	opened.Open, opened.Order, opened.Columns = true, Order{}, slices.Clone(t.Columns)
	// Nor can a struct's list of fields be.
	for i, c := range opened.Columns {
		if c.Type.StructFields() != nil {
			opened.Columns[i].Type = c.Type.AsDocumented()
		}
	}
	return &opened
}

// WithKeys gives the table with further keys, named in any letter case.
func (t *Table) WithKeys(keys [][]string) *Table {
	if len(keys) == 0 {
		return t
	}
	byName := make(map[string]*Column, len(t.Columns))
	for i := range slices.Backward(t.Columns) {
		byName[t.Columns[i].Label.Lower] = &t.Columns[i]
	}
	keyed, known := *t, map[uint64]bool{}
	keyed.Keys = nil
	add := func(names []string) {
		var set uint64
		for _, name := range names {
			set += hashText(name)
		}
		if !known[set] {
			known[set], keyed.Keys = true, append(keyed.Keys, names)
		}
	}
	for _, names := range t.Keys {
		add(names)
	}
	for _, names := range keys {
		if spelt, ok := t.spell(names, byName); ok {
			add(spelt)
			add(determining(spelt, byName))
		}
	}
	return &keyed
}

// Ensures reports whether no two of the table's rows share some columns, named in any letter case.
// A surrogate key counts for the columns that it is made of.
func (t *Table) Ensures(names []string) bool {
	known := map[string]bool{}
	for _, name := range names {
		known[strings.ToLower(name)] = true
		if c := t.Column(sqlname.AnyCase(name)); c != nil {
			for _, part := range c.Determinants {
				known[strings.ToLower(part)] = true
			}
		}
	}
	return slices.ContainsFunc(t.Keys, func(key []string) bool {
		return !slices.ContainsFunc(key, func(name string) bool { return !known[strings.ToLower(name)] })
	})
}

// determining puts for each computed column those that it is computed from:
// rows that differ in the one must differ in the others.
func determining(names []string, byName map[string]*Column) (found []string) {
	for _, name := range names {
		parts := []string{name}
		if c := byName[strings.ToLower(name)]; c != nil && c.Determinants != nil {
			parts = c.Determinants
		}
		for _, part := range parts {
			if !slices.Contains(found, part) {
				found = append(found, part)
			}
		}
	}
	return found
}

// identity gives that of the table's column of this name in lower case.
func (t *Table) identity(lower string) uint64 { return lineage.Mix(hashText(t.Node), hashText(lower)) }

// identities gives those of the table's columns of these names.
func (t *Table) identities(names []string) key {
	k := make(key, len(names))
	for i, name := range names {
		k[i] = t.identity(strings.ToLower(name))
	}
	return newKey(k)
}

// spell gives names as the table has them. It is not ok if the table lacks one.
func (t *Table) spell(names []string, byName map[string]*Column) (spelt []string, ok bool) {
	spelt = make([]string, len(names))
	for i, name := range names {
		switch c := byName[strings.ToLower(name)]; {
		case c != nil:
			spelt[i] = c.Name
		case t.Open:
			spelt[i] = name
		default:
			return nil, false
		}
	}
	return spelt, true
}

// Column finds a column by its name, or gives nil.
func (t *Table) Column(name sqlname.Label) *Column {
	if at := t.position(name); at >= 0 {
		return &t.Columns[at]
	}
	return nil
}

func (t *Table) position(name label) int {
	return slices.IndexFunc(t.Columns, func(c Column) bool { return c.Label.Matches(name) })
}

// WithColumns gives the table with further columns at its end, as a snapshot
// has. A name that it has already is passed over.
func (t *Table) WithColumns(columns []Declared, d *dialect.Dialect) *Table {
	wider := *t
	wider.Columns = slices.Grow(slices.Clone(t.Columns), len(columns))
	wider.Order = Order{Head: t.Order.Head}
	listed := make(map[string]bool, len(t.Columns)+len(columns))
	for _, c := range t.Columns {
		listed[c.Stored] = true
	}
	for _, declared := range columns {
		c := Column{Name: declared.Name, Stored: sqlname.New(declared.Name, declared.Exact, d).Stored(), Label: sqlname.AnyCase(declared.Name)}
		if listed[c.Stored] {
			continue
		}
		listed[c.Stored] = true
		c.Type = declared.Type
		wider.Columns = append(wider.Columns, c)
	}
	return &wider
}

// Derivation describes a declared table as a node's columns, openness and keys.
func (t *Table) Derivation() lineage.Derivation {
	d := lineage.Derivation{Open: t.Open, Keys: t.Keys, Columns: make([]lineage.Column, len(t.Columns))}
	for i, c := range t.Columns {
		d.Columns[i] = lineage.Column{Name: c.Name, DataType: c.Type.String(), Type: c.Type}
	}
	return d
}
