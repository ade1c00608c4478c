package resolve

import (
	"slices"
	"strings"

	"headwater/lineage"
	"headwater/resolve/sqlname"
	"headwater/resolve/syntax"
)

// aliasOfTarget gives the target as the alias that FROM gives its table, where FROM has that table just once.
func aliasOfTarget(from syntax.TableExpr, target *syntax.Table) *syntax.Table {
	namesakes := slices.DeleteFunc(syntax.NamedTables(from), func(table *syntax.Table) bool {
		return !strings.EqualFold(syntax.Dotted(table.Name), syntax.Dotted(target.Name))
	})
	if len(namesakes) != 1 || namesakes[0].Alias.Name.Text == "" || target.Alias.Name.Text != "" {
		return target
	}
	return &syntax.Table{Span: target.Span, Name: syntax.TableName{namesakes[0].Alias.Name}}
}

// qualifiesBy reports whether the statement seems to name a column by the target's own name, as Postgres does in a join of a table to itself.
func (x *statementBinder) qualifiesBy(target *syntax.Table) bool {
	text, name := strings.ToLower(x.written(x.statement.Syntax.Range())), strings.ToLower(x.written(target.Name[len(target.Name)-1].Span))
	return strings.Contains(text, name+".")
}

// changed binds the tables of an UPDATE or DELETE, and gives the sources that it may change.
func (x *statementBinder) changed(sel *selection, targets []syntax.TableExpr, from syntax.TableExpr) ([]*source, digest) {
	// named are the targets that FROM declares: each as FROM calls it, and as it is written.
	var named [][2]*syntax.Table
	var all syntax.TableExpr
	join := func(e syntax.TableExpr) {
		if all == nil {
			all = e
		} else if e != nil {
			all = &syntax.Join{Span: e.Range(), Left: all, Right: e, Kind: syntax.CommaJoin}
		}
	}
	for _, target := range targets {
		table, ok := target.(*syntax.Table)
		if ok && (x.d.TargetMayHaveAlias || x.dialectIsUnknown() && !x.qualifiesBy(table)) {
			table = aliasOfTarget(from, table)
		}
		if ok && syntax.DeclaresTarget(from, table) {
			named = append(named, [2]*syntax.Table{table, target.(*syntax.Table)})
		} else {
			join(target)
		}
	}
	own := all != nil
	join(from)
	rows := x.fromClause(sel, all)

	var sources []*source
	for _, pair := range named {
		src, _ := sel.scope.named(x.labels(pair[0].Name))
		if src == nil {
			continue
		}
		sources = append(sources, src)
		if written := pair[1].Name; pair[0] == pair[1] {
			x.noteUse(written[len(written)-1], src.referent)
		} else if src.rows.node != "" {
			x.noteUse(written[len(written)-1], x.ofNode(src.rows.node, ""))
		}
	}
	if tree := sel.from; own {
		if from != nil {
			tree = tree.left
		}
		sources = append(sources, sel.scope.sources[tree.first:tree.end]...)
	}
	return sources, rows
}

// baseOf gives the one leaf that a vertex passes on unchanged, as the column of a table behind a CTE, or nil.
func (x *statementBinder) baseOf(v *vertex) (leaf *vertex) {
	count := 0
	x.walker.follow(start(v), func(v *vertex, path step) bool {
		if v.node != "" && path.usage == asIdentity && v != leaf {
			leaf, count = v, count+1
		}
		return path.usage == asIdentity
	})
	if count != 1 {
		return nil
	}
	if x.node == "" {
		x.node = leaf.node
	}
	return leaf
}

func (x *statementBinder) update(s *syntax.Update, outer *scope) *relation {
	outer, _ = x.with(s.With, outer)
	set := x.newSet(lineage.UpdateSet, "", s.Span)
	sel := x.newSelection(outer, x.newRows(set))
	targets, rows := x.changed(sel, []syntax.TableExpr{s.Target}, s.From)
	if len(targets) == 0 {
		return &relation{rows: &vertex{}}
	}
	x.baseOf(targets[0].rows)
	where := x.where(sel, s.Where)
	x.noteRows(sel)
	x.assignments(sel, x.withoutTargetName(s), targets, set, rows.then(where))
	return x.returning(sel, s.Output, targets[0])
}

