package project

import (
	"context"
	"reflect"
	"slices"
	"sync"

	"headwater/lineage"
	"headwater/project/internal/analysis"
	"headwater/project/internal/manifest"
	"headwater/resolve/dialect"
)

// scanProject loads a dbt project, analyses its nodes and merges them.
func (s *scan) scanProject(ctx context.Context, in *inputs, past *history) (*Snapshot, error) {
	manifests, err := s.readManifests(past)
	if err != nil {
		return nil, err
	}
	others := s.peers.withManifests(manifests)
	s.origin.Neighbours = documentedIn(manifests)
	loading := s.manifestOptions(in)
	loading.Peers = others.models()
	var earlier *analysis.Results
	var merged *lineage.Merging
	if loading.Record = past != nil; past != nil && past.earlier != nil && past.earlier.results != nil {
		earlier, merged = past.earlier.results, past.earlier.merging
		loading.Earlier = earlier.Manifest
		if past.earlier.Graph.Root == in.root && reflect.DeepEqual(past.earlier.Config, s.Config) && earlier.Manifest.HasPeers(loading.Peers) {
			loading.Changed = past.changed
		}
	}
	var m *manifest.Manifest
	var needed map[string]bool
	if past != nil && past.loaded != nil {
		m, needed = past.loaded, past.needed
	} else if m, err = manifest.Load(ctx, loading); err != nil {
		return nil, err
	}
	s.origin.Root, s.origin.Files, s.origin.Packages = in.root, m.Files, m.Packages.Path
	if isProject(s.Files, in.root) {
		s.origin.Project, s.isModel = m.Name, m.IsModelFile
	}
	if d, err := dialect.Lookup(m.Adapter); s.Dialect == "" && err == nil {
		s.dialect, s.origin.DialectGrounds = d, m.Evidence.Grounds
		d.Relative = d.Relative || m.Evidence.Roughly
	}
	s.origin.Target, s.origin.Choices, s.origin.About = m.ShownTarget, m.Choices, m.About
	if earlier != nil && (earlier.Dialect.Name != s.dialect.Name || earlier.Dialect.Relative != s.dialect.Relative ||
		!reflect.DeepEqual(past.earlier.Graph.Policies, s.policies())) {
		earlier = nil
	}
	snapshot := &Snapshot{Config: s.Config, options: s.Options, manifests: manifests}
	if earlier != nil && m.SharesLayout(earlier.Manifest) && !slices.ContainsFunc(past.changed, func(path string) bool { return past.earlier.declarations.read[s.Files.Real(path)] }) {
		snapshot.declarations = past.earlier.declarations
	} else if snapshot.declarations, err = s.declare(); err != nil {
		return nil, err
	}
	s.use(snapshot.declarations)
	s.noteCatalog(m, snapshot.declarations)
	snapshot.results, err = analysis.Run(ctx, analysis.Inputs{
		Manifest: m, Catalog: snapshot.declarations.catalog, Described: snapshot.declarations.described,
		Peers: others.tablesIn(s.dialect), Dialect: s.dialect, Detail: s.Detail, Record: past != nil,
		IsEdited: editedIn(s.Options, in.root), Needed: needed,
	}, earlier, s.progress(len(m.Nodes)))
	if err != nil {
		return nil, err
	}
	snapshot.exports = sync.OnceValue(snapshot.findExports)
	s.chooseNamed(in, m)
	nodes, diagnostics := snapshot.results.Gather()
	s.origin.Faults, s.origin.ScriptNames = snapshot.results.Faults(), snapshot.results.WithOperationsNames(s.origin.ScriptNames)
	diagnostics = lineage.SortDiagnostics(slices.Concat(s.diagnostics, m.Diagnostics, diagnostics))
	m.SuggestNames(diagnostics)
	m.NameCauses(diagnostics)
	m.NameCauses(s.origin.Faults)
	snapshot.merging = merged.Next(nodes, diagnostics, s.origin)
	snapshot.Graph, snapshot.Analysed = snapshot.merging.Graph, snapshot.results.Analysed
	return snapshot, nil
}

func (s *scan) manifestOptions(in *inputs) manifest.Options {
	return manifest.Options{
		Files: s.Files, Root: in.root, Loose: in.files, Extra: in.stdin, PackagesDir: s.absolute(s.PackagesDir),
		Target: s.Target, ProfilesDir: s.absolute(s.ProfilesDir), Settings: s.settings,
		Top: s.topOf(in.root), Evidence: s.evidence, Detail: s.Detail,
	}
}
