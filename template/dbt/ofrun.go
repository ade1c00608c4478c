package dbt

import (
	"slices"
	"strings"

	"headwater/template"
)

// This file holds the parts of dbt's context that only a run of dbt knows. Each is unknown, and so no error.

// ofRun is the Unknown for them all. Its cause is the first of every render, so that it needs no State.
var ofRun = func() template.Value {
	result, _ := template.Call(template.Func(func(s *template.State, _ template.Args) (template.Value, error) {
		return s.Unknown(runCause), nil
	}), template.Args{}, template.Options{})
	return result.Value
}()

// unknownIfAmong gives a field that is on a list, and is not known.
func unknownIfAmong(fields []string, name string) (template.Value, bool) {
	if slices.Contains(fields, name) {
		return ofRun, true
	}
	return nil, false
}

var (
	codeFieldsOfRun = strings.Fields(`checksum created_at patch_path build_path compiled_path compiled compiled_code compiled_sql
		extra_ctes extra_ctes_injected config_call_dict unrendered_config_call_dict docs doc_blocks metrics functions primary_key`)
	sourceFieldsOfRun = strings.Fields(`created_at patch_path freshness quoting loaded_at_query doc_blocks unrendered_database unrendered_schema`)
	columnFieldsOfRun = strings.Fields(`comment not_null is_nullable is_low_cardinality collation table_name table_schema table_database table_type table_owner table_stats
		table_comment column_index nested_type quoted_hive mask databricks_tags is_iceberg is_max_string is_decimal_type is_fixed_numeric
		array_inner_type array_type binary_type timestamp_type string_type_instance can_expand_safe to_column_dict get_struct_select_expression
		render_for_create format_add_column_list format_remove_column_list TYPE_LABELS`)
	relationFieldsOfRun = strings.Fields(`table_format owner information columns location limit event_time_filter can_be_renamed can_be_replaced
		renameable_relations replaceable_relations require_alias dbt_created s3_path_table_part detailed_table_type can_exchange can_on_cluster
		has_information stats external temporary databricks_table_type refreshable_append mvs_pointing_to_it should_on_cluster get_on_cluster
		get_relation_type create_from scd_args needs_to_drop get_ddl_prefix_for_create get_ddl_prefix_for_alter get_iceberg_ddl_options`)
	argumentsOfRun = strings.Fields(`invocation_command project_dir profiles_dir select exclude log_path log_level log_format`)
)

// nodeFieldOfRun gives a field that a node has in dbt, and that is not listed here.
func nodeFieldOfRun(n *Node, name string) (template.Value, bool) {
	switch {
	case name == "batch":
		// A microbatch model runs once for each.
		if n.IsMicrobatch() {
			return template.NewDict("id", ofRun, "event_time_start", ofRun, "event_time_end", ofRun), true
		}
	case n.Type == "source":
		return unknownIfAmong(sourceFieldsOfRun, name)
	case name == "raw_sql":
		return n.Code, n.Language == "sql"
	case n.Language != "":
		return unknownIfAmong(codeFieldsOfRun, name)
	}
	return nil, false
}

// invocationArguments are those of a plain dbt run.
func (r *render) invocationArguments() template.Value {
	r.env.uses.note(VarUse, "")
	arguments := template.NewDict("which", "run", "vars", template.DeepCopy(r.env.settings.Vars.Copy()))
	for _, name := range argumentsOfRun {
		arguments.Set(name, ofRun)
	}
	return arguments
}

// partlyKnown is an object whose other attributes are unknown.
type partlyKnown object

// Attr finds an attribute.
func (o partlyKnown) Attr(name string) (template.Value, bool) {
	if value, ok := o[name]; ok {
		return value, true
	}
	return ofRun, true
}
