// Package parallel runs independent work on every core.
package parallel

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"

	"headwater/lineage/garbage"
)

// Each calls do for every item, until the context ends.
func Each[T any](ctx context.Context, items []T, do func(T)) {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(items)) {
		workers.Go(func() {
			for i := next.Add(1) - 1; i < int64(len(items)) && ctx.Err() == nil; i = next.Add(1) - 1 {
				do(items[i])
				garbage.Pause()
			}
		})
	}
	workers.Wait()
}
