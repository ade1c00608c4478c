package resolve

import (
	"regexp"
	"strconv"
	"strings"

	"headwater/lineage"
	"headwater/lineage/datatype"
	"headwater/resolve/dialect"
	"headwater/resolve/sqlname"
	"headwater/resolve/syntax"
	"headwater/resolve/types"
)

// readsDocument matches the functions that are told their columns and read nothing but their arguments.
var readsDocument = regexp.MustCompile(`json|xml|unnest|record|^rows from$`)

// generated is a table function being bound.
type generated struct {
	*syntax.TableFunc
	// arguments are bound one by one, and all is a column made of every one of them.
	arguments []*column
	named     map[string]*column
	all       *column
	out       *relation
	callee
	// columns are the names that the function's always have, and typ is that of one of its rows.
	columns []string
	typ     *datatype.Type
}

func (b *binder) tableFunction(f *syntax.TableFunc, s *scope) *source {
	call := f.Call
	name := []label{sqlname.AnyCase(call.Name)}
	if len(call.Args) > 0 && b.rules.Callee(call.Name).Has(types.ReadsFile) {
		if location, ok := stringLiteral(call.Args[0].Value); ok {
			return b.aliased(b.file(location, f.Span), f.Alias, name)
		}
	}
	reported := len(b.diagnostics)
	g := b.generated(f, s)
	if call.Name == "unnest" && b.d.Unnest == dialect.UnnestValues && len(f.Alias.Columns) == 0 && len(g.arguments) == 1 && !f.Ordinality {
		return b.elements(g.arguments[0], f.Alias.Name, f.Offset)
	}
	if len(call.Qualifier) > 0 && strings.EqualFold(call.Qualifier[len(call.Qualifier)-1].Text, "information_schema") {
		// Such a function tells of the warehouse itself, and reads no table's columns.
		g.addFields((&column{label: sqlname.AnyCase(strings.ToUpper(call.Name)), traits: g.all.traits, v: g.all.v}).fields())
	} else if !b.callDefined(g) && !b.generateColumns(g) {
		// Its arguments may name tables, models or servers rather than columns.
		b.withdrawErrors(reported)
		b.raise(&doubt{f.Span, lineage.CodeDynamicSQL, "what " + strings.ToUpper(call.Name) + " reads and returns is not known"})
	}
	if f.Ordinality && len(f.Alias.Columns) <= len(g.out.columns) {
		g.add(sqlname.AnyCase("ordinality"), g.all).typ = b.construct("ordinality")
	}
	if f.Offset.Text != "" {
		b.addDefined(g, f.Offset, g.all).typ = b.construct("ordinality")
	}
	// A column list says how many columns there are, where nothing else does.
	for len(g.out.columns) < len(f.Alias.Columns) {
		if added := g.add(sqlname.AnyCase(strconv.Itoa(len(g.out.columns))), g.all); f.Ordinality && len(g.out.columns) == len(f.Alias.Columns) {
			added.typ = b.construct("ordinality")
		}
	}
	if g.out.open != nil {
		g.out.open.head = len(g.out.columns)
		if len(f.Alias.Columns) > 0 {
			g.out.open = nil
		}
	}
	src := b.aliased(g.out, f.Alias, name)
	// The alias of a function with one column may name that too.
	if len(src.columns) == 1 && src.columns[0].referent == nil && src.aliased && src.columns[0].Lower == src.name[0].Lower {
		src.columns[0] = src.columns[0].standingFor(src.referent)
	}
	// In Postgres, the row of such a function is the value itself, and no record.
	if len(src.columns) == 1 && len(g.Defined) == 0 && b.d.LoneColumnIsRow {
		src.value = src.columns[0]
	}
	return src
}

