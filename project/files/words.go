package files

import (
	"path"
	"strings"
)

// ProjectFile is the name of the file that makes a folder a dbt project.
const ProjectFile = "dbt_project.yml"

// IsYAML reports whether a path has an extension of YAML's, in any letter case.
func IsYAML(file string) bool {
	ext := strings.ToLower(path.Ext(file))
	return ext == ".yml" || ext == ".yaml"
}

// IsWordByte reports whether a byte of UTF-8 may be part of a name that has no quotes.
func IsWordByte(c byte) bool {
	return c == '_' || c >= 0x80 || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

// IsWholeWord reports whether no name goes on past either end of a range of a text.
func IsWholeWord(text string, start, end int) bool {
	return (start == 0 || !IsWordByte(text[start-1])) && (end == len(text) || !IsWordByte(text[end]))
}
