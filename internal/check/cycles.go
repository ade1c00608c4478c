package check

import (
	"slices"
	"strings"

	"headwater/lineage"
)

// cyclesAcrossProjects reports the models that depend on themselves by way of another project. A scan finds the cycles within one.
func (c *checker) cyclesAcrossProjects() {
	if c.graph.Neighbours == nil {
		return
	}
	for _, standIn := range c.graph.Nodes {
		if !standIn.StandIn {
			continue
		}
		// reachedFrom holds, for each ancestor of the other project's model, the child by which it was found.
		reachedFrom := map[string]string{}
		lineage.Walk([]string{standIn.ID}, lineage.Unlimited, func(id string, reach func(string)) {
			for _, parent := range c.inAnyProject(id).Parents() {
				if _, met := reachedFrom[parent]; !met && parent != standIn.ID {
					reachedFrom[parent] = id
					reach(parent)
				}
			}
		})
		for _, n := range c.graph.Children(standIn.ID) {
			var path []string
			for id := reachedFrom[n.ID]; id != ""; id = reachedFrom[id] {
				path = append(path, c.inAnyProject(id).Name)
			}
			if slices.Reverse(path); path != nil {
				c.report(lineage.CodeCycle, n, standIn.ID, n.Place(), "this depends on itself through another project: %s -> %s -> %[1]s",
					n.Name, strings.Join(path, " -> ")).Hint = "remove one of the refs"
			}
		}
	}
}

// inAnyProject finds a node where it is no stand-in. It is blank if there is none.
func (c *checker) inAnyProject(id string) *lineage.Node {
	if n := c.graph.Node(id); n != nil && !n.StandIn {
		return n
	}
	for _, g := range c.graph.Neighbours {
		if n := g.Node(id); n != nil && !n.StandIn {
			return n
		}
	}
	return &lineage.Node{}
}