// generated binds a table function's arguments, which decide how many rows it gives.
func (b *binder) generated(f *syntax.TableFunc, s *scope) *generated {
	if syntax.HasPlaceholder(f.Call.Name) {
		b.placeholder(syntax.Ident{Text: f.Call.Name})
	}
	g := &generated{TableFunc: f, named: map[string]*column{}, all: &column{v: &vertex{definition: f.Call.Span, computed: true}}}
	u := b.viaFunctionSet(strings.ToUpper(f.Call.Name), f.Span, use{s, g.all.v, asTransformation})
	g.Callee = b.rules.Callee(f.Call.Name)
	if g.Builtin, g.columns = b.rules.InFrom(f.Call.Name); g.Builtin != nil {
		g.Class = g.Builtin.Class
	}
	height := b.stack.height()
	d := word(f.Call.Name).then(b.receiver(f.Call, &g.callee, u))
	for _, arg := range f.Call.Args {
		argument := &column{v: &vertex{definition: f.Call.Span, computed: true}}
		argument.traits = b.operand(arg.Value, use{s, argument.v, asIdentity}).withShape().traits()
		u.link(argument.v)
		d = d.then(argument.digest).thenText(strings.ToLower(arg.Name.Text))
		if arg.Name.Text == "" {
			g.arguments = append(g.arguments, argument)
		} else {
			g.named[strings.ToLower(arg.Name.Text)] = argument
		}
	}
	g.typ = b.callType(f.Call, &g.callee, height, nil)
	// FLATTEN's other arguments, which are named too, have no bearing on types.
	if input := g.named["input"]; input != nil && f.Call.Name == "flatten" {
		g.typ = g.Builtin.Resolve(types.Call{Args: []types.Operand{types.Value(input.typ)}}).Type
	}
	d = d.then(b.steeringClauses(f.Call, u))
	g.all.traits = computed(d)
	g.out = &relation{rows: &vertex{}, rowsDigest: d}
	g.out.rows.link(g.all.v, asJoin)
	return g
}

// add gives the result a column that is worked out from another.
func (g *generated) add(name label, from *column) *column {
	made := &column{label: name, traits: computed(from.digest.thenNumber(uint64(len(g.out.columns)))), v: &vertex{}}
	made.v.link(from.v, asTransformation)
	g.out.columns = append(g.out.columns, made)
	return made
}

// addDefined is add for a column whose name is written.
func (b *binder) addDefined(g *generated, name syntax.Ident, from *column) *column {
	g.add(b.label(name), from)
	last := &g.out.columns[len(g.out.columns)-1]
	*last = b.defineColumn(*last, name)
	return *last
}

// generateColumns reports whether the function is one that headwater knows.
func (b *binder) generateColumns(g *generated) bool {
	call := g.Call
	names := g.columns
	first := g.all
	if len(g.arguments) > 0 {
		first = g.arguments[0]
	}
	switch {
	case len(g.Defined) > 0:
		for _, def := range g.Defined {
			b.addDefined(g, def.Name, g.all).typ = TypeOf(def.Type, b.rules)
		}
		return readsDocument.MatchString(call.Name)
	case call.Name == "unnest":
		b.unnest(g)
		return true
	case call.Name == "stack" && b.dealOut(g):
		return true
	case call.Name == "string_split" && len(call.Args) == 3 && isOne(call.Args[2].Value):
		names = []string{"value", "ordinal"}
	case names != nil:
	case g.Has(types.OneColumn):
		names = []string{b.loneColumnName(g)}
	case spreadFields(call, first) != nil:
		g.addFields(spreadFields(call, first))
		return true
	default:
		names = generatedNames(call, first)
	}
	for _, name := range names {
		g.add(sqlname.AnyCase(name), g.all)
	}
	typeColumns(g.out.columns, g.typ, g.columns != nil)
	if len(names) == 1 && strings.HasPrefix(call.Name, "explode") {
		g.out.columns[0] = elementOf(first, g.out.columns[0].label)
	}
	if g.columns == nil && names != nil {
		g.out.open = possibleEntries(call, first, g.all)
	}
	if names == nil {
		g.addFields((&column{label: sqlname.AnyCase(strings.ToUpper(call.Name)), traits: g.all.traits, v: g.all.v}).fields())
	}
	return names != nil || g.Has(types.Unpacks)
}

