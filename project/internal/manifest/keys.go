package manifest

import (
	"regexp"
	"strings"
)

// plainName matches a column's name, as opposed to an expression.
var plainName = regexp.MustCompile("^(?:[\\pL_][\\pL\\pN_$]*|\"[^\"]+\"|`[^`.]+`|\\[[^]]+\\])$")

// ColumnName gives the column that a setting names, without its quotes. It is not ok for an expression.
func ColumnName(text string) (name string, ok bool) {
	text = strings.TrimSpace(text)
	if text != "" && text[0] > '9' && strings.Trim(text, "abcdefghijklmnopqrstuvwxyz_0123456789") == "" {
		return text, true
	}
	return strings.Trim(text, "\"`[]"), plainName.MatchString(text)
}

// UniqueKey lists the columns or expressions of the node's unique_key.
func (n *Node) UniqueKey() []string {
	return n.SettingList("unique_key")
}

// SettingList gives a setting that may be a list, or one text with commas.
func (n *Node) SettingList(name string) []string {
	return strings.FieldsFunc(strings.Join(asTexts(n.Config.Get(name)), ","), func(r rune) bool { return r == ',' })
}

// addKey records a key, unless some part of it is an expression.
func (n *Node) addKey(parts []string) {
	key := make([]string, len(parts))
	for i, part := range parts {
		name, ok := ColumnName(part)
		if !ok {
			return
		}
		key[i] = name
	}
	if len(key) > 0 {
		n.Keys = append(n.Keys, key)
	}
}
