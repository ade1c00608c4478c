package syntax

// Statement is one statement of a script. A *Query is one too.
type Statement interface {
	Node
	statement()
}

// ColumnDef declares a column or a struct's field.
type ColumnDef struct {
	Name Ident
	// Type is nil in a list of bare names.
	Type *Type
	// Generated is a computed column's expression.
	Generated Expr
	// Identity marks T-SQL's and Redshift's IDENTITY, which an INSERT passes over.
	Identity bool
	// Invisible marks a column that no star lists.
	Invisible bool
	Comment   string
}

// Key is a PRIMARY KEY or UNIQUE constraint, or a unique index. Its name may be absent.
type Key struct {
	Name    Ident
	Primary bool
	Columns []Ident
}

// Create is CREATE TABLE or CREATE VIEW in any form, and DECLARE @t TABLE.
type Create struct {
	Span
	Name                            TableName
	View, Materialized              bool
	Temporary, Replace, IfNotExists bool
	// Stream marks a Query that ends in a stream's own columns, which the table may have too.
	Stream bool
	// Columns include Hive's partition columns, last.
	Columns []ColumnDef
	// Keys are the PRIMARY KEY and UNIQUE constraints, on a column or on the table.
	Keys  []Key
	Query *Query
	// Like are the tables whose columns, but not rows, come first: LIKE,
	// INHERITS, PARTITION OF. CLONE is a Query that selects a star.
	Like []TableName
	// Unfollowed says what fills it, where that is not read.
	Unfollowed string
}

// Membership makes the rows of one table rows of another too: PARTITION OF, ATTACH PARTITION, INHERITS.
type Membership struct {
	Span
	Child, Parent TableName
	// Routed says that rows which are written to the parent go to a child.
	Routed bool
}

// Assignment is one item of a SET list. Several Targets take a Tuple or a Subquery.
type Assignment struct {
	Targets []*Name
	Value   Expr
}

// Insert is INSERT, REPLACE or UPSERT into one table. MySQL's INSERT ... SET
// is given Columns and a VALUES list.
type Insert struct {
	Span
	With    *With
	Table   TableName
	Alias   Ident
	Columns []Ident
	// Partition is Hive's PARTITION (...). A dynamic column has a nil Value.
	Partition []Assignment
	ByName    bool
	// Query is nil for DEFAULT VALUES and INSERT ... EXEC.
	Query *Query
	// IntoCTE says that Table names one of With's, as it does where the target is a subquery.
	IntoCTE bool
	// Mirrors marks one that stands for a table's having another's rows and none of its own, as ClickHouse's Distributed does.
	Mirrors bool
	// Executes marks INSERT ... EXEC, whose rows are a procedure's.
	Executes bool
	// OnConflict and ConflictWhere are those of ON CONFLICT DO UPDATE and ON
	// DUPLICATE KEY UPDATE. RowAlias is MySQL's name for the new row.
	OnConflict    []Assignment
	ConflictWhere Expr
	RowAlias      Ident
	// ConflictKey holds the columns that ON CONFLICT lists.
	ConflictKey []Ident
	Output      *Output
}

// Output is RETURNING, or T-SQL's OUTPUT with its optional INTO.
type Output struct {
	Items   []SelectItem
	Into    TableName
	Columns []Ident
	// Variables are those of RETURNING ... INTO.
	Variables []*Variable
}

// InsertTarget is one INTO of a MultiInsert.
type InsertTarget struct {
	Span
	// When is nil for an unconditional target, and for one under ELSE.
	When    Expr
	Else    bool
	Table   TableName
	Columns []Ident
	// Values is nil when the query's columns go in as they are.
	Values []Expr
}

// MultiInsert is INSERT ALL or INSERT FIRST. Hive's FROM ... INSERT ... INSERT
// is a Block of Inserts that share the FROM clause.
type MultiInsert struct {
	Span
	First   bool
	Targets []InsertTarget
	Query   *Query
}

// Update is UPDATE. Target is a *Table, or in MySQL a *Join.
type Update struct {
	Span
	With   *With
	Target TableExpr
	Set    []Assignment
	From   TableExpr
	Where  Expr
	Output *Output
}

// Delete is DELETE. A target may be an alias that From, which holds USING too, declares.
type Delete struct {
	Span
	With    *With
	Targets []*Table
	From    TableExpr
	Where   Expr
	Output  *Output
}

// MergeAction is what one WHEN of a Merge does.
type MergeAction uint8

// The actions of a MERGE branch.
const (
	MergeUpdate MergeAction = iota
	MergeInsert
	MergeDelete
	MergeNothing
)

// MergeWhen is one branch of a Merge.
type MergeWhen struct {
	Span
	// BySource is WHEN NOT MATCHED BY SOURCE.
	BySource bool
	// Conditions are the branch's AND, and Oracle's WHERE and DELETE WHERE.
	Conditions []Expr
	Action     MergeAction
	Set        []Assignment
	Columns    []Ident
	Values     []Expr
	// ByName is SET *, INSERT * or ALL BY NAME. ByPosition is INSERT ROW, or
	// an action with no list at all.
	ByName, ByPosition bool
	// Except are the columns that a star leaves out.
	Except []Ident
}

// Merge is MERGE.
type Merge struct {
	Span
	With   *With
	Target *Table
	Source TableExpr
	On     Expr
	// Using is DuckDB's USING (columns) in place of ON.
	Using  []Ident
	Whens  []MergeWhen
	Output *Output
}

