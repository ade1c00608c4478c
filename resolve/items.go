package resolve

import (
	"regexp"
	"slices"
	"strings"

	"headwater/lineage"
	"headwater/lineage/datatype"
	"headwater/resolve/sqlname"
	"headwater/resolve/syntax"
	"headwater/resolve/types"
)

// output is one column of a select list.
type output struct {
	reference
	name label
	// uses are the columns that a computed one reads.
	uses []reference
	// item is the one that makes it.
	item *syntax.SelectItem
	// star is the star that stands for the column, if one does.
	star syntax.Span
	// aggregated and windowed mark a value worked out from many rows, and constant one that reads no column.
	aggregated, windowed, constant bool
}

func (o output) references() []reference {
	if o.constant || o.uses != nil {
		return o.uses
	}
	return []reference{o.reference}
}

func (sel *selection) add(o output) {
	o.item = sel.item
	sel.outputs = append(sel.outputs, o)
	sel.placed(o.name)
}

// output finds the first column of the select list, as bound so far, that has this name.
func (sel *selection) output(name label) *output {
	if sel.byName == nil {
		sel.byName = make(map[string]int, len(sel.outputs))
	}
	for ; sel.indexed < len(sel.outputs); sel.indexed++ {
		lower := sel.outputs[sel.indexed].name.Lower
		if earlier, taken := sel.byName[lower]; !taken || sel.outputs[earlier].star.End > 0 {
			sel.byName[lower] = sel.indexed
		}
	}
	if at, ok := sel.byName[name.Lower]; ok && sel.outputs[at].name.Matches(name) {
		return &sel.outputs[at]
	}
	return nil
}

// listedOutput gives the item that the column list of the SELECT's own CTE calls by this name.
func (b *binder) listedOutput(sel *selection, name label) *output {
	if !b.d.HavingSeesCTEList || b.cte == nil || b.cte.syntax.Query == nil || b.cte.syntax.Query.Body != syntax.QueryBody(sel.syntax) {
		return nil
	}
	at := slices.IndexFunc(b.cte.syntax.Columns, func(listed syntax.Ident) bool { return b.label(listed).Matches(name) })
	if at < 0 || at >= len(sel.outputs) || len(sel.parts) > 0 && at >= sel.head {
		return nil
	}
	listed := sel.outputs[at]
	listed.column, listed.star = new(*listed.column), syntax.Span{}
	listed.referent = b.local(lineage.ColumnSymbol, b.cte.syntax.Columns[at])
	return &listed
}

// alias finds a select item by its name. Before the list is bound, in ON, it binds the item afresh.
func (b *binder) alias(sel *selection, name label) reference {
	if sel.clause == inFrom {
		return b.aliasAfresh(sel, name)
	}
	o := sel.output(name)
	if o == nil && sel.clause == inHaving {
		o = b.listedOutput(sel, name)
	}
	if o == nil || o.star.End > 0 && o.Matches(name) {
		return reference{}
	}
	// Where single rows are looked at, the name of a value over many must be a column's.
	if (o.aggregated || o.windowed) && (sel.inAggregate || sel.clause == inWhere || sel.clause == inGroupBy) {
		return reference{}
	}
	if o.aggregated {
		sel.aggregates++
	}
	if o.windowed {
		sel.windowed++
	}
	return o.reference
}

func (b *binder) aliasAfresh(sel *selection, name label) reference {
	for _, item := range sel.syntax.Items {
		if strings.EqualFold(item.Alias.Text, name.Text) && b.label(item.Alias).Matches(name) {
			if sel.clause == inFrom && b.needsLaterSource(item.Value, sel.syntax.From, sel.scope) {
				break
			}
			return b.inline(item.Value, item.Alias, name, sel.scope)
		}
	}
	return reference{}
}

// needsLaterSource reports whether an expression names an item of a FROM clause that is not bound yet, or a column of such a function.
func (b *binder) needsLaterSource(e syntax.Expr, from syntax.TableExpr, s *scope) bool {
	var alias syntax.Ident
	var columns []string
	switch from := from.(type) {
	case *syntax.Join:
		return b.needsLaterSource(e, from.Left, s) || b.needsLaterSource(e, from.Right, s)
	case *syntax.Table:
		if alias = from.Alias.Name; alias.Text == "" {
			alias = from.Name[len(from.Name)-1]
		}
	case *syntax.Derived:
		alias = from.Alias.Name
	case *syntax.TableFunc:
		if alias = from.Alias.Name; alias.Text == "" {
			alias.Text = from.Call.Name
		}
		_, columns = b.rules.InFrom(from.Call.Name)
	}
	if bound, _ := s.named([]label{b.label(alias)}); bound != nil {
		return false
	}
	var names func(syntax.Expr) bool
	names = func(e syntax.Expr) bool {
		name, isName := e.(*syntax.Name)
		if !isName {
			return slices.ContainsFunc(syntax.Operands(e), names)
		}
		first := b.label(name.Parts[0])
		if len(name.Parts) > 1 {
			return first.Matches(b.label(alias))
		}
		listed, _ := s.listed(s.sources, first)
		return listed.column == nil && slices.Contains(columns, first.Lower)
	}
	return names(e)
}

