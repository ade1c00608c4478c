package content

import (
	"cmp"
	"slices"
	"strings"

	"headwater/internal/docs/inherit"
	"headwater/internal/report"
	"headwater/lineage"
)

// Test is a data test or a unit test of a node.
type Test struct {
	// Name is a generic test's own, such as unique, and ID what dbt calls this use of it. Any other test has only a Name.
	Name, ID    string
	Description string
	Columns     []string
	// Severity is error or warn, and empty for a unit test.
	Severity string
	// Terms are its arguments and then the settings that bear on its verdict, or a unit test's overrides.
	Terms []Fact
	// SQL is the query that it runs, or else its template. It is empty if neither is known.
	SQL   string
	Trial *lineage.Trial
	// Disabled says that it does not run. Lacks is the reference to a disabled or missing node that is the cause, if one is.
	Disabled bool
	Lacks    string
	Place    lineage.Place
}

// verdictSettings are those of a data test that bear on whether it passes.
var verdictSettings = []string{"where", "limit", "fail_calc", "warn_if", "error_if"}

// listTests gives each page its tests: those that run, and then the others.
func (docs *Documentation) listTests(whole *lineage.Graph) {
	for _, p := range docs.Pages {
		for _, t := range slices.SortedStableFunc(slices.Values(report.Tests(whole, p.Node)), inFileOrder) {
			docs.addTest(p, t, Test{})
		}
	}
	for _, t := range whole.About.Disabled {
		for _, id := range t.DependsOn {
			if p := docs.byID[id]; p != nil {
				docs.addTest(p, t.Node, Test{Disabled: true, Lacks: t.Lacks})
			}
		}
	}
}

func inFileOrder(a, b *lineage.Node) int {
	return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line))
}

// addTest completes a test from its node, and lists it unless it only refers to the page's.
func (docs *Documentation) addTest(p *Page, t *lineage.Node, test Test) {
	r := cmp.Or(t.Resource, &lineage.Resource{})
	if r.Test != nil && r.Test.Target != p.Node.ID {
		return
	}
	test.Name, test.Description, test.Trial, test.Place = t.Name, r.Description, r.Trial, t.Place()
	test.SQL = cmp.Or(docs.compiler.Of(t).Text, strings.TrimSpace(t.Source))
	if generic := r.Test; generic != nil {
		test.Name, test.ID = generic.Name, t.Name
		for _, c := range generic.Columns {
			if c.Node == p.Node.ID {
				test.Columns = append(test.Columns, inherit.NameOf(p.Node, c.Name))
			}
		}
		// A column_name that is no plain name is not among the columns.
		test.Terms = slices.DeleteFunc(factsIn(generic.Arguments), func(f Fact) bool { return f.Name == "column_name" && test.Columns != nil })
	}
	if r.Trial != nil {
		test.Terms = factsIn(r.Trial.Overrides)
	} else {
		severity, _ := r.Config["severity"].(string)
		test.Severity = cmp.Or(strings.ToLower(severity), "error")
		test.Terms = append(test.Terms, slices.DeleteFunc(factsIn(r.Config), func(f Fact) bool { return !slices.Contains(verdictSettings, f.Name) })...)
	}
	p.Tests = append(p.Tests, test)
}
