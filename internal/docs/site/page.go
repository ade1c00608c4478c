package site

import (
	"strings"

	"headwater/internal/docs/content"
	"headwater/internal/docs/prose"
	"headwater/internal/report"
	"headwater/lineage"
)

// A union can define a column hundreds of times, and a generated CASE can run
// to pages. The rendered SQL has them whole.
const (
	mostDefinitions   = 8
	longestDefinition = 2000
)

// page is what is shown of one node, apart from its code.
type page struct {
	// Description is HTML, here and on a column. All else is text.
	Description string         `json:"description,omitempty"`
	Caveats     []content.Fact `json:"caveats,omitempty"`
	Facts       []content.Fact `json:"facts,omitempty"`
	Tags        []string       `json:"tags,omitempty"`
	Config      []content.Fact `json:"config,omitempty"`
	Columns     []column       `json:"columns,omitempty"`
	Tests       []test         `json:"tests,omitempty"`
	Joins       []lineage.Join `json:"joins,omitempty"`
	Problems    []problem      `json:"problems,omitempty"`
	Flow        *flow          `json:"flow,omitempty"`
	codeRefs
}

type column struct {
	Type        string   `json:"type,omitempty"`
	Inferred    bool     `json:"inferred,omitempty"`
	Description string   `json:"description,omitempty"`
	From        *origin  `json:"from,omitempty"`
	Marks       []mark   `json:"marks,omitempty"`
	Tests       []string `json:"tests,omitempty"`
	// Definitions are the first few, and More counts the rest.
	Definitions []definition `json:"definitions,omitempty"`
	More        int          `json:"more,omitempty"`
}

// origin is the column that something was inherited from. It has no slot if it is outside the selection.
type origin struct {
	Label string `json:"label"`
	Slot  int    `json:"slot,omitempty"`
}

type mark struct {
	Text string  `json:"text"`
	From *origin `json:"from,omitempty"`
}

// place has a Line only where that is a line of the source that the page shows.
type place struct {
	Where string `json:"where,omitempty"`
	Line  int    `json:"line,omitempty"`
}

type definition struct {
	SQL string `json:"sql"`
	place
}

type test struct {
	Name    string   `json:"name"`
	Columns []string `json:"columns,omitempty"`
	place
}

type problem struct {
	Severity lineage.Severity `json:"severity"`
	Code     lineage.Code     `json:"code"`
	Message  string           `json:"message"`
	Hint     string           `json:"hint,omitempty"`
	place
}

// printer makes the records of pages.
type printer struct {
	*content.Documentation
	numbers *numbering
	shown   report.Shown
	code    *library
	// rendered holds each description's HTML, since most are repeated all along a column's path.
	rendered map[string]string
}

func (r *printer) html(description string) string {
	html, done := r.rendered[description]
	if !done {
		html = prose.HTML(description)
		r.rendered[description] = html
	}
	return html
}

func (r *printer) page(p *content.Page) any {
	n := p.Node
	out := page{
		Description: r.html(p.Description), Caveats: p.Caveats(), Facts: p.Facts(), Tags: p.Tags, Config: p.Config(),
		Joins: n.Joins, Problems: problems(r.Documentation, p.Diagnostics, n), Flow: r.flow(p), codeRefs: r.code.refs[n],
	}
	for _, c := range p.Columns {
		out.Columns = append(out.Columns, r.column(c, n))
	}
	for _, t := range p.Tests {
		out.Tests = append(out.Tests, test{t.Name, t.Columns, placeIn(r.Documentation, n, t.Place)})
	}
	return out
}

func (r *printer) column(c content.Column, n *lineage.Node) column {
	out := column{Type: c.DataType, Inferred: c.Inferred, Tests: c.Tests, More: max(len(c.Definitions)-mostDefinitions, 0)}
	if c.Description != nil {
		out.Description, out.From = r.html(c.Description.Text), r.origin(c.Description.Origin, n)
	}
	for _, m := range c.Marks {
		out.Marks = append(out.Marks, mark{m.String(), r.origin(m.Origin, n)})
	}
	for _, d := range c.Definitions[:len(c.Definitions)-out.More] {
		if len(d.SQL) > longestDefinition {
			d.SQL = strings.ToValidUTF8(d.SQL[:longestDefinition], "") + " …"
		}
		out.Definitions = append(out.Definitions, definition{content.Squeeze(d.SQL), placeIn(r.Documentation, n, d.Place)})
	}
	return out
}

// origin is nil for what a node says of its own column.
func (r *printer) origin(id lineage.ColumnID, n *lineage.Node) *origin {
	if id.Node == n.ID {
		return nil
	}
	slot, _ := r.numbers.slot(id)
	return &origin{r.Label(id), slot}
}

func placeIn(b *content.Documentation, n *lineage.Node, at lineage.Place) place {
	if n != nil && n.Source != "" && at.Path == n.Path {
		return place{b.Where(at), at.Line}
	}
	return place{Where: b.Where(at)}
}

func problems(b *content.Documentation, diagnostics []lineage.Diagnostic, n *lineage.Node) []problem {
	out := make([]problem, len(diagnostics))
	for i, d := range diagnostics {
		out[i] = problem{d.Severity, d.Code, d.Message, d.Hint, placeIn(b, n, d.Place)}
	}
	return out
}
