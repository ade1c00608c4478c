// Package sqlname compares the names of tables and columns as a dialect does.
package sqlname

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"headwater/resolve/dialect"
	"headwater/resolve/syntax"
)

// Label is one name, in the forms that comparing it needs.
type Label struct {
	Text, Lower string
	// Key is what must be equal for two labels to be one name. It is empty for a
	// name of unknown case, such as a seed's header, which matches in any.
	Key string
}

// New gives the label of a name that is written in SQL.
func New(text string, quoted bool, d *dialect.Dialect) Label {
	key := ""
	if d.Case != dialect.IgnoreCase {
		key = d.Key(text, quoted)
	}
	return Label{text, lower(text), key}
}

// Of gives the label of a name in a syntax tree.
func Of(name syntax.Ident, d *dialect.Dialect) Label { return New(name.Masked(), name.Quoted, d) }

// AnyCase gives a label that matches the name in any letter case.
func AnyCase(text string) Label { return Label{Text: text, Lower: lower(text)} }

// lower is strings.ToLower, with less work for the many names that need none.
func lower(text string) string {
	for _, c := range []byte(text) {
		if c-'A' < 26 || c >= utf8.RuneSelf {
			return strings.ToLower(text)
		}
	}
	return text
}

// Matches reports whether two labels are one name.
func (l Label) Matches(other Label) bool {
	return l.Lower == other.Lower && (l.Key == other.Key || l.Key == "" || other.Key == "")
}

// Stored is the name as the warehouse would report it: folded, unless it was quoted.
func (l Label) Stored() string {
	if l.Key == "" {
		return l.Text
	}
	return l.Key
}

// Detached gives a label that does not keep the whole text that it was read from in memory.
func (l Label) Detached() Label {
	copied := AnyCase(strings.Clone(l.Text))
	if copied.Key = copied.Text; l.Key != l.Text {
		copied.Key = strings.Clone(l.Key)
	}
	return copied
}

var bareName = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// Spelling writes the name with quotes, if it needs them.
func (l Label) Spelling(d *dialect.Dialect) string {
	if unquoted := New(l.Text, false, d); bareName.MatchString(l.Text) && l.Matches(unquoted) {
		if !d.Reserves(l.Text) {
			return l.Text
		}
		l = unquoted
	}
	quote := `"`
	if d.DoubleQuotedStrings {
		quote = "`"
	}
	return quote + strings.ReplaceAll(l.Stored(), quote, quote+quote) + quote
}
