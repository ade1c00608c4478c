package manifest

import (
	"slices"
	"strings"

	"headwater/lineage"
	"headwater/lineage/suggest"
	"headwater/template"
	"headwater/template/dbt"
)

// This file finds what dbt refuses in a data test.

// ownArguments gives the arguments of dbt's own tests. All but quote must be given.
var ownArguments = map[string][]string{
	"unique": {"column_name"}, "not_null": {"column_name"},
	"accepted_values": {"column_name", "values", "quote"}, "relationships": {"column_name", "to", "field"},
}

// checkGenericTest looks at a test's name and its arguments.
func (l *loader) checkGenericTest(t *genericTest, n *Node) {
	l.checkVerdict(n)
	l.checkSettings(n)
	if l.env.LacksTest(t.name, n.Package) {
		d := l.refuse(n, t.name, t.place, "the test %s is not defined", t.name)
		d.Code, d.Node, d.Hint = lineage.CodeUnknownMacro, t.target.ID, "define it with {% test %}, or install its package"
		if near := suggest.Nearest(t.name, l.env.TestNames(), 1); near != nil {
			d.Hint = "did you mean " + near[0] + "?"
		}
	}
	for key := range asDict(t.written.Get("config")).All() {
		if name := template.Str(key); testSettings[name] && template.Truth(t.written.Get(name)) {
			l.refuse(n, name, t.placeOf(name), "%s is set both here and under config", name).Hint = "keep the one under config"
		}
	}
	if t.isBlank {
		l.refuse(n, t.name, t.place, "the test %s has a colon, and no mapping after it", t.name).Hint = "remove the colon, or indent the arguments further"
	}
	if t.arguments.Get("model") != nil {
		l.refuse(n, "model", t.placeOf("model"), "a test is given its model by dbt, and takes no argument of that name")
	}
	wanted := ownArguments[t.name]
	if wanted == nil || l.env.DefinesTest(t.name, n.Package) {
		return
	}
	for key := range t.arguments.All() {
		if name := template.Str(key); name != "model" && !slices.Contains(wanted, name) {
			l.refuse(n, name, t.placeOf(name), "the test %s takes no argument %s", t.name, name)
		}
	}
	for _, name := range wanted {
		if name != "quote" && t.arguments.Get(name) == nil {
			l.refuse(n, name, t.place, "the test %s needs the argument %s", t.name, name)
		}
	}
}

// checkVerdict looks at the settings that say when a test fails, and what it keeps.
func (l *loader) checkVerdict(n *Node) {
	if kept, _ := n.known("store_failures_as"); kept != "" {
		l.requireOneOf(n, "store_failures_as", "ephemeral", "table", "view")
	}
	for _, key := range [...]string{"warn_if", "error_if"} {
		if condition, ok := n.Config.Get(key).(string); ok && condition != "" && strings.Trim(condition, "0123456789 ") == "" {
			l.refuseSetting(n, key, "%s must be a comparison, such as \">%s\"", key, condition)
		}
	}
	if severity, ok := n.known("severity"); ok && severity != "" && !strings.EqualFold(severity, "warn") && !strings.EqualFold(severity, "error") {
		l.refuseSetting(n, "severity", "severity is %q, and must be warn or error", dbt.Shown(n.Config.Get("severity")))
	}
}

// checkRepeats refuses a test that has the name and the arguments of an earlier one, as dbt gives both one id.
func (l *loader) checkRepeats(target *Node, tests []*Node) {
	if len(tests) < 2 {
		return
	}
	seen := make(map[string]bool, len(tests))
	for _, n := range tests {
		if seen[n.ID] && !n.Tentative {
			d := l.refuse(target, n.ID, n.Place, "%s already has this %s test", target.Label(), n.Resource.Test.Name)
			d.Code, d.Hint = lineage.CodeDuplicateNode, "remove one of them, or give each a name"
		}
		seen[n.ID] = seen[n.ID] || !n.Tentative
	}
}
