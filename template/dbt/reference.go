package dbt

import (
	"errors"
	"fmt"

	"headwater/template"
)

// refFunction is ref.
type refFunction struct{ r *render }

// Call records a reference to a model, seed or snapshot, and gives its relation.
func (f refFunction) Call(s *template.State, args template.Args) (template.Value, error) {
	if n := len(args.Positional); n < 1 || n > 2 {
		return nil, errors.New("ref() takes a model's name, or a project's and a model's")
	}
	if u, unknown := firstUnknown(args.Positional); unknown {
		return u, nil
	}
	call := referenceCall{kind: RefMention, name: args.Positional[len(args.Positional)-1]}
	if len(args.Positional) == 2 {
		call.qualifier = args.Positional[0]
	}
	for _, keyword := range args.Keywords {
		if (keyword.Name == "v" || keyword.Name == "version") && keyword.Value != nil {
			call.version = keyword.Value
		}
	}
	return f.r.refer(s, call), nil
}

// Discreet marks the type.
func (refFunction) Discreet() {}

// Attr gives ref.config, by which packages reach dbt's own settings.
func (f refFunction) Attr(name string) (template.Value, bool) {
	if name != "config" {
		return nil, false
	}
	return f.r.runtimeConfig(), true
}

func source(s *template.State, args template.Args) (template.Value, error) {
	p, err := args.Bind("source", "source_name", "table_name")
	if err != nil {
		return nil, err
	}
	if u, unknown := firstUnknown(p); unknown {
		return u, nil
	}
	return renderOf(s).refer(s, referenceCall{kind: SourceMention, qualifier: p[0], name: p[1]}), nil
}

func firstUnknown(values []template.Value) (template.Unknown, bool) {
	for _, value := range values {
		if u, ok := template.AsUnknown(value); ok {
			return u, true
		}
	}
	return template.Unknown{}, false
}

// referenceCall holds the arguments of ref or source.
type referenceCall struct {
	kind                     MentionKind
	qualifier, name, version template.Value
}

func (c referenceCall) read(spell func(template.Value) string) Reference {
	if c.kind == SourceMention {
		return Reference{Source: spell(c.qualifier), Name: spell(c.name)}
	}
	reference := Reference{Name: spell(c.name)}
	if c.qualifier != nil {
		reference.Package = spell(c.qualifier)
	}
	if c.version != nil {
		reference.Version = spell(c.version)
	}
	return reference
}

// refer records a call, and gives its relation.
func (r *render) refer(s *template.State, call referenceCall) *relation {
	reference := call.read(template.Str)
	if shown := call.read(template.Shown); shown != reference {
		reference.shown = shown.String()
	}
	reference.Range = s.Range()
	rel := r.follow(reference)
	r.mention(s, Mention{Kind: call.kind, Node: rel.Node}, call.qualifier, call.name)
	return rel
}

// follow gives the relation that a reference leads to. One that leads nowhere is
// for the caller to report, with any others, so the render goes on.
func (r *render) follow(reference Reference) *relation {
	r.References = append(r.References, reference)
	if r.phase == executing || r.phase == discovering && reference.Source != "" {
		if node := r.run.Manifest.Resolve(r.node.Package, reference); node != nil {
			r.Printed.referenced = append(r.Printed.referenced, node)
			return r.relationOf(node)
		}
	}
	r.Provisional = true
	if r.phase == discovering && reference.Source == "" {
		// dbt's parser answers every ref with the relation of the node that it is parsing.
		return r.newRelation(r.node.Relation)
	}
	return r.newRelation(Name{r.node.Relation.Database, r.node.Relation.Schema, reference.Name})
}

// referring is metric and function. A function prints as its relation does, and a metric as its name.
func referring(kind ReferenceKind) template.Func {
	return func(s *template.State, args template.Args) (template.Value, error) {
		names := args.Positional
		if len(names) < 1 || len(names) > 2 {
			return nil, fmt.Errorf("%s() takes a name, or a project's and a name", kind)
		}
		reference := Reference{Kind: kind, Name: template.Str(names[len(names)-1]), Range: s.Range()}
		if len(names) == 2 {
			reference.Package = template.Str(names[0])
		}
		r := renderOf(s)
		rel := r.follow(reference)
		if kind == FunctionReference {
			return rel, nil
		}
		return metric{r, reference, rel.Node}, nil
	}
}

// metric is what metric() gives. Its node is nil until discovery is over.
type metric struct {
	r         *render
	reference Reference
	node      *Node
}

// String gives the name.
func (m metric) String() string { return m.reference.Name }

// Public marks the type: a metric's name may be shown.
func (metric) Public() {}

// Attr gives a field of the reference, or else of the metric as graph has it.
func (m metric) Attr(name string) (template.Value, bool) {
	switch {
	case name == "metric_name":
		return m.reference.Name, true
	case m.node == nil:
		return nil, false
	}
	all := section{m.r.run.Manifest.Graph().sections()["metrics"], m.r.env.uses}
	m.r.env.uses.note(GraphUse, "")
	if view, ok := all.Item(m.node.ID); ok {
		return view.(*nodeView).Item(name)
	}
	return nil, false
}
