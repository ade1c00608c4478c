package lineage

import (
	"slices"
	"strings"
	"sync"

	"headwater/lineage/datatype"
)

// Kind is what a node stands for.
type Kind string

// The kinds of node: dbt's resources, then those of plain SQL.
const (
	Model    Kind = "model"
	Source   Kind = "source"
	Seed     Kind = "seed"
	Snapshot Kind = "snapshot"
	Exposure Kind = "exposure"
	Test     Kind = "test"
	Analysis Kind = "analysis"

	SemanticModel Kind = "semantic_model"
	Metric        Kind = "metric"
	SavedQuery    Kind = "saved_query"
	UnitTest      Kind = "unit_test"
	Function      Kind = "function"

	Table Kind = "table"
	View  Kind = "view"
	Query Kind = "query"
)

// IsTest reports whether the kind is that of a data test or of a unit test.
func (k Kind) IsTest() bool { return k == Test || k == UnitTest }

// IsSemantic reports whether the kind belongs to dbt's semantic layer, whose nodes are often named after a model.
func (k Kind) IsSemantic() bool { return k == SemanticModel || k == Metric || k == SavedQuery }

// Noun is the kind as a sentence has it.
func (k Kind) Noun() string { return strings.ReplaceAll(string(k), "_", " ") }

// Status says how far a node's lineage can be trusted.
type Status string

// The statuses. A node that is OK and not open is exactly right.
const (
	OK Status = "ok"
	// Partial rests on something unknown, which a warning names.
	Partial Status = "partial"
	// Failed could not be rendered or parsed.
	Failed Status = "failed"
)

// Node is a table, or anything else that reads or holds columns.
type Node struct {
	ID       string `json:"id"`
	Kind     Kind   `json:"kind"`
	Name     string `json:"name"`
	Relation string `json:"relation,omitempty"`
	// Path is relative to the graph's Root, with forward slashes.
	Path   string `json:"path,omitempty"`
	Line   int    `json:"line,omitempty"`
	Status Status `json:"status"`
	// DependsOn holds the direct parents, and the node itself if it reads itself.
	DependsOn []string `json:"depends_on"`
	// Undeclared repeats the parents that dbt would not record.
	Undeclared []string `json:"undeclared,omitempty"`
	// Mentions says where each undeclared parent is first named.
	Mentions map[string]Mention `json:"-"`
	// SameAs is the dbt resource whose relation this hard-coded table or source names.
	SameAs string `json:"same_as,omitempty"`
	// Context marks a node that was not selected, and is listed without its
	// own lineage because a selected one mentions it.
	Context bool `json:"context,omitempty"`
	// StandIn marks a model of another project, with its columns alone. In a graph of both, the model itself takes its place.
	StandIn bool `json:"-"`
	Derivation
	// Promised are the keys that tests and constraints declare, and Ensured those that follow from the SQL alone.
	// Only a scan for digests has them.
	Promised []PromisedKey `json:"-"`
	Ensured  [][]string    `json:"-"`
	// Needs are the columns that it names and that are no parent's: its own, in a hook or a setting, and a unit test's inputs.
	Needs []Read `json:"-"`
	// Untraced are the columns whose data may get into its table by a way that no edge shows: through another node's
	// statement, or a query that its template runs. One with no Column stands for all of that node's.
	Untraced []ColumnID `json:"-"`
	// MayClear are the policies whose macros it calls where it cannot be told which columns they make.
	MayClear Policies `json:"-"`
	// Asides are its parts other than its query. Only a scan that asks for digests has them.
	Asides []Aside `json:"-"`
	// AsideNames are the names that those use, by path. Only a scan that asks for names has them.
	AsideNames map[string]*Names `json:"-"`

	// UnseenDigest sums up the queries that its template ran and the unknowns that it printed. Only a scan for digests has it.
	UnseenDigest uint64 `json:"-"`
	// Resource is nil for a node that no dbt project declares.
	Resource *Resource `json:"-"`
	// Source and SQL are the text as written and as analysed. Only a scan for detail keeps them.
	Source string `json:"-"`
	SQL    string `json:"-"`
	// Inlined are the ephemeral models that SQL refers to, in order.
	Inlined []Inlined `json:"-"`
}

