package manifest

import (
	"regexp"

	"headwater/lineage"
)

// This file finds what dbt refuses in a seed.

func (l *loader) checkSeed(n *Node) {
	for _, hook := range n.Hooks() {
		if references := l.env.References(hook.Text(), &n.Node, l); len(references) > 0 {
			l.refuse(n, hook.Key, n.PieceOf(hook.Key, hook.SQL).Place, "a seed can depend on nothing, and its %s calls %s", hook.Key, references[0])
		}
	}
	if n.Seed != nil && n.Materialized() == "seed" {
		l.checkRows(n)
	}
}

var (
	numberType = regexp.MustCompile(`(?i)^\s*(?:(?:big|small)?int(?:eger|64)?|numeric|decimal|number|float(?:64)?|double(?: precision)?)\s*(?:\(|$)`)
	// strictLoaders are the adapters whose warehouses refuse a word in a column of numbers.
	strictLoaders = setOf("postgres", "redshift", "duckdb", "snowflake", "bigquery")
)

func (l *loader) checkRows(n *Node) {
	var numeric []int
	for i, name := range n.Seed.Header {
		if strictLoaders[l.Adapter] && numberType.MatchString(n.Setting("column_types", name)) && !l.env.Overrides("load_csv_rows") {
			numeric = append(numeric, i)
		}
	}
	fault := n.Seed.file.FirstFault(numeric)
	if fault == nil {
		return
	}
	if place := (lineage.Place{Path: n.Place.Path, Line: fault.Line}); fault.Column < 0 {
		l.refuse(n, "row", place, "this row has more values than the header has names").Hint = "put quotes around a value that holds the delimiter"
	} else {
		name := n.Seed.Header[fault.Column]
		l.refuse(n, name, place, "column_types makes %s a number, and this row's value is none", name).Code = lineage.CodeTypeMismatch
	}
}
