package project

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"headwater/project/files"
	"headwater/project/internal/manifest"
)

// Part is one of the scans that together cover some paths.
type Part struct {
	// Options have the part's own headwater.yml as their Config.
	Options Options
	*Footprint
}

// Split divides what the options name into a scan of each dbt project there, in the order of their folders, and
// last one of the SQL that lies in none. A local package that has no profile is covered by the project that uses it.
func Split(ctx context.Context, options Options) ([]Part, error) {
	s, err := newScan(options)
	if err != nil {
		return nil, err
	}
	projects, outside, err := s.findProjects()
	if err != nil {
		return nil, err
	}
	if len(projects) == 0 {
		whole, err := newPart(ctx, options)
		return []Part{whole}, err
	}
	var parts []Part
	for _, root := range slices.Sorted(maps.Keys(projects)) {
		options.Paths = projects[root]
		part, err := newPart(ctx, options)
		if err != nil {
			return nil, err
		}
		parts = append(parts, part)
	}
	parts = foldPackages(parts)
	if options.Paths = s.looseFiles(outside, parts); options.Paths == nil {
		return parts, nil
	}
	if options.Config, err = s.readConfig(&inputs{named: outside.named}); err != nil {
		return nil, err
	}
	loose, err := newPart(ctx, options)
	return append(parts, loose), err
}

func newPart(ctx context.Context, options Options) (part Part, err error) {
	if options, err = options.Settled(); err != nil {
		return part, err
	}
	part.Options = options
	// A pipe can be read only once.
	if options.Stdin != nil {
		options.Stdin = strings.NewReader("")
	}
	part.Footprint, err = Survey(ctx, options)
	return part, err
}

// findProjects gives the paths that are named in each project, by its folder, and what is named or found outside them.
// It finds none where the paths can only mean one scan.
func (s *scan) findProjects() (projects map[string][]string, outside *inputs, err error) {
	if !s.allowsDbt() || slices.Contains(s.Paths, "-") {
		return nil, nil, nil
	}
	projects, outside = map[string][]string{}, &inputs{}
	for _, path := range s.Paths {
		matches, err := s.expand(path)
		if err != nil {
			return nil, nil, err
		}
		for _, match := range matches {
			if root, ok := rootIn(s.Files, match); ok {
				projects[root] = append(projects[root], match)
			} else {
				outside.named = append(outside.named, match)
			}
		}
	}
	found := s.listFiles(outside)
	for _, root := range found {
		// A link to one of the others is no further project.
		if real := s.Files.Real(root); real == root || !slices.Contains(found, real) {
			projects[root] = append(projects[root], root)
		}
	}
	return projects, outside, nil
}

// foldPackages drops a local package that cannot run by itself, and takes the whole of each project that uses it.
func foldPackages(parts []Part) []Part {
	for i := len(parts) - 1; i >= 0; i-- {
		file, isUsed := filepath.Join(parts[i].Project, manifest.ProjectFile), false
		for j := range parts {
			if j != i && parts[i].Profile == "" && slices.Contains(parts[j].Paths, file) {
				parts[j].Options.Paths, isUsed = []string{parts[j].Project}, true
			}
		}
		if isUsed {
			parts = slices.Delete(parts, i, i+1)
		}
	}
	return parts
}

// looseFiles gives the files outside the projects, apart from those that a project reads or that
// declare its tables. It is nil if none of them is SQL. A file that a project reads joins that project's paths.
func (s *scan) looseFiles(outside *inputs, parts []Part) []string {
	var schemas []string
	for _, part := range parts {
		for _, path := range part.Options.Schemas {
			// The scans will report one that is wrong.
			matches, _ := s.expand(path)
			schemas = append(schemas, matches...)
		}
	}
	var loose []files.File
	for _, file := range outside.files {
		reader := slices.IndexFunc(parts, func(p Part) bool { return files.WithinAny(p.Paths, file.Disk) })
		if reader >= 0 {
			parts[reader].Options.Paths = append(parts[reader].Options.Paths, file.Disk)
		} else if !files.WithinAny(schemas, file.Disk) {
			loose = append(loose, file)
		}
	}
	var paths []string
	for _, unlisted := range s.diagnostics {
		paths = append(paths, s.absolute(unlisted.Path))
	}
	if slices.ContainsFunc(loose, isSQL) {
		for _, file := range loose {
			paths = append(paths, file.Disk)
		}
	}
	return paths
}
