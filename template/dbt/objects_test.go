package dbt

import "testing"

func TestRelations(t *testing.T) {
	wantOutcomes(t, Run{}, map[string]string{
		`{{ source('till', 'sales') }} {{ ref('lookup') }} {{ ref('lookup').is_cte }} {{ ref('shop', 'orders', v=none).name }}`:                             `"dw"."core"."sales" __dbt__cte__lookup True orders`,
		`{{ this.path }} {{ this.type }} {{ this.quote_character }} {{ this.quote_policy.schema }} {{ this.include_policy.database }}`:                      `{'database': 'dw', 'schema': 'core', 'identifier': 'me'} None " True True`,
		`{{ this.without_identifier() }} {{ this.quoted('a') }} {{ this.create('d', 's', 't', type='view').is_view }}`:                                      `"dw"."core" "a" True`,
		`{{ this.matches(schema='CORE', identifier='me') }} {{ this.matches(database='other') }}`:                                                           `True False`,
		`{{ this.incorporate(type='table', quote_policy={'database': false}, include_policy={'schema': false}) }}`:                                          `dw."me"`,
		`{{ make_temp_relation(this) }} {{ make_temp_relation('a.b', '_x') }} {{ api.Relation.add_ephemeral_prefix('m') }}`:                                 `"dw"."core"."me__dbt_tmp" "a"."b_x" __dbt__cte__m`,
		`{{ [this] }} {{ this.keys() | list }} {{ {this: 1}[this.include()] }}`:                                                                             `[<Relation "dw"."core"."me">] ['metadata', 'path', 'type'] 1`,
		`{{ adapter.quote_as_configured('a', 'schema') }} {{ adapter.quote_as_configured('a', 'x') }} {{ adapter.type() }}`:                                 `"a" a postgres`,
		`{{ adapter.get_relation('dw', 'x', 'declared').is_table }} {{ adapter.get_relation('dw', 'x', 'other') }} {{ load_relation(ref('orders')).type }}`: `True None view`,
		`{{ adapter.check_schema_exists('a', 'b') }}{{ adapter.drop_relation(this) }} {{ adapter.list_schemas('dw') }}`:                                     `True <the SQL depends on the result of adapter.list_schemas>`,
		`{{ ref(var('unset')) }} {{ source(var('unset'), 'x') }}`:                                                                                           `<the variable unset has no value> <the variable unset has no value>`,
		`{{ metric('revenue') }} {{ function('kit', 'total') }}`:                                                                                            `revenue "dw"."core"."total"`,
		`{{ ref() }}`:       `error: ref() takes a model's name, or a project's and a model's`,
		`{{ source('a') }}`: `error: source() needs the argument 'table_name'`,
		`{{ this + 1 }}`:    `error: + cannot be applied to 'Relation' and 'int'`,
	})
}

func TestColumns(t *testing.T) {
	const columns = `{% set id, note, lines = adapter.get_columns_in_relation(ref('orders')) %}`
	const ofType = "<the SQL depends on the types of the columns of "
	wantOutcomes(t, Run{}, map[string]string{
		columns + `{{ [id] }} {{ id == api.Column('id', 'integer') }} {{ id == note }} {{ id.literal(1) }} {{ id.string_size() }} {{ note.char_size }}`:           `[<Column id>] True False 1::integer 256 20`,
		columns + `{{ id.mode }} {{ id.fields }} {{ id.flatten() }} {{ lines.mode }}`:                                                                             `NULLABLE [] [<Column id>] ` + ofType + `orders>`,
		`{{ api.Column.string_type(5) }} {{ api.Column.numeric_type('numeric', 9, 2) }} {{ adapter.Column.numeric_type('numeric', none, none) }}`:                 `character varying(5) numeric(9,2) numeric`,
		`{{ adapter.get_columns_in_relation(ref('orders') | string) | length }} {{ adapter.get_columns_in_relation(graph.nodes['model.shop.orders']) | length }}`: `3 3`,
		`{{ adapter.get_columns_in_relation(this) }} {{ adapter.get_columns_in_relation(source('till', 'sales'))[0].dtype }}`:                                     `[] ` + ofType + `till.sales>`,
		`{% for c in get_column_schema_from_query('some') %}{{ c.name }} {{ c.dtype }} {% endfor %}`:                                                              `A ` + ofType + `a query> B ` + ofType + `a query>`,
		columns + `{{ note.can_expand_to(api.Column('a', 'varchar', 30)) }} {{ note.can_expand_to(id) }} {{ note.data_type }} {{ id.is_integer() }}`:              `True False character varying(20) True`,
		`{{ get_columns_in_query('unknown') }}`: `<the SQL is built from the columns of a query, which are not all known>`,
		// A macro that is given no columns falls back on a star only when it is compiling.
		`{{ flags.WHICH }} {{ adapter.get_columns_in_relation(ref('towns')) }} {{ flags.WHICH }}`: `run [] compile`,
	})
	wantOutcomes(t, Run{Incremental: true}, map[string]string{
		`{{ is_incremental() }} {{ should_full_refresh() }} {{ adapter.get_missing_columns(ref('orders'), this) }}`: `True False [<Column note>, <Column lines>]`,
	})
}

