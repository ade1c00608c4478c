package dbt

import (
	"fmt"
	"testing"
)

func TestEachAdapterClassesAndSpellsTypesItsOwnWay(t *testing.T) {
	for _, c := range []struct{ adapter, column, field, want string }{
		{"postgres", "'double precision'", "is_float()", "True"},
		{"postgres", "'numeric'", "is_numeric()", "True"},
		{"postgres", "'bigint'", "is_numeric()", "False"},
		{"postgres", "'bigint'", "is_number()", "True"},
		{"postgres", "'text'", "is_number()", "False"},
		{"snowflake", "'BIGINT'", "is_numeric()", "True"},
		{"snowflake", "'BIGINT'", "is_integer()", "False"},
		{"bigquery", "'FLOAT64'", "is_number()", "True"},
		{"clickhouse", "'UInt8'", "is_integer()", "True"},
		{"athena", "'array<int>'", "is_array()", "True"},
		{"athena", "'varbinary'", "is_binary()", "True"},
		{"athena", "'timestamp'", "is_timestamp()", "True"},
		{"athena", "'varchar'", "data_type", "varchar"},
		{"duckdb", "'STRUCT(a INTEGER)'", "is_struct()", "True"},
		{"trino", "'varchar', 8", "data_type", "varchar(8)"},
		{"sqlserver", "'nvarchar', 8", "data_type", "nvarchar(8)"},
	} {
		s := newShop(t, "")
		s.settings.Target.Set("type", c.adapter)
		source := fmt.Sprintf("{{ api.Column('a', %s).%s }}", c.column, c.field)
		if got := outcome(s.execute(t, source, Run{})); got != c.want {
			t.Errorf("on %s, %s gives %s, want %s", c.adapter, source, got, c.want)
		}
	}
}
