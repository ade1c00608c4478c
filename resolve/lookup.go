package resolve

import (
	"fmt"
	"slices"
	"strings"

	"headwater/lineage"
	"headwater/resolve/dialect"
	"headwater/resolve/sqlname"
	"headwater/resolve/syntax"
)

// lookup finds the column that the front of a dotted name means, and gives the
// parts that are left, which are its fields. The reference is empty where the
// name is no column; if that is an error, it has been reported.
func (b *binder) lookup(parts []syntax.Ident, s *scope) (reference, []syntax.Ident) {
	if b.nameNotes != nil && isCursor(parts[len(parts)-1]) {
		b.noteVisible(parts[:len(parts)-1], s)
		return reference{}, nil
	}
	r, fields := b.findColumn(parts, s)
	// Snowflake's t.$1 is a position, and no name.
	if name := parts[len(parts)-1-len(fields)]; name.Quoted || !strings.HasPrefix(name.Text, "$") {
		b.noteColumnUse(name, r)
	}
	return r, fields
}

func (b *binder) findColumn(parts []syntax.Ident, s *scope) (reference, []syntax.Ident) {
	if len(parts) == 1 {
		return b.bare(parts[0], s, true), nil
	}
	labels := b.labels(parts)
	var lacking *source
	var lacked int
	for in := s; in != nil; in = in.outer {
		if c := in.local(labels[0]); c != nil {
			return reference{column: c}, parts[1:]
		}
		if src, n := in.named(labels[:len(labels)-1]); src != nil {
			src = in.namesakeWith(src, labels[:n], labels[n])
			if r, ok := b.qualified(src, parts[n]); ok {
				if src.open != nil {
					in.owner.noteInferred(labels[n])
				}
				b.noteUse(parts[n-1], src.referent)
				return r, parts[n+1:]
			}
			if lacking == nil {
				lacking, lacked = src, n
			}
		}
		if found, _ := in.listed(in.sources, labels[0]); found.column != nil && b.d.DottedFields {
			return found, parts[1:]
		}
	}
	if lacking != nil {
		b.noteUse(parts[lacked-1], lacking.referent)
		b.unknownColumn(parts[lacked], lacking.title(), lacking.names())
		return reference{}, nil
	}
	return b.unqualified(parts, labels, s)
}

// unqualified handles a dotted name whose front is no table.
func (b *binder) unqualified(parts []syntax.Ident, labels []label, s *scope) (reference, []syntax.Ident) {
	if v := b.variable(parts[0].Text); v != nil {
		return reference{column: v}, parts[1:]
	}
	last := labels[len(labels)-1].Lower
	if last == "nextval" || last == "currval" || b.d.DottedFields && slices.Contains(b.d.Pseudo, labels[0].Lower) || b.inRoutine && (labels[0].Lower == "new" || labels[0].Lower == "old") {
		return reference{}, nil
	}
	for in := s; in != nil && b.d.AliasKeepsName; in = in.outer {
		for _, src := range in.sources {
			if n := len(src.hiddenName); n > 0 && src.hiddenName[n-1].Matches(labels[0]) {
				if r, ok := b.qualified(src, parts[1]); ok {
					return r, parts[2:]
				}
			}
		}
	}
	for in := s; in != nil && !b.d.DottedFields; in = in.outer {
		if at := slices.IndexFunc(in.sources, func(src *source) bool { return src.anyName }); at >= 0 {
			return reference{in.sources[at].infer(labels[len(labels)-1], parts[0].Span), in.sources[at]}, nil
		}
	}
	if (b.d.Packages || b.dialectIsUnknown()) && s.substituted() == nil && b.isOfPackage(parts, s) {
		return reference{}, nil
	}
	if b.d.DottedFields && !b.d.Packages {
		if r := b.bare(parts[0], s, false); r.column != nil {
			return r, parts[1:]
		}
	}
	for in := s; in != nil && len(parts) == 3 && b.d.QualifiesAliases; in = in.outer {
		if src, _ := in.named(labels[1:2]); src != nil {
			return b.findColumn(parts[1:], s)
		}
	}
	if hidden := s.substituted(); hidden != nil {
		b.raise(&doubt{parts[0].Span, lineage.CodeDynamicSQL, fmt.Sprintf("nothing in FROM is named %q, unless %s brings it", parts[0].Text, hidden.title())})
	} else if !b.inRoutine && !b.d.HasFallback(labels[0].Lower) {
		b.fail(lineage.CodeUnknownColumn, parts[0].Span, syntax.Dotted(parts), "unknown column %s: nothing in FROM is named %q", syntax.Dotted(parts), syntax.Dotted(parts[:len(parts)-1]))
	}
	return reference{}, nil
}

