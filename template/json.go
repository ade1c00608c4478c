package template

import (
	"fmt"
	"math/big"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// ToJSON is Python's json.dumps(v, sort_keys=sortKeys).
func ToJSON(v Value, sortKeys bool) (string, error) {
	e := jsonEncoder{sortKeys: sortKeys}
	err := e.value(v, 0)
	return e.String(), err
}

type jsonEncoder struct {
	strings.Builder
	sortKeys bool
	// indented puts each item on a line of its own, after indent for each level.
	indented bool
	indent   string
}

var jsonWords = map[string]string{
	"None": "null", "True": "true", "False": "false",
	"nan": "NaN", "inf": "Infinity", "-inf": "-Infinity",
}

func jsonScalar(v Value) string {
	text := Str(v)
	if word, ok := jsonWords[text]; ok {
		return word
	}
	return text
}

func (e *jsonEncoder) value(v Value, depth int) error {
	if depth > MaxValueDepth {
		return errValueDepth
	}
	switch v := v.(type) {
	case nil, bool, int64, *big.Int, float64, Unknown:
		e.WriteString(jsonScalar(v))
	case string:
		e.quote(v)
	case *Private:
		// One inside a host object is not found beforehand.
		e.quote(v.String())
	case *List, Tuple:
		items, _ := Iterate(v)
		return e.container("[", items, "]", depth, func(item Value) error { return e.value(item, depth+1) })
	case Mapping:
		return e.object(v, depth)
	default:
		return fmt.Errorf("%s cannot be written as JSON", describe(v))
	}
	return nil
}

func (e *jsonEncoder) object(m Mapping, depth int) error {
	keys := m.Keys()
	if e.sortKeys {
		var c comparer
		keys = slices.Clone(keys)
		slices.SortStableFunc(keys, func(a, b Value) int {
			order, _ := c.order(a, b, 0)
			return order
		})
	}
	return e.container("{", keys, "}", depth, func(key Value) error {
		name := Shown(key)
		if TypeName(key) != "str" && !isPrivate(key) {
			name = jsonScalar(key)
		}
		e.quote(name)
		e.WriteString(": ")
		value, _ := m.Item(key)
		return e.value(value, depth+1)
	})
}

func (e *jsonEncoder) container(opening string, items []Value, closing string, depth int, write func(Value) error) error {
	e.WriteString(opening)
	for i, item := range items {
		if e.Len()+depth*len(e.indent) > MaxValueSize {
			return errValueSize
		}
		if i > 0 && e.indented {
			e.WriteString(",")
		} else if i > 0 {
			e.WriteString(", ")
		}
		e.newline(depth + 1)
		if err := write(item); err != nil {
			return err
		}
	}
	if len(items) > 0 {
		e.newline(depth)
	}
	e.WriteString(closing)
	return nil
}

func (e *jsonEncoder) newline(depth int) {
	if e.indented {
		e.WriteString("\n" + strings.Repeat(e.indent, depth))
	}
}

func (e *jsonEncoder) quote(text string) {
	const escaped, letters = "\"\\\n\r\t\b\f", `"\nrtbf`
	e.WriteByte('"')
	for {
		plain := 0
		for plain < len(text) && text[plain] >= ' ' && text[plain] <= '~' && text[plain] != '"' && text[plain] != '\\' {
			plain++
		}
		if e.WriteString(text[:plain]); plain == len(text) {
			break
		}
		r, size := utf8.DecodeRuneInString(text[plain:])
		if i := strings.IndexRune(escaped, r); i >= 0 {
			e.WriteByte('\\')
			e.WriteByte(letters[i])
		} else {
			for _, unit := range utf16.AppendRune(nil, r) {
				fmt.Fprintf(e, `\u%04x`, unit)
			}
		}
		text = text[plain+size:]
	}
	e.WriteByte('"')
}
