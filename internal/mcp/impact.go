package mcp

import (
	"maps"
	"slices"
	"strings"

	"headwater/internal/selection"
	"headwater/internal/trace"
	"headwater/lineage"
)

type impactRequest struct {
	starting
	paging
}

func impact(r impactRequest, a *answer) error {
	starts, err := selection.FindFields(a.graph, r.Name)
	if err != nil {
		return err
	}
	first := a.graph.Node(starts[0].Node)
	if len(starts) == 1 {
		a.line("", a.step(starts[0])+doubts(first), a.Locate(first.Place()))
	}
	needed, title := a.childrenOf(first), "Nodes that depend on it directly, and break if it is removed or renamed"
	if starts[0].Column != "" {
		needed, title = a.placesNeeding(starts), "Files that need the column, or a copy of it under the same name, each at its first such place"
	}
	reached := a.reachedFrom(starts)
	if len(needed)+len(reached) == 0 {
		a.say("Nothing that was scanned is known to use it. Readers outside the project cannot be seen.")
	}
	a.section(title, needed)
	a.section("Downstream nodes that a change can reach", reached)
	return nil
}

func (a *answer) childrenOf(n *lineage.Node) (lines [][]string) {
	for _, child := range a.graph.Children(n.ID) {
		lines = append(lines, []string{a.node(child), a.Locate(child.Place())})
	}
	return lines
}

// placesNeeding also finds what no edge shows: a name in an unused CTE, a test, a hook or YAML.
func (a *answer) placesNeeding(starts []lineage.FieldID) (lines [][]string) {
	var columns []lineage.ColumnID
	for _, start := range starts {
		columns = append(columns, start.ColumnID)
	}
	index := lineage.NewIndex(a.graph)
	columns = lineage.Walk(columns, lineage.Unlimited, func(from lineage.ColumnID, reach func(lineage.ColumnID)) {
		for _, use := range index.Uses(from) {
			if use.Subtype == lineage.Identity && strings.EqualFold(use.By.Column, from.Column) {
				reach(use.By)
			}
		}
	})
	type need struct {
		by     *lineage.Node
		column lineage.ColumnID
	}
	found, listed := map[lineage.ColumnID][][]string{}, map[need]bool{}
	for _, id := range columns {
		found[lineage.FoldedID(id.Node, id.Column)] = nil
	}
	for _, n := range a.graph.Nodes {
		for _, read := range n.NamedColumns() {
			id := lineage.FoldedID(read.Node, read.Column)
			if _, wanted := found[id]; !wanted || listed[need{n, id}] {
				continue
			}
			if read.Place.Path == "" {
				read.Place = n.Place()
			}
			listed[need{n, id}] = true
			found[id] = append(found[id], []string{
				a.Locate(read.Place), a.node(n), "needs " + a.names[read.Node] + "." + read.Column + when(read.Positional, " by position"), when(read.Guess, "(guess)"),
			})
		}
	}
	for _, id := range columns {
		lines = append(lines, found[lineage.FoldedID(id.Node, id.Column)]...)
		if entry := entryOf(a.graph.Node(id.Node), id.Column); entry.Name != "" {
			lines = append(lines, []string{a.Locate(entry.Place), "YAML lists " + a.step(lineage.FieldID{ColumnID: id})})
		}
	}
	return lines
}

// reachedFrom gives a line to each node, the nearest first. Past a node whose rows may change, or whose reads are not all known, any descendant may be reached.
func (a *answer) reachedFrom(starts []lineage.FieldID) (lines [][]string) {
	g := a.graph
	var origins []string
	touched := map[string]bool{}
	for _, start := range starts {
		origins, touched[start.Node] = append(origins, start.Node), true
	}
	columns, rows, unsure := map[string][]string{}, map[string]bool{}, map[string]bool{}
	for _, effect := range trace.New(g, trace.Options{Downstream: true, Depth: lineage.Unlimited}, starts...).Effects() {
		switch touched[effect.Node] = true; {
		case effect.Column != "":
			columns[effect.Node] = append(columns[effect.Node], effect.Column+when(effect.Field != "", "."+effect.Field)+when(effect.Guess, " (guess)"))
		case effect.Whole || effect.Guess:
			unsure[effect.Node] = true
		default:
			rows[effect.Node] = true
		}
	}
	for id := range touched {
		for _, child := range g.Children(id) {
			if child.Status != lineage.OK {
				unsure[child.ID] = true
			}
		}
	}
	for _, spreading := range []map[string]bool{rows, unsure} {
		for _, id := range g.Descendants(slices.Collect(maps.Keys(spreading)), lineage.Unlimited) {
			spreading[id] = true
		}
	}
	for _, id := range g.Descendants(origins, lineage.Unlimited) {
		n := g.Node(id)
		switch {
		case n.Kind.IsTest() || columns[id] == nil && !rows[id] && !unsure[id]:
		case starts[0].Column == "":
			lines = append(lines, []string{a.node(n)})
		default:
			lines = append(lines, []string{
				a.node(n), when(columns[id] != nil, "values of "+strings.Join(columns[id], ", ")),
				when(rows[id], "rows may change"), when(unsure[id] && !rows[id], "may use it in ways that are not known"),
			})
		}
	}
	return lines
}
