package resolve

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"headwater/lineage"
	"headwater/lineage/datatype"
	"headwater/lineage/suggest"
	"headwater/resolve/dialect"
	"headwater/resolve/sqlname"
	"headwater/resolve/syntax"
)

// maxFields is the most fields, to any depth, that are told apart in one value. A larger one is traced as a whole.
const maxFields = 1_000

// withShape gives a struct that was made elsewhere its shape, from its type.
func (v value) withShape() value {
	if v.more == nil || v.more.shape != nil || v.more.place.from == nil {
		return v
	}
	return v.shaped(typedShape(v.more.place, v.traits()))
}

// typedShape gives the shape of the value that is at some field of a vertex, or nil if its type has no fields.
func typedShape(place link, t traits) *shape {
	if t.typ.StructFields() == nil || t.typ.Parts > maxFields {
		return nil
	}
	if t.typ.Is(datatype.Array) {
		t.typ = t.typ.Element
		return typedShape(place, t).inArray()
	}
	return &shape{fields: typedFields(place, t)}
}

func typedFields(place link, t traits) *relation {
	fields := &relation{columns: make([]*column, len(t.typ.Fields))}
	for i, field := range t.typ.Fields {
		name := cmp.Or(field.Name, unnamedField+strconv.Itoa(i+1))
		fields.columns[i] = fieldAt(place, t, sqlname.AnyCase(name), field.Type)
	}
	return fields
}

// fieldAt gives a field of the value that is at some field of a vertex.
func fieldAt(place link, of traits, name label, typ *datatype.Type) *column {
	place.usage = asTransformation
	place.step = place.into(name.Text)
	field := &column{label: name, traits: computed(of.digest.thenText(".").thenText(name.Text)), v: &vertex{links: []link{place}}}
	field.typ = typ
	field.shape = typedShape(place, field.traits)
	return field
}

// eitherShape gives the shape of a value that is one of two columns', or nil if their fields cannot be paired.
func (b *binder) eitherShape(x, y *column) *shape {
	switch {
	case x.shape == nil && y.shape == nil && x.typ.LinesUpWith(y.typ):
		return nil
	case isNull(y.typ):
		return x.shape
	case isNull(x.typ):
		return y.shape
	}
	shapeOf := func(c *column) *shape {
		if c.shape != nil {
			return c.shape
		}
		return typedShape(link{from: c.v}, c.traits)
	}
	first, second := shapeOf(x), shapeOf(y)
	if first != nil && y.typ == nil && second == nil && !b.d.StructsByName && b.d.Name != dialect.Generic {
		// Which of the other's fields has each position is not known.
		return first.through(asIdentity, &vertex{links: []link{{y.v, step{usage: asTransformation}}}}, y.digest)
	}
	return b.pairShapes(first, second)
}

func isNull(typ *datatype.Type) bool { return typ != nil && typ.Literal == datatype.NullLiteral }

// pairing counts the fields of the two values that are being paired, and how deep that has gone.
type pairing struct{ fields, depth int }

func (b *binder) pairShapes(x, y *shape) *shape {
	switch {
	case x == nil || y == nil:
		return nil
	case x.fields == nil || y.fields == nil:
		return b.pairShapes(x.element, y.element).inArray()
	case x.fields.open != nil || y.fields.open != nil:
		return nil
	}
	these, those := x.fields.columns, y.fields.columns
	// Shapes share their parts, so a short text can have more paths than could ever be paired.
	if b.pairing.depth == 0 {
		b.pairing.fields = 0
	}
	if b.pairing.fields += len(these); b.pairing.fields > maxFields {
		return nil
	}
	b.pairing.depth++
	defer func() { b.pairing.depth-- }()
	b.spendColumns(len(these), syntax.Span{})
	alike := slices.EqualFunc(these, those, func(c, other *column) bool { return c.Lower == other.Lower })
	unnamed := func(c *column) bool { return strings.HasPrefix(c.Text, unnamedField) }
	paired := &relation{}
	switch {
	case !alike && b.d.StructsByName && !slices.ContainsFunc(these, unnamed) && !slices.ContainsFunc(those, unnamed):
		for _, c := range these {
			other, _ := y.fields.find(c.label)
			paired.columns = append(paired.columns, b.eitherField(c, other))
		}
		for _, c := range those {
			if first, _ := x.fields.find(c.label); first == nil {
				paired.columns = append(paired.columns, c)
			}
		}
	case alike || len(these) == len(those) && (b.d.Name != dialect.Generic || !slices.ContainsFunc(those, func(c *column) bool { return !unnamed(c) })):
		for i, c := range these {
			paired.columns = append(paired.columns, b.eitherField(c, those[i]))
		}
	default:
		return nil
	}
	return &shape{fields: paired}
}

