package refactor

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"maps"
	"slices"
	"strings"

	"headwater/internal/check"
	"headwater/lineage"
)

// outcome is what a scan shows of the project as a rename would leave it.
type outcome struct {
	breaks []breakage
}

// breakage is a new diagnostic, or a node that would not mean what it does.
type breakage struct {
	node    string
	place   lineage.Place
	reason  string
	code    lineage.Code
	subject string
	// isFirst says that no ancestor of the node breaks.
	isFirst bool
}

func (o *outcome) brokenFiles() (files []string) {
	for _, b := range o.breaks {
		if b.isFirst && !slices.Contains(files, b.place.Path) {
			files = append(files, b.place.Path)
		}
	}
	return files
}

// improvesOn reports whether some node that broke of itself no longer does.
func (o *outcome) improvesOn(earlier *outcome) bool {
	return slices.ContainsFunc(earlier.breaks, func(was breakage) bool {
		return was.isFirst && !slices.ContainsFunc(o.breaks, func(now breakage) bool { return now.node == was.node })
	})
}

// compare finds all that differs between the project and its renamed form, but for the name.
func (r *renaming) compare(after *lineage.Graph) *outcome {
	o := &outcome{breaks: slices.Concat(r.newFaults(after), r.changedNodes(after))}
	var broken []string
	for _, b := range o.breaks {
		for _, child := range r.Graph.Children(b.node) {
			broken = append(broken, child.ID)
		}
	}
	downstream := map[string]bool{}
	for _, id := range slices.Concat(broken, lineage.Walk(broken, lineage.Unlimited, func(id string, reach func(string)) {
		for _, child := range r.Graph.Children(id) {
			reach(child.ID)
		}
	})) {
		downstream[id] = true
	}
	inCycle := !slices.ContainsFunc(o.breaks, func(b breakage) bool { return !downstream[b.node] })
	for i, b := range o.breaks {
		o.breaks[i].isFirst = inCycle || !downstream[b.node]
	}
	return o
}

func (r *renaming) newFaults(after *lineage.Graph) (breaks []breakage) {
	type kind struct {
		code     lineage.Code
		severity lineage.Severity
		path     string
	}
	type line struct {
		kind
		number int
	}
	spare, met := map[kind]int{}, map[line]bool{}
	for _, d := range r.faults {
		k := kind{d.Code, d.Severity, r.newPath(d.Path)}
		spare[k]++
		met[line{k, d.Line}] = true
	}
	now := r.trialCopy.checks.Run(after, check.Config{})
	for _, d := range now {
		spare[kind{d.Code, d.Severity, d.Path}]--
	}
	for _, d := range now {
		if k := (kind{d.Code, d.Severity, d.Path}); spare[k] < 0 && (!met[line{k, d.Line}] || d.Severity == lineage.Error) {
			if d.Path == r.newPath(r.movedFile) && r.movedFile != "" {
				d.Path = r.movedFile
			}
			if d.Node == r.newID(r.Symbol.Node) {
				d.Node = r.Symbol.Node
			}
			breaks = append(breaks, breakage{node: d.Node, place: d.Place, reason: "after the rename, " + d.Message, code: d.Code, subject: d.Subject})
		}
	}
	return breaks
}

func (r *renaming) changedNodes(after *lineage.Graph) (breaks []breakage) {
	was, now := r.before, r.side(after, false)
	// A test's id is made of the names that it tests, so those are paired by their meaning.
	newcomers, paired := map[string]int{}, map[string]bool{}
	for _, n := range r.Graph.Nodes {
		paired[r.newID(n.ID)] = true
	}
	for _, n := range after.Nodes {
		if !paired[n.ID] {
			newcomers[fmt.Sprint(now.meaningOf(n))]++
		}
	}
	for _, n := range r.Graph.Nodes {
		other := after.Node(r.newID(n.ID))
		if r.trialCopy.untouched != nil && other == r.trialCopy.untouched.Node(n.ID) && !r.isAffected(n) {
			continue
		}
		before, part := was.meaningOf(n), ""
		if other != nil {
			part = r.differenceIn(other, before, now)
		} else if newcomers[fmt.Sprint(before)]--; newcomers[fmt.Sprint(before)] < 0 {
			part = "what it reads"
		}
		if part != "" {
			breaks = append(breaks, breakage{node: n.ID, place: n.Place(), reason: fmt.Sprintf("the rename would change the %s %s, in %s", n.Kind.Noun(), n.Name, part)})
		}
	}
	return breaks
}