// withoutTargetName gives the SET list without the target's own name before a column, which T-SQL takes though FROM gives that table an alias.
func (x *statementBinder) withoutTargetName(s *syntax.Update) []syntax.Assignment {
	target, ok := s.Target.(*syntax.Table)
	if !ok || !x.d.TargetMayHaveAlias || aliasOfTarget(s.From, target) == target {
		return s.Set
	}
	list := slices.Clone(s.Set)
	for i, assignment := range list {
		name := assignment.Targets[0]
		if last := len(name.Parts) - 1; last > 0 && strings.EqualFold(name.Parts[last-1].Text, target.Name[len(target.Name)-1].Text) {
			list[i].Targets = slices.Concat([]*syntax.Name{{Span: name.Span, Parts: name.Parts[last:]}}, assignment.Targets[1:])
		}
	}
	return list
}

// assignments binds a SET list. Each table that it changes draws on the selection's rows.
func (x *statementBinder) assignments(sel *selection, list []syntax.Assignment, targets []*source, set *resultSet, rows digest) {
	var written []*write
	sel.clause = inSet
	for _, assignment := range list {
		values := x.assignedValues(sel, assignment.Value, len(assignment.Targets))
		for i, name := range assignment.Targets {
			if syntax.IsVariable(name) && len(assignment.Targets) == 1 {
				x.setVariable(&syntax.Variable{Span: name.Span, Name: name.Parts[0].Text}, values.columns[0], sel.rows)
				continue
			}
			leaf := x.assignedColumn(sel, name, targets)
			if leaf == nil {
				continue
			}
			w := x.writeTo(leaf.node)
			w.assign(sqlname.AnyCase(leaf.name), x.counterpart(values, sqlname.AnyCase(leaf.name), position{i, len(assignment.Targets) - i}, name.Span), set)
			if !slices.Contains(written, w) && w.rows != sel.rows {
				written = append(written, w)
				w.drawOn(sel.rows, rows)
			}
		}
	}
}

// assignedValues binds what stands to the right of one or several targets.
func (b *binder) assignedValues(sel *selection, value syntax.Expr, targets int) *relation {
	if targets > 1 {
		switch value := value.(type) {
		case *syntax.Tuple:
			return b.row(sel, value.Items)
		case *syntax.Struct:
			return b.row(sel, syntax.ArgumentValues(value.Fields))
		case *syntax.Subquery:
			r := b.query(value.Query, sel.scope)
			sel.rows.link(r.rows, asFilter)
			return r
		}
	}
	r := b.row(sel, []syntax.Expr{value})
	r.columns = slices.Repeat(r.columns, targets)
	return r
}

// assignedColumn finds the table's column that a SET item's left side names.
func (x *statementBinder) assignedColumn(sel *selection, name *syntax.Name, targets []*source) *vertex {
	parts := name.Parts
	if src, n := sel.scope.named(x.labels(parts[:len(parts)-1])); src != nil {
		x.noteUse(parts[n-1], src.referent)
		targets, parts = []*source{src}, parts[n:]
	}
	hidden := make([]bool, len(targets))
	for i, src := range targets {
		hidden[i], src.hidden = src.hidden, false
	}
	r := x.sideColumn(sel.scope, targets, parts[0])
	for i, src := range targets {
		src.hidden = hidden[i]
	}
	if r.column == nil {
		return nil
	}
	x.noteUse(parts[0], r.referent)
	leaf := x.baseOf(r.v)
	if leaf == nil {
		x.raise(&doubt{name.Span, lineage.CodeGuess, "which table's column " + syntax.Dotted(name.Parts) + " is cannot be told"})
	}
	return leaf
}

