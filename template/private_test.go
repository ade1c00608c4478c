package template

import (
	"slices"
	"strings"
	"testing"
)

const privateMacros = `
{% macro quoted(v) %}'{{ v }}'{% endmacro %}
{% macro same(v) %}{{ return(v) }}{% endmacro %}
{% macro wrap() %}({{ caller() }}){% endmacro %}`

// privateGlobals has word, pair, one and n, as plain values or as Private ones.
func privateGlobals(t *testing.T, hide func(v Value, label string) Value) *Dict {
	t.Helper()
	shout := Func(func(_ *State, args Args) (Value, error) { return args.Positional[0].(string) + "!", nil })
	box := Func(func(_ *State, args Args) (Value, error) { return &cycler{items: slices.Clone(args.Positional)}, nil })
	return library(t, privateMacros, "shout", shout, "box", box, "word", hide("Zebra", "${W}"), "pair", hide("zig,zag", "${P}"),
		"one", hide("1", "${ONE}"), "n", hide(int64(3), "${N}"))
}

func TestPrivateValuesActAsPlainOnesAndAreNeverShown(t *testing.T) {
	for source, want := range map[string]string{
		"a {{ word }} b":                                                                 "a ${W} b",
		"select 1, {{ one }}, {{ 1 }}, '1'":                                              "select 1, ${ONE}, 1, '1'",
		"{{ 'a=' ~ word ~ ';' ~ n }} {{ 'b=' + word + '1' }}":                            "a=${W};${N} b=${W}1",
		"{{ word ~ pair }} {{ word + pair }}":                                            "${W}${P} ${W}${P}",
		"{{ word | upper }} {{ word.lower() }} {{ word[1:3] }}":                          "${W} ${W} ${W}",
		"{{ word[0] }} {{ word | reverse }} {{ word | length }}":                         "${W} ${W} ${W}",
		"{{ ('key ' ~ word ~ ' end') | upper }}":                                         "KEY ${W} END",
		"{{ ('  key ' ~ word ~ ' ') | trim | replace('y', 'g') }}":                       "keg ${W}",
		"{{ word.replace('e', 'o') }} {{ 'a # b' | replace('#', word) }}":                "${W} a ${W} b",
		"{% for p in pair.split(',') %}<{{ p }}>{% endfor %}":                            "<${P}><${P}>",
		"{% for p in ('a ' ~ word).split() %}<{{ p }}>{% endfor %}":                      "<a><${W}>",
		"{% for c in one ~ n %}<{{ c }}>{% endfor %}":                                    "<${ONE}${N}><${ONE}${N}>",
		"{% set a, b = pair.split(',') %}{{ b }}":                                        "${P}",
		"{{ 'x=%s, y=%s' % (word, 2) }} {{ '{}-{k}'.format(1, k=word) }}":                "x=${W}, y=2 1-${W}",
		"{{ ['a', word, n] | join('/') }} {{ '-'.join(['a', word]) }}":                   "a/${W}/${N} a-${W}",
		"{{ ['a', 'b'] | join(one) }}":                                                   "a${ONE}b",
		"{{ ['a', word] }} {{ {'k': word} | tojson }} {{ {pair: 1} }}":                   `['a', '${W}'] {"k": "${W}"} {'${P}': 1}`,
		"{{ ['b', word, 'a'] | sort | map('upper') | join(' ') }}":                       "A B ${W}",
		"{{ ['b', word] | select('eq', 'Zebra') | first }}":                              "${W}",
		"{{ [{'a': word}] | join(attribute='a') }} {{ [word, 'a'] | last }}":             "${W} a",
		"{% set l = [] %}{% do l.append(word) %}{{ l[0] }} {{ (l * n) | length }}":       "${W} 3",
		"{% set ns = namespace(v=word) %}{{ ns.v }} {{ ns }}":                            "${W} <Namespace {'v': '${W}'}>",
		"{{ one | int + 1 }} {{ -n }} {{ n / 2 }} {{ '%03d' % n }}":                      "${ONE} ${N} ${N} ${N}",
		"{% for i in range(n) %}{{ i }}{% endfor %} {{ range(n, 4) | first }}":           "012 ${N}",
		"{{ quoted(word) }} {{ same(word) }} {% call wrap() %}a {{ word }}{% endcall %}": "'${W}' ${W} (a ${W})",
		"{% set q %}a {{ word }}\nb{% endset %}{{ q | indent(1) }}":                      "a ${W}\n b",
		"{% filter upper %}a {{ word }}{% endfilter %}":                                  "A ${W}",
		"{{ word | default('x') }} {{ missing | default(word) }} {{ '' or word }}":       "${W} ${W} ${W}",
		"{{ shout('a ' ~ word) }} {{ box(word).current }} {{ box(word).next() }}":        "a ${W}! ${W} ${W}",
		"{{ dict(**{word: 1}) }}":                                                        "{'${W}': 1}",
		"{{ (word ~ ' tail') | urlencode }}":                                             "${W}",

		// What a value only chooses is written in the template.
		"{{ 'y' if word == 'Zebra' }} {{ word in ['Zebra'] }} {{ 'eb' in word }} {{ n > 2 }}":         "y True True True",
		"{{ {'Zebra': 'a'}[word] }} {{ {'Zebra': 'b'}.get(word) }} {{ 'wxyz'[n] }}":                   "a b z",
		"{{ word is string }} {{ n is number }} {{ word.startswith('Z') }} {{ [word] == ['Zebra'] }}": "True True True True",
		"{{ {('Zebra', 1): 'a'}[(word, 1)] }} {{ [word, 'Zebra'] | unique | list | length }}":         "a 1",
	} {
		plain, plainErr := render(source, Options{Globals: privateGlobals(t, func(v Value, _ string) Value { return v })})
		result, err := render(source, Options{Globals: privateGlobals(t, Hide)})
		if shown := result.Masks.Apply(result.Text); err != nil || plainErr != nil || result.Text != plain.Text || shown != want {
			t.Errorf("%s\n got %q (%v), shown as %q\nwant %q (%v), shown as %q", source, result.Text, err, shown, plain.Text, plainErr, want)
		}
	}
}

