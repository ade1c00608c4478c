package syntax

// Query is a whole query: its CTEs, its body, and what orders and limits it.
type Query struct {
	Span
	With    *With
	Body    QueryBody
	OrderBy []Order
	// Limit holds the counts of LIMIT, OFFSET and FETCH, each in an Op named after its clause.
	Limit []Expr
}

// With is a WITH clause.
type With struct {
	Recursive bool
	CTEs      []*CTE
}

// CTE is one common table expression. Exactly one of Query, Statement and Value is set.
type CTE struct {
	Name    Ident
	Columns []Ident
	Query   *Query
	// Statement is a data-modifying CTE's INSERT, UPDATE, DELETE or MERGE.
	Statement Statement
	// Value is ClickHouse's WITH expression AS name.
	Value Expr
	// Generated are the columns that SEARCH and CYCLE clauses add.
	Generated []Ident
}

// QueryBody is a *Select, *SetOp, *Values or a parenthesised *Query.
type QueryBody interface {
	Node
	queryBody()
}

// SetOperator is UNION, INTERSECT or EXCEPT.
type SetOperator uint8

// The set operators. MINUS is Except.
const (
	Union SetOperator = iota
	Intersect
	Except
)

// Matching says how a set operation pairs its branches' columns.
type Matching uint8

// The ways to pair columns.
const (
	ByPosition Matching = iota
	// ByName keeps the columns of every branch.
	ByName
	// ByNameLeft keeps those of the first branch.
	ByNameLeft
	// ByNameInner keeps those that all branches have, as CORRESPONDING does.
	ByNameInner
)

// SetOp applies one operator to two or more branches, from the left. A run of
// the same operator with the same options is one SetOp.
type SetOp struct {
	Span
	Operator SetOperator
	All      bool
	Matching Matching
	Branches []QueryBody
}

// Values is a VALUES list.
type Values struct {
	Span
	Rows [][]Expr
	// Folded is the text of an INSERT's further rows of constants, which are not among Rows.
	Folded Span
}

// SelectItem is one entry of a select list.
type SelectItem struct {
	Value Expr
	Alias Ident
	// Aliases name a generator's several outputs: explode(m) AS (k, v).
	Aliases []Ident
	// Variable is the target of T-SQL's SELECT @x = value.
	Variable *Variable
}

// NamedWindow is one entry of a WINDOW clause.
type NamedWindow struct {
	Name   Ident
	Window *Window
}

// Into is the INTO clause of a SELECT: a new table, or variables.
type Into struct {
	Table     TableName
	Temporary bool
	Variables []*Variable
}

// Select is one SELECT. "FROM t" and "TABLE t" alone are given a star.
type Select struct {
	Span
	Distinct   bool
	DistinctOn []Expr
	Top        Expr
	// AsStruct and AsValue are BigQuery's SELECT AS STRUCT and SELECT AS VALUE.
	AsStruct, AsValue bool
	Items             []SelectItem
	// Exclude is Redshift's EXCLUDE after the whole list.
	Exclude []*Name
	Into    *Into
	// From is nil when absent. Commas are joins of kind CommaJoin.
	From  TableExpr
	Where Expr
	// Piped marks one that pipe syntax made, whose Where may test a window function.
	Piped bool
	// ConnectBy holds the conditions of START WITH and CONNECT BY.
	ConnectBy []Expr
	// GroupBy holds ROLLUP, CUBE and GROUPING SETS as Ops named "rollup",
	// "cube" and "grouping sets".
	GroupBy    []Expr
	GroupByAll bool
	Having     Expr
	Windows    []NamedWindow
	Qualify    Expr
	// Arrange holds the keys of DISTRIBUTE BY, CLUSTER BY, SORT BY and LIMIT BY.
	Arrange []Expr
}

func (*Query) queryBody()  {}
func (*SetOp) queryBody()  {}
func (*Values) queryBody() {}
func (*Select) queryBody() {}

// TableName is a dotted name, outermost part first. BigQuery's `a.b.c` has three parts.
type TableName []Ident

// Alias names an item of a FROM clause, and perhaps its columns.
type Alias struct {
	Name    Ident
	Columns []Ident
}

// TableExpr is an item of a FROM clause.
type TableExpr interface {
	Node
	tableExpr()
}

// Table is a name in FROM: a table, a CTE, a table variable (@t), or a path
// into an earlier item's array. Hints, sampling and time travel are not kept.
type Table struct {
	Span
	Name  TableName
	Alias Alias
	// Position names the index in "path AS x AT n" and "path AS x WITH OFFSET n".
	Position Ident
}

