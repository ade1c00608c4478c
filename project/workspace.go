package project

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
)

// Workspace follows a project as its files change. Each update analyses again only what depended on
// those, and gives a new snapshot. It is safe for concurrent use.
type Workspace struct {
	options Options
	latest  atomic.Pointer[Snapshot]
	// updating lets one update run at a time.
	updating chan struct{}

	mu      sync.Mutex
	buffers map[string]string
	pending changes
}

// changes are what has happened to the files since a snapshot.
type changes struct {
	paths map[string]bool
	// unknown says that any file may differ.
	unknown bool
}

// NewWorkspace makes a workspace that has read nothing yet. It takes no standard input.
func NewWorkspace(options Options) *Workspace {
	options.Stdin = nil
	// The current folder has no name once it is deleted, though another may be made in its place.
	if dir, err := filepath.Abs(options.Dir); err == nil {
		options.Dir = dir
	}
	return &Workspace{options: options, updating: make(chan struct{}, 1), buffers: map[string]string{}}
}

// Changed notes that the files or folders at these absolute paths were edited, made or deleted.
// With none, it notes that any may have been.
func (w *Workspace) Changed(paths ...string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.pending.add(paths, len(paths) == 0)
}

func (c *changes) add(paths []string, unknown bool) {
	if c.paths == nil {
		c.paths = map[string]bool{}
	}
	for _, path := range paths {
		c.paths[path] = true
	}
	c.unknown = c.unknown || unknown
}

// SetBuffer puts an unsaved text in the place of the file at an absolute path.
func (w *Workspace) SetBuffer(path, text string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.buffers[path] = text
	w.pending.add([]string{path}, false)
}

// CloseBuffer goes back to the file as it is saved.
func (w *Workspace) CloseBuffer(path string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	delete(w.buffers, path)
	w.pending.add([]string{path}, false)
}

// Latest gives the snapshot of the last update that finished, or nil. It never waits.
func (w *Workspace) Latest() *Snapshot { return w.latest.Load() }

// Update gives a snapshot with every change noted so far. If it fails or is
// cancelled, the latest snapshot stays, and the changes wait for the next update.
func (w *Workspace) Update(ctx context.Context) (*Snapshot, error) {
	select {
	case w.updating <- struct{}{}:
		defer func() { <-w.updating }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	w.mu.Lock()
	taken, options := w.pending, w.options
	w.pending, options.Files = changes{}, options.Files.Overlay(w.buffers)
	w.mu.Unlock()

	earlier := w.Latest()
	if earlier != nil && len(taken.paths) == 0 && !taken.unknown {
		return earlier, nil
	}
	paths := slices.Collect(maps.Keys(taken.paths))
	known := paths
	if taken.unknown {
		known = nil
	}
	onlyEdits := earlier != nil && known != nil && earlier.areEdits(options.Files, known)
	snapshot, err := takeSnapshot(ctx, options, &history{earlier: earlier, changed: known, onlyEdits: onlyEdits})
	if err != nil {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.pending.add(paths, taken.unknown)
		return nil, err
	}
	w.latest.Store(snapshot)
	return snapshot, nil
}
