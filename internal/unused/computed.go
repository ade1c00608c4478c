package unused

import (
	"regexp"
	"strings"
	"sync"
)

// This file finds the names that a template works out from the target or a variable, and so may come out otherwise.

// stem is the start or the end of such a name, in lower case.
type stem struct{ start, end string }

func (s stem) fits(name string) bool {
	name = strings.ToLower(name)
	return strings.HasPrefix(name, s.start) && strings.HasSuffix(name, s.end)
}

var (
	// joinedBefore and joinedAfter match a word that is joined to a setting, as in 'orders_' ~ target.name or {{ var('x') }}_id.
	joinedBefore = pattern(`(\w+_)(?:['"]\s*[~+]|\{\{-?)\s*(?:target\.|env_var\(|var\()`)
	joinedAfter  = pattern(`(?:target\.\w+|var\([^()]*\))\s*(?:[~+]\s*['"]|-?\}\})(_\w+)`)
	targetAsKey  = pattern(`(?:\[|\.get\()\s*target\.`)
	varsSection  = pattern(`(?m)^vars:.*(\n([ #-].*)?)*$`)
)

func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

func stemsIn(text string) (stems []stem) {
	for line := range strings.Lines(text) {
		if !strings.Contains(line, "target.") && !strings.Contains(line, "var(") {
			continue
		}
		for _, m := range joinedBefore().FindAllStringSubmatch(line, -1) {
			stems = append(stems, stem{start: strings.ToLower(m[1])})
		}
		for _, m := range joinedAfter().FindAllStringSubmatch(line, -1) {
			stems = append(stems, stem{end: strings.ToLower(m[1])})
		}
	}
	return stems
}

// keyedByTarget gives the words that a template may pick from, if it looks something up by the target: its own, and those of the project's vars.
func keyedByTarget(text, projectFile string) []string {
	if !strings.Contains(text, "target.") || !targetAsKey().MatchString(text) {
		return nil
	}
	return wordsIn(text + "\n" + varsSection().FindString(projectFile))
}
