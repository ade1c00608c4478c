package diff

import (
	"maps"
	"slices"
	"strings"

	"headwater/internal/selection"
	"headwater/lineage"
)

// NothingSelected matches no node. An empty argument would not do, as a shell drops it and dbt then builds everything.
const NothingSelected = "tag:headwater_found_no_change"

// Selector gives an argument for dbt build --select that covers what is changed, reached or
// broken, and the views that dbt would drop in rebuilding those.
func (r *Report) Selector() string {
	var names []string
	projects := r.projects()
	for _, part := range projects {
		namer := selection.NewNamer(part.head)
		for _, n := range part.toBuild() {
			// dbt builds one project at a time, and a bare name could mean a node of another.
			if len(projects) > 1 {
				names = append(names, namer.Qualified(n))
			} else {
				names = append(names, namer.Short(n))
			}
		}
	}
	if names == nil {
		return NothingSelected
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), " ")
}

func (r *Report) toBuild() []*lineage.Node {
	affected := r.affected()
	built := map[string]bool{}
	for _, n := range affected {
		if n.Kind.IsReferable() || n.Kind == lineage.Function {
			built[n.ID] = true
		}
	}
	for _, id := range r.droppedWith(slices.Collect(maps.Keys(built))) {
		built[id], affected = true, append(affected, r.head.Node(id))
	}
	return slices.DeleteFunc(affected, func(n *lineage.Node) bool {
		// dbt runs the tests of whatever it builds.
		return !built[n.ID] && (!n.Kind.IsTest() || slices.ContainsFunc(n.Parents(), func(id string) bool { return built[id] }))
	})
}

// affected gives the nodes that are changed, reached or broken.
func (r *Report) affected() []*lineage.Node {
	var affected []*lineage.Node
	for _, change := range r.Changes {
		if change.Type == Added || change.Type == Changed {
			affected = append(affected, change.Node)
		}
	}
	for _, impact := range r.Reached {
		affected = append(affected, impact.Node)
	}
	for _, d := range r.Introduced {
		if n := r.head.Node(d.Node); n != nil && (d.Severity == lineage.Error || d.Code == lineage.CodeUnknownColumn) {
			affected = append(affected, n)
		}
	}
	return slices.DeleteFunc(affected, func(n *lineage.Node) bool { return n.Resource == nil || r.head.Node(n.ID) == nil })
}
