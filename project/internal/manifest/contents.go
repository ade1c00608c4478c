package manifest

import (
	"maps"
	"regexp"
	"slices"

	"headwater/lineage"
	"headwater/lineage/parallel"
	"headwater/project/files"
	"headwater/template"
)

// fileState is a file of a project as it was read. Equal ones load alike.
type fileState struct {
	Path     string
	relative string
	home     home
	role     role
	written  string
	failure  *lineage.Diagnostic
	// seed is made anew whenever a seed may have changed, as its text is not kept.
	seed *files.File
}

// content is one file of a project, and the blocks that it holds.
type content struct {
	fileState
	// stem is its name without folder or extension.
	stem   string
	text   *files.Text
	blocks []*template.Block
}

// readContents reads the listed files: those that were edited, or all if that is nil.
func (l *loader) readContents(edited map[string]bool) []*content {
	states := make([]fileState, len(l.listed), len(l.listed)+1)
	var unread []int
	for i, file := range l.listed {
		if edited == nil || edited[file.real] {
			unread = append(unread, i)
		} else {
			states[i] = l.earlier.contents[i].in
		}
	}
	parallel.Each(l.ctx, unread, func(i int) { states[i] = l.readListed(l.listed[i]) })
	if extra := l.options.Extra; extra != nil {
		states = append(states, fileState{Path: extra.Path, relative: extra.Path, home: l.projects[0].home(), role: modelFile, written: extra.Text})
	}
	l.stages.contents = runStage(l, l.earlier.contents, states, (*loader).findBlocks)
	contents := l.stages.contents.results()
	l.Files, l.Common = make(map[string]string, len(contents)+len(l.settingsTexts)), slices.Clone(l.settingsPaths)
	maps.Copy(l.Files, l.settingsTexts)
	for _, c := range contents {
		if c.text != nil {
			l.Files[c.Path] = c.written
		}
		if c.role == macroFile {
			l.Common = append(l.Common, c.Path)
		}
	}
	return contents
}

func (l *loader) readListed(file listing) fileState {
	state := fileState{Path: file.Path, relative: file.relative, home: file.home, role: file.role}
	if file.role == seedFile {
		state.seed = &file.File
		return state
	}
	var err error
	if state.written, err = l.options.Files.Read(file.Disk); err != nil {
		state.failure = new(files.Unreadable(file.Path, err))
	}
	return state
}

// definingTag finds the blocks that show a loose file to be no model.
var definingTag = regexp.MustCompile(`\{%[-+]?\s*(macro|test|materialization|snapshot)\s`)

func (l *loader) findBlocks(state fileState) (c *content) {
	c = &content{fileState: state, stem: files.File{Disk: withoutJinjaExtension(state.Path)}.Stem()}
	defer OnPanic(lineage.Place{Path: c.Path}, l.report)
	if _, isNode := roleKinds[c.role]; c.failure != nil && !isNode {
		l.report(*c.failure)
	}
	if c.failure != nil || c.role == seedFile {
		return c
	}
	c.text = &files.Text{Path: c.Path, Text: c.written}
	for _, d := range c.text.EncodingWarnings() {
		l.report(d)
	}
	if l.absent.loose && c.role == modelFile {
		if tag := definingTag.FindStringSubmatch(c.written); tag != nil && tag[1] == "snapshot" {
			c.role = snapshotFile
		} else if tag != nil {
			c.role = macroFile
		}
	}
	if c.role == macroFile || c.role == snapshotFile || c.role == docsFile {
		var errs []error
		parse := template.ParseBlocks
		if c.role == docsFile {
			parse = template.ParseDocs
		}
		c.blocks, errs = parse(c.Path, c.written)
		for _, err := range errs {
			l.report(TemplateFailure(err, c.text.Locate))
		}
		l.checkMacros(c)
	}
	return c
}

// checkMacros refuses a macro of the project's own that cannot be parsed, as dbt does whether or not anything calls it.
func (l *loader) checkMacros(c *content) {
	if c.role != macroFile || c.home.name != l.Name || l.absent.loose {
		return
	}
	for _, block := range c.blocks {
		if block.Kind != "macro" && block.Kind != "test" {
			continue
		}
		if err := block.CheckMacro(); err != nil {
			d := TemplateFailure(err, c.text.Locate)
			d.Subject = block.Name
			l.refusals = append(l.refusals, d)
		}
	}
}

// withRole gives those of the contents that have a role.
func withRole(contents []*content, wanted role) (found []*content) {
	for _, c := range contents {
		if c.role == wanted {
			found = append(found, c)
		}
	}
	return found
}
