// Package evidence works out a dbt project's adapter where no profile in use names it.
package evidence

import (
	"slices"

	"github.com/dustin/go-humanize/english"

	"headwater/project/files"
	"headwater/resolve/dialect"
)

// Project says where to look. Paths are absolute.
type Project struct {
	Files files.System
	// Root is the project's folder, and Top the highest folder that is searched.
	Root, Top string
	// Profile is the name of its profile, and Settings the text of its dbt_project.yml.
	Profile, Settings string
	// Models lists its model files. It is called only if nothing else settles the matter.
	Models func() []string
}

// Finding is what the evidence comes to. The zero value says that it settles nothing.
type Finding struct {
	// Adapter is dbt's name for it.
	Adapter string
	// Grounds names the evidence, as in "dbt-snowflake in requirements.txt".
	Grounds string
	// Roughly says that the warehouse may be a relative of the adapter's, with other functions and types.
	Roughly bool
}

// clue is the adapters that one piece of evidence allows. One that allows none says nothing.
type clue struct {
	adapters []string
	grounds  string
}

// heirs gives the adapters that extend each, and whose SQL is much the same.
var heirs = map[string][]string{
	"spark": {"databricks"}, "postgres": {"redshift"}, "trino": {"athena"}, "fabric": {"sqlserver", "synapse"},
}

func withHeirs(adapter string) []string { return append([]string{adapter}, heirs[adapter]...) }

// Find gives the one adapter that all the evidence allows.
func Find(p Project) Finding {
	var agreed agreement
	agreed.add(p.inProfiles())
	agreed.add(p.nearest(p.inRequirements))
	agreed.add(p.nearest(p.inLinterSettings))
	if found := agreed.finding(); found.Adapter != "" || agreed.isContradicted() {
		return found
	}
	for _, c := range p.inModels() {
		agreed.add(c)
	}
	found := agreed.finding()
	// Config outlives a move to another warehouse, as adapters pass over what they do not know, and a function may be the user's.
	found.Roughly = found.Adapter != ""
	return found
}

// agreement is the adapters that every clue so far allows, and the clues that narrowed them.
type agreement struct{ adapters, grounds []string }

func (a *agreement) add(c clue) {
	if len(c.adapters) == 0 {
		return
	}
	if a.grounds != nil {
		allowed := c.adapters
		c.adapters = slices.DeleteFunc(slices.Clone(a.adapters), func(adapter string) bool {
			return !slices.ContainsFunc(allowed, func(other string) bool { return dialectOf(other) == dialectOf(adapter) })
		})
		if len(c.adapters) == len(a.adapters) {
			return
		}
	}
	a.adapters, a.grounds = c.adapters, append(a.grounds, c.grounds)
}

func (a *agreement) isContradicted() bool { return a.grounds != nil && len(a.adapters) == 0 }

func (a *agreement) finding() Finding {
	for _, adapter := range a.adapters {
		differs := func(other string) bool { return dialectOf(other) != dialectOf(adapter) }
		unrelated := func(other string) bool { return differs(other) && !slices.Contains(heirs[adapter], other) }
		if !slices.ContainsFunc(a.adapters, unrelated) {
			return Finding{adapter, english.WordSeries(a.grounds, "and"), slices.ContainsFunc(a.adapters, differs)}
		}
	}
	return Finding{}
}

// dialectOf gives an adapter's dialect, or its own name if headwater has none for it.
func dialectOf(adapter string) string {
	if d, err := dialect.Lookup(adapter); err == nil {
		return d.Name
	}
	return adapter
}

func (p Project) shown(disk string) string { return files.Under(p.Root, disk).Path }
