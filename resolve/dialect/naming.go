package dialect

import (
	"slices"
	"strings"
)

// Case is how a dialect compares names.
type Case uint8

// The ways to compare names.
const (
	// IgnoreCase matches names in any letter case, quoted or not.
	IgnoreCase Case = iota
	// FoldUpper reads an unquoted name as upper case, and a quoted one as it stands.
	FoldUpper
	// FoldLower reads an unquoted name as lower case, and a quoted one as it stands.
	FoldLower
	// KeepCase reads every name as it stands.
	KeepCase
)

// AliasRule says whether a clause can use the aliases of its own select list.
type AliasRule uint8

// The rules for aliases.
const (
	NoAliases AliasRule = iota
	// ColumnsFirst takes an alias only where no table has a column of that name.
	ColumnsFirst
	// AliasesFirst takes an alias over a column, except inside an aggregate.
	AliasesFirst
)

// Aliases holds the rule of each clause. ORDER BY always sees aliases, and takes them first where a name is the whole key.
type Aliases struct{ Select, On, Where, GroupBy, Having, Qualify, OrderBy AliasRule }

// Unnamed is how a dialect names a select item that has no alias and is no column.
type Unnamed uint8

// The ways to name an expression.
const (
	// AsWritten uses the expression's text.
	AsWritten Unnamed = iota
	// AfterFunction uses a function's name or a cast's operand, and else "?column?".
	AfterFunction
	// Reprinted uses the expression as DuckDB prints it.
	Reprinted
	// NumberedF counts the unnamed items: f0_, f1_.
	NumberedF
	// NumberedCol and NumberedC use the position: _col0 and _c0.
	NumberedCol
	NumberedC
)

// Unnest is what UNNEST yields where no column list names its output.
type Unnest uint8

// The forms of UNNEST.
const (
	// UnnestValues makes the alias stand for each element, and a struct's fields into columns.
	UnnestValues Unnest = iota
	// UnnestAlias makes one column, named after the alias.
	UnnestAlias
	// UnnestColumn makes one column, named after the function.
	UnnestColumn
	// UnnestFields makes a column of each field of a row.
	UnnestFields
)

// PivotNames is how PIVOT names a column, from a value and an aggregate's alias.
type PivotNames uint8

// The ways to name a pivoted column.
const (
	// ValueThenAlias gives crime_total.
	ValueThenAlias PivotNames = iota
	// ValueThenAliasIfSeveral leaves the alias out where there is one aggregate.
	ValueThenAliasIfSeveral
	// AliasThenValue gives total_crime.
	AliasThenValue
	// QuotedValue keeps a string's quotes: 'crime'_total.
	QuotedValue
	// AsUsed takes whichever of these the text goes on to use.
	AsUsed
)

