package project

import (
	"context"
	"path/filepath"
	"slices"

	"headwater/lineage"
	"headwater/project/files"
	"headwater/project/internal/manifest"
)

// scanSeveral scans each project that the options name, and the SQL outside them, into one graph.
func scanSeveral(ctx context.Context, options Options, past *history) (*Snapshot, error) {
	s, err := newScan(options)
	if err != nil {
		return nil, err
	}
	whole := &Snapshot{options: s.Options}
	parts, pasts, err := s.partsAfter(ctx, past)
	if err != nil {
		return nil, err
	}
	if whole.parts, err = scanLinked(ctx, parts, pasts); err != nil {
		return nil, err
	} else if len(parts) == 1 {
		return whole.parts[0], nil
	}
	if past != nil && past.earlier != nil {
		whole.combination = past.earlier.combination
	}
	root, graphs := s.Dir, make([]*lineage.Graph, len(parts))
	for i, part := range whole.parts {
		for graphs[i] = part.Graph; !files.Within(root, part.Graph.Root) && root != filepath.Dir(root); {
			root = filepath.Dir(root)
		}
	}
	whole.combination = whole.combination.Next(root, graphs)
	for i, part := range whole.parts {
		for _, id := range part.Analysed {
			whole.Analysed = append(whole.Analysed, whole.combination.Moves[i].ID(id))
		}
	}
	whole.Graph = whole.combination.Graph
	whole.Config, err = s.readConfig(&inputs{named: []string{root}})
	return whole, err
}

// partsAfter gives the parts of a scan, and what each may build on.
func (s *scan) partsAfter(ctx context.Context, past *history) (parts []Options, pasts []*history, err error) {
	var earlier []*Snapshot
	if past != nil && past.earlier != nil {
		earlier = past.earlier.Parts()
	}
	if len(earlier) > 1 && past.onlyEdits {
		for _, part := range earlier {
			options := part.options
			options.Files = s.Files
			parts, pasts = append(parts, options), append(pasts, &history{earlier: part, changed: past.changed, onlyEdits: true})
		}
		return parts, pasts, nil
	}
	split, err := Split(ctx, s.Options)
	for _, part := range split {
		parts, pasts = append(parts, part.Options), append(pasts, nil)
		if past == nil {
			continue
		}
		own := &history{changed: past.changed}
		if at := slices.IndexFunc(earlier, func(was *Snapshot) bool {
			return was.Graph.Project == part.Name && (was.Graph.Root == part.Project || past.changed == nil)
		}); at >= 0 {
			own.earlier = earlier[at]
		}
		pasts[len(pasts)-1] = own
	}
	return parts, pasts, err
}

// narrowed leaves out the edits to files that the earlier snapshot did not read.
func (h *history) narrowed() *history {
	if h == nil || h.earlier == nil || !h.onlyEdits {
		return h
	}
	return &history{earlier: h.earlier, changed: slices.DeleteFunc(slices.Clone(h.changed), func(path string) bool { return !h.earlier.hasRead(path) }), onlyEdits: true}
}

// hasRead reports whether a snapshot of one part has read the file at an absolute path.
func (s *Snapshot) hasRead(path string) bool {
	_, read := s.Graph.Files[files.Under(s.Graph.Root, path).Path]
	return read || s.results != nil && s.results.Manifest.Lists(s.options.Files.Real(path))
}

// areEdits reports whether each of some absolute paths is still a file that the snapshot has read, and is no project's settings.
func (s *Snapshot) areEdits(system files.System, paths []string) bool {
	return !slices.ContainsFunc(paths, func(path string) bool {
		return filepath.Base(path) == manifest.ProjectFile || !system.Exists(path) ||
			!slices.ContainsFunc(s.everyPart(), func(part *Snapshot) bool { return part.hasRead(path) })
	})
}

// everyPart gives the snapshots of each part, and of the projects that were scanned for their sake.
func (s *Snapshot) everyPart() []*Snapshot { return slices.Concat(s.Parts(), s.Parts()[0].upstream) }
