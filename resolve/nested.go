package resolve

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"headwater/lineage/datatype"
	"headwater/resolve/sqlname"
	"headwater/resolve/syntax"
)

// field reads a part of a struct or of JSON. Of a struct made in this
// statement, the links since mark give way to those of that part alone.
func (b *binder) field(of value, name syntax.Ident, u use, mark int, subscript bool) value {
	wanted := sqlname.AnyCase(b.label(name).Text)
	if s := of.shape(); s != nil && s.fields != nil {
		if c := s.fields.findOrInfer(wanted, name.Span); c != nil {
			u.into.links = u.into.links[:mark]
			b.noteField(name, c)
			return b.read(reference{column: c}, u, name.Span)
		}
	}
	b.needField(of, name)
	shown := b.text.shownValue(name.Text, name.Span)
	v := readPart(of, shown, u, mark)
	if shown != name.Text {
		v.digest = v.digest.thenText(name.Text)
	}
	v.typ = b.partType(of.typ, name.Text, subscript)
	return v
}

// readPart goes one step into a value whose parts cannot be traced apart.
func readPart(of value, part string, u use, mark int) value {
	links := u.into.links[mark:]
	for i := range links {
		if links[i].usage.isDirect() {
			links[i].usage = links[i].usage.then(asTransformation)
		}
	}
	whole := of.details()
	if whole.path && part != "" {
		last := &links[len(links)-1]
		last.step = last.into(part)
	}
	v := result(of.digest.thenText(".").thenText(part))
	return v.with(func(d *details) {
		if d.path = whole.path; whole.place.from != nil {
			d.place = link{whole.place.from, whole.place.into(part)}
		}
	})
}

func (b *binder) index(e *syntax.Index, u use) value {
	if text, ok := stringLiteral(e.Keys...); ok {
		mark := len(u.into.links)
		return b.field(b.expr(e.Of, u), syntax.Ident{Span: e.Span, Text: text}, u, mark, true)
	}
	// The keys go first, so that the last link is still the column's.
	mark, uses, height := len(u.into.links), len(b.uses), b.stack.height()
	var keys digest
	for _, key := range e.Keys {
		keys = keys.then(b.operand(key, u.as(asTransformation)).digest)
	}
	fixed := len(b.uses) == uses
	of := b.expr(e.Of, u)
	v := readPart(of, "", u, mark)
	v = v.recomputed(v.digest.then(keys))
	if !fixed {
		v = v.with(func(d *details) { d.place = link{} })
	}
	// A path passes over an array's subscript, but not over one that may choose a field.
	if !of.typ.Is(datatype.Array) && (!fixed || of.typ.Is(datatype.Struct) || of.typ.Is(datatype.Map)) {
		v = v.pathless()
	}
	if v.typ = b.indexType(e, of, height); len(e.Keys) == 1 && fixed && of.shape() != nil {
		v = v.shaped(of.shape().element.through(asTransformation, nil, keys))
	}
	return v
}

// stringLiteral gives the text of a list that is one string.
func stringLiteral(list ...syntax.Expr) (string, bool) {
	if len(list) == 1 {
		if literal, ok := list[0].(*syntax.Literal); ok && literal.Kind == syntax.String {
			return literal.Text, true
		}
	}
	return "", false
}

// jsonAccess binds an operator or function that reads a path within a document, and pushes its operands.
func (b *binder) jsonAccess(name string, document syntax.Expr, path []syntax.Expr, u use) value {
	// The document is bound last, so that the last link is its column's, but is the first operand.
	mark, uses, height := len(u.into.links), len(b.uses), b.stack.height()
	b.push(nil, value{})
	var keys digest
	var parts []string
	for _, e := range path {
		keys = keys.then(b.operand(e, u.as(asTransformation)).digest)
		if text, ok := stringLiteral(e); ok {
			parts = append(parts, b.text.shownValue(strings.TrimPrefix(strings.TrimPrefix(text, "$"), "."), e.Range()))
		}
	}
	fixed := len(b.uses) == uses
	whole := b.expr(document, u).with(func(d *details) { d.path, d.place = d.path && fixed, link{} })
	b.stack.typed[height], b.stack.origins[height] = b.asOperand(document, whole.typ), origin{document, whole.column(), whole.width()}
	v := readPart(whole, strings.Join(parts, "."), u, mark)
	return v.recomputed(v.digest.thenText(name).then(keys))
}

func (b *binder) structValue(e *syntax.Struct, u use) value {
	fields := b.relations.Put(relation{columns: b.columnLists.Take(len(e.Fields))[:0]})
	d := word("struct")
	for i, arg := range e.Fields {
		if star, ok := arg.Value.(*syntax.Star); ok {
			expanded := b.expand(star, u.scope)
			for _, r := range expanded.references() {
				fields.columns = append(fields.columns, r.column)
			}
			if parts := expanded.parts(); len(parts) > 0 {
				fields.open = parts[0].open.like(func(name label, at syntax.Span) *column {
					r, _ := b.inferThrough(parts, name, at)
					return r.column
				})
			}
			d = d.then(b.useList(expanded, star.Span, u).digest)
			continue
		}
		part := b.unlinked(u)
		v := b.expr(arg.Value, part)
		name := sqlname.AnyCase(structFieldName(e, i))
		fields.columns = append(fields.columns, b.defineField(b.columns.Put(column{label: name, traits: v.withShape().traits(), v: part.into}), arg))
		b.link(u.as(asTransformation), part.into)
		d = d.thenText(name.Lower).then(v.digest)
		if unknown, ok := arg.Value.(*syntax.Name); ok && unknown.Parts[0].Placeholder && arg.Name.Text == "" || syntax.HasPlaceholder(name.Text) {
			fields.open = unknownRelation().open
		}
	}
	v := result(d)
	v.typ = b.structLiteralType(e, fields)
	return v.shaped(&shape{fields: fields})
}

