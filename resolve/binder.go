package resolve

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"headwater/lineage"
	"headwater/lineage/suggest"
	"headwater/resolve/dialect"
	"headwater/resolve/sqlname"
	"headwater/resolve/syntax"
	"headwater/resolve/types"
)

// Limits on one statement. Past one, the statement fails with a clear error.
const (
	// MaxColumns is the most columns that one result may have.
	MaxColumns = 100_000
	// MaxWork is the most columns that all the steps of a statement may have together.
	MaxWork = 2_000_000
	// MaxTables is the most items that one FROM clause may have.
	MaxTables = 1_000
	// MaxSteps is the most steps that it may take to bind its names and follow its links.
	MaxSteps = 50_000_000
	// MaxEdges is the most edges that it may have.
	MaxEdges = 1_000_000
)

// binder binds one statement.
type binder struct {
	*Options
	d     *dialect.Dialect
	rules *types.Rules
	text  Text
	// node is the id that diagnostics are put down to.
	node string
	find Finder
	// script is nil for a query that is no statement of a script.
	script *statementBinder
	// given holds, by name in lower case, the variables of a query that is no statement of a script.
	given map[string]*Argument
	// inRoutine allows NEW and OLD, and a record's fields.
	inRoutine bool
	*arena

	tables  map[string]readTable
	parents []Parent
	needs   []need
	choices []*vertex
	// uses lists the column references met so far, so that a clause can tell which were its own.
	uses     []reference
	keyNotes keyNotes
	// nameNotes is nil unless Options.Names is set.
	nameNotes *nameNotes
	// variant is nil unless one may follow, and output is then the query's result.
	variant *variantNotes
	output  *relation
	// rowOptions are those of the whole text, in order.
	rowOptions []syntax.Ident
	// excepted are the names that some star leaves out.
	excepted []label
	// unaliased are the select items that are named by their text, where the dialect is not known.
	unaliased []syntax.Ident
	// rowArgument is the last argument that was given to a function which takes rows.
	rowArgument syntax.Span
	// counted are the select items up to the last that a position stands for. Only a binding with detail has them.
	counted []*vertex
	// cte is the one whose body is being bound.
	cte       *cte
	expansion expansion
	inlining  []syntax.Expr
	sets      []*resultSet
	constants *resultSet
	// asked is reused to ask whether a result set is wanted.
	asked lineage.ResultSet

	work, edges  int
	placeholders []int
	raised       map[*doubt]bool
	partial      bool
	readsRemote  bool
	diagnostics  []lineage.Diagnostic
	pairing      pairing
}

func newBinder(options *Options, text Text, node string, w *arena) *binder {
	w.walker.steps = 0
	b := &binder{
		Options: options, d: options.Dialect, rules: types.For(options.Dialect.Name), text: text, node: node, arena: w,
		tables: map[string]readTable{},
	}
	if options.Names {
		b.nameNotes = &nameNotes{}
	}
	return b
}

// overLimit is the panic that abandons a statement.
type overLimit struct {
	at      syntax.Span
	message string
}

// withinLimits runs bind, and reports whether it stayed within the limits.
func (b *binder) withinLimits(bind func()) (ok bool) {
	defer func() {
		switch fault := recover().(type) {
		case nil:
		case overLimit:
			b.fail(lineage.CodeLimit, fault.at, "", "%s", fault.message)
		default:
			b.fail(lineage.CodeInternal, syntax.Span{}, "", "headwater could not analyse this statement: %v", fault)
		}
	}()
	bind()
	return true
}

// spendColumns accounts for a result of this many columns.
func (b *binder) spendColumns(columns int, at syntax.Span) {
	b.work += columns
	if columns > MaxColumns {
		panic(overLimit{at, fmt.Sprintf("this result has more than %d columns", MaxColumns)})
	}
	if b.work > MaxWork {
		panic(overLimit{at, fmt.Sprintf("the steps of this statement have more than %d columns in all", MaxWork)})
	}
}

// spendSteps accounts for a pass over this many names or terms, where one is made for each of many others.
func (b *binder) spendSteps(items int, at syntax.Span) {
	const stepsEach = 4
	if b.walker.steps += items * stepsEach; b.walker.steps > MaxSteps {
		panic(overLimit{at, fmt.Sprintf("this statement takes more than %d steps to bind", MaxSteps)})
	}
}

func (b *binder) label(name syntax.Ident) label {
	if name.Placeholder {
		b.placeholder(name)
		return sqlname.AnyCase(name.Masked())
	}
	return sqlname.New(name.Text, name.Quoted, b.d)
}

func (b *binder) labels(names []syntax.Ident) []label {
	labels := b.names.Take(len(names))
	for i, name := range names {
		labels[i] = b.label(name)
	}
	return labels
}

func (b *binder) place(at syntax.Span) lineage.Place { return b.text.Place(at) }

// written is for comparing. What a result quotes comes from text.Shown.
func (b *binder) written(at syntax.Span) string { return b.text.SQL[at.Start:at.End] }

func (b *binder) report(severity lineage.Severity, code lineage.Code, at syntax.Span, message string) *lineage.Diagnostic {
	b.diagnostics = append(b.diagnostics, lineage.Diagnostic{Severity: severity, Code: code, Message: b.text.Scrub(at, message), Node: b.node, Place: b.place(at)})
	return &b.diagnostics[len(b.diagnostics)-1]
}

