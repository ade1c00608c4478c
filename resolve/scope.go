package resolve

import (
	"slices"

	"headwater/lineage"
	"headwater/resolve/syntax"
)

// scope holds the names that an expression can see: those of one SELECT, one
// WITH clause or one lambda, then those of the scopes around it.
type scope struct {
	outer   *scope
	sources []*source
	// nearest is, while an ON is bound, the position of the first source of its own join.
	nearest int
	// shared are the columns that USING and NATURAL make out of two.
	shared []*sharedColumn
	ctes   map[string]*cte
	// locals are a lambda's parameters.
	locals []*column
	// namedValues are ClickHouse's WITH expression AS name, bound wherever they are used.
	namedValues []*syntax.CTE
	// owner is the SELECT or the statement whose clauses are being bound.
	owner *selection
}

// source is one item of a FROM clause.
type source struct {
	*relation
	// name is the alias, or else the parts of the table's name.
	name    []label
	aliased bool
	// referent is what that name stands for.
	referent *referent
	// position is its index among the scope's sources.
	position int
	// salt tells apart two items that draw on the same table.
	salt uint64
	// element is the value that each row of an unnested array is. Its fields are columns too.
	element       *column
	elementFields *relation
	// lastResort marks an element that has a name, whose fields people seldom use bare.
	lastResort bool
	// shadowed are its columns that a sharedColumn stands in for, in lower case.
	shadowed map[string]label
	// hidden marks the side of a semi or anti join that yields no columns.
	hidden bool
	// qualifiedOnly marks a pseudo-table, such as EXCLUDED, that a bare name never means.
	qualifiedOnly bool
	// hiddenName is that of the table behind the alias.
	hiddenName []label
	// anyName marks a placeholder with no alias after it, whose text may hold one.
	anyName bool
	// repeats are the joins that a keyReader has found to repeat its rows.
	repeats []*fanOut
}

// sharedColumn stands for the columns of one name on the two sides of a join.
type sharedColumn struct {
	reference
	// superseded marks one that a later join shares again.
	superseded bool
}

// reference is a column as one scope sees it. It has no source if it is an alias, a local or a choice.
type reference struct {
	*column
	source *source
}

// seen gives the traits of the column as a part of its scope.
func (r reference) seen() traits { return traits{r.digestSeen(), r.identitySeen(), r.typ, r.shape} }

func (r reference) digestSeen() digest {
	if r.source != nil && r.source.salt != 0 {
		return r.digest.thenNumber(r.source.salt)
	}
	return r.digest
}

func (r reference) identitySeen() uint64 {
	if r.source != nil && r.source.salt != 0 {
		return lineage.Mix(r.identity, r.source.salt)
	}
	return r.identity
}

func (a *arena) innerScope(s *scope) *scope { return a.scopes.Put(scope{outer: s, owner: s.owner}) }

func (s *scope) add(src *source) *source {
	src.position = len(s.sources)
	for _, earlier := range s.sources {
		if earlier.bases&src.bases != 0 || earlier.bases|src.bases == 0 {
			src.salt++
		}
	}
	s.sources = append(s.sources, src)
	return src
}

// keepAliases lets the tables of the SELECT that gave r qualify a name here too.
func (s *scope) keepAliases(r *relation) {
	inner, ok := r.grain.(*selection)
	if one, limited := r.grain.(oneRow); limited {
		inner, ok = one.of.(*selection)
	}
	if !ok {
		return
	}
	for _, src := range inner.scope.sources {
		if len(src.name) > 0 && !src.hidden {
			s.sources = append(s.sources, &source{
				relation: src.relation, name: src.name, aliased: src.aliased, referent: src.referent, salt: src.salt,
				position: len(s.sources), qualifiedOnly: true,
			})
		}
	}
}

func (s *scope) holds(src *source) bool {
	return src.position < len(s.sources) && s.sources[src.position] == src
}

func (s *source) answersTo(name label) bool {
	return !s.hidden && !s.qualifiedOnly && !s.isShadowed(name)
}

func (s *source) isShadowed(name label) bool {
	if s.shadowed == nil {
		return false
	}
	shared, found := s.shadowed[name.Lower]
	return found && shared.Matches(name)
}

// isNamed reports whether a qualifier means this source. Either may have more parts than the other.
func (s *source) isNamed(qualifier []label) bool {
	if len(s.name) == 0 || s.aliased && len(qualifier) > 1 {
		return false
	}
	for i := 1; i <= min(len(s.name), len(qualifier)); i++ {
		if !s.name[len(s.name)-i].Matches(qualifier[len(qualifier)-i]) {
			return false
		}
	}
	return true
}

func (s *source) title() string {
	switch {
	case s == nil:
		return "a struct"
	case len(s.name) > 0:
		return s.name[len(s.name)-1].Text
	case s.element != nil:
		return "the unnested array"
	}
	return "the subquery"
}

// named finds the source that the front of a dotted name means, and how many parts that takes.
func (s *scope) named(parts []label) (*source, int) {
	const longestQualifier = 4
	for _, exact := range []bool{true, false} {
		for n := min(len(parts), longestQualifier); n > 0; n-- {
			for _, src := range s.sources {
				if !src.hidden && (n <= len(src.name)) == exact && src.isNamed(parts[:n]) {
					return src, n
				}
			}
		}
	}
	return nil, 0
}

// namesakeWith decides which of several sources with one name is meant, as
// some dialects allow: the one that has the column.
func (s *scope) namesakeWith(first *source, qualifier []label, name label) *source {
	for _, src := range s.sources[first.position+1:] {
		if !src.hidden && len(src.name) == len(first.name) && src.isNamed(qualifier) {
			if c, _ := first.find(name); c != nil {
				return first
			}
			if c, _ := src.find(name); c != nil {
				return src
			}
		}
	}
	return first
}

func (s *scope) local(name label) *column {
	for _, c := range s.locals {
		if c.Matches(name) {
			return c
		}
	}
	return nil
}

// listed finds the columns of this name that some of the scope's sources are known to have.
func (s *scope) listed(sources []*source, name label) (found, rival reference) {
	consider := func(r reference) {
		switch {
		case r.column == nil:
		case found.column == nil:
			found = r
		default:
			rival = r
		}
	}
	for _, shared := range s.shared {
		if !shared.superseded && shared.Matches(name) && slices.Contains(sources, shared.source) {
			consider(shared.reference)
		}
	}
	for _, src := range sources {
		if !src.answersTo(name) {
			continue
		}
		c, twin := src.find(name)
		if c == nil && src.element != nil {
			c, twin = src.fields().find(name)
		}
		consider(reference{c, src})
		consider(reference{twin, src})
	}
	return found, rival
}

// openCandidates gives the column of this name from each open source that may have one.
func openCandidates(sources []*source, name label, at syntax.Span, lastResort bool) []reference {
	var candidates []reference
	for _, src := range sources {
		if !src.answersTo(name) || src.lastResort != lastResort {
			continue
		}
		c := src.infer(name, at)
		if c == nil && src.element != nil {
			c = src.fields().infer(name, at)
		}
		if c != nil {
			candidates = append(candidates, reference{c, src})
		}
	}
	return candidates
}

func (s *scope) hasOpenSource() bool {
	return slices.ContainsFunc(s.sources, func(src *source) bool { return src.open != nil })
}

// visibleNames lists what a bare name could have been, for a suggestion.
func (s *scope) visibleNames() []string {
	var names []string
	for ; s != nil; s = s.outer {
		for _, src := range s.sources {
			if !src.qualifiedOnly {
				names = append(names, src.names()...)
			}
		}
	}
	return names
}
