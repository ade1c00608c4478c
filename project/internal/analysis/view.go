package analysis

import (
	"slices"
	"strings"

	"headwater/lineage"
	"headwater/project/internal/manifest"
	"headwater/resolve"
	"headwater/resolve/syntax"
	"headwater/template/dbt"
)

// view is the project as one node sees it while the others are being analysed.
type view struct {
	*Results
	pending *tasks
	task    int
	self    *manifest.Node
	// seen are the places of the nodes whose properties or results it has looked at.
	seen []int
}

// watch gives an enabled node's place, and notes that the view has looked at it.
func (v *view) watch(id string) (at int, enabled bool) {
	if at, enabled = v.Manifest.Position(id); enabled && v.Record {
		v.seen = append(v.seen, at)
	}
	return at, enabled
}

// watchParents notes the parents, as a cycle can lead through one that the node asks nothing of.
func (v *view) watchParents() {
	for i := 0; v.Record && i < len(v.self.Parents); i++ {
		v.watch(v.self.Parents[i])
	}
}

// node finds a node, or gives nil.
func (v *view) node(id string) *manifest.Node {
	v.watch(id)
	return v.Manifest.Node(id)
}

// ask puts a question to the project. It is the only way in which an analysis learns of anything
// beyond its own node, so that its result holds for as long as each answer stays the same.
// A question must not hold on to the analysis.
func ask[T any](a *analysis, question func(*view) T, same func(was, now T) bool) T {
	answer := question(a.project)
	if a.project.Record {
		a.answers = append(a.answers, func(later *view) bool { return same(answer, question(later)) })
	}
	return answer
}

func equal[T comparable](a, b T) bool { return a == b }

// await gives another node's result, or nil if it is outside the project,
// cannot come first, or was passed over when the scan was cancelled.
func (v *view) await(id string) *result {
	if at, enabled := v.watch(id); enabled && (v.pending.numbers[at] < 0 || v.pending.Await(v.task, v.pending.numbers[at])) {
		return v.byPosition[at]
	}
	return nil
}

// tableOf gives another node's columns.
func (v *view) tableOf(id string) *resolve.Table {
	if other := v.await(id); other != nil {
		return other.table
	}
	if n := v.Manifest.Node(id); n != nil && n.Foreign {
		return v.declaredTable(n)
	}
	return &resolve.Table{Node: id, Open: true}
}

// tableOf gives a node as this one sees it.
func (a *analysis) tableOf(id string) *resolve.Table {
	if id == a.node.ID {
		return a.table
	}
	if a.parents[id] == nil {
		if a.parents == nil {
			a.parents = map[string]*resolve.Table{}
		}
		a.parents[id] = ask(a, func(v *view) *resolve.Table { return v.tableOf(id) }, (*resolve.Table).Equal)
	}
	return a.parents[id]
}

// resolve gives the node that one of the node's references means, or nil.
func (a *analysis) resolve(reference dbt.Reference) *dbt.Node {
	if !a.project.Record {
		return a.project.Manifest.Resolve(a.node.Package, reference)
	}
	key := dbt.Reference{Kind: reference.Kind, Package: reference.Package, Source: reference.Source, Name: reference.Name, Version: reference.Version}
	answer, asked := a.references[key]
	if !asked {
		if a.references == nil {
			a.references = map[dbt.Reference]manifest.Answer{}
		}
		answer = ask(a, func(v *view) manifest.Answer { return v.Manifest.Answer(v.self.Package, key) }, manifest.Answer.Same)
		a.references[key] = answer
	}
	return answer.Node
}

// ownerOf finds the node that has a relation, or gives nil.
func (a *analysis) ownerOf(name dbt.Name) *dbt.Node {
	return ask(a, func(v *view) *dbt.Node {
		if owner := v.owner(name); owner != nil {
			return &owner.Node
		}
		return nil
	}, (*dbt.Node).PrintsAs)
}

// knownTable gives the table that DDL or a catalog declares under a name, or nil.
func (a *analysis) knownTable(name dbt.Name) *resolve.Table {
	return ask(a, func(v *view) *resolve.Table { return v.Catalog.Known(name.Parts()) }, (*resolve.Table).Equal)
}

// spellingOf gives another node's name for a column, which is empty if it has none such.
func (a *analysis) spellingOf(id, column string) string {
	return ask(a, func(v *view) string {
		if other := v.await(id); other != nil {
			if found := other.column(column); found != nil {
				return found.Name
			}
		}
		return ""
	}, equal)
}

// cycle names the nodes on a cycle through the view's own, and says where that first steps onto it.
func (v *view) cycle() (path string, at lineage.Place) {
	cycle := v.pending.Cycle(v.task)
	if cycle == nil {
		return "", at
	}
	names := make([]string, len(cycle))
	for i, task := range cycle {
		names[i] = v.Manifest.Nodes[v.pending.positions[task]].Label()
	}
	if cycle[len(cycle)-1] != cycle[0] {
		names = slices.Concat(names, []string{"...", names[0]})
	}
	return strings.Join(names, " -> "), v.Manifest.PlaceOfReference(v.self, v.Manifest.Nodes[v.pending.positions[cycle[1]]])
}

// matchInCatalog gives the table for a name in the node's SQL that stands for no node.
func (a *analysis) matchInCatalog(name syntax.TableName) resolve.Match {
	// The name's own memory goes back to the parser.
	name = slices.Clone(name)
	for i := range name {
		name[i].Text = strings.Clone(name[i].Text)
	}
	return ask(a, func(v *view) resolve.Match { return v.Catalog.Match(name) }, func(was, now resolve.Match) bool {
		return was.Table.Equal(now.Table) && was.Guess == now.Guess
	})
}
