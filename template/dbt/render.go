package dbt

import (
	"slices"
	"strings"

	"headwater/template"
)

// Rendering is a rendered template, with what it asked on the way.
type Rendering struct {
	*template.Result
	// Err is a *template.Error if the render failed. The rest holds what came before.
	Err        error
	References []Reference
	// Configs are the arguments of each call of config.
	Configs []*template.Dict
	// Header is nil unless set_sql_header was called.
	Header *Header
	// Printed knows which node each relation in the text stands for.
	Printed Printed
	Guesses []Guess
	// Queries are the statements that the template ran.
	Queries []Query
	// Undefined are the calls, made before any doubt, of macros that dbt surely lacks too.
	Undefined []Undefined
	// Unlisted is set if the Run asked for it, and an open relation was asked for its columns.
	Unlisted *Unlisted
	// Mentions are the calls that were made, macros last. Only a Run with Trace records them.
	Mentions []Mention
	ParseTime
	// Provisional says that a discovery touched something that will differ at run time. It then has no text.
	Provisional bool
	// Incremental says that the template asked whether its own table exists.
	Incremental bool
	// Blanks says that an undefined name was printed as nothing.
	Blanks bool
}

// Run describes a render at run time, when execute is true.
type Run struct {
	Manifest  Manifest
	Warehouse Warehouse
	// Incremental says that the node's table exists already.
	Incremental bool
	// MarkBlanks prints an undefined name as a placeholder, where dbt prints nothing.
	MarkBlanks  bool
	Alternative Alternative
	// Unlisted gives each open relation one more column, which stands for those that are not known.
	Unlisted bool
	// Assume is as in template.Options.
	Assume []bool
	// Trace records Mentions, and the origins of the text in its source map.
	Trace bool
}

// phase is the part of dbt's work that a render belongs to.
type phase int

const (
	// plain is Jinja with no dbt project.
	plain phase = iota
	// configuring renders YAML and the macros that name relations.
	configuring
	discovering
	executing
)

// render is the state of one render, and its global names.
type render struct {
	*Rendering
	env   *Environment
	phase phase
	node  *Node
	// home is the package whose macros and vars the node sees.
	home   string
	macros namespace
	vars   *template.Dict
	// run is zero before run time, but for its Manifest.
	run     Run
	lenient bool

	// made holds the names whose values are made on first use.
	made template.Dict
	// results are those of statements, by name.
	results map[string]template.Value
	// configCalls are the calls of config.
	configCalls []template.Range
	// firstDoubt is the cause of the first decision on an unknown, in config or not.
	firstDoubt template.Cause
	// emptyHanded says that an open relation was said to have no columns.
	emptyHanded bool
	mentioned   map[Mention]bool
	// othersPrinted counts the times that another node's relation was printed.
	othersPrinted int
	// ownReads counts the times that the template reached something which another render may not have.
	ownReads int
}

func (e *Environment) newRender(phase phase, node *Node) *render {
	home := e.homeOf(node.Package)
	return &render{
		Rendering: &Rendering{}, env: e, phase: phase, node: node, home: home,
		macros: e.macros.visible[home](), vars: e.vars[home],
	}
}

func (r *render) options() template.Options {
	return template.Options{
		Globals: r, Host: r, OnUndefined: onUndefined, Lenient: r.lenient,
		Causes: r.env.causes, Assume: r.run.Assume, Trace: r.run.Trace, Cache: r.callCache(), OnBranch: noteBranch,
	}
}

func onUndefined(s *template.State, name string, use template.Use) template.Value {
	r := renderOf(s)
	switch {
	case strings.HasPrefix(name, unrunQuery):
		if use != template.Printed {
			r.noteUnguarded(s)
		}
		return nil
	case use == template.Called:
		r.noteUndefined(s, name)
		return s.Unknown(r.env.macroCause(name))
	case use == template.Accessed && len(r.env.project.Missing) > 0:
		return s.Unknown(r.env.macroCause(name + "." + "*"))
	case use == template.Accessed || r.run.MarkBlanks || r.env.project.Loose || r.phase == plain:
		return s.Unknown(varCause(name))
	}
	r.Blanks = true
	return nil
}

func (r *render) complete(t *template.Template) *Rendering {
	options := r.options()
	if r.phase == discovering {
		options.Unwanted = func() bool { return r.Provisional }
	}
	r.Result, r.Err = t.Render(options)
	r.Text = r.Unlisted.asPlaceholder(r.Text)
	if len(r.Doubts) > 0 {
		r.firstDoubt = r.Causes[r.Doubts[0].Cause]
	}
	r.Doubts = slices.DeleteFunc(r.Doubts, r.isWithinConfig)
	r.mentionMacros()
	return r.Rendering
}

