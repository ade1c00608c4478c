package main

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"headwater/internal/report"
	"headwater/lineage"
	"headwater/project/infoschema"
	"headwater/resolve/dialect"
	"headwater/template/dbt"
)

type catalogQueryCommand struct {
	scanFlags
	output outputFlags
}

func newCatalogQueryCommand() *cobra.Command {
	var c catalogQueryCommand
	cmd := &cobra.Command{
		Use:   "catalog-query [PATH]...",
		Short: "Print the SQL that lists the columns of the project's sources",
		Long: `Catalog-query prints a query of the warehouse's own catalog, in its dialect.

Run it, save the result as CSV with its header, and give that file to --catalog.`,
		Example: `  headwater catalog-query | psql --csv > columns.csv
  headwater --catalog columns.csv`,
		RunE: c.run,
	}
	c.register(cmd)
	c.output.register(cmd)
	return cmd
}

func (c *catalogQueryCommand) run(cmd *cobra.Command, paths []string) error {
	options := c.options(cmd, paths)
	options.IgnoreCatalog = true
	graph, err := scan(cmd, options)
	if err != nil {
		return err
	}
	nodes := slices.DeleteFunc(slices.Clone(graph.Nodes), func(n *lineage.Node) bool { return !needsCatalog(n) })
	if len(nodes) == 0 {
		return errors.New("the columns of every table that is read are known, so there is nothing to ask")
	}
	d, err := dialect.Lookup(graph.DialectOf(nodes[0]))
	if err != nil {
		return err
	}
	tables := make([]infoschema.Name, len(nodes))
	for i, n := range nodes {
		if graph.DialectOf(n) != d.Name {
			return errors.New("these projects run on different warehouses; name one at a time")
		}
		tables[i] = nameOfRelation(n.Relation)
	}
	sql, left, err := infoschema.Query(d, tables)
	if err != nil {
		return err
	}
	if len(left) > 0 {
		warn(cmd, fmt.Sprintf("left out for lack of a full, plain name: %s, such as %s", report.Count(len(left), "table"), left[0].Table))
	}
	if sql == "" {
		return errors.New("there is no table to ask for")
	}
	c.output.mentionSetup(cmd, graph)
	return c.output.write(cmd, func(w io.Writer) error {
		_, err := io.WriteString(w, sql)
		return err
	})
}

// needsCatalog reports whether only the warehouse knows all of a node's columns.
func needsCatalog(n *lineage.Node) bool {
	return n.Open && n.Relation != "" && n.SameAs == "" && (report.IsInput(n) || n.IsPython())
}

// nameOfRelation takes a dotted name apart from its end, since a BigQuery project's may hold dots.
func nameOfRelation(relation string) infoschema.Name {
	parts := append([]string{"", ""}, strings.Split(relation, ".")...)
	for i, part := range parts {
		parts[i] = dbt.Unquoted(part)
	}
	last := len(parts) - 1
	return infoschema.Name{Database: strings.TrimLeft(strings.Join(parts[:last-1], "."), "."), Schema: parts[last-1], Table: parts[last]}
}
