// Package project finds and loads a dbt project or a folder of SQL, and runs
// the pipeline that turns it into a lineage graph. Scan is its front door.
package project

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"sync/atomic"

	"headwater/lineage"
	"headwater/project/config"
	"headwater/project/files"
	"headwater/project/internal/evidence"
	"headwater/resolve/dialect"
	"headwater/template/dbt"
)

// Options say what to scan and how. The zero value scans the dbt project that
// holds the current folder.
type Options struct {
	// Dir is the folder that relative paths start from; the current one if empty.
	Dir string
	// Paths are files, folders and globs. "-" is Stdin.
	Paths []string
	// Stdin is read for the path "-", and when there is no path and no project.
	// Leave it nil where it is a terminal.
	Stdin io.Reader
	// Files are where every path is read from. The zero value is the disk.
	Files files.System

	// Template is "dbt", "jinja" or "none". If empty, it is dbt inside a dbt project and none elsewhere.
	Template string
	// TemplateVars are KEY=VALUE pairs.
	TemplateVars []string
	// Vars, Target and ProfilesDir are as dbt's flags of those names.
	Vars, Target, ProfilesDir string
	// PackagesDir stands in for the project's folder of installed packages where that is absent.
	PackagesDir string

	// ConfigPath names the file to read instead of the nearest headwater.yml. Config, if set, is used instead of either.
	// Its settings apply where the options of the same names are empty.
	ConfigPath string
	Config     *config.File

	// Dialect is the profile's if empty, then what a dbt project's files point to, and failing that generic.
	Dialect string
	// Schemas are files of DDL that declare tables, and Catalog is a dbt catalog.json or a CSV of information_schema.columns.
	Schemas []string
	Catalog string
	// IgnoreCatalog leaves out Catalog, and that of headwater.yml.
	IgnoreCatalog bool
	// Manifests are the manifest.json files of dbt projects that lie elsewhere, and whose public models this one refers to.
	Manifests []string
	// SearchPath lists the schemas tried in order for a bare table name.
	SearchPath []string
	// OmitCountArgument leaves out the edge from col to COUNT(col).
	OmitCountArgument bool

	// Detail keeps each node's source and SQL, and its columns' definitions.
	Detail bool
	// Digests records what each column and each node's rows mean, which a comparison of two scans needs.
	Digests bool
	// Names records the definitions and uses of names in SQL, for Graph.NamesIn.
	Names bool
	// Split divides several paths as the function of that name does, so that SQL named beside a dbt project is scanned too.
	Split bool
	// KeepColumns has a Workspace keep a model's columns as they were, from an edit of its buffer that leaves it with an error until that is mended.
	KeepColumns bool
	// unfinished is resolve's option of that name.
	unfinished bool
	// ResultSets says which intermediate result sets to record in each node's
	// Flow, by their Kind and Inline. Nil records none.
	ResultSets func(*lineage.ResultSet) bool
	// Progress, if set, is called from any goroutine as nodes are analysed.
	Progress func(done, total int)

	// evidence, if set, is what another scan of the project made of its adapter.
	evidence *evidence.Finding
	// peers is nil until the other projects have been looked for.
	peers peers
	// sharedPolicies, if set, are those of all the projects that are scanned together.
	sharedPolicies []lineage.Policy
	// given is set once the options are settled, to those that they were before.
	given *Options
}

// Scan analyses what the options name. Faults in the files are diagnostics in
// the graph; an error means that the scan could not run.
func Scan(ctx context.Context, options Options) (*lineage.Graph, error) {
	snapshot, err := takeSnapshot(ctx, options, nil)
	if err != nil {
		return nil, err
	}
	return snapshot.Graph, nil
}

// The values of Options.Template.
const (
	templateDbt   = "dbt"
	templateJinja = "jinja"
	templateNone  = "none"
)

// scan is a Scan in progress.
type scan struct {
	Options
	settings    dbt.Settings
	dialect     *dialect.Dialect
	origin      lineage.Origin
	diagnostics []lineage.Diagnostic
	// isModel tells the path of a model, once a dbt project is loaded.
	isModel func(path string) bool
}

func newScan(options Options) (*scan, error) {
	if !slices.Contains([]string{"", templateDbt, templateJinja, templateNone}, options.Template) {
		return nil, fmt.Errorf("unknown template %q; the choices are dbt, jinja and none", options.Template)
	}
	var err error
	if options.Dir, err = filepath.Abs(options.Dir); err != nil {
		return nil, err
	}
	s := &scan{Options: options, origin: lineage.Origin{Root: options.Dir, Files: map[string]string{}}}
	if s.dialect, err = dialect.Lookup(cmp.Or(options.Dialect, dialect.Generic)); err != nil {
		return nil, err
	}
	s.settings, err = templateSettings(options)
	return s, err
}

// absolute gives a path of the options as an absolute one, or leaves it empty.
func (s *scan) absolute(path string) string {
	if path == "" {
		return ""
	}
	return files.Absolute(s.Dir, path)
}

// progress makes a function to call as each of total things is done.
func (s *scan) progress(total int) func() {
	var done atomic.Int64
	return func() {
		if s.Progress != nil {
			s.Progress(int(done.Add(1)), total)
		}
	}
}
