package dbt

import (
	"regexp"
	"slices"
	"strings"

	"headwater/template"
)

// Parses reports whether a string is valid Jinja.
func (e *Environment) Parses(snippet string) bool {
	_, err := e.snippet(snippet)
	return err == nil
}

// calledName matches the name in a call, with its package if it has one.
var calledName = regexp.MustCompile(`([A-Za-z_]\w*)(?:\.\w+)?\s*\(`)

// LackedInYAML gives a macro or a function that a YAML string surely calls, and that dbt offers to SQL alone. It is empty if there is none.
func (e *Environment) LackedInYAML(snippet, home string, isDescription bool) (lacked string) {
	macros := e.macros.visible[e.homeOf(home)]()
	isLacked := func(name string) bool {
		e.uses.note(MacroUse, name)
		return name == "ref" || name == "source" || name == "doc" && !isDescription || macros[name] != nil && !IsOwnName(name)
	}
	if !slices.ContainsFunc(calledName.FindAllStringSubmatch(snippet, -1), func(call []string) bool { return isLacked(call[1]) }) {
		return ""
	}
	t, err := e.snippet(snippet)
	if err != nil {
		return ""
	}
	r := e.newRender(configuring, &Node{Package: home})
	r.macros = namespace{"ref": template.UndefinedName("ref"), "source": template.UndefinedName("source")}
	options := r.options()
	options.OnUndefined = func(s *template.State, name string, use template.Use) template.Value {
		if first, _, _ := strings.Cut(name, "."); use == template.Called && lacked == "" && isLacked(first) && r.isSure(s) {
			lacked = name
		}
		return ""
	}
	_, _ = t.Render(options)
	return lacked
}
