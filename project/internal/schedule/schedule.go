// Package schedule runs tasks that wait for each other on every core.
package schedule

import (
	"context"
	"runtime"
	"slices"
	"sync"

	"headwater/lineage/garbage"
)

// Schedule runs numbered tasks, each after those that it waits for. What a task
// can see of another never depends on timing.
type Schedule struct {
	mu      sync.Mutex
	changed sync.Cond
	tasks   []task
	ready   []int
	// running counts the tasks under way that are not waiting, and workers the goroutines that are not.
	running, workers, remaining int
	// startWorker adds a goroutine to those that take tasks.
	startWorker func()
}

type task struct {
	parents, children []int
	// unfinished counts the parents that are not done.
	unfinished int
	done       bool
	// cycle is the shortest cycle of parents through the task, and group numbers the tasks on cycles with it.
	cycle []int
	group int
	// awaited is the task that this one stopped for, while wake is set.
	awaited int
	wake    chan bool
	waiters []int
	// refused are the tasks that it cannot await, because they wait for it.
	refused []int
}

// New plans tasks, given the parents of each. Within a cycle, none waits for another.
func New(parents [][]int) *Schedule {
	s := &Schedule{tasks: make([]task, len(parents)), remaining: len(parents)}
	s.changed.L = &s.mu
	edges := func(i int) []int { return parents[i] }
	groups := cyclicGroups(len(parents), edges)
	for i := range s.tasks {
		t := &s.tasks[i]
		if t.group = groups[i]; t.group != 0 {
			t.cycle = shortestCycle(i, edges, groups)
		}
		for _, parent := range parents[i] {
			if t.group == 0 || groups[parent] != t.group {
				t.parents = append(t.parents, parent)
				s.tasks[parent].children = append(s.tasks[parent].children, i)
			}
		}
		if t.unfinished = len(t.parents); t.unfinished == 0 {
			s.ready = append(s.ready, i)
		}
	}
	return s
}

// Cycle lists the start of a cycle of parents that leads from a task back to it, or is nil.
func (s *Schedule) Cycle(i int) []int { return s.tasks[i].cycle }

// Run does every task. Once the context ends, the rest are passed over.
func (s *Schedule) Run(ctx context.Context, do func(task int)) {
	var goroutines sync.WaitGroup
	limit := runtime.GOMAXPROCS(0)
	s.startWorker = func() {
		s.workers++
		goroutines.Go(func() {
			for i, ok := s.take(limit); ok; i, ok = s.take(limit) {
				if ctx.Err() == nil {
					do(i)
				}
				s.finish(i)
				garbage.Pause()
			}
		})
	}
	s.mu.Lock()
	for range limit {
		s.startWorker()
	}
	s.mu.Unlock()
	goroutines.Wait()
}

func (s *Schedule) take(limit int) (i int, ok bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for s.remaining > 0 && s.workers <= limit {
		switch {
		case len(s.ready) > 0:
			i, s.ready = s.ready[0], s.ready[1:]
			s.running++
			return i, true
		case s.running == 0:
			s.refuseCircularWaits()
		default:
			s.changed.Wait()
		}
	}
	s.workers--
	return 0, false
}

func (s *Schedule) finish(i int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	t := &s.tasks[i]
	t.done = true
	s.running--
	s.remaining--
	for _, child := range t.children {
		if s.tasks[child].unfinished--; s.tasks[child].unfinished == 0 {
			s.ready = append(s.ready, child)
		}
	}
	for _, waiter := range t.waiters {
		if w := &s.tasks[waiter]; w.wake != nil && w.awaited == i {
			s.resume(w, true)
		}
	}
	s.changed.Broadcast()
}

func (s *Schedule) resume(t *task, done bool) {
	t.wake <- done
	t.wake = nil
	s.running++
	s.workers++
}

// Await stops a running task until another is done. It gives false if that
// cannot be, because the other waits for it in turn.
func (s *Schedule) Await(i, other int) bool {
	s.mu.Lock()
	t := &s.tasks[i]
	refused := i == other || t.group != 0 && t.group == s.tasks[other].group || slices.Contains(t.refused, other)
	if refused || s.tasks[other].done {
		s.mu.Unlock()
		return !refused
	}
	wake := make(chan bool, 1)
	t.awaited, t.wake = other, wake
	s.tasks[other].waiters = append(s.tasks[other].waiters, i)
	s.running--
	s.workers--
	s.startWorker()
	s.mu.Unlock()
	return <-wake
}

// refuseCircularWaits ends a standstill. Every run comes to the same one, as
// each task has by then gone as far as it can.
func (s *Schedule) refuseCircularWaits() {
	groups := cyclicGroups(len(s.tasks), func(i int) []int {
		switch t := &s.tasks[i]; {
		case t.wake != nil:
			return []int{t.awaited}
		case !t.done:
			return t.parents
		}
		return nil
	})
	for i := range s.tasks {
		if t := &s.tasks[i]; t.wake != nil && groups[i] != 0 {
			t.refused = append(t.refused, t.awaited)
			s.resume(t, false)
		}
	}
}