// Naming holds the features that change what a name refers to.
type Naming struct {
	Case    Case
	Aliases Aliases
	Unnamed Unnamed
	Unnest  Unnest
	Pivot   PivotNames
	// DefaultSchemas are those that a bare table name means when nothing says otherwise.
	DefaultSchemas []string
	// Pseudo are names, in lower case, that every table answers to and no star lists.
	Pseudo []string
	// Fallbacks are names, in lower case, that have a value where no column can have the name.
	Fallbacks []string
	// ColumnsOutrankKeywords makes CURRENT_DATE and its kin mean a column, where one is known to have that name.
	ColumnsOutrankKeywords bool
	// HavingIgnoresKeys lets an alias hide, in HAVING, even a column that is grouped by.
	HavingIgnoresKeys bool
	// QualifiesRepeats names t.a the column a of t, where an earlier one of the result is named a.
	QualifiesRepeats bool
	// PassesRepeats lets a subquery have two columns of one name, of which the first is read.
	PassesRepeats bool
	// CTEsSeeThemselves makes a CTE's own name in a later branch mean the CTE, whatever tables there are.
	CTEsSeeThemselves bool
	// ValuesPrefix and ValuesFrom name the columns of VALUES: column1, or col0.
	ValuesPrefix string
	ValuesFrom   int

	// DottedFields lets a.b read field b of column a.
	DottedFields bool
	// StructsByName pairs the fields of two structs in a union or an array by their names, and not their positions.
	StructsByName bool
	// RowValues lets a table's name stand for its whole row; RowValuesFirst does
	// so even where a column has the same name.
	RowValues, RowValuesFirst bool
	// LoneColumnIsRow makes the name of a function in FROM that has one column stand for that column's value.
	LoneColumnIsRow bool
	// PathsInFrom lets FROM iterate over an earlier item's array: FROM t, t.items.
	PathsInFrom bool
	// ImplicitLateral lets a subquery in FROM see the items before it.
	ImplicitLateral bool
	// ImplicitRecursion lets a CTE name itself without RECURSIVE.
	ImplicitRecursion bool
	// LazyCTEs never binds a CTE that nothing uses, so a fault in one is no error.
	LazyCTEs bool
	// RepeatsCTEs lets one WITH clause use a name twice.
	RepeatsCTEs bool
	// RowSubqueries makes a row of a subquery of several columns that stands for one value.
	RowSubqueries bool
	// NestedColumns stores a column of the type Nested as an array column for each field.
	NestedColumns bool
	// UsingKeepsPlace leaves a USING column where the left table has it, not first under a star.
	UsingKeepsPlace bool
	// UsingPrefersLeft takes a name that both sides of a USING join have from the
	// left one. Snowflake does, until its behaviour change bundle 2026_04 is on.
	UsingPrefersLeft bool
	// UsingOutranks makes a bare name mean a USING column even where a further table has it.
	UsingOutranks bool
	// JoinPrefersLeft takes a name that both tables of a lone join have from the left one.
	JoinPrefersLeft bool
	// CastKeepsName names a cast of a column after that column.
	CastKeepsName bool
	// TablesAfterIn reads x IN t as a test against the rows of the table t.
	TablesAfterIn bool
	// StarOmitsUsing leaves the USING columns out of t.*, as the SQL standard does.
	StarOmitsUsing bool
	// NumbersDuplicates renames a repeated column a_1 rather than refuse it.
	NumbersDuplicates bool
	// RenamesIfPresent lets a star's RENAME name a column that is not there.
	RenamesIfPresent bool
	// UnpivotValuesFirst puts UNPIVOT's value columns before its name column.
	UnpivotValuesFirst bool
	// DollarPositions reads $1 as a table's first column.
	DollarPositions bool
	// MethodCalls reads x.f() as f(x).
	MethodCalls bool
	// ShortInserts lets an INSERT with no column list fill just the first columns.
	ShortInserts bool
	// CreateAddsColumns makes the typed columns of CREATE TABLE ... SELECT further ones, not new names for the query's.
	CreateAddsColumns bool
	// UpsertSeesQuery lets ON DUPLICATE KEY UPDATE name the tables of the INSERT's query.
	UpsertSeesQuery bool
	// TargetMayHaveAlias makes the t of UPDATE t ... FROM t AS x that same item, not a second one.
	TargetMayHaveAlias bool
	// SubqueriesSeeAliases lets a subquery use the aliases of a select list that its own clause cannot.
	SubqueriesSeeAliases bool
	// QuotedMayBeString reads "x" as a string where no column has that name.
	QuotedMayBeString bool
	// QualifiesAliases lets a database stand before an alias, as MySQL prints its views.
	QualifiesAliases bool
	// AliasKeepsName lets a table's own name qualify a column, though it has an alias.
	AliasKeepsName bool
	// HavingSeesCTEList lets the HAVING of a CTE use the names of its column list, as aliases.
	HavingSeesCTEList bool
	// Packages lets a.b be a function or a constant of the package a, and never a field of the column a.
	Packages bool
	// ParenSubscripts reads v(i) as an element of the variable v.
	ParenSubscripts bool
	// DatabasesHoldSchemas makes the x of USE x a database above the schemas, not a schema.
	DatabasesHoldSchemas bool
}

// Key is the form in which two names are equal if they name the same thing.
func (n *Naming) Key(text string, quoted bool) string {
	switch {
	case n.Case == KeepCase, quoted && n.Case != IgnoreCase:
		return text
	case n.Case == FoldUpper:
		return strings.ToUpper(text)
	}
	return strings.ToLower(text)
}

var (
	aliasesEverywhere = Aliases{ColumnsFirst, ColumnsFirst, ColumnsFirst, ColumnsFirst, AliasesFirst, ColumnsFirst, ColumnsFirst}
	aliasesAfterWhere = Aliases{GroupBy: ColumnsFirst, Having: AliasesFirst, Qualify: ColumnsFirst}

	spark = Naming{
		Aliases: Aliases{Select: ColumnsFirst, GroupBy: ColumnsFirst, Having: AliasesFirst, Qualify: ColumnsFirst, OrderBy: AliasesFirst},
		Unnest:  UnnestColumn, Pivot: ValueThenAliasIfSeveral, ValuesPrefix: "col", ValuesFrom: 1,
		DefaultSchemas:         []string{"default"},
		Pseudo:                 []string{"_metadata", "grouping__id"},
		Fallbacks:              strings.Fields("user current_time _object_metadata _file _pos _partition _spec_id _deleted _row_id _last_updated_sequence_number"),
		ColumnsOutrankKeywords: true,
		DottedFields:           true, CastKeepsName: true,
	}
	trino = Naming{
		Aliases: Aliases{OrderBy: AliasesFirst},
		Unnamed: NumberedCol, Unnest: UnnestFields, StarOmitsUsing: true, ValuesPrefix: "_col",
		DefaultSchemas: []string{"default"},
		Pseudo:         []string{"$path", "$file_size", "$file_modified_time", "$partition", "$bucket", "$row_id", "$last_updated_sequence_number"},
		Fallbacks:      strings.Fields("_partition_id _partition_offset _message _message_corrupt _message_length _headers _key _key_corrupt _key_length _timestamp _id _score _source"),
		DottedFields:   true, RowSubqueries: true,
	}
)

