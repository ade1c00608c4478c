package manifest

import (
	"slices"

	"headwater/lineage"
	"headwater/template"
	"headwater/template/dbt"
)

// folderConfigKeys are the keys of dbt_project.yml under which folders are configured.
var folderConfigKeys = []string{
	"models", "seeds", "snapshots", "sources", "tests", "data_tests", "analyses", "exposures",
	"semantic-models", "metrics", "saved-queries", "unit_tests", "functions",
}

// configureFolders renders each project's folder-level config. Every node rests on that, so a change to it voids them all.
func (l *loader) configureFolders() {
	l.stages.folders = runStage(l, l.earlier.folders, l.projects, (*loader).renderFolderConfig)
	if !slices.EqualFunc(l.stages.folders, l.earlier.folders, func(a, b *step[*project, *template.Dict]) bool {
		return a.in.name == b.in.name && dbt.Same(a.out, b.out)
	}) {
		l.earlier.sources, l.earlier.discovered, l.earlier.defined, l.earlier.completed = nil, nil, nil, nil
	}
}

// renderFolderConfig renders a copy of a project's file. As in dbt, var sees the variables
// of the command line and vars.yml there; the others fill in where dbt would stop.
func (l *loader) renderFolderConfig(p *project) *template.Dict {
	file, folders := l.parseYAML(p.file.Path, p.text), template.NewDict()
	if p.name == l.Name {
		l.checkForm(file, file.top, projectForm, ProjectFile)
	}
	for _, key := range folderConfigKeys {
		l.renderInPlace(file, file.top.Get(key), renderedLater, func(snippet string, place func() lineage.Place) (template.Value, error) {
			l.checkCalls(snippet, p.home(), false, place)
			value, err := l.evaluateEarly(snippet)
			if _, uncertain := value.(dbt.Uncertain); uncertain || err != nil {
				return l.env.Evaluate(snippet, p.name, nil)
			}
			return value, nil
		})
		folders.Set(key, file.top.Get(key))
	}
	return folders
}

func (l *loading) folderConfig(name string) *template.Dict {
	at := slices.IndexFunc(l.projects, func(p *project) bool { return p.name == name })
	return l.stages.folders[at].out
}
