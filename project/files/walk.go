package files

import (
	"io/fs"
	"path/filepath"
	"strings"
)

// Walker lists the files under a folder, in name order. It follows symbolic
// links but enters no folder twice, and passes over hidden names and editors' drafts.
type Walker struct {
	System
	// Enter says whether to list a folder below the first.
	Enter func(folder string) bool
	// File hears of each file, and of its path without links.
	File func(disk, real string)
	// Fail hears of what cannot be listed.
	Fail func(disk string, err error)
}

// Walk lists one folder.
func (w Walker) Walk(folder string) {
	real := w.Real(folder)
	w.walk(folder, real, real, map[string]bool{})
}

func (w Walker) walk(folder, real, top string, seen map[string]bool) {
	seen[real] = true
	entries, err := w.ReadDir(folder)
	if err != nil {
		w.Fail(folder, err)
	}
	for _, entry := range entries {
		if strings.ContainsAny(entry.Name()[:1], ".#~") {
			continue
		}
		disk, mode := filepath.Join(folder, entry.Name()), entry.Type()
		target := disk
		if real != folder {
			target = filepath.Join(real, entry.Name())
		}
		if mode&fs.ModeSymlink != 0 {
			info, err := w.Stat(disk)
			if err != nil {
				// Reading it says what is wrong, if it is a file that matters.
				w.File(disk, target)
				continue
			}
			mode, target = info.Mode(), w.Real(disk)
		}
		switch {
		case mode.IsRegular():
			w.File(disk, target)
		case mode.IsDir() && !seen[target] && !Within(target, top) && w.Enter(disk):
			w.walk(disk, target, top, seen)
		}
	}
}
