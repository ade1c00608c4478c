package dbt

import (
	"slices"
	"strings"
)

// Printed knows which nodes the relations of one render stand for. Projects
// reshape relations, so their names alone would not tell.
type Printed struct {
	// nodes are those printed under each name, in lower case and without quotes.
	nodes map[string][]*Node
	// referenced are the nodes that ref and source gave.
	referenced []*Node
	// nameRead are the nodes whose identifier was read, perhaps to spell a name by hand.
	nameRead []*Node
	// filterable are those that a microbatch model printed without calling render.
	filterable []*Node
	// self is the node being rendered, if it is among those.
	self *Node
}

// namesakeMark follows a name once for each other node that was printed under it
// before, as happens where the schemas that tell them apart are not known.
const namesakeMark = "\t \t"

// record notes that a node is printed under a name, and gives the text to follow it.
func (p *Printed) record(parts []string, node *Node) string {
	var room [keyRoom]byte
	key := appendKey(room[:0], parts)
	namesakes := p.nodes[string(key)]
	at := slices.Index(namesakes, node)
	if at < 0 {
		if p.nodes == nil {
			p.nodes = map[string][]*Node{}
		}
		at, p.nodes[string(key)] = len(namesakes), append(namesakes, node)
	}
	return strings.Repeat(namesakeMark, at)
}

// keyRoom holds most keys, which are then looked up without being allocated.
const keyRoom = 128

func appendKey(key []byte, parts []string) []byte {
	for i, part := range parts {
		if i > 0 {
			key = append(key, '.')
		}
		key = append(key, strings.ToLower(part)...)
	}
	return key
}

// Find gives the node that a table's name stands for, or nil. Following is the SQL after the name.
func (p *Printed) Find(parts []string, following string) *Node {
	var room [keyRoom]byte
	if namesakes := p.nodes[string(appendKey(room[:0], parts))]; len(namesakes) > 0 {
		at := 0
		for at+1 < len(namesakes) && strings.HasPrefix(following[at*len(namesakeMark):], namesakeMark) {
			at++
		}
		return namesakes[at]
	}
	return p.reassembled(NameOf(parts))
}

// reassembled finds a node whose name the template put together from its parts.
func (p *Printed) reassembled(name Name) *Node {
	var moved *Node
	for _, node := range p.nameRead {
		if !samePart(node.Relation.Identifier, name.Identifier) {
			continue
		}
		if samePart(node.Relation.Schema, name.Schema) {
			return node
		}
		if moved == nil && node != p.self && !p.has(node) {
			moved = node
		}
	}
	return moved
}

func (p *Printed) has(node *Node) bool {
	for _, namesakes := range p.nodes {
		if slices.Contains(namesakes, node) {
			return true
		}
	}
	return false
}

// named finds the referenced node that has a name, the latest first.
func (p *Printed) named(name Name) *Node {
	for _, node := range slices.Backward(p.referenced) {
		if node.Relation.Matches(name) {
			return node
		}
	}
	return nil
}

// Filterable lists the nodes that dbt reads a batch at a time, if they have an event_time.
func (p *Printed) Filterable() []*Node { return p.filterable }

// Referenced lists the nodes that ref and source gave, with repeats.
func (p *Printed) Referenced() []*Node { return p.referenced }
