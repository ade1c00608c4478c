package analysis

import (
	"slices"

	"headwater/lineage"
	"headwater/resolve"
	"headwater/template"
	"headwater/template/dbt"
)

// headerRefCause is for a trap: dbt runs the header that it saw while parsing, when no reference leads anywhere yet.
var headerRefCause = template.Cause{
	Code:    string(lineage.CodeDynamicSQL),
	Message: "in a SQL header, dbt gives ref() and source() the name of the model's own table",
	Hint:    "move that statement to a pre-hook, or spell out the table's name",
}

var lateHeaderCause = template.Cause{
	Code:    string(lineage.CodeDynamicSQL),
	Message: "dbt passes over this SQL header, as set_sql_header is not called while it parses the project",
	Hint:    "call it outside is_incremental() and execute, or use a pre-hook",
}

// headerOf gives the script that dbt puts before a build's query. Its SQL is empty if there is none.
func (a *analysis) headerOf(b *build) dbt.Query {
	if b.Header != nil {
		return b.Header.Query
	}
	setting := a.node.Config.Get("sql_header")
	_, uncertain := setting.(dbt.Uncertain)
	return dbt.Query{SQL: a.node.Setting("sql_header"), Masks: template.MasksOf(dbt.Hidden(setting)), Sure: !uncertain}
}

// readHeader binds the statements of a SQL header.
func (s *statements) readHeader(b *build) {
	header := s.headerOf(b)
	if header.SQL == "" || !s.node.HasRelation() || s.node.IsEphemeral() {
		return
	}
	if b.Header != nil && !s.node.HasHeader && !s.node.Undiscovered {
		s.qualify(lateHeaderCause)
		return
	}
	outcome := s.bind(s.queryOf(b.Rendered, header, s.node.Code), &b.Printed)
	s.reportAll(reader{what: "the SQL header"}, outcome.faults)
	isReferenced := func(p resolve.Parent) bool { return p.Name == "" && p.Node != s.node.ID }
	if b.Header != nil && b.Header.Refers && slices.ContainsFunc(outcome.parents, isReferenced) {
		s.qualify(headerRefCause)
	}
}
