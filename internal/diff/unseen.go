package diff

import (
	"maps"
	"slices"

	"headwater/lineage"
	"headwater/template"
	"headwater/template/dbt"
)

// This file accounts for the edits to templates that the rendered SQL does not show.

// edits are the macros and variables that differ, and what may lead to them.
type edits struct {
	// direct are those that differ themselves, and leading those with all that may call them.
	direct, leading map[string]bool
	// untried are the names of leading for which some of the edit ran on no target.
	untried map[string]bool
	// readingMeta are the macros that may read a node's meta, and steered those that read what a run can set, once needed.
	readingMeta, steered map[string]bool
}

func (c *comparison) findEdits() edits {
	e := edits{direct: c.editedNames()}
	names := slices.Sorted(maps.Keys(e.direct))
	e.leading = c.head.defined.leadingTo(names...)
	if !c.isOtherTarget {
		e.untried = c.head.defined.leadingTo(slices.DeleteFunc(names, c.wasTried)...)
	}
	return e
}

// wasTried reports whether all that differs in a macro or a variable has run, on some target.
func (c *comparison) wasTried(name string) bool {
	for _, s := range []*side{c.base, c.head} {
		_, isVariable := s.defined.variables[name]
		blocks := s.defined.macros[name]
		if isVariable && !s.used()[dbt.Use{Kind: dbt.VarUse, Name: name}] || blocks != nil && !s.used()[dbt.Use{Kind: dbt.MacroUse, Name: name}] {
			return false
		}
		for _, block := range blocks {
			if !s.ranEdits(block.Path, readCode(block.Text(), block.Start, s.dialect), s.other.codeOf(name)) {
				return false
			}
		}
	}
	return true
}

// ranEdits reports whether every branch of some code in a file has run, but for those that the other side has too.
func (s *side) ranEdits(path string, own, other code) bool {
	shared := map[string]bool{}
	for _, b := range other.branches() {
		shared[b.meaning] = true
	}
	return !slices.ContainsFunc(own.branches(), func(b branch) bool {
		ran := dbt.Ran(template.Branch{Path: path, Offset: b.offset, FileSize: int32(len(s.Files[path]))})
		return !shared[b.meaning] && !s.used()[ran]
	})
}

// used gives all that the side's renders used, on every target.
func (s *side) used() map[dbt.Use]bool {
	if s.uses == nil {
		s.uses = map[dbt.Use]bool{}
		for _, scan := range s.All() {
			if scan.Snapshot != nil {
				for use := range scan.Snapshot.AllUses() {
					s.uses[use] = true
				}
			}
		}
	}
	return s.uses
}

func (s *side) usesOf(n *lineage.Node) []dbt.Use {
	if s.Snapshot == nil {
		return nil
	}
	return s.Snapshot.Dependencies(n.ID).Uses
}

// ownCode gives both versions of a node's template, or nil where its file is the same.
func (c *comparison) ownCode(was, n *lineage.Node) (before, after code) {
	if earlier, later := c.base.Files[was.Path], c.head.Files[n.Path]; earlier != later && hasSQLFile(n) {
		return readCode(earlier, 0, c.base.dialect), readCode(later, 0, c.head.dialect)
	}
	return nil, nil
}

// sameLogic compares all of two templates that rendering may hide.
func (s *side) sameLogic(a, b string) bool {
	return a == b || !template.HasTags(a+b) || readCode(a, 0, s.dialect).logic().equal(readCode(b, 0, s.dialect).logic())
}

// mayBeSteered reports whether another run could take a template through other branches.
func (c *comparison) mayBeSteered(text string) bool {
	if c.edits.steered == nil {
		c.edits.steered = c.head.defined.leadingTo("var", "env_var", "target", "flags", "invocation_args_dict", "should_full_refresh", "selected_resources")
	}
	return mentionsAny(text, c.edits.steered)
}

const (
	unsureOfColumns = "its list of columns rests on something unknown"
	unsureOfMacro   = "a macro or a variable that it uses changed, and it cannot be analysed in full"
)

// unseenInTemplate says why a node's template may have changed in more than its SQL shows, if it may.
func (c *comparison) unseenInTemplate(change *Change, was, n *lineage.Node) string {
	before, after := c.ownCode(was, n)
	text := c.head.Files[n.Path]
	logicDiffers := !before.logic().equal(after.logic())
	switch opaque := c.base.opaque(was) || c.head.opaque(n); {
	case opaque && logicDiffers:
		return "its Jinja changed, and rests on something unknown"
	case opaque && mentionsAny(text, c.edits.leading):
		return unsureOfMacro
	case opaque && (was.Open || n.Open) && len(change.Added)+len(change.Removed) > 0:
		return unsureOfColumns
	case c.isOtherTarget:
		return ""
	case (!c.base.ranEdits(was.Path, before, after) || !c.head.ranEdits(n.Path, after, before)) && c.mayBeSteered(c.base.Files[was.Path]+text):
		return "a Jinja branch changed that runs on no known target with these variables"
	case mentionsAny(text, c.edits.untried) && c.mayBeSteered(text):
		return "a macro or a variable that it may use changed, in a part that runs on no known target"
	case !logicDiffers && len(c.edits.direct) == 0:
		return ""
	}
	earlier, later := c.base.usesOf(was), c.head.usesOf(n)
	if !logicDiffers && !slices.ContainsFunc(later, func(use dbt.Use) bool { return c.edits.direct[use.Name] }) {
		return ""
	}
	switch {
	case was.UnseenDigest != n.UnseenDigest:
		return "it runs another query while it is rendered, or prints another value that is not known"
	case !change.isEmpty():
		return ""
	case n.UnseenDigest != 0 || slices.ContainsFunc(later, isStatement):
		return "its Jinja changed, and works with a query or a value that is not known"
	case !slices.Equal(variablesIn(earlier), variablesIn(later)):
		return "it reads other variables, which have the same values here"
	}
	return ""
}

func isStatement(use dbt.Use) bool {
	return use.Kind == dbt.MacroUse && (use.Name == "statement" || use.Name == "run_query")
}

// variablesIn keeps the uses that a run can give other values.
func variablesIn(uses []dbt.Use) []dbt.Use {
	return slices.DeleteFunc(slices.Clone(uses), func(use dbt.Use) bool { return use.Kind != dbt.VarUse && use.Kind != dbt.EnvVarUse })
}
