// Package mask says which parts of a text no report may show, and what to show in their place.
package mask

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Mask covers the bytes from Start up to End with a label.
type Mask struct {
	Start, End int
	Label      string
}

// List is the masks of one text, in order. They do not overlap.
type List []Mask

// Within gives the masks of a part of the text, with offsets from that part's start.
func (l List) Within(start, end int) List {
	first, _ := slices.BinarySearchFunc(l, start+1, func(m Mask, offset int) int { return m.End - offset })
	var within List
	for _, m := range l[first:] {
		if m.Start >= end || start >= end {
			break
		}
		within = append(within, Mask{max(m.Start, start) - start, min(m.End, end) - start, m.Label})
	}
	return within
}

// Append adds the masks of a text that is put at an offset of this one.
func (l List) Append(offset int, other List) List {
	for _, m := range other {
		l = append(l, Mask{offset + m.Start, offset + m.End, m.Label})
	}
	return l
}

// Apply gives the text as it may be shown.
func (l List) Apply(text string) string {
	if len(l) == 0 {
		return text
	}
	var shown strings.Builder
	from := 0
	for _, m := range l {
		shown.WriteString(text[from:m.Start])
		shown.WriteString(m.Label)
		from = m.End
	}
	return shown.String() + text[from:]
}

// Shift gives the place in the text as it may be shown of an offset in the real one.
func (l List) Shift(offset int) int {
	shifted := offset
	for _, m := range l.Within(0, offset) {
		shifted += len(m.Label) - (m.End - m.Start)
	}
	return shifted
}

// Scrub gives a message about the text as it may be shown. A message may quote a value in part,
// escaped or in other letter case, so every word of it that is masked in the text gives way to the label.
func (l List) Scrub(text, message string) string {
	for _, m := range l {
		message = m.scrub(text, message)
	}
	return message
}

// shortestPart is the least of a word that shows a message to have cut it short.
const shortestPart = 4

func (m Mask) scrub(text, message string) string {
	// A value may be joined to the letters before or after it.
	start, end := len(strings.TrimRightFunc(text[:m.Start], isInWord)), len(text)-len(strings.TrimLeftFunc(text[m.End:], isInWord))
	hidden := strings.FieldsFunc(strings.ToLower(text[m.Start:m.End]+" "+text[start:end]), isBetweenWords)
	var shown strings.Builder
	for labelled := false; message != ""; {
		gap := message[:len(message)-len(strings.TrimLeftFunc(message, isBetweenWords))]
		rest := strings.TrimLeftFunc(message[len(gap):], isInWord)
		word := message[len(gap) : len(message)-len(rest)]
		lower := strings.ToLower(word)
		hides := !strings.HasSuffix(gap, "${") && slices.ContainsFunc(hidden, func(h string) bool {
			return h == lower || utf8.RuneCountInString(lower) >= shortestPart && strings.HasPrefix(h, lower)
		})
		switch {
		case !hides:
			shown.WriteString(gap + word)
		case !labelled:
			shown.WriteString(gap + m.Label)
		}
		message, labelled = rest, hides
	}
	return shown.String()
}

func isInWord(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

func isBetweenWords(r rune) bool { return !isInWord(r) }
