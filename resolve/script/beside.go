package script

import (
	"cmp"
	"slices"
	"strings"

	"headwater/lineage"
	"headwater/resolve"
	"headwater/resolve/syntax"
)

// Beside binds texts that run beside tables which something else defines, as a dbt model's hooks do.
// It creates no node. A table that they create or reshape is open to the statements that follow.
type Beside struct {
	options *resolve.Options
	binder  *resolve.ScriptBinder
	// find is that of the text being bound.
	find resolve.Finder
	// found holds the tables that names have stood for, by node.
	found map[string]resolve.Match
	// reshaped lists the nodes whose columns a statement has added to, dropped or renamed, or that it has created.
	reshaped  []string
	variables *resolve.Variables
}

// Step is what one statement does.
type Step struct {
	syntax.Span
	// Effect is set for a statement that reads or writes rows, and Listing for one that only names columns.
	*resolve.Effect
	Listing syntax.Listing
	// Listed is the table of the Listing, as it is by then.
	Listed *resolve.Table
	// Unread is the node written by a statement that could not be parsed, and Mistake says why.
	Unread, Mistake string
	// Creates and Reshapes are the node that it makes, and the one whose columns it adds to, drops or renames.
	Creates, Reshapes string
	// Conditional says that it may not run.
	Conditional bool
}

// NewBeside gets ready to bind texts in the order in which they run.
func NewBeside(options *resolve.Options) *Beside {
	// A result set would belong to no node.
	plain := *options
	plain.ResultSets = nil
	return &Beside{options: &plain, binder: resolve.NewScriptBinder(&plain), found: map[string]resolve.Match{}}
}

// Bind gives the steps of a text. A statement that cannot be parsed is no fault, as warehouses have many of their own.
func (b *Beside) Bind(text resolve.Text, find resolve.Finder) (steps []Step) {
	b.find = find
	parsed := syntax.Parse(text.SQL, b.options.Dialect)
	for _, fault := range parsed.Errors {
		if len(fault.Target) > 0 {
			steps = append(steps, Step{Span: fault.Span, Unread: find(fault.Target).Table.Node, Mistake: fault.Message})
		}
	}
	return b.statements(steps, resolve.Statement{Text: text, Script: parsed}, parsed.Statements, false)
}

func (b *Beside) statements(steps []Step, in resolve.Statement, statements []syntax.Statement, conditional bool) []Step {
	for _, statement := range statements {
		step := Step{Span: statement.Range(), Conditional: conditional}
		binds := false
		switch s := statement.(type) {
		case *syntax.Block:
			steps = b.statements(steps, in, s.Body, true)
			continue
		case *syntax.Query, *syntax.Insert, *syntax.MultiInsert, *syntax.Update, *syntax.Delete, *syntax.Merge, *syntax.Assign:
			binds = true
		case *syntax.Create:
			step.Creates, binds = b.find(s.Name).Table.Node, s.Query != nil
		case *syntax.Alter:
			if len(s.Add)+len(s.Drop)+len(s.Rename) > 0 {
				step.Reshapes = b.find(s.Table).Table.Node
			}
		}
		if binds {
			in.Syntax, in.Variables = statement, b.variables
			step.Effect = b.binder.Bind(in, b)
			b.variables = step.Variables
		}
		if changed := cmp.Or(step.Creates, step.Reshapes); changed != "" {
			b.reshaped = append(b.reshaped, changed)
		}
		if !binds {
			if step.Listing = syntax.ListingOf(in.Text.SQL, step.Span, b.options.Dialect); step.Listing.Expressions != nil {
				step.Listed = b.Find(step.Listing.Table).Table
			}
		}
		if binds || step.Listed != nil || step.Creates != "" || step.Reshapes != "" {
			steps = append(steps, step)
		}
	}
	return steps
}

// Find implements resolve.Session.
func (b *Beside) Find(name syntax.TableName) resolve.Match {
	match := b.find(name)
	if slices.Contains(b.reshaped, match.Table.Node) {
		match.Table = &resolve.Table{Node: match.Table.Node, Open: true}
	}
	b.found[match.Table.Node] = resolve.Match{Table: match.Table, Name: strings.Clone(name[len(name)-1].Text)}
	return match
}

// Target implements resolve.Session.
func (b *Beside) Target(node string) resolve.Target {
	match, known := b.found[node]
	if !known {
		match.Table = &resolve.Table{Node: node, Open: true}
	}
	return resolve.Target{Table: match.Table, Title: match.Name, Sets: &resolve.SetNumbering{}}
}

// Function implements resolve.Session.
func (*Beside) Function(*syntax.Call) (*resolve.Function, *resolve.Table) { return nil, nil }

// Reads lists the columns that a step needs.
func (s *Step) Reads() (reads []lineage.Read) {
	if s.Created != nil {
		reads = s.Created.Reads
	}
	for _, w := range s.Writes {
		reads = slices.Concat(reads, w.Reads)
	}
	return reads
}
