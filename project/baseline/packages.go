package baseline

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"headwater/project"
	"headwater/project/files"
	"headwater/project/internal/manifest"
	"headwater/template"
	"headwater/template/dbt"
	"headwater/template/yamlvalue"
)

// changedPackages names the installed packages that the base has to borrow, and that it may have had at another version.
// Where anything differs, that is each one that the two sides are not seen to ask for alike.
func (b *Baseline) changedPackages(then, now *project.Footprint) []string {
	listedThen, listedNow := b.then.requirements(then, "packages.yml", "dependencies.yml"), b.now.requirements(now, "packages.yml", "dependencies.yml")
	lockedThen, lockedNow := b.then.requirements(then, "package-lock.yml"), b.now.requirements(now, "package-lock.yml")
	// A lock says something only if both sides have one, and one that is the same on both may be git-ignored or stale.
	locksDiffer := len(lockedThen) > 0 && len(lockedNow) > 0 && !maps.Equal(lockedThen, lockedNow)
	if !locksDiffer && maps.Equal(listedThen, listedNow) {
		return nil
	}
	isSteady := func(name string) bool {
		if locksDiffer && lockedNow[name] != "" {
			return lockedThen[name] == lockedNow[name]
		}
		return !locksDiffer && listedNow[name] != "" && listedThen[name] == listedNow[name]
	}
	var changed []string
	installed, _ := b.now.files.Glob(now.Packages, "*/"+files.ProjectFile)
	ownFolder := filepath.Join(then.Project, files.Under(now.Project, now.Packages).Path)
	for _, file := range installed {
		name := filepath.Base(filepath.Dir(file))
		if !isSteady(strings.ToLower(name)) && !b.then.owns(filepath.Join(ownFolder, name, files.ProjectFile)) {
			changed = append(changed, name)
		}
	}
	if changed != nil {
		b.note("The list of packages changed. Both sides use those installed now, so changes within these are not shown, "+
			"and an error that they may cause counts as new: %s", strings.Join(changed, ", "))
	} else if installed == nil {
		b.note("The list of packages changed, and none is installed, so what that changes is not shown.")
	}
	return changed
}

// requirements spells out what a project and its local packages ask of each package, by the package's name in lower case.
func (v view) requirements(footprint *project.Footprint, fileNames ...string) map[string]string {
	asked := map[string]string{}
	seen := map[string]bool{}
	for _, path := range footprint.Paths {
		if seen[path] || files.Within(footprint.Packages, path) || !slices.Contains(fileNames, filepath.Base(path)) {
			continue
		}
		seen[path] = true
		// The scan reports a file that cannot be read.
		text, _ := v.files.Read(path)
		document, err := yamlvalue.Parse(text)
		if err != nil {
			continue
		}
		top, _ := document.Value.(*template.Dict)
		list, isList := top.Get("packages").(*template.List)
		if !isList {
			continue
		}
		for _, item := range list.Items {
			// A local package is read from each side's own files.
			if entry, _ := item.(*template.Dict); entry != nil && entry.Get("local") == nil {
				name := strings.ToLower(manifest.PackageName(entry))
				entry = entry.Copy()
				// Newer versions of dbt add this to the lock.
				entry.Set("name", nil)
				asked[name] += fmt.Sprint(dbt.Plain(entry))
			}
		}
	}
	return asked
}
