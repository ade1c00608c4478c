package yamlvalue

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"headwater/template"
)

// Each want is what PyYAML's safe_load gives, as Python prints it.
var readings = []struct{ source, want string }{
	{"", "None"},
	{"# only a comment\n---\n", "None"},
	{"\ufeffa: 1\r\nb:\r\n  - é\r\n", "{'a': 1, 'b': ['é']}"},
	{"[yes, No, ON, off, y, n, tRUE, 'yes', ~, null, '']", "[True, False, True, False, 'y', 'n', 'tRUE', 'yes', None, None, '']"},
	{"[1_000, -0x1F, 0b11, 017, 09, 0o7, +1, 1:30, 0xffffffffffffffffff]", "[1000, -31, 3, 15, '09', '0o7', 1, 90, 4722366482869645213695]"},
	{"[1.0, 1., .5, 1e3, 1.0e+3, 1.2.3, -.inf, 1:30.5]", "[1.0, 1.0, 0.5, '1e3', 1000.0, '1.2.3', -inf, 90.5]"},
	{"[!!str 1, !!int '2', !!float 3, !!bool 'yes']", "['1', 2, 3.0, True]"},
	{"{a: 1, b: 2, a: 3, on: 4, 5: 6}", "{'a': 3, 'b': 2, True: 4, 5: 6}"},
	{"{url: http://a/b?c=d, 'why?': [no?]}", "{'url': 'http://a/b?c=d', 'why?': ['no?']}"},
	{"a: |\n  1\nb: >-\n  c\n  d\ne:", `{'a': '1\n', 'b': 'c d', 'e': None}`},
	{"- &a {x: 1, y: 1}\n- &b {y: 2, z: 2}\n- {x: 0, <<: [*a, *b]}", "[{'x': 1, 'y': 1}, {'y': 2, 'z': 2}, {'y': 1, 'z': 2, 'x': 0}]"},
	{"- &a {y: 1}\n- &b {y: 2}\n- {<<: *a, <<: *b, '<<': 3}", "[{'y': 1}, {'y': 2}, {'y': 2, '<<': 3}]"},
}

func TestParse(t *testing.T) {
	for _, c := range readings {
		doc, err := Parse(c.source)
		if err != nil {
			t.Errorf("%q: %v", c.source, err)
		} else if got := template.Repr(doc.Value); got != c.want {
			t.Errorf("%q\n got %s\nwant %s", c.source, got, c.want)
		}
	}
}

// chain has levels anchors, each holding the one before width times.
func chain(levels, width int) string {
	source := "- &a0 [x]\n"
	for i := 1; i < levels; i++ {
		source += fmt.Sprintf("- &a%d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), width))
	}
	return source
}

func TestFaults(t *testing.T) {
	for _, c := range []struct{ source, want string }{
		{"a: 1\nb: c: d", "line 2: mapping values are not allowed"},
		{"a:\n\tb: 1", "line 2: this line is indented with a tab"},
		{"a:\n  - b: 1\n  - c: 2\n   d: 3", "line 4: "},
		{"a: [1,\n  2]\nb: [3\nc: 4\nd: 5", "line 3: "},
		{"a: 1\nb: 2\nc: *missing", "line 3: unknown anchor 'missing'"},
		{"a: 1\nb: caf\xe9\n", "line 2: "},
		{"a: 1\nb: {{ var('x') }}", "line 2: a mapping cannot be a key; put quotes"},
		{"a: 1\n---\nb: 2", "line 3: a second YAML document"},
		{"a:\n  <<: 1", "line 2: << needs a mapping"},
		{"a: !env HOME", `line 1: "HOME" cannot be read as !env`},
		{"a: &a\n  b: *a", "line 2: the alias *a is inside its own anchor"},
		{chain(12, 10), "line 7: aliases expand to more than the limit"},
		{"[" + strings.Repeat("1,", MaxSeparators) + "]", "lines, keys and items"},
		{chain(MaxDepth+1, 1), "nested beyond the limit"},
		{strings.Repeat("[", MaxDepth+2) + strings.Repeat("]", MaxDepth+2), "nested beyond the limit"},
	} {
		if _, err := Parse(c.source); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.40q: got error %v, want one with %q", c.source, err, c.want)
		}
	}
}

func TestPositions(t *testing.T) {
	doc, err := Parse("base: &base\n  tag: a\nmodel:\n  <<: *base\n  name: x\n  name: y\n  columns:\n    - id\n    - é\n")
	if err != nil {
		t.Fatal(err)
	}
	model := doc.Value.(*template.Dict).Get("model").(*template.Dict)
	got := fmt.Sprint(
		doc.KeyPosition(model, "name"), doc.ValuePosition(model, "name"), doc.ValuePosition(model, "tag"),
		doc.ItemPosition(model.Get("columns").(*template.List), 1), doc.KeyPosition(model, "missing"),
	)
	if want := "{6 3 7} {6 9 10} {2 8 9} {9 7 8} {0 0 0}"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range readings {
		f.Add(c.source)
	}
	f.Add(chain(4, 3))
	f.Fuzz(func(t *testing.T, source string) {
		doc, err := Parse(source)
		if err == nil {
			template.Repr(template.DeepCopy(doc.Value))
		} else if fault, ok := errors.AsType[*Error](err); !ok || fault.Line < 1 {
			t.Fatalf("bad error %#v", err)
		}
	})
}
