// Package findings writes what a check or a comparison found, for people and for CI systems.
package findings

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"headwater/internal/diff"
	"headwater/internal/report"
	"headwater/internal/rollout"
	"headwater/lineage"
	"headwater/project/files"
)

// Findings is the outcome of a check or of a comparison.
type Findings struct {
	// Graph holds the diagnostics to report.
	Graph *lineage.Graph
	// Top is the absolute folder that paths are given from: the repository's root.
	Top string
	// Version is headwater's.
	Version string
	// Diff is nil for a check.
	Diff *Comparison
}

// Comparison is a diff, and what it was made against.
type Comparison struct {
	*diff.Report
	// Base is as the user gave it, and Commit the merge base if that is a revision.
	Base, Commit string
	Notes        []string
}

// path gives a path of the graph from the top.
func (f Findings) path(path string) string {
	if path == "" || path == lineage.StdinPath {
		return path
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(f.Graph.Root, path)
	}
	if relative, err := filepath.Rel(f.Top, path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}

// anchor gives a place for systems that must have a file and a line. What has none stands at the project's file.
func (f Findings) anchor(place lineage.Place) lineage.Place {
	if place.Path == "" {
		place.Path = files.ProjectFile
	}
	place.Path, place.Line = f.path(place.Path), max(place.Line, 1)
	return place
}

// ofSeverity gives the diagnostics to report that have a severity.
func (f Findings) ofSeverity(severity lineage.Severity) []lineage.Diagnostic {
	return only(f.Graph.Diagnostics, severity)
}

func only(diagnostics []lineage.Diagnostic, severity lineage.Severity) []lineage.Diagnostic {
	return slices.DeleteFunc(slices.Clone(diagnostics), func(d lineage.Diagnostic) bool { return d.Severity != severity })
}

func splitActions(warnings []lineage.Diagnostic) (actions, others []lineage.Diagnostic) {
	for _, d := range warnings {
		if slices.Contains(rollout.Codes, d.Code) {
			actions = append(actions, d)
		} else {
			others = append(others, d)
		}
	}
	return actions, others
}

// unsureFiles words the edits that belong to no node.
func (f Findings) unsureFiles() (entries []entry) {
	for _, file := range f.Diff.Unsure {
		entries = append(entries, entry{phrase{}.name(f.path(file.Path)), []phrase{phrase{}.say(file.Reason)}})
	}
	return entries
}

// errorsFirst suits a reader that shows only so many.
func (f Findings) errorsFirst() []lineage.Diagnostic {
	return append(f.ofSeverity(lineage.Error), f.ofSeverity(lineage.Warning)...)
}

// withHint gives a diagnostic's message and its hint as one text.
func withHint(d lineage.Diagnostic) string {
	if d.Hint == "" {
		return d.Message
	}
	return strings.TrimRight(d.Message, ".") + ". Hint: " + d.Hint
}

// fingerprints gives each diagnostic a name that is its alone, and that outlasts a change of line.
func fingerprints(diagnostics []lineage.Diagnostic) []string {
	seen := map[string]int{}
	prints := make([]string, len(diagnostics))
	for i, d := range diagnostics {
		key := fmt.Sprintf("%q", []string{string(d.Code), d.Path, d.Node, strings.ToLower(d.Subject)})
		seen[key]++
		sum := sha256.Sum256(fmt.Append(nil, key, seen[key]))
		prints[i] = fmt.Sprintf("%x", sum[:16])
	}
	return prints
}

// summary is the report in a line: its verdict, and the counts behind that.
func (f Findings) summary() (verdict string, counts []string) {
	if f.Diff != nil {
		return f.diffSummary()
	}
	verdict = "No errors"
	if errors := f.ofSeverity(lineage.Error); len(errors) > 0 {
		verdict = report.Count(len(errors), "error")
	}
	if warnings := f.ofSeverity(lineage.Warning); len(warnings) > 0 {
		counts = append(counts, report.Count(len(warnings), "warning"))
	}
	checked := slices.DeleteFunc(slices.Clone(f.Graph.Nodes), func(n *lineage.Node) bool { return n.Context || n.Path == "" })
	if len(checked) > 0 {
		counts = append(counts, countKinds(checked)+" checked")
	}
	return verdict, counts
}

func (f Findings) diffSummary() (verdict string, counts []string) {
	d := f.Diff
	switch errors := only(d.Introduced, lineage.Error); {
	case len(errors) > 0:
		verdict = report.Count(len(errors), "new error")
	case d.IsEmpty():
		verdict = "No change in meaning"
	default:
		verdict = "No new errors"
	}
	actions, warnings := splitActions(only(d.Introduced, lineage.Warning))
	if len(actions) > 0 {
		counts = append(counts, report.Count(len(actions), "thing")+" to see to at deployment")
	}
	if len(warnings) > 0 {
		counts = append(counts, report.Count(len(warnings), "new warning"))
	}
	const reached = "reached"
	nodes := map[diff.Type][]*lineage.Node{}
	for _, change := range d.Changes {
		nodes[change.Type] = append(nodes[change.Type], change.Node)
	}
	for _, impact := range d.Reached {
		nodes[reached] = append(nodes[reached], impact.Node)
	}
	for _, fate := range []diff.Type{diff.Changed, diff.Added, diff.Removed, diff.Disabled, reached} {
		if nodes[fate] != nil {
			counts = append(counts, countKinds(nodes[fate])+" "+string(fate))
		}
	}
	if len(d.Unsure) > 0 {
		counts = append(counts, report.Count(len(d.Unsure), "edit")+" of unknown effect")
	}
	if d.Fixed > 0 {
		counts = append(counts, report.Count(d.Fixed, "error")+" fixed")
	}
	if errors := only(d.Existing, lineage.Error); len(errors) > 0 {
		counts = append(counts, report.Count(len(errors), "error")+" already in the base")
	}
	return verdict, counts
}

func countKinds(nodes []*lineage.Node) string {
	counts := map[lineage.Kind]int{}
	for _, n := range nodes {
		counts[n.Kind]++
	}
	var parts []string
	for _, kind := range report.KindOrder {
		if counts[kind] > 0 {
			parts = append(parts, report.Count(counts[kind], kind.Noun()))
		}
	}
	return strings.Join(parts, ", ")
}

// against says what a comparison was made with.
func (c *Comparison) against() phrase {
	const shortID = 10
	if c.Commit == "" || strings.HasPrefix(c.Commit, c.Base) {
		return phrase{}.say("Compared with ").name(c.Base).say(".")
	}
	return phrase{}.say("Compared with ").name(c.Commit[:shortID]).say(", the merge base with ").name(c.Base).say(".")
}
