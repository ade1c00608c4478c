package main

import (
	"context"
	"io"
	"os"

	"github.com/spf13/cobra"

	"headwater/internal/check"
	"headwater/internal/mcp"
	"headwater/internal/report/findings"
	"headwater/project"
)

func newMCPCommand() *cobra.Command {
	var flags scanFlags
	cmd := &cobra.Command{
		Use:   "mcp [PATH]...",
		Short: "Serve a coding agent, over the Model Context Protocol",
		Long: `Serves read-only tools on standard input and output: search, describe, trace, impact, render,
check and diff. Each answer rests on the files as they are saved at that moment.`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			options, err := flags.serverOptions(cmd, paths, "agent")
			if err != nil {
				return err
			}
			return mcp.Serve(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout(), mcp.Options{
				Scan: options, Version: buildVersion(), Log: cmd.ErrOrStderr(),
				Check: func(ctx context.Context, w io.Writer, snapshot *project.Snapshot, selects []string) (findings.Findings, error) {
					c := checkCommand{series: map[string]*check.Series{}}
					c.selection.selects = selects
					graph, err := c.find(requestCommand(ctx, w), snapshot.Parts())
					return findings.Findings{Graph: graph}, err
				},
				Diff: func(ctx context.Context, w io.Writer, base string, selects []string) (findings.Findings, error) {
					c := diffCommand{base: base}
					c.selection.selects = selects
					head, comparison, err := c.compare(requestCommand(ctx, w), "", options)
					if err != nil {
						return findings.Findings{}, err
					}
					dir, err := os.Getwd()
					return findings.Findings{Graph: head, Top: dir, Diff: comparison}, err
				},
			})
		},
	}
	flags.register(cmd)
	return cmd
}

// requestCommand stands for the command line while a request is answered: it ends with the request, and its warnings go into the answer.
func requestCommand(ctx context.Context, warnings io.Writer) *cobra.Command {
	cmd := &cobra.Command{}
	cmd.SetContext(ctx)
	cmd.SetErr(warnings)
	return cmd
}
