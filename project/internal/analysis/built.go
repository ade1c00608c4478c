package analysis

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"headwater/lineage"
	"headwater/project/internal/manifest"
	"headwater/resolve"
	"headwater/resolve/sqlname"
	"headwater/template"
	"headwater/template/dbt"
)

// buildAsDbt accounts for what dbt does to a model's query on the way to its table.
func (a *analysis) buildAsDbt() {
	n := a.node
	if len(a.builds) == 0 || a.builds[0].failed() || a.out.Status == lineage.Failed || n.Materialized() == "ephemeral" {
		return
	}
	if cause := a.env.Reshapes(&n.Node, a.builds[0].Text, dbt.Run{Manifest: warehouse{a}, Warehouse: warehouse{a}}); cause != nil {
		a.distrust(*cause)
	}
	a.addBatchFilters()
	if n.Materialized() == "incremental" {
		a.addQueriedWrites()
		a.followOwnStrategy()
		a.noteGainedColumns()
		a.warnOfLostColumns()
	}
	if a.project.Dialect.Name == "clickhouse" {
		a.buildOnClickHouse()
	}
	if n.Materialized() != "table" && n.Materialized() != "incremental" {
		return
	}
	switch a.project.Dialect.Name {
	case "bigquery":
		if partition, _ := n.Config.Get("partition_by").(*template.Dict); dbt.IsTrue(partition.Get("time_ingestion_partitioning")) {
			a.moveToPartitionTime(n.Setting("partition_by", "field"))
		}
	case "spark", "databricks":
		if slices.Contains([]string{"parquet", "orc", "csv", "json", "text", "hive"}, n.Setting("file_format")) {
			a.putLast(n.Config.Get("partition_by"))
		}
	}
}

var (
	writingWord = regexp.MustCompile(`(?i)\b(?:create|insert|update|merge|delete|alter)\s`)

	queryWriteCause = template.Cause{
		Code: string(lineage.CodeDynamicSQL), Message: "a query that the template runs changes this table, and cannot be followed in full", Hint: "make that change in the model's SQL",
	}
	gainCause = template.Cause{
		Code: string(lineage.CodeDynamicSQL), Message: "the incremental branch has other columns, and on_schema_change adds them to the table", Hint: "give both branches the same columns",
	}
)

// addQueriedWrites adds what the template's own queries write to a table that is kept, as for a pre-hook.
func (a *analysis) addQueriedWrites() {
	s := statements{analysis: a}
	for _, b := range a.builds {
		for _, q := range b.Queries {
			if !writingWord.MatchString(q.SQL) {
				continue
			}
			found := s.bind(a.queryOf(b.Rendered, q, a.node.Code), &b.Printed)
			for _, w := range found.writes {
				a.addWrite(w, lineage.ViaHook)
			}
			if found.reshapes {
				a.distrust(queryWriteCause)
			} else if found.unread {
				a.qualify(queryWriteCause)
			}
		}
	}
}

// noteGainedColumns opens a table that takes on the columns which only its incremental branch has.
func (a *analysis) noteGainedColumns() {
	if mode := a.node.Setting("on_schema_change"); mode != "append_new_columns" && mode != "sync_all_columns" || a.table.Open {
		return
	}
	if last := a.builds[len(a.builds)-1]; !last.failed() && slices.ContainsFunc(last.result.Columns, func(c lineage.Column) bool { return a.table.Column(sqlname.AnyCase(c.Name)) == nil }) {
		a.distrust(gainCause)
	}
}

// insertingByName are the dialects whose adapters select each of a table's columns from an incremental run's rows.
var insertingByName = []string{"postgres", "redshift", "duckdb", "snowflake", "bigquery"}