// differenceIn spares a node that an earlier trial found the same. If it now differs, so does some parent.
func (r *renaming) differenceIn(n *lineage.Node, before meaning, now *side) string {
	if r.unchanged[n] {
		return ""
	}
	part := firstDifference(before, now.meaningOf(n))
	r.unchanged[n] = part == ""
	return part
}

// meaning spells each part of a node, by what a message calls it.
type meaning map[string]string

func firstDifference(a, b meaning) string {
	for _, part := range slices.Sorted(func(yield func(string) bool) {
		maps.Keys(a)(yield)
		maps.Keys(b)(yield)
	}) {
		if a[part] != b[part] {
			return part
		}
	}
	return ""
}

// side reads a graph in the names that things will have.
type side struct {
	*renaming
	graph    *lineage.Graph
	isBefore bool
	deepened map[string]*lineage.Derivation
	meanings map[string]meaning
}

func (r *renaming) side(g *lineage.Graph, isBefore bool) *side {
	return &side{r, g, isBefore, map[string]*lineage.Derivation{}, map[string]meaning{}}
}

func (s *side) name(node, column string) string {
	if s.isBefore {
		if s.renamed[s.names.column(node, column)] {
			column = s.NewName
		}
		node = s.newID(node)
	}
	return node + "." + strings.ToLower(column)
}

// deep gives a node with its deep digests. Unlike the graph's own, they do not depend on the name of a seed or its column.
func (s *side) deep(n *lineage.Node) *lineage.Derivation {
	if s.deepened[n.ID] == nil {
		s.deepened[n.ID] = &n.Derivation
		s.deepened[n.ID] = new(n.WithDeepDigests(n.ID, s.digestOf))
	}
	return s.deepened[n.ID]
}

func (s *side) digestOf(id lineage.ColumnID) uint64 {
	var digest uint64
	if n := s.graph.Node(id.Node); n != nil && len(n.Formulas) > 0 {
		if c := s.deep(n).Column(id.Column); id.Column == "" {
			digest = s.deep(n).RowsDigest.Deep
		} else if c != nil {
			digest = c.Digest.Deep
		}
	}
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(s.name(id.Node, id.Column)))
	return cmp.Or(digest, hash.Sum64())
}

func (s *side) meaningOf(n *lineage.Node) meaning {
	if known := s.meanings[n.ID]; known != nil {
		return known
	}
	d := s.deep(n)
	digest := func(of lineage.Digest) uint64 {
		// Those of a script rest on the names of its tables' columns.
		if len(n.Formulas) == 0 {
			return 0
		}
		return of.Deep
	}
	var reads []string
	for _, read := range slices.Concat(n.Reads, n.Needs) {
		reads = append(reads, s.name(read.Node, read.Column))
	}
	for _, parent := range n.DependsOn {
		reads = append(reads, s.name(parent, ""))
	}
	m := meaning{
		"what it reads":       fmt.Sprint(slices.Compact(slices.Sorted(slices.Values(reads)))),
		"what is known of it": fmt.Sprint(n.Status, n.Open),
		"which rows it has":   fmt.Sprint(s.edges(d.Rows), digest(d.RowsDigest)),
	}
	for _, c := range d.Columns {
		name := strings.TrimPrefix(s.name(n.ID, c.Name), s.name(n.ID, ""))
		m["its column "+name] += fmt.Sprint(c.DataType, s.edges(c.Inputs), digest(c.Digest))
	}
	if s.isOfNode() && s.name(n.ID, "") == s.newID(s.Symbol.Node)+"." && n.Resource != nil {
		m["its settings"] = fmt.Sprint(n.Resource.Config, len(n.Resource.Documented))
	}
	s.meanings[n.ID] = m
	return m
}

func (s *side) edges(edges []lineage.Edge) []string {
	spelt := make([]string, len(edges))
	for i, e := range edges {
		spelt[i] = fmt.Sprint(s.name(e.Node, e.Column), e.Field, e.Subtype, e.Guess)
	}
	slices.Sort(spelt)
	return spelt
}
