package wiki

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"headwater/internal/docs/content"
	"headwater/internal/report"
	"headwater/internal/report/markdown"
	"headwater/lineage"
)

// A cell holds this many inputs or definitions, each cut to this many characters.
const (
	mostInCell        = 5
	longestExpression = 200
)

func (w wiki) page(p *content.Page) string {
	var d document
	d.add("# " + markdown.Escape(p.Title))
	for _, caveat := range p.Caveats {
		reasons := mapped(caveat.Reasons, func(reason string) string { return "\n> - " + markdown.Escape(reason) })
		d.add("> **" + caveat.Name + ":** " + caveat.Meaning + strings.Join(reasons, ""))
	}
	d.add(w.prose().Markdown(p.Description))
	d.add(bullets(w.facts(p)))
	d.section(markdown.Escape("The source "+p.Source().Name), w.prose().Markdown(p.Source().Description))
	var columns [][]string
	for _, c := range p.Columns {
		columns = append(columns, w.columnCells(p, c))
		for _, field := range c.Described {
			columns = append(columns, w.entryCells(c.Name+".", field))
		}
	}
	d.table("Columns", columnHeadings, columns)
	d.table("In YAML, but not among the columns", columnHeadings, mapped(p.Strays, func(entry lineage.DocumentedColumn) []string { return w.entryCells("", entry) }))
	d.section("Reads", bullets(mapped(p.Parents, w.pageLink)))
	d.section("Read by", bullets(mapped(p.Children, w.pageLink)))
	d.table("Joins", []string{"Join", "Left", "Right", "On", "Cardinality"}, mapped(p.Node.Joins, w.joinCells))
	d.tests(p.Tests, w.prose())
	d.table("Config", []string{"Setting", "Value"}, mapped(p.Config(), func(f content.Fact) []string {
		return []string{markdown.Escape(f.Name), markdown.Code(f.Value)}
	}))
	d.diagnostics(w.Documentation, p.Diagnostics)
	if p.SQL.Text != "" {
		d.section("SQL", markdown.CodeBlock("sql", p.SQL.Text))
	}
	return d.text()
}

// caveatName sets a fault apart from a doubt.
func caveatName(caveat content.Caveat) string {
	if caveat.Name == string(lineage.Error) || caveat.Name == string(lineage.Failed) {
		return "**" + caveat.Name + "**"
	}
	return caveat.Name
}

func (w wiki) facts(p *content.Page) []string {
	facts := []string{"Kind: " + markdown.Code(strings.TrimSuffix(p.Node.Kind.Noun()+", "+p.Form(), ", "))}
	for _, fact := range w.Facts(p) {
		facts = append(facts, fact.Name+": "+markdown.Code(fact.Value))
	}
	if own := w.ownMarks(p.Notes); len(own) > 0 {
		facts = append(facts, "Tags and meta: "+strings.Join(own, ", "))
	}
	return facts
}

var columnHeadings = []string{"Column", "Type", "Description", "Comes from", "Expression", "Tests", "Tags and meta", "Ancestors' marks"}

func (w wiki) columnCells(p *content.Page, c content.Column) []string {
	description, dataType := "", markdown.Code(c.DataType)
	if c.Description != nil {
		description = w.prose().Cell(c.Description.Text)
		if origin := c.Description.Origin; origin.Node != p.Node.ID {
			description = lines(description, "(from "+w.columnLink(origin)+")")
		}
	}
	if c.Declared != "" {
		dataType = lines(dataType, "("+markdown.Code(c.Declared)+" in YAML)")
	}
	return []string{
		markdown.Code(c.Name), dataType, description, lines(few(slices.Compact(mapped(c.Inputs, w.input)))...),
		lines(few(slices.Compact(mapped(c.Definitions, expression)))...), markdown.Escape(strings.Join(slices.Concat(c.Tests, c.Constraints), ", ")),
		lines(w.ownMarks(c.Written)...), lines(mapped(c.Carried, w.carried)...),
	}
}

func (w wiki) entryCells(prefix string, entry lineage.DocumentedColumn) []string {
	return []string{markdown.Code(prefix + entry.Name), markdown.Code(entry.DataType), w.prose().Cell(entry.Description), "", "", "", lines(w.ownMarks(entry.Notes)...), ""}
}

func (w wiki) joinCells(j lineage.Join) []string {
	sides := cmp.Or(j.Sides, &lineage.JoinSides{})
	return []string{
		j.Kind, lines(mapped(sides.Left, w.joinedTable)...), lines(mapped(sides.Right, w.joinedTable)...),
		expression(lineage.Definition{SQL: sides.On}), string(j.Cardinality),
	}
}

func (w wiki) joinedTable(t lineage.JoinedTable) string {
	text := markdown.Escape(cmp.Or(t.Name, t.Alias, "a subquery"))
	if p := w.Page(t.Node); p != nil {
		text = w.pageLink(p)
	}
	columns := mapped(t.Columns, func(c lineage.JoinedColumn) string {
		if t.Node != "" || c.Origin.Node == "" {
			return markdown.Code(c.Name)
		}
		return markdown.Code(c.Name) + " (" + w.columnLink(c.Origin) + ")"
	})
	return strings.TrimSuffix(text+": "+strings.Join(columns, ", "), ": ")
}

func (w wiki) columnLink(id lineage.ColumnID) string {
	if p := w.Page(id.Node); p != nil {
		return w.link(w.Label(id), p)
	}
	return markdown.Escape(w.Label(id))
}

func (w wiki) input(edge lineage.Edge) string {
	if how := report.How(edge); how != "" {
		return w.columnLink(edge.From()) + " (" + how + ")"
	}
	return w.columnLink(edge.From())
}

func expression(definition lineage.Definition) string {
	text := []rune(strings.Join(strings.Fields(definition.SQL), " "))
	if len(text) > longestExpression {
		text = append(text[:longestExpression], '…')
	}
	return markdown.Code(string(text))
}

func few(items []string) []string {
	if more := len(items) - mostInCell; more > 0 {
		return append(items[:mostInCell], fmt.Sprintf("and %d more", more))
	}
	return items
}
