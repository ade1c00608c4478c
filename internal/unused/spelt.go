package unused

import (
	"iter"
	"maps"
	"path"
	"slices"
	"strings"

	"headwater/internal/namesake"
	"headwater/lineage"
	"headwater/project/files"
)

// This file finds the tables that are read by their names, with no ref.

// addNamesakes doubts the nodes whose table, on another target, may be one that SQL spells out or that another project has for a source.
func (x *needs) addNamesakes() {
	for _, table := range x.graph.Nodes {
		if !x.has(table.ID) {
			continue
		}
		for _, n := range x.namesakes.Of(table) {
			// SQL that spells out a source's table does not need its declaration.
			if n.Kind != lineage.Source {
				x.addAll(n, table.Name+" is read, and may be the table of "+n.Name+" on another target")
			}
		}
	}
}

// addSpeltOut doubts the models and seeds that are named where lineage does not look: in a hook, a branch, a macro or Python.
func (x *needs) addSpeltOut(texts map[string]string) {
	bound, built := map[string]string{}, map[string]bool{}
	add := func(file, text string) {
		for name, written := range tablesIn(text, built) {
			for _, n := range x.namesakes.Named(name) {
				if n.Kind != lineage.Source && n.Path != file && !strings.Contains(bound[file], written) {
					x.addAll(n, file+" may name the table of "+n.Name)
				}
			}
		}
	}
	for _, n := range x.graph.Nodes {
		if !n.Kind.IsTest() || n.Resource == nil || n.Resource.Test == nil {
			bound[n.Path] += n.SQL
		}
		if n.Resource != nil && n.Relation != "" && n.Kind != lineage.Source {
			built[namesake.Parse(n.Relation).Table] = true
		}
	}
	for _, file := range slices.Sorted(maps.Keys(texts)) {
		if !files.IsYAML(file) || path.Base(file) == files.ProjectFile {
			add(file, texts[file])
		}
	}
	for _, n := range x.graph.Nodes {
		_, outward := settingsOf(n)
		slices.Sort(outward)
		for _, text := range outward {
			// In YAML it stood in quotes.
			add(n.Path, "'"+text)
		}
	}
}

var leadWords = []string{"from", "join", "into", "update", "table", "view", "references", "using", "exists"}

// tableLead matches what comes before a table's own name: a keyword, a call that finds a relation or a quote, and then any qualifiers.
var tableLead = pattern(`(?i)(?:(\b(?:` + strings.Join(leadWords, "|") + `)\s+|` +
	`(?:identifier\s*=\s*|\.table\(|get_relation\([^()]*|relation\.create\([^()]*)['"])|['"])` +
	"((?:(?:[\\w\"`-]|\\{\\{[^{}]*\\}\\})+\\.)*)[\"`]?$")

const longestLead = 120

// mayLead spares most texts the search for tableLead, by their last word or character.
func mayLead(text string) bool {
	trimmed := strings.TrimSpace(text)
	return strings.TrimRight(text, ".'\"`") != text || slices.ContainsFunc(leadWords, func(word string) bool { return strings.HasSuffix(trimmed, word) })
}

// tablesIn yields the names in a text that may be those of some tables, each with as much of its mention as a render would keep.
func tablesIn(text string, among map[string]bool) iter.Seq2[namesake.Name, string] {
	return func(yield func(namesake.Name, string) bool) {
		lower := strings.ToLower(text)
		if len(lower) != len(text) {
			text = lower
		}
		end := 0
		for word := range eachWord(lower) {
			start := end + strings.Index(lower[end:], word)
			if end = start + len(word); !among[word] || strings.HasPrefix(lower[end:], ".") || !mayLead(lower[:start]) || isInComment(lower, start) {
				continue
			}
			m := tableLead().FindStringSubmatch(text[max(start-longestLead, 0):start])
			if m == nil || m[2] == "" && (m[1] == "" || definesCTE(lower, word)) {
				continue
			}
			written := m[0] + text[start:end]
			if tag := strings.LastIndex(written, "}}"); tag >= 0 {
				written = written[tag+len("}}"):]
			}
			if !yield(namesake.Parse(m[2]+word), written) {
				return
			}
		}
	}
}

func isInComment(text string, at int) bool {
	line := text[strings.LastIndexByte(text[:at], '\n')+1 : at]
	return strings.Contains(line, "--") || strings.HasPrefix(strings.TrimSpace(line), "#")
}

func definesCTE(text, name string) bool {
	for _, after := range strings.Split(text, name)[1:] {
		if rest, named := strings.CutPrefix(strings.TrimSpace(after), "as"); named && strings.HasPrefix(strings.TrimSpace(rest), "(") {
			return true
		}
	}
	return false
}
