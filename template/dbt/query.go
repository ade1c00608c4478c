package dbt

import (
	"errors"
	"slices"

	"headwater/lineage"
	"headwater/lineage/mask"
	"headwater/template"
)

// spineStatement is the statement by which date_spine macros count their rows.
// Any positive count gives the same lineage.
const spineStatement = "get_intervals_between"

// Query is a statement that a template ran.
type Query struct {
	// A report may show only Masks.Apply(SQL).
	SQL   string
	Masks mask.List
	// Range is where the template made the call.
	template.Range
	// Sure says that nothing before it rested on an unknown or a guess.
	Sure bool
}

func (r *render) noteQuery(s *template.State, sql template.Value) {
	r.Queries = append(r.Queries, Query{r.Unlisted.asPlaceholder(template.Str(sql)), template.MasksOf(sql), s.Range(), r.isSure(s)})
}

func runQuery(s *template.State, args template.Args) (template.Value, error) {
	p, err := args.Bind("run_query", "sql")
	if err != nil {
		return nil, err
	}
	r := renderOf(s)
	if r.offline() {
		return template.UndefinedName(unrunQuery), nil
	}
	return r.query(s, p[0]), nil
}

// execute is the adapter's own way to run a statement. It gives a response and a table.
func execute(s *template.State, args template.Args) (template.Value, error) {
	p, err := args.Bind("execute", "sql", "auto_begin?", "fetch?", "limit?", "bindings?", "abridge_sql_log?")
	if err != nil {
		return nil, err
	}
	r := renderOf(s)
	var table template.Value = s.Unknown(queryCause)
	switch {
	case r.offline():
	case template.Truth(p[2]):
		table = r.query(s, p[0])
	default:
		r.noteQuery(s, p[0])
	}
	return template.Tuple{s.Unknown(queryCause), table}, nil
}

func statement(s *template.State, args template.Args) (template.Value, error) {
	p, err := args.Bind("statement", "name?", "fetch_result?", "auto_begin?", "language?", "caller?")
	if err != nil {
		return nil, err
	}
	r := renderOf(s)
	if r.offline() {
		return "", nil
	}
	if !given(p[4]) {
		return nil, errors.New("statement() is used with {% call %}")
	}
	sql, err := s.Call(p[4], template.Args{})
	if err != nil {
		return nil, err
	}
	name := text(p[0])
	var table template.Value = &resultTable{}
	switch {
	case name == spineStatement:
		table = &resultTable{names: []string{"count"}, rows: [][]template.Value{{int64(2)}}}
	case template.Truth(p[1]):
		table = r.query(s, sql)
	default:
		r.noteQuery(s, sql)
	}
	data := table
	if known, ok := table.(*resultTable); ok {
		data = known.data()
	}
	if r.results == nil {
		r.results = map[string]template.Value{}
	}
	r.results[name] = template.NewDict("table", table, "data", data, "response", s.Unknown(queryCause))
	return "", nil
}

func loadResult(s *template.State, args template.Args) (template.Value, error) {
	p, err := args.Bind("load_result", "name")
	if err != nil {
		return nil, err
	}
	return renderOf(s).results[template.Str(p[0])], nil
}

// describing makes a function that gives something of each of a query's columns.
func describing(name string, give func(*template.State, []Column) template.Value) template.DiscreetFunc {
	return func(s *template.State, args template.Args) (template.Value, error) {
		p, err := args.Bind(name, "select_sql?", "select_sql_header?", "sql?")
		if err != nil {
			return nil, err
		}
		r := renderOf(s)
		if r.offline() {
			return template.NewList(), nil
		}
		if !given(p[0]) {
			p[0] = p[2]
		}
		answer := r.ask(p[0])
		if answer.Certainty == Unanswered {
			return s.Unknown(openCause("a query")), nil
		}
		return give(s, answer.Columns), nil
	}
}

// ask puts a query to the warehouse. A column that is named by its expression could give
// away a value from the environment, so such a query has no answer.
func (r *render) ask(sql template.Value) Answer {
	answer := r.run.Warehouse.Query(r.Unlisted.asPlaceholder(template.Str(sql)), &r.Printed)
	if HoldsPrivate(sql) && slices.ContainsFunc(answer.Columns, func(c Column) bool { return !lineage.IsPlainName(c.Name) }) {
		return Answer{}
	}
	return answer
}

func columnsInQuery(s *template.State, args template.Args) (template.Value, error) {
	return describing("get_columns_in_query", func(_ *template.State, columns []Column) template.Value {
		return template.StringList(namesOf(columns))
	})(s, args)
}

func columnSchemaOfQuery(s *template.State, args template.Args) (template.Value, error) {
	return describing("get_column_schema_from_query", func(s *template.State, columns []Column) template.Value {
		var flat []Column
		for _, c := range columns {
			flat = append(flat, c.flattened()...)
		}
		return template.NewList(renderOf(s).newColumns(flat, s.Unknown(typeCause("a query")))...)
	})(s, args)
}

func namesOf(columns []Column) []string {
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = c.Name
	}
	return names
}

// query gives a result as far as it is known. Rows of Unknowns stand in for
// the real ones, so that a value which is only ever a constant costs nothing.
func (r *render) query(s *template.State, sql template.Value) template.Value {
	r.noteQuery(s, sql)
	answer := r.ask(sql)
	table := &resultTable{names: namesOf(answer.Columns), rows: answer.Rows}
	if HoldsPrivate(sql) {
		table.hideConstantsOf(sql)
	}
	table.unknown = s.Unknown(queryCause)
	if r.env.adapter.name == "" {
		table.isUpper = func() bool { return r.supposing(upperNames, targetCause("type"), template.Range{}) }
	}
	switch answer.Certainty {
	case Unanswered:
		return table.unknown
	case Exact:
		table.fillOmitted()
	case AtMost:
		if r.supposing(fewerValues, valuesCause, s.Range()) && len(table.rows) > 0 {
			table.rows = table.rows[:len(table.rows)-1]
		}
	case OneRow, SomeRows:
		if answer.OfSelf && answer.Certainty == OneRow {
			if !r.supposing(noOwnRows, ownRowsCause, s.Range()) {
				table.addUnknownRow(s.Unknown(ownRowsCause))
			}
			break
		}
		if !r.supposing(noRows, queryCause, s.Range()) {
			table.addUnknownRow(s.Unknown(queryCause))
		}
		if answer.Certainty == SomeRows && r.supposing(moreRows, queryCause, s.Range()) {
			table.addUnknownRow(s.Unknown(queryCause))
		}
	}
	return table
}
