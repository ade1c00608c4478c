package main

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"headwater/internal/selection"
	"headwater/lineage"
)

// selectFlags choose the nodes that a command reports on.
type selectFlags struct {
	selects, excludes []string
	// named is that of a selector in selectors.yml.
	named string
}

func (f *selectFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.selects, "select", nil, "report only on what a dbt `SELECTOR` chooses, such as +orders or \"tag:pii stg_*\"")
	cmd.Flags().StringArrayVar(&f.excludes, "exclude", nil, "leave out what a dbt `SELECTOR` chooses")
	cmd.Flags().StringVar(&f.named, "selector", "", "report only on what the selector of this `NAME` in selectors.yml chooses")
	cmd.MarkFlagsMutuallyExclusive("select", "selector")
}

// asks reports whether the flags name what to report.
func (f *selectFlags) asks() bool { return f.selects != nil || f.named != "" }

func (f *selectFlags) selector() (selection.Selector, error) {
	if f.named != "" {
		return selection.Parse([]string{"selector:" + f.named}, f.excludes)
	}
	return selection.Parse(f.selects, f.excludes)
}

// narrow cuts a whole graph down to the selection and to the files that were
// named. A selector that matches nothing is an error if it leaves nothing to
// report, so that a slip of the hand cannot pass for a clean run.
func (f *selectFlags) narrow(cmd *cobra.Command, whole *lineage.Graph) (*lineage.Graph, error) {
	selector, err := f.selector()
	if err == nil {
		selector, err = selector.In(whole)
	}
	if err != nil {
		return nil, err
	}
	graph, unmatched := selector.Apply(whole)
	if len(graph.Nodes) == 0 && len(whole.Nodes) > 0 {
		if len(unmatched) > 0 {
			return nil, errors.New(strings.Join(unmatched, "\n"))
		}
		unmatched = []string{"no node is selected"}
	}
	for _, complaint := range slices.Compact(unmatched) {
		warn(cmd, complaint)
	}
	return graph, nil
}
