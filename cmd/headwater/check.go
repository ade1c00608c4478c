package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"headwater/internal/check"
	"headwater/lineage"
	"headwater/project"
	"headwater/project/baseline"
)

type checkCommand struct {
	findingFlags
	watch bool
	// series holds each project's by its folder, and combination the last graph of them all.
	series      map[string]*check.Series
	combination *lineage.Combination
}

func newCheckCommand() *cobra.Command {
	c := checkCommand{findingFlags: findingFlags{failOn: failOnError}, series: map[string]*check.Series{}}
	cmd := &cobra.Command{
		Use:   "check [PATH]...",
		Short: "Report errors and warnings, for CI",
		Example: `  headwater check
  headwater check --watch
  headwater check --format github
  headwater check --enable undocumented-model,unread-column`,
		RunE: c.run,
	}
	addChoice(cmd, &c.failOn, "fail-on", "", "what makes the exit status 1", failOnError, failOnWarning, failNever)
	cmd.Flags().BoolVar(&c.watch, "watch", false, "check again whenever a file is saved, until Ctrl-C")
	c.register(cmd)
	return cmd
}

func (c *checkCommand) run(cmd *cobra.Command, paths []string) error {
	if c.watch {
		return c.runWatching(cmd, paths)
	}
	work, err := baseline.OpenWork(cmd.Context(), c.options(cmd, paths))
	if err != nil {
		return err
	}
	defer work.Close()
	parts, err := c.scanAll(cmd, work.Parts)
	if err = work.Explain(err); err != nil {
		return err
	}
	return c.report(cmd, parts)
}

func (c *checkCommand) scanAll(cmd *cobra.Command, parts []project.Part) ([]*project.Snapshot, error) {
	options := make([]project.Options, len(parts))
	for i, part := range parts {
		rules, err := c.rules(cmd, part.Options.Config)
		if err != nil {
			return nil, err
		}
		options[i] = part.Options
		options[i].Detail = rules.NeedsDetail()
	}
	return scanParts(cmd, options, func(parts []project.Options) ([]*project.Snapshot, error) {
		return project.ScanTogether(cmd.Context(), parts)
	})
}

func (c *checkCommand) report(cmd *cobra.Command, parts []*project.Snapshot) error {
	graph, err := c.find(cmd, parts)
	if err != nil {
		return err
	}
	return cmp.Or(c.write(cmd, graph, nil), c.verdict(graph.Diagnostics))
}

// find checks each project by its own rules, and gives one graph of what is selected.
func (c *checkCommand) find(cmd *cobra.Command, parts []*project.Snapshot) (*lineage.Graph, error) {
	graphs := make([]*lineage.Graph, len(parts))
	for i, part := range parts {
		rules, err := c.rules(cmd, part.Config)
		if err != nil {
			return nil, err
		}
		series := cmp.Or(c.series[part.Graph.Root], &check.Series{})
		c.series[part.Graph.Root], graphs[i] = series, part.Graph.WithDiagnostics(series.Run(part.Graph, rules))
	}
	c.combination = c.combination.Next(topOf(graphs[0].Root), graphs)
	return c.selection.narrow(cmd, c.combination.Graph)
}
