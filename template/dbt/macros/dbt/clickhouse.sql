{# What differs on ClickHouse. #}

{% macro clickhouse__datediff(first_date, second_date, datepart) -%}
  date_diff('{{ datepart }}', {{ first_date }}, {{ second_date }})
{%- endmacro %}

{% macro clickhouse__hash(field) -%}
  lower(hex(MD5(toString({{ field }}))))
{%- endmacro %}

{% macro clickhouse__split_part(string_text, delimiter_text, part_number) -%}
  splitByString({{ delimiter_text }}, {{ string_text }})[{{ part_number }}]
{%- endmacro %}

{% macro clickhouse__bool_or(expression) -%}
  (max({{ expression }}) != 0)
{%- endmacro %}

{% macro clickhouse__listagg(measure, delimiter_text="','", order_by_clause=none, limit_num=none) -%}
  {%- set items = 'groupArray(' ~ measure ~ ')' -%}
  {%- if order_by_clause -%}
    {%- set items = 'arraySort((item, place) -> place, ' ~ items ~ ', groupArray(' ~ order_by_clause.split()[2] ~ '))' -%}
  {%- endif -%}
  arrayStringConcat({{ items }}, {{ delimiter_text }})
{%- endmacro %}

{% macro clickhouse__array_construct(inputs=[], data_type=dbt.type_int()) -%}
  [{{ inputs | join(', ') }}]
{%- endmacro %}

{% macro clickhouse__array_append(array, new_element) -%}
  arrayPushBack({{ array }}, {{ new_element }})
{%- endmacro %}

{% macro clickhouse__array_concat(array_1, array_2) -%}
  arrayConcat({{ array_1 }}, {{ array_2 }})
{%- endmacro %}

{% macro clickhouse__current_timestamp() -%}
  now()
{%- endmacro %}

{% macro clickhouse__cast_bool_to_text(field) -%}
  cast({{ field }} as Nullable(String))
{%- endmacro %}

{# Here the adapter puts the quotes around both texts. #}
{% macro clickhouse__replace(field, old_chars, new_chars) -%}
  replaceAll({{ field }}, '{{ old_chars | replace("'", "") }}', '{{ new_chars | replace("'", "") }}')
{%- endmacro %}

{% macro materialization_target_table(target_relation) %}
-- materialization_target_table: {{ target_relation }}
{% endmacro %}
