package template

import (
	"strings"

	"headwater/lineage/mask"
)

// Result is what a render produced. After an error it holds what came before.
type Result struct {
	// Text is what was rendered. A report may show only Masks.Apply(Text).
	Text  string
	Masks mask.List
	// Value is the outcome of Template.Eval or Call.
	Value Value
	Map   SourceMap
	// Causes holds the cause of every Unknown made, whether or not it mattered.
	Causes []Cause
	// Placeholders are the markers in Text, in order.
	Placeholders []Placeholder
	// Doubts are the decisions that rested on an Unknown, without repeats.
	Doubts []Doubt
	// Decisions counts the conditions among them, repeats included, and Conditional
	// says that there was no other kind of doubt. See Options.Assume.
	Decisions   int
	Conditional bool
	// Calls are the places where macros were called, without repeats. Only Options.Trace records them.
	Calls []MacroCall
	// Steps is the work done, to set beside MaxSteps.
	Steps int
}

// Placeholder is an Unknown that was printed.
type Placeholder struct {
	// Cause indexes Result.Causes.
	Cause int
	// Range is in Result.Text.
	Range
}

// Doubt is a branch, loop or selection that rested on an Unknown.
type Doubt struct {
	// Cause indexes Result.Causes.
	Cause int
	// Range is in the top-level template.
	Range
}

// Position is a range of a template file.
type Position struct {
	Path string
	Range
	// Macro names the macro that holds it, if one does.
	Macro string
}

// Error is a syntax error, or the failure of a render.
type Error struct {
	// Path and Range point into the top-level template.
	Path string
	Range
	// Err is the cause, perhaps an error that a Func returned.
	Err error
	// Chain is where each macro being run had got to, outermost first.
	Chain []Position
	// raisedIn tells a render's own failure from another template's.
	raisedIn *Result
}

// Error returns the cause and the macros that led to it, without a position.
func (e *Error) Error() string {
	if len(e.Chain) == 0 {
		return e.Err.Error()
	}
	const shown = 4
	var names []string
	for i, link := range e.Chain {
		if i < shown-1 || i == len(e.Chain)-1 {
			names = append(names, link.Macro)
		} else if i == shown-1 {
			names = append(names, "...")
		}
	}
	return e.Err.Error() + " (in macro " + strings.Join(names, " > ") + ")"
}

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Err }
