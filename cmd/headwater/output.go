package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"headwater/internal/atomicfile"
	"headwater/internal/report"
	"headwater/internal/report/diagtext"
	"headwater/internal/terminal"
	"headwater/lineage"
)

// outputFlags say where a command's report goes, and how much it says.
type outputFlags struct {
	path           string
	quiet          bool
	allDiagnostics bool
	// brief is set where diagnostics share one screen with an overview.
	brief bool
}

func (f *outputFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVarP(&f.path, "output", "o", "", "write to a `FILE` instead of standard output")
	cmd.Flags().BoolVarP(&f.quiet, "quiet", "q", false, "leave out warnings")
	cmd.Flags().BoolVar(&f.allDiagnostics, "all-diagnostics", false, "list every diagnostic, instead of grouping those that are alike")
}

func (f *outputFlags) toStdout() bool { return f.path == "" || f.path == "-" }

// write sends a report to its destination through a buffer. A reader that
// stops reading, as head does, is no error.
func (f *outputFlags) write(cmd *cobra.Command, report func(io.Writer) error) error {
	buffered := func(w io.Writer) error {
		buffer := bufio.NewWriterSize(w, 64<<10)
		if err := report(buffer); err != nil {
			return err
		}
		return buffer.Flush()
	}
	var err error
	if f.toStdout() {
		err = buffered(cmd.OutOrStdout())
	} else {
		err = atomicfile.Write(cmd.Context(), f.path, buffered)
	}
	if errors.Is(err, syscall.EPIPE) {
		return nil
	}
	return err
}

// screen is what the report is laid out for.
func (f *outputFlags) screen(cmd *cobra.Command) terminal.Screen {
	if f.toStdout() {
		return terminal.Of(cmd.OutOrStdout())
	}
	return terminal.Plain()
}

// withoutWarnings takes the warnings out of a graph, under --quiet.
func (f *outputFlags) withoutWarnings(g *lineage.Graph) *lineage.Graph {
	if !f.quiet {
		return g
	}
	isWarning := func(d lineage.Diagnostic) bool { return d.Severity == lineage.Warning }
	return g.WithDiagnostics(slices.DeleteFunc(slices.Clone(g.Diagnostics), isWarning))
}

// printDiagnostics lists a graph's diagnostics on standard error, for a report that does not hold them.
func (f *outputFlags) printDiagnostics(cmd *cobra.Command, g *lineage.Graph) {
	stderr := cmd.ErrOrStderr()
	// If standard error cannot be written, there is nowhere left to say so.
	_ = diagtext.Write(stderr, f.withoutWarnings(g), diagtext.Options{Screen: terminal.Of(stderr), All: f.allDiagnostics, Brief: f.brief})
}

// printSetup says on standard error what was scanned, for a report that has no place for that.
func (f *outputFlags) printSetup(cmd *cobra.Command, g *lineage.Graph) {
	if !f.quiet {
		fmt.Fprintln(cmd.ErrOrStderr(), report.Setup(g))
	}
}

// mentionSetup is printSetup for output that is no report, and that a script is likely to capture. It speaks only to a terminal.
func (f *outputFlags) mentionSetup(cmd *cobra.Command, g *lineage.Graph) {
	if terminal.Of(cmd.ErrOrStderr()).Live {
		f.printSetup(cmd, g)
	}
}

// deliver writes a report that does not hold the graph's diagnostics, then lists those, and gives the verdict.
func (f *outputFlags) deliver(cmd *cobra.Command, g *lineage.Graph, report func(io.Writer) error) error {
	if err := f.write(cmd, report); err != nil {
		return err
	}
	f.printDiagnostics(cmd, g)
	return verdict(g.Diagnostics)
}

// refuseToOverwrite fails if --output names a file that the scan read, as a slip like "-o models/*.sql" would.
func refuseToOverwrite(cmd *cobra.Command, g *lineage.Graph) error {
	output, _ := cmd.Flags().GetString("output")
	target, _ := os.Stat(output)
	if target == nil || !target.Mode().IsRegular() {
		return nil
	}
	for path := range g.Files {
		if !filepath.IsAbs(path) {
			path = filepath.Join(g.Root, path)
		}
		if input, err := os.Stat(path); err == nil && os.SameFile(input, target) {
			return fmt.Errorf("will not overwrite %s, which is one of the files scanned", output)
		}
	}
	return nil
}

// tell says a line on standard error, unless the command has --quiet.
func (f *outputFlags) tell(cmd *cobra.Command, format string, args ...any) {
	if !f.quiet {
		fmt.Fprintln(cmd.ErrOrStderr(), terminal.Clean(fmt.Sprintf(format, args...)))
	}
}

// warn tells of something about the run itself, unless the command has --quiet.
func warn(cmd *cobra.Command, message string) {
	if quiet, _ := cmd.Flags().GetBool("quiet"); !quiet {
		fmt.Fprintln(cmd.ErrOrStderr(), "headwater: warning:", terminal.Clean(message))
	}
}
