package diff

import (
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"headwater/lineage"
	"headwater/project/files"
	"headwater/template"
	"headwater/template/dbt"
	"headwater/template/yamlvalue"
)

// This file accounts for the edits that belong to no node.

// UnsureFile is an edit to a file whose effect is not known.
type UnsureFile struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// accountedSettings are the keys of dbt_project.yml that cannot matter, or whose effect shows in the nodes.
var accountedSettings = strings.Fields(`name version config-version vars models seeds snapshots sources tests data_tests analyses exposures
	unit_tests semantic-models metrics saved-queries functions dispatch clean-targets target-path log-path packages-install-path dbt-cloud`)

// unsureFiles lists the edits that no change to a node accounts for.
func (c *comparison) unsureFiles() (found []UnsureFile) {
	add := func(file, reason string) { found = append(found, UnsureFile{file, reason}) }
	if packages := c.base.ChangedPackages; packages != nil {
		add("packages.yml", "it asks for other versions of "+strings.Join(packages, ", ")+", and both sides have those that are installed")
	}
	for _, file := range c.editedFiles() {
		before, after := c.base.Files[file], c.head.Files[file]
		switch extension := strings.ToLower(path.Ext(file)); {
		case files.IsYAML(file):
			if reason := c.unseenInYAML(file, leavesOf(before), leavesOf(after)); reason != "" {
				add(file, reason)
			}
		case c.base.isScripts() && c.head.isScripts():
			if reason := c.unseenInScript(file); reason != "" && !c.changesAnyWrittenBy(file) {
				add(file, reason)
			}
		case extension != ".md" && after != "" && !c.head.accountsFor(file) && !c.base.accountsFor(file):
			if !readCode(before, 0, c.base.dialect).equal(readCode(after, 0, c.head.dialect)) {
				add(file, "its code changed, and is enabled on no known target with these variables")
			}
		}
	}
	found = append(found, c.settingsThatCall(c.edits.leading)...)
	for _, file := range []string{"profiles.yml", "selectors.yml"} {
		before, _ := c.base.Disk.Read(filepath.Join(c.base.Root, file))
		after, _ := c.head.Disk.Read(filepath.Join(c.head.Root, file))
		if before != "" && after != "" && !maps.Equal(leavesOf(before), leavesOf(after)) {
			add(file, "it changed, which may alter where or what dbt builds")
		}
	}
	found = append(found, c.uncalledMacros()...)
	slices.SortFunc(found, func(a, b UnsureFile) int { return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Reason, b.Reason)) })
	return slices.Compact(found)
}

func (c *comparison) editedFiles() []string {
	return slices.DeleteFunc(keysOfEither(c.base.Files, c.head.Files), func(file string) bool { return c.base.Files[file] == c.head.Files[file] })
}

// settingsThatCall lists the settings of projects, such as on-run-end, that mention one of some changed macros.
func (c *comparison) settingsThatCall(names map[string]bool) (found []UnsureFile) {
	for file, text := range c.head.Files {
		if path.Base(file) != files.ProjectFile || len(names) == 0 {
			continue
		}
		for key, value := range leavesOf(text) {
			if setting := topKey(key); !slices.Contains(accountedSettings, setting) && mentionsAny(value, names) {
				found = append(found, UnsureFile{file, "a macro in its " + setting + " changed, or something that it uses"})
			}
		}
	}
	return found
}

// isScripts reports whether the side is plain SQL, or has no files.
func (s *side) isScripts() bool { return s.Snapshot == nil || !s.Snapshot.IsDbt() }

// accountsFor reports whether a file holds macros, or a node or its fixture on some target.
func (s *side) accountsFor(file string) bool {
	if s.accounted == nil {
		s.accounted = map[string]bool{}
		for _, scan := range s.All() {
			for _, n := range scan.Nodes {
				if s.accounted[n.Path] = true; n.Resource != nil {
					for _, fixture := range n.Resource.Fixtures {
						s.accounted[fixture] = true
					}
				}
			}
		}
		for _, blocks := range s.defined.macros {
			for _, block := range blocks {
				s.accounted[block.Path] = true
			}
		}
	}
	return s.accounted[file]
}

