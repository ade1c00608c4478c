package main

import (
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
	"headwater/internal/terminal"
	"headwater/lineage"
)

func (c *docsCommand) runServer(cmd *cobra.Command, paths []string) error {
	if slices.Contains(paths, "-") {
		return errors.New("--serve follows files, so it cannot read standard input")
	}
	var chosen *lineage.Graph
	server, err := serve.Listen(c.port, func(whole *lineage.Graph) (_ *site.Site, err error) {
		if chosen, err = c.selection.narrow(cmd, whole); err != nil {
			return nil, err
		}
		return site.New(content.New(whole, chosen), c.shown()), nil
	})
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
	if err := server.Show(first.Graph); err != nil {
		return err
	}
	c.output.printDiagnostics(cmd, chosen)
	fmt.Fprintf(cmd.OutOrStdout(), "Serving %s until Ctrl-C\n", server.URL())
	return server.Follow(cmd.Context(), workspace, func(err error) {
		if err != nil {
			warn(cmd, "the page is out of date: "+terminal.Clean(strings.ReplaceAll(err.Error(), "\n", "; ")))
		} else {
			c.output.tell(cmd, "Refreshed, with %s", report.Count(len(chosen.Diagnostics), "diagnostic"))
		}
	})
}
