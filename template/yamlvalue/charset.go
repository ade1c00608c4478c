package yamlvalue

import (
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"headwater/lineage/charset"
)

// firstMask starts the private-use characters that stand in for bytes which are not UTF-8, as yaml.v3 reads none.
const firstMask = '\U0010fe00'

func isMask(r rune) bool { return r >= firstMask && r <= firstMask+0xff }

// maskInvalid puts a character for each such byte, and gives the fault of the first.
func maskInvalid(source string) (string, *Error) {
	if utf8.ValidString(source) && strings.IndexByte(source, 0) < 0 {
		return source, nil
	}
	rest := source
	at := charset.FirstInvalid(rest)
	first := &Error{Position{Line: 1 + int32(strings.Count(rest[:at], "\n"))}, notUTF8(rest[at])}
	var masked []byte
	for rest != "" {
		r, size := utf8.DecodeRuneInString(rest)
		if r == 0 || r == utf8.RuneError && size == 1 {
			r = firstMask + rune(rest[0])
		}
		masked, rest = utf8.AppendRune(masked, r), rest[size:]
	}
	return string(masked), first
}

func notUTF8(b byte) string { return charset.Invalid("the text", b) + "; " + charset.Remedy }

// curlyStart is the bytes that every curly quote starts with.
var curlyStart = "‘"[:2]

// checkCharacters leaves a replacement character for each masked byte in prose. Anything
// else may be a name, so there it is an error. So is a name in curly quotes.
func checkCharacters(node *yaml.Node, isProse bool) *Error {
	if at := strings.IndexFunc(node.Value, isMask); at >= 0 && !isProse {
		r, _ := utf8.DecodeRuneInString(node.Value[at:])
		return errorAt(node, "%s", notUTF8(byte(r-firstMask)))
	}
	node.Value = strings.Map(func(r rune) rune {
		if isMask(r) {
			return utf8.RuneError
		}
		return r
	}, node.Value)
	for i, child := range node.Content {
		isValue := node.Kind == yaml.MappingNode && i%2 == 1
		key := ""
		if isValue {
			key = strings.TrimPrefix(node.Content[i-1].Value, "+")
		}
		isName := node.Kind == yaml.MappingNode && !isValue || nameKeys[key]
		if isName && !isProse && child.Style == 0 && charset.FirstCurly(child.Value) == 0 {
			return errorAt(child, "%s", charset.Curly(child.Value))
		}
		if err := checkCharacters(child, isProse || proseKeys[key]); err != nil {
			return err
		}
	}
	return nil
}

// proseKeys are those under which nothing names a node or a column.
var proseKeys = map[string]bool{"description": true, "label": true, "owner": true, "meta": true, "loader": true}

// nameKeys are those whose value surely names something.
var nameKeys = map[string]bool{
	"name": true, "identifier": true, "alias": true, "schema": true, "database": true,
	"column_name": true, "field": true, "unique_key": true, "materialized": true, "profile": true,
}
