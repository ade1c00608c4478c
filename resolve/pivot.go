package resolve

import (
	"regexp"
	"slices"
	"strings"

	"headwater/lineage"
	"headwater/resolve/dialect"
	"headwater/resolve/syntax"
)

// reshaping is a PIVOT, UNPIVOT or MATCH_RECOGNIZE being bound over its input.
type reshaping struct {
	*selection
	at syntax.Span
	// mark is where the binder's uses stood before any of its clauses.
	mark   int
	digest digest
}

func (b *binder) reshape(of syntax.TableExpr, at syntax.Span, s *scope) *reshaping {
	sel := b.input(of, s)
	// Its clauses name the input's columns, never those of the items beside it.
	sel.scope.outer = &scope{}
	return &reshaping{sel, at, len(b.uses), sel.from.digest}
}

// unnamedColumns lists the input's columns that no clause has named so far.
func (b *binder) unnamedColumns(r *reshaping) *columnList {
	named := map[string]bool{}
	var except []label
	for _, use := range b.uses[r.mark:] {
		if use.source != nil && r.scope.holds(use.source) && !named[use.Lower] {
			named[use.Lower], except = true, append(except, use.label)
		}
	}
	list := b.expand(&syntax.Star{Span: r.at}, r.scope)
	list.entries = slices.DeleteFunc(list.entries, func(e listEntry) bool { return e.part == nil && named[e.name.Lower] })
	for _, e := range list.entries {
		if e.part != nil {
			e.part.except = except
			b.excepted = append(b.excepted, except...)
		}
	}
	return list
}

// finishReshaping makes the outputs into a source, which without an alias keeps its input's name.
func (b *binder) finishReshaping(r *reshaping, kind lineage.SetKind, alias syntax.Alias) *source {
	b.spendColumns(len(r.outputs), r.at)
	b.uses = b.uses[:r.mark]
	r.reshapes = true
	out := b.project(r.selection, nil, false)
	out.rowsDigest = r.digest
	var input source
	if len(r.scope.sources) == 1 {
		input = *r.scope.sources[0]
	}
	return b.aliased(b.throughSet(out, b.newSet(kind, "", r.at), nil), alias, input.name).standingFor(input.referent)
}

func (b *binder) pivot(p *syntax.Pivot, s *scope) *source {
	r := b.reshape(p.Of, p.Span, s)
	choosing := &vertex{}
	var on digest
	for _, clause := range p.On {
		on = on.then(b.exprs(clause.Columns, use{r.scope, choosing, asCondition}))
	}
	var measures []output
	for _, item := range p.Aggregates {
		measure, _ := b.computeItem(r.selection, item.Value)
		measures = append(measures, measure)
	}
	if len(measures) == 0 {
		count, _ := b.computeItem(r.selection, &syntax.Call{Span: p.Span, Name: "count"})
		measures = append(measures, count)
	}
	b.pivotGroups(r, p)
	cell := func(measure output, name label, value string) *column {
		c := &column{label: name, traits: computed(measure.seen().digest.then(on).thenText(value)), v: &vertex{}}
		c.typ = measure.typ
		c.v.link(measure.v, asAggregation)
		c.v.link(choosing, asIdentity)
		return c
	}
	style := b.pivotStyle(p)
	values, known := b.pivotValues(p, r, s, style)
	for _, value := range values {
		for i, measure := range measures {
			name := b.pivotName(p, value, i, style)
			c := b.definePivoted(cell(measure, name, value.text), value)
			r.add(output{reference: reference{column: c}, name: name})
		}
	}
	if !known {
		b.raise(&doubt{p.Span, lineage.CodeNeedsWarehouse, "this PIVOT makes a column of each value that it finds in the data"})
		r.opened(openPart{relation: &relation{open: &openness{table: "the PIVOT", infer: func(name label, _ syntax.Span) *column {
			c := cell(measures[0], name, name.Lower)
			for _, other := range measures[1:] {
				c.typ = nil
				c.v.link(other.v, asAggregation)
			}
			return c
		}}}})
	}
	return b.finishReshaping(r, lineage.PivotSet, p.Alias)
}

// pivotGroups adds the columns that a PIVOT keeps, which are what it groups by.
func (b *binder) pivotGroups(r *reshaping, p *syntax.Pivot) {
	if p.GroupBy == nil {
		r.addStar(b.unnamedColumns(r), p.Span)
	}
	unnamed := 0
	for _, e := range p.GroupBy {
		b.selectItem(r.selection, syntax.SelectItem{Value: e}, &unnamed)
	}
	groups := word("pivot")
	for _, o := range r.outputs {
		r.rows.link(o.v, asGroup)
		groups = groups.and(o.seen().digest)
	}
	r.digest = r.digest.then(groups)
}

