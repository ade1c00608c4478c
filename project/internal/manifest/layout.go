package manifest

import (
	"maps"
	"slices"

	"headwater/lineage"
	"headwater/project/files"
	"headwater/project/internal/evidence"
	"headwater/template/dbt"
	"headwater/template/yamlvalue"
)

// layout is what a project's settings say: its packages, its target, and which files it has.
type layout struct {
	// Name is the root project's.
	Name string
	// Adapter is target.type, if it is known.
	Adapter string
	// Target is target.name, if it is known, and Outputs are all the targets of the profile.
	Target  string
	Outputs []Output
	// ShownTarget is the target's name as reports may give it.
	ShownTarget string
	// Evidence is what gave the adapter, if neither a flag nor the profile did.
	Evidence evidence.Finding
	// Choices holds the named selectors.
	Choices lineage.Choices
	// Packages is the folder that packages are installed in.
	Packages files.File

	// Operations holds the hooks of the root project's runs, if it has any.
	Operations *Node

	settings dbt.Settings
	// selectors is nil if there is no such file, and has no document if that is broken.
	selectors       *yamlFile
	brokenSelectors *yamlvalue.Error
	// profile is the profiles.yml that was read, if one was.
	profile, profileName string
	// evidenceIn holds what each model says of the adapter, by its real path, if that was asked.
	evidenceIn map[string][]string
	// bootstrap renders what is read before the project's macros and variables are known.
	bootstrap *dbt.Environment
	// projects starts with the root one.
	projects []*project
	// described is all that templates know of them, but for the macros.
	described dbt.Project
	// localPackages are the folders that are declared to hold one, whether or not they do.
	localPackages []files.File
	absent        absentPackages
	// ownPackageFirst says that a package's ref means its own node before the root project's.
	ownPackageFirst bool
	// allowsSpaces says that the project lets a name have them.
	allowsSpaces bool
	listed       []listing
	// editable holds the real paths of the listed files whose text has no bearing on the layout.
	editable map[string]bool

	// settingsTexts, settingsPaths and faults are its share of the manifest's Files, Common and Diagnostics.
	settingsTexts map[string]string
	settingsPaths []string
	faults        []lineage.Diagnostic
}

// layOut reads the settings and lists the files.
func (l *loader) layOut() error {
	if err := l.loadProjects(); err != nil {
		return err
	}
	l.Operations = l.newOperations()
	for _, p := range l.projects {
		l.listed = append(l.listed, l.listContents(p)...)
	}
	l.workOutAdapter()
	l.readSelectors()
	l.described = l.describeProject()
	if l.options.Record && !l.absent.loose {
		l.editable = make(map[string]bool, len(l.listed))
		for _, file := range l.listed {
			_, isSettings := l.settingsTexts[file.Path]
			l.editable[file.real] = !isSettings
		}
	}
	l.faults, l.diagnostics = l.diagnostics, nil
	return nil
}

// edited gives the real paths of the files that changed, if all that happened is that some
// which the layout lists have another text. Otherwise it is nil.
func (lay *layout) edited(options *Options) map[string]bool {
	if options.Changed == nil {
		return nil
	}
	edited := make(map[string]bool, len(options.Changed))
	for _, path := range options.Changed {
		real := options.Files.Real(path)
		info, err := options.Files.Lstat(path)
		if err != nil || !info.Mode().IsRegular() || !lay.editable[real] || lay.hasOtherEvidence(options.Files, real, path) {
			return nil
		}
		edited[real] = true
	}
	return edited
}

// SharesLayout reports whether one manifest came from the other by nothing but edits to the files that it lists.
func (m *Manifest) SharesLayout(other *Manifest) bool { return m.layout == other.layout }

// Lists reports whether the file at a real path is among those that a load which recorded has listed.
func (m *Manifest) Lists(real string) bool {
	_, listed := m.editable[real]
	return listed
}

// OtherFiles lists the absolute paths of the files whose text is not among Files: the seeds and the profile.
func (m *Manifest) OtherFiles() []string {
	paths := []string{m.profile}
	for _, file := range m.listed {
		if file.role == seedFile {
			paths = append(paths, file.Disk)
		}
	}
	return paths
}

// IsModelFile reports whether a path is that of a SQL model's file.
func (m *Manifest) IsModelFile(path string) bool {
	return slices.ContainsFunc(m.listed, func(file listing) bool { return file.role == modelFile && file.Path == path })
}

// resolvesAs reports whether a name would lead to the same thing in two layouts that have the same files.
func (lay *layout) resolvesAs(other *layout) bool {
	a, b := &lay.absent, &other.absent
	return lay.Name == other.Name && lay.ownPackageFirst == other.ownPackageFirst && lay.allowsSpaces == other.allowsSpaces && a.loose == b.loose &&
		slices.Equal(a.names, b.names) && slices.Equal(a.projects, b.projects) && slices.Equal(a.withNodes, b.withNodes) && maps.Equal(a.present, b.present)
}
