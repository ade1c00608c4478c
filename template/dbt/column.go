package dbt

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"headwater/template"
)

// Column is a column as the adapter describes it.
type Column struct {
	Name string
	// Type is its dtype, or empty if that is not known.
	Type string
	// Length, Precision and Scale are nil where the adapter gives none.
	Length, Precision, Scale *int
	// Repeated marks an array on BigQuery, whose Type is that of its elements.
	Repeated bool
	Fields   []Column
	// Wrapped is ClickHouse's whole type, with the Nullable and LowCardinality that Type lacks.
	Wrapped string
	// Doubtful says that the type may be stale.
	Doubtful bool
}

// column is dbt's Column.
type column struct {
	r    *render
	name template.Value
	Column
	// unknown answers what the description does not.
	unknown template.Unknown
}

func (r *render) newColumns(described []Column, unknown template.Unknown) []template.Value {
	made, columns := make([]column, len(described)), make([]template.Value, len(described), len(described)+1)
	for i, c := range described {
		made[i] = column{r, c.Name, c, unknown}
		columns[i] = &made[i]
	}
	return columns
}

// Repr shows the column in a printed list.
func (c *column) Repr() string { return "<Column " + template.Str(c.name) + ">" }

// Public marks the type: the name of a column may be shown.
func (*column) Public() {}

// TypeName names the type in messages.
func (*column) TypeName() string { return "Column" }

// Equal compares names and types.
func (c *column) Equal(other template.Value) bool {
	o, ok := other.(*column)
	return ok && template.Str(c.name) == template.Str(o.name) && c.traits().dataType(&c.Column) == c.traits().dataType(&o.Column)
}

func (c *column) traits() *columnTraits { return &c.r.env.adapter.column }

// Attr gives a field or a method.
func (c *column) Attr(name string) (template.Value, bool) {
	switch name {
	case "name", "column":
		return c.name, true
	case "quoted":
		return c.r.env.adapter.quoted(template.Str(c.name)), true
	case "data_type", "expanded_data_type", "dtype", "char_size", "numeric_precision", "numeric_scale", "mode", "fields":
		return c.typeField(name), true
	case "flatten", "string_size":
		return returning(c.typeField(name)), true
	case "literal":
		return template.Func(c.literal), true
	case "can_expand_to":
		return template.Func(c.canExpandTo), true
	}
	if families := c.traits().families(name); families != nil {
		return c.isOneOf(families), true
	}
	return columnClass(c.r).Attr(name)
}

// isTyped reports whether the type is known. One that may be stale is a guess.
func (c *column) isTyped() bool {
	return c.Type != "" && (!c.Doubtful || !c.r.supposing(staleTypes, staleCause, template.Range{}))
}

func (c *column) typeField(name string) template.Value {
	if !c.isTyped() {
		return c.unknown
	}
	switch name {
	case "dtype":
		return c.Type
	case "char_size":
		return sizeValue(c.Length)
	case "numeric_precision":
		return sizeValue(c.Precision)
	case "numeric_scale":
		return sizeValue(c.Scale)
	case "string_size":
		return int64(c.traits().sizeOf(&c.Column))
	case "mode":
		if c.Repeated {
			return "REPEATED"
		}
		return "NULLABLE"
	case "fields":
		return template.NewList(c.r.newColumns(c.Fields, c.unknown)...)
	case "flatten":
		return template.NewList(c.r.newColumns(c.flattened(), c.unknown)...)
	}
	if spelt := c.traits().dataType(&c.Column); spelt != "" {
		return spelt
	}
	return c.unknown
}

func sizeValue(size *int) template.Value {
	if size == nil {
		return nil
	}
	return int64(*size)
}

func sizeOf(v template.Value) *int {
	if size, isNumber := v.(int64); isNumber {
		return new(int(size))
	}
	return nil
}

func (c *column) isOneOf(families []string) template.Func {
	return func(s *template.State, _ template.Args) (template.Value, error) {
		if c.Type == "" {
			return c.r.supposing(everyType, s.Cause(c.unknown), s.Range()), nil
		}
		return isAmong(c.Type, families...) == c.isTyped(), nil
	}
}

func (c *column) canExpandTo(_ *template.State, args template.Args) (template.Value, error) {
	p, err := args.Bind("can_expand_to", "other_column")
	if err != nil {
		return nil, err
	}
	other, isColumn := p[0].(*column)
	if !isColumn || !c.isTyped() || !other.isTyped() {
		return c.unknown, nil
	}
	t := c.traits()
	return isAmong(c.Type, t.strings) && isAmong(other.Type, t.strings) && (t.keepsType || t.sizeOf(&other.Column) > t.sizeOf(&c.Column)), nil
}

