package resolve

import "headwater/lineage/datatype"

// value is what binding an expression tells. It has four words, the most that Go keeps in registers.
type value struct {
	digest digest
	// typ is nil if it is not known.
	typ *datatype.Type
	// more is nil for a value that is just computed. Copies share it, so it never changes.
	more *details
}

// details are what only some values have.
type details struct {
	// identity and shape are as in traits.
	identity uint64
	shape    *shape
	// column is set if the expression is nothing but that column.
	column *column
	// path says that it is a column or a field of one, so that the vertex's last link is all of it.
	path bool
	// place is the vertex, and the field of that, which it is without regard to any other column. It is empty for any other value.
	place link
	// width counts the columns of a subquery, if it is one and they are known.
	width int
}

func result(d digest) value { return value{digest: d} }

func (t traits) value() value {
	return value{t.digest, t.typ, &details{identity: t.identity, shape: t.shape}}
}

func (v value) traits() traits { return traits{v.digest, v.identity(), v.typ, v.shape()} }

func (v value) details() details {
	if v.more == nil {
		return details{identity: v.digest.hash}
	}
	return *v.more
}

func (v value) identity() uint64 {
	if v.more == nil {
		return v.digest.hash
	}
	return v.more.identity
}

func (v value) column() *column {
	if v.more == nil {
		return nil
	}
	return v.more.column
}

func (v value) shape() *shape {
	if v.more == nil {
		return nil
	}
	return v.more.shape
}

func (v value) width() int {
	if v.more == nil {
		return 0
	}
	return v.more.width
}

// with gives the value with some details changed.
func (v value) with(change func(*details)) value {
	changed := v.details()
	change(&changed)
	v.more = &changed
	return v
}

func (v value) shaped(s *shape) value {
	if s == v.shape() {
		return v
	}
	return v.with(func(d *details) { d.shape = s })
}

// pathless gives the value as one that is no column, nor a field of one.
func (v value) pathless() value {
	return v.with(func(d *details) { d.path, d.place = false, link{} })
}

// recomputed gives the value as one that is computed as a digest says, with nothing known of its type.
func (v value) recomputed(how digest) value {
	v.digest, v.typ = how, nil
	return v.with(func(d *details) { d.identity, d.shape = how.hash, nil })
}
