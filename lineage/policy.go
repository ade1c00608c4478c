package lineage

import "strings"

// Policy keeps the data of marked columns out of some nodes.
type Policy struct {
	// Mark is a tag, or a key of meta. NeverIn is a selector.
	Mark, NeverIn string
	// ClearedBy are the functions and macros whose result does not carry the mark.
	ClearedBy []string
	// Foreign marks one that only another project of the scan has. It is here for its functions to be followed, and guards nothing.
	Foreign bool
}

// Policies is a set of a scan's policies, with a bit for the position of each.
type Policies uint16

// MostPolicies is how many a scan can have.
const MostPolicies = 16

// ClearersOf gives the policies that each function or macro satisfies, by its name in lower case and without any package or schema.
func ClearersOf(policies []Policy) map[string]Policies {
	var clearers map[string]Policies
	for i, policy := range policies {
		for _, name := range policy.ClearedBy {
			if clearers == nil {
				clearers = map[string]Policies{}
			}
			clearers[strings.ToLower(name[strings.LastIndexByte(name, '.')+1:])] |= 1 << i
		}
	}
	return clearers
}

func ownAmong(policies []Policy) (own Policies) {
	for i, policy := range policies {
		if !policy.Foreign {
			own |= 1 << i
		}
	}
	return own
}

// Guarding gives the policies that guard a node: those of its own project.
func (o *Origin) Guarding(n *Node) Policies {
	if at := o.MemberAt(n.Path); at >= 0 {
		return o.Members[at].Guarded
	}
	return ownAmong(o.Policies)
}
