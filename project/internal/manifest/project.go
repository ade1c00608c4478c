package manifest

import (
	"cmp"
	"path"
	"path/filepath"

	"headwater/lineage"
	"headwater/project/files"
	"headwater/template"
	"headwater/template/dbt"
)

// ProjectFile marks the folder of a dbt project.
const ProjectFile = files.ProjectFile

// varsFile may hold the root project's variables, which its dbt_project.yml can then use.
const varsFile = "vars.yml"

// looseName is the project's name where there is no file to give one.
const looseName = "project"

// project is the root project or a package.
type project struct {
	name string
	// folder is where it lies.
	folder files.File
	file   *yamlFile
	vars   *template.Dict
	// text is that of its file.
	text string
}

// home is the project that a file belongs to.
type home struct {
	name string
	// folder is as reports show it.
	folder string
}

func (p *project) home() home { return home{p.name, p.folder.Path} }

func (p *project) child(relative string) files.File {
	if filepath.IsAbs(relative) {
		inside := files.Under(p.folder.Disk, relative)
		relative = inside.Path
	}
	return files.File{Disk: filepath.Join(p.folder.Disk, relative), Path: path.Join(p.folder.Path, filepath.ToSlash(relative))}
}

// renderedLater are the keys of dbt_project.yml that are rendered where they are used, if at all.
var renderedLater = setOf(
	"vars", "query-comment", "on-run-start", "on-run-end",
	"pre-hook", "post-hook", "pre_hook", "post_hook", "+pre-hook", "+post-hook", "+pre_hook", "+post_hook",
	"sql_header", "+sql_header", "loaded_at_query", "+loaded_at_query",
)

// loadProjects reads the root project's file, its profile and its packages' files.
func (l *loader) loadProjects() error {
	root := &project{name: looseName, folder: files.File{Disk: l.options.Root, Path: "."}, file: &yamlFile{}}
	l.bootstrap = dbt.NewEnvironment(l.settings, dbt.Project{})
	if l.absent.loose = !l.options.Files.Exists(root.child(ProjectFile).Disk); !l.absent.loose {
		root = l.readProject(root.folder, looseName)
	}
	l.Name, l.projects = root.name, []*project{root}
	l.ownPackageFirst = dbt.IsTrue(asDict(root.file.top.Get("flags")).Get("require_ref_searches_node_package_before_root"))
	l.allowsSpaces = l.absent.loose || asDict(root.file.top.Get("flags")).Get("require_resource_names_without_spaces") == false
	target, err := l.target(cmp.Or(l.dbtEnv("PROFILE"), asText(l.setting(root, "profile"))))
	if err != nil {
		return err
	}
	l.settings.Target, l.Adapter, l.Target = target, asText(target.Get("type")), asText(target.Get("name"))
	l.bootstrap = dbt.NewEnvironment(l.settings, dbt.Project{})
	if !l.absent.loose {
		l.loadPackages()
		l.readVars(root)
	}
	return nil
}

func (l *loader) readVars(root *project) {
	if !l.options.Files.Exists(root.child(varsFile).Disk) {
		return
	}
	y := l.readSettings(root.child(varsFile))
	vars := asDict(y.top.Get("vars"))
	switch {
	case vars.Len() == 0:
	case root.vars.Len() > 0:
		d := warning(lineage.CodeConfig, y.valuePlace(y.top, "vars"), "", "these variables are passed over, as %s has some too", ProjectFile)
		d.Hint = "keep them all in one of the two files"
		l.report(d)
	default:
		root.vars, l.settingsPaths = vars, append(l.settingsPaths, y.Path)
		l.bootstrap = dbt.NewEnvironment(l.settings, dbt.Project{Packages: []dbt.Package{{Name: root.name, Vars: vars}}})
	}
}

func (l *loader) readProject(folder files.File, fallbackName string) *project {
	p := &project{folder: folder}
	p.file = l.readSettings(p.child(ProjectFile))
	p.text = l.settingsTexts[p.file.Path]
	p.vars, l.settingsPaths = asDict(p.file.top.Get("vars")), append(l.settingsPaths, p.file.Path)
	p.name = cmp.Or(asText(l.setting(p, "name")), fallbackName)
	return p
}

// setting renders and gives the first of some keys of a project's file that is set.
func (l *loader) setting(p *project, keys ...string) template.Value {
	holder := template.NewList(first(p.file.top, keys...))
	l.renderEarly(p.file, holder, renderedLater)
	return holder.Items[0]
}

// renderEarly is renderInPlace for what is read before the project's macros and variables are.
func (l *loader) renderEarly(y *yamlFile, v template.Value, kept map[string]bool) {
	l.renderInPlace(y, v, kept, func(snippet string, _ func() lineage.Place) (template.Value, error) { return l.evaluateEarly(snippet) })
}

func (l *loader) evaluateEarly(snippet string) (template.Value, error) {
	return l.bootstrap.Evaluate(snippet, "", nil)
}

func (l *loader) describeProject() dbt.Project {
	root := l.projects[0]
	described := dbt.Project{
		Missing: l.absent.names, Loose: l.absent.loose,
		Quoting: asDict(l.setting(root, "quoting")), Dispatch: map[string][]string{},
	}
	for _, p := range l.projects {
		described.Packages = append(described.Packages, dbt.Package{
			Name: p.name, Version: asText(l.setting(p, "version")), Vars: p.vars,
		})
	}
	for _, item := range asList(l.setting(root, "dispatch")) {
		rule := asDict(item)
		described.Dispatch[asText(rule.Get("macro_namespace"))] = asTexts(rule.Get("search_order"))
	}
	return described
}