func (g *generated) addFields(fields *relation) {
	g.out.columns, g.out.open = append(g.out.columns, fields.columns...), fields.open
}

// loneColumnName names the one column of a function such as GENERATE_SERIES.
func (b *binder) loneColumnName(g *generated) string {
	if b.d.Unnest != dialect.UnnestColumn && g.Alias.Name.Text != "" {
		return g.Alias.Name.Text
	}
	return g.Call.Name
}

// generatedNames gives the columns of Spark's generators, or nil for another function.
func generatedNames(call *syntax.Call, argument *column) []string {
	names := []string{"col"}
	if argument.typ.Is(datatype.Map) {
		names = []string{"key", "value"}
	}
	switch strings.TrimSuffix(call.Name, "_outer") {
	case "explode":
		return names
	case "posexplode":
		return append([]string{"pos"}, names...)
	case "json_tuple":
		names = nil
		for i := 1; i < len(call.Args); i++ {
			names = append(names, "c"+strconv.Itoa(i-1))
		}
		return names
	}
	return nil
}

// dealOut deals the values of STACK(n, ...) out into n rows, and reports whether n is known.
func (b *binder) dealOut(g *generated) bool {
	if len(g.arguments) < 2 {
		return false
	}
	count, ok := g.Call.Args[0].Value.(*syntax.Literal)
	if !ok {
		return false
	}
	rows, err := strconv.Atoi(count.Text)
	values := g.arguments[1:]
	if err != nil || rows < 1 || rows > len(values) {
		return false
	}
	width := (len(values) + rows - 1) / rows
	for i, value := range values {
		if i < width {
			g.add(sqlname.AnyCase("col"+strconv.Itoa(i)), value).typ = value.typ
			continue
		}
		c := g.out.columns[i%width]
		c.v.link(value.v, asTransformation)
		typ := b.unionType(c.typ, value.typ).Type
		c.traits = computed(c.digest.then(value.digest))
		c.typ = typ
	}
	return true
}

// unnest makes a column of each array, or in some dialects one of each field, and two of a map.
func (b *binder) unnest(g *generated) {
	named := len(g.Alias.Columns)
	if g.Ordinality {
		named--
	}
	spreads := b.d.Unnest == dialect.UnnestFields || b.d.Unnest == dialect.UnnestValues
	for _, argument := range g.arguments {
		element := elementOf(argument, sqlname.AnyCase(b.loneColumnName(g)))
		fields := element.fields()
		switch {
		case !spreads || named == len(g.arguments):
			g.out.columns = append(g.out.columns, element)
		case argument.typ.Is(datatype.Map):
			g.add(sqlname.AnyCase("key"), argument).typ = argument.typ.Key
			g.add(sqlname.AnyCase("value"), argument).typ = argument.typ.Element
		case len(fields.columns) > 0 || fields.open != nil && named <= 0:
			g.addFields(fields)
		case fields.open != nil && len(g.arguments) > 1:
			// Which array has the extra columns is not known.
			b.raise(&doubt{g.Span, lineage.CodeGuess, "which of UNNEST's columns come from which argument depends on their types"})
			g.out.columns = nil
			return
		default:
			g.out.columns = append(g.out.columns, element)
		}
	}
}

// elements makes a source of an array whose alias stands for each element in turn, as in BigQuery.
func (b *binder) elements(array *column, alias, offset syntax.Ident) *source {
	name := sqlname.AnyCase("f0_")
	if alias.Text != "" {
		name = b.label(alias)
	}
	g := &generated{out: &relation{rows: &vertex{}, rowsDigest: array.digest.thenText("unnest")}}
	g.out.rows.link(array.v, asJoin)
	g.out.columns = []*column{b.defineColumn(elementOf(array, name), alias)}
	if offset.Text != "" {
		b.addDefined(g, offset, array).typ = b.construct("ordinality")
	}
	return &source{relation: g.out, element: g.out.columns[0], lastResort: alias.Text != ""}
}
