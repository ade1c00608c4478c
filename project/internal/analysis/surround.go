package analysis

import (
	"strings"

	"headwater/lineage"
	"headwater/resolve"
	"headwater/resolve/dialect"
)

// surround tells a node's SQL of the statement that dbt runs it in.
func (a *analysis) surround(text *resolve.Text, b *build) {
	n := a.node
	text.Header, text.Counted = a.headerOf(b).SQL, n.Kind == lineage.Test
	mayBeBigQuery := a.project.Dialect.Name == "bigquery" || a.project.Dialect.Name == dialect.Generic
	if mayBeBigQuery && n.Materialized() == "incremental" && strings.Contains(text.SQL, maxPartition) {
		text.Variables = append(text.Variables, maxPartition)
	}
	if n.Materialized() == "table_function" {
		for _, parameter := range n.SettingList("parameters") {
			// A type or a default may follow the name.
			name, _, _ := strings.Cut(strings.TrimSpace(strings.Replace(parameter, ":=", " ", 1)), " ")
			text.Variables = append(text.Variables, strings.Trim(name, `"`))
		}
	}
}

// maxPartition is the variable that dbt-bigquery declares for a model that mentions it.
const maxPartition = "_dbt_max_partition"
