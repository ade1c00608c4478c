package analysis

import (
	"slices"
	"strings"

	"headwater/lineage"
	"headwater/resolve"
	"headwater/template"
)

var dictionaryCause = template.Cause{
	Code: string(lineage.CodeDynamicSQL), Message: "this dictionary is not filled with just the columns of its query", Hint: "select the dictionary's fields in the model's SQL",
}

// buildOnClickHouse accounts for the two materializations of dbt-clickhouse that do more than store a query.
func (a *analysis) buildOnClickHouse() {
	switch a.node.Materialized() {
	case "dictionary":
		a.keepToFields()
	case "materialized_view":
		b := a.builds[0]
		_, line, _ := strings.Cut(b.Text, "materialization_target_table:")
		line, _, _ = strings.Cut(line, "\n")
		for _, parent := range b.Printed.Referenced() {
			if strings.HasSuffix(strings.TrimSpace(strings.ReplaceAll(line, "`", "")), "."+parent.Relation.Identifier) {
				a.changed = append(a.changed, changedNode{id: parent.ID, by: a.node.Place})
				a.filled = append(a.filled, filledTable{parent.ID, []lineage.ColumnID{{Node: a.node.ID}}})
			}
		}
	}
}

// keepToFields holds a dictionary to the fields that its config lists.
func (a *analysis) keepToFields() {
	fields, _ := a.node.Config.Get("fields").(*template.List)
	if fields == nil {
		return
	}
	var declared []resolve.Declared
	for _, field := range fields.Items {
		pair, _ := field.(template.Tuple)
		if list, ok := field.(*template.List); ok {
			pair = list.Items
		}
		if len(pair) > 0 {
			declared = append(declared, resolve.Declared{Name: strings.Trim(template.Str(pair[0]), "`\"")})
		}
	}
	isMissing := func(field resolve.Declared) bool { return a.out.Column(field.Name) == nil }
	isElsewhere := a.node.Setting("source_type") == "http" || a.node.Config.Get("table") != nil
	if isElsewhere || len(declared) != len(a.out.Columns) || slices.ContainsFunc(declared, isMissing) {
		a.distrust(dictionaryCause)
	} else if !a.table.Open {
		a.orderAs(resolve.DeclareTable(a.node.ID, declared, false, a.project.Dialect))
	}
}
