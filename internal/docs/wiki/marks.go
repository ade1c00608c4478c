package wiki

import (
	"strings"

	"headwater/internal/docs/content"
	"headwater/internal/marks"
	"headwater/internal/policy"
	"headwater/internal/report/markdown"
	"headwater/lineage"
)

func (w wiki) markLink(name, text string) string {
	if file := w.markFiles[name]; file != "" {
		return "[" + markdown.Escape(text) + "](" + file + ")"
	}
	return markdown.Escape(text)
}

// ownMarks links to the page of each.
func (w wiki) ownMarks(notes lineage.Notes) []string {
	return mapped(content.MarksIn(notes), func(m content.Mark) string { return w.markLink(m.Name, m.String()) })
}

func (w wiki) carried(mark content.Carried) string {
	return w.markLink(mark.Name, mark.Name) + " of " + strings.Join(few(mapped(mark.From, w.ancestor)), ", ")
}

func (w wiki) ancestor(a marks.Ancestor) string {
	if a.Unsure {
		return w.fieldLink(a.FieldID) + " (unsure)"
	}
	return w.fieldLink(a.FieldID)
}

func (w wiki) fieldLink(id lineage.FieldID) string {
	if id.Field == "" {
		return w.columnLink(id.ColumnID)
	}
	return w.columnLink(id.ColumnID) + markdown.Inline("."+id.Field)
}

func (w wiki) breach(b policy.Breach) string {
	verdict := " may breach it: "
	if b.IsSure() {
		verdict = " **breaches it**: "
	}
	return w.pageLink(w.Page(b.Node.ID)) + verdict + markdown.Escape(b.Why)
}

func (w wiki) markPage(reach *content.Reach) string {
	var d document
	d.add("# " + markdown.Escape(reach.Name))
	for _, v := range reach.Policies {
		d.add("A policy keeps it out of " + markdown.Code(v.NeverIn) + ".")
		d.add(bullets(mapped(v.Idle, func(why string) string { return markdown.Escape("It guards nothing: " + why) })))
		d.add(bullets(mapped(v.Breaches, w.breach)))
	}
	d.table("Written on", []string{"Name", "Value"}, mapped(reach.Bearers, func(b content.Bearer) []string {
		if b.Column == "" {
			return []string{w.pageLink(w.Page(b.Node)), markdown.Code(b.Value)}
		}
		return []string{w.fieldLink(b.FieldID), markdown.Code(b.Value)}
	}))
	d.table("Where the data goes", []string{"Column", "Holds the data of"}, mapped(reach.Carriers, func(c content.Carrier) []string {
		return []string{w.columnLink(c.ColumnID), lines(few(mapped(c.From, w.ancestor))...)}
	}))
	d.section("May hold it", bullets(mapped(reach.MayHold, w.pageLink)))
	return d.text()
}
