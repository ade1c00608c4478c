package resolve

import (
	"slices"
	"unique"

	"headwater/lineage"
	"headwater/resolve/syntax"
)

// vertex is a column or a row set somewhere in a statement. Binding links
// vertices up, and a node's edges are the paths from its outputs to the leaves.
type vertex struct {
	links []link
	// firstLink is room for the one link that most vertices have.
	firstLink [1]link
	// node is set on a leaf, which is a parent's column or, with no name, its rows.
	node string
	name string
	// set is the result set that lists the vertex, if one does.
	set *resultSet
	// doubt is raised if the vertex turns out to bear on the result.
	doubt *doubt
	// definition is the text that makes the vertex.
	definition syntax.Span
	// computed says that the definition is more than a name or a star.
	computed bool
	// copied marks a column that is passed on unnamed, so that to need it is to need what it copies.
	copied bool
	// inferred marks a column of an open relation that exists only once it is asked for.
	inferred bool
	// nested marks a choice between a subquery's column and an outer one, where both may exist and the first would win.
	nested bool
	// confirmed marks a leaf that the statement certainly needs.
	confirmed bool

	// clears are the policies whose marks do not pass through it.
	clears lineage.Policies
	// walk is the last one that came here, and reached has a bit for each way in which it did.
	walk, reached uint32
	// listedBy is the last list of reads that has this leaf.
	listedBy uint32
}

// step is how a link, or a path of links, uses its source.
type step struct {
	// field is the zero handle where the whole is read.
	field unique.Handle[string]
	usage usage
	guess bool
}

type link struct {
	from *vertex
	step
}

// doubt is a reason why a vertex's links may be wrong or not all there.
type doubt struct {
	at      syntax.Span
	code    lineage.Code
	message string
}

func (v *vertex) link(from *vertex, how usage) {
	if v.links == nil {
		v.links = v.firstLink[:0]
	}
	v.links = append(v.links, link{from, step{usage: how}})
}

// link is vertex.link for the links that a vertex may have many of.
func (a *arena) link(u use, from *vertex) {
	if v := u.into; v.links == nil {
		v.link(from, u.usage)
	} else {
		v.links = a.links.Append(v.links, link{from, step{usage: u.usage}})
	}
}

func (v *vertex) guess(from *vertex) {
	v.links = append(v.links, link{from, step{guess: true}})
}

func start(v *vertex) []link { return []link{{from: v}} }

// then follows lineage.Edge.Then, which hides result sets by the same rule.
func (s step) then(next step) step {
	if next.usage != asIdentity {
		s.field, s.usage = next.field, s.usage.then(next.usage)
	}
	s.guess = s.guess || next.guess
	return s
}

func (s step) edge(node, column string) lineage.Edge {
	edge := lineage.NewEdge(node, column, subtypes[s.usage])
	edge.Field, edge.Guess = s.fieldPath(), s.guess
	return edge
}

func (s step) hasField() bool { return s.field != unique.Handle[string]{} }

func (s step) fieldPath() string {
	if !s.hasField() {
		return ""
	}
	return s.field.Value()
}

// into gives the step as one that reads a part of what it did.
func (s step) into(part string) step {
	if s.hasField() {
		part = s.fieldPath() + "." + part
	}
	if part != "" {
		s.field = unique.Make(part)
	}
	return s
}

// usage is a lineage.Subtype in one byte.
type usage uint8

const (
	asIdentity usage = iota
	asTransformation
	asAggregation
	asCondition
	asWindow
	asSort
	asFilter
	asJoin
	asGroup
	asCount
	// blocked is a path that makes no edge.
	blocked
)

var subtypes = [blocked]lineage.Subtype{
	lineage.Identity, lineage.Transformation, lineage.Aggregation, lineage.Conditional, lineage.Window,
	lineage.Sort, lineage.Filter, lineage.JoinKey, lineage.GroupBy, lineage.RowCount,
}

// composed tabulates lineage.Subtype.Then.
var composed = func() (table [blocked][blocked]usage) {
	for i, downstream := range subtypes {
		for j, upstream := range subtypes {
			table[i][j] = blocked
			if subtype, ok := downstream.Then(upstream); ok {
				table[i][j] = usage(slices.Index(subtypes[:], subtype))
			}
		}
	}
	return table
}()

// usageOrder gives each one's place among the edges from one column.
var usageOrder = func() (order [blocked]int) {
	var edges []lineage.Edge
	for _, subtype := range subtypes {
		edges = append(edges, lineage.NewEdge("", "", subtype))
	}
	for at, edge := range lineage.SortEdges(edges) {
		order[slices.Index(subtypes[:], edge.Subtype)] = at
	}
	return order
}()

func (u usage) then(next usage) usage { return composed[u][next] }

func (u usage) isDirect() bool { return u <= asAggregation }
