// Package sqlflow writes lineage as XML in the shape of SQLFlow's dlineage.
package sqlflow

import (
	"encoding/xml"
	"io"
	"slices"
	"strings"

	"headwater/internal/report"
	"headwater/lineage"
)

// rowsColumn is SQLFlow's name for a row set.
const rowsColumn = "RelationRows"

type document struct {
	XMLName       xml.Name `xml:"dlineage"`
	Setup         string   `xml:",comment"`
	Entities      []*entity
	Relationships []relationship `xml:"relationship"`
}

// entity is a table, a view, a variable or a result set.
type entity struct {
	XMLName xml.Name
	ID      int      `xml:"id,attr"`
	Name    string   `xml:"name,attr"`
	Type    string   `xml:"type,attr"`
	Status  string   `xml:"status,attr,omitempty"`
	Open    bool     `xml:"open,attr,omitempty"`
	Columns []column `xml:"column"`
}

type column struct {
	ID     int    `xml:"id,attr"`
	Name   string `xml:"name,attr"`
	Source string `xml:"source,attr,omitempty"`
}

type relationship struct {
	ID      int         `xml:"id,attr"`
	Type    string      `xml:"type,attr"`
	Target  reference   `xml:"target"`
	Sources []reference `xml:"source"`
}

type reference struct {
	ID         int    `xml:"id,attr"`
	Column     string `xml:"column,attr"`
	ParentID   int    `xml:"parent_id,attr"`
	ParentName string `xml:"parent_name,attr"`
	Source     string `xml:"source,attr,omitempty"`
	Guess      bool   `xml:"guess,attr,omitempty"`
}

// builder numbers entities, columns and relationships from one counter.
type builder struct {
	document
	lastID     int
	entities   map[string]*entity
	references map[lineage.ColumnID]reference
}

// Write writes the graph's tables, the result sets that are shown, and their relationships.
func Write(w io.Writer, g *lineage.Graph, shown report.Shown) error {
	b := builder{entities: map[string]*entity{}, references: map[lineage.ColumnID]reference{}}
	if setup := report.Setup(g); setup != "" {
		// A comment may not hold two hyphens in a row.
		b.Setup = " " + strings.ReplaceAll(strings.ReplaceAll(setup, "--", "- -"), "--", "- -") + " "
	}
	var stages []report.Stage
	for _, n := range g.Nodes {
		if n.Context {
			stages = append(stages, report.Stages(n, nil)...)
		}
	}
	for _, n := range report.Subjects(g) {
		if n.Kind != lineage.Exposure {
			stages = append(stages, report.Stages(n, shown)...)
		}
	}
	for _, stage := range stages {
		b.declare(stage)
	}
	for _, stage := range stages {
		b.relateStage(stage)
	}
	return encode(w, b.document)
}

func encode(w io.Writer, d document) error {
	if _, err := io.WriteString(w, xml.Header); err != nil {
		return err
	}
	encoder := xml.NewEncoder(w)
	encoder.Indent("", "  ")
	if err := encoder.Encode(d); err != nil {
		return err
	}
	_, err := io.WriteString(w, "\n")
	return err
}

func (b *builder) nextID() int {
	b.lastID++
	return b.lastID
}

func (b *builder) declare(stage report.Stage) {
	e := &entity{ID: b.nextID(), Name: stage.Name}
	e.XMLName.Local, e.Type = elementOf(stage)
	if stage.Set == nil {
		e.Open = stage.Node.Open
		e.Status = strings.TrimPrefix(string(stage.Node.Status), string(lineage.OK))
	}
	b.Entities, b.entities[stage.ID] = append(b.Entities, e), e
	for _, c := range stage.Columns {
		b.refer(lineage.ColumnID{Node: stage.ID, Column: c.Name})
	}
}

func elementOf(stage report.Stage) (element, kind string) {
	switch stage.Kind {
	case string(lineage.ConstantSet):
		return "table", stage.Kind
	case string(lineage.VariableSet), string(lineage.View):
		return stage.Kind, stage.Kind
	case string(lineage.Query), string(lineage.Analysis), string(lineage.Test):
		return "resultset", stage.Kind
	}
	if stage.Set != nil {
		return "resultset", stage.Kind
	}
	if stage.Node.Materialized() == "view" {
		return "view", "view"
	}
	return "table", "table"
}

// refer lists a column or a row set under its entity, if it is not yet there.
func (b *builder) refer(id lineage.ColumnID) reference {
	ref, ok := b.references[id]
	if !ok {
		e, c := b.entities[id.Node], column{ID: b.nextID(), Name: id.Column}
		if id.Column == "" {
			c.Name, c.Source = rowsColumn, "system"
		}
		e.Columns = append(e.Columns, c)
		ref = reference{ID: c.ID, Column: c.Name, ParentID: e.ID, ParentName: e.Name, Source: c.Source}
		b.references[id] = ref
	}
	return ref
}

func (b *builder) relateStage(stage report.Stage) {
	for _, c := range stage.Columns {
		var direct, indirect []lineage.Edge
		for _, edge := range c.Inputs {
			if edge.Type == lineage.Direct {
				direct = append(direct, edge)
			} else {
				indirect = append(indirect, edge)
			}
		}
		if stage.Set != nil {
			indirect = append(indirect, stage.Set.Groups...)
		}
		target := lineage.ColumnID{Node: stage.ID, Column: c.Name}
		b.relate("fdd", target, direct)
		b.relate("fdr", target, indirect)
	}
	b.relate("fdr", lineage.ColumnID{Node: stage.ID}, stage.Rows)
}

func (b *builder) relate(kind string, target lineage.ColumnID, edges []lineage.Edge) {
	if len(edges) == 0 {
		return
	}
	r := relationship{ID: b.nextID(), Type: kind, Target: b.refer(target)}
	for _, edge := range edges {
		source := b.refer(edge.From())
		source.Guess = edge.Guess
		r.Sources = append(r.Sources, source)
	}
	// Edges that differ in subtype alone are one source here.
	slices.SortStableFunc(r.Sources, func(x, y reference) int { return x.ID - y.ID })
	r.Sources = slices.CompactFunc(r.Sources, func(x, y reference) bool { return x.ID == y.ID })
	b.Relationships = append(b.Relationships, r)
}
