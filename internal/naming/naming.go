// Package naming reads the calls of ref, source, var and doc from a text without
// running it, so that those in every branch, in YAML and in a half-typed file count.
package naming

import (
	"iter"
	"regexp"
	"strings"
	"sync"
	"unicode"
)

// Call is one whose arguments are constants.
type Call struct {
	Function string
	// Qualifier is the package or the source, if one is given.
	Qualifier, Name, Version string
	// Start and End enclose Name in the text.
	Start, End int
}

// arguments matches one or two strings, perhaps a version, and what follows. In YAML their quotes may be escaped or doubled.
var arguments = sync.OnceValue(func() *regexp.Regexp {
	const text = `\\?['"]+([^'"\\\n]+)\\?['"]+`
	return regexp.MustCompile(`^\s*(?:\w+\s*=\s*)?` + text + `(?:\s*,\s*` + text + `)?(?:\s*,\s*v(?:ersion)?\s*=\s*['"]?([\w.]+))?` +
		`\s*(?:(\)|$|,\s*(?:\)|$|\w+\s*=))|(,))?`)
})

// The groups of arguments.
const (
	firstString = iota + 1
	secondString
	version
	closing
	comma
)

// Read reads the arguments of a call, which lie between two offsets of a text. It reports whether they name one thing.
func Read(function, text string, start, end int) (_ Call, isConstant bool) {
	m := arguments().FindStringSubmatchIndex(text[start:end])
	if m == nil {
		return Call{Function: function}, false
	}
	has := func(group int) bool { return m[2*group] >= 0 }
	textOf := func(group int) string {
		if !has(group) {
			return ""
		}
		return text[start+m[2*group] : start+m[2*group+1]]
	}
	c, name := Call{Function: function, Version: textOf(version)}, firstString
	if function != "var" && has(secondString) {
		c.Qualifier, name = textOf(firstString), secondString
	}
	c.Name, c.Start, c.End = textOf(name), start+m[2*name], start+m[2*name+1]
	// Anything else makes the string a part of an expression. A variable's default may be any.
	return c, has(closing) || has(version) || function == "var" && (has(comma) || has(secondString))
}

// Nodes yields each call of ref or source in a text, and whether its arguments name one node.
func Nodes(text string) iter.Seq2[Call, bool] {
	return func(yield func(Call, bool) bool) {
		// A regular expression takes many times as long over a whole project's text.
		start := 0
		for piece := range strings.SplitAfterSeq(text, "(") {
			start += len(piece)
			before, opens := strings.CutSuffix(piece, "(")
			before = strings.TrimSpace(before)
			function := before[len(strings.TrimRightFunc(before, isInName)):]
			if opens && (function == "ref" || function == "source") && !yield(Read(function, text, start, len(text))) {
				return
			}
		}
	}
}

func isInName(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }
