package table

import (
	"slices"
	"strings"

	"headwater/internal/report"
	"headwater/internal/terminal"
	"headwater/lineage"
)

const (
	indent       = "  "
	arrow        = "  ← "
	parentsLabel = "(reads)"
)

func (p *printer) columnView(nodes []*lineage.Node, shown report.Shown) {
	for _, n := range nodes {
		stages := report.Stages(n, shown)
		for _, stage := range stages {
			if stage.Set != nil {
				p.names[stage.ID] = stage.Name
			}
		}
		for _, stage := range stages {
			p.heading(stage)
			if stage.Set != nil {
				p.stage(stage, nil)
			} else {
				p.stage(stage, report.SilentParents(stages))
			}
			p.End()
		}
	}
}

func (p *printer) heading(stage report.Stage) {
	n := stage.Node
	p.HangUnder(indent + indent)
	p.Put(terminal.Strong, p.names[stage.ID])
	if stage.Set != nil {
		p.Word("  ", terminal.Accent, stage.Kind+" in "+p.names[n.ID])
		p.End()
		return
	}
	p.Word("  ", terminal.Accent, kindOf(n))
	p.doubts(n)
	p.Word("  ", terminal.Faint, p.Locate(lineage.Place{Path: n.Path}))
	if tests := len(report.Tests(p.graph, n)); tests > 0 {
		p.Word("  ", terminal.Faint, report.Count(tests, "test"))
	}
	p.End()
}

// kindOf is a node's kind, and for a model how it is built.
func kindOf(n *lineage.Node) string {
	if n.Kind == lineage.Model && n.Materialized() != "" {
		return "model, " + n.Materialized()
	}
	return n.Kind.Noun()
}

func (p *printer) stage(stage report.Stage, silentParents []string) {
	labels := p.labels(stage.Columns)
	width := p.labelWidth(labels)
	switch {
	case slices.ContainsFunc(stage.Columns, func(c lineage.Column) bool { return len(c.Inputs) > 0 }):
		for i, c := range stage.Columns {
			p.inputs(labels[i], terminal.Normal, width, c.Inputs)
		}
	case p.withTypes:
		for _, label := range labels {
			p.Put(terminal.Normal, indent+label)
			p.End()
		}
	default:
		p.columnNames(labels)
	}
	if len(stage.Rows) > 0 {
		p.inputs(report.RowsLabel, terminal.Faint, width, stage.Rows)
	}
	if len(silentParents) > 0 {
		p.label(parentsLabel, terminal.Faint, width)
		p.List(terminal.Normal, p.namesOf(silentParents))
		p.End()
	}
}

// labels gives the columns' names, and if types are wanted, those lined up after them.
func (p *printer) labels(columns []lineage.Column) []string {
	labels := make([]string, len(columns))
	for i, c := range columns {
		labels[i] = c.Name
	}
	if !p.withTypes {
		return labels
	}
	width := widestWithin(labels, p.Width/3)
	for i := range columns {
		if typ := report.TypeOf(&columns[i]); typ != "" {
			labels[i] += strings.Repeat(" ", max(0, width-terminal.Width(labels[i]))) + "  " + typ
		}
	}
	return labels
}

// labelWidth lines up the arrows, short of letting one long label push them all aside.
func (p *printer) labelWidth(labels []string) int {
	most := p.Width / 3
	if p.withTypes {
		most = p.Width / 2
	}
	return max(len(parentsLabel), widestWithin(labels, most))
}

func widestWithin(texts []string, most int) (width int) {
	for _, text := range texts {
		if needed := terminal.Width(text); needed <= most {
			width = max(width, needed)
		}
	}
	return width
}

func (p *printer) columnNames(names []string) {
	if len(names) == 0 {
		return
	}
	p.Put(terminal.Normal, indent)
	p.Hang()
	p.List(terminal.Normal, names)
	p.End()
}

func (p *printer) label(text string, style terminal.Style, width int) {
	p.Put(style, indent+text)
	if terminal.Width(text) > width {
		p.End()
	}
	p.PadTo(len(indent) + width)
	p.Put(terminal.Faint, arrow)
	p.Hang()
}

// inputs gives a line to each way in which the edges are used.
func (p *printer) inputs(label string, style terminal.Style, width int, edges []lineage.Edge) {
	if len(edges) == 0 {
		p.label(label, style, width)
		p.Put(terminal.Faint, "no column")
		p.End()
	}
	edges = slices.Clone(edges)
	slices.SortStableFunc(edges, func(a, b lineage.Edge) int {
		if a.Type != b.Type {
			return strings.Compare(string(a.Type), string(b.Type))
		}
		return strings.Compare(report.How(a), report.How(b))
	})
	for len(edges) > 0 {
		first := edges[0]
		var sources []string
		for ; len(edges) > 0 && edges[0].Subtype == first.Subtype && edges[0].Guess == first.Guess; edges = edges[1:] {
			sources = append(sources, p.source(edges[0]))
		}
		slices.Sort(sources)
		p.label(label, style, width)
		p.List(terminal.Normal, sources)
		p.how(first)
		p.End()
		label = ""
	}
}

func (p *printer) source(edge lineage.Edge) string {
	source := report.Label(p.names[edge.Node], edge.Column)
	if edge.Field != "" {
		source += ":" + edge.Field
	}
	return source
}

func (p *printer) how(edge lineage.Edge) {
	style := terminal.Faint
	if edge.Guess {
		style = terminal.Caution
	}
	if how := report.How(edge); how != "" {
		p.Word("  ", style, "("+how+")")
	}
}
