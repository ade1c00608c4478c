package jsonreport

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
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

func TestALongListKeepsItsOrderWhereABatchIsWrittenInParts(t *testing.T) {
	items := make([]string, 40)
	for i := range items {
		items[i] = strconv.Itoa(i) + strings.Repeat(".", i%3*flushSize/4)
	}
	var out bytes.Buffer
	e := &encoder{out: &out}
	e.open('{')
	longList(e, "items", items, func(e *encoder, item *string) { e.quote(*item) })
	e.close('}')
	e.flush()
	var read struct{ Items []string }
	if err := json.Unmarshal(out.Bytes(), &read); err != nil || !slices.Equal(read.Items, items) {
		t.Errorf("read back %d other items: %v", len(read.Items), err)
	}
}
