package project

import (
	"context"
	"errors"
	"slices"

	"headwater/lineage"
	"headwater/project/config"
	"headwater/project/files"
	"headwater/project/internal/analysis"
	"headwater/project/internal/manifest"
)

// Snapshot is a scan that never changes. It shares with earlier ones every result that still holds.
type Snapshot struct {
	Graph *lineage.Graph
	// Config is the headwater.yml that applied.
	Config *config.File
	// Analysed lists the ids of a dbt project's nodes whose results were not taken over from an earlier snapshot.
	Analysed []string

	options      Options
	declarations *declarations
	// results is nil for plain SQL, whose statements run as one batch.
	results *analysis.Results
	merging *lineage.Merging
	// writers gives the files of plain SQL that make or change each node.
	writers map[string][]string

	// parts and combination are set instead of all those, where there are several projects.
	parts       []*Snapshot
	combination *lineage.Combination
	// exports and manifests are set for a dbt project, and footprint if it was scanned with others.
	exports   func() *exports
	manifests map[string]*manifestFile
	footprint *Footprint
	// upstream are the projects that were scanned only because a part depends on them.
	upstream []*Snapshot
}

// Parts gives the snapshot of each dbt project and of the SQL outside them, or else this one alone.
// In a part's own graph, paths start from its folder, and other projects' models are stand-ins.
func (s *Snapshot) Parts() []*Snapshot {
	if s.parts == nil {
		return []*Snapshot{s}
	}
	return s.parts
}

// PartAt gives the part that has a file of the graph, the file's path there, and the way back to this graph's paths and ids.
func (s *Snapshot) PartAt(path string) (part *Snapshot, local string, move lineage.Move) {
	if s.parts == nil {
		return s, path, move
	}
	disk := files.Absolute(s.Graph.Root, path)
	at := max(s.Graph.MemberAt(path), 0)
	if reader := slices.IndexFunc(s.parts, func(p *Snapshot) bool { return p.hasRead(disk) }); reader >= 0 && !s.parts[at].hasRead(disk) {
		at = reader
	}
	return s.parts[at], files.Under(s.parts[at].Graph.Root, disk).Path, s.combination.Moves[at]
}

// Moves says, for each of the Parts, what became of its paths and ids in this snapshot's graph.
func (s *Snapshot) Moves() []lineage.Move {
	if s.parts == nil {
		return []lineage.Move{{}}
	}
	return s.combination.Moves
}

// IsDbt reports whether the files were read as a dbt project, and not as plain SQL.
func (s *Snapshot) IsDbt() bool { return s.Parts()[0].results != nil }

// history is what a scan may build on. A scan that has none records nothing for a later one.
type history struct {
	// earlier is nil for the first.
	earlier *Snapshot
	// changed are the absolute paths that differ since, or nil if those are not known.
	changed []string
	// onlyEdits says that they are files which it read, and that there are the same projects as before.
	onlyEdits bool
	// loaded, if set, is the project as it has been loaded already, and needed is then as for analysis.Inputs.
	loaded *manifest.Manifest
	needed map[string]bool
}

// Rescan scans other files, such as another commit's, and shares the results that are the same there.
// What is kept of each node, and how its SQL is read, stay as in this snapshot's options.
func (s *Snapshot) Rescan(ctx context.Context, options Options) (*Snapshot, error) {
	return takeSnapshot(ctx, s.alike(options), &history{earlier: s})
}

func (s *Snapshot) alike(options Options) Options {
	options.Detail, options.Digests, options.ResultSets = s.options.Detail, s.options.Digests, s.options.ResultSets
	options.Names, options.SearchPath, options.OmitCountArgument = s.options.Names, s.options.SearchPath, s.options.OmitCountArgument
	if s.results != nil && s.options.Dialect == "" {
		options.evidence = &s.results.Manifest.Evidence
	}
	return options
}

func takeSnapshot(ctx context.Context, options Options, past *history) (*Snapshot, error) {
	if options.Split && len(options.Paths) > 1 {
		options.Split = false
		return scanSeveral(ctx, options, past)
	}
	s, in, err := openScan(options)
	mayLink := options.peers == nil && !slices.Contains(options.Paths, "-")
	if mayLink && (errors.Is(err, errSeveral) || err == nil && in.passedOver) {
		return scanSeveral(ctx, options, past)
	}
	if err != nil {
		return nil, err
	}
	if mayLink && in.root != "" && s.mayDependOnProjects(in.root) {
		linked, err := scanLinked(ctx, []Options{s.Options}, []*history{past})
		if err != nil {
			return nil, err
		}
		return linked[0], nil
	}
	if in.root != "" {
		return s.scanProject(ctx, in, past)
	}
	return s.scanScripts(ctx, in)
}
