package manifest

import (
	"cmp"
	"slices"
	"strings"

	"headwater/lineage"
	"headwater/template"
	"headwater/template/dbt"
)

// merged are the settings whose mappings add to those of a weaker level, instead of replacing them.
var merged = setOf("meta", "column_types", "quoting", "docs", "contract", "grants", "snapshot_meta_column_names")

// hookKeys are the settings that hold SQL to run around a node.
var hookKeys = []string{"pre-hook", "post-hook"}

// kindConfig gives each kind's keys in dbt_project.yml, and how it is built by default.
var kindConfig = map[lineage.Kind]struct {
	keys         []string
	materialized string
}{
	lineage.Model:    {[]string{"models"}, "view"},
	lineage.Seed:     {[]string{"seeds"}, "seed"},
	lineage.Snapshot: {[]string{"snapshots"}, "snapshot"},
	lineage.Test:     {[]string{"data_tests", "tests"}, "test"},
	lineage.Analysis: {[]string{"analyses"}, "view"},
	lineage.Source:   {[]string{"sources"}, ""},
	lineage.Exposure: {[]string{"exposures"}, ""},

	lineage.SemanticModel: {[]string{"semantic-models"}, ""},
	lineage.Metric:        {[]string{"metrics"}, ""},
	lineage.SavedQuery:    {[]string{"saved-queries"}, ""},
	lineage.UnitTest:      {[]string{"unit_tests"}, ""},
	lineage.Function:      {[]string{"functions"}, "function"},
}

// settingAliases gives, by adapter, the other names that it takes for settings.
var settingAliases = map[string]map[string]string{
	"bigquery":   {"project": "database", "dataset": "schema", "target_project": "target_database", "target_dataset": "target_schema"},
	"databricks": {"catalog": "database", "target_catalog": "target_database"},
	"athena":     {"catalog": "database"},
	"trino":      {"catalog": "database"},
	"postgres":   {"dbname": "database"},
	"redshift":   {"dbname": "database"},
	"oracle":     {"dbname": "database"},
}

// configure works out a node's config. From weakest to strongest it comes from
// its own project's file, the given levels, and for a package the root project's file.
func (l *loader) configure(n *Node, levels ...*template.Dict) {
	size := 2
	for _, level := range levels {
		size += level.Len()
	}
	config := template.NewDictOfSize(max(size, n.Config.Len()+size-2))
	config.Set("enabled", true)
	if materialized := kindConfig[n.Kind].materialized; materialized != "" {
		config.Set("materialized", materialized)
	}
	aliases := settingAliases[l.Adapter]
	applyFolders(config, l.folderConfig(n.home.name), n, aliases)
	for _, level := range levels {
		applyConfig(config, level, aliases)
	}
	if n.home.name != l.Name {
		applyFolders(config, l.folderConfig(l.Name), n, aliases)
	}
	enabled := config.Get("enabled")
	n.enabledAs = enabled
	if _, n.Tentative = enabled.(dbt.Uncertain); !n.Tentative {
		config.Set("enabled", dbt.IsTrue(enabled))
	}
	n.Config = config
}

func (n *Node) isEnabled() bool { return n.Tentative || n.Config.Get("enabled") == true }

// applyFolders applies a project's settings for each folder on the way to a node.
func applyFolders(config, folders *template.Dict, n *Node, aliases map[string]string) {
	level := asDict(first(folders, kindConfig[n.Kind].keys...))
	for depth := 0; level != nil; depth++ {
		for key, value := range level.All() {
			name, marked := strings.CutPrefix(template.Str(key), "+")
			if _, isFolder := value.(*template.Dict); marked || !isFolder && value != nil {
				name = strings.TrimSpace(name)
				applySetting(config, cmp.Or(aliases[name], name), value)
			}
		}
		if depth == len(n.FQN) {
			break
		}
		level = asDict(level.Get(n.FQN[depth]))
	}
}

func applyConfig(config, level *template.Dict, aliases map[string]string) {
	for key, value := range level.All() {
		name := template.Str(key)
		applySetting(config, cmp.Or(aliases[name], name), value)
	}
}

// applySetting sets one key. It never changes a value in place, as nodes share them.
func applySetting(config *template.Dict, key string, value template.Value) {
	if key == "pre_hook" || key == "post_hook" {
		key = strings.Replace(key, "_", "-", 1)
	}
	switch {
	case key == "tags":
		value = template.NewList(template.NewSet(slices.Concat(asList(config.Get(key)), asList(value))...).Iterate()...)
	case slices.Contains(hookKeys, key):
		value = template.NewList(slices.Concat(asList(config.Get(key)), asList(value))...)
	case merged[key] && asDict(config.Get(key)) != nil:
		combined := asDict(config.Get(key)).Copy()
		combined.Update(asDict(value))
		value = combined
	}
	config.Set(key, value)
}

// Hook is SQL that runs before or after something.
type Hook struct {
	// Key is the setting that holds it, such as post-hook.
	Key string
	SQL template.Value
}

var allHookKeys = slices.Concat(hookKeys, runHookKeys)

// Hooks lists those of the node, in the order in which they run.
func (n *Node) Hooks() (hooks []Hook) {
	for _, key := range allHookKeys {
		for _, hook := range asList(n.Config.Get(key)) {
			if dict := asDict(hook); dict != nil {
				hook = dict.Get("sql")
			}
			hooks = append(hooks, Hook{key, hook})
		}
	}
	return hooks
}

// Text is the hook's template.
func (h Hook) Text() string { return asText(h.SQL) }

// Setting gives one of the node's settings as text.
func (n *Node) Setting(keys ...string) string {
	var value template.Value = n.Config
	for _, key := range keys {
		value = asDict(value).Get(key)
	}
	return asText(value)
}
