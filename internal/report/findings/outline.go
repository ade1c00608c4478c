package findings

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"headwater/internal/diff"
	"headwater/internal/report"
	"headwater/internal/terminal"
	"headwater/lineage"
)

// entry is some nodes and what is said of them.
type entry struct {
	title   phrase
	details []phrase
}

// outline words a comparison for people. Nodes of which the same is said share an entry.
type outline struct {
	// most is how many names a list holds before the rest are counted.
	most int
}

// widestValue is how much of a setting is shown.
const widestValue = 60

// grouping gathers nodes under what is said of them, in the order that each is first said.
type grouping struct {
	groups []*group
	byKey  map[string]*group
}

type group struct {
	names   []string
	remark  string
	details []phrase
}

func (g *grouping) add(name, remark string, details []phrase, key string) {
	key = remark + "\x00" + key
	if g.byKey[key] == nil {
		if g.byKey == nil {
			g.byKey = map[string]*group{}
		}
		g.byKey[key] = &group{remark: remark, details: details}
		g.groups = append(g.groups, g.byKey[key])
	}
	g.byKey[key].names = append(g.byKey[key].names, name)
}

func (o outline) entries(g grouping) []entry {
	entries := make([]entry, len(g.groups))
	for i, group := range g.groups {
		entries[i] = entry{phrase{}.names(group.names, o.most), group.details}
		if remark := group.remark; remark != "" {
			entries[i].title = entries[i].title.say(" (" + english.PluralWord(len(group.names), remark, "") + ")")
		}
	}
	return entries
}

// unabridged lists every name, so that only nodes which are truly alike are grouped.
var unabridged = outline{most: 1 << 30}

// changes puts the files that were edited first, then what follows from them, then what is new or gone, then tests.
func (o outline) changes(changes []*diff.Change) []entry {
	var edited, followed, others, tests grouping
	for _, c := range changes {
		name, g := c.Node.Name, &others
		switch {
		case c.Node.Kind.IsTest():
			name, g = testName(c.Node), &tests
		case c.Type == diff.Changed && c.Edited:
			g = &edited
		case c.Type == diff.Changed:
			g = &followed
		}
		g.add(inProject(c.Project, name), remarkOn(c), o.details(c), join(unabridged.details(c), "\x00").String())
	}
	return slices.Concat(o.entries(edited), o.entries(followed), o.entries(others), o.entries(tests))
}

// semanticKind tells a node of the semantic layer from the model that it may be named after.
func semanticKind(n *lineage.Node) string {
	if n.Kind.IsSemantic() {
		return n.Kind.Noun()
	}
	return ""
}

// inProject tells a name from the same one in another project.
func inProject(project, name string) string {
	if project == "" {
		return name
	}
	return project + "." + name
}

// testName is shorter than the name that dbt makes up for a generic test.
func testName(n *lineage.Node) string {
	test := n.Resource.Test
	if test == nil {
		return n.Name
	}
	subject := nameInID(test.Target)
	if len(test.Columns) == 1 || len(test.Columns) > 1 && test.Columns[1].Node != test.Target {
		subject += "." + test.Columns[0].Name
	}
	return test.Name[strings.LastIndex(test.Name, ".")+1:] + "(" + subject + ")"
}

// nameInID drops the kind and the package that a dbt id starts with.
func nameInID(id string) string {
	parts := strings.SplitN(id, ".", 3)
	return parts[len(parts)-1]
}

func remarkOn(c *diff.Change) string {
	switch kind := c.Node.Kind.Noun(); {
	case c.Type == diff.Added:
		return "new " + kind
	case c.Type != diff.Changed:
		return string(c.Type) + " " + kind
	case c.Node.Kind != lineage.Model:
		return kind
	case !c.Edited:
		return "unedited file"
	}
	return ""
}