// qualified finds a column of one source. It is ok, with no column, for a pseudo-column.
func (b *binder) qualified(src *source, ident syntax.Ident) (reference, bool) {
	name := b.label(ident)
	c, twin := src.find(name)
	if twin != nil {
		return b.ambiguous(ident, reference{c, src}, reference{twin, src}), true
	}
	if c == nil && !ident.Quoted && strings.HasPrefix(ident.Text, "$") {
		c = b.positional(&syntax.Variable{Span: ident.Span, Name: ident.Text}, []*source{src}, b.dialectIsUnknown()).column
	}
	if c == nil {
		c = b.nestedGroup(src, name)
	}
	if c == nil && slices.Contains(b.d.Pseudo, name.Lower) {
		return reference{}, true
	}
	if c == nil {
		c = src.infer(name, ident.Span)
	}
	if c == nil && b.dialectIsUnknown() {
		c = b.unaliasedColumn([]*source{src}, ident).column
	}
	if c == nil && name.Lower != "user" && b.d.HasFallback(name.Lower) {
		return reference{}, true
	}
	return reference{c, src}, c != nil
}

// bare finds what a name with no qualifier means: in each scope from the
// innermost out, first what is known to be there and then what may be.
func (b *binder) bare(ident syntax.Ident, s *scope, must bool) reference {
	name := b.label(ident)
	if r := b.namedValue(name, s); r.column != nil {
		return r
	}
	for in := s; in != nil; in = in.outer {
		if r := b.known(ident, name, in); r.column != nil {
			return r
		}
		if len(in.sources) == 0 && in.outer != nil {
			continue
		}
		if b.isPseudo(name, in) {
			return reference{}
		}
		if v := b.variable(ident.Text); v != nil {
			return reference{column: v}
		}
		if candidates := openCandidates(in.sources, name, ident.Span, false); len(candidates) > 0 {
			in.owner.noteInferred(name)
			return b.orCorrelated(b.oneOf(withCorrelated(candidates, name, in), ident), ident, in)
		}
	}
	for in := s; in != nil; in = in.outer {
		if candidates := openCandidates(in.sources, name, ident.Span, true); len(candidates) > 0 {
			return b.oneOf(candidates, ident)
		}
	}
	if r := b.distantAlias(name, s); r.column != nil || ident.Quoted && b.d.QuotedMayBeString {
		return r
	}
	if !ident.Quoted && b.d.HasFallback(name.Lower) {
		return reference{}
	}
	for in := s; in != nil && b.dialectIsUnknown(); in = in.outer {
		if r := b.unaliasedColumn(in.sources, ident); r.column != nil {
			return r
		}
	}
	// A routine has names that nothing declares, such as FOUND and SQLCODE, but not in a query over tables.
	if must && (!b.inRoutine || len(s.sources) > 0) && !b.isBareCall(ident) {
		b.unknownColumn(ident, "", s.visibleNames())
	}
	return reference{}
}

// distantAlias finds an alias that few dialects let a name reach: a later item's, or an outer query's.
func (b *binder) distantAlias(name label, s *scope) reference {
	if b.d.Aliases.Select == dialect.AliasesFirst && s.owner != nil && s.owner.syntax != nil {
		return b.aliasAfresh(s.owner, name)
	}
	for in := s.outer; in != nil && b.d.SubqueriesSeeAliases; in = in.outer {
		if in.owner != nil && in.owner != s.owner && in.owner.clause == inItems {
			if r := b.alias(in.owner, name); r.column != nil {
				return r
			}
		}
	}
	return reference{}
}

// namedValue binds ClickHouse's WITH expression AS name in the scope that uses it.
func (b *binder) namedValue(name label, s *scope) reference {
	for in := s; in != nil; in = in.outer {
		for _, def := range in.namedValues {
			if strings.EqualFold(def.Name.Text, name.Text) {
				if r := b.inline(def.Value, def.Name, name, s); r.column != nil {
					return r
				}
			}
		}
	}
	return reference{}
}

// inline binds a named expression afresh. Within itself, its name means something else.
func (b *binder) inline(e syntax.Expr, alias syntax.Ident, name label, s *scope) reference {
	if slices.Contains(b.inlining, e) {
		return reference{}
	}
	// Each byte of it is bound again.
	b.spendColumns(min(1+int(e.Range().End-e.Range().Start), MaxColumns), e.Range())
	b.inlining = append(b.inlining, e)
	v := &vertex{}
	made := b.expr(e, use{s, v, asIdentity})
	b.inlining = b.inlining[:len(b.inlining)-1]
	return reference{column: b.define(lineage.ColumnSymbol, &column{label: name, traits: made.traits(), v: v}, alias, e.Range())}
}

