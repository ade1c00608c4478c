package serve

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"headwater/internal/report"
	"headwater/lineage"
)

// newlyBroken gives the first error in a YAML file that had none when it was last shown. Such a file reads
// as empty or in part, so a site made now would lack its sources and descriptions while someone is typing them.
func newlyBroken(shown, now *lineage.Graph) error {
	before := inYAML(shown)
	for _, d := range inYAML(now) {
		if !slices.ContainsFunc(before, func(old lineage.Diagnostic) bool { return old.Path == d.Path }) {
			return fmt.Errorf("%s: %s", report.NewLocator(now).Locate(d.Place), d.Message)
		}
	}
	return nil
}

func inYAML(g *lineage.Graph) (errors []lineage.Diagnostic) {
	for _, d := range g.Diagnostics {
		extension := strings.ToLower(path.Ext(d.Path))
		if d.Severity == lineage.Error && d.Node == "" && (extension == ".yml" || extension == ".yaml") {
			errors = append(errors, d)
		}
	}
	return errors
}
