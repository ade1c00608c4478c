package main

import (
	"errors"

	"github.com/spf13/cobra"

	"headwater/internal/lsp"
)

func newLSPCommand() *cobra.Command {
	var flags scanFlags
	cmd := &cobra.Command{
		Use:   "lsp [PATH]...",
		Short: "Serve an editor, over the Language Server Protocol",
		Long: `Serves an editor on standard input and output: diagnostics as you type, hover, definitions,
references, completion and rename. With no path it scans the folders that the editor has open.`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			options, err := flags.serverOptions(cmd, paths, "editor")
			if err != nil {
				return err
			}
			err = lsp.Serve(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout(), options, buildVersion())
			if errors.Is(err, lsp.ErrNoShutdown) {
				// The protocol asks for the status 1.
				return errFound
			}
			return err
		},
	}
	flags.register(cmd)
	cmd.Flags().Bool("stdio", true, "use standard input and output, as it always does; some editors add this")
	return cmd
}
