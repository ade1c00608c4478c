package evidence

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestFind(t *testing.T) {
	const (
		snowflake = "shop:\n  target: dev\n\n  outputs:\n    dev:\n      type: snowflake\n"
		several   = "shop:\n  outputs:\n    a: {type: bigquery}\n    b: {type: 'postgres'}\n    c: {type: redshift}\n"
	)
	tests := map[string]struct {
		// files start from the top of the repository, in which the project is dbt.
		files map[string]string
		want  Finding
	}{
		"nothing": {},
		"a profile in a folder": {
			map[string]string{"dbt/ci/profiles.yml": "other:\n  outputs: {a: {type: duckdb}}\n" + snowflake + "last:\n  outputs: {a: {type: trino}}\n"},
			Finding{"snowflake", "ci/profiles.yml", false},
		},
		"a sample that is no YAML, saved on Windows": {
			map[string]string{".github/profiles.yml.example": "\uFEFF" + strings.ReplaceAll(snowflake+"      user: <you>: {\n", "\n", "\r\n")},
			Finding{"snowflake", "../.github/profiles.yml.example", false},
		},
		"the profile of another project":    {files: map[string]string{"ci/profiles.yml": strings.Replace(snowflake, "shop", "workshop", 1)}},
		"a profile of an installed package": {files: map[string]string{"dbt/dbt_packages/a/profiles.yml": snowflake}},
		"a profile with several adapters":   {files: map[string]string{"ci/profiles.yml": several}},
		"requirements choose among those": {
			map[string]string{"ci/profiles.yml": several, "pyproject.toml": `dependencies = ["dbt-core", "dbt_bigquery>=1.8"]`},
			Finding{"bigquery", "../ci/profiles.yml and ../pyproject.toml", false},
		},
		"frozen requirements": {
			map[string]string{"dbt/requirements.txt": "dbt-adapters==1\ndbt-postgres==1.9\ndbt-redshift==1.9\n# dbt-duckdb\n"},
			Finding{"redshift", "requirements.txt", false},
		},
		"the nearest requirements": {
			map[string]string{"dbt/Pipfile": `dbt-sqlserver = "*"`, "requirements.txt": "dbt-duckdb"},
			Finding{"sqlserver", "Pipfile", false},
		},
		"an adapter with no dialect": {files: map[string]string{"requirements.txt": "dbt-teradata\ndbt-duckdb"}},
		"evidence that disagrees":    {files: map[string]string{"requirements.txt": "dbt-duckdb", "dbt/.sqlfluff": "[sqlfluff]\ndialect = snowflake"}},
		"SQLFluff":                   {map[string]string{"dbt/.sqlfluff": "[sqlfluff]\ndialect = tsql"}, Finding{"sqlserver", ".sqlfluff", false}},
		"SQLFluff may mean an heir":  {map[string]string{"dbt/.sqlfluff": "[sqlfluff]\ndialect = sparksql"}, Finding{"spark", ".sqlfluff", true}},
		"SQLFluff's default":         {files: map[string]string{"dbt/.sqlfluff": "[sqlfluff]\ndialect = ansi"}},
		"folder config": {
			map[string]string{"dbt/dbt_project.yml": "vars:\n  transient: 1\nmodels:\n  +file_format: delta\n  # +unlogged: true\n"},
			Finding{"spark", "file_format in dbt_project.yml", true},
		},
		"config of an heir": {
			map[string]string{"dbt/dbt_project.yml": "models:\n  +file_format: delta\n", "dbt/models/a.sql": "{{ config(zorder='a') }}"},
			Finding{"databricks", "file_format in dbt_project.yml and zorder in models/a.sql", true},
		},
		"a partition": {
			map[string]string{"dbt/models/a.sql": `{{ config(partition_by={"field": "a", "data_type": "date"}) }} select transient = 1`},
			Finding{"bigquery", "partition_by in models/a.sql", true},
		},
		"an engine":              {map[string]string{"dbt/models/a.sql": "{{ config(engine='MergeTree()') }}"}, Finding{"clickhouse", "MergeTree in models/a.sql", true}},
		"the user's own keys":    {files: map[string]string{"dbt/models/a.sql": "{{ config(meta={'table_type': 'fact'}, granularity='day') }}"}},
		"the user's own, nested": {files: map[string]string{"dbt/dbt_project.yml": "models:\n  +meta:\n    file_format: csv\n  transient:\n    +tags: a\n"}},
		"config of two adapters": {files: map[string]string{"dbt/models/a.sql": "{{ config(file_format='delta', view_security='invoker') }}"}},
		"a function": {
			map[string]string{"dbt/models/a.sql": "select 1 - SAFE_DIVIDE(a, b) -- div0(a, b)"},
			Finding{"bigquery", "safe_divide in models/a.sql", true},
		},
		"functions of two adapters": {files: map[string]string{"dbt/models/a.sql": "select safe_divide(a, b), div0(a, b)"}},
		"macros, strings and the user's functions": {
			files: map[string]string{"dbt/models/a.sql": "select {{ safe_cast('a', 'int') }}, 'div0(a)', lib.safe_divide(a, b) /* div0(a) */"},
		},
		"config and a function disagree": {files: map[string]string{"dbt/models/a.sql": "{{ config(transient=true) }} select safe_divide(a, b)"}},
		"a cast that BigQuery lacks": {
			map[string]string{"dbt/models/a.sql": "{{ config(hours_to_expiration=1) }} select a::text", "dbt/models/b.sql": "select jsonb_agg(a)"},
			Finding{"postgres", "jsonb_agg in models/b.sql", true},
		},
		"a portable package": {files: map[string]string{"dbt/models/a.sql": "{{ config(file_format='delta') }}", "dbt/models/b.sql": "{% if target.type == 'x' %}{% endif %}"}},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			top := t.TempDir()
			for path, text := range test.files {
				path = filepath.Join(top, path)
				if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
					t.Fatal(err)
				}
				if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			models, _ := filepath.Glob(filepath.Join(top, "dbt/models/*"))
			got := Find(Project{
				Root: filepath.Join(top, "dbt"), Top: top, Profile: "shop", Settings: test.files["dbt/dbt_project.yml"],
				Models: func() []string { return models },
			})
			if got != test.want {
				t.Errorf("got %+v, want %+v", got, test.want)
			}
		})
	}
}
