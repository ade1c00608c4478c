package template

import (
	"iter"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

// scanLimit is the size up to which scanning a dict beats hashing.
const scanLimit = 32

// Dict is Python's dict: ordered, and shared by reference. The zero value is
// empty, and a nil *Dict can be read. Concurrent reads are safe.
type Dict struct {
	entries []entry
	index   map[string]int
	// unknownKey is a key that rests on an Unknown, and so might equal any other.
	unknownKey Value
}

type entry struct {
	hash       string
	key, value Value
}

// NewDict returns a dict of alternating keys and values.
func NewDict(pairs ...Value) *Dict {
	d := &Dict{entries: make([]entry, 0, len(pairs)/2)}
	for i := 0; i+1 < len(pairs); i += 2 {
		d.Set(pairs[i], pairs[i+1])
	}
	return d
}

// NewDictOfSize returns an empty dict with room for some keys.
func NewDictOfSize(size int) *Dict { return &Dict{entries: make([]entry, 0, size)} }

// hashKey gives keys that Python holds equal the same text.
func hashKey(key Value) string {
	switch k := Reveal(key).(type) {
	case string:
		if strings.HasPrefix(k, "\x00") {
			return "\x00s" + k
		}
		return k
	case bool:
		n, _ := asInt(k)
		return hashKey(n)
	case int64:
		return "\x00i" + strconv.FormatInt(k, 10)
	case float64:
		if k == math.Trunc(k) && math.Abs(k) < math.MaxInt64 {
			return hashKey(int64(k))
		}
	}
	p := printer{reveals: true}
	p.value(key)
	return "\x00o" + p.String()
}

func (d *Dict) find(hash string) int {
	if d == nil {
		return -1
	}
	if d.index != nil {
		if i, ok := d.index[hash]; ok {
			return i
		}
		return -1
	}
	for i := range d.entries {
		if d.entries[i].hash == hash {
			return i
		}
	}
	return -1
}

// Len returns the number of keys.
func (d *Dict) Len() int {
	if d == nil {
		return 0
	}
	return len(d.entries)
}

// Item returns the value at key.
func (d *Dict) Item(key Value) (Value, bool) { return d.at(hashKey(key)) }

// Index returns the place of key in the order of the keys, or -1.
func (d *Dict) Index(key Value) int { return d.find(hashKey(key)) }

// Lookup returns the value at a string key. It makes a Dict serve as Globals.
func (d *Dict) Lookup(key string) (Value, bool) { return d.at(key) }

// Get returns the value at a string key, or nil.
func (d *Dict) Get(key string) Value {
	v, _ := d.at(key)
	return v
}

func (d *Dict) at(hash string) (Value, bool) {
	if i := d.find(hash); i >= 0 {
		return d.entries[i].value, true
	}
	return nil, false
}

// Set stores value at key. A key that is there already keeps its place.
func (d *Dict) Set(key, value Value) {
	hash := hashKey(key)
	if i := d.find(hash); i >= 0 {
		d.entries[i].value = value
		return
	}
	if len(hash) > len(markerPrefix) {
		if _, ok := AsUnknown(hash); ok {
			d.unknownKey = key
		}
	}
	d.entries = append(d.entries, entry{hash, key, value})
	if d.index != nil {
		d.index[hash] = len(d.entries) - 1
	} else if len(d.entries) > scanLimit {
		d.index = make(map[string]int, cap(d.entries))
		d.reindex(0)
	}
}

// Delete removes key and returns the value it had.
func (d *Dict) Delete(key Value) (Value, bool) {
	hash := hashKey(key)
	i := d.find(hash)
	if i < 0 {
		return nil, false
	}
	value := d.entries[i].value
	d.entries = slices.Delete(d.entries, i, i+1)
	if d.index != nil {
		delete(d.index, hash)
		d.reindex(i)
	}
	return value, true
}

func (d *Dict) reindex(from int) {
	for i := from; i < len(d.entries); i++ {
		d.index[d.entries[i].hash] = i
	}
}

// All yields the keys and values in order.
func (d *Dict) All() iter.Seq2[Value, Value] {
	return func(yield func(Value, Value) bool) {
		for i := 0; i < d.Len(); i++ {
			if !yield(d.entries[i].key, d.entries[i].value) {
				return
			}
		}
	}
}

// Keys returns the keys in order, in a new slice.
func (d *Dict) Keys() []Value {
	keys := make([]Value, d.Len())
	for i := range keys {
		keys[i] = d.entries[i].key
	}
	return keys
}

// Update sets every key of other in d.
func (d *Dict) Update(other *Dict) {
	if d.Len() == 0 && other.Len() > 0 && other.index == nil {
		d.entries, d.index, d.unknownKey = append(d.entries, other.entries...), nil, other.unknownKey
		return
	}
	d.entries = slices.Grow(d.entries, other.Len())
	for key, value := range other.All() {
		d.Set(key, value)
	}
}

// ReplaceValues puts another value in the place of each.
func (d *Dict) ReplaceValues(replace func(Value) Value) {
	for i := range d.entries {
		d.entries[i].value = replace(d.entries[i].value)
	}
}

// Copy returns a shallow copy.
func (d *Dict) Copy() *Dict {
	if d == nil {
		return &Dict{}
	}
	return &Dict{entries: slices.Clone(d.entries), index: maps.Clone(d.index), unknownKey: d.unknownKey}
}

// Set is Python's set. It keeps insertion order so that output is repeatable.
type Set struct{ members Dict }

// NewSet returns a set of the given items.
func NewSet(items ...Value) *Set {
	s := &Set{Dict{entries: make([]entry, 0, len(items))}}
	for _, item := range items {
		s.Add(item)
	}
	return s
}

// Add puts item in the set.
func (s *Set) Add(item Value) { s.members.Set(item, nil) }

// Has reports whether item is in the set.
func (s *Set) Has(item Value) bool { return s.members.Index(item) >= 0 }

// Len returns the number of members.
func (s *Set) Len() int { return s.members.Len() }

// Truth reports whether the set has members.
func (s *Set) Truth() bool { return s.Len() > 0 }

// Iterate returns the members, oldest first.
func (s *Set) Iterate() []Value { return s.members.Keys() }
