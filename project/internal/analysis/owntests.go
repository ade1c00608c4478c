package analysis

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"headwater/lineage"
	"headwater/lineage/datatype"
	"headwater/project/internal/manifest"
	"headwater/resolve"
	"headwater/resolve/sqlname"
	"headwater/template"
	"headwater/template/dbt"
)

// This file checks the SQL that dbt itself writes for tests, without rendering its macros.

// checkOwnTest looks at how one of dbt's own tests spells its column, and at what it compares that to.
func (a *analysis) checkOwnTest(r reader) {
	test := a.node.Resource.Test
	r.what = "the test " + test.Name
	switch test.Name {
	case "unique", "not_null":
		a.checkSpelling(r)
	case "accepted_values":
		a.checkSpelling(r)
		a.checkValues(r)
	case "relationships":
		a.checkSpelling(r)
		a.checkRelationship(r)
	}
}

var (
	// clauseWords name no column without quotes in strictDialects.
	clauseWords    = []string{"select", "from", "where", "group", "order", "on"}
	strictDialects = []string{"postgres", "redshift", "duckdb", "snowflake", "bigquery", "trino", "athena"}
	spacedName     = regexp.MustCompile(`^\w+(?: \w+)+$`)
)

// checkSpelling reports a column's name that dbt prints as it stands, and that needs quotes.
func (a *analysis) checkSpelling(r reader) {
	name, _ := a.node.Arguments.Get("column_name").(string)
	isReserved := slices.Contains(clauseWords, strings.ToLower(name)) && slices.Contains(strictDialects, a.project.Dialect.Name)
	if !isReserved && (!strings.Contains(name, " ") || !spacedName.MatchString(name)) || a.tableOf(r.blamed).Column(sqlname.AnyCase(name)) == nil {
		return
	}
	if isReserved || !a.isExpression(name) {
		a.fault(r, lineage.Diagnostic{
			Code: lineage.CodeSyntax, Subject: name, Message: r.what + " names the column " + strconv.Quote(name) + " without the quotes that it needs",
			Hint: "give the column quote: true",
		})
	}
}

// acceptedAliases are the columns that the SQL of accepted_values has where it prints the values.
var acceptedAliases = []string{"value_field", "n_records"}

func (a *analysis) checkValues(r reader) {
	test := a.node.Resource.Test
	values, known := acceptedValues(a.node.Arguments)
	if !known || len(test.Columns) != 1 {
		return
	}
	table, column := a.typedColumn(test.Columns[0])
	isQuoted := a.node.Arguments.Get("quote") != false
	if isQuoted && (column == nil || column.Type.Kind == datatype.Text) && len(values) > 0 && !strings.Contains(strings.Join(values, ""), "'") {
		return
	}
	tested, quote := "null", ""
	if column != nil {
		tested = a.quoted(column.Stored)
	}
	if isQuoted {
		quote = "'"
	}
	c := a.compose()
	c.say("select 1 from ", c.relation(table), " where ", tested, " not in (")
	for i, value := range values {
		c.say(separator(i, "", ", "), quote, value, quote)
	}
	c.say(")")
	for _, d := range errorsIn(c.bind().Diagnostics, lineage.CodeTypeMismatch, lineage.CodeUnknownColumn, lineage.CodeSyntax) {
		switch {
		case slices.Contains(acceptedAliases, strings.ToLower(d.Subject)):
			continue
		case d.Code == lineage.CodeSyntax:
			d.Message, d.Hint = "the values are no list in SQL", "dbt prints each as it is, so double an apostrophe"
		case isQuoted && !strings.Contains(d.Message, "is no value"):
			d.Hint = "dbt puts each value in quotes, unless the test has quote: false"
		}
		a.fault(r, r.reword(d))
	}
}

func (a *analysis) checkRelationship(r reader) {
	test := a.node.Resource.Test
	if len(test.Columns) != 2 {
		return
	}
	child, from := a.typedColumn(test.Columns[0])
	parent, to := a.typedColumn(test.Columns[1])
	if from == nil || to == nil || from.Type.Name == to.Type.Name {
		return
	}
	c := a.compose()
	c.say("select 1 from ", c.relation(child), " child left join ", c.relation(parent), " parent")
	c.say(" on child.", a.quoted(from.Stored), " = parent.", a.quoted(to.Stored))
	for _, d := range errorsIn(c.bind().Diagnostics, lineage.CodeTypeMismatch) {
		a.fault(r, r.reword(d))
	}
}

// checkFilter reports what is wrong with a test's where, beyond its names.
func (a *analysis) checkFilter(r reader, p manifest.Piece) {
	if _, isName := manifest.ColumnName(p.Text); isName || p.Uncertain || strings.TrimSpace(p.Text) == "" || template.HasTags(p.Text) {
		return
	}
	c := a.compose()
	c.say("select 1 from ", c.relation(a.tableOf(r.blamed)), " where ")
	c.put(p)
	r.what = "a test's where"
	for _, d := range errorsIn(c.bind().Diagnostics, lineage.CodeTypeMismatch, lineage.CodeSyntax) {
		a.fault(r, r.reword(d))
	}
}

// typedColumn gives a nil column unless its type is known.
func (a *analysis) typedColumn(tested lineage.TestedColumn) (*resolve.Table, *resolve.Column) {
	table := a.tableOf(tested.Node)
	if column := table.Column(sqlname.AnyCase(tested.Name)); column != nil && column.Type != nil {
		return table, column
	}
	return table, nil
}

// acceptedValues gives a test's values as dbt prints them. They are not known where any is more than a constant.
func acceptedValues(arguments *template.Dict) (values []string, known bool) {
	list, isList := arguments.Get("values").(*template.List)
	quote, isSet := arguments.Lookup("quote")
	if _, isBoolean := quote.(bool); !isList || isSet && !isBoolean {
		return nil, false
	}
	values = make([]string, len(list.Items))
	for i, value := range list.Items {
		if values[i] = template.Str(value); strings.ContainsAny(values[i], "{\\") || dbt.IsBareCall(values[i]) {
			return nil, false
		}
	}
	return values, true
}