func TestQueryResults(t *testing.T) {
	const table, unknown = `{% set t = run_query('exact') %}`, "<the SQL depends on the result of a query>"
	wantOutcomes(t, Run{}, map[string]string{
		table + `{{ t[0].keys() }} {{ t[0].items() }} {{ t[0].dict() }} {{ t[0][-1] }} {{ t[0] | list }}`:                                        `('A', 'B') (('A', 1), ('B', 'x')) {'A': 1, 'B': 'x'} x [1, 'x']`,
		table + `{{ t[0].get('b') }} {{ t[0].get('c') }} {{ t[0].get('c', 7) }}{{ t.print_table() }}`:                                            `x None 7`,
		table + `{{ t.columns[0].name }} {{ t.columns[0].values_distinct() }} {{ t.columns[1].values_without_nulls() }}`:                         `A (1,) ('x',)`,
		`{{ run_query('unknown').rows[0] }} {{ run_query('one')[0][0] }}`:                                                                        unknown + " " + unknown,
		`{% call statement('get_intervals_between', true) %}{% endcall %}{{ load_result('get_intervals_between').data }} {{ load_result('x') }}`: `[(2,)] None`,
		`{{ statement('s') }}`: `error: statement() is used with {% call %}`,
	})
}

func TestFunctions(t *testing.T) {
	wantOutcomes(t, Run{}, map[string]string{
		`{{ toyaml({'a': [1, none]}) }}`: "a:\n    - 1\n    - null",
		`{{ set([1, 1, 2]) }} {{ set(1) }} {{ set(1, 'd') }} {{ set_strict('aa') }} {{ fromyaml('[', 'bad') }}`:                                                                                               `{1, 2} None d {'a'} bad`,
		`{{ tojson(this.include, 'no') }} {{ tojson({'b': 1, 'a': 2}, sort_keys=true) }} {{ zip(1, default=[]) }}`:                                                                                            `no {"a": 2, "b": 1} []`,
		`{{ fromjson(var('unset')) }} {{ zip(var('unset')) }}`:                                                                                                                                                `<the variable unset has no value> <the variable unset has no value>`,
		`{{ try_or_compiler_error('no', local_md5, '')[:2] }}{{ exceptions.warn('w') }}{{ log('l') }}`:                                                                                                        `d4`,
		`{{ before_begin('a') }}{% call set_sql_header(config) %}hidden{% endcall %}`:                                                                                                                         `{'sql': 'a'}`,
		`{{ config.meta_get('tier') }} {{ config.require('materialized') }} {{ config.get('x', validator=validation.any['a']) }}`:                                                                             `gold incremental None`,
		`{{ config.persist_column_docs() }} {{ config.model.name }}{{ config.set('a', 1) }} {{ config.get('lookback', 9) }}`:                                                                                  `False me 1`,
		`{{ dbt_version[:4] }} {{ invocation_args_dict.which }} {{ invocation_args_dict.vars }} {{ selected_resources == [model.unique_id] }} {{ sql }} {{ flags.FULL_REFRESH }} {{ schema }} {{ database }}`: `1.11 run {'given': 'line'} True None False core dw`,
		`{{ run_started_at.year }} {{ modules.datetime.date.today() }} {{ modules.re.sub('a', 'b', 'aa') }}`:                                                                                                  `2026 2026-01-01 bb`,
		`{{ target.keys() | list }} {{ target.role }} {{ 'kit' in context }} {{ kit.keys() | list }} {{ kit['greet']() }}`:                                                                                    `['type', 'name'] <target.role is not known> True ['default__greet', 'greet', 'test_linked'] kit`,
		`{{ nothing() }} {{ kit.nothing() }} {{ adapter.dispatch('no', 'kit')() }} {{ what.ever }}`:                                                                                                           `<nothing is not defined> <kit.nothing is not defined> <kit.no is not defined> <the variable what has no value>`,
		`{{ set_strict(1) }}`:                                                          `error: a set cannot be made of a int`,
		`{{ try_or_compiler_error('no', set_strict, 1) }}`:                             `error: no`,
		"{{ exceptions.raise_compiler_error('a\n   b') }}":                             `error: a b`,
		`{{ config.require('x') }}`:                                                    `error: the config x is required and not set`,
		`{{ exceptions.missing_relation(this) }}`:                                      `error: the template raises one of dbt's errors`,
		`{{ 'kit' in context.keys() }} {{ 'all' if context }} {{ 'known' if target }}`: `True all known`,
		`{{ config(1) }}`:                                                              `error: config() takes named arguments, or one dictionary`,
	})
}
