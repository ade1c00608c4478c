// Package syntax turns SQL text of any supported dialect into one tree with
// byte offsets. It knows what was written, never what a name refers to.
package syntax

// Span is a half-open range of byte offsets into the parsed text.
type Span struct{ Start, End int32 }

// Range makes every node that embeds a Span a Node.
func (s Span) Range() Span { return s }

// Node is any part of the tree.
type Node interface{ Range() Span }

// Ident is one name, without its quotes. The zero Ident is an absent name.
type Ident struct {
	Span
	Text string
	Form
}

// Form is how a name is written. It is one field of an Ident, as Go keeps only structs of up to four in registers.
type Form struct {
	Quoted bool
	// Placeholder marks a name that holds a template's stand-in for unknown text.
	Placeholder bool
	Quoting     Quoting
}

// Quoting says whether a value in double quotes is a name. Only with no dialect can it be in doubt.
type Quoting uint8

// The values of Quoting.
const (
	SurelyName Quoting = iota
	LikelyName
	LikelyString
)

// Expr is a value expression. Parentheses that only group leave no node.
type Expr interface {
	Node
	expr()
}

// Name is a dotted name in a value position: a column, perhaps qualified,
// perhaps followed by struct fields. Only binding can tell which.
type Name struct {
	Span
	Parts []Ident
}

// LiteralKind tells constants apart.
type LiteralKind uint8

// The kinds of Literal.
const (
	Number LiteralKind = iota
	String
	Boolean
	Null
	// Keyword is a word that stands where a value could and is no column: a
	// date part, CURRENT_DATE, DEFAULT, a type passed to a function.
	Keyword
)

// Literal is a constant. Text is a string's content without quotes, a number
// as written, and otherwise the word in lower case.
type Literal struct {
	Span
	Kind LiteralKind
	Text string
}

// Variable is a script variable or bind parameter, sigil included: @x, :x, $1, ?.
type Variable struct {
	Span
	Name string
	// Field is the one that an assignment sets, and Partly says that it sets an element or a deeper part.
	Field  Ident
	Partly bool
}

// Op is any operator. Name is in lower case, with single spaces and one
// spelling for synonyms: "=", "<>", "and", "not", "is null", "is not null",
// "is not distinct from", "between", "in", "not in", "like", "at time zone".
// A chain of "and", "or" or "||" is one Op. "in" has the tested value first,
// then the list's items or one Subquery.
type Op struct {
	Span
	Name string
	Args []Expr
}

// Arg is a function's argument or a struct's field. Name is set by
// "name => x", "name := x" and "x AS name".
type Arg struct {
	Name  Ident
	Value Expr
}

// Call is a function call. Calls with keyword syntax, such as
// EXTRACT(part FROM x) and TRIM(BOTH a FROM b), are given plain arguments.
type Call struct {
	Span
	// Name is the function's own name in lower case; Qualifier is what stood before it.
	Name      string
	Qualifier []Ident
	Args      []Arg
	Distinct  bool
	// OrderBy is written inside the parentheses, or after them if WithinGroup.
	OrderBy     []Order
	WithinGroup bool
	// Filter is FILTER (WHERE x), or the x of HAVING MAX x.
	Filter Expr
	Over   *Window
	// Modifiers spells the clauses that name no column, such as "ignore nulls limit 1".
	Modifiers string
}

// Window is an OVER clause or a named window's definition.
type Window struct {
	// Base is the named window that this one is, or extends.
	Base        Ident
	PartitionBy []Expr
	OrderBy     []Order
	// Frame spells the frame's keywords in lower case; Bounds are its offsets.
	Frame  string
	Bounds []Expr
}

// Order is one sort key.
type Order struct {
	Value Expr
	// Direction is "" for plain ascending, else words such as "desc nulls last".
	Direction string
}

// Type is a data type.
type Type struct {
	// Text is the type in lower case with its spacing normalised.
	Text string
	// Written keeps its letter case and quotes, which matter in the names of fields.
	Written string
	// Fields are those of a STRUCT, ROW or typed OBJECT.
	Fields []ColumnDef
	// Element is what an array holds.
	Element *Type
}

// Cast is CAST, TRY_CAST, SAFE_CAST, CONVERT to a type, ::, or a typed literal.
type Cast struct {
	Span
	Value Expr
	Type  *Type
	Try   bool
	// Format holds a FORMAT clause's or CONVERT style's expressions.
	Format []Expr
}

// When is one branch of a Case.
type When struct{ Condition, Result Expr }

// Case is either form of CASE.
type Case struct {
	Span
	Operand Expr
	Whens   []When
	Else    Expr
}

// SubqueryKind says how a subquery's rows become a value.
type SubqueryKind uint8

// The kinds of Subquery. The operand of IN, ANY and ALL is a ScalarQuery.
const (
	ScalarQuery SubqueryKind = iota
	ExistsQuery
	ArrayQuery
)

// Subquery is a query in a value position.
type Subquery struct {
	Span
	Kind  SubqueryKind
	Query *Query
}

// Field reads a struct field or a JSON key: (x).name, f(x).name, x[0].name, x:name.
type Field struct {
	Span
	Of   Expr
	Name Ident
}

// Index is a subscript. A slice has several Keys, and OFFSET(n) is a Call.
type Index struct {
	Span
	Of   Expr
	Keys []Expr
}

// Lambda is an anonymous function. A list comprehension is written as a call
// of list_transform, over list_filter where it has a condition.
type Lambda struct {
	Span
	Params []Ident
	Body   Expr
}

// Struct builds a struct: STRUCT(a AS x), ROW(a, b), {'x': a}.
type Struct struct {
	Span
	Fields []Arg
	// Type is set by STRUCT<...>(...).
	Type *Type
}

// Array builds an array: [a, b], ARRAY[a, b], ARRAY<T>[a, b].
type Array struct {
	Span
	Items []Expr
	Type  *Type
}

// Tuple is a parenthesised list of no or several values.
type Tuple struct {
	Span
	Items []Expr
}

// Rename is one item of a star's RENAME, or of ALTER TABLE's.
type Rename struct{ From, To Ident }

// Star is *, t.* or value.*, in a select list or as an argument.
type Star struct {
	Span
	// Of is nil for a bare star, and a *Name for a dotted one.
	Of      Expr
	Except  []*Name
	Replace []SelectItem
	Rename  []Rename
	// Like keeps the columns whose names match: Snowflake's * ILIKE 'a%'.
	Like string
}

// Columns is DuckDB's and ClickHouse's COLUMNS(...), which repeats the
// expression around it for each column that it matches.
type Columns struct {
	Span
	// Selector is a *Star, a string *Literal (a pattern), an *Array of names or a *Lambda.
	Selector Expr
	// Unpacked is *COLUMNS(...), which spreads the matches as arguments instead.
	Unpacked bool
	// Modifiers holds ClickHouse's EXCEPT and REPLACE after it, or is nil.
	Modifiers *Star
}

func (*Name) expr()     {}
func (*Literal) expr()  {}
func (*Variable) expr() {}
func (*Op) expr()       {}
func (*Call) expr()     {}
func (*Cast) expr()     {}
func (*Case) expr()     {}
func (*Subquery) expr() {}
func (*Field) expr()    {}
func (*Index) expr()    {}
func (*Lambda) expr()   {}
func (*Struct) expr()   {}
func (*Array) expr()    {}
func (*Tuple) expr()    {}
func (*Star) expr()     {}
func (*Columns) expr()  {}
