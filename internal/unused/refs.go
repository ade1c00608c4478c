package unused

import (
	"maps"
	"path"
	"slices"
	"strings"

	"headwater/internal/naming"
	"headwater/lineage"
	"headwater/project"
	"headwater/project/files"
	"headwater/template"
)

// This file finds the calls of ref and source that lineage does not show. Each leaves a doubt.

// addUnseenReaders doubts the nodes that a disabled node, a branch, a macro or a hook of the project refers to.
func (x *needs) addUnseenReaders(texts map[string]string) {
	g := x.graph
	type reading struct{ file, node string }
	byName, seen := map[string][]*lineage.Node{}, map[reading]bool{}
	for _, n := range g.Nodes {
		if n.Resource == nil {
			continue
		}
		if name := n.UnversionedName(); isListable(g, n) {
			byName[name] = append(byName[name], n)
		}
		// A unit test is no child of its inputs.
		read := n.DependsOn
		if n.Kind == lineage.UnitTest {
			read = g.Ancestors(read, lineage.Unlimited)
		}
		if n.Kind == lineage.Model {
			seen[reading{n.Path, n.ID}] = true
		}
		for _, id := range read {
			seen[reading{n.Path, id}], seen[reading{n.Resource.Properties.Path, id}] = true, true
		}
	}
	for _, file := range slices.Sorted(maps.Keys(texts)) {
		names, isComputed := namesReferredTo(texts[file])
		if isComputed {
			names = append(names, x.namesComputedIn(file, byName)...)
		}
		for _, name := range names {
			for _, n := range byName[name] {
				if !seen[reading{file, n.ID}] {
					x.addAll(n, file+" refers to "+n.Name+", in code that may not run here")
				}
			}
		}
	}
}

// namesComputedIn lists those of some names that a file may work out on another target, or with other variables.
func (x *needs) namesComputedIn(file string, among map[string][]*lineage.Node) []string {
	g, settings := x.graph, files.ProjectFile
	if at := g.MemberAt(file); at >= 0 {
		settings = path.Join(g.Members[at].Folder, settings)
	}
	names := keyedByTarget(g.Files[file], g.Files[settings])
	for _, stem := range x.stems[file] {
		for name := range among {
			// A source's name comes before its table's.
			if stem.fits(name[strings.LastIndexByte(name, '.')+1:]) {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return names
}

// textsWithoutTests gives the project's own code and YAML, without its generic tests and the tests that are disabled.
func textsWithoutTests(snapshot *project.Snapshot) map[string]string {
	texts := maps.Clone(snapshot.Graph.Files)
	maps.DeleteFunc(texts, func(file, _ string) bool {
		return snapshot.Graph.InPackages(file) || !slices.Contains([]string{".sql", ".py", ".yml", ".yaml"}, strings.ToLower(path.Ext(file)))
	})
	for _, m := range ownMacros(snapshot) {
		if text := texts[m.path]; m.Kind == "test" && m.End <= len(text) {
			texts[m.path] = text[:m.Start] + strings.Repeat(" ", m.End-m.Start) + text[m.End:]
		}
	}
	for _, part := range snapshot.Parts() {
		for _, test := range part.Graph.About.Disabled {
			if !files.IsYAML(test.Path) {
				delete(texts, files.Under(snapshot.Graph.Root, files.Absolute(part.Graph.Root, test.Path)).Path)
			}
		}
	}
	for file, text := range texts {
		if files.IsYAML(file) {
			// That is how a test of relationships starts, whether or not it runs.
			texts[file] = strings.ReplaceAll(text, "to: ref(", "")
		}
	}
	return texts
}

// namesReferredTo lists the nodes that a text gives to ref or source. Where it gives them a variable, any of its strings may be one.
func namesReferredTo(text string) (names []string, isComputed bool) {
	var code strings.Builder
	var constants []string
	for _, piece := range template.Outline(text) {
		code.WriteString(text[piece.Pos:piece.End])
		for _, word := range piece.Words {
			if word[0] == '\'' {
				constants = append(constants, word[1:len(word)-1])
			}
		}
	}
	var sources []string
	for call, isConstant := range naming.Nodes(code.String()) {
		switch {
		case !isConstant:
			if isComputed = true; call.Function == "source" {
				sources = append(sources, call.Name+".")
			}
		case call.Function == "source":
			names = append(names, call.Qualifier+"."+call.Name)
		default:
			names = append(names, call.Name)
		}
	}
	for i := 0; isComputed && i < len(constants); i++ {
		names = append(names, constants[i])
		for _, source := range sources {
			names = append(names, source+constants[i])
		}
	}
	return names, isComputed
}
