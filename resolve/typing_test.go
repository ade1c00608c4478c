package resolve_test

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"headwater/lineage"
)

// TestTypes is TestExpectations with each view's types, and the diagnostics, in place of lineage.
func TestTypes(t *testing.T) {
	const path = "testdata/types/types.txtar"
	archive, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	compareAll(t, path, archive, describeTypes)
}

func describeTypes(graph *lineage.Graph) string {
	var out strings.Builder
	for _, node := range graph.Nodes {
		if node.Kind != lineage.View {
			continue
		}
		columns := make([]string, len(node.Columns))
		for i, c := range node.Columns {
			columns[i] = strings.TrimSpace(c.Name + " " + c.DataType)
		}
		fmt.Fprintf(&out, "%s: %s\n", node.Name, strings.Join(columns, ", "))
	}
	for _, d := range graph.Diagnostics {
		fmt.Fprintln(&out, strings.TrimSpace(fmt.Sprintf("%s %s: %s %s", d.Severity, d.Code, d.Message, d.Hint)))
	}
	return out.String()
}

func TestTypeOfStructsOfStructsIsBounded(t *testing.T) {
	sql := "create view v as with c0 as (select 1 as s)"
	for i := 1; i <= 64; i++ {
		sql += fmt.Sprintf(", c%d as (select {'a': s, 'b': s} as s from c%d)", i, i-1)
	}
	graph := scan(options(t, "duckdb"), sql+" select s from c64 union all select s from c63")
	if typ := graph.Nodes[0].Columns[0].Type; typ == nil || len(typ.Text) > 1<<20 || len(graph.Diagnostics) > 0 {
		t.Errorf("the type has %d bytes, with diagnostics %v", len(typ.String()), graph.Diagnostics)
	}
}
