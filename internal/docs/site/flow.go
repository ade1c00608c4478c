package site

import (
	"strings"

	"headwater/internal/docs/content"
	"headwater/internal/report"
	"headwater/lineage"
)

// flow is a node's lineage through its result sets, whose slots follow those of all the nodes.
type flow struct {
	Steps []step `json:"steps"`
	// Edges lead into the steps and into the node, and stand in for the index's edges into the node.
	Edges []int `json:"edges"`
}

type step struct {
	// ID is the result set's name in other reports, and Name the one that people know it by.
	ID      string   `json:"id"`
	Name    string   `json:"name"`
	Form    string   `json:"form"`
	Columns []string `json:"columns,omitempty"`
	// Details has one for each of Columns.
	Details []column `json:"details,omitempty"`
}

func (r *printer) flow(p *content.Page) *flow {
	stages := report.Stages(p.Node, r.shown)
	if len(stages) == 1 {
		return nil
	}
	f := &flow{Edges: []int{}}
	numbers := r.numbers.extended()
	for _, stage := range stages[:len(stages)-1] {
		s := newStep(stage.Set)
		numbers.add(stage.ID, "")
		for _, c := range stage.Columns {
			numbers.add(stage.ID, c.Name)
			s.Columns = append(s.Columns, c.Name)
			s.Details = append(s.Details, r.column(content.Column{Column: c}, p))
		}
		f.Steps = append(f.Steps, s)
	}
	for _, stage := range stages {
		slot := numbers.rows(stage.ID)
		f.Edges = numbers.appendEdges(f.Edges, slot, stage.Rows)
		for i, c := range stage.Columns {
			f.Edges = numbers.appendEdges(f.Edges, slot+1+i, c.Inputs)
		}
	}
	// The page may list columns that the flow knows nothing of.
	for i := len(stages[len(stages)-1].Columns); i < len(p.Columns); i++ {
		f.Edges = numbers.appendEdges(f.Edges, numbers.rows(p.Node.ID)+1+i, p.Columns[i].Inputs)
	}
	return f
}

func newStep(set *lineage.ResultSet) step {
	s := step{ID: set.Name, Name: set.Name, Form: string(set.Kind)}
	if set.Inline {
		s.Form = "subquery"
	} else if name, ok := strings.CutPrefix(set.Name, "CTE-"); ok && set.Kind == lineage.CTESet {
		s.Form, s.Name = "CTE", strings.ToLower(name[:max(strings.LastIndexByte(name, '-'), 0)])
	}
	return s
}