// namedStruct reads NAMED_STRUCT('a', x, 'b', y) or STRUCT_PACK(a := x) as the struct that it makes, and gives nil for any other call.
func namedStruct(c *syntax.Call) *syntax.Struct {
	if c.Name == "struct_pack" {
		return &syntax.Struct{Span: c.Span, Fields: c.Args}
	}
	if c.Name != "named_struct" || len(c.Args)%2 != 0 {
		return nil
	}
	made := &syntax.Struct{Span: c.Span}
	for pair := range slices.Chunk(c.Args, 2) {
		name, ok := stringLiteral(pair[0].Value)
		if !ok {
			return nil
		}
		made.Fields = append(made.Fields, syntax.Arg{Name: syntax.Ident{Text: name}, Value: pair[1].Value})
	}
	return made
}

// unnamedField starts the name of a field that has none, as in BigQuery.
const unnamedField = "_field_"

func structFieldName(e *syntax.Struct, i int) string {
	if e.Type != nil && i < len(e.Type.Fields) && e.Type.Fields[i].Name.Text != "" {
		return e.Type.Fields[i].Name.Text
	}
	if name := e.Fields[i].Name.Text; name != "" {
		return name
	}
	if name, ok := lastName(e.Fields[i].Value); ok {
		return name.Text
	}
	return unnamedField + strconv.Itoa(i+1)
}

func (b *binder) arrayValue(e *syntax.Array, u use) value {
	if b.dialectIsUnknown() {
		if v, ok := b.bracketedName(e, u); ok {
			return v
		}
	}
	d, height := word("array"), b.stack.height()
	items := b.itemValues.Take(len(e.Items))
	for i, item := range e.Items {
		items[i] = b.operand(arrayItem(e, item), u.as(asTransformation))
		d = d.then(items[i].digest)
	}
	v := result(d)
	declared := e.Type != nil && e.Type.Element != nil
	if v.typ = b.arrayType(e, height); len(items) > 0 && (!declared || isStructLiteral(e.Items[0])) {
		v = v.shaped(b.eitherItem(items).inArray())
	}
	return v
}

func isStructLiteral(e syntax.Expr) bool {
	switch e.(type) {
	case *syntax.Struct, *syntax.Tuple:
		return true
	}
	return false
}

// arrayItem gives an item as the struct that it is, where the array's type or its first item names the fields.
func arrayItem(array *syntax.Array, item syntax.Expr) syntax.Expr {
	var typ *syntax.Type
	if array.Type != nil {
		typ = array.Type.Element
	}
	_, named := array.Items[0].(*syntax.Struct)
	switch item := item.(type) {
	case *syntax.Struct:
		return &syntax.Struct{Span: item.Span, Fields: item.Fields, Type: cmp.Or(typ, item.Type)}
	case *syntax.Tuple:
		if named || typ != nil {
			made := &syntax.Struct{Span: item.Span, Type: typ}
			for _, field := range item.Items {
				made.Fields = append(made.Fields, syntax.Arg{Value: field})
			}
			return made
		}
	}
	return item
}

// eitherItem gives the shape that is any one of an array's items, if all are structs.
func (b *binder) eitherItem(items []value) *shape {
	either := items[0].withShape().shape()
	for _, item := range items[1:] {
		if either != nil {
			either = b.pairShapes(either, item.withShape().shape())
		}
	}
	return either
}

// inArray gives the shape of an array of such values.
func (s *shape) inArray() *shape {
	if s == nil {
		return nil
	}
	return &shape{element: s}
}

// elementOf gives the column that is each element of an array in turn.
func elementOf(array *column, name label) *column {
	element := &column{label: name, traits: computed(array.digest.thenText("element")), v: &vertex{}}
	element.v.link(array.v, asTransformation)
	if array.typ.Is(datatype.Array) {
		element.typ = array.typ.Element
	}
	if array.shape != nil {
		element.shape = array.shape.element.through(asTransformation, nil, word("element"))
	}
	return element
}

// fields gives a struct's fields as a relation: an open one if its type is not
// known, and an empty one if it is no struct.
func (c *column) fields() *relation {
	if c.shape != nil && c.shape.fields != nil {
		return c.shape.fields
	}
	if !mayHaveAnyField(c.typ) {
		return typedFields(link{from: c.v}, c.traits)
	}
	part := func(name label, _ syntax.Span) *column { return fieldAt(link{from: c.v}, c.traits, name, nil) }
	return &relation{open: &openness{infer: part, layout: c.identity, whole: c.v, table: c.Text}}
}

func mayHaveAnyField(t *datatype.Type) bool {
	return t == nil || t.Kind == datatype.Foreign || t.Kind == datatype.Variant || t.Literal == datatype.NullLiteral ||
		t.Kind == datatype.Struct && t.Fields == nil
}

// fields gives the fields of the element that an unnested array's source stands for.
func (s *source) fields() *relation {
	if s.elementFields == nil {
		s.elementFields = s.element.fields()
	}
	return s.elementFields
}
