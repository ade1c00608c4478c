package resolve

import "unique"

// walker follows links without recursion. Each walk has a number, so that
// vertices need no clearing in between.
type walker struct {
	number uint32
	steps  int
	// metDoubt says that a walk over copies has come past a guess.
	metDoubt bool
	// byField is to a vertex's fields what its reached is to the whole.
	byField map[vertexField]uint32

	// These are kept for their capacity.
	pending []link
	ends    []link
	reads   []leafNeed
}

type vertexField struct {
	of    *vertex
	field unique.Handle[string]
}

const maxKeptFields = 64

func (w *walker) begin() uint32 {
	w.number++
	// A map that one walk made large would cost every later one its size.
	if len(w.byField) > maxKeptFields {
		w.byField = nil
	}
	clear(w.byField)
	return w.number
}

// first reports whether this is the current walk's first visit to v.
func (w *walker) first(v *vertex) bool {
	if v.walk == w.number {
		return false
	}
	v.walk, v.reached = w.number, 0
	return true
}

// isNew reports whether the current walk has not yet reached a vertex in this way.
func (w *walker) isNew(at link) bool {
	bit := uint32(1) << at.usage
	if at.guess {
		bit <<= blocked
	}
	if at.hasField() {
		if w.byField == nil {
			w.byField = map[vertexField]uint32{}
		}
		key := vertexField{at.from, at.field}
		reached := w.byField[key]
		w.byField[key] = reached | bit
		return reached&bit == 0
	}
	w.first(at.from)
	seen := at.from.reached&bit != 0
	at.from.reached |= bit
	return !seen
}

// follow calls visit for every distinct way in which the links lead to a
// vertex, and goes on through that vertex's own links if it returns true.
func (w *walker) follow(links []link, visit func(*vertex, step) bool) {
	w.begin()
	pending := w.pending[:0]
	pending = append(pending, links...)
	for len(pending) > 0 {
		at := pending[len(pending)-1]
		pending[len(pending)-1], pending = link{}, pending[:len(pending)-1]
		w.steps++
		if !w.isNew(at) || !visit(at.from, at.step) {
			continue
		}
		for _, next := range at.from.links {
			if path := at.then(next.step); path.usage != blocked {
				pending = append(pending, link{next.from, path})
			}
		}
	}
	w.pending = pending
}
