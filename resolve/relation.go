package resolve

import (
	"math/bits"
	"slices"

	"headwater/lineage/datatype"
	"headwater/resolve/sqlname"
	"headwater/resolve/syntax"
)

// label is short for the type that most of this package passes around.
type label = sqlname.Label

// traits are what is known of a value apart from where it comes from.
type traits struct {
	digest digest
	// identity is shared by values that tell the same rows apart. Keys are sets of identities.
	identity uint64
	// typ is nil if it is not known.
	typ   *datatype.Type
	shape *shape
}

func computed(d digest) traits { return traits{digest: d, identity: d.hash} }

// shape is a struct or an array made within the statement, whose parts can be traced one by one.
type shape struct {
	fields  *relation
	element *shape
}

// column is a column of a relation. Relations share it where they pass it on unchanged.
type column struct {
	label
	traits
	v *vertex
	// selected is the select item that it is, where a join lies behind that.
	selected *selectedValue
	// referent is what gives it its name.
	referent *referent
}

func (c *column) named(name label) *column {
	if name == c.label {
		return c
	}
	renamed := *c
	renamed.label = name
	return &renamed
}

// copy gives the same column with a vertex of its own.
func (c *column) copy() *column {
	copied := *c
	copied.v = &vertex{copied: true, links: start(c.v)}
	return &copied
}

// nameIndex finds columns by name. It holds positions plus one, so that 0 is none.
type nameIndex struct {
	// first has that of the first column with each hash, and next that of the one after each column.
	first, next []int32
}

func (index *nameIndex) bucket(lower string) *int32 {
	return &index.first[hashText(lower)&uint64(len(index.first)-1)]
}

// shortList is the longest that is searched without an index.
const shortList = 12

func newNameIndex(columns []*column) *nameIndex {
	buckets := 1 << bits.Len(uint(len(columns)))
	room := make([]int32, buckets+len(columns))
	index := &nameIndex{room[:buckets], room[buckets:]}
	for i, c := range slices.Backward(columns) {
		first := index.bucket(c.Lower)
		index.next[i], *first = *first, int32(i+1)
	}
	return index
}

// relation is a table or an intermediate result.
type relation struct {
	columns []*column
	index   *nameIndex
	// invisible are a table's columns that a name reaches and a star does not.
	invisible []*column
	// open is nil when columns are all there is.
	open *openness
	// nameless marks a list of values, whose columns have no names of their own.
	nameless bool
	// value is what each row is, for the result of SELECT AS VALUE.
	value *column

	rows       *vertex
	rowsDigest digest
	grain      grain
	// bases has a bit for each table that the rows are drawn from, and tables is a digest of which they are.
	bases  uint64
	tables digest
}

// openness describes the part of a relation whose columns nobody has listed.
type openness struct {
	// infer makes the column for a name that is not listed, or gives nil if there cannot be one.
	infer    func(name label, at syntax.Span) *column
	inferred map[string]*column
	// head and tail count the listed columns whose distance from that end is certain.
	head, tail int
	// layout is equal for open relations that have the same columns in the same order.
	layout uint64
	// whole is the struct whose fields the unlisted columns are, if they are one's.
	whole *vertex
	// table names an open table that is the cause, for messages.
	table string
}

// after gives the position of the first listed column of this name past another, or -1. The search starts from -1.
func (r *relation) after(position int, name *label) int {
	if len(r.columns) <= shortList {
		for i := position + 1; i < len(r.columns); i++ {
			if r.columns[i].isNamed(name) {
				return i
			}
		}
		return -1
	}
	if r.index == nil {
		r.index = newNameIndex(r.columns)
	}
	var at int32
	if position < 0 {
		at = *r.index.bucket(name.Lower)
	} else {
		at = r.index.next[position]
	}
	for at != 0 && !r.columns[at-1].isNamed(name) {
		at = r.index.next[at-1]
	}
	return int(at - 1)
}

// isNamed is Matches, without a copy of each label that is passed over.
func (c *column) isNamed(name *label) bool { return c.Lower == name.Lower && c.Matches(*name) }

// find gives the listed column of this name, and another if the name is ambiguous.
func (r *relation) find(name label) (found, rival *column) {
	for at := r.after(-1, &name); at >= 0; at = r.after(at, &name) {
		if c := r.columns[at]; found == nil {
			found = c
		} else if c.identity != found.identity {
			return found, c
		}
	}
	for _, c := range r.invisible {
		if found == nil && c.Matches(name) {
			found = c
		}
	}
	return found, nil
}

func (r *relation) firstNamed(name label) int { return max(0, r.after(-1, &name)) }

// infer gives the unlisted column of this name, or nil if the relation cannot have one.
func (r *relation) infer(name label, at syntax.Span) *column {
	if r.open == nil {
		return nil
	}
	key := name.Lower
	c, asked := r.open.inferred[key]
	if c != nil && !c.Matches(name) {
		// Quotes make it another column than the one that was asked for first.
		key, name.Text = `"`+name.Key, name.Key
		if name.Text == c.Text {
			name.Text = `"` + name.Key + `"`
		}
		c, asked = r.open.inferred[key]
	}
	if !asked {
		if r.open.inferred == nil {
			r.open.inferred = map[string]*column{}
		}
		// A recursive CTE asks itself, and must find an answer waiting.
		r.open.inferred[key] = nil
		c = r.open.infer(name, at)
		r.open.inferred[key] = c
	}
	return c
}

func (r *relation) findOrInfer(name label, at syntax.Span) *column {
	if c, _ := r.find(name); c != nil {
		return c
	}
	return r.infer(name, at)
}

// placedColumns counts the columns whose position is certain, from the front and from the back.
func (r *relation) placedColumns() (head, tail int) {
	if r.open == nil {
		return len(r.columns), len(r.columns)
	}
	return r.open.head, r.open.tail
}

func (r *relation) names() []string {
	names := make([]string, len(r.columns))
	for i, c := range r.columns {
		names[i] = c.Text
	}
	return names
}

// mapped gives a relation with the same rows, and each column, listed or not, put through convert.
func (r *relation) mapped(convert func(c *column, inferred bool) *column) *relation {
	out := *r
	out.columns = make([]*column, len(r.columns))
	for i, c := range r.columns {
		out.columns[i] = convert(c, false)
	}
	if r.open != nil {
		out.open = r.open.like(func(name label, at syntax.Span) *column {
			if c := r.infer(name, at); c != nil {
				return convert(c, true)
			}
			return nil
		})
	}
	return &out
}

// withGrain gives a copy, as the later branches of a recursive CTE have read the relation as it was.
func (r *relation) withGrain(g grain) *relation {
	out := *r
	out.grain = g
	return &out
}

// like gives the same openness with another way to infer columns.
func (o *openness) like(infer func(label, syntax.Span) *column) *openness {
	return &openness{infer: infer, head: o.head, tail: o.tail, layout: o.layout, table: o.table}
}

// through gives the shape of a value made from one of this shape, by the given
// step and under the influence of steering, which may be nil.
func (s *shape) through(by usage, steering *vertex, how digest) *shape {
	switch {
	case s == nil:
		return nil
	case s.fields == nil:
		return &shape{element: s.element.through(by, steering, how)}
	}
	return &shape{fields: s.fields.mapped(func(c *column, _ bool) *column {
		made := &column{label: c.label, traits: computed(how.then(c.digest)), v: &vertex{copied: true}, referent: c.referent}
		made.typ, made.shape = c.typ, c.shape.through(by, steering, how)
		made.v.link(c.v, by)
		if steering != nil {
			made.v.link(steering, asIdentity)
		}
		return made
	})}
}
