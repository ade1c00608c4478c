package project_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"headwater/lineage"
	"headwater/project"
	"headwater/resolve/dialect"
)

// macroExpressions are calls that give one expression, and the columns of t that it reads.
var macroExpressions = map[string]string{
	"dbt.cast('a', dbt.type_string())":                        "a",
	"dbt.cast('a', dbt.type_timestamp())":                     "a",
	"dbt.cast('a', dbt.type_numeric())":                       "a",
	"dbt.cast('a', dbt.type_float())":                         "a",
	"dbt.cast('a', dbt.type_boolean())":                       "a",
	"dbt.cast('a', dbt.type_bigint())":                        "a",
	"dbt.safe_cast('a', dbt.type_int())":                      "a",
	"dbt.cast_bool_to_text('a')":                              "a",
	"dbt.concat(['a', 'b'])":                                  "a b",
	"dbt.hash('a')":                                           "a",
	"dbt.length('a')":                                         "a",
	"dbt.position('a', 'b')":                                  "a b",
	`dbt.replace('a', "'b'", "'c'")`:                          "a",
	"dbt.right('a', 'b')":                                     "a b",
	"dbt.split_part('a', 'b', -1)":                            "a b",
	`dbt.string_literal(dbt.escape_single_quotes("a's b"))`:   "",
	"'case when ' ~ dbt.equals('a', 'b') ~ ' then 1 end'":     "a b",
	"dbt.any_value('a')":                                      "a",
	"dbt.bool_or('a > 1')":                                    "a",
	"dbt.listagg('a')":                                        "a",
	"dbt.listagg('a', order_by_clause='order by a')":          "a",
	"dbt.listagg('a', \"'-'\", 'order by a', 2)":              "a",
	"dbt.array_construct(['a', 'b'])":                         "a b",
	"dbt.array_construct()":                                   "",
	"dbt.array_append('a', 'b')":                              "a b",
	"dbt.array_concat('a', 'b')":                              "a b",
	"dbt.dateadd('day', 'a', 'b')":                            "a b",
	"dbt.datediff('a', 'b', 'month')":                         "a b",
	"dbt.datediff('a', 'b', 'hour')":                          "a b",
	"dbt.date_trunc('week', 'a')":                             "a",
	"dbt.last_day('a', 'quarter')":                            "a",
	"dbt.date(2024, 2, 29)":                                   "",
	"dbt.current_timestamp_in_utc_backcompat()":               "",
	"dbt.snapshot_get_time()":                                 "",
	"dbt.default__length('a')":                                "a",
	"dbt_utils.generate_surrogate_key(['a', 'b'])":            "a b",
	"dbt_utils.surrogate_key('a', 'c')":                       "a c",
	"dbt_utils.safe_add(['a', 'b'])":                          "a b",
	"dbt_utils.safe_subtract(['a', 'b'])":                     "a b",
	"dbt_utils.safe_divide('a', 'b')":                         "a b",
	"dbt_utils.width_bucket('a', 'b', 'c', 4)":                "a b c",
	"dbt_utils.haversine_distance('a', 'b', 'c', 1, 'km')":    "a b c",
	"dbt_utils.get_url_host('a')":                             "a",
	"dbt_utils.get_url_path('a')":                             "a",
	"dbt_utils.get_url_parameter('a', 'b')":                   "a",
	"dbt_utils.dateadd('day', 1, from_date_or_timestamp='a')": "a",
}

