package resolve

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"headwater/lineage"
	"headwater/resolve/sqlname"
	"headwater/resolve/syntax"
)

// arrangement tracks where the open parts of a list of columns lie.
type arrangement struct {
	parts []openPart
	// head and tail count the listed columns before the first open part and after the last.
	head, tail int
	// layout sums up the list so far, and bodyLayout the same without the tail, whose names do not bear on any position.
	layout, bodyLayout uint64
}

// openPart is the unlisted columns of one relation under a star.
type openPart struct {
	*relation
	source *source
	except []label
	star   syntax.Span
}

func (a *arrangement) placed(name label) {
	if len(a.parts) == 0 {
		a.head++
	}
	a.tail++
	a.layout = lineage.Mix(a.layout, hashText(name.Lower))
}

func (a *arrangement) opened(part openPart) {
	a.parts, a.tail = append(a.parts, part), 0
	a.layout = lineage.Mix(a.layout, part.open.layout)
	for _, name := range part.except {
		a.layout = lineage.Mix(a.layout, hashText(name.Lower))
	}
	a.bodyLayout = a.layout
}

func (a *arrangement) openness(infer func(label, syntax.Span) *column) *openness {
	o := &openness{infer: infer, head: a.head, tail: a.tail, layout: lineage.Mix(a.bodyLayout, uint64(a.tail)), table: a.parts[0].open.table}
	if len(a.parts) == 1 {
		o.whole = a.parts[0].open.whole
	}
	if len(a.parts) == 1 && a.head+a.tail == a.parts[0].open.head+a.parts[0].open.tail && len(a.parts[0].except) == 0 {
		o.layout = a.parts[0].open.layout
	}
	return o
}

// columnList is what a star stands for: listed columns, with open parts among them.
type columnList struct {
	entries []listEntry
	memory  *arena
}

func (a *arena) newColumnList() *columnList { return &columnList{memory: a} }

// listEntry is a column or, if part is set, an open part.
type listEntry struct {
	reference
	name label
	// loose marks a column of an open relation whose place in it is not known.
	loose bool
	part  *openPart
}

// addRelation lists a relation's columns. Substitute, if not nil, may give another in place of one, or none.
func (l *columnList) addRelation(r *relation, src *source, substitute func(*column) reference) {
	head, tail := r.placedColumns()
	l.entries = l.memory.listEntries.Grow(l.entries, len(r.columns)+1)
	for i, c := range r.columns {
		if r.open != nil && i == head {
			l.addOpen(r, src)
		}
		ref := reference{c, src}
		if substitute != nil {
			ref = substitute(c)
		}
		if ref.column != nil {
			l.entries = append(l.entries, listEntry{reference: ref, name: c.label, loose: i >= head && len(r.columns)-i > tail})
		}
	}
	if r.open != nil && head >= len(r.columns) {
		l.addOpen(r, src)
	}
}

func (l *columnList) addOpen(r *relation, src *source) {
	l.entries = append(l.entries, listEntry{part: &openPart{relation: r, source: src}})
}

// addLoose lists a column that was one of an open part's, right after that part.
func (l *columnList) addLoose(r reference, name label) {
	at := slices.IndexFunc(l.entries, func(e listEntry) bool { return e.part != nil })
	l.entries = slices.Insert(l.entries, at+1, listEntry{reference: r, name: name, loose: true})
}

func (l *columnList) parts() (parts []openPart) {
	for _, e := range l.entries {
		if e.part != nil {
			parts = append(parts, *e.part)
		}
	}
	return parts
}

func (l *columnList) references() (columns []reference) {
	for _, e := range l.entries {
		if e.part == nil {
			columns = append(columns, reference{e.named(e.name), e.source})
		}
	}
	return columns
}

func (sel *selection) addStar(list *columnList, at syntax.Span) {
	sel.outputs = list.memory.outputs.Grow(sel.outputs, len(list.entries))
	for _, e := range list.entries {
		if e.part != nil {
			e.part.star = at
			sel.opened(*e.part)
			continue
		}
		sel.add(output{reference: e.reference, name: e.name, star: at})
		if e.loose {
			sel.tail, sel.bodyLayout = 0, sel.layout
		}
	}
}

