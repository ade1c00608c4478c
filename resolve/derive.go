package resolve

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"headwater/lineage"
	"headwater/resolve/sqlname"
	"headwater/resolve/syntax"
	"headwater/resolve/types"
)

// derive turns a bound result into a node's lineage. Its result sets are numbered by numbering.
func (b *binder) derive(out *relation, rows *keyReader, at syntax.Span, node string, numbering *SetNumbering) lineage.Derivation {
	b.narrowChoices()
	out.detach()
	names := shownNames(out.columns)
	d := lineage.Derivation{
		Open:    out.open != nil,
		Columns: make([]lineage.Column, len(out.columns)),
		Reads:   b.reads(),
		Joins:   rows.joinsInOrder(),
		Keys:    rows.namedKeys(out, names),
	}
	for i, c := range out.columns {
		typ := b.rules.TypeAt(c.typ, types.InTable)
		d.Columns[i] = lineage.Column{Name: names[i], Inputs: b.trace(c.v, at), Fields: b.traceFields(c), DataType: typ.String(), Type: typ}
		if b.Detail {
			d.Columns[i].Definitions = b.definitions(c.v)
		}
	}
	d.Rows = b.rowEdges(out, at)
	if b.Detail {
		d.Prerequisites = b.prerequisites(out, &d, node)
	}
	if b.ResultSets != nil {
		d.Flow = b.flow(out, d.Columns, node, numbering)
	}
	if out.open != nil {
		d.OpenStars = b.openStars(out)
	}
	if b.Digests {
		b.addDigests(&d, out, at)
		d.Sums = b.sums()
	}
	return d
}

func (b *binder) rowEdges(out *relation, at syntax.Span) []lineage.Edge {
	return slices.DeleteFunc(b.trace(out.rows, at), func(e lineage.Edge) bool { return e.Column == "" && e.Subtype != lineage.RowCount })
}

// detach copies the names that will outlive the statement's text.
func (r *relation) detach() {
	for _, c := range r.columns {
		if c.v.node != "" && c.Text == c.v.name {
			continue
		}
		c.label = c.Detached()
	}
}

// trace gives the edges from the parents to v, and raises the doubts on the way.
func (b *binder) trace(v *vertex, at syntax.Span) []lineage.Edge {
	edges := b.edgesTo(v, b.raise)
	if b.edges += len(edges); b.edges > MaxEdges || b.walker.steps > MaxSteps {
		panic(overLimit{at, fmt.Sprintf("this statement has more than %d edges, or takes more than %d steps to trace", MaxEdges, MaxSteps)})
	}
	return edges
}

func (b *binder) edgesTo(v *vertex, doubted func(*doubt)) []lineage.Edge {
	if v.node != "" {
		return []lineage.Edge{lineage.NewEdge(v.node, v.name, lineage.Identity)}
	}
	ends, clears := b.walker.ends[:0], lineage.Policies(0)
	b.walker.follow(start(v), func(v *vertex, path step) bool {
		if clears |= v.clears; v.doubt != nil {
			doubted(v.doubt)
		}
		if v.node != "" {
			ends = append(ends, link{v, path})
		}
		return true
	})
	// Links are far smaller than edges, and leave those little to sort.
	slices.SortFunc(ends, func(x, y link) int {
		if x.from == y.from {
			return usageOrder[x.usage] - usageOrder[y.usage]
		}
		return compareLeaves(x.from, y.from)
	})
	edges := slices.Grow([]lineage.Edge(nil), len(ends))
	for _, end := range ends {
		edges = append(edges, end.edge(end.from.node, end.from.name))
	}
	clear(ends)
	b.walker.ends = ends
	b.noteCleared(v, edges, clears)
	return lineage.SortEdges(edges)
}

func compareLeaves(x, y *vertex) int {
	if x.node != y.node {
		return strings.Compare(x.node, y.node)
	}
	return strings.Compare(x.name, y.name)
}

// shownNames gives columns' names as written, or as stored where quotes alone tell two apart.
func shownNames(columns []*column) []string {
	names := make([]string, len(columns))
	var first map[string]int
	for i, c := range columns {
		names[i] = c.Text
		if c.Key == "" {
			continue
		}
		if first == nil {
			first = make(map[string]int, len(columns))
		}
		if other, clash := first[c.Lower]; clash {
			names[i], names[other] = c.Key, columns[other].Key
		} else {
			first[c.Lower] = i
		}
	}
	return names
}

// definitions finds the last expression that computes v on each path, or else the first that names it.
func (b *binder) definitions(v *vertex) []lineage.Definition {
	var spans []syntax.Span
	computing := map[syntax.Span]bool{}
	var descend func(v *vertex, best syntax.Span, named bool)
	descend = func(v *vertex, best syntax.Span, named bool) {
		if v.definition.End > 0 && (!v.copied || !named) {
			best, named = v.definition, !v.copied
		}
		if v.computed || len(v.links) == 0 {
			spans = append(spans, best)
			computing[best] = computing[best] || v.computed
			return
		}
		if b.walker.first(v) {
			for _, l := range v.links {
				if l.usage.isDirect() {
					descend(l.from, best, named)
				}
			}
		}
	}
	b.walker.begin()
	descend(v, syntax.Span{}, false)
	slices.SortFunc(spans, func(x, y syntax.Span) int { return cmp.Or(cmp.Compare(x.Start, y.Start), cmp.Compare(x.End, y.End)) })
	var definitions []lineage.Definition
	for _, span := range slices.Compact(spans) {
		if span.End > 0 {
			definitions = append(definitions, lineage.Definition{
				SQL: b.text.Shown(span), Place: b.place(span), Offset: b.text.Masks.Shift(int(span.Start)), Computed: computing[span],
			})
		}
	}
	return definitions
}

// openStars finds where an open result's unlisted columns come from, by asking it for one that nobody has.
func (b *binder) openStars(out *relation) []lineage.OpenStar {
	probe := sqlname.AnyCase("\x00")
	stars := b.starsPassing(out, probe)
	for _, name := range b.excepted {
		if listed, _ := out.find(name); listed != nil {
			continue
		}
		open := b.starsPassing(out, name)
		for i := range stars {
			p := &stars[i]
			passes := slices.ContainsFunc(open, func(other lineage.OpenStar) bool { return other.Node == p.Node })
			if !passes && !slices.Contains(p.Except, name.Lower) {
				p.Except = append(p.Except, name.Lower)
			}
		}
	}
	return stars
}

func (b *binder) starsPassing(out *relation, name label) []lineage.OpenStar {
	c := out.infer(name, syntax.Span{})
	if c == nil {
		return nil
	}
	var edges []lineage.Edge
	b.walker.follow(start(c.v), func(v *vertex, path step) bool {
		if v.node != "" && v.name != "" {
			path = step{usage: path.usage, guess: path.guess}
			edges = append(edges, path.edge(v.node, v.name))
		}
		return true
	})
	var stars []lineage.OpenStar
	for _, edge := range lineage.SortEdges(edges) {
		star := lineage.OpenStar{Node: edge.Node, Subtype: edge.Subtype, Guess: edge.Guess}
		if !strings.EqualFold(edge.Column, name.Text) {
			star.Column = edge.Column
		}
		stars = append(stars, star)
	}
	return stars
}
