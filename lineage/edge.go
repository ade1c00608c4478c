package lineage

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// EdgeType says whether an input's values end up in the output, or only steer it.
type EdgeType string

// The types of edge, as OpenLineage names them.
const (
	Direct   EdgeType = "direct"
	Indirect EdgeType = "indirect"
)

// Subtype says how an input is used.
type Subtype string

// The subtypes: OpenLineage's, plus RowCount.
const (
	Identity       Subtype = "identity"
	Transformation Subtype = "transformation"
	Aggregation    Subtype = "aggregation"
	Conditional    Subtype = "conditional"
	Window         Subtype = "window"
	Sort           Subtype = "sort"
	Filter         Subtype = "filter"
	JoinKey        Subtype = "join"
	GroupBy        Subtype = "group_by"
	// RowCount leads from a table's rows, not from one of its columns, to a COUNT.
	RowCount Subtype = "rows"
)

// Type is the edge type that a subtype belongs to.
func (s Subtype) Type() EdgeType {
	if s == Identity || s == Transformation || s == Aggregation {
		return Direct
	}
	return Indirect
}

// Then gives the subtype of a path whose downstream step is s and whose
// upstream step is next. Indirect outranks direct, aggregation outranks
// transformation, and of two indirect steps the downstream one stands. It is
// not ok for a count over anything but a row set: a count is not said to
// depend on its table's filters.
func (s Subtype) Then(next Subtype) (combined Subtype, ok bool) {
	switch {
	case next == Identity:
		return s, true
	case s == RowCount:
		return "", false
	case next == RowCount:
		return next, true
	case s.Type() == Indirect, s == Aggregation && next == Transformation:
		return s, true
	}
	return next, true
}

// Edge leads from a column of a node, or with no Column from its rows.
type Edge struct {
	Node    string   `json:"node"`
	Column  string   `json:"column,omitempty"`
	Type    EdgeType `json:"type"`
	Subtype Subtype  `json:"subtype"`
	// Field is the struct or JSON path read within the column.
	Field string `json:"field,omitempty"`
	// Guess marks one of several candidates.
	Guess bool `json:"guess,omitempty"`
	Via   Via  `json:"via,omitempty"`
	// Cleared are the policies whose mark does not pass, as the value goes through a function that they name.
	Cleared Policies `json:"-"`
}

// Via says what gives an edge that the query of a full build does not.
type Via uint8

// The other ways in which a column is filled.
const (
	ViaIncremental Via = iota + 1
	ViaHook
)

var viaNames = []string{"", "incremental", "hook"}

// String is empty for the full build.
func (v Via) String() string { return viaNames[v] }

// MarshalText gives the name.
func (v Via) MarshalText() ([]byte, error) { return []byte(v.String()), nil }

// UnmarshalText reads a name.
func (v *Via) UnmarshalText(name []byte) error {
	at := slices.Index(viaNames, string(name))
	if at < 0 {
		return fmt.Errorf("no edge comes via %q", name)
	}
	*v = Via(at)
	return nil
}

// NewEdge makes an edge whose type follows from its subtype.
func NewEdge(node, column string, subtype Subtype) Edge {
	return Edge{Node: node, Column: column, Type: subtype.Type(), Subtype: subtype}
}

// Then joins e to an edge into e's own source. See Subtype.Then.
func (e Edge) Then(next Edge) (joined Edge, ok bool) {
	subtype, ok := e.Subtype.Then(next.Subtype)
	if !ok {
		return Edge{}, false
	}
	joined = NewEdge(next.Node, next.Column, subtype)
	joined.Field = next.Field
	if next.Subtype == Identity {
		joined.Field = e.Field
	}
	joined.Guess, joined.Via = e.Guess || next.Guess, max(e.Via, next.Via)
	if joined.Type == Direct {
		joined.Cleared = e.Cleared | next.Cleared
	}
	return joined, true
}

