// Package analysis finds the lineage of a dbt project's nodes, parents first. A node's result
// is a function of the node and of what it asks about the others, and records both.
package analysis

import (
	"context"
	"maps"
	"slices"
	"sync"

	"headwater/lineage"
	"headwater/project/internal/manifest"
	"headwater/project/internal/schedule"
	"headwater/resolve"
	"headwater/resolve/catalog"
	"headwater/resolve/dialect"
	"headwater/template/dbt"
)

// Inputs are all that an analysis can see.
type Inputs struct {
	Manifest *manifest.Manifest
	Catalog  *catalog.Catalog
	// Described holds the columns that a catalog.json gives, by dbt's ids.
	Described map[string][]resolve.Declared
	// Peers holds the models of other projects, by their ids.
	Peers   map[string]*resolve.Table
	Dialect *dialect.Dialect
	// Detail keeps each node's source and SQL.
	Detail bool
	// Record keeps what each result rests on, so that a later analysis can take it over.
	Record bool
	// IsEdited, which may be nil, reports whether the file at a path is open in an editor.
	IsEdited func(path string) bool
	// Needed, if set, holds the ids of the nodes whose results must be right. Any other may keep an earlier one.
	Needed map[string]bool
}

// Results are the analysed nodes of a project. They do not change.
type Results struct {
	Inputs
	// Analysed lists the ids of those that were not taken over, if the inputs say to record.
	Analysed []string
	// byPosition is in the order of the manifest's nodes.
	byPosition []*result
	// operations is that of the hooks of the project's runs, if it has any.
	operations *result
	// watched gives for each the places of the other nodes that it has looked at.
	watched [][]int
	// options are those that every node is bound with, and definitions what each file adds to their functions.
	options     resolve.Options
	definitions map[string]definitions
	// idle holds the texts of hooks that name no column and change no table, as thousands of nodes may have the same.
	idle      *sync.Map
	relations relations
}

// result is the analysis of one node, with all that it rests on.
type result struct {
	node *manifest.Node
	out  *lineage.Node
	// column finds one of out's.
	column func(name string) *lineage.Column
	// table is the node as its children see it.
	table       *resolve.Table
	diagnostics []lineage.Diagnostic
	// faults are those that only a check reports.
	faults  []lineage.Diagnostic
	conduct conduct
	// named are the parents that the catalog answered for.
	named []resolve.Parent
	// changed are the other nodes that its hooks and queries fill or reshape.
	changed []changedNode
	// filled are the other tables, nodes or not, that they put data into.
	filled []filledTable

	// stale says that table is an earlier result's, as the node is half typed. errorsBefore counts those of that result.
	stale        bool
	errorsBefore int
	// lent says that it is another analysis's, and need not hold here.
	lent bool

	uses []dbt.Use
	// answers each report whether a later analysis would give the same answer to one of the node's
	// questions. They are in the order of asking, as a question can wait for another node.
	answers []func(*view) bool
}

// Run analyses every node, but for those whose earlier result still holds. That must have
// recorded, with the same Dialect and Detail, or be nil. Done is called after each node that is looked at.
func Run(ctx context.Context, in Inputs, earlier *Results, done func()) (*Results, error) {
	m := in.Manifest
	all := &Results{Inputs: in, idle: new(sync.Map), byPosition: make([]*result, len(m.Nodes)), watched: make([][]int, len(m.Nodes))}
	all.relations = indexRelations(m.Nodes)
	all.options = *in.Catalog.Options()
	if all.options.Functions = all.findFunctions(earlier); earlier != nil && !all.options.Functions.Equal(earlier.options.Functions) {
		earlier = nil
	}
	var changes *dbt.Changes
	if earlier != nil {
		changes = m.Env.ChangesSince(earlier.Manifest.Env).WithGraphs(earlier.Manifest.Graph(), m.Graph())
		if earlier.Needed == nil && in.Needed == nil && m.SharesNames(earlier.Manifest) && in.Catalog == earlier.Catalog && maps.EqualFunc(in.Peers, earlier.Peers, (*resolve.Table).Equal) {
			all.keepUnreached(earlier, changes)
		}
	}
	pending := all.plan()
	fresh := make([]bool, len(pending.positions))
	pending.Run(ctx, func(task int) {
		at := pending.positions[task]
		v := &view{Results: all, pending: pending, task: task, self: m.Nodes[at]}
		v.watchParents()
		r := earlier.lend(v, at)
		if r == nil {
			r = earlier.find(v.self, at).ifHolding(v, changes)
		}
		if fresh[task] = r == nil; fresh[task] {
			r = analyse(v, (*analysis).run)
			all.keepColumns(r, earlier.find(v.self, at))
		}
		all.byPosition[at], all.watched[at] = r, v.seen
		done()
	})
	if ctx.Err() == nil {
		all.analyseOperations(earlier, changes)
	}
	for task, at := range pending.positions {
		if fresh[task] && in.Record {
			all.Analysed = append(all.Analysed, m.Nodes[at].ID)
		}
	}
	return all, ctx.Err()
}

