package syntax

import (
	"slices"
	"strings"

	"headwater/resolve/dialect"
)

// This file reads the table functions that stand for a query, and gives that query.

// addedColumns are what the functions that pass on a whole table put after its columns.
var addedColumns = map[string][]string{
	"appends":          {"_CHANGE_TYPE", "_CHANGE_TIMESTAMP"},
	"changes":          {"_CHANGE_TYPE", "_CHANGE_TIMESTAMP"},
	"table_changes":    {"_change_type", "_commit_version", "_commit_timestamp"},
	"range_sessionize": {"session_range"},
	"view":             nil,
	"dictionary":       nil,
	"query_table":      nil,
}

// remoteDialects are those in which a function's second argument may be written.
var remoteDialects = map[string][]string{
	"external_query": {"postgres", "mysql"},
	"dblink":         {"postgres"},
	"postgres_query": {"postgres"},
	"mysql_query":    {"mysql"},
	"openquery":      {dialect.Generic, "mssql", "oracle"},
}

// queryFunction reads a call in FROM from its parenthesis.
func (p *parser) queryFunction(start int32, name TableName) TableExpr {
	arguments := p.pos
	f := p.tableFunc(start, p.call(start, name))
	if len(name) > 1 || len(f.Call.Args) == 0 {
		return f
	}
	derived := &Derived{Span: f.Span, Alias: f.Alias}
	if added, passes := addedColumns[f.Call.Name]; passes {
		derived.Query = wholeArgument(f.Call, added)
	} else if f.Call.Name == "gap_fill" {
		derived.Query = gapFill(f.Call)
	} else if dialects := remoteDialects[f.Call.Name]; dialects != nil {
		end := p.pos
		p.seek(arguments + 1)
		derived.Query, derived.Remote = p.remoteQuery(dialects)
		p.seek(end)
	}
	if derived.Query == nil {
		return f
	}
	return derived
}

// StringName gives the content of a string as a name.
func StringName(e Expr) (Ident, bool) {
	literal, ok := e.(*Literal)
	if !ok || literal.Kind != String {
		return Ident{}, false
	}
	return Ident{Span: literal.Span, Text: literal.Text, Form: Form{Placeholder: HasPlaceholder(literal.Text)}}, true
}

// tableArgument gives the table or the query that a call is given first, or nil.
func tableArgument(call *Call) TableExpr {
	first := call.Args[0].Value
	if subquery, ok := first.(*Subquery); ok {
		return &Derived{Span: subquery.Span, Query: subquery.Query}
	}
	if name, ok := StringName(first); ok {
		return &Table{Span: name.Span, Name: SplitName(name)}
	}
	return nil
}

func wholeArgument(call *Call, added []string) *Query {
	table := tableArgument(call)
	if table == nil {
		return nil
	}
	s := selectStar(table, call.Span)
	// RANGE_SESSIONIZE names the columns that its own is made of.
	var inputs []Expr
	for _, arg := range call.Args[1:min(len(call.Args), 3)] {
		if call.Name == "range_sessionize" {
			inputs = append(inputs, namedColumns(arg.Value)...)
		}
	}
	for _, name := range added {
		s.Items = append(s.Items, addedItem(name, call.End, inputs...))
	}
	return &Query{Span: call.Span, Body: s}
}

// addedItem is a column that the warehouse adds, and that the text does not name.
func addedItem(name string, at int32, inputs ...Expr) SelectItem {
	span := Span{at, at}
	return SelectItem{Value: &Op{Span: span, Name: "added", Args: inputs}, Alias: Ident{Span: span, Text: name}}
}

// namedColumns gives the columns that a string names, or each string in an array, or the first of each of its tuples.
func namedColumns(e Expr) (names []Expr) {
	switch e := e.(type) {
	case *Array:
		for _, item := range e.Items {
			names = append(names, namedColumns(item)...)
		}
	case *Tuple:
		return namedColumns(&Array{Items: e.Items[:min(len(e.Items), 1)]})
	case *Struct:
		return namedColumns(&Tuple{Items: ArgumentValues(e.Fields)})
	default:
		name, ok := StringName(e)
		if !ok {
			return []Expr{e}
		}
		return []Expr{nameOf(name)}
	}
	return names
}

// gapFill gives BigQuery's GAP_FILL: the time, the partitions, and the values, which are filled in along the time.
func gapFill(call *Call) *Query {
	columns := func(parameter string, position int) []Expr {
		for i, arg := range call.Args {
			if strings.EqualFold(arg.Name.Text, parameter) || arg.Name.Text == "" && i == position {
				return namedColumns(arg.Value)
			}
		}
		return nil
	}
	table, time, values := tableArgument(call), columns("ts_column", 1), columns("value_columns", 4)
	keys := slices.Concat(time, columns("partitioning_columns", 3))
	s := &Select{Span: call.Span, From: table}
	for i, e := range slices.Concat(keys, values) {
		name, ok := e.(*Name)
		if !ok {
			return nil
		}
		if i == 0 || i >= len(keys) {
			e = &Op{Span: name.Span, Name: "added", Args: []Expr{e}}
		}
		s.Items = append(s.Items, SelectItem{Value: e, Alias: Ident{Span: Span{name.End, name.End}, Text: name.Parts[0].Text}})
	}
	if table == nil || time == nil || values == nil {
		return nil
	}
	return &Query{Span: call.Span, Body: s}
}

// remoteQuery reads a connection and the text of a query. It gives nil unless that is one constant string, which can be read.
func (p *parser) remoteQuery(dialects []string) (*Query, *Remote) {
	if p.peek(1) != "," || p.peekToken(2).kind != stringToken || !p.peekAny(3, ",", ")") {
		return nil, nil
	}
	connection := p.takeIdent()
	// One that is written out may hold a password.
	if strings.ContainsAny(connection.Text, "=@") {
		connection.Text = "remote"
	}
	connection.Text, connection.Placeholder = connection.Masked(), false
	text := p.pos + 1
	for _, name := range dialects {
		p.seek(text)
		inner := p.quoted()
		inner.source, inner.script = inner.under(dialect.GrammarOf(name)), &Script{}
		statements := inner.run((*parser).batches)
		if len(statements) != 1 || len(inner.script.Errors) > 0 {
			continue
		}
		if query, ok := statements[0].(*Query); ok {
			p.script.Skipped = append(p.script.Skipped, inner.script.Skipped...)
			return query, &Remote{Connection: connection, Dialect: name}
		}
	}
	return nil, nil
}
