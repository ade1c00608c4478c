// Package marks follows the data of columns that have a tag or a key of meta, such as pii, to wherever it goes.
package marks

import (
	"maps"
	"slices"
	"strings"

	"headwater/lineage"
)

// Of lists the marks in some notes: the tags, and the keys of meta that are not false.
func Of(notes *lineage.Notes) []string {
	marks := slices.Clone(notes.Tags)
	for key, value := range notes.Meta {
		if value != false && value != nil {
			marks = append(marks, key)
		}
	}
	marks = slices.DeleteFunc(marks, func(mark string) bool { return sheds(notes, mark) })
	slices.Sort(marks)
	return slices.Compact(marks)
}

func sheds(notes *lineage.Notes, mark string) bool { return notes.Meta[mark] == false }

// Marks are those of a graph.
type Marks struct {
	graph *lineage.Graph
	// notes are those of the columns that have tags or meta, and marked the columns that have each mark.
	notes  map[lineage.ColumnID]*lineage.Notes
	marked map[string][]lineage.FieldID
	// doubted holds those of the marked that stand in for another project's, and only may carry the mark.
	doubted map[marking]bool
	// index is made on first use.
	index *lineage.Index
}

type marking struct {
	mark string
	lineage.FieldID
}

// In finds the marks of a graph. A column of another project's model counts as marked if it carries the mark there.
func In(g *lineage.Graph) *Marks {
	m := writtenIn(g)
	isStandIn := func(n *lineage.Node) bool { return n != nil && n.StandIn }
	if g.Neighbours == nil || !slices.ContainsFunc(g.Nodes, isStandIn) {
		return m
	}
	all := Across(g)
	for mark, marked := range all.marked {
		for _, c := range all.Spread(mark, marked, all.policiesOn(mark)) {
			if n := g.Node(c.Node); isStandIn(n) && n.Column(c.Column) != nil {
				m.marked[mark], m.doubted[marking{mark, c.FieldID}] = append(m.marked[mark], c.FieldID), c.Unsure
			}
		}
	}
	return m
}

// Across finds the marks of a graph and of its neighbours, to be followed through all of them.
func Across(g *lineage.Graph) *Marks {
	if !slices.ContainsFunc(g.Neighbours, func(other *lineage.Graph) bool { return len(writtenIn(other).marked) > 0 }) {
		return writtenIn(g)
	}
	return writtenIn(lineage.Combine(g.Root, append([]*lineage.Graph{g}, g.Neighbours...)).Graph)
}

// Graph is the one that the marks are followed in.
func (m *Marks) Graph() *lineage.Graph { return m.graph }

func writtenIn(g *lineage.Graph) *Marks {
	m := &Marks{graph: g, doubted: map[marking]bool{}, notes: map[lineage.ColumnID]*lineage.Notes{}, marked: map[string][]lineage.FieldID{}}
	for _, n := range g.Nodes {
		for i := 0; n.Resource != nil && i < len(n.Resource.Documented); i++ {
			entry := &n.Resource.Documented[i]
			if len(entry.Tags)+len(entry.Meta) == 0 {
				continue
			}
			if id, found := fieldOf(n, entry.Name); found {
				if id.Field == "" {
					m.notes[id.ColumnID] = &entry.Notes
				}
				for _, mark := range Of(&entry.Notes) {
					m.marked[mark] = append(m.marked[mark], id)
				}
			}
		}
	}
	return m
}

// fieldOf reads a documented name, which may lead on to a struct's field.
func fieldOf(n *lineage.Node, name string) (_ lineage.FieldID, found bool) {
	c, field := n.Column(strings.Trim(name, "\"`")), ""
	if c == nil {
		var column string
		column, field, _ = strings.Cut(name, ".")
		c = n.Column(column)
	}
	if c == nil {
		return lineage.FieldID{ColumnID: lineage.ColumnID{Node: n.ID, Column: name}}, n.Open
	}
	return lineage.FieldID{ColumnID: lineage.ColumnID{Node: n.ID, Column: c.Name}, Field: field}, true
}

// Names lists the marks that some column has.
func (m *Marks) Names() []string { return slices.Sorted(maps.Keys(m.marked)) }

// Marked lists the columns and fields that have a mark of their own.
func (m *Marks) Marked(mark string) []lineage.FieldID { return m.marked[mark] }

// Carrier is a column or a field that holds marked data.
type Carrier struct {
	lineage.FieldID
	// From is the step before, and nil where the mark is its own.
	From *Carrier
	// Unsure says that the way here rests on a guess, or leads through a node whose lineage is not exact.
	Unsure bool
}

// Path lists the steps from the marked column to this one.
func (c *Carrier) Path() (path []lineage.FieldID) {
	for ; c != nil; c = c.From {
		path = append(path, c.FieldID)
	}
	slices.Reverse(path)
	return path
}

