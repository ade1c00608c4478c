package trace

import (
	"io"

	"headwater/internal/report"
	"headwater/internal/report/diagram"
	"headwater/lineage"
)

// document lists steps and links, for a tree would repeat what is reached in several ways.
type document struct {
	Format int `json:"format"`
	report.Scope
	Start      position   `json:"start"`
	Starts     []position `json:"starts,omitempty"`
	Steps      []jsonStep `json:"steps"`
	Upstream   []jsonLink `json:"upstream,omitzero"`
	Downstream []jsonLink `json:"downstream,omitzero"`
}

type position struct {
	Node   string `json:"node"`
	Column string `json:"column,omitempty"`
	Field  string `json:"field,omitempty"`
}

func positionOf(step lineage.FieldID) position { return position{step.Node, step.Column, step.Field} }

type jsonStep struct {
	position
	Name            string           `json:"name"`
	Kind            lineage.Kind     `json:"kind"`
	Status          lineage.Status   `json:"status"`
	Open            bool             `json:"open"`
	DataType        string           `json:"data_type,omitempty"`
	TypeUnconfirmed bool             `json:"type_unconfirmed,omitempty"`
	Definitions     []jsonDefinition `json:"definitions,omitempty"`
	Tests           []string         `json:"tests,omitempty"`
}

type jsonDefinition struct {
	SQL string `json:"sql,omitempty"`
	lineage.Place
}

type jsonLink struct {
	From    position         `json:"from"`
	To      position         `json:"to"`
	Type    lineage.EdgeType `json:"type,omitempty"`
	Subtype lineage.Subtype  `json:"subtype,omitempty"`
	Field   string           `json:"field,omitempty"`
	Guess   bool             `json:"guess,omitempty"`
	Via     lineage.Via      `json:"via,omitempty"`
}

// WriteJSON writes the trace for programs.
func (t *Trace) WriteJSON(w io.Writer, compact bool) error {
	d := document{Format: 1, Scope: report.ScopeOf(t.graph), Start: positionOf(t.starts[0]), Upstream: t.jsonLinks(t.up), Downstream: t.jsonLinks(t.down)}
	for i := 0; len(t.starts) > 1 && i < len(t.starts); i++ {
		d.Starts = append(d.Starts, positionOf(t.starts[i]))
	}
	for _, step := range t.steps() {
		d.Steps = append(d.Steps, t.jsonStep(step))
	}
	return report.WriteJSON(w, d, compact)
}

func (t *Trace) jsonStep(step lineage.FieldID) jsonStep {
	n := t.graph.Node(step.Node)
	s := jsonStep{position: positionOf(step), Name: n.Name, Kind: n.Kind, Status: n.Status, Open: n.Open}
	if c := t.column(step); c != nil {
		s.DataType, s.TypeUnconfirmed = c.DataType, c.IsTypeUnconfirmed()
	}
	for _, definition := range t.definitions(step) {
		s.Definitions = append(s.Definitions, jsonDefinition{definition.SQL, definition.Place})
	}
	for _, test := range t.tests(step) {
		s.Tests = append(s.Tests, test.ID)
	}
	return s
}

func (t *Trace) jsonLinks(r *reach) []jsonLink {
	if r == nil {
		return nil
	}
	links := []jsonLink{}
	t.eachLink(r, func(from, to lineage.FieldID, edges []lineage.Edge) {
		if edges == nil {
			links = append(links, jsonLink{From: positionOf(from), To: positionOf(to)})
		}
		for _, e := range edges {
			links = append(links, jsonLink{positionOf(from), positionOf(to), e.Type, e.Subtype, e.Field, e.Guess, e.Via})
		}
	})
	return links
}

// Diagram draws the trace.
func (t *Trace) Diagram() *diagram.Diagram {
	d, names := diagram.New(t.graph), report.Names(t.graph)
	for _, step := range t.steps() {
		d.AddNode(t.graph.Node(step.Node), names[step.Node])
		if !t.isWhole(step) {
			d.AddColumn(step.ColumnID)
		}
	}
	draw := func(from, to lineage.FieldID, edges []lineage.Edge) {
		if edges == nil {
			d.AddDependency(from.Node, to.Node)
		}
		for _, edge := range edges {
			d.AddEdge(edge, to.ColumnID)
		}
	}
	t.eachLink(t.up, draw)
	t.eachLink(t.down, draw)
	return d
}
