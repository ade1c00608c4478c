package main

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

	"headwater/project"
	"headwater/project/files"
)

// projectDir is the value of --project-dir.
type projectDir string

func (d *projectDir) String() string { return string(*d) }

func (*projectDir) Type() string { return "FOLDER" }

func (d *projectDir) Set(folder string) error {
	if _, err := os.Stat(filepath.Join(folder, files.ProjectFile)); err != nil {
		return errors.New("there is no dbt_project.yml there")
	}
	*d = projectDir(filepath.Clean(folder))
	return nil
}

// apply points a scan at the project. A path to scan starts from there, unless the current folder has it and the project does not.
func (d projectDir) apply(options *project.Options) {
	if d == "" {
		return
	}
	if len(options.Paths) == 0 {
		options.Paths = []string{string(d)}
		return
	}
	options.Paths = slices.Clone(options.Paths)
	for i, path := range options.Paths {
		if inside := filepath.Join(string(d), path); path != "-" && !filepath.IsAbs(path) && (exists(inside) || !exists(path)) {
			options.Paths[i] = inside
		}
	}
	if slices.Equal(options.Paths, []string{"-"}) {
		// Standard input joins the project that the scan starts in.
		options.Dir, options.Schemas = string(d), slices.Clone(options.Schemas)
		paths := []*string{&options.Catalog, &options.ProfilesDir, &options.ConfigPath}
		for i := range options.Schemas {
			paths = append(paths, &options.Schemas[i])
		}
		for _, path := range paths {
			if absolute, err := filepath.Abs(*path); err == nil && *path != "" {
				*path = absolute
			}
		}
	}
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