// keepUnreached takes over, without asking their questions again, the results that no change can
// reach: neither their nodes nor what they used has changed, nor has that of any node that they looked at.
func (r *Results) keepUnreached(earlier *Results, changes *dbt.Changes) {
	copy(r.byPosition, earlier.byPosition)
	copy(r.watched, earlier.watched)
	// An index that is yet to be made would keep the earlier nodes in memory.
	built, sources := earlier.relations.built(), earlier.relations.sources()
	r.relations = relations{func() relationPlaces { return built }, func() relationPlaces { return sources }}
	var reached []int
	watchers := make([][]int, len(r.watched))
	for at, kept := range r.byPosition {
		if kept.node != r.Manifest.Nodes[at] || kept.stale && !r.isEdited(kept) || changes.Affect(kept.uses) {
			reached = append(reached, at)
		}
		for _, other := range r.watched[at] {
			watchers[other] = append(watchers[other], at)
		}
	}
	for ; len(reached) > 0; reached = reached[1:] {
		if at := reached[0]; r.byPosition[at] != nil {
			r.byPosition[at], reached = nil, append(reached, watchers[at]...)
		}
	}
}

// tasks are the nodes that have no result yet, to be run parents first.
type tasks struct {
	*schedule.Schedule
	// positions gives each task's place among the manifest's nodes, and numbers the task for each place, or -1.
	positions, numbers []int
}

func (r *Results) plan() *tasks {
	t := &tasks{numbers: make([]int, len(r.byPosition))}
	for at, kept := range r.byPosition {
		if t.numbers[at] = -1; kept == nil {
			t.numbers[at], t.positions = len(t.positions), append(t.positions, at)
		}
	}
	parents := make([][]int, len(t.positions))
	for task, at := range t.positions {
		for _, id := range r.Manifest.Nodes[at].Parents {
			if parent, enabled := r.Manifest.Position(id); enabled && t.numbers[parent] >= 0 {
				parents[task] = append(parents[task], t.numbers[parent])
			}
		}
	}
	t.Schedule = schedule.New(parents)
	return t
}

// find gives the result for a node of the same id, which is most often at the same place.
func (r *Results) find(n *manifest.Node, at int) *result {
	if r == nil {
		return nil
	}
	if at >= len(r.byPosition) || r.byPosition[at].node != n {
		var found bool
		if at, found = r.Manifest.Position(n.ID); !found {
			return nil
		}
	}
	return r.byPosition[at]
}

// ifHolding gives the result if nothing that it rests on has changed, and else nil.
func (r *result) ifHolding(v *view, changes *dbt.Changes) *result {
	if r == nil || r.lent || r.stale && !v.isEdited(r) || !r.node.Equal(v.self) || r.inCycle() || v.pending.Cycle(v.task) != nil || !r.holds(v, changes) {
		return nil
	}
	if r.node == v.self {
		return r
	}
	v.self.TakeDraft()
	kept := *r
	kept.node = v.self
	return &kept
}

// holds reports whether all that the result used, and every answer that it was given, is the same.
func (r *result) holds(v *view, changes *dbt.Changes) bool {
	return !changes.Affect(r.uses) && !slices.ContainsFunc(r.answers, func(same func(*view) bool) bool { return !same(v) })
}

func (r *result) inCycle() bool {
	return slices.ContainsFunc(r.diagnostics, func(d lineage.Diagnostic) bool { return d.Code == lineage.CodeCycle })
}