// Spread follows a mark from some of the columns that have it, along direct edges. An edge that is
// cleared for all of some policies ends the way. It lists those that surely carry it first.
func (m *Marks) Spread(mark string, from []lineage.FieldID, policies lineage.Policies) []*Carrier {
	var found, pending, unsure []*Carrier
	for _, id := range from {
		pending = append(pending, &Carrier{FieldID: id, Unsure: m.doubted[marking{mark, id}]})
	}
	for met := map[lineage.FieldID]bool{}; len(pending)+len(unsure) > 0; pending = pending[1:] {
		if len(pending) == 0 {
			pending, unsure = unsure, nil
		}
		c := pending[0]
		if notes := m.notes[c.ColumnID]; met[c.FieldID] || notes != nil && sheds(notes, mark) {
			continue
		}
		met[c.FieldID], found = true, append(found, c)
		for _, next := range m.stepsFrom(c, policies) {
			if next.Unsure && !c.Unsure {
				unsure = append(unsure, next)
			} else {
				pending = append(pending, next)
			}
		}
	}
	return found
}

func (m *Marks) stepsFrom(c *Carrier, policies lineage.Policies) (steps []*Carrier) {
	if m.index == nil {
		m.index = lineage.NewIndex(m.graph)
	}
	for _, link := range m.index.FieldUses(c.FieldID) {
		n := m.graph.Node(link.To.Node)
		if link.Type != lineage.Direct || link.To.Column == "" || n.Kind.IsTest() || policies != 0 && link.Cleared&policies == policies {
			continue
		}
		mayBeCleared := n.MayClear&policies != 0 && link.Subtype != lineage.Identity
		steps = append(steps, &Carrier{link.To, c, c.Unsure || link.Guess || n.Status != lineage.OK || mayBeCleared})
	}
	for _, twin := range m.graph.Aliases(c.Node) {
		if column := twin.Column(c.Column); column != nil {
			steps = append(steps, &Carrier{lineage.FieldID{ColumnID: lineage.ColumnID{Node: twin.ID, Column: column.Name}, Field: c.Field}, c, c.Unsure})
		}
	}
	return steps
}

// MayHold gives the nodes that may hold marked data in columns which no edge shows, each with the node that could not be followed.
func (m *Marks) MayHold(carriers []*Carrier) map[string]*lineage.Node {
	holds, blamed := map[string]bool{}, map[string]*lineage.Node{}
	for _, c := range carriers {
		holds[c.Node] = true
	}
	for _, n := range m.graph.Topological() {
		for _, parent := range n.Parents() {
			switch {
			case n.Kind.IsTest() || blamed[n.ID] != nil:
			case (holds[parent] || blamed[parent] != nil) && isInexact(n):
				blamed[n.ID] = n
			case blamed[parent] != nil && takesDataFrom(n, parent):
				blamed[n.ID] = blamed[parent]
			}
		}
	}
	return blamed
}

func isInexact(n *lineage.Node) bool {
	return n.Status != lineage.OK || n.Open && len(n.OpenStars) == 0 && n.Kind != lineage.Source && !n.Kind.IsSemantic()
}

func takesDataFrom(n *lineage.Node, parent string) bool {
	return slices.ContainsFunc(n.OpenStars, func(s lineage.OpenStar) bool { return s.Node == parent }) ||
		slices.ContainsFunc(n.Columns, func(c lineage.Column) bool {
			return slices.ContainsFunc(c.Inputs, func(e lineage.Edge) bool { return e.Node == parent && e.Type == lineage.Direct })
		})
}

// Ancestor is a marked column whose data another holds.
type Ancestor struct {
	lineage.FieldID
	Marks  []string
	Unsure bool
}

func (m *Marks) policiesOn(mark string) (policies lineage.Policies) {
	for i, policy := range m.graph.Policies {
		if policy.Mark == mark {
			policies |= 1 << i
		}
	}
	return policies
}

// Carried gives each column's marked ancestors. What every policy on a mark takes to clear it, clears it here.
func (m *Marks) Carried() map[lineage.ColumnID][]Ancestor {
	carried := map[lineage.ColumnID][]Ancestor{}
	for _, mark := range m.Names() {
		for _, origin := range m.marked[mark] {
			for _, c := range m.Spread(mark, []lineage.FieldID{origin}, m.policiesOn(mark)) {
				list := carried[c.ColumnID]
				at := slices.IndexFunc(list, func(a Ancestor) bool { return a.FieldID == origin })
				switch {
				case c.ColumnID == origin.ColumnID:
				case at < 0:
					carried[c.ColumnID] = append(list, Ancestor{origin, []string{mark}, c.Unsure})
				case !slices.Contains(list[at].Marks, mark):
					list[at].Marks = append(list[at].Marks, mark)
				}
			}
		}
	}
	return carried
}
