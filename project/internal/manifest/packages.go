package manifest

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"headwater/lineage"
	"headwater/project/files"
	"headwater/template"
	"headwater/template/dbt"
)

// absentPackages says where nodes may be defined that the scan cannot see.
type absentPackages struct {
	// loose says that there is no project around the files.
	loose bool
	// names are the packages that are declared and not installed.
	names []string
	// withNodes are those of them that may hold more than macros.
	withNodes []string
	// present are the projects that were loaded.
	present map[string]bool
	// projects are the other projects that dependencies.yml lists, and peers the models of those that are known.
	projects []string
	peers    Peers
	builders map[string]Builders
}

// macroPackages are well-known packages that hold no model, so that their
// absence does not excuse a ref that leads nowhere.
var macroPackages = setOf(
	"dbt_utils", "codegen", "dbt_codegen", "audit_helper", "dbt_audit_helper", "dbt_expectations", "dbt_date",
	"spark_utils", "trino_utils", "athena_utils", "tsql_utils", "fivetran_utils", "dbt_external_tables",
	"dbt_constraints", "dbt_snowflake_query_tags", "dbt_query_tags", "automate_dv", "dbt_profiler",
	"dbt_meta_testing", "dbt_unit_testing", "dbt_assertions", "dbt_snow_mask",
)

// requirement is an entry of packages.yml for a package that has to be fetched.
type requirement struct {
	name string
	// exact says that name is the package's own, and not only its repository's.
	exact bool
	place lineage.Place
}

// loadPackages loads local packages from where they are declared to be, as an
// installed link or copy may be stale, and then those that are installed.
func (l *loader) loadPackages() {
	root := l.projects[0]
	l.absent.present, l.absent.peers = setOf(root.name), l.options.Peers
	l.absent.builders = map[string]Builders{}
	for name, models := range l.options.Peers {
		l.absent.builders[name] = BuildersAmong(models)
	}
	seen := setOf(l.options.Files.Real(root.folder.Disk))
	add := func(folder files.File) {
		real := l.options.Files.Real(folder.Disk)
		if seen[real] || !l.options.Files.Exists(path.Join(folder.Disk, ProjectFile)) {
			return
		}
		seen[real] = true
		if p := l.readProject(folder, path.Base(folder.Path)); !l.absent.present[p.name] {
			l.absent.present[p.name] = true
			l.projects = append(l.projects, p)
		}
	}
	var declared []requirement
	for i := 0; i < len(l.projects); i++ {
		declared = append(declared, l.readRequirements(l.projects[i], add)...)
	}
	local := len(l.projects)
	installed := l.packagesFolder(root)
	l.Packages = installed.folder
	entries, _ := l.options.Files.ReadDir(installed.folder.Disk)
	for _, entry := range entries {
		add(installed.child(entry.Name()))
	}
	l.noteMissing(declared, l.projects[local:])
}

func (l *loader) packagesFolder(root *project) *project {
	folder := root.child(cmp.Or(asText(l.setting(root, "packages-install-path", "modules-path")), "dbt_packages"))
	if older := root.child("dbt_modules"); !l.options.Files.IsDir(folder.Disk) && l.options.Files.IsDir(older.Disk) {
		folder = older
	}
	if !l.options.Files.IsDir(folder.Disk) && l.options.PackagesDir != "" {
		folder.Disk = l.options.PackagesDir
	}
	return &project{folder: folder}
}

// readRequirements adds a project's local packages, and lists its others.
// A git URL can hold a token, so the file's text is not kept.
func (l *loader) readRequirements(p *project, add func(files.File)) []requirement {
	var declared []requirement
	for _, name := range []string{"packages.yml", "dependencies.yml"} {
		if !l.options.Files.Exists(p.child(name).Disk) {
			continue
		}
		y := l.readSettings(p.child(name))
		delete(l.settingsTexts, y.Path)
		if p == l.projects[0] {
			for _, item := range asList(y.top.Get("projects")) {
				l.absent.projects = append(l.absent.projects, cmp.Or(asText(asDict(item).Get("name")), asText(item)))
			}
		}
		list := y.top.Get("packages")
		l.renderEarly(y, list, nil)
		for i, item := range asList(list) {
			entry := asDict(item)
			local := asText(entry.Get("local"))
			if local != "" {
				l.localPackages = append(l.localPackages, p.child(local))
			}
			if local != "" && l.options.Files.Exists(p.child(path.Join(local, ProjectFile)).Disk) {
				add(p.child(local))
			} else if entry != nil {
				declared = append(declared, declare(entry, y.itemPlace(list, i)))
			}
		}
	}
	return declared
}

func declare(entry *template.Dict, place lineage.Place) requirement {
	return requirement{PackageName(entry), first(entry, "name", "package") != nil, place}
}

// PackageName gives the name of the package that an entry of packages.yml asks for, or else that of its repository.
func PackageName(entry *template.Dict) string {
	origin, _, _ := strings.Cut(asText(first(entry, "name", "package", "subdirectory", "git", "private", "local")), "?")
	name := strings.TrimSuffix(path.Base(origin[strings.LastIndex(origin, "@")+1:]), ".git")
	return strings.ReplaceAll(name, "-", "_")
}

// noteMissing finds the declared packages that are not installed, and says so once.
func (l *loader) noteMissing(declared []requirement, installed []*project) {
	answers := func(p *project, d requirement) bool {
		return strings.EqualFold(p.name, d.name) || strings.EqualFold(path.Base(p.folder.Path), d.name) || "dbt_"+p.name == d.name
	}
	// A repository need not be named like its package, so one that
	// nothing else accounts for may be it.
	unclaimed := slices.ContainsFunc(installed, func(p *project) bool {
		return !macroPackages[p.name] && !slices.ContainsFunc(declared, func(d requirement) bool { return answers(p, d) })
	})
	var place lineage.Place
	for _, d := range declared {
		found := slices.ContainsFunc(l.projects, func(p *project) bool { return answers(p, d) })
		if found || unclaimed && !d.exact || slices.Contains(l.absent.names, d.name) {
			continue
		}
		l.absent.names, place = append(l.absent.names, d.name), cmp.Or(place, d.place)
		if !macroPackages[d.name] {
			l.absent.withNodes = append(l.absent.withNodes, d.name)
		}
	}
	if len(l.absent.names) > 0 {
		d := dbt.Warning(template.Cause{
			Code: string(lineage.CodeMissingPackage), Hint: dbt.HintInstall,
			Message: "these packages are declared and not installed: " + strings.Join(l.absent.names, ", "),
		})
		d.Place, d.Cause = place, ""
		l.report(d)
	}
}
