package yamlvalue

import (
	"strings"
	"testing"

	"headwater/template"
)

func TestOddCharacters(t *testing.T) {
	for source, want := range map[string]string{
		"# f\xfcr\nname: a # \xe4":                  "{'name': 'a'}",
		"description: f\xfcr\nmeta: {a: [\xe4]}":    "{'description': 'f\ufffdr', 'meta': {'a': ['\ufffd']}}",
		"description: “a”\nvalues: [‘b’]":           "{'description': '“a”', 'values': ['‘b’']}",
		"name: '“a”'\nowner: {name: “Ann”}":         "{'name': '“a”', 'owner': {'name': '“Ann”'}}",
		"a: 1\nname: st\xfcck":                      "line 2: the text is not UTF-8: it has the byte 0xFC",
		"# \xe4\ndescription: \xe4\ngr\xf6\xdfe: 1": "line 3: the text is not UTF-8: it has the byte 0xF6",
		"a\x00:\x00 \x001\x00\n\x00":                "line 1: the text is not UTF-8: it has the byte 0x00",
		"a: 1\nb: [\x93c":                           "line 2: the text is not UTF-8: it has the byte 0x93",
		"a: 1\nname: “orders”":                      "line 2: “ is a curly quote",
		"a: {+schema: ‘raw’}":                       "line 1: ‘ is a curly quote",
		"“a”: 1":                                    "line 1: “ is a curly quote",
	} {
		document, err := Parse(source)
		if err != nil && !strings.HasPrefix(err.Error(), want) || err == nil && template.Repr(document.Value) != want {
			t.Errorf("%q: got %+v, %v; want %s", source, document, err, want)
		}
	}
}
