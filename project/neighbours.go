package project

import (
	"fmt"
	"maps"
	"slices"

	"headwater/lineage"
)

// This file lets marks and policies cross from one project to another.

// policies gives those that the scan is to note the clearing functions of.
func (s *scan) policies() []lineage.Policy {
	if s.sharedPolicies != nil {
		return s.sharedPolicies
	}
	return s.Config.PlainPolicies()
}

// sharePolicies gives each member the policies of all, as one project may clear a mark that another guards.
func (m *mesh) sharePolicies() error {
	same := func(p lineage.Policy) func(lineage.Policy) bool {
		return func(other lineage.Policy) bool {
			return p.Mark == other.Mark && p.NeverIn == other.NeverIn && slices.Equal(p.ClearedBy, other.ClearedBy)
		}
	}
	var all []lineage.Policy
	for _, each := range m.members {
		for _, p := range each.policies {
			if !slices.ContainsFunc(all, same(p)) {
				all = append(all, p)
			}
		}
	}
	if len(all) > lineage.MostPolicies {
		return fmt.Errorf("these projects have %d different policies between them, and there can be %d at most", len(all), lineage.MostPolicies)
	}
	for _, each := range m.members {
		each.options.sharedPolicies = slices.Clone(all)
		for i, p := range all {
			each.options.sharedPolicies[i].Foreign = !slices.ContainsFunc(each.policies, same(p))
		}
	}
	return nil
}

// introduce gives copies of some snapshots, in which each graph has the others as its neighbours.
func introduce(snapshots []*Snapshot) []*Snapshot {
	introduced := make([]*Snapshot, len(snapshots))
	for i, s := range snapshots {
		var neighbours []*lineage.Graph
		for _, other := range snapshots {
			// An earlier scan's graphs would otherwise be kept for ever.
			if other != s {
				neighbours = append(neighbours, other.beside(nil).Graph)
			}
		}
		for _, other := range snapshots {
			neighbours = append(neighbours, documentedIn(other.manifests)...)
		}
		introduced[i] = s.beside(neighbours)
	}
	return introduced
}

func (s *Snapshot) beside(neighbours []*lineage.Graph) *Snapshot {
	copied := *s
	copied.Graph = new(*s.Graph)
	copied.Graph.Neighbours = neighbours
	return &copied
}

// documentedIn gives what some manifests say of their models' columns, as a graph for each.
func documentedIn(manifests map[string]*manifestFile) (graphs []*lineage.Graph) {
	for _, path := range slices.Sorted(maps.Keys(manifests)) {
		graphs = append(graphs, manifests[path].documented)
	}
	return graphs
}
