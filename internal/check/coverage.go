package check

import (
	"cmp"
	"slices"
	"strings"

	"headwater/lineage"
)

// descriptions reports a model, and each of its columns, that has none.
func (c *checker) descriptions(n *lineage.Node) {
	if c.config.enables(CodeUndocumentedModel) && strings.TrimSpace(n.Resource.RawDescription) == "" {
		c.report(CodeUndocumentedModel, n, "", n.Resource.Properties, "%s has no description", n.Name)
	}
	if !c.config.enables(CodeUndocumentedColumn) {
		return
	}
	entries := documented(n)
	for _, column := range n.Columns {
		if entry := entries[strings.ToLower(column.Name)]; !column.Inferred && strings.TrimSpace(entry.RawDescription) == "" {
			c.report(CodeUndocumentedColumn, n, column.Name, cmp.Or(entry.Place, definedAt(n, column)),
				"the column %q of %s has no description", column.Name, n.Name)
		}
	}
}

func definedAt(n *lineage.Node, column lineage.Column) lineage.Place {
	if len(column.Definitions) == 0 {
		return n.Place()
	}
	return column.Definitions[0].Place
}

// unreadColumns reports the columns of a model that none of its readers uses.
func (c *checker) unreadColumns(n *lineage.Node) {
	if !c.config.enables(CodeUnreadColumn) || !c.readersAreKnown(n) {
		return
	}
	if c.read == nil {
		c.read = readColumns(c.graph)
	}
	if c.read[lineage.ColumnID{Node: n.ID}] {
		return
	}
	for _, column := range n.Columns {
		if !column.Inferred && !c.read[lineage.FoldedID(n.ID, column.Name)] {
			c.report(CodeUnreadColumn, n, column.Name, definedAt(n, column), "nothing downstream reads the column %q of %s", column.Name, n.Name)
		}
	}
}

// readersAreKnown reports whether a model is there for other models, all of which are understood.
// One with no children is there for someone outside the project.
func (c *checker) readersAreKnown(n *lineage.Node) bool {
	known := false
	for _, child := range c.graph.Children(n.ID) {
		if child.Kind.IsTest() {
			continue
		}
		if child.Kind == lineage.Exposure || child.Status != lineage.OK {
			return false
		}
		known = true
	}
	return known && !n.IsPublic()
}

// readColumns gives the columns in use, in lower case. One with no name stands
// for all those of a model that is also read under another name.
func readColumns(g *lineage.Graph) map[lineage.ColumnID]bool {
	read := map[lineage.ColumnID]bool{}
	mark := func(node, column string) {
		if column != "" {
			read[lineage.FoldedID(node, column)] = true
		}
	}
	markEdges := func(edges []lineage.Edge) {
		for _, edge := range edges {
			mark(edge.Node, edge.Column)
		}
	}
	for _, n := range g.Nodes {
		if n.SameAs != "" {
			read[lineage.ColumnID{Node: n.SameAs}] = true
		}
		if n.Kind.IsTest() {
			continue
		}
		for _, r := range slices.Concat(n.Reads, n.Needs) {
			mark(r.Node, r.Column)
		}
		for _, column := range n.Columns {
			markEdges(column.Inputs)
		}
		markEdges(n.Rows)
	}
	return read
}
