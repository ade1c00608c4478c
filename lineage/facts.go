package lineage

import (
	"slices"
	"strings"
	"unicode"
)

// This file answers what many readers ask of a node. One that no dbt project declares has none of these traits.

// IsReferable reports whether ref can name a node of the kind.
func (k Kind) IsReferable() bool { return k == Model || k == Seed || k == Snapshot }

// IsPython reports whether the node is a Python model.
func (n *Node) IsPython() bool { return n.Resource != nil && n.Resource.Language == "python" }

// IsPublic reports whether other projects may refer to the node.
func (n *Node) IsPublic() bool { return n.Resource != nil && n.Resource.Config["access"] == "public" }

// Materialized says how dbt builds the node.
func (n *Node) Materialized() string {
	if n.Resource == nil {
		return ""
	}
	materialized, _ := n.Resource.Config["materialized"].(string)
	return materialized
}

// UnversionedName is the node's name without its version.
func (n *Node) UnversionedName() string {
	if n.Resource == nil || n.Resource.Version == "" {
		return n.Name
	}
	return strings.TrimSuffix(n.Name, ".v"+n.Resource.Version)
}

// NamedColumns lists, with repeats, the columns that the node needs: in a test's declaration, in its SQL, and beside that.
func (n *Node) NamedColumns() []Read {
	var declared []Read
	if n.Resource != nil && n.Resource.Test != nil {
		for _, c := range n.Resource.Test.Columns {
			declared = append(declared, Read{Node: c.Node, Column: c.Name, Place: c.Place})
		}
	}
	return slices.Concat(declared, n.Reads, n.Needs)
}

// FoldedID is an id that is the same for every spelling of a column's name.
func FoldedID(node, column string) ColumnID { return ColumnID{node, strings.ToLower(column)} }

// IsPlainName reports whether a name has only letters, digits and underscores, and does not start with a digit.
func IsPlainName(name string) bool {
	for i, r := range name {
		if r != '_' && !unicode.IsLetter(r) && (i == 0 || !unicode.IsNumber(r)) {
			return false
		}
	}
	return name != ""
}
