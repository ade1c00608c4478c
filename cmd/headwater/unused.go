package main

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"headwater/internal/unused"
	"headwater/lineage"
	"headwater/project"
	"headwater/project/files"
	"headwater/project/git"
)

type unusedCommand struct {
	scanFlags
	selection selectFlags
	output    outputFlags
	format    string
	compact   bool
}

func newUnusedCommand() *cobra.Command {
	c := unusedCommand{format: "text"}
	cmd := &cobra.Command{
		Use:   "unused [PATH]...",
		Short: "List the sources, seeds, models, columns and macros that nothing needs",
		Example: `  headwater unused
  headwater unused --select staging -f markdown`,
		RunE: c.run,
	}
	c.register(cmd)
	c.selection.register(cmd)
	addChoice(cmd, &c.format, "format", "f", "the report's format", "text", "json", "markdown")
	addCompact(cmd, &c.compact)
	c.output.register(cmd)
	return cmd
}

func (c *unusedCommand) run(cmd *cobra.Command, paths []string) error {
	options := c.options(cmd, paths)
	options.Detail = true
	options, folders, err := withOtherProjects(cmd, options)
	if err != nil {
		return err
	}
	_, snapshot, err := openWorkspace(cmd, options)
	if err != nil {
		return err
	}
	chosen, err := c.selection.narrow(cmd, snapshot.Graph)
	if err != nil {
		return err
	}
	found := unused.Find(snapshot, chosen, folders)
	if c.selection.asks() {
		// No selector chooses a macro.
		found.Macros = []unused.Macro{}
	}
	// The report itself says where a warning bears on it.
	c.output.quiet = true
	return c.output.deliver(cmd, withDiagnosticsIn(chosen, folders), func(w io.Writer) error {
		switch c.format {
		case "json":
			return found.WriteJSON(w, snapshot.Graph, c.compact)
		case "markdown":
			return found.WriteMarkdown(w, snapshot.Graph)
		}
		return found.WriteText(w, snapshot.Graph)
	})
}

// withOtherProjects adds the repository's other dbt projects to a scan, as they may be readers. It also gives the folders that were asked about.
func withOtherProjects(cmd *cobra.Command, options project.Options) (_ project.Options, folders []string, err error) {
	asked, err := project.Split(cmd.Context(), options)
	if err != nil {
		return options, nil, err
	}
	for _, part := range asked {
		if part.Project != "" {
			folders = append(folders, part.Project)
		}
	}
	if folders == nil {
		return options, nil, errors.New("only a dbt project says what reads its tables, and there is no dbt_project.yml here")
	}
	named := slices.Clone(options.Paths)
	if named == nil {
		named = slices.Clone(folders)
	}
	if top, tracked := git.Top(folders[0]); tracked {
		for _, root := range project.RootsUnder(options.Files, top) {
			isPart := func(part project.Part) bool {
				return root == part.Project || slices.Contains(part.Paths, filepath.Join(root, files.ProjectFile))
			}
			if slices.ContainsFunc(asked, isPart) {
				continue
			}
			other := options
			other.Paths = []string{root}
			if _, err := project.Survey(cmd.Context(), other); err != nil {
				warn(cmd, fmt.Sprintf("what the project in %s reads is not counted: %v", files.Under(top, root).Path, err))
				continue
			}
			named = append(named, root)
			options.Paths = named
		}
	}
	// A folder that is named may hold what its projects share.
	for _, path := range cmd.Flags().Args() {
		if folder, err := filepath.Abs(path); err == nil && options.Files.IsDir(folder) {
			folders = append(folders, folder)
		}
	}
	return options, folders, nil
}

// withDiagnosticsIn keeps those of the files in some absolute folders.
func withDiagnosticsIn(g *lineage.Graph, folders []string) *lineage.Graph {
	return g.WithDiagnostics(slices.DeleteFunc(slices.Clone(g.Diagnostics), func(d lineage.Diagnostic) bool {
		return !files.WithinAny(folders, files.Absolute(g.Root, d.Path))
	}))
}
