// Package resolve binds the names in a syntax tree and yields its lineage. It
// knows nothing of Jinja or dbt, and its callers say what a table's name means.
// Query binds a text that is one query, and a ScriptBinder any statement.
//
// Binding links vertices, one for each column at each step of a statement.
// Edges, reads, keys and result sets are all read off those links afterwards.
package resolve

import (
	"slices"
	"strings"

	"headwater/lineage"
	"headwater/lineage/datatype"
	"headwater/lineage/mask"
	"headwater/resolve/dialect"
	"headwater/resolve/syntax"
)

// Options apply to every text of a scan.
type Options struct {
	Dialect *dialect.Dialect
	// Functions are those that the project defines.
	Functions *Functions
	// Clearers are the functions whose result does not carry the marks of some policies.
	Clearers map[string]lineage.Policies
	// OmitCountArgument leaves out the edge from col to COUNT(col).
	OmitCountArgument bool
	// Detail records the expressions that define columns.
	Detail bool
	// Digests records what each column and the rows mean, for comparing two scans.
	Digests bool
	// Names records every definition and use of a name, and what each star stands for.
	Names bool
	// Unfinished reads past mistakes in syntax without reporting them. Only the names of such a result can be trusted.
	Unfinished bool
	// ResultSets says which intermediate result sets to record, by their Kind and Inline. Nil records none.
	ResultSets func(*lineage.ResultSet) bool
}

// Text is SQL to analyse.
type Text struct {
	SQL string
	// Path is the file that it came from, and Source the template there that made it, if one did.
	Path, Source string
	// Unlisted is nil unless the template printed such a placeholder.
	Unlisted *Unlisted
	// Locate turns a range of bytes in SQL into a place in that file as written.
	Locate func(start, end int) lineage.Place
	// LocateString, which may be nil, gives the place of a range that was copied from a string or a set block in that file.
	LocateString func(start, end int) (lineage.Place, bool)
	// Masks cover the parts of SQL that no result may quote, except as the name of a table or a column.
	Masks   mask.List
	Cleared []ClearedRange
	// Variables are bare names that stand for values, where no table is known to have such a column.
	Variables []string
	// Header is a script that runs before a query, whose variables the query can use.
	Header string
	// Counted says that the query's rows are only counted, so that its columns need no names of their own.
	Counted bool
}

// placeOfName is Place for a name, which a string in the template may have given.
func (t *Text) placeOfName(at syntax.Span) lineage.Place {
	if t.LocateString != nil {
		start, end := int(at.Start), int(at.End)
		if end-start > 2 && strings.IndexByte("\"`[", t.SQL[start]) >= 0 {
			start, end = start+1, end-1
		}
		if place, found := t.LocateString(start, end); found {
			return place
		}
	}
	return t.Place(at)
}

// Place gives where a part of the SQL was written. An empty part, such as the end of the text, ends where it starts.
func (t *Text) Place(at syntax.Span) lineage.Place {
	place := t.Locate(int(at.Start), int(at.End))
	if place.EndLine == 0 && place.Column > 0 {
		place.EndLine, place.EndColumn = place.Line, place.Column
	}
	return place
}

// Finder gives the table that a name stands for.
type Finder func(name syntax.TableName) Match

// Match is the table that a name is taken for.
type Match struct {
	Table *Table
	// Name is how to call the table, where its name alone says which it is.
	Name string
	// Guess says why the name may mean another, and Cycle why the table cannot be made first. Either may be empty.
	Guess, Cycle string
}

// Result is the lineage of one query. Nothing changes it once it is returned, and it shares no memory with the binder.
type Result struct {
	lineage.Derivation
	// Table is the query's result as its children see it.
	Table *Table
	// Unstored gives, by position, the types that a column has only until it is stored, such as a NULL's.
	Unstored map[int]*datatype.Type
	// Status is Failed, with a syntax error, if the text is not one query. It is
	// Partial if the result rests on a guess, which a warning explains, or on Placeholders.
	Status lineage.Status
	// Remote says that another database runs a part of the query.
	Remote bool
	Findings
}

