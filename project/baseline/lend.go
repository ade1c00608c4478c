package baseline

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"headwater/project"
	"headwater/project/files"
)

// lend gives a commit what a scan of it needs from today: the profile, and the
// declarations and packages that it lacks. Root is where the commit has the project.
func (v view) lend(today project.Part, root string) {
	if v.tree == nil {
		return
	}
	options := withAbsolutePaths(today.Options)
	for _, path := range declarations(&options) {
		if v.matches(*path) == nil {
			for _, match := range (view{}).matches(*path) {
				v.borrow(match)
			}
		}
	}
	for _, manifest := range options.Manifests {
		if catalog := filepath.Join(filepath.Dir(manifest), "catalog.json"); !v.owns(manifest) && disk.Exists(catalog) {
			v.borrow(catalog)
		}
	}
	if root == "" {
		return
	}
	for _, folder := range []string{options.ProfilesDir, profilesFromEnvironment(), today.Project, root} {
		// Where a sparse checkout leaves the file out, both sides have git's.
		if file := profilesIn(files.Absolute(options.Dir, folder)); folder != "" && (disk.Exists(file) || !options.Files.Exists(file)) {
			v.borrow(file)
		}
	}
	installed, _ := v.files.Glob(today.Packages, "*/"+files.ProjectFile)
	if !slices.ContainsFunc(installed, v.owns) {
		v.borrow(today.Packages)
	}
}

// useOwnDeclarations takes the schemas and the catalog of a copied folder where it has them.
func (b *Baseline) useOwnDeclarations(options *project.Options) {
	for _, path := range declarations(options) {
		if past, covered := b.past(*path); covered && b.then.matches(past) != nil {
			*path = past
		}
	}
}

// declarations gives the options that name files of tables.
func declarations(options *project.Options) []*string {
	var paths []*string
	if options.Catalog != "" {
		paths = append(paths, &options.Catalog)
	}
	for i := range options.Schemas {
		paths = append(paths, &options.Schemas[i])
	}
	for i := range options.Manifests {
		paths = append(paths, &options.Manifests[i])
	}
	return paths
}

// withAbsolutePaths lets the options that name files keep their meaning in another folder.
func withAbsolutePaths(options project.Options) project.Options {
	options.Schemas, options.Manifests = slices.Clone(options.Schemas), slices.Clone(options.Manifests)
	for _, path := range append(declarations(&options), &options.ProfilesDir) {
		if *path != "" {
			*path = files.Absolute(options.Dir, *path)
		}
	}
	return options
}

func profilesIn(folder string) string { return filepath.Join(folder, "profiles.yml") }

func profilesFromEnvironment() string {
	return cmp.Or(os.Getenv("DBT_ENGINE_PROFILES_DIR"), os.Getenv("DBT_PROFILES_DIR"))
}
