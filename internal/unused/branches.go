package unused

import (
	"iter"
	"path"
	"slices"
	"strings"
	"unicode"

	"headwater/lineage"
	"headwater/project"
	"headwater/project/files"
	"headwater/template"
	"headwater/template/dbt"
)

// This file finds the columns that a template may name on another run.

// addUnrunReads doubts the columns of a table that a node's templates name in code which did not run here.
func (x *needs) addUnrunReads(n, table *lineage.Node) {
	why := "a branch of " + n.Name + " may read it"
	x.addNamed(table, x.unrun[n.ID], why)
	for _, stem := range x.stems[n.Path] {
		for _, c := range table.Columns {
			if stem.fits(c.Name) {
				x.add(table.ID, c.Name, why)
			}
		}
	}
}

// addNamed doubts the columns of a table whose names are among some words in lower case.
func (x *needs) addNamed(table *lineage.Node, words map[string]bool, why string) {
	for i := 0; len(words) > 0 && i < len(table.Columns); i++ {
		name := table.Columns[i].Name
		if !slices.ContainsFunc(wordsIn(strings.ToLower(name)), func(word string) bool { return !words[word] }) {
			x.add(table.ID, name, why)
		}
	}
}

func isInWord(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsNumber(r) }

func eachWord(text string) iter.Seq[string] {
	return strings.FieldsFuncSeq(text, func(r rune) bool { return !isInWord(r) })
}

func wordsIn(text string) []string { return slices.Collect(eachWord(text)) }

// arm is a part of a template that may not run.
type arm struct {
	// ran is the use which says that it did. Nothing records that for the arms of an expression.
	ran dbt.Use
	// texts are its SQL and its strings, and names the words that its tags hold besides.
	texts, names []string
}

// armsOf cuts the text between two offsets of a file at each if and for. The first arm is what lies outside them all.
func armsOf(file, text string, start, end int) []*arm {
	arms := []*arm{{}}
	open := slices.Clone(arms)
	for _, piece := range template.Outline(text[start:end]) {
		inner := open[len(open)-1]
		if piece.Words == nil {
			inner.texts = append(inner.texts, text[start+int(piece.Pos):start+int(piece.End)])
			continue
		}
		keyword := piece.Words[0]
		if slices.Contains(piece.Words[1:], "if") {
			inner = &arm{}
			arms = append(arms, inner)
		}
		for _, word := range piece.Words {
			if word[0] == '\'' {
				inner.texts = append(inner.texts, word)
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
				words := wordsNotRun(armsOf(n.Path, text, 0, len(text)), macros, part.Dependencies(n.ID).Uses)
				for _, word := range keyedByTarget(text, g.Files[files.ProjectFile]) {
					words[strings.ToLower(word)] = true
				}
				unrun[snapshot.Moves()[i].ID(n.ID)] = words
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
			for j := 0; j < len(a.texts) && (!started || i > 0 && !used[a.ran]); j++ {
				for word := range eachWord(strings.ToLower(a.texts[j])) {
					words[word] = true
				}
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
