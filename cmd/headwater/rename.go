package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"headwater/internal/refactor"
	"headwater/internal/report"
	"headwater/internal/selection"
	"headwater/internal/terminal"
	"headwater/lineage"
)

type renameCommand struct {
	scanFlags
	output         outputFlags
	write          bool
	keepDownstream bool
}

func newRenameCommand() *cobra.Command {
	var c renameCommand
	cmd := &cobra.Command{
		Use:   "rename NODE[.COLUMN] NEW [PATH]...",
		Short: "Rename a column or a model, wherever it is used",
		Long: `Rename prints, as a patch, the edits that give a column or a model a new name: at its definition, at each use
downstream, and in YAML. It scans the result first. If a place cannot be edited safely, it lists that and exits with 1.`,
		Example: `  headwater rename stg_orders.amount total            see the patch
  headwater rename stg_orders.amount total --write    apply it
  headwater rename stg_orders stg_shop__orders --write`,
		RunE: c.run,
	}
	cmd.Flags().BoolVar(&c.write, "write", false, "apply the patch instead of printing it")
	cmd.Flags().BoolVar(&c.keepDownstream, "keep-downstream", false, "have the children alias the column back, so that theirs keep the old name")
	c.register(cmd)
	c.output.register(cmd)
	cmd.MarkFlagsMutuallyExclusive("write", "output")
	return cmd
}

func (c *renameCommand) run(cmd *cobra.Command, args []string) error {
	if len(args) < 2 {
		return usageError(cmd, errors.New("rename needs the name of a model or a column, and its new name"))
	}
	options := c.options(cmd, args[2:])
	done := showProgress(cmd, &options)
	p, err := refactor.Open(cmd.Context(), options)
	if done(); err != nil {
		return err
	}
	if err := refuseToOverwrite(cmd, p.Graph); err != nil {
		return err
	}
	n, column, err := selection.Find(p.Graph, args[0])
	if err != nil {
		return err
	}
	symbol := lineage.Symbol{Kind: lineage.ColumnSymbol, Node: n.ID, Name: column}
	if column == "" {
		symbol.Kind = lineage.TableSymbol
	}
	plan, err := p.Rename(cmd.Context(), refactor.Request{Symbol: symbol, NewName: args[1], KeepDownstream: c.keepDownstream})
	switch {
	case err != nil:
	case !c.write:
		err = c.output.printPatch(cmd, plan.Patch, plan.Root)
	case plan.Obstacles == nil:
		err = plan.Patch.Apply(cmd.Context())
	}
	if err != nil {
		return err
	}
	if plan.Obstacles != nil {
		c.listObstacles(cmd, plan, p.Graph)
		return errFound
	}
	c.sumUp(cmd, plan, p.Graph)
	return nil
}

func (c *renameCommand) listObstacles(cmd *cobra.Command, plan *refactor.Plan, g *lineage.Graph) {
	locator := report.NewLocator(g)
	for _, obstacle := range plan.Obstacles {
		fmt.Fprintln(cmd.ErrOrStderr(), terminal.Clean(locator.Locate(obstacle.Place)+": "+obstacle.Reason))
	}
	outcome := "The patch is not complete"
	if c.write {
		outcome = "Nothing was changed"
	}
	fmt.Fprintf(cmd.ErrOrStderr(), "%s: %s cannot be edited safely.\n", outcome, report.Count(len(plan.Obstacles), "place"))
}

// sumUp also says what lies beyond the files.
func (c *renameCommand) sumUp(cmd *cobra.Command, plan *refactor.Plan, g *lineage.Graph) {
	for _, n := range plan.Renamed {
		if n.Resource == nil {
			continue
		}
		if n.Kind == lineage.Snapshot || n.Kind == lineage.Seed || n.Materialized() == "incremental" {
			c.output.tell(cmd, "The table of %s keeps the old name until it is rebuilt or altered.", n.Name)
		}
		if n.IsPublic() {
			c.output.tell(cmd, "%s is public, so other projects may use the old name.", n.Name)
		}
		for _, child := range g.Children(n.ID) {
			if child.Kind == lineage.Exposure {
				c.output.tell(cmd, "The exposure %s may use the old name in %s.", child.Name, n.Name)
			}
		}
	}
	edits := report.Count(len(plan.Edits), "edit") + " in " + report.Count(len(plan.Patch), "file")
	if c.write {
		c.output.tell(cmd, "Made %s.", edits)
	} else {
		c.output.tell(cmd, "The patch has %s; --write applies it.", edits)
	}
}
