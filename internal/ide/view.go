package ide

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"headwater/internal/compiled"
	"headwater/lineage"
	"headwater/project"
	"headwater/project/files"
)

// View is the project at one moment. It is safe for concurrent use.
type View struct {
	Graph *lineage.Graph

	snapshot *project.Snapshot
	// options would scan the same again.
	options project.Options
	parts   []*part
	// findings belongs to the session's check.
	findings *Findings
	// texts holds a *files.Text, and names a *lineage.Names, for each path that has been asked about.
	texts, names sync.Map
}

func newView(snapshot *project.Snapshot, options project.Options) *View {
	v := &View{Graph: snapshot.Graph, snapshot: snapshot, options: options}
	for i, own := range snapshot.Parts() {
		v.parts = append(v.parts, newPart(v, own, snapshot.Moves()[i]))
	}
	return v
}

// Path gives the view's path for an absolute one.
func (v *View) Path(absolute string) string { return files.Under(v.Graph.Root, absolute).Path }

// Absolute is the reverse of Path.
func (v *View) Absolute(path string) string {
	return files.Absolute(v.Graph.Root, filepath.FromSlash(path))
}

// Has reports whether the scan read a file.
func (v *View) Has(path string) bool {
	_, read := v.Graph.Files[path]
	return read
}

// Text gives a file as places count in it. One that cannot be read is empty.
func (v *View) Text(path string) *files.Text {
	known, ok := v.texts.Load(path)
	if !ok {
		text, read := v.Graph.Files[path]
		if !read {
			text, _ = v.options.Files.Read(v.Absolute(path))
		}
		known, _ = v.texts.LoadOrStore(path, &files.Text{Path: path, Text: text})
	}
	return known.(*files.Text)
}

// span gives the offsets of a place. One with no end is empty.
func (v *View) span(place lineage.Place) (start, end int) {
	text := v.Text(place.Path)
	start = text.Offset(place)
	return start, max(start, text.Offset(endOf(place)))
}

func (v *View) written(place lineage.Place) string {
	start, end := v.span(place)
	return v.Text(place.Path).Text[start:end]
}

// partOf gives the part that has read a file, and its own path for it, or nil.
func (v *View) partOf(path string) (found *part, own string) {
	if !v.Has(path) {
		return nil, ""
	}
	snapshot, own, _ := v.snapshot.PartAt(path)
	return v.parts[slices.Index(v.snapshot.Parts(), snapshot)], own
}

// namesIn gives the names in a file's SQL, and in its YAML. The lists are empty if it has none.
func (v *View) namesIn(ctx context.Context, path string) (*lineage.Names, error) {
	if known, ok := v.names.Load(path); ok {
		return known.(*lineage.Names), nil
	}
	if p, own := v.partOf(path); p != nil {
		found, err := p.Inspect(ctx, own)
		if err != nil {
			return nil, err
		}
		for other, names := range found {
			if names != nil {
				v.names.Store(p.move.Path(other), p.move.Names(names))
			}
		}
	}
	known, _ := v.names.LoadOrStore(path, &lineage.Names{})
	return known.(*lineage.Names), nil
}

// nodesIn gives the nodes that a file defines, in the order of their lines.
func (v *View) nodesIn(path string) (nodes []*lineage.Node) {
	for _, n := range v.Graph.Nodes {
		if n.Path == path {
			nodes = append(nodes, n)
		}
	}
	slices.SortStableFunc(nodes, func(a, b *lineage.Node) int { return a.Line - b.Line })
	return nodes
}

// FileNode is the node that a file stands for.
type FileNode struct {
	*lineage.Node
	// Folder is that of its project, and LocalID its id in a scan of that alone.
	Folder, LocalID, Dialect string
}

// NodeOf gives the first node that a file defines, tests last, or nil.
func (v *View) NodeOf(path string) *FileNode {
	p, own := v.partOf(path)
	if p == nil {
		return nil
	}
	var first *lineage.Node
	for _, n := range p.Graph.Nodes {
		if n.Path == own && (first == nil || !n.Kind.IsTest() && (first.Kind.IsTest() || n.Line < first.Line)) {
			first = n
		}
	}
	if first == nil {
		return nil
	}
	return &FileNode{v.Graph.Node(p.move.ID(first.ID)), p.Graph.Root, first.ID, p.Graph.Dialect}
}

// RenderedSQL gives the SQL of a file as render prints it, which is empty if there is none. Values from the environment are masked.
func (v *View) RenderedSQL(path string) string {
	var texts []string
	for _, n := range v.nodesIn(path) {
		if sql := compiled.In(v.Graph).Of(n).Text; sql != "" && !slices.Contains(texts, sql) {
			texts = append(texts, sql)
		}
	}
	return strings.Join(texts, ";\n\n")
}
