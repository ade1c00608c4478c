package resolve

import (
	"encoding/binary"
	"sort"

	"headwater/lineage"
	"headwater/resolve/internal/slab"
	"headwater/resolve/sqlname"
	"headwater/resolve/syntax"
)

// digest is a hash of what an expression or a set of rows means. Binding needs
// it to tell that two expressions are one value.
type digest struct {
	hash uint64
	// formula says how the hash rests on the parents. It is nil where it does not, or unless Options.Digests is set.
	formula *formula
}

// formula is a parent's column or rows, or else one mixing of two digests.
type formula struct {
	kind        lineage.TermKind
	left, right digest
	input       *vertex
	// memory is where the formulas that build on this one go.
	memory *slab.Of[formula]
	// term is its position in the last export to list it, which exportedIn numbers.
	term, exportedIn uint32
}

func hashText(text string) uint64 {
	hash := uint64(len(text)) + 1
	for ; len(text) >= 8; text = text[8:] {
		hash = lineage.Mix(hash, binary.LittleEndian.Uint64([]byte(text[:8])))
	}
	var rest uint64
	for i := range len(text) {
		rest = rest<<8 | uint64(text[i])
	}
	return lineage.Mix(hash, rest)
}

func word(text string) digest { return digest{hash: hashText(text)} }

func (d digest) then(next digest) digest {
	return digest{lineage.Mix(d.hash, next.hash), mixing(lineage.MixTerm, d, next)}
}

func (d digest) thenText(text string) digest { return d.then(word(text)) }

func (d digest) thenNumber(n uint64) digest { return d.then(digest{hash: n}) }

// and adds a part whose order does not matter.
func (d digest) and(other digest) digest {
	return digest{lineage.MixUnordered(d.hash, other.hash), mixing(lineage.UnorderedTerm, d, other)}
}

// clause adds a clause under its keyword, and nothing where the clause is absent.
func (d digest) clause(keyword string, content digest) digest {
	if content == (digest{}) {
		return d
	}
	return d.thenText(keyword).then(content)
}

func mixing(kind lineage.TermKind, left, right digest) *formula {
	from := left.formula
	if from == nil {
		if from = right.formula; from == nil {
			return nil
		}
	}
	return from.memory.Put(formula{kind: kind, left: left, right: right, memory: from.memory})
}

// leafDigest gives the digest of a parent's column or rows.
func (b *binder) leafDigest(hash uint64, leaf *vertex) digest {
	if !b.Digests {
		return digest{hash: hash}
	}
	return digest{hash, b.formulas.Put(formula{kind: lineage.InputTerm, input: leaf, memory: &b.formulas})}
}

// addDigests gives a derivation its Local digests, and the formula of its Deep ones.
func (b *binder) addDigests(d *lineage.Derivation, out *relation, at syntax.Span) {
	rows := b.withRowOptions(out.rowsDigest, at)
	var stars digest
	if out.open != nil {
		stars = b.starsDigest(out)
	}
	d.RowsDigest.Local, d.StarsDigest.Local = rows.hash, stars.hash

	e := formulaExport{number: b.walker.begin(), constants: map[uint64]uint32{}}
	e.Rows, e.Stars, e.Columns = e.term(rows), e.term(stars), make([]lineage.FormulaColumn, len(out.columns))
	for i, c := range out.columns {
		d.Columns[i].Digest.Local, d.Columns[i].Stored = c.digest.hash, c.Key
		e.Columns[i] = lineage.FormulaColumn{Name: d.Columns[i].Name, Term: e.term(c.digest)}
	}
	d.Formulas = []*lineage.Formula{new(e.Formula)}
}

// formulaExport copies formulas out of the binder's memory.
type formulaExport struct {
	lineage.Formula
	number    uint32
	constants map[uint64]uint32
}

// term gives the position of a digest's term, and lists it if it is new.
func (e *formulaExport) term(d digest) uint32 {
	f := d.formula
	switch {
	case f == nil:
		if _, listed := e.constants[d.hash]; !listed {
			e.constants[d.hash] = e.add(lineage.ConstantTerm, uint32(d.hash>>32), uint32(d.hash))
		}
		return e.constants[d.hash]
	case f.exportedIn == e.number:
		return f.term
	case f.kind == lineage.InputTerm:
		f.term = e.add(f.kind, uint32(len(e.Inputs)), 0)
		e.Inputs = append(e.Inputs, lineage.FormulaInput{ColumnID: lineage.ColumnID{Node: f.input.node, Column: f.input.name}, Local: d.hash})
	default:
		f.term = e.add(f.kind, e.term(f.left), e.term(f.right))
	}
	f.exportedIn = e.number
	return f.term
}

func (e *formulaExport) add(kind lineage.TermKind, left, right uint32) uint32 {
	e.Terms = append(e.Terms, lineage.Term{Kind: kind, Left: left, Right: right})
	return uint32(len(e.Terms) - 1)
}

// starsDigest sums up the columns that an open result does not list, among them those that a star treats apart.
func (b *binder) starsDigest(out *relation) digest {
	var usual digest
	if c := out.infer(sqlname.AnyCase("\x00"), syntax.Span{}); c != nil {
		usual = c.digest
	}
	for _, name := range b.excepted {
		if listed, _ := out.find(name); listed == nil {
			if c := out.infer(name, syntax.Span{}); c != nil {
				usual = usual.and(c.digest)
			}
		}
	}
	return usual
}

// withRowOptions adds a statement's sampling and time travel to the digest of its rows.
func (b *binder) withRowOptions(rows digest, at syntax.Span) digest {
	first := sort.Search(len(b.rowOptions), func(i int) bool { return b.rowOptions[i].End > at.Start })
	for _, option := range b.rowOptions[first:] {
		if option.Start > at.End {
			break
		}
		rows = rows.thenText(option.Text)
	}
	return rows
}
