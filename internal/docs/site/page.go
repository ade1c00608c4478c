package site

import (
	"net/url"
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
	// Each Description is HTML. All else is text.
	Description string           `json:"description,omitempty"`
	Caveats     []content.Caveat `json:"caveats,omitempty"`
	Facts       []content.Fact   `json:"facts,omitempty"`
	Marks       []content.Mark   `json:"marks,omitempty"`
	// Feed is the source of a source's table, if that has a description.
	Feed     *entry         `json:"feed,omitempty"`
	Config   []content.Fact `json:"config,omitempty"`
	Columns  []column       `json:"columns,omitempty"`
	Strays   []entry        `json:"strays,omitempty"`
	Tests    []test         `json:"tests,omitempty"`
	Joins    []join         `json:"joins,omitempty"`
	Problems []problem      `json:"problems,omitempty"`
	Flow     *flow          `json:"flow,omitempty"`
	codeRefs
}

// entry is something that is described, and has no slot.
type entry struct {
	Name        string         `json:"name"`
	Type        string         `json:"type,omitempty"`
	Description string         `json:"description,omitempty"`
	Marks       []content.Mark `json:"marks,omitempty"`
}

type column struct {
	Type        string `json:"type,omitempty"`
	Declared    string `json:"declared,omitempty"`
	Inferred    bool   `json:"inferred,omitempty"`
	Description string `json:"description,omitempty"`
	// From is set where the description is an ancestor's.
	From        *origin        `json:"from,omitempty"`
	Marks       []content.Mark `json:"marks,omitempty"`
	Carried     []carried      `json:"carried,omitempty"`
	Fields      []entry        `json:"fields,omitempty"`
	Tests       []string       `json:"tests,omitempty"`
	Constraints []string       `json:"constraints,omitempty"`
	// Definitions are the first few, and More counts the rest.
	Definitions []definition `json:"definitions,omitempty"`
	More        int          `json:"more,omitempty"`
}

// origin is an ancestor of a column. It has a Label instead of a Slot if it is outside the selection.
type origin struct {
	Slot   int    `json:"slot,omitempty"`
	Label  string `json:"label,omitempty"`
	Field  string `json:"field,omitempty"`
	Unsure bool   `json:"unsure,omitempty"`
}

// place has a Line only where that is a line of the source that the page shows.
type place struct {
	Where string `json:"where,omitempty"`
	Line  int    `json:"line,omitempty"`
}

type definition struct {
	SQL string `json:"sql"`
	// Rendered is its line in the rendered SQL, if the page has that.
	Rendered int `json:"rendered,omitempty"`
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

// pagesOf gives the addresses that route.js reads.
func pagesOf(docs *content.Documentation) prose.Pages {
	return func(id string) string {
		if p := docs.Page(id); p != nil {
			return "#/" + url.QueryEscape(p.ID)
		} else if id == "" {
			return "#/"
		}
		return ""
	}
}

func (r *printer) html(description string) string {
	html, done := r.rendered[description]
	if !done {
		html = pagesOf(r.Documentation).HTML(description)
		r.rendered[description] = html
	}
	return html
}

func (r *printer) page(p *content.Page) any {
	n := p.Node
	out := page{
		Description: r.html(p.Description), Caveats: p.Caveats, Facts: r.Facts(p), Marks: content.MarksIn(p.Notes), Config: p.Config(),
		Columns: mapped(p.Columns, func(c content.Column) column { return r.column(c, p) }),
		Tests:   mapped(p.Tests, func(t content.Test) test { return r.test(t, n) }),
		Strays:  mapped(p.Strays, r.entry), Joins: mapped(n.Joins, r.join),
		Problems: problems(r.Documentation, p.Diagnostics, n), Flow: r.flow(p), codeRefs: r.code.refs(p),
	}
	if source := p.Source(); source.Description != "" {
		out.Feed = &entry{Name: source.Name, Description: r.html(source.Description)}
	}
	return out
}

func (r *printer) entry(e lineage.DocumentedColumn) entry {
	return entry{e.Name, e.DataType, r.html(e.Description), content.MarksIn(e.Notes)}
}

func (r *printer) column(c content.Column, p *content.Page) column {
	out := column{
		Type: c.DataType, Declared: c.Declared, Inferred: c.Inferred, Marks: content.MarksIn(c.Written), Fields: mapped(c.Described, r.entry),
		Carried: mapped(c.Carried, func(mark content.Carried) carried { return carried{mark.Name, mapped(mark.From, r.ancestor)} }),
		Tests:   c.Tests, Constraints: c.Constraints, More: max(len(c.Definitions)-mostDefinitions, 0),
	}
	if d := c.Description; d != nil {
		if out.Description = r.html(d.Text); d.Origin.Node != p.Node.ID {
			out.From = new(r.origin(d.Origin))
		}
	}
	for _, d := range c.Definitions[:len(c.Definitions)-out.More] {
		shown := definition{SQL: r.Squeeze(p, abridged(d.SQL)), place: placeIn(r.Documentation, p.Node, d.Place)}
		if renderedSQL(p) != "" {
			shown.Rendered = p.SQL.LineOf(d)
		}
		out.Definitions = append(out.Definitions, shown)
	}
	return out
}

func abridged(sql string) string {
	if len(sql) > longestDefinition {
		return strings.ToValidUTF8(sql[:longestDefinition], "") + " …"
	}
	return sql
}

func (r *printer) origin(id lineage.ColumnID) origin {
	if slot, listed := r.numbers.slot(id); listed {
		return origin{Slot: slot}
	}
	return origin{Label: r.Label(id)}
}

func placeIn(b *content.Documentation, n *lineage.Node, at lineage.Place) place {
	if n != nil && n.Source != "" && at.Path == n.Path {
		return place{b.Where(at), at.Line}
	}
	return place{Where: b.Where(at)}
}

func problems(b *content.Documentation, diagnostics []lineage.Diagnostic, n *lineage.Node) []problem {
	return mapped(diagnostics, func(d lineage.Diagnostic) problem {
		return problem{d.Severity, d.Code, d.Message, d.Hint, placeIn(b, n, d.Place)}
	})
}

// mapped gives an empty list, which JSON tells from none, for no items.
func mapped[T, U any](items []T, convert func(T) U) []U {
	out := make([]U, len(items))
	for i, item := range items {
		out[i] = convert(item)
	}
	return out
}