func TestErrorsDoNotShowPrivateValues(t *testing.T) {
	for source, want := range map[string]string{
		"{{ ['a'].index(word) }}":           "'${W}' is not in the list",
		"{{ {}.pop(word) }}":                "no key '${W}'",
		"{{ 'abc'.index(word) }}":           "'${W}' is not in the string",
		"{{ {}[word].x }}":                  "'${W}' is undefined",
		"{{ ('a' | attr(word)).x }}":        "'${W}' is undefined",
		"{{ n / 0 }}":                       "fails on the value of ${N}",
		"{{ word | as_number }}":            "'${W}' cannot be converted",
		"{{ ('{' ~ word ~ '}').format() }}": "${W}",
		"{{ [1] | map(word) | list }}":      "no filter named '${W}'",
		"{{ [1] | select(word) | list }}":   "no test named '${W}'",
		"{{ quoted(**{word: 1}) }}":         "no argument named '${W}'",
	} {
		parsed, _ := Parse("f", source)
		_, err := parsed.Eval(Options{Globals: privateGlobals(t, Hide)})
		if wantError(t, err, want); err != nil && strings.Contains(err.Error(), "Zebra") {
			t.Errorf("%s: %v", source, err)
		}
	}
}

func TestEvalKeepsAValuePrivate(t *testing.T) {
	for source, want := range map[string]struct {
		value Value
		shown string
	}{
		"{{ word }}":                        {"Zebra", "${W}"},
		"a_{{ word }}":                      {"a_Zebra", "a_${W}"},
		"{{ one | as_number }}":             {int64(1), "${ONE}"},
		"{{ (one == '1') | as_bool }}":      {true, "True"},
		"{{ one | int }}":                   {int64(1), "${ONE}"},
		"{{ ('[' ~ n ~ ']') | as_native }}": {NewList(int64(3)), "['${N}']"},
	} {
		parsed, _ := Parse("f", source)
		result, err := parsed.Eval(Options{Globals: privateGlobals(t, Hide)})
		if err != nil || !Equal(result.Value, want.value) || Shown(result.Value) != want.shown {
			t.Errorf("%s: got %s, shown as %s (%v)", source, Str(result.Value), Shown(result.Value), err)
		}
	}
}
