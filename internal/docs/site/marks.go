package site

import (
	"headwater/internal/docs/content"
	"headwater/internal/marks"
	"headwater/internal/policy"
)

// markSummary is what the index has of a tag or a key of meta.
type markSummary struct {
	Name     string `json:"name"`
	IsTag    bool   `json:"isTag,omitempty"`
	Bearers  int    `json:"bearers"`
	Carriers int    `json:"carriers"`
}

func summarizeMarks(reaches []*content.Reach) []markSummary {
	return mapped(reaches, func(reach *content.Reach) markSummary {
		return markSummary{reach.Name, len(reach.Bearers) > 0 && reach.Bearers[0].Value == "", len(reach.Bearers), len(reach.Carriers)}
	})
}

// reach is the page of a mark. Nodes are given by their first slots.
type reach struct {
	Bearers  []bearer  `json:"bearers"`
	Carriers []carrier `json:"carriers"`
	MayHold  []int     `json:"mayHold"`
	Policies []verdict `json:"policies"`
}

// verdict is a policy on a mark, and how it is kept.
type verdict struct {
	NeverIn  string   `json:"neverIn"`
	Idle     []string `json:"idle,omitempty"`
	Breaches []breach `json:"breaches"`
}

type breach struct {
	// Slot is a column's, or the node's if it does not list the column.
	Slot   int    `json:"slot"`
	Unsure bool   `json:"unsure,omitempty"`
	Why    string `json:"why"`
}

type bearer struct {
	Slot  int    `json:"slot"`
	Field string `json:"field,omitempty"`
	Value string `json:"value,omitempty"`
}

type carrier struct {
	Slot int      `json:"slot"`
	From []origin `json:"from"`
}

// carried is a mark of a column's ancestors.
type carried struct {
	Name string   `json:"name"`
	From []origin `json:"from"`
}

func (r *printer) reach(of *content.Reach) any {
	return reach{
		Bearers: mapped(of.Bearers, func(b content.Bearer) bearer {
			slot, _ := r.numbers.slot(b.ColumnID)
			return bearer{slot, b.Field, b.Value}
		}),
		Carriers: mapped(of.Carriers, func(c content.Carrier) carrier {
			slot, _ := r.numbers.slot(c.ColumnID)
			return carrier{slot, mapped(c.From, r.ancestor)}
		}),
		MayHold:  mapped(of.MayHold, func(p *content.Page) int { return r.numbers.rows(p.Node.ID) }),
		Policies: mapped(of.Policies, func(v policy.Verdict) verdict { return verdict{v.NeverIn, v.Idle, mapped(v.Breaches, r.breach)} }),
	}
}

func (r *printer) breach(b policy.Breach) breach {
	out := breach{r.numbers.rows(b.Node.ID), !b.IsSure(), b.Why}
	if b.Carrier != nil {
		if slot, listed := r.numbers.slot(b.Carrier.ColumnID); listed {
			out.Slot = slot
		}
	}
	return out
}

func (r *printer) ancestor(a marks.Ancestor) origin {
	from := r.origin(a.ColumnID)
	from.Field, from.Unsure = a.Field, a.Unsure
	return from
}
