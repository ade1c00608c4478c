package naming

import (
	"strings"
	"testing"
)

func TestOnlyConstantArgumentsNameANode(t *testing.T) {
	for text, want := range map[string]string{
		`{{ ref('a') }} {{ source("s", "t") }}`: ".a s.t",
		`ref( 'core' , 'a', v=2 )`:              "core.a",
		`"ref(\"a\")" 'ref(''b'')'`:             ".a .b",
		`ref('a', version='x') ref('b',)`:       ".a .b",
		`ref('a' ~ x) ref('core', x) ref(x)`:    "? ? ?",
		`href('a')`:                             "",
	} {
		var got []string
		for call, isConstant := range Nodes(text) {
			if isConstant {
				got = append(got, call.Qualifier+"."+text[call.Start:call.End])
			} else {
				got = append(got, "?")
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}
