package jsonreport

import (
	"bytes"
	"testing"
)

func TestAByteThatNeedsEscapingIsSeenAnywhereInAText(t *testing.T) {
	for size := 1; size <= 25; size++ {
		for at := range size {
			for c := range 256 {
				text := bytes.Repeat([]byte("a"), size)
				text[at] = byte(c)
				if want := c >= ' ' && c <= '~' && c != '"' && c != '\\'; isPlain(string(text)) != want {
					t.Fatalf("whether %q is plain is %v", text, !want)
				}
			}
		}
	}
}
