// Package check finds the faults that show only in a whole graph, and decides
// which diagnostics are reported and how severely.
package check

import (
	"fmt"
	"slices"
	"strings"

	"headwater/lineage"
	"headwater/lineage/suggest"
)

// Run gives the scan's diagnostics and the check's own, as the config and the files' comments leave them.
func Run(g *lineage.Graph, config Config) []lineage.Diagnostic { return new(Series).Run(g, config) }

// Series checks the graphs of one project in turn, and looks again only at the nodes that differ. The zero value is ready to use.
type Series struct {
	// IsNew, in a comparison, reports whether the earlier side lacks a fault.
	IsNew func(lineage.Diagnostic) bool
	nodes []*lineage.Node
	// found holds, for each of those, the faults that rest on it and its parents alone.
	found [][]lineage.Diagnostic
}

// Run is as the function of that name.
func (s *Series) Run(g *lineage.Graph, config Config) []lineage.Diagnostic {
	changed, alike := s.changedIn(g)
	if !alike {
		s.found = make([][]lineage.Diagnostic, len(g.Nodes))
	}
	s.nodes = g.Nodes
	c := checker{graph: g, config: config, columns: map[*lineage.Node]func(string) *lineage.Column{}}
	all := slices.Clone(g.Diagnostics)
	for at, n := range g.Nodes {
		if n.Resource == nil {
			continue
		}
		if !alike || changed[n.ID] || slices.ContainsFunc(n.DependsOn, func(id string) bool { return changed[id] }) {
			c.faults(n)
			s.found[at], c.found = c.found, nil
		}
		if n.Kind == lineage.Model {
			c.descriptions(n)
			c.unreadColumns(n)
		}
		all, c.found = append(append(all, s.found[at]...), c.found...), nil
	}
	c.policies()
	c.cyclesAcrossProjects()
	all = withFaults(append(all, c.found...), g.Faults)
	for i := 0; s.IsNew != nil && i < len(all); i++ {
		// If a change leaves a read with nothing to fill it, it is no help that an old table has the column.
		if d := &all[i]; d.FailsAfresh && s.IsNew(*d) {
			d.Severity, d.Cause, d.Hint = lineage.Error, "", ""
		}
	}
	return config.Apply(g, withoutEchoes(all))
}

// withFaults adds those that a scan leaves to a check. Each takes the place of a warning that says the same.
func withFaults(all, faults []lineage.Diagnostic) []lineage.Diagnostic {
	if len(faults) == 0 {
		return all
	}
	type saying struct {
		message, path string
		line          int
	}
	said := make(map[saying]bool, len(faults))
	for _, d := range faults {
		said[saying{d.Message, d.Path, d.Line}] = true
	}
	all = slices.DeleteFunc(all, func(d lineage.Diagnostic) bool {
		return d.Severity == lineage.Warning && said[saying{d.Message, d.Path, d.Line}]
	})
	return append(all, faults...)
}

// changedIn gives the ids of the nodes that differ from the last graph's, if the ids are the same.
func (s *Series) changedIn(g *lineage.Graph) (changed map[string]bool, alike bool) {
	changed = map[string]bool{}
	return changed, slices.EqualFunc(s.nodes, g.Nodes, func(was, now *lineage.Node) bool {
		if was != now {
			changed[now.ID] = true
		}
		return was == now || was.ID == now.ID
	})
}

// faults reports those of a node that rest on it and its parents alone, whatever the config.
func (c *checker) faults(n *lineage.Node) {
	c.undeclaredParents(n)
	if n.Resource.Test != nil {
		c.testedColumns(n)
	} else {
		c.documentedColumns(n)
	}
}

type checker struct {
	graph  *lineage.Graph
	config Config
	found  []lineage.Diagnostic
	// columns holds a ColumnFinder for each node that has been asked about.
	columns map[*lineage.Node]func(string) *lineage.Column
	// read holds the columns that something other than a test uses, once a rule has needed them.
	read map[lineage.ColumnID]bool
}

// report adds a diagnostic of its rule's usual severity. The caller may amend it until the next.
func (c *checker) report(code lineage.Code, n *lineage.Node, subject string, place lineage.Place, format string, args ...any) *lineage.Diagnostic {
	d := lineage.Diagnostic{Severity: lineage.Warning, Code: code, Node: n.ID, Subject: subject, Place: place, Message: fmt.Sprintf(format, args...)}
	if rule, _ := Lookup(code); rule.Severity == lineage.Error {
		d.Severity = lineage.Error
	}
	if place.Path == "" {
		d.Place = n.Place()
	}
	c.found = append(c.found, d)
	return &c.found[len(c.found)-1]
}

// withoutEchoes says once that a column is missing, however many tests and docs name it there.
func withoutEchoes(found []lineage.Diagnostic) []lineage.Diagnostic {
	type mention struct {
		node, column string
		place        lineage.Place
	}
	mentionOf := func(d lineage.Diagnostic) mention { return mention{d.Node, strings.ToLower(d.Subject), d.Place} }
	gravest := map[mention]int{}
	for i, d := range found {
		if d.Code != lineage.CodeUnknownColumn {
			continue
		}
		if at, met := gravest[mentionOf(d)]; !met || found[at].Severity != lineage.Error {
			gravest[mentionOf(d)] = i
		}
	}
	var kept []lineage.Diagnostic
	for i, d := range found {
		if at, met := gravest[mentionOf(d)]; !met || at == i || d.Code != lineage.CodeUnknownColumn && d.Code != CodeStaleDoc {
			kept = append(kept, d)
		}
	}
	return kept
}

func didYouMean(name string, candidates []string) string {
	if near := suggest.Nearest(name, candidates, 1); near != nil {
		return fmt.Sprintf("did you mean %s?", near[0])
	}
	return ""
}
