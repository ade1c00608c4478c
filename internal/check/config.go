package check

import (
	"slices"
	"strings"

	"headwater/internal/policy"
	"headwater/lineage"
	"headwater/project/config"
)

// Config gives the severity of each rule that is not to have its usual one.
type Config map[lineage.Code]lineage.Severity

// NewConfig takes the severities that a headwater.yml sets.
func NewConfig(file *config.File) (Config, error) {
	c := Config{}
	for _, set := range file.Rules {
		rule, err := Lookup(lineage.Code(strings.ToLower(set.Code.Text)))
		if err != nil {
			return nil, file.Fault(set.Code, "%w", err)
		}
		severity := lineage.Severity(strings.ToLower(set.Severity.Text))
		if severity != lineage.Error && severity != lineage.Warning && severity != Off {
			return nil, file.Fault(set.Severity, "the severity of %s must be error, warning or off", rule.Code)
		}
		c[rule.Code] = severity
	}
	for _, p := range file.Policies {
		if _, err := policy.ParseNeverIn(p.NeverIn.Text); err != nil {
			return nil, file.Fault(p.NeverIn, "%w", err)
		}
	}
	return c, nil
}

// Enable turns on a rule that is off.
func (c Config) Enable(code lineage.Code) error {
	rule, err := Lookup(code)
	switch {
	case err != nil || c.enables(code):
	case rule.Severity == Off:
		c[code] = lineage.Warning
	default:
		delete(c, code)
	}
	return err
}

func (c Config) enables(code lineage.Code) bool {
	if severity, set := c[code]; set {
		return severity != Off
	}
	rule, _ := Lookup(code)
	return rule.Severity != Off
}

// NeedsDetail reports whether a rule is on that points at the expressions which define columns.
func (c Config) NeedsDetail() bool {
	return c.enables(CodeUndocumentedColumn) || c.enables(CodeUnreadColumn)
}

// advice holds the rules about how well a model is written. Only a package's author can act on them.
var advice = []lineage.Code{
	lineage.CodeFanOut, lineage.CodeEncoding, CodeStaleDoc, CodeHardCodedTable, CodeUndocumentedModel, CodeUndocumentedColumn, CodeUnreadColumn,
}

// Apply gives diagnostics about a graph their configured severities, and drops those that are
// turned off, suppressed by a comment, or advice about an installed package.
func (c Config) Apply(g *lineage.Graph, diagnostics []lineage.Diagnostic) []lineage.Diagnostic {
	comments := suppressions{graph: g, files: map[string][]suppression{}}
	var kept []lineage.Diagnostic
	for _, d := range diagnostics {
		isAdvice := slices.Contains(advice, d.Code) || d.Code == CodeUndeclaredRef && d.Severity == lineage.Warning
		if isAdvice && g.InPackages(d.Path) || comments.cover(d) {
			continue
		}
		if severity, set := c[d.Code]; set {
			d.Severity = severity
		}
		if d.Severity != Off {
			kept = append(kept, d)
		}
	}
	if c[lineage.CodeConfig] != Off {
		kept = append(kept, comments.faults...)
	}
	return lineage.SortDiagnostics(kept)
}
