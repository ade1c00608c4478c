package manifest

import (
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"headwater/lineage"
	"headwater/template"
)

// This file finds what dbt refuses in selectors.yml, which it reads whatever a command selects.

var (
	selectorForm     = &form{shapes: map[string]shape{"name": aText, "definition": aText | aMapping, "default": aBoolean}, unrendered: true}
	selectionMethods = strings.Fields(`fqn tag group access source path file package config test_name test_type resource_type
		state exposure metric result source_status version semantic_model saved_query unit_test selector`)
	// speltMethod matches a criterion as the command line has it, up to the end of its method.
	speltMethod = regexp.MustCompile(`^@?(?:\d*\+)?([\w.]+):`)
)

// selectorCheck is the work on the definition of one selector.
type selectorCheck struct {
	*loader
	name string
	// all are the entries of every selector.
	all []template.Value
}

func (l *loader) checkSelectors() {
	y := l.selectors
	if broken := l.brokenSelectors; broken != nil {
		l.refuse(&Node{}, selectorsFile, y.place(broken.Position), "%s%s", notYAML, broken.Message)
	}
	if y == nil || y.document == nil {
		return
	}
	list, _ := asDict(y.document.Value).Get("selectors").(*template.List)
	if list == nil {
		if template.Truth(y.document.Value) {
			l.refuse(&Node{}, "selectors", lineage.Place{Path: y.Path, Line: 1, Column: 1}, "this file must have a list under selectors")
		}
		return
	}
	hasDefault := false
	for i, item := range list.Items {
		selector := asDict(item)
		c := selectorCheck{l, asText(selector.Get("name")), list.Items}
		if selector.Index("name") < 0 || selector.Index("definition") < 0 {
			c.refuseAt(y.itemPlace(list, i), "a selector must have a name and a definition")
			continue
		}
		l.checkForm(y, selector, selectorForm, "selector")
		if selector.Get("default") == true {
			if hasDefault {
				c.refuseAt(y.valuePlace(selector, "default"), "only one selector can be the default")
			}
			hasDefault = true
		}
		c.checkDefinition(selector.Get("definition"), y.valuePlace(selector, "definition"), true)
	}
}

func (c selectorCheck) refuseAt(place lineage.Place, format string, args ...any) *lineage.Diagnostic {
	return c.refuse(&Node{}, c.name, place, format, args...)
}

func (c selectorCheck) checkDefinition(definition template.Value, at lineage.Place, isWhole bool) {
	fields := asDict(definition)
	switch operator := slices.IndexFunc(setOperators, func(key string) bool { return fields.Index(key) >= 0 }); {
	case fields == nil:
		if spelt := speltMethod.FindStringSubmatch(asText(definition)); spelt != nil {
			c.checkMethod(spelt[1], at)
		}
	case operator >= 0 && isWhole && fields.Len() > 1:
		c.refuseAt(at, "a definition with %s can have no other key", setOperators[operator]).Hint = "make exclude an item of that list"
	case operator >= 0:
		c.checkParts(fields, setOperators[operator])
	case fields.Len() == 1:
		c.checkMethod(asText(fields.Keys()[0]), at)
	case fields.Get("method") == "selector":
		c.checkNamed(asText(fields.Get("value")), c.selectors.valuePlace(fields, "value"))
	case fields.Index("method") < 0 || fields.Index("value") < 0:
		c.refuseAt(at, "a definition needs union, intersection, one method with its value, or the keys method and value")
	default:
		if c.checkMethod(asText(fields.Get("method")), c.selectors.valuePlace(fields, "method")); fields.Index("exclude") >= 0 {
			c.checkParts(fields, "exclude")
		}
	}
}

var setOperators = []string{"union", "intersection"}

// checkParts looks at the list of definitions under a key.
func (c selectorCheck) checkParts(fields *template.Dict, key string) {
	list, _ := fields.Get(key).(*template.List)
	if list == nil {
		if !template.HasTags(asText(fields.Get(key))) {
			c.refuseAt(c.selectors.valuePlace(fields, key), "%s must be a list", key)
		}
		return
	}
	excludes := false
	for i, item := range list.Items {
		switch at := c.selectors.itemPlace(list, i); {
		case key == "exclude" || asDict(item).Index("exclude") < 0:
			c.checkDefinition(item, at, false)
		case excludes:
			c.refuseAt(at, "a %s can have only one exclude", key)
		default:
			excludes = true
			c.checkParts(asDict(item), "exclude")
		}
	}
}

func (c selectorCheck) checkNamed(name string, at lineage.Place) {
	if !template.HasTags(name) && !slices.ContainsFunc(c.all, func(other template.Value) bool {
		written := asText(asDict(other).Get("name"))
		return written == name || template.HasTags(written)
	}) {
		c.refuseAt(at, "there is no selector named %s", name)
	}
}

// checkMethod is sure only of a slip, as a later dbt may have more methods.
func (c selectorCheck) checkMethod(spelt string, at lineage.Place) {
	method, _, _ := strings.Cut(spelt, ".")
	if template.HasTags(spelt) || slices.Contains(selectionMethods, method) {
		return
	}
	d := c.refuseAt(at, "dbt has no selection method %s", method)
	if near := slices.IndexFunc(selectionMethods, func(known string) bool { return levenshtein.ComputeDistance(method, known) == 1 }); near >= 0 {
		d.Hint = "did you mean " + selectionMethods[near] + "?"
	} else {
		d.Severity, d.Cause = lineage.Warning, "a selector has a method that is not known"
	}
}
