package findings

import (
	"io"

	"headwater/internal/report"
	"headwater/lineage"
)

type codeQualityIssue struct {
	Description string `json:"description"`
	CheckName   string `json:"check_name"`
	Fingerprint string `json:"fingerprint"`
	Severity    string `json:"severity"`
	Location    struct {
		Path  string `json:"path"`
		Lines struct {
			Begin int `json:"begin"`
			End   int `json:"end"`
		} `json:"lines"`
	} `json:"location"`
}

var codeQualitySeverities = map[lineage.Severity]string{lineage.Error: "critical", lineage.Warning: "minor"}

// WriteGitLab writes a code quality report.
func (f Findings) WriteGitLab(w io.Writer, compact bool) error {
	diagnostics := f.Graph.Diagnostics
	issues := make([]codeQualityIssue, len(diagnostics))
	for i, fingerprint := range fingerprints(diagnostics) {
		d, place := diagnostics[i], f.anchor(diagnostics[i].Place)
		issues[i] = codeQualityIssue{
			Description: withHint(d), CheckName: string(d.Code), Fingerprint: fingerprint, Severity: codeQualitySeverities[d.Severity],
		}
		location := &issues[i].Location
		location.Path, location.Lines.Begin, location.Lines.End = place.Path, place.Line, place.LastLine()
	}
	return report.WriteJSON(w, issues, compact)
}
