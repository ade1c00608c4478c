package yamledit

import (
	"errors"
	"strings"
	"testing"
	"unicode/utf8"

	"headwater/template"
	"headwater/template/yamlvalue"
)

// describeAndAdd describes the first column, and adds another.
func describeAndAdd(source, description string) (string, error) {
	d, err := Parse(source)
	if err != nil {
		return "", err
	}
	var edits []Edit
	if columns := Items(Get(d.Root, "columns")); len(columns) > 0 {
		edit, err := d.SetText(columns[0], "description", description, "name")
		if err != nil {
			return "", err
		}
		edits = append(edits, edit)
	}
	edit, err := d.Append(d.Root, "columns", Mapping(Text("name"), Text("z")))
	if err != nil {
		return "", err
	}
	sound, unsound := d.Sound(append(edits, edit))
	if unsound != nil {
		return "", ErrShape
	}
	edited, _ := d.Apply(sound)
	return edited, nil
}

func TestLayouts(t *testing.T) {
	// What stands between « and » is to be inserted.
	for name, marked := range map[string]string{
		"indented":               "columns:\n  - name: a # why\n«    description: D\n»    tests: [unique]\n«  - name: z\n»\n# next\nother: 1\n",
		"not indented":           "columns:\n- name: a\n«  description: D\n»  tests:\n  - unique\n«- name: z\n»other: 1\n",
		"wide":                   "columns:\n    -   name: a\n«        description: D\n    -   name: z\n»",
		"dash on its own line":   "columns:\n  -\n    name: a\n«    description: D\n  - name: z\n»",
		"spaced":                 "columns:\n  - name: a\n«    description: D\n»\n  # b\n  - name: b\n«\n  - name: z\n»",
		"CRLF and BOM":           "\ufeffcolumns:\r\n  - name: é\r\n«    description: D\r\n  - name: z\r\n»",
		"no final newline":       "columns:\n  - name: a\n«    description: D\n  - name: z\n»  # b\n  - name: b",
		"no newline after name":  "columns:\n«  - name: z\n»  - name: a«\n    description: D»",
		"block scalar":           "columns:\n  - name: a\n«    description: D\n»    note: |\n      x\n\n      # y\n«  - name: z\n»",
		"commented-out lines":    "columns:\n  - name: a\n«    description: D\n»#   off: 1\n    on: 1\n    # off: 2\n«  - name: z\n»",
		"flow":                   "columns: [{name: \"é]\", tests: [a]«, description: D»}, {name: it's}«, {name: z}», # ]\n  ]\n",
		"flow in block":          "columns:\n  - { name: a«, description: D» }\n«  - name: z\n»",
		"empty flow":             "columns: [«{name: z}»]\n",
		"no value":               "columns: # none\n«  - name: z\n»other: 1\n",
		"no key":                 "a:\n- b: 1\n«\ncolumns:\n- name: z\n»...\n",
		"only comments":          "# nothing\n«columns:\n  - name: z\n»",
		"an anchor nobody uses":  "columns:\n  - &a\n    name: a\n«    description: D\n  - name: z\n»",
		"a merged name":          "x: &x {name: a}\ncolumns:\n  - <<: *x\n«    description: D\n  - name: z\n»",
		"the last duplicate":     "columns: []\ncolumns:\n  - name: a\n«    description: D\n  - name: z\n»",
		"a description to fill":  "columns:\n  - name: a\n    description:« D» # later\n«  - name: z\n»",
		"a Unicode line break":   "x: \"a\u2028  b\"\ncolumns:\n  - name: a\n«    description: D\n  - name: z\n»",
		"an address in brackets": "x: [http://e.example/?a]\ncolumns:\n  - name: a\n«    description: D\n  - name: z\n»",
	} {
		var source string
		for i, part := range strings.FieldsFunc("·"+marked, func(r rune) bool { return r == '«' || r == '»' }) {
			if i%2 == 0 {
				source += strings.TrimPrefix(part, "·")
			}
		}
		got, err := describeAndAdd(source, "D")
		if want := strings.NewReplacer("«", "", "»", "").Replace(marked); got != want {
			t.Errorf("%s: got %q, %v\nwant %q", name, got, err, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for source, want := range map[string]error{
		"columns:\n  - &a {name: a}\nx: *a\n":                       ErrShared,
		"x: &a {name: a}\ncolumns:\n  - *a\n":                       ErrShared,
		"columns: &c\n  - name: a\nx: *c\n":                         ErrShared,
		"x: &x {columns: []}\n<<: *x\n":                             ErrShared,
		"columns: null\n":                                           ErrShape,
		"- a\n":                                                     ErrShape,
		"columns:\n  - name: a\n    note: |+\n      kept\n\nx: 1\n": ErrShape,
		"columns:\n  - name: a\n    note: 'low\nline'\n":            ErrShape,
		"\xff\xfec\x00":                                             ErrEncoding,
	} {
		if got, err := describeAndAdd(source, "D"); !errors.Is(err, want) {
			t.Errorf("%q: got %q, %v; want %v", source, got, err, want)
		}
	}
}

func FuzzAnyTextReadsBackAsItself(f *testing.F) {
	for _, seed := range []string{
		"yes", "null", "1.5", "2020-01-01", "a: b", "a #b", `{{ doc("x") }}`, "{{ doc('x') }}", `it's "so"`, "it's", "- a", " a", "a ", "a, b]",
		"one\n", "one\n\n two\n", "one\ntwo", " one\ntwo", "one\n\n", "a\tb", "a\r\nb", "\x1b\x00\u0085\u2028\ufeff", "😀 日本語", `back\slash`, "=", "<<",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if text == "" || !utf8.ValidString(text) {
			return
		}
		for _, source := range []string{
			"columns:\n  - name: a\n", "columns:\r\n  - name: a\r\n       \r\n", "columns: [{name: a}]", "columns:\n- name: a", "columns:\n- description: ''\n",
		} {
			edited, err := describeAndAdd(source, text)
			if err != nil {
				t.Fatalf("%q: %v", source, err)
			}
			doc, err := yamlvalue.Parse(edited)
			if err != nil {
				t.Fatal(err)
			}
			var got template.Value
			for _, column := range doc.Value.(*template.Dict).Get("columns").(*template.List).Items {
				if value := column.(*template.Dict).Get("description"); value != nil {
					got = value
				}
			}
			if got != text {
				t.Errorf("%q reads as %q", edited, got)
			}
		}
	})
}
