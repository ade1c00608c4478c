package unused

import (
	"slices"
	"strings"

	"headwater/lineage"
	"headwater/project"
	"headwater/project/files"
	"headwater/template"
	"headwater/template/dbt"
)

// Macro is a macro or a generic test.
type Macro struct {
	Name string `json:"name"`
	lineage.Place
}

// ownMacro is a block of a project's own, with its file's path in the graph.
type ownMacro struct {
	*template.Block
	path string
}

func ownMacros(snapshot *project.Snapshot) (own []ownMacro) {
	type place struct {
		path  string
		start int
	}
	// Projects may share a folder of macros.
	met := map[place]bool{}
	for i, part := range snapshot.Parts() {
		for _, block := range part.Macros() {
			if at := (place{snapshot.Moves()[i].Path(block.Path), block.Start}); !part.Graph.InPackages(block.Path) && !met[at] {
				met[at], own = true, append(own, ownMacro{block, at.path})
			}
		}
	}
	return own
}

// uncalledMacros goes by what ran and also by the text, since a call may lie in a branch that does not run here.
func uncalledMacros(snapshot *project.Snapshot, needs *needs) []Macro {
	g, own := snapshot.Graph, ownMacros(snapshot)
	byName, skipped := map[string][]ownMacro{}, map[string]bool{}
	wanted := macrosThatRan(snapshot, needs)
	for _, m := range own {
		skipped[m.path] = true
		for _, name := range calledNames(m.Block) {
			if byName[name] = append(byName[name], m); m.Kind == "materialization" || dbt.IsOwnName(name) {
				wanted = append(wanted, name)
			}
		}
	}
	// dbt finds a strategy's macro by the strategy's name.
	byStrategy := map[string][]string{}
	for name := range byName {
		if m := strategyMacro().FindStringSubmatch(name); m != nil {
			byStrategy[m[1]+m[2]] = append(byStrategy[m[1]+m[2]], name)
		}
	}
	for _, n := range g.Nodes {
		if n.Kind == lineage.Model && isListable(g, n) && !needs.has(n.ID) {
			skipped[n.Path] = true
		}
	}
	mentioned := func(text string, reach func(string)) {
		for _, stem := range stemsIn(text) {
			for name := range byName {
				if stem.fits(name) {
					reach(name)
				}
			}
		}
		for word := range eachWord(text) {
			if byName[word] != nil {
				reach(word)
			}
			for _, name := range byStrategy[word] {
				reach(name)
			}
		}
	}
	for path, text := range g.Files {
		if files.IsYAML(path) && strings.Contains(text, "macros:") {
			text = macrosDocumentation().ReplaceAllString(text, "")
		}
		if !skipped[path] && !strings.HasSuffix(path, ".md") {
			mentioned(text, func(name string) { wanted = append(wanted, name) })
		}
	}
	called := map[*template.Block]bool{}
	lineage.Walk(wanted, lineage.Unlimited, func(name string, reach func(string)) {
		for _, m := range byName[name] {
			called[m.Block] = true
			// Its first line may give an argument a default.
			mentioned(m.Text(), reach)
		}
	})
	uncalled := []Macro{}
	for _, m := range own {
		if !called[m.Block] {
			place := (&files.Text{Path: m.path, Text: g.Files[m.path]}).Place(m.Start)
			uncalled = append(uncalled, Macro{m.Name, lineage.Place{Path: place.Path, Line: place.Line}})
		}
	}
	return uncalled
}

var strategyMacro = pattern(`^(?:get_incremental_(.+)_sql|snapshot_(.+)_strategy)$`)

// macrosDocumentation matches the part of a YAML file that describes macros, which does not call them.
var macrosDocumentation = pattern(`(?m)^macros:.*(\n([ #-].*)?)*$`)

// macrosThatRan names those that any render called, unless only the nodes which nothing needs did.
func macrosThatRan(snapshot *project.Snapshot, needs *needs) (names []string) {
	g, isWanted := snapshot.Graph, map[dbt.Use]bool{}
	for _, part := range snapshot.Parts() {
		for use := range part.AllUses() {
			isWanted[use] = true
		}
	}
	for _, wanted := range []bool{false, true} {
		for _, n := range g.Nodes {
			if wanted == (needs.has(n.ID) || !isListable(g, n)) {
				for _, use := range snapshot.Dependencies(n.ID).Uses {
					isWanted[use] = wanted
				}
			}
		}
	}
	for use, wanted := range isWanted {
		if wanted && use.Kind == dbt.MacroUse {
			names = append(names, use.Name)
		}
	}
	return names
}

// calledNames are those that lead to a block: its own, and that without an adapter's prefix or a test's.
func calledNames(block *template.Block) []string {
	names := []string{block.Name}
	if block.Kind == "test" {
		names = append(names, "test_"+block.Name)
	}
	if _, plain, dispatched := strings.Cut(block.Name, "__"); dispatched {
		names = append(names, plain)
	}
	if plain, isTest := strings.CutPrefix(names[len(names)-1], "test_"); isTest {
		names = append(names, plain)
	}
	return slices.Compact(names)
}
