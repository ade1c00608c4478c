package project

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"headwater/project/config"
	"headwater/project/files"
)

// Upstream gives the projects that some parts depend on, and that a scan finds elsewhere in the repository.
func Upstream(ctx context.Context, parts []Part) (found []Part) {
	m := &mesh{ctx: ctx}
	for _, part := range parts {
		m.members = append(m.members, &member{options: part.Options, Footprint: part.Footprint})
	}
	m.addUpstream()
	for _, each := range m.members[len(parts):] {
		found = append(found, Part{each.options, each.Footprint})
	}
	return found
}

// mayDependOnProjects tells, without loading a project, that it declares no other.
func (s *scan) mayDependOnProjects(root string) bool {
	text, _ := s.Files.Read(filepath.Join(root, "dependencies.yml"))
	return strings.Contains(text, "projects")
}

// addUpstream adds the projects that members depend on, and that lie elsewhere in the repository.
func (m *mesh) addUpstream() {
	var earlier []*Snapshot
	first := m.members[0].past
	if first != nil && first.earlier != nil {
		earlier = first.earlier.upstream
	}
	for i := 0; i < len(m.members); i++ {
		user := m.members[i]
		for _, name := range user.Projects {
			if slices.ContainsFunc(m.members, func(each *member) bool { return each.Name == name }) {
				continue
			}
			found := &member{options: user.options.forNeighbour(), unasked: true}
			root, at := "", slices.IndexFunc(earlier, func(s *Snapshot) bool { return s.Graph.Project == name })
			if first != nil {
				found.past = &history{}
			}
			if at >= 0 {
				if found.past = (&history{earlier: earlier[at], changed: first.changed, onlyEdits: first.onlyEdits}); first.onlyEdits {
					root = earlier[at].Graph.Root
				}
			}
			if root == "" && (first == nil || first.earlier == nil || !first.onlyEdits) {
				root = m.findProject(user, name)
			}
			if found.options.Paths = []string{root}; root != "" {
				// One that cannot be read is as one that is not here.
				_ = m.add(found)
			}
		}
	}
}

// forNeighbour gives the options for another project: the user's flags, and nothing of this one's headwater.yml.
func (o Options) forNeighbour() Options {
	other := *cmp.Or(o.given, &o)
	other.Files, other.Digests, other.Stdin, other.Progress, other.PackagesDir = o.Files, false, nil, nil, ""
	other.Config, other.evidence, other.Detail, other.Names, other.ResultSets = nil, nil, false, false, nil
	return other
}

// findProject looks for a project of some name in the folders above another, nearest first, as far as the top of the repository.
func (m *mesh) findProject(from *member, name string) string {
	options := from.options.forNeighbour()
	s, err := newScan(options)
	if err != nil {
		return ""
	}
	options.Config = &config.File{}
	top := s.topOf(from.Project)
	for searched, folder := "", from.Project; ; searched, folder = folder, filepath.Dir(folder) {
		var candidates []string
		if isProject(s.Files, folder) {
			candidates = append(candidates, folder)
		}
		s.filesUnder([]string{folder}, nil, func(below string) bool {
			if below != searched && isProject(s.Files, below) {
				candidates = append(candidates, below)
			}
			return below != searched
		})
		for _, candidate := range candidates {
			options.Paths = []string{candidate}
			if footprint, err := Survey(m.ctx, options); err == nil && footprint.Name == name {
				return candidate
			}
		}
		if folder == top || !files.Within(top, folder) {
			return ""
		}
	}
}