// pivotStyle says how a PIVOT's columns are named.
func (b *binder) pivotStyle(p *syntax.Pivot) dialect.PivotNames {
	if b.d.Pivot != dialect.AsUsed || len(p.On) == 0 {
		return b.d.Pivot
	}
	const tried = 8
	for _, item := range p.On[0].Values[:min(len(p.On[0].Values), tried)] {
		text, isString := stringLiteral(item.Value)
		if isString && strings.Contains(b.text.SQL, `"'`+text+`'`) {
			return dialect.QuotedValue
		}
		if item.Alias.Text != "" {
			text, isString = item.Alias.Text, true
		}
		if len(p.Aggregates) > 0 && p.Aggregates[0].Alias.Text != "" && isString && hasWord(b.text.SQL, p.Aggregates[0].Alias.Text+"_"+text) {
			return dialect.AliasThenValue
		}
	}
	return dialect.ValueThenAlias
}

func hasWord(text, word string) bool {
	return regexp.MustCompile(`(?i)\b` + regexp.QuoteMeta(strings.ToValidUTF8(word, "")) + `\b`).MatchString(text)
}

// pivotValue is one value, or one combination of values, that gets columns.
type pivotValue struct {
	// text is the value itself, and name what its column is called.
	text string
	name syntax.Ident
	// aliased says that the name is written as an alias, and at is where the value is.
	aliased bool
	at      syntax.Span
}

// definePivoted gives a PIVOT's column as one that its value defines.
func (b *binder) definePivoted(c *column, value pivotValue) *column {
	if value.aliased && value.name.Text == c.Text {
		return b.define(lineage.ColumnSymbol, c, value.name, value.at)
	}
	return b.defineAs(lineage.Generated, lineage.ColumnSymbol, c, syntax.Ident{Span: value.at, Text: c.Text}, value.at)
}

// pivotValues lists the combinations of the FOR lists. They are not known if the data decides.
func (b *binder) pivotValues(p *syntax.Pivot, r *reshaping, outer *scope, style dialect.PivotNames) (values []pivotValue, known bool) {
	for i, clause := range p.On {
		if clause.Query != nil {
			r.rows.link(b.query(clause.Query, outer).rows, asFilter)
		}
		if len(clause.Values) == 0 {
			return nil, false
		}
		var combined []pivotValue
		for _, item := range clause.Values {
			value := b.pivotValue(item, style)
			if value.name.Placeholder {
				b.placeholder(value.name)
				return nil, false
			}
			if i == 0 {
				combined = append(combined, value)
			}
			for _, earlier := range values {
				joined := syntax.Ident{Text: earlier.name.Text + "_" + value.name.Text, Form: syntax.Form{Quoted: true}}
				combined = append(combined, pivotValue{text: earlier.text + "," + value.text, name: joined, at: value.at})
			}
		}
		b.spendColumns(len(combined), p.Span)
		// The first list varies slowest.
		if len(values) > 0 {
			ordered := make([]pivotValue, len(combined))
			for n, value := range combined {
				ordered[n%len(values)*len(clause.Values)+n/len(values)] = value
			}
			combined = ordered
		}
		values = combined
	}
	return values, true
}

func (b *binder) pivotValue(item syntax.SelectItem, style dialect.PivotNames) pivotValue {
	name := syntax.Ident{Text: b.written(item.Value.Range()), Form: syntax.Form{Quoted: true}}
	switch e := item.Value.(type) {
	case *syntax.Name:
		name = e.Parts[len(e.Parts)-1]
	case *syntax.Literal:
		if style != dialect.QuotedValue {
			name.Text = e.Text
		}
		if style == dialect.AliasThenValue && e.Kind == syntax.Number {
			name.Text = "_" + strings.NewReplacer("-", "minus_", ".", "_point_").Replace(e.Text)
		}
	case *syntax.Tuple:
		parts := make([]string, len(e.Items))
		for i, part := range e.Items {
			parts[i] = b.pivotValue(syntax.SelectItem{Value: part}, style).name.Text
		}
		name.Text = strings.Join(parts, "_")
	}
	name.Placeholder = syntax.HasPlaceholder(name.Text)
	if item.Alias.Text != "" {
		return pivotValue{name.Text, item.Alias, true, item.Value.Range()}
	}
	return pivotValue{name.Text, name, false, item.Value.Range()}
}

