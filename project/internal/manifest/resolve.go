package manifest

import (
	"cmp"
	"slices"
	"strings"

	"headwater/lineage"
	"headwater/lineage/suggest"
	"headwater/template"
	"headwater/template/dbt"
)

// choose picks among things of one name as dbt does: that of the wanted package
// if one is named, else that of the first package in an order that has one, or any.
func choose[T any](candidates []T, packageOf func(T) string, wanted string, order ...string) (chosen T, ok bool) {
	if wanted != "" {
		order = []string{wanted}
	}
	for _, home := range order {
		if i := slices.IndexFunc(candidates, func(c T) bool { return packageOf(c) == home }); i >= 0 {
			return candidates[i], true
		}
	}
	if wanted == "" && len(candidates) > 0 {
		return candidates[0], true
	}
	return chosen, false
}

func (m *Manifest) enabledNode(from string, reference dbt.Reference) *Node {
	g := m.groupFor(reference)
	return m.meantAmong(g.named(g.byName[keyOf(reference)], make([]*Node, 0, 2)), from, reference)
}

func (m *Manifest) disabledNode(from string, reference dbt.Reference) *Node {
	g := m.groupFor(reference)
	return m.meantAmong(g.named(g.disabled[keyOf(reference)], nil), from, reference)
}

func (m *Manifest) meantAmong(candidates []*Node, from string, reference dbt.Reference) *Node {
	wrongVersion := func(n *Node) bool {
		return asText(n.Version) != cmp.Or(reference.Version, asText(n.LatestVersion))
	}
	if slices.ContainsFunc(candidates, wrongVersion) {
		candidates = slices.DeleteFunc(slices.Clone(candidates), wrongVersion)
	}
	preferred := m.Name
	if m.ownPackageFirst {
		preferred = from
	}
	node, _ := choose(candidates, func(n *Node) string { return n.Package }, reference.Package, preferred, m.Name, from)
	return node
}

// Resolve gives the node that a reference made in a package means, or nil. Where
// that may be defined in files that are not here, it gives a stand-in.
func (m *Manifest) Resolve(from string, reference dbt.Reference) *dbt.Node {
	if node := m.enabledNode(from, reference); node != nil {
		return &node.Node
	}
	if home, model, found := m.inPeers(reference); found && model.IsPublic() && m.disabledNode(from, reference) == nil {
		return &m.peerStandIn(home, model).Node
	}
	if home := m.foreignHome(reference); home != "" && !isElement(reference) && m.disabledNode(from, reference) == nil {
		return &m.standIn(home, reference).Node
	}
	return nil
}

// isElement reports whether a reference is to a part of a semantic model.
func isElement(reference dbt.Reference) bool {
	return reference.Kind == dbt.MeasureReference || reference.Kind == dbt.DimensionReference
}

// MayLack reports whether a name that leads nowhere may be defined in files that are not here.
func (m *Manifest) MayLack(reference dbt.Reference) bool { return m.foreignHome(reference) != "" }

// Answer is all that a manifest tells of a reference.
type Answer struct {
	// Node is nil where it leads nowhere.
	Node *dbt.Node
	// disabledType and disabledIn are set where it names a node that is disabled.
	disabledType, disabledIn string
	// refusal is set where it names what another project does not offer.
	refusal string
	// mayBeUnnamed says that its source has a table whose name is not known.
	mayBeUnnamed bool
}

// Answer says where a reference leads, so that a later manifest can be asked the same.
func (m *Manifest) Answer(from string, reference dbt.Reference) Answer {
	if node := m.Resolve(from, reference); node != nil {
		return Answer{Node: node}
	}
	if disabled := m.disabledNode(from, reference); disabled != nil {
		return Answer{disabledType: disabled.Type, disabledIn: disabled.Place.Path}
	}
	refusal, _ := m.whyNotInPeer(reference)
	return Answer{refusal: refusal, mayBeUnnamed: m.mayBeUnnamed(reference)}
}

func (m *Manifest) mayBeUnnamed(reference dbt.Reference) bool {
	return reference.Source != "" && slices.ContainsFunc(m.groupFor(reference).candidates, func(n *Node) bool { return n.Unnamed && n.SourceName == reference.Source })
}

// Same reports whether what was made from one answer holds for the other.
func (a Answer) Same(other Answer) bool {
	return a.Node.PrintsAs(other.Node) && a.disabledType == other.disabledType && a.disabledIn == other.disabledIn && a.refusal == other.refusal &&
		a.mayBeUnnamed == other.mayBeUnnamed
}

func (a Answer) heldBy(from string, reference dbt.Reference) func(*loading) bool {
	return func(later *loading) bool { return a.Same(later.Answer(from, reference)) }
}

// Resolve is the manifest's, for a step that then rests on the answer.
func (l *loader) Resolve(from string, reference dbt.Reference) *dbt.Node {
	answer := l.Answer(from, reference)
	if l.options.Record {
		l.restOn(answer.heldBy(from, reference))
	}
	return answer.Node
}

