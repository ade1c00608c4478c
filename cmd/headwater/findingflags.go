package main

import (
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"headwater/internal/check"
	"headwater/internal/report/diagtext"
	"headwater/internal/report/findings"
	"headwater/internal/report/jsonreport"
	"headwater/lineage"
	"headwater/project/config"
	"headwater/project/git"
)

// The values of --fail-on.
const (
	failOnNewError   = "new-error"
	failOnNewWarning = "new-warning"
	failOnChange     = "change"
	failOnError      = "error"
	failOnWarning    = "warning"
	failNever        = "never"
)

// findingFlags are those that check and diff share.
type findingFlags struct {
	scanFlags
	selection      selectFlags
	output         outputFlags
	format, failOn string
	compact        bool
	enable         []string
}

func (f *findingFlags) register(cmd *cobra.Command, otherFormats ...string) {
	f.scanFlags.register(cmd)
	f.selection.register(cmd)
	cmd.Flags().StringSliceVar(&f.enable, "enable", nil, "turn on the `RULES` with these codes, such as undocumented-model,unread-column")
	completeWith(cmd, "enable", check.Codes())
	f.format = "text"
	addChoice(cmd, &f.format, "format", "f", "the report's format", append([]string{"text", "json", "markdown", "github", "gitlab", "sarif"}, otherFormats...)...)
	addCompact(cmd, &f.compact)
	f.output.register(cmd)
}

// rules gives those of a config file, with the ones asked for.
func (f *findingFlags) rules(cmd *cobra.Command, file *config.File) (check.Config, error) {
	config, err := check.NewConfig(file)
	if err != nil {
		return nil, err
	}
	for _, code := range f.enable {
		if err := config.Enable(lineage.Code(code)); err != nil {
			return nil, usageError(cmd, err)
		}
	}
	return config, nil
}

// topOf gives the folder that reports give paths from: the root of the
// repository, or with none the current folder if that holds the one scanned.
func topOf(scanned string) string {
	if top, found := git.Top(scanned); found {
		return top
	}
	dir, _ := os.Getwd()
	if relative, err := filepath.Rel(dir, scanned); err == nil && filepath.IsLocal(relative) {
		return dir
	}
	return scanned
}

// write writes the findings in the format asked for.
func (f *findingFlags) write(cmd *cobra.Command, g *lineage.Graph, comparison *findings.Comparison) error {
	found := findings.Findings{Graph: f.output.withoutWarnings(g), Top: topOf(g.Root), Version: buildVersion(), Diff: comparison}
	return f.output.write(cmd, func(w io.Writer) error {
		switch {
		case f.format == "markdown":
			return found.WriteMarkdown(w)
		case f.format == "github":
			return found.WriteGitHub(w)
		case f.format == "gitlab":
			f.output.printSetup(cmd, g)
			return found.WriteGitLab(w, f.compact)
		case f.format == "sarif":
			return found.WriteSARIF(w, f.compact)
		case f.format == "json" && comparison != nil:
			return found.WriteDiffJSON(w, f.compact)
		case f.format == "json":
			return jsonreport.Write(w, found.Graph, jsonreport.Options{Compact: f.compact})
		}
		return found.WriteText(w, diagtext.Options{Screen: f.output.screen(cmd), All: f.output.allDiagnostics})
	})
}

// verdict is what the command returns, given the diagnostics that it reported.
func (f *findingFlags) verdict(diagnostics []lineage.Diagnostic) error {
	switch f.failOn {
	case failNever:
		return nil
	case failOnWarning, failOnNewWarning:
		if len(diagnostics) > 0 {
			return errFound
		}
	}
	return verdict(diagnostics)
}
