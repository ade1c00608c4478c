package resolve

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"headwater/lineage"
	"headwater/resolve/sqlname"
	"headwater/resolve/syntax"
)

// Argument is what a call gives a procedure. It holds no place in the caller's text, as the procedure may be in another.
type Argument struct {
	// Name is empty where its position says which parameter it is for.
	Name string
	// value and rows lead straight to tables' columns.
	value, rows []link
	parents     []Parent
	unsure      bool
}

// Callers is what is known of the calls of a routine.
type Callers struct {
	// Calls holds the arguments of each that is followed, and Unfollowed says that there are others.
	Calls      [][]Argument
	Unfollowed bool
}

// invoke binds the arguments of a procedure's call. A variable that takes a value back is unsure from then on.
func (x *statementBinder) invoke(s *syntax.Invoke) {
	x.inRoutine = true
	var outputs []*syntax.Variable
	for i, arg := range s.Args {
		x.forgetInputs()
		sel := x.newSelection(&scope{}, &vertex{})
		value := x.computedColumn(sel, arg.Value)
		for _, used := range x.usedVariables {
			sel.rows.link(used.rows, asFilter)
		}
		x.narrowChoices()
		passed := Argument{Name: arg.Name.Text, parents: x.parents}
		passed.value, passed.rows = x.flattened(value.v, &passed), x.flattened(sel.rows, &passed)
		x.effect.Arguments = append(x.effect.Arguments, passed)
		if target := x.variableIn(arg.Value); target != nil && x.isOutput(s, i, target) {
			outputs = append(outputs, target)
		}
	}
	x.forgetInputs()
	x.unfollowed(outputs, "comes from "+syntax.Dotted(s.Name)+", and what a procedure gives back is not followed")
}

// forgetInputs starts afresh, so that the next value does not depend on what the last one read.
func (x *statementBinder) forgetInputs() {
	x.usedVariables, x.parents, x.needs = nil, nil, nil
	clear(x.tables)
}

func (b *binder) flattened(v *vertex, of *Argument) (links []link) {
	b.walker.follow(start(v), func(v *vertex, path step) bool {
		of.unsure = of.unsure || v.doubt != nil
		if v.node != "" {
			links = append(links, link{&vertex{node: v.node, name: v.name}, path})
		}
		return true
	})
	return distinctLeaves(links)
}

// distinctLeaves drops the flattened links that repeat another, which would multiply along a chain of calls.
func distinctLeaves(links []link) []link {
	type way struct {
		node, name string
		step
	}
	seen := make(map[way]bool, len(links))
	return slices.Clone(slices.DeleteFunc(links, func(l link) bool {
		w := way{l.from.node, l.from.name, l.step}
		repeats := seen[w]
		seen[w] = true
		return repeats
	}))
}

// needLeaves notes that the statement needs the columns that flattened links lead to.
func (b *binder) needLeaves(links []link, at syntax.Span) {
	for _, l := range links {
		if l.from.name != "" {
			b.need(&column{v: &vertex{copied: true, links: []link{{l.from, step{guess: l.guess}}}}}, at)
		}
	}
}

// variableIn gives the variable that an expression is no more than, or nil.
func (x *statementBinder) variableIn(e syntax.Expr) *syntax.Variable {
	target, _ := e.(*syntax.Variable)
	if name, ok := e.(*syntax.Name); ok && len(name.Parts) == 1 && x.statement.Variables.Find(variableName(name.Parts[0].Text)) != nil {
		target = &syntax.Variable{Span: name.Span, Name: name.Parts[0].Text}
	}
	return target
}

func (x *statementBinder) isOutput(s *syntax.Invoke, position int, target *syntax.Variable) bool {
	if slices.Contains(s.Outputs, position) {
		return true
	}
	if len(x.statement.Procedures) == 0 {
		// There is no other reason to pass a variable that was never set.
		v := x.statement.Variables.Find(variableName(target.Name))
		return v != nil && v.unset && !strings.HasPrefix(target.Name, "@")
	}
	return slices.ContainsFunc(x.statement.Procedures, func(p *syntax.Routine) bool {
		// T-SQL gives a value back only where the call asks for it too.
		at := parameterFor(p, position, s.Args[position].Name.Text)
		return slices.Contains(p.Outputs, at) && !strings.HasPrefix(p.Params[at].Name, "@")
	})
}

