package resolve

import (
	"sync"

	"headwater/resolve/internal/slab"
)

// arena is the memory that binding uses most. A query's is used again for the next, and so
// is a statement's unless a variable has taken it over.
type arena struct {
	walker         *walker
	vertices       slab.Of[vertex]
	links          slab.Of[link]
	columns        slab.Of[column]
	columnLists    slab.Of[*column]
	relations      slab.Of[relation]
	selections     slab.Of[selection]
	scopes         slab.Of[scope]
	sources        slab.Of[source]
	fromTrees      slab.Of[fromTree]
	outputs        slab.Of[output]
	listEntries    slab.Of[listEntry]
	references     slab.Of[reference]
	names          slab.Of[label]
	terms          slab.Of[term]
	operands       slab.Of[operand]
	identities     slab.Of[uint64]
	selectedValues slab.Of[selectedValue]
	itemValues     slab.Of[value]
	details        slab.Of[details]
	formulas       slab.Of[formula]
	stack          operandStack
	groupNotes     groupNotes
	// spareNeeds and spareUses are kept for their capacity.
	spareNeeds []need
	spareUses  []reference
}

var arenas = sync.Pool{New: func() any { return &arena{walker: new(walker)} }}

// borrowBinder lends a binder until use returns. Only what it derives may be kept.
func borrowBinder(options *Options, text Text, node string, use func(*binder)) {
	b := newBinder(options, text, node, arenas.Get().(*arena))
	b.needs, b.uses = b.spareNeeds, b.spareUses
	use(b)
	b.reset()
	clear(b.needs)
	// Uses come and go while a query is bound, so some lie past the end.
	const mostKept = 1024
	if cap(b.uses) > mostKept {
		b.uses = nil
	}
	clear(b.uses[:cap(b.uses)])
	b.spareNeeds, b.spareUses = b.needs[:0], b.uses[:0]
	arenas.Put(b.arena)
}

func (a *arena) reset() {
	for _, part := range []interface{ Reset() }{
		&a.vertices, &a.links, &a.columns, &a.columnLists, &a.relations, &a.selections, &a.scopes, &a.sources, &a.fromTrees, &a.outputs,
		&a.listEntries, &a.references, &a.names, &a.terms, &a.operands, &a.identities, &a.selectedValues, &a.itemValues, &a.details, &a.formulas, &a.stack, &a.groupNotes,
	} {
		part.Reset()
	}
}
