package dbt

import "headwater/template"

// nativeMacros are those of dbt's own macros that ask the warehouse, or tell it something.
func nativeMacros() namespace {
	macros := namespace{
		"is_incremental":               template.Func(isIncremental),
		"should_full_refresh":          template.Func(shouldFullRefresh),
		"run_query":                    template.DiscreetFunc(runQuery),
		"statement":                    template.Func(statement),
		"load_relation":                template.Func(loadRelation),
		"load_cached_relation":         template.Func(loadRelation),
		"get_columns_in_relation":      template.DiscreetFunc(columnsInRelation),
		"get_columns_in_query":         template.DiscreetFunc(columnsInQuery),
		"get_column_schema_from_query": template.DiscreetFunc(columnSchemaOfQuery),
		"make_temp_relation":           template.Func(makeTempRelation),
		"set_sql_header":               template.Func(setSQLHeader),
		"before_begin":                 strict("before_begin", hookOf),
		"in_transaction":               strict("in_transaction", hookOf),
		"after_commit":                 strict("after_commit", hookOf),
		"check_schema_exists":          template.Func(schemaExists),
	}
	for _, name := range []string{
		"noop_statement", "create_schema", "drop_schema", "drop_relation", "drop_relation_if_exists",
		"truncate_relation", "rename_relation",
	} {
		macros[name] = template.Func(nothing)
	}
	return macros
}

// Header is the body of set_sql_header.
type Header struct {
	Query
	// Refers says that it holds another node's relation.
	Refers bool
}

// setSQLHeader keeps its body as the header, and prints nothing.
func setSQLHeader(s *template.State, args template.Args) (template.Value, error) {
	body, _ := args.Keyword("caller")
	r := renderOf(s)
	printed := r.othersPrinted
	header, err := s.Call(body, template.Args{})
	r.Header = &Header{Query{text(header), template.MasksOf(header), s.Range(), r.isSure(s)}, r.othersPrinted > printed}
	return "", err
}

func hookOf(sql template.Value) (template.Value, error) { return template.NewDict("sql", sql), nil }

func isIncremental(s *template.State, _ template.Args) (template.Value, error) {
	r := renderOf(s)
	return !r.offline() && r.node.Materialized() == "incremental" && !r.alwaysRebuilt() && r.askIncremental(), nil
}

func shouldFullRefresh(s *template.State, _ template.Args) (template.Value, error) {
	r := renderOf(s)
	return !r.offline() && (r.alwaysRebuilt() || r.node.Config.Get("full_refresh") == nil && r.isRefreshing()), nil
}

// isRefreshing reports whether dbt is run with --full-refresh, as a full build may be.
func (r *render) isRefreshing() bool {
	return !r.run.Incremental && r.supposing(fullRefresh, refreshCause, template.Range{})
}

func (r *render) alwaysRebuilt() bool { return Likely(r.node.Config.Get("full_refresh")) == true }

func loadRelation(s *template.State, args template.Args) (template.Value, error) {
	p, err := args.Bind("load_relation", "relation")
	if err != nil {
		return nil, err
	}
	r := renderOf(s)
	return r.existing(s, r.asRelation(p[0])), nil
}

func makeTempRelation(s *template.State, args template.Args) (template.Value, error) {
	p, err := args.Bind("make_temp_relation", "base_relation", "suffix?")
	if err != nil {
		return nil, err
	}
	temporary := *renderOf(s).asRelation(p[0])
	if !given(p[1]) {
		p[1] = "__dbt_tmp"
	}
	temporary.Node = nil
	temporary.Name.Identifier += template.Str(p[1])
	return &temporary, nil
}
