package diff

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"headwater/lineage"
	"headwater/template/python"
)

// pairNodes finds each head node's earlier self, under its own id or another, and gives the base's nodes that have no later one.
func (c *comparison) pairNodes() (gone []*lineage.Node) {
	c.before = make(map[string]*lineage.Node, len(c.head.Nodes))
	lost := map[likeness][]*lineage.Node{}
	for _, n := range c.base.Topological() {
		if c.head.Node(n.ID) != nil {
			c.before[n.ID] = n
		} else if isDefined(n) {
			gone = append(gone, n)
			for _, key := range c.base.likenesses(n) {
				lost[key] = append(lost[key], n)
			}
		}
	}
	renamed := map[*lineage.Node]bool{}
	for _, n := range c.head.Nodes {
		if c.before[n.ID] != nil || len(lost) == 0 {
			continue
		}
		for _, key := range c.head.likenesses(n) {
			if at := slices.IndexFunc(lost[key], func(was *lineage.Node) bool { return !renamed[was] }); at >= 0 {
				c.before[n.ID], renamed[lost[key][at]] = lost[key][at], true
				break
			}
		}
	}
	return slices.DeleteFunc(gone, func(n *lineage.Node) bool { return renamed[n] })
}

// isDefined tells a node of the files from a table that they merely name.
func isDefined(n *lineage.Node) bool { return n.Path != "" }

// likeness is something that a node keeps when it is renamed.
type likeness struct {
	kind    lineage.Kind
	text    string
	meaning uint64
}

func (s *side) likenesses(n *lineage.Node) []likeness {
	var keys []likeness
	if text := s.Files[n.Path]; n.Kind == lineage.Model && text != "" {
		keys = append(keys, likeness{kind: n.Kind, text: text})
	}
	if test := genericTest(n); test != nil {
		text := test.Name + " " + test.Target
		for _, column := range test.Columns {
			text += " " + strings.ToLower(column.Name)
		}
		keys = append(keys, likeness{kind: n.Kind, text: text})
	}
	if hasSQL(n) {
		local, deep := n.RowsDigest.Local, n.RowsDigest.Deep
		for _, column := range n.Columns {
			local, deep = local+column.Digest.Local, deep+column.Digest.Deep
		}
		keys = append(keys, likeness{kind: n.Kind, meaning: local}, likeness{kind: n.Kind, meaning: deep})
	}
	return keys
}

func (c *comparison) removal(n *lineage.Node) *Change {
	change := &Change{Node: n, Type: Removed, Edited: true}
	// If its file is still there, the node is switched off.
	if hasFileToItself(n) {
		isThere := c.head.Disk.Exists(filepath.Join(c.head.Root, n.Path))
		if isThere && !slices.ContainsFunc(c.head.Nodes, func(other *lineage.Node) bool { return other.Path == n.Path }) {
			change.Type = Disabled
		}
	}
	return change
}

// compareNode gives what differs in a node whose parents have been compared, or nil.
func (c *comparison) compareNode(n *lineage.Node) *Change {
	was := c.before[n.ID]
	switch {
	case was == nil, isDefined(n) && !isDefined(was):
		return addition(n)
	case isDefined(was) && !isDefined(n):
		// Something still names it.
		return &Change{Node: was, Type: Removed, Edited: true}
	}
	edited := was.ID != n.ID || c.base.Files[was.Path] != c.head.Files[n.Path]
	change := &Change{Node: n, Type: Changed, Edited: edited, Settings: compareSettings(was, n)}
	if genericTest(n) != nil {
		// dbt makes a test's id from its arguments.
		change.Arguments = was.ID != n.ID
	} else if was.Name != n.Name {
		change.FormerName = was.Name
	}
	c.compareParents(change, was, n)
	switch {
	case unanalysed(was) || unanalysed(n):
		c.compareUnanalysed(change, was, n)
	case n.Kind == lineage.Seed:
		c.compareSeed(change, was, n)
	case !change.Edited && c.isBelowUnknown(was, n):
		c.affected = append(c.affected, lineage.ColumnID{Node: n.ID})
	default:
		c.compareColumns(change, was, n)
		c.compareRows(change, was, n)
		change.Rewired = change.Rewired || change.isEmpty() && !c.broken[n.ID] && c.dropsLostRead(was, n)
		if hasSQL(n) && n.Resource != nil {
			change.Unsure = cmp.Or(c.unseenInTemplate(change, was, n), change.Unsure)
		}
	}
	if !unanalysed(was) && !unanalysed(n) {
		compareAsides(change, was, n)
	}
	change.Unsure = cmp.Or(change.Unsure, c.unseenAround(was, n), c.unseenInWriters(change, n))
	if change.isEmpty() {
		return nil
	}
	return change
}

func addition(n *lineage.Node) *Change {
	if !isDefined(n) {
		return nil
	}
	change := &Change{Node: n, Type: Added, Edited: true}
	if !n.Kind.IsTest() {
		for _, column := range ownColumns(n) {
			change.Added = append(change.Added, column.Name)
		}
	}
	return change
}

