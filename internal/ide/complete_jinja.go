package ide

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"headwater/lineage"
	"headwater/project/files"
	"headwater/template"
	"headwater/template/dbt"
)

var (
	// openCall matches a call up to the start of its first or second argument.
	openCall = regexp.MustCompile(`\b(ref|source|var|doc)\s*\(\s*(?:['"]([^'"\n]*)['"]\s*,\s*)?(['"]?)$`)
	// openString matches a tag's text that ends within a string.
	openString = regexp.MustCompile(`^(?:[^'"]|'[^']*'|"[^"]*")*(?:'[^']*|"[^"]*)$`)
)

// contextFunctions are the commonest of dbt's own.
var contextFunctions = []string{"ref", "source", "var", "config", "this", "target", "is_incremental", "env_var", "doc", "adapter", "run_query"}

// completeJinja gives what could start at an offset, and reports whether that is in Jinja. A string that names nothing may hold SQL.
func (v *View) completeJinja(text *files.Text, start int) (items []Completion, isJinja bool) {
	s := v.scopeOf(text.Path)
	if s == nil {
		return nil, false
	}
	before := text.Text[:start]
	if strings.LastIndex(before, "{#") > strings.LastIndex(before, "#}") {
		return nil, true
	}
	opening := max(strings.LastIndex(before, "{{"), strings.LastIndex(before, "{%"))
	inTag := opening > max(strings.LastIndex(before, "}}"), strings.LastIndex(before, "%}"))
	if !inTag && !callsBare(text.Path) {
		return nil, false
	}
	tag := before[strings.LastIndexByte(before, '\n')+1:]
	if inTag {
		tag = before[opening:]
	}
	if m := openCall.FindStringSubmatch(tag); m != nil {
		items = s.argumentsOf(m[1], m[2], text.Path)
		for i := range items {
			if items[i].Text = items[i].Label; m[3] == "" {
				items[i].Text = "'" + items[i].Label + "'"
			}
		}
		slices.SortStableFunc(items, func(a, b Completion) int { return cmp.Compare(a.Label, b.Label) })
		return slices.CompactFunc(items, func(a, b Completion) bool { return a.Label == b.Label }), true
	}
	if !inTag || openString.MatchString(tag) {
		return nil, !inTag
	}
	if qualifier, isDotted := strings.CutSuffix(tag, "."); isDotted {
		from, _ := wordAround(qualifier, len(qualifier))
		return s.macrosOf(qualifier[from:]), true
	}
	return s.globals(), true
}

// argumentsOf gives the names that a function takes, after a first argument that may be empty.
func (s *scope) argumentsOf(function, first, file string) (items []Completion) {
	switch function {
	case "var":
		for key, value := range s.Templates().VarsSeenBy(s.home).All() {
			if name := template.Str(key); first == "" && s.Templates().VarsSeenBy(name) == nil {
				items = append(items, Completion{Kind: VarSymbol, Label: name, Detail: dbt.Shown(value)})
			}
		}
		return items
	case "doc":
		for _, b := range s.docs() {
			items = append(items, Completion{Kind: DocsSymbol, Label: b.Name, Detail: b.Path})
		}
		return items
	}
	for _, n := range s.view.Graph.Nodes {
		item := Completion{Kind: lineage.TableSymbol, Label: n.UnversionedName(), Detail: n.Kind.Noun()}
		switch source, table, _ := strings.Cut(n.Name, "."); {
		case n.Resource == nil || n.Path == file && !files.IsYAML(file):
		case function == "ref" && n.Kind.IsReferable() && (first == n.Resource.Package || first == "" && s.owns(n)):
			items = append(items, item)
		case function != "source" || n.Kind != lineage.Source || !s.owns(n):
		case first == "":
			items = append(items, Completion{Kind: PackageSymbol, Label: source, Detail: item.Detail})
		case first == source:
			item.Label = table
			items = append(items, item)
		}
	}
	return items
}

// macrosOf leaves out the forms of a macro for each adapter, which only a dispatch calls.
func (s *scope) macrosOf(pkg string) (items []Completion) {
	details := map[string]string{}
	for _, p := range s.packages() {
		for i := 0; p.Name == pkg && i < len(p.Macros); i++ {
			details[p.Macros[i].Name] = opening(p.Macros[i])
		}
	}
	for _, name := range s.Templates().MacroNames(pkg) {
		if !strings.Contains(name, "__") && !strings.HasPrefix(name, "test_") {
			items = append(items, Completion{Kind: MacroSymbol, Label: name, Text: name, Detail: details[name]})
		}
	}
	return items
}

func (s *scope) globals() (items []Completion) {
	for _, name := range contextFunctions {
		items = append(items, Completion{Kind: FunctionSymbol, Label: name, Text: name, Detail: "dbt"})
	}
	if items = append(items, s.macrosOf(s.home)...); s.home != s.packages()[0].Name {
		items = append(items, s.macrosOf(s.packages()[0].Name)...)
	}
	items = append(items, Completion{Kind: PackageSymbol, Label: "dbt", Text: "dbt"})
	for _, p := range s.packages()[1:] {
		items = append(items, Completion{Kind: PackageSymbol, Label: p.Name, Text: p.Name})
	}
	return items
}
