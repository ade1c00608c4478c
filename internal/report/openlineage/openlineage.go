// Package openlineage writes lineage as OpenLineage's static job events.
package openlineage

import (
	"cmp"
	"encoding/json"
	"io"
	"slices"
	"strings"
	"time"

	"headwater/internal/report"
	"headwater/lineage"
	"headwater/lineage/datatype"
)

// Options say what the events are filed under.
type Options struct {
	// Namespace is that of the warehouse's datasets. JobNamespace is that of the jobs, and of results that no warehouse holds.
	Namespace, JobNamespace string
	EventTime               time.Time
}

type exporter struct {
	Options
	scope report.Scope
	// whole is the graph before it was narrowed.
	whole *lineage.Graph
}

// Write writes an event on a line of its own for each node that is derived from others or defined by SQL.
func Write(w io.Writer, g *lineage.Graph, options Options) error {
	x, encoder := exporter{options, report.ScopeOf(g), cmp.Or(g.Whole, g)}, json.NewEncoder(w)
	for _, n := range report.Subjects(g) {
		if report.IsInput(n) || isEphemeral(n) {
			continue
		}
		if err := encoder.Encode(x.event(x.inlined(n))); err != nil {
			return err
		}
	}
	return nil
}

func (x exporter) event(n *lineage.Node) jobEvent {
	integration := "SQL"
	if n.Resource != nil {
		integration = "DBT"
	}
	event := jobEvent{
		EventTime: x.EventTime.UTC().Format(time.RFC3339), Producer: producer, SchemaURL: jobEventSchema,
		Job: job{identity{x.JobNamespace, n.ID}, jobFacets{
			jobTypeFacet{facet{producer, jobTypeSchema}, "BATCH", integration, strings.ToUpper(string(n.Kind))},
			certaintyFacet{facet{producer, customFacetSchema}, string(n.Status), n.Open},
			scanFacet{facet{producer, customFacetSchema}, x.scope},
		}},
		Inputs: []dataset{}, Outputs: []dataset{},
	}
	// A source and a seed can be one table.
	listed := map[identity]bool{}
	for _, id := range n.DependsOn {
		if parent := x.dataset(id); !listed[parent] {
			listed[parent] = true
			event.Inputs = append(event.Inputs, dataset{identity: parent})
		}
	}
	if n.Kind != lineage.Exposure && !n.Kind.IsTest() {
		event.Outputs = append(event.Outputs, dataset{x.dataset(n.ID), datasetFacets{schemaOf(n), x.columnLineage(n)}})
	}
	return event
}

func (x exporter) dataset(id string) identity {
	n := x.whole.Node(id)
	if n.Kind == lineage.Analysis || n.Kind == lineage.Query || n.Kind.IsSemantic() {
		return identity{x.JobNamespace, n.ID}
	}
	return identity{x.Namespace, cmp.Or(n.Relation, n.Name)}
}

// schemaOf is nil for an open node, as a consumer would take its known columns for all of them.
func schemaOf(n *lineage.Node) *schemaFacet {
	if n.Open {
		return nil
	}
	fields := make([]schemaField, len(n.Columns))
	for i, c := range n.Columns {
		fields[i] = fieldOf(c.Name, c.Type)
	}
	return &schemaFacet{facet{producer, schemaSchema}, fields}
}

// fieldOf describes a column or a struct's field. The facet cannot mark a type as unconfirmed, so it gets none such.
func fieldOf(name string, typ *datatype.Type) schemaField {
	field := schemaField{Name: name}
	if typ == nil || typ.Documented {
		return field
	}
	for field.Type = typ.Text; typ.Element != nil && typ.Is(datatype.Array); {
		typ = typ.Element
	}
	for _, part := range typ.Fields {
		if part.Name != "" {
			field.Fields = append(field.Fields, fieldOf(part.Name, part.Type))
		}
	}
	return field
}

func (x exporter) columnLineage(n *lineage.Node) *columnLineageFacet {
	fields := make(map[string]fieldLineage, len(n.Columns))
	for _, c := range n.Columns {
		// Namesakes share an entry.
		fields[c.Name] = fieldLineage{append(x.inputFields(c.Inputs), fields[c.Name].InputFields...)}
	}
	return &columnLineageFacet{facet{producer, columnLineageSchema}, fields, x.inputFields(n.Rows)}
}

// inputFields gathers sorted edges by the column that they lead from.
// OpenLineage has no way to say that a count depends on a table's rows.
func (x exporter) inputFields(edges []lineage.Edge) []inputField {
	fields := []inputField{}
	for i, edge := range edges {
		// An ephemeral model that failed has no column to lead on from.
		if edge.Column == "" || isEphemeral(x.whole.Node(edge.Node)) {
			continue
		}
		if i == 0 || edges[i-1].From() != edge.From() {
			fields = append(fields, inputField{identity: x.dataset(edge.Node), Field: edge.Column})
		}
		field := &fields[len(fields)-1]
		if t := transformationOf(edge); !slices.Contains(field.Transformations, t) {
			field.Transformations = append(field.Transformations, t)
		}
	}
	return fields
}

func transformationOf(edge lineage.Edge) transformation {
	var notes []string
	if edge.Field != "" {
		notes = append(notes, "field "+edge.Field)
	}
	if edge.Guess {
		notes = append(notes, "guess: one of several candidates")
	}
	return transformation{strings.ToUpper(string(edge.Type)), strings.ToUpper(string(edge.Subtype)), strings.Join(notes, "; ")}
}
