package dbt

import (
	"strings"
	"unicode"

	"headwater/template"
)

// This file tells from its words alone that a hook refers to no node. Most are every model's, and that spares each a render.

// leadingWords refer to a node, or lead to code by a name that the text need not spell.
var leadingWords = map[string]bool{
	"ref": true, "source": true, "metric": true, "function": true, "render": true, "context": true, "builtins": true, "adapter": true,
}

type hookKey struct{ home, text string }

// mayRefer reports whether a hook of a package's node could make a Reference.
func (e *Environment) mayRefer(hook, home string) bool {
	key := hookKey{e.homeOf(home), hook}
	may, known := e.referringHooks.Load(key)
	if !known {
		may, _ = e.referringHooks.LoadOrStore(key, e.wordsMayRefer(hook, key.home, map[string]bool{}))
	}
	return may.(bool)
}

func (e *Environment) wordsMayRefer(text, home string, seen map[string]bool) bool {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if seen[word] {
			continue
		}
		if seen[word] = true; leadingWords[word] || word == "var" && e.rendersVariables(home) {
			return true
		}
		if found, isNamed := e.macros.visible[home]()[word]; isNamed {
			// What is not written in Jinja, and a whole package, may do anything.
			if macro, isMacro := found.(*template.Macro); !isMacro || e.wordsMayRefer(macro.Text(), home, seen) {
				return true
			}
		}
	}
	return false
}

func (e *Environment) rendersVariables(home string) bool {
	for _, value := range e.vars[home].All() {
		if text, isText := value.(string); isText && template.HasTags(text) {
			return true
		}
	}
	return false
}
