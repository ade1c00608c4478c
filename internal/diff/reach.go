package diff

import (
	"maps"
	"slices"

	"headwater/lineage"
)

// spread follows changes downstream.
type spread struct {
	*comparison
	index   *lineage.Index
	impacts map[string]*Impact
	// touched holds, in lower case, the columns and rows that changed or were reached; alteredNodes holds their nodes.
	touched      map[lineage.ColumnID]bool
	alteredNodes map[string]bool
}

// reach lists what the changes bear on, in the order given.
func (c *comparison) reach(order []*lineage.Node) []*Impact {
	if len(c.changes) == 0 && len(c.affected) == 0 {
		return nil
	}
	s := &spread{
		comparison: c,
		impacts:    map[string]*Impact{}, touched: map[lineage.ColumnID]bool{}, alteredNodes: map[string]bool{},
	}
	below := s.belowChanges()
	// Digests also differ with no change upstream, as when a source documents another column.
	s.affected = slices.DeleteFunc(s.affected, func(id lineage.ColumnID) bool { return !below[id.Node] })
	s.index = lineage.NewIndex(c.head.Narrow(trueKeys(below)))
	lineage.Walk(s.origins(order), lineage.Unlimited, s.step)
	lineage.Walk(s.unexplained(), lineage.Unlimited, s.step)
	var impacts []*Impact
	for _, n := range order {
		change := c.changes[n.ID]
		if change != nil && change.Type == Added {
			continue
		}
		if s.isDisturbed(n) {
			s.impactOn(n.ID)
		}
		if impact := s.impacts[n.ID]; impact != nil && isDefined(n) && impact.tidy(change) {
			impacts = append(impacts, impact)
		}
	}
	return impacts
}

// belowChanges gives the ids of the nodes that differ, and of all downstream of them.
func (s *spread) belowChanges() map[string]bool {
	causes := slices.Concat(slices.Collect(maps.Keys(s.changes)), trueKeys(s.columnsUnknown), trueKeys(s.broken))
	below := map[string]bool{}
	lineage.Walk(causes, lineage.Unlimited, func(id string, reach func(string)) {
		below[id] = true
		for _, next := range slices.Concat(s.head.Children(id), s.head.Aliases(id)) {
			reach(next.ID)
		}
	})
	return below
}

func trueKeys(set map[string]bool) []string {
	return slices.DeleteFunc(slices.Collect(maps.Keys(set)), func(key string) bool { return !set[key] })
}

// origins gives the columns and rows at which the spread starts.
func (s *spread) origins(order []*lineage.Node) []lineage.ColumnID {
	var origins []lineage.ColumnID
	start := func(id lineage.ColumnID) { origins = append(origins, id) }
	for _, id := range s.affected {
		if id.Column == "" {
			s.note(id)
			start(id)
		}
	}
	for _, n := range order {
		change := s.changes[n.ID]
		if change == nil || change.Type == Added {
			continue
		}
		if change.Rows || change.Stars || change.Unsure != "" || change.altersData() {
			start(lineage.ColumnID{Node: n.ID})
		}
		for _, name := range change.Redefined {
			start(lineage.ColumnID{Node: n.ID, Column: name})
		}
		if len(change.Removed)+len(change.Renamed) > 0 || change.Reordered {
			s.alter(n.ID, start)
		}
	}
	return origins
}

// unexplained gives the columns whose digests show a change upstream that no edge has
// led to. Where the rows may differ, so may any count, and to list those would say nothing more.
func (s *spread) unexplained() []lineage.ColumnID {
	var columns []lineage.ColumnID
	for _, id := range s.affected {
		if !s.touched[lineage.ColumnID{Node: id.Node}] {
			s.note(id)
			columns = append(columns, id)
		}
	}
	return columns
}

func (s *spread) step(from lineage.ColumnID, reach func(lineage.ColumnID)) {
	s.touched[lineage.FoldedID(from.Node, from.Column)] = true
	s.alter(from.Node, reach)
	visit := func(id lineage.ColumnID) {
		if id.Node != from.Node {
			s.note(id)
			reach(id)
		}
	}
	for _, alias := range s.head.Aliases(from.Node) {
		id := lineage.ColumnID{Node: alias.ID, Column: from.Column}
		if column := alias.Column(from.Column); column != nil {
			id.Column = column.Name
		}
		visit(id)
	}
	if from.Column != "" {
		for _, use := range s.index.Uses(from) {
			visit(use.By)
		}
		return
	}
	for _, child := range s.head.Children(from.Node) {
		visit(lineage.ColumnID{Node: child.ID})
	}
}

// alter records that something in a node differs, which reaches any child whose reads are not all known.
func (s *spread) alter(id string, reach func(lineage.ColumnID)) {
	if s.alteredNodes[id] {
		return
	}
	s.alteredNodes[id] = true
	for _, child := range s.head.Children(id) {
		if s.head.opaque(child) {
			s.impactOn(child.ID).Unsure = true
			reach(lineage.ColumnID{Node: child.ID})
		}
	}
}

func (s *spread) impactOn(id string) *Impact {
	if s.impacts[id] == nil {
		s.impacts[id] = &Impact{Node: s.head.Node(id)}
	}
	return s.impacts[id]
}

func (s *spread) note(id lineage.ColumnID) {
	if impact := s.impactOn(id.Node); id.Column == "" {
		impact.Rows = true
	} else {
		impact.Columns = append(impact.Columns, id.Column)
	}
}

// isDisturbed reports whether a node is reached though no edge leads to it.
func (s *spread) isDisturbed(n *lineage.Node) bool {
	test := genericTest(n)
	if test != nil && test.IsPlain() {
		return slices.ContainsFunc(n.NamedColumns(), func(r lineage.Read) bool { return s.touched[lineage.FoldedID(r.Node, r.Column)] })
	}
	return slices.ContainsFunc(n.Parents(), func(id string) bool {
		if test != nil || n.Kind == lineage.UnitTest || n.Kind == lineage.Exposure {
			return s.alteredNodes[id] || n.Kind == lineage.Exposure && s.broken[id]
		}
		return s.changes[id] != nil && s.changes[id].moves()
	})
}

// tidy puts the columns in the node's order, and drops what the node's own change has said. It reports whether anything is left.
func (impact *Impact) tidy(change *Change) bool {
	if impact.Node.Kind.IsTest() || impact.Node.Kind == lineage.Exposure {
		*impact = Impact{Node: impact.Node}
		return change == nil || impact.Node.Kind == lineage.Exposure
	}
	reached := make(map[string]bool, len(impact.Columns))
	for _, name := range impact.Columns {
		reached[name] = !isUnnamed(impact.Node, name)
	}
	if change != nil {
		for _, name := range slices.Concat(change.Added, change.Redefined) {
			delete(reached, name)
		}
		impact.Rows = impact.Rows && !change.Rows
	}
	unlisted := impact.Columns
	impact.Columns = nil
	keep := func(name string) {
		if reached[name] {
			impact.Columns = append(impact.Columns, name)
			delete(reached, name)
		}
	}
	for _, column := range impact.Node.Columns {
		keep(column.Name)
	}
	for _, name := range unlisted {
		keep(name)
	}
	impact.Unsure = impact.Unsure && !impact.Rows
	impact.Unsure = impact.Unsure || len(unlisted) > 0 && change == nil && !impact.Rows && impact.Columns == nil
	return change == nil || impact.Rows || len(impact.Columns) > 0
}
