package wiki

import (
	"slices"
	"strings"

	"headwater/internal/docs/content"
	"headwater/internal/report/markdown"
	"headwater/lineage"
)

// document is a list of Markdown blocks. What it is given must be escaped already.
type document []string

func (d *document) add(block string) {
	if block != "" {
		*d = append(*d, block)
	}
}

// text is UTF-8, even where a comment or a string in the project is not.
func (d *document) text() string {
	return stamp + "\n" + strings.ToValidUTF8(strings.Join(*d, "\n\n"), "\uFFFD") + "\n"
}

// section adds a heading and its body, unless there is no body.
func (d *document) section(heading, body string) {
	if body != "" {
		d.add("## " + heading)
		d.add(body)
	}
}

func bullets(items []string) string {
	if len(items) == 0 {
		return ""
	}
	return "- " + strings.Join(items, "\n- ")
}

// table adds a section with a table, without the columns that would be empty.
func (d *document) table(heading string, columns []string, rows [][]string) {
	var used []int
	for i := range columns {
		if slices.ContainsFunc(rows, func(row []string) bool { return row[i] != "" }) {
			used = append(used, i)
		}
	}
	if used == nil {
		return
	}
	pick := func(cells []string) []string { return mapped(used, func(i int) string { return cells[i] }) }
	d.section(heading, grid(pick(columns), mapped(rows, pick)))
}

func grid(columns []string, rows [][]string) string {
	line := func(cells []string) string { return "| " + strings.Join(cells, " | ") + " |" }
	return strings.Join(append([]string{line(columns), "|" + strings.Repeat("---|", len(columns))}, mapped(rows, line)...), "\n")
}

func (d *document) diagnostics(b *content.Documentation, diagnostics []lineage.Diagnostic) {
	d.table("Diagnostics", []string{"Severity", "Message", "Where"}, mapped(diagnostics, func(x lineage.Diagnostic) []string {
		return []string{string(x.Severity), lines(markdown.Escape(x.Message), markdown.Escape(x.Hint)), markdown.Code(b.Where(x.Place))}
	}))
}

// lines joins the parts that are not empty within a cell.
func lines(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "<br>")
}

func mapped[T, U any](items []T, convert func(T) U) []U {
	out := make([]U, len(items))
	for i, item := range items {
		out[i] = convert(item)
	}
	return out
}
