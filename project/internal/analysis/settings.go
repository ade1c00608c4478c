package analysis

import (
	"regexp"
	"slices"
	"strings"

	"headwater/project/internal/manifest"
	"headwater/resolve/dialect"
	"headwater/resolve/sqlname"
	"headwater/template"
	"headwater/template/dbt"
)

// columnSetting is a setting that names a node's own columns.
type columnSetting struct {
	key string
	// under are the keys that hold the columns, where the setting is a mapping or a list of them.
	under []string
	// words are its values that are no columns.
	words []string
	// dialects are those whose adapters act on it, if not all do.
	dialects []string
}

// storageSettings bear on any table.
var storageSettings = []columnSetting{
	{key: "partition_by", under: []string{"field", "fields"}, dialects: []string{"bigquery", "spark", "databricks", "hive", "clickhouse"}},
	{key: "partitioned_by", dialects: []string{"athena"}},
	{key: "bucketed_by", dialects: []string{"athena"}},
	{key: "cluster_by", dialects: []string{"bigquery", "snowflake"}},
	{key: "clustered_by", dialects: []string{"spark", "databricks", "hive"}},
	{key: "liquid_clustered_by", dialects: []string{"databricks"}},
	{key: "zorder", dialects: []string{"databricks"}},
	{key: "sort", words: []string{"auto"}, dialects: []string{"redshift"}},
	{key: "dist", words: []string{"all", "even", "auto"}, dialects: []string{"redshift"}},
	{key: "order_by", dialects: []string{"clickhouse"}},
	{key: "primary_key", dialects: []string{"clickhouse"}},
	{key: "indexes", under: []string{"columns"}, dialects: []string{"postgres"}},
}

const unheeded = "a setting that dbt passes over here names a column that is not there"

// readSettings binds the settings that name columns, where the way in which the node is built gives them a meaning.
func (a *analysis) readSettings() {
	n := a.node
	built := n.Materialized()
	switch built {
	case "incremental":
		a.readIncrementalSettings()
	case "snapshot":
		a.readSetting(columnSetting{key: "unique_key"}, true)
		a.readSetting(columnSetting{key: "updated_at"}, true)
		a.readSetting(columnSetting{key: "check_cols", words: []string{"all"}}, n.Setting("strategy") == "check")
	}
	a.readSetting(columnSetting{key: "event_time"}, n.IsMicrobatch())
	if n.IsMicrobatch() {
		a.readParentsEventTimes()
	}
	if slices.Contains([]string{"table", "incremental", "snapshot", "materialized_view", "dynamic_table"}, built) {
		for _, s := range storageSettings {
			a.readSetting(s, a.project.Dialect.Name == dialect.Generic || slices.Contains(s.dialects, a.project.Dialect.Name))
		}
	}
	for _, written := range n.Written {
		switch written.Key {
		case manifest.ConstraintKey:
			a.readExpressions(a.setting(written.Key, n.Resource.Contract && (built == "table" || built == "incremental")), a.table, written.Piece)
		case "loaded_at_field":
			a.readExpressions(a.setting(written.Key, false), a.table, written.Piece)
		}
	}
}

func (a *analysis) setting(what string, heeded bool) reader {
	r := reader{what: what, of: a.node.Label()}
	if !heeded {
		r.doubt = unheeded
	}
	return r
}

func (a *analysis) readSetting(s columnSetting, heeded bool) {
	for _, value := range s.values(nil, a.node.Config.Get(s.key)) {
		if p := a.node.PieceOf(s.key, value); !slices.Contains(s.words, strings.ToLower(p.Text)) {
			a.readExpressions(a.setting(s.key, heeded), a.table, p)
		}
	}
}

// values adds the texts in a setting's value that name columns.
func (s columnSetting) values(found []template.Value, v template.Value) []template.Value {
	switch v := v.(type) {
	case nil, bool, int64, float64:
	case *template.List:
		for _, item := range v.Items {
			found = s.values(found, item)
		}
	case *template.Dict:
		for _, key := range s.under {
			found = s.values(found, v.Get(key))
		}
	default:
		found = append(found, v)
	}
	return found
}

// appending are the dialects whose adapters match no rows unless a strategy is chosen.
var appending = []string{"spark", "hive", "trino", "athena"}

// mergeAlias matches the names that dbt's MERGE gives the table and the new rows.
var mergeAlias = regexp.MustCompile(`(?i)\bdbt_internal_(?:dest|source)\.\W?(\w+)`)

func (a *analysis) readIncrementalSettings() {
	n := a.node
	strategy := n.Setting("incremental_strategy")
	_, uncertain := n.Config.Get("incremental_strategy").(dbt.Uncertain)
	merges := !uncertain && (strategy == "merge" || strategy == "" && slices.Contains([]string{"snowflake", "bigquery", "databricks", dialect.Generic}, a.project.Dialect.Name))
	matches := merges || !uncertain && (strategy == "delete+insert" || strategy == "" && !slices.Contains(appending, a.project.Dialect.Name))
	a.readSetting(columnSetting{key: "unique_key"}, matches)
	a.readSetting(columnSetting{key: "merge_update_columns"}, merges && n.UniqueKey() != nil)
	a.readSetting(columnSetting{key: "merge_exclude_columns"}, false)
	for _, key := range [...]string{"incremental_predicates", "predicates"} {
		for _, value := range (columnSetting{}).values(nil, n.Config.Get(key)) {
			a.readPredicate(a.setting(key, merges), n.PieceOf(key, value))
		}
	}
}

// readPredicate reads the names that a condition of a MERGE takes from either of its sides.
func (a *analysis) readPredicate(r reader, p manifest.Piece) {
	if p.Uncertain || template.HasTags(p.Text) {
		return
	}
	// Most name a column or two that are there, and hold no query.
	matches := mergeAlias.FindAllStringSubmatchIndex(p.Text, -1)
	if matches != nil && !strings.Contains(strings.ToLower(p.Text), "select") && !slices.ContainsFunc(matches, func(at []int) bool {
		return a.table.Column(sqlname.New(p.Text[at[2]:at[3]], false, a.project.Dialect)) == nil
	}) {
		for _, at := range matches {
			a.readExpressions(r, a.table, p.Part(at[2], at[3]))
		}
		return
	}
	c := a.compose()
	c.say("select 1 from ", c.relation(a.table), " dbt_internal_dest, ", c.relation(a.table), " dbt_internal_source where ")
	c.put(p)
	a.readOver(r, c.bind(), func(name string) bool {
		return slices.ContainsFunc(matches, func(at []int) bool { return p.Text[at[2]:at[3]] == name })
	})
}

// readParentsEventTimes reads the column by which dbt filters each parent of a microbatch model.
func (a *analysis) readParentsEventTimes() {
	for _, id := range a.node.Parents {
		column := ask(a, func(v *view) (p manifest.Piece) {
			if parent := v.node(id); parent != nil && parent.Config.Get("event_time") != nil {
				p = parent.PieceOf("event_time", parent.Config.Get("event_time"))
			}
			return p
		}, equal)
		r := reader{what: "event_time", of: a.labelOf(id), blamed: id}
		// A ref that is rendered is not filtered.
		if strings.Contains(a.node.Code, ".render()") {
			r.doubt = unheeded
		}
		a.readExpressions(r, a.tableOf(id), column)
	}
}
