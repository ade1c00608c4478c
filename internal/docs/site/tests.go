package site

import (
	"headwater/internal/docs/content"
	"headwater/lineage"
)

type test struct {
	Name string `json:"name"`
	ID   string `json:"id,omitempty"`
	// Description is HTML.
	Description string         `json:"description,omitempty"`
	Columns     []string       `json:"columns,omitempty"`
	Severity    string         `json:"severity,omitempty"`
	Terms       []content.Fact `json:"terms,omitempty"`
	Disabled    bool           `json:"disabled,omitempty"`
	Lacks       string         `json:"lacks,omitempty"`
	// SQL is a place in the library.
	SQL int `json:"sql,omitempty"`
	// Only a unit test has these.
	Given    []lineage.Fixture `json:"given,omitempty"`
	Expected *lineage.Fixture  `json:"expected,omitempty"`
	place
}

func (r *printer) test(t content.Test, n *lineage.Node) test {
	out := test{
		Name: t.Name, ID: t.ID, Description: r.html(t.Description), Columns: t.Columns, Severity: t.Severity, Terms: t.Terms,
		Disabled: t.Disabled, Lacks: t.Lacks, SQL: r.code.places[t.SQL], place: placeIn(r.Documentation, n, t.Place),
	}
	if t.Trial != nil {
		out.Given, out.Expected = t.Trial.Given, &t.Trial.Expected
	}
	return out
}
