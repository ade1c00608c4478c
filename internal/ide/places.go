package ide

import (
	"cmp"
	"strings"

	"headwater/lineage"
	"headwater/project/files"
)

// endOf gives the point where a place ends. One with no end ends where it starts.
func endOf(p lineage.Place) lineage.Place {
	if p.EndLine == 0 {
		return p
	}
	return lineage.Place{Path: p.Path, Line: p.EndLine, Column: p.EndColumn}
}

func compareStarts(a, b lineage.Place) int {
	return cmp.Or(cmp.Compare(a.Path, b.Path), a.Line-b.Line, a.Column-b.Column)
}

// holds reports whether one place lies within another. A point at its end does.
func holds(outer, inner lineage.Place) bool {
	return outer.Path == inner.Path && compareStarts(outer, inner) <= 0 && compareStarts(endOf(inner), endOf(outer)) <= 0
}

func overlaps(a, b lineage.Place) bool {
	return a.Path == b.Path && compareStarts(a, endOf(b)) <= 0 && compareStarts(b, endOf(a)) <= 0
}

// wordAround gives the offsets of the word that an offset is in or next to.
func wordAround(text string, offset int) (start, end int) {
	for start = offset; start > 0 && files.IsWordByte(text[start-1]); start-- {
	}
	for end = offset; end < len(text) && files.IsWordByte(text[end]); end++ {
	}
	return start, end
}

// findWord gives the first place between two offsets where a name stands whole, in any letter case.
func findWord(text *files.Text, start, end int, name string) (place lineage.Place, found bool) {
	for at := start; name != "" && at+len(name) <= end; at++ {
		after := at + len(name)
		if strings.EqualFold(text.Text[at:after], name) && files.IsWholeWord(text.Text, at, after) {
			return text.Between(at, after), true
		}
	}
	return place, false
}

// lineEnd gives the offset of the end of the line that an offset is in.
func lineEnd(text string, offset int) int {
	if length := strings.IndexByte(text[offset:], '\n'); length >= 0 {
		return offset + length
	}
	return len(text)
}

// unquoted gives a name without the quotes that SQL or YAML has around it.
func unquoted(name string) string { return strings.Trim(name, "\"'`[]\\") }
