package compiled

import (
	"strings"

	"headwater/resolve/dialect"
	"headwater/resolve/syntax"
)

// squeezed is SQL with no white space at its ends, and no two blank lines together outside its strings.
type squeezed struct {
	written, text string
	// lines gives, for each line of text, the offset in written at which it starts.
	lines []int
}

func squeeze(written string, d *dialect.Dialect) squeezed {
	s := squeezed{written: written}
	trimmed := strings.TrimSpace(written)
	offset := strings.Index(written, trimmed)
	isQuoted := quotedIn(written, d)
	var text strings.Builder
	text.Grow(len(trimmed))
	afterBlank := false
	for line := range strings.Lines(trimmed) {
		blank := strings.TrimSpace(line) == ""
		if !blank || !afterBlank || isQuoted(offset) {
			text.WriteString(line)
			s.lines = append(s.lines, offset)
		}
		afterBlank, offset = blank, offset+len(line)
	}
	s.text = text.String()
	return s
}

// writtenOffset gives the offset in written of one in text.
func (s squeezed) writtenOffset(offset int) int {
	before := s.text[:offset]
	return s.lines[strings.Count(before, "\n")] + offset - (strings.LastIndexByte(before, '\n') + 1)
}

// quotedIn gives a function that tells whether each of some rising offsets may lie in a string or a quoted name.
func quotedIn(sql string, d *dialect.Dialect) func(offset int) bool {
	var tall []syntax.Span
	isRead := false
	return func(offset int) bool {
		if !isRead {
			tall, isRead = tallTokens(sql, d), true
		}
		for len(tall) > 0 && int(tall[0].End) <= offset {
			tall = tall[1:]
		}
		return len(tall) > 0 && int(tall[0].Start) <= offset
	}
}

// tallTokens finds those that may take several lines.
func tallTokens(sql string, d *dialect.Dialect) (tall []syntax.Span) {
	if d.Backslash == dialect.ByShape && strings.Contains(sql, `\'`) {
		// Where the strings end is not certain.
		return []syntax.Span{{End: int32(len(sql))}}
	}
	for span := range syntax.Tokens(sql, d) {
		if strings.Contains(sql[span.Start:span.End], "\n") {
			tall = append(tall, span)
		}
	}
	return tall
}
