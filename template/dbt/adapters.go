package dbt

import "slices"

// adapterTraits are the ways in which dbt's adapters differ.
type adapterTraits struct {
	name string
	// parents are the adapters whose macros this one inherits, nearest first.
	parents []string
	// prefixes are those that dispatch tries, in order.
	prefixes []string
	quote    string
	// bare says that relations are printed without quotes unless asked.
	bare bool
	// noDatabase says that relations have two parts.
	noDatabase bool
	// longestName is the limit on a relation's name, if the adapter states one.
	longestName int64
	// types translates the labels that api.Column.translate_type knows.
	types  map[string]string
	column columnTraits
}

var (
	mysqlTypes     = map[string]string{"STRING": "TEXT", "INT": "INTEGER", "TIMESTAMP": "DATETIME"}
	sparkTypes     = map[string]string{"STRING": "string", "LONG": "bigint"}
	sqlServerTypes = map[string]string{
		"STRING": "VARCHAR(8000)", "TIMESTAMP": "DATETIME2(6)", "FLOAT": "FLOAT", "INTEGER": "INT", "BOOLEAN": "BIT",
		"VARCHAR": "VARCHAR(8000)", "NVARCHAR": "VARCHAR(8000)", "CHAR": "CHAR(1)", "NCHAR": "CHAR(1)", "DATETIME2": "DATETIME2(6)",
		"TIME": "TIME(6)", "TINYINT": "SMALLINT", "MONEY": "DECIMAL", "SMALLMONEY": "DECIMAL",
	}
)

var adapters = map[string]adapterTraits{
	"snowflake": {bare: true},
	"oracle":    {bare: true, types: map[string]string{"STRING": "VARCHAR2(4000)", "FLOAT": "NUMBER"}},
	"bigquery": {quote: "`", types: map[string]string{
		"TEXT": "STRING", "FLOAT": "FLOAT64", "INTEGER": "INT64",
	}},
	"postgres":    {longestName: 63},
	"redshift":    {parents: []string{"postgres"}, longestName: 127},
	"alloydb":     {parents: []string{"postgres"}},
	"greenplum":   {parents: []string{"postgres"}},
	"materialize": {parents: []string{"postgres"}},
	"spark":       {quote: "`", bare: true, noDatabase: true, types: sparkTypes},
	"glue":        {parents: []string{"spark"}, quote: "`", bare: true, noDatabase: true, types: sparkTypes},
	"fabricspark": {quote: "`", bare: true, noDatabase: true, types: sparkTypes},
	"hive":        {quote: "`", bare: true, noDatabase: true, types: sparkTypes},
	"databricks":  {parents: []string{"spark"}, quote: "`", types: sparkTypes, longestName: 255},
	"trino":       {types: map[string]string{"STRING": "VARCHAR", "FLOAT": "DOUBLE"}},
	"athena":      {types: map[string]string{"STRING": "VARCHAR", "TEXT": "VARCHAR"}},
	"fabric":      {types: sqlServerTypes},
	"sqlserver":   {parents: []string{"fabric"}, types: sqlServerTypes, longestName: 127},
	"synapse":     {parents: []string{"fabric"}, types: sqlServerTypes},
	"mysql":       {quote: "`", noDatabase: true, types: mysqlTypes},
	"mariadb":     {quote: "`", noDatabase: true, types: mysqlTypes},
	"singlestore": {quote: "`", noDatabase: true},
	"clickhouse":  {quote: "`", noDatabase: true, types: map[string]string{"STRING": "String", "TIMESTAMP": "DateTime", "FLOAT": "Float32", "INTEGER": "Int32"}},
	"sqlite":      {noDatabase: true},
}

func traitsOf(name string) adapterTraits {
	traits := adapters[name]
	traits.name, traits.column = name, columnTraitsOf(name, traits.parents)
	if name != "" {
		traits.prefixes = []string{name}
	}
	traits.prefixes = slices.Concat(traits.prefixes, traits.parents, []string{"default"})
	if traits.quote == "" {
		traits.quote = `"`
	}
	if traits.types == nil {
		traits.types = map[string]string{"STRING": "TEXT"}
	}
	return traits
}

// PrintsBareNames reports whether an adapter leaves the names of relations unquoted unless it is asked.
func PrintsBareNames(adapter string) bool { return adapters[adapter].bare }

func (a adapterTraits) quoted(name string) string { return a.quote + name + a.quote }
