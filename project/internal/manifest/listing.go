package manifest

import (
	"path"
	"path/filepath"
	"strings"

	"headwater/project/files"
	"headwater/template/dbt"
)

// role is what a file is for.
type role int

const (
	noRole role = iota
	modelFile
	pythonFile
	seedFile
	snapshotFile
	analysisFile
	testFile
	macroFile
	propertiesFile
	docsFile
	functionFile
	fixtureFile
)

// listing is one file of a project.
type listing struct {
	files.File
	// real is its path on disk without links.
	real string
	home home
	role role
	// relative is its path under the folder that gives it its role.
	relative string
}

// searchPaths are the settings that name folders, each with its default and the roles that it gives.
var searchPaths = []struct {
	keys   []string
	folder string
	roles  map[string]role
}{
	{[]string{"macro-paths"}, "macros", map[string]role{".sql": macroFile}},
	{[]string{"snapshot-paths"}, "snapshots", map[string]role{".sql": snapshotFile}},
	{[]string{"model-paths", "source-paths"}, "models", map[string]role{".sql": modelFile, ".py": pythonFile}},
	{[]string{"seed-paths", "data-paths"}, "seeds", map[string]role{".csv": seedFile}},
	{[]string{"analysis-paths"}, "analyses", map[string]role{".sql": analysisFile}},
	{[]string{"test-paths"}, "tests", map[string]role{".sql": testFile}},
	{[]string{"function-paths"}, "functions", map[string]role{".sql": functionFile, ".py": functionFile, ".js": functionFile}},
	{[]string{"docs-paths"}, "", nil},
}

// everywhere gives the roles that a file has in any of those folders.
var everywhere = map[string]role{".yml": propertiesFile, ".yaml": propertiesFile, ".md": docsFile}

func (l *loader) listContents(p *project) []listing {
	if l.absent.loose {
		return looseContents(p, l.options.Loose)
	}
	var contents []listing
	ignoreText, _ := l.options.Files.Read(p.child(".dbtignore").Disk)
	ignored := files.ParseIgnore(ignoreText)
	mayBeJinja := dbt.IsTrue(asDict(l.projects[0].file.top.Get("flags")).Get("allow_jinja_file_extensions"))
	// listed holds the files that have a role, as the folders may overlap.
	listed := setOf(p.child(ProjectFile).Disk, p.child(profilesFile).Disk, p.child("packages.yml").Disk, p.child("dependencies.yml").Disk)
	for _, search := range searchPaths {
		for _, folder := range l.folders(p, search.keys, search.folder) {
			l.walk(p, p.child(folder), func(file files.File, real, relative string) {
				c := listing{File: file, real: real, home: p.home(), role: roleOf(file, relative, search.roles), relative: relative}
				if mayBeJinja && c.role == noRole {
					c.role = roleOf(files.File{Disk: withoutJinjaExtension(file.Disk)}, relative, search.roles)
				}
				if c.role != noRole && !listed[file.Disk] && !ignored.Has(path.Join(filepath.ToSlash(folder), relative)) {
					listed[file.Disk] = true
					contents = append(contents, c)
				}
			})
		}
	}
	return contents
}

// folders gives those that one of a project's settings names.
func (l *loader) folders(p *project, keys []string, usual string) []string {
	if first(p.file.top, keys...) == nil && usual != "" {
		return []string{usual}
	}
	return asTexts(l.setting(p, keys...))
}

func (l *loader) walk(p *project, folder files.File, visit func(file files.File, real, relative string)) {
	if !l.options.Files.IsDir(folder.Disk) {
		return
	}
	below := func(disk string) string {
		return filepath.ToSlash(strings.TrimLeft(disk[len(folder.Disk):], string(filepath.Separator)))
	}
	built := p.child("target").Disk
	files.Walker{
		System: l.options.Files,
		Enter: func(disk string) bool {
			return disk != built && !l.options.Files.Exists(filepath.Join(disk, ProjectFile))
		},
		File: func(disk, real string) {
			visit(files.File{Disk: disk, Path: path.Join(folder.Path, below(disk))}, real, below(disk))
		},
		Fail: func(disk string, err error) { l.report(files.Unreadable(path.Join(folder.Path, below(disk)), err)) },
	}.Walk(folder.Disk)
}

// withoutJinjaExtension takes off the extension that may follow that of a SQL or Markdown file.
func withoutJinjaExtension(name string) string {
	if ext := path.Ext(name); ext == ".j2" || ext == ".jinja" || ext == ".jinja2" {
		if plain := strings.TrimSuffix(name, ext); path.Ext(plain) == ".sql" || path.Ext(plain) == ".md" {
			return plain
		}
	}
	return name
}

func roleOf(file files.File, relative string, roles map[string]role) role {
	found, ok := roles[file.Ext()]
	switch {
	case roles[".sql"] == testFile && strings.HasPrefix(relative, "fixtures/") && (ok || file.Ext() == ".csv"):
		return fixtureFile
	case roles == nil && everywhere[file.Ext()] != docsFile:
		// A folder of docs holds no properties.
		return noRole
	case !ok:
		return everywhere[file.Ext()]
	case found == testFile && strings.HasPrefix(relative, "generic/"):
		return macroFile
	}
	return found
}

// looseRoles gives the roles of files that have no project around them.
var looseRoles = map[string]role{".csv": seedFile, ".py": pythonFile, ".yml": propertiesFile, ".yaml": propertiesFile, ".md": docsFile}

func looseContents(p *project, loose []files.File) []listing {
	var contents []listing
	for _, file := range loose {
		c := listing{File: file, home: p.home(), role: modelFile, relative: strings.TrimPrefix(file.Path, "models/")}
		if other, ok := looseRoles[file.Ext()]; ok {
			c.role = other
		}
		if path.Base(file.Path) != profilesFile {
			contents = append(contents, c)
		}
	}
	return contents
}
