package lineage

import (
	"slices"
	"time"
)

// Resource is what a dbt project declares about a node, apart from its SQL.
// Config and Meta hold plain data: nil, bool, int64, float64, string, []any
// and map[string]any.
type Resource struct {
	Package string
	// Installed marks a resource of a package rather than of the project itself.
	Installed bool
	FQN       []string
	Language  string
	// Config may be shown: it has a label such as ${NAME} for each value from the environment.
	Config map[string]any
	// actual is set where the real values differ from those.
	actual map[string]any
	Notes
	// Properties is the node's entry in a YAML file; its Path is empty if there is none.
	Properties Place
	// Documented are the columns listed there, in order.
	Documented []DocumentedColumn
	// Stated holds the further keys of that entry and its columns, such as constraints, that do more than describe it.
	Stated map[string]any
	// Contract says that the documented columns are an enforced contract.
	Contract    bool
	Constraints []Constraint
	// Version is empty for a model that has none, and Deprecation zero for one with no deprecation_date.
	Version, LatestVersion string
	Deprecation            time.Time
	// Fixtures are the paths of the files that hold a unit test's rows.
	Fixtures []string
	// Test is set for a generic data test, and Exposure for an exposure.
	Test     *GenericTest
	Exposure *ExposureInfo
	// Source is set for a source's table, and Trial for a unit test, in a scan for detail.
	Source *SourceInfo
	Trial  *Trial
}

// ActualConfig is Config with the real values, to compare, to analyse and to select by. No report may show it.
func (r *Resource) ActualConfig() map[string]any {
	if r.actual != nil {
		return r.actual
	}
	return r.Config
}

// SetActualConfig gives a new resource the real values of its Config.
func (r *Resource) SetActualConfig(config map[string]any) { r.actual = config }

// Notes are what people write about a node or a column.
type Notes struct {
	// Description is rendered; RawDescription is as written, with its doc() calls.
	Description, RawDescription string
	Tags                        []string
	Meta                        map[string]any
}

// DocumentedColumn is a column as a YAML file lists it.
type DocumentedColumn struct {
	Name     string
	DataType string
	Notes
	Place Place
}

// Constraint is one of a model's, or of the column that it names.
type Constraint struct {
	Type, Column string
	// Terms sums up the rest of what is said of it.
	Terms string
}

// GenericTest is one use of a generic data test.
type GenericTest struct {
	// Name is the test's own, such as unique or dbt_utils.equal_rowcount.
	Name string
	// Target is the id of the node under test.
	Target string
	// Columns are those that the test's declaration names outright.
	Columns []TestedColumn
	// Templates are the texts in its arguments and its where that dbt renders.
	// They may hold values from the environment, so no report may show them.
	Templates []string
	// Arguments are as written, as plain data. Only a scan for detail has them.
	Arguments map[string]any
}

// plainTests are the tests that are known to select the columns they name, and no others.
var plainTests = []string{
	"unique", "not_null", "accepted_values", "relationships", "dbt_utils.unique_combination_of_columns",
	"dbt_utils.not_empty_string", "dbt_utils.not_accepted_values", "dbt_utils.not_constant", "dbt_utils.at_least_one",
}

// IsPlain reports whether the test reads just the columns that its declaration names. Any other may read more, or less.
func (t *GenericTest) IsPlain() bool { return slices.Contains(plainTests, t.Name) }

// TestedColumn is a column that a test names, on its target or on another node.
type TestedColumn struct {
	Node, Name string
	Place      Place
	// MayBeKept says that the node lacks it, and that its table may have it still from an earlier query.
	MayBeKept bool
}

// ExposureInfo describes a use of the warehouse outside dbt.
type ExposureInfo struct {
	// Owner is a name, or else Email.
	Type, Label, Owner, Email, URL, Maturity string
}
