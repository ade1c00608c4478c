package diff

import (
	"slices"

	"headwater/lineage"
)

// presence says whether a node has a column. The more likely, the greater.
type presence int

const (
	absent presence = iota
	// probablyAbsent is for a name that could only come from something never seen before.
	probablyAbsent
	// undecided is for a node that could not be analysed.
	undecided
	present
)

func isOwn(n *lineage.Node, name string) bool {
	column := n.Column(name)
	return column != nil && !column.Inferred
}

// has judges whether a node has a column. A scan takes any name read through an
// open node on trust; with two scans, one that a model used to compute is known
// not to come from the table under its star.
func (s *side) has(n *lineage.Node, name string) presence {
	if owner := s.Node(n.SameAs); owner != nil && n.Open {
		return s.has(owner, name)
	}
	switch {
	case isOwn(n, name):
		return present
	case !n.Open:
		return absent
	case unanalysed(n):
		return undecided
	case !hasSQL(n):
		return s.declares(n, name)
	}
	id := lineage.FoldedID(n.ID, name)
	found, known := s.presences[id]
	if !known {
		// This stands while the stars are followed, in case they lead back here.
		s.presences[id] = absent
		found = s.passesOn(n, name)
		s.presences[id] = found
	}
	return found
}

// lists reports whether a node has a column that this scan itself knows of.
func (s *side) lists(n *lineage.Node, name string) bool {
	owner := s.Node(n.SameAs)
	return (n.Column(name) != nil || owner != nil && owner.Column(name) != nil) && s.has(n, name) == present
}

// declares judges a column of an open table that no SQL defines, and that the change therefore cannot alter.
func (s *side) declares(n *lineage.Node, name string) presence {
	twin := s.other.Node(n.ID)
	switch {
	case twin == nil:
		return probablyAbsent
	case !s.isHead && n.Column(name) != nil, twin.Column(name) != nil:
		return present
	}
	return absent
}

func (s *side) passesOn(n *lineage.Node, name string) presence {
	found := absent
	twin := s.other.Node(n.ID)
	if s.opaque(n) && (twin == nil || !s.other.opaque(twin) || !s.sameLogic(s.Files[n.Path], s.other.Files[twin.Path])) {
		found = probablyAbsent
	}
	for _, star := range n.OpenStars {
		edge, passes := star.Edge(name)
		parent := s.Node(edge.Node)
		if !passes || parent == nil {
			continue
		}
		through := s.has(parent, edge.Column)
		if isNewParent := twin == nil || !slices.Contains(twin.DependsOn, parent.ID); isNewParent && parent.Open {
			through = max(through, probablyAbsent)
		}
		found = max(found, through)
	}
	return found
}
