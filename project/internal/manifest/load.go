package manifest

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"headwater/lineage"
	"headwater/project/files"
	"headwater/project/internal/evidence"
	"headwater/template"
	"headwater/template/dbt"
)

// Options say which project to load.
type Options struct {
	Files files.System
	// Root is the project's folder.
	Root string
	// Loose are the files to load where Root has no dbt_project.yml.
	Loose []files.File
	// Extra is a further model that is not on disk.
	Extra *files.Text
	// PackagesDir stands in for the folder of installed packages where that is absent.
	PackagesDir string
	// Target and ProfilesDir choose a profile, which adds to Settings.Target.
	Target, ProfilesDir string
	Settings            dbt.Settings
	// Top is the highest folder that is searched for evidence of the adapter. Evidence, if set, is taken instead.
	Top      string
	Evidence *evidence.Finding
	// Peers must be as for Earlier, unless Changed is nil.
	Peers Peers
	// Detail keeps what only documentation shows. It must be as for Earlier.
	Detail bool

	// Record keeps what each step of the load rests on, so that a later load can take it over.
	Record bool
	// Earlier is a load that recorded. Changed lists the absolute paths that differ since, if they are
	// known and nothing else in the options does. If it is nil, every file is read again.
	Earlier *Manifest
	Changed []string
}

// loading is a load in progress.
type loading struct {
	*Manifest
	ctx     context.Context
	options Options
	// earlier has the steps that may be taken over, and changes what templates could notice since.
	earlier stages
	changes *dbt.Changes
	// admitted counts the nodes so far.
	admitted int
	// sameNames says that, so far, every name of a node leads where it did, and sameAnswers that so do those of docs and overrides.
	sameNames, sameAnswers bool
}

// stages are the steps of a load, and what they all rest on.
type stages struct {
	contents     steps[fileState, *content]
	macroFiles   []*content
	docsFiles    []*content
	fixtureFiles []*content
	docs         docs
	// overrides are the root project's changes to sources.
	overrides  map[sourceName]*entry
	folders    steps[*project, *template.Dict]
	properties steps[*content, *schemaFile]
	sources    steps[*schemaFile, []*Node]
	discovered steps[declaration, *Node]
	defined    steps[definition, *Node]
	completed  steps[admission, completion]
	// index is as it was before the nodes were complete.
	index index
}

// AllUses yields, with repeats, what the steps of a load that recorded have used.
func (m *Manifest) AllUses(yield func(dbt.Use) bool) {
	s := &m.stages
	_ = s.folders.yieldUses(yield) && s.properties.yieldUses(yield) && s.sources.yieldUses(yield) &&
		s.discovered.yieldUses(yield) && s.defined.yieldUses(yield) && s.completed.yieldUses(yield)
}

// loader takes one step of a load, or those between the stages.
type loader struct {
	*loading
	// env tells the recorder what its renders use.
	env      *dbt.Environment
	recorder *dbt.Recorder
	trail
}

// Load loads a project. Faults in its files are diagnostics.
func Load(ctx context.Context, options Options) (*Manifest, error) {
	l := newLoader(ctx, options)
	contents, err := l.readFiles()
	if err != nil {
		return nil, err
	}
	l.discoverNodes(contents)
	l.Diagnostics, l.Refusals = slices.Concat(l.faults, l.diagnostics), l.refusals
	if !options.Record {
		l.stages = stages{}
	}
	return l.Manifest, ctx.Err()
}

func newLoader(ctx context.Context, options Options) *loader {
	m := &Manifest{layout: &layout{settings: options.Settings, settingsTexts: map[string]string{}}}
	return &loader{loading: &loading{ctx: ctx, options: options, Manifest: m}}
}

