package syntax

import "cmp"

// pipe applies one operator of BigQuery's and Spark's pipe syntax to the query
// before it, and gives the plain query that means the same.
func (p *parser) pipe(input *Query) *Query {
	p.link()
	p.next()
	start := p.start()
	if p.startsSetOperator(0) {
		op, columns := p.setOperator()
		op.Branches = append([]QueryBody{input}, commaList(p, p.queryTerm)...)
		op.Span = p.span(input.Start)
		return &Query{Span: op.Span, Body: keepColumns(&op, columns)}
	}
	s := openSelect(input)
	query := &Query{Body: s}
	switch {
	case p.atAny("order", "limit", "offset"):
		p.queryClauses(query)
	case p.word == "select":
		where := s.Where
		s = p.selectCore(start, s.From)
		s.Where, query.Body = where, s
	case p.startsJoin(0), p.atTableOperator():
		if s.Where != nil && !p.startsJoin(0) {
			*s = *selectStar(&Derived{Span: s.Span, Query: &Query{Span: s.Span, Body: new(*s)}}, s.Span)
		}
		s.From = p.joins(s.From)
	case p.word == "tablesample":
		p.sample()
	default:
		p.pipeClause(start, s)
	}
	s.Span, s.Piped = p.span(input.Start), true
	query.Span = s.Span
	return query
}

// pipeWith reads CTEs that stand between two operators, and gives them after those that the whole query has so far.
func (p *parser) pipeWith(earlier *With) *With {
	p.advance(2)
	with := cmp.Or(earlier, &With{})
	with.Recursive = p.accept("recursive") || with.Recursive
	for more := true; more; more = p.accept(",") && p.word != "|>" {
		with.CTEs = append(with.CTEs, p.cte())
	}
	return with
}

// openSelect gives a star over the query's rows. It is the query's own SELECT
// if that is no more than FROM and WHERE, so that its tables' aliases live on.
func openSelect(query *Query) *Select {
	from := &Derived{Span: query.Span, Query: query}
	s, ok := query.Body.(*Select)
	if !ok || s.From == nil || len(s.Items) == 0 {
		return selectStar(from, query.Span)
	}
	star, ok := s.Items[0].Value.(*Star)
	if !ok || star.Of != nil {
		return selectStar(from, query.Span)
	}
	changed := star.Except != nil || star.Replace != nil || star.Rename != nil
	plain := len(s.Items) == 1 && !changed &&
		!s.Distinct && s.GroupBy == nil && s.Qualify == nil && query.With == nil && query.OrderBy == nil && query.Limit == nil
	if plain {
		return s
	}
	_, joined := s.From.(*Join)
	if earlier, ok := s.From.(*Derived); s.Piped && (changed || joined || ok && earlier.KeepsAliases) {
		from.KeepsAliases = true
		return selectStar(from, query.Span)
	}
	if alias := aliasOf(s.From); alias != nil {
		from.Alias.Name = alias.Name
	}
	if table, ok := s.From.(*Table); ok && from.Alias.Name.Text == "" {
		from.Alias.Name = table.Name[len(table.Name)-1]
	}
	return selectStar(from, query.Span)
}

// pipeClause reads an operator that fills in one part of s, which selects a star.
func (p *parser) pipeClause(start int32, s *Select) {
	star := s.Items[0].Value.(*Star)
	switch {
	case p.accept("where"):
		if condition := p.condition(); s.Where == nil {
			s.Where = condition
		} else {
			s.Where = p.flatOp(start, "and", s.Where, condition)
		}
	case p.acceptAny("extend", "window"):
		s.Items = append(s.Items, p.selectItems()...)
		p.selectClauses(start, s)
	case p.accept("set"):
		star.Replace = commaList(p, func() SelectItem {
			name := p.ident()
			p.expect("=")
			return SelectItem{Alias: name, Value: p.expr()}
		})
	case p.accept("drop"):
		star.Except = commaList(p, p.columnName)
	case p.accept("rename"):
		star.Rename = commaList(p, p.rename)
	case p.accept("distinct"):
		s.Distinct = true
	case p.word == "as":
		inner := &Query{Span: s.Span, Body: new(*s)}
		*s = *selectStar(&Derived{Span: s.Span, Query: inner, Alias: Alias{Name: p.alias()}}, s.Span)
	case p.accept("aggregate"):
		p.pipeAggregate(s)
	case p.accept("call"):
		input := Arg{Value: &Subquery{Span: s.Span, Query: &Query{Span: s.Span, Body: new(*s)}}}
		call := p.call(start, p.tableName())
		call.Args = append([]Arg{input}, call.Args...)
		*s = *selectStar(p.tableFunc(start, call), s.Span)
	default:
		p.expected("a pipe operator")
	}
}

// pipeAggregate reads AGGREGATE, whose grouping keys come first in its result.
func (p *parser) pipeAggregate(s *Select) {
	item := func() SelectItem {
		item := SelectItem{Value: p.expr()}
		if !orderWords[p.word] && !p.atAll("group", "and") {
			item.Alias = p.alias()
		}
		p.direction()
		return item
	}
	var keys, aggregates []SelectItem
	if p.word != "group" {
		aggregates = commaList(p, item)
	}
	if p.accept("group") {
		p.acceptAll("and", "order")
		p.expect("by")
		keys = commaList(p, item)
	}
	for _, key := range keys {
		s.GroupBy = append(s.GroupBy, key.Value)
	}
	s.Items = keys
	s.Items = append(s.Items, aggregates...)
}
