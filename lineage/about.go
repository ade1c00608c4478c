package lineage

// About is what a dbt project says of itself, apart from its nodes. Only a scan for detail has it.
type About struct {
	Overviews []Overview
	Groups    []Group
	// Disabled are the tests that dbt does not run, which are no nodes of the graph.
	Disabled []DisabledTest
}

// Overview is the docs block that introduces a project or one of its packages.
type Overview struct{ Package, Text string }

// Group is a group of nodes, with its owner.
type Group struct{ Name, Owner, Email string }

// DisabledTest is a test that does not run. Its DependsOn holds what it would test.
type DisabledTest struct {
	*Node
	// Lacks is the reference to a disabled or missing node that it goes with. It is empty if the test itself is disabled.
	Lacks string
}

// SourceInfo is what a source's table has from its source, and how fresh it should be.
type SourceInfo struct {
	Name, Description, Loader string
	// LoadedAt is the column or the query that says when a row came.
	LoadedAt string
	// WarnAfter and ErrorAfter are ages, such as "12 hours". Filter picks the rows that count.
	WarnAfter, ErrorAfter, Filter string
}

// Trial is what a unit test gives its model, and what it expects.
type Trial struct {
	Given     []Fixture
	Expected  Fixture
	Overrides map[string]any
}

// Fixture is some rows of a Trial, or else the SQL that makes them.
type Fixture struct {
	// Input is the call that they stand in for.
	Input   string     `json:"input,omitempty"`
	Columns []string   `json:"columns,omitempty"`
	Rows    [][]string `json:"rows,omitempty"`
	SQL     string     `json:"sql,omitempty"`
}
