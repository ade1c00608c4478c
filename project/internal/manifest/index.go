package manifest

import (
	"slices"
	"strings"
	"sync"

	"headwater/lineage"
	"headwater/template"
	"headwater/template/dbt"
)

// index finds the nodes of a manifest. They are in three groups, in this order, so that an edit leaves most as they were.
type index struct {
	sources, others, genericTests group
	foreign                       *standIns
}

// standIns holds those for nodes that are defined elsewhere, by id.
type standIns struct {
	sync.Mutex
	byID map[string]*Node
}

// group is some nodes, and which of them are part of the project.
type group struct {
	candidates []*Node
	*roll
	// first is the place in Manifest.Nodes of the first that is.
	first int
}

// roll says which candidates of a group were admitted. It serves any others with the same outline.
type roll struct {
	// admitted are places among the candidates, and byID gives places in admitted.
	admitted []int
	byID     map[string]int
	// byName and disabled give the places of the candidates that a ref or a source can name.
	byName, disabled map[referenceKey][]int
	// doubts holds why a node is only one of several that could have been admitted under its name.
	doubts map[int]*template.Cause
	faults []lineage.Diagnostic
}

// referenceKey is what a reference names.
type referenceKey struct {
	kind         dbt.ReferenceKind
	source, name string
}

func keyOf(reference dbt.Reference) referenceKey {
	return referenceKey{reference.Kind, reference.Source, reference.Name}
}

// names lists those by which a reference can lead to the node.
func (n *Node) names() []referenceKey {
	switch {
	case n.HasRelation():
		return []referenceKey{{"", n.SourceName, n.Name}}
	case n.Kind == lineage.Metric || n.Kind == lineage.Function:
		return []referenceKey{{dbt.ReferenceKind(n.Kind), "", n.Name}}
	case n.Semantic != nil:
		return n.Semantic.names(n.Name)
	}
	return nil
}

// groupFor gives the group in which a reference is looked for.
func (x *index) groupFor(reference dbt.Reference) *group {
	if reference.Source != "" {
		return &x.sources
	}
	return &x.others
}

// Position gives an enabled node's place in Nodes.
func (x *index) Position(id string) (at int, enabled bool) {
	g := &x.others
	if strings.HasPrefix(id, "source.") {
		g = &x.sources
	}
	if at, enabled = g.byID[id]; !enabled {
		g = &x.genericTests
		at, enabled = g.byID[id]
	}
	return g.first + at, enabled
}

// Node finds an enabled node, or one that Resolve has given, by its id.
func (m *Manifest) Node(id string) *Node {
	if at, ok := m.Position(id); ok {
		return m.Nodes[at]
	}
	m.foreign.Lock()
	defer m.foreign.Unlock()
	return m.foreign.byID[id]
}

// SharesNames reports whether every reference and relation leads to the same place in two manifests' Nodes.
func (m *Manifest) SharesNames(other *Manifest) bool {
	return m.SharesLayout(other) && m.sources.roll == other.sources.roll && m.others.roll == other.others.roll &&
		m.genericTests.roll == other.genericTests.roll
}

// admit decides which of a group's candidates are part of the project, unless the earlier decision holds for them.
func (l *loader) admit(g, earlier *group, candidates []*Node, decide func()) {
	g.candidates, g.first = candidates, l.admitted
	if l.sameNames && slices.EqualFunc(candidates, earlier.candidates, sameOutline) {
		g.roll = earlier.roll
	} else {
		g.roll = &roll{
			byID: make(map[string]int, len(candidates)), byName: map[referenceKey][]int{},
			disabled: map[referenceKey][]int{}, doubts: map[int]*template.Cause{},
		}
		before := l.diagnostics
		l.diagnostics, l.sameNames = nil, false
		decide()
		g.faults, l.diagnostics = l.diagnostics, before
	}
	l.admitted += len(g.admitted)
	l.diagnostics = append(l.diagnostics, g.faults...)
}

// sameOutline compares all that admitting a node, and referring to it, rests on.
func sameOutline(a, b *Node) bool {
	if a == b || a.Resource != nil && a.ID == b.ID {
		// A generic test is complete already, and nothing refers to it.
		return true
	}
	return a.Kind != lineage.Test && a.PrintsAs(&b.Node) && a.Place == b.Place && a.goesWith == b.goesWith && slices.Equal(a.names(), b.names()) &&
		dbt.Same(a.LatestVersion, b.LatestVersion) && dbt.Same(a.Config.Get("enabled"), b.Config.Get("enabled"))
}

