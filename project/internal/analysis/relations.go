package analysis

import (
	"strings"
	"sync"

	"headwater/lineage"
	"headwater/project/internal/manifest"
	"headwater/template/dbt"
)

// relations finds nodes by their relations. Sources are listed apart, as they are many and seldom looked for.
type relations struct{ built, sources func() relationPlaces }

// relationPlaces holds the places of nodes in a manifest.
type relationPlaces map[relationKey][]int

// relationKey is in lower case.
type relationKey struct{ schema, identifier string }

func keyOf(name dbt.Name) relationKey {
	return relationKey{strings.ToLower(dbt.Unquoted(name.Schema)), strings.ToLower(dbt.Unquoted(name.Identifier))}
}

func indexRelations(nodes []*manifest.Node) relations {
	index := func(ofSources bool) func() relationPlaces {
		return sync.OnceValue(func() relationPlaces {
			places := relationPlaces{}
			for at, n := range nodes {
				if (n.Kind == lineage.Source) == ofSources && n.HasRelation() && !n.IsEphemeral() {
					key := keyOf(n.Relation)
					places[key] = append(places[key], at)
				}
			}
			return places
		})
	}
	return relations{index(false), index(true)}
}

// owner finds the node that has a relation: the one that builds it, or else a source.
func (r *Results) owner(name dbt.Name) *manifest.Node {
	if built := r.among(r.relations.built(), name); built != nil {
		return built
	}
	return r.among(r.relations.sources(), name)
}

func (r *Results) among(places relationPlaces, name dbt.Name) *manifest.Node {
	for _, at := range places[keyOf(name)] {
		if n := r.Manifest.Nodes[at]; n.Relation.Matches(name) {
			return n
		}
	}
	return nil
}
