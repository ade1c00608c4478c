package analysis

import (
	"fmt"
	"slices"
	"strings"

	"headwater/lineage"
	"headwater/project/internal/manifest"
	"headwater/resolve"
	"headwater/resolve/sqlname"
	"headwater/template"
	"headwater/template/dbt"
)

// conduct is what a model's template surely does in a full build.
type conduct struct {
	// called are the nodes that it gives to ref and source, and reads the columns that its query needs of them.
	called []string
	reads  []lineage.Read
	// asksIncremental says that it calls is_incremental.
	asksIncremental bool
}

func (c conduct) equal(other conduct) bool {
	return slices.Equal(c.called, other.called) && slices.Equal(c.reads, other.reads) && c.asksIncremental == other.asksIncremental
}

func conductOf(n *manifest.Node, full *build) (c conduct) {
	if full.failed() || !isSure(full.Rendering) {
		return c
	}
	for _, node := range full.Printed.Referenced() {
		if node.Type != string(lineage.Function) && node.Type != string(lineage.Metric) && !slices.Contains(c.called, node.ID) {
			c.called = append(c.called, node.ID)
		}
	}
	c.reads, c.asksIncremental = full.result.Reads, full.Incremental && strings.Contains(n.Code, "is_incremental()")
	return c
}

// analyseUnitTest holds a unit test's fixtures to the columns of its model and of that model's inputs.
func (a *analysis) analyseUnitTest() {
	t := a.node.UnitTest
	a.addAside("fixtures", "", t.Gist)
	model := a.resolve(t.Model)
	if model == nil {
		return
	}
	does := ask(a, func(v *view) (c conduct) {
		if other := v.await(model.ID); other != nil {
			c = other.conduct
		}
		return c
	}, conduct.equal)
	if t.Overrides || t.Incremental == true {
		does.called, does.reads = nil, nil
	}
	var given []string
	for _, f := range t.Given {
		input := a.resolve(f.Input)
		if input == nil {
			a.fault(reader{}, a.project.Manifest.Unresolved(a.node, f.Input))
			continue
		}
		given = append(given, input.ID)
		var needed []string
		for _, read := range does.reads {
			if read.Node == input.ID && !read.Guess && !read.Positional {
				needed = append(needed, read.Column)
			}
		}
		a.readFixture(reader{}, f, input.ID, needed)
	}
	a.readExpected(model.ID)
	if t.HasUnknownInput {
		does.called = nil
	}
	a.requireInputs(model, does, given)
}

func (a *analysis) readExpected(model string) {
	var r reader
	if a.node.UnitTest.Overrides {
		r.doubt = "a unit test that overrides macros or variables expects a column that its model otherwise lacks"
	}
	var needed []string
	for _, c := range a.tableOf(model).Columns {
		needed = append(needed, c.Name)
	}
	a.readFixture(r, a.node.UnitTest.Expected, model, needed)
}

// readFixture reads the columns that a fixture names. One in SQL may name any, but must have those that are needed.
func (a *analysis) readFixture(r reader, f manifest.Fixture, node string, needed []string) {
	table := a.tableOf(node)
	r.what, r.of = "a unit test's fixture", a.labelOf(node)
	lacking := map[string]bool{}
	for _, name := range f.Columns {
		if before := len(a.faults); !lacking[name.Text] {
			a.readColumn(r, table, name)
			lacking[name.Text] = len(a.faults) > before
		}
	}
	if f.SQL.Text == "" || template.HasTags(f.SQL.Text) {
		return
	}
	c := a.compose()
	c.put(f.SQL)
	rows := c.bind()
	a.noteFixtureNames(rows, table)
	for _, name := range needed {
		if !rows.Open && rows.Table.Column(sqlname.AnyCase(name)) == nil && table.Column(sqlname.AnyCase(name)) != nil {
			a.fault(r, lineage.Diagnostic{
				Code: lineage.CodeUnknownColumn, Subject: name, Place: f.SQL.Whole(),
				Message: fmt.Sprintf("this fixture for %s lacks the column %q, which the test needs", r.of, name),
			})
		}
	}
}

// noteFixtureNames takes each alias in a fixture's SQL for a use of the column that it stands in for.
func (a *analysis) noteFixtureNames(rows *resolve.Result, table *resolve.Table) {
	if rows.Names == nil {
		return
	}
	for _, d := range rows.Names.Definitions {
		if c := table.Column(sqlname.AnyCase(d.Symbol.Name)); c != nil && d.Symbol.Kind == lineage.ColumnSymbol {
			a.noteUse(manifest.Piece{Text: d.Symbol.Name, Place: d.Place}, table.Node, c.Name)
		}
	}
}

// requireInputs reports what dbt needs of a unit test in order to run its model.
func (a *analysis) requireInputs(model *dbt.Node, does conduct, given []string) {
	refuse := func(subject, format string, args ...any) {
		a.fault(reader{}, lineage.Diagnostic{Code: lineage.CodeConfig, Subject: subject, Message: fmt.Sprintf(format, args...)})
	}
	for _, id := range does.called {
		if !slices.Contains(given, id) {
			refuse(id, "%s reads %s, and the unit test gives no rows for it", model.Label(), a.labelOf(id))
		}
	}
	switch incremental, isSet := a.node.UnitTest.Incremental.(bool); {
	case !does.asksIncremental:
	case !isSet:
		refuse("is_incremental", "%s calls is_incremental, so the unit test must override that with true or false", model.Label())
	case incremental && !slices.Contains(given, model.ID):
		refuse("this", "a unit test of an incremental run must give rows for this")
	}
}
