package lineage_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"headwater/lineage"
)

// family makes a graph from entries of the form "child parent parent".
func family(entries ...string) *lineage.Graph {
	var nodes []*lineage.Node
	for _, entry := range entries {
		ids := strings.Fields(entry)
		nodes = append(nodes, &lineage.Node{ID: ids[0], DependsOn: ids[1:]})
	}
	return lineage.Merge(nodes, nil, lineage.Origin{})
}

func idsOf(nodes []*lineage.Node) []string {
	var ids []string
	for _, n := range nodes {
		ids = append(ids, n.ID)
	}
	return ids
}

func TestWalkingNodes(t *testing.T) {
	g := family("z", "y z", "b y b", "a b z", "x")
	loop := family("a b", "b a", "c b")
	for _, c := range []struct {
		name string
		got  []string
		want string
	}{
		{"parents first", g.Ancestors([]string{"a"}, lineage.Unlimited), "a b z y"},
		{"one step up", g.Ancestors([]string{"a"}, 1), "a b z"},
		{"no step", g.Ancestors([]string{"a"}, 0), "a"},
		{"down", g.Descendants([]string{"y"}, lineage.Unlimited), "y b a"},
		{"round a cycle", loop.Descendants([]string{"a"}, lineage.Unlimited), "a b c"},
		{"order", idsOf(g.Topological()), "x z y b a"},
		{"order with a cycle", idsOf(loop.Topological()), "b a c"},
	} {
		if got := strings.Join(c.got, " "); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func TestIndexFollowsEdgesAndStars(t *testing.T) {
	copied := lineage.NewEdge("raw", "id", lineage.Identity)
	filter := lineage.NewEdge("raw", "id", lineage.Filter)
	star := func(id string, except ...string) *lineage.Node {
		star := lineage.OpenStar{Node: "raw", Subtype: lineage.Identity, Except: except}
		return &lineage.Node{ID: id, DependsOn: []string{"raw"}, Derivation: lineage.Derivation{Open: true, OpenStars: []lineage.OpenStar{star}}}
	}
	index := lineage.NewIndex(lineage.Merge([]*lineage.Node{
		{ID: "raw", Derivation: lineage.Derivation{Open: true}},
		{ID: "named", DependsOn: []string{"raw"}, Derivation: lineage.Derivation{
			Columns: []lineage.Column{{Name: "key", Inputs: []lineage.Edge{copied}}}, Rows: []lineage.Edge{filter},
		}},
		star("star"), star("star_without", "id"),
	}, nil, lineage.Origin{}))

	want := []lineage.Use{
		{Edge: copied, By: lineage.ColumnID{Node: "named", Column: "key"}},
		{Edge: filter, By: lineage.ColumnID{Node: "named"}},
		{Edge: copied, By: lineage.ColumnID{Node: "star", Column: "id"}},
	}
	if got := index.Uses(copied.From()); !slices.Equal(got, want) {
		t.Errorf("uses: got %v, want %v", got, want)
	}
}

func TestNarrowKeepsParentsAsContext(t *testing.T) {
	chain := func(id, parent string) *lineage.Node {
		column := lineage.Column{Name: "id", Inputs: []lineage.Edge{lineage.NewEdge(parent, "id", lineage.Identity)}}
		return &lineage.Node{ID: id, DependsOn: []string{parent}, Derivation: lineage.Derivation{Columns: []lineage.Column{column}}}
	}
	whole := lineage.Merge(
		[]*lineage.Node{{ID: "a"}, chain("b", "a"), chain("c", "b"), chain("d", "c")},
		[]lineage.Diagnostic{{Node: "b"}, {Node: "c"}, {Message: "about the project"}}, lineage.Origin{},
	)
	g := whole.Narrow([]string{"c"})

	context := &lineage.Node{ID: "b", Context: true, Derivation: lineage.Derivation{Columns: []lineage.Column{{Name: "id"}}}}
	if want := []*lineage.Node{context, whole.Node("c")}; !reflect.DeepEqual(g.Nodes, want) {
		t.Errorf("nodes: got %v, want b as context and c", idsOf(g.Nodes))
	}
	if want := []lineage.Diagnostic{{Message: "about the project"}, {Node: "c"}}; !slices.Equal(g.Diagnostics, want) {
		t.Errorf("diagnostics: got %v, want %v", g.Diagnostics, want)
	}
	if b := whole.Node("b"); b.Context || len(b.Columns[0].Inputs) != 1 {
		t.Error("narrowing changed the whole graph")
	}
}
