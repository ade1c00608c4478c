package syntax

import (
	"strings"
	"unicode"
)

// This file reads a text that is another's but for some conditions, without reading the rest again.

// conditionPlace is where a SELECT's WHERE clause or a join's ON condition stands.
type conditionPlace struct {
	// of is a *Select or a *Join.
	of Node
	// Span runs from the end of the token before it to that of its own last. It is empty for a WHERE that is absent.
	Span
	// next is the token after it.
	next Span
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
	at := Span{p.tokens[from-1].end, p.tokens[p.pos-1].end}
	for len(p.conditions) > 0 && p.conditions[len(p.conditions)-1].Start >= at.Start {
		p.conditions = p.conditions[:len(p.conditions)-1]
	}
	p.conditions = append(p.conditions, conditionPlace{of, at, Span{p.tok.start, p.tok.end}})
}

// ChangedConditions gives the conditions in which another text differs from a borrowed
// script's. It is not ok if the texts may differ in anything else, or if either is not plainly read.
func (s *Script) ChangedConditions(text string) (changed []Condition, ok bool) {
	first := s.parser
	if first == nil || len(text) > maxReread || !first.isPlain(first.text) || !first.isPlain(text) {
		return nil, false
	}
	// The places that reading the new conditions notes must not overwrite these.
	places := first.conditions
	first.conditions = nil
	defer func() { first.conditions = places }()

	// The texts agree up to these offsets. Both are at the start of a token, or the end of one.
	here, there := leadingSpace(first.text), leadingSpace(text)
	for _, place := range places {
		start := max(int(place.Start), here)
		if start > int(place.next.Start) || !strings.HasPrefix(text[there:], first.text[here:start]) {
			return nil, false
		}
		there += start - here
		if here = int(place.next.Start); place.next.End > place.next.Start && strings.HasPrefix(text[there:], first.text[start:place.next.End]) {
			there += here - start
			continue
		}
		found, readable := first.conditionIn(text, there, place)
		if !readable {
			return nil, false
		}
		if strings.TrimSpace(text[there:found.end]) != strings.TrimSpace(first.text[start:max(start, int(place.End))]) {
			changed = append(changed, Condition{place.of, found.value})
		}
		if there = found.next; place.next.End == place.next.Start && found.endsText {
			return changed, true
		}
	}
	return changed, strings.TrimRightFunc(text[there:], unicode.IsSpace) == strings.TrimRightFunc(first.text[here:], unicode.IsSpace)
}

func leadingSpace(text string) int { return len(text) - len(strings.TrimLeft(text, " \t\n")) }

// isPlain reports whether a text is read in one way, whatever stands elsewhere in it.
func (s *source) isPlain(text string) bool {
	return !s.grammar.EitherQuoting && !s.grammar.KeywordNames && (s.backslash || !strings.Contains(text, `\'`))
}

// foundCondition is what another text has in a condition's place.
type foundCondition struct {
	value Expr
	// end is where it ends, and next where the token after it starts.
	end, next int
	endsText  bool
}

// conditionIn reads what another text has at an offset, in the place of one of this parser's conditions.
func (p *parser) conditionIn(text string, from int, place conditionPlace) (found foundCondition, ok bool) {
	if from < len(text) && isWordByte(text[from]|' ') && isWordByte(text[from-1]|' ') {
		return found, false
	}
	// Only a part of the text is split into tokens, which must hold all that the parser may look ahead to.
	const room, lookAhead = 256, 6
	for size := int(place.End-place.Start) + room; ; size *= 4 {
		part := text[from:min(from+size, len(text))]
		isRest := from+len(part) == len(text)
		src := source{text: part, lower: lowerASCII(part), grammar: p.grammar, backslash: p.backslash}
		reader := &parser{nodes: p.nodes, source: src, base: int32(from), script: &Script{}, variables: wordSet{}}
		reader.run(func(r *parser) []Statement {
			mistake := r.attempt(func() { found.value, ok = r.conditionAt(place) })
			ok = ok && mistake == nil && len(r.script.Skipped) == 0 && (isRest || r.peekToken(lookAhead).kind != endOfText)
			found.end, found.next, found.endsText = from, int(r.start()), r.tok.kind == endOfText
			if r.pos > 0 {
				found.end = int(r.span(0).End)
			}
			return nil
		})
		if ok || isRest {
			return found, ok
		}
	}
}

func (p *parser) conditionAt(place conditionPlace) (value Expr, ok bool) {
	s, isSelect := place.of.(*Select)
	switch {
	case isSelect && place.Start == place.End && s.Where != nil:
		// Its WHERE stands elsewhere.
		return nil, false
	case !isSelect || p.accept("where"):
		return p.condition(), true
	}
	// With no WHERE before it, another word could be an alias or a join.
	return nil, p.tok.kind == endOfText || p.atAny(")", "union", "intersect", "except", "having") || p.atAny("group", "order") && p.peek(1) == "by"
}
