package template

import (
	"fmt"
	"strings"
	"sync"
	"testing"
)

// library binds the macros of a file as names, beside others.
func library(t testing.TB, source string, others ...Value) *Dict {
	t.Helper()
	blocks, errs := ParseBlocks("macros.sql", source)
	if errs != nil {
		t.Fatal(errs)
	}
	globals := NewDict(others...)
	for _, block := range blocks {
		globals.Set(block.Name, block.Macro(nil))
	}
	return globals
}

func TestReturn(t *testing.T) {
	globals := library(t, `
		{% macro plain() %}dropped{% for i in [1, 2] %}{% set s %}{{ return([i]) }}{% endset %}{% endfor %}{% endmacro %}
		{% macro inner(a) %}{{ 'x' ~ (return(a) if a else 'y') }}{% endmacro %}
		{% macro runs() %}a{{ caller() }}b{% endmacro %}
		{% macro nothing() %}{% do return(none) %}{% endmacro %}`)
	for source, want := range map[string]string{
		"{{ plain() + [2] }}":                            "[1, 2]",
		"{{ inner(5) + 1 }} {{ inner(0) }}":              "6 xy",
		"{{ nothing() is none }}":                        "True",
		"{% call runs() %}{{ return(7) }}{% endcall %}.": "7.",
	} {
		if result, err := render(source, Options{Globals: globals}); err != nil || result.Text != want {
			t.Errorf("%s: got %q, %v, want %q", source, result.Text, err, want)
		}
	}
	_, err := render("{{ return(1) }}", Options{})
	wantError(t, err, "outside a macro")
}

func TestBlocks(t *testing.T) {
	const source = `stray {{ text {% endif %} {# {% macro hidden() %} #}
		{% macro broken() %}{{ 'unclosed }}{% endmacro %}
		{% macro good(a='%}') %}{% raw %}{% endmacro %}{% endraw %}{% endmacro %}
		{% macro endless() %}
		{% data_test positive(model) %}{{ model }}{% enddata_test %}
		{% materialization copy, adapter='x' %}{% endmaterialization %}
		{% snapshot orders -%} select {{ 1 }} {%- endsnapshot %}
		{% docs page %}Text{% enddocs %}`
	blocks, errs := ParseBlocks("macros.sql", source)
	var listed []string
	for _, b := range blocks {
		listed = append(listed, b.Kind+" "+b.Name)
	}
	if got := strings.Join(listed, ", "); got != "macro broken, macro good, test positive, materialization copy, snapshot orders" {
		t.Fatalf("got %s", got)
	}
	if len(errs) != 1 {
		t.Fatalf("got the errors %v", errs)
	}
	wantError(t, errs[0], "never closed by {% endmacro %}")
	if docs, errs := ParseDocs("page.md", source); len(docs) != 1 || docs[0].Name != "page" || len(errs) != 0 {
		t.Errorf("got the docs %v, and the errors %v", docs, errs)
	}

	_, err := Call(blocks[0].Macro(nil), Args{}, Options{})
	wantError(t, err, "string is never closed (in macro broken)")
	if result, err := Call(blocks[1].Macro(nil), Args{}, Options{}); err != nil || result.Value != "{% endmacro %}" {
		t.Errorf("got %v, %v", result.Value, err)
	}
	body, _ := blocks[4].Template()
	if result, _ := body.Render(Options{}); result.Text != "select 1" || result.Map.Source(Range{0, 6}) != first(source, "select") {
		t.Errorf("got %q from %v", result.Text, result.Map.Source(Range{0, 6}))
	}
}

func TestMacroUsesItsOwnGlobals(t *testing.T) {
	blocks, _ := ParseBlocks("f", "{% macro m() %}{{ v }}{% endmacro %}")
	globals := NewDict("v", "caller's", "bound", blocks[0].Macro(NewDict("v", "own")), "free", blocks[0].Macro(nil))
	if result, _ := render("{% set v = 'local' %}{{ bound() }} {{ free() }}", Options{Globals: globals}); result.Text != "own caller's" {
		t.Errorf("got %q", result.Text)
	}
}

