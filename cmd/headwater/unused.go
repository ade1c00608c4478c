package main

import (
	"errors"
	"io"

	"github.com/spf13/cobra"

	"headwater/internal/unused"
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
	_, snapshot, err := openWorkspace(cmd, options)
	if err != nil {
		return err
	}
	if !isDbtProject(snapshot.Graph) {
		return errors.New("only a dbt project says what reads its tables, and there is no dbt_project.yml here")
	}
	chosen, err := c.selection.narrow(cmd, snapshot.Graph)
	if err != nil {
		return err
	}
	found := unused.Find(snapshot, chosen)
	// The report itself says where a warning bears on it.
	c.output.quiet = true
	return c.output.deliver(cmd, chosen, func(w io.Writer) error {
		switch c.format {
		case "json":
			return found.WriteJSON(w, snapshot.Graph, c.compact)
		case "markdown":
			return found.WriteMarkdown(w, snapshot.Graph)
		}
		return found.WriteText(w, snapshot.Graph)
	})
}
