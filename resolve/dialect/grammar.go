package dialect

import "strings"

// Grammar holds the features that change how text is read. Syntax that can
// mean only one thing is accepted in every dialect and has no flag here.
type Grammar struct {
	// DoubleQuotedStrings reads "a" as a string and not as a name.
	DoubleQuotedStrings bool
	// EitherQuoting says that "a" may be either, as the dialect is not known.
	EitherQuoting bool
	// Backslash says whether a backslash escapes the next character of a string.
	Backslash Use
	// TripleQuotes reads '''a''' and """a""" as one string.
	TripleQuotes bool
	// BracketNames says whether [a] is a name, or else an array or a subscript.
	BracketNames Use
	// HashComments says whether # starts a comment, or else a name or an operator.
	HashComments Use
	// SlashComments says whether // starts a comment, or else divides.
	SlashComments Use
	// NestedComments lets one /* */ comment hold another.
	NestedComments bool
	// VersionComments reads the text inside /*!50001 */ as SQL.
	VersionComments bool
	// DigitNames lets a name start with a digit.
	DigitNames bool
	// PlainNumbers says that no letter gives a number its type, so that 7d is a name.
	PlainNumbers bool
	// AtInNames lets a name hold @ after its first letter.
	AtInNames bool
	// DollarsInNames lets a name hold $$, which elsewhere opens a string or ends a statement.
	DollarsInNames bool
	// KeywordNames lets a word such as FROM name a column where it cannot be the keyword.
	KeywordNames bool
	// FreeOperators says whether any run of signs is one operator.
	FreeOperators Use
	// HiveDDL gives statements that define tables Hive's backslashes.
	HiveDDL bool
	// InlineAliases lets any argument have an alias, which the rest of the query can use.
	InlineAliases bool
	// DefaultsReadColumns lets a column's DEFAULT name the other columns.
	DefaultsReadColumns bool
	// InsertsIntoCTEs lets the target of an INSERT be a CTE.
	InsertsIntoCTEs bool
	// PathNames reads a-b.c.d_* as a table's name, and splits `a.b` at its dots.
	PathNames bool
	// AtOperator reads @a as the absolute value of a, and not as a variable.
	AtOperator bool
	// BraceParameters reads {a: b} as the parameter a of type b, and not as a struct.
	BraceParameters bool
	// Ampersands says whether &a is a client's variable, or else an operator and a name. By shape, only &{a} and <% a %> are.
	Ampersands Use
	// SQLPlus reads the commands of that client, and the conditional compilation of PL/SQL.
	SQLPlus bool
	// Stages reads @a/b as the location of files.
	Stages bool
	// FileTables reads a string in FROM as a file, and not as a table's name.
	FileTables bool

	// TrailingCommas allows a comma after the last item of a list.
	TrailingCommas bool
	// EmptySelect allows a SELECT with no items.
	EmptySelect bool
	// EqualsAlias says whether the select item "a = x" names x, or else compares.
	EqualsAlias Use
	// PrefixAlias reads "a: x" as "x AS a".
	PrefixAlias bool
	// StringAliases lets a string stand as an alias with no AS before it.
	StringAliases bool
	// ColonPaths reads a:b as the field b of a.
	ColonPaths bool
	// Slices reads the colon of a[b:c] as a range, even where there are ColonPaths.
	Slices bool
	// ArrowLambdas says whether the argument "x -> y" is a lambda, or else reads a JSON key.
	ArrowLambdas Use
	// TypeFirstConvert says whether CONVERT takes its type first, or else last.
	TypeFirstConvert Use
	// OperatorFunctions reads and(a, b) as a call.
	OperatorFunctions bool
	// AggregateAny reads the ANY of a = ANY(b) as an aggregate, unless b is a query.
	AggregateAny bool
	// FinalKeyword reads FINAL after a table's name as a keyword, and not as an alias.
	FinalKeyword bool
	// SelectHints reads HIGH_PRIORITY and its kin after SELECT as keywords, and not as columns.
	SelectHints bool
	// GlobalJoins reads GLOBAL and PASTE before a join as a part of it, and not as an alias.
	GlobalJoins bool
	// FlatSetOperators gives INTERSECT no precedence over UNION and EXCEPT.
	FlatSetOperators bool
	// BareIntervals reads the 30 days of d + 30 days as an interval, and not days as an alias.
	BareIntervals bool
	// RowsInValues makes the fields of a row that is all of a VALUES item into its columns.
	RowsInValues bool
	// ValuesFunction says whether VALUES(a, b) in FROM is a call whose arguments are rows, or else one row.
	ValuesFunction Use
	// DateParts lists, by function, where a bare word is a date part.
	DateParts map[string][]Slot
	// LiteralTypes, if set, are the only types that make a literal of a string
	// after them. Any other is a column, and the string its alias.
	LiteralTypes map[string]bool
	// Niladic holds the functions written with no parentheses, beyond
	// CURRENT_DATE, CURRENT_TIME and CURRENT_TIMESTAMP.
	Niladic map[string]bool

	// OptionalSemicolons says whether one statement may follow another with nothing between.
	OptionalSemicolons Use
	// GoBatches reads GO on a line of its own as the end of a batch.
	GoBatches bool
	// IntoVariables says whether SELECT ... INTO a sets a variable even if none was declared, or else makes a table.
	IntoVariables bool
	// UseSchema reads USE a as naming a schema, and not a database.
	UseSchema bool
	// BareVariables reads SET a = x as setting a variable even if none was declared, and not an option.
	BareVariables bool
	// DeclareSections reads all between DECLARE and BEGIN as declarations.
	DeclareSections bool
}

// Use says when a piece of syntax has one of its two meanings.
type Use uint8

// The values of Use.
const (
	Never Use = iota
	Always
	// ByShape leaves it to the text around it.
	ByShape
)

// Slot is the position of an argument, from 0, in a call of at least Arity arguments.
type Slot struct{ Position, Arity int }

var (
	firstOfTwo   = Slot{Position: 0, Arity: 2}
	firstOfThree = Slot{Position: 0, Arity: 3}
	second       = Slot{Position: 1, Arity: 2}
	third        = Slot{Position: 2, Arity: 3}
)

// partFunctions names functions that take a date part in the same place.
type partFunctions struct {
	slot  Slot
	names string
}

var (
	timestampParts = partFunctions{firstOfThree, "timestampadd timestampdiff"}
	dateAddParts   = partFunctions{firstOfThree, "dateadd datediff"}
	sparkParts     = partFunctions{firstOfThree, "date_add date_diff timediff"}
	redshiftParts  = partFunctions{firstOfTwo, "date_part pgdate_part datepart"}
	mssqlParts     = partFunctions{firstOfTwo, "datepart datename datetrunc date_bucket datediff_big"}
	snowflakeFirst = partFunctions{firstOfTwo, "date_part date_trunc extract"}
	snowflakeTime  = partFunctions{firstOfThree, "timeadd timediff"}
	snowflakeLast  = partFunctions{second, "last_day"}
	bigqueryTrunc  = partFunctions{second, "date_trunc datetime_trunc timestamp_trunc time_trunc last_day"}
	bigqueryDiff   = partFunctions{third, "date_diff datetime_diff timestamp_diff time_diff"}
	clickhouseAdd  = partFunctions{firstOfThree, "date_add date_sub date_diff datesub timestamp_diff"}
)

func dateParts(groups ...partFunctions) map[string][]Slot {
	slots := map[string][]Slot{}
	for _, group := range groups {
		for name := range strings.FieldsSeq(group.names) {
			slots[name] = append(slots[name], group.slot)
		}
	}
	return slots
}

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

const (
	localTimes      = " localtime localtimestamp "
	standardNiladic = localTimes + "current_user session_user system_user current_role current_catalog current_schema current_path "
)

var (
	sparkGrammar = Grammar{
		DoubleQuotedStrings: true, Backslash: Always, NestedComments: true, DigitNames: true,
		ColonPaths: true, ArrowLambdas: Always, UseSchema: true, AggregateAny: true, KeywordNames: true,
		DateParts: dateParts(dateAddParts, timestampParts, sparkParts),
		Niladic:   wordSet("current_user session_user"),
	}
	trinoGrammar = Grammar{
		DigitNames: true, PlainNumbers: true, ArrowLambdas: Always, UseSchema: true, RowsInValues: true,
		Niladic: wordSet(localTimes + "current_user current_role current_catalog current_schema current_path"),
	}
)

func withHiveDDL(g Grammar) Grammar {
	g.HiveDDL = true
	return g
}

// readings are the dialects whose grammars are tried in turn on a text that the generic one cannot read.
var readings = []string{"mssql", "bigquery", "spark", "snowflake", "postgres", "duckdb", "mysql", "oracle", "clickhouse", "athena"}

// OtherReadings gives the grammars that a text may be in besides the dialect's own.
func (d *Dialect) OtherReadings() (others []Grammar) {
	if d.Name == Generic {
		for _, name := range readings {
			others = append(others, grammars[name])
		}
	}
	return others
}

// GrammarOf gives that of a dialect in Names.
func GrammarOf(name string) *Grammar { return new(grammars[name]) }

