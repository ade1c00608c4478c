package diff

import (
	"slices"

	"headwater/internal/rollout"
	"headwater/lineage"
)

// Report is the outcome of a comparison. Its nodes come parents first.
type Report struct {
	Changes []*Change
	Reached []*Impact
	// Unsure are the edits that belong to no node, and whose effect is not known.
	Unsure []UnsureFile
	// Introduced are the diagnostics that the base does not have, and Existing those that it does.
	Introduced, Existing []lineage.Diagnostic
	// Fixed counts the base's errors that are gone.
	Fixed int

	head *lineage.Graph
	// project is the name of the dbt project, if there is one, and parts are the reports that Combine made this of.
	project string
	parts   []*Report
	// effects are those of a deployment, which may go on in other projects.
	effects []rollout.Effect
}

// Type says what became of a node.
type Type string

// The types of change.
const (
	Added    Type = "added"
	Removed  Type = "removed"
	Disabled Type = "disabled"
	Changed  Type = "changed"
)

// Change is what differs in one node.
type Change struct {
	// Node is the base's if the head has none.
	Node *lineage.Node `json:"-"`
	// Project names the dbt project that was scanned, in a report on several.
	Project string `json:"project,omitempty"`
	// Target is set where the node differs only on that other target.
	Target string `json:"target,omitempty"`
	Type   Type   `json:"change"`
	// Edited says that the node's own file differs. If not, the cause is a macro, a setting or a parent.
	Edited     bool   `json:"edited"`
	FormerName string `json:"former_name,omitempty"`

	Added     []string `json:"added,omitempty"`
	Removed   []string `json:"removed,omitempty"`
	Renamed   []Rename `json:"renamed,omitempty"`
	Redefined []string `json:"redefined,omitempty"`
	// Retyped are those of the redefined columns whose type differs.
	Retyped   []Retype `json:"retyped,omitempty"`
	Reordered bool     `json:"reordered,omitempty"`
	// Rows says that what decides the rows differs: a filter, a join, a grouping or a seed's content.
	Rows bool `json:"rows,omitempty"`
	// Stars says that the node passes on the unlisted columns of other parents than before.
	Stars bool `json:"stars,omitempty"`
	// Rewired says that the node gets the same result from columns or parents of other names.
	Rewired bool `json:"rewired,omitempty"`
	// Arguments says that a generic test is given other arguments.
	Arguments bool `json:"arguments,omitempty"`

	NewParents    []string  `json:"new_parents,omitempty"`
	FormerParents []string  `json:"former_parents,omitempty"`
	Settings      []Setting `json:"settings,omitempty"`
	// Unsure says why more may have changed than is listed.
	Unsure string `json:"unsure,omitempty"`
}

// Rename is a column that is defined as before under another name.
type Rename struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// Setting is a part of a node's config that differs. A side that does not set it is empty.
type Setting struct {
	Name string `json:"name"`
	From string `json:"from,omitempty"`
	To   string `json:"to,omitempty"`
}

// Impact is how changes upstream bear on a node. With no columns and no rows,
// it is a test or an exposure, or it reads a table that has moved.
type Impact struct {
	Node *lineage.Node `json:"-"`
	// Project and Target are as in a Change.
	Project string   `json:"project,omitempty"`
	Target  string   `json:"target,omitempty"`
	Columns []string `json:"columns,omitempty"`
	// Retyped are those of the columns whose type differs.
	Retyped []Retype `json:"retyped,omitempty"`
	// Rows says that the set of rows may differ, and with it any value computed over several.
	Rows bool `json:"rows,omitempty"`
	// Unsure says that what the node reads is not fully known, so it is taken to be reached.
	Unsure bool `json:"unsure,omitempty"`
}

// IsEmpty reports whether the change is known to mean nothing.
func (r *Report) IsEmpty() bool { return len(r.Changes)+len(r.Reached)+len(r.Unsure) == 0 }

// Narrow keeps what the report says of some nodes, and the diagnostics of no node.
func (r *Report) Narrow(chosen func(id string) bool) {
	r.Changes = slices.DeleteFunc(r.Changes, func(c *Change) bool { return !chosen(c.Node.ID) })
	r.Reached = slices.DeleteFunc(r.Reached, func(i *Impact) bool { return !chosen(i.Node.ID) })
	elsewhere := func(d lineage.Diagnostic) bool { return r.head.Node(d.Node) != nil && !chosen(d.Node) }
	r.Introduced, r.Existing = slices.DeleteFunc(r.Introduced, elsewhere), slices.DeleteFunc(r.Existing, elsewhere)
}
