package dbt

import (
	"embed"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"headwater/template"
)

//go:embed macros
var builtinFiles embed.FS

// internalPackage is the namespace of dbt's own macros.
const internalPackage = "dbt"

// namespace is the macros of one package.
type namespace map[string]template.Value

// find gives a macro, or a package as a template may use it.
func (n namespace) find(name string, uses *Recorder) (template.Value, bool) {
	uses.note(MacroUse, name)
	value, ok := n[name]
	if macros, isPackage := value.(namespace); isPackage {
		return packageView{macros, uses}, true
	}
	return value, ok
}

// findForm gives a macro's form for the adapter with a prefix.
func (n namespace) findForm(prefix, name string, uses *Recorder) (template.Value, bool) {
	if uses != nil {
		uses.note(MacroUse, prefix+"__"+name)
	}
	var room [keyRoom]byte
	form, ok := n[string(append(append(append(room[:0], prefix...), "__"...), name...))]
	return form, ok
}

// packageView is a namespace as a template sees it.
type packageView struct {
	macros namespace
	uses   *Recorder
}

// Attr finds a macro.
func (p packageView) Attr(name string) (template.Value, bool) { return p.macros.find(name, p.uses) }

// Item finds a macro.
func (p packageView) Item(key template.Value) (template.Value, bool) {
	return p.Attr(template.Str(key))
}

// Keys lists the macros.
func (p packageView) Keys() []template.Value {
	p.uses.note(MacroUse, "")
	return sortedKeys(p.macros)
}

// macrosByName gives the macros among some blocks, under the names that call them. The last of a name stands.
func macrosByName(blocks []*template.Block) map[string]*template.Block {
	named := make(map[string]*template.Block, len(blocks))
	for _, block := range blocks {
		switch block.Kind {
		case "macro":
			named[block.Name] = block
		case "test":
			named["test_"+block.Name] = block
		}
	}
	return named
}

func (n namespace) add(blocks []*template.Block) {
	for name, block := range macrosByName(blocks) {
		n[name] = block.Macro(nil)
	}
}

// builtinPackages are dbt's own macros and the stand-ins for packages, by folder.
var builtinPackages = sync.OnceValue(func() map[string]namespace {
	packages := map[string]namespace{internalPackage: nativeMacros()}
	files, _ := fs.Glob(builtinFiles, "macros/*/*.sql")
	for _, file := range files {
		source, _ := builtinFiles.ReadFile(file)
		// They are in no file of the user's.
		blocks, _ := template.ParseBlocks("", string(source))
		name := path.Base(path.Dir(file))
		if packages[name] == nil {
			packages[name] = namespace{}
		}
		packages[name].add(blocks)
	}
	return packages
})

// macroSet holds every macro of a project.
type macroSet struct {
	packages map[string]namespace
	// visible gives the names that the nodes of each package can use unqualified.
	visible map[string]func() namespace
	// specialised are the macros that the project or a package implements for some one adapter, and adapters those that they so name.
	specialised map[string]bool
	adapters    []string
	// materializations holds the projects' own by name, the root's first, and wrapsQueries says that it may put a SELECT around a model's.
	materializations map[string][]materialization
	wrapsQueries     bool
}

func newMacroSet(packages []Package) *macroSet {
	m := &macroSet{packages: maps.Clone(builtinPackages()), visible: map[string]func() namespace{}, specialised: map[string]bool{}}
	for _, p := range packages {
		m.packages[p.Name] = namespace{}
		m.packages[p.Name].add(p.Macros)
		m.visible[p.Name] = sync.OnceValue(func() namespace { return m.visibleFrom(p.Name, packages[0].Name) })
	}
	for _, p := range packages {
		for name := range m.packages[p.Name] {
			prefix, macro, _ := strings.Cut(name, "__")
			if _, isAdapter := adapters[prefix]; isAdapter || prefix == "duckdb" {
				m.specialised[macro], m.adapters = true, append(m.adapters, prefix)
			}
		}
	}
	m.findMaterializations(packages)
	slices.Sort(m.adapters)
	m.adapters = slices.Compact(m.adapters)
	return m
}

// visibleFrom follows dbt's search order: the node's own package, the root
// project, the names of packages, and dbt's own macros.
func (m *macroSet) visibleFrom(local, root string) namespace {
	names := maps.Clone(builtinPackages()[internalPackage])
	for name, macros := range m.packages {
		names[name] = macros
	}
	maps.Copy(names, m.packages[root])
	maps.Copy(names, m.packages[local])
	return names
}

