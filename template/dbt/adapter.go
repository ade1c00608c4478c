package dbt

import (
	"slices"
	"strings"

	"headwater/template"
)

// adapter is dbt's adapter.
type adapter struct{ r *render }

// Attr finds a method.
func (a adapter) Attr(name string) (template.Value, bool) {
	switch name {
	case "dispatch":
		return template.DiscreetFunc(dispatch), true
	case "quote":
		return template.Func(a.r.quote), true
	case "quote_as_configured":
		return template.Func(a.r.quoteAsConfigured), true
	case "type":
		adapterType, _ := target(a).Item("type")
		return returning(adapterType), true
	case "config":
		return a.r.runtimeConfig(), true
	case "Relation", "Column":
		return api(a).Attr(name)
	case "get_relation":
		return template.Func(getRelation), true
	case "get_columns_in_relation":
		return template.DiscreetFunc(columnsInRelation), true
	case "get_columns_in_table":
		return byTableName(name, "identifier", func(s *template.State, rel *relation) template.Value {
			return template.NewList(a.r.columnsOf(s, rel)...)
		}), true
	case "already_exists":
		return byTableName(name, "name", func(s *template.State, rel *relation) template.Value { return a.r.existing(s, rel) != nil }), true
	case "quote_seed_column":
		return template.Func(a.r.quoteSeedColumn), true
	case "behavior", "connections", "cache":
		return ofRun, true
	case "get_column_schema_from_query", "get_columns_in_select_sql":
		return template.DiscreetFunc(columnSchemaOfQuery), true
	case "get_missing_columns":
		return template.DiscreetFunc(missingColumns), true
	case "check_schema_exists":
		return template.Func(schemaExists), true
	case "commit", "create_schema", "drop_schema", "drop_relation", "truncate_relation", "rename_relation",
		"expand_target_column_types", "cache_added", "cache_dropped", "verify_database":
		return template.Func(nothing), true
	case "execute", "add_query":
		return template.DiscreetFunc(execute), true
	}
	return template.Func(func(s *template.State, _ template.Args) (template.Value, error) {
		return s.Unknown(warehouseCause("adapter." + name)), nil
	}), true
}

func (r *render) quote(_ *template.State, args template.Args) (template.Value, error) {
	p, err := args.Bind("quote", "identifier")
	if err != nil {
		return nil, err
	}
	return r.env.adapter.quoted(template.Str(p[0])), nil
}

func (r *render) quoteAsConfigured(_ *template.State, args template.Args) (template.Value, error) {
	p, err := args.Bind("quote_as_configured", "identifier", "quote_key")
	if err != nil {
		return nil, err
	}
	if at := slices.Index(partNames[:], template.Str(p[1])); at >= 0 && r.env.quotePolicy(nil)[at] {
		return r.env.adapter.quoted(template.Str(p[0])), nil
	}
	return p[0], nil
}

func (r *render) quoteSeedColumn(_ *template.State, args template.Args) (template.Value, error) {
	p, err := args.Bind("quote_seed_column", "column", "quote_config", "quote_character?")
	if err != nil {
		return nil, err
	}
	if p[1] == false || p[1] == nil && r.env.adapter.name == "snowflake" {
		return p[0], nil
	}
	return r.env.adapter.quoted(template.Str(p[0])), nil
}

// byTableName makes one of the older methods, which take a schema and a name in the target's database.
func byTableName(method, parameter string, answer func(*template.State, *relation) template.Value) template.Func {
	return func(s *template.State, args template.Args) (template.Value, error) {
		p, err := args.Bind(method, "schema", parameter)
		if err != nil {
			return nil, err
		}
		r := renderOf(s)
		name := r.env.DefaultName(text(p[1]))
		name.Schema = text(p[0])
		return answer(s, r.newRelation(name)), nil
	}
}

// offline reports that no warehouse is to be asked yet.
func (r *render) offline() bool {
	r.Provisional = true
	return r.phase != executing
}

func getRelation(s *template.State, args template.Args) (template.Value, error) {
	p, err := args.Bind("get_relation", "database", "schema", "identifier", "needs_information?")
	if err != nil {
		return nil, err
	}
	r := renderOf(s)
	name := Name{text(p[0]), text(p[1]), text(p[2])}
	if _, unknown := template.AsUnknown(name.Database); unknown {
		name.Database = ""
	}
	return r.existing(s, r.newRelation(name)), nil
}

