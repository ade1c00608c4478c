package dbt

import (
	"slices"
	"strings"

	"headwater/template"
)

// EphemeralPrefix starts the name under which an ephemeral model is read.
const EphemeralPrefix = "__dbt__cte__"

// policy says yes or no for the database, the schema and the identifier.
type policy [3]bool

var partNames = [3]string{"database", "schema", "identifier"}

// with gives the policy with the parts that a dict sets.
func (p policy) with(settings *template.Dict) policy {
	if settings.Len() == 0 {
		return p
	}
	return p.withParts(partsIn(settings))
}

func (p policy) withParts(parts partValues) policy {
	for i, value := range parts {
		if value != nil && !template.IsUndefined(value) {
			p[i] = IsTrue(value)
		}
	}
	return p
}

// partValues are what a template gives for the database, the schema and the identifier, each of which may be Omitted.
type partValues [3]template.Value

func partsIn(settings *template.Dict) (parts partValues) {
	for i, name := range partNames {
		if value, ok := settings.Lookup(name); ok {
			parts[i] = value
		} else {
			parts[i] = template.Omitted
		}
	}
	return parts
}

func (p policy) object() template.Value {
	return template.NewDict("database", p[0], "schema", p[1], "identifier", p[2])
}

// IsTrue reads a setting that is a boolean, or the text that one was rendered as.
func IsTrue(v template.Value) bool {
	if word, ok := Likely(v).(string); ok {
		return !slices.Contains([]string{"", "false", "none", "0"}, strings.ToLower(strings.TrimSpace(word)))
	}
	return template.Truth(Likely(v))
}

func (e *Environment) quotePolicy(node *Node) policy {
	quoted := !e.adapter.bare
	p := policy{quoted, quoted, quoted}
	if node == nil || node.Type != "source" {
		p = p.with(e.project.Quoting)
	}
	if node != nil {
		p = p.with(node.Quoting)
	}
	return p
}

// relation is dbt's Relation. It stands for the same node however it is reshaped.
type relation struct {
	r *render
	Table
	// kind is table, view, cte or empty.
	kind             string
	included, quoted policy
}

func (r *render) newRelation(name Name) *relation {
	return r.relationTo(Table{Name: name})
}

func (r *render) relationTo(table Table) *relation {
	return &relation{r: r, Table: table, included: policy{!r.env.adapter.noDatabase, true, true}, quoted: r.env.quotePolicy(table.Node)}
}

func (r *render) relationOf(node *Node) *relation {
	rel := r.relationTo(Table{node, node.Relation})
	if cte := node.CTEName(); cte != "" && node != r.node {
		rel.kind, rel.Name, rel.quoted = "cte", Name{Identifier: cte}, policy{}
	}
	return rel
}

// CTEName is the name under which an ephemeral model is read. It is empty for any other node.
func (n *Node) CTEName() string {
	if !n.IsEphemeral() {
		return ""
	}
	return EphemeralPrefix + n.Relation.Identifier
}

func (rel *relation) parts() [3]string {
	return [3]string{rel.Name.Database, rel.Name.Schema, rel.Name.Identifier}
}

func (rel *relation) spell() string {
	var room [128]byte
	spelt, quote := room[:0], rel.r.env.adapter.quote
	for i, part := range rel.parts() {
		if part == "" || !rel.included[i] {
			continue
		}
		if len(spelt) > 0 {
			spelt = append(spelt, '.')
		}
		if rel.quoted[i] && part == Unquoted(part) {
			spelt = append(append(append(spelt, quote...), part...), quote...)
		} else {
			spelt = append(spelt, part...)
		}
	}
	return string(spelt)
}

// String spells the relation, and notes which node that name stands for.
func (rel *relation) String() string {
	if p := &rel.r.Printed; rel.Node != nil && rel.r.node.IsMicrobatch() && !slices.Contains(p.filterable, rel.Node) {
		p.filterable = append(p.filterable, rel.Node)
	}
	return rel.rendered()
}

// rendered is String, but dbt puts no batch's filter around it.
func (rel *relation) rendered() string {
	if rel.Node == nil {
		return rel.spell()
	}
	if rel.Node != rel.r.node {
		rel.r.othersPrinted++
	}
	shown := make([]string, 0, len(partNames))
	for i, part := range rel.parts() {
		if part != "" && rel.included[i] {
			shown = append(shown, Unquoted(part))
		}
	}
	return rel.spell() + rel.r.Printed.record(shown, rel.Node)
}

