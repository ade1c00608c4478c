// Package content gathers what the documentation says about each node of a graph.
// The site and the wiki are two ways to print it.
package content

import (
	"cmp"
	"path"
	"strings"

	"headwater/internal/compiled"
	"headwater/internal/docs/inherit"
	"headwater/internal/report"
	"headwater/internal/trace"
	"headwater/lineage"
)

// Documentation is all that is said of one scan.
type Documentation struct {
	// Graph holds the nodes that are documented.
	Graph *lineage.Graph
	Title string
	// Setup says which project, dialect and target were used.
	Setup string
	// Overviews are those of the project, and then of its packages.
	Overviews []lineage.Overview
	// Pages are in the order of their ids. Tests have none: they are listed on what they test.
	Pages []*Page
	// Diagnostics are those that belong to no page.
	Diagnostics []lineage.Diagnostic
	// Marks are in the order of their names.
	Marks []*Reach

	byID     map[string]*Page
	paths    publicPaths
	groups   map[string]lineage.Group
	compiler *compiled.Compiler
}

// Page is the documentation of one node.
type Page struct {
	Node *lineage.Node
	// ID, Title and File are fit to publish. Title is the node's name, or its id where several share the name.
	ID, Title, File string
	// Folder says where the page is filed, outermost first.
	Folder []string
	lineage.Notes
	Caveats []Caveat
	SQL     *compiled.SQL
	Columns []Column
	// Strays are the entries in YAML that name no column of it.
	Strays            []lineage.DocumentedColumn
	Tests             []Test
	Parents, Children []*Page
	Diagnostics       []lineage.Diagnostic
}

// New documents the nodes of chosen. Whole is the graph that those were chosen
// from: a column inherits from its ancestors whether or not they have pages.
func New(whole, chosen *lineage.Graph) *Documentation {
	docs := &Documentation{Graph: chosen, Title: cmp.Or(chosen.Project, "SQL lineage"), Setup: report.Setup(chosen), byID: map[string]*Page{}, paths: newPublicPaths(whole)}
	docs.Overviews, docs.groups, docs.compiler = whole.About.Overviews, map[string]lineage.Group{}, compiled.In(whole)
	for _, group := range whole.About.Groups {
		docs.groups[group.Name] = group
	}
	names, diagnostics := report.Names(chosen), map[string][]lineage.Diagnostic{}
	for _, d := range whole.Diagnostics {
		diagnostics[d.Node] = append(diagnostics[d.Node], d)
	}
	for _, n := range chosen.Nodes {
		if n.Kind.IsTest() {
			continue
		}
		p := &Page{Node: n, ID: docs.paths.scrub(n.ID), Title: docs.paths.scrub(names[n.ID]), File: docs.paths.of(n.Path), SQL: docs.compiler.Of(n)}
		p.Folder, p.Caveats = folderOf(n, p.File), docs.caveatsOf(p, diagnostics[n.ID], whole)
		if n.Resource != nil {
			p.Notes = n.Resource.Notes
		}
		docs.Pages, docs.byID[n.ID] = append(docs.Pages, p), p
	}
	docs.link()
	docs.listTests(whole)
	notes := inherit.Of(whole)
	for _, n := range chosen.Topological() {
		if p := docs.byID[n.ID]; p != nil {
			docs.listColumns(p, notes)
		}
	}
	docs.followMarks(whole)
	for _, d := range chosen.Diagnostics {
		docs.file(d, chosen)
	}
	return docs
}

// Page finds a node's page, or returns nil.
func (docs *Documentation) Page(id string) *Page { return docs.byID[id] }

// Squeeze drops the spare blank lines from a part of a page's SQL.
func (docs *Documentation) Squeeze(p *Page, part string) string {
	return docs.compiler.Squeeze(p.Node, part)
}

// Label names a column of any node, whether or not that has a page.
func (docs *Documentation) Label(id lineage.ColumnID) string {
	if p := docs.byID[id.Node]; p != nil {
		return report.Label(p.Title, id.Column)
	}
	return report.Label(id.Node, id.Column)
}

func (docs *Documentation) link() {
	for _, p := range docs.Pages {
		for _, id := range trace.Parents(p.Node) {
			if parent := docs.byID[id]; parent != nil {
				p.Parents, parent.Children = append(p.Parents, parent), append(parent.Children, p)
			}
		}
	}
}

// file puts a diagnostic on its node's page, and a test's on the page of what it tests.
func (docs *Documentation) file(d lineage.Diagnostic, g *lineage.Graph) {
	d.Message, d.Hint = docs.paths.scrub(d.Message), docs.paths.scrub(d.Hint)
	id := d.Node
	if n := g.Node(id); n != nil && n.Resource != nil && n.Resource.Test != nil {
		id = n.Resource.Test.Target
	} else if n != nil && n.Kind == lineage.UnitTest && len(n.DependsOn) > 0 {
		id = n.DependsOn[0]
	}
	if p := docs.byID[id]; p != nil {
		p.Diagnostics = append(p.Diagnostics, d)
	} else {
		docs.Diagnostics = append(docs.Diagnostics, d)
	}
}

var headings = map[lineage.Kind]string{
	lineage.Model: "Models", lineage.Source: "Sources", lineage.Seed: "Seeds", lineage.Snapshot: "Snapshots",
	lineage.Exposure: "Exposures", lineage.Analysis: "Analyses", lineage.Table: "Tables", lineage.View: "Views",
	lineage.Query: "Queries", lineage.Function: "Functions", lineage.SemanticModel: "Semantic models", lineage.Metric: "Metrics",
	lineage.SavedQuery: "Saved queries",
}

func folderOf(n *lineage.Node, file string) []string {
	folder := []string{headings[n.Kind]}
	r := n.Resource
	if r != nil && r.Installed {
		folder = []string{"Packages", r.Package}
	}
	switch {
	case n.Kind == lineage.Source:
		source, _, _ := strings.Cut(n.Name, ".")
		return append(folder, source)
	case r == nil:
		if dir := path.Dir(file); dir != "." {
			return append(folder, strings.Split(dir, "/")...)
		}
	case n.Kind == lineage.Model || n.Kind == lineage.Seed || n.Kind == lineage.Analysis:
		// An FQN is the package, the folders, and the parts of the name.
		if end := len(r.FQN) - 1 - strings.Count(n.Name, "."); end > 1 {
			return append(folder, r.FQN[1:end]...)
		}
	}
	return folder
}
