package analysis

import (
	"slices"
	"strings"

	"headwater/lineage"
	"headwater/project/internal/manifest"
	"headwater/project/internal/seedquery"
	"headwater/resolve"
	"headwater/resolve/syntax"
	"headwater/template"
	"headwater/template/dbt"
)

// warehouse answers a node's template from what is known of the nodes before it.
type warehouse struct{ *analysis }

// Resolve gives the node that a reference means, or nil.
func (w warehouse) Resolve(_ string, reference dbt.Reference) *dbt.Node { return w.resolve(reference) }

// Graph gives the project's nodes. The render itself records what it reads of them.
func (w warehouse) Graph() *dbt.Graph { return w.project.Manifest.Graph() }

// Find looks for a relation among the project's nodes and the declared tables.
func (w warehouse) Find(name dbt.Name) (dbt.Table, bool) {
	if owner := w.ownerOf(name); owner != nil {
		return dbt.Table{Node: owner, Name: name}, true
	}
	return dbt.Table{Name: name}, name.Identifier != "" && w.knownTable(name) != nil
}

// Confirms reports whether the project builds a source's table, or the user has described it.
func (w warehouse) Confirms(source *dbt.Node) bool {
	id := source.ID
	return ask(w.analysis, func(v *view) bool {
		n := v.node(id)
		if n == nil {
			return false
		}
		owner, described := v.owner(n.Relation), v.descriptionOf(n)
		return owner != nil && owner.Kind != lineage.Source || len(described.catalogued) > 0 || described.known != nil
	}, equal)
}

// Columns lists a relation's columns under the names that the warehouse would report.
func (w warehouse) Columns(of dbt.Table) (columns []dbt.Column, open bool) {
	var table *resolve.Table
	if of.Node != nil {
		table = w.withDocumented(of.Node.ID)
	} else if of.Name.Identifier != "" {
		table = w.knownTable(of.Name)
	}
	if table == nil {
		return nil, true
	}
	columns = make([]dbt.Column, 0, len(table.Columns))
	for _, c := range table.Columns {
		if !c.Invisible {
			columns = append(columns, w.project.adapter().Column(c.Stored, c.Type))
		}
	}
	return columns, table.Open
}

// withDocumented adds to an open model the columns that YAML lists. Under an enforced contract, they are all that it has.
func (w warehouse) withDocumented(id string) *resolve.Table {
	table := w.tableOf(id)
	if !table.Open {
		return table
	}
	return ask(w.analysis, func(v *view) *resolve.Table {
		n := v.node(id)
		switch {
		case n == nil || len(n.Columns) == 0:
			return table
		case n.Resource.Contract:
			return resolve.DeclareTable(id, v.documentedColumns(n), false, v.Dialect)
		}
		return table.WithColumns(v.documentedColumns(n), v.Dialect)
	}, (*resolve.Table).Equal)
}

// Query runs a simple query over a seed. Of any other it gives what binding it shows.
func (w warehouse) Query(sql string, printed *dbt.Printed) dbt.Answer {
	w.noteQuery(sql)
	text := resolve.Text{SQL: sql, Path: w.node.Place.Path, Locate: func(_, _ int) lineage.Place { return w.node.Place }}
	result := w.query(text, printed)
	w.fetched = append(w.fetched, result.Origins()...)
	if result.Status == lineage.Failed || result.Open || lineage.HasErrors(result.Diagnostics) {
		return dbt.Answer{}
	}
	w.queried = append(w.queried, result.Reads...)
	answer := dbt.Answer{Certainty: dbt.SomeRows, OfSelf: len(result.Parents) == 1 && result.Parents[0].Node == w.node.ID}
	for _, c := range result.Table.Columns {
		answer.Columns = append(answer.Columns, w.project.adapter().ResultColumn(c.Stored, c.Type))
	}
	if rows, ok := w.runOverSeed(sql, printed); ok {
		answer.Certainty, answer.Rows = dbt.Exact, rows
		return answer
	}
	if slices.ContainsFunc(result.Keys, func(key []string) bool { return len(key) == 0 }) {
		answer.Certainty = dbt.OneRow
	}
	if len(result.Columns) == 1 && len(result.Keys) > 0 {
		for _, value := range w.possibleValues(result.Columns[0].Inputs) {
			answer.Certainty, answer.Rows = dbt.AtMost, append(answer.Rows, []template.Value{value})
		}
	}
	return answer
}

func (w warehouse) runOverSeed(sql string, printed *dbt.Printed) ([][]template.Value, bool) {
	if start, _, _ := template.FindMarker(sql); start >= 0 {
		return nil, false
	}
	return seedquery.Run(syntax.Parse(sql, w.project.Dialect), func(name syntax.TableName) *seedquery.Table {
		if node := printedNode(sql, printed, name); node != nil {
			return w.seedTable(node.ID)
		}
		return nil
	})
}

// seedTable reads the rows of a seed, or of the seed that a source points at.
// One that has hooks may be filled by them.
func (w warehouse) seedTable(id string) *seedquery.Table {
	var rows [][]string
	var err error
	n := ask(w.analysis, func(v *view) *manifest.Node {
		n := v.node(id)
		if n != nil && n.Kind == lineage.Source {
			if n = v.owner(n.Relation); n != nil {
				v.watch(n.ID)
			}
		}
		if n == nil || n.Seed == nil || len(n.Hooks()) > 0 {
			return nil
		}
		return n
	}, func(was, now *manifest.Node) bool {
		if was == now || was == nil || now == nil {
			return was == now
		}
		later, laterErr := now.Seed.Rows()
		return was.Equal(now) && err == nil && laterErr == nil && slices.EqualFunc(rows, later, slices.Equal)
	})
	if n == nil {
		return nil
	}
	if rows, err = n.Seed.Rows(); err != nil {
		return nil
	}
	return seedquery.NewTable(n.Seed.Header, rows, func(column string) string { return n.Setting("column_types", column) })
}

// possibleValues follows a column that is passed on unchanged, up to a test or a seed that lists its values.
func (w warehouse) possibleValues(inputs []lineage.Edge) []template.Value {
	for len(inputs) == 1 && inputs[0].Subtype == lineage.Identity && inputs[0].Field == "" {
		id, column := inputs[0].Node, inputs[0].Column
		if values := ask(w.analysis, func(v *view) []template.Value { return v.accepted(id, column) }, sameValues); values != nil {
			return slices.Clone(values)
		}
		if seed := w.seedTable(id); seed != nil {
			return seed.Distinct(column)
		}
		inputs = ask(w.analysis, func(v *view) []lineage.Edge { return v.exactInputs(id, column) }, slices.Equal)
	}
	return nil
}

func sameValues(a, b []template.Value) bool {
	return (a == nil) == (b == nil) && slices.EqualFunc(a, b, dbt.Same)
}

// accepted gives the values that a test allows in a column, or nil.
func (v *view) accepted(id, column string) []template.Value {
	if n := v.node(id); n != nil {
		return n.Accepted[strings.ToLower(column)]
	}
	return nil
}

// exactInputs gives the edges into a column of another node, unless they are in doubt.
func (v *view) exactInputs(id, column string) []lineage.Edge {
	if other := v.await(id); other != nil && other.out.Status == lineage.OK {
		if found := other.column(column); found != nil {
			return found.Inputs
		}
	}
	return nil
}