// Repr tells relations apart as the keys of a dict.
func (rel *relation) Repr() string { return "<Relation " + rel.String() + ">" }

// Public marks the type: the name of a relation may be shown.
func (*relation) Public() {}

// TypeName names the type in messages.
func (*relation) TypeName() string { return "Relation" }

// Equal compares relations by how they are spelt.
func (rel *relation) Equal(other template.Value) bool {
	o, ok := other.(*relation)
	return ok && rel.spell() == o.spell()
}

// Keys makes a relation a mapping, which is how packages recognise one.
func (*relation) Keys() []template.Value { return []template.Value{"metadata", "path", "type"} }

// Item gives a field.
func (rel *relation) Item(key template.Value) (template.Value, bool) {
	return rel.Attr(template.Str(key))
}

// Attr gives a field or a method.
func (rel *relation) Attr(name string) (template.Value, bool) {
	switch name {
	case "database", "project", "catalog":
		return rel.database(), true
	case "schema", "dataset":
		return optional(rel.Name.Schema), true
	case "identifier", "name", "table":
		rel.noteNameRead()
		return optional(rel.Name.Identifier), true
	case "path":
		rel.noteNameRead()
		return template.NewDict("database", optional(rel.Name.Database), "schema", optional(rel.Name.Schema), "identifier", optional(rel.Name.Identifier)), true
	case "metadata":
		return template.NewDict("type", "Relation"), true
	case "type":
		return optional(rel.kind), true
	case "is_table", "is_view", "is_cte", "is_materialized_view", "is_dynamic_table":
		return name == "is_"+rel.kind, true
	case "quote_policy":
		return rel.quoted.object(), true
	case "include_policy":
		return rel.included.object(), true
	case "quote_character":
		return rel.r.env.adapter.quote, true
	}
	if method := rel.method(name); method != nil {
		return method, true
	}
	if kind, ok := relationKinds[name]; ok {
		return kind, true
	}
	if strings.HasPrefix(name, "is_") {
		// Each adapter has kinds of its own.
		return ofRun, true
	}
	return unknownIfAmong(relationFieldsOfRun, name)
}

// database is that of the target, and so not known, where a node's name lacks one that dbt would give it.
func (rel *relation) database() template.Value {
	isOfNode := rel.Node != nil || rel.Name == rel.r.node.Relation
	if rel.Name.Database != "" || !isOfNode || rel.kind == "cte" || rel.r.env.adapter.noDatabase {
		return optional(rel.Name.Database)
	}
	if _, known := rel.r.env.settings.Target.Lookup("database"); known {
		return nil
	}
	database, _ := target{rel.r}.Item("database")
	return database
}

// relationKinds are the constants of the Relation classes.
var relationKinds = map[string]string{
	"Table": "table", "View": "view", "CTE": "cte", "External": "external", "MaterializedView": "materialized_view",
	"DynamicTable": "dynamic_table", "StreamingTable": "streaming_table", "PointerTable": "pointer_table", "Function": "function",
}

func (rel *relation) noteNameRead() {
	p := &rel.r.Printed
	if rel.Node != nil && !slices.Contains(p.nameRead, rel.Node) {
		p.nameRead, p.self = append(p.nameRead, rel.Node), rel.r.node
	}
}

func (rel *relation) method(name string) template.Func {
	switch name {
	case "render", "render_limited", "render_event_time_filtered", "render_hive", "render_pure":
		return func(*template.State, template.Args) (template.Value, error) { return rel.rendered(), nil }
	case "as_case_sensitive":
		return returning(rel)
	case "derivative":
		return rel.derivative
	case "relation_max_name_length":
		if longest := rel.r.env.adapter.longestName; longest > 0 {
			return returning(longest)
		}
		return returning(ofRun)
	case "include", "quote", "replace_path", "without_identifier":
		return func(_ *template.State, args template.Args) (template.Value, error) { return rel.reshaped(name, args) }
	case "incorporate", "replace":
		return rel.incorporate
	case "information_schema", "information_schema_only":
		return rel.informationSchema
	case "matches":
		return rel.matches
	case "quoted":
		return rel.r.quote
	case "create":
		return rel.r.createRelation
	}
	return nil
}