func (change *Change) altersColumns() bool {
	return len(change.Added)+len(change.Removed)+len(change.Renamed)+len(change.Redefined) > 0 || change.Reordered || change.Stars
}

func (change *Change) altersResult() bool { return change.altersColumns() || change.Rows }

func (change *Change) isEmpty() bool {
	return !change.altersResult() && !change.Rewired && !change.Arguments && change.FormerName == "" && change.Unsure == "" &&
		len(change.Settings)+len(change.NewParents)+len(change.FormerParents) == 0
}

// isBelowUnknown reports whether a node looks different only because one side could not analyse an ancestor.
func (c *comparison) isBelowUnknown(was, n *lineage.Node) bool {
	below := slices.ContainsFunc(n.Parents(), func(id string) bool { return c.columnsUnknown[id] })
	c.columnsUnknown[n.ID] = below && was.Open != n.Open
	return below
}

func (c *comparison) compareParents(change *Change, was, n *lineage.Node) {
	// A node that failed may have lost sight of some.
	if was.Status == lineage.Failed || n.Status == lineage.Failed || slices.Equal(was.DependsOn, n.DependsOn) {
		return
	}
	change.NewParents = c.head.namesOf(n.Parents(), was.Parents())
	change.FormerParents = c.base.namesOf(was.Parents(), n.Parents())
}

// namesOf names the nodes with some ids, apart from those in a sorted list.
func (s *side) namesOf(ids, except []string) []string {
	var names []string
	for _, id := range ids {
		if _, excepted := slices.BinarySearch(except, id); !excepted && s.Node(id) != nil {
			names = append(names, s.Node(id).Name)
		}
	}
	return names
}

// compareUnanalysed falls back on the text, for a Python model or one that failed on either side.
func (c *comparison) compareUnanalysed(change *Change, was, n *lineage.Node) {
	before, after := c.base.Files[was.Path], c.head.Files[n.Path]
	c.columnsUnknown[n.ID] = unanalysed(was) != unanalysed(n)
	if was.IsPython() && n.IsPython() {
		if c.compareColumns(change, was, n); !python.Same(before, after) {
			change.Unsure = "its Python code changed, and is not analysed"
		}
		return
	}
	switch edited := change.Edited && c.columnsUnknown[n.ID] && hasFileToItself(n) || !code.equal(c.ownCode(was, n)); {
	case edited && unanalysed(n):
		change.Unsure = "its code changed, and cannot be analysed"
	case edited:
		change.Unsure = "its code changed, and could not be analysed at the base"
	case mentionsAny(after, c.edits.leading):
		change.Unsure = unsureOfMacro
	case c.columnsUnknown[n.ID]:
		c.affected = append(c.affected, lineage.ColumnID{Node: n.ID})
	}
}

func hasFileToItself(n *lineage.Node) bool { return n.Kind == lineage.Model || n.Kind == lineage.Seed }

// compareRows tells a change to what decides the rows from one further upstream.
func (c *comparison) compareRows(change *Change, was, n *lineage.Node) {
	rows := lineage.ColumnID{Node: n.ID}
	change.Rows = c.isRedefined(change, rows, was.RowsDigest, n.RowsDigest, func() bool { return c.followsRenames(change, was.Rows, n.Rows) })
}

// isRedefined judges a column or a row set by its digests, and notes one that is only rewired or reached.
func (c *comparison) isRedefined(change *Change, id lineage.ColumnID, before, after lineage.Digest, followsRenames func() bool) bool {
	// A name that no longer binds alters the digests, but the error says all there is to say.
	sameHere := before.Local == after.Local || c.broken[id.Node] && !change.Edited
	switch sameThroughout := before.Deep == after.Deep; {
	case sameHere && !sameThroughout:
		c.affected = append(c.affected, id)
	case sameHere:
	case sameThroughout && followsRenames():
		change.Rewired = true
	default:
		return true
	}
	return false
}

// dropsLostRead reports whether a node has stopped reading a column that its parent no longer has.
// Its result may be the same, as where a macro lists the parent's columns, but its SQL is not.
func (c *comparison) dropsLostRead(was, n *lineage.Node) bool {
	return hasSQL(n) && slices.ContainsFunc(was.Reads, func(read lineage.Read) bool {
		parent := c.changes[read.Node]
		if parent == nil {
			return false
		}
		lost := slices.Contains(parent.Removed, read.Column) || slices.ContainsFunc(parent.Renamed, func(r Rename) bool { return r.From == read.Column })
		return lost && !slices.ContainsFunc(n.Reads, func(r lineage.Read) bool { return r.Node == read.Node && strings.EqualFold(r.Column, read.Column) })
	})
}

// followsRenames reports whether new inputs are explained by a change to the parents, or to which they are.
// If not, the node has picked another of two inputs that are computed alike, but from different rows.
func (c *comparison) followsRenames(change *Change, before, after []lineage.Edge) bool {
	if len(change.NewParents)+len(change.FormerParents) > 0 {
		return true
	}
	return slices.EqualFunc(before, after, func(a, b lineage.Edge) bool { return a.Node == b.Node })
}
