package resolve

import (
	"slices"

	"headwater/lineage"
	"headwater/resolve/sqlname"
	"headwater/resolve/syntax"
)

// create binds a CREATE, and gives the result of its query if it has one.
func (x *statementBinder) create(s *syntax.Create) *relation {
	x.defineTable(s.Name)
	if s.Unfollowed != "" {
		x.raise(&doubt{s.Span, lineage.CodeDynamicSQL, "the rows of " + syntax.Dotted(s.Name) + " come from " + s.Unfollowed + ", which is not followed"})
		x.writeTo(x.statement.Node).defines = true
	}
	if s.Stream {
		defer x.withdrawCode(len(x.diagnostics), lineage.CodeDuplicateColumn)
	}
	if s.Query != nil {
		return x.asTable(x.withTypes(x.declaredAs(x.query(s.Query, &scope{}), s), s.Columns), s.Query)
	}
	x.declareColumns(s.Name, s.Columns)
	return nil
}

// queryStatement binds a query that stands alone. It gives nil if that sets variables, and so makes no node.
func (x *statementBinder) queryStatement(q *syntax.Query) *relation {
	r, first := x.query(q, &scope{}), syntax.FirstSelect(q)
	if variables := syntax.AssignedVariables(first); len(variables) > 0 {
		x.setVariables(variables, r)
		return nil
	}
	if f := x.statement.Function; f != nil {
		r = x.functionResult(f, valueRows(r, q))
	}
	if first != nil && first.Into != nil && len(first.Into.Table) > 0 {
		x.defineTable(first.Into.Table)
		return x.asTable(r, q)
	}
	return r
}

// alter binds an ALTER, and gives the table's columns if it renames the table.
func (x *statementBinder) alter(s *syntax.Alter) *relation {
	if len(s.RenameTo) > 0 {
		x.defineTable(s.RenameTo)
		return x.asTable(x.copyOf(s.Table), &syntax.Query{Body: &syntax.Values{Span: s.Span}})
	}
	if len(s.SwapWith) > 0 {
		for _, pair := range [][2]syntax.TableName{{s.Table, s.SwapWith}, {s.SwapWith, s.Table}} {
			w, from := x.writeTo(x.target(pair[0])), x.copyOf(pair[1])
			w.drawOn(from.rows, from.rowsDigest)
			x.assignByName(w, from, nil, s.Span)
		}
		return nil
	}
	x.labels(s.Drop)
	for _, rename := range s.Rename {
		x.labels([]syntax.Ident{rename.From, rename.To})
		x.defineStored(rename.To)
	}
	x.declareColumns(s.Table, s.Add)
	x.computeColumns(s.Table, s.Rewrite)
	return nil
}

// defineTable records the name of what the statement creates.
func (x *statementBinder) defineTable(name syntax.TableName) {
	x.noteDefinition(x.ofNode(x.statement.Node, ""), name[len(name)-1].Span, x.statement.Syntax.Range())
}

// defineStored records a name that DDL gives a column of the statement's table.
func (x *statementBinder) defineStored(name syntax.Ident) {
	if x.nameNotes == nil {
		return
	}
	if c := x.session.Target(x.statement.Node).Column(x.label(name)); c != nil {
		x.noteDefinition(x.ofNode(x.statement.Node, c.Label.Text), name.Span, syntax.Span{}).DataType = c.Type.String()
	}
}

func (x *statementBinder) declareColumns(table syntax.TableName, defs []syntax.ColumnDef) {
	for _, def := range defs {
		x.defineStored(def.Name)
	}
	x.computeColumns(table, defs)
}

// computeColumns gives the computed ones among a table's columns their edges from its others.
func (x *statementBinder) computeColumns(table syntax.TableName, defs []syntax.ColumnDef) {
	var sel *selection
	for _, def := range defs {
		name := x.label(def.Name)
		if def.Generated == nil {
			continue
		}
		w := x.writeTo(x.statement.Node)
		w.defines = true
		if sel == nil {
			sel = x.newSelection(&scope{}, &vertex{})
			sel.scope.add(&source{relation: x.leavesOf(w.Table, w.Title, def.Name.Span), name: []label{sqlname.Of(table[len(table)-1], x.d)}})
			// An external table's columns are worked out from VALUE, the row as it is in the file.
			sel.scope.outer.locals = []*column{{label: sqlname.AnyCase("value"), v: &vertex{}}}
		}
		w.assign(name, x.computedColumn(sel, def.Generated), nil)
	}
}

// declaredAs applies the column list of a CREATE that also has a query.
func (x *statementBinder) declaredAs(r *relation, s *syntax.Create) *relation {
	names := make([]syntax.Ident, len(s.Columns))
	for i, def := range s.Columns {
		names[i] = def.Name
	}
	var missing []*column
	for _, def := range s.Columns {
		if namesake, _ := r.find(x.label(def.Name)); namesake == nil {
			missing = append(missing, &column{label: x.label(def.Name), v: &vertex{}})
		}
	}
	// A typed list that only repeats some of the query's names, as Hive's partitions do, renames nothing.
	typed := len(s.Columns) > 0 && s.Columns[0].Type != nil
	if !typed || !x.d.CreateAddsColumns && (len(missing) > 0 || len(names) == len(r.columns)) {
		return x.throughSet(r, nil, names)
	}
	wider := *r
	wider.columns, wider.index = slices.Concat(missing, r.columns), nil
	for _, name := range names {
		c := &wider.columns[wider.firstNamed(x.label(name))]
		*c = (*c).standingFor(bothReferents((*c).referent, x.defineColumn(*c, name).referent))
	}
	return &wider
}

func (x *statementBinder) copyOf(name syntax.TableName) *relation {
	return x.wholeOf(x.input(&syntax.Table{Span: x.statement.Syntax.Range(), Name: name}, &scope{}), x.statement.Syntax.Range())
}
