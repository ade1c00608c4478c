package resolve

import (
	"strings"

	"headwater/lineage/datatype"
	"headwater/resolve/syntax"
	"headwater/resolve/types"
)

// sharedType is that of the column that USING makes of two.
func (b *binder) sharedType(kind syntax.JoinKind, left, right *datatype.Type) *datatype.Type {
	switch {
	case left == right:
	case kind == syntax.FullJoin || b.rules.MixesUsing():
		return b.rules.Common([]types.Operand{types.Value(left), types.Value(right)}).Type
	case kind == syntax.RightJoin:
		return right
	}
	return left
}

// unionType gives the type of a column that has had one type so far, and now takes values of another.
func (b *binder) unionType(so, next *datatype.Type) types.Verdict {
	if so == next && (so == nil || so.Literal == datatype.NoLiteral) {
		return types.Verdict{Type: b.rules.Widened(so, true)}
	}
	return b.rules.Union([]types.Operand{types.Value(so), types.Value(next)})
}

// typeValues types the columns of VALUES, given the cells of each.
func (b *binder) typeValues(e *syntax.Values, columns []*column, cells []operandList) {
	// An INSERT converts each value for itself.
	judged := b.script == nil || b.script.statement.Node != ""
	for i, c := range columns {
		down := cells[i]
		verdict := b.rules.Common(down.typed)
		if verdict.Type == nil {
			verdict = b.rules.Union(down.typed)
		}
		if c.typ = verdict.Type; judged {
			b.judge(verdict, "VALUES", e.Span, down)
		}
	}
}

// typeColumns gives columns the types of a struct's fields, or a lone column the type itself.
func typeColumns(columns []*column, typ *datatype.Type, spread bool) {
	switch {
	case typ.Is(datatype.Struct) && len(typ.Fields) == len(columns) && (spread || len(columns) > 1):
		for i, c := range columns {
			c.typ = typ.Fields[i].Type
		}
	case len(columns) == 1:
		columns[0].typ = typ
	}
}

// withTypes gives a relation in which the columns that have a definition with a type have that type.
func (b *binder) withTypes(r *relation, defs []syntax.ColumnDef) *relation {
	if len(defs) == 0 {
		return r
	}
	declared := make(map[string]*syntax.Type, len(defs))
	for _, def := range defs {
		declared[strings.ToLower(def.Name.Text)] = def.Type
	}
	return r.mapped(func(c *column, _ bool) *column {
		if declared[c.Lower] == nil {
			return c
		}
		retyped := *c
		retyped.typ = TypeOf(declared[c.Lower], b.rules)
		return &retyped
	})
}
