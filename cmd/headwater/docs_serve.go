package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"headwater/internal/docs/content"
	"headwater/internal/docs/serve"
	"headwater/internal/docs/site"
	"headwater/internal/report"
	"headwater/lineage"
	"headwater/project"
)

func (c *docsCommand) runServer(cmd *cobra.Command, paths []string) error {
	if slices.Contains(paths, "-") {
		return errors.New("--serve follows files, so it cannot read standard input")
	}
	server, err := serve.Listen(c.port)
	if errors.Is(err, syscall.EADDRINUSE) {
		return fmt.Errorf("port %d is in use; choose another with --port", c.port)
	} else if err != nil {
		return err
	}
	defer server.Close()
	options := c.options(cmd, paths)
	options.Detail, options.ResultSets = true, c.shown()
	workspace, first, err := openWorkspace(cmd, options)
	if err != nil {
		return err
	}
	chosen, err := c.show(cmd, server, first)
	if err != nil {
		return err
	}
	c.output.printDiagnostics(cmd, chosen)
	fmt.Fprintf(cmd.OutOrStdout(), "Serving %s until Ctrl-C\n", server.URL())
	shown := first.Graph
	return server.ServeWhile(cmd.Context(), func(ctx context.Context) error {
		return workspace.Follow(ctx, func(snapshot *project.Snapshot, err error) {
			if err == nil {
				err = serve.NewlyBroken(shown, snapshot.Graph)
			}
			if err == nil {
				chosen, err = c.show(cmd, server, snapshot)
			}
			if err != nil {
				server.ShowProblem(err.Error())
				warn(cmd, "the page is out of date: "+strings.ReplaceAll(err.Error(), "\n", "; "))
				return
			}
			shown = snapshot.Graph
			c.output.tell(cmd, "Refreshed, with %s", report.Count(len(chosen.Diagnostics), "diagnostic"))
		})
	})
}

// show serves the site of a snapshot, and gives the part of its graph that was chosen.
func (c *docsCommand) show(cmd *cobra.Command, server *serve.Server, snapshot *project.Snapshot) (*lineage.Graph, error) {
	chosen, err := c.selection.narrow(cmd, snapshot.Graph)
	if err == nil {
		server.Show(site.New(content.New(snapshot.Graph, chosen), c.shown()))
	}
	return chosen, err
}