func (b *binder) selectList(sel *selection, items []syntax.SelectItem) {
	sel.clause = inItems
	sel.outputs = b.outputs.Take(len(items))[:0]
	unnamed := 0
	for i, item := range items {
		sel.item = &items[i]
		if star, ok := item.Value.(*syntax.Star); ok {
			list := b.expand(star, sel.scope)
			for at, alias := range item.Aliases[:min(len(item.Aliases), len(list.entries))] {
				b.renameEntry(&list.entries[at], alias)
			}
			sel.addStar(list, star.Span)
			if len(sel.outputs) > MaxColumns {
				b.spendColumns(len(sel.outputs), star.Span)
			}
			continue
		}
		if b.passUnlisted(sel, sel.item) {
			continue
		}
		if name, ok := item.Value.(*syntax.Name); ok && item.Alias.Text == "" && name.Parts[len(name.Parts)-1].Placeholder {
			// Unknown text with no alias may be any number of columns.
			b.placeholder(name.Parts[len(name.Parts)-1])
			sel.opened(openPart{relation: unknownRelation()})
			continue
		}
		b.forEachMatch(func() { b.selectItem(sel, item, &unnamed) })
	}
	sel.clause = elsewhere
}

func (b *binder) selectItem(sel *selection, item syntax.SelectItem, unnamed *int) {
	o, v := b.computeItem(sel, item.Value)
	b.needSingleValue(item.Value, v.width())
	if b.expansion.failed() || b.generatorColumns(sel, item, o) {
		return
	}
	switch {
	case b.expansion.active():
		o.name = b.expansion.outputName(item.Alias, b.d)
	case item.Alias.Text != "":
		o.name = b.label(item.Alias)
	default:
		o.name = b.defaultName(item.Value, v, len(sel.outputs), unnamed)
	}
	o.column = b.defineItem(&o, &item)
	if item.Alias.Placeholder {
		sel.opened(openPart{relation: unknownRelation()})
	}
	sel.outputs = b.outputs.Grow(sel.outputs, 1)
	sel.add(o)
}

// computeItem binds an expression as a column of its own.
func (b *binder) computeItem(sel *selection, e syntax.Expr) (output, value) {
	uses, aggregates, windowed, impure := len(b.uses), sel.aggregates, sel.windowed, sel.impure
	made := b.vertices.New()
	v := b.expr(e, use{sel.scope, made, asIdentity})
	o := output{aggregated: sel.aggregates > aggregates, windowed: sel.windowed > windowed}
	plain := v.column() != nil && len(made.links) == 1
	made.definition, made.computed = e.Range(), !plain
	if plain {
		o.reference = b.uses[len(b.uses)-1]
		if b.Detail {
			named := *o.column
			named.v = made
			o.column = &named
		}
		return o, v
	}
	o.column = b.columns.Put(column{traits: v.withShape().traits(), v: made})
	o.typ = b.rules.TypeAt(o.typ, types.InUnion)
	o.uses = b.references.List(b.uses[uses:]...)
	o.constant = len(o.uses) == 0 && !o.aggregated && !o.windowed && (sel.impure == impure || !b.variesByRow(e))
	if sel.impure == impure && !o.constant {
		b.keyNotes.plainValues = append(b.keyNotes.plainValues, plainValue{v.identity(), o.uses})
	}
	return o, v
}

// variesByRow reports whether an expression that reads no column still has several values, as UNNEST and RANDOM do.
func (b *binder) variesByRow(e syntax.Expr) bool {
	if call, ok := e.(*syntax.Call); ok && (b.rules.Callee(call.Name).Is(types.Generator) || randomFunctions.MatchString(call.Name)) {
		return true
	}
	return slices.ContainsFunc(syntax.Operands(e), b.variesByRow)
}

var randomFunctions = regexp.MustCompile(`rand|uuid|guid|^newid$|^nextval$|^seq\d$|^monotonically_increasing_id$`)

