package ide

import (
	"path"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"headwater/internal/docs/inherit"
	"headwater/lineage"
	"headwater/project/files"
	"headwater/template/yamlvalue"
)

// declarationsIn gives the names of a file's blocks, and those of its entries in YAML.
func (v *View) declarationsIn(file string) (found []occurrence) {
	s := v.scopeOf(file)
	if s == nil {
		return nil
	}
	if files.IsYAML(file) {
		return append(s.entriesIn(file), s.varsIn(file)...)
	}
	if _, own := v.partOf(file); strings.Contains(v.Text(file).Text, "{%") {
		blocks := s.Macros()
		if strings.EqualFold(path.Ext(file), ".md") {
			blocks = s.docs()
		}
		for _, b := range blocks {
			if b.Path == own && b.Kind != "materialization" {
				symbol := s.symbolOf(b)
				found = append(found, occurrenceOf(symbol.Place, symbol, true))
			}
		}
	}
	return found
}

// entriesIn gives the names of the nodes and columns that a YAML file describes, and of the generic tests that it uses.
func (s *scope) entriesIn(file string) (found []occurrence) {
	v := s.view
	for _, n := range v.Graph.Nodes {
		switch {
		case n.Resource == nil:
		case n.Resource.Test != nil && n.Path == file:
			found = append(found, s.testUsedBy(n)...)
		case n.Resource.Properties.Path == file:
			if place, ok := v.entryName(n.Resource.Properties, ownName(n)); ok {
				found = append(found, occurrenceOf(place, nodeSymbol(n.ID), n.Path == file))
			}
			for _, c := range n.Resource.Documented {
				if place, ok := v.entryName(c.Place, unquoted(c.Name)); ok {
					found = append(found, occurrenceOf(place, columnSymbol(n.ID, inherit.NameOf(n, c.Name)), n.Kind == lineage.Source))
				}
			}
		}
	}
	return found
}

// ownName is what a node's entry calls it.
func ownName(n *lineage.Node) string {
	if _, table, isSource := strings.Cut(n.Name, "."); isSource && n.Kind == lineage.Source {
		return table
	}
	return n.UnversionedName()
}

var nameKey = regexp.MustCompile(`\bname["']?[ \t]*:`)

// entryName finds the value of an entry's name, given the place of that or of the entry.
func (v *View) entryName(entry lineage.Place, name string) (lineage.Place, bool) {
	if entry.Line == 0 {
		return entry, false
	}
	text := v.Text(entry.Path)
	start := text.Offset(entry)
	if rest := text.Text[start:]; !strings.HasPrefix(strings.TrimLeft(rest, "\"'\\`"), name) || strings.HasPrefix(rest, "name:") {
		if key := nameKey.FindStringIndex(rest); key != nil {
			start += key[1]
		}
	}
	return findWord(text, start, lineEnd(text.Text, start), name)
}

func (s *scope) testUsedBy(n *lineage.Node) []occurrence {
	pkg, name, qualified := strings.Cut(n.Resource.Test.Name, ".")
	if !qualified {
		pkg, name = "", pkg
	}
	b, text := s.macro(pkg, "test_"+name), s.view.Text(n.Path)
	if b == nil {
		return nil
	}
	start := text.Offset(lineage.Place{Line: n.Line, Column: 1})
	if place, found := findWord(text, start, lineEnd(text.Text, start), name); found {
		return []occurrence{occurrenceOf(place, s.symbolOf(b), false)}
	}
	return nil
}

func setsVars(file string) bool {
	return path.Base(file) == files.ProjectFile || path.Base(file) == "vars.yml"
}

// varsIn gives the keys under vars, in a file that sets them.
func (s *scope) varsIn(file string) (found []occurrence) {
	if !setsVars(file) {
		return nil
	}
	text := s.view.Text(file)
	var list func(mapping *yaml.Node, depth int)
	list = func(mapping *yaml.Node, depth int) {
		for i := 0; mapping.Kind == yaml.MappingNode && i+1 < len(mapping.Content); i += 2 {
			key, value := mapping.Content[i], mapping.Content[i+1]
			switch {
			case depth == 0 && key.Value == "vars", depth == 1 && s.Templates().VarsSeenBy(key.Value) != nil:
				list(value, depth+1)
			case depth > 0:
				start := text.Offset(lineage.Place{Line: key.Line, Column: key.Column})
				if place, ok := findWord(text, start, lineEnd(text.Text, start), key.Value); ok {
					found = append(found, occurrenceOf(place, s.varSymbol(key.Value), true))
				}
			}
		}
	}
	if tree, _ := yamlvalue.Tree(text.Text); tree != nil {
		if tree.Kind == yaml.DocumentNode && len(tree.Content) > 0 {
			tree = tree.Content[0]
		}
		list(tree, 0)
	}
	return found
}