// isColumnToo reports whether a keyword such as CURRENT_ROLE is written bare, and a table is known to have a column of that name.
func (b *binder) isColumnToo(e *syntax.Literal, s *scope) bool {
	if !b.d.Niladic[e.Text] && !strings.HasPrefix(e.Text, "current_") || int(e.End-e.Start) != len(e.Text) {
		return false
	}
	found, _ := s.listed(s.sources, sqlname.AnyCase(e.Text))
	return found.column != nil
}

// groupedColumn gives the column of this name that is a key of GROUP BY by itself.
func (sel *selection) groupedColumn(name label) reference {
	for _, group := range sel.groups {
		if r := group.uses[0]; r.source != nil && r.Matches(name) && r.identitySeen() == group.identity {
			return r
		}
	}
	return reference{}
}

// soleOutput gives the one column of the select list that has this name, though a star put it there.
func (sel *selection) soleOutput(name label) (found reference) {
	for _, o := range sel.outputs {
		if o.name.Matches(name) {
			if found.column != nil {
				return reference{}
			}
			found = o.reference
		}
	}
	return found
}

// known finds a name among one scope's locals, aliases, listed columns and tables.
func (b *binder) known(ident syntax.Ident, name label, s *scope) reference {
	if c := s.local(name); c != nil {
		return reference{column: c}
	}
	rule := dialect.NoAliases
	if s.owner != nil && s.owner.scope == s {
		rule = s.owner.aliasRule(b.d.Aliases)
	}
	if rule == dialect.AliasesFirst {
		if s.owner.clause == inHaving && !b.d.HavingIgnoresKeys {
			if r := s.owner.groupedColumn(name); r.column != nil {
				return r
			}
		}
		if r := b.alias(s.owner, name); r.column != nil {
			return r
		}
	}
	var row *source
	if b.d.RowValues || b.d.RowValuesFirst {
		row, _ = s.named([]label{name})
	}
	if row != nil && b.d.RowValuesFirst {
		// A table named `a.b.c` gives no name to its rows.
		if column, _ := row.find(name); column == nil || row.aliased || len(row.name) == 1 {
			return b.wholeRow(row, ident)
		}
	}
	for _, src := range s.sources {
		// An element and its offset outrank the columns of tables.
		if src.element != nil && (b.d.RowValuesFirst || b.dialectIsUnknown()) {
			if c, _ := src.find(name); c != nil {
				return reference{c, src}
			}
		}
	}
	found, rival := s.listed(s.sources, name)
	if rival.column != nil && s.nearest > 0 && rival.source.position >= s.nearest {
		found, rival = s.listed(s.sources[s.nearest:], name)
	}
	if found.column != nil && (rival.column == nil || b.outranks(found, rival, s)) {
		return found
	}
	if rule != dialect.NoAliases && !s.owner.inferred[name.Lower] {
		if r := b.alias(s.owner, name); r.column != nil {
			return b.aliasOverOpen(r, ident, s)
		}
	}
	if rival.column != nil && rule != dialect.NoAliases && s.owner.clause > inWhere && (rule == dialect.AliasesFirst || s.owner.clause == inQualify) {
		if r := s.owner.soleOutput(name); r.column != nil {
			return r
		}
	}
	if rival.column != nil {
		return b.ambiguous(ident, found, rival)
	}
	for _, src := range s.sources {
		if group := b.nestedGroup(src, name); group != nil {
			return reference{group, src}
		}
	}
	if row != nil && b.d.RowValues && (row.aliased || ident.Span == b.rowArgument || !s.hasOpenSource()) {
		return b.wholeRow(row, ident)
	}
	return reference{}
}

// outranks reports whether the dialect takes the first of two columns of one name without complaint.
func (b *binder) outranks(first, second reference, s *scope) bool {
	if b.d.UsingOutranks && first.source.isShadowed(first.label) && !second.source.isShadowed(first.label) {
		return true
	}
	return b.d.JoinPrefersLeft && len(s.sources) == 2 && first.source != second.source
}

