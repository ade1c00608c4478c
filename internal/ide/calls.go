package ide

import (
	"path"
	"regexp"
	"strings"

	"headwater/internal/naming"
	"headwater/lineage"
	"headwater/project/files"
	"headwater/template"
)

// Calls are found in the text, and not by running it, so that those in every branch, in macros and in a half-typed file count.
var (
	call = regexp.MustCompile(`(?:\b(\w+)\s*\.\s*)?\b(\w+)\s*\(`)
	// uncommented matches a line of YAML or Python up to its comment.
	uncommented = regexp.MustCompile(`(?m)^(?:[^#\s]|[ \t]+[^#\s]|\b#)*`)
)

// callsBare reports whether a file calls ref and its like outside any tag.
func callsBare(file string) bool {
	return files.IsYAML(file) || strings.EqualFold(path.Ext(file), ".py")
}

// callsIn gives the names of the nodes, variables, docs blocks and macros that a file's templates call.
func (v *View) callsIn(file string) (found []occurrence) {
	s := v.scopeOf(file)
	if s == nil {
		return nil
	}
	text := v.Text(file)
	scan := func(start, end int, builtins, macros bool) {
		for _, m := range call.FindAllStringSubmatchIndex(text.Text[start:end], -1) {
			qualifier, name := "", text.Text[start+m[4]:start+m[5]]
			if m[2] >= 0 {
				qualifier = text.Text[start+m[2] : start+m[3]]
			}
			switch isBuiltin := isNamingCall(name) && (qualifier == "" || qualifier == "dbt" || qualifier == "builtins"); {
			case isBuiltin && builtins:
				found = append(found, s.namedBy(name, file, start+m[1], end)...)
			case !isBuiltin && macros && (m[0] == 0 || text.Text[start+m[0]-1] != '.'):
				if b := s.macro(qualifier, name); b != nil {
					found = append(found, occurrenceOf(text.Between(start+m[4], start+m[5]), s.symbolOf(b), false))
				}
			}
		}
	}
	for _, piece := range template.Outline(text.Text) {
		if piece.Words != nil {
			scan(int(piece.Pos), int(piece.End), !callsBare(file), true)
		}
	}
	if callsBare(file) {
		for _, line := range uncommented.FindAllStringIndex(text.Text, -1) {
			scan(line[0], line[1], true, false)
		}
	}
	return found
}

func isNamingCall(function string) bool {
	return function == "ref" || function == "source" || function == "var" || function == "doc"
}

// namedBy gives what the arguments between two offsets name, if they are constants.
func (s *scope) namedBy(function, file string, start, end int) []occurrence {
	text := s.view.Text(file)
	c, isConstant := naming.Read(function, text.Text, start, end)
	if !isConstant {
		return nil
	}
	qualifier, name, place := c.Qualifier, c.Name, text.Between(c.Start, c.End)
	var n *lineage.Node
	switch function {
	case "var":
		return []occurrence{occurrenceOf(place, s.varSymbol(name), false)}
	case "doc":
		if b := s.doc(qualifier, name); b != nil {
			return []occurrence{occurrenceOf(place, s.symbolOf(b), false)}
		}
	case "ref":
		n = s.node(qualifier, name, c.Version)
	case "source":
		n = s.node("", qualifier+"."+name, "")
	}
	if n == nil {
		return nil
	}
	return []occurrence{occurrenceOf(place, nodeSymbol(n.ID), false)}
}
