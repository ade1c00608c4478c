package manifest

import (
	"slices"
	"strings"

	"headwater/lineage"
	"headwater/template"
	"headwater/template/dbt"
)

// definition is a node that YAML alone defines. Equal ones load alike.
type definition struct {
	kind  lineage.Kind
	entry *entry
	// within is the entry of the model or the semantic model that the entry is, or is a part of.
	within *entry
	// version is that of a unit test's model.
	version string
}

// definingSections gives the kind of node that each such section of a properties file defines.
var definingSections = []struct {
	key  string
	kind lineage.Kind
}{{"exposures", lineage.Exposure}, {"semantic_models", lineage.SemanticModel}, {"metrics", lineage.Metric}, {"saved_queries", lineage.SavedQuery}}

// readDefinitions lists those of a file, but for its unit tests, which rest on others.
func (l *loader) readDefinitions(file *schemaFile) {
	for _, s := range definingSections {
		for _, e := range file.sections[s.key] {
			file.definitions = append(file.definitions, definition{kind: s.kind, entry: e})
		}
	}
	for _, e := range file.sections["semantic_models"] {
		for _, measure := range e.list("measures") {
			if dbt.IsTrue(measure.Get("create_metric")) {
				file.definitions = append(file.definitions, definition{kind: lineage.Metric, entry: measure, within: e})
			}
		}
	}
	for _, e := range file.sections["models"] {
		if !e.hasSemanticModel() {
			continue
		}
		l.renderProperties(file, e.Get("metrics"), false)
		file.definitions = append(file.definitions, definition{kind: lineage.SemanticModel, entry: e, within: e})
		for _, metric := range l.entries(file, e.Dict, "metrics") {
			file.definitions = append(file.definitions, definition{kind: lineage.Metric, entry: metric, within: e})
		}
	}
}

func definitionsIn(schemas []*schemaFile) (all []definition) {
	for _, file := range schemas {
		all = append(all, file.definitions...)
	}
	// A metric that is written out takes the place of the one that its measure would make.
	metrics := section(schemas, "metrics")
	all = slices.DeleteFunc(all, func(d definition) bool {
		return d.entry.Get("create_metric") != nil && slices.ContainsFunc(metrics, func(e *entry) bool { return e.name() == d.entry.name() })
	})
	return append(all, unitTestsIn(schemas)...)
}

func (l *loader) define(d definition) (n *Node) {
	e := d.entry
	n = newNode(d.kind, e.in.content, e.name())
	n.Place, n.Text = e.place(), e.in.text
	defer func() { n.Uses = l.recorder.Uses() }()
	defer OnPanic(n.Place, n.report)
	config := e.config()
	switch n.about = e; d.kind {
	case lineage.SemanticModel:
		config = l.defineSemanticModel(n, d)
	case lineage.Metric:
		l.defineMetric(n, d)
	case lineage.SavedQuery:
		l.defineSavedQuery(n, e)
	case lineage.UnitTest:
		l.defineUnitTest(n, d)
	default:
		l.defineExposure(n, e)
	}
	l.configure(n, config)
	return n
}

// documentDefinition gives a node that has an entry with no columns what that says of it.
func (l *loader) documentDefinition(n *Node) {
	refusals := l.refusals
	n.Resource.Properties, n.Resource.Notes = n.about.place(), l.notes(n.about, n.Config)
	if n.Description = n.Resource.Description; n.UnitTest != nil {
		// dbt does not render a unit test's description, so nothing in it is refused.
		n.Resource.Fixtures, l.refusals = n.UnitTest.files, refusals
	}
	for _, part := range n.parts {
		n.Resource.Documented = append(n.Resource.Documented, lineage.DocumentedColumn{
			Name: part.name, Notes: l.notes(part.entry, part.entry.config()), Place: part.entry.place(),
		})
	}
}

// part is a column of a node that YAML alone defines, and the entry that describes it.
type part struct {
	name  string
	entry *entry
}

// list gives the mappings in the list under a key.
func (e *entry) list(key string) (entries []*entry) {
	for _, item := range asList(e.Get(key)) {
		if dict := asDict(item); dict != nil {
			entries = append(entries, &entry{Dict: dict, in: e.in})
		}
	}
	return entries
}

// under gives the mapping under a key, which is empty if there is none.
func (e *entry) under(key string) *entry { return &entry{Dict: asDict(e.Get(key)), in: e.in} }

// refer makes a parent of what a piece names.
func (n *Node) refer(reference dbt.Reference, at Piece) dbt.Reference {
	n.references = append(n.references, n.placed(reference, at))
	return reference
}

func (n *Node) placed(reference dbt.Reference, at Piece) dbt.Reference {
	start := n.Text.Offset(at.Place)
	reference.Range = template.Range{Start: start, End: start + len(at.source)}
	return reference
}

// referByCall makes parents of what a piece such as ref('orders') names, and gives the last.
func (l *loader) referByCall(n *Node, call Piece) (last dbt.Reference) {
	for _, reference := range l.referencesIn(call.Text, n) {
		last = n.refer(reference, call)
	}
	return last
}

// descriptive are the keys of a definition that have no bearing on what it gives.
var descriptive = setOf("name", "description", "label", "meta", "tags", "docs", "config", "hidden", "create_metric")

// gist spells an entry, without what only describes it and some further keys.
func (e *entry) gist(without ...string) string {
	kept := template.NewDict()
	for key, value := range e.All() {
		if name := template.Str(key); !descriptive[name] && !slices.Contains(without, name) {
			kept.Set(name, value)
		}
	}
	return template.Repr(canonical(kept))
}

func (l *loader) defineExposure(n *Node, e *entry) {
	n.entry, n.about = e, nil
	for _, call := range e.in.properties.pieces(e.Dict, "depends_on") {
		if call.Text = strings.TrimSpace(call.Text); !template.HasTags(call.Text) {
			call.Text = "{{ " + call.Text + " }}"
		}
		l.referByCall(n, call)
	}
	n.Extra = template.NewDict("owner", asDict(e.Get("owner")).Copy())
	for _, key := range []string{"type", "label", "url", "maturity"} {
		n.Extra.Set(key, e.Get(key))
	}
}

func exposureInfo(e *entry) *lineage.ExposureInfo {
	return &lineage.ExposureInfo{
		Type: dbt.Shown(e.Get("type")), Label: dbt.Shown(e.Get("label")), URL: dbt.Shown(e.Get("url")), Maturity: dbt.Shown(e.Get("maturity")),
		Owner: dbt.Shown(first(asDict(e.Get("owner")), "name", "email")), Email: emailOf(e),
	}
}
