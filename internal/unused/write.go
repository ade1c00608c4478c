package unused

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"headwater/internal/report"
	"headwater/internal/report/markdown"
	"headwater/internal/terminal"
	"headwater/lineage"
)

// WriteJSON writes the report for programs.
func (r *Report) WriteJSON(w io.Writer, g *lineage.Graph, compact bool) error {
	return report.WriteJSON(w, struct {
		Format int `json:"format"`
		report.Scope
		*Report
	}{1, report.ScopeOf(g), r}, compact)
}

// style is how the lines of a report for people are marked up.
type style struct {
	heading, item, detail string
	text, name            func(string) string
}

// WriteText writes the report for a terminal.
func (r *Report) WriteText(w io.Writer, g *lineage.Graph) error {
	return r.write(w, g, style{"%s\n", "  %s\n", "    %s\n", terminal.Clean, terminal.Clean})
}

// WriteMarkdown writes the report for a ticket or a wiki.
func (r *Report) WriteMarkdown(w io.Writer, g *lineage.Graph) error {
	return r.write(w, g, style{"### %s\n\n", "- %s\n", "  - %s\n", markdown.Inline, markdown.Code})
}

func (r *Report) write(w io.Writer, g *lineage.Graph, s style) error {
	var out strings.Builder
	locator := report.NewLocator(g)
	for i, entries := range [][]Entry{r.Unread, r.Unsure} {
		if len(entries) == 0 {
			continue
		}
		fmt.Fprintf(&out, s.heading, []string{"Nothing in this repository reads these", "Cannot tell"}[i])
		for _, e := range entries {
			extent := report.Count(len(e.Columns), "column")
			if e.Whole {
				extent = "the whole " + e.Kind.Noun()
			}
			fmt.Fprintf(&out, s.item, s.name(e.Name)+": "+extent+" ("+s.text(locator.Locate(e.Place))+")")
			if !e.Whole {
				fmt.Fprintf(&out, s.detail, e.columnList(s))
			}
			if e.guards != nil {
				fmt.Fprintf(&out, s.detail, "tests of "+s.name(strings.Join(e.guards, ", "))+" read it")
			}
			if e.Why != "" {
				fmt.Fprintf(&out, s.detail, s.text(e.Why))
			}
		}
		out.WriteString("\n")
	}
	if len(r.Macros) > 0 {
		fmt.Fprintf(&out, s.heading, "Nothing calls these macros, unless dbt run-operation does")
		for _, m := range r.Macros {
			fmt.Fprintf(&out, s.item, s.name(m.Name)+" ("+s.text(locator.Locate(m.Place))+")")
		}
		out.WriteString("\n")
	}
	if out.Len() == 0 {
		out.WriteString("Everything is in use.\n")
	}
	if r.KeepsEnds {
		out.WriteString("In a project with no exposure or public model, each model without children is taken to be in use.\n")
	}
	_, err := io.WriteString(w, out.String()+s.text(report.Setup(g))+"\n")
	return err
}

func (e *Entry) columnList(s style) string {
	names := make([]string, len(e.Columns))
	for i, name := range e.Columns {
		if names[i] = s.name(name); slices.Contains(e.Tested, name) {
			names[i] += " (tested)"
		}
	}
	return strings.Join(names, ", ")
}
