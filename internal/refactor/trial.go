package refactor

import (
	"context"

	"headwater/internal/check"
	"headwater/lineage"
	"headwater/project"
)

// trialCopy is a resident copy of the project, on which edits are tried.
type trialCopy struct {
	workspace *project.Workspace
	checks    check.Series
	// untouched is its graph with no edit, or nil if a file has moved.
	untouched *lineage.Graph
	buffers   map[string]string
}

func (r *renaming) openTrialCopy(ctx context.Context) (*trialCopy, error) {
	options := r.options
	if options.Names = false; r.movedFile != "" {
		options.Files, options.Dir, options.Paths = options.Files.Without(r.disk(r.movedFile)), r.Graph.Root, nil
		return &trialCopy{workspace: project.NewWorkspace(options)}, nil
	}
	if r.Project.trialCopy == nil {
		workspace := project.NewWorkspace(options)
		snapshot, err := workspace.Update(ctx)
		if err != nil {
			return nil, err
		}
		r.Project.trialCopy = &trialCopy{workspace: workspace, untouched: snapshot.Graph}
	}
	return r.Project.trialCopy, nil
}

// try scans the project as some edits would leave it.
func (r *renaming) try(ctx context.Context, edits map[span]string) (*outcome, error) {
	texts := map[string]string{}
	if r.movedFile != "" {
		texts[r.disk(r.newPath(r.movedFile))] = r.text(r.movedFile).Text
	}
	for file, steps := range stepsByFile(edits) {
		texts[r.disk(r.newPath(file))] = applied(r.text(file).Text, steps)
	}
	b := r.trialCopy
	for path := range b.buffers {
		if _, edited := texts[path]; !edited {
			b.workspace.CloseBuffer(path)
		}
	}
	for path, text := range texts {
		if was, edited := b.buffers[path]; !edited || was != text {
			b.workspace.SetBuffer(path, text)
		}
	}
	b.buffers = texts
	snapshot, err := b.workspace.Update(ctx)
	if err != nil {
		return nil, err
	}
	return r.compare(snapshot.Graph), nil
}
