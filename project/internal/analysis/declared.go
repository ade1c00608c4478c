package analysis

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"headwater/lineage"
	"headwater/project/internal/adapter"
	"headwater/project/internal/manifest"
	"headwater/project/seed"
	"headwater/resolve"
)

// analyseDeclared describes a node that no SQL defines: a source, a seed, a Python model or an empty one.
func (a *analysis) analyseDeclared() {
	n := a.node
	described := ask(a, func(v *view) description { return v.descriptionOf(v.self) }, description.equal)
	table := a.project.declaredAs(n, described)
	if n.Seed != nil {
		table = resolve.DeclareTable(n.ID, a.seedColumns(described.catalogued), false, a.project.Dialect)
	}
	if n.Kind == lineage.Source {
		a.findBuilder()
	}
	if a.out.SameAs != "" && !n.RelationUnsure {
		// What the project builds is newer than any catalog.
		if built := a.tableOf(a.out.SameAs); !built.Open {
			table = built.As(n.ID)
		}
	}
	a.table = a.withKeys(table)
	a.out.Derivation = a.table.Derivation()
	switch {
	case n.Language == "python":
		a.out.Status = lineage.Partial
		a.report(lineage.Diagnostic{
			Severity: lineage.Warning, Code: lineage.CodeNeedsWarehouse, Place: n.Place,
			Message: "this is a Python model, so its parents are known and the lineage of its columns is not",
			Hint:    "give its columns with --catalog or an enforced contract, so that what reads it is checked",
			Cause:   "Python models are not analysed",
		})
	case n.Kind != lineage.Source && table.Open:
		a.out.Status = lineage.Partial
	}
}

// builder is the node that builds a source's relation. Where there is none, namesake may be a model that has
// the source's schema and name, in a database that is not known.
type builder struct{ id, namesake string }

// builder finds that of the view's own source.
func (v *view) builder() (found builder) {
	name := v.self.Relation
	for _, at := range v.relations.built()[keyOf(name)] {
		switch n := v.Manifest.Nodes[at]; {
		case !n.Relation.Matches(name):
		// A seed is made to stand in for a source, but models often have the names of another database's tables.
		case n.Relation.Database == "" && name.Database != "" && n.Seed == nil:
			found.namesake = n.ID
		default:
			return builder{id: n.ID}
		}
	}
	found.id = v.Manifest.PeerBuilder(name)
	return found
}

// findBuilder links a source to the node that builds its relation, and warns where that cannot be told.
func (a *analysis) findBuilder() {
	found := ask(a, (*view).builder, equal)
	if a.out.SameAs = found.id; found.id == "" && found.namesake != "" {
		a.report(lineage.Diagnostic{
			Severity: lineage.Warning, Code: lineage.CodeMissingVar, Place: a.node.Place, Subject: "target.database",
			Message: fmt.Sprintf("%s is taken for another table than %s, whose database is not known", a.node.Label(), a.labelOf(found.namesake)),
			Hint:    "give a profile, or --template-var target.database=NAME",
			Cause:   "target.database is not known, so a source may be the table of a model",
		})
	}
	if found.id != "" && a.node.RelationUnsure {
		a.report(lineage.Diagnostic{
			Severity: lineage.Warning, Code: lineage.CodeMissingVar, Place: a.node.Place,
			Message: fmt.Sprintf("%s is taken for the table of %s, but its name rests on something unknown", a.node.Label(), a.labelOf(found.id)),
			Hint:    "give a profile, --target or the variable that its schema or identifier reads",
			Cause:   "a source's name rests on something unknown, so it may be another table than the one that the project builds",
		})
	}
}

// description is what the user has given of a node's relation, in a catalog.json and in DDL.
type description struct {
	catalogued []resolve.Declared
	known      *resolve.Table
}

func (r *Results) descriptionOf(n *manifest.Node) description {
	return description{r.Described[n.ID], r.Catalog.Known(n.Relation.Parts())}
}

func (d description) equal(other description) bool {
	return d.known.Equal(other.known) && slices.EqualFunc(d.catalogued, other.catalogued, func(a, b resolve.Declared) bool {
		return a.Name == b.Name && a.Type.Equal(b.Type)
	})
}

func (r *Results) declaredTable(n *manifest.Node) *resolve.Table {
	if table := r.Peers[n.ID]; table != nil && (!table.Open || r.Described[n.ID] == nil) {
		return table
	}
	return r.declaredAs(n, r.descriptionOf(n))
}

// declaredAs gives a node's columns from the best that describes it: a
// contract, the catalog, DDL, or else its documentation, which may not be whole.
func (r *Results) declaredAs(n *manifest.Node, d description) *resolve.Table {
	switch {
	case n.Language == "python" && n.Resource.Contract:
		return resolve.DeclareTable(n.ID, r.documentedColumns(n), false, r.Dialect)
	case len(d.catalogued) > 0:
		return resolve.DeclareTable(n.ID, d.catalogued, false, r.Dialect)
	case d.known != nil:
		return d.known.As(n.ID)
	}
	return resolve.DeclareTable(n.ID, r.documentedColumns(n), true, r.Dialect)
}

// seedColumns types a seed's columns by column_types, or else as dbt would by their cells, or else by the catalog.
func (a *analysis) seedColumns(catalogued []resolve.Declared) []resolve.Declared {
	n, ad := a.node, a.project.adapter()
	columns, wanted := make([]resolve.Declared, len(n.Seed.Header)), make([]bool, len(n.Seed.Header))
	for i, name := range n.Seed.Header {
		spelt := n.Setting("column_types", name)
		columns[i], wanted[i] = resolve.Declared{Name: name, Type: ad.InTable(ad.Read(spelt)), Exact: n.Seed.Quoted[i]}, spelt == ""
		a.suspectType(columns[i].Type, n.Place)
	}
	known, lengths := ad.LoadsSeeds()
	if known && slices.Contains(wanted, true) && n.Materialized() == "seed" && !a.env.Overrides("create_csv_table") {
		for i, found := range ask(a, func(v *view) []seed.Column { return v.self.Seed.Infer(wanted, lengths) }, slices.Equal) {
			typ := ad.SeedType(found)
			if found.NoRows {
				typ = typ.AsDocumented()
			}
			columns[i].Type = cmp.Or(columns[i].Type, typ)
		}
	}
	for _, listed := range catalogued {
		if at := slices.IndexFunc(columns, func(c resolve.Declared) bool { return strings.EqualFold(c.Name, listed.Name) }); at >= 0 {
			columns[at].Type = cmp.Or(columns[at].Type, listed.Type)
		}
	}
	return columns
}

// documentedColumns lists the columns that YAML documents, with types that may be stale.
func (r *Results) documentedColumns(n *manifest.Node) []resolve.Declared {
	return adapter.ListColumns(n.Columns, r.adapter().Documented)
}
