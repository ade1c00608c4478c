package check

import (
	"fmt"
	"slices"
	"strings"

	"headwater/lineage"
)

// undeclaredParents reports the parents that dbt would leave out of its DAG.
func (c *checker) undeclaredParents(n *lineage.Node) {
	for _, id := range n.Undeclared {
		switch parent := c.graph.Node(id); {
		case parent == nil, c.isBehindMetric(n, id):
		case n.Mentions[id].Called:
			c.undeclaredRef(n, parent)
		case parent.Resource != nil:
			c.hardCodedTable(n, parent, parent)
		case parent.SameAs != "":
			c.hardCodedTable(n, parent, c.graph.Node(parent.SameAs))
		}
	}
}

// isBehindMetric reports whether a node is one of n's metrics or an ancestor of one, which dbt builds first all the same.
func (c *checker) isBehindMetric(n *lineage.Node, id string) bool {
	return slices.ContainsFunc(n.DependsOn, func(parent string) bool {
		metric := c.graph.Node(parent)
		return metric != nil && metric.Kind == lineage.Metric && slices.Contains(c.graph.Ancestors([]string{parent}, lineage.Unlimited), id)
	})
}

func (c *checker) hardCodedTable(n, table, owner *lineage.Node) {
	if owner == nil || owner == n {
		return
	}
	d := c.report(CodeHardCodedTable, n, owner.Name, n.Mentions[table.ID].Place,
		"this reads the %s %s by the name of its table", owner.Kind, owner.Name)
	d.Hint = fmt.Sprintf("write {{ %s }}, so that dbt knows of the dependency and follows the target", call(owner))
}

func (c *checker) undeclaredRef(n, parent *lineage.Node) {
	d := c.report(CodeUndeclaredRef, n, parent.Name, n.Mentions[parent.ID].Place,
		"dbt cannot see %s when it parses the project", call(parent))
	d.Hint = fmt.Sprintf("add the line: -- depends_on: {{ %s }}", call(parent))
	// dbt stops at a ref that it did not record, but lets a source pass.
	if parent.Kind == lineage.Source || n.Status != lineage.OK {
		d.Severity = lineage.Warning
	}
}

// call spells the ref or source call that names a node.
func call(n *lineage.Node) string {
	if n.Kind == lineage.Source {
		source, table, _ := strings.Cut(n.Name, ".")
		return fmt.Sprintf("source('%s', '%s')", source, table)
	}
	if name := n.UnversionedName(); name != n.Name {
		return fmt.Sprintf("ref('%s', v=%s)", name, n.Resource.Version)
	}
	return fmt.Sprintf("ref('%s')", n.Name)
}
