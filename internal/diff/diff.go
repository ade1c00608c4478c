// Package diff compares the meaning of two scans: what changed, what that
// reaches downstream, and what it breaks.
package diff

import (
	"cmp"

	"headwater/internal/check"
	"headwater/lineage"
	"headwater/project"
	"headwater/project/files"
)

// comparison holds a Compare in progress.
type comparison struct {
	base, head *side
	// before gives the base's node for the id of each head node that has one.
	before map[string]*lineage.Node
	edits  edits
	// isOtherTarget says that another comparison accounts for what runs on no target.
	isOtherTarget bool
	// override and scripts remember what editedOverride and unseenInScript have found.
	override    *string
	scripts     map[string]string
	editedSeeds map[string]bool
	// broken holds the nodes with an error that the base does not have.
	broken map[string]bool
	// columnsUnknown holds the nodes whose columns one side could not work out.
	columnsUnknown map[string]bool
	changes        map[string]*Change
	// affected are columns and rows whose own definition is the same, but which rest on something that is not.
	affected []lineage.ColumnID
}

// Scan is one side of a comparison: a graph with digests, and the files that it was made of.
type Scan struct {
	*lineage.Graph
	Disk files.System
	// Snapshot is nil for a side that has no files.
	Snapshot *project.Snapshot
	// Targets are the same files under other targets, each of which has its name in target.
	Targets []Scan
	target  string
	// outside is set on the head of one project among several.
	outside outside
	// ChangedPackages names the installed packages that a base was scanned with, though it may have had other versions.
	ChangedPackages []string
}

// All gives the scan, and then those under other targets.
func (s Scan) All() []Scan { return append([]Scan{s}, s.Targets...) }

// Compare compares two scans. The config applies to both.
func Compare(base, head Scan, config check.Config) *Report {
	report := compare(base, head, config)
	report.addOtherTargets(base, head, config)
	return report
}

func compare(base, head Scan, config check.Config) *Report {
	base.Graph, head.Graph = base.WithDeepDigests(), head.WithDeepDigests()
	c := &comparison{
		base: newSide(base), head: newSide(head), isOtherTarget: head.target != "", scripts: map[string]string{},
		broken: map[string]bool{}, columnsUnknown: map[string]bool{}, changes: map[string]*Change{}, editedSeeds: map[string]bool{},
	}
	c.base.other, c.head.other, c.head.isHead = c.head, c.base, true
	c.edits = c.findEdits()
	gone := c.pairNodes()
	report := &Report{head: head.Graph, project: cmp.Or(head.Project, base.Project)}
	c.sortFaults(report, config)
	order := head.Topological()
	for _, n := range order {
		if c.adoptOutside(n) {
			continue
		}
		if change := c.compareNode(n); change != nil {
			c.changes[n.ID] = change
			report.Changes = append(report.Changes, change)
		}
	}
	for _, n := range gone {
		report.Changes = append(report.Changes, c.removal(n))
	}
	if !c.isOtherTarget {
		report.Unsure = c.unsureFiles()
	}
	report.Reached = c.reach(order)
	c.noteTypes(report)
	c.addRollout(report, gone, config)
	return report
}
