package project

import (
	"context"
	"slices"

	"headwater/lineage"
	"headwater/project/internal/analysis"
	"headwater/project/internal/manifest"
	"headwater/resolve/script"
	"headwater/template"
)

// Versions are two snapshots of one dbt project. Base was rescanned from Head.
type Versions struct{ Base, Head *Snapshot }

// OnTarget scans both under another target: the profile's of that name, or else the same but for its name.
//
// The results are only fit to be compared. A node is analysed if a difference between the two can reach it, or if
// such a node reads it. Any other keeps, on both sides, the lineage that it has in Head. MayDiffer is asked about the
// nodes that load the same on both sides, and is given them without their lineage.
func (v Versions) OnTarget(ctx context.Context, name string, mayDiffer func(*lineage.Node) bool) (Versions, error) {
	head, err := v.Head.loadOnTarget(ctx, name, v.Head, v.Head.results.Manifest)
	if err != nil {
		return Versions{}, err
	}
	base, err := v.Base.loadOnTarget(ctx, name, v.Head, head.manifest)
	if err != nil {
		return Versions{}, err
	}
	var needed map[string]bool
	if slices.EqualFunc(v.Base.declarations.schemas, v.Head.declarations.schemas, func(a, b script.Script) bool { return a.SQL == b.SQL }) {
		needed = analysis.Needed(v.Base.results, v.Head.results, base.manifest, head.manifest, mayDiffer)
	}
	var other Versions
	if other.Head, err = head.finish(ctx, v.Head, needed); err != nil {
		return Versions{}, err
	}
	if other.Base, err = base.finish(ctx, other.Head, needed); err != nil {
		return Versions{}, err
	}
	return Versions{other.Base.beside(v.Base.Graph.Neighbours), other.Head.beside(v.Head.Graph.Neighbours)}, nil
}

// loadedScan is a scan whose nodes are yet to be analysed.
type loadedScan struct {
	*scan
	inputs   *inputs
	manifest *manifest.Manifest
}

// loadOnTarget loads the snapshot's files again, with options like those of another, and takes over what it can of an earlier load.
func (s *Snapshot) loadOnTarget(ctx context.Context, name string, like *Snapshot, earlier *manifest.Manifest) (loaded loadedScan, err error) {
	options := like.alike(s.options)
	quoted, _ := template.ToJSON(name, false)
	options.Progress, options.TemplateVars = nil, append(slices.Clip(options.TemplateVars), "target.name="+quoted)
	if _, inProfile := s.Targets(); slices.Contains(inProfile, name) {
		options.Target = name
	}
	if loaded.scan, loaded.inputs, err = openScan(options); err != nil {
		return loaded, err
	}
	loading := loaded.manifestOptions(loaded.inputs)
	loading.Peers, loading.Record, loading.Earlier = loaded.peers.withManifests(s.manifests).models(), true, earlier
	loaded.manifest, err = manifest.Load(ctx, loading)
	return loaded, err
}

func (l loadedScan) finish(ctx context.Context, earlier *Snapshot, needed map[string]bool) (*Snapshot, error) {
	return l.scanProject(ctx, l.inputs, &history{earlier: earlier, loaded: l.manifest, needed: needed})
}
