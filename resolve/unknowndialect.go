package resolve

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"headwater/resolve/dialect"
	"headwater/resolve/sqlname"
	"headwater/resolve/syntax"
)

// This file binds text that dialects read differently, where the dialect is not known. Such text is a doubt, and no error.

func (b *binder) dialectIsUnknown() bool { return b.d.Name == dialect.Generic }

func dialectDoubt(at syntax.Span, format string, args ...any) *doubt {
	return &doubt{at, unknownDialect, fmt.Sprintf(format, args...)}
}

// nameOrString binds "text": as a column if one is known to have the name, and else as whichever is likelier.
func (b *binder) nameOrString(ident syntax.Ident, u use) value {
	quoting, name := ident.Quoting, b.label(ident)
	ident.Quoting = syntax.SurelyName
	open := false
	for in := u.scope; in != nil; in = in.outer {
		found, _ := in.listed(in.sources, name)
		if found.column != nil || in.local(name) != nil || in.owner != nil && (in.owner.output(name) != nil || in.owner.inferred[name.Lower] && quoting == syntax.LikelyString) {
			return b.name([]syntax.Ident{ident}, u)
		}
		open = open || in.hasOpenSource()
	}
	// A masked value must not become the name of a column.
	if !open || quoting == syntax.LikelyString || b.text.masksIn(ident.Span) != nil {
		u.link(&vertex{doubt: dialectDoubt(ident.Span, "%s is taken for a string, but some dialects read it as a name", b.text.Shown(ident.Span))})
		return result(word(ident.Text).thenNumber(uint64(syntax.String)))
	}
	guessed := &vertex{copied: true, doubt: dialectDoubt(ident.Span, "%s is taken for a name, but some dialects read it as a string", b.written(ident.Span))}
	r, _ := b.lookup([]syntax.Ident{ident}, u.scope)
	if r.column == nil {
		return result(word(name.Lower))
	}
	guessed.guess(r.v)
	r.column = r.copy()
	r.v = guessed
	return b.read(r, u, ident.Span)
}

// bracketedName binds [a.b] or [1] as the column that T-SQL would take it for. It is not ok unless one is known to have that name.
func (b *binder) bracketedName(e *syntax.Array, u use) (value, bool) {
	text := b.written(e.Span)
	if len(e.Items) != 1 || len(text) < 3 || text[0] != '[' {
		return value{}, false
	}
	name := syntax.Ident{Span: e.Span, Text: text[1 : len(text)-1], Form: syntax.Form{Quoted: true}}
	if found, _ := u.scope.listed(u.scope.sources, b.label(name)); found.column == nil {
		return value{}, false
	}
	return b.name([]syntax.Ident{name}, u), true
}

// doubtUnderUsing raises a doubt, and reports true, if some dialect takes the first of two columns of one name for a USING join's sake.
// Snowflake prefers the left side's, and DuckDB the shared column to a further table's.
func (b *binder) doubtUnderUsing(ident syntax.Ident, first, second reference) bool {
	if first.source == second.source || len(second.source.shadowed) == 0 && !first.source.isShadowed(first.label) {
		return false
	}
	b.raise(dialectDoubt(ident.Span, "both %s and %s have %q; it is taken from the first, but most dialects call it ambiguous",
		first.source.title(), second.source.title(), ident.Text))
	return true
}

var plainName = regexp.MustCompile(`^[\pL_][\pL\pN_$ ]*$`)

// unaliasedColumn finds a column that is named by its expression's text, under the name that some dialect would give it.
func (b *binder) unaliasedColumn(sources []*source, ident syntax.Ident) reference {
	wanted, unnamed := strings.ToLower(ident.Text), 0
	for _, src := range sources {
		b.spendSteps(len(src.columns), ident.Span)
		for i, c := range src.columns {
			if plainName.MatchString(c.Text) && !strings.HasPrefix(c.Lower, "case ") {
				continue
			}
			position := strconv.Itoa(i)
			names := []string{"_col" + position, "_c" + position, "f" + strconv.Itoa(unnamed) + "_", b.nameInPostgres(c.Text)}
			if unnamed++; slices.Contains(names, wanted) {
				guessed := c.copy().named(sqlname.AnyCase(ident.Text))
				guessed.v.doubt = dialectDoubt(ident.Span, "%q is taken for %s, which some dialects give that name", ident.Text, c.Text)
				return reference{guessed, src}
			}
		}
	}
	return reference{}
}

func (b *binder) nameInPostgres(expression string) (name string) {
	syntax.Borrow("select "+expression, b.d, func(script *syntax.Script) {
		if len(script.Statements) != 1 {
			return
		}
		if query, ok := script.Statements[0].(*syntax.Query); ok {
			if s := syntax.FirstSelect(query); s != nil && len(s.Items) == 1 {
				name = strings.ToLower(postgresName(s.Items[0].Value))
			}
		}
	})
	return name
}

// doubtUnaliased raises a doubt of each column of a table that is named by its expression's text.
func (b *binder) doubtUnaliased(r *relation) {
	for _, item := range b.unaliased {
		if c, _ := r.find(sqlname.AnyCase(item.Text)); c != nil {
			b.raise(dialectDoubt(item.Span, "%s has no alias, and each dialect names such a column in its own way", item.Text))
		}
	}
}
