package dbt

import (
	"strings"

	"headwater/template"
)

// This file notes where a template counts on something that is not yet so while dbt parses it.

// ParseTime holds those places. Only a discovery has any.
type ParseTime struct {
	// Unguarded is the first use of a query's result, which stops dbt's parser.
	Unguarded *template.Range
	// Spelt are the calls of ref and source whose relation went into the text of a hook.
	Spelt []Reference
	// SpellsThis says that the node's own did, as it is before any config has named it.
	SpellsThis bool
}

// unrunQuery names what run_query gives while dbt parses: a value that is undefined, and not None.
const unrunQuery = "the result of run_query"

func (r *render) noteUnguarded(s *template.State) {
	if r.Unguarded == nil && r.isSure(s) {
		r.Unguarded = new(s.Range())
	}
}

// noteSpeltInHooks looks at the arguments of a call of config.
func (r *render) noteSpeltInHooks(call template.Range, settings *template.Dict) {
	if r.phase != discovering || r.Printed.nodes == nil && len(r.References) == 0 {
		return
	}
	var hooks string
	for _, key := range [...]string{"pre_hook", "post_hook", "pre-hook", "post-hook"} {
		mapLeaves(settings.Get(key), func(leaf template.Value) template.Value {
			if text, isText := template.Reveal(leaf).(string); isText {
				hooks += text
			}
			return leaf
		})
	}
	spelt := len(r.Spelt)
	for _, reference := range r.References {
		if call.Holds(reference.Range) && reference.Kind == "" && strings.Contains(hooks, r.whileParsing(reference).spell()) {
			r.Spelt = append(r.Spelt, reference)
		}
	}
	r.SpellsThis = r.SpellsThis || spelt == len(r.Spelt) && r.Printed.has(r.node) && strings.Contains(hooks, r.relationOf(r.node).spell())
}

// whileParsing gives the relation that a discovery has had for a reference.
func (r *render) whileParsing(reference Reference) *relation {
	if reference.Source != "" {
		if node := r.run.Manifest.Resolve(r.node.Package, reference); node != nil {
			return r.relationOf(node)
		}
	}
	return r.newRelation(r.node.Relation)
}
