// Package garbage has the collector run seldom, and while the workers stand still.
//
// A scan keeps much of what it makes, so under Go's defaults it would mark the same results again and
// again. Marking beside the workers also slows each of their writes, and keeps all that they make meanwhile.
package garbage

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// A heap that holds less than smallHeap bytes grows by smallGrowth percent between collections.
	smallHeap, smallGrowth = 30 << 20, 500
	// leastBudget is how far any other may grow, in bytes. A large one gets twice what it holds.
	leastBudget = 290 << 20
	// overhead is about what the runtime needs beside the heap's objects.
	overhead = 60 << 20
	// The heap is measured no more often than this.
	interval = time.Millisecond
)

// The runtime's names for what the last collection left, and for what the heap holds now.
const liveBytes, heapBytes = "/gc/heap/live:bytes", "/memory/classes/heap/objects:bytes"

var (
	paced, stopping atomic.Bool
	// nextLook counts from started.
	nextLook atomic.Int64
	started  = time.Now()

	// pacing is held while a collection is under way, and guards pausing.
	pacing sync.Mutex
	// pausing says that a worker has paused since the last collection.
	pausing bool
)

// CollectRarely takes over the pacing for the whole program, unless the user has a setting.
func CollectRarely() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		paced.Store(true)
		setLimit(struct{}{})
	}
}

func budgetFor(live int64) int64 { return max(leastBudget, 2*live) }

// setLimit tells the runtime its part, now and after each collection.
func setLimit(struct{}) {
	pacing.Lock()
	defer pacing.Unlock()
	live, growth := measure(liveBytes), -1
	if live < smallHeap {
		growth = smallGrowth
	}
	pausing = false
	debug.SetGCPercent(growth)
	debug.SetMemoryLimit(budgetFor(live) + overhead)
	runtime.AddCleanup(new(*int), setLimit, struct{}{})
}

// Pause is called by a worker between two tasks. It collects if the budget is spent, and waits while another does.
func Pause() {
	if !paced.Load() {
		return
	}
	now := int64(time.Since(started))
	if now < nextLook.Load() && !stopping.Load() {
		return
	}
	pacing.Lock()
	defer pacing.Unlock()
	nextLook.Store(now + int64(interval))
	live := measure(liveBytes)
	if !pausing && live >= smallHeap {
		// Go's own pacing starts well below its limit, and would come first.
		pausing = true
		debug.SetMemoryLimit(2*budgetFor(live) - live + overhead)
	}
	if measure(heapBytes) > budgetFor(live) {
		stopping.Store(true)
		runtime.GC()
		stopping.Store(false)
	}
}

func measure(metric string) int64 {
	sample := []metrics.Sample{{Name: metric}}
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64())
}
