package resolve

import (
	"slices"
	"strings"

	"headwater/lineage"
	"headwater/resolve/syntax"
	"headwater/resolve/types"
)

func (b *binder) call(c *syntax.Call, u use) value {
	if syntax.HasPlaceholder(c.Name) {
		b.placeholder(syntax.Ident{Text: c.Name})
	}
	if v, ok := b.nonCall(c, u); ok {
		return v
	}
	outer, mark := u, len(u.into.links)
	u = b.clearingCall(c, u)
	if b.recordsSet(lineage.FunctionSet, false) {
		u = b.viaFunctionSet(strings.ToUpper(c.Name), c.Span, u)
	}
	f, height := &callee{Callee: b.rules.Callee(c.Name)}, b.stack.height()
	if f.Has(types.ReadsPath) && len(c.Args) >= 2 && c.Over == nil {
		v := b.jsonAccess(c.Name, c.Args[0].Value, syntax.ArgumentValues(c.Args[1:]), u)
		b.qualify(c, f)
		v.typ = b.callType(c, f, height, nil)
		return v.pathless()
	}
	if defined := b.Functions.named(c.Name); defined != nil && defined.readsTables {
		u.link(&vertex{doubt: &doubt{c.Span, lineage.CodeDynamicSQL, strings.ToUpper(c.Name) + " reads tables of its own, and its call is not followed"}})
	}
	owner := u.scope.owner
	aggregate := isAggregate(c, f) || c.Filter != nil || c.WithinGroup
	// ANY and SOME are also the quantifiers of a comparison.
	if c.Name == "any" || c.Name == "some" {
		aggregate = owner.syntax != nil && owner.clause == inItems
	}
	if aggregate || c.Over != nil || len(c.Args) == 0 || f.Is(types.Generator) {
		owner.impure++
	}
	collapses := aggregate && c.Over == nil
	wasInAggregate, uses, since := owner.inAggregate, len(b.uses), b.markGroups()
	owner.inAggregate = wasInAggregate || collapses

	d, first := b.arguments(c, f, u, aggregate)
	if aggregate {
		owner.noteAggregate(c, f, u.into.set, b.uses[uses:])
	}
	how := word(c.Name).thenText(c.Modifiers)
	var steering *vertex
	if len(c.OrderBy) > 0 || c.Filter != nil || c.Over != nil {
		steering = b.vertices.New()
		how = how.then(b.steeringClauses(c, use{u.scope, steering, asIdentity}))
		u.link(steering)
	}
	var sorted *types.Operand
	if f.Has(types.OrderedSet) {
		for _, order := range c.OrderBy {
			sorted = new(types.Value(b.expr(order.Value, u.as(asAggregation)).typ))
		}
	}
	if !c.WithinGroup {
		sorted = nil
	} else if sorted == nil {
		sorted = &types.Operand{}
	}
	owner.inAggregate = wasInAggregate
	b.placeCall(c, f, u.scope, since, b.uses[uses:])
	if f.Has(types.Counts) {
		d = d.then(owner.countRows(u))
	}

	v := result(how.then(d))
	if c.Name == "row_number" && c.Over != nil {
		owner.numbered = append(owner.numbered, append(owner.partition, v.identity()))
		b.keyNotes.rowNumbers = append(b.keyNotes.rowNumbers, v.identity())
	}
	if f.Is(types.Generator) && owner.clause == inItems {
		owner.generated = first.traits()
		owner.noteGenerator(outer.into.links[mark:])
	}
	if f.Has(types.Picks|types.Collects) || f.Is(types.Generator) {
		first = first.withShape()
	}
	if f.Has(types.Picks) && len(c.Args) == 2 && first.shape() != nil {
		// What chooses the value chooses each of its parts.
		steering, how = &vertex{links: slices.Clone(u.into.links[f.firstLinks:])}, v.digest
	}
	v.typ = b.callType(c, f, height, sorted)
	return v.shaped(resultShape(c, f, first, steering, how))
}

// isAggregate goes by the number of arguments where a name is also a scalar function's, as SQLite's MAX is.
func isAggregate(c *syntax.Call, f *callee) bool {
	return f.Is(types.Aggregate) && (!f.Is(types.Scalar) || f.Builtin.Aggregates(len(c.Args))) && (!f.Is(types.Window) || c.Over == nil)
}

