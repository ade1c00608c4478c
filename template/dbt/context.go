package dbt

import (
	"maps"
	"slices"
	"strings"

	"headwater/template"
)

// version is the dbt whose behaviour is followed.
const version = "1.11.0"

// invocationID is fixed, so that every scan gives the same bytes.
const invocationID = "00000000-0000-0000-0000-000000000000"

// Lookup finds a global name. As in dbt, a macro outranks a built-in name.
func (r *render) Lookup(name string) (template.Value, bool) {
	if r.phase != plain {
		if macro, ok := r.macros.find(name, r.env.uses); ok {
			return macro, true
		}
	}
	return r.builtin(name)
}

func (r *render) builtin(name string) (template.Value, bool) {
	r.env.uses.note(MacroUse, name)
	if value, ok := r.made.Lookup(name); ok {
		r.ownReads++
		return value, true
	}
	if value, ok := r.env.settings.Names.Lookup(name); ok {
		r.ownReads++
		return r.remember(name, template.DeepCopy(value)), true
	}
	if function, ok := functions[name]; ok {
		return function, true
	}
	value, ok := r.dbtName(name)
	if ok && !isSharedName(name) {
		r.ownReads++
	}
	return value, ok
}

func (r *render) dbtName(name string) (template.Value, bool) {
	if value, ok := r.commonName(name); ok || r.phase == plain {
		return value, ok
	}
	if value, ok := r.projectName(name); ok {
		return value, true
	}
	value, ok := r.nodeName(name)
	r.Provisional = r.Provisional || ok
	return value, ok
}

func (r *render) remember(name string, value template.Value) template.Value {
	r.made.Set(name, value)
	return value
}

// commonName finds the names, other than of functions, that need no project.
func (r *render) commonName(name string) (template.Value, bool) {
	switch name {
	case "var":
		return variables{r}, true
	case "target":
		return target{r}, true
	case "modules":
		return modules{r}, true
	case "run_started_at":
		return r.readClock().startedAt(), true
	}
	return nil, false
}

// projectName finds the names that are the same in discovery and at run time,
// or that note for themselves where they are not.
func (r *render) projectName(name string) (template.Value, bool) {
	switch name {
	case "ref":
		return refFunction{r}, true
	case "source":
		return template.DiscreetFunc(source), true
	case "config":
		return config{r}, true
	case "adapter":
		return adapter{r}, true
	case "api":
		return api{r}, true
	case "exceptions":
		return exceptions, true
	case "validation":
		return validation, true
	case "flags":
		return flags{r}, true
	case "builtins":
		return scope{r.builtin, packageView{}}, true
	case "context":
		return scope{r.Lookup, packageView{r.macros, r.env.uses}}, true
	case "project_name":
		return r.env.root(), true
	case "dbt_version":
		return version, true
	case "invocation_id":
		return invocationID, true
	case "thread_id":
		return "MainThread", true
	case "invocation_args_dict":
		return r.remember(name, r.invocationArguments()), true
	case "dbt_metadata_envs":
		return r.remember(name, template.NewDict()), true
	case "selected_resources":
		// Whatever else is, a node that runs has been selected.
		return r.remember(name, template.NewList(r.node.ID)), true
	case "sql_now":
		return ofRun, true
	case "pre_hooks", "post_hooks":
		return r.remember(name, template.NewList()), true
	case "sql", "compiled_code", "defer_relation":
		return nil, true
	case "render":
		return template.DiscreetFunc(renderText), true
	case "metric", "function":
		return referring(ReferenceKind(name)), true
	case "load_result":
		return template.Func(loadResult), true
	case "store_result", "store_raw_result", "write":
		return template.Func(nothing), true
	}
	return nil, false
}

// nodeName finds the names whose values are known only when discovery is over.
func (r *render) nodeName(name string) (template.Value, bool) {
	switch name {
	case "execute":
		return r.phase == executing, true
	case "this":
		return r.relationOf(r.node), true
	case "model":
		return r.remember(name, &nodeView{node: r.node}), true
	case "graph":
		return r.remember(name, r.graph()), true
	case "schema":
		return r.node.Relation.Schema, true
	case "database":
		return r.relationOf(r.node).database(), true
	}
	return nil, false
}

// scope offers global names as a mapping: context and builtins.
type scope struct {
	lookup func(name string) (template.Value, bool)
	listed packageView
}

// Item finds a name.
func (s scope) Item(key template.Value) (template.Value, bool) { return s.lookup(template.Str(key)) }

// Keys lists the macros and packages.
func (s scope) Keys() []template.Value { return s.listed.Keys() }

// Truth is true even where nothing is listed.
func (scope) Truth() bool { return true }

// flags are dbt's command-line flags, as for a plain dbt run.
type flags struct{ r *render }

// Attr finds a flag.
func (f flags) Attr(name string) (template.Value, bool) {
	switch name {
	case "WHICH":
		// Macros that are given no columns fall back on a star, but only when compiling.
		if f.r.emptyHanded {
			return "compile", true
		}
		return "run", true
	case "INVOCATION_COMMAND":
		return "dbt run", true
	case "FULL_REFRESH":
		return f.r.isRefreshing(), true
	case "STORE_FAILURES", "EMPTY", "DEBUG", "FAIL_FAST", "WARN_ERROR", "DEFER", "FAVOR_STATE":
		return false, true
	}
	if name == strings.ToUpper(name) {
		return ofRun, true
	}
	return nil, false
}

// object is a host object with fixed attributes.
type object map[string]template.Value

// Attr finds an attribute.
func (o object) Attr(name string) (template.Value, bool) {
	value, ok := o[name]
	return value, ok
}

func sortedKeys[V any](m map[string]V) []template.Value {
	return template.StringList(slices.Sorted(maps.Keys(m))).Items
}

// text is Str, but empty for None.
func text(v template.Value) string {
	if v == nil {
		return ""
	}
	return template.Str(v)
}

// optional is None for empty text.
func optional(text string) template.Value {
	if text == "" {
		return nil
	}
	return text
}

// given reports whether an optional argument was passed.
func given(v template.Value) bool {
	undefined, ok := v.(template.Undefined)
	return !ok || undefined != template.Omitted
}

// returning makes a method that gives a value whatever its arguments.
func returning(value template.Value) template.Func {
	return func(*template.State, template.Args) (template.Value, error) { return value, nil }
}

// nothing is a function whose effect lies outside the SQL.
func nothing(*template.State, template.Args) (template.Value, error) { return "", nil }
