package check

import (
	"cmp"
	"slices"
	"strings"

	"headwater/internal/marks"
	"headwater/internal/policy"
	"headwater/lineage"
)

// policies reports the marked data that reaches a node which a policy keeps it out of.
func (c *checker) policies() {
	if !c.config.enables(CodePolicy) {
		return
	}
	for _, v := range policy.Judge(c.graph) {
		// A slip in a policy would otherwise pass for safety.
		for _, why := range v.Idle {
			c.found = append(c.found, lineage.Diagnostic{
				Severity: lineage.Warning, Code: lineage.CodeConfig, Subject: v.Mark + " " + why, Message: "the policy on " + v.Mark + " guards nothing: " + why,
			})
		}
		for _, b := range v.Breaches {
			c.breach(v.Policy, b)
		}
	}
}

func (c *checker) breach(p lineage.Policy, b policy.Breach) {
	verb, severity := "may carry", lineage.Warning
	if b.IsSure() {
		verb, severity = "carries", lineage.Error
	}
	d := c.report(CodePolicy, b.Node, p.Mark, b.Node.Place(), "%s %s the mark %s, which is never to be in %s: %s", b.Name, verb, p.Mark, p.NeverIn, b.Why)
	if d.Severity = severity; b.Carrier != nil {
		d.Subject, d.Place = p.Mark+" "+b.Carrier.Column, cmp.Or(entryOf(b.Node, b.Carrier), d.Place)
		d.Hint = "leave the column out, or give it meta: {" + p.Mark + ": false} if it is safe"
	}
}

// entryOf gives the place where a node takes in the marked data, or where its own column is marked.
func entryOf(n *lineage.Node, carrier *marks.Carrier) lineage.Place {
	if carrier.From == nil {
		return documented(n)[strings.ToLower(carrier.Column)].Place
	}
	if at := slices.IndexFunc(n.Reads, func(r lineage.Read) bool { return r.Node == carrier.From.Node && r.Column == carrier.From.Column }); at >= 0 {
		return n.Reads[at].Place
	}
	return n.Place()
}
