package config

import (
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"headwater/project/files"
	"headwater/resolve/dialect"
	"headwater/template"
	"headwater/template/yamlvalue"
)

// Flags are the settings that stand for the flags of the same names.
type Flags struct {
	Dialect, Target, Template Word
	// ProfilesDir, Catalog and Schemas are paths as written. File.Absolute says where they lead.
	ProfilesDir, Catalog Word
	Schemas              []Word
	SearchPath, Exclude  []Word

	// withVars is the file's text if it sets variables. Templates may change those, so each scan gets its own.
	withVars string
}

// Texts gives those of some words.
func Texts(words []Word) (texts []string) {
	for _, word := range words {
		texts = append(texts, word.Text)
	}
	return texts
}

// Absolute gives a path of the file's, which starts from its folder.
func (f *File) Absolute(path Word) string {
	return files.Absolute(f.Folder, filepath.FromSlash(path.Text))
}

// Vars gives the variables, or nil.
func (f *File) Vars() *template.Dict {
	document, err := yamlvalue.Parse(f.withVars)
	if err != nil {
		return nil
	}
	top, _ := document.Value.(*template.Dict)
	vars, _ := top.Get("vars").(*template.Dict)
	return vars
}

// oneWord makes the reader of a setting that takes one scalar.
func oneWord(field func(*File) *Word, example string) func(*File, *yaml.Node) error {
	return func(f *File, value *yaml.Node) error {
		if value.Kind != yaml.ScalarNode {
			return f.Fault(wordOf(value), "expected one value, as in %s", example)
		}
		words, err := f.plainWords(value, example)
		if len(words) > 0 {
			*field(f) = words[0]
		}
		return err
	}
}

// someWords makes the reader of a setting that takes a list.
func someWords(field func(*File) *[]Word, example string) func(*File, *yaml.Node) error {
	return func(f *File, value *yaml.Node) (err error) {
		*field(f), err = f.plainWords(value, example)
		return err
	}
}

// plainWords is words without the empty ones. It refuses Jinja, which dbt's users may expect to work.
func (f *File) plainWords(list *yaml.Node, example string) ([]Word, error) {
	words, err := f.words(list, example)
	for _, word := range words {
		if template.HasTags(word.Text) {
			return nil, f.Fault(word, "this file is not a template; give a value that varies as a flag")
		}
	}
	return slices.DeleteFunc(words, func(word Word) bool { return word.Text == "" }), err
}

func (f *File) readVars(mapping *yaml.Node) error {
	if mapping.Kind != yaml.MappingNode && mapping.Tag != "!!null" {
		return f.Fault(wordOf(mapping), "expected a mapping, as in vars: {start_date: 2024-01-01}")
	}
	return nil
}

// checkFlags refuses what the flags would, and keeps the variables.
func (f *File) checkFlags(text string) error {
	if _, err := dialect.Lookup(f.Dialect.Text); err != nil && f.Dialect.Text != "" {
		return f.Fault(f.Dialect, "%w", err)
	}
	if f.Template.Text = strings.ToLower(f.Template.Text); !slices.Contains([]string{"", "dbt", "jinja", "none"}, f.Template.Text) {
		return f.Fault(f.Template, "the choices are dbt, jinja and none")
	}
	if f.withVars = text; f.Vars().Len() == 0 {
		f.withVars = ""
	}
	return nil
}