// generatorColumns adds the several columns that a generator in a select list makes, and reports whether it did.
func (b *binder) generatorColumns(sel *selection, item syntax.SelectItem, made output) bool {
	names := b.labels(item.Aliases)
	call, isCall := item.Value.(*syntax.Call)
	if len(names) == 0 && (!isCall || !b.rules.Callee(call.Name).Is(types.Generator) || call.Name == "stack" && item.Alias.Text != "") {
		return false
	}
	if isCall && call.Name == "stack" && b.spreadStack(sel, call, item.Aliases) {
		return true
	}
	var entries *openness
	if len(names) == 0 {
		argument := b.firstArgument(call, sel.scope)
		entries = possibleEntries(call, argument, made.column)
		if fields := spreadFields(call, argument); fields != nil {
			list := b.newColumnList()
			list.addRelation(fields.mapped(func(c *column, _ bool) *column {
				if argument.shape != nil {
					return c
				}
				part := *c
				part.v, part.shape = made.v, nil
				return &part
			}), nil, nil)
			sel.addStar(list, call.Span)
			return true
		}
		if item.Alias.Text != "" {
			return false
		}
		for _, name := range generatedNames(call, argument) {
			names = append(names, sqlname.AnyCase(name))
		}
	}
	columns := make([]*column, len(names))
	for i, name := range names {
		columns[i] = &column{traits: computed(made.digest.thenNumber(uint64(i))), v: made.v}
		part := made
		if i < len(item.Aliases) {
			columns[i] = b.defineColumn(columns[i], item.Aliases[i])
		}
		part.name, part.column = name, columns[i]
		sel.add(part)
	}
	typeColumns(columns, made.typ, isCall && strings.HasPrefix(call.Name, "inline"))
	if entries != nil {
		sel.opened(openPart{relation: &relation{open: entries}})
	}
	return len(names) > 0
}

// possibleEntries lets EXPLODE of an unknown type have the columns that a map would give. It is nil for any other call.
func possibleEntries(call *syntax.Call, argument, made *column) *openness {
	if argument.typ != nil || argument.shape != nil || !strings.Contains(call.Name, "explode") {
		return nil
	}
	return &openness{table: strings.ToUpper(call.Name), infer: func(name label, _ syntax.Span) *column {
		if name.Lower != "key" && name.Lower != "value" {
			return nil
		}
		entry := &column{label: name, traits: computed(made.digest.thenText(name.Lower)), v: &vertex{}}
		entry.v.link(made.v, asTransformation)
		return entry
	}}
}

func (b *binder) spreadStack(sel *selection, call *syntax.Call, names []syntax.Ident) bool {
	g := b.generated(&syntax.TableFunc{Span: call.Span, Call: call}, sel.scope)
	if !b.dealOut(g) {
		return false
	}
	for _, c := range b.renamed(g.out, names).columns {
		sel.add(output{reference: reference{column: c}, name: c.label})
	}
	return true
}

// firstArgument gives the type of the first argument of the generator just bound, and its parts where they can be traced.
func (b *binder) firstArgument(call *syntax.Call, s *scope) *column {
	argument := &column{traits: s.owner.generated, v: &vertex{}}
	if len(call.Args) == 0 {
		return argument
	}
	switch e := call.Args[0].Value.(type) {
	case *syntax.Name, *syntax.Struct, *syntax.Array, *syntax.Cast:
		sets := len(b.sets)
		argument.shape = b.expr(e, use{s, argument.v, asIdentity}).withShape().shape()
		b.sets = b.sets[:sets]
	}
	return argument
}

// spreadFields gives the fields that a generator makes into columns, or nil if it makes none.
func spreadFields(call *syntax.Call, argument *column) *relation {
	recursive := slices.ContainsFunc(call.Args, func(arg syntax.Arg) bool { return arg.Name.Text == "recursive" || arg.Name.Text == "max_depth" })
	switch {
	case call.Name == "inline" || call.Name == "inline_outer":
		return elementOf(argument, sqlname.AnyCase(call.Name)).fields()
	case call.Name != "unnest":
		return nil
	case recursive && (argument.typ.Elements() == nil || argument.typ.Element.Kind == datatype.Struct):
		return (&column{label: sqlname.AnyCase("the unnested value"), v: argument.v}).fields()
	case argument.typ != nil && len(argument.typ.Fields) > 0:
		return argument.fields()
	}
	return nil
}

// exclude applies an EXCLUDE that follows the whole select list.
func (b *binder) exclude(sel *selection, names []*syntax.Name) {
	for _, name := range names {
		ident := name.Parts[len(name.Parts)-1]
		gone := b.label(ident)
		before := len(sel.outputs)
		sel.outputs = slices.DeleteFunc(sel.outputs, func(o output) bool {
			if o.name.Matches(gone) {
				b.noteColumnUse(ident, o.reference)
			}
			return o.name.Matches(gone)
		})
		if len(sel.outputs) == before && len(sel.parts) == 0 {
			b.unknownColumn(ident, "the select list", sel.scope.visibleNames())
		}
		for i := range sel.parts {
			sel.parts[i].except = append(sel.parts[i].except, gone)
		}
		b.excepted = append(b.excepted, gone)
	}
	sel.byName, sel.indexed = nil, 0
	sel.head, sel.tail, sel.layout, sel.bodyLayout = len(sel.outputs), 0, 0, 0
	if len(sel.parts) > 0 {
		sel.head = 0
	}
}