// changesAnyWrittenBy reports whether a table that a script writes is new, gone or unsure, which then speaks for the script.
func (c *comparison) changesAnyWrittenBy(file string) bool {
	for id, change := range c.changes {
		if (change.Unsure != "" || change.Type == Added) && slices.Contains(c.head.writersOf(id), file) {
			return true
		}
	}
	return c.head.Files[file] == "" && slices.ContainsFunc(c.base.Nodes, func(n *lineage.Node) bool { return n.Path == file })
}

// uncalledMacros lists the edits to macros that no node leads to. One that is new is not called from outside yet.
func (c *comparison) uncalledMacros() (found []UnsureFile) {
	for name := range c.edits.direct {
		earlier, called := c.base.defined.macros[name], dbt.Use{Kind: dbt.MacroUse, Name: name}
		if earlier == nil || c.base.used()[called] || c.head.used()[called] || earlier[0].Kind != "macro" || c.isMentioned(c.head.defined.leadingTo(name)) {
			continue
		}
		if later := c.head.defined.macros[name]; later != nil {
			found = append(found, UnsureFile{later[0].Path, "the macro " + name + " changed; no node calls it, but run-operation may"})
		} else {
			found = append(found, UnsureFile{earlier[0].Path, "the macro " + name + " is gone; no node called it, but run-operation may"})
		}
	}
	return found
}

// isMentioned reports whether dbt, a setting or a node that is listed as changed may call one of some macros.
func (c *comparison) isMentioned(names map[string]bool) bool {
	for name := range names {
		if dbt.BuildsWith(name) {
			return true
		}
	}
	for _, change := range c.changes {
		if n := change.Node; n.Resource != nil && (hasSQLFile(n) && mentionsAny(c.head.Files[n.Path], names) || aroundAny(n, names) != "") {
			return true
		}
	}
	return c.settingsThatCall(names) != nil
}

// unseenInYAML says why an edit to a YAML file may matter though no node shows it, if it may.
func (c *comparison) unseenInYAML(file string, before, after map[string]string) string {
	for _, key := range keysOfEither(before, after) {
		earlier, later := before[key], after[key]
		if earlier == later || readCode(earlier, 0, c.base.dialect).equal(readCode(later, 0, c.head.dialect)) {
			continue
		}
		setting := topKey(key)
		if path.Base(file) == files.ProjectFile && len(before) > 0 && len(after) > 0 && !slices.Contains(accountedSettings, setting) && !strings.HasSuffix(setting, "-paths") {
			return "its " + setting + " changed"
		}
		readsVariable := mentionsAny(earlier+later, map[string]bool{"env_var": true, "var": true})
		if readsVariable && earlier != "" && later != "" && !strings.Contains(key, "\ndescription") && !c.changesAnyIn(file) {
			return "a setting under " + setting + " reads its variables in another way, to no effect with these"
		}
	}
	return ""
}

// changesAnyIn reports whether a node that a file defines, describes or configures has changed.
func (c *comparison) changesAnyIn(file string) bool {
	for _, change := range c.changes {
		if n := change.Node; path.Base(file) == files.ProjectFile || n.Path == file || n.Resource != nil && n.Resource.Properties.Path == file {
			return true
		}
	}
	return false
}

func topKey(key string) string {
	top, _, _ := strings.Cut(key[1:], "\n")
	return top
}

// leavesOf gives the scalars of a YAML file, each under the keys and names that lead to it. The scan has reported one that cannot be parsed.
func leavesOf(text string) map[string]string {
	leaves := map[string]string{}
	var add func(key string, value template.Value)
	add = func(key string, value template.Value) {
		switch value := value.(type) {
		case nil:
		case *template.Dict:
			for name, item := range value.All() {
				add(key+"\n"+template.Str(name), item)
			}
		case *template.List:
			for i, item := range value.Items {
				entry, _ := item.(*template.Dict)
				name, _ := entry.Get("name").(string)
				add(key+"\n"+cmp.Or(name, strconv.Itoa(i)), item)
			}
		default:
			leaves[key] = template.Str(value)
		}
	}
	if document, err := yamlvalue.Parse(text); err == nil {
		top, _ := document.Value.(*template.Dict)
		add("", top)
	}
	return leaves
}
