// Package jsonreport writes the JSON report that docs/report.schema.json describes.
package jsonreport

import (
	"cmp"
	"io"

	"headwater/internal/marks"
	"headwater/internal/report"
	"headwater/lineage"
)

// formatVersion changes only when a reader of an older report would misread a new one.
const formatVersion = 1

// Options say how the report is laid out and what it adds.
type Options struct {
	// Compact puts the report on one line.
	Compact bool
	// Shown, if set, adds each node's flow through the result sets that it accepts.
	Shown func(*lineage.ResultSet) bool
}

// Write writes the graph's nodes and diagnostics.
func Write(w io.Writer, g *lineage.Graph, options Options) error {
	e := &encoder{out: w, compact: options.Compact}
	e.open('{')
	e.optionalNumber("format", formatVersion)
	scope := report.ScopeOf(g)
	e.setup(&scope.Setup)
	optionalList(e, "projects", scope.Projects, func(e *encoder, setup *lineage.Setup) {
		e.openInline('{')
		e.setup(setup)
		e.close('}')
	})
	carried := marks.In(cmp.Or(g.Whole, g)).Carried()
	longList(e, "nodes", g.Nodes, func(e *encoder, n **lineage.Node) { e.node(*n, options.Shown, carried) })
	list(e, "diagnostics", g.Diagnostics, (*encoder).diagnostic)
	e.close('}')
	e.buf = append(e.buf, '\n')
	e.flush()
	return e.err
}

func (e *encoder) setup(s *lineage.Setup) {
	e.optionalText("project", s.Project)
	e.optionalText("dialect", s.Dialect)
	e.optionalText("dialect_from", s.DialectGrounds)
	e.optionalText("target", s.Target)
}

func (e *encoder) node(n *lineage.Node, shown func(*lineage.ResultSet) bool, carried map[lineage.ColumnID][]marks.Ancestor) {
	e.open('{')
	e.text("id", n.ID)
	e.text("kind", string(n.Kind))
	e.text("name", n.Name)
	e.optionalText("relation", n.Relation)
	e.optionalText("path", n.Path)
	e.optionalNumber("line", n.Line)
	e.text("status", string(n.Status))
	e.boolean("open", n.Open)
	e.optionalFlag("context", n.Context)
	e.optionalText("same_as", n.SameAs)
	e.key("depends_on")
	e.strings(n.DependsOn)
	if len(n.Undeclared) > 0 {
		e.key("undeclared")
		e.strings(n.Undeclared)
	}
	if n.Resource != nil {
		e.notes(&n.Resource.Notes)
	}
	notes := notesOf(n)
	list(e, "columns", n.Columns, func(e *encoder, c *lineage.Column) {
		e.notedColumn(c, notes.of(c.Name), carried[lineage.ColumnID{Node: n.ID, Column: c.Name}])
	})
	list(e, "rows", n.Rows, (*encoder).edge)
	list(e, "reads", n.Reads, (*encoder).read)
	list(e, "joins", n.Joins, (*encoder).join)
	optionalList(e, "keys", n.Keys, func(e *encoder, key *[]string) { e.strings(*key) })
	if shown != nil && n.Flow != nil {
		e.key("flow")
		e.flow(n.Showing(shown))
	}
	e.close('}')
}

func (e *encoder) flow(f *lineage.Flow) {
	e.open('{')
	list(e, "sets", f.Sets, func(e *encoder, set **lineage.ResultSet) { e.resultSet(*set) })
	list(e, "columns", f.Columns, (*encoder).column)
	list(e, "rows", f.Rows, (*encoder).edge)
	e.close('}')
}

func (e *encoder) resultSet(set *lineage.ResultSet) {
	e.open('{')
	e.text("id", set.ID)
	e.text("kind", string(set.Kind))
	e.text("name", set.Name)
	e.optionalFlag("inline", set.Inline)
	e.optionalNumber("line", set.Line)
	list(e, "columns", set.Columns, (*encoder).column)
	list(e, "rows", set.Rows, (*encoder).edge)
	optionalList(e, "groups", set.Groups, (*encoder).edge)
	e.close('}')
}

func (e *encoder) column(c *lineage.Column) { e.notedColumn(c, nil, nil) }

func (e *encoder) notedColumn(c *lineage.Column, notes *lineage.Notes, carries []marks.Ancestor) {
	if len(c.Inputs) <= 1 && len(c.Fields) == 0 && notes == nil && carries == nil {
		e.openInline('{')
	} else {
		e.open('{')
	}
	e.text("name", c.Name)
	e.optionalText("data_type", c.DataType)
	e.optionalFlag("type_unconfirmed", c.IsTypeUnconfirmed())
	e.optionalFlag("inferred", c.Inferred)
	list(e, "inputs", c.Inputs, (*encoder).edge)
	optionalList(e, "fields", c.Fields, (*encoder).field)
	e.notes(notes)
	optionalList(e, "carries", carries, (*encoder).ancestor)
	e.close('}')
}

func (e *encoder) field(f *lineage.Field) {
	e.column(&lineage.Column{Name: f.Name, Inputs: f.Inputs, Fields: f.Fields})
}

func (e *encoder) edge(edge *lineage.Edge) {
	e.openInline('{')
	if e.member(nodeFirst, edge.Node); edge.Column != "" {
		e.member(thenColumn, edge.Column)
	}
	e.member(thenType, string(edge.Type))
	e.member(thenSubtype, string(edge.Subtype))
	e.optionalText("field", edge.Field)
	e.optionalFlag("guess", edge.Guess)
	e.optionalText("via", edge.Via.String())
	e.close('}')
}

func (e *encoder) read(r *lineage.Read) {
	e.openInline('{')
	e.member(nodeFirst, r.Node)
	e.member(thenColumn, r.Column)
	e.optionalFlag("guess", r.Guess)
	e.close('}')
}

func (e *encoder) join(j *lineage.Join) {
	e.openInline('{')
	e.text("kind", j.Kind)
	e.text("condition", j.Condition)
	e.text("cardinality", string(j.Cardinality))
	e.optionalText("right", j.Right)
	e.optionalNumber("line", j.Line)
	e.close('}')
}

func (e *encoder) diagnostic(d *lineage.Diagnostic) {
	e.open('{')
	e.text("severity", string(d.Severity))
	e.text("code", string(d.Code))
	e.text("message", d.Message)
	e.optionalText("hint", d.Hint)
	e.optionalText("node", d.Node)
	e.optionalText("path", d.Path)
	e.optionalNumber("line", d.Line)
	e.optionalNumber("column", d.Column)
	e.optionalNumber("end_line", d.EndLine)
	e.optionalNumber("end_column", d.EndColumn)
	e.optionalText("cause", d.Cause)
	e.close('}')
}
