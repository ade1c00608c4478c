package resolve

import (
	"slices"
	"strings"

	"headwater/lineage"
	"headwater/resolve/syntax"
)

// sidesOf describes a join for people.
func (b *binder) sidesOf(t *fromTree, where []term) *lineage.JoinSides {
	var uses []reference
	for _, term := range t.linkingTerms(where) {
		if t.isLinkedBy(term) || term.isUnplacedEquality() {
			uses = append(uses, term.uses...)
		}
	}
	sides := &lineage.JoinSides{Left: joinedTables(t.left, t.join.Left, uses), Right: joinedTables(t.right, t.join.Right, uses)}
	if t.join.On != nil {
		sides.On = b.text.Shown(t.join.On.Range())
	}
	return sides
}

func joinedTables(side *fromTree, written syntax.TableExpr, uses []reference) []lineage.JoinedTable {
	var all, named []lineage.JoinedTable
	var list func(*fromTree, syntax.TableExpr)
	list = func(t *fromTree, written syntax.TableExpr) {
		if t.source == nil {
			list(t.left, t.join.Left)
			list(t.right, t.join.Right)
		} else if table := joinedTable(t.source, written, uses); table.Columns == nil {
			all = append(all, table)
		} else {
			named = append(named, table)
		}
	}
	if list(side, written); named != nil {
		return named
	}
	return all
}

func joinedTable(src *source, written syntax.TableExpr, uses []reference) (table lineage.JoinedTable) {
	if named, isNamed := written.(*syntax.Table); isNamed && !named.Name[len(named.Name)-1].Placeholder {
		table.Name = strings.Clone(named.Name[len(named.Name)-1].Text)
		if src.rows != nil {
			table.Node = src.rows.node
		}
	}
	if src.aliased {
		table.Alias = strings.Clone(src.title())
	}
	for _, use := range uses {
		if use.source != src || use.column == nil {
			continue
		}
		if c := (lineage.JoinedColumn{Name: strings.Clone(use.Text), Origin: use.v.passedFrom()}); !slices.Contains(table.Columns, c) {
			table.Columns = append(table.Columns, c)
		}
	}
	return table
}

// longestPassage ends a search that a recursive CTE has led round in a circle.
const longestPassage = 1000

// passedFrom gives the parent's column that the vertex is, under whatever name, if it is just one.
func (v *vertex) passedFrom() lineage.ColumnID {
	for range longestPassage {
		if v.node != "" {
			return lineage.ColumnID{Node: v.node, Column: v.name}
		}
		if v.computed || len(v.links) != 1 || v.links[0].step != (step{}) {
			break
		}
		v = v.links[0].from
	}
	return lineage.ColumnID{}
}
