package dbt

import (
	"strings"
	"testing"

	"headwater/template"
)

func TestJSONIsReadAndWrittenAsPythonDoes(t *testing.T) {
	for source, want := range map[string]string{
		` {"b": 1, "a": [2.5, 1e2, null, true], "b": {}} `: `{"b": {}, "a": [2.5, 100.0, null, true]}`,
		`"a\"\\\n\u0001é😀 z"`:                              `"a\"\\\n\u0001\u00e9\ud83d\ude00 z"`,
		`-123456789012345678901234567890`:                  `-123456789012345678901234567890`,
	} {
		value, err := FromJSON(source)
		if got, _ := template.ToJSON(value, false); err != nil || got != want {
			t.Errorf("%s gives %s, %v", source, got, err)
		}
	}
	for _, source := range []string{"", "]", "[1,]", "[1}", `{"a"}`, "{1: 2}", "1 2", "[1] x", strings.Repeat("[", 1_000_000)} {
		if value, err := FromJSON(source); err == nil {
			t.Errorf("%.20q is read as %v", source, value)
		}
	}
}
