package types

import (
	"slices"
	"strconv"
	"strings"

	"headwater/lineage/datatype"
)

// Call is what a function or an operator is given.
type Call struct {
	Args []Operand
	// Order is what WITHIN GROUP sorts, if there is such a clause.
	Order *Operand
	// Partial says that there are further arguments, named or spread from a star, which are not among Args.
	Partial bool
}

// namedArguments is how many arguments a result can name, as $1 and so on.
const namedArguments = 6

// binding is what matching a form against a call has found.
type binding struct {
	sizes
	variables [len(variableNames)]variableBinding
	// arguments are as the form takes them, after coercion.
	arguments [namedArguments]Operand
	cost      int
	// coerced says that some argument is not of the type that the form names.
	coerced bool
	// unsure says that the match rests on something unknown, so that a costlier form may be the true one.
	unsure bool
}

type variableBinding struct {
	Operand
	bound      bool
	constraint *pattern
	// nulls counts the uses whose type is nullable.
	uses, nulls int
}

// takes reports whether the form has this number of arguments.
func (f *form) takes(count int, partial bool) bool {
	step := f.repeatTo - f.repeatFrom
	if step == 0 {
		return count <= len(f.params) && (partial || count >= f.required)
	}
	return partial || count >= f.required && (count <= f.repeatFrom || count >= len(f.params)-step && (count-len(f.params))%step == 0)
}

// param gives the pattern for an argument of a call that the form takes.
func (f *form) param(i, count int) *pattern {
	step := f.repeatTo - f.repeatFrom
	switch {
	case step == 0 || i < f.repeatFrom:
		return f.params[i]
	case count-i <= len(f.params)-f.repeatTo:
		return f.params[len(f.params)-(count-i)]
	}
	return f.params[f.repeatFrom+(i-f.repeatFrom)%step]
}

// choose is Resolve, worked out afresh.
func (f *Function) choose(call Call) Verdict {
	r := f.rules
	var chosen *form
	var best binding
	counts, unsure, blamed := false, call.Partial, 0
	for _, candidate := range f.parsed() {
		if !candidate.takes(len(call.Args), call.Partial) || candidate.order != nil && call.Order == nil {
			continue
		}
		counts = true
		var b binding
		if failed := r.bind(candidate, call, &b); failed >= 0 {
			blamed = max(blamed, failed)
			continue
		}
		if b.coerced && candidate.result.maker == makeRefusal {
			continue
		}
		if unsure = unsure || b.unsure; chosen == nil || b.cost < best.cost {
			chosen, best = candidate, b
		}
		if b.cost == 0 || unsure {
			break
		}
	}
	switch {
	case !counts && f.strictness >= counted && !call.Partial:
		return Verdict{Fault: WrongCount}
	case chosen != nil && unsure:
		return Verdict{Type: f.finish(f.agreed(call), call, nil)}
	case chosen == nil || chosen.result.maker == makeRefusal:
		if (chosen != nil || f.strictness == complete) && call.certain() {
			return Verdict{Fault: NoForm, Operand: min(blamed, len(call.Args)-1)}
		}
		return Verdict{}
	}
	verdict := Verdict{Type: f.finish(r.make(chosen.result, &best), call, chosen)}
	for i, arg := range call.Args {
		if arg.literal() != datatype.StringLiteral {
			continue
		}
		if wanted := r.wanted(chosen.param(i, len(call.Args)), arg, &best); r.misread(arg, wanted) && call.certain() {
			return Verdict{Type: verdict.Type, Fault: BadLiteral, Operand: i, Wanted: wanted}
		}
	}
	return verdict
}

func (c Call) certain() bool {
	return !c.Partial && (c.Order == nil || c.Order.Type.Certain()) &&
		!slices.ContainsFunc(c.Args, func(o Operand) bool { return !o.Keyword && !o.Type.Certain() })
}

// wanted gives the type that a parameter turns an operand into.
func (r *Rules) wanted(p *pattern, o Operand, b *binding) *Type {
	if p.variable > 0 {
		return b.variables[p.variable-1].Type
	}
	if p.anything || p.literals&(1<<o.Type.Literal) != 0 || p.hasWord(o) {
		return nil
	}
	as, _, _ := r.coerce(o, &p.has)
	return as
}

// agreed gives the type that every form that might take a call gives.
func (f *Function) agreed(call Call) (typ *Type) {
	if f.constant != nil {
		return f.constant
	}
	for _, candidate := range f.forms {
		var b binding
		if !candidate.takes(len(call.Args), call.Partial) || candidate.order != nil && call.Order == nil ||
			candidate.result.maker == makeRefusal || f.rules.bind(candidate, call, &b) >= 0 {
			continue
		}
		made := f.rules.make(candidate.result, &b)
		if typ != nil {
			made = f.rules.shared(typ, made)
		}
		if typ = made; typ == nil {
			return nil
		}
	}
	return typ
}