// nonCall binds what is written as a call but names or builds a value. It is not ok for a true call.
func (b *binder) nonCall(c *syntax.Call, u use) (value, bool) {
	if name, ok := soleName(c); ok && c.Name == "values" && b.script != nil && b.script.proposed != nil {
		if proposed := b.script.proposed.findOrInfer(b.label(name), c.Span); proposed != nil {
			b.noteUse(name, proposed.referent)
			return b.useColumn(reference{column: proposed}, u), true
		}
	}
	if b.d.ParenSubscripts && len(c.Qualifier) == 0 && len(c.Args) == 1 {
		if collection := b.variable(c.Name); collection != nil {
			return b.read(reference{column: collection}, u, c.Span), true
		}
	}
	if c.Name == "struct_extract" && len(c.Args) == 2 && len(c.Qualifier) == 0 {
		if name, ok := stringLiteral(c.Args[1].Value); ok {
			mark := len(u.into.links)
			return b.field(b.expr(c.Args[0].Value, u), syntax.Ident{Span: c.Args[1].Value.Range(), Text: name}, u, mark, true), true
		}
	}
	if reads, hasAttribute := readsDictionary(c.Name); reads && len(c.Args) >= 2 && len(c.Qualifier) == 0 && b.Functions.named(c.Name) == nil {
		return b.dictionaryCall(c, hasAttribute, u), true
	}
	if made := namedStruct(c); made != nil {
		return b.structValue(made, u), true
	}
	if c.Name == "array" && len(c.Args) > 0 && len(c.Qualifier) == 0 {
		return b.arrayValue(&syntax.Array{Span: c.Span, Items: syntax.ArgumentValues(c.Args)}, u), true
	}
	return value{}, false
}

func soleName(c *syntax.Call) (syntax.Ident, bool) {
	if len(c.Args) != 1 {
		return syntax.Ident{}, false
	}
	return lastName(c.Args[0].Value)
}

// arguments binds and pushes a call's arguments, and gives their digest and the first one's value.
func (b *binder) arguments(c *syntax.Call, f *callee, u use, aggregate bool) (d digest, first value) {
	plain := u.as(asTransformation)
	if aggregate {
		plain = u.as(asAggregation)
	}
	if f.Has(types.Counts) && b.OmitCountArgument {
		plain = b.unlinked(u)
	}
	if c.Distinct {
		d = word("distinct")
	}
	height := b.stack.height()
	d = d.then(b.receiver(c, f, plain))
	if b.d.RowValues && len(c.Args) == 1 && takesRows(c.Name) {
		b.rowArgument = c.Args[0].Value.Range()
	}
	for i, arg := range c.Args {
		if star, ok := arg.Value.(*syntax.Star); ok && f.Has(types.Counts) && !c.Distinct && star.Of == nil {
			continue
		}
		place := plain
		if isCondition(c, f, i) {
			place = u.as(asCondition)
		}
		var v value
		if lambda, ok := arg.Value.(*syntax.Lambda); ok {
			v = b.lambda(lambda, b.lambdaTypes(c, f, height, i), place)
		} else {
			v = b.expr(arg.Value, place)
		}
		if b.push(arg.Value, v); i == 0 {
			first, f.firstLinks = v, len(u.into.links)
		}
		d = d.then(v.digest)
		if arg.Name.Text != "" {
			d = d.thenText(strings.ToLower(arg.Name.Text))
		}
	}
	return d, first
}

// takesRows reports whether a table's name is likelier to mean its row than a column, as a function's argument.
func takesRows(function string) bool {
	switch function {
	case "to_json", "to_jsonb", "row_to_json", "json_agg", "jsonb_agg", "json_group_array", "hstore", "array_agg", "list":
		return true
	}
	return false
}

