package main

import (
	"errors"
	"fmt"
	"regexp"
	"time"

	"github.com/spf13/cobra"

	"headwater/internal/report"
	"headwater/lineage"
	"headwater/lineage/suggest"
)

// scanCommand is the root command: it scans, and reports lineage.
type scanCommand struct {
	scanFlags
	selection selectFlags
	viewFlags
	output  outputFlags
	format  string
	compact bool
	// namespace and jobNamespace are OpenLineage's.
	namespace, jobNamespace string
	eventTime               time.Time
}

func newScanCommand() *cobra.Command {
	c := scanCommand{format: formats[0].name}
	cmd := &cobra.Command{
		Use:   "headwater [flags] [PATH or GLOB]...",
		Short: "Column-level lineage for a dbt project or a folder of SQL",
		Long: `Headwater reports which columns each column comes from, with no warehouse, dbt or Python.

With no path it scans the dbt project that holds the current folder; - is standard input.
The exit status is 0 if no error was found, 1 if some were, and 2 if it could not run.`,
		Example: `  headwater                                  the project here, as a table
  headwater --select +orders -f mermaid      a model and its ancestors, as a diagram
  headwater -d postgres -s schema.sql sql/   a folder of plain SQL
  headwater trace orders.amount              where one column comes from and goes`,
		// Without this, cobra takes a path for an unknown command.
		Args: cobra.ArbitraryArgs,
		RunE: c.run,
	}
	c.scanFlags.register(cmd)
	c.selection.register(cmd)
	addChoice(cmd, &c.format, "format", "f", "the report's format", formatNames()...)
	c.viewFlags.register(cmd)
	addCompact(cmd, &c.compact)
	cmd.Flags().StringVar(&c.namespace, "namespace", "headwater", "the `NAME` of OpenLineage's namespace for datasets, such as postgres://host:5432")
	cmd.Flags().StringVar(&c.jobNamespace, "job-namespace", "headwater", "the `NAME` of OpenLineage's namespace for jobs")
	cmd.Flags().TimeVar(&c.eventTime, "event-time", time.Unix(0, 0).UTC(), []string{time.RFC3339, time.DateOnly}, "the `TIME` of OpenLineage events")
	c.output.register(cmd)
	return cmd
}

func addCompact(cmd *cobra.Command, compact *bool) {
	cmd.Flags().BoolVarP(compact, "compact", "c", false, "write JSON on one line")
}

// scanReport is a finished scan, and how it is to be written.
type scanReport struct {
	*scanCommand
	cmd   *cobra.Command
	graph *lineage.Graph
	shown report.Shown
	// whole is the graph before it was narrowed.
	whole *lineage.Graph
}

func (c *scanCommand) run(cmd *cobra.Command, paths []string) error {
	format := formatNamed(c.format)
	shown := c.shown(format.sets(c.view)...)
	options := c.options(cmd, paths)
	options.ResultSets, options.Detail = shown, c.format == htmlFormat
	whole, err := scan(cmd, options)
	if err != nil {
		return errors.Join(err, c.strayWord(cmd, paths))
	}
	graph, err := c.selection.narrow(cmd, whole)
	if err != nil {
		return err
	}
	// The site needs its warnings, to say why a model is partial.
	if c.format != htmlFormat {
		graph = c.output.withoutWarnings(graph)
	}
	return format.deliver(scanReport{c, cmd, graph, shown, whole})
}

// strayWord explains a missing path that was probably not meant as a path.
func (c *scanCommand) strayWord(cmd *cobra.Command, paths []string) error {
	var commands []string
	for _, command := range cmd.Commands() {
		commands = append(commands, command.Name())
	}
	for i, path := range paths {
		if exists(path) || !bareWord.MatchString(path) {
			continue
		}
		if near := suggest.Nearest(path, commands, 1); i == 0 && near != nil {
			return fmt.Errorf("did you mean the command %q?", near[0])
		}
		if c.selection.selects != nil || c.selection.excludes != nil {
			return errors.New(`several selectors go in one pair of quotes, as in --select "a b"`)
		}
	}
	return nil
}

var bareWord = regexp.MustCompile(`^[\w@+:]+$`)
