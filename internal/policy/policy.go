// Package policy finds the marked data that reaches a node which headwater.yml keeps it out of.
package policy

import (
	"slices"
	"strings"

	"headwater/internal/marks"
	"headwater/internal/selection"
	"headwater/lineage"
)

// ParseNeverIn reads a policy's selector. What headwater.yml leaves out of reports is no exception to it.
func ParseNeverIn(text string) (selection.Selector, error) {
	return selection.Parse([]string{text}, []string{})
}

// Verdict is how a graph keeps one policy.
type Verdict struct {
	lineage.Policy
	Breaches []Breach
	// Idle says why it cannot be broken, if it cannot.
	Idle []string
}

// Breach is a node that holds marked data against a policy, or may.
type Breach struct {
	Node *lineage.Node
	// Carrier is the column that does. It is nil where none is known.
	Carrier *marks.Carrier
	// Name is the column's or else the node's, and Why the path to the one or the doubt about the other.
	Name, Why string
}

// IsSure reports whether the data certainly gets there.
func (b Breach) IsSure() bool { return b.Carrier != nil && !b.Carrier.Unsure }

// Judge gives a verdict for each policy that guards some of a graph.
func Judge(g *lineage.Graph) (verdicts []Verdict) {
	if len(g.Policies) == 0 {
		return nil
	}
	all := marks.Across(g)
	for i, p := range g.Policies {
		bit := lineage.Policies(1) << i
		if !p.Foreign || slices.ContainsFunc(g.Members, func(m lineage.Member) bool { return m.Guarded&bit != 0 }) {
			verdicts = append(verdicts, judge(g, all, p, bit))
		}
	}
	return verdicts
}

func judge(g *lineage.Graph, all *marks.Marks, p lineage.Policy, bit lineage.Policies) Verdict {
	v := Verdict{Policy: p}
	selector, err := ParseNeverIn(p.NeverIn)
	switch {
	case err != nil:
		v.Idle = []string{err.Error()}
		return v
	case all.Marked(p.Mark) == nil:
		v.Idle = []string{"no column has the mark " + p.Mark}
		return v
	}
	chosen, unmatched := selector.Apply(g)
	// Projects may share one headwater.yml.
	if unmatched != nil && !slices.ContainsFunc(g.Neighbours, func(other *lineage.Graph) bool {
		_, unmatchedThere := selector.Apply(other)
		return unmatchedThere == nil
	}) {
		v.Idle = unmatched
	}
	isForbidden := func(id string) bool {
		n := chosen.Node(id)
		return n != nil && !n.Context && !n.StandIn && g.Guarding(n)&bit != 0
	}
	carriers, listed := all.Spread(p.Mark, all.Marked(p.Mark), bit), map[lineage.ColumnID]bool{}
	for _, c := range carriers {
		if isForbidden(c.Node) && !listed[c.ColumnID] {
			listed[c.ColumnID], listed[lineage.ColumnID{Node: c.Node}] = true, true
			path := pathTo(c, all.Graph())
			v.Breaches = append(v.Breaches, Breach{g.Node(c.Node), c, path[len(path)-1], strings.Join(path, " → ")})
		}
	}
	reasons := all.MayHold(carriers)
	for _, n := range g.Nodes {
		if why := reasons[n.ID]; why != "" && isForbidden(n.ID) && !listed[lineage.ColumnID{Node: n.ID}] {
			v.Breaches = append(v.Breaches, Breach{n, nil, n.Name, why})
		}
	}
	return v
}

func pathTo(c *marks.Carrier, g *lineage.Graph) (path []string) {
	for _, step := range c.Path() {
		path = append(path, strings.TrimSuffix(g.Node(step.Node).Name+"."+step.Column+"."+step.Field, "."))
	}
	// A source and the table that is spelt out for it often have one name.
	return slices.Compact(path)
}
