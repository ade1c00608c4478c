package diff

import (
	"cmp"
	"slices"

	"headwater/lineage"
	"headwater/resolve/dialect"
	"headwater/resolve/syntax"
	"headwater/template/dbt"
)

// side is one of the two scans.
type side struct {
	Scan
	other   *side
	isHead  bool
	dialect *dialect.Dialect
	defined *definitions
	// uses, accounted and statements remember what used, accountsFor and analysedIn have found.
	accounted  map[string]bool
	uses       map[dbt.Use]bool
	statements map[string][]syntax.Statement
	// doubted holds the nodes whose template rests on something unknown.
	doubted map[string]bool
	// presences remembers what has been worked out about the columns of open nodes.
	presences map[lineage.ColumnID]presence
}

var templateDoubts = []lineage.Code{
	lineage.CodeMissingVar, lineage.CodeMissingPackage, lineage.CodeUnknownMacro, lineage.CodeNeedsWarehouse,
	lineage.CodeOpenRelation, lineage.CodeDynamicSQL,
}

func newSide(scan Scan) *side {
	s := &side{Scan: scan, doubted: map[string]bool{}, presences: map[lineage.ColumnID]presence{}}
	s.defined, s.statements = definitionsOf(scan), map[string][]syntax.Statement{}
	// The scan has found the dialect already.
	s.dialect, _ = dialect.Lookup(cmp.Or(scan.Dialect, dialect.Generic))
	for _, d := range scan.Diagnostics {
		if slices.Contains(templateDoubts, d.Code) {
			s.doubted[d.Node] = true
		}
	}
	return s
}

// opaque reports whether a node may do more than its lineage shows.
func (s *side) opaque(n *lineage.Node) bool {
	return unanalysed(n) || n.Status != lineage.OK && s.doubted[n.ID]
}

// unanalysed reports whether a node has code that yielded no lineage.
func unanalysed(n *lineage.Node) bool {
	return n.Status == lineage.Failed || n.Status == lineage.Partial && n.Kind != lineage.Seed && !hasSQL(n)
}

// hasSQL reports whether analysed SQL defines the node.
func hasSQL(n *lineage.Node) bool { return n.RowsDigest != lineage.Digest{} }

// genericTest is nil for any other node.
func genericTest(n *lineage.Node) *lineage.GenericTest {
	if n.Resource == nil {
		return nil
	}
	return n.Resource.Test
}
