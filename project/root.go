package project

import (
	"path/filepath"

	"headwater/project/files"
	"headwater/project/internal/manifest"
)

// Root gives the absolute folder of the dbt project that holds a file or
// folder. For one in an installed package, that is the project which installed it.
func Root(path string) (root string, found bool) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", false
	}
	return rootIn(files.System{}, path)
}

func rootIn(system files.System, path string) (root string, found bool) {
	for ; !isProject(system, path); path = filepath.Dir(path) {
		if filepath.Dir(path) == path {
			return "", false
		}
	}
	packages := filepath.Dir(path)
	if name := filepath.Base(packages); (name == "dbt_packages" || name == "dbt_modules") && isProject(system, filepath.Dir(packages)) {
		return filepath.Dir(packages), true
	}
	return path, true
}

func isProject(system files.System, folder string) bool {
	// dbt puts a project's compiled hooks in a folder of that name.
	info, err := system.Stat(filepath.Join(folder, manifest.ProjectFile))
	return err == nil && !info.IsDir()
}

// RootsUnder gives the folder of each dbt project in an absolute folder, apart from installed packages.
func RootsUnder(system files.System, folder string) (roots []string) {
	if isProject(system, folder) {
		roots = append(roots, folder)
	}
	s := &scan{Options: Options{Files: system, Dir: folder}}
	s.filesUnder([]string{folder}, nil, func(below string) bool {
		if isProject(system, below) {
			roots = append(roots, below)
		}
		return true
	})
	return roots
}
