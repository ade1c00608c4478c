package manifest

import (
	"errors"

	"headwater/lineage"
	"headwater/project/files"
	"headwater/template"
	"headwater/template/dbt"
	"headwater/template/pymodules"
	"headwater/template/yamlvalue"
)

// yamlFile is a YAML file whose top level is a mapping.
type yamlFile struct {
	Path     string
	document *yamlvalue.Document
	top      *template.Dict
	text     *files.Text
}

// readSettings reads a file of a project's settings, and keeps its text for reports.
func (l *loader) readSettings(file files.File) *yamlFile {
	text, err := l.options.Files.Read(file.Disk)
	if err != nil {
		l.report(files.Unreadable(file.Path, err))
	} else {
		l.settingsTexts[file.Path] = text
	}
	for _, d := range (&files.Text{Path: file.Path, Text: text}).EncodingWarnings() {
		l.report(d)
	}
	return l.parseYAML(file.Path, text)
}

// parseYAML parses a file. One that is broken is reported, and reads as empty.
func (l *loader) parseYAML(path, text string) *yamlFile {
	y := &yamlFile{Path: path, document: &yamlvalue.Document{}, text: &files.Text{Path: path, Text: text}}
	document, err := yamlvalue.Parse(text)
	if broken, ok := errors.AsType[*yamlvalue.Error](err); ok {
		l.report(failure(lineage.CodeConfig, y.place(broken.Position), "%s%s", notYAML, broken.Message))
		return y
	}
	if stray := document.Stray; stray != nil {
		d := warning(lineage.CodeConfig, y.place(stray.Position), "", "%s", stray.Message)
		d.Hint = "put plain spaces in its place; dbt too reads it as part of a name"
		l.report(d)
	}
	y.document, y.top = document, asDict(document.Value)
	if y.top == nil && document.Value != nil {
		l.report(failure(lineage.CodeConfig, lineage.Place{Path: path, Line: 1, Column: 1}, "the top level of this file must be a mapping"))
	}
	return y
}

func (y *yamlFile) place(at yamlvalue.Position) lineage.Place {
	place := lineage.Place{Path: y.Path, Line: int(at.Line), Column: int(at.Column)}
	if at.EndColumn > at.Column {
		place.EndLine, place.EndColumn = place.Line, int(at.EndColumn)
	}
	return place
}

func (y *yamlFile) valuePlace(dict *template.Dict, key string) lineage.Place {
	return y.place(y.document.ValuePosition(dict, key))
}

func (y *yamlFile) itemPlace(list template.Value, i int) lineage.Place {
	items, _ := list.(*template.List)
	return y.place(y.document.ItemPosition(items, i))
}

// evaluator renders a string that stands at a place.
type evaluator func(snippet string, place func() lineage.Place) (template.Value, error)

// renderInPlace renders the strings of a value, so that positions stay valid. As in dbt,
// dates become text. It leaves alone what lies under the keys that are kept.
func (l *loader) renderInPlace(y *yamlFile, v template.Value, kept map[string]bool, evaluate evaluator) {
	render := func(v template.Value, place func() lineage.Place) template.Value {
		if date, isDate := pymodules.ToISO(v); isDate {
			return date
		}
		value, err := evaluate(v.(string), place)
		if err != nil {
			l.report(failure(lineage.CodeTemplate, place(), "%v", err))
		}
		return value
	}
	switch v := v.(type) {
	case *template.Dict:
		for key, value := range v.All() {
			switch name := template.Str(key); {
			case kept[name]:
			case needsRendering(value):
				v.Set(key, render(value, func() lineage.Place { return y.valuePlace(v, name) }))
			default:
				l.renderInPlace(y, value, kept, evaluate)
			}
		}
	case *template.List:
		for i, item := range v.Items {
			if needsRendering(item) {
				v.Items[i] = render(item, func() lineage.Place { return y.itemPlace(v, i) })
			} else {
				l.renderInPlace(y, item, kept, evaluate)
			}
		}
	}
}

// needsRendering reports whether a value is a date, or a string with Jinja.
func needsRendering(v template.Value) bool {
	if snippet, isText := v.(string); isText {
		return template.HasTags(snippet)
	}
	_, isDate := pymodules.ToISO(v)
	return isDate
}

func setOf(names ...string) map[string]bool {
	set := make(map[string]bool, len(names))
	for _, name := range names {
		set[name] = true
	}
	return set
}

func asDict(v template.Value) *template.Dict {
	dict, _ := dbt.Likely(v).(*template.Dict)
	return dict
}

// asList gives a list's items, or a lone value as the only one.
func asList(v template.Value) []template.Value {
	switch list := dbt.Likely(v).(type) {
	case nil:
		return nil
	case *template.List:
		return list.Items
	}
	return []template.Value{v}
}

func asText(v template.Value) string {
	if v = dbt.Likely(v); v == nil {
		return ""
	}
	return template.Str(v)
}

func asTexts(v template.Value) []string {
	var texts []string
	for _, item := range asList(v) {
		texts = append(texts, asText(item))
	}
	return texts
}

// first gives the value of the first of the keys that has one.
func first(dict *template.Dict, keys ...string) template.Value {
	for _, key := range keys {
		if value := dict.Get(key); value != nil {
			return value
		}
	}
	return nil
}
