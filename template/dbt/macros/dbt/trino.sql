{# What differs on Trino, and so on Athena. #}

{% macro trino__type_numeric() -%}
  decimal(28, 6)
{%- endmacro %}

{% macro trino__safe_cast(field, type) -%}
  try_cast({{ field }} as {{ type }})
{%- endmacro %}

{% macro trino__hash(field) -%}
  lower(to_hex(md5(to_utf8(cast({{ field }} as varchar)))))
{%- endmacro %}

{% macro trino__right(string_text, length_expression) -%}
  substr({{ string_text }}, -({{ length_expression }}))
{%- endmacro %}

{% macro trino__any_value(expression) -%}
  arbitrary({{ expression }})
{%- endmacro %}

{% macro trino__listagg(measure, delimiter_text="','", order_by_clause=none, limit_num=none) -%}
  {%- set items = 'array_agg(' ~ measure ~ ' ' ~ (order_by_clause or '') ~ ')' -%}
  array_join({{ 'slice(' ~ items ~ ', 1, ' ~ limit_num ~ ')' if limit_num else items }}, {{ delimiter_text }})
{%- endmacro %}

{% macro trino__array_construct(inputs=[], data_type=dbt.type_int()) -%}
  {% if inputs %}array[{{ inputs | join(', ') }}]{% else %}null{% endif %}
{%- endmacro %}

{% macro trino__array_append(array, new_element) -%}
  ({{ array }} || {{ new_element }})
{%- endmacro %}

{% macro trino__array_concat(array_1, array_2) -%}
  concat({{ array_1 }}, {{ array_2 }})
{%- endmacro %}

{% macro trino__dateadd(datepart, interval, from_date_or_timestamp) -%}
  date_add('{{ datepart }}', {{ interval }}, {{ from_date_or_timestamp }})
{%- endmacro %}

{% macro trino__datediff(first_date, second_date, datepart) -%}
  date_diff('{{ datepart }}', cast({{ first_date }} as timestamp), cast({{ second_date }} as timestamp))
{%- endmacro %}

{% macro trino__date_spine(datepart, start_date, end_date) -%}
  {{ dbt.default__date_spine(datepart, dbt.cast(start_date, 'date'), dbt.cast(end_date, 'date')) }}
{%- endmacro %}

{% macro athena__type_numeric() %}decimal(38, 6){% endmacro %}
{% macro athena__type_float() %}double{% endmacro %}
{% macro athena__current_timestamp() %}cast(current_timestamp as timestamp){% endmacro %}
{% macro athena__safe_cast() %}{{ dbt.trino__safe_cast(*varargs, **kwargs) }}{% endmacro %}
{% macro athena__hash() %}{{ dbt.trino__hash(*varargs, **kwargs) }}{% endmacro %}
{% macro athena__right() %}{{ dbt.trino__right(*varargs, **kwargs) }}{% endmacro %}
{% macro athena__any_value() %}{{ dbt.trino__any_value(*varargs, **kwargs) }}{% endmacro %}
{% macro athena__listagg() %}{{ dbt.trino__listagg(*varargs, **kwargs) }}{% endmacro %}
{% macro athena__array_construct() %}{{ dbt.trino__array_construct(*varargs, **kwargs) }}{% endmacro %}
{% macro athena__array_append() %}{{ dbt.trino__array_append(*varargs, **kwargs) }}{% endmacro %}
{% macro athena__array_concat() %}{{ dbt.trino__array_concat(*varargs, **kwargs) }}{% endmacro %}
{% macro athena__dateadd() %}{{ dbt.trino__dateadd(*varargs, **kwargs) }}{% endmacro %}
{% macro athena__datediff() %}{{ dbt.trino__datediff(*varargs, **kwargs) }}{% endmacro %}