func TestEval(t *testing.T) {
	for source, want := range map[string]string{
		"{{ [1, none] }}":                         "[1, None]",
		"{{ 1 }}{{ 2 }}":                          "'12'",
		"{{ '12' }}":                              "'12'",
		"{{ missing }}":                           "''",
		"{{ '12' | as_number }}":                  "12",
		"{{ 'false' | as_bool }}":                 "False",
		"{% if 1 %}{{ 1 == 1 }}{% endif %}":       "True",
		"{{ 1 | as_text }}":                       "'1'",
		`{{ "{'a': [-1.5, True]}" | as_native }}`: "{'a': [-1.5, True]}",
		"{{ 'range(2)' | as_native }}":            "'range(2)'",
		"{{ x | as_bool }}":                       "__hw_unknown_0__",
		"{{ 'maybe' | as_bool }}":                 "'maybe' cannot be converted to bool",
		"{{ 'true' == 'true' | as_bool }}":        "True",
		"{{ (0 == 1) | as_bool if true else 1 }}": "False",
		"{{ 'a' == 'a' | as_bool }}":              "True",
	} {
		template, _ := Parse("f", source)
		result, err := template.Eval(unknownOptions())
		got := Repr(result.Value)
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", source, got, want)
		}
	}
}

type record struct{ *Dict }

func (r record) Attr(name string) (Value, bool) { return "attribute", name == "kind" }

func TestOptions(t *testing.T) {
	twice := Func(func(s *State, args Args) (Value, error) { return s.Operate("*", args.Positional[0], int64(2)) })
	attempt := Func(func(s *State, args Args) (Value, error) {
		inner, _ := Parse("inner", Str(args.Positional[0]))
		text, err := s.Render(inner, nil)
		if err != nil {
			text = "failed: " + err.Error()
		}
		return text, nil
	})
	globals := NewDict("r", record{NewDict("a", int64(1))}, "attempt", attempt, "set", NewSet("a", "b"),
		"crash", Func(func(*State, Args) (Value, error) { panic("oops") }))
	report := func(_ *State, name string, use Use) Value { return fmt.Sprintf("<%s %d>", name, use) }
	for _, c := range []struct {
		options      Options
		source, want string
	}{
		{Options{Lenient: true}, "[{{ a.b[1].c(2).d }}]", "[]"},
		{Options{OnUndefined: report}, "{{ a() }}{{ a.b() }}{{ r.b() }}{{ a }}{{ a|upper }}{{ r.b }}", "<a 0><a.b 0><r.b 0><a 1><A 1>"},
		{Options{Filters: map[string]Func{"twice": twice}, Tests: map[string]Func{"big": twice}}, "{{ [0, 2]|select('big')|map('twice')|list }}", "[4]"},
		{Options{}, "{{ r.kind }} {{ r.a }} {{ r.get('b', 2) }} {{ r is mapping }} {{ dict(r) }}", "attribute 1 2 True {'a': 1}"},
		{Options{}, "{{ set.union('c') - set }} {{ set.intersection('b') < set }} {{ set.symmetric_difference('bc') }}", "{'c'} True {'a', 'c'}"},
		{Options{}, "<{{ attempt('{{ r.a }}') }} {{ attempt('lost {{ 1 / 0 }}') }}>", "<1 failed: division by zero>"},
		{Options{}, "{{ 'a' | as_bool }} {{ [] | is_list }}", "a True"},
		{Options{}, "{{ crash() }}", "internal error: oops"},
	} {
		c.options.Globals = globals
		result, err := render(c.source, c.options)
		if err != nil {
			result.Text = err.Error()
		}
		if result.Text != c.want {
			t.Errorf("%s: got %q, want %q", c.source, result.Text, c.want)
		}
	}
}

func TestDeepCopyKeepsShapeAndSharesNothing(t *testing.T) {
	inner := NewList("a")
	original := NewDict("one", inner, "two", Tuple{inner})
	original.Set("self", original)
	copied := DeepCopy(original).(*Dict)
	copied.Get("one").(*List).Items[0] = "b"
	if got := Repr(copied); got != "{'one': ['b'], 'two': (['b'],), 'self': {...}}" || inner.Items[0] != "a" {
		t.Errorf("got %s, and the original holds %s", got, Repr(inner))
	}
}

func TestConcurrentRenders(t *testing.T) {
	globals := library(t, "{% macro list(n) %}{% for i in range(n) %}{{ i }}{% endfor %}{% endmacro %}")
	template, _ := Parse("f", "{% set l = [] %}{% do l.append(list(3)) %}{{ l }}")
	var renders sync.WaitGroup
	for range 8 {
		renders.Go(func() {
			if result, err := template.Render(Options{Globals: globals}); err != nil || result.Text != "['012']" {
				t.Errorf("got %q, %v", result.Text, err)
			}
		})
	}
	renders.Wait()
}
