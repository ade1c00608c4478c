package script

import (
	"slices"
	"strings"

	"headwater/resolve/sqlname"
	"headwater/resolve/syntax"
)

// This file plans T-SQL's variables and parameters of a table type. Each is a temporary table, and a call copies one into another.

// passing is a table that a call gives a procedure.
type passing struct {
	call     *syntax.Invoke
	position int
	table    syntax.TableName
}

func nameOfVariable(v *syntax.Variable) syntax.TableName {
	return syntax.TableName{{Span: v.Span, Text: v.Name}}
}

// tableType gives the definition of a declaration's type, or nil if it is not known to be a table's.
func (b *batch) tableType(s *syntax.Assign) *syntax.Create {
	if s.Type == nil || s.Value != nil || len(b.tableTypes) == 0 {
		return nil
	}
	return b.tableTypes[strings.Trim(s.Type.Text[strings.LastIndex(s.Type.Text, ".")+1:], `[]" `)]
}

// declareTable plans the table that a variable is, with the columns of its type if that is known.
func (p *planner) declareTable(s *syntax.Assign) *entry {
	create := &syntax.Create{Span: s.Span, Name: nameOfVariable(s.Variables[0]), Temporary: true}
	if typ := p.tableType(s); typ != nil {
		for _, def := range typ.Columns {
			// The type may be in another file.
			name := syntax.PlacedAt(syntax.TableName{def.Name}, syntax.Span{Start: s.Start, End: s.Start})[0]
			create.Columns = append(create.Columns, syntax.ColumnDef{Name: name, Type: def.Type, Identity: def.Identity || def.Generated != nil})
		}
	}
	t := p.add(create, s.Span)
	p.creates(t, create.Name, true)
	return t.creates
}

// passTables adds a task for each argument that may be a table. It gets its statement once all procedures are known.
func (p *planner) passTables(call *syntax.Invoke) {
	for i, arg := range call.Args {
		if v, ok := arg.Value.(*syntax.Variable); ok && strings.HasPrefix(v.Name, "@") {
			p.add(nil, arg.Value.Range()).passing = &passing{call, i, nameOfVariable(v)}
		}
	}
}

// planPassing makes a task copy its table into the parameter that takes it, if one does.
func (b *batch) planPassing(t *task) {
	call, named := t.passing.call, t.passing.call.Args[t.passing.position].Name.Text
	for _, routine := range b.procedures[ownName(call.Name)] {
		at := t.passing.position
		if named != "" {
			at = slices.IndexFunc(routine.Params, func(param *syntax.Variable) bool { return strings.EqualFold(param.Name, named) })
		}
		if at < 0 || at >= len(routine.Params) || b.tableParams[routine.Params[at]] == nil || !mayName(call.Name, routine.Name) {
			continue
		}
		// No script can write this name, so it hides none of the caller's.
		target := syntax.TableName{{Span: syntax.Span{Start: t.at.Start, End: t.at.Start}, Text: "@ parameter"}}
		t.context.Temps = t.context.Temps.With(sqlname.Of(target[0], b.options.Dialect), b.tableParams[routine.Params[at]])
		t.statement = &syntax.Insert{Span: t.at, Table: target, ByName: true, Query: syntax.StarQuery(&syntax.Table{Span: t.at, Name: t.passing.table})}
		return
	}
}
