package site

import (
	"headwater/internal/docs/content"
	"headwater/internal/docs/prose"
	"headwater/internal/trace"
	"headwater/lineage"
)

// index is what the page needs from the start: enough to list and to draw.
type index struct {
	Title      string        `json:"title"`
	Setup      string        `json:"setup"`
	Nodes      []indexNode   `json:"nodes"`
	Subtypes   []subtype     `json:"subtypes"`
	Edges      []int         `json:"edges"`
	FieldPaths fieldPaths    `json:"fieldPaths"`
	Marks      []markSummary `json:"marks"`
	// Overviews are named after their packages.
	Overviews []entry `json:"overviews"`
	// Described and Inherited count the columns of models.
	Described int       `json:"described"`
	Inherited int       `json:"inherited"`
	Problems  []problem `json:"problems"`
	// These give the first page, text or mark of each chunk.
	PageChunks []int `json:"pageChunks"`
	CodeChunks []int `json:"codeChunks"`
	MarkChunks []int `json:"markChunks"`
}

type subtype struct {
	Name   lineage.Subtype `json:"name"`
	Direct bool            `json:"direct"`
}

type indexNode struct {
	ID       string       `json:"id"`
	Name     string       `json:"name"`
	Kind     lineage.Kind `json:"kind"`
	Form     string       `json:"form,omitempty"`
	Folder   []string     `json:"folder"`
	Summary  string       `json:"summary,omitempty"`
	Doubts   []string     `json:"doubts,omitempty"`
	Problems int          `json:"problems,omitempty"`
	// Opaque says that it is not known which columns of its parents it uses.
	Opaque bool `json:"opaque,omitempty"`
	// Parents are given by their first slots.
	Parents []int    `json:"parents,omitempty"`
	Columns []string `json:"columns,omitempty"`
}

func newIndex(b *content.Documentation, numbers *numbering) *index {
	x := &index{
		Title: b.Title, Setup: b.Setup, Nodes: make([]indexNode, len(b.Pages)), Edges: []int{}, FieldPaths: newFieldPaths(b.Graph, numbers),
		Marks: summarizeMarks(b.Marks), Problems: problems(b, b.Diagnostics, nil),
		Overviews: mapped(b.Overviews, func(o lineage.Overview) entry { return entry{Name: o.Package, Description: pagesOf(b).HTML(o.Text)} }),
	}
	for _, s := range subtypes {
		x.Subtypes = append(x.Subtypes, subtype{s, s.Type() == lineage.Direct})
	}
	for i, p := range b.Pages {
		x.Nodes[i] = newIndexNode(p, numbers)
		x.addSlots(b.Graph, p, numbers)
	}
	return x
}

func newIndexNode(p *content.Page, numbers *numbering) indexNode {
	n := indexNode{
		ID: p.ID, Name: p.Title, Kind: p.Node.Kind, Form: p.Form(), Folder: p.Folder,
		Summary: prose.Summary(p.Description), Problems: len(p.Diagnostics), Opaque: trace.IsOpaque(p.Node),
	}
	for _, caveat := range p.Caveats {
		n.Doubts = append(n.Doubts, caveat.Name)
	}
	for _, parent := range p.Parents {
		n.Parents = append(n.Parents, numbers.rows(parent.Node.ID))
	}
	for _, c := range p.Columns {
		n.Columns = append(n.Columns, c.Name)
	}
	return n
}

func (x *index) addSlots(g *lineage.Graph, p *content.Page, numbers *numbering) {
	slot := numbers.rows(p.Node.ID)
	x.Edges = numbers.appendEdges(x.Edges, slot, p.Node.Rows)
	for _, c := range p.Columns {
		slot++
		x.Edges = numbers.appendEdges(x.Edges, slot, c.Inputs)
		x.Edges = numbers.appendEdges(x.Edges, slot, trace.SameTableEdges(g, lineage.ColumnID{Node: p.Node.ID, Column: c.Name}))
		switch {
		case c.Description == nil || p.Node.Kind != lineage.Model:
		case c.Description.Origin.Node == p.Node.ID:
			x.Described++
		default:
			x.Inherited++
		}
	}
}
