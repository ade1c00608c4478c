package check

import (
	"cmp"
	"slices"
	"strings"

	"headwater/internal/marks"
	"headwater/internal/selection"
	"headwater/lineage"
)

// parseNeverIn reads a policy's selector. What headwater.yml leaves out of reports is no exception to it.
func parseNeverIn(text string) (selection.Selector, error) {
	return selection.Parse([]string{text}, []string{})
}

// policies reports the marked data that reaches a node which a policy keeps it out of.
func (c *checker) policies() {
	if len(c.graph.Policies) == 0 || !c.config.enables(CodePolicy) {
		return
	}
	all := marks.Across(c.graph)
	for i, policy := range c.graph.Policies {
		if policy.Foreign {
			continue
		}
		if all.Marked(policy.Mark) == nil {
			c.idlePolicy(policy, "no column has the mark "+policy.Mark)
			continue
		}
		// NewConfig has refused one that does not parse.
		selector, _ := parseNeverIn(policy.NeverIn)
		chosen, unmatched := selector.Apply(c.graph)
		for _, other := range c.graph.Neighbours {
			// Projects may share one headwater.yml.
			if _, unmatchedThere := selector.Apply(other); unmatchedThere == nil {
				unmatched = nil
			}
		}
		for _, complaint := range unmatched {
			c.idlePolicy(policy, complaint)
		}
		isForbidden := func(id string) bool {
			return chosen.Node(id) != nil && !chosen.Node(id).Context && !chosen.Node(id).StandIn
		}
		carriers := all.Spread(policy.Mark, all.Marked(policy.Mark), 1<<i)
		reported, breaches := map[lineage.ColumnID]bool{}, map[string]bool{}
		for _, carrier := range carriers {
			if isForbidden(carrier.Node) && !reported[carrier.ColumnID] {
				reported[carrier.ColumnID], breaches[carrier.Node] = true, true
				c.breach(policy, carrier, all.Graph())
			}
		}
		for id, blamed := range all.MayHold(carriers) {
			if n := c.graph.Node(id); isForbidden(id) && !breaches[id] {
				c.report(CodePolicy, n, policy.Mark, n.Place(), "%s may carry the mark %s, which is never to be in %s: the lineage of %s is not exact",
					n.Name, policy.Mark, policy.NeverIn, blamed.Name).Severity = lineage.Warning
			}
		}
	}
}

// idlePolicy warns of one that cannot be broken, as a slip in it would otherwise pass for safety.
func (c *checker) idlePolicy(policy lineage.Policy, why string) {
	c.found = append(c.found, lineage.Diagnostic{
		Severity: lineage.Warning, Code: lineage.CodeConfig, Subject: policy.Mark + " " + why, Message: "the policy on " + policy.Mark + " guards nothing: " + why,
	})
}

func (c *checker) breach(policy lineage.Policy, carrier *marks.Carrier, followedIn *lineage.Graph) {
	var path []string
	for _, step := range carrier.Path() {
		path = append(path, strings.TrimSuffix(followedIn.Node(step.Node).Name+"."+step.Column+"."+step.Field, "."))
	}
	n, verb := c.graph.Node(carrier.Node), "carries"
	if carrier.Unsure {
		verb = "may carry"
	}
	d := c.report(CodePolicy, n, policy.Mark+" "+carrier.Column, entryOf(n, carrier), "%s %s the mark %s, which is never to be in %s: %s",
		path[len(path)-1], verb, policy.Mark, policy.NeverIn, strings.Join(path, " → "))
	d.Hint = "leave the column out, or give it meta: {" + policy.Mark + ": false} if it is safe"
	if carrier.Unsure {
		d.Severity = lineage.Warning
	}
}

// entryOf gives the place where a node takes in the marked data, or where its own column is marked.
func entryOf(n *lineage.Node, carrier *marks.Carrier) lineage.Place {
	if carrier.From == nil {
		return documented(n)[strings.ToLower(carrier.Column)].Place
	}
	if at := slices.IndexFunc(n.Reads, func(r lineage.Read) bool { return r.Node == carrier.From.Node && r.Column == carrier.From.Column }); at >= 0 {
		return cmp.Or(n.Reads[at].Place, n.Place())
	}
	return n.Place()
}
