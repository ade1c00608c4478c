{# What differs on Snowflake. #}

{% macro snowflake__safe_cast(field, type) -%}
  {#- TRY_CAST takes only text, and gives none of these three types. -#}
  {%- if type | lower in ['geography', 'geometry'] -%}
    try_to_{{ type | lower }}({{ field }})
  {%- elif type | lower == 'variant' -%}
    cast({{ field }} as variant)
  {%- else -%}
    try_cast({{ dbt.string_literal(field) if field is number else field }} as {{ type }})
  {%- endif %}
{%- endmacro %}

{% macro snowflake__cast(field, type) -%}
  {{ 'to_' ~ type | lower ~ '(' ~ field ~ ')' if type | lower in ['geography', 'geometry'] else dbt.default__cast(field, type) }}
{%- endmacro %}

{% macro snowflake__bool_or(expression) -%}
  boolor_agg({{ expression }})
{%- endmacro %}

{% macro snowflake__escape_single_quotes(expression) -%}
  {{ expression | replace("'", "\\'") }}
{%- endmacro %}

{% macro snowflake__array_construct(inputs=[], data_type=dbt.type_int()) -%}
  array_construct({{ inputs | join(', ') }})
{%- endmacro %}

{% macro snowflake__current_timestamp() -%}
  convert_timezone('UTC', current_timestamp())
{%- endmacro %}

{% macro snowflake__snapshot_get_time() -%}
  cast({{ dbt.current_timestamp() }} as timestamp_ntz)
{%- endmacro %}
