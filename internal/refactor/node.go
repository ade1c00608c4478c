package refactor

import (
	"fmt"
	"path"
	"strings"

	"headwater/internal/naming"
	"headwater/lineage"
)

// followNode plans the edits for a model, a seed, or a table of plain SQL.
func (r *renaming) followNode() error {
	n := r.Graph.Node(r.Symbol.Node)
	r.nodes[n.ID] = true
	for _, other := range r.Graph.Nodes {
		if other.ID == r.newID(n.ID) || other.Resource != nil && other.Kind.IsReferable() && strings.EqualFold(other.Name, r.NewName) {
			return fmt.Errorf("there is a %s named %s already", other.Kind.Noun(), other.Name)
		}
	}
	if n.Resource == nil {
		for _, d := range r.names.definitions[r.Symbol] {
			r.replaceAt(d.Place)
		}
		r.renameRelation()
		return nil
	}
	if file := path.Base(n.Path); strings.TrimSuffix(file, path.Ext(file)) != n.Name || !strings.HasSuffix(n.ID, "."+n.Name) {
		return fmt.Errorf("%s is not named after its file, as a snapshot in a block or a model with versions is not; rename it by hand", n.Name)
	}
	r.movedFile = n.Path
	if n.Resource.Config["alias"] == nil {
		r.renameRelation()
		r.noteSourcesOver(n)
	}
	r.renameRefs(n)
	if entry := n.Resource.Properties; entry.Path != "" {
		r.replaceAt(entry)
	}
	for _, s := range r.settingsOf(n) {
		if s.isKey && len(s.keys) == len(n.Resource.FQN) {
			r.replaceScalar(s)
		}
	}
	for _, child := range r.Graph.Children(n.ID) {
		for _, s := range r.entryAt(child.Place()) {
			if child.Kind == lineage.UnitTest && len(s.keys) == 2 && s.lastKey() == "model" {
				r.replaceScalar(s)
			}
		}
	}
	return nil
}

// newID gives the id that a node will have.
func (r *renaming) newID(id string) string {
	if !r.isOfNode() || id != r.Symbol.Node {
		return id
	}
	name := r.NewName
	if r.Graph.Node(id).Resource == nil {
		name = strings.ToLower(name)
	}
	return id[:strings.LastIndexByte(id, '.')+1] + name
}

// renameRelation edits the SQL that spells out the table's name, be it only before a column's.
func (r *renaming) renameRelation() {
	for _, u := range r.names.uses[r.Symbol] {
		if word, literal := r.nameAt(u.Place); literal && !isInString(r.text(word.path).Text, word.start) {
			r.replace(word)
		}
	}
}

func isInString(text string, at int) bool {
	return strings.HasSuffix(text[:at], "'") || strings.HasSuffix(strings.TrimSuffix(text[:at], `"`), "ref(")
}

func (r *renaming) noteSourcesOver(n *lineage.Node) {
	for _, other := range r.Graph.Nodes {
		if other.Kind == lineage.Source && other.SameAs == n.ID {
			r.obstruct(other.Place(), "the source %s reads the table of %s under its old name", other.Name, n.Name)
		}
	}
}

// renameRefs goes by the text, so as to reach disabled models and branches that do not run here.
func (r *renaming) renameRefs(n *lineage.Node) {
	for file, text := range r.Graph.Files {
		for _, call := range refsTo(n, text) {
			r.edits[span{file, call.Start, call.End}] = r.NewName
		}
	}
}

// refsTo gives the calls of ref in a text that spell out a node's name.
func refsTo(n *lineage.Node, text string) (calls []naming.Call) {
	if !strings.Contains(text, n.Name) {
		return nil
	}
	for call, isConstant := range naming.Nodes(text) {
		if isConstant && call.Function == "ref" && call.Name == n.Name && (call.Qualifier == "" || call.Qualifier == n.Resource.Package) {
			calls = append(calls, call)
		}
	}
	return calls
}
