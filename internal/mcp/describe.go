package mcp

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"headwater/internal/compiled"
	"headwater/internal/docs/inherit"
	"headwater/internal/marks"
	"headwater/internal/report"
	"headwater/internal/selection"
	"headwater/internal/trace"
	"headwater/lineage"
)

type describeRequest struct {
	Name string `json:"name" jsonschema:"NODE or NODE.COLUMN; a node goes by its name, id, table or path"`
	paging
}

func describe(r describeRequest, a *answer) error {
	n, column, err := selection.Find(a.graph, r.Name)
	if err != nil {
		return err
	}
	if err := a.diagnostics(n); err != nil {
		return err
	}
	if column != "" {
		return a.describeColumn(n, n.Column(column))
	}
	a.describeNode(n)
	return nil
}

func (a *answer) describeNode(n *lineage.Node) {
	a.line("", a.node(n), a.Locate(n.Place()))
	a.fact("id", n.ID)
	a.fact("table", n.Relation)
	a.fact("same table as", a.names[n.SameAs])
	a.notes(notesOf(n))
	for _, key := range n.Keys {
		a.fact("one row for each", strings.Join(key, ", "))
	}
	var columns, parents, children, tests, config [][]string
	for i := range n.Columns {
		c := &n.Columns[i]
		description, origin := a.description(n, c)
		guessed := slices.ContainsFunc(c.Inputs, func(e lineage.Edge) bool { return e.Guess })
		columns = append(columns, []string{c.Name, brief(report.TypeOf(c)), when(c.Inferred, inferred), when(guessed, "(an input is a guess)"), brief(description), origin})
	}
	for _, id := range n.DependsOn {
		parents = append(parents, []string{a.node(a.graph.Node(id))})
	}
	for _, child := range a.graph.Children(n.ID) {
		if child.Kind.IsTest() {
			tests = append(tests, []string{child.Name + doubts(child)})
		} else {
			children = append(children, []string{a.node(child)})
		}
	}
	if r := n.Resource; r != nil {
		a.fact("YAML", a.Locate(r.Properties))
		for _, key := range slices.Sorted(maps.Keys(r.Config)) {
			if r.Config[key] != nil {
				config = append(config, []string{key + ": " + oneLine(report.ValueText(r.Config[key]))})
			}
		}
	}
	a.section("Parents", parents)
	a.section("Columns; describe NODE.COLUMN gives one in full", columns)
	a.section("Children", children)
	a.section("Tests", tests)
	a.section("Config", config)
}

const inferred = "(known only because something reads it)"

func (a *answer) describeColumn(n *lineage.Node, c *lineage.Column) error {
	id := lineage.ColumnID{Node: n.ID, Column: c.Name}
	a.line("", report.Label(a.names[n.ID], c.Name)+doubts(n), report.TypeOf(c), when(c.Inferred, inferred))
	entry := entryOf(n, c.Name)
	description, origin := a.description(n, c)
	entry.Description = description + " " + origin
	a.notes(entry.Notes)
	a.fact("YAML", a.Locate(entry.Place))
	var definitions, carried [][]string
	for _, d := range c.Definitions {
		definitions = append(definitions, []string{a.Locate(d.Place), oneLine(d.SQL)})
	}
	for _, from := range marks.In(a.graph).Carried()[id] {
		carried = append(carried, []string{a.step(from.FieldID), strings.Join(from.Marks, ", "), when(from.Unsure, "(unsure)")})
	}
	a.section("Defined as", definitions)
	a.section("Carries marked data from", carried)
	a.line("")
	a.say("One step each way; trace goes further.")
	return trace.New(a.graph, trace.Options{Upstream: true, Downstream: true, Depth: 1}, lineage.FieldID{ColumnID: id}).WriteSteps(a, screen)
}

// description gives a column's, and a remark on where it was written if it is inherited.
func (a *answer) description(n *lineage.Node, c *lineage.Column) (text, origin string) {
	d := inherit.DescriptionOf(a.graph, lineage.ColumnID{Node: n.ID, Column: c.Name})
	if d == nil {
		return "", ""
	}
	return d.Text, when(d.Origin.Node != n.ID, "(from "+report.Label(a.names[d.Origin.Node], d.Origin.Column)+")")
}

func (a *answer) notes(notes lineage.Notes) {
	a.fact("description", oneLine(notes.Description))
	a.fact("tags", strings.Join(notes.Tags, ", "))
	if len(notes.Meta) > 0 {
		a.fact("meta", report.ValueText(notes.Meta))
	}
}

func (a *answer) fact(label, value string) {
	if value != "" {
		a.line("  ", label+": "+value)
	}
}

type renderRequest struct {
	Name string `json:"name" jsonschema:"a model or another node that has SQL, by its name, id, table or path"`
	paging
}

func render(r renderRequest, a *answer) error {
	n, err := selection.FindNode(a.graph, r.Name)
	if err != nil {
		return err
	}
	sql := compiled.In(a.graph).Of(n).Text
	if sql == "" && n.Status != lineage.Failed {
		return fmt.Errorf("the %s %s has no SQL", n.Kind.Noun(), n.Name)
	}
	a.line("", a.node(n), a.Locate(n.Place()))
	a.line("")
	err = a.diagnostics(n)
	a.WriteString(sql + "\n")
	return err
}
