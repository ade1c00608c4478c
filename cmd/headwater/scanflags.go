package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"headwater/internal/terminal"
	"headwater/project"
	"headwater/resolve/dialect"
)

// scanFlags are the flags of every command that scans.
type scanFlags struct {
	bound         project.Options
	projectDir    projectDir
	countArgument bool
}

func (f *scanFlags) register(cmd *cobra.Command) {
	flags, o := cmd.Flags(), &f.bound
	addChoice(cmd, &o.Template, "template", "", "how files are rendered (dbt in a dbt project, else none)", "dbt", "jinja", "none")
	flags.StringVar(&o.ConfigPath, "config", "", "the `FILE` of settings (default the nearest headwater.yml)")
	flags.StringArrayVar(&o.TemplateVars, "template-var", nil, "set a template variable, as `KEY=VALUE`; repeatable")
	flags.StringVar(&o.Vars, "vars", "", "dbt variables, as a `YAML` mapping")
	flags.StringVarP(&o.Target, "target", "t", "", "the `NAME` of the dbt profile's target")
	flags.Var(&f.projectDir, "project-dir", "the folder of the dbt project (default the one that holds the current folder)")
	flags.StringVar(&o.ProfilesDir, "profiles-dir", "", "the `FOLDER` that holds profiles.yml")
	flags.StringVarP(&o.Dialect, "dialect", "d", "", "the `NAME` of the SQL dialect (the profile's, else what the project's files point to, else generic): "+strings.Join(dialect.Names(), ", "))
	flags.StringArrayVarP(&o.Schemas, "schema", "s", nil, "a `FILE` of DDL that declares tables; repeatable")
	flags.StringVar(&o.Catalog, "catalog", "", "a `FILE` with the columns of sources: a dbt catalog.json, or the CSV of catalog-query's result")
	flags.StringArrayVar(&o.Manifests, "manifest", nil, "the manifest.json `FILE` of a dbt project that lies elsewhere; repeatable")
	flags.StringSliceVar(&o.SearchPath, "search-path", nil, "the `SCHEMAS` tried in order for a bare table name, with commas between")
	flags.BoolVar(&f.countArgument, "count-argument", true, "give COUNT(col) an edge from col")
	completeWith(cmd, "dialect", dialect.Names())
}

// options say how to scan the paths. A command may adjust them before it calls scan.
func (f *scanFlags) options(cmd *cobra.Command, paths []string) project.Options {
	options := f.bound
	options.Paths = paths
	options.OmitCountArgument = !f.countArgument
	f.projectDir.apply(&options)
	if stdin := cmd.InOrStdin(); !isDevice(stdin) || slices.Contains(paths, "-") {
		options.Stdin = stdin
	}
	return options
}

// serverOptions is options for a command whose standard input belongs to a client.
func (f *scanFlags) serverOptions(cmd *cobra.Command, paths []string, client string) (project.Options, error) {
	options := f.options(cmd, paths)
	if options.Stdin = nil; slices.Contains(paths, "-") {
		return options, usageError(cmd, fmt.Errorf("standard input belongs to the %s, so it cannot be a path", client))
	}
	return options, nil
}

// scanArguments gives the paths of a command line, and its flags that say what to scan, for a command that a report suggests.
func scanArguments(cmd *cobra.Command) (arguments string) {
	for _, name := range []string{"project-dir", "config", "template", "dialect", "profiles-dir", "target", "catalog"} {
		if flag := cmd.Flag(name); flag.Changed {
			arguments += " --" + name + " " + terminal.ShellWord(flag.Value.String())
		}
	}
	const mostPaths = 3
	paths := cmd.Flags().Args()
	if len(paths) > mostPaths {
		return arguments + " PATH..."
	}
	for _, path := range paths {
		arguments += " " + terminal.ShellWord(path)
	}
	return arguments
}

// explainSchema points one who took -s for dbt's flag of that letter to --select.
func explainSchema(cmd *cobra.Command, err error) error {
	schemas, _ := cmd.Flags().GetStringArray("schema")
	wrong, ok := errors.AsType[*project.SchemaError](err)
	if !ok || !slices.Contains(schemas, wrong.Path) || cmd.Flag("select") == nil {
		return err
	}
	return fmt.Errorf("%w\n-s is --schema, a file of DDL; to choose models, write --select %q", err, wrong.Path)
}

// isDevice tells a terminal or the null device from a pipe or a file.
func isDevice(r io.Reader) bool {
	file, ok := r.(*os.File)
	if !ok {
		return false
	}
	info, err := file.Stat()
	return err != nil || info.Mode()&os.ModeCharDevice != 0
}
