// Package namesake finds the nodes that a table's name may stand for, where the scan has not tied the two together.
package namesake

import (
	"maps"
	"slices"
	"strings"

	"headwater/lineage"
	"headwater/template/dbt"
)

// Name is the end of a table's, in lower case. Its Schema is empty where that is not given, or not known.
type Name struct{ Schema, Table string }

// Parse reads a name with dots in it.
func Parse(dotted string) Name {
	parts := append([]string{""}, strings.Split(strings.ToLower(dotted), ".")...)
	name := Name{dbt.Unquoted(parts[len(parts)-2]), dbt.Unquoted(parts[len(parts)-1])}
	if strings.ContainsAny(name.Schema, "?{}") {
		name.Schema = ""
	}
	return name
}

// Index holds the nodes that dbt projects declare, by the names of their tables.
type Index struct {
	graph   *lineage.Graph
	byTable map[string][]entry
	// wildcards are those of the names that end in a star, as BigQuery's for a set of tables do.
	wildcards []string
}

// entry is a node with its schema. That of any but a source is only its end, since a target gives it its start.
type entry struct {
	node   *lineage.Node
	schema string
}

func (e entry) mayBeIn(schema string) bool {
	if e.node.Kind == lineage.Source {
		return schema == "" || e.schema == "" || schema == e.schema
	}
	return schema == "" || strings.HasSuffix(schema, e.schema)
}

// In indexes a graph.
func In(g *lineage.Graph) *Index {
	x := &Index{graph: g, byTable: map[string][]entry{}}
	for _, n := range g.Nodes {
		if n.Resource == nil || n.Relation == "" {
			continue
		}
		name := Parse(n.Relation)
		if n.Kind != lineage.Source {
			custom, _ := n.Resource.Config["schema"].(string)
			name.Schema = strings.ToLower(custom)
		}
		if strings.HasSuffix(name.Table, "*") && x.byTable[name.Table] == nil {
			x.wildcards = append(x.wildcards, name.Table)
		}
		x.byTable[name.Table] = append(x.byTable[name.Table], entry{n, name.Schema})
	}
	return x
}

// Named lists the nodes whose table may have a name, on this target or on another.
func (x *Index) Named(name Name) (nodes []*lineage.Node) {
	for _, e := range x.overlapping(name.Table) {
		if e.mayBeIn(name.Schema) {
			nodes = append(nodes, e.node)
		}
	}
	return nodes
}

// overlapping lists the nodes whose table has a name, or has one that a wildcard on either side covers.
func (x *Index) overlapping(table string) []entry {
	covers := func(wildcard, name string) bool {
		start, isWildcard := strings.CutSuffix(wildcard, "*")
		return isWildcard && wildcard != name && strings.HasPrefix(name, start)
	}
	nodes, others := slices.Clip(x.byTable[table]), x.wildcards
	if strings.HasSuffix(table, "*") {
		others = slices.Sorted(maps.Keys(x.byTable))
	}
	for _, other := range others {
		if covers(table, other) || covers(other, table) {
			nodes = append(nodes, x.byTable[other]...)
		}
	}
	return nodes
}

// Of lists the other nodes whose table may be that of a source or of a hard-coded name. It is empty for any other node.
func (x *Index) Of(table *lineage.Node) []*lineage.Node {
	isSpelt := table.Kind == lineage.Table && table.Path == ""
	if table.Kind != lineage.Source && !isSpelt || table.SameAs != "" {
		return nil
	}
	return slices.DeleteFunc(x.Named(Parse(table.Relation)), func(n *lineage.Node) bool {
		if n.Kind == lineage.Source {
			return n == table || !isSpelt && (!strings.EqualFold(qualifierOf(n), qualifierOf(table)) || Parse(n.Relation).Schema == "")
		}
		// A model is often named after its project's source, or after the table that it is made from.
		isOwnSource := table.Resource != nil && table.Resource.Package == n.Resource.Package
		return isOwnSource || slices.Contains(x.graph.Ancestors([]string{n.ID}, lineage.Unlimited), table.ID)
	})
}

func qualifierOf(n *lineage.Node) string {
	return n.Relation[:strings.LastIndexByte(n.Relation, '.')+1]
}
