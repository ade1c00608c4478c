// Package yamledit adds to a YAML file and keeps every byte that was there.
//
// An edit is text to insert together with the nodes that it should add. It is
// made only if the new text parses to the old tree with just those nodes added.
package yamledit

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"
	"go.yaml.in/yaml/v3"

	"headwater/template/yamlvalue"
)

// The reasons for refusing an edit.
var (
	ErrShared   = errors.New("its YAML is shared through an anchor")
	ErrShape    = errors.New("its YAML is laid out in a way that cannot be added to safely")
	ErrEncoding = errors.New("the file is not UTF-8")
)

// Document is a YAML file whose top is a mapping, or that is empty.
type Document struct {
	Root *yaml.Node
	text
	style style
	// shared holds the nodes that an alias leads to, and all within them.
	shared map[*yaml.Node]bool
}

// Parse reads a file.
func Parse(source string) (*Document, error) {
	if !utf8.ValidString(source) {
		return nil, ErrEncoding
	}
	root, err := parseMapping(source)
	if err != nil {
		return nil, err
	}
	d := &Document{Root: root, text: newText(source), shared: map[*yaml.Node]bool{}}
	d.style = d.styleOf(root)
	for node := range descendants(root) {
		if node.Kind == yaml.AliasNode && !d.shared[node.Alias] {
			for inner := range descendants(node.Alias) {
				d.shared[inner] = true
			}
		}
	}
	return d, nil
}

func parseMapping(source string) (*yaml.Node, error) {
	root, err := yamlvalue.Tree(source)
	switch {
	case err != nil:
		return nil, err
	case root == nil:
		return &yaml.Node{Kind: yaml.MappingNode}, nil
	case root.Kind != yaml.MappingNode:
		return nil, ErrShape
	}
	return root, nil
}

// Edit is one addition. Edits of one document are independent of each other.
type Edit struct {
	change udiff.Edit
	// indent orders the edits at one offset: what belongs to an inner block comes first.
	indent int
	// The children of parent from index on, for a length of replaced, become added.
	parent          *yaml.Node
	index, replaced int
	added           []*yaml.Node
}

// Sound splits edits, by their indexes, into those that do what they should and the rest.
func (d *Document) Sound(edits []Edit) (sound []Edit, unsound []int) {
	var try func(from, to int)
	try = func(from, to int) {
		switch trial := slices.Concat(sound, edits[from:to]); {
		case from == to:
		case d.verify(trial):
			sound = trial
		case to-from == 1:
			unsound = append(unsound, from)
		default:
			try(from, (from+to)/2)
			try((from+to)/2, to)
		}
	}
	try(0, len(edits))
	return sound, unsound
}

// Apply gives the text after the edits, and the changes that lead to it.
func (d *Document) Apply(edits []Edit) (string, []udiff.Edit) {
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, func(a, b Edit) int {
		return cmp.Or(cmp.Compare(a.change.Start, b.change.Start), cmp.Compare(b.indent, a.indent))
	})
	var out strings.Builder
	changes := make([]udiff.Edit, len(edits))
	done := 0
	for i, edit := range edits {
		changes[i] = edit.change
		out.WriteString(d.source[done:edit.change.Start] + edit.change.New)
		done = edit.change.End
	}
	return out.String() + d.source[done:], changes
}

func (d *Document) verify(edits []Edit) bool {
	edited, _ := d.Apply(edits)
	got, err := parseMapping(edited)
	if err != nil {
		return false
	}
	wanted := map[*yaml.Node][]Edit{}
	for _, edit := range edits {
		wanted[edit.parent] = append(wanted[edit.parent], edit)
	}
	return matches(d.Root, got, wanted)
}

// matches reports whether got is old with the edits made.
func matches(old, got *yaml.Node, edits map[*yaml.Node][]Edit) bool {
	if old.Kind != got.Kind || old.Value != got.Value || old.Anchor != got.Anchor {
		return false
	}
	children := old.Content
	own := edits[old]
	slices.SortStableFunc(own, func(a, b Edit) int { return cmp.Compare(a.index, b.index) })
	for _, edit := range slices.Backward(own) {
		children = slices.Concat(children[:edit.index], edit.added, children[edit.index+edit.replaced:])
	}
	return slices.EqualFunc(children, got.Content, func(a, b *yaml.Node) bool { return matches(a, b, edits) })
}
