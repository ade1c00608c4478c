package marks

import (
	"slices"
	"strings"

	"headwater/lineage"
)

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
		if met[c.FieldID] || c.From != nil && m.sheds(mark, c.FieldID) {
			continue
		}
		met[c.FieldID], found = true, append(found, c)
		for _, next := range slices.Concat(m.alongEdges(c, policies), m.besideEdges(c), m.byPosition(c, policies)) {
			if next.Unsure && !c.Unsure {
				unsure = append(unsure, next)
			} else {
				pending = append(pending, next)
			}
		}
	}
	return found
}

// sheds reports whether a field, or anything that holds it, is said to lack a mark.
func (m *Marks) sheds(mark string, id lineage.FieldID) bool {
	for len(m.shed) > 0 {
		if shed := m.shed[folded(mark, id)]; shed || id.Field == "" {
			return shed
		}
		id.Field = id.Field[:max(strings.LastIndexByte(id.Field, '.'), 0)]
	}
	return false
}

func (m *Marks) alongEdges(c *Carrier, policies lineage.Policies) (steps []*Carrier) {
	for _, link := range m.ways().FieldUses(c.FieldID) {
		n := m.graph.Node(link.To.Node)
		if link.Type != lineage.Direct || link.To.Column == "" || n.Kind.IsTest() || policies != 0 && link.Cleared&policies == policies {
			continue
		}
		mayBeCleared := n.MayClear&policies != 0 && link.Subtype != lineage.Identity
		mayBeLeftOut := c.Field != "" && link.Field == "" && link.To.Field == "" && link.Subtype != lineage.Identity && !m.hasKnownFields(c.ColumnID)
		steps = append(steps, &Carrier{link.To, c, c.Unsure || link.Guess || n.Status != lineage.OK || mayBeCleared || mayBeLeftOut})
	}
	return steps
}

// hasKnownFields reports whether an edge from a column says which of its fields is read. One from an array of unknown structs does not.
func (m *Marks) hasKnownFields(id lineage.ColumnID) bool {
	c := m.graph.Node(id.Node).Column(id.Column)
	return c != nil && (c.Fields != nil || c.Type.StructFields() != nil)
}

// anyColumn stands for the columns that a star makes of a struct whose fields are not known.
const anyColumn = "*"

// besideEdges gives the steps into the same table under another name, and through a star over a struct.
func (m *Marks) besideEdges(c *Carrier) (steps []*Carrier) {
	step := func(n *lineage.Node, column, field string, unsure bool) {
		steps = append(steps, &Carrier{lineage.FieldID{ColumnID: columnOf(n, column), Field: field}, c, c.Unsure || unsure})
	}
	for _, twin := range m.ways().twins[c.Node] {
		if twin.Open || twin.Column(c.Column) != nil {
			step(twin.Node, c.Column, c.Field, twin.unsure)
		}
	}
	for _, child := range m.graph.Children(c.Node) {
		for _, star := range child.OpenStars {
			if star.Node == c.Node && strings.EqualFold(star.Column, c.Column) && !child.Kind.IsTest() {
				// The star may be over some other part of the column than the marked one.
				step(child, anyColumn, "", star.Guess || child.Status != lineage.OK || c.Field != "")
			}
		}
	}
	return steps
}

// byPosition gives the steps that start from a position in an open table, where any column may stand.
func (m *Marks) byPosition(c *Carrier, policies lineage.Policies) (steps []*Carrier) {
	n := m.graph.Node(c.Node)
	for i := 0; n.Open && i < len(n.Columns); i++ {
		if !n.Columns[i].Inferred || !isPosition(n.Columns[i].Name) {
			continue
		}
		there := &Carrier{FieldID: lineage.FieldID{ColumnID: lineage.ColumnID{Node: n.ID, Column: n.Columns[i].Name}, Field: c.Field}}
		for _, step := range m.alongEdges(there, policies) {
			// A star passes the column on by its name.
			if step.From, step.Unsure = c, true; step.Column != there.Column || !m.graph.Node(step.Node).Open {
				steps = append(steps, step)
			}
		}
	}
	return steps
}

// isPosition reports whether a name is such as DuckDB's #2 or Snowflake's $2.
func isPosition(name string) bool {
	return len(name) > 1 && (name[0] == '#' || name[0] == '$') && strings.Trim(name[1:], "0123456789") == ""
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
