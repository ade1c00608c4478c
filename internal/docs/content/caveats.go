package content

import (
	"slices"

	"headwater/internal/report"
	"headwater/lineage"
)

// Caveat says in plain words why a page may not be exact.
type Caveat struct {
	// Name is error, failed, partial, open or unselected. The first two are faults, and the rest doubts.
	Name    string `json:"name"`
	Meaning string `json:"meaning"`
	// Reasons are the first few.
	Reasons []string `json:"reasons,omitempty"`
}

const mostReasons = 3

var meanings = map[string]string{
	string(lineage.Error):   "This has a fault that dbt or the warehouse would refuse.",
	string(lineage.Failed):  "This could not be analysed, so its columns are not known.",
	string(lineage.Partial): "Some of this lineage rests on what could not be known.",
	"open":                  "There may be more columns than are listed.",
	"unselected":            "This is outside the selection, so its own lineage is left out.",
}

// asides are the warnings that cast no doubt on lineage.
var asides = []lineage.Code{lineage.CodeFanOut, lineage.CodeEncoding, lineage.CodeUnknownFunction}

// caveatsOf takes the diagnostics of the page's node, which are there whether or not that was selected.
func (docs *Documentation) caveatsOf(p *Page, diagnostics []lineage.Diagnostic, whole *lineage.Graph) (caveats []Caveat) {
	var faults, doubts []string
	for _, d := range diagnostics {
		if d.Severity == lineage.Error {
			faults = append(faults, docs.paths.scrub(d.Message))
		} else if !slices.Contains(asides, d.Code) {
			doubts = append(doubts, docs.paths.scrub(d.Message))
		}
	}
	for _, id := range p.Node.Parents() {
		if parent := whole.Node(id); doubts == nil && parent != nil && parent.Status != lineage.OK {
			doubts = append(doubts, "it reads "+docs.paths.scrub(parent.Name)+", which is not exact")
		}
	}
	add := func(name string, reasons []string) {
		reasons = slices.Compact(reasons)
		caveats = append(caveats, Caveat{name, meanings[name], reasons[:min(len(reasons), mostReasons)]})
	}
	if faults != nil && p.Node.Status != lineage.Failed {
		add(string(lineage.Error), faults)
	}
	for _, name := range report.Doubts(p.Node) {
		switch {
		case name == string(lineage.Failed):
			add(name, faults)
		case name != string(lineage.Partial):
			add(name, nil)
		case faults == nil || doubts != nil:
			add(name, doubts)
		}
	}
	if p.Node.Context {
		add("unselected", nil)
	}
	return caveats
}