// File is a file or stage read as a table: 'a.parquet', @stage/path.
type File struct {
	Span
	Location string
	Alias    Alias
}

// Derived is a subquery or a VALUES list in FROM.
type Derived struct {
	Span
	Query *Query
	// Lateral is set by LATERAL and by CROSS or OUTER APPLY.
	Lateral bool
	Alias   Alias
	// KeepsAliases marks the input of a pipe operator, whose tables can still be named, with the columns that they had.
	KeepsAliases bool
	// Remote is set for a query that another database runs.
	Remote *Remote
}

// Remote is another database: the name of the connection to it, and its dialect.
type Remote struct {
	Connection Ident
	Dialect    string
}

// TableFunc is a function in FROM, with any LATERAL or TABLE(...) around it
// removed. LATERAL VIEW and ARRAY JOIN are cross or left joins to one.
type TableFunc struct {
	Span
	Call  *Call
	Alias Alias
	// Defined lists the columns that the call itself declares, as in
	// OPENJSON ... WITH, JSON_TABLE ... COLUMNS and AS t(a int).
	Defined []ColumnDef
	// Ordinality is WITH ORDINALITY; Offset is the name that WITH OFFSET or AT gives.
	Ordinality bool
	Offset     Ident
	// Overlays marks ARRAY JOIN, whose names hide the tables' own and are under no star.
	Overlays bool
}

// JoinKind is the kind of a Join.
type JoinKind uint8

// The kinds of join. CROSS APPLY is a CrossJoin, and OUTER APPLY a LeftJoin.
const (
	InnerJoin JoinKind = iota
	LeftJoin
	RightJoin
	FullJoin
	CrossJoin
	CommaJoin
	SemiJoin
	AntiJoin
	RightSemiJoin
	RightAntiJoin
)

// Join joins two items. A chain nests to the left.
type Join struct {
	// Span starts at the join's keyword or comma.
	Span
	Left, Right TableExpr
	Kind        JoinKind
	Natural     bool
	// AtMostOne is set for ASOF, POSITIONAL and ANY joins, which match one right row at most.
	AtMostOne bool
	// On includes a MATCH_CONDITION.
	On    Expr
	Using []Ident
	// UsingAlias qualifies the shared columns: USING (k) AS j.
	UsingAlias Ident
	// Partitioned marks Oracle's outer join that is made once for each value of some keys, which On tests.
	Partitioned bool
}

// Aliased is a parenthesised join with an alias of its own.
type Aliased struct {
	Span
	Of    TableExpr
	Alias Alias
}

// PivotOn is one FOR ... IN (...) of a Pivot.
type PivotOn struct {
	Columns []Expr
	// Values is empty when the data decides: ANY, a subquery, or no IN at all.
	Values []SelectItem
	Query  *Query
}

// Pivot is PIVOT. DuckDB's PIVOT statement is a star over one.
type Pivot struct {
	Span
	Of         TableExpr
	Aggregates []SelectItem
	On         []PivotOn
	// GroupBy is nil when every other column is kept.
	GroupBy []Expr
	Alias   Alias
}

// Unpivot is UNPIVOT. DuckDB's UNPIVOT statement is a star over one.
type Unpivot struct {
	Span
	Of TableExpr
	// Values are the new columns that take the values; Names those that say where each came from.
	Values, Names []Ident
	// In holds each listed column, or a Tuple of them, with its label as alias.
	In           []SelectItem
	IncludeNulls bool
	Alias        Alias
}

// MatchRecognize is row pattern recognition.
type MatchRecognize struct {
	Span
	Of          TableExpr
	PartitionBy []Expr
	OrderBy     []Order
	Measures    []SelectItem
	AllRows     bool
	// Pattern spells the PATTERN and AFTER MATCH clauses; Symbols are the
	// pattern variables, which may qualify a column.
	Pattern string
	Symbols []Ident
	Define  []SelectItem
	Alias   Alias
}

func (*Table) tableExpr()          {}
func (*File) tableExpr()           {}
func (*Derived) tableExpr()        {}
func (*TableFunc) tableExpr()      {}
func (*Join) tableExpr()           {}
func (*Aliased) tableExpr()        {}
func (*Pivot) tableExpr()          {}
func (*Unpivot) tableExpr()        {}
func (*MatchRecognize) tableExpr() {}
