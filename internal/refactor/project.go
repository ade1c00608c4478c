// Package refactor renames a column, a model or a name within one query, wherever it is used. It
// offers a change only after scanning the result and finding that everything means what it did.
package refactor

import (
	"cmp"
	"context"
	"path/filepath"

	"headwater/internal/check"
	"headwater/lineage"
	"headwater/project"
	"headwater/project/files"
	"headwater/resolve/dialect"
)

// Project is a scan in which things can be renamed. It is not safe for concurrent use.
type Project struct {
	Graph *lineage.Graph

	options  project.Options
	snapshot *project.Snapshot
	dialect  *dialect.Dialect
	home     *lineage.Origin
	names    *index
	// trialCopy serves every rename that moves no file.
	trialCopy *trialCopy
	faults    []lineage.Diagnostic
	texts     map[string]*files.Text
	scalars   map[string][]scalar
}

// Open scans a project with all that renaming needs.
func Open(ctx context.Context, options project.Options) (*Project, error) {
	options.Names, options.Digests, options.Detail, options.ResultSets = true, true, false, nil
	snapshot, err := project.NewWorkspace(options).Update(ctx)
	if err != nil {
		return nil, err
	}
	options.Progress, options.Stdin = nil, nil
	g := snapshot.Graph
	d, err := dialect.Lookup(cmp.Or(g.Dialect, dialect.Generic))
	return &Project{
		Graph: g, options: options, snapshot: snapshot, dialect: d, home: homeOf(g), names: indexNames(g), faults: check.Run(g, check.Config{}),
		texts: map[string]*files.Text{}, scalars: map[string][]scalar{},
	}, err
}

func (p *Project) disk(path string) string {
	return files.Absolute(p.Graph.Root, filepath.FromSlash(path))
}

// text gives a file as places count in it. One that cannot be read is empty.
func (p *Project) text(path string) *files.Text {
	if p.texts[path] == nil {
		text, scanned := p.Graph.Files[path]
		if !scanned {
			text, _ = p.options.Files.Read(p.disk(path))
		}
		p.texts[path] = &files.Text{Path: path, Text: text}
	}
	return p.texts[path]
}

// span is a range of the bytes of such a text.
type span struct {
	path       string
	start, end int
}

func (p *Project) spanOf(place lineage.Place) span {
	text := p.text(place.Path)
	start := text.Offset(place)
	return span{place.Path, start, max(start, text.Offset(lineage.Place{Line: place.EndLine, Column: place.EndColumn}))}
}

func (p *Project) placeOf(s span) lineage.Place {
	place := p.text(s.path).Between(s.start, s.end)
	if s.start == s.end {
		place.EndLine, place.EndColumn = place.Line, place.Column
	}
	return place
}

func (p *Project) written(s span) string { return p.text(s.path).Text[s.start:s.end] }
