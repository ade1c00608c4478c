package dbt

import (
	"cmp"
	"slices"
	"strings"

	"headwater/lineage"
	"headwater/template"
)

// ExecuteStrategy gives the SQL with which the project's own incremental strategy adds to a node's table,
// or nil if the strategy is dbt's. The table also stands for the new rows, which have the same columns.
func (e *Environment) ExecuteStrategy(node *Node, run Run) *Rendering {
	strategy := cmp.Or(text(template.Reveal(Likely(node.Config.Get("incremental_strategy")))), "default")
	name := "get_incremental_" + strings.ReplaceAll(strategy, "+", "_") + "_sql"
	var macro template.Value
	for _, home := range []string{node.Package, e.root()} {
		if macro == nil {
			macro, _ = e.macros.packages[home].find(name, e.uses)
		}
	}
	for _, prefix := range e.adapter.prefixes {
		if macro == nil {
			macro, _ = e.macros.packages[e.root()].find(prefix+"__"+name, e.uses)
		}
	}
	if macro == nil {
		return nil
	}
	r := e.newRender(executing, node)
	r.run, r.run.Incremental = run, true
	r.remember("strategy_macro", macro)
	t, _ := e.snippet(`{{ strategy_macro({
		'target_relation': this, 'temp_relation': this, 'dest_columns': adapter.get_columns_in_relation(this),
		'unique_key': config.get('unique_key'), 'incremental_predicates': config.get('predicates') or config.get('incremental_predicates')}) }}`)
	return r.complete(t)
}

// CallsProjectsUnknown reports whether the text holds the result of a macro that is neither here nor dbt's own.
func (r *Rendering) CallsProjectsUnknown() bool {
	return len(r.Undefined) > 0 || slices.ContainsFunc(r.Placeholders, func(p template.Placeholder) bool {
		return r.Causes[p.Cause].Code == string(lineage.CodeMissingPackage)
	})
}
