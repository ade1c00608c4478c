package template

import (
	"errors"
	"strings"
	"testing"
)

func addSeeds(f *testing.F) {
	for _, c := range semanticsCases(f) {
		f.Add(c.Template)
	}
	for _, c := range unknownCases {
		f.Add(c.source)
	}
}

func checkError(t *testing.T, err error, source string) {
	t.Helper()
	if err == nil {
		return
	}
	located, ok := errors.AsType[*Error](err)
	if !ok || !(Range{0, len(source)}).Holds(located.Range) || located.End < located.Start || strings.HasPrefix(err.Error(), "internal error") {
		t.Fatalf("bad error %#v: %v", err, err)
	}
}

func FuzzParse(f *testing.F) {
	addSeeds(f)
	f.Add("{% test t(model) %}{{ '{% endtest %}{% snapshot s -%} x {%- endsnapshot %}{% docs d %}{# #}{% enddocs %}")
	f.Fuzz(func(t *testing.T, source string) {
		_, err := Parse("f", source)
		checkError(t, err, source)
		blocks, errs := ParseBlocks("f", source)
		docs, docsErrs := ParseDocs("f", source)
		for _, err := range append(errs, docsErrs...) {
			checkError(t, err, source)
		}
		for _, b := range append(blocks, docs...) {
			if b.Start >= b.BodyStart || b.BodyStart > b.BodyEnd || b.BodyEnd >= b.End || b.End > len(source) {
				t.Fatalf("block %s has the offsets %d %d %d %d", b.Name, b.Start, b.BodyStart, b.BodyEnd, b.End)
			}
			_, err := b.Template()
			checkError(t, err, source)
			if _, _, err := b.Macro(nil).definition(); err != nil {
				checkError(t, err, source)
			}
		}
	})
}

func FuzzRender(f *testing.F) {
	addSeeds(f)
	// Most of the budget is spent at the start, so that endless loops end soon.
	head := Func(func(s *State, args Args) (Value, error) {
		if err := s.Spend(MaxSteps - 200_000); err != nil {
			return nil, err
		}
		return s.runTemplate(s.top, nil, Truth(args.Positional[0])), nil
	})
	f.Fuzz(func(t *testing.T, source string) {
		template, err := Parse("f", source)
		if err != nil {
			return
		}
		native := len(source)%2 == 0
		options := unknownOptions()
		options.Lenient = len(source)%3 == 0
		result, err := run(template, options, func(s *State) Value { return s.call(head, Args{Positional: []Value{native}}) })
		checkError(t, err, source)
		for _, span := range result.Map.spans {
			if at := result.Map.Source(Range{int(span.output), len(result.Text)}); !(Range{0, len(source)}).Holds(at) {
				t.Fatalf("output offset %d maps to %v", span.output, at)
			}
		}
	})
}