// readFiles reads the files of every project, and makes the context of their templates.
func (l *loader) readFiles() ([]*content, error) {
	was := l.options.Earlier
	var edited map[string]bool
	if was != nil {
		edited = was.edited(&l.options)
	}
	if edited != nil {
		l.layout = was.layout
	} else if err := l.layOut(); err != nil {
		return nil, err
	}
	if was == nil || !l.resolvesAs(was.layout) {
		was = &Manifest{Env: l.bootstrap}
	}
	// No step before the context is made has used any of it.
	l.earlier, l.Env, l.changes = was.stages, was.Env, was.Env.ChangesSince(was.Env)
	l.sameNames = edited != nil
	contents := l.readContents(edited)
	l.stages.macroFiles, l.stages.docsFiles = withRole(contents, macroFile), withRole(contents, docsFile)
	if edited == nil || !slices.Equal(l.stages.macroFiles, l.earlier.macroFiles) {
		l.Env = l.newEnvironment()
	}
	if l.stages.docs = l.earlier.docs; !slices.Equal(l.stages.docsFiles, l.earlier.docsFiles) {
		l.stages.docs = docsIn(l.stages.docsFiles)
	}
	if l.stages.fixtureFiles = withRole(contents, fixtureFile); !slices.Equal(l.stages.fixtureFiles, l.earlier.fixtureFiles) {
		l.earlier.defined = nil
	}
	l.changes = l.Env.ChangesSince(was.Env)
	l.sameAnswers = slices.Equal(l.stages.docsFiles, l.earlier.docsFiles)
	return contents, l.ctx.Err()
}

func (l *loader) newEnvironment() *dbt.Environment {
	described := l.described
	described.Packages = slices.Clone(described.Packages)
	for i := range described.Packages {
		p := &described.Packages[i]
		for _, c := range l.stages.macroFiles {
			if c.home.name == p.Name {
				p.Macros = append(p.Macros, c.blocks...)
			}
		}
	}
	return dbt.NewEnvironment(l.settings, described)
}

// discoverNodes makes the nodes, and finds their config and their parents.
func (l *loader) discoverNodes(contents []*content) {
	l.index = index{genericTests: group{roll: &roll{}}, others: group{roll: &roll{}}, foreign: l.earlier.index.foreign}
	if !l.sameNames {
		l.foreign = &standIns{byID: map[string]*Node{}}
	}
	if l.configureFolders(); l.ctx.Err() != nil {
		return
	}
	l.stages.properties = runStage(l, l.earlier.properties, withRole(contents, propertiesFile), (*loader).readProperties)
	schemas := l.stages.properties.results()
	l.admitSources(l.declareSources(schemas))
	l.stages.discovered = runStage(l, l.earlier.discovered, l.declareNodes(contents, schemas), (*loader).discover)
	l.stages.defined = runStage(l, l.earlier.defined, definitionsIn(schemas), (*loader).define)
	l.admitOthers(slices.Concat(l.stages.discovered.results(), l.stages.defined.results()))
	if l.completeNodes(); l.ctx.Err() != nil {
		return
	}
	if l.checkProject(schemas); l.options.Detail {
		l.About = (&loader{loading: l.loading, env: l.Env}).about(schemas)
	}
	m, groups := l.Manifest, groupsIn(schemas)
	m.graph = dbt.NewGraph(func() []*dbt.Node {
		nodes := make([]*dbt.Node, len(m.Nodes))
		for i, n := range m.Nodes {
			nodes[i] = &n.Node
		}
		return append(nodes, groups...)
	})
}

// OnPanic, when deferred, turns a panic into a diagnostic.
func OnPanic(place lineage.Place, report func(lineage.Diagnostic)) {
	if cause := recover(); cause != nil {
		d := failure(lineage.CodeInternal, place, "headwater failed on this file: %v", cause)
		d.Hint = "this is a fault in headwater; please report it"
		report(d)
	}
}

func (l *loader) report(d lineage.Diagnostic) { l.diagnostics = append(l.diagnostics, d) }

func failure(code lineage.Code, place lineage.Place, format string, args ...any) lineage.Diagnostic {
	return lineage.Diagnostic{Severity: lineage.Error, Code: code, Message: fmt.Sprintf(format, args...), Place: place}
}

func warning(code lineage.Code, place lineage.Place, cause, format string, args ...any) lineage.Diagnostic {
	d := failure(code, place, format, args...)
	d.Severity, d.Cause = lineage.Warning, cause
	return d
}

// TemplateFailure is the diagnostic for an error of parsing or rendering.
func TemplateFailure(err error, locate func(template.Range) lineage.Place) lineage.Diagnostic {
	var at template.Range
	if failed, ok := errors.AsType[*template.Error](err); ok {
		at = failed.Range
	}
	return failure(lineage.CodeTemplate, locate(at), "%v", err)
}
