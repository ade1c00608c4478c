package unused

import (
	"slices"
	"strings"

	"headwater/lineage"
)

var (
	// plainMaterializations build a table or a view, and do nothing else.
	plainMaterializations = []string{"table", "view", "incremental", "ephemeral", "seed", "materialized_view", "dynamic_table", "streaming_table"}
	// upkeep starts the hooks that only look after the table that they follow.
	upkeep = []string{"grant ", "revoke ", "analyze ", "vacuum ", "optimize ", "comment on ", "create index ", "create unique index ", "drop index "}
)

// addSideEffects doubts the nodes that may be there for something other than their table.
func (x *needs) addSideEffects() {
	for _, n := range x.graph.Nodes {
		if !isListable(x.graph, n) || n.Kind == lineage.Source {
			continue
		}
		before, _ := n.Resource.Config["pre-hook"].([]any)
		after, _ := n.Resource.Config["post-hook"].([]any)
		materialized := n.Materialized()
		switch {
		case slices.ContainsFunc(slices.Concat(before, after), doesMoreThanUpkeep):
			x.add(n.ID, "", n.Name+" has a hook, which may be what it is there for")
		case materialized != "" && !slices.Contains(plainMaterializations, materialized):
			x.add(n.ID, "", n.Name+" has the materialization "+materialized+", which may send its data elsewhere")
		}
	}
}

func doesMoreThanUpkeep(hook any) bool {
	if settings, isMap := hook.(map[string]any); isMap {
		hook = settings["sql"]
	}
	text, _ := hook.(string)
	return slices.ContainsFunc(strings.Split(strings.ToLower(text), ";"), func(statement string) bool {
		statement = strings.Join(strings.Fields(statement), " ")
		return statement != "" && !slices.ContainsFunc(upkeep, func(start string) bool { return strings.HasPrefix(statement, start) })
	})
}
