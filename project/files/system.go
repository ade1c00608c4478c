package files

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// System is the files that a scan sees, by their absolute paths. The zero value is the disk.
type System struct {
	// FS has a machine's whole tree, under the names that Name gives.
	FS fs.FS
}

// Name spells an absolute path as a System's FS does: with forward slashes, and none at the start.
func Name(path string) string {
	if name := strings.Trim(filepath.ToSlash(path), "/"); name != "" {
		if strings.HasPrefix(filepath.VolumeName(path), `\\`) {
			return networkShares + name
		}
		return name
	}
	return "."
}

// networkShares is the folder under which Name puts Windows' \\server\share.
const networkShares = "UNC/"

// pathOf undoes Name.
func pathOf(name string) string {
	if filepath.Separator == '/' {
		return filepath.Clean("/" + name)
	}
	if share, ok := strings.CutPrefix(name, networkShares); ok {
		name = "//" + share
	}
	return filepath.Clean(name + "/")
}

func (s System) tree() fs.FS {
	if s.FS == nil {
		return disk{}
	}
	return s.FS
}

// Open opens a file.
func (s System) Open(path string) (fs.File, error) { return s.tree().Open(Name(path)) }

// Stat describes a file, following links.
func (s System) Stat(path string) (fs.FileInfo, error) { return fs.Stat(s.tree(), Name(path)) }

// Lstat describes a file or a link.
func (s System) Lstat(path string) (fs.FileInfo, error) { return fs.Lstat(s.tree(), Name(path)) }

// ReadDir lists a folder in name order.
func (s System) ReadDir(path string) ([]fs.DirEntry, error) { return fs.ReadDir(s.tree(), Name(path)) }

// Under gives the tree below a folder.
func (s System) Under(folder string) (fs.FS, error) { return fs.Sub(s.tree(), Name(folder)) }

// IsDir reports whether a folder exists.
func (s System) IsDir(path string) bool {
	info, err := s.Stat(path)
	return err == nil && info.IsDir()
}

// Exists reports whether there is anything at a path.
func (s System) Exists(path string) bool {
	_, err := s.Stat(path)
	return err == nil
}

// linkResolver is a tree that can take the links out of a path.
type linkResolver interface {
	resolve(path string) string
}

// Real gives a path with its symbolic links resolved, as far as it exists.
func (s System) Real(path string) string {
	if tree, ok := s.tree().(linkResolver); ok {
		return tree.resolve(path)
	}
	return followLinks(s.tree(), filepath.VolumeName(path)+string(filepath.Separator), path)
}

// maxLinks bounds the links followed for one path, as they may form a loop.
const maxLinks = 40

// followLinks resolves a path under a folder that has no links in its own path.
func followLinks(tree fs.FS, folder, path string) string {
	pending := strings.Split(filepath.ToSlash(path[min(len(folder), len(path)):]), "/")
	for links := 0; len(pending) > 0; {
		next := filepath.Join(folder, pending[0])
		pending = pending[1:]
		target, err := fs.ReadLink(tree, Name(next))
		if err != nil || links == maxLinks {
			folder = next
			continue
		}
		if links++; filepath.IsAbs(target) {
			volume := filepath.VolumeName(target)
			folder, target = volume+string(filepath.Separator), target[len(volume):]
		}
		pending = append(strings.Split(filepath.ToSlash(target), "/"), pending...)
	}
	return folder
}

// disk is the machine's own files.
type disk struct{}

func (disk) Open(name string) (fs.File, error)          { return os.Open(pathOf(name)) }
func (disk) Stat(name string) (fs.FileInfo, error)      { return os.Stat(pathOf(name)) }
func (disk) Lstat(name string) (fs.FileInfo, error)     { return os.Lstat(pathOf(name)) }
func (disk) ReadLink(name string) (string, error)       { return os.Readlink(pathOf(name)) }
func (disk) ReadDir(name string) ([]fs.DirEntry, error) { return os.ReadDir(pathOf(name)) }

func (d disk) resolve(path string) string {
	if real, err := filepath.EvalSymlinks(path); err == nil {
		return real
	}
	if above := filepath.Dir(path); above != path {
		return filepath.Join(d.resolve(above), filepath.Base(path))
	}
	return path
}

// Within reports whether a clean path is a folder or lies under it.
func Within(folder, path string) bool {
	rest, ok := strings.CutPrefix(path, folder)
	return ok && (rest == "" || os.IsPathSeparator(rest[0]) || os.IsPathSeparator(folder[len(folder)-1]))
}

// Absolute gives a path that may be relative to a folder as an absolute one.
func Absolute(folder, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(folder, path)
}

// WithinAny reports whether a path is within one of some folders.
func WithinAny(folders []string, path string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return Within(folder, path) })
}
