package manifest

import (
	"context"

	"headwater/project/files"
)

// settingsFiles are the files beside a project's folders that say what it holds.
var settingsFiles = []string{ProjectFile, varsFile, selectorsFile, "packages.yml", "dependencies.yml", "package-lock.yml", ".dbtignore"}

// Footprint is what a project's settings say of it.
type Footprint struct {
	Name, Profile string
	// Paths are the absolute files and folders that loading it would look at, its profile aside, whether or not they exist.
	Paths []string
	// Packages is the folder of installed packages.
	Packages string
	// Projects are the other projects that it depends on.
	Projects []string
}

// Survey finds a project's footprint. It reads nothing but the projects' settings.
func Survey(ctx context.Context, options Options) (Footprint, error) {
	l := newLoader(ctx, options)
	if err := l.loadProjects(); err != nil {
		return Footprint{}, err
	}
	var paths []string
	addSettings := func(folder files.File) {
		for _, name := range settingsFiles {
			paths = append(paths, (&project{folder: folder}).child(name).Disk)
		}
	}
	for _, folder := range l.localPackages {
		addSettings(folder)
	}
	for _, p := range l.projects {
		addSettings(p.folder)
		for _, search := range searchPaths {
			for _, folder := range l.folders(p, search.keys, search.folder) {
				paths = append(paths, p.child(folder).Disk)
			}
		}
	}
	return Footprint{l.Name, asText(l.setting(l.projects[0], "profile")), paths, l.Packages.Disk, l.absent.projects}, nil
}