// dispatch is adapter.dispatch: it finds the implementation of a macro for the adapter in use.
func dispatch(s *template.State, args template.Args) (template.Value, error) {
	p, err := args.Bind("dispatch", "macro_name", "macro_namespace?", "packages?")
	if err != nil {
		return nil, err
	}
	r := renderOf(s)
	name := template.Str(p[0])
	home, _ := template.Reveal(p[1]).(string)
	prefixes := r.adapterFor(name, s.Range()).prefixes
	for _, macros := range r.searchOrder(home, p[1:], make([]namespace, 0, 2)) {
		for _, prefix := range prefixes {
			if macro, ok := macros.findForm(prefix, name, r.env.uses); ok {
				if own, isMacro := macro.(*template.Macro); isMacro && home == "dbt_utils" && !r.env.isInstalled(home) && builtinPackages()[home][prefix+"__"+name] != macro {
					return takingFewer(own), nil
				}
				return macro, nil
			}
		}
	}
	r.noteUndispatched(s, template.Shown(p[0]), home)
	if r.env.adapter.name == "" && r.env.macros.hasAdapterForm(home, name) {
		return s.Unknown(targetCause("type")), nil
	}
	if name = template.Shown(p[0]); home != "" {
		name = template.Shown(p[1]) + "." + name
	}
	return s.Unknown(r.env.macroCause(name)), nil
}

// takingFewer passes a project's form of a package's macro no more arguments than it has. A stand-in
// gives those of the package's latest release, and the project may be written for an earlier one.
func takingFewer(macro *template.Macro) template.Value {
	names, _ := macro.Attr("arguments")
	parameters, isSound := names.(template.Tuple)
	if !isSound || strings.Contains(macro.Text(), "varargs") {
		return macro
	}
	return template.DiscreetFunc(func(s *template.State, args template.Args) (template.Value, error) {
		args.Positional = args.Positional[:min(len(args.Positional), len(parameters))]
		return macro.Call(s, args)
	})
}

// hasAdapterForm reports whether a package implements a macro for some one adapter.
func (m *macroSet) hasAdapterForm(home, macro string) bool {
	for adapter := range adapters {
		if m.packages[home][adapter+"__"+macro] != nil {
			return true
		}
	}
	return false
}

// adapterFor gives the adapter to dispatch a macro to. Where that is not known and the project
// tells adapters apart, the default is a guess, and each adapter that it names an alternative.
func (r *render) adapterFor(macro string, at template.Range) *adapterTraits {
	adapter := &r.env.adapter
	if adapter.name == "" && r.env.macros.specialised[macro] {
		for i, name := range r.env.macros.adapters {
			if r.supposing(firstAdapter+Alternative(i), targetCause("type"), at) {
				adapter = new(traitsOf(name))
			}
		}
	}
	return adapter
}

// searchOrder appends the packages to look in. Older packages list them among the arguments.
func (r *render) searchOrder(home string, arguments []template.Value, found []namespace) []namespace {
	packages := r.env.macros.packages
	order := r.env.project.Dispatch[home]
	for _, argument := range arguments {
		if listed, ok := argument.(*template.List); ok {
			order = nil
			for _, name := range listed.Items {
				order = append(order, template.Str(name))
			}
		}
	}
	if len(order) == 0 {
		if home == "" || packages[home] == nil {
			return append(found, r.macros)
		}
		return append(found, packages[r.env.root()], packages[home])
	}
	for _, name := range order {
		found = append(found, packages[name])
	}
	return found
}

// Overrides reports whether the project has its own form of one of dbt's macros, for any adapter or for all.
func (e *Environment) Overrides(macro string) bool {
	own := e.macros.packages[e.root()]
	_, found := own.find(macro, e.uses)
	for _, prefix := range e.adapter.prefixes {
		_, dispatched := own.findForm(prefix, macro, e.uses)
		found = found || dispatched
	}
	return found
}

// Materializes reports whether the root project has a materialization of its own by a name.
func (e *Environment) Materializes(name string) bool {
	e.uses.note(MacroUse, "")
	return slices.ContainsFunc(e.project.Packages[0].Macros, func(b *template.Block) bool { return b.Kind == "materialization" && b.Name == name })
}

// MacroNames lists the macros of a package, which may be dbt itself or one that has stand-ins.
func (e *Environment) MacroNames(pkg string) []string {
	return slices.Sorted(maps.Keys(e.macros.packages[pkg]))
}
