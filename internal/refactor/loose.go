package refactor

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"headwater/lineage"
	"headwater/project/files"
	"headwater/resolve/syntax"
	"headwater/template"
	"headwater/template/dbt"
)

// looseWord is a place that has the old name, in a file that the change bears on, where the scan recorded no name:
// in a branch that does not run here, say, or a macro's argument.
type looseWord struct {
	span
	// inMacro marks one that is never edited, since the macro may have callers that no scan sees.
	inMacro bool
}

// proseKeys hold YAML that names no column.
var proseKeys = []string{"description", "label", "meta", "tags", "values", "docs", "alias", "schema", "database"}

// isAffected reports whether a node is renamed or has the column, or is a child of such a one.
func (r *renaming) isAffected(n *lineage.Node) bool {
	return r.nodes[n.ID] || slices.ContainsFunc(n.DependsOn, func(id string) bool { return r.nodes[id] }) ||
		r.Symbol.Node == "" && n.Path == r.Symbol.Place.Path
}

func (r *renaming) looseWords() (loose []looseWord) {
	found, code, macros := map[span]bool{}, r.filesThatMayRead(), map[string]bool{}
	note := func(inMacro bool, words ...span) {
		for _, word := range words {
			found[word] = inMacro
		}
	}
	for _, n := range r.Graph.Nodes {
		if !r.isAffected(n) {
			continue
		}
		if !files.IsYAML(n.Path) && n.Kind != lineage.Seed && n.Resource != nil {
			code[n.Path] = true
		}
		note(false, r.wordsInProperties(n)...)
		for _, use := range r.snapshot.Dependencies(n.ID).Uses {
			macros[use.Name] = macros[use.Name] || use.Kind == dbt.MacroUse
		}
	}
	maps.Copy(code, r.scriptsThatMayName())
	isMacroFile := map[string]bool{}
	for _, macro := range r.snapshot.Macros() {
		isMacroFile[macro.Path] = true
		if macros[macro.Name] && !r.Graph.InPackages(macro.Path) && !code[macro.Path] && !r.isOfNode() {
			note(true, r.wordsInSQL(span{macro.Path, macro.BodyStart, macro.BodyEnd})...)
		}
	}
	for path := range code {
		whole := span{path, 0, len(r.text(path).Text)}
		if strings.HasSuffix(path, ".py") {
			note(true, r.wordsIn(whole)...)
			continue
		}
		if note(isMacroFile[path], r.wordsInStrings(whole)...); !r.isOfNode() || r.Graph.Node(r.Symbol.Node).Resource == nil {
			note(isMacroFile[path], r.wordsInSQL(whole)...)
		}
	}
	for _, s := range r.scalarsOfEach("selectors.yml") {
		if r.isOfNode() && !s.isKey && !s.isUnder("description") && s.lastKey() != "name" {
			note(false, r.wordsOf(s)...)
		}
	}
	for _, word := range sortedSpans(found) {
		if _, edited := r.edits[word]; !edited && !r.isRecorded(word) {
			loose = append(loose, looseWord{word, found[word]})
		}
	}
	return loose
}

// filesThatMayRead gives the code that has a ref to a renamed node, whether or not it runs here.
func (r *renaming) filesThatMayRead() map[string]bool {
	found := map[string]bool{}
	for id := range maps.Keys(r.nodes) {
		n := r.Graph.Node(id)
		if n.Resource == nil || r.isOfNode() {
			continue
		}
		for path, text := range r.Graph.Files {
			if isCode := strings.HasSuffix(strings.ToLower(path), ".sql") || strings.HasSuffix(path, ".py"); isCode && refsTo(n, text) != nil {
				found[path] = true
			}
		}
	}
	return found
}

// scriptsThatMayName gives the files of plain SQL that have the name of a renamed table. DDL such as CHECK and COMMENT ON has names that no scan records.
func (r *renaming) scriptsThatMayName() map[string]bool {
	found := map[string]bool{}
	for id := range r.nodes {
		n := r.Graph.Node(id)
		if n.Resource != nil {
			continue
		}
		table := strings.ToLower(n.Name[strings.LastIndexByte(n.Name, '.')+1:])
		for path := range r.Graph.ScriptNames {
			if !files.IsYAML(path) && strings.Contains(strings.ToLower(r.Graph.Files[path]), table) {
				found[path] = true
			}
		}
	}
	return found
}

