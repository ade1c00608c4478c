package site

import (
	"strings"

	"headwater/internal/docs/content"
	"headwater/internal/docs/prose"
	"headwater/lineage"
)

// words are what search reads beside names. Most descriptions are repeated all along a column's path, so each text is here once.
type words struct {
	// Texts are plain, and the first is empty.
	Texts []string `json:"texts"`
	// Descriptions and Notes give a place in Texts for each slot. That of an inherited description is negative.
	Descriptions []int `json:"descriptions"`
	Notes        []int `json:"notes"`

	places map[string]int
}

// searchedFacts are those that say something that the name does not.
var searchedFacts = map[string]bool{"Relation": true, "Label": true, "Owner": true, "Email": true, "Group": true, "Loader": true}

func (r *printer) words() any {
	w := &words{Texts: []string{""}, places: map[string]int{"": 0}}
	plainTexts := map[string]string{}
	plain := func(description string) string {
		if _, done := plainTexts[description]; !done {
			plainTexts[description] = prose.Plain(r.html(description))
		}
		return plainTexts[description]
	}
	entries := func(listed []lineage.DocumentedColumn) (notes []string) {
		for _, entry := range listed {
			notes = append(append(notes, entry.Name+": "+plain(entry.Description)), spellMarks(entry.Notes)...)
		}
		return notes
	}
	for _, p := range r.Pages {
		notes := spellMarks(p.Notes)
		for _, fact := range r.Facts(p) {
			if searchedFacts[fact.Name] && !strings.HasSuffix(fact.Value, p.Node.Name) {
				notes = append(notes, fact.Value)
			}
		}
		if source := plain(p.Source().Description); source != "" {
			notes = append(notes, source)
		}
		w.add(plain(p.Description), false, append(notes, entries(p.Strays)...))
		for _, c := range p.Columns {
			description, inherited := "", false
			if c.Description != nil {
				description, inherited = plain(c.Description.Text), c.Description.Origin.Node != p.Node.ID
			}
			w.add(description, inherited, append(spellMarks(c.Written), entries(c.Described)...))
		}
	}
	return w
}

func spellMarks(notes lineage.Notes) []string {
	return mapped(content.MarksIn(notes), content.Mark.String)
}

// add gives the next slot its texts.
func (w *words) add(description string, inherited bool, notes []string) {
	place := w.place(description)
	if inherited {
		place = -place
	}
	w.Descriptions, w.Notes = append(w.Descriptions, place), append(w.Notes, w.place(strings.Join(notes, " · ")))
}

func (w *words) place(text string) int {
	if _, listed := w.places[text]; !listed {
		w.places[text], w.Texts = len(w.Texts), append(w.Texts, text)
	}
	return w.places[text]
}
