package evidence

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"headwater/template"
	"headwater/template/yamlvalue"
)

// ownConfig lists the config that only one adapter has, and its heirs. What projects often copy
// from one warehouse to another, such as Redshift's dist and sort, is left out.
var ownConfig = map[string]string{
	"snowflake":  "snowflake_warehouse transient copy_grants query_tag automatic_clustering target_lag dynamic_table",
	"bigquery":   "require_partition_filter partition_expiration_days hours_to_expiration kms_key_name grant_access_to copy_partitions partition_by",
	"redshift":   "sort_type bind",
	"spark":      "file_format location_root tblproperties",
	"databricks": "liquid_clustered_by zorder databricks_tags databricks_compute streaming_table",
	"athena":     "s3_data_dir s3_data_naming s3_tmp_table_dir bucketed_by lf_tags_config",
	"trino":      "view_security on_table_exists",
	"clickhouse": "MergeTree ReplacingMergeTree SummingMergeTree AggregatingMergeTree sharding_key",
	"postgres":   "unlogged",
	"sqlserver":  "as_columnstore",
	"oracle":     "table_compression_clause",
}

var owners = ownersOf(ownConfig)

// ownersOf gives the adapter that has each of the words.
func ownersOf(lists map[string]string) map[string]string {
	owners := map[string]string{}
	for adapter, words := range lists {
		for word := range strings.FieldsSeq(words) {
			owners[word] = adapter
		}
	}
	return owners
}

// portable stands among the words of a project that asks which adapter it runs on. Its config is then for several.
const portable = "target.type"

var (
	// configWord matches a key, or the value of one that names a materialization or an engine.
	configWord = regexp.MustCompile(`(?:materialized|engine)["']?\s*[:=]\s*["']?(\w+)|(\w+)["']?\s*[:=]`)
	// ownKeys matches the mappings whose keys are the user's.
	ownKeys = regexp.MustCompile(`(meta|column_types)["']?\s*[:=]\s*\{[^}]*`)
)

// WordsInModel gives the words of a model's file that bear on the adapter.
func WordsInModel(text string) []string {
	if strings.Contains(text, portable) {
		return []string{portable}
	}
	_, call, _ := strings.Cut(text, "config(")
	call, _, _ = strings.Cut(call, "}}")
	return append(wordsIn(call), callsIn(text)...)
}

func wordsIn(config string) (words []string) {
	for _, match := range configWord.FindAllStringSubmatch(ownKeys.ReplaceAllString(config, ""), -1) {
		word := match[1] + match[2]
		// Several adapters have partition_by, but only BigQuery's has these parts.
		if (word == "granularity" || word == "data_type") && strings.Contains(config, "partition_by") {
			word = "partition_by"
		} else if word == "partition_by" {
			continue
		}
		if owners[word] != "" {
			words = append(words, word)
		}
	}
	return words
}

// wordsInFolder gives those of a folder's entry in dbt_project.yml, and of the folders below it.
func wordsInFolder(entry template.Value) (words []string) {
	folder, _ := entry.(*template.Dict)
	for key, value := range folder.All() {
		name, isConfig := strings.CutPrefix(template.Str(key), "+")
		_, isMapping := value.(*template.Dict)
		switch {
		case name == "meta" || name == "vars" || name == "column_types":
		case isMapping && !isConfig && name != "partition_by":
			words = append(words, wordsInFolder(value)...)
		default:
			words = append(words, wordsIn(name+": "+template.Repr(value))...)
		}
	}
	return words
}

// inModels gives a clue for each adapter whose config the project has, or whose functions its models call.
func (p Project) inModels() (clues []clue) {
	if strings.Contains(p.Settings, portable) {
		return nil
	}
	hasColonCast := false
	note := func(words []string, file string) {
		for _, word := range words {
			owner := cmp.Or(owners[word], functionOwners[word])
			if word == colonCast {
				hasColonCast = true
			} else if !slices.ContainsFunc(clues, func(c clue) bool { return c.adapters[0] == owner }) {
				clues = append(clues, clue{withHeirs(owner), word + " in " + file})
			}
		}
	}
	if document, err := yamlvalue.Parse(p.Settings); err == nil {
		top, _ := document.Value.(*template.Dict)
		for _, section := range []string{"models", "seeds", "snapshots"} {
			note(wordsInFolder(top.Get(section)), "dbt_project.yml")
		}
	}
	for _, disk := range p.Models() {
		text, _ := p.Files.Read(disk)
		words := WordsInModel(text)
		if slices.Contains(words, portable) {
			return nil
		}
		note(words, p.shown(disk))
	}
	if hasColonCast {
		// BigQuery has no such cast, so its config was copied, or is left from a move.
		clues = slices.DeleteFunc(clues, func(c clue) bool { return c.adapters[0] == "bigquery" })
	}
	return clues
}
