package analysis

import (
	"cmp"
	"slices"
	"strings"

	"headwater/lineage"
	"headwater/lineage/mask"
	"headwater/project/internal/manifest"
	"headwater/resolve"
	"headwater/template"
	"headwater/template/dbt"
)

// analyseGenericTest finds the columns that a test reads. That one which it names outright is missing is for a check to report.
func (a *analysis) analyseGenericTest() {
	test := a.node.Resource.Test
	r := reader{what: "a test", blamed: test.Target}
	// What the commonest tests read is known without their SQL.
	isPlain := test.IsPlain() && !a.env.Overrides("test_"+test.Name[strings.IndexByte(test.Name, '.')+1:])
	if isPlain || !a.readTestSQL(r) {
		a.readArguments(r, isPlain)
	}
	if isPlain {
		a.checkOwnTest(r)
	}
	if where := a.node.Config.Get("where"); where != nil && !a.env.Overrides("get_where_subquery") {
		p := a.node.PieceOf("where", where)
		a.readTarget(r, p)
		a.checkFilter(r, p)
	}
	a.noteKeptColumns()
	var reads []lineage.Read
	for _, tested := range a.out.Resource.Test.Columns {
		name := a.spellingOf(tested.Node, tested.Name)
		if name != "" {
			reads = append(reads, lineage.Read{Node: tested.Node, Column: name, Place: tested.Place})
		}
		if a.project.options.Names {
			a.noteTested(tested, name)
		}
	}
	a.out.Reads = lineage.SortReads(append(reads, a.out.Reads...))
	if a.project.Detail {
		a.keepTestSQL()
	}
}

func (a *analysis) testTarget() *dbt.Node {
	id := a.node.Resource.Test.Target
	return ask(a, func(v *view) *dbt.Node { return &v.node(id).Node }, (*dbt.Node).PrintsAs)
}

// noteTested records the use of a column that a test names outright. Spelt is empty if the node does not list it.
func (a *analysis) noteTested(tested lineage.TestedColumn, spelt string) {
	if spelt == "" && a.tableOf(tested.Node).Open {
		spelt = tested.Name
	}
	for _, written := range a.node.Written {
		isOfTarget := manifest.NamesColumns(written.Key) && tested.Node == a.node.Resource.Test.Target
		isRelated := written.Key == "field" && written.Place.Line == tested.Place.Line && tested.Place.Column <= written.Place.Column && written.Place.Column < tested.Place.EndColumn
		if name, _ := manifest.ColumnName(written.Text); name == tested.Name && spelt != "" && (isOfTarget || isRelated) {
			a.noteUse(written.Piece, tested.Node, spelt)
		}
	}
}

func (a *analysis) readTarget(r reader, p manifest.Piece) {
	r.of = a.labelOf(r.blamed)
	a.readExpressions(r, a.tableOf(r.blamed), p)
}

// expressionArguments are the arguments by which common tests take SQL over their target.
var expressionArguments = []string{"expression", "condition", "row_condition", "from_condition"}

// readArguments binds the arguments that hold SQL, for a test whose own is not bound.
func (a *analysis) readArguments(r reader, isPlain bool) {
	if home, _, _ := strings.Cut(a.node.Resource.Test.Name, "."); !isPlain && home != "dbt_utils" && home != "dbt_expectations" {
		r.doubt = "a test that cannot be analysed seems to name a column that is not there"
	}
	for _, written := range a.node.Written {
		_, isName := manifest.ColumnName(written.Text)
		if manifest.NamesColumns(written.Key) && !isName || slices.Contains(expressionArguments, written.Key) && !isPlain {
			a.readTarget(r, written.Piece)
		}
	}
}

// listing is a warehouse that notes whether it was asked for a table's columns.
type listing struct {
	warehouse
	asked *bool
}

// Columns lists a relation's columns.
func (l listing) Columns(of dbt.Table) (columns []dbt.Column, open bool) {
	*l.asked = true
	return l.warehouse.Columns(of)
}