// fail reports an error about the name subject. Binding goes on.
func (b *binder) fail(code lineage.Code, at syntax.Span, subject, format string, args ...any) *lineage.Diagnostic {
	d := b.report(lineage.Error, code, at, fmt.Sprintf(format, args...))
	d.Subject = subject
	return d
}

// withdrawErrors withdraws the errors since there were this many diagnostics, where names cannot be judged.
func (b *binder) withdrawErrors(since int) {
	b.withdraw(since, func(d lineage.Diagnostic) bool { return d.Severity == lineage.Error })
}

// withdrawCode is withdrawErrors for the diagnostics of one code, whatever their severity.
func (b *binder) withdrawCode(since int, code lineage.Code) {
	b.withdraw(since, func(d lineage.Diagnostic) bool { return d.Code == code })
}

func (b *binder) withdraw(since int, unwanted func(lineage.Diagnostic) bool) {
	kept := slices.DeleteFunc(b.diagnostics[since:], unwanted)
	b.diagnostics = b.diagnostics[:since+len(kept)]
}

func (b *binder) unknownColumn(name syntax.Ident, owner string, candidates []string) {
	d := b.fail(lineage.CodeUnknownColumn, name.Span, name.Text, "unknown column %q", name.Text)
	if owner != "" {
		d.Message = fmt.Sprintf("%s has no column %q", owner, name.Text)
	}
	// Past this many errors, nobody reads the hints.
	const maxHints = 100
	if len(b.diagnostics) > maxHints {
		return
	}
	switch nearest := suggest.Nearest(name.Text, candidates, 1); {
	case len(nearest) == 0:
	case strings.EqualFold(nearest[0], name.Text):
		d.Hint = fmt.Sprintf("there is a column %s, but quotes make letter case matter in %s", nearest[0], b.d.Name)
	default:
		d.Hint = fmt.Sprintf("did you mean %s?", nearest[0])
	}
}

// unknownDialect is the code of a doubt that is reported as a guess, and has a remedy of its own.
const unknownDialect lineage.Code = "unknown dialect"

// rivalledTable is another such code.
const rivalledTable lineage.Code = "rivalled table"

// doubtCauses groups the warnings that one remedy settles.
var doubtCauses = map[lineage.Code]struct{ cause, hint string }{
	lineage.CodeGuess: {
		"a name could come from more than one place, as some tables' columns are not known",
		"qualify the name, or declare the tables' columns with --catalog or --schema",
	},
	unknownDialect: {
		"dialects read some text differently, and the dialect is not known",
		"give --dialect",
	},
	rivalledTable: {
		"several scripts create a table, and which of them holds here is not known",
		"name the columns, or scan the scripts of each database apart",
	},
	lineage.CodeOpenRelation: {
		"the result depends on the full list of columns of a table that is not declared",
		"declare the table's columns with --catalog or --schema",
	},
	lineage.CodeDuplicateColumn: {
		"a subquery has two columns of one name, and whether a star gives both depends on the warehouse's version",
		"leave one of them out with EXCEPT, or give it another name",
	},
	lineage.CodeDuplicateCTE: {
		"two CTEs have one name, and which of them a query means is not certain",
		"rename one of them",
	},
	lineage.CodeNeedsWarehouse: {
		"the columns depend on values in the warehouse",
		"list the values in the SQL",
	},
	lineage.CodeDynamicSQL: {
		"some SQL is put together at run time or hidden in a function, and was not analysed",
		"write that SQL out, if its lineage matters",
	},
	lineage.CodeAmbiguousTable: {
		"a table's name does not say which schema it is in",
		"qualify the name, or give --search-path",
	},
}

// raise makes the result partial, with a warning that says why.
func (b *binder) raise(d *doubt) {
	if b.raised[d] {
		return
	}
	if b.raised == nil {
		b.raised = map[*doubt]bool{}
	}
	b.raised[d], b.partial = true, true
	warning := b.report(lineage.Warning, d.code, d.at, d.message)
	warning.Cause, warning.Hint = doubtCauses[d.code].cause, doubtCauses[d.code].hint
	if d.code == unknownDialect || d.code == rivalledTable {
		warning.Code = lineage.CodeGuess
	}
}

// unlisted gives a vertex that stands for columns of r that cannot be named.
func unlisted(r *relation, at syntax.Span, what string) *vertex {
	message := fmt.Sprintf("%s, and not all the columns of %s are known", what, r.open.table)
	return &vertex{doubt: &doubt{at, lineage.CodeOpenRelation, message}}
}

// allUnlisted is unlisted for what reads every one of them. The fields of a struct, whichever they are, are all of it.
func allUnlisted(r *relation, at syntax.Span, what string) *vertex {
	if r.open.whole != nil {
		return r.open.whole
	}
	return unlisted(r, at, what)
}

func count(n int, noun string) string {
	return fmt.Sprintf("%d %s", n, english.PluralWord(n, noun, ""))
}

func (b *binder) findings() Findings {
	return Findings{Parents: b.parents, Placeholders: b.placeholders, Diagnostics: b.diagnostics}
}

func (b *binder) status() lineage.Status {
	if b.partial || lineage.HasErrors(b.diagnostics) {
		return lineage.Partial
	}
	return lineage.OK
}
