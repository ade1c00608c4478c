package manifest

import (
	"regexp"
	"slices"
	"strings"

	"headwater/lineage"
)

// notYAML starts the message for a file that does not parse.
const notYAML = "this is not valid YAML: "

// brokenFile is a YAML file that does not parse, so that all it says is lost.
type brokenFile struct {
	path  string
	words map[string]bool
	// settings marks one that bears on the whole project.
	settings bool
}

var yamlWord = regexp.MustCompile(`[\pL\pN_]+`)

func (m *Manifest) brokenFiles() (broken []brokenFile) {
	for _, d := range m.Diagnostics {
		if d.Code == lineage.CodeConfig && strings.HasPrefix(d.Message, notYAML) {
			_, settings := m.settingsTexts[d.Path]
			broken = append(broken, brokenFile{d.Path, setOf(yamlWord.FindAllString(m.Files[d.Path], -1)...), settings})
		}
	}
	return broken
}

// names reports whether the file has each word of a name, its version aside.
func (b brokenFile) names(name string) bool {
	name, _, _ = strings.Cut(name, ".v")
	words := yamlWord.FindAllString(name, -1)
	return words != nil && !slices.ContainsFunc(words, func(word string) bool { return !b.words[word] })
}

// mayExplain reports whether an error could go once the file is mended. Name is that of the error's node.
func (b brokenFile) mayExplain(d lineage.Diagnostic, name string) bool {
	switch {
	case b.settings, d.Code == lineage.CodeUnknownRef && b.names(d.Subject), d.Code == lineage.CodeTypeMismatch && b.words["column_types"]:
		return true
	case d.Code == lineage.CodeTemplate || d.Code == lineage.CodeConfig || d.Code == lineage.CodeDuplicateNode:
		return b.names(name) || b.names(d.Subject)
	}
	return b.words["enabled"] && b.names(name)
}

// NameCauses points diagnostics to a cause in another file. An error that may only follow from broken YAML becomes a warning.
func (m *Manifest) NameCauses(diagnostics []lineage.Diagnostic) {
	if !lineage.HasErrors(diagnostics) {
		return
	}
	broken := m.brokenFiles()
	titled := slices.ContainsFunc(m.Nodes, func(n *Node) bool { return n.Seed != nil && n.Seed.below != nil })
	for i := range diagnostics {
		d := &diagnostics[i]
		if d.Severity != lineage.Error || strings.HasPrefix(d.Message, notYAML) || d.Code == lineage.CodeUnreadable || d.Code == lineage.CodeInternal {
			continue
		}
		n, name := m.Node(d.Node), ""
		if n != nil {
			name = n.Name
		}
		if at := slices.IndexFunc(broken, func(b brokenFile) bool { return b.mayExplain(*d, name) }); at >= 0 {
			d.Severity, d.Hint = lineage.Warning, "mend "+broken[at].path+" first"
			d.Cause = "faults that may only follow from " + broken[at].path + ", which is not valid YAML"
		} else if titled && n != nil && d.Code == lineage.CodeUnknownColumn {
			m.blameTitleRow(d)
		}
	}
}

// blameTitleRow says so if a column that is missing stands below the first line of a seed upstream.
func (m *Manifest) blameTitleRow(d *lineage.Diagnostic) {
	isMissing := func(cell string) bool {
		return strings.EqualFold(strings.TrimSpace(cell), d.Subject[strings.LastIndexByte(d.Subject, '.')+1:])
	}
	lineage.Walk([]string{d.Node}, lineage.Unlimited, func(id string, reach func(string)) {
		n := m.Node(id)
		if n == nil {
			return
		}
		if n.Seed != nil && slices.ContainsFunc(n.Seed.below, isMissing) {
			d.Hint = n.Place.Path + " seems to have a title row above its header, and dbt takes the first line for the header; delete that row"
		}
		for _, parent := range n.Parents {
			reach(parent)
		}
	})
}

// mostTitleRows bounds the rows that are searched for a header that a title has displaced.
const mostTitleRows = 5

var headerCell = regexp.MustCompile(`^\s*[\pL_][\pL\pN_ ]*$`)

// findDisplacedHeader notes the first row that could be a header, if the first line has a blank or else could be a title.
func (s *Seed) findDisplacedHeader() {
	isOdd := func(cell string) bool { return !headerCell.MatchString(cell) }
	if !slices.ContainsFunc(s.Header, isOdd) && (len(s.Header) > 1 || !strings.Contains(s.Header[0], " ")) {
		return
	}
	rows := 0
	for record, err := range s.file.Records() {
		if rows++; err != nil || rows > mostTitleRows {
			return
		}
		if rows > 1 && !slices.ContainsFunc(record, isOdd) {
			s.below = slices.Clone(record)
			return
		}
	}
}
