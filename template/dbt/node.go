package dbt

import (
	"strings"

	"headwater/template"
)

// Node is a resource of a project, as templates see it.
type Node struct {
	ID string
	// Type is dbt's resource_type.
	Type          string
	Package, Name string
	// SourceName is set for a source.
	SourceName string
	// Version and LatestVersion are nil unless the model has versions.
	Version, LatestVersion template.Value
	FQN                    []string
	// File is relative to the package's folder, and Path to the folder of that kind of resource.
	File, Path string
	Language   string
	Code       string
	Config     *template.Dict
	// Properties is the node's entry in a YAML file.
	Properties  *template.Dict
	Description string
	// Extra holds the further fields that graph shows for this type of node.
	Extra *template.Dict
	// Relation is where the node is built, and Quoting overrides how that is printed.
	Relation Name
	Quoting  *template.Dict
	// RelationUnsure says that the relation was named by something unknown.
	RelationUnsure bool
	// Parents are the ids of the nodes that dbt would record.
	Parents []string
}

// Materialized is how the node is built.
func (n *Node) Materialized() string { return text(n.Config.Get("materialized")) }

// IsEphemeral reports whether dbt builds nothing for the node, and puts its query into those that read it.
func (n *Node) IsEphemeral() bool { return n.SourceName == "" && n.Materialized() == "ephemeral" }

// IsMicrobatch reports whether dbt builds the node one period at a time.
func (n *Node) IsMicrobatch() bool {
	return text(n.Config.Get("incremental_strategy")) == "microbatch" && n.Materialized() == "incremental"
}

// Name is a relation's name. A part is empty where there is none, or it is not known.
type Name struct{ Database, Schema, Identifier string }

// Parts lists the parts that there are, outermost first.
func (n Name) Parts() []string {
	parts := make([]string, 0, 3)
	for _, part := range [...]string{n.Database, n.Schema, n.Identifier} {
		if part != "" {
			parts = append(parts, Unquoted(part))
		}
	}
	return parts
}

// String joins the parts with dots.
func (n Name) String() string { return strings.Join(n.Parts(), ".") }

// Matches reports whether two names can be those of one relation.
func (n Name) Matches(other Name) bool {
	return samePart(n.Identifier, other.Identifier) && samePart(n.Schema, other.Schema) &&
		(n.Database == "" || other.Database == "" || samePart(n.Database, other.Database))
}

// NameOf reads the last three parts of a dotted name.
func NameOf(parts []string) Name {
	var all [3]string
	parts = parts[max(0, len(parts)-len(all)):]
	copy(all[len(all)-len(parts):], parts)
	return Name{all[0], all[1], all[2]}
}

func samePart(a, b string) bool { return strings.EqualFold(Unquoted(a), Unquoted(b)) }

// Unquoted gives a part of a name without its quotes.
func Unquoted(part string) string {
	isQuote := func(c byte) bool { return c == '"' || c == '`' || c == '[' || c == ']' }
	for part != "" && isQuote(part[0]) {
		part = part[1:]
	}
	for part != "" && isQuote(part[len(part)-1]) {
		part = part[:len(part)-1]
	}
	return part
}

// ReferenceKind says what a Reference names. It is empty for a ref and a source.
type ReferenceKind string

// The other kinds of Reference. A measure and a dimension lead to the semantic model that has them.
const (
	MetricReference    ReferenceKind = "metric"
	FunctionReference  ReferenceKind = "function"
	MeasureReference   ReferenceKind = "measure"
	DimensionReference ReferenceKind = "dimension"
)

// Reference is a call of ref, source, metric or function, or a name in the semantic layer.
type Reference struct {
	Kind ReferenceKind
	// Package is the first argument of a two-argument ref.
	Package string
	// Source is empty for a ref.
	Source  string
	Name    string
	Version string
	// Range is where the template made the call.
	template.Range
	// shown spells a call that was given something Private.
	shown string
}

// SpeltBy gives a reference that was read from the text of a call, which may be Private.
func (r Reference) SpeltBy(call template.Value) Reference {
	if private, ok := call.(*template.Private); ok {
		r.shown = private.String()
	}
	return r
}

// String spells the call, as a report may show it.
func (r Reference) String() string {
	switch {
	case r.shown != "":
		return r.shown
	case r.Kind != "":
		return string(r.Kind) + "('" + r.Name + "')"
	case r.Source != "":
		return "source('" + r.Source + "', '" + r.Name + "')"
	case r.Package != "":
		return "ref('" + r.Package + "', '" + r.Name + "'" + r.versionArgument() + ")"
	}
	return "ref('" + r.Name + "'" + r.versionArgument() + ")"
}

func (r Reference) versionArgument() string {
	if r.Version == "" {
		return ""
	}
	return ", v=" + r.Version
}

// Manifest finds the nodes of a project.
type Manifest interface {
	// Resolve gives the node that a reference made in a package means, or nil.
	Resolve(from string, reference Reference) *Node
	// Graph gives the nodes that are part of the project.
	Graph() *Graph
}

// Table names a relation to a Warehouse. Node is nil where it stands for no node.
type Table struct {
	Node *Node
	Name Name
}

// Warehouse answers for the warehouse that is not there.
type Warehouse interface {
	// Find looks for a relation by its name.
	Find(name Name) (table Table, known bool)
	// Confirms reports whether the table of a source surely exists.
	Confirms(source *Node) bool
	// Columns lists a relation's columns; open says that there may be more.
	Columns(table Table) (columns []Column, open bool)
	// Query says what can be known of the result of a statement.
	Query(sql string, printed *Printed) Answer
}

// Certainty says how much of a query's result is known.
type Certainty int

// The degrees of Certainty.
const (
	// Unanswered knows nothing.
	Unanswered Certainty = iota
	// SomeRows knows the columns alone.
	SomeRows
	// OneRow knows the columns, and that there is one row at most.
	OneRow
	// AtMost knows every row that there can be.
	AtMost
	// Exact knows the rows.
	Exact
)

// Answer is what is known of a query's result.
type Answer struct {
	Certainty Certainty
	Columns   []Column
	// Rows have template.Omitted for a value that is not known.
	Rows [][]template.Value
	// OfSelf says that the query reads the table of the node being rendered.
	OfSelf bool
}

// Label is what people call the node: source.table for a source, and name.v2 for a version.
func (n *Node) Label() string {
	switch {
	case n.SourceName != "":
		return n.SourceName + "." + n.Name
	case n.Version != nil:
		return n.Name + ".v" + template.Str(n.Version)
	}
	return n.Name
}