// shared gives what is true of both of two types.
func (r *Rules) shared(a, b *Type) *Type {
	switch {
	case a.Equal(b):
		return a
	case a == nil || b == nil || a.Name != b.Name:
		return nil
	case a.Fields == nil || !slices.EqualFunc(a.Fields, b.Fields, func(x, y datatype.Field) bool { return x.Name == y.Name }):
		return r.bases[a.Index].bare
	}
	fields := slices.Clone(a.Fields)
	for i := range fields {
		fields[i].Type = r.shared(a.Fields[i].Type, b.Fields[i].Type)
	}
	return r.StructOf(fields)
}

// finish gives a result the marks of its arguments.
func (f *Function) finish(typ *Type, call Call, chosen *form) *Type {
	isDocumented := call.Order != nil && documented(call.Order.Type) ||
		slices.ContainsFunc(call.Args, func(o Operand) bool { return documented(o.Type) })
	if chosen == nil {
		chosen = f.forms[0]
	}
	return f.rules.marked(f.wrapLike(call.Args, f.rules.TypeAt(typ, InQuery), chosen), false, isDocumented && f.constant == nil)
}

// bind matches a form against a call. It gives the position of the argument that does not fit, or -1.
func (r *Rules) bind(f *form, call Call, b *binding) (failed int) {
	if f.result.maker == makeAllNull {
		call.Args = upToNotNull(call.Args)
	}
	for i, arg := range r.inTurn(call.Args) {
		p := f.param(i, len(call.Args))
		if p.variable > 0 && arg.mayBeNull() {
			b.variables[p.variable-1].nulls++
		}
		arg.Type = unwrap(arg.Type)
		as, ok := r.match(p, arg, b)
		if !ok {
			return i
		}
		if i < namedArguments {
			b.arguments[i] = Operand{Type: as, Text: arg.Text}
		}
	}
	if f.order != nil {
		if _, ok := r.match(f.order, Value(unwrap(call.Order.Type)), b); !ok {
			return len(call.Args)
		}
	}
	for i := range b.variables {
		v := &b.variables[i]
		if call.Partial {
			v.Type = nil
		}
		if v.constraint == nil || v.Type == nil {
			continue
		}
		before := b.cost
		as, ok := r.matchType(v.constraint, v.Operand, b)
		if !ok {
			return 0
		}
		v.Type, b.cost = as, before+(b.cost-before)*v.uses
	}
	return -1
}

// match gives the type that an operand has as this parameter.
func (r *Rules) match(p *pattern, o Operand, b *binding) (as *Type, ok bool) {
	switch {
	case p.variable > 0:
		return o.Type, r.unify(p, o, b)
	case p.lambda && len(p.parts) > 0:
		return r.match(p.parts[len(p.parts)-1], o, b)
	case p.hasWord(o):
		return o.Type, true
	case o.Text == unknownText && o.literal() == datatype.StringLiteral && (p.words != nil || p.text != nil):
		b.unsure = true
		return o.Type, true
	case o.Keyword:
		// A date part is as good as the string that spells it.
		b.cost += literalCost
		return nil, p.anything || slices.ContainsFunc(p.members, func(index uint8) bool { return r.bases[index].bare.Is(datatype.Text) })
	}
	return r.matchType(p, o, b)
}

func (p *pattern) hasWord(o Operand) bool {
	if !o.Keyword && o.literal() != datatype.StringLiteral || o.Text == unknownText {
		return false
	}
	return p.text != nil && p.text.MatchString(o.Text) ||
		slices.ContainsFunc(p.words, func(word string) bool { return strings.EqualFold(word, o.Text) })
}

func (r *Rules) matchType(p *pattern, o Operand, b *binding) (as *Type, ok bool) {
	switch {
	case p.free:
		b.unsure = b.unsure || o.Type == nil || o.Type.Kind == datatype.Foreign
		return o.Type, true
	case p.anything || p.lambda:
		b.cost += anyCost
		return o.Type, true
	case o.Type == nil || o.Type.Kind == datatype.Foreign:
		b.unsure = true
		for _, part := range p.parts {
			r.match(part, Operand{}, b)
		}
		// What is unknown is no constant.
		return nil, len(p.members) > 0
	case o.Type.Literal != datatype.NoLiteral && p.literals&(1<<o.Type.Literal) != 0:
		if len(p.sizes) == 0 {
			return o.Type, true
		}
		value, err := strconv.Atoi(o.Text)
		ok, _ := b.match(p.sizes, []int{value})
		return o.Type, ok && err == nil
	}
	as, cost, ok := r.coerce(o, &p.has)
	if !ok {
		return nil, false
	}
	b.cost, b.coerced = b.cost+cost, b.coerced || cost > 0
	switch {
	case len(p.parts) > 0 && as.Kind == datatype.Struct:
		for i, part := range p.parts {
			var field *Type
			if len(as.Fields) == len(p.parts) {
				field = as.Fields[i].Type
			}
			_, fits := r.match(part, Value(field), b)
			ok = ok && fits
		}
	case len(p.parts) > 0 && as.Kind >= datatype.Array && (as.Element != nil || o.Type.Literal == datatype.NoLiteral):
		if len(p.parts) == 2 {
			_, ok = r.match(p.parts[0], Value(as.Key), b)
		}
		_, fits := r.match(p.parts[len(p.parts)-1], Value(as.Element), b)
		ok = ok && fits
	case len(p.sizes) > 0:
		var unsure bool
		ok, unsure = b.match(p.sizes, as.Sizes)
		b.unsure = b.unsure || unsure
	}
	return as, ok
}

