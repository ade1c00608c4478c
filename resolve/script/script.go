// Package script runs texts of any number of statements: it works out their
// order, has each one bound, and gathers what they do to each table.
package script

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"headwater/lineage"
	"headwater/lineage/parallel"
	"headwater/resolve"
	"headwater/resolve/catalog"
	"headwater/resolve/syntax"
)

// Script is a text of any number of statements.
type Script struct {
	resolve.Text
	// DeclaresOnly marks a schema file: its tables count, and it is no subject of the report.
	DeclaresOnly bool
	// Doubtful says that a template's guess shaped the text, so that what it writes is partial and open.
	Doubtful bool
}

// Result is what became of one Script.
type Result struct {
	// Nodes are the ids of the nodes that it creates or writes.
	Nodes []string
	// Placeholders are as in resolve.Findings.
	Placeholders []int
	Diagnostics  []lineage.Diagnostic
	// Names is nil unless resolve.Options.Names is set.
	Names *lineage.Names
}

// parsedScript is a Script being run.
type parsedScript struct {
	*Script
	result *Result
	parsed *syntax.Script
	// order is its path in a form that sorts numbers by value.
	order string
	// tasks are its own statements, and those of the scripts that it includes.
	tasks []*task
	// included says that another script's tasks have its statements, and planned that any script's do.
	included, planned bool
	// caughtUp says that the migrations before it have been run, and finished that it has been too.
	caughtUp, finished bool
	// waiting is a place among its tasks before which all have started.
	waiting int
	// dynamic says that it builds a statement at run time, and unrendered that Jinja has cost it one.
	dynamic, unrendered bool
	// names are those of its statements so far.
	names []*lineage.Names
}

// task is one statement, with what it needs to run out of turn.
type task struct {
	// script holds its text, and series is the one that runs it: the same, or one that includes that. Number is its place there.
	script, series *parsedScript
	number         int
	// statement is nil for one that could not be parsed.
	statement syntax.Statement
	at        syntax.Span
	context   catalog.Context
	// creates is the table or the query node that it makes.
	creates *entry
	// function is the table function whose result it is, or whose parameters it declares.
	function *resolve.Function
	// assigner is the last statement before it that sets variables, and variables are those in force after it.
	assigner  *task
	variables *resolve.Variables
	// sets says that it is an assigner itself.
	sets bool
	// meeting is set in place of a statement, where ways through the script meet.
	meeting *meeting
	// routine is the task that enters the one whose body it is in, or itself.
	routine *task
	// enclosing is, for such a task, that of the routine around it, and changes says that its body writes to a table.
	enclosing *task
	changes   bool
	// wantedBy is the task that had it run out of turn, to read the table that it defines.
	wantedBy *task
	// reads are the names of the tables that it reads, once those have been asked for.
	reads []syntax.TableName
	// arguments are those of a call, once it is done.
	arguments []resolve.Argument
	// passing is set where it copies a table to a procedure's parameter.
	passing *passing
	// opens are the tables that an included file, which is not there, may have changed.
	opens         []*entry
	started, done bool
}

// batch is the scripts of one Run.
type batch struct {
	catalog *catalog.Catalog
	options *resolve.Options
	binder  *resolve.ScriptBinder
	entries map[string]*entry
	// functions holds the table functions that scripts define, and triggers the tables whose rows a function is run for, by its last name.
	functions map[string][]*function
	triggers  map[string][]syntax.TableName
	// procedures holds the other routines, and calls the statements that call them, by their last names.
	procedures map[string][]*syntax.Routine
	calls      map[string][]*task
	// called holds the last names of the functions that any script's expressions give more than constants.
	called map[string]bool
	// tableTypes holds T-SQL's by their last names, and tableParams the table that each parameter of such a type is.
	tableTypes  map[string]*syntax.Create
	tableParams map[*syntax.Variable]*catalog.Entry
	// intercepted holds the last names of the views that have an INSTEAD OF trigger.
	intercepted map[string]bool
	// indexes holds the statements that make keys, by the keys' names.
	indexes map[string][]*task
	scripts []*parsedScript
	// adders gives a script whose dynamic SQL seems to add a column, by that column's name in lower case.
	adders map[string]*parsedScript
	// parallel holds the pairs of folders that create a table in files of the same path, once that has been asked.
	parallel map[[2]string]bool
	// running are the tasks that have started and are not done.
	running []*task
	// writtenAnywhere holds the bare names that are written, and may be any table of that name.
	writtenAnywhere map[catalog.Name]bool
}

