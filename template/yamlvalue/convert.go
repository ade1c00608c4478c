package yamlvalue

import (
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"headwater/template"
)

// converter turns nodes into values. Aliases share their anchor's value, yet
// are counted at full size, which is what whoever walks the result pays.
type converter struct {
	doc     *Document
	anchors map[*yaml.Node]*anchor
	// size counts the values so far, and expanded those that aliases added.
	size, expanded int
	deepest        int
	// lineEnds holds the column just past each line.
	lineEnds []int32
}

type anchor struct {
	value        template.Value
	size, height int
}

func lineEnds(source string) []int32 {
	ends := make([]int32, 0, strings.Count(source, "\n")+1)
	for line := range strings.Lines(source) {
		for len(line) > 0 && line[len(line)-1] <= ' ' {
			line = line[:len(line)-1]
		}
		ends = append(ends, int32(utf8.RuneCountInString(line))+1)
	}
	return ends
}

func (c *converter) positionOf(node *yaml.Node) Position {
	at := Position{Line: int32(node.Line), Column: int32(node.Column)}
	if node.Line < 1 || node.Line > len(c.lineEnds) {
		return at
	}
	at.EndColumn = max(c.lineEnds[node.Line-1], at.Column)
	if node.Kind == yaml.MappingNode && len(node.Content) > 0 && node.Content[0].Line == node.Line {
		node = node.Content[0]
	}
	quotes := 0
	if node.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0 {
		quotes = 2
	}
	// The library gives no ends, but most scalars are written as they read.
	asWritten := node.Style == 0 || node.Style == yaml.SingleQuotedStyle && !strings.Contains(node.Value, "'") ||
		node.Style == yaml.DoubleQuotedStyle && !strings.ContainsAny(node.Value, "\"\\\n\t")
	if node.Kind == yaml.ScalarNode && node.Anchor == "" && asWritten {
		at.EndColumn = min(at.EndColumn, int32(node.Column+utf8.RuneCountInString(node.Value)+quotes))
	}
	return at
}

func (c *converter) convert(node *yaml.Node, depth int) (template.Value, error) {
	if node.Kind == yaml.AliasNode {
		return c.alias(node, depth)
	}
	if node.Anchor == "" {
		return c.build(node, depth)
	}
	size, deepest := c.size, c.deepest
	c.deepest = depth
	value, err := c.build(node, depth)
	c.anchors[node] = &anchor{value, c.size - size, c.deepest - depth}
	c.deepest = max(c.deepest, deepest)
	return value, err
}

func (c *converter) alias(node *yaml.Node, depth int) (template.Value, error) {
	target := c.anchors[node.Alias]
	if target == nil {
		return nil, errorAt(node, "the alias *%s is inside its own anchor", node.Value)
	}
	c.size += target.size
	if c.expanded += target.size; c.expanded > MaxAliasExpansion {
		return nil, errorAt(node, "aliases expand to more than the limit of %d values", MaxAliasExpansion)
	}
	return target.value, c.reach(node, depth+target.height)
}

func (c *converter) reach(node *yaml.Node, depth int) error {
	if c.deepest = max(c.deepest, depth); depth > MaxDepth {
		return errorAt(node, "YAML is nested beyond the limit of %d levels", MaxDepth)
	}
	return nil
}

func (c *converter) build(node *yaml.Node, depth int) (template.Value, error) {
	c.size++
	if err := c.reach(node, depth); err != nil {
		return nil, err
	}
	switch node.Kind {
	case yaml.MappingNode:
		return c.mapping(node, depth)
	case yaml.SequenceNode:
		return c.sequence(node, depth)
	}
	return scalar(node)
}

func (c *converter) sequence(node *yaml.Node, depth int) (template.Value, error) {
	list := &template.List{Items: make([]template.Value, len(node.Content))}
	positions := make([]Position, len(node.Content))
	for i, item := range node.Content {
		value, err := c.convert(item, depth+1)
		if err != nil {
			return nil, err
		}
		list.Items[i], positions[i] = value, c.positionOf(item)
	}
	c.doc.items[list] = positions
	return list, nil
}

func (c *converter) mapping(node *yaml.Node, depth int) (template.Value, error) {
	var merged []*template.Dict
	dict := template.NewDictOfSize(len(node.Content) / 2)
	entries := make([]entry, 0, len(node.Content)/2)
	for pair := range slices.Chunk(node.Content, 2) {
		key, err := c.key(pair[0], depth)
		if err != nil {
			return nil, err
		}
		value, err := c.convert(pair[1], depth+1)
		if err != nil {
			return nil, err
		}
		if pair[0].Tag != "!!merge" {
			entries = set(dict, entries, key, value, entry{c.positionOf(pair[0]), c.positionOf(pair[1])})
		} else if merged, err = appendMerged(merged, value, pair[1]); err != nil {
			return nil, err
		}
	}
	c.doc.entries[dict] = entries
	if len(merged) > 0 {
		dict = c.merge(append(merged, dict))
	}
	return dict, nil
}

// set stores a value, and its place among those of the dict's entries. The last of a repeated key counts.
func set(dict *template.Dict, entries []entry, key, value template.Value, at entry) []entry {
	if dict.Set(key, value); dict.Len() > len(entries) {
		return append(entries, at)
	}
	entries[dict.Index(key)] = at
	return entries
}

func (c *converter) key(node *yaml.Node, depth int) (template.Value, error) {
	key, err := c.convert(node, depth+1)
	switch key.(type) {
	case *template.Dict:
		return nil, errorAt(node, "a mapping cannot be a key; put quotes around a value that starts with {{")
	case *template.List:
		return nil, errorAt(node, "a list cannot be a key")
	}
	return key, err
}

// appendMerged adds the mappings that a << key names, weakest first.
func appendMerged(merged []*template.Dict, value template.Value, node *yaml.Node) ([]*template.Dict, error) {
	sources := []template.Value{value}
	if list, ok := value.(*template.List); ok {
		sources = list.Items
	}
	for _, source := range slices.Backward(sources) {
		dict, ok := source.(*template.Dict)
		if !ok {
			return nil, errorAt(node, "<< needs a mapping or a list of mappings")
		}
		merged = append(merged, dict)
	}
	return merged, nil
}

// merge lays each mapping over those before it.
func (c *converter) merge(layers []*template.Dict) *template.Dict {
	dict := template.NewDict()
	var entries []entry
	for _, layer := range layers {
		for key, value := range layer.All() {
			entries = set(dict, entries, key, value, c.doc.entry(layer, key))
		}
	}
	c.doc.entries[dict] = entries
	return dict
}
