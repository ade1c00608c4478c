package dbt

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"headwater/template"
)

// variables is var.
type variables struct{ r *render }

// Call gives a variable's value. One that holds Jinja is rendered where it is used.
func (v variables) Call(s *template.State, args template.Args) (template.Value, error) {
	p, err := args.Bind("var", "var_name", "default?")
	if err != nil {
		return nil, err
	}
	if u, unknown := template.AsUnknown(p[0]); unknown {
		return u, nil
	}
	name := template.Str(p[0])
	v.r.env.uses.note(VarUse, name)
	if v.r.run.Trace {
		v.r.mention(s, Mention{Kind: VarMention, Var: v.r.varOrigin(name)}, nil, p[0])
	}
	value, ok := v.r.vars.Lookup(name)
	switch {
	case !ok && given(p[1]):
		return p[1], nil
	case !ok:
		return s.Unknown(varCause(template.Shown(p[0]))), nil
	}
	switch value := value.(type) {
	case string:
		return v.r.renderSnippet(s, value)
	case *template.Dict, *template.List:
		// A template may change what it is given, and expect to see that again.
		v.r.ownReads++
		key := "var " + name
		if kept, ok := v.r.made.Lookup(key); ok {
			return kept, nil
		}
		return v.r.remember(key, template.DeepCopy(value)), nil
	}
	return value, nil
}

// Discreet marks the type.
func (variables) Discreet() {}

// Attr gives var.has_var.
func (v variables) Attr(name string) (template.Value, bool) {
	return template.Func(func(_ *template.State, args template.Args) (template.Value, error) {
		p, err := args.Bind("has_var", "var_name")
		if err != nil {
			return nil, err
		}
		v.r.env.uses.note(VarUse, template.Str(p[0]))
		_, ok := v.r.vars.Item(p[0])
		return ok, nil
	}), name == "has_var"
}

func (r *render) renderSnippet(s *template.State, snippet string) (template.Value, error) {
	if !template.HasTags(snippet) {
		return snippet, nil
	}
	t, err := r.env.snippet(snippet)
	if err != nil {
		return nil, err
	}
	return s.Render(t, r)
}

// renderText is render.
func renderText(s *template.State, args template.Args) (template.Value, error) {
	p, err := args.Bind("render", "string")
	if err != nil {
		return nil, err
	}
	snippet := template.Str(p[0])
	if !template.HasTags(snippet) && template.TypeName(p[0]) == "str" {
		return p[0], nil
	}
	rendered, err := renderOf(s).renderSnippet(s, snippet)
	if _, isPrivate := p[0].(*template.Private); isPrivate && err != nil {
		return nil, fmt.Errorf("render() fails on %s", template.Repr(p[0]))
	}
	return template.HideLike(rendered, p[0]), err
}

// target is the profile's target.
type target struct{ r *render }

// Item gives a field. One that is not known is an Unknown, except where a
// relation has to be given some name.
func (t target) Item(key template.Value) (template.Value, bool) {
	field := template.Str(key)
	t.r.env.uses.note(TargetUse, field)
	if value, ok := t.r.env.settings.Target.Lookup(field); ok {
		return likelyCopy(value), true
	}
	if assumed, ok := assumedField(field); ok && t.r.phase == configuring {
		return assumed, true
	}
	if unknown, ok := t.r.env.unknownTarget[field]; ok {
		return unknown, true
	}
	return t.r.env.unknownTarget[anyField], !slices.Contains([]string{"get", "keys", "values", "items"}, field)
}

// Keys lists the known fields.
func (t target) Keys() []template.Value {
	t.r.env.uses.note(TargetUse, "")
	return t.r.env.settings.Target.Keys()
}

// Truth is true even where no field is known.
func (target) Truth() bool { return true }

// assumedSchema stands for target.schema in the names of relations.
const assumedSchema = "target_schema"

// TargetFields are the fields of a profile that templates may see. None is a credential.
var TargetFields = []string{
	"type", "database", "dbname", "project", "catalog", "schema", "dataset", "threads", "warehouse", "role", "location",
}

// anyField stands in messages for the fields of target that are peculiar to an adapter.
const anyField = "FIELD"

// otherTargetFields are those that are not read from a profile's output.
var otherTargetFields = []string{"name", "target_name", "profile_name", "user", "account", "host", "port", "http_path", anyField}

// makeUnknownTarget makes the Unknowns for target's fields, with which every render starts.
func (e *Environment) makeUnknownTarget() {
	e.unknownTarget = map[string]template.Value{}
	result, _ := template.Call(template.Func(func(s *template.State, _ template.Args) (template.Value, error) {
		for _, field := range slices.Concat(otherTargetFields, TargetFields) {
			e.unknownTarget[field] = s.Unknown(targetCause(field))
		}
		return nil, nil
	}), template.Args{}, template.Options{Causes: []template.Cause{runCause}})
	e.causes = slices.Clip(result.Causes)
}

