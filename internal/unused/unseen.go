package unused

import (
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"headwater/internal/naming"
	"headwater/lineage"
	"headwater/project"
	"headwater/project/files"
	"headwater/template"
	"headwater/template/dbt"
)

// This file finds the readers that lineage does not show. Each leaves a doubt.

var (
	// plainMaterializations build a table or a view, and do nothing else.
	plainMaterializations = []string{"table", "view", "incremental", "ephemeral", "seed", "materialized_view", "dynamic_table", "streaming_table"}
	// upkeep starts the hooks that only look after the table that they follow.
	upkeep = []string{"grant ", "revoke ", "analyze ", "vacuum ", "optimize ", "comment on ", "create index ", "create unique index ", "drop index "}
)

// addSideEffects doubts the nodes that may be there for something other than their table.
func (x *needs) addSideEffects() {
	for _, n := range x.graph.Nodes {
		if !isListable(x.graph, n) || n.Kind == lineage.Source {
			continue
		}
		before, _ := n.Resource.Config["pre-hook"].([]any)
		after, _ := n.Resource.Config["post-hook"].([]any)
		materialized := n.Materialized()
		switch {
		case slices.ContainsFunc(slices.Concat(before, after), doesMoreThanUpkeep):
			x.add(n.ID, "", n.Name+" has a hook, which may be what it is there for")
		case materialized != "" && !slices.Contains(plainMaterializations, materialized):
			x.add(n.ID, "", n.Name+" has the materialization "+materialized+", which may send its data elsewhere")
		}
	}
}

func doesMoreThanUpkeep(hook any) bool {
	if settings, isMap := hook.(map[string]any); isMap {
		hook = settings["sql"]
	}
	text, _ := hook.(string)
	return slices.ContainsFunc(strings.Split(strings.ToLower(text), ";"), func(statement string) bool {
		statement = strings.Join(strings.Fields(statement), " ")
		return statement != "" && !slices.ContainsFunc(upkeep, func(start string) bool { return strings.HasPrefix(statement, start) })
	})
}

// addNamesakes doubts the models whose table, on another target, may be one that SQL spells out or that another project has for a source.
func (x *needs) addNamesakes() {
	g, tables := x.graph, map[string][]*lineage.Node{}
	split := func(n *lineage.Node) (schema, table string) {
		parts := append([]string{""}, strings.Split(strings.ToLower(n.Relation), ".")...)
		return dbt.Unquoted(parts[len(parts)-2]), dbt.Unquoted(parts[len(parts)-1])
	}
	for _, n := range g.Nodes {
		if (n.Kind == lineage.Source || n.Kind == lineage.Table && n.Path == "") && n.SameAs == "" && x.has(n.ID) {
			_, name := split(n)
			tables[name] = append(tables[name], n)
		}
	}
	for _, n := range g.Nodes {
		if !isListable(g, n) || n.Kind == lineage.Source || n.Relation == "" {
			continue
		}
		_, name := split(n)
		custom, _ := n.Resource.Config["schema"].(string)
		for _, table := range tables[name] {
			schema, _ := split(table)
			isOwnSource := table.Resource != nil && table.Resource.Package == n.Resource.Package
			if !isOwnSource && strings.HasSuffix(schema, strings.ToLower(custom)) && !slices.Contains(g.Ancestors([]string{n.ID}, lineage.Unlimited), table.ID) {
				x.addAll(n, table.Name+" is read, and may be the table of "+n.Name+" on another target")
			}
		}
	}
}

// addUnrunReads doubts the columns of a table that a node's templates name in code which did not run here.
func (x *needs) addUnrunReads(n, table *lineage.Node) {
	for i := 0; len(x.unrun[n.ID]) > 0 && i < len(table.Columns); i++ {
		name := table.Columns[i].Name
		if !slices.ContainsFunc(wordsIn(strings.ToLower(name)), func(word string) bool { return !x.unrun[n.ID][word] }) {
			x.add(table.ID, name, "a branch of "+n.Name+" may read it")
		}
	}
}

func wordsIn(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsNumber(r) })
}