// foreignHome gives the absent project that may define what a reference names.
func (m *Manifest) foreignHome(reference dbt.Reference) string {
	switch {
	case m.knowsProject(reference.Package) && isModelReference(reference):
		return ""
	case reference.Package != "" && !m.absent.present[reference.Package]:
		return reference.Package
	case m.absent.loose:
		return m.Name
	case reference.Package == "" && len(m.absent.withNodes) == 0 && isModelReference(reference):
		return m.unknownProject()
	case reference.Package != "" || len(m.absent.withNodes) == 0:
		return ""
	}
	named := slices.IndexFunc(m.absent.withNodes, func(name string) bool {
		return strings.Contains(reference.Source+reference.Name, strings.TrimPrefix(name, "dbt_"))
	})
	return m.absent.withNodes[max(named, 0)]
}

func (m *Manifest) standIn(home string, reference dbt.Reference) *Node {
	n := &Node{Kind: lineage.Model, Foreign: true, Node: dbt.Node{
		Package: home, Name: reference.Name, SourceName: reference.Source, Config: template.NewDict(),
		Relation: dbt.Name{Schema: home, Identifier: reference.Name},
	}}
	switch {
	case reference.Source != "":
		n.Kind, n.Relation = lineage.Source, m.Env.DefaultName(reference.Name)
		n.Relation.Schema = reference.Source
	case reference.Kind != "":
		n.Kind = lineage.Kind(reference.Kind)
	case reference.Version != "":
		n.Version = reference.Version
		n.Relation.Identifier += "_v" + reference.Version
	}
	n.Type = string(n.Kind)
	n.ID = n.Type + "." + home + "." + n.Label()
	n.FQN = strings.Split(n.ID, ".")[1:]
	if home != m.Name && !slices.Contains(m.absent.names, home) {
		d := warning(lineage.CodeMissingPackage, lineage.Place{}, "the project "+home+" is not here",
			"%s is in the project %s, which is not here, so its columns are not known", n.Label(), home)
		d.Hint = "scan a folder that holds both projects, or give its manifest.json with --manifest"
		n.report(d)
	}
	return m.foreign.keep(n)
}

// Unresolved is the diagnostic for a reference that Resolve cannot follow.
func (m *Manifest) Unresolved(from *Node, reference dbt.Reference) lineage.Diagnostic {
	d := failure(lineage.CodeUnknownRef, from.Locate(reference.Range), "%s names nothing in the project", reference)
	d.Node, d.Subject = from.ID, strings.TrimPrefix(reference.Source+"."+reference.Name, ".")
	if disabled := m.disabledNode(from.Package, reference); disabled != nil {
		d.Message = reference.String() + " names a " + disabled.Type + " that is disabled"
		d.Hint = "enable it; it is defined in " + disabled.Place.Path
	}
	if reference.Kind != "" && d.Hint == "" {
		d.Message, d.Hint = "there is no "+string(reference.Kind)+" named "+reference.Name, "define it, or correct the name"
	}
	if m.MayLack(reference) && isElement(reference) {
		d.Severity, d.Cause = lineage.Warning, "a measure may be in a package that is not installed"
	}
	if message, hint := m.whyNotInPeer(reference); message != "" {
		d.Message, d.Hint = message, hint
	}
	if d.Hint == "" && m.mayBeUnnamed(reference) {
		d.Severity, d.Cause, d.Hint = lineage.Warning, "a source has a table whose name is not known", "give the variables that its tables are named by"
	}
	if from.Tentative {
		d.Severity, d.Cause = lineage.Warning, "a node that may be disabled refers to one that is not there"
	}
	return d
}

// maxSuggestions bounds the searches for a near name, as each reads every name.
const maxSuggestions = 100

// SuggestNames adds the nearest name to the first diagnostics of references that lead nowhere.
func (m *Manifest) SuggestNames(diagnostics []lineage.Diagnostic) {
	var names []string
	searches := 0
	for i := 0; i < len(diagnostics) && searches < maxSuggestions; i++ {
		d := &diagnostics[i]
		if d.Code != lineage.CodeUnknownRef || d.Hint != "" {
			continue
		}
		if searches++; names == nil {
			names = m.labels()
		}
		if near := suggest.Nearest(d.Subject, names, 1); len(near) > 0 && near[0] != d.Subject {
			d.Hint = "did you mean " + near[0] + "?"
		}
	}
}

func (m *Manifest) labels() []string {
	var labels []string
	for _, n := range m.Nodes {
		if n.HasRelation() {
			labels = append(labels, n.Label())
		}
	}
	return labels
}

// referencesIn finds the references in a value of a YAML file.
func (l *loader) referencesIn(value string, n *Node) []dbt.Reference {
	if dbt.IsBareCall(value) {
		value = "{{ " + value + " }}"
	}
	return l.env.References(value, &n.Node, l)
}

// PlaceOfReference gives where a node first refers to a parent.
func (m *Manifest) PlaceOfReference(n, parent *Node) lineage.Place {
	for _, reference := range n.references {
		if to := m.Resolve(n.Package, reference); to != nil && to.ID == parent.ID {
			return n.Locate(reference.Range)
		}
	}
	return n.Place
}
