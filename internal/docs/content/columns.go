package content

import (
	"slices"
	"strings"

	"headwater/internal/docs/inherit"
	"headwater/internal/report"
	"headwater/lineage"
)

// Column is a column with all that is written about it.
type Column struct {
	lineage.Column
	// Description is its own or an ancestor's, and nil if there is none. Written is what its own entry in YAML says.
	Description *inherit.Description
	Written     lineage.Notes
	// Declared is the type that YAML gives, if DataType is another.
	Declared string
	// Described are those of its fields that YAML lists, by their paths within it.
	Described []lineage.DocumentedColumn
	// Tests are the names of the generic tests that run on it, without their packages.
	Tests       []string
	Constraints []string
	Carried     []Carried
}

// listColumns needs the columns of the page's parents to be listed already.
func (docs *Documentation) listColumns(p *Page, notes inherit.Notes) {
	tests := map[string][]string{}
	for _, test := range p.Tests {
		for i := 0; i < len(test.Columns) && !test.Disabled; i++ {
			tests[test.Columns[i]] = append(tests[test.Columns[i]], test.Name[strings.LastIndexByte(test.Name, '.')+1:])
		}
	}
	for _, c := range slices.Concat(p.Node.Columns, docs.unlisted(p.Node)) {
		note := notes.At(p.Node.ID, c.Name)
		column := Column{Column: c, Description: note.Description, Tests: tests[c.Name]}
		if column.DataType = report.TypeOf(&c); note.Entry != nil {
			column.Written, column.Constraints = note.Entry.Notes, constraintsOn(p.Node.Resource, note.Entry.Name)
			switch declared := note.Entry.DataType; {
			case declared == "":
			case c.DataType == "":
				column.DataType = declared + "?"
			case !strings.EqualFold(declared, c.DataType):
				column.Declared = declared
			}
		}
		p.Columns = append(p.Columns, column)
	}
	p.placeOtherEntries()
}

// placeOtherEntries finds a home for each entry in YAML that is not a column's: it is a field's, or else a stray.
func (p *Page) placeOtherEntries() {
	if p.Node.Resource == nil || p.Node.Resource.Documented == nil {
		return
	}
	byName := map[string]*Column{}
	for i := range p.Columns {
		byName[strings.ToLower(p.Columns[i].Name)] = &p.Columns[i]
	}
	for _, entry := range p.Node.Resource.Documented {
		if byName[strings.ToLower(inherit.NameOf(p.Node, entry.Name))] != nil {
			continue
		}
		column, field, _ := strings.Cut(entry.Name, ".")
		if c := byName[strings.ToLower(column)]; c != nil {
			entry.Name = field
			c.Described = append(c.Described, entry)
		} else {
			p.Strays = append(p.Strays, entry)
		}
	}
}

// unlisted gives the columns that an open node is known to have but does not
// list: those that a star passes on from a parent, and those that YAML names.
func (docs *Documentation) unlisted(n *lineage.Node) []lineage.Column {
	if !n.Open {
		return nil
	}
	const listed = -1
	var columns []lineage.Column
	places := map[string]int{}
	for _, c := range n.Columns {
		places[strings.ToLower(c.Name)] = listed
	}
	add := func(name string, inputs ...lineage.Edge) {
		if at, known := places[strings.ToLower(name)]; !known {
			places[strings.ToLower(name)] = len(columns)
			columns = append(columns, lineage.Column{Name: name, Inputs: inputs, Inferred: true})
		} else if at != listed {
			columns[at].Inputs = append(columns[at].Inputs, inputs...)
		}
	}
	if n.Resource != nil {
		for _, entry := range n.Resource.Documented {
			if column, _, isField := strings.Cut(entry.Name, "."); !isField || n.Column(column) == nil {
				add(inherit.NameOf(n, entry.Name))
			}
		}
	}
	for _, star := range n.OpenStars {
		if parent := docs.byID[star.Node]; parent != nil && star.Column == "" {
			for _, c := range parent.Columns {
				if edge, passes := star.Edge(c.Name); passes {
					add(c.Name, edge)
				}
			}
		}
	}
	return columns
}