// inferThrough gives the unlisted column of this name from whichever open part has it, and that part's star.
func (b *binder) inferThrough(parts []openPart, name label, at syntax.Span) (reference, syntax.Span) {
	var candidates []reference
	var star syntax.Span
	for _, part := range parts {
		if slices.ContainsFunc(part.except, name.Matches) || part.source != nil && part.source.lastResort && len(candidates) > 0 {
			continue
		}
		// Parts that are placeholders give columns with no inputs, and one of those is as good as another.
		if c := part.infer(name, at); c != nil && (len(candidates) == 0 || c.identity != candidates[0].identity || part.source != nil) {
			candidates, star = append(candidates, reference{c, part.source}), part.star
		}
	}
	if len(candidates) == 0 {
		return reference{}, star
	}
	return b.oneOf(candidates, syntax.Ident{Span: at, Text: name.Text}), star
}

// expand lists what a star stands for.
func (b *binder) expand(star *syntax.Star, s *scope) *columnList {
	list := b.newColumnList()
	if star.Of == nil {
		for len(s.sources) == 0 && s.outer != nil && s.owner.scope != s {
			s = s.outer
		}
		b.listTree(list, s.owner.from, s)
	} else if src := b.starredSource(star.Of, s); src != nil {
		if b.d.StarOmitsUsing {
			b.listSource(list, src, s)
		} else {
			list.addRelation(src.relation, src, nil)
		}
	} else {
		b.listFields(list, star.Of, s)
	}
	if b.script != nil {
		b.doubtRivalled(list, star.Span)
	}
	b.applyModifiers(list, star, s)
	// The others stand in for what means a star and is not written as one.
	if star.Of != nil || strings.HasPrefix(b.written(star.Span), "*") {
		b.noteStar(star.Span, list)
	}
	return list
}

// doubtRivalled raises a doubt for each table under a star that may have other columns.
func (b *binder) doubtRivalled(list *columnList, at syntax.Span) {
	var last *source
	for _, e := range list.entries {
		if e.source == nil || e.source == last {
			continue
		}
		last = e.source
		if table, ok := last.grain.(*Table); ok && table.Rivalled != "" {
			b.raise(&doubt{at, rivalledTable, table.Rivalled})
			b.script.effect.Rivalled = true
		}
	}
}

func (b *binder) starredSource(of syntax.Expr, s *scope) *source {
	name, ok := of.(*syntax.Name)
	if !ok {
		return nil
	}
	labels := b.labels(name.Parts)
	for ; s != nil; s = s.outer {
		if src, n := s.named(labels); src != nil && n == len(labels) {
			b.noteUse(name.Parts[n-1], src.referent)
			return src
		}
	}
	return nil
}

// listFields expands a star over a struct.
func (b *binder) listFields(list *columnList, of syntax.Expr, s *scope) {
	whole := &column{label: sqlname.AnyCase(b.text.Shown(of.Range())), v: &vertex{}}
	whole.traits = b.expr(of, use{s, whole.v, asIdentity}).withShape().traits()
	list.addRelation(whole.fields(), nil, nil)
}

func (b *binder) listTree(list *columnList, t *fromTree, s *scope) {
	switch {
	case t == nil:
	case t.source != nil:
		b.listSource(list, t.source, s)
	default:
		for _, shared := range t.shared {
			if !shared.superseded && !b.d.UsingKeepsPlace {
				list.entries = append(list.entries, listEntry{reference: shared.reference, name: shared.label})
			}
		}
		b.listTree(list, t.left, s)
		b.listTree(list, t.right, s)
	}
}

func (b *binder) listSource(list *columnList, src *source, s *scope) {
	switch {
	case src.hidden, src.qualifiedOnly:
	case src.element != nil:
		// A struct gives way to its fields. Of an unknown type, both are possible.
		fields := src.fields()
		list.addRelation(fields, src, nil)
		for _, c := range src.columns {
			if c != src.element || len(fields.columns) == 0 {
				list.entries = append(list.entries, listEntry{reference: reference{c, src}, name: c.label})
			}
		}
	case len(src.shadowed) == 0:
		list.addRelation(src.relation, src, nil)
	default:
		var kept []*sharedColumn
		for _, shared := range s.shared {
			if b.d.UsingKeepsPlace && !shared.superseded && shared.source == src {
				kept = append(kept, shared)
			}
		}
		list.addRelation(src.relation, src, func(c *column) reference {
			if at := slices.IndexFunc(kept, func(shared *sharedColumn) bool { return shared.Matches(c.label) }); at >= 0 {
				shared := kept[at]
				kept = slices.Delete(kept, at, at+1)
				return shared.reference
			}
			if src.isShadowed(c.label) {
				return reference{}
			}
			return reference{c, src}
		})
		for _, shared := range kept {
			list.addLoose(shared.reference, shared.label)
		}
	}
}

