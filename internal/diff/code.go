package diff

import (
	"slices"
	"strconv"
	"strings"

	"headwater/resolve/dialect"
	"headwater/resolve/syntax"
	"headwater/template"
)

// code is a template as the lexers of Jinja and SQL read it, so that
// layout, comments, letter case and the names of CTEs make no difference.
type code []token

// token is a word of SQL or a whole Jinja tag.
type token struct {
	text string
	// words are a tag's, and offset is where it starts.
	words  []string
	offset int32
	prints bool
}

// keyword is that of a {% %} tag.
func (t *token) keyword() string {
	if t.words == nil || t.prints {
		return ""
	}
	return t.words[0]
}

// readCode reads a template that starts at an offset of its file.
func readCode(source string, start int, d *dialect.Dialect) code {
	// Tags may stand inside strings and comments, so the SQL is read whole, with a letter for each that prints.
	pieces := template.Outline(source)
	var joined strings.Builder
	ends := make([]int32, len(pieces))
	for i, piece := range pieces {
		switch {
		case piece.Words == nil:
			joined.WriteString(source[piece.Pos:piece.End])
		case piece.Prints:
			joined.WriteByte('x')
		}
		ends[i] = int32(joined.Len())
	}
	var tokens code
	sql, next := joined.String(), 0
	addTagsUpTo := func(offset int32) {
		for ; next < len(pieces) && ends[next] <= offset; next++ {
			if piece := pieces[next]; piece.Words != nil {
				text := strconv.FormatBool(piece.Prints) + " " + strings.Join(piece.Words, " ")
				tokens = append(tokens, token{text, piece.Words, piece.Pos + int32(start), piece.Prints})
			}
		}
	}
	for span, caseless := range syntax.Tokens(sql, d) {
		for at := span.Start; at < span.End; at = min(span.End, ends[next]) {
			if addTagsUpTo(at); pieces[next].Words != nil {
				continue
			}
			text := sql[at:min(span.End, ends[next])]
			if caseless {
				text = strings.ToLower(text)
			}
			tokens = append(tokens, token{text: text})
		}
	}
	addTagsUpTo(int32(len(sql)))
	return tokens.withNumberedCTEs()
}

// withNumberedCTEs replaces each CTE's name with its number, wherever it stands as a table.
func (c code) withNumberedCTEs() code {
	at := func(i int) string {
		if i < 0 || i >= len(c) {
			return ""
		}
		return c[i].text
	}
	defines := func(i int) bool { return c[i].words == nil && at(i+1) == "as" && at(i+2) == "(" }
	numbers := map[string]string{}
	for i, t := range c {
		if defines(i) && numbers[t.text] == "" {
			numbers[t.text] = "cte " + strconv.Itoa(len(numbers))
		}
	}
	for i, t := range c {
		if number := numbers[t.text]; number != "" && (defines(i) || at(i-1) == "from" || at(i-1) == "join" || at(i+1) == ".") {
			c[i].text = number
		}
	}
	return c
}

func (c code) equal(other code) bool {
	return slices.EqualFunc(c, other, func(a, b token) bool { return a.text == b.text })
}

// logic keeps all that rendering may hide: the tags, and whatever stands in a block.
func (c code) logic() (kept code) {
	depth := 0
	for _, t := range c {
		keyword, closes := strings.CutPrefix(t.keyword(), "end")
		// A set block holds text that may be sent to the warehouse.
		if slices.Contains([]string{"if", "for", "call", "macro", "filter"}, keyword) || keyword == "set" && !slices.Contains(t.words, "=") {
			if depth++; closes {
				depth -= 2
			}
		}
		if depth > 0 || t.words != nil && !t.isEvident() {
			kept = append(kept, t)
		}
	}
	return kept
}

// isEvident reports whether a tag's whole effect is compared elsewhere.
func (t *token) isEvident() bool {
	if !t.prints || len(t.words) < 3 || t.words[1] != "(" {
		return false
	}
	return t.words[0] == "config" || (t.words[0] == "ref" || t.words[0] == "source") && slices.Index(t.words, ")") == len(t.words)-1
}

// branch is a part of a template that may not run.
type branch struct {
	// meaning spells the conditions that lead to it, and what it holds itself.
	meaning string
	// offset is that of its opening tag, or -1 for the arm of an expression, of which no record says whether it ran.
	offset int32
}

// branches lists the arms of ifs, the bodies of loops, and the tags that choose by a variable.
func (c code) branches() (all []branch) {
	type openArm struct {
		conditions string
		body       strings.Builder
		offset     int32
	}
	arms := []*openArm{{}}
	end := func() string {
		arm := arms[len(arms)-1]
		all, arms = append(all, branch{arm.conditions + arm.body.String(), arm.offset}), arms[:len(arms)-1]
		return arm.conditions
	}
	for _, t := range c {
		keyword, inner := t.keyword(), arms[len(arms)-1]
		switch {
		case keyword == "if" || keyword == "for":
			arms = append(arms, &openArm{conditions: inner.conditions + t.text + "\n", offset: t.offset})
		case len(arms) > 1 && (keyword == "elif" || keyword == "else"):
			conditions := end()
			arms = append(arms, &openArm{conditions: conditions + t.text + "\n", offset: t.offset})
		case len(arms) > 1 && (keyword == "endif" || keyword == "endfor"):
			end()
		default:
			inner.body.WriteString(t.text + " ")
			if slices.Contains(t.words, "if") && (slices.Contains(t.words, "var") || slices.Contains(t.words, "env_var")) {
				all = append(all, branch{t.text, -1})
			}
		}
	}
	return all
}

// addNames adds the names and strings in a template's tags to a set, and those of the templates in its strings.
func addNames(set map[string]bool, source string) {
	if !template.HasTags(source) {
		return
	}
	for _, piece := range template.Outline(source) {
		for _, word := range piece.Words {
			if word[0] == '\'' {
				word = word[1 : len(word)-1]
				addNames(set, word)
			}
			set[word] = true
		}
	}
}

// mentionsAny reports whether a template has one of some names in a tag.
func mentionsAny(source string, names map[string]bool) bool {
	// Reading the tags costs as much as searching the text for this many.
	const few = 32
	if len(names) <= few && !slices.ContainsFunc(trueKeys(names), func(name string) bool { return strings.Contains(source, name) }) {
		return false
	}
	own := map[string]bool{}
	addNames(own, source)
	for name := range own {
		if names[name] {
			return true
		}
	}
	return false
}
