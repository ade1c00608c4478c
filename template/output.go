package template

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"headwater/template/internal/syntax"
)

// capture is text that the top-level template produced without printing it, as
// in a set block. Should it be printed later, it keeps its source map.
type capture struct {
	// text is trimmed, and stood at the output offset start.
	text  string
	start int32
	spans []span
}

const (
	// keptCaptures is how many of the latest captures are looked for.
	keptCaptures = 8
	// shortestCapture keeps a word from being traced to a block by chance.
	shortestCapture = 8
)

func (s *State) write(text string) {
	if len(s.out)+len(text) > MaxOutputSize {
		s.fail(errOutputSize)
	}
	s.steps += len(text) / scannedPerStep
	if len(text) > cap(s.out)-len(s.out) {
		s.out = slices.Grow(s.out, len(s.out)+len(text))
	}
	s.out = append(s.out, text...)
}

func (s *State) addSpan(output int, source syntax.Span, literal bool) {
	s.steps += itemCost
	s.spans = append(s.spans, span{int32(output), source, literal})
}

func (s *State) printText(f *frame, text string) {
	if f.file == s.top {
		s.addSpan(len(s.out), f.at, true)
	}
	if s.tracer != nil && text != "" {
		s.traceText(f, text)
	}
	s.write(text)
}

// leftInPlace is what a macro gives instead of its text, when it has left that in the output.
type leftInPlace struct{}

func isLeftInPlace(v Value) bool {
	_, is := v.(leftInPlace)
	return is
}

// print runs a print tag. What a macro prints is most of many texts, so a tag that only calls one does not take that back to print it again.
func (s *State) print(f *frame, tag *syntax.Print) {
	var v Value
	start := len(s.out)
	if call, ok := tag.X.(*syntax.Call); ok {
		v = s.evalCall(f, call, s.tracer == nil && f.native == nil)
	} else {
		v = s.eval(f, tag.X)
	}
	if f.at = tag.Span; !isLeftInPlace(v) {
		s.printValue(f, v)
	} else if f.file == s.top && len(s.out) > start {
		s.addSpan(start, f.at, false)
	}
}

// leaveInPlace is cut for text that is about to be printed, unless the top-level template made some of it.
func (s *State) leaveInPlace(start int) Value {
	if last := len(s.spans) - 1; last >= 0 && int(s.spans[last].output) >= start || len(s.captures) > 0 || len(s.masks) > 0 {
		return s.cut(start)
	}
	s.reserveText(len(s.out) - start)
	s.steps += (len(s.out) - start) / scannedPerStep
	return leftInPlace{}
}

func (s *State) printValue(f *frame, v Value) {
	if u, ok := v.(Undefined); ok {
		v = s.printedUndefined(u)
	}
	text, masks := s.maskedText(v)
	if f.native != nil {
		f.native.printed, f.native.text = v, text
	}
	s.steps += len(masks) * entryCost
	s.masks = s.masks.Append(len(s.out), masks)
	if f.file == s.top && text != "" {
		s.addSpan(len(s.out), f.at, false)
		s.mapCapture(f.at, text)
	}
	if s.tracer != nil {
		s.tracer.printed = s.tracer.appendValue(s.tracer.printed, len(s.out), text, f)
	}
	s.write(text)
}

// mapCapture maps the part of text, about to be printed, that was captured.
func (s *State) mapCapture(tag syntax.Span, text string) {
	for _, c := range slices.Backward(s.captures) {
		s.steps += len(text) / scannedPerStep
		found := strings.Index(text, c.text)
		if found < 0 {
			continue
		}
		start := len(s.out) + found
		for _, old := range c.spans {
			offset, source := int(old.output-c.start), old.source
			if offset < 0 && old.literal {
				source.Pos -= int32(offset)
			}
			if offset < len(c.text) {
				s.addSpan(start+max(offset, 0), source, old.literal)
			}
		}
		s.addSpan(start+len(c.text), tag, false)
		return
	}
}

func (s *State) printedSince(start int) Value {
	return masked(string(s.out[start:]), s.masks.Within(start, len(s.out)))
}

// cut takes back the output from start on, and returns it.
func (s *State) cut(start int) Value {
	s.reserveText(len(s.out) - start)
	printed := s.printedSince(start)
	if s.tracer != nil {
		s.tracer.captured(Str(printed), start)
	}
	spans := s.discard(start)
	if len(spans) == 0 {
		return printed
	}
	text := Str(printed)
	if trimmed := strings.TrimSpace(text); len(trimmed) >= shortestCapture {
		if len(s.captures) == keptCaptures {
			s.captures = slices.Delete(s.captures, 0, 1)
		}
		margin := len(text) - len(strings.TrimLeftFunc(text, unicode.IsSpace))
		s.captures = append(s.captures, capture{trimmed, int32(start + margin), slices.Clone(spans)})
	}
	return printed
}

// discard drops the output from start on, and returns the spans that it had.
func (s *State) discard(start int) []span {
	s.longest = max(s.longest, len(s.out))
	kept := len(s.spans)
	for kept > 0 && int(s.spans[kept-1].output) >= start {
		kept--
	}
	for len(s.masks) > 0 && s.masks[len(s.masks)-1].Start >= start {
		s.masks = s.masks[:len(s.masks)-1]
	}
	if s.tracer != nil {
		s.tracer.discard(start)
	}
	dropped := s.spans[kept:]
	s.out, s.spans = s.out[:start], s.spans[:kept]
	return dropped
}

// str is Shown within the limits. Where a Private can come, use maskedText.
func (s *State) str(v Value) string {
	switch v := v.(type) {
	case string:
		return v
	case Undefined:
		return Str(s.printedUndefined(v))
	case fmt.Stringer, int64:
		return s.paidFor(Shown(v))
	}
	return s.repr(v)
}

// paidFor accounts for text that was built piece by piece.
func (s *State) paidFor(text string) string {
	s.reserveText(len(text))
	s.spend(len(text))
	return text
}

func (s *State) printedUndefined(u Undefined) Value {
	if v := s.askHost(u, Printed); v != nil {
		return v
	}
	return u
}

// textBuilder builds a string within the limits.
type textBuilder struct {
	s *State
	strings.Builder
}

func (b *textBuilder) add(text string) {
	if b.Len()+len(text) > MaxValueSize {
		b.s.fail(errValueSize)
	}
	b.s.spend(1 + len(text)/builtPerStep)
	b.WriteString(text)
}