// macroQueries are whole models, and each one's columns with what they read.
var macroQueries = map[string]string{
	"select {{ dbt_utils.star(ref('t'), except=['B'], quote_identifiers=false) }} from {{ ref('t') }}":                                            "a(a) c(c)",
	"select {{ dbt_utils.star(ref('t'), 'x', ['c'], prefix='p_', rename={'B': 'z'}) }} from {{ ref('t') }} x":                                     "p_a(a) z(b)",
	"select {{ dbt_utils.get_filtered_columns_in_relation(ref('t'), ['a']) | join(', ') or 1 }} from {{ ref('t') }}":                              "b(b) c(c)",
	"{{ dbt_utils.union_relations([ref('t'), ref('u')], exclude=['C'], source_column_name='origin', where='a > 0') }}":                            "origin() a(a a) b(b) d(d)",
	"{{ dbt_utils.union_relations([ref('t'), ref('u')], include=['d'], source_column_name=none) }}":                                               "d(d)",
	"select a, {{ dbt_utils.pivot('b', ['x', 'Y z'], then_value='c', quote_identifiers=false) }} from {{ ref('t') }} {{ dbt_utils.group_by(1) }}": "a(a) x(b c) y_z(b c)",
	"{{ dbt_utils.unpivot(ref('t'), dbt.type_string(), exclude=['a'], value_name='reading') }}":                                                   "a(a) field_name() reading(b c)",
	"{{ dbt_utils.deduplicate(ref('t'), 'a', 'b desc') }}":                                                                                        "a(a) b(b) c(c)",
	"select a from {{ ref('t') }} {{ dbt.except() }} select a from {{ ref('u') }}":                                                                "a(a)",
	"{{ dbt_utils.generate_series(5) }}":                                                           "generated_number()",
	"{{ dbt_utils.date_spine('day', dbt.date(2024, 1, 1), dbt.date(2025, 1, 1)) }}":                "date_day()",
	"select {{ dbt_utils.slugify('1 Fine-Day!') | replace('_1', 'a as n1') }} from {{ ref('t') }}": "n1_fine_day(a)",
	"{{ dbt.test_relationships(ref('t'), 'b', ref('u'), 'd') }}":                                   "from_field(b)",
}

func TestBuiltinMacrosInEveryDialect(t *testing.T) {
	root := t.TempDir()
	write := func(name, content string) {
		if err := os.WriteFile(filepath.Join(root, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write("dbt_project.yml", "name: p\nmodel-paths: ['.']")
	write("t.sql", "select a, b, c from untyped")
	write("u.sql", "select a, d from untyped")
	type expectation struct{ source, columns string }
	models := map[string]expectation{}
	add := func(source, columns string) {
		name := fmt.Sprint("m", len(models))
		models[name] = expectation{source, columns}
		write(name+".sql", source)
	}
	for call, reads := range macroExpressions {
		add("select {{ "+call+" }} as v from {{ ref('t') }}", "v("+reads+")")
	}
	for source, columns := range macroQueries {
		add(source, columns)
	}

	for _, name := range dialect.Names() {
		t.Run(name, func(t *testing.T) {
			graph, err := project.Scan(t.Context(), project.Options{Dir: root, Dialect: name, Detail: true})
			if err != nil {
				t.Fatal(err)
			}
			checked := 0
			for _, node := range graph.Nodes {
				want, ok := models[node.Name]
				if !ok {
					continue
				}
				checked++
				if got := columnSummary(node); got != want.columns || node.Status != "ok" || node.Open {
					t.Errorf("%s\n%s\n got %s, %s\nwant %s", want.source, node.SQL, got, node.Status, want.columns)
				}
			}
			if checked != len(models) {
				t.Errorf("the graph has %d of the %d models", checked, len(models))
			}
			for _, diagnostic := range graph.Diagnostics {
				t.Errorf("%s: %s", models[strings.TrimSuffix(diagnostic.Path, ".sql")].source, diagnostic.Message)
			}
		})
	}
}

func columnSummary(node *lineage.Node) string {
	var columns []string
	for _, column := range node.Columns {
		var inputs []string
		for _, edge := range slices.CompactFunc(slices.Clone(column.Inputs), func(a, b lineage.Edge) bool {
			return a.Node == b.Node && a.Column == b.Column
		}) {
			inputs = append(inputs, edge.Column)
		}
		slices.Sort(inputs)
		columns = append(columns, column.Name+"("+strings.Join(inputs, " ")+")")
	}
	return strings.ToLower(strings.Join(columns, " "))
}
