package resolve

import (
	"strings"

	"headwater/resolve/syntax"
)

// testedRows gives the subquery that IN, ANY or ALL tests a value against, or nil.
func testedRows(e *syntax.Op) *syntax.Subquery {
	if len(e.Args) != 2 {
		return nil
	}
	rows, ok := e.Args[1].(*syntax.Subquery)
	if !ok || e.Name != "in" && e.Name != "not in" && !strings.HasSuffix(e.Name, " any") && !strings.HasSuffix(e.Name, " all") {
		return nil
	}
	return rows
}

// makesValues reports whether the clause being bound gives columns their values, and does not choose rows.
func (sel *selection) makesValues() bool {
	return !sel.inOn && (sel.clause == inItems || sel.clause == inSet || sel.clause == elsewhere && sel.syntax == nil)
}

// decide links the columns that decide a subquery's rows to the value that tests those rows.
func (b *binder) decide(u use, rows *vertex) {
	b.variant.noteUnfit()
	deciding := &vertex{}
	b.walker.follow(start(rows), func(v *vertex, path step) bool {
		// A doubt may yet be settled, so the link must lead through it.
		if v.name == "" && v.doubt == nil && (len(v.links) > 0 || v.node != "") {
			return true
		}
		if path.usage != asIdentity {
			deciding.links = append(deciding.links, link{v, step{field: path.field, usage: asCondition, guess: path.guess}})
		}
		return false
	})
	u.link(deciding)
}