// Inlined is an ephemeral model, and the name of the CTE that dbt makes of it.
type Inlined struct{ Node, Name string }

// PromisedKey is a set of columns that no two rows are to share.
type PromisedKey struct {
	Columns []string
	// Follows says that the node's SQL ensures it, given the keys of its parents.
	Follows bool
}

// Sum is a call of an aggregate to which a repeated row would add.
type Sum struct {
	Function string
	// Of is empty where it takes no column, as COUNT(*) does.
	Of    []ColumnID
	Place Place
}

// Aside sums up a part of a node that its query does not show: its hooks as they are rendered, say, or a test's fixtures.
type Aside struct {
	Name string
	// Column is set where the part bears on that one alone.
	Column string
	Digest uint64
}

// Mention is where a node names a parent.
type Mention struct {
	Place
	// Called says that it does so with ref or source, and not by the name of a table.
	Called bool
}

// Derivation is what SQL says of a node: its columns and where they come from.
type Derivation struct {
	// Open says that there may be more columns than are listed.
	Open    bool     `json:"open"`
	Columns []Column `json:"columns"`
	// Rows are the inputs that decide which rows there are.
	Rows  []Edge `json:"rows,omitempty"`
	Reads []Read `json:"reads,omitempty"`
	Joins []Join `json:"joins,omitempty"`
	// Keys are sets of columns that no two rows share. An empty one means one row at most.
	Keys [][]string `json:"keys,omitempty"`

	// Prerequisites are what columns and rows need beyond their edges. Only a scan for detail has them.
	Prerequisites []Prerequisite `json:"-"`
	// OpenStars say where an open node's unlisted columns come from.
	OpenStars []OpenStar `json:"-"`
	// StarsDigest sums up those columns.
	StarsDigest Digest `json:"-"`
	// RowsDigest sums up everything that decides the rows.
	RowsDigest Digest `json:"-"`
	// Sums are those over parents' columns. Only a scan for digests has them.
	Sums []Sum `json:"-"`
	// Formulas give the Deep digests: first the query's, then one for each further form of it.
	Formulas []*Formula `json:"-"`
	// Names are those in a dbt node's SQL. Only a scan that asks for them has them.
	Names *Names `json:"-"`
	// Flow holds the intermediate result sets. Only a scan that asks for them has it.
	Flow *Flow `json:"-"`
}

// Column is one column of a node or of a result set.
type Column struct {
	Name   string `json:"name"`
	Inputs []Edge `json:"inputs"`
	// Fields tell apart the inputs of a struct that the node packs. An input that none of them has feeds them all.
	Fields []Field `json:"fields,omitempty"`
	// Inferred marks a column of an open node that is known only because something reads it.
	Inferred bool `json:"inferred,omitempty"`

	// DataType is Type as the warehouse's catalog spells it. It is empty if that is not known.
	DataType string         `json:"data_type,omitempty"`
	Type     *datatype.Type `json:"-"`
	Digest   Digest         `json:"-"`
	// Stored is the name as a warehouse that tells letter case apart has it, if that is known. Only a scan for digests has it.
	Stored string `json:"-"`
	// Definitions are the expressions that make the column: one, or one for each
	// branch of a union and each statement that writes it. Only a scan for detail has them.
	Definitions []Definition `json:"-"`
}

// IsTypeUnconfirmed reports whether the column has a type that may be stale, as one that only YAML gives.
func (c *Column) IsTypeUnconfirmed() bool {
	return c.DataType != "" && c.Type != nil && c.Type.Documented
}

