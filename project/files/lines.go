package files

import (
	"sort"
	"strings"
	"sync"
	"unicode/utf8"

	"headwater/lineage"
	"headwater/template"
)

// Text is a file's text, in which offsets can be turned into places.
type Text struct {
	Path, Text string

	once sync.Once
	// marks stand at the start of every line, and along long ones.
	marks []mark
}

type mark struct{ offset, line, column int32 }

// markSpacing bounds the characters counted for one place.
const markSpacing = 512

// Place gives the line and column of a byte offset.
func (t *Text) Place(offset int) lineage.Place {
	t.once.Do(t.index)
	offset = max(0, min(offset, len(t.Text)))
	m := t.marks[sort.Search(len(t.marks), func(i int) bool { return int(t.marks[i].offset) > offset })-1]
	return lineage.Place{Path: t.Path, Line: int(m.line), Column: int(m.column) + utf8.RuneCountInString(t.Text[m.offset:offset])}
}

// Offset gives the byte offset of the start of a place. One with no column starts where its line does.
func (t *Text) Offset(place lineage.Place) int {
	place.Column = max(place.Column, 1)
	t.once.Do(t.index)
	m := t.marks[max(0, sort.Search(len(t.marks), func(i int) bool {
		return int(t.marks[i].line) > place.Line || int(t.marks[i].line) == place.Line && int(t.marks[i].column) > place.Column
	})-1)]
	offset := int(m.offset)
	for range place.Column - int(m.column) {
		_, size := utf8.DecodeRuneInString(t.Text[offset:])
		offset += size
	}
	return offset
}

// Between gives the place of the bytes from start up to end. If there are none, it has no end.
func (t *Text) Between(start, end int) lineage.Place {
	place := t.Place(start)
	if end > start {
		last := t.Place(end)
		place.EndLine, place.EndColumn = last.Line, last.Column
	}
	return place
}

// Locate is Between for a range of a template.
func (t *Text) Locate(at template.Range) lineage.Place { return t.Between(at.Start, at.End) }

func (t *Text) index() {
	t.marks = make([]mark, 0, strings.Count(t.Text, "\n")+1)
	m := mark{line: 1, column: 1}
	for line := range strings.SplitAfterSeq(t.Text, "\n") {
		t.marks = append(t.marks, m)
		for len(line) > 2*markSpacing {
			cut := markSpacing
			for cut < markSpacing+utf8.UTFMax && !utf8.RuneStart(line[cut]) {
				cut++
			}
			m.offset, m.column = m.offset+int32(cut), m.column+int32(utf8.RuneCountInString(line[:cut]))
			t.marks, line = append(t.marks, m), line[cut:]
		}
		m = mark{m.offset + int32(len(line)), m.line + 1, 1}
	}
}