// receiver binds what stands before a function's name: a column if the call is a method's, else a schema.
func (b *binder) receiver(c *syntax.Call, f *callee, u use) digest {
	defer b.qualify(c, f)
	if len(c.Qualifier) == 0 {
		return digest{}
	}
	labels := b.labels(c.Qualifier)
	for in := u.scope; in != nil; in = in.outer {
		found, _ := in.listed(in.sources, labels[0])
		table, _ := in.named(labels[:len(labels)-1])
		open := (b.d.MethodCalls || f.Has(types.Method)) && in.hasOpenSource() && labels[0].Lower != "main" && labels[0].Lower != "pg_catalog"
		if table != nil || b.d.MethodCalls && in.local(labels[0]) != nil || found.column != nil && !b.d.RowValuesFirst || open {
			v := b.name(c.Qualifier, u)
			b.push(nil, v)
			f.method = true
			return v.digest
		}
	}
	return word(strings.ToLower(syntax.Dotted(c.Qualifier)))
}

// isCondition reports whether an argument chooses among the others, as a CASE condition does.
func isCondition(c *syntax.Call, f *callee, i int) bool {
	last := len(c.Args) - 1
	switch {
	case f.Has(types.Conditional):
		return i == 0
	case c.Name == "multiif":
		return i%2 == 0 && i != last
	case c.Name == "decode" && last >= 2:
		return i == 0 || i%2 == 1 && i != last
	}
	// ClickHouse's sumIf(value, condition) and its kin.
	return last > 0 && i == last && f.Is(types.Aggregate) && strings.HasSuffix(c.Name, "if")
}

// steeringClauses binds the clauses that choose and order the values that a function sees.
func (b *binder) steeringClauses(c *syntax.Call, u use) digest {
	var d digest
	d = d.clause("order", b.orders(c.OrderBy, u.as(asSort)))
	filter := b.expr(c.Filter, u.as(asCondition))
	if d = d.clause("filter", filter.digest); !strings.Contains(c.Modifiers, "having") && !strings.Contains(c.Modifiers, syntax.GroupsWithin) {
		b.needCondition(c.Filter, filter)
	}
	if c.Over != nil {
		d = d.thenText("over").then(b.window(c.Over, u.as(asWindow)))
	}
	return d
}

func (b *binder) orders(orders []syntax.Order, u use) digest {
	var d digest
	for _, order := range orders {
		d = d.then(b.expr(order.Value, u).digest).thenText(order.Direction)
	}
	return d
}

// window binds an OVER clause with the named windows that it builds on, and leaves its partition with the owner.
func (b *binder) window(w *syntax.Window, u use) digest {
	owner := u.scope.owner
	var partition []uint64
	var partitions, rest digest
	for range 1 + len(owner.windows()) {
		for _, e := range w.PartitionBy {
			v := b.expr(e, u)
			partitions, partition = partitions.and(v.digest), append(partition, v.identity())
		}
		rest = rest.clause("order", b.orders(w.OrderBy, u))
		if w.Frame != "" {
			rest = rest.and(word(w.Frame).then(b.exprs(w.Bounds, u)))
		}
		if w = b.namedWindow(owner, w.Base); w == nil {
			break
		}
	}
	owner.partition = partition
	owner.windowed++
	return partitions.then(rest)
}

func (b *binder) namedWindow(owner *selection, name syntax.Ident) *syntax.Window {
	if name.Text == "" {
		return nil
	}
	for _, named := range owner.windows() {
		if strings.EqualFold(named.Name.Text, name.Text) {
			return named.Window
		}
	}
	if name.Placeholder {
		b.placeholder(name)
	} else {
		b.fail(lineage.CodeUnknownColumn, name.Span, name.Text, "no WINDOW clause defines %q", name.Text)
	}
	return nil
}

// resultShape gives the parts of a function's result that can be traced one by one.
func resultShape(c *syntax.Call, f *callee, first value, steering *vertex, how digest) *shape {
	by := asTransformation
	if f.Is(types.Aggregate) {
		by = asAggregation
	}
	switch {
	case first.shape() == nil:
	case len(c.Args) == 1 && (c.Name == "unnest" || c.Name == "explode" || c.Name == "explode_outer" || c.Name == "arrayjoin"):
		return first.shape().element.through(by, steering, how)
	case f.Has(types.Collects):
		return first.shape().through(by, steering, how).inArray()
	case f.Has(types.Picks) && len(c.Args) <= 2:
		return first.shape().through(by, steering, how)
	}
	return nil
}