// Definition is an expression as it was analysed, and where it was written.
type Definition struct {
	SQL   string
	Place Place
	// Offset is where SQL starts in the text that it is a part of, as that may be shown.
	Offset int
	// Computed says that it is more than a name or a star.
	Computed bool
}

// OpenStar is a star over an open parent: a name that the node does not list
// is that parent's column of the same name.
type OpenStar struct {
	Node string
	// Column, if set, is the one that every such name comes from instead, as
	// under a star over a struct.
	Column  string
	Subtype Subtype
	// Except are names, in lower case, that do not pass.
	Except []string
	// Guess marks a star that is one of several candidates, or that pairs by position.
	Guess bool
	Via   Via
}

// Cardinality says how many rows of each side of a join can match one of the other.
type Cardinality string

// The cardinalities, left side first.
const (
	OneToOne           Cardinality = "one-to-one"
	OneToMany          Cardinality = "one-to-many"
	ManyToOne          Cardinality = "many-to-one"
	ManyToMany         Cardinality = "many-to-many"
	UnknownCardinality Cardinality = "unknown"
)

// Join is one join of a node's SQL.
type Join struct {
	// Kind is inner, left, right, full, cross, semi or anti.
	Kind string `json:"kind"`
	// Condition is equi, non-equi or none.
	Condition   string      `json:"condition"`
	Cardinality Cardinality `json:"cardinality"`
	// Right is what the SQL calls the joined side.
	Right string `json:"right,omitempty"`
	Line  int    `json:"line,omitempty"`
	// Sides is nil, except in a scan for detail.
	Sides *JoinSides `json:"-"`
}

// JoinSides says what a join joins.
type JoinSides struct {
	// Left and Right hold the tables of each side that the condition names, or all if it names none.
	Left, Right []JoinedTable
	// On is the condition, if there is an ON.
	On string
}

// JoinedTable is an item of FROM, with its columns that link it to the other side of a join.
type JoinedTable struct {
	// Node is empty for a CTE, a subquery or a function. Name is a table's or a CTE's own, and Alias may be empty.
	Node, Name, Alias string
	Columns           []JoinedColumn
}

// JoinedColumn is a column of a JoinedTable. Origin is set if it is one parent's column, passed on as it is.
type JoinedColumn struct {
	Name   string
	Origin ColumnID
}

// Column finds a column by name: as spelt if there is one, else in any letter case.
func (d *Derivation) Column(name string) *Column {
	var folded *Column
	for i := range d.Columns {
		c := &d.Columns[i]
		if c.Name == name {
			return c
		}
		if folded == nil && strings.EqualFold(c.Name, name) {
			folded = c
		}
	}
	return folded
}

// ColumnFinder gives Column for a caller that will look for many, which a long list would make slow.
func (d *Derivation) ColumnFinder() func(name string) *Column {
	const shortList = 64
	if len(d.Columns) <= shortList {
		return d.Column
	}
	columns := d.Columns
	index := sync.OnceValues(func() (spelt, folded map[string]*Column) {
		spelt, folded = make(map[string]*Column, len(columns)), make(map[string]*Column, len(columns))
		for i := range slices.Backward(columns) {
			c := &columns[i]
			spelt[c.Name], folded[strings.ToLower(c.Name)] = c, c
		}
		return spelt, folded
	})
	return func(name string) *Column {
		spelt, folded := index()
		if c := spelt[name]; c != nil {
			return c
		}
		return folded[strings.ToLower(name)]
	}
}

// Parents are the node's direct parents, itself aside.
func (n *Node) Parents() []string {
	at := slices.Index(n.DependsOn, n.ID)
	if at < 0 {
		return n.DependsOn
	}
	return slices.Concat(n.DependsOn[:at], n.DependsOn[at+1:])
}

// Place is where the node is defined.
func (n *Node) Place() Place { return Place{Path: n.Path, Line: n.Line} }