// locate gives the table that a relation stands for, and whether anything declares it.
func (r *render) locate(rel *relation) (Table, bool) {
	if rel.Node != nil {
		return rel.Table, true
	}
	if node := r.Printed.named(rel.Name); node != nil {
		return Table{node, rel.Name}, true
	}
	if r.node.Relation.Matches(rel.Name) {
		return Table{r.node, rel.Name}, true
	}
	return r.run.Warehouse.Find(rel.Name)
}

// schemaExists is sure of the node's own schema alone.
func schemaExists(s *template.State, args template.Args) (template.Value, error) {
	p, err := args.Bind("check_schema_exists", "database?", "schema", "information_schema?")
	if err != nil {
		return nil, err
	}
	r, schema := renderOf(s), text(p[1])
	return r.offline() || samePart(r.env.AsNamed(schema), r.node.Relation.Schema) ||
		!r.supposing(fewerSources, warehouseCause("check_schema_exists"), s.Range()), nil
}

// existing gives a relation as the warehouse has it, or None. What the project
// builds exists, except the node that is being built for the first time.
func (r *render) existing(s *template.State, rel *relation) template.Value {
	if r.offline() {
		return nil
	}
	table, known := r.locate(rel)
	switch {
	case table.Node == r.node && !r.askIncremental():
		return nil
	case !known && !r.supposing(everyRelation, existsCause(withoutMarkers(rel.Name.String())), s.Range()):
		return nil
	case table.Node != nil && table.Node.Type == "source" && !r.run.Warehouse.Confirms(table.Node):
		if r.supposing(fewerSources, sourceCause(table.Node.Label()), s.Range()) {
			return nil
		}
	}
	found := *rel
	found.Node, found.kind = table.Node, "table"
	if table.Node != nil && table.Node.Materialized() == "view" {
		found.kind = "view"
	}
	return &found
}

// askIncremental reports whether the node's own table exists.
func (r *render) askIncremental() bool {
	if built := r.node.Materialized(); built != "view" && built != "ephemeral" {
		r.Incremental = true
	}
	return r.run.Incremental
}

// asRelation reads an argument that is a relation, or the text that one was printed as.
func (r *render) asRelation(v template.Value) *relation {
	if rel, ok := v.(*relation); ok {
		return rel
	}
	if view, ok := v.(*nodeView); ok {
		return r.relationOf(view.node)
	}
	spelt := template.Str(v)
	parts := strings.Split(strings.TrimSpace(spelt), ".")
	for i, part := range parts {
		parts[i] = Unquoted(part)
	}
	rel := r.newRelation(NameOf(parts))
	rel.Node = r.Printed.Find(parts, spelt[len(strings.TrimRight(spelt, " \t")):])
	return rel
}

func columnsInRelation(s *template.State, args template.Args) (template.Value, error) {
	p, err := args.Bind("get_columns_in_relation", "relation")
	if err != nil {
		return nil, err
	}
	if u, unknown := p[0].(template.Unknown); unknown {
		return u, nil
	}
	return template.NewList(renderOf(s).columnsOf(s, p[0])...), nil
}

func (r *render) columnsOf(s *template.State, v template.Value) []template.Value {
	if r.offline() || v == nil {
		return nil
	}
	rel := r.asRelation(v)
	table, _ := r.locate(rel)
	// The warehouse has never heard of an ephemeral model.
	if table.Node == r.node && !r.askIncremental() || rel.kind == "cte" {
		return nil
	}
	label := withoutMarkers(rel.Name.String())
	if table.Node != nil {
		label = table.Node.Label()
	}
	listed, open := r.run.Warehouse.Columns(table)
	unknownType := s.Unknown(typeCause(label))
	columns := r.newColumns(listed, unknownType)
	if open && r.supposing(moreColumns, openCause(label), s.Range()) {
		return append(columns, &column{r: r, name: s.Unknown(openCause(label)), unknown: unknownType})
	}
	if open && r.run.Unlisted {
		return append(columns, &column{r: r, name: r.nameUnlisted(s.Unknown(openCause(label)), table.Node), unknown: unknownType})
	}
	r.emptyHanded = r.emptyHanded || open && len(columns) == 0
	return columns
}

func missingColumns(s *template.State, args template.Args) (template.Value, error) {
	p, err := args.Bind("get_missing_columns", "from_relation", "to_relation")
	if err != nil {
		return nil, err
	}
	r := renderOf(s)
	present := map[string]bool{}
	for _, c := range r.columnsOf(s, p[1]) {
		present[template.Str(c.(*column).name)] = true
	}
	return template.NewList(slices.DeleteFunc(r.columnsOf(s, p[0]), func(c template.Value) bool {
		return present[template.Str(c.(*column).name)]
	})...), nil
}