// warnOfLostColumns reports a column of the full build that the incremental branch lacks. A table that was built otherwise may not have it.
func (a *analysis) warnOfLostColumns() {
	first, last := a.builds[0], a.builds[len(a.builds)-1]
	if first == last || last.failed() || last.result.Open || a.out.Status != lineage.OK || !slices.Contains(insertingByName, a.project.Dialect.Name) ||
		!slices.Contains([]string{"", "ignore", "fail"}, a.node.Setting("on_schema_change")) {
		return
	}
	inBranch := last.result.ColumnFinder()
	for _, c := range first.result.Columns {
		if inBranch(c.Name) != nil || a.env.Materializes("incremental") {
			continue
		}
		a.fault(reader{doubt: "an incremental branch lacks a column of the full build"}, lineage.Diagnostic{
			Code: lineage.CodeUnknownColumn, Subject: c.Name, Hint: "give both branches the same columns",
			Message: "the incremental branch lacks the column " + strconv.Quote(c.Name) + ", so dbt fails on the run after a full build",
		})
	}
}

// addBatchFilters adds the filter on its event_time that dbt puts around each parent of a microbatch model.
func (a *analysis) addBatchFilters() {
	for _, b := range a.builds {
		for _, parent := range b.Printed.Filterable() {
			id := parent.ID
			if id == a.node.ID || !slices.ContainsFunc(b.parents(), func(p resolve.Parent) bool { return p.Node == id }) {
				continue
			}
			name, isColumn := manifest.ColumnName(ask(a, func(v *view) string { return v.node(id).Setting("event_time") }, equal))
			table := a.tableOf(id)
			if listed := table.Column(sqlname.AnyCase(name)); listed != nil {
				name = listed.Name
			} else if !isColumn || !table.Open {
				continue
			}
			filter := lineage.Derivation{Rows: []lineage.Edge{lineage.NewEdge(id, name, lineage.Filter)}}
			a.out.Derivation = a.out.AlsoFilledBy(&filter, lineage.ViaIncremental)
		}
	}
}

func (b *build) parents() []resolve.Parent {
	if b.result == nil {
		return nil
	}
	return b.result.Parents
}

// moveToPartitionTime turns a column into the one of a table that is partitioned by ingestion time, which no star lists.
func (a *analysis) moveToPartitionTime(field string) {
	const name = "_PARTITIONTIME"
	at := slices.IndexFunc(a.table.Columns, func(c resolve.Column) bool { return strings.EqualFold(c.Name, field) })
	if at < 0 {
		return
	}
	moved := resolve.NewColumn(sqlname.AnyCase(name), nil)
	moved.Invisible = true
	a.table = new(*a.table)
	a.table.Columns, a.table.Order = slices.Clone(a.table.Columns), resolve.Order{}
	a.table.Keys = slices.DeleteFunc(slices.Clone(a.table.Keys), func(key []string) bool { return slices.Contains(key, a.table.Columns[at].Name) })
	a.table.Columns[at], a.out.Keys = moved, a.table.Keys
	inputs := a.derivedFrom([]string{field})
	a.out.Columns = slices.Clone(a.out.Columns)
	c := &a.out.Columns[at]
	c.Name, c.Inputs, c.Type, c.DataType = name, inputs, nil, ""
	if a.out.Flow != nil {
		a.out.Flow = new(*a.out.Flow)
		a.out.Flow.Columns = slices.Clone(a.out.Flow.Columns)
		a.out.Flow.Columns[at].Name = name
	}
}

// putLast moves a table's partition columns to its end, as Spark does for tables of plain files.
func (a *analysis) putLast(partitionBy template.Value) {
	names := []template.Value{partitionBy}
	if list, ok := partitionBy.(*template.List); ok {
		names = list.Items
	}
	order := &resolve.Table{Columns: slices.Clone(a.table.Columns)}
	for _, name := range names {
		if at := slices.IndexFunc(order.Columns, func(c resolve.Column) bool { return strings.EqualFold(c.Name, template.Str(name)) }); at >= 0 {
			moved := order.Columns[at]
			order.Columns = append(slices.Delete(order.Columns, at, at+1), moved)
		}
	}
	if !a.table.Open {
		a.orderAs(order)
	}
}