// Findings are what binding a text shows, apart from lineage.
type Findings struct {
	// Parents are the tables that it names, each with the place that first does.
	Parents []Parent
	// Placeholders are the numbers of those that bear on the result. One inside a
	// string or a comment does not. The caller knows their causes, and warns of them.
	Placeholders []int
	Diagnostics  []lineage.Diagnostic
}

// Parent is a table that a query reads.
type Parent struct {
	Node string
	// Name is the first in order of the names that its matches gave, if they gave any.
	Name  string
	Place lineage.Place
}

// Query analyses a text that is one query, such as a dbt model, as the node
// with this id. It is safe to call from several goroutines.
func Query(options *Options, id string, text Text, find Finder) *Result {
	return QueryThen(options, id, text, find, nil)
}

// QueryThen is Query. Then, which may be nil, is given the result, and may bind one variant of the text before it returns.
func QueryThen(options *Options, id string, text Text, find Finder, then func(*Result, Variant)) (result *Result) {
	bind := func(script *syntax.Script) {
		borrowBinder(options, text, id, func(b *binder) {
			if b.find = keepingNames(find); then != nil && options.takesVariants() {
				b.variant = &variantNotes{}
			}
			if result = b.bindQuery(script); then != nil {
				then(result, func(text Text, find Finder) *Result {
					b.find = keepingNames(find)
					return b.bindVariant(script, result, text)
				})
			}
		})
	}
	if options.Unfinished {
		bind(syntax.ParseUnfinished(text.SQL, options.Dialect))
	} else {
		syntax.Borrow(text.SQL, options.Dialect, bind)
	}
	return result
}

// keepingNames gives a finder names that are its to keep, as the tree is not.
func keepingNames(find Finder) Finder {
	return func(name syntax.TableName) Match { return find(slices.Clone(name)) }
}

func (b *binder) bindQuery(script *syntax.Script) *Result {
	id := b.node
	result := &Result{Table: &Table{Node: id, Open: true}, Derivation: lineage.Derivation{Open: true}, Status: lineage.Failed}
	b.rowOptions = script.RowOptions
	q := b.soleQuery(script)
	bound := q != nil && b.withinLimits(func() {
		b.bindHeader()
		out := b.asTable(b.query(q, &scope{}), q)
		b.output = out
		rows := b.readKeys()
		b.allowForSkipped(script.Skipped)
		result.Derivation = b.derive(out, rows, q.Span, id, &SetNumbering{})
		result.Table = rows.publish(id, out, &result.Derivation)
		result.Unstored = b.unstoredTypes(out)
		b.noteOutputs(id, out, &result.Derivation)
		result.Names = b.exportNames()
	})
	switch {
	case bound:
		result.Status = b.status()
	case len(b.diagnostics) == 0:
		result.Status = lineage.Partial
	}
	if len(script.Skipped) > 0 {
		result.Open, result.Table = true, result.Table.Opened()
	}
	result.Findings, result.Remote = b.findings(), b.readsRemote
	return result
}

// soleQuery gives the one query of a script, or nil and an error. There is no
// error for a text of nothing but placeholders.
func (b *binder) soleQuery(script *syntax.Script) *syntax.Query {
	if len(script.Errors) > 0 {
		b.fail(lineage.CodeSyntax, script.Errors[0].Span, "", "%s", script.Errors[0].Message)
		return nil
	}
	if len(script.Statements) == 0 {
		if b.allowForSkipped(script.Skipped); len(script.Skipped) == 0 {
			b.fail(lineage.CodeSyntax, syntax.Span{}, "", "there is no query here")
		}
		return nil
	}
	q, isQuery := script.Statements[0].(*syntax.Query)
	switch {
	case !isQuery:
		b.fail(lineage.CodeSyntax, script.Statements[0].Range(), "", "expected a query, found another kind of statement")
	case len(script.Statements) > 1:
		b.fail(lineage.CodeSyntax, script.Statements[1].Range(), "", "expected one query, found a second statement")
	default:
		return q
	}
	return nil
}
