package baseline

import (
	"path/filepath"
	"slices"
	"strings"

	"headwater/project"
	"headwater/project/files"
	"headwater/project/git"
)

// disk is the files as they are.
var disk files.System

// view is one side's files. The zero value is the disk.
type view struct {
	files files.System
	// tree stands in the place of the folder top, if there is one.
	tree *git.Tree
	top  string
}

func viewOf(top string, tree *git.Tree) view {
	if tree == nil {
		return view{}
	}
	return view{disk.Mount(top, tree), tree, disk.Real(top)}
}

// Close ends the git processes that read the files.
func (v view) Close() {
	if v.tree != nil {
		v.tree.Close()
	}
}

// faults gives the files whose content git lacks, from the top of the repository, and any other fault in reading.
func (v view) faults() (missing []string, err error) {
	if v.tree == nil {
		return nil, nil
	}
	missing, err = v.tree.Faults()
	for i, path := range missing {
		missing[i] = files.Under(v.top, path).Path
	}
	return missing, err
}

// name gives the tree's name for a path that has no links on the way.
func (v view) name(path string) (name string, inTree bool) {
	return files.Under(v.top, path).Path, v.tree != nil && files.Within(v.top, path)
}

// borrow shows a path as the disk has it, or lacks it.
func (v view) borrow(path string) {
	for _, path := range []string{filepath.Join(disk.Real(filepath.Dir(path)), filepath.Base(path)), disk.Real(path)} {
		if name, inTree := v.name(path); inTree {
			v.tree.Borrow(name)
		}
	}
}

// owns reports whether a side has a file of its own at a path, and not just today's.
func (v view) owns(path string) bool {
	if v.tree == nil {
		return v.files.Exists(path)
	}
	name, inTree := v.name(v.files.Real(path))
	return inTree && v.tree.Tracks(name)
}

// prefetch has a partial clone fetch at once all that a scan will read.
func (v view) prefetch(footprint *project.Footprint) {
	if v.tree == nil {
		return
	}
	wanted := make(map[string]bool, len(footprint.Paths))
	for _, path := range footprint.Paths {
		wanted[v.files.Real(path)] = true
	}
	v.tree.Prefetch(func(path string) bool {
		if !slices.Contains(footprint.Extensions, strings.ToLower(filepath.Ext(path))) {
			return false
		}
		for !wanted[path] && filepath.Dir(path) != path {
			path = filepath.Dir(path)
		}
		return wanted[path]
	})
}

// matches gives what a side has at an absolute path or glob.
func (v view) matches(path string) []string {
	if v.files.Exists(path) {
		return []string{path}
	}
	// A folder that exists is no part of the pattern, whatever its name holds.
	folder := filepath.Dir(path)
	for !v.files.IsDir(folder) && filepath.Dir(folder) != folder {
		folder = filepath.Dir(folder)
	}
	// The scan of today's files reports a glob that is not valid.
	matches, _ := v.files.Glob(folder, files.Under(folder, path).Path)
	return matches
}

func (v view) isProject(folder string) bool {
	return v.files.Exists(filepath.Join(folder, files.ProjectFile))
}
