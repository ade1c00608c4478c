package manifest

import (
	"slices"
	"strings"

	"headwater/lineage"
	"headwater/template/dbt"
)

// about gathers what the project says of itself.
func (l *loader) about(schemas []*schemaFile) (about lineage.About) {
	for _, p := range l.described.Packages {
		text, _ := l.doc(p.Name, "", "__"+p.Name+"__")
		// A package's own __overview__ is for its own site.
		if overview, found := l.doc(l.Name, l.Name, "__overview__"); found && p.Name == l.Name {
			text = strings.TrimSpace(overview + "\n\n" + text)
		}
		if text != "" {
			about.Overviews = append(about.Overviews, lineage.Overview{Package: p.Name, Text: text})
		}
	}
	for _, e := range section(schemas, "groups") {
		about.Groups = append(about.Groups, lineage.Group{Name: dbt.Shown(e.Get("name")), Owner: dbt.Shown(e.under("owner").Get("name")), Email: emailOf(e)})
	}
	for _, n := range l.Nodes {
		about.Disabled = append(about.Disabled, n.disabledTests...)
	}
	for _, n := range l.others.candidates {
		if _, admitted := l.Position(n.ID); !admitted && n.Kind.IsTest() {
			about.Disabled = append(about.Disabled, l.disabledTest(n))
		}
	}
	return about
}

// emailOf gives the addresses of an entry's owner.
func emailOf(e *entry) string {
	var addresses []string
	for _, address := range asList(e.under("owner").Get("email")) {
		addresses = append(addresses, dbt.Shown(address))
	}
	return strings.Join(addresses, ", ")
}

// addDetail gives a node's Resource what only documentation shows.
func (l *loader) addDetail(n *Node) {
	if n.source != nil {
		n.Resource.Source = l.sourceInfo(n)
	}
	if n.UnitTest != nil {
		n.Resource.Trial = l.trialOf(n)
	}
}

// noteDisabled keeps a generic test that does not run, in a load for detail.
func (l *loader) noteDisabled(t *genericTest, n *Node, references []dbt.Reference) {
	if !l.options.Detail {
		return
	}
	l.documentTest(t, n, "")
	if t.written.Get("description") != nil {
		n.Resource.Description, _ = l.renderDescription(asText(t.written.Get("description")), t.holder.in.home)
	}
	test := lineage.DisabledTest{Node: n.outline(t.target.ID), Lacks: l.firstLacking(n, references)}
	t.target.disabledTests = append(t.target.disabledTests, test)
}

// disabledTest describes a singular test or a unit test that was not admitted.
func (l *loader) disabledTest(candidate *Node) lineage.DisabledTest {
	n := new(*candidate)
	described := n.entry
	n.entry = nil
	if l.document(n); n.UnitTest != nil {
		n.Resource.Trial, described = l.trialOf(n), n.about
	}
	if described != nil {
		n.Resource.Description, _ = l.renderDescription(asText(described.Get("description")), described.in.home)
	}
	var tested []string
	for _, reference := range n.references {
		if parent := l.enabledNode(n.Package, reference); parent != nil && !slices.Contains(tested, parent.ID) {
			tested = append(tested, parent.ID)
		}
	}
	test := lineage.DisabledTest{Node: n.outline(tested...)}
	if test.Source = n.Code; n.isEnabled() {
		test.Lacks = l.firstLacking(n, n.references)
	}
	return test
}

func (l *loader) firstLacking(n *Node, references []dbt.Reference) string {
	for _, reference := range references {
		if l.Resolve(n.Package, reference) == nil {
			return reference.String()
		}
	}
	return ""
}

func (n *Node) outline(parents ...string) *lineage.Node {
	return &lineage.Node{
		ID: n.ID, Kind: n.Kind, Name: n.Label(), Path: n.Place.Path, Line: n.Place.Line, Status: lineage.OK, DependsOn: parents, Resource: n.Resource,
	}
}