func (x *statementBinder) delete(s *syntax.Delete, outer *scope) *relation {
	outer, _ = x.with(s.With, outer)
	sel := x.newSelection(outer, &vertex{})
	tables := make([]syntax.TableExpr, len(s.Targets))
	for i, table := range s.Targets {
		tables[i] = table
	}
	targets, rows := x.changed(sel, tables, s.From)
	var writes []*write
	for _, src := range targets {
		if leaf := x.baseOf(src.rows); leaf != nil {
			writes = append(writes, x.writeTo(leaf.node))
		} else {
			x.raise(&doubt{s.Span, lineage.CodeGuess, "which table this DELETE changes cannot be told"})
		}
	}
	where := x.where(sel, s.Where)
	x.noteRows(sel)
	for _, w := range writes {
		w.drawOn(sel.rows, word("delete").then(rows).then(where))
	}
	if len(targets) == 0 {
		return &relation{rows: &vertex{}}
	}
	return x.returning(sel, s.Output, targets[0])
}

func (x *statementBinder) merge(s *syntax.Merge, outer *scope) *relation {
	outer, _ = x.with(s.With, outer)
	sel := x.newSelection(outer, &vertex{})
	join := &syntax.Join{Span: s.Source.Range(), Left: s.Target, Right: s.Source, Kind: mergeJoinKind(s), On: s.On, Using: s.Using}
	rows := x.fromClause(sel, join)
	x.noteRows(sel)
	target, sources := sel.scope.sources[0], sel.scope.sources[1:]
	leaf := x.baseOf(target.rows)
	if leaf == nil {
		x.raise(&doubt{s.Target.Span, lineage.CodeGuess, "which table this MERGE writes cannot be told"})
		return &relation{rows: &vertex{}}
	}
	w := x.writeTo(leaf.node)
	w.drawOn(sel.rows, rows)
	for _, when := range s.Whens {
		// A branch for unmatched rows sees only the side that they are on.
		target.hidden = when.Action == syntax.MergeInsert
		for _, src := range sources {
			src.hidden = when.BySource
		}
		x.mergeBranch(w, sel, when)
	}
	for _, src := range sel.scope.sources {
		src.hidden = false
	}
	return x.returning(sel, s.Output, target)
}

// mergeJoinKind is the join of target to source that a MERGE amounts to.
func mergeJoinKind(s *syntax.Merge) syntax.JoinKind {
	inserts := slices.ContainsFunc(s.Whens, func(when syntax.MergeWhen) bool { return when.Action == syntax.MergeInsert })
	bySource := slices.ContainsFunc(s.Whens, func(when syntax.MergeWhen) bool { return when.BySource })
	switch {
	case inserts && bySource:
		return syntax.FullJoin
	case inserts:
		return syntax.RightJoin
	case bySource:
		return syntax.LeftJoin
	}
	return syntax.InnerJoin
}

func (x *statementBinder) mergeBranch(w *write, joined *selection, when syntax.MergeWhen) {
	var set *resultSet
	switch when.Action {
	case syntax.MergeUpdate:
		set = x.newSet(lineage.MergeUpdateSet, "", when.Span)
	case syntax.MergeInsert:
		set = x.newSet(lineage.MergeInsertSet, "", when.Span)
	}
	sel := x.newSelection(joined.scope.outer, x.newRows(set))
	sel.scope.sources, sel.scope.shared, sel.from = joined.scope.sources, joined.scope.shared, joined.from.right
	sel.rows.link(joined.rows, asIdentity)
	w.drawOn(sel.rows, x.exprs(when.Conditions, sel.deciding(asFilter)).thenNumber(uint64(when.Action)))
	switch {
	case when.Action == syntax.MergeDelete || when.Action == syntax.MergeNothing:
	case when.ByName:
		star := &syntax.Star{Span: when.Span}
		for _, name := range when.Except {
			star.Except = append(star.Except, &syntax.Name{Span: name.Span, Parts: []syntax.Ident{name}})
		}
		// What is left out is a column of the target, which the source need not have.
		reported := len(x.diagnostics)
		from := x.starOver(sel, star)
		x.withdrawErrors(reported)
		x.assignByName(w, from, set, when.Span)
	case when.ByPosition:
		x.assignByPosition(w, when.Columns, nil, x.wholeOf(sel, when.Span), set, when.Span)
	case when.Action == syntax.MergeUpdate:
		x.assignments(sel, when.Set, sel.scope.sources[:1], set, digest{})
	case len(when.Values) > 0:
		x.assignByPosition(w, when.Columns, nil, x.row(sel, when.Values), set, when.Span)
	}
}