func (b *binder) applyModifiers(list *columnList, star *syntax.Star, s *scope) {
	for _, name := range star.Except {
		last := len(name.Parts) - 1
		qualifier := b.labels(name.Parts[:last])
		b.modifyColumn(list, name.Parts[last], qualifier, func(e *listEntry) bool {
			if last > 0 && e.source != nil {
				b.noteUse(name.Parts[last-1], e.source.referent)
			}
			return false
		})
	}
	for _, item := range star.Replace {
		replacement, _ := b.computeItem(s.owner, item.Value)
		b.modifyColumn(list, item.Alias, nil, func(e *listEntry) bool {
			e.reference = reference{replacement.named(e.name).standingFor(e.referent), replacement.source}
			return true
		})
	}
	reported := len(b.diagnostics)
	for _, rename := range star.Rename {
		b.modifyColumn(list, rename.From, nil, func(e *listEntry) bool {
			b.renameEntry(e, rename.To)
			return true
		})
	}
	if b.d.RenamesIfPresent {
		b.withdrawErrors(reported)
	}
	if star.Like != "" {
		pattern := likePattern(star.Like)
		list.entries = slices.DeleteFunc(list.entries, func(e listEntry) bool { return e.part == nil && !pattern.MatchString(e.name.Text) })
	}
}

func (b *binder) renameEntry(e *listEntry, name syntax.Ident) {
	if e.name = b.label(name); e.column != nil {
		e.column = b.defineColumn(e.column, name)
	}
}

// modifyColumn changes the column that a star's modifier names, or drops it if change says so.
func (b *binder) modifyColumn(list *columnList, ident syntax.Ident, qualifier []label, change func(*listEntry) (keep bool)) {
	name := b.label(ident)
	means := func(e *listEntry) bool {
		return e.part == nil && e.name.Matches(name) && (len(qualifier) == 0 || e.source != nil && e.source.isNamed(qualifier))
	}
	b.spendSteps(len(list.entries)+len(b.excepted), ident.Span)
	parts := list.parts()
	if !slices.ContainsFunc(list.entries, func(e listEntry) bool { return means(&e) }) {
		if r, _ := b.inferThrough(parts, name, ident.Span); r.column != nil {
			list.addLoose(r, name)
			qualifier = nil
		} else if !ident.Placeholder && len(qualifier) == 0 {
			var names []string
			for _, r := range list.references() {
				names = append(names, r.Text)
			}
			b.unknownColumn(ident, "", names)
		}
	}
	kept := list.entries[:0]
	for _, e := range list.entries {
		if e.part != nil {
			e.part.except = append(e.part.except, name)
		}
		if means(&e) {
			b.need(e.column, ident.Span)
			b.noteColumnUse(ident, e.reference)
			if !change(&e) {
				continue
			}
		}
		kept = append(kept, e)
	}
	list.entries = kept
	if len(parts) > 0 {
		b.excepted = append(b.excepted, name)
	}
}

func likePattern(like string) *regexp.Regexp {
	wildcards := strings.NewReplacer("%", ".*", "_", ".")
	return regexp.MustCompile("(?is)^" + wildcards.Replace(regexp.QuoteMeta(strings.ToValidUTF8(like, "?"))) + "$")
}

// starArgument binds a star that is an argument, as in HASH(*), and so reads every column.
func (b *binder) starArgument(star *syntax.Star, u use) value {
	return b.useList(b.expand(star, u.scope), star.Span, u)
}

func (b *binder) useList(list *columnList, at syntax.Span, u use) value {
	u = u.as(asTransformation)
	d := word("*")
	for _, r := range list.references() {
		// Functions such as OBJECT_CONSTRUCT make data of the names.
		d = d.thenText(r.column.Lower).then(b.useColumn(r, u).digest)
	}
	for _, part := range list.parts() {
		u.link(allUnlisted(part.relation, at, fmt.Sprintf("%s reads every column", b.written(at))))
	}
	return result(d)
}
