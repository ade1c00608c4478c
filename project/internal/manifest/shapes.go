package manifest

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"headwater/lineage"
	"headwater/template"
	"headwater/template/dbt"
)

// This file refuses a value of a type that dbt does not take for its key.

// shape is a set of the types of value.
type shape uint8

const (
	aText shape = 1 << iota
	aBoolean
	aNumber
	aListOfTexts
	anotherList
	aMapping
	anEmptyValue

	aList     = aListOfTexts | anotherList
	somePaths = aListOfTexts | anEmptyValue
)

// shapeOf gives 0 where the type is not sure.
func shapeOf(v template.Value) shape {
	switch v := v.(type) {
	case nil:
		return anEmptyValue
	case string:
		return aText
	case bool:
		return aBoolean
	case int64, float64:
		return aNumber
	case *template.Dict:
		return aMapping
	case *template.List:
		if slices.ContainsFunc(v.Items, func(item template.Value) bool { return shapeOf(item)&^(aText|anEmptyValue) != 0 }) {
			return anotherList
		}
		return aListOfTexts
	}
	return 0
}

func (s shape) refuses(v template.Value) bool { return s != 0 && shapeOf(v)&^s != 0 }

func (s shape) String() string {
	var names []string
	for _, part := range []struct {
		shape
		name string
	}{{aText, "text"}, {aBoolean, "true or false"}, {aList, "a list"}, {aListOfTexts, "a list of texts"}, {aMapping, "a mapping"}} {
		if s&part.shape == part.shape {
			names, s = append(names, part.name), s&^part.shape
		}
	}
	return strings.Join(names, " or ")
}

// hintFor says how a value most likely came to be refused.
func (s shape) hintFor(v template.Value) string {
	switch given := shapeOf(v); {
	case given == anEmptyValue:
		return "give it a value, or remove the key"
	case given == aText && s&aBoolean != 0:
		return "write it without quotes; in YAML, end Jinja in | as_bool"
	case given == anotherList || s&aText != 0 && given != aListOfTexts:
		return "put quotes around what is meant as text"
	}
	return ""
}

// These are the shapes of the settings of any node, of one that has a table, and of a test.
var (
	settingShapes = map[string]shape{
		"enabled": aBoolean, "alias": aText, "schema": aText, "database": aText, "tags": aListOfTexts, "meta": aMapping,
	}
	buildShapes = map[string]shape{
		"persist_docs": aMapping, "quoting": aMapping, "column_types": aMapping, "grants": aMapping, "contract": aMapping, "docs": aMapping,
		"full_refresh": aBoolean, "unique_key": aText | aListOfTexts, "incremental_strategy": aText, "on_schema_change": aText,
	}
	testShapes = map[string]shape{"where": aText, "store_failures": aBoolean, "warn_if": aText, "error_if": aText}
)

// checkSettings looks at the types of a node's settings.
func (l *loader) checkSettings(n *Node) {
	var own map[string]shape
	switch n.Kind {
	case lineage.Model, lineage.Seed, lineage.Snapshot:
		own = buildShapes
	case lineage.Test:
		own = testShapes
	default:
		return
	}
	for key, value := range n.Config.All() {
		name := template.Str(key)
		if name == "enabled" {
			value = n.enabledAs
		} else if n.entry != nil && n.entry.holder(name).Get(name) != nil {
			// Outside config, dbt passes some settings over.
			continue
		}
		// A name that is undefined comes out as None too.
		if wanted := settingShapes[name] | own[name]; value != nil && wanted.refuses(value) {
			l.refuse(n, name, n.placeOfSetting(name, value), "%s must be %s", name, wanted).Hint = wanted.hintFor(value)
		}
	}
}

// placeOfSetting is that of its value or, where that is no text, of its key in the node's code.
func (n *Node) placeOfSetting(key string, value template.Value) lineage.Place {
	place := n.PieceOf(key, value).Place
	if at := strings.Index(n.Code, key); place.Line == 0 && at >= 0 && n.Text != nil {
		return n.Text.Between(at, at+len(key))
	}
	return place
}

// form is what dbt asks of one kind of mapping in YAML.
type form struct {
	shapes map[string]shape
	// words are the values that a key may have.
	words map[string][]string
	// patterns are those that the text under a key must match.
	patterns map[string]pattern
	// within gives the form of the mapping under a key, or of each in the list there.
	within map[string]*form
	// closed says that dbt refuses any other key. A later dbt may have more, so only a near miss or one of misplaced is refused here.
	closed    bool
	misplaced []string
	// once are the keys that may stand here or under config, and not in both.
	once []string
	// unrendered says that its values still hold their Jinja.
	unrendered bool
}

// pattern is a kind of text, with the words that describe it.
type pattern struct {
	*regexp.Regexp
	wanted string
}

func (p pattern) refuses(v template.Value) bool {
	text, isText := v.(string)
	return p.Regexp != nil && isText && !template.HasTags(text) && !p.MatchString(text)
}

var (
	aProjectName = pattern{regexp.MustCompile(`^[\pL_][\pL\pN\pM_]*$`), "letters, digits and underscores, with no digit first"}
	aVersion     = pattern{regexp.MustCompile(`^\d+\.\d+(?:\.\d+(?:[-+]\S+)?)?$`), "a version such as 1.0.0"}
)

func shapesWith(shapes, more map[string]shape) map[string]shape {
	maps.Copy(more, shapes)
	return more
}

