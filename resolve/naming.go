package resolve

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"headwater/lineage"
	"headwater/resolve/dialect"
	"headwater/resolve/sqlname"
	"headwater/resolve/syntax"
)

// lastName gives the name that a column or a field of one goes by.
func lastName(e syntax.Expr) (syntax.Ident, bool) {
	switch e := e.(type) {
	case *syntax.Name:
		return e.Parts[len(e.Parts)-1], true
	case *syntax.Field:
		return e.Name, true
	}
	return syntax.Ident{}, false
}

// defaultName names a select item that has no alias, as the dialect would. Unnamed counts such items.
func (b *binder) defaultName(e syntax.Expr, v value, position int, unnamed *int) label {
	_, isField := e.(*syntax.Field)
	named := v.column()
	if name, ok := lastName(e); ok && (!isField || b.d.DottedFields && b.d.Unnamed != dialect.Reprinted || b.d.Unnamed == dialect.AfterFunction) {
		// Where case is ignored, a column keeps the spelling that it was made with.
		written := b.label(name)
		if named == nil && b.text.masksIn(name.Span) != nil && lineage.HasErrors(b.diagnostics) {
			// It is no column, so it may be any value.
			return sqlname.AnyCase(b.compact(e))
		}
		if named != nil && named.Matches(written) && (b.d.Case == dialect.IgnoreCase || named.Key != "") {
			return named.label
		}
		return written
	}
	if named != nil && named.Text != "" && isOtherSpelling(e) {
		return named.label
	}
	for cast, ok := e.(*syntax.Cast); ok && b.d.CastKeepsName; cast, ok = cast.Value.(*syntax.Cast) {
		if name, ok := lastName(cast.Value); ok {
			return b.label(name)
		}
		if !b.dialectIsUnknown() {
			break
		}
	}
	switch b.d.Unnamed {
	case dialect.AfterFunction:
		return sqlname.AnyCase(postgresName(e))
	case dialect.NumberedF:
		*unnamed++
		return sqlname.AnyCase("f" + strconv.Itoa(*unnamed-1) + "_")
	case dialect.NumberedCol:
		return sqlname.AnyCase("_col" + strconv.Itoa(position))
	case dialect.NumberedC:
		return sqlname.AnyCase("_c" + strconv.Itoa(position))
	}
	name := b.printed(e)
	if b.dialectIsUnknown() {
		b.unaliased = append(b.unaliased, syntax.Ident{Span: e.Range(), Text: name})
	}
	return sqlname.AnyCase(name)
}

// isOtherSpelling reports whether an expression that stands for a column is one more way to name it: #2, [1] or current_role.
func isOtherSpelling(e syntax.Expr) bool {
	switch e := e.(type) {
	case *syntax.Variable:
		return e.Name[0] == '#'
	case *syntax.Literal, *syntax.Array:
		return true
	}
	return false
}

// printed spells an expression as it appears in a column's name.
func (b *binder) printed(e syntax.Expr) string {
	if b.d.Unnamed == dialect.Reprinted && b.text.masksIn(e.Range()) == nil {
		return b.duckDBText(e)
	}
	return b.compact(e)
}

func (b *binder) compact(e syntax.Expr) string {
	return syntax.MaskPlaceholders(strings.Join(strings.Fields(b.text.Shown(e.Range())), " "))
}

// takenNames counts the uses of each name, in lower case.
type takenNames map[string]int

// unique gives the name itself the first time, and then the name with a number.
func (t takenNames) unique(name string) string {
	lower := strings.ToLower(name)
	if t[lower] == 0 && name != "" {
		t[lower] = 1
		return name
	}
	for {
		numbered := name + "_" + strconv.Itoa(t[lower])
		t[lower]++
		if key := strings.ToLower(numbered); t[key] == 0 {
			t[key] = 1
			return numbered
		}
	}
}

// duplicates gives the positions of the columns whose name an earlier one has.
func (r *relation) duplicates() (positions []int) {
	for i, c := range r.columns {
		if r.firstNamed(c.label) != i {
			positions = append(positions, i)
		}
	}
	return positions
}

// withoutDuplicates numbers repeated names, in a dialect that does.
func (b *binder) withoutDuplicates(r *relation) *relation {
	if !b.d.NumbersDuplicates || len(r.duplicates()) == 0 {
		return r
	}
	return numbered(r)
}

func numbered(r *relation) *relation {
	out := *r
	out.columns, out.index = slices.Clone(r.columns), nil
	taken := takenNames{}
	for i, c := range r.columns {
		if name := taken.unique(c.Text); name != c.Text {
			out.columns[i] = c.named(sqlname.AnyCase(name))
		}
	}
	return &out
}

// asTable makes a result fit to be a table, whose columns must have distinct names.
func (b *binder) asTable(r *relation, q *syntax.Query) *relation {
	r = valueRows(r, q)
	if !b.text.Counted {
		b.doubtUnaliased(r)
	}
	duplicates := r.duplicates()
	if len(duplicates) == 0 {
		return r
	}
	for _, i := range duplicates {
		// Under an open relation, either name may be one that its list has wrong.
		if c := r.columns[i]; !b.d.NumbersDuplicates && !b.text.Counted && r.open == nil && c.Text != anonymous {
			if first := r.columns[r.firstNamed(c.label)]; first.Text != c.Text && b.dialectIsUnknown() {
				b.raise(dialectDoubt(namingItem(q, c.Text), "%q and %q are taken for one name, but some dialects tell them apart", first.Text, c.Text))
				continue
			}
			if at := namingItem(q, c.Text); b.d.PassesRepeats && isOfStars(q, at) {
				b.raise(&doubt{at, lineage.CodeDuplicateColumn, fmt.Sprintf("a star gives two columns named %q", c.Text)})
				continue
			}
			d := b.fail(lineage.CodeDuplicateColumn, namingItem(q, c.Text), c.Text, "the result has two columns named %q", c.Text)
			d.Hint = "give one of them another name"
		}
	}
	return numbered(r)
}

// namingItem gives the last item of a query's own select list that may make a column of this name.
func namingItem(body syntax.QueryBody, name string) syntax.Span {
	switch body := body.(type) {
	case *syntax.Query:
		return namingItem(body.Body, name)
	case *syntax.SetOp:
		return namingItem(body.Branches[0], name)
	case *syntax.Select:
		for _, item := range slices.Backward(body.Items) {
			ident, _ := lastName(item.Value)
			if item.Alias.Text != "" {
				ident = item.Alias
			}
			if strings.EqualFold(ident.Text, name) {
				return ident.Span
			}
		}
	}
	return body.Range()
}

// isOfStars reports whether namingItem found no item, so that only a star can have made the column.
func isOfStars(q *syntax.Query, item syntax.Span) bool {
	first := syntax.FirstSelect(q)
	return first != nil && first.Span == item
}
