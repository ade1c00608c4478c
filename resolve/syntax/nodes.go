package syntax

import (
	"sync"

	"headwater/resolve/dialect"
	"headwater/resolve/internal/slab"
)

// nodes allocates the commonest parts of a tree.
type nodes struct {
	names     slab.Of[Name]
	literals  slab.Of[Literal]
	ops       slab.Of[Op]
	calls     slab.Of[Call]
	casts     slab.Of[Cast]
	types     slab.Of[Type]
	tuples    slab.Of[Tuple]
	arrays    slab.Of[Array]
	selects   slab.Of[Select]
	queries   slab.Of[Query]
	tables    slab.Of[Table]
	joinNodes slab.Of[Join]
	idents    slab.Of[Ident]
	exprs     slab.Of[Expr]
	rows      slab.Of[[]Expr]
	fields    slab.Of[ColumnDef]
	args      slab.Of[Arg]
	items     slab.Of[SelectItem]
	// openItems holds the items of the select lists that are being read, the innermost last.
	openItems []SelectItem
	// conditions are the places of those read so far in a borrowed tree, in the order of the text.
	conditions []conditionPlace
	// kept says that the tree is its caller's, and not borrowed.
	kept bool
	// used says that it holds a reading of the text already.
	used bool
}

var spareNodes = sync.Pool{New: func() any { return new(nodes) }}

// Borrow is Parse for a caller that is done with the tree when use returns. The
// next text is then parsed into its memory, so only its strings may be kept.
func Borrow(text string, d *dialect.Dialect, use func(*Script)) {
	n := spareNodes.Get().(*nodes)
	use(parse(text, d, n))
	for _, part := range []interface{ Reset() }{
		&n.names, &n.literals, &n.ops, &n.calls, &n.casts, &n.types, &n.tuples, &n.arrays,
		&n.selects, &n.queries, &n.tables, &n.joinNodes, &n.idents, &n.exprs, &n.rows, &n.fields, &n.args, &n.items,
	} {
		part.Reset()
	}
	clear(n.conditions)
	n.openItems, n.conditions, n.used = n.openItems[:0], n.conditions[:0], false
	spareNodes.Put(n)
}
