package analysis

import (
	"fmt"
	"slices"
	"strings"

	"headwater/lineage"
	"headwater/lineage/datatype"
	"headwater/project/internal/adapter"
	"headwater/project/internal/manifest"
	"headwater/resolve"
	"headwater/resolve/sqlname"
)

// contractMacros are those by which dbt holds a model to its contract. A project may have its own.
var contractMacros = []string{
	"get_assert_columns_equivalent", "assert_columns_equivalent", "format_columns", "format_column", "get_empty_schema_sql",
}

// enforceContract holds the node's query to its contract, if it has one, and takes from that what its relation gets.
func (a *analysis) enforceContract(isCertain, isTable bool) {
	if a.node.Kind != lineage.Model || !a.node.Resource.Contract {
		return
	}
	ad := a.project.adapter()
	columns := a.contractColumns()
	contract := resolve.DeclareTable(a.node.ID, columns, false, a.project.Dialect)
	for _, entry := range a.node.Resource.Documented {
		if promised := contract.Column(sqlname.AnyCase(entry.Name)); promised != nil {
			a.suspectType(promised.Type, entry.Place)
		}
	}
	isDbts := !slices.ContainsFunc(contractMacros, a.env.Overrides)
	if a.out.Status == lineage.OK {
		a.listPassed(columns)
	}
	a.retype(func(c *resolve.Column) *datatype.Type {
		promised := contract.Column(sqlname.AnyCase(c.Name))
		switch {
		case promised == nil || promised.Type == nil:
			return c.Type
		case isCertain && isDbts && ad.Refuses(c.Type, promised.Type):
			a.reportBreach(c, promised.Type)
		case isTable && ad.CreatesFromContract():
		case c.Type.Certain() && c.Type.Text != "":
			return c.Type
		case !isDbts || !ad.Pins(promised.Type):
			return promised.Type.AsDocumented()
		}
		return promised.Type
	})
	if isTable && !a.table.Open {
		a.orderAs(contract)
	}
}

// suspectType warns of a type that dbt gives the warehouse, if its name looks like a slip.
func (a *analysis) suspectType(typ *datatype.Type, place lineage.Place) {
	if meant := a.project.adapter().MisspeltType(typ); meant != "" && !a.project.Dialect.Relative {
		a.fault(reader{doubt: "a type's name looks like a slip"}, lineage.Diagnostic{
			Code: lineage.CodeUnknownFunction, Subject: typ.Name, Place: place, Message: "unknown type " + typ.Name, Hint: "did you mean " + meant + "?",
		})
	}
}

// contractColumns lists the contract's columns, with the types that dbt gives the warehouse.
func (a *analysis) contractColumns() []resolve.Declared {
	aliased := !strings.EqualFold(a.node.Setting("contract", "alias_types"), "false")
	ad := a.project.adapter()
	read := func(spelt string) *datatype.Type {
		if aliased {
			spelt = a.env.TranslateType(spelt)
		}
		return ad.Read(spelt)
	}
	columns := adapter.ListColumns(a.node.Columns, read)
	for i := range columns {
		if c := &columns[i]; a.project.Dialect.Name == "bigquery" {
			c.Type = a.nested(c.Name, c.Type, read)
		}
	}
	return columns
}

// nested gives the type of a column or a field whose own fields may be listed under dotted names.
func (a *analysis) nested(path string, outer *datatype.Type, read func(string) *datatype.Type) *datatype.Type {
	var fields []datatype.Field
	for _, c := range a.node.Columns {
		below, isField := strings.CutPrefix(c.Name, path+".")
		name, _, isDeeper := strings.Cut(below, ".")
		if !isField || slices.ContainsFunc(fields, func(f datatype.Field) bool { return f.Name == name }) {
			continue
		}
		var typ *datatype.Type
		if !isDeeper {
			typ = read(c.DataType)
		}
		fields = append(fields, datatype.Field{Name: name, Type: a.nested(path+"."+name, typ, read)})
	}
	ad := a.project.adapter()
	switch {
	case fields == nil:
		return outer
	case outer.Is(datatype.Array):
		return ad.ArrayOf(ad.StructOf(fields))
	}
	return ad.StructOf(fields)
}

// listPassed lists the columns of a contract that can only come through a star over an open parent.
func (a *analysis) listPassed(columns []resolve.Declared) {
	for _, c := range columns {
		if a.out.Column(c.Name) != nil {
			continue
		}
		inputs := a.out.PassedOn(c.Name)
		if c.Type = nil; inputs != nil && !slices.ContainsFunc(a.out.OpenStars, func(p lineage.OpenStar) bool { return p.Guess }) {
			a.addColumn(c, inputs)
		}
	}
}

func (a *analysis) reportBreach(c *resolve.Column, promised *datatype.Type) {
	n := a.node
	place := n.Resource.Properties
	if at := slices.IndexFunc(n.Columns, func(listed manifest.Column) bool { return strings.EqualFold(listed.Name, c.Name) }); at >= 0 {
		place = n.Resource.Documented[at].Place
	}
	d := lineage.Diagnostic{
		Severity: lineage.Error, Code: lineage.CodeTypeMismatch, Place: place, Subject: c.Name,
		Message: fmt.Sprintf("%s gives %q the type %s, but its enforced contract says %s", n.Label(), c.Name, c.Type, promised),
		Hint:    "cast the column in " + n.Place.Path + ", or change its data_type",
	}
	if inputs := a.out.Column(c.Name).Inputs; len(inputs) == 1 && inputs[0].Subtype == lineage.Identity && inputs[0].Field == "" {
		d.Hint = fmt.Sprintf("it has that type from %s.%s; %s", inputs[0].Node, inputs[0].Column, d.Hint)
	}
	a.report(d)
}

// orderAs puts the node's columns in the order of its contract, as dbt does for a table.
func (a *analysis) orderAs(contract *resolve.Table) {
	if len(contract.Columns) != len(a.table.Columns) {
		return
	}
	order := make([]int, len(contract.Columns))
	for i, promised := range contract.Columns {
		order[i] = slices.IndexFunc(a.table.Columns, func(c resolve.Column) bool { return strings.EqualFold(c.Name, promised.Name) })
	}
	if slices.Contains(order, -1) || slices.IsSorted(order) {
		return
	}
	a.table = new(*a.table)
	a.table.Columns, a.out.Columns = reordered(a.table.Columns, order), reordered(a.out.Columns, order)
	if a.out.Flow != nil {
		a.out.Flow = new(*a.out.Flow)
		a.out.Flow.Columns = reordered(a.out.Flow.Columns, order)
	}
	if len(a.out.Formulas) > 0 {
		first := *a.out.Formulas[0]
		first.Columns = reordered(first.Columns, order)
		a.out.Formulas = slices.Concat([]*lineage.Formula{&first}, a.out.Formulas[1:])
	}
}

func reordered[T any](list []T, order []int) []T {
	moved := make([]T, len(order))
	for i, at := range order {
		moved[i] = list[at]
	}
	return moved
}