func parameterFor(routine *syntax.Routine, position int, name string) int {
	if name == "" {
		return position
	}
	return slices.IndexFunc(routine.Params, func(param *syntax.Variable) bool { return strings.EqualFold(param.Name, name) })
}

// unfollowed gives variables a value whose inputs are not known.
func (x *statementBinder) unfollowed(targets []*syntax.Variable, why string) {
	for _, target := range targets {
		value := &column{traits: computed(word(why)), v: &vertex{doubt: &doubt{target.Span, lineage.CodeDynamicSQL, "the value of " + target.Name + " " + why}}}
		x.setVariable(target, value, &vertex{})
	}
}

// enter declares a routine's parameters, each with what any call gives it. NEW and OLD are rows of the trigger's tables.
func (x *statementBinder) enter(s *syntax.Routine) {
	for i, param := range s.Params {
		x.forgetInputs()
		if len(x.statement.Triggers) > 0 && s.Table == nil && (param.Name == "new" || param.Name == "old") {
			x.setTriggerRow(param)
			continue
		}
		x.setParameter(s, i)
		if f := x.statement.Function; f != nil {
			f.params = append(f.params, x.effect.Variables.Latest().value.v)
		}
		if x.d.AtOperator {
			x.effect.Variables = x.effect.Variables.With(sqlname.AnyCase(strconv.Itoa(i+1)), x.effect.Variables.Latest())
		}
	}
}

func (x *statementBinder) setParameter(s *syntax.Routine, position int) {
	param, callers := s.Params[position], x.statement.Callers
	value, rows := &column{traits: computed(word(strings.ToLower(param.Name))), v: &vertex{}}, &vertex{}
	unsure := callers.Unfollowed
	for _, call := range callers.Calls {
		for i, arg := range call {
			if parameterFor(s, i, arg.Name) != position {
				continue
			}
			value.v.links, rows.links = append(value.v.links, arg.value...), append(rows.links, arg.rows...)
			x.parents, unsure = mergeParents(x.parents, arg.parents), unsure || arg.unsure
		}
	}
	value.v.links, rows.links = distinctLeaves(value.v.links), distinctLeaves(rows.links)
	x.needLeaves(slices.Concat(value.v.links, rows.links), param.Span)
	if unsure {
		message := fmt.Sprintf("not all that the calls of %s give %s is followed", syntax.Dotted(s.Name), param.Name)
		value.v.doubt = &doubt{param.Span, lineage.CodeDynamicSQL, message}
	}
	x.setVariable(param, value, rows)
}

func (x *statementBinder) setTriggerRow(param *syntax.Variable) {
	before := x.effect.Variables
	var ways []*Variables
	for _, table := range x.statement.Triggers {
		x.effect.Variables = before
		x.setRow(param, x.copyOf(syntax.PlacedAt(table, syntax.Span{Start: param.Start, End: param.Start})))
		ways = append(ways, x.effect.Variables)
	}
	x.effect.Variables = EitherWay(ways)
}

// changeNewRow writes to a trigger's table what is assigned to a field of NEW.
func (x *statementBinder) changeNewRow(target *syntax.Variable, value *column) {
	tables := x.statement.Triggers
	if len(tables) == 0 || len(x.edgesTo(value.v, func(*doubt) {})) == 0 {
		return
	}
	for _, table := range tables {
		w := x.writeTo(x.target(syntax.PlacedAt(table, syntax.Span{Start: target.Start, End: target.Start})))
		if c := x.leaves(w.Table, w.Title).findOrInfer(x.label(target.Field), target.Span); c != nil {
			if len(tables) > 1 {
				x.raise(&doubt{target.Span, lineage.CodeGuess, "triggers on several tables share this function, and their rows are not told apart"})
			}
			w.assign(c.label, value, nil)
		}
	}
}
