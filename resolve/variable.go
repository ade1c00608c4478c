package resolve

import (
	"slices"
	"strings"

	"headwater/lineage"
	"headwater/lineage/datatype"
	"headwater/resolve/sqlname"
	"headwater/resolve/syntax"
)

// variable is a script variable's value from one assignment on. It keeps the
// vertices of the statement that set it, which join those of any that uses it.
type variable struct {
	value *column
	// declared is the type that it has whatever it is assigned, if that is known.
	declared *datatype.Type
	// rows, needs and parents are those of the statements that the value came through.
	rows    *vertex
	needs   []need
	parents []Parent
	// unset marks one that is declared, and has had no value yet.
	unset bool
}

// Variables are those that a script has set so far. Nil is none.
type Variables = sqlname.History[variable]

// variableName drops the sigils that only say how a name is being used. T-SQL's @ is part of the name.
func variableName(written string) label {
	return sqlname.AnyCase(strings.ToLower(strings.TrimLeft(written, ":$")))
}

// variable gives a variable's value, or nil if there is no such variable.
func (b *binder) variable(written string) *column {
	x := b.script
	if x == nil || x.statement.Variables == nil {
		return b.givenVariable(written)
	}
	v := x.statement.Variables.Find(variableName(written))
	if v == nil {
		return nil
	}
	if !slices.Contains(x.usedVariables, v) {
		x.usedVariables, b.needs, b.parents = append(x.usedVariables, v), append(b.needs, v.needs...), mergeParents(b.parents, v.parents)
	}
	return v.value
}

// setVariable assigns a value, which with rows is nil where there is none.
func (x *statementBinder) setVariable(target *syntax.Variable, value *column, rows *vertex) {
	name, v := variableName(target.Name), &variable{rows: &vertex{}, unset: value == nil}
	set := x.newSet(lineage.VariableSet, target.Name, target.Span)
	v.value = &column{label: sqlname.AnyCase(target.Name), traits: computed(word(name.Lower)), v: set.newColumn(target.Name)}
	if value != nil && target.Field.Text != "" {
		value = x.fieldSet(target, value)
	}
	if value != nil {
		v.value.traits = value.traits
		v.value.v.link(value.v, asIdentity)
		v.rows.link(rows, asIdentity)
	}
	if target.Partly {
		if before := x.variable(target.Name); before != nil {
			v.value.shape = nil
			v.value.v.link(before.v, asIdentity)
			v.value.digest = v.value.digest.then(before.digest)
		}
	}
	if s, ok := x.statement.Syntax.(*syntax.Assign); ok && s.Type != nil {
		v.declared = TypeOf(s.Type, x.rules)
	} else if before := x.statement.Variables.Find(name); before != nil {
		v.declared = before.declared
	}
	v.value.typ = v.declared
	for _, used := range x.usedVariables {
		v.rows.link(used.rows, asIdentity)
	}
	v.value = x.define(lineage.VariableSymbol, v.value, syntax.Ident{Span: target.Span, Text: target.Name}, syntax.Span{})
	x.narrowChoices()
	v.needs, v.parents = lastingNeeds(x.needs), slices.Clone(x.parents)
	x.effect.Variables = x.effect.Variables.With(name, v)
}

// lastingNeeds keeps one need of each table's column, and those that may lead to one.
func lastingNeeds(needs []need) (kept []need) {
	type target struct {
		node, name string
		copied     *vertex
		// isCopy marks a plain copy of that column, which any other such copy can stand for.
		isCopy, guess, positional bool
	}
	seen := map[target]bool{}
	for _, n := range needs {
		t := target{node: n.v.node, name: n.v.name}
		switch links := n.v.links; {
		case !n.v.copied:
		case n.v.doubt == nil && len(links) == 1 && links[0].from.node != "" && links[0].usage.isDirect():
			t = target{node: links[0].from.node, name: links[0].from.name, isCopy: true, guess: links[0].guess, positional: n.positional}
		default:
			t.copied = n.v
		}
		if !seen[t] && (t.node != "" || n.v.copied) {
			seen[t], kept = true, append(kept, n)
		}
	}
	return kept
}

// setVariables assigns a result's columns by position. One variable for several columns takes the row.
func (x *statementBinder) setVariables(targets []*syntax.Variable, r *relation) {
	if len(targets) == 1 && (len(r.columns) != 1 || r.open != nil) {
		x.setRow(targets[0], r)
		return
	}
	for i, target := range targets {
		if target != nil {
			x.setVariable(target, x.counterpart(r, variableName(target.Name), position{i, len(targets) - i}, target.Span), r.rows)
		}
	}
}

func (x *statementBinder) setRow(target *syntax.Variable, r *relation) {
	row := x.wholeRow(&source{relation: r}, syntax.Ident{Span: target.Span, Text: target.Name})
	x.setVariable(target, row.column, r.rows)
}

func (x *statementBinder) assign(s *syntax.Assign) {
	sel := x.newSelection(&scope{}, &vertex{})
	query, isQuery := s.Value.(*syntax.Subquery)
	switch {
	case s.Value == nil:
		for _, target := range s.Variables {
			x.setVariable(target, nil, nil)
		}
	case s.Row && isQuery && len(s.Variables) == 1:
		x.setRow(s.Variables[0], x.query(query.Query, sel.scope))
	case s.Row && isQuery:
		x.setVariables(s.Variables, x.query(query.Query, sel.scope))
	default:
		// What a script can name besides its own variables is up to the session.
		x.inRoutine = true
		values := x.assignedValues(sel, s.Value, len(s.Variables))
		x.exprs(s.Given, sel.deciding(asFilter))
		values.rows = sel.rows
		x.setVariables(s.Variables, values)
	}
}

func (x *statementBinder) fetch(s *syntax.Fetch) {
	cursor := x.variable(s.Cursor.Name)
	if cursor == nil || cursor.shape == nil || cursor.shape.fields == nil {
		x.raise(&doubt{s.Span, lineage.CodeDynamicSQL, "the query behind this cursor is not known"})
		return
	}
	x.noteUse(syntax.Ident{Span: s.Cursor.Span, Text: s.Cursor.Name}, cursor.referent)
	x.setVariables(s.Variables, cursor.shape.fields)
}

// fieldSet gives the record that an assignment to one of its fields leaves.
func (x *statementBinder) fieldSet(target *syntax.Variable, value *column) *column {
	record, name := x.variable(target.Name), sqlname.AnyCase(target.Field.Text)
	// An earlier target of this same statement may be another of its fields.
	if latest := x.effect.Variables.Find(variableName(target.Name)); latest != nil {
		record = latest.value
	}
	if variableName(target.Name).Lower == "new" {
		x.changeNewRow(target, value)
	}
	return withField(record, name, value)
}

// withField gives a record with one field set. The others are those that it had, if it had a value.
func withField(record *column, name label, value *column) *column {
	made := &column{traits: computed(value.digest.thenText(name.Lower)), v: &vertex{}}
	fields := &relation{}
	made.v.link(value.v, asTransformation)
	if record != nil {
		made.traits = computed(made.digest.then(record.digest))
		made.v.link(record.v, asIdentity)
		*fields = *record.fields()
	}
	fields.columns, fields.index = slices.Clone(fields.columns), nil
	if at := slices.IndexFunc(fields.columns, func(c *column) bool { return c.Matches(name) }); at >= 0 {
		fields.columns[at] = value.named(name)
	} else {
		fields.columns = append(fields.columns, value.named(name))
	}
	made.shape = &shape{fields: fields}
	return made
}
