package manifest

import (
	"slices"
	"sync/atomic"

	"headwater/lineage"
	"headwater/template"
	"headwater/template/dbt"
)

// discover renders a node as dbt's parser does, for its config and its references.
func (l *loader) discover(d declaration) (n *Node) {
	n = d.node()
	defer func() { n.Uses = l.recorder.Uses() }()
	defer OnPanic(n.Place, n.report)
	patch := n.entry.config()
	if n.Kind == lineage.Model && n.Language == "python" && patch.Get("materialized") == nil {
		patch.Set("materialized", "table")
	}
	l.configure(n, patch)
	// dbt parses a version's file under the file's name, before it reads of versions.
	name := n.Name
	if n.Version != nil {
		n.Name = d.name()
	}
	n.Relation = l.env.DefaultName(n.Name)
	var calls []*template.Dict
	var parseTime dbt.ParseTime
	early := n.Relation
	switch n.Language {
	case "python":
		calls = l.discoverPython(n)
	case "sql":
		calls, parseTime = l.discoverSQL(n)
	}
	n.Name, n.Relation.Identifier = name, name
	if len(calls) > 0 {
		l.configure(n, slices.Insert(calls, 0, patch)...)
	}
	if !n.isEnabled() {
		if n.enabledAs != nil && aBoolean.refuses(n.enabledAs) {
			l.checkSettings(n)
		}
		return n
	}
	if n.HasRelation() || n.Kind == lineage.Function {
		n.Quoting = asDict(n.Config.Get("quoting"))
		if err := l.env.NameRelation(&n.Node); err != nil {
			n.report(warning(lineage.CodeTemplate, n.Place, "a relation cannot be named", "%v", err))
		}
	}
	if l.checkParseTime(n, parseTime, early); n.Kind == lineage.Seed {
		l.readHeader(n, d.file.seed.Disk)
		return n
	}
	for _, hook := range n.Hooks() {
		n.references = append(n.references, l.env.HookReferences(hook.Text(), &n.Node, l)...)
	}
	return n
}

func (l *loader) discoverSQL(n *Node) (calls []*template.Dict, _ dbt.ParseTime) {
	if lineage.HasErrors(n.Diagnostics) {
		return nil, dbt.ParseTime{}
	}
	parsed, err := n.Parse()
	if err != nil {
		n.report(TemplateFailure(err, n.Locate))
		if n.block == nil {
			calls = l.discoverCalls(n, jinjaCalls(n.Code))
		}
		return calls, dbt.ParseTime{}
	}
	rendering := l.env.Discover(parsed, &n.Node, l)
	n.references, n.Undiscovered = slices.Clip(rendering.References), rendering.Err != nil
	n.HasHeader = rendering.Header != nil
	draft := &Draft{Template: parsed}
	if !rendering.Provisional && rendering.Err == nil {
		draft.Rendering, draft.Uses = rendering, l.recorder.Uses()
	}
	n.draft = &atomic.Pointer[Draft]{}
	n.draft.Store(draft)
	return rendering.Configs, rendering.ParseTime
}

// admission is a node that was admitted, and why another might have been in its place.
type admission struct {
	node  *Node
	doubt *template.Cause
}

// completion is a node with its parents and all that YAML says of it, and its generic tests.
type completion struct {
	node  *Node
	tests []*Node
}

// completeNodes lists the admitted nodes, each complete, and then their generic tests.
func (l *loader) completeNodes() {
	admitted := make([]admission, 0, l.admitted)
	for _, g := range []*group{&l.sources, &l.others} {
		for _, at := range g.admitted {
			admitted = append(admitted, admission{g.candidates[at], g.doubts[at]})
		}
	}
	l.stages.completed = runStage(l, l.earlier.completed, admitted, (*loader).complete)
	var tests []*Node
	for _, done := range l.stages.completed {
		tests = append(tests, done.out.tests...)
	}
	if l.admitGenericTests(tests); l.ctx.Err() != nil {
		return
	}
	l.Nodes = make([]*Node, len(l.stages.completed), l.admitted)
	for i, done := range l.stages.completed {
		l.Nodes[i] = done.out.node
	}
	l.Nodes = l.genericTests.named(l.genericTests.admitted, l.Nodes)
	// References now lead to the complete nodes.
	l.stages.index = l.index
	for _, g := range []*group{&l.sources, &l.others} {
		g.candidates = slices.Clone(g.candidates)
		for i, at := range g.admitted {
			g.candidates[at] = l.Nodes[g.first+i]
		}
	}
}

func (l *loader) complete(admitted admission) (done completion) {
	n := admitted.node
	// Nothing else looks at what is added to a source, unless a later load takes it over.
	if n.Kind != lineage.Source || l.options.Record {
		n = new(*n)
	}
	n.Diagnostics, n.references, done.node = slices.Clip(n.Diagnostics), slices.Clip(n.references), n
	defer OnPanic(n.Place, n.report)
	n.Doubt = admitted.doubt
	columns := l.document(n)
	for _, reference := range n.references {
		if parent := l.Resolve(n.Package, reference); parent != nil {
			n.Parents = append(n.Parents, parent.ID)
		} else {
			n.report(l.Unresolved(n, reference))
		}
	}
	slices.Sort(n.Parents)
	n.Parents = slices.Compact(n.Parents)
	switch {
	case n.Kind == lineage.Exposure:
		n.Resource.Exposure = exposureInfo(n.entry)
	case n.Kind == lineage.Function:
		l.readFunction(n)
	case n.about != nil:
		l.documentDefinition(n)
	}
	if l.options.Detail {
		l.addDetail(n)
	}
	l.checkNode(n, columns)
	done.tests = l.declareTests(n, columns)
	// The YAML is large, and has no more to give.
	n.entry = nil
	if own := l.recorder.Uses(); len(own) > 0 {
		n.Uses = slices.Concat(n.Uses, own)
	}
	return done
}
