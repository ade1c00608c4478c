package resolve

import (
	"fmt"
	"slices"
	"strings"

	"headwater/lineage"
	"headwater/resolve/syntax"
)

// resultSet is an intermediate result, recorded only where it is asked for. The
// methods that take one accept nil, and then skip the step that it would show.
type resultSet struct {
	kind lineage.SetKind
	// name is a CTE's, a function's or a variable's.
	name    string
	at      syntax.Span
	inline  bool
	columns []*vertex
	rows    *vertex
	// groups links to the GROUP BY keys of an aggregate.
	groups *vertex
}

func (b *binder) recordsSet(kind lineage.SetKind, inline bool) bool {
	if b.ResultSets == nil {
		return false
	}
	b.asked = lineage.ResultSet{Kind: kind, Inline: inline}
	return b.ResultSets(&b.asked)
}

func (b *binder) newSet(kind lineage.SetKind, name string, at syntax.Span) *resultSet {
	return b.keepSet(resultSet{kind: kind, name: name, at: at})
}

func (b *binder) keepSet(wanted resultSet) *resultSet {
	if !b.recordsSet(wanted.kind, wanted.inline) {
		return nil
	}
	set := new(resultSet)
	*set = wanted
	b.sets = append(b.sets, set)
	return set
}

// newColumn makes a vertex, which the set lists if there is a set.
func (s *resultSet) newColumn(name string) *vertex {
	v := &vertex{set: s, name: name}
	if s != nil {
		s.columns = append(s.columns, v)
	}
	return v
}

// newRows makes the vertex of a set's rows.
func (a *arena) newRows(s *resultSet) *vertex {
	v := a.vertices.New()
	if v.set = s; s != nil {
		s.rows = v
	}
	return v
}

// passOn gives c as a column of the set.
func (s *resultSet) passOn(c *column, inferred bool) *column {
	if s == nil {
		return c
	}
	passed := c.copy()
	passed.v.set, passed.v.name, passed.v.inferred = s, c.Text, inferred
	s.columns = append(s.columns, passed.v)
	return passed
}

// constant gives the vertex that shows a literal.
func (b *binder) constant(at syntax.Span) *vertex {
	if b.constants == nil {
		b.constants = b.newSet(lineage.ConstantSet, "", at)
	}
	return b.constants.newColumn(b.text.Shown(at))
}

// SetNumbering numbers the result sets of one node, across all that writes it. The zero value is ready to use.
type SetNumbering struct {
	total  int
	byName map[string]int
}

var setPrefixes = map[lineage.SetKind]string{
	lineage.SelectSet: "RS", lineage.UpdateSet: "UPDATE-SET", lineage.MergeInsertSet: "MERGE-INSERT",
	lineage.MergeUpdateSet: "MERGE-UPDATE", lineage.PivotSet: "PIVOT-TABLE", lineage.UnpivotSet: "UNPIVOT-TABLE",
	lineage.AliasSet: "ALIAS", lineage.ConstantSet: "CONSTANTS",
}

func (n *SetNumbering) next(node string, set *resultSet) (id, name string) {
	n.total++
	id = fmt.Sprintf("%s#%d", node, n.total)
	prefix := setPrefixes[set.kind]
	if set.kind == lineage.CTESet {
		prefix = "CTE-" + strings.ToUpper(set.name)
	}
	if prefix == "" {
		return id, set.name
	}
	if n.byName == nil {
		n.byName = map[string]int{}
	}
	n.byName[prefix]++
	return id, fmt.Sprintf("%s-%d", prefix, n.byName[prefix])
}

// flowBuilder exports a statement's result sets, and those of earlier
// statements that a variable brings in.
type flowBuilder struct {
	*binder
	owner     string
	numbering *SetNumbering
	flow      lineage.Flow
	exported  map[*resultSet]*exportedSet
	// names holds each exported column's name, made unique within its set.
	names   map[*vertex]string
	pending []func()
}

type exportedSet struct {
	*lineage.ResultSet
	taken takenNames
}

func (b *binder) flow(out *relation, columns []lineage.Column, node string, numbering *SetNumbering) *lineage.Flow {
	f := flowBuilder{binder: b, owner: node, numbering: numbering, exported: map[*resultSet]*exportedSet{}, names: map[*vertex]string{}}
	for _, set := range b.sets {
		f.set(set)
	}
	f.flow.Columns = slices.Clone(columns)
	for i, c := range out.columns {
		f.flow.Columns[i].Inputs, f.flow.Columns[i].Fields = f.edges(start(c.v)), nil
	}
	f.flow.Rows = f.edges(start(out.rows))
	for i := 0; i < len(f.pending); i++ {
		f.pending[i]()
	}
	// A pointer into the builder would keep the binder, and all that it can reach.
	return new(f.flow)
}

func (f *flowBuilder) set(set *resultSet) *exportedSet {
	if out := f.exported[set]; out != nil {
		return out
	}
	out := &exportedSet{&lineage.ResultSet{Kind: set.kind, Inline: set.inline, Line: f.place(set.at).Line}, takenNames{}}
	out.ID, out.Name = f.numbering.next(f.owner, set)
	f.exported[set] = out
	f.flow.Sets = append(f.flow.Sets, out.ResultSet)
	for _, v := range set.columns {
		if !v.inferred {
			f.column(v)
		}
	}
	f.pending = append(f.pending, func() {
		if set.rows != nil {
			out.Rows = f.edges(set.rows.links)
		}
		if set.groups != nil {
			out.Groups = f.edges(set.groups.links)
		}
	})
	return out
}

// column lists v in its set if it is not there yet, and gives its name there.
func (f *flowBuilder) column(v *vertex) string {
	out := f.set(v.set)
	if name, listed := f.names[v]; listed || v == v.set.rows {
		return name
	}
	name := out.taken.unique(v.name)
	f.names[v] = name
	index := len(out.Columns)
	out.Columns = append(out.Columns, lineage.Column{Name: name})
	f.pending = append(f.pending, func() {
		inputs := f.edges(v.links)
		out.Columns[index].Inputs = inputs
		if f.Detail {
			out.Columns[index].Definitions = f.definitions(v)
		}
	})
	return name
}

// edges follows links as far as the nearest result sets and leaves.
func (f *flowBuilder) edges(links []link) []lineage.Edge {
	var edges []lineage.Edge
	f.walker.follow(links, func(v *vertex, path step) bool {
		switch {
		case v.node != "":
			edges = append(edges, path.edge(v.node, v.name))
		case v.set != nil:
			edges = append(edges, path.edge(f.set(v.set).ID, f.column(v)))
		default:
			return true
		}
		return false
	})
	return lineage.SortEdges(edges)
}
