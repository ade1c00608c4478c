package site

import (
	"cmp"

	"headwater/lineage"
)

type join struct {
	Kind        string              `json:"kind"`
	Condition   string              `json:"condition"`
	Cardinality lineage.Cardinality `json:"cardinality"`
	Left        []joinedTable       `json:"left"`
	Right       []joinedTable       `json:"right"`
	On          string              `json:"on,omitempty"`
	Line        int                 `json:"line,omitempty"`
}

type joinedTable struct {
	// Node is the id of a page. Only a table without one has a Name.
	Node    string         `json:"node,omitempty"`
	Name    string         `json:"name,omitempty"`
	Alias   string         `json:"alias,omitempty"`
	Columns []joinedColumn `json:"columns"`
}

type joinedColumn struct {
	Name string  `json:"name"`
	From *origin `json:"from,omitempty"`
}

func (r *printer) join(j lineage.Join) join {
	sides := cmp.Or(j.Sides, &lineage.JoinSides{})
	return join{j.Kind, j.Condition, j.Cardinality, mapped(sides.Left, r.joinedTable), mapped(sides.Right, r.joinedTable), abridged(sides.On), j.Line}
}

func (r *printer) joinedTable(t lineage.JoinedTable) joinedTable {
	out := joinedTable{Name: t.Name, Alias: t.Alias, Columns: mapped(t.Columns, func(c lineage.JoinedColumn) joinedColumn {
		if c.Origin.Column == "" {
			return joinedColumn{Name: c.Name}
		}
		return joinedColumn{c.Name, new(r.origin(c.Origin))}
	})}
	if p := r.Page(t.Node); p != nil {
		out.Node, out.Name = p.ID, ""
	}
	return out
}