// SortEdges puts edges in their one order and drops repeats. The full build's edge takes
// the place of the same one from elsewhere, and a certain edge that of a guess.
func SortEdges(edges []Edge) []Edge {
	if isAscending(edges, (*Edge).compare) {
		return edges
	}
	slices.SortFunc(edges, func(a, b Edge) int {
		if order := compareEdges(a, b); order != 0 {
			return order
		}
		return cmp.Or(cmp.Compare(a.Via, b.Via), compareBools(a.Guess, b.Guess))
	})
	return slices.CompactFunc(edges, func(a, b Edge) bool { return compareEdges(a, b) == 0 })
}

// edgesNotIn gives those of some edges that a sorted list lacks, marked with what gives them.
func edgesNotIn(sorted, edges []Edge, via Via) (lacking []Edge) {
	if slices.Equal(sorted, edges) {
		return nil
	}
	for _, e := range edges {
		if _, found := slices.BinarySearchFunc(sorted, e, compareEdges); !found {
			e.Via = via
			lacking = append(lacking, e)
		}
	}
	return lacking
}

func compareEdges(a, b Edge) int { return a.compare(&b) }

func (e *Edge) compare(other *Edge) int {
	switch {
	case e.Node != other.Node:
		return strings.Compare(e.Node, other.Node)
	case e.Column != other.Column:
		return strings.Compare(e.Column, other.Column)
	case e.Type != other.Type:
		return cmp.Compare(e.Type, other.Type)
	case e.Subtype != other.Subtype:
		return cmp.Compare(e.Subtype, other.Subtype)
	}
	return cmp.Or(strings.Compare(e.Field, other.Field), cmp.Compare(e.Cleared, other.Cleared))
}

// isAscending reports whether a list is in order and has no repeats, as most are that are to be sorted.
func isAscending[T any](list []T, compare func(a, b *T) int) bool {
	for i := 1; i < len(list); i++ {
		if compare(&list[i-1], &list[i]) >= 0 {
			return false
		}
	}
	return true
}

func compareBools(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}

// Read is a parent's column that a node's SQL needs in order to bind.
type Read struct {
	Node   string `json:"node"`
	Column string `json:"column"`
	Guess  bool   `json:"guess,omitempty"`
	// Positional marks a column that is never named, but is needed for its
	// place, as under a star in a branch of a UNION.
	Positional bool `json:"-"`
	// Place is the first that needs the column.
	Place Place `json:"-"`
}

// Prerequisite is a column without which another would not be the same, though no edge says so: one of the
// node's own that its query goes on to use, as DISTINCT or an alias does, or a parent's that decides a count.
type Prerequisite struct {
	// Of is the column that needs it, or empty for the rows.
	Of string
	ColumnID
}

// SortReads puts reads in their one order, and keeps the firmest of each column's.
func SortReads(reads []Read) []Read {
	if isAscending(reads, (*Read).compareColumns) {
		return reads
	}
	slices.SortStableFunc(reads, compareReads)
	return slices.CompactFunc(reads, sameColumn)
}

// MergeReads is SortReads for two lists that it has given. It changes neither, and gives the first if the second adds nothing.
func MergeReads(first, second []Read) []Read {
	if !slices.ContainsFunc(second, func(r Read) bool {
		at, found := slices.BinarySearchFunc(first, r, func(a, b Read) int { return a.compareColumns(&b) })
		return !found || compareReads(first[at], r) > 0
	}) {
		return first
	}
	merged := make([]Read, 0, len(first)+len(second))
	for len(first) > 0 && len(second) > 0 {
		if compareReads(first[0], second[0]) <= 0 {
			merged, first = append(merged, first[0]), first[1:]
		} else {
			merged, second = append(merged, second[0]), second[1:]
		}
	}
	// Most are in both, and the room for their repeats would outlive the scan.
	return slices.Clone(slices.CompactFunc(append(append(merged, first...), second...), sameColumn))
}

func compareReads(a, b Read) int {
	return cmp.Or(a.compareColumns(&b), compareBools(a.Guess, b.Guess), compareBools(a.Positional, b.Positional))
}

func (r *Read) compareColumns(other *Read) int {
	if r.Node != other.Node {
		return strings.Compare(r.Node, other.Node)
	}
	return strings.Compare(r.Column, other.Column)
}

func sameColumn(a, b Read) bool { return a.Node == b.Node && a.Column == b.Column }
