package analysis

import (
	"maps"
	"slices"
	"strings"

	"headwater/lineage"
	"headwater/project/internal/manifest"
	"headwater/resolve"
	"headwater/template/dbt"
)

// Gather lists the analysed nodes, those outside the project that they read, and the diagnostics of both.
func (r *Results) Gather() (nodes []*lineage.Node, diagnostics []lineage.Diagnostic) {
	nodes = make([]*lineage.Node, len(r.byPosition))
	var named []resolve.Parent
	for i, done := range r.byPosition {
		nodes[i], diagnostics = done.out, append(diagnostics, done.diagnostics...)
		named = append(named, done.named...)
	}
	var filled []filledTable
	for _, done := range r.byPosition {
		diagnostics, filled = append(diagnostics, r.markChanged(nodes, done)...), append(filled, done.filled...)
	}
	if r.operations != nil {
		diagnostics, filled = append(diagnostics, r.markChanged(nodes, r.operations)...), append(filled, r.operations.filled...)
	}
	tables := map[string]*lineage.Node{}
	for _, n := range r.Catalog.Nodes(named) {
		tables[n.ID] = n
	}
	outside := map[string]bool{}
	for i := 0; i < len(nodes); i++ {
		mentioned := nodes[i].DependsOn
		if nodes[i].SameAs != "" {
			mentioned = append(slices.Clip(mentioned), nodes[i].SameAs)
		}
		for _, id := range mentioned {
			if _, enabled := r.Manifest.Position(id); enabled || outside[id] {
				continue
			}
			outside[id] = true
			if foreign := r.Manifest.Node(id); foreign != nil {
				n := describe(foreign)
				n.Derivation = r.declaredTable(foreign).Derivation()
				nodes, diagnostics = append(nodes, n), append(diagnostics, foreign.Diagnostics...)
			} else if table := tables[id]; table != nil {
				if owner := r.owner(dbt.NameOf(strings.Split(table.Name, "."))); owner != nil {
					table.SameAs = owner.ID
				}
				nodes = append(nodes, table)
			}
		}
	}
	r.addUntraced(nodes, filled)
	return nodes, diagnostics
}

// Faults lists what only a check reports: what dbt would refuse, and the faults of all that reads a column beside a query.
func (r *Results) Faults() []lineage.Diagnostic {
	faults := slices.Clone(r.Manifest.Refusals)
	for _, done := range r.byPosition {
		faults = append(faults, done.faults...)
	}
	if r.operations != nil {
		faults = append(faults, r.operations.faults...)
	}
	return lineage.SortDiagnostics(faults)
}

// Table gives an enabled node as its children see it.
func (r *Results) Table(id string) *resolve.Table {
	at, _ := r.Manifest.Position(id)
	return r.byPosition[at].table
}

// WithOperationsNames adds, to the names in some files, those in the hooks of the project's runs.
func (r *Results) WithOperationsNames(names map[string]*lineage.Names) map[string]*lineage.Names {
	if r.operations == nil || r.operations.out.AsideNames == nil {
		return names
	}
	all := maps.Clone(r.operations.out.AsideNames)
	maps.Copy(all, names)
	return all
}

// describe makes a node of the graph from what the project declares.
func describe(n *manifest.Node) *lineage.Node {
	out := &lineage.Node{
		ID: n.ID, Kind: n.Kind, Name: n.Label(), Path: n.Place.Path, Line: n.Place.Line,
		Status: lineage.OK, DependsOn: slices.Clip(n.Parents), Resource: n.Resource, StandIn: n.Peer,
	}
	if n.HasRelation() && !n.IsEphemeral() && (!n.Foreign || n.Peer || n.Kind == lineage.Source) {
		out.Relation = n.Relation.String()
	}
	return out
}

// RestsOn gives what loading and analysing a node used, and the ids of the other nodes that it looked at.
func (r *Results) RestsOn(id string) (uses []dbt.Use, nodes []string) {
	at, enabled := r.Manifest.Position(id)
	if !enabled {
		return nil, nil
	}
	all := dbt.NewRecorder()
	all.Add(r.Manifest.Nodes[at].Uses)
	all.Add(r.byPosition[at].uses)
	for _, other := range r.watched[at] {
		nodes = append(nodes, r.Manifest.Nodes[other].ID)
	}
	slices.Sort(nodes)
	return all.Finish(), slices.Compact(nodes)
}

// AllUses yields, with repeats, what any node's analysis used, and then what loading did.
func (r *Results) AllUses(yield func(dbt.Use) bool) {
	for _, done := range r.byPosition {
		if slices.ContainsFunc(done.uses, func(use dbt.Use) bool { return !yield(use) }) {
			return
		}
	}
	r.Manifest.AllUses(yield)
}