// eitherField gives the field that is one of two. The second may be nil.
func (b *binder) eitherField(x, y *column) *column {
	if y == nil {
		return x
	}
	either := b.columns.Put(column{label: x.label, traits: computed(x.digest.then(y.digest)), v: b.vertices.New(), referent: x.referent})
	either.typ, either.shape = b.unionType(x.typ, y.typ).Type, b.eitherShape(x, y)
	either.v.copied = true
	b.link(use{into: either.v}, x.v)
	b.link(use{into: either.v}, y.v)
	return either
}

// needField reports a field that a known struct lacks.
func (b *binder) needField(of value, name syntax.Ident) {
	if !of.typ.Is(datatype.Struct) || !of.typ.Certain() || of.typ.Fields == nil || name.Placeholder || b.d.Name == dialect.Generic {
		return
	}
	names := make([]string, len(of.typ.Fields))
	for i, field := range of.typ.Fields {
		if names[i] = field.Name; field.Name == "" || strings.EqualFold(field.Name, name.Text) {
			return
		}
	}
	// ClickHouse has t.1 and t.null. PostgreSQL reads (t).f as f(t), and a row has its table's pseudo-columns.
	lower := strings.ToLower(name.Text)
	if strings.Trim(lower, "0123456789") == "" || lower == "null" || slices.Contains(b.d.Pseudo, lower) ||
		!b.d.DottedFields && (b.rules.Function(lower) != nil || b.Functions.named(lower) != nil) || syntax.HasPlaceholder(lower) {
		return
	}
	owner := "the struct"
	if c := of.column(); c != nil && c.Text != "" {
		owner = c.Text
	}
	d := b.fail(lineage.CodeUnknownColumn, name.Span, name.Text, "%s has no field %q", owner, name.Text)
	if place := of.details().place; place.from != nil {
		d.Message += b.sourceOfStruct(place)
	}
	if nearest := suggest.Nearest(name.Text, names, 1); len(nearest) > 0 {
		d.Hint = "did you mean " + nearest[0] + "?"
	} else {
		const mostListed = 10
		d.Hint = "its fields are " + strings.Join(names[:min(len(names), mostListed)], ", ")
		if len(names) > mostListed {
			d.Hint += " and " + strconv.Itoa(len(names)-mostListed) + " more"
		}
	}
}

// sourceOfStruct names the parent's column that a struct is, or is a field of, if there is just one.
func (b *binder) sourceOfStruct(place link) string {
	edges := b.edgesTo(place.from, func(*doubt) {})
	if len(edges) != 1 || edges[0].Subtype != lineage.Identity {
		return ""
	}
	return strings.TrimSuffix(": it comes from "+b.tables[edges[0].Node].title+"."+edges[0].Column+"."+place.fieldPath(), ".")
}

// traceFields gives the inputs of each field of a column that the statement packs, or nil if some cannot be told.
func (b *binder) traceFields(c *column) []lineage.Field {
	if c.shape == nil {
		return nil
	}
	room := maxFields
	if fields := b.fieldsOf(c.shape, &room); room >= 0 && lineage.FieldsFit(fields, c.typ) {
		return fields
	}
	return nil
}

func (b *binder) fieldsOf(s *shape, room *int) (fields []lineage.Field) {
	for s != nil && s.element != nil {
		s = s.element
	}
	if s == nil || s.fields == nil || s.fields.open != nil {
		return nil
	}
	for _, c := range s.fields.columns {
		if *room--; *room < 0 || b.walker.steps > MaxSteps {
			*room = -1
			return nil
		}
		// The column's own trace has raised the doubts.
		fields = append(fields, lineage.Field{Name: strings.Clone(c.Text), Inputs: b.edgesTo(c.v, func(*doubt) {}), Fields: b.fieldsOf(c.shape, room)})
	}
	return fields
}
