// Package dbt is the context in which dbt renders a template: ref, source, var,
// config, the adapter and the macros of a project and its packages.
//
// It reads no file and parses no SQL. What dbt would ask its manifest or a
// warehouse, it asks of a Manifest and a Warehouse, and a Rendering says where
// the answer was unknown or a guess.
package dbt

import (
	"sync"

	"headwater/template"
)

// Settings are what the command line and the profile say.
type Settings struct {
	// Target holds the known fields of target. Any other is unknown.
	Target *template.Dict
	// Vars outrank those of every project file.
	Vars *template.Dict
	// Names are further global names.
	Names *template.Dict
	// LookupEnv reads an environment variable. It is never asked for a secret.
	LookupEnv func(name string) (string, bool)
	// NotSecret lists the variables that are read, whatever their names suggest.
	NotSecret []string
}

// Package is a dbt project: the root one, or one that it installs.
type Package struct {
	Name, Version string
	// Vars is the vars block of its dbt_project.yml, not rendered.
	Vars   *template.Dict
	Macros []*template.Block
}

// Project is what the files of a project add to the Settings.
type Project struct {
	// Packages starts with the root project.
	Packages []Package
	// Missing names the packages that are declared and not installed.
	Missing []string
	// Dispatch gives the packages searched for the macros of a namespace.
	Dispatch map[string][]string
	// Quoting overrides the adapter's habits for the parts of a relation's name.
	Quoting *template.Dict
	// Loose says that there is no dbt_project.yml, so that much may be defined elsewhere.
	Loose bool
}

// Environment is the context of a project's renders. It is safe for concurrent use, unless it is Recording.
type Environment struct {
	*shared
	uses *Recorder
}

// shared is what all the renders of a project share.
type shared struct {
	settings Settings
	project  Project
	adapter  adapterTraits
	macros   *macroSet
	// vars gives the variables that the nodes of each package see.
	vars map[string]*template.Dict
	// unknownTarget holds an Unknown for each field of target, and causes their causes.
	unknownTarget map[string]template.Value
	causes        []template.Cause
	// snippets caches parsed vars, hooks and YAML strings by their text.
	snippets sync.Map
	// variables holds what env_var found, by name.
	variables sync.Map
	// referringHooks holds what mayRefer found, by hookKey.
	referringHooks sync.Map
	// callCaches holds a template.CallCache for each cacheKey.
	callCaches sync.Map
}

// NewEnvironment makes the context of a project. With the zero Project it
// serves for files that are read before the project is known.
func NewEnvironment(settings Settings, project Project) *Environment {
	if len(project.Packages) == 0 {
		project.Packages = []Package{{}}
	}
	adapterType, _ := settings.Target.Get("type").(string)
	e := &Environment{shared: &shared{
		settings: settings, project: project, adapter: traitsOf(adapterType),
		macros: newMacroSet(project.Packages), vars: map[string]*template.Dict{},
	}}
	for _, p := range project.Packages {
		e.vars[p.Name] = e.varsOf(p)
	}
	e.makeUnknownTarget()
	return e
}

func (e *Environment) root() string { return e.project.Packages[0].Name }

// homeOf gives the package whose macros and variables the nodes of a package see.
func (e *Environment) homeOf(name string) string {
	if e.vars[name] == nil {
		return e.root()
	}
	return name
}

// Macros lists the blocks of every package's macro files.
func (e *Environment) Macros() (blocks []*template.Block) {
	for _, p := range e.project.Packages {
		blocks = append(blocks, p.Macros...)
	}
	return blocks
}

// Variables spells, for each variable, the values that the packages see.
func (e *Environment) Variables() map[string]string {
	spelt := map[string]string{}
	for _, p := range e.project.Packages {
		for key, value := range e.vars[p.Name].All() {
			// Under a package's name stand its own variables.
			if name := template.Str(key); e.vars[name] == nil {
				spelt[name] += p.Name + "=" + template.Repr(value) + "\n"
			}
		}
	}
	return spelt
}

// varsOf lays the root project's variables over the package's own, and the
// command line's over both. In each, those under the package's name come last.
func (e *Environment) varsOf(p Package) *template.Dict {
	merged := template.NewDict()
	for _, vars := range []*template.Dict{p.Vars, e.project.Packages[0].Vars} {
		merged.Update(vars)
		if scoped, ok := vars.Get(p.Name).(*template.Dict); ok {
			merged.Update(scoped)
		}
	}
	merged.Update(e.settings.Vars)
	return merged
}

type parsedSnippet struct {
	template *template.Template
	err      error
}

func (e *Environment) snippet(text string) (*template.Template, error) {
	cached, ok := e.snippets.Load(text)
	if !ok {
		t, err := template.Parse("", text)
		cached, _ = e.snippets.LoadOrStore(text, parsedSnippet{t, err})
	}
	parsed := cached.(parsedSnippet)
	return parsed.template, parsed.err
}

// Quoted puts the adapter's quotes around a name.
func (e *Environment) Quoted(name string) string { return e.adapter.quoted(name) }

// QuotesSeedColumns reports whether a seed's header is taken as quoted names by default.
func (e *Environment) QuotesSeedColumns() bool { return e.adapter.name != "snowflake" }

// Packages lists the root project and those that it installs.
func (e *Environment) Packages() []Package { return e.project.Packages }

// VarsSeenBy gives the variables that a package's nodes see, not rendered. It is nil for an unknown package.
func (e *Environment) VarsSeenBy(name string) *template.Dict { return e.vars[name] }
