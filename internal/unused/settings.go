package unused

import (
	"maps"
	"slices"
	"strings"

	"headwater/lineage"
)

var (
	// idleSettings name no column that dbt or the warehouse would miss.
	idleSettings = []string{
		"meta", "tags", "docs", "labels", "grants", "group", "access", "database", "schema", "alias", "materialized", "column_types",
		"incremental_strategy", "on_schema_change", "file_format", "batch_size",
	}
	// statementSettings hold SQL that may read any table.
	statementSettings = []string{"pre-hook", "post-hook", "sql_header"}
)

// settingsOf gives the texts in a node's config and YAML: those that are about its own table, and those that may name any.
func settingsOf(n *lineage.Node) (own, outward []string) {
	if n.Resource == nil || n.Kind.IsTest() {
		return nil, nil
	}
	for key, value := range n.Resource.Config {
		if slices.Contains(statementSettings, key) {
			outward = appendTexts(outward, value)
		} else if !slices.Contains(idleSettings, key) {
			own = appendTexts(own, value)
		}
	}
	for key, value := range n.Resource.Stated {
		if strings.HasPrefix(key, "constraints") {
			outward = appendTexts(outward, value)
		}
	}
	if source := n.Resource.Source; source != nil {
		own = append(own, source.LoadedAt, source.Filter)
	}
	return own, outward
}

func appendTexts(texts []string, value any) []string {
	switch value := value.(type) {
	case string:
		return append(texts, value)
	case map[string]any:
		return appendTexts(texts, slices.Collect(maps.Values(value)))
	case []any:
		for _, item := range value {
			texts = appendTexts(texts, item)
		}
	}
	return texts
}

// addSettingsReads doubts the columns that a node's settings name. Lineage has only those that this warehouse is known to heed.
func (x *needs) addSettingsReads(n *lineage.Node) {
	own, outward := settingsOf(n)
	why, words := "a setting of "+n.Name+" names it", map[string]bool{}
	note := func(texts []string) {
		for _, word := range wordsIn(strings.ToLower(strings.Join(texts, " "))) {
			words[word] = true
		}
	}
	note(outward)
	for _, id := range n.Parents() {
		if parent := x.graph.Node(id); parent != nil {
			x.addNamed(parent, words, why)
		}
	}
	note(own)
	x.addNamed(n, words, why)
}

// isTimeSpine reports whether the semantic layer takes its calendar from a model.
func isTimeSpine(n *lineage.Node) bool {
	return n.Kind == lineage.Model && (n.Resource.Stated["time_spine"] != nil || n.Name == "metricflow_time_spine")
}