// isWithinConfig reports whether a doubt arose in the arguments of config, where it cannot change the SQL.
func (r *render) isWithinConfig(doubt template.Doubt) bool {
	return slices.ContainsFunc(r.configCalls, func(call template.Range) bool {
		return call.Holds(doubt.Range) && strings.HasPrefix(r.node.Code[min(call.Start, len(r.node.Code)):], "config")
	})
}

// Plain renders a template that belongs to no dbt project.
func (e *Environment) Plain(t *template.Template) *Rendering {
	return e.newRender(plain, &Node{}).complete(t)
}

// Discover renders a node as dbt's parser does, for its config and references.
// The manifest is asked for sources alone.
func (e *Environment) Discover(t *template.Template, node *Node, manifest Manifest) *Rendering {
	discover := func(lenient bool, assume []bool) *render {
		r := e.newRender(discovering, node)
		r.run, r.lenient, r.Provisional = Run{Manifest: manifest, Assume: assume}, lenient, lenient
		r.complete(t)
		return r
	}
	// dbt's parser overlooks faults that a run does not, so only a strict render can stand for both.
	r := discover(false, nil)
	if r.Err != nil {
		r = discover(true, nil)
	}
	if r.Decisions > 0 {
		opposite := discover(true, slices.Repeat([]bool{true}, r.Decisions))
		if opposite.Err == nil && opposite.disables() != r.disables() {
			r.Configs = append(r.Configs, template.NewDict("enabled", Uncertain{Cause: r.firstDoubt, Likely: !r.disables()}))
		}
	}
	r.detachConfigs()
	return r.Rendering
}

func (r *render) detachConfigs() {
	for i, config := range r.Configs {
		r.Configs[i] = outOfRender(config, r.Causes).(*template.Dict)
	}
}

// disables reports whether the template's last word on the matter is that its node is not enabled.
func (r *render) disables() bool {
	for _, config := range slices.Backward(r.Configs) {
		if enabled, ok := config.Lookup("enabled"); ok {
			return !IsTrue(enabled)
		}
	}
	return false
}

// References finds the references in a hook or another string that is rendered with a node.
func (e *Environment) References(snippet string, node *Node, manifest Manifest) []Reference {
	if !template.HasTags(snippet) {
		return nil
	}
	t, err := e.snippet(snippet)
	if err != nil {
		return nil
	}
	references := e.Discover(t, node, manifest).References
	for i := range references {
		references[i].Range = template.Range{}
	}
	return references
}

// HookReferences is References for a hook. A load that records renders each, to learn what it uses.
func (e *Environment) HookReferences(hook string, node *Node, manifest Manifest) []Reference {
	if e.uses == nil && !e.mayRefer(hook, node.Package) {
		return nil
	}
	return e.References(hook, node, manifest)
}

// Execute renders a node as dbt does when it builds it.
func (e *Environment) Execute(t *template.Template, node *Node, run Run) *Rendering {
	r := e.newRender(executing, node)
	r.run = run
	return r.complete(t)
}

// ExecuteHook renders one of a node's hooks as dbt does when it builds it. The error is the parser's.
func (e *Environment) ExecuteHook(hook string, node *Node, run Run) (*Rendering, error) {
	t, err := e.snippet(hook)
	if err != nil {
		return nil, err
	}
	return e.Execute(t, node, run), nil
}

// Evaluate renders a string of a YAML file in a package. Names are further
// globals. A value that rests on something unknown is an Uncertain.
func (e *Environment) Evaluate(snippet, home string, names *template.Dict) (template.Value, error) {
	if !template.HasTags(snippet) {
		return snippet, nil
	}
	t, err := e.snippet(snippet)
	if err != nil {
		return nil, err
	}
	r := e.newRender(configuring, &Node{Package: home})
	for name, value := range names.All() {
		r.remember(template.Str(name), value)
	}
	result, err := t.Eval(r.options())
	if err != nil {
		return nil, err
	}
	value := outOfRender(result.Value, result.Causes)
	if _, uncertain := value.(Uncertain); !uncertain && len(result.Doubts) > 0 {
		value = Uncertain{Cause: result.Causes[result.Doubts[0].Cause], Likely: value}
	}
	return value, nil
}