func (o outline) details(c *diff.Change) []phrase {
	var details []phrase
	list := func(label string, names []string) {
		if len(names) > 0 {
			details = append(details, phrase{}.say(label+" ").names(names, o.most))
		}
	}
	note := func(applies bool, text string) {
		if applies {
			details = append(details, phrase{}.say(text))
		}
	}
	note(c.Target != "", "only on "+diff.TargetPhrase(c.Target))
	if c.Type == diff.Added {
		return details
	}
	if c.FormerName != "" {
		list("was named", []string{c.FormerName})
	}
	list("removed", c.Removed)
	if len(c.Renamed) > 0 {
		renames := make([]phrase, len(c.Renamed))
		for i, rename := range c.Renamed {
			renames[i] = phrase{}.name(rename.From).say(" → ").name(rename.To)
		}
		details = append(details, phrase{}.say("renamed ").list(renames, o.most))
	}
	list("redefined", c.Redefined)
	details = append(details, o.retypes(c.Retyped)...)
	list("added", c.Added)
	note(c.Arguments, "arguments changed")
	note(c.Reordered, "columns reordered")
	note(c.Stars, "a star passes on other columns")
	note(c.Rows, "rows changed")
	list("now reads", c.NewParents)
	list("no longer reads", c.FormerParents)
	note(c.Rewired && !c.Rows && len(c.Redefined) == 0, "adapts to its parents, with the same values")
	for _, s := range c.Settings {
		if s.IsRewritten() {
			details = append(details, phrase{}.say(s.Name+" changed"))
			continue
		}
		from, to := fromDifference(s.From, s.To)
		details = append(details, slices.Concat(phrase{}.name(s.Name).say(": "), value(from).say(" → "), value(to)))
	}
	note(c.Unsure != "", "unsure: "+c.Unsure)
	return details
}

func (o outline) retypes(retyped []diff.Retype) []phrase {
	if len(retyped) == 0 {
		return nil
	}
	items := make([]phrase, len(retyped))
	for i, r := range retyped {
		from, to := fromDifference(r.From, r.To)
		items[i] = slices.Concat(phrase{}.name(r.Column).say(": "), value(from).say(" → "), value(to))
	}
	return []phrase{phrase{}.say("type of ").list(items, o.most)}
}

// fromDifference drops the words that two long values start with, so that where they differ is shown.
func fromDifference(a, b string) (string, string) {
	shared := 0
	for i := 0; i < min(len(a), len(b)) && a[i] == b[i]; i++ {
		if a[i] == ' ' || a[i] == ',' {
			shared = i
		}
	}
	if shared == 0 || max(len(a), len(b)) <= widestValue {
		return a, b
	}
	return "…" + a[shared:], "…" + b[shared:]
}

func value(text string) phrase {
	if text == "" {
		return phrase{}.say("not set")
	}
	return phrase{}.name(terminal.Truncate(text, widestValue))
}

// reached puts exposures first, as those are what people outside the project see, and tests last.
func (o outline) reached(impacts []*diff.Impact) []entry {
	var exposures []entry
	var tests []*lineage.Node
	var columns, rows grouping
	for _, impact := range impacts {
		switch n := impact.Node; {
		case n.Kind == lineage.Exposure:
			exposures = append(exposures, exposure(n))
		case n.Kind.IsTest():
			tests = append(tests, n)
		case len(impact.Columns) > 0:
			columns.add(inProject(impact.Project, n.Name), semanticKind(n), o.effects(impact), join(unabridged.effects(impact), "\x00").String())
		default:
			rows.add(inProject(impact.Project, n.Name), semanticKind(n), o.effects(impact), o.effects(impact)[0].String())
		}
	}
	return slices.Concat(exposures, o.entries(columns), o.entries(rows), o.tests(tests))
}

// tests names a few tests. Of many it says only what they are on.
func (o outline) tests(tests []*lineage.Node) []entry {
	if len(tests) == 0 {
		return nil
	}
	var names, subjects []string
	for _, n := range tests {
		names = append(names, testName(n))
		if test := n.Resource.Test; test != nil {
			subjects = append(subjects, nameInID(test.Target))
		} else {
			subjects = append(subjects, n.Name)
		}
	}
	detail := phrase{}.names(names, o.most)
	if len(names) > o.most/2 {
		slices.Sort(subjects)
		detail = phrase{}.say("in ").names(slices.Compact(subjects), o.most)
	}
	return []entry{{phrase{}.say(report.Count(len(tests), "test")), []phrase{detail}}}
}

func exposure(n *lineage.Node) entry {
	title := phrase{}.name(n.Name).say(" (" + cmp.Or(n.Resource.Exposure.Type, "exposure"))
	if owner := n.Resource.Exposure.Owner; owner != "" {
		title = title.say(", owner ").name(owner)
	}
	return entry{title: title.say(")")}
}

func (o outline) effects(impact *diff.Impact) []phrase {
	var effects []phrase
	if len(impact.Columns) > 0 {
		effects = append(effects, phrase{}.say("values of ").names(impact.Columns, o.most))
	}
	effects = append(effects, o.retypes(impact.Retyped)...)
	switch {
	case impact.Rows:
		effects = append(effects, phrase{}.say("rows may change"))
	case impact.Unsure:
		effects = append(effects, phrase{}.say("unsure: not all of its reads are known"))
	case effects == nil:
		effects = append(effects, phrase{}.say("a parent is built elsewhere"))
	}
	if impact.Target != "" {
		effects[0] = effects[0].say(", on " + diff.TargetPhrase(impact.Target))
	}
	return effects
}
