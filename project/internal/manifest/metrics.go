package manifest

import (
	"cmp"
	"strings"

	"headwater/lineage"
	"headwater/template"
	"headwater/template/dbt"
)

// Metric is a metric, or a saved query of several.
type Metric struct {
	Inputs []MetricInput
	// Expression is a derived metric's, over its inputs.
	Expression Piece
	// Filters are templates that give conditions. Groups are a saved query's calls such as Dimension('order__status').
	Filters, Groups []Piece
	// Matched are the entities and dimensions by which a conversion pairs its events.
	Matched []Piece
	// Gist spells the rest of its definition.
	Gist string
}

// MetricInput is a measure or a metric that another is made of.
type MetricInput struct {
	dbt.Reference
	// Column is its name in the parent, and Alias the one that an expression calls it by.
	Column, Alias string
	Place         lineage.Place
	Filters       []Piece
}

// inputKeys gives the keys under which a metric lists its inputs, in the older form and in that of dbt 1.12.
var inputKeys = []struct {
	key  string
	kind dbt.ReferenceKind
}{
	{"measure", dbt.MeasureReference}, {"base_measure", dbt.MeasureReference}, {"conversion_measure", dbt.MeasureReference},
	{"numerator", dbt.MetricReference}, {"denominator", dbt.MetricReference}, {"metrics", dbt.MetricReference},
	{"input_metric", dbt.MetricReference}, {"input_metrics", dbt.MetricReference},
	{"base_metric", dbt.MetricReference}, {"conversion_metric", dbt.MetricReference},
}

func (l *loader) defineMetric(n *Node, d definition) {
	e := d.entry
	m := &Metric{Filters: e.filters("filter"), Gist: e.gist("filter", "expr", "type_params") + e.under("type_params").gist("expr")}
	n.Metric, n.parts = m, []part{{n.Name, e}}
	if d.within != nil && d.within.Get("semantic_model") != nil {
		n.goesWith = dbt.Reference{Name: d.within.name()}
	}
	if d.within != nil && e.Get("agg") != nil {
		measure := e.name()
		reference := dbt.Reference{Kind: dbt.MeasureReference, Name: strings.ToLower(d.within.semanticName() + "." + measure)}
		m.Inputs = []MetricInput{{Reference: n.refer(reference, e.piece("name")), Column: measure, Alias: measure, Place: e.place()}}
		return
	}
	parameters := e.under("type_params")
	for _, holder := range [...]*entry{e, parameters, parameters.under("conversion_type_params")} {
		for _, input := range inputKeys {
			n.addInputs(holder, input.key, input.kind)
		}
		m.Matched = append(m.Matched, e.in.properties.pieces(holder.Dict, "entity")...)
		m.Matched = append(m.Matched, e.in.properties.pieces(holder.Dict, "constant_properties")...)
	}
	if strings.EqualFold(asText(e.Get("type")), "derived") {
		m.Expression = cmp.Or(parameters.piece("expr"), e.piece("expr"))
	}
	if m.Inputs == nil {
		l.defineOldMetric(n, e)
	}
}

// defineOldMetric reads the form that dbt had before 1.6, whose fields the dbt_metrics package makes SQL of.
func (l *loader) defineOldMetric(n *Node, e *entry) {
	l.referByCall(n, e.piece("model"))
	// dbt 1.3 renamed sql and type.
	expression, inputs := cmp.Or(e.piece("expression"), e.piece("sql")), template.NewList()
	for _, reference := range l.env.References(expression.Text, &n.Node, l) {
		inputs.Items = append(inputs.Items, template.NewList(n.refer(reference, expression).Name))
	}
	rendered, err := l.env.Evaluate(expression.Text, n.Package, nil)
	if err != nil {
		n.report(failure(lineage.CodeTemplate, expression.Place, "%v", err))
	}
	method := first(e.Dict, "calculation_method", "type")
	n.Extra = template.NewDict("expression", asText(rendered), "sql", asText(rendered), "calculation_method", method, "type", method, "metrics", inputs)
	for _, key := range []string{"model", "label", "timestamp", "window"} {
		n.Extra.Set(key, e.Get(key))
	}
	for _, key := range []string{"time_grains", "dimensions", "filters"} {
		n.Extra.Set(key, template.NewList(asList(e.Get(key))...))
	}
}

// filters gives the templates under a key, which holds one or a list.
func (e *entry) filters(key string) []Piece { return e.in.properties.pieces(e.Dict, key) }

// addInputs adds those under a key, which holds a name, a mapping with a name, or a list of either.
func (n *Node) addInputs(holder *entry, key string, kind dbt.ReferenceKind) {
	y := holder.in.properties
	list, isList := holder.Get(key).(*template.List)
	for i, item := range asList(holder.Get(key)) {
		e, name := &entry{Dict: asDict(item), in: holder.in}, Piece{}
		switch {
		case e.Dict != nil:
			name = e.piece("name")
		case isList:
			name = y.piece(item, y.document.ItemPosition(list, i))
		default:
			name = holder.piece(key)
		}
		reference := dbt.Reference{Kind: kind, Name: name.Text}
		if kind == dbt.MeasureReference {
			reference.Name = strings.ToLower(name.Text)
		}
		n.Metric.Inputs = append(n.Metric.Inputs, MetricInput{
			Reference: n.refer(reference, name), Column: name.Text, Alias: cmp.Or(asText(e.Get("alias")), name.Text),
			Place: name.Place, Filters: e.filters("filter"),
		})
	}
}

func (l *loader) defineSavedQuery(n *Node, e *entry) {
	parameters := e.under("query_params")
	n.Metric = &Metric{
		Filters: parameters.filters("where"), Groups: parameters.filters("group_by"),
		Gist: e.gist("query_params") + parameters.gist("where", "metrics"),
	}
	n.addInputs(parameters, "metrics", dbt.MetricReference)
}
