package resolve

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"headwater/lineage"
	"headwater/resolve/syntax"
)

// builtinPackage matches the names of those that come with Oracle.
var builtinPackage = regexp.MustCompile(`(?i)^(sys$|(dbms|utl|apex|owa|ctx|sdo)_)`)

// isOfPackage reports whether a dotted name whose front is no table is taken for a package's constant, or its function of no arguments.
func (b *binder) isOfPackage(parts []syntax.Ident, s *scope) bool {
	// A name as short as this is an alias that has been mistyped.
	const longestAlias = 3
	switch front := parts[0].Text; {
	case !b.d.Packages && (!b.dialectIsUnknown() || !readsDual(s)):
		return b.dialectIsUnknown() && builtinPackage.MatchString(front)
	case b.inRoutine, len(s.sources) == 0 && (s.owner == nil || !s.owner.seesOuterRows()), builtinPackage.MatchString(front):
		return true
	case len(front) <= longestAlias:
		return false
	}
	b.raise(&doubt{parts[0].Span, lineage.CodeDynamicSQL,
		fmt.Sprintf("nothing in FROM is named %q, so %s is taken for a function of a package", parts[0].Text, syntax.Dotted(parts))})
	return true
}

func readsDual(s *scope) bool {
	return len(s.sources) == 1 && len(s.sources[0].name) > 0 && s.sources[0].name[len(s.sources[0].name)-1].Lower == "dual"
}

// isBareCall reports whether a name that is no column is one of the project's functions, which Oracle calls with no parentheses.
func (b *binder) isBareCall(name syntax.Ident) bool {
	function := b.Functions.named(strings.ToLower(name.Text))
	if function == nil || !b.d.Packages {
		return false
	}
	if function.readsTables {
		b.raise(&doubt{name.Span, lineage.CodeDynamicSQL, name.Text + " reads tables, and its call is not followed"})
	}
	return true
}

// substituted gives an item of FROM that is nothing but a client's variable, which may hold any tables and aliases.
func (s *scope) substituted() *source {
	for ; s != nil; s = s.outer {
		at := slices.IndexFunc(s.sources, func(src *source) bool {
			return len(src.name) == 1 && syntax.IsSubstitution(src.name[0].Text)
		})
		if at >= 0 {
			return s.sources[at]
		}
	}
	return nil
}
