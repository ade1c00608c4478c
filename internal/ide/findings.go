package ide

import (
	"cmp"

	"headwater/internal/check"
	"headwater/lineage"
	"headwater/project/files"
)

// Findings are the diagnostics that a check gives for a view, by path. The zero value has none, and no view.
type Findings struct {
	*View
	ByPath map[string][]lineage.Diagnostic
}

// Check checks each project of a view by its own rules. An error is a fault in those.
func (s *Session) Check(v *View) (*Findings, error) {
	s.checking.Lock()
	defer s.checking.Unlock()
	if v.findings != nil {
		return v.findings, nil
	}
	lists := make([][]lineage.Diagnostic, len(v.parts))
	for i, part := range v.parts {
		rules, err := check.NewConfig(part.Config)
		if err != nil {
			return nil, err
		}
		series := cmp.Or(s.series[part.Graph.Root], &check.Series{})
		s.series[part.Graph.Root], lists[i] = series, series.Run(part.Graph, rules)
		for j := range lists[i] {
			// An editor shows nothing that has no file.
			lists[i][j].Path = cmp.Or(lists[i][j].Path, files.ProjectFile)
		}
	}
	all := lists[0]
	if len(lists) > 1 {
		all = lineage.CombineDiagnostics(v.snapshot.Moves(), lists)
	}
	v.findings = &Findings{v, map[string][]lineage.Diagnostic{}}
	for _, d := range all {
		v.findings.ByPath[d.Path] = append(v.findings.ByPath[d.Path], d)
	}
	return v.findings, nil
}