// readTestSQL renders a test's macro and binds the result. It reports whether that shows all that the test reads.
func (a *analysis) readTestSQL(r reader) bool {
	test := a.node.Resource.Test
	listed := false
	run := dbt.Run{Manifest: warehouse{a}, Warehouse: listing{warehouse{a}, &listed}}
	rendering := a.env.ExecuteTest(test.Name, a.node.Arguments, a.testTarget(), &a.node.Node, run)
	if rendering == nil {
		return false
	}
	atTest := func(template.Range) lineage.Place { return a.node.Place }
	a.reportUndefined(r, Rendered{rendering, atTest})
	if rendering.Err != nil {
		if isSure(rendering) && rendering.Undefined == nil {
			a.failedToRender(r, rendering.Err, atTest)
		}
		a.addAside("SQL", "", rendering.Err.Error())
		return false
	}
	s := statements{analysis: a}
	for _, q := range rendering.Queries {
		a.addRendered("SQL", rendering, q.SQL)
		s.reportAll(r, s.bind(executed{Text: a.testText(q.SQL, q.Masks), unsure: !q.Sure}, &rendering.Printed).faults)
	}
	result := a.query(a.testText(rendering.Text, rendering.Masks), &rendering.Printed)
	a.noteReads(result.Reads)
	a.noteUses(result.Names)
	if result.Status == lineage.Failed || !isSure(rendering) || len(result.Placeholders) > 0 {
		a.addRendered("SQL", rendering, rendering.Text)
		return false
	}
	a.addAside("SQL", "", meaningOf(&result.Derivation))
	a.reportTestErrors(r, result)
	if !listed && len(rendering.Queries) == 0 {
		a.dropLabels(result)
	}
	return true
}

// testText gives SQL that a test's macro made. A range of it lies in the argument that was printed there, or else at the test.
func (a *analysis) testText(sql string, masks mask.List) resolve.Text {
	var parts []writtenPart
	for _, written := range a.node.Written {
		for _, start := range occurrences(sql, written.Text) {
			parts = append(parts, writtenPart{start, start + len(written.Text), written.Locate})
		}
	}
	return resolve.Text{SQL: sql, Masks: masks, Path: a.node.Place.Path, Counted: true, Locate: func(start, end int) lineage.Place {
		return cmp.Or(locateAmong(parts, start, end), a.node.Place)
	}}
}

func (a *analysis) reportTestErrors(r reader, result *resolve.Result) {
	test := a.node.Resource.Test
	if r.what = "the test " + test.Name; len(result.Parents) == 1 && result.Parents[0].Node == test.Target {
		r.of = a.labelOf(test.Target)
	}
	for _, d := range errorsIn(result.Diagnostics) {
		// A check says once that a column is missing, however many tests name it at one place.
		if at := slices.IndexFunc(test.Columns, func(c lineage.TestedColumn) bool { return c.Name == d.Subject }); at >= 0 {
			d.Place = test.Columns[at].Place
		}
		a.fault(r, r.reword(d))
	}
}

// dropLabels forgets the names that a test seemed to give as columns, if they are none and its SQL gets by without them.
func (a *analysis) dropLabels(result *resolve.Result) {
	test := *a.node.Resource.Test
	test.Columns = slices.DeleteFunc(slices.Clone(test.Columns), func(c lineage.TestedColumn) bool {
		return a.spellingOf(c.Node, c.Name) == "" && !a.tableOf(c.Node).Open &&
			!slices.ContainsFunc(errorsIn(result.Diagnostics), func(d lineage.Diagnostic) bool { return strings.EqualFold(d.Subject, c.Name) })
	})
	if len(test.Columns) < len(a.node.Resource.Test.Columns) {
		a.out.Resource = new(*a.out.Resource)
		a.out.Resource.Test = &test
	}
}
