package content

import (
	"maps"
	"slices"
	"strings"
	"time"

	"headwater/internal/report"
	"headwater/lineage"
)

// Fact is a name with its value.
type Fact struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Facts say what and where a node is, and whose.
func (docs *Documentation) Facts(p *Page) []Fact {
	n := p.Node
	facts := []Fact{{"Relation", n.Relation}, {"File", p.File}}
	for _, key := range n.Keys {
		if len(key) == 0 {
			key = []string{"(one row at most)"}
		}
		facts = append(facts, Fact{"Key", strings.Join(key, ", ")})
	}
	if r := n.Resource; r != nil {
		facts = slices.Concat(facts, standingOf(r), docs.ownerOf(r), loadingOf(r.Source))
	}
	return slices.DeleteFunc(facts, func(f Fact) bool { return f.Value == "" })
}

// standingOf says what a node promises to those who read it.
func standingOf(r *lineage.Resource) (facts []Fact) {
	if r.Installed {
		facts = append(facts, Fact{"Package", r.Package})
	}
	access, _ := r.Config["access"].(string)
	facts = append(facts, Fact{"Access", access}, Fact{"Version", r.Version})
	if r.Version != r.LatestVersion {
		facts = append(facts, Fact{"Latest version", r.LatestVersion})
	}
	if !r.Deprecation.IsZero() {
		facts = append(facts, Fact{"Deprecated from", r.Deprecation.Format(time.DateOnly)})
	}
	if r.Contract {
		facts = append(facts, Fact{"Contract", "enforced"})
	}
	for _, constraint := range constraintsOn(r, "") {
		facts = append(facts, Fact{"Constraint", constraint})
	}
	return facts
}

// constraintsOn spells those of a column, or with no name those of the model.
func constraintsOn(r *lineage.Resource, column string) (spelt []string) {
	for _, c := range r.Constraints {
		if c.Column == column {
			spelt = append(spelt, strings.Join(strings.Fields(c.Type+" "+c.Terms), " "))
		}
	}
	return spelt
}

func (docs *Documentation) ownerOf(r *lineage.Resource) []Fact {
	if e := r.Exposure; e != nil {
		facts := []Fact{{"Label", e.Label}, {"Owner", e.Owner}, {"Email", e.Email}, {"Maturity", e.Maturity}, {"URL", e.URL}}
		return slices.DeleteFunc(facts, func(f Fact) bool { return f == Fact{"Owner", e.Email} })
	}
	name, _ := r.Config["group"].(string)
	group := docs.groups[name]
	return []Fact{{"Group", name}, {"Owner", group.Owner}, {"Email", group.Email}}
}

func loadingOf(s *lineage.SourceInfo) []Fact {
	if s == nil {
		return nil
	}
	var freshness []string
	if s.WarnAfter != "" {
		freshness = append(freshness, "warn after "+s.WarnAfter)
	}
	if s.ErrorAfter != "" {
		freshness = append(freshness, "error after "+s.ErrorAfter)
	}
	if s.Filter != "" && freshness != nil {
		freshness = append(freshness, "where "+s.Filter)
	}
	return []Fact{{"Loader", s.Loader}, {"Loaded at", s.LoadedAt}, {"Freshness", strings.Join(freshness, ", ")}}
}

// Form is how a model is materialized, or the type of an exposure.
func (p *Page) Form() string {
	switch r := p.Node.Resource; {
	case r == nil:
	case r.Exposure != nil:
		return r.Exposure.Type
	case p.Node.Kind == lineage.Model:
		form, _ := r.Config["materialized"].(string)
		return form
	}
	return ""
}

// Source gives what a source's table has from its source, which is nothing for any other node.
func (p *Page) Source() (info lineage.SourceInfo) {
	if r := p.Node.Resource; r != nil && r.Source != nil {
		return *r.Source
	}
	return info
}

// Config lists the settings that have a value, by name.
func (p *Page) Config() []Fact {
	if p.Node.Resource == nil {
		return nil
	}
	return factsIn(p.Node.Resource.Config)
}

func factsIn(settings map[string]any) (facts []Fact) {
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		if settings[name] == nil {
			continue
		}
		if value := report.ValueText(settings[name]); value != "[]" && value != "{}" {
			facts = append(facts, Fact{name, value})
		}
	}
	return facts
}