// Alter holds the parts of ALTER TABLE, RENAME TABLE, sp_rename and CREATE
// UNIQUE INDEX that change a table's name, columns or keys. ALTER VIEW ... AS
// is a Create.
type Alter struct {
	Span
	Table    TableName
	RenameTo TableName
	SwapWith TableName
	Add      []ColumnDef
	Drop     []Ident
	Rename   []Rename
	// Retype gives columns, by their new names, another type, which is nil if it could not be read.
	Retype []ColumnDef
	// Rewrite gives columns values that are made of others, as USING does.
	Rewrite []ColumnDef
	Keys    []Key
	// DropKeys have a name, or are the primary one.
	DropKeys []Key
	// ReplaceColumns is Hive's REPLACE COLUMNS: Add holds all that the table now has.
	ReplaceColumns bool
	// Moves apply last.
	Moves []Move
}

// Move puts a column after another, or first if After is absent.
type Move struct{ Column, After Ident }

// Drop is DROP TABLE or DROP VIEW.
type Drop struct {
	Span
	Tables []TableName
}

// DropIndex is a DROP INDEX that does not name the table.
type DropIndex struct {
	Span
	Name Ident
}

// Include is a client's command to run another file.
type Include struct {
	Span
	Path string
}

// Invoke calls a procedure.
type Invoke struct {
	Span
	Name TableName
	Args []Arg
	// Outputs are the positions of the arguments that the call marks as OUTPUT.
	Outputs []int
}

// Load fills a table from files: COPY ... FROM, LOAD DATA, BULK INSERT. One
// that loads from a query is an Insert, and one that unloads a query is that Query.
type Load struct {
	Span
	Table TableName
}

// Use sets where bare names are looked up: USE, SET search_path, SET SCHEMA.
type Use struct {
	Span
	// Database is absent when only the schemas change.
	Database Ident
	Schemas  []Ident
}

// Assign declares or sets script variables. Several Variables take a Tuple or a Subquery.
type Assign struct {
	Span
	Variables []*Variable
	// Type is the one that a declaration gives.
	Type *Type
	// Value is nil for a declaration with no default.
	Value Expr
	// Row is set where the variable stands for a query's row: a cursor, or a FOR loop's record.
	Row bool
	// Given are the arguments of the cursor that is the Value, which decide its rows.
	Given []Expr
}

// Fetch copies a cursor's row into variables.
type Fetch struct {
	Span
	Cursor    *Variable
	Variables []*Variable
}

// Block is statements under BEGIN, IF, WHILE, LOOP, TRY and the like, with
// the branches in source order.
type Block struct {
	Span
	Conditions []Expr
	Body       []Statement
	// Branches are the positions in Body at which alternatives start. One of them runs, or unless Exhaustive none.
	Branches   []int
	Exhaustive bool
	// Loop says that the body may run any number of times.
	Loop bool
}

// Label is a place that a GOTO may lead to. It is in the tree only if the text has one.
type Label struct{ Ident }

// Goto leads to a Label.
type Goto struct {
	Span
	Label Ident
}

// Routine is a procedure, function, trigger, task or DO block whose body is SQL.
type Routine struct {
	Span
	Name   TableName
	Params []*Variable
	Body   []Statement
	// GivesTable marks a function that can stand in FROM, and Columns are the names that it declares for its result.
	GivesTable bool
	Columns    []Ident
	// Outputs are the positions of the parameters that give a value back.
	Outputs []int
	// TableParams declares those that are tables, as T-SQL marks with READONLY.
	TableParams []*Assign
	// Table is that of a trigger or a rule, and Instead says that it runs in place of the change.
	Table   TableName
	Instead bool
}

// Signature is what a CREATE says of a function or an aggregate, in whatever language. One
// with no Name is an operator or a cast, which can change what any expression takes.
type Signature struct {
	Name TableName
	// Returns is nil if no type is given, or the result is a table with these Columns.
	Returns *Type
	Columns []ColumnDef
	// NamesTables says that some FROM clause in the body names one, and Calls are the last names of the functions that the body calls.
	NamesTables bool
	Calls       []string
}

// Trigger is one that has no body, and runs a function for each row of a table.
type Trigger struct {
	Span
	Table, Function TableName
	Instead         bool
}

// Dynamic runs SQL that is put together at run time, or a body in another
// language. Where the SQL is one constant string, its statements stand in a
// Block instead.
type Dynamic struct {
	Span
	// Variables are those that take its result.
	Variables []*Variable
}

// Inert is a statement that moves no data between tables: GRANT, COMMENT,
// CREATE INDEX, COMMIT. It is recognised by its words, never by default.
type Inert struct{ Span }

func (*Query) statement()       {}
func (*Create) statement()      {}
func (*Insert) statement()      {}
func (*MultiInsert) statement() {}
func (*Update) statement()      {}
func (*Delete) statement()      {}
func (*Merge) statement()       {}
func (*Alter) statement()       {}
func (*Drop) statement()        {}
func (*Load) statement()        {}
func (*Use) statement()         {}
func (*Assign) statement()      {}
func (*Fetch) statement()       {}
func (*Block) statement()       {}
func (*Routine) statement()     {}
func (*Trigger) statement()     {}
func (*Dynamic) statement()     {}
func (*Inert) statement()       {}
func (*Membership) statement()  {}
func (*DropIndex) statement()   {}
func (*Include) statement()     {}
func (*Label) statement()       {}
func (*Goto) statement()        {}
func (*Invoke) statement()      {}
