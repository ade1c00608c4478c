package check

import (
	"fmt"
	"slices"
	"strings"

	"headwater/lineage"
)

// pseudoColumns can be read from a warehouse's table though it does not list them.
var pseudoColumns = []string{"_partitiontime", "_partitiondate", "_table_suffix", "_file_name", "_metadata", "rowid", "ctid"}

// lacks reports whether a node certainly has no column of this name.
func (c *checker) lacks(n *lineage.Node, name string) bool {
	if n.Open {
		return false
	}
	if c.columns[n] == nil {
		c.columns[n] = n.ColumnFinder()
	}
	return c.columns[n](name) == nil && !slices.Contains(pseudoColumns, strings.ToLower(name))
}

func (c *checker) testedColumns(test *lineage.Node) {
	target := c.graph.Node(test.Resource.Test.Target)
	for _, tested := range test.Resource.Test.Columns {
		if n := c.graph.Node(tested.Node); n != nil && c.lacks(n, tested.Name) {
			// The fault is the target's, so that two tests of one column make one error.
			d := c.report(lineage.CodeUnknownColumn, target, tested.Name, tested.Place,
				"a test names the column %q, which %s does not have", tested.Name, n.Name)
			d.Hint = didYouMean(tested.Name, undocumentedFirst(n))
			if mayOnlyWarn(test.Resource) {
				d.Severity = lineage.Warning
			} else if tested.MayBeKept {
				d.AllowForKept()
			}
		}
	}
}

// mayOnlyWarn reports whether dbt might get past a test whose column is missing. A query
// that selects the column fails at any severity, but a custom test may only ask if it exists.
func mayOnlyWarn(test *lineage.Resource) bool {
	return !test.Test.IsPlain() && strings.EqualFold(fmt.Sprint(test.Config["severity"]), "warn")
}

// documented gives what YAML says of each of a node's columns, by its name in lower case.
func documented(n *lineage.Node) map[string]lineage.DocumentedColumn {
	if n.Resource == nil {
		return nil
	}
	columns := make(map[string]lineage.DocumentedColumn, len(n.Resource.Documented))
	for _, entry := range n.Resource.Documented {
		name := strings.ToLower(columnOf(n, entry))
		if _, listed := columns[name]; !listed || strings.EqualFold(entry.Name, name) {
			columns[name] = entry
		}
	}
	return columns
}

// columnOf gives the column that an entry is about, which for a struct's field is the struct.
func columnOf(n *lineage.Node, entry lineage.DocumentedColumn) string {
	name := strings.Trim(strings.TrimSpace(entry.Name), "\"`[]")
	if top, _, nested := strings.Cut(name, "."); nested && n.Column(name) == nil {
		return strings.Trim(top, "\"`[]")
	}
	return name
}

// undocumentedFirst lists the columns that a stale name may have become: those with no entry, or else all.
func undocumentedFirst(n *lineage.Node) []string {
	entries := documented(n)
	var all, undocumented []string
	for _, column := range n.Columns {
		all = append(all, column.Name)
		if _, listed := entries[strings.ToLower(column.Name)]; !listed {
			undocumented = append(undocumented, column.Name)
		}
	}
	if undocumented != nil {
		return undocumented
	}
	return all
}

func (c *checker) documentedColumns(n *lineage.Node) {
	if n.Open || n.Kind.IsTest() || n.Kind.IsSemantic() {
		return
	}
	contract := n.Kind == lineage.Model && n.Resource.Contract && n.Materialized() != "ephemeral"
	for _, entry := range n.Resource.Documented {
		name := columnOf(n, entry)
		if !c.lacks(n, name) {
			continue
		}
		var d *lineage.Diagnostic
		if contract {
			d = c.report(lineage.CodeUnknownColumn, n, name, entry.Place, "the contract names the column %q, which %s does not have", name, n.Name)
		} else {
			d = c.report(CodeStaleDoc, n, name, entry.Place, "the column %q is documented, but %s does not have it", name, n.Name)
		}
		d.Hint = didYouMean(name, undocumentedFirst(n))
	}
	if contract {
		c.uncontractedColumns(n)
	}
}

func (c *checker) uncontractedColumns(n *lineage.Node) {
	entries := documented(n)
	for _, column := range n.Columns {
		if _, listed := entries[strings.ToLower(column.Name)]; !listed {
			c.report(CodeContract, n, column.Name, n.Resource.Properties,
				"%s has the column %q, which its enforced contract lacks", n.Name, column.Name,
			).Hint = "list it under columns, with its data_type"
		}
	}
}
