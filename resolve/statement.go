package resolve

import (
	"cmp"
	"slices"
	"strings"

	"headwater/lineage"
	"headwater/resolve/syntax"
)

// Statement is one statement of a script, with the state that it starts from.
type Statement struct {
	Syntax syntax.Statement
	Text   Text
	// Script is the parsed Text.
	Script *syntax.Script
	// Node is the id of what it creates or alters, if anything.
	Node      string
	Variables *Variables
	// InRoutine allows NEW and OLD, and a record's fields.
	InRoutine bool
	// Function is the table function whose result it is, or whose parameters it declares.
	Function *Function
	// Triggers are the tables whose rows its routine is run for.
	Triggers []syntax.TableName
	// Callers is set for a routine, and Procedures are those that a call may mean.
	Callers    Callers
	Procedures []*syntax.Routine
}

// Session is what a statement sees of the scripts around it.
type Session interface {
	// Find gives the table that a name stands for.
	Find(syntax.TableName) Match
	// Target describes a table that has been found, for writing.
	Target(node string) Target
	// Function gives the table function that a call means and its result, or nil.
	Function(*syntax.Call) (*Function, *Table)
}

// Target is a table that statements give lineage to.
type Target struct {
	*Table
	// Title names it in messages.
	Title string
	Sets  *SetNumbering
	// View is the lineage of one that has no rows of its own, so that what is written to it goes to its tables.
	View *lineage.Derivation
}

// Effect is what a statement does. Its caller applies that to the tables.
type Effect struct {
	// Created is the lineage of the statement's Node, where a query defines that, and Table its schema.
	Created *Write
	Table   *Table
	// Writes are to the tables whose rows it changes. If it Failed, they have no lineage.
	Writes []Write
	Failed bool
	// Skipped says that a placeholder in it was passed over, and may hide more.
	Skipped bool
	// Rivalled says that a star in it lists the columns of a table that may have others.
	Rivalled bool
	// Variables are those in force after it.
	Variables *Variables
	// Arguments are those of a procedure's call.
	Arguments []Argument
	// Names is nil unless Options.Names is set.
	Names *lineage.Names
	Findings
}

// Write is the lineage that one statement gives one table.
type Write struct {
	Node string
	lineage.Derivation
	Status lineage.Status
}

// ScriptBinder binds the statements of any number of scripts, one at a time. A
// Session may have it bind others in the middle of one.
type ScriptBinder struct {
	options *Options
	// walker serves all statements, as variables carry vertices from one to the next.
	walker walker
	// spare is the memory of the last of them, if no variable took it over.
	spare *arena
}

// NewScriptBinder makes a binder for one goroutine.
func NewScriptBinder(options *Options) *ScriptBinder { return &ScriptBinder{options: options} }

// Bind works out what a statement does. A table that it creates or alters without a query must have its new columns by then.
func (s *ScriptBinder) Bind(statement Statement, session Session) *Effect {
	memory := cmp.Or(s.spare, &arena{walker: &s.walker})
	s.spare = nil
	b := newBinder(s.options, statement.Text, statement.Node, memory)
	x := &statementBinder{binder: b, statement: &statement, session: session, effect: &Effect{Variables: statement.Variables}}
	b.find, b.rowOptions, b.inRoutine, b.script = session.Find, statement.Script.RowOptions, statement.InRoutine, x
	x.skipped = statement.skipped()
	effect := x.effect
	if !b.withinLimits(x.bind) {
		effect.Failed, effect.Created, effect.Table, effect.Writes = true, nil, nil, nil
		for _, w := range x.writes {
			effect.Writes = append(effect.Writes, Write{Node: w.Node, Status: lineage.Failed})
		}
	}
	effect.Skipped, effect.Findings = len(x.skipped) > 0, b.findings()
	// A new variable owns the vertices that made it.
	if effect.Variables == statement.Variables {
		memory.reset()
		s.spare = memory
	}
	return effect
}

// skipped gives the placeholders that the parser passed over within the statement, or before its semicolon.
func (s *Statement) skipped() []syntax.Ident {
	all, at := s.Script.Skipped, s.Syntax.Range()
	if len(all) == 0 {
		return nil
	}
	rest, _, _ := strings.Cut(s.Text.SQL[at.End:], ";")
	return slices.DeleteFunc(slices.Clone(all), func(name syntax.Ident) bool {
		return name.Start < at.Start || int(name.Start) > int(at.End)+len(rest)
	})
}

// statementBinder is a binder with what only the statements of a script need.
type statementBinder struct {
	*binder
	statement *Statement
	session   Session
	effect    *Effect

	skipped       []syntax.Ident
	writes        []*write
	usedVariables []*variable
	// proposed is the row that an upsert meant to insert.
	proposed *relation
	upsert   upsertView
}

func (x *statementBinder) bind() {
	var created *relation
	switch s := x.statement.Syntax.(type) {
	case *syntax.Create:
		created = x.create(s)
	case *syntax.Query:
		created = x.queryStatement(s)
	case *syntax.Alter:
		created = x.alter(s)
	case *syntax.Load:
		x.writeTo(x.target(s.Table))
	case *syntax.Assign:
		x.assign(s)
	case *syntax.Fetch:
		x.fetch(s)
	case *syntax.Routine:
		x.enter(s)
	case *syntax.Dynamic:
		x.raise(&doubt{s.Span, lineage.CodeDynamicSQL, "what this statement reads and writes is decided at run time"})
		x.unfollowed(s.Variables, "comes from a statement that is put together at run time")
	case *syntax.Invoke:
		x.invoke(s)
	default:
		x.modify(s, &scope{})
	}
	rows := x.readKeys()
	if created != nil {
		x.effect.Created = new(x.deriveFor(x.session.Target(x.statement.Node), created, rows))
		x.effect.Table = rows.publish(x.statement.Node, created, &x.effect.Created.Derivation)
		x.noteOutputs(x.statement.Node, created, &x.effect.Created.Derivation)
	}
	x.writeThroughViews()
	for _, w := range x.writes {
		written := x.deriveFor(w.Target, w.relation, rows)
		// A write lists no column twice over; the names are the table's own.
		for i, c := range w.columns {
			written.Columns[i].Name = c.Text
		}
		x.effect.Writes = append(x.effect.Writes, written)
	}
	x.effect.Names = x.exportNames()
}

// deriveFor is derive with what the statement's variables bring in.
func (x *statementBinder) deriveFor(target Target, out *relation, rows *keyReader) Write {
	for _, v := range x.usedVariables {
		out.rows.link(v.rows, asFilter)
	}
	x.allowForSkipped(x.skipped)
	d := x.derive(out, rows, x.statement.Syntax.Range(), target.Node, target.Sets)
	return Write{target.Node, d, x.status()}
}