// wordsInProperties looks at a node that YAML defines, such as a test, and at a renamed node's settings.
func (r *renaming) wordsInProperties(n *lineage.Node) (words []span) {
	if n.Resource == nil || r.isOfNode() {
		return nil
	}
	var scalars []scalar
	switch {
	case files.IsYAML(n.Path) && n.Kind != lineage.Exposure && !n.Kind.IsSemantic():
		scalars = r.entryAt(n.Place())
	case r.nodes[n.ID]:
		scalars = slices.DeleteFunc(r.entryAt(n.Resource.Properties), func(s scalar) bool { return !s.isUnder("config", "constraints") })
	}
	for _, s := range scalars {
		if !s.isKey && !s.isUnder(proseKeys...) && s.lastKey() != "name" && !s.isUnder("rows") {
			words = append(words, slices.DeleteFunc(r.wordsOf(s), r.namesSomethingElse)...)
		}
	}
	return words
}

// wordsInSQL looks at a template's text, but not at its comments, its strings or the names of functions.
func (r *renaming) wordsInSQL(within span) (words []span) {
	if r.wordsIn(within) == nil {
		return nil
	}
	source := r.written(within)
	sql := []byte(strings.Repeat(" ", len(source)))
	for _, piece := range template.Outline(source) {
		if piece.Words == nil {
			copy(sql[piece.Pos:], source[piece.Pos:piece.End])
		} else if piece.Prints {
			copy(sql[piece.Pos:], strings.Repeat("x", int(piece.End-piece.Pos)))
		}
	}
	for token := range syntax.Tokens(string(sql), r.dialect) {
		text, rest := string(sql[token.Start:token.End]), strings.TrimLeft(source[token.End:], " ")
		if strings.EqualFold(strings.Trim(text, "\"`[]"), r.old) && (r.isOfNode() || !strings.HasPrefix(rest, "(")) {
			words = append(words, r.wordsIn(span{within.path, within.start + int(token.Start), within.start + int(token.End)})...)
		}
	}
	return words
}

var jinjaString = regexp.MustCompile(`(?s)'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"`)

// wordsInStrings looks at the strings in a template's tags.
func (r *renaming) wordsInStrings(within span) (words []span) {
	source := r.written(within)
	for _, piece := range template.Outline(source) {
		if piece.Words == nil {
			continue
		}
		for _, at := range jinjaString.FindAllStringIndex(source[piece.Pos:piece.End], -1) {
			start := within.start + int(piece.Pos)
			words = append(words, r.wordsIn(span{within.path, start + at[0], start + at[1]})...)
		}
	}
	return slices.DeleteFunc(words, r.namesSomethingElse)
}

var otherArgument = regexp.MustCompile(`\b(?:(?:ref|source|var|env_var|doc)\s*\(\s*(?:["'][^"']*["']\s*,\s*)?|(?:alias|schema|database|materialized)\s*=\s*|tags\s*=[^=\])]*)["']$`)

// namesSomethingElse reports whether a word is the name of a table, a variable or a tag.
func (r *renaming) namesSomethingElse(word span) bool {
	const longestCall = 200
	return otherArgument.MatchString(r.text(word.path).Text[max(0, word.start-longestCall):word.start])
}

// isRecorded reports whether the scan knows what a word stands for.
func (r *renaming) isRecorded(word span) bool {
	isAt := func(place lineage.Place) bool {
		at, literal := r.nameAt(place)
		return literal && at == word
	}
	return slices.ContainsFunc(r.names.usesIn(word.path, r.old), func(u *lineage.NameUse) bool { return isAt(u.Place) }) ||
		slices.ContainsFunc(r.names.definitionsIn(word.path, r.old), func(d *lineage.NameDefinition) bool { return isAt(d.Place) })
}