func (l *loader) admitSources(nodes []*Node) {
	l.admit(&l.sources, &l.earlier.index.sources, nodes, func() {
		l.sources.byName = make(map[referenceKey][]int, len(nodes))
		l.admitEach(&l.sources, func(*Node) bool { return true })
	})
}

// admitOthers admits the nodes that files define, and then those that YAML does. Singular tests wait, as one is disabled with what it refers to.
func (l *loader) admitOthers(nodes []*Node) {
	l.admit(&l.others, &l.earlier.index.others, nodes, func() {
		l.admitEach(&l.others, func(n *Node) bool { return n.Kind != lineage.Test && !n.isDefinition() })
		l.admitEach(&l.others, func(n *Node) bool { return n.Kind == lineage.Test && n.isEnabled() && l.canRun(n, n.references, "") })
		l.admitEach(&l.others, func(n *Node) bool { return n.isDefinition() && l.hasItsModel(n) })
	})
}

func (n *Node) isDefinition() bool {
	return n.Kind == lineage.Exposure || n.Kind == lineage.UnitTest || n.Kind.IsSemantic()
}

// hasItsModel reports whether the model that a node goes with is enabled. A unit test of one that is missing stays, for its error.
func (l *loader) hasItsModel(n *Node) bool {
	return n.goesWith.Name == "" || l.enabledNode(n.Package, n.goesWith) != nil || n.Kind == lineage.UnitTest && l.disabledNode(n.Package, n.goesWith) == nil
}

// admitGenericTests admits each once.
func (l *loader) admitGenericTests(nodes []*Node) {
	l.admit(&l.genericTests, &l.earlier.index.genericTests, nodes, func() {
		for at, n := range nodes {
			if _, repeated := l.Position(n.ID); !repeated {
				l.genericTests.add(at)
			}
		}
	})
}

// admitEach adds those of the chosen candidates that are enabled, and sets the others aside.
func (l *loader) admitEach(g *group, chosen func(*Node) bool) {
	// Of two nodes with one name, one that is surely enabled comes first.
	for _, tentative := range []bool{false, true} {
		for at, n := range g.candidates {
			if n.Tentative == tentative && chosen(n) {
				l.admitOne(g, at)
			}
		}
	}
}

func (l *loader) admitOne(g *group, at int) {
	n := g.candidates[at]
	if !n.isEnabled() {
		for _, key := range n.names() {
			g.disabled[key] = append(g.disabled[key], at)
		}
		return
	}
	switch other, found := g.twinOf(n); {
	case !found:
		g.add(at)
	case n.Tentative && g.candidates[other].Tentative:
		g.doubts[other] = new(n.Config.Get("enabled").(dbt.Uncertain).Cause)
	case !n.Tentative && !n.Unnamed:
		twin := g.candidates[other]
		d := failure(lineage.CodeDuplicateNode, n.Place, "%s is already defined in %s", n.Label(), twin.Place.Path)
		d.Node, d.Subject, d.Hint = twin.ID, n.Label(), "rename or disable one of them"
		l.report(d)
	}
}

func (g *group) add(at int) {
	n := g.candidates[at]
	g.byID[n.ID] = len(g.admitted)
	g.admitted = append(g.admitted, at)
	for _, key := range n.names() {
		g.byName[key] = append(g.byName[key], at)
	}
}

// twinOf finds an admitted candidate that has the same id, or that the same ref would name.
func (g *group) twinOf(n *Node) (at int, found bool) {
	if at, found = g.byID[n.ID]; found {
		return g.admitted[at], true
	}
	if n.HasRelation() {
		for _, at := range g.byName[referenceKey{"", n.SourceName, n.Name}] {
			if other := g.candidates[at]; other.Package == n.Package && other.Label() == n.Label() {
				return at, true
			}
		}
	}
	return 0, false
}

// named gives the candidates at some places.
func (g *group) named(places []int, into []*Node) []*Node {
	for _, at := range places {
		into = append(into, g.candidates[at])
	}
	return into
}
