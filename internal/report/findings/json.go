package findings

import (
	"io"

	"headwater/internal/diff"
	"headwater/internal/report"
	"headwater/lineage"
)

type diffDocument struct {
	Format int `json:"format"`
	report.Scope
	Base        string            `json:"base"`
	Commit      string            `json:"commit,omitempty"`
	Notes       []string          `json:"notes,omitempty"`
	Changes     []jsonChange      `json:"changes"`
	Unsure      []diff.UnsureFile `json:"unsure,omitempty"`
	Reached     []jsonImpact      `json:"reached"`
	Diagnostics []jsonDiagnostic  `json:"diagnostics"`
	Fixed       int               `json:"fixed"`
	Select      string            `json:"select"`
	FullRefresh []jsonNode        `json:"full_refresh,omitempty"`
}

type jsonNode struct {
	ID   string       `json:"id"`
	Kind lineage.Kind `json:"kind"`
	Name string       `json:"name"`
	Path string       `json:"path,omitempty"`
}

type jsonChange struct {
	jsonNode
	*diff.Change
}

type jsonImpact struct {
	jsonNode
	*diff.Impact
}

type jsonDiagnostic struct {
	lineage.Diagnostic
	// Existing marks one that the base has too.
	Existing bool `json:"existing,omitempty"`
}

// WriteDiffJSON writes a comparison for programs.
func (f Findings) WriteDiffJSON(w io.Writer, compact bool) error {
	c := f.Diff
	node := func(n *lineage.Node) jsonNode { return jsonNode{n.ID, n.Kind, n.Name, f.path(n.Path)} }
	document := diffDocument{
		Format: 1, Scope: report.ScopeOf(f.Graph), Base: c.Base, Commit: c.Commit, Notes: c.Notes, Fixed: c.Fixed, Select: c.Selector(),
		Changes: []jsonChange{}, Reached: []jsonImpact{}, Diagnostics: []jsonDiagnostic{},
	}
	for _, change := range c.Changes {
		document.Changes = append(document.Changes, jsonChange{node(change.Node), change})
	}
	for _, file := range c.Unsure {
		document.Unsure = append(document.Unsure, diff.UnsureFile{Path: f.path(file.Path), Reason: file.Reason})
	}
	for _, impact := range c.Reached {
		document.Reached = append(document.Reached, jsonImpact{node(impact.Node), impact})
	}
	for _, n := range c.FullRefresh() {
		document.FullRefresh = append(document.FullRefresh, node(n))
	}
	existing := map[lineage.Diagnostic]bool{}
	for _, d := range c.Existing {
		existing[d] = true
	}
	for _, d := range f.Graph.Diagnostics {
		listed := jsonDiagnostic{d, existing[d]}
		listed.Path = f.path(d.Path)
		document.Diagnostics = append(document.Diagnostics, listed)
	}
	return report.WriteJSON(w, document, compact)
}
