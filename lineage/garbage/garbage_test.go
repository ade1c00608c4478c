package garbage

import (
	"runtime/debug"
	"testing"
	"time"
)

var kept []byte

func forcedCollections() int64 { return measure("/gc/cycles/forced:gc-cycles") }

func TestAPauseCollectsOnlyOnceTheBudgetIsSpent(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	collects := func() bool {
		time.Sleep(2 * interval)
		before := forcedCollections()
		Pause()
		return forcedCollections() > before
	}
	kept = make([]byte, leastBudget+1)
	kept = nil
	if collects() {
		t.Error("a program that has not asked for it was collected")
	}
	paced.Store(true)
	defer paced.Store(false)
	if !collects() {
		t.Error("a heap over its budget was not collected")
	}
	if collects() {
		t.Error("a heap within its budget was collected")
	}
}