// arm is a part of a template that may not run.
type arm struct {
	// ran is the use which says that it did. Nothing records that for the arms of an expression.
	ran dbt.Use
	// words are those of its SQL and its strings, and names those that its tags hold besides.
	words, names []string
}

// armsOf cuts the text between two offsets of a file at each if and for. The first arm is what lies outside them all.
func armsOf(file, text string, start, end int) []*arm {
	arms := []*arm{{}}
	open := slices.Clone(arms)
	for _, piece := range template.Outline(text[start:end]) {
		inner := open[len(open)-1]
		if piece.Words == nil {
			inner.words = append(inner.words, wordsIn(strings.ToLower(text[start+int(piece.Pos):start+int(piece.End)]))...)
			continue
		}
		keyword := piece.Words[0]
		if slices.Contains(piece.Words[1:], "if") {
			inner = &arm{}
			arms = append(arms, inner)
		}
		for _, word := range piece.Words {
			if word[0] == '\'' {
				inner.words = append(inner.words, wordsIn(strings.ToLower(word))...)
			} else {
				inner.names = append(inner.names, word)
			}
		}
		if !piece.Prints && len(open) > 1 && slices.Contains([]string{"elif", "else", "endif", "endfor"}, keyword) {
			open = open[:len(open)-1]
		}
		if !piece.Prints && slices.Contains([]string{"if", "for", "elif", "else"}, keyword) {
			next := &arm{ran: dbt.Ran(template.Branch{Path: file, Offset: int32(start) + piece.Pos, FileSize: int32(len(text))})}
			arms, open = append(arms, next), append(open, next)
		}
	}
	return arms
}

// unrunWords gives for each model the words of the branches that it did not take, in its own file and in the project's macros.
func unrunWords(snapshot *project.Snapshot) map[string]map[string]bool {
	unrun := map[string]map[string]bool{}
	for i, part := range snapshot.Parts() {
		g, macros := part.Graph, map[string][][]*arm{}
		for _, block := range part.Macros() {
			if !g.InPackages(block.Path) {
				arms := armsOf(block.Path, g.Files[block.Path], block.BodyStart, block.BodyEnd)
				for _, name := range calledNames(block) {
					macros[name] = append(macros[name], arms)
				}
			}
		}
		for _, n := range g.Nodes {
			if text := g.Files[n.Path]; n.Resource != nil && !n.Kind.IsTest() && strings.EqualFold(path.Ext(n.Path), ".sql") {
				unrun[snapshot.Moves()[i].ID(n.ID)] = wordsNotRun(armsOf(n.Path, text, 0, len(text)), macros, part.Dependencies(n.ID).Uses)
			}
		}
	}
	return unrun
}

// wordsNotRun follows a template into the macros that it names. All of one that it did not call counts.
func wordsNotRun(own []*arm, macros map[string][][]*arm, uses []dbt.Use) map[string]bool {
	used, words, met := map[dbt.Use]bool{}, map[string]bool{}, map[string]bool{}
	for _, use := range uses {
		used[use] = true
	}
	var read func(arms []*arm, started bool)
	read = func(arms []*arm, started bool) {
		for i, a := range arms {
			for j := 0; j < len(a.words) && (!started || i > 0 && !used[a.ran]); j++ {
				words[a.words[j]] = true
			}
			for _, name := range a.names {
				if bodies := macros[name]; bodies != nil && !met[name] {
					met[name] = true
					for _, body := range bodies {
						read(body, used[dbt.Use{Kind: dbt.MacroUse, Name: name}])
					}
				}
			}
		}
	}
	read(own, true)
	return words
}

// addUnseenReaders doubts the nodes that a disabled node, a branch, a macro or a hook of the project refers to.
func (x *needs) addUnseenReaders(snapshot *project.Snapshot) {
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
	texts := textsWithoutTests(snapshot)
	for _, file := range slices.Sorted(maps.Keys(texts)) {
		for _, name := range namesReferredTo(texts[file]) {
			for _, n := range byName[name] {
				if !seen[reading{file, n.ID}] {
					x.addAll(n, file+" refers to "+n.Name+", in code that may not run here")
				}
			}
		}
	}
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
func namesReferredTo(text string) (names []string) {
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
	isComputed := false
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
	return names
}
