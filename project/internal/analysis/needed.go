package analysis

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"headwater/lineage"
	"headwater/project/internal/manifest"
	"headwater/template/dbt"
)

// Needed gives the ids of the nodes to analyse in comparing two loads of a project under another target: those that
// may differ, all that those reach, and the ancestors of them all. Base and head are the analyses under the first.
func Needed(base, head *Results, was, now *manifest.Manifest, mayDiffer func(*lineage.Node) bool) map[string]bool {
	changes := now.Env.ChangesSince(was.Env).WithGraphs(was.Graph(), now.Graph())
	differing, links := slices.Clone(base.Analysed), links{map[string][]string{}, map[string][]string{}}
	for _, side := range []struct {
		first      *Results
		own, other *manifest.Manifest
	}{{base, was, now}, {head, now, was}} {
		links.addAll(side.first, side.own)
		for at, n := range side.own.Nodes {
			twin, first := side.other.Node(n.ID), side.first.find(n, at)
			// What differs in another project is not known here.
			readsPeer := slices.ContainsFunc(n.Parents, func(id string) bool { return side.own.Node(id) != nil && side.own.Node(id).Peer })
			if twin == nil || readsPeer || first != nil && changes.Affect(first.uses) || side.own == now && (!n.Equal(twin) || changes.Affect(n.Uses) || mayDiffer(describe(n))) {
				differing = append(differing, n.ID)
			}
		}
	}
	follow := func(from []string, next map[string][]string) []string {
		return lineage.Walk(from, lineage.Unlimited, func(id string, reach func(string)) {
			for _, other := range next[id] {
				reach(other)
			}
		})
	}
	needed := map[string]bool{}
	for _, id := range follow(follow(differing, links.readers), links.read) {
		needed[id] = true
	}
	return needed
}

// links say which nodes may read which, by id.
type links struct{ read, readers map[string][]string }

func (l links) add(reader, read string) {
	l.read[reader], l.readers[read] = append(l.read[reader], read), append(l.readers[read], reader)
}

// addAll adds those of a load that is yet to be analysed, given the analysis under another target.
func (l links) addAll(first *Results, m *manifest.Manifest) {
	byIdentifier, owners := map[string][]string{}, &Results{Inputs: Inputs{Manifest: m}, relations: indexRelations(m.Nodes)}
	for _, n := range m.Nodes {
		if n.HasRelation() && !n.IsEphemeral() {
			identifier := keyOf(n.Relation).identifier
			byIdentifier[identifier] = append(byIdentifier[identifier], n.ID)
		}
	}
	inMacros := wordsOfTargetMacros(m, byIdentifier)
	for at, n := range m.Nodes {
		for _, id := range n.Parents {
			l.add(n.ID, id)
		}
		if n.Kind == lineage.Source {
			if owner := owners.owner(n.Relation); owner != nil {
				l.add(n.ID, owner.ID)
			}
		}
		// A table that SQL spells out may be a node's on this target alone.
		spelt, uses := wordsIfOfTarget(n.Code), n.Uses
		if done := first.find(n, at); done != nil {
			position, _ := first.Manifest.Position(n.ID)
			for _, other := range first.watched[position] {
				l.add(n.ID, first.Manifest.Nodes[other].ID)
			}
			for _, changed := range done.changed {
				l.add(changed.id, n.ID)
			}
			for _, table := range done.named {
				spelt = append(spelt, strings.ToLower(table.Node[strings.LastIndexByte(table.Node, '.')+1:]))
			}
			uses = slices.Concat(uses, done.uses)
		}
		for _, use := range uses {
			if use.Kind == dbt.MacroUse {
				spelt = append(spelt, inMacros[use.Name]...)
			}
		}
		for _, word := range spelt {
			for _, id := range byIdentifier[word] {
				l.add(n.ID, id)
			}
		}
	}
}

// wordsOfTargetMacros gives, by a macro's name, those of some identifiers that it may spell out on one target alone.
func wordsOfTargetMacros(m *manifest.Manifest, identifiers map[string][]string) map[string][]string {
	words := map[string][]string{}
	for _, block := range m.Env.Macros() {
		words[block.Name] = append(words[block.Name], slices.DeleteFunc(wordsIfOfTarget(block.Text()), func(word string) bool { return identifiers[word] == nil })...)
	}
	return words
}

// wordsIfOfTarget gives the words after a dot, in lower case, of a template that asks about the target.
func wordsIfOfTarget(code string) []string {
	if !strings.Contains(code, "target") {
		return nil
	}
	words := map[string]bool{}
	for _, rest := range strings.Split(strings.ToLower(code), ".")[1:] {
		rest = strings.TrimLeft(rest, "\"`[")
		end := strings.IndexFunc(rest+" ", func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
		words[rest[:end]] = true
	}
	return slices.Collect(maps.Keys(words))
}

// lend gives an earlier result, which need not hold, for a node that the inputs do not need. It is nil if that would not fit in the graph.
func (r *Results) lend(v *view, at int) *result {
	earlier := r.find(v.self, at)
	if earlier == nil || v.Needed == nil || v.Needed[v.self.ID] || !slices.Equal(earlier.node.Parents, v.self.Parents) {
		return nil
	}
	for _, id := range append(slices.Clip(earlier.out.DependsOn), earlier.out.SameAs) {
		_, wasEnabled := r.Manifest.Position(id)
		if _, enabled := v.Manifest.Position(id); wasEnabled && !enabled {
			return nil
		}
	}
	v.self.TakeDraft()
	lent := *earlier
	lent.node, lent.lent = v.self, true
	return &lent
}