// reshaped calls a method that changes a copy of the relation by the parts that it is given.
func (rel *relation) reshaped(method string, args template.Args) (template.Value, error) {
	p, err := args.Bind(method, "database?", "schema?", "identifier?")
	if err != nil {
		return nil, err
	}
	changed, parts := *rel, partValues(p)
	switch method {
	case "include":
		changed.included = rel.included.withParts(parts)
	case "quote":
		changed.quoted = rel.quoted.withParts(parts)
	case "replace_path":
		changed.replacePath(parts)
	default:
		changed.Node, changed.Name.Identifier = nil, ""
	}
	return &changed, nil
}

func (rel *relation) replacePath(parts partValues) {
	for i, field := range [...]*string{&rel.Name.Database, &rel.Name.Schema, &rel.Name.Identifier} {
		if given(parts[i]) {
			*field = text(parts[i])
		}
	}
	// Under another name, this is the model's staging table or a neighbour.
	if rel.Node == rel.r.node && rel.Name.Identifier != rel.Node.Relation.Identifier {
		rel.Node = nil
	}
}

func (rel *relation) incorporate(_ *template.State, args template.Args) (template.Value, error) {
	changed := *rel
	changed.apply(args.Keywords)
	return &changed, nil
}

func (rel *relation) apply(keywords []template.Keyword) {
	for _, keyword := range keywords {
		settings, _ := keyword.Value.(*template.Dict)
		switch keyword.Name {
		case "path":
			rel.replacePath(partsIn(settings))
		case "type":
			rel.kind = text(keyword.Value)
		case "quote_policy":
			rel.quoted = rel.quoted.with(settings)
		case "include_policy":
			rel.included = rel.included.with(settings)
		}
	}
}

func (rel *relation) informationSchema(_ *template.State, args template.Args) (template.Value, error) {
	p, err := args.Bind("information_schema", "view_name?")
	if err != nil {
		return nil, err
	}
	name := Name{rel.Name.Database, "INFORMATION_SCHEMA", text(p[0])}
	// BigQuery has one in each dataset, and the project's own lists those.
	if rel.r.env.adapter.name == "bigquery" && !slices.Contains([]string{"", "SCHEMATA", "SCHEMATA_OPTIONS"}, name.Identifier) {
		dataset := *rel
		dataset.Name.Identifier = ""
		if name.Database = dataset.spell(); name.Identifier == "__TABLES__" {
			name.Schema = ""
		}
	}
	view := rel.r.newRelation(name)
	view.quoted = policy{view.quoted[0] && name.Database == rel.Name.Database}
	return view, nil
}

// derivative is ClickHouse's way to name a table beside this one.
func (rel *relation) derivative(_ *template.State, args template.Args) (template.Value, error) {
	p, err := args.Bind("derivative", "suffix", "relation_type?", "interpret_suffix_as_full_identifier?")
	if err != nil {
		return nil, err
	}
	name := Name{Schema: rel.Name.Schema, Identifier: text(p[0])}
	if p[2] != true {
		name.Identifier = rel.Name.Identifier + name.Identifier
	}
	return rel.r.newRelation(name), nil
}

func (rel *relation) matches(_ *template.State, args template.Args) (template.Value, error) {
	p, err := args.Bind("matches", "database?", "schema?", "identifier?")
	if err != nil {
		return nil, err
	}
	for i, part := range rel.parts() {
		if wanted := text(p[i]); wanted != "" && !samePart(wanted, part) {
			return false, nil
		}
	}
	return true, nil
}

// createRelation is api.Relation.create.
func (r *render) createRelation(_ *template.State, args template.Args) (template.Value, error) {
	var parts [4]string
	for i, name := range [...]string{"database", "schema", "identifier", "type"} {
		value, _ := args.Keyword(name)
		if i < len(args.Positional) {
			value = args.Positional[i]
		}
		parts[i] = text(value)
	}
	rel := r.newRelation(Name{parts[0], parts[1], parts[2]})
	rel.kind = parts[3]
	rel.apply(args.Keywords)
	if rel.Node = r.Printed.named(rel.Name); rel.Node == nil {
		rel.Node = r.Printed.reassembled(rel.Name)
	}
	return rel, nil
}