// A key whose shape is 0 may have any value.
var (
	described = map[string]shape{"description": aText, "meta": aMapping, "config": aMapping}
	tested    = shapesWith(described, map[string]shape{"tests": aList, "data_tests": aList, "constraints": aList, "docs": aMapping})

	columnForm = &form{shapes: shapesWith(tested, map[string]shape{
		"name": aText, "data_type": aText | anEmptyValue, "quote": aBoolean | anEmptyValue, "tags": aListOfTexts,
	})}
	nodeForm = &form{
		shapes: shapesWith(tested, map[string]shape{"columns": aList, "versions": aList}),
		within: map[string]*form{"columns": columnForm}, once: []string{"meta", "docs", "group", "access"},
	}
	ageForm       = &form{words: map[string][]string{"period": {"minute", "hour", "day"}}}
	freshnessForm = &form{within: map[string]*form{"warn_after": ageForm, "error_after": ageForm}}
	sourceConfig  = &form{within: map[string]*form{"freshness": freshnessForm}}
	tableForm     = &form{
		shapes: shapesWith(tested, map[string]shape{"name": aText, "identifier": aText | anEmptyValue, "columns": aList, "tags": aListOfTexts}),
		within: map[string]*form{"columns": columnForm, "freshness": freshnessForm, "config": sourceConfig},
	}
	sourceForm = &form{
		shapes: shapesWith(described, map[string]shape{
			"name": aText, "database": aText | anEmptyValue, "schema": aText | anEmptyValue, "loader": aText, "tables": aList, "tags": aListOfTexts,
			"quoting": aMapping, "freshness": 0, "loaded_at_field": 0, "loaded_at_query": 0, "overrides": 0,
		}),
		within: map[string]*form{"tables": tableForm, "freshness": freshnessForm, "config": sourceConfig},
		closed: true, misplaced: []string{"columns", "tests", "data_tests", "identifier"},
	}
	exposureForm = &form{
		shapes: shapesWith(described, map[string]shape{
			"name": aText, "label": aText | anEmptyValue, "url": aText | anEmptyValue, "depends_on": aListOfTexts, "tags": aListOfTexts,
			"type": 0, "owner": 0, "maturity": 0,
		}),
		words: map[string][]string{"maturity": {"low", "medium", "high"}}, closed: true,
	}

	projectForm = &form{closed: true, unrendered: true, shapes: map[string]shape{
		"model-paths": somePaths, "seed-paths": somePaths, "macro-paths": somePaths, "test-paths": somePaths, "analysis-paths": somePaths,
		"snapshot-paths": somePaths, "docs-paths": somePaths, "asset-paths": somePaths, "clean-targets": somePaths, "vars": aMapping | anEmptyValue,
		"models": 0, "seeds": 0, "snapshots": 0, "sources": 0, "tests": 0, "data_tests": 0, "metrics": 0, "flags": 0, "profile": 0, "version": 0,
		"config-version": 0, "require-dbt-version": 0, "on-run-start": 0, "on-run-end": 0, "data-paths": 0, "log-path": 0, "query-comment": 0,
	}, patterns: map[string]pattern{"name": aProjectName, "version": aVersion}}

	sectionForms = map[string]*form{"models": nodeForm, "seeds": nodeForm, "snapshots": nodeForm, "sources": sourceForm, "exposures": exposureForm}
)

// checkEntries looks at the entries of one section of a properties file.
func (l *loader) checkEntries(section string, entries []*entry) {
	for _, e := range entries {
		// dbt takes a source's override in a form of its own.
		if f := sectionForms[section]; f != nil && e.Get("overrides") == nil {
			l.checkForm(e.in.properties, e.Dict, f, dbt.Shown(e.Get("name")))
		}
	}
}

// checkForm looks at one mapping. Owner names the entry that it is in.
func (l *loader) checkForm(y *yamlFile, dict *template.Dict, f *form, owner string) {
	for key, value := range dict.All() {
		name := template.Str(key)
		refuse := func(format string, args ...any) *lineage.Diagnostic {
			return l.refuse(&Node{}, owner+" "+dbt.Shown(dict.Get("name"))+" "+name, y.place(y.document.KeyPosition(dict, key)), format, args...)
		}
		wanted, known := f.shapes[name]
		switch words := f.words[name]; {
		case wanted.refuses(value) && (!f.unrendered || !template.HasTags(asText(value))):
			// That a list of entries is something else is an error of every scan.
			if f.within[name] == nil || wanted != aList || value == nil {
				refuse("%s must be %s", name, wanted).Hint = wanted.hintFor(value)
			}
		case words != nil && shapeOf(value) == aText && !slices.Contains(words, asText(value)):
			refuse("%s must be one of %s", name, strings.Join(words, ", "))
		case f.patterns[name].refuses(value):
			refuse("%s must be %s", name, f.patterns[name].wanted)
		case slices.Contains(f.once, name) && asDict(dict.Get("config")).Index(key) >= 0:
			refuse("%s is set both here and under config", name).Hint = "keep the one under config"
		case f.closed && !known:
			if meant := f.meant(name); meant != "" {
				refuse("dbt knows no key %s here", name).Hint = "did you mean " + meant + "?"
			} else if slices.Contains(f.misplaced, name) {
				refuse("%s belongs under one of the source's tables", name)
			}
		case f.within[name] != nil:
			for _, item := range asList(value) {
				l.checkForm(y, asDict(item), f.within[name], owner)
			}
		}
	}
}

// meant gives the key that a name is one slip away from, if any.
func (f *form) meant(name string) string {
	for _, key := range slices.Sorted(maps.Keys(f.shapes)) {
		if len(key) > 4 && levenshtein.ComputeDistance(name, key) <= 2 {
			return key
		}
	}
	return ""
}
