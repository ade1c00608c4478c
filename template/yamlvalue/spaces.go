package yamlvalue

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// The messages for what looks like a space, and to YAML is none.
const (
	TabMessage     = "this line is indented with a tab, and YAML takes only spaces"
	NoBreakMessage = "this line has a non-breaking space (U+00A0), which YAML does not take for a space"
)

const noBreakSpace = "\u00a0"

// These match the start of a line, up to such a character where its indentation or the space after a key should be.
var (
	leadingTab     = regexp.MustCompile(`^[ -]*\t`)
	leadingNoBreak = regexp.MustCompile(`^[ -]*(?:[\w+-]+:)?\x{a0}`)
)

// blameSpaces names a tab or a non-breaking space as the cause of a syntax error, if spaces in its place change that error.
func blameSpaces(source string, err error, found *Error) *Error {
	for _, suspect := range []struct {
		pattern         *regexp.Regexp
		odd, plain, why string
	}{{leadingTab, "\t", "  ", TabMessage}, {leadingNoBreak, noBreakSpace, " ", NoBreakMessage}} {
		var at Position
		for i, line := range strings.Split(source, "\n") {
			// The parser may notice only on a later line, or blame the one before.
			if start := suspect.pattern.FindString(line); start != "" && (at.Line == 0 || i < int(found.Line)) {
				at = Position{Line: int32(i + 1), Column: int32(utf8.RuneCountInString(start))}
			}
		}
		if at.Line == 0 {
			continue
		}
		if _, still := decode(strings.ReplaceAll(source, suspect.odd, suspect.plain)); still == nil || still.Error() != err.Error() {
			return &Error{at, suspect.why}
		}
	}
	return found
}

// straySpace finds a non-breaking space that leaves a file valid, with a key or an item that its author did not mean.
func straySpace(node *yaml.Node) *Error {
	for i, child := range node.Content {
		startsLine := node.Kind == yaml.SequenceNode || i%2 == 0 || child.Line > node.Content[i-1].Line
		if startsLine && child.Kind == yaml.ScalarNode && child.Style == 0 && strings.Contains(child.Value, noBreakSpace) && leadingNoBreak.MatchString(child.Value) {
			return errorAt(child, NoBreakMessage)
		}
		if stray := straySpace(child); stray != nil {
			return stray
		}
	}
	return nil
}