var grammars = map[string]Grammar{
	Generic: {
		Backslash: ByShape, BracketNames: ByShape, HashComments: ByShape, SlashComments: ByShape, Ampersands: ByShape,
		NestedComments: true, VersionComments: true, DigitNames: true, PathNames: true, FileTables: true,
		TrailingCommas: true, EqualsAlias: ByShape, PrefixAlias: true, StringAliases: true, ColonPaths: true,
		Slices: true, ArrowLambdas: ByShape, TypeFirstConvert: ByShape, ValuesFunction: ByShape,
		OptionalSemicolons: ByShape, GoBatches: true, EitherQuoting: true, FreeOperators: ByShape, SelectHints: true, GlobalJoins: true,
		DateParts: dateParts(dateAddParts, timestampParts, sparkParts, redshiftParts, mssqlParts,
			snowflakeFirst, snowflakeTime, bigqueryTrunc, bigqueryDiff),
		Niladic: wordSet(localTimes + "current_user session_user system_user current_catalog current_schema sysdate systimestamp"),
	},
	"ansi": {NestedComments: true, Niladic: wordSet(standardNiladic + "user")},
	"snowflake": {
		Backslash: Always, SlashComments: Always, Stages: true, Ampersands: Always, FileTables: true, TrailingCommas: true,
		ColonPaths: true, ArrowLambdas: Always, BareVariables: true, IntoVariables: true, DeclareSections: true,
		DateParts: dateParts(dateAddParts, timestampParts, snowflakeFirst, snowflakeTime, snowflakeLast),
		Niladic:   wordSet(localTimes + "current_user"),
	},
	"bigquery": {
		DoubleQuotedStrings: true, Backslash: Always, TripleQuotes: true, HashComments: Always, PathNames: true,
		TrailingCommas: true, ArrowLambdas: Always,
		DateParts: dateParts(bigqueryTrunc, bigqueryDiff),
		Niladic:   wordSet("current_datetime"),
	},
	"postgres": {
		NestedComments: true, AtOperator: true, EmptySelect: true, DeclareSections: true, FreeOperators: Always,
		Niladic: wordSet(standardNiladic + "user"),
	},
	"redshift": {
		Backslash: ByShape, BracketNames: ByShape, NestedComments: true, AtOperator: true, TypeFirstConvert: Always, DeclareSections: true,
		DateParts: dateParts(dateAddParts, redshiftParts),
		Niladic:   wordSet(localTimes + "sysdate user current_user current_user_id session_user current_schema current_aws_account current_namespace"),
	},
	"duckdb": {
		NestedComments: true, AtOperator: true, FileTables: true, TrailingCommas: true, PrefixAlias: true,
		ArrowLambdas: ByShape, UseSchema: true,
		Niladic: wordSet(localTimes + "current_user session_user current_role current_catalog current_schema"),
	},
	"databricks": sparkGrammar,
	"spark":      sparkGrammar,
	"hive": {
		DoubleQuotedStrings: true, Backslash: Always, DigitNames: true, ArrowLambdas: Always, UseSchema: true, BareIntervals: true,
		Niladic: wordSet("current_user"),
	},
	"trino":  trinoGrammar,
	"athena": withHiveDDL(trinoGrammar),
	"mssql": {
		BracketNames: Always, NestedComments: true, EqualsAlias: Always, StringAliases: true, TypeFirstConvert: Always,
		OptionalSemicolons: Always, GoBatches: true, AtInNames: true, DollarsInNames: true, InsertsIntoCTEs: true,
		DateParts:    dateParts(dateAddParts, mssqlParts),
		LiteralTypes: wordSet(""),
		Niladic:      wordSet("current_user session_user system_user user"),
	},
	"mysql": {
		DoubleQuotedStrings: true, Backslash: Always, HashComments: Always, VersionComments: true, DigitNames: true,
		StringAliases: true, IntoVariables: true, UseSchema: true, PlainNumbers: true, SelectHints: true,
		DateParts:    dateParts(timestampParts),
		LiteralTypes: wordSet("date time timestamp _utf8 _utf8mb3 _utf8mb4 _latin1 _binary"),
		Niladic:      wordSet(localTimes + "current_user utc_date utc_time utc_timestamp"),
	},
	"sqlite": {BracketNames: Always, StringAliases: true, FlatSetOperators: true, LiteralTypes: wordSet("")},
	"clickhouse": {
		Backslash: Always, HashComments: Always, SlashComments: Always, NestedComments: true, DigitNames: true,
		TrailingCommas: true, ArrowLambdas: Always, FinalKeyword: true, OperatorFunctions: true, GlobalJoins: true,
		BraceParameters: true, UseSchema: true, AggregateAny: true, PlainNumbers: true, InlineAliases: true, DefaultsReadColumns: true,
		ValuesFunction: Always,
		DateParts:      dateParts(dateAddParts, timestampParts, clickhouseAdd),
		Niladic:        wordSet("nan inf infinity"),
	},
	"oracle": {
		FlatSetOperators: true, OptionalSemicolons: ByShape, IntoVariables: true, DeclareSections: true, DollarsInNames: true,
		Ampersands: Always, SQLPlus: true,
		Niladic: wordSet("localtimestamp sysdate systimestamp user uid sessiontimezone dbtimezone"),
	},
}
