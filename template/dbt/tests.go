package dbt

import (
	"regexp"
	"slices"
	"strings"

	"headwater/template"
)

// testMacro finds the macro of a generic test that a project defines, or gives nil.
// Unlike any other macro, it needs no package's name before its own.
func (e *Environment) testMacro(name, local string) template.Value {
	macro := "test_" + name[strings.IndexByte(name, '.')+1:]
	e.uses.note(MacroUse, macro)
	packages := e.macros.packages
	if home, _, qualified := strings.Cut(name, "."); qualified {
		return packages[home][macro]
	}
	for _, home := range [...]string{local, e.root()} {
		if found := packages[home][macro]; found != nil {
			return found
		}
	}
	for _, p := range e.project.Packages {
		if found := packages[p.Name][macro]; found != nil && packages[internalPackage][macro] == nil {
			return found
		}
	}
	return nil
}

// DefinesTest reports whether a project has a generic test of this name for a package.
func (e *Environment) DefinesTest(name, local string) bool { return e.testMacro(name, local) != nil }

// LacksTest reports whether dbt would surely find no generic test of this name for a package.
func (e *Environment) LacksTest(name, local string) bool {
	if e.testMacro(name, local) != nil || e.project.Loose {
		return false
	}
	if home, _, qualified := strings.Cut(name, "."); qualified {
		return e.isInstalled(home)
	}
	return len(e.project.Missing) == 0 && e.macros.packages[internalPackage]["test_"+name] == nil
}

// TestNames lists the generic tests that need no package's name.
func (e *Environment) TestNames() (names []string) {
	e.uses.note(MacroUse, "")
	for _, macros := range e.macros.packages {
		for macro := range macros {
			if name, isTest := strings.CutPrefix(macro, "test_"); isTest {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// DiscoverTest runs the macro of a generic test on a target as dbt's parser does, for its
// config and references. What comes before a fault counts. dbt's own tests have neither.
func (e *Environment) DiscoverTest(name string, arguments *template.Dict, target, test *Node, manifest Manifest) ([]*template.Dict, []Reference) {
	macro := e.testMacro(name, test.Package)
	if macro == nil {
		return nil, nil
	}
	r := e.newRender(discovering, test)
	r.run, r.lenient = Run{Manifest: manifest}, true
	args := template.Args{Keywords: []template.Keyword{{Name: "model", Value: r.relationOf(target)}}}
	for key, value := range arguments.All() {
		args.Keywords = append(args.Keywords, template.Keyword{Name: template.Str(key), Value: likelyCopy(value)})
	}
	r.Result, r.Err = template.Call(macro, args, r.options())
	r.detachConfigs()
	return r.Configs, r.References
}

// The globals by which ExecuteTest reaches into its render.
const (
	callTest    = "headwater_call_test"
	testedTable = "headwater_tested_table"
	keepValue   = "headwater_keep_value"
)

// ExecuteTest renders the SQL of a generic test, as if it had no where. It gives nil if no project defines the test.
func (e *Environment) ExecuteTest(name string, arguments *template.Dict, target, test *Node, run Run) *Rendering {
	model := testedTable
	if where, _ := test.Config.Get("where").(string); where != "" {
		// The macro is then given the text of a subquery, and no relation.
		model += " ~ ''"
	}
	return e.runTest(e.testMacro(name, test.Package), model, arguments, target, test, run)
}

// CompileTest renders the SQL that dbt runs for a generic test, be that one of its own. It gives nil if there is no such test.
func (e *Environment) CompileTest(name string, arguments *template.Dict, target, test *Node, run Run) *Rendering {
	macro := e.testMacro(name, test.Package)
	if macro == nil {
		macro = e.macros.packages[internalPackage]["test_"+strings.TrimPrefix(name, internalPackage+".")]
	}
	return e.runTest(macro, "get_where_subquery("+testedTable+")", arguments, target, test, run)
}

// runTest calls a test's macro, which may be nil. Model is the expression for its argument of that name.
func (e *Environment) runTest(macro template.Value, model string, arguments *template.Dict, target, test *Node, run Run) *Rendering {
	if macro == nil {
		return nil
	}
	r := e.newRender(executing, test)
	r.run = run
	r.remember(testedTable, r.relationOf(target))
	r.remember(callTest, template.DiscreetFunc(func(s *template.State, given template.Args) (template.Value, error) {
		args := template.Args{Keywords: []template.Keyword{{Name: "model", Value: given.Positional[0]}}}
		var failure error
		for key, value := range arguments.All() {
			if key != "column_name" {
				value = mapLeaves(intoRender(s, value), func(leaf template.Value) template.Value {
					rendered, err := r.renderArgument(s, leaf)
					if err != nil {
						failure = err
					}
					return rendered
				})
			}
			args.Keywords = append(args.Keywords, template.Keyword{Name: template.Str(key), Value: value})
		}
		if failure != nil {
			return nil, failure
		}
		return s.Call(macro, args)
	}))
	t, _ := e.snippet("{{ " + callTest + "(" + model + ") }}")
	return r.complete(t)
}

var (
	bareCall = regexp.MustCompile(`^\s*(?:env_var|ref|var|source|doc)\s*\(.+\)\s*$`)
	loneTag  = regexp.MustCompile(`(?s)^\{\{-?(.*?)-?\}\}\n?$`)
)

// IsBareCall reports whether a value of a YAML file is one that dbt renders though it has no braces.
func IsBareCall(value string) bool {
	return strings.Contains(value, "(") && bareCall.MatchString(value)
}

// renderArgument renders a test's argument. One that is a single expression keeps its type.
func (r *render) renderArgument(s *template.State, v template.Value) (template.Value, error) {
	expression, isText := v.(string)
	if !isText {
		return v, nil
	}
	if tag := loneTag.FindStringSubmatch(expression); tag != nil && !strings.Contains(tag[1], "}}") {
		expression = tag[1]
	} else if !IsBareCall(expression) {
		return r.renderSnippet(s, expression)
	}
	r.remember(keepValue, template.DiscreetFunc(func(_ *template.State, args template.Args) (template.Value, error) {
		v = args.Positional[0]
		return "", nil
	}))
	_, err := r.renderSnippet(s, "{{ "+keepValue+"(("+expression+")) }}")
	return v, err
}