var namings = map[string]Naming{
	Generic: {
		Aliases: aliasesEverywhere, Pivot: AsUsed, CastKeepsName: true, ValuesPrefix: "column", ValuesFrom: 1,
		DefaultSchemas: []string{"public", "dbo", "main"},
		Pseudo:         []string{"rownum", "rowid", "ctid", "_table_suffix", "_partitiontime", "_partitiondate"},
		DottedFields:   true, RowValues: true, PathsInFrom: true, ImplicitLateral: true, ImplicitRecursion: true,
		UpsertSeesQuery: true, DatabasesHoldSchemas: true, RepeatsCTEs: true, RowSubqueries: true, ColumnsOutrankKeywords: true,
	},
	"ansi": {Case: FoldUpper, Unnest: UnnestAlias, ValuesPrefix: "column", ValuesFrom: 1, DottedFields: true},
	"snowflake": {
		Case: FoldUpper, Aliases: aliasesEverywhere, Pivot: QuotedValue, ValuesPrefix: "column", ValuesFrom: 1,
		DefaultSchemas: []string{"public"},
		Pseudo: []string{
			"metadata$action", "metadata$isupdate", "metadata$row_id", "metadata$filename", "metadata$file_row_number",
			"metadata$file_content_key", "metadata$file_last_modified", "metadata$start_scan_time",
			"metadata$external_table_partition", "metadata$partition_id", "metadata$row_last_commit_time",
		},
		ImplicitLateral: true, ImplicitRecursion: true, LazyCTEs: true, DollarPositions: true, StructsByName: true, DatabasesHoldSchemas: true,
		UsingPrefersLeft: true, RepeatsCTEs: true, HavingSeesCTEList: true,
	},
	"bigquery": {
		Aliases: Aliases{GroupBy: AliasesFirst, Having: AliasesFirst, Qualify: AliasesFirst, OrderBy: AliasesFirst},
		Unnamed: NumberedF, Pivot: AliasThenValue, ValuesPrefix: "column", ValuesFrom: 1,
		Pseudo:                 []string{"_table_suffix", "_partitiontime", "_partitiondate", "_file_name"},
		ColumnsOutrankKeywords: true, HavingIgnoresKeys: true,
		DottedFields: true, RowValues: true, RowValuesFirst: true, PathsInFrom: true, UnpivotValuesFirst: true,
	},
	"postgres": {
		Case: FoldLower, Aliases: Aliases{GroupBy: ColumnsFirst},
		Unnamed: AfterFunction, Unnest: UnnestAlias, ValuesPrefix: "column", ValuesFrom: 1,
		DefaultSchemas: []string{"public"},
		Pseudo:         []string{"ctid", "tableoid", "xmin", "xmax", "cmin", "cmax", "gp_segment_id"},
		Fallbacks:      []string{"oid"},
		RowValues:      true, ShortInserts: true, LoneColumnIsRow: true,
	},
	"redshift": {
		Aliases: Aliases{Select: ColumnsFirst, Where: ColumnsFirst, GroupBy: ColumnsFirst, Having: AliasesFirst, Qualify: ColumnsFirst},
		Unnamed: AfterFunction, Unnest: UnnestAlias, ValuesPrefix: "column", ValuesFrom: 1,
		DefaultSchemas: []string{"public"},
		Pseudo:         []string{"$path", "$size", "$spectrum_oid", "insertxid", "deletexid"},
		Fallbacks:      []string{"oid", "tableoid", "ctid", "xmin", "xmax", "cmin", "cmax"},
		DottedFields:   true, PathsInFrom: true, ShortInserts: true,
	},
	"duckdb": {
		Aliases: Aliases{Select: ColumnsFirst, Where: ColumnsFirst, GroupBy: ColumnsFirst, Having: AliasesFirst, Qualify: ColumnsFirst},
		Unnamed: Reprinted, Unnest: UnnestColumn, ValuesPrefix: "col",
		DefaultSchemas:         []string{"main"},
		Pseudo:                 []string{"rowid"},
		Fallbacks:              []string{"user"},
		ColumnsOutrankKeywords: true,
		DottedFields:           true, RowValues: true, ImplicitLateral: true, LazyCTEs: true, UsingKeepsPlace: true,
		NumbersDuplicates: true, MethodCalls: true, StructsByName: true, RenamesIfPresent: true, UsingOutranks: true,
	},
	"databricks": spark,
	"spark":      spark,
	"hive": {
		Aliases: aliasesAfterWhere, Unnamed: NumberedC, Unnest: UnnestColumn, ValuesPrefix: "col", ValuesFrom: 1,
		DefaultSchemas: []string{"default"},
		Pseudo:         []string{"input__file__name", "block__offset__inside__file", "grouping__id", "row__id", "row__offset__inside__block", "raw__data__size"},
		DottedFields:   true,
	},
	"trino":  trino,
	"athena": trino,
	"mssql": {
		ValuesPrefix: "column", ValuesFrom: 1,
		DefaultSchemas:    []string{"dbo"},
		Pseudo:            []string{"$action", "$identity", "$rowguid", "$node_id", "$edge_id", "$from_id", "$to_id", "identitycol", "rowguidcol"},
		CTEsSeeThemselves: true,
		ImplicitRecursion: true, DatabasesHoldSchemas: true, TargetMayHaveAlias: true,
	},
	"mysql": {
		Aliases: aliasesAfterWhere, ValuesPrefix: "column_", Pseudo: []string{"_rowid"},
		UpsertSeesQuery: true, CreateAddsColumns: true, SubqueriesSeeAliases: true, QualifiesAliases: true,
	},
	"sqlite": {
		Aliases:      Aliases{On: ColumnsFirst, Where: ColumnsFirst, GroupBy: ColumnsFirst, Having: ColumnsFirst},
		ValuesPrefix: "column", ValuesFrom: 1,
		DefaultSchemas:    []string{"main"},
		Pseudo:            []string{"rowid", "_rowid_"},
		Fallbacks:         []string{"oid"},
		CTEsSeeThemselves: true,
		ImplicitRecursion: true, LazyCTEs: true, UsingKeepsPlace: true, QuotedMayBeString: true, TablesAfterIn: true,
	},
	"clickhouse": {
		Case:    KeepCase,
		Aliases: Aliases{AliasesFirst, ColumnsFirst, AliasesFirst, AliasesFirst, AliasesFirst, AliasesFirst, AliasesFirst},
		Unnest:  UnnestAlias, ValuesPrefix: "c", ValuesFrom: 1,
		DefaultSchemas: []string{"default"},
		Pseudo:         []string{"_part", "_partition_id", "_table", "_path", "_file", "_shard_num", "_sample_factor"},
		Fallbacks: strings.Fields(`_part_index _part_offset _part_starting_offset _part_uuid _part_data_version _partition_value _disk_name
			_block_number _block_offset _row_exists _database _size _time _etag _headers _topic _key _offset _timestamp _timestamp_ms
			_partition _error _raw_message _version _sign _part_granule_offset _distance _tags _row_number _data_lake_snapshot_version
			_iceberg_metadata_file_path user current_user`),
		ColumnsOutrankKeywords: true, HavingIgnoresKeys: true, QualifiesRepeats: true, PassesRepeats: true,
		DottedFields: true, LazyCTEs: true, UsingKeepsPlace: true, JoinPrefersLeft: true, TablesAfterIn: true,
		RepeatsCTEs: true, RowSubqueries: true, NestedColumns: true, AliasKeepsName: true,
	},
	"oracle": {
		Case: FoldUpper, Aliases: aliasesAfterWhere, Pivot: QuotedValue, ValuesPrefix: "column", ValuesFrom: 1,
		Pseudo: []string{"rownum", "rowid", "ora_rowscn"},
		Fallbacks: strings.Fields(`object_id object_value xmldata column_value sys_nc_rowinfo$ versions_startscn versions_starttime versions_endscn
			versions_endtime versions_xid versions_operation`),
		CTEsSeeThemselves: true,
		DottedFields:      true, ImplicitRecursion: true, ParenSubscripts: true, Packages: true,
	},
}

// HasFallback reports whether a name in lower case has a value though no column has it. With no dialect, any dialect's will do.
func (d *Dialect) HasFallback(name string) bool {
	if d.Name != Generic {
		return slices.Contains(d.Fallbacks, name)
	}
	return slices.ContainsFunc(names, func(other string) bool {
		return slices.Contains(namings[other].Fallbacks, name) || slices.Contains(namings[other].Pseudo, name) || grammars[other].Niladic[name]
	})
}
