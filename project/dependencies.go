package project

import (
	"iter"
	"slices"
	"strings"

	"headwater/resolve/dialect"
	"headwater/template"
	"headwater/template/dbt"
)

// Dependencies are what a node's result rests on, beyond its own file and its entry in YAML.
type Dependencies struct {
	// Uses are the macros, variables, environment variables, fields of target and fields of graph that were
	// read or looked for, in loading the node and in analysing it. So are the branches that ran.
	Uses []dbt.Use
	// Nodes are the ids of those whose columns or properties it was given.
	Nodes []string
}

// Dependencies gives those of a node of a dbt project.
func (s *Snapshot) Dependencies(id string) Dependencies {
	for i, part := range s.parts {
		move := s.combination.Moves[i]
		own, _, _ := strings.Cut(id, "@")
		if n := part.Graph.Node(own); n != nil && !n.StandIn && move.ID(own) == id {
			found := part.Dependencies(own)
			for at, other := range found.Nodes {
				found.Nodes[at] = move.ID(other)
			}
			return found
		}
	}
	if s.results == nil {
		return Dependencies{}
	}
	uses, nodes := s.results.RestsOn(id)
	return Dependencies{uses, nodes}
}

// AllUses yields, with repeats, what any render of a dbt project used: those of disabled nodes and of YAML too.
func (s *Snapshot) AllUses() iter.Seq[dbt.Use] {
	if s.results == nil {
		return slices.Values([]dbt.Use(nil))
	}
	return s.results.AllUses
}

// Macros lists the blocks of every package's macro files.
func (s *Snapshot) Macros() []*template.Block {
	if s.results == nil {
		return nil
	}
	return s.results.Manifest.Env.Macros()
}

// Variables spells the value of each variable that a file or a flag sets.
func (s *Snapshot) Variables() map[string]string {
	if s.results == nil {
		return nil
	}
	return s.results.Manifest.Env.Variables()
}

// Writers lists the files of plain SQL that create or change the node with this id.
func (s *Snapshot) Writers(id string) []string { return s.writers[id] }

// Targets names the target that was scanned, if that is known, and those of the profile that have its dialect.
func (s *Snapshot) Targets() (current string, inProfile []string) {
	if s.results == nil {
		return "", nil
	}
	m := s.results.Manifest
	for _, output := range m.Outputs {
		if d, err := dialect.Lookup(output.Adapter); err == nil && d.Name == s.Graph.Dialect {
			inProfile = append(inProfile, output.Name)
		}
	}
	return m.Target, inProfile
}
