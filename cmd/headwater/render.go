package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"headwater/internal/compiled"
	"headwater/internal/selection"
	"headwater/internal/terminal"
	"headwater/lineage"
)

type renderCommand struct {
	scanFlags
	output outputFlags
}

func newRenderCommand() *cobra.Command {
	var c renderCommand
	cmd := &cobra.Command{
		Use:   "render MODEL [PATH]...",
		Short: "Print the SQL of a model, with its ephemeral parents as CTEs",
		Args:  needsArgument("the name of a model"),
		RunE:  c.run,
	}
	c.register(cmd)
	c.output.register(cmd)
	return cmd
}

func (c *renderCommand) run(cmd *cobra.Command, args []string) error {
	options := c.options(cmd, args[1:])
	options.Detail = true
	graph, err := scan(cmd, options)
	if err != nil {
		return err
	}
	node, err := selection.FindNode(graph, args[0])
	if err != nil {
		return err
	}
	whole := compiled.In(graph).Of(node)
	graph, sql := graph.Narrow([]string{node.ID}), whole.Text
	if sql == "" {
		c.output.printDiagnostics(cmd, graph)
		if node.Status == lineage.Failed {
			return errFound
		}
		return fmt.Errorf("the %s %s has no SQL", node.Kind.Noun(), node.Name)
	}
	if c.output.screen(cmd).Live {
		sql = terminal.CleanLines(sql)
	}
	for _, name := range whole.Lacking {
		warn(cmd, "this lacks the CTE of the ephemeral model "+terminal.Clean(name)+", which could not be rendered")
	}
	c.output.mentionSetup(cmd, graph)
	return c.output.deliver(cmd, graph, func(w io.Writer) error {
		_, err := fmt.Fprintln(w, sql)
		return err
	})
}
