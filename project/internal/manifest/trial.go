package manifest

import (
	"encoding/csv"
	"slices"
	"strings"

	"headwater/lineage"
	"headwater/template"
	"headwater/template/dbt"
)

// trialOf gives a unit test's rows, as they are written.
func (l *loader) trialOf(n *Node) *lineage.Trial {
	trial := &lineage.Trial{Expected: l.shownFixture(n.about.under("expect"))}
	trial.Overrides, _ = dbt.Plain(n.about.Get("overrides")).(map[string]any)
	for _, given := range n.about.list("given") {
		trial.Given = append(trial.Given, l.shownFixture(given))
	}
	return trial
}

func (l *loader) shownFixture(e *entry) lineage.Fixture {
	f := lineage.Fixture{Input: dbt.Shown(e.Get("input"))}
	text, _ := e.Get("rows").(string)
	if file := l.fixtureFile(e); file != nil {
		text = file.written
	}
	switch asText(e.Get("format")) {
	case "sql":
		f.SQL = strings.TrimSpace(text)
	case "csv":
		reader := csv.NewReader(strings.NewReader(text))
		reader.FieldsPerRecord, reader.LazyQuotes = -1, true
		// With those settings, any text can be read.
		if records, _ := reader.ReadAll(); len(records) > 0 {
			f.Columns, f.Rows = records[0], records[1:]
		}
	default:
		f.Columns, f.Rows = tabulate(e.list("rows"))
	}
	return f
}

// tabulate lays mappings out as a table. A row may leave out any column.
func tabulate(mappings []*entry) (columns []string, rows [][]string) {
	for _, mapping := range mappings {
		row := make([]string, len(columns))
		for key, value := range mapping.All() {
			at := slices.Index(columns, template.Str(key))
			if at < 0 {
				at, columns, row = len(columns), append(columns, template.Str(key)), append(row, "")
			}
			switch row[at] = dbt.Shown(value); value {
			case nil:
				row[at] = "null"
			case true, false:
				row[at] = strings.ToLower(row[at])
			}
		}
		rows = append(rows, row)
	}
	return columns, rows
}