// aliasOverOpen marks an alias as a guess where an open table may have a column
// of that name, which would take precedence. After grouping, that would be an error instead.
func (b *binder) aliasOverOpen(alias reference, ident syntax.Ident, s *scope) reference {
	if clause := s.owner.clause; clause != inItems && clause != inWhere || alias.source != nil && alias.Matches(b.label(ident)) {
		return alias
	}
	candidates := openCandidates(s.sources, b.label(ident), ident.Span, false)
	if len(candidates) == 0 || candidates[0].identity == alias.identity {
		return alias
	}
	// Nobody writes "a AS b, b AS a" to get a twice.
	if item := s.owner.item; s.owner.clause == inItems && item.Value.Range() == ident.Span && alias.source != nil && strings.EqualFold(item.Alias.Text, alias.Text) {
		return b.oneOf(candidates, ident)
	}
	guessed := *alias.column
	guessed.traits, guessed.referent = alias.seen(), alias.referent.guessed()
	guessed.typ = nil
	guessed.v = &vertex{doubt: &doubt{ident.Span, lineage.CodeOpenRelation, fmt.Sprintf(
		"%q is taken for the alias, but would be a column of %s if that has one", ident.Text, candidates[0].source.title())}}
	guessed.v.guess(alias.v)
	return reference{column: &guessed}
}

func (b *binder) isPseudo(name label, s *scope) bool {
	if s.owner != nil && s.owner.hierarchical && (name.Lower == "level" || strings.HasPrefix(name.Lower, "connect_by_")) {
		return true
	}
	return slices.Contains(b.d.Pseudo, name.Lower)
}

// ambiguous handles a name that two listed columns have. Where a list cannot be trusted, it is a guess.
func (b *binder) ambiguous(ident syntax.Ident, first, second reference) reference {
	if b.d.UsingPrefersLeft && first.source != second.source && len(second.source.shadowed) > 0 {
		warning := b.report(lineage.Warning, lineage.CodeAmbiguousColumn, ident.Span,
			fmt.Sprintf("both %s and %s have %q; it is taken from the first", first.source.title(), second.source.title(), ident.Text))
		warning.Subject, warning.Cause = ident.Text, "a name that both sides of a USING join have is taken from the left one"
		warning.Hint = "qualify the name: Snowflake refuses it once bundle 2026_04 is on"
		return first
	}
	if b.d.PassesRepeats && first.source == second.source {
		if first.digest != second.digest {
			warning := b.report(lineage.Warning, lineage.CodeAmbiguousColumn, ident.Span,
				fmt.Sprintf("%s has two columns named %q; the first is taken", first.source.title(), ident.Text))
			warning.Subject, warning.Cause = ident.Text, "a subquery has two columns of one name"
			warning.Hint = "leave one of them out with EXCEPT, or give it another name"
		}
		return first
	}
	if first.source.open != nil || second.source.open != nil {
		return b.oneOf([]reference{first, second}, ident)
	}
	if b.dialectIsUnknown() && b.doubtUnderUsing(ident, first, second) {
		return first
	}
	d := b.fail(lineage.CodeAmbiguousColumn, ident.Span, ident.Text, "column %q is ambiguous: %s has two of that name", ident.Text, first.source.title())
	if first.source != second.source {
		d.Message = fmt.Sprintf("column %q is ambiguous: both %s and %s have it", ident.Text, first.source.title(), second.source.title())
		d.Hint = fmt.Sprintf("write %s.%s or %s.%[2]s", first.source.title(), ident.Text, second.source.title())
	}
	either := b.choose([]*column{first.column, second.column}, nil)
	return reference{column: either}
}

func (b *binder) oneOf(candidates []reference, ident syntax.Ident) reference {
	if len(candidates) == 1 {
		return candidates[0]
	}
	const columnsPerGuess = 8
	b.spendColumns(min(len(candidates)*columnsPerGuess, MaxColumns), ident.Span)
	columns, titles := make([]*column, len(candidates)), make([]string, len(candidates))
	for i, r := range candidates {
		columns[i], titles[i] = r.column, r.source.title()
	}
	if !slices.ContainsFunc(columns, func(c *column) bool { return c.v != columns[0].v }) {
		return candidates[0]
	}
	message := fmt.Sprintf("%q may be a column of %s", ident.Text, strings.Join(titles, " or "))
	return reference{column: b.choose(columns, &doubt{ident.Span, lineage.CodeGuess, message})}
}

// wholeRow gives a table's row as one struct.
func (b *binder) wholeRow(src *source, ident syntax.Ident) reference {
	row := &column{label: b.label(ident), v: &vertex{}, referent: src.referent}
	d := word("row")
	for _, c := range src.columns {
		row.v.link(c.v, asTransformation)
		d = d.thenText(c.Lower).then(c.digest)
	}
	if src.open != nil {
		row.v.link(unlisted(src.relation, ident.Span, fmt.Sprintf("%q stands for a whole row", ident.Text)), asTransformation)
	}
	row.traits = computed(d)
	row.shape = &shape{fields: src.relation}
	// An open table may have a column of this name, or be a table of values.
	if src.value != nil {
		row.typ = src.value.typ
	} else if src.open == nil {
		row.typ = b.structType(src.relation, true)
	}
	return reference{row, src}
}
