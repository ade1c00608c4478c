package lineage

import (
	"cmp"
	"slices"
)

// Place is a range in a file as written. Lines and columns count from 1, and
// columns count characters. Each is 0 where it is not known.
type Place struct {
	Path   string `json:"path,omitempty"`
	Line   int    `json:"line,omitempty"`
	Column int    `json:"column,omitempty"`
	// EndLine and EndColumn are just past the last character.
	EndLine   int `json:"end_line,omitempty"`
	EndColumn int `json:"end_column,omitempty"`
}

// LastLine is the line of the last character.
func (p Place) LastLine() int {
	if p.EndColumn == 1 {
		return max(p.Line, p.EndLine-1)
	}
	return max(p.Line, p.EndLine)
}

// StdinPath is the Path of a place in standard input.
const StdinPath = "stdin"

// Severity says whether a diagnostic fails a run.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Code names a kind of diagnostic. Codes are stable.
type Code string

// The errors that a scan raises.
const (
	CodeSyntax          Code = "syntax"
	CodeTemplate        Code = "template"
	CodeConfig          Code = "config"
	CodeUnreadable      Code = "unreadable"
	CodeLimit           Code = "limit"
	CodeUnknownRef      Code = "unknown-ref"
	CodeDuplicateNode   Code = "duplicate-node"
	CodeCycle           Code = "cycle"
	CodeUnknownColumn   Code = "unknown-column"
	CodeAmbiguousColumn Code = "ambiguous-column"
	CodeAmbiguousTable  Code = "ambiguous-table"
	CodeDuplicateColumn Code = "duplicate-column"
	CodeColumnCount     Code = "column-count"
	CodeDuplicateCTE    Code = "duplicate-cte"
	CodeGrouping        Code = "grouping"
	CodeTypeMismatch    Code = "type-mismatch"
	CodeAccess          Code = "access"
	CodeInternal        Code = "internal"
)

// The warnings that a scan raises.
const (
	CodeMissingVar      Code = "missing-var"
	CodeMissingPackage  Code = "missing-package"
	CodeUnknownMacro    Code = "unknown-macro"
	CodeNeedsWarehouse  Code = "needs-warehouse"
	CodeOpenRelation    Code = "open-relation"
	CodeGuess           Code = "guess"
	CodeDynamicSQL      Code = "dynamic-sql"
	CodeUnknownFunction Code = "unknown-function"
	CodeEncoding        Code = "encoding"
	CodeFanOut          Code = "fan-out"
)

// The codes of what only a deployment would show, which a comparison raises.
const (
	CodeNeedsFullRefresh Code = "needs-full-refresh"
	CodeBreakingContract Code = "breaking-contract"
	CodeGrain            Code = "grain"
)

// Diagnostic is an error or a warning.
type Diagnostic struct {
	Severity Severity `json:"severity"`
	Code     Code     `json:"code"`
	Message  string   `json:"message"`
	// Hint says what would settle or mend it.
	Hint string `json:"hint,omitempty"`
	Node string `json:"node,omitempty"`
	Place
	// Cause is a sentence shared by warnings that one remedy settles, so that a
	// report can show them as one. Without it a diagnostic stands alone.
	Cause string `json:"cause,omitempty"`
	// Subject is the name at fault, such as the unknown column. With Code and
	// Node, it tells a fault from others however the text around it moves.
	Subject string `json:"-"`
	// FailsAfresh marks a warning that is an error unless a table has been kept from an earlier state of the project.
	FailsAfresh bool `json:"-"`
}

// SortDiagnostics puts diagnostics in file order and drops repeats. Of those that
// differ only in their end, as the passes of a loop may, the shortest stays.
func SortDiagnostics(diagnostics []Diagnostic) []Diagnostic {
	slices.SortStableFunc(diagnostics, func(a, b Diagnostic) int {
		return cmp.Or(
			cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column),
			cmp.Compare(a.Node, b.Node), cmp.Compare(a.Code, b.Code), cmp.Compare(a.Message, b.Message),
			cmp.Compare(a.EndLine, b.EndLine), cmp.Compare(a.EndColumn, b.EndColumn),
		)
	})
	return slices.CompactFunc(diagnostics, func(a, b Diagnostic) bool {
		a.EndLine, a.EndColumn = b.EndLine, b.EndColumn
		return a == b
	})
}

// HasErrors reports whether any of the diagnostics is an error.
func HasErrors(diagnostics []Diagnostic) bool {
	return slices.ContainsFunc(diagnostics, func(d Diagnostic) bool { return d.Severity == Error })
}

// AllowForKept makes a warning of an error about a column that a kept table may still have. One with a hint is a slip, and stays.
func (d *Diagnostic) AllowForKept() {
	if d.Code == CodeUnknownColumn && d.Severity == Error && d.Hint == "" {
		d.Severity, d.FailsAfresh, d.Cause = Warning, true, "a column can only be left from an earlier query of a table that dbt keeps"
		d.Hint = "a table that dbt never builds anew, such as a snapshot's, may still have it; a build from scratch fails here"
	}
}
