{# What differs on DuckDB. #}

{% macro duckdb__listagg(measure, delimiter_text="','", order_by_clause=none, limit_num=none) -%}
  {{ dbt.postgres__listagg(measure, delimiter_text, order_by_clause, limit_num) }}
{%- endmacro %}

{% macro duckdb__dateadd(datepart, interval, from_date_or_timestamp) -%}
  {{ dbt.postgres__dateadd(datepart, dbt.cast(interval, 'bigint'), from_date_or_timestamp) }}
{%- endmacro %}

{% macro duckdb__datediff(first_date, second_date, datepart) -%}
  date_diff('{{ datepart }}', cast({{ first_date }} as timestamp), cast({{ second_date }} as timestamp))
{%- endmacro %}

{% macro duckdb__current_timestamp() -%}
  now()
{%- endmacro %}

{% macro duckdb__snapshot_get_time() -%}
  {{ dbt.postgres__snapshot_get_time() }}
{%- endmacro %}

{% macro duckdb__generate_series(upper_bound) -%}
  select generated_number from range(1, {{ upper_bound }} + 1) as series(generated_number)
{%- endmacro %}
