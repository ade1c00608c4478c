// Headwater reports the column-level lineage of a dbt project or a folder of SQL.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"headwater/internal/atomicfile"
	"headwater/internal/terminal"
	"headwater/lineage"
	"headwater/lineage/garbage"
)

// The exit statuses.
const (
	exitClean       = 0
	exitErrorsFound = 1
	exitCannotRun   = 2
	exitInterrupted = 130
)

// interruptGrace is how long a command has to tidy up after Ctrl-C or another signal to stop.
const interruptGrace = 250 * time.Millisecond

// errFound ends a command that has written its whole report, and found errors.
var errFound = errors.New("errors found")

func main() {
	garbage.CollectRarely()
	// A write to a closed pipe then fails instead of killing the process, which keeps the exit status.
	signal.Ignore(syscall.SIGPIPE)
	os.Exit(run(untilInterrupted(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// untilInterrupted gives a context that any signal to stop ends. The process exits soon after, but never halfway through a set of edits.
func untilInterrupted() context.Context {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGQUIT}
	// To listen for a hangup would undo nohup.
	if !signal.Ignored(syscall.SIGHUP) {
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, _ := signal.NotifyContext(context.Background(), signals...)
	context.AfterFunc(ctx, func() {
		time.Sleep(interruptGrace)
		atomicfile.Finish()
		os.Exit(exitInterrupted)
	})
	return ctx
}

// run carries out one command line and returns its exit status.
func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := newScanCommand()
	root.AddCommand(
		newTraceCommand(),
		newRenderCommand(),
		newDocsCommand(),
		newCheckCommand(),
		newDiffCommand(),
		newCatalogQueryCommand(),
		newRenameCommand(),
		newLSPCommand(),
		newMCPCommand(),
		newUnusedCommand(),
	)
	root.Version = buildVersion()
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetFlagErrorFunc(usageError)
	root.SetArgs(append([]string{}, args...)) // Given nil, cobra would read os.Args.
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)

	cmd, err := root.ExecuteContextC(ctx)
	switch {
	case err == nil:
		return exitClean
	case errors.Is(err, errFound):
		return exitErrorsFound
	case ctx.Err() != nil:
		return exitInterrupted
	}
	fmt.Fprintln(stderr, "headwater:", terminal.CleanLines(explainSchema(cmd, err).Error()))
	return exitCannotRun
}

// usageError points from a mistake in the command line to the help.
func usageError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w\nRun '%s --help' for usage", err, cmd.CommandPath())
}

// needsArgument requires a first argument, which the message calls what.
func needsArgument(what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return usageError(cmd, fmt.Errorf("%s needs %s", cmd.Name(), what))
		}
		return nil
	}
}

// verdict is what a command returns once its report is written.
func verdict(diagnostics []lineage.Diagnostic) error {
	if lineage.HasErrors(diagnostics) {
		return errFound
	}
	return nil
}
