package resolve

import (
	"cmp"
	"slices"

	"headwater/lineage"
	"headwater/resolve/syntax"
)

// need says that a statement would not bind without a vertex.
type need struct {
	v          *vertex
	at         syntax.Span
	positional bool
}

func (b *binder) need(c *column, at syntax.Span) { b.needs = append(b.needs, need{c.v, at, false}) }

// needAll is for columns that count by their position, whatever their names.
func (b *binder) needAll(columns []*column, at syntax.Span) {
	for _, c := range columns {
		b.needs = append(b.needs, need{c.v, at, true})
	}
}

// choose makes a column that is one of several candidates, nobody knows which.
func (b *binder) choose(candidates []*column, why *doubt) *column {
	chosen := &column{label: candidates[0].label, v: &vertex{copied: true, doubt: why}}
	var all digest
	for _, c := range candidates {
		chosen.v.guess(c.v)
		all = all.then(c.digest)
	}
	chosen.traits = computed(all)
	if b.nameNotes != nil {
		chosen.referent = &referent{choice: chosen.v, candidates: candidates}
	}
	b.choices = append(b.choices, chosen.v)
	// Any clause may narrow it.
	b.variant.noteUnfit()
	return chosen
}

// copiedLeaves calls visit for each leaf that v is an unnamed copy of, and each
// doubt on the way. Within one walk, no vertex is visited twice.
func (b *binder) copiedLeaves(v *vertex, guesses, guessed bool, visit func(v *vertex, guess bool)) {
	if !b.walker.first(v) {
		return
	}
	if v.node != "" || guesses && v.copied && v.doubt != nil {
		visit(v, guessed)
	}
	if !v.copied {
		return
	}
	b.walker.metDoubt = b.walker.metDoubt || v.doubt != nil
	for _, l := range v.links {
		b.walker.metDoubt = b.walker.metDoubt || l.guess
		if l.usage.isDirect() && (guesses || !l.guess) {
			b.copiedLeaves(l.from, guesses, guessed || l.guess, visit)
		}
	}
}

// narrowChoices drops the candidates that the rest of the statement rules out:
// a name that one table certainly has would be ambiguous if another had it too.
func (b *binder) narrowChoices() {
	if len(b.choices) == 0 {
		return
	}
	b.walker.begin()
	for _, n := range b.needs {
		b.copiedLeaves(n.v, false, false, func(leaf *vertex, _ bool) { leaf.confirmed = true })
	}
	for _, choice := range b.choices {
		certain := slices.DeleteFunc(slices.Clone(choice.links), func(candidate link) bool {
			confirmed := false
			b.walker.begin()
			b.copiedLeaves(candidate.from, false, false, func(leaf *vertex, _ bool) { confirmed = confirmed || leaf.confirmed })
			return !confirmed
		})
		if choice.nested && len(certain) > 0 {
			if certain = certain[:1]; certain[0].from != choice.links[0].from {
				continue
			}
		}
		if len(certain) == 1 {
			certain[0].guess = false
			choice.links, choice.doubt = certain, nil
		}
	}
	b.choices = nil
}

// leafNeed is the need of a parent's column, and its place among those found.
type leafNeed struct {
	need
	guess bool
	order int
}

// reads gives the parents' columns that the statement needs, each by its firmest need.
func (b *binder) reads() []lineage.Read {
	reads := b.walker.reads[:0]
	listing := b.walker.begin()
	b.walker.metDoubt = false
	passes := []struct{ positional, guesses bool }{{false, false}, {true, false}, {false, true}, {true, true}}
	for _, pass := range passes {
		if pass.guesses && !b.walker.metDoubt {
			break
		}
		b.walker.begin()
		for _, n := range b.needs {
			if n.positional != pass.positional {
				continue
			}
			b.copiedLeaves(n.v, pass.guesses, false, func(v *vertex, guess bool) {
				switch {
				case v.node == "":
					b.raise(v.doubt)
				case v.listedBy != listing:
					v.listedBy = listing
					reads = append(reads, leafNeed{need{v, n.at, n.positional}, guess, len(reads)})
				}
			})
		}
	}
	slices.SortFunc(reads, func(x, y leafNeed) int { return cmp.Or(compareLeaves(x.v, y.v), x.order-y.order) })
	listed := slices.Grow([]lineage.Read(nil), len(reads))
	for _, n := range reads {
		listed = append(listed, lineage.Read{Node: n.v.node, Column: n.v.name, Guess: n.guess, Positional: n.positional, Place: b.place(n.at)})
	}
	clear(reads)
	b.walker.reads = reads
	return lineage.SortReads(listed)
}
