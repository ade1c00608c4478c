package files

import (
	"testing"

	"headwater/lineage"
)

func TestAPlaceWithNoColumnStartsWithItsLine(t *testing.T) {
	text := &Text{Text: "one\ntwo\nthree"}
	if got := text.Offset(lineage.Place{Line: 3}); got != len("one\ntwo\n") {
		t.Errorf("the third line starts at %d", got)
	}
}