func (b *binder) pivotName(p *syntax.Pivot, value pivotValue, measure int, style dialect.PivotNames) label {
	if len(p.Aggregates) == 0 {
		return b.label(value.name)
	}
	item := p.Aggregates[measure]
	suffix := item.Alias.Text
	if suffix == "" && len(p.Aggregates) > 1 {
		suffix = b.printed(item.Value)
	}
	name := value.name
	switch {
	case suffix == "", style == dialect.ValueThenAliasIfSeveral && len(p.Aggregates) == 1:
	case style == dialect.AliasThenValue:
		name.Text = suffix + "_" + strings.TrimPrefix(name.Text, "_")
	case name.Quoted && b.d.Case != dialect.IgnoreCase:
		name.Text += "_" + b.d.Key(suffix, item.Alias.Quoted)
	default:
		name.Text += "_" + suffix
	}
	return b.label(name)
}

// unpivotLabel gives the name that an item of UNPIVOT turns into data.
func (b *binder) unpivotLabel(item syntax.Expr) string {
	if name, ok := item.(*syntax.Name); ok {
		return b.label(name.Parts[len(name.Parts)-1]).Lower
	}
	if e := b.expansion; e.current < len(e.matches) {
		return e.matches[e.current].Lower
	}
	return ""
}

func (b *binder) unpivot(p *syntax.Unpivot, s *scope) *source {
	r := b.reshape(p.Of, p.Span, s)
	made := func(names []syntax.Ident) (columns []*column) {
		for _, name := range names {
			columns = append(columns, b.defineColumn(&column{label: b.label(name), v: &vertex{definition: p.Span, computed: true}}, name))
		}
		return columns
	}
	values, names := made(p.Values), made(p.Names)
	labels := word("labels")
	for _, item := range p.In {
		parts := []syntax.Expr{item.Value}
		if tuple, ok := item.Value.(*syntax.Tuple); ok {
			parts = tuple.Items
		}
		for i, part := range parts[:min(len(parts), len(values))] {
			b.forEachMatch(func() {
				first := values[i].digest == digest{}
				v := b.expr(part, use{r.scope, values[i].v, asTransformation})
				if !first {
					v.typ = b.unionType(values[i].typ, v.typ).Type
				}
				values[i].traits = computed(values[i].digest.then(v.digest))
				values[i].typ = v.typ
				labels = labels.then(v.digest).thenText(item.Alias.Text).thenText(b.unpivotLabel(part))
			})
		}
	}
	r.digest = r.digest.thenText("unpivot").then(labels)
	for _, c := range names {
		c.traits = computed(labels.thenText(c.Lower))
		if !slices.ContainsFunc(p.In, b.hasNumericLabel) {
			c.typ = b.construct("unpivot")
		}
	}
	if !p.IncludeNulls {
		r.digest = r.digest.thenText("no nulls")
		for _, c := range values {
			r.rows.link(c.v, asFilter)
		}
	}
	r.addStar(b.unnamedColumns(r), p.Span)
	added := slices.Concat(names, values)
	if b.d.UnpivotValuesFirst {
		added = slices.Concat(values, names)
	}
	for _, c := range added {
		r.add(output{reference: reference{column: c}, name: c.label})
	}
	return b.finishReshaping(r, lineage.UnpivotSet, p.Alias)
}

func (b *binder) hasNumericLabel(item syntax.SelectItem) bool {
	return item.Alias.Text != "" && strings.Trim(b.written(item.Alias.Span), "-.0123456789") == ""
}

func (b *binder) matchRecognize(m *syntax.MatchRecognize, s *scope) *source {
	r := b.reshape(m.Of, m.Span, s)
	unnamed := 0
	if m.AllRows {
		r.addStar(b.expand(&syntax.Star{Span: m.Span}, r.scope), m.Span)
	}
	for _, e := range m.PartitionBy {
		if !m.AllRows {
			b.selectItem(r.selection, syntax.SelectItem{Value: e}, &unnamed)
		}
	}
	r.digest = r.digest.thenText(m.Pattern).
		then(b.exprs(m.PartitionBy, r.deciding(asGroup))).then(b.orders(m.OrderBy, r.deciding(asSort)))
	// Each pattern variable is another name for the input.
	input := r.scope.sources[0]
	for _, symbol := range m.Symbols {
		r.scope.add(b.pseudoTable(input.relation, symbol))
	}
	for _, item := range m.Define {
		r.digest = r.digest.then(b.expr(item.Value, r.deciding(asFilter)).digest)
	}
	for _, item := range m.Measures {
		b.selectItem(r.selection, item, &unnamed)
	}
	return b.finishReshaping(r, lineage.SelectSet, m.Alias)
}
