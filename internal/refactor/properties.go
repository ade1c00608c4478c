package refactor

import (
	"maps"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"headwater/lineage"
	"headwater/project/files"
	"headwater/template/yamlvalue"
)

// scalar is a key or a value of a YAML file.
type scalar struct {
	*yaml.Node
	// span runs from its start to that of the next scalar.
	span  span
	isKey bool
	// keys lead to it from the top, without any leading plus. Holders are the mappings and lists on the way, and itself.
	keys    []string
	holders []*yaml.Node
}

func (s *scalar) isUnder(keys ...string) bool {
	return slices.ContainsFunc(s.keys, func(key string) bool { return slices.Contains(keys, key) })
}

func (s *scalar) lastKey() string {
	if len(s.keys) == 0 {
		return ""
	}
	return s.keys[len(s.keys)-1]
}

// scalarsOf lists those of a YAML file, in order.
func (p *Project) scalarsOf(path string) []scalar {
	if all, read := p.scalars[path]; read {
		return all
	}
	text := p.text(path)
	var all []scalar
	var walk func(n *yaml.Node, isKey bool, keys []string, holders []*yaml.Node)
	walk = func(n *yaml.Node, isKey bool, keys []string, holders []*yaml.Node) {
		holders = append(slices.Clip(holders), n)
		if n.Kind == yaml.ScalarNode {
			start := text.Offset(lineage.Place{Line: n.Line, Column: n.Column})
			all = append(all, scalar{n, span{path, start, len(text.Text)}, isKey, keys, holders})
		}
		for i, item := range n.Content {
			if n.Kind == yaml.MappingNode && i%2 == 1 {
				walk(item, false, append(slices.Clip(keys), strings.TrimPrefix(n.Content[i-1].Value, "+")), holders)
			} else {
				walk(item, n.Kind == yaml.MappingNode, keys, holders)
			}
		}
	}
	if root, _ := yamlvalue.Tree(text.Text); root != nil {
		walk(root, false, nil, nil)
	}
	for i := 1; i < len(all); i++ {
		all[i-1].span.end = max(all[i-1].span.start, all[i].span.start)
	}
	p.scalars[path] = all
	return all
}

// scalarsOfEach lists those of the file of a name at the top of each project, installed packages aside.
func (p *Project) scalarsOfEach(name string) (all []scalar) {
	for _, file := range slices.Sorted(maps.Keys(p.Graph.Files)) {
		if path.Base(file) == files.ProjectFile && !p.Graph.InPackages(file) {
			all = append(all, p.scalarsOf(path.Join(path.Dir(file), name))...)
		}
	}
	return all
}

// wordsOf gives the places where a scalar has the old name. Any beyond those of its value are in a comment.
func (r *renaming) wordsOf(s scalar) []span {
	words := r.wordsIn(s.span)
	inValue := 0
	for _, at := range r.word.FindAllStringIndex(s.Value, -1) {
		if files.IsWholeWord(s.Value, at[0], at[1]) {
			inValue++
		}
	}
	return words[:min(inValue, len(words))]
}

// entryAt gives the scalars of the innermost item of a list that holds a place.
func (p *Project) entryAt(place lineage.Place) []scalar {
	if !files.IsYAML(place.Path) {
		return nil
	}
	all := p.scalarsOf(place.Path)
	at := slices.IndexFunc(all, func(s scalar) bool { return s.Line > place.Line || s.Line == place.Line && s.Column >= place.Column })
	if at < 0 {
		return nil
	}
	holders := all[at].holders
	for i := len(holders) - 1; i > 0; i-- {
		if holders[i-1].Kind == yaml.SequenceNode {
			return slices.DeleteFunc(slices.Clone(all), func(s scalar) bool { return !slices.Contains(s.holders, holders[i]) })
		}
	}
	return nil
}

func (r *renaming) replaceScalar(s scalar) {
	if words := r.wordsOf(s); strings.EqualFold(s.Value, r.old) && len(words) == 1 {
		r.replace(words[0])
	}
}

// renameInProperties edits the YAML that names a node's column, apart from what the scan has recorded as a use.
func (r *renaming) renameInProperties(n *lineage.Node) {
	if n.Resource == nil {
		return
	}
	for _, c := range n.Resource.Documented {
		if strings.EqualFold(c.Name, r.old) {
			r.replaceAt(c.Place)
		}
	}
	for _, s := range r.entryAt(n.Resource.Properties) {
		if s.isKey && s.lastKey() == "column_types" || !s.isKey && s.isUnder("versions") && s.isUnder("include", "exclude") {
			r.replaceScalar(s)
		}
	}
	for _, s := range r.settingsOf(n) {
		if s.isKey && s.lastKey() == "column_types" || !s.isKey && !s.isUnder(proseKeys...) && s.isUnder(columnSettings...) {
			r.replaceScalar(s)
		}
	}
}

// columnSettings are the commonest settings that name columns. A scan of the result shows any other.
var columnSettings = []string{
	"unique_key", "partition_by", "cluster_by", "sort", "dist", "indexes", "event_time", "updated_at", "check_cols", "merge_update_columns", "merge_exclude_columns",
}

// settingsOf gives the scalars of each dbt_project.yml that are a node's own name, or stand under it.
func (p *Project) settingsOf(n *lineage.Node) (found []scalar) {
	path := slices.Concat([]string{string(n.Kind) + "s"}, n.Resource.FQN)
	for _, s := range p.scalarsOfEach(files.ProjectFile) {
		keys := s.keys
		if s.isKey {
			keys = append(slices.Clip(keys), s.Value)
		}
		if len(keys) >= len(path) && slices.Equal(keys[:len(path)], path) {
			found = append(found, s)
		}
	}
	return found
}

// addExpression keeps the name of a dimension, an entity or a measure that is named after the column, since metrics use it.
func (r *renaming) addExpression(place lineage.Place) (added bool) {
	at := r.spanOf(place)
	for _, s := range r.scalarsOf(place.Path) {
		if s.isKey || s.lastKey() != "name" || at.start < s.span.start || at.start >= s.span.end {
			continue
		}
		mapping, text := s.holders[len(s.holders)-2], r.text(place.Path)
		start := text.Offset(lineage.Place{Line: mapping.Content[0].Line, Column: mapping.Content[0].Column})
		if mapping.Style&yaml.FlowStyle != 0 {
			r.edits[span{at.path, start, start}] = "expr: " + r.NewName + ", "
		} else {
			line, _, _ := strings.Cut(text.Text[at.end:], "\n")
			r.edits[span{at.path, at.end + len(line), at.end + len(line)}] = "\n" + strings.Repeat(" ", mapping.Content[0].Column-1) + "expr: " + r.NewName
		}
		return true
	}
	return false
}

// renameInHeader edits a seed's file.
func (r *renaming) renameInHeader(n *lineage.Node) {
	text := r.text(n.Path).Text
	start := len(text) - len(strings.TrimLeft(text, "\n"))
	header, _, _ := strings.Cut(text[start:], "\n")
	for _, word := range r.wordsIn(span{n.Path, start, start + len(header)}) {
		before, after := strings.TrimRight(text[start:word.start], " "), strings.TrimLeft(text[word.end:start+len(header)], " ")
		if (before == "" || !files.IsWordByte(before[len(before)-1])) && (after == "" || !files.IsWordByte(after[0])) {
			r.edits[word] = r.NewName
		}
	}
}
