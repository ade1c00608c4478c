package dbt

import (
	"fmt"
	"strings"

	"headwater/template"
)

// DefaultName is where a node is built if nothing says otherwise.
func (e *Environment) DefaultName(identifier string) Name {
	e.uses.note(TargetUse, "database")
	e.uses.note(TargetUse, "schema")
	name := Name{text(e.settings.Target.Get("database")), text(e.settings.Target.Get("schema")), identifier}
	if name.Schema == "" {
		name.Schema = assumedSchema
	}
	return name
}

// NameRelation sets a node's Relation by the macros generate_database_name,
// generate_schema_name and generate_alias_name. A part whose macro fails keeps its value.
func (e *Environment) NameRelation(node *Node) error {
	var failure error
	parts := [...]struct {
		setting string
		field   *string
	}{{"database", &node.Relation.Database}, {"schema", &node.Relation.Schema}, {"alias", &node.Relation.Identifier}}
	for _, part := range parts {
		// A snapshot's target_schema and target_database are taken as they stand.
		if fixed := text(node.Config.Get("target_" + part.setting)); fixed != "" && node.Type == "snapshot" {
			*part.field = fixed
			continue
		}
		name := "generate_" + part.setting + "_name"
		value, err := e.callNamingMacro(name, Likely(node.Config.Get(part.setting)), node)
		if err != nil {
			failure = fmt.Errorf("%s failed: %w", name, err)
		} else if value != "" || part.setting == "database" {
			*part.field = value
		}
	}
	return failure
}

func (e *Environment) callNamingMacro(name string, custom template.Value, node *Node) (string, error) {
	// A package's macro names its own nodes, and sees that package's variables.
	e.uses.note(MacroUse, name)
	home := node.Package
	if e.macros.packages[home][name] == nil {
		home = e.root()
	}
	r := e.newRender(configuring, &Node{Package: home})
	result, err := template.Call(r.macros[name], template.Args{Positional: []template.Value{custom, &nodeView{node: node}}}, r.options())
	if err != nil {
		return "", err
	}
	value := strings.TrimSpace(withoutMarkers(text(result.Value)))
	node.RelationUnsure = node.RelationUnsure || len(result.Doubts) > 0 || value != strings.TrimSpace(text(result.Value))
	if value == "None" {
		return "", nil
	}
	return value, nil
}

// IsAssumed reports whether a name rests on a schema that is not known.
func (n Name) IsAssumed() bool { return strings.Contains(n.Schema+n.Database, assumedSchema) }

// Folded gives the name without its quotes and in lower case.
func (n Name) Folded() Name {
	fold := func(part string) string { return strings.ToLower(Unquoted(part)) }
	return Name{fold(n.Database), fold(n.Schema), fold(n.Identifier)}
}

// HasDatabases reports whether the adapter's relations have three parts.
func (e *Environment) HasDatabases() bool { return !e.adapter.noDatabase }

// MayNestColumns reports whether a contract's dotted names may be taken for the fields of a struct.
func (e *Environment) MayNestColumns() bool {
	return e.adapter.name == "bigquery" || e.adapter.name == ""
}