// Run analyses scripts, in the order that what they create and read asks for, and
// adds their tables to the catalog. It gives each script's result, and the nodes
// that any but a schema file makes or writes, with all that those depend on.
func Run(c *catalog.Catalog, inputs []Script) ([]Result, []*lineage.Node) {
	b := &batch{
		catalog: c, options: c.Options(), binder: resolve.NewScriptBinder(c.Options()), entries: map[string]*entry{},
		functions: map[string][]*function{}, triggers: map[string][]syntax.TableName{},
		procedures: map[string][]*syntax.Routine{}, calls: map[string][]*task{}, called: map[string]bool{}, indexes: map[string][]*task{},
		writtenAnywhere: map[catalog.Name]bool{}, intercepted: map[string]bool{}, adders: map[string]*parsedScript{},
		tableTypes: map[string]*syntax.Create{}, tableParams: map[*syntax.Variable]*catalog.Entry{},
	}
	results := make([]Result, len(inputs))
	scripts := make([]*parsedScript, len(inputs))
	for i := range inputs {
		scripts[i] = &parsedScript{Script: &inputs[i], result: &results[i], order: padNumbers(inputs[i].Path)}
	}
	b.parse(scripts)

	// The order in which files are named must not show in the result.
	slices.SortStableFunc(scripts, compareScripts)
	dropUndoing(scripts)
	var signatures []syntax.Signature
	for _, s := range scripts {
		maps.Copy(b.called, s.parsed.Called)
		signatures = append(signatures, s.parsed.Functions...)
		for _, typ := range s.parsed.TableTypes {
			b.tableTypes[ownName(typ.Name)] = typ
		}
	}
	b.scripts = scripts
	b.planAll()
	b.options.Functions = b.options.Functions.With(signatures, b.options.Dialect)
	for _, t := range b.tasks() {
		b.planChanges(t)
	}
	for _, t := range slices.Concat(b.tasks(), b.planMemberships()) {
		b.run(t)
	}
	for _, t := range b.planShards() {
		b.run(t)
	}
	for _, s := range scripts {
		slices.Sort(s.result.Nodes)
		s.result.Nodes, s.result.Names = slices.Compact(s.result.Nodes), lineage.MergeNames(s.names...)
	}
	return results, b.publish()
}

func (b *batch) tasks() (all []*task) {
	for _, s := range b.scripts {
		all = append(all, s.tasks...)
	}
	return all
}

func (b *batch) parse(scripts []*parsedScript) {
	parse := syntax.Parse
	if b.options.Unfinished {
		parse = syntax.ParseUnfinished
	}
	parallel.Each(context.Background(), scripts, func(s *parsedScript) { s.parsed = parse(s.SQL, b.options.Dialect) })
}

func (b *batch) sortedEntries() []*entry {
	return slices.SortedFunc(maps.Values(b.entries), func(x, y *entry) int { return cmp.Compare(x.ID, y.ID) })
}

// publish gives the catalog each entry as it has ended up, and returns the nodes to report.
func (b *batch) publish() []*lineage.Node {
	entries := b.sortedEntries()
	reported := slices.DeleteFunc(slices.Clone(entries), func(e *entry) bool { return !e.reported })
	passOnUnlisted(reported)
	for _, e := range entries {
		e.Table, e.Node = e.table(), e.node()
	}
	named := make([]resolve.Parent, len(reported))
	for i, e := range reported {
		named[i] = resolve.Parent{Node: e.ID, Name: e.Title}
	}
	return b.catalog.Nodes(named)
}