func (c *column) literal(_ *template.State, args template.Args) (template.Value, error) {
	p, err := args.Bind("literal", "value")
	if err != nil {
		return nil, err
	}
	if c.traits().casts {
		return "cast(" + template.Str(p[0]) + " as " + template.Str(c.typeField("data_type")) + ")", nil
	}
	return template.Str(p[0]) + "::" + template.Str(c.typeField("data_type")), nil
}

// class is a host class: it can be called, and has class methods.
type class struct {
	template.Func
	object
}

func columnClass(r *render) class {
	constructor := func(name, dtype string, read func(c *Column)) template.Func {
		return func(s *template.State, args template.Args) (template.Value, error) {
			p, err := args.Bind("Column", name, dtype, "char_size?", "numeric_precision?", "numeric_scale?", "fields?", "mode?", "comment?")
			if err != nil {
				return nil, err
			}
			c := &column{r: r, name: p[0]}
			if unknown, isUnknown := template.AsUnknown(p[1]); isUnknown {
				c.unknown = unknown
				return c, nil
			}
			c.unknown = s.Unknown(typeCause("a new column"))
			c.Column = Column{Name: template.Str(p[0]), Type: template.Str(p[1]), Length: sizeOf(p[2]), Precision: sizeOf(p[3]), Scale: sizeOf(p[4])}
			if read(&c.Column); given(p[5]) || given(p[6]) {
				// BigQuery's mode and fields are a part of the type.
				c.Type = ""
			}
			return c, nil
		}
	}
	return class{constructor("column", "dtype", func(*Column) {}), object{
		"create":           constructor("name", "label_or_dtype", func(c *Column) { c.Type = r.env.TranslateType(c.Type) }),
		"from_description": constructor("name", "raw_data_type", splitSizes),
		"translate_type":   template.Func(translateType),
		"string_type":      template.Func(stringType),
		"numeric_type":     template.Func(numericType),
	}}
}

// Attr finds a class method. What only some adapter's Column has is unknown.
func (c class) Attr(name string) (template.Value, bool) {
	if value, ok := c.object[name]; ok {
		return value, true
	}
	return unknownIfAmong(columnFieldsOfRun, name)
}

var sizedType = regexp.MustCompile(`^([^(]*?)\s*\((\d+)(?:\s*,\s*(\d+))?\)$`)

// splitSizes takes the length, or the precision and scale, out of a column's type.
func splitSizes(c *Column) {
	match := sizedType.FindStringSubmatch(c.Type)
	if match == nil {
		return
	}
	first, _ := strconv.Atoi(match[2])
	if second, err := strconv.Atoi(match[3]); err == nil {
		c.Type, c.Precision, c.Scale = match[1], &first, &second
	} else {
		c.Type, c.Length = match[1], &first
	}
}

// TranslateType gives the adapter's own name for a type that it has a label for, such as string.
func (e *Environment) TranslateType(label string) string { return e.adapter.translate(label) }

// TranslateType does the same for an adapter of some name.
func TranslateType(adapter, label string) string { return traitsOf(adapter).translate(label) }

func (a adapterTraits) translate(label string) string {
	return cmp.Or(a.types[strings.ToUpper(label)], label)
}

func translateType(s *template.State, args template.Args) (template.Value, error) {
	p, err := args.Bind("translate_type", "dtype")
	if err != nil {
		return nil, err
	}
	if label, isText := p[0].(string); isText {
		return renderOf(s).env.TranslateType(label), nil
	}
	return p[0], nil
}

func stringType(s *template.State, args template.Args) (template.Value, error) {
	p, err := args.Bind("string_type", "size")
	if err != nil {
		return nil, err
	}
	spelling := cmp.Or(renderOf(s).env.adapter.column.stringType, "varchar(%d)")
	return strings.Replace(spelling, "%d", template.Str(p[0]), 1), nil
}

func numericType(_ *template.State, args template.Args) (template.Value, error) {
	p, err := args.Bind("numeric_type", "dtype", "precision", "scale")
	if err != nil {
		return nil, err
	}
	if p[1] == nil || p[2] == nil {
		return p[0], nil
	}
	return template.Str(p[0]) + "(" + template.Str(p[1]) + "," + template.Str(p[2]) + ")", nil
}

// api holds the classes Relation and Column.
type api struct{ r *render }

// Attr finds a class.
func (a api) Attr(name string) (template.Value, bool) {
	switch name {
	case "Column":
		return columnClass(a.r), true
	case "Relation":
		class := partlyKnown{
			"create":                     template.Func(a.r.createRelation),
			"add_ephemeral_prefix":       strict("add_ephemeral_prefix", addEphemeralPrefix),
			"get_default_quote_policy":   returning(a.r.env.quotePolicy(nil).object()),
			"get_default_include_policy": returning(a.r.newRelation(Name{}).included.object()),
		}
		for constant, kind := range relationKinds {
			class[constant] = kind
		}
		return class, true
	}
	return nil, false
}

func addEphemeralPrefix(name template.Value) (template.Value, error) {
	return EphemeralPrefix + template.Str(name), nil
}
