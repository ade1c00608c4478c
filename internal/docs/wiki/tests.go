package wiki

import (
	"strings"

	"headwater/internal/docs/content"
	"headwater/internal/docs/prose"
	"headwater/internal/report/markdown"
	"headwater/lineage"
)

// tests lists them all, and then gives the rows or the SQL of each.
func (d *document) tests(tests []content.Test, pages prose.Pages) {
	d.table("Tests", []string{"Test", "Columns", "Terms", "Severity", "Notes"}, mapped(tests, func(t content.Test) []string {
		severity := markdown.Escape(t.Severity)
		if t.Trial != nil {
			severity = "unit test"
		}
		return []string{
			markdown.Escape(t.Name), markdown.Code(strings.Join(t.Columns, ", ")),
			lines(mapped(t.Terms, func(f content.Fact) string { return markdown.Code(f.Name + ": " + f.Value) })...),
			severity, lines(notRun(t), pages.Cell(t.Description)),
		}
	}))
	for _, t := range tests {
		if t.Trial == nil && t.SQL == "" {
			continue
		}
		d.add("### " + markdown.Escape(strings.TrimSuffix(t.Name+": "+strings.Join(t.Columns, ", "), ": ")))
		if t.Trial == nil {
			d.add(markdown.CodeBlock("sql", t.SQL))
			continue
		}
		for _, given := range t.Trial.Given {
			d.fixture("Given "+markdown.Code(given.Input)+":", given)
		}
		d.fixture("It expects:", t.Trial.Expected)
	}
}

func notRun(t content.Test) string {
	switch {
	case t.Lacks != "":
		return "**Disabled:** it refers to " + markdown.Code(t.Lacks) + ", which is disabled or missing."
	case t.Disabled:
		return "**Disabled.**"
	}
	return ""
}

func (d *document) fixture(lead string, f lineage.Fixture) {
	switch {
	case f.SQL != "":
		d.add(lead)
		d.add(markdown.CodeBlock("sql", f.SQL))
	case len(f.Rows) == 0 || len(f.Columns) == 0:
		d.add(lead + " no rows.")
	default:
		d.add(lead)
		d.add(grid(mapped(f.Columns, markdown.Code), mapped(f.Rows, func(row []string) []string { return mapped(row, markdown.Code) })))
	}
}
