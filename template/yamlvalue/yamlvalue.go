// Package yamlvalue reads YAML into template values the way PyYAML does, and
// remembers where each key, value and item was written.
//
// The last duplicate key wins, << may repeat or name a list, and plain scalars
// follow YAML 1.1. An alias is the very value of its anchor. Dates are Python's.
package yamlvalue

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"headwater/template"
)

const (
	// MaxDepth bounds the nesting of mappings and lists, aliases included.
	MaxDepth = 150
	// MaxAliasExpansion bounds the number of values that aliases add to a file.
	MaxAliasExpansion = 2_000_000
	// MaxSeparators bounds a file's line ends, commas, colons, dashes and brackets. Every
	// value needs one, so this bounds its memory before it is parsed.
	MaxSeparators = 1_000_000
)

// Position is a line and a column in characters, both from 1. It is zero where there is no such place.
// EndColumn is just past a scalar, or the first key of a mapping, or else the line.
type Position struct{ Line, Column, EndColumn int32 }

// Error is a fault in a YAML file. Column is 0 where only the line is known.
type Error struct {
	Position
	Message string
}

// Error returns the message with its line.
func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Message) }

// Document is a YAML file. Its positions hold for the dicts and lists in Value
// as they were read, not for copies.
type Document struct {
	// Value is nil for an empty file. Mappings are *template.Dict, and
	// sequences *template.List.
	Value template.Value
	// Stray is set where a non-breaking space has given the file another meaning than it seems to have.
	Stray *Error

	// entries are in the order of each dict's keys.
	entries map[*template.Dict][]entry
	items   map[*template.List][]Position
}

// entry is where a key of a mapping and its value stand.
type entry struct{ keyAt, valueAt Position }

// Parse reads one YAML document. An error is an *Error.
func Parse(source string) (*Document, error) {
	doc := &Document{entries: map[*template.Dict][]entry{}, items: map[*template.List][]Position{}}
	root, err := Tree(source)
	if root != nil {
		c := converter{doc: doc, anchors: map[*yaml.Node]*anchor{}, lineEnds: lineEnds(source)}
		if doc.Value, err = c.convert(root, 0); err == nil && strings.Contains(source, noBreakSpace) {
			doc.Stray = straySpace(root)
		}
	}
	if err != nil {
		return nil, err
	}
	return doc, nil
}

// Tree reads one YAML document as it is written, or gives nil for an empty file. An error is an *Error.
func Tree(source string) (*yaml.Node, error) {
	if separators(source) > MaxSeparators {
		return nil, &Error{Position{Line: 1}, fmt.Sprintf("it has more than the limit of %d lines, keys and items", MaxSeparators)}
	}
	source, garbled := maskInvalid(source)
	roots, err := decode(source)
	if err != nil {
		if mended, ok := decodeQuestionMarks(source); ok {
			roots, err = mended, nil
		} else if mended, again := decode(strings.TrimRightFunc(source, unicode.IsSpace)); again == nil {
			// dbt strips a file before it parses it, so tabs at the end do no harm.
			roots, err = mended, nil
		}
	}
	switch {
	case err != nil && garbled != nil:
		return nil, garbled
	case err != nil:
		return nil, blameSpaces(source, err, syntaxError(source, err))
	case len(roots) == 0:
		return nil, nil
	case len(roots) > 1:
		return nil, errorAt(roots[1], "a second YAML document starts here; a file holds only one")
	case garbled != nil || strings.Contains(source, curlyStart):
		if err := checkCharacters(roots[0], false); err != nil {
			return nil, err
		}
	}
	return roots[0], nil
}

func separators(source string) (count int) {
	for _, separator := range []string{"\n", ",", ":", "[", "{", "- "} {
		count += strings.Count(source, separator)
	}
	return count
}

// decode returns the roots of the first two documents that are not empty.
func decode(source string) ([]*yaml.Node, error) {
	var roots []*yaml.Node
	for decoder := yaml.NewDecoder(strings.NewReader(source)); len(roots) < 2; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		if node := document.Content[0]; node.Tag != "!!null" || node.Value != "" {
			roots = append(roots, node)
		}
	}
	return roots, nil
}

// maskedQuestion is a private-use character that stands in for a question mark.
const maskedQuestion = "\uf8f0"

var innerQuestion = regexp.MustCompile(`([^\s\[{,])\?`)

// decodeQuestionMarks reads a file with a plain scalar such as a URL between
// brackets, which dbt's reader accepts and yaml.v3 ends at its question mark.
func decodeQuestionMarks(source string) (roots []*yaml.Node, ok bool) {
	roots, err := decode(innerQuestion.ReplaceAllString(source, "${1}"+maskedQuestion))
	for pending := slices.Clone(roots); len(pending) > 0; pending = pending[1:] {
		pending[0].Value = strings.ReplaceAll(pending[0].Value, maskedQuestion, "?")
		pending = append(pending, pending[0].Content...)
	}
	return roots, err == nil
}

var libraryMessage = regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)`)

// largestSearched bounds the files that are parsed again to find a fault's line.
const largestSearched = 1 << 20

// syntaxError finds the first line by which the file fails in this way. The line
// in yaml.v3's message is often missing, or that of the enclosing block.
func syntaxError(source string, err error) *Error {
	parts := libraryMessage.FindStringSubmatch(err.Error())
	line, _ := strconv.Atoi(parts[1])
	if len(source) <= largestSearched {
		var ends []int
		end := 0
		for text := range strings.Lines(source) {
			end += len(text)
			ends = append(ends, end)
		}
		line = 1 + sort.Search(len(ends), func(i int) bool {
			_, early := decode(source[:ends[i]])
			return early != nil && early.Error() == err.Error()
		})
	}
	return &Error{Position{Line: int32(max(line, 1))}, parts[2]}
}

func errorAt(node *yaml.Node, format string, args ...any) *Error {
	return &Error{Position{Line: int32(node.Line), Column: int32(node.Column)}, fmt.Sprintf(format, args...)}
}

// KeyPosition returns where key is written in dict.
func (d *Document) KeyPosition(dict *template.Dict, key template.Value) Position {
	return d.entry(dict, key).keyAt
}

// ValuePosition returns where the value of key is written in dict.
func (d *Document) ValuePosition(dict *template.Dict, key template.Value) Position {
	return d.entry(dict, key).valueAt
}

// ItemPosition returns where item i of list is written.
func (d *Document) ItemPosition(list *template.List, i int) Position {
	if positions := d.items[list]; i >= 0 && i < len(positions) {
		return positions[i]
	}
	return Position{}
}

func (d *Document) entry(dict *template.Dict, key template.Value) entry {
	entries := d.entries[dict]
	if i := dict.Index(key); i >= 0 && i < len(entries) {
		return entries[i]
	}
	return entry{}
}
