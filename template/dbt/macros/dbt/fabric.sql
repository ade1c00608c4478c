{# What differs on Fabric, SQL Server and Synapse. #}

{% macro fabric__safe_cast(field, type) -%}
  try_cast({{ field }} as {{ type }})
{%- endmacro %}

{% macro fabric__concat(fields) -%}
  concat({{ fields | join(', ') }}, '')
{%- endmacro %}

{% macro fabric__hash(field) -%}
  lower(convert(varchar(32), hashbytes('md5', cast({{ field }} as varchar(8000))), 2))
{%- endmacro %}

{% macro fabric__length(expression) -%}
  len({{ expression }})
{%- endmacro %}

{% macro fabric__position(substring_text, string_text) -%}
  charindex({{ substring_text }}, {{ string_text }})
{%- endmacro %}

{% macro fabric__split_part(string_text, delimiter_text, part_number) -%}
  json_value('["' + replace({{ string_text }}, {{ delimiter_text }}, '","') + '"]', concat('$[', {{ part_number }} - 1, ']'))
{%- endmacro %}

{% macro fabric__any_value(expression) -%}
  min({{ expression }})
{%- endmacro %}

{% macro fabric__bool_or(expression) -%}
  max(case when {{ expression }} then 1 else 0 end)
{%- endmacro %}

{% macro fabric__listagg(measure, delimiter_text="','", order_by_clause=none, limit_num=none) -%}
  string_agg({{ measure }}, {{ delimiter_text }}){{ ' within group (' ~ order_by_clause ~ ')' if order_by_clause }}
{%- endmacro %}

{% macro fabric__array_construct(inputs=[], data_type=dbt.type_int()) -%}
  json_array({{ inputs | join(', ') }})
{%- endmacro %}

{% macro fabric__date_trunc(datepart, date) -%}
  cast(datetrunc({{ datepart }}, {{ date }}) as date)
{%- endmacro %}

{% macro fabric__current_timestamp() -%}
  cast(sysdatetime() as datetime2(6))
{%- endmacro %}

{% macro fabric__dateadd(datepart, interval, from_date_or_timestamp) -%}
  dateadd({{ datepart }}, {{ interval }}, cast({{ from_date_or_timestamp }} as datetime2(6)))
{%- endmacro %}