// unify makes a variable the common type of all that it stands for.
func (r *Rules) unify(p *pattern, o Operand, b *binding) bool {
	v := &b.variables[p.variable-1]
	o.Type = r.Widened(o.Type, false)
	if !p.anything {
		v.constraint = p
	} else if v.constraint == nil {
		b.cost += variableCost
	}
	v.uses++
	b.unsure = b.unsure || o.Type == nil || o.Type.Kind == datatype.Foreign
	switch {
	case !v.bound:
		v.Operand, v.bound = o, true
	case v.Type == nil || o.Type == nil:
		v.Type = nil
	default:
		if v.Type.Index != o.Type.Index && !r.yields(v.Operand, o.Type) && !r.yields(o, v.Type) {
			b.cost += coercionCost
		}
		mixed, outcome := r.mix(v.Operand, o, false)
		v.Operand, b.unsure = mixed, b.unsure || mixed.Type == nil
		return outcome == mixable
	}
	return true
}

// make gives the type of a result.
func (r *Rules) make(made *result, b *binding) *Type {
	part := func(i int) *Type { return r.make(made.parts[i], b) }
	switch made.maker {
	case makeFixed:
		return made.fixed
	case makeSized:
		var values [2]int
		unknown := false
		for i, size := range made.sizes {
			values[i] = b.evaluate(size.Expr, &unknown)
		}
		if unknown {
			return made.base.bare
		}
		return r.intern(made.base, datatype.NoLiteral, values[:len(made.sizes)]...)
	case makeVariable:
		return b.variables[made.number].Type
	case makeArgument:
		return b.arguments[made.number].Type
	case makeRead:
		if o := b.arguments[made.parts[0].number]; o.literal() == datatype.StringLiteral {
			return r.readSchema(o.Text)
		}
	case makeArray:
		return r.ArrayOf(part(0))
	case makeMap:
		return r.MapOf(part(0), part(1))
	case makeStruct:
		fields := make([]datatype.Field, len(made.parts))
		for i, name := range made.names {
			fields[i] = datatype.Field{Name: name, Type: part(i)}
		}
		return r.StructOf(fields)
	case makeBare:
		return r.Bare(r.TypeAt(part(0), InQuery))
	case makeMix:
		return r.Common([]Operand{Value(part(0)), Value(part(1))}).Type
	case makeNullable:
		return r.wrap("nullable", r.TypeAt(part(0), InQuery))
	case makeNotNull:
		return unwrap(part(0))
	case makeAnyNull, makeAllNull:
		v := b.variables[made.parts[0].number]
		return r.marked(unwrap(r.TypeAt(v.Type, InQuery)), v.nulls == v.uses || v.nulls > 0 && made.maker == makeAnyNull, false)
	case makePlain, makeLowCardinality:
		return part(0)
	}
	return nil
}

// LambdaParameters gives the types that a function passes to the lambda at a
// position, as far as the call's other arguments tell.
func (f *Function) LambdaParameters(call Call, at int) (types []*Type) {
	if f == nil {
		return nil
	}
	for _, candidate := range f.parsed() {
		if !candidate.takes(len(call.Args), false) {
			continue
		}
		lambda := candidate.param(at, len(call.Args))
		var b binding
		fits := lambda.lambda && len(lambda.parts) > 0
		for i, arg := range call.Args {
			if p := candidate.param(i, len(call.Args)); fits && !p.lambda {
				_, fits = f.rules.match(p, Operand{unwrap(arg.Type), arg.Text, arg.Keyword}, &b)
			}
		}
		if !fits {
			continue
		}
		for _, p := range lambda.parts[:len(lambda.parts)-1] {
			var typ *Type
			if p.variable > 0 {
				typ = f.rules.TypeAt(b.variables[p.variable-1].Type, InTable)
			} else if len(p.members) == 1 {
				typ = f.rules.bases[p.members[0]].bare
			}
			types = append(types, typ)
		}
		break
	}
	return types
}
