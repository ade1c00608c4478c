package main

import (
	"github.com/spf13/cobra"

	"headwater/lineage"
	"headwater/project"
)

// scan runs a scan for a command, with progress on a terminal.
func scan(cmd *cobra.Command, options project.Options) (*lineage.Graph, error) {
	defer showProgress(cmd, &options)()
	graph, err := project.Scan(cmd.Context(), options)
	if err != nil {
		return nil, err
	}
	return graph, refuseToOverwrite(cmd, graph)
}

// openWorkspace is scan for a command that will scan again.
func openWorkspace(cmd *cobra.Command, options project.Options) (*project.Workspace, *project.Snapshot, error) {
	defer showProgress(cmd, &options)()
	workspace := project.NewWorkspace(options)
	snapshot, err := workspace.Update(cmd.Context())
	if err != nil {
		return nil, nil, err
	}
	return workspace, snapshot, refuseToOverwrite(cmd, snapshot.Graph)
}

// scanParts is scan for several parts, which the function takes together.
func scanParts(cmd *cobra.Command, parts []project.Options, take func([]project.Options) ([]*project.Snapshot, error)) ([]*project.Snapshot, error) {
	var shared project.Options
	defer showProgress(cmd, &shared)()
	for i := range parts {
		parts[i].Progress = shared.Progress
	}
	snapshots, err := take(parts)
	for i := 0; err == nil && i < len(snapshots); i++ {
		err = refuseToOverwrite(cmd, snapshots[i].Graph)
	}
	return snapshots, err
}
