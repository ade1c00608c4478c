// Package watch says which files have changed on disk.
package watch

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"

	"headwater/project/files"
)

// Folders say where to look for changes, by absolute paths. Folders are watched rather
// than files, because many editors save a file by putting a new one in its place.
type Folders struct {
	// Trees are watched with all that is under them, and Flat without.
	Trees, Flat []string
}

// quietSpell is how long the files must be still, so that one save or checkout costs one scan.
const quietSpell = 40 * time.Millisecond

// busyFolders, at the top of a tree, change often and feed no scan.
var busyFolders = []string{"target", "logs", "node_modules", "venv"}

// Watcher hears of changes in some folders.
type Watcher struct {
	events *fsnotify.Watcher
	trees  []string
	flat   map[string]bool
}

// New makes a watcher of nothing yet. The caller must Close it.
func New() (*Watcher, error) {
	events, err := fsnotify.NewWatcher()
	return &Watcher{events: events, flat: map[string]bool{}}, err
}

// Close ends the watch.
func (w *Watcher) Close() error { return w.events.Close() }

// Add watches further folders. Grown says that there was a new one, in which earlier changes went unheard.
func (w *Watcher) Add(folders Folders) (grown bool, err error) {
	before := len(w.events.WatchList())
	for _, path := range folders.Flat {
		w.flat[path] = true
	}
	for _, tree := range folders.Trees {
		if !slices.Contains(w.trees, tree) {
			w.trees = append(w.trees, tree)
		}
	}
	err = w.watchAll()
	return len(w.events.WatchList()) > before, err
}

func (w *Watcher) watchAll() error {
	for path := range w.flat {
		if err := w.watchNearest(path); err != nil {
			return err
		}
	}
	for _, tree := range w.trees {
		// The folder above tells of a tree that is deleted and made again.
		if err := errors.Join(w.watchNearest(filepath.Dir(tree)), w.watchTree(tree)); err != nil {
			return err
		}
	}
	return nil
}

// watchNearest watches a folder or, while there is none, the nearest above it, which will tell of its making.
func (w *Watcher) watchNearest(path string) error {
	if above := filepath.Dir(path); above != path && !exists(path) {
		// It may have been made before that watch began.
		if err := w.watchNearest(above); err != nil || !exists(path) {
			return err
		}
	}
	return w.watchFolder(path)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

func (w *Watcher) watchFolder(path string) error {
	if err := w.events.Add(path); err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission) {
		return fmt.Errorf("cannot watch %s: %w", path, err)
	}
	return nil
}

// forget ends the watches under a folder that has moved, as they would follow it and keep their old names.
func (w *Watcher) forget(folder string) {
	for _, path := range w.events.WatchList() {
		if files.Within(folder, path) {
			// It fails only if the watch has ended already.
			_ = w.events.Remove(path)
		}
	}
}

// holdsFolders reports whether a path is one of the folders that were asked for, or lies above one.
func (w *Watcher) holdsFolders(path string) bool {
	within := func(folder string) bool { return files.Within(path, folder) }
	return slices.ContainsFunc(w.trees, within) || slices.ContainsFunc(slices.Collect(maps.Keys(w.flat)), within)
}

// watchTree watches each folder before it lists it, so that one made meanwhile is either listed or heard of.
func (w *Watcher) watchTree(tree string) error {
	// The slash makes the walk enter a tree that is a link. A folder that cannot be read is the scan's to report.
	return filepath.WalkDir(tree+string(filepath.Separator), func(path string, entry fs.DirEntry, _ error) error {
		if entry == nil || !entry.IsDir() {
			return nil
		}
		if path = filepath.Clean(path); !w.matters(path) {
			return fs.SkipDir
		}
		return w.watchFolder(path)
	})
}

// matters leaves out what lies beside the trees, and the files that editors and other tools keep for themselves.
func (w *Watcher) matters(path string) bool {
	if w.flat[path] || slices.Contains(w.trees, path) {
		return true
	}
	folder, name := filepath.Dir(path), filepath.Base(path)
	if strings.HasPrefix(name, ".") && name != ".dbtignore" || strings.HasSuffix(name, "~") ||
		slices.Contains(w.trees, folder) && slices.Contains(busyFolders, name) {
		return false
	}
	return w.flat[folder] || w.inTree(path)
}

func (w *Watcher) inTree(path string) bool {
	return slices.ContainsFunc(w.trees, func(tree string) bool { return files.Within(tree, path) })
}

// Await waits for a change and the quiet after it, and gives the paths that
// changed, or none if those are not known. It is not ok once ctx ends.
func (w *Watcher) Await(ctx context.Context) (paths []string, ok bool) {
	var quiet <-chan time.Time
	changed, lost := map[string]bool{}, false
	for {
		select {
		case event := <-w.events.Events:
			uprooted := event.Has(fsnotify.Create|fsnotify.Remove|fsnotify.Rename) && w.holdsFolders(event.Name)
			if event.Op == fsnotify.Chmod || !uprooted && !w.matters(event.Name) {
				continue
			}
			if event.Has(fsnotify.Rename) {
				w.forget(event.Name)
			}
			if event.Has(fsnotify.Create) && w.inTree(event.Name) {
				// A new folder is watched at once, or what is saved in it during the scan would be missed.
				// If that fails, so will the watch after the scan, which reports it.
				_ = w.watchTree(event.Name)
			}
			changed[event.Name], lost, quiet = true, lost || uprooted, time.After(quietSpell)
		case <-w.events.Errors:
			lost, quiet = true, time.After(quietSpell)
		case <-quiet:
			if lost {
				_ = w.watchAll()
				return nil, true
			}
			return slices.Collect(maps.Keys(changed)), true
		case <-ctx.Done():
			return nil, false
		}
	}
}
