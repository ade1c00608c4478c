package syntax

import "strings"

// This file reads a text that is another's but for some conditions, without parsing the rest again.

// conditionPlace is where a SELECT's WHERE clause or a join's ON condition stands. A WHERE that is absent has an empty one.
type conditionPlace struct {
	// of is a *Select or a *Join.
	of Node
	// from and to are the positions of its first token, and of the one after its last.
	from, to int
	// before is where the token before it ends, last where its own last token does, and next is the token after it.
	before, last int32
	next         token
}

// Condition is a WHERE or an ON as another text has it.
type Condition struct {
	// Of is the *Select or the *Join of the first text.
	Of Node
	// Value is nil for a WHERE that the other text lacks. Its spans are in the other text.
	Value Expr
}

// noteCondition notes the place of one that started at a position. It stands for those within it.
func (p *parser) noteCondition(of Node, from int) {
	if p.kept {
		return
	}
	for len(p.conditions) > 0 && p.conditions[len(p.conditions)-1].from >= from {
		p.conditions = p.conditions[:len(p.conditions)-1]
	}
	p.conditions = append(p.conditions, conditionPlace{of, from, p.pos, p.tokens[from-1].end, p.tokens[p.pos-1].end, *p.tok})
}

// ChangedConditions gives the conditions in which another text differs from a borrowed
// script's. It is not ok if the texts may differ in anything else, or if either is not plainly read.
func (s *Script) ChangedConditions(text string) (changed []Condition, ok bool) {
	first := s.parser
	if first == nil || len(text) > maxReread || !first.isPlain(first.text) || !first.isPlain(text) {
		return nil, false
	}
	places := first.conditions
	src := source{text: text, lower: lowerASCII(text), grammar: first.grammar, backslash: first.backslash}
	p := &parser{nodes: first.nodes, source: src, script: &Script{}, variables: wordSet{}}
	// The places that reading the new conditions notes must not overwrite these.
	first.conditions = nil
	p.run(func(p *parser) []Statement {
		p.attempt(func() { changed, ok = p.conditionsUnlike(first, places) })
		return nil
	})
	first.conditions = places
	return changed, ok
}

// isPlain reports whether a text is read in one way, whatever stands elsewhere in it.
func (s *source) isPlain(text string) bool {
	return !s.grammar.EitherQuoting && !s.grammar.KeywordNames && (s.backslash || !strings.Contains(text, `\'`))
}

func (p *parser) conditionsUnlike(first *parser, places []conditionPlace) (changed []Condition, ok bool) {
	at, offset := 0, first.extent.Start
	for _, place := range places {
		if place.from < at || place.from > at && !p.passSame(first.text[offset:place.before], place.from-at) {
			return nil, false
		}
		at, offset = place.to, place.next.start
		start, count := p.pos, place.to-place.from
		written := strings.TrimSpace(first.text[place.before:place.last])
		next := first.text[place.next.start:place.next.end]
		if (count == 0 || p.passSame(written, count)) && p.text[p.tok.start:p.tok.end] == next {
			continue
		}
		p.seek(start)
		condition, readable := p.conditionAt(place)
		if !readable {
			return nil, false
		}
		if p.pos-start != count || count > 0 && p.text[p.tokens[start].start:p.tokens[p.pos-1].end] != written {
			changed = append(changed, condition)
		}
	}
	rest := first.tokenCount - at
	return changed, (rest == 0 || p.passSame(first.text[offset:first.extent.End], rest)) && p.tok.kind == endOfText && len(p.script.Skipped) == 0
}

// passSame passes over some tokens, if they are written just so.
func (p *parser) passSame(written string, count int) bool {
	if p.pos+count >= len(p.tokens) || p.text[p.tok.start:p.tokens[p.pos+count-1].end] != written {
		return false
	}
	p.advance(count)
	return true
}

// conditionAt reads what this text has in a place of the first.
func (p *parser) conditionAt(place conditionPlace) (c Condition, ok bool) {
	c.Of = place.of
	s, isSelect := place.of.(*Select)
	switch {
	case isSelect && place.from == place.to && s.Where != nil:
		// Its WHERE stands elsewhere.
		return c, false
	case !isSelect || p.accept("where"):
		c.Value = p.condition()
		return c, true
	}
	// With no WHERE before it, another word could be an alias or a join.
	return c, p.tok.kind == endOfText || p.word == ")" || p.atAny("union", "intersect", "except", "having") || p.atAny("group", "order") && p.peek(1) == "by"
}