// AsNamed spells a part of a name as the names of relations do, where it was made from a target that is not known.
func (e *Environment) AsNamed(part string) string {
	return template.Str(template.ReplaceMarkers(part, func(cause int) template.Value {
		for _, field := range TargetFields {
			if assumed, ok := assumedField(field); ok && e.unknownTarget[field].(template.Unknown).Index() == cause {
				return assumed
			}
		}
		return unknownWord
	}))
}

func assumedField(field string) (string, bool) {
	switch field {
	case "database", "dbname", "project", "catalog":
		return "", true
	case "schema", "dataset":
		return assumedSchema, true
	}
	return "", false
}

// defaultConfig holds the settings that dbt always has, so that config.get never falls back on its default for them.
var defaultConfig = template.NewDict(
	"enabled", true, "alias", nil, "schema", nil, "database", nil, "group", nil, "access", "protected",
	"unique_key", nil, "full_refresh", nil, "incremental_strategy", nil, "on_schema_change", "ignore", "on_configuration_change", "apply",
	"event_time", nil, "batch_size", nil, "begin", nil, "lookback", int64(1),
	"tags", template.NewList(), "meta", template.NewDict(), "persist_docs", template.NewDict(), "quoting", template.NewDict(),
	"column_types", template.NewDict(), "grants", template.NewDict(), "contract", template.NewDict("enforced", false, "alias_types", true),
)

// config is both the function and the node's settings.
type config struct{ r *render }

// Call records settings.
func (c config) Call(s *template.State, args template.Args) (template.Value, error) {
	settings := template.NewDictOfSize(len(args.Keywords))
	if len(args.Positional) > 0 {
		dict, ok := args.Positional[0].(*template.Dict)
		if _, unknown := args.Positional[0].(template.Unknown); !unknown && (!ok || len(args.Positional) > 1) {
			return nil, errors.New("config() takes named arguments, or one dictionary")
		}
		settings.Update(dict)
	}
	for _, keyword := range args.Keywords {
		settings.Set(keyword.Name, keyword.Value)
	}
	c.r.noteSpeltInHooks(s.Range(), settings)
	c.r.configCalls = append(c.r.configCalls, s.Range())
	c.r.Configs = append(c.r.Configs, settings)
	return "", nil
}

// Discreet marks the type.
func (config) Discreet() {}

// Attr gives the methods of config.
func (c config) Attr(name string) (template.Value, bool) {
	switch name {
	case "get", "require":
		return c.getter(name, c.r.node.Config, defaultConfig), true
	case "meta_get", "meta_require":
		meta, _ := c.r.node.Config.Get("meta").(*template.Dict)
		return c.getter(name, meta, nil), true
	case "set":
		return template.Func(nothing), true
	case "persist_relation_docs", "persist_column_docs":
		return returning(false), true
	case "model":
		return c.r.builtin("model")
	}
	return nil, false
}

func (c config) getter(method string, settings, defaults *template.Dict) template.DiscreetFunc {
	return func(s *template.State, args template.Args) (template.Value, error) {
		p, err := args.Bind("config."+method, "name", "default?", "validator?")
		if err != nil {
			return nil, err
		}
		if c.r.Provisional = true; c.r.phase != executing {
			return "", nil
		}
		value, ok := settings.Item(p[0])
		if !ok {
			value, ok = defaults.Item(p[0])
		}
		switch {
		case ok:
			return intoRender(s, value), nil
		case strings.HasSuffix(method, "require"):
			return nil, fmt.Errorf("the config %s is required and not set", template.Shown(p[0]))
		case given(p[1]):
			return p[1], nil
		}
		return nil, nil
	}
}

// runtimeConfig is the part of dbt's own settings that packages reach for.
func (r *render) runtimeConfig() template.Value {
	r.env.uses.note(VarUse, "")
	quoting := r.env.quotePolicy(nil)
	dependencies := template.NewDict()
	for _, p := range r.env.project.Packages {
		dependencies.Set(p.Name, object{"project_name": p.Name, "version": p.Version})
	}
	return partlyKnown{
		"credentials":  target{r},
		"dependencies": dependencies,
		"project_name": r.env.root(),
		"quoting":      template.NewDict("database", quoting[0], "schema", quoting[1], "identifier", quoting[2]),
		"cli_vars":     template.DeepCopy(r.env.settings.Vars.Copy()),
		"vars":         partlyKnown{"to_dict": returning(template.DeepCopy(r.env.project.Packages[0].Vars.Copy()))},
		"args":         partlyKnown{"which": "run"},
	}
}
