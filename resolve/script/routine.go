package script

import (
	"slices"
	"strings"

	"headwater/resolve"
	"headwater/resolve/syntax"
)

// function is a table function that a script defines. Result is nil unless one query gives its rows.
type function struct {
	resolve.Function
	result *task
}

func ownName(name syntax.TableName) string { return strings.ToLower(name[len(name)-1].Text) }

// body plans the statements of a routine.
func (p *planner) body(s *syntax.Routine) {
	outside, enclosing := p.next, p.routine
	p.routine = syntax.Dotted(s.Name)
	entry := p.add(s, s.Span)
	entry.enclosing, entry.routine, p.next.routine = outside.routine, entry, entry
	p.assigns(entry)
	if s.Instead {
		p.intercept(s.Table)
	}
	for _, param := range s.TableParams {
		p.tableParams[param.Variables[0]] = p.declareTable(param).Entry
	}
	queries := len(p.queries)
	p.statements(s.Body)
	p.next, p.routine = outside, enclosing
	if !s.GivesTable {
		if len(s.Name) > 0 {
			p.procedures[ownName(s.Name)] = append(p.procedures[ownName(s.Name)], s)
		}
		return
	}
	f := &function{Function: resolve.Function{Syntax: s}}
	p.functions[ownName(s.Name)] = append(p.functions[ownName(s.Name)], f)
	// A table that a query passes is not followed into the function.
	if len(p.queries) != queries+1 || s.TableParams != nil {
		return
	}
	for _, t := range slices.Backward(entry.series.tasks) {
		if t.creates == p.queries[queries] {
			f.result, t.function, entry.function = t, &f.Function, &f.Function
			return
		}
	}
}

// attach notes the table that a trigger runs its function for.
func (p *planner) attach(s *syntax.Trigger) {
	if s.Instead {
		p.intercept(s.Table)
	}
	name := ownName(s.Function)
	if !slices.ContainsFunc(p.triggers[name], func(table syntax.TableName) bool {
		return strings.EqualFold(syntax.Dotted(table), syntax.Dotted(s.Table))
	}) {
		p.triggers[name] = append(p.triggers[name], s.Table)
	}
}

// intercept notes a view whose trigger or rule does the writing in its place.
func (p *planner) intercept(view syntax.TableName) {
	if len(view) > 0 {
		p.intercepted[ownName(view)] = true
	}
}

// triggerTables gives those whose rows the task's routine is run for.
func (x *execution) triggerTables() []syntax.TableName {
	if x.task.routine == nil {
		return nil
	}
	switch s := x.task.routine.statement.(*syntax.Routine); {
	case s.Table != nil:
		return []syntax.TableName{s.Table}
	case len(s.Name) > 0:
		return x.triggers[ownName(s.Name)]
	}
	return nil
}

// mayName reports whether a call's name may mean a routine with the same last part.
func mayName(called, routine syntax.TableName) bool {
	return len(called) < 2 || len(routine) < 2 || ownName(called[:len(called)-1]) == ownName(routine[:len(routine)-1])
}

func (x *execution) proceduresFor(s *syntax.Invoke) []*syntax.Routine {
	return slices.DeleteFunc(slices.Clone(x.procedures[ownName(s.Name)]), func(r *syntax.Routine) bool { return !mayName(s.Name, r.Name) })
}

// enter gives a routine's parameters what its calls pass, which are run first.
func (x *execution) enter(s *syntax.Routine) {
	t := x.task
	if len(s.Name) == 0 || s.GivesTable || len(s.Params) == 0 {
		x.bind()
		return
	}
	name := ownName(s.Name)
	// What an expression passes to a function is not followed into the tables that the function writes.
	unfollowed := t.changes && x.called[name]
	if outside := t.variables; len(x.calls[name]) > 0 {
		// A call may need a table that the body makes, which must then make do without the arguments.
		x.callers = resolve.Callers{Unfollowed: true}
		t.variables = x.binder.Bind(x.statement(), x).Variables
		x.callers = x.runCalls(s)
		t.variables = outside
	}
	x.callers.Unfollowed = x.callers.Unfollowed || unfollowed
	x.bind()
}

func (x *execution) runCalls(s *syntax.Routine) (callers resolve.Callers) {
	for _, call := range x.calls[ownName(s.Name)] {
		if !mayName(call.statement.(*syntax.Invoke).Name, s.Name) {
			continue
		}
		if !call.started && !slices.ContainsFunc(x.running, call.waitsFor) {
			x.run(call)
		}
		callers.Calls, callers.Unfollowed = append(callers.Calls, call.arguments), callers.Unfollowed || !call.done
	}
	return callers
}

// waitsFor reports whether the task's variables may come from another.
func (t *task) waitsFor(other *task) bool {
	if !other.sets || other.series != t.series || other.number > t.number {
		return false
	}
	for routine := t.routine; routine != nil; routine = routine.enclosing {
		if routine == other.routine {
			return true
		}
	}
	return other.routine == nil
}

// Function gives the one function of the scan that a call can mean, once its result is known.
func (x *execution) Function(call *syntax.Call) (*resolve.Function, *resolve.Table) {
	var found *function
	for _, f := range x.functions[call.Name] {
		schema, asked := f.Syntax.Name[:len(f.Syntax.Name)-1], call.Qualifier
		if len(schema) > 0 && len(asked) > 0 && ownName(schema) != ownName(asked) {
			continue
		}
		if found != nil || f.result == nil {
			return nil, nil
		}
		found = f
	}
	if found == nil {
		return nil, nil
	}
	if x.run(found.result); !found.result.done {
		return nil, nil
	}
	return &found.Function, found.result.creates.table()
}
