// Package config finds and reads headwater.yml.
package config

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"headwater/lineage"
	"headwater/lineage/charset"
	"headwater/lineage/suggest"
	"headwater/project/files"
	"headwater/template/dbt"
	"headwater/template/yamlvalue"
)

// names are what the file may be called.
var names = []string{"headwater.yml", "headwater.yaml"}

// File is what a headwater.yml says. The zero value stands for no file.
type File struct {
	// Folder is the absolute one that holds it.
	Path, Folder string
	Flags
	// NotSecret lists the environment variables that are read, whatever their names suggest.
	NotSecret []string
	// Manifests are those of the dbt projects that lie elsewhere.
	Manifests []Word
	// Rules are in the order written. Only a check knows which codes there are.
	Rules    []Rule
	Policies []Policy
}

// Rule sets the severity of a code.
type Rule struct{ Code, Severity Word }

// Word is a scalar of the file, and where it stands.
type Word struct {
	Text         string
	Line, Column int
}

func wordOf(node *yaml.Node) Word { return Word{node.Value, node.Line, node.Column} }

// Fault is an error about a word of the file.
func (f *File) Fault(at Word, format string, args ...any) error {
	return fmt.Errorf("%s:%d:%d: %w", f.Path, at.Line, at.Column, fmt.Errorf(format, args...))
}

// Find gives the file nearest to a folder, looking no higher than top. It is empty if there is none.
func Find(system files.System, folder, top string) string {
	for ; ; folder = filepath.Dir(folder) {
		for _, name := range names {
			if path := filepath.Join(folder, name); system.Exists(path) {
				return path
			}
		}
		if folder == top || folder == filepath.Dir(folder) {
			return ""
		}
	}
}

// settings gives the reader of each key.
var settings = map[string]func(*File, *yaml.Node) error{
	"dialect":      oneWord(func(f *File) *Word { return &f.Dialect }, "dialect: snowflake"),
	"target":       oneWord(func(f *File) *Word { return &f.Target }, "target: prod"),
	"template":     oneWord(func(f *File) *Word { return &f.Template }, "template: jinja"),
	"profiles-dir": oneWord(func(f *File) *Word { return &f.ProfilesDir }, "profiles-dir: profile"),
	"catalog":      oneWord(func(f *File) *Word { return &f.Catalog }, "catalog: columns.csv"),
	"schema":       someWords(func(f *File) *[]Word { return &f.Schemas }, "schema: [ddl/raw.sql]"),
	"manifests":    someWords(func(f *File) *[]Word { return &f.Manifests }, "manifests: [core/manifest.json]"),
	"search-path":  someWords(func(f *File) *[]Word { return &f.SearchPath }, "search-path: [public]"),
	"exclude":      someWords(func(f *File) *[]Word { return &f.Exclude }, "exclude: [legacy]"),
	"vars":         (*File).readVars,
	"not-secret":   (*File).readNotSecret,
	"policies":     (*File).readPolicies,
	"rules":        (*File).readRules,
}

// Parse reads the text of the file at a path.
func Parse(path, text string) (*File, error) {
	f := &File{Path: path}
	root, err := yamlvalue.Tree(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if root == nil {
		return f, nil
	}
	err = f.eachEntry(root, func(key, value *yaml.Node) error {
		read, ok := settings[key.Value]
		if !ok {
			if near := suggest.Nearest(key.Value, slices.Sorted(maps.Keys(settings)), 1); near != nil {
				return f.Fault(wordOf(key), "there is no setting %q; did you mean %s?", key.Value, near[0])
			}
			return f.Fault(wordOf(key), "there is no setting %q; severities go under rules, and the settings are %s",
				key.Value, strings.Join(slices.Sorted(maps.Keys(settings)), ", "))
		}
		return read(f, value)
	})
	if err != nil {
		return nil, err
	}
	return f, f.checkFlags(text)
}

func (f *File) eachEntry(mapping *yaml.Node, visit func(key, value *yaml.Node) error) error {
	if mapping.Kind != yaml.MappingNode && mapping.Tag != "!!null" {
		return f.Fault(wordOf(mapping), "expected a mapping, as in rules: {%s: error}", lineage.CodeFanOut)
	}
	for pair := range slices.Chunk(mapping.Content, 2) {
		if err := visit(pair[0], pair[1]); err != nil {
			return err
		}
	}
	return nil
}

// words reads a list of scalars, or one by itself.
func (f *File) words(list *yaml.Node, example string) ([]Word, error) {
	items := list.Content
	if list.Kind != yaml.SequenceNode && list.Tag != "!!null" {
		items = []*yaml.Node{list}
	}
	words := make([]Word, len(items))
	for i, item := range items {
		if words[i] = wordOf(item); item.Kind != yaml.ScalarNode {
			return nil, f.Fault(words[i], "expected a list, as in %s", example)
		}
		if fault := charset.NameFault(item.Value); fault != "" {
			return nil, f.Fault(words[i], "%s", fault)
		}
	}
	return words, nil
}

func (f *File) readRules(mapping *yaml.Node) error {
	return f.eachEntry(mapping, func(key, value *yaml.Node) error {
		f.Rules = append(f.Rules, Rule{wordOf(key), wordOf(value)})
		return nil
	})
}

func (f *File) readNotSecret(list *yaml.Node) error {
	names, err := f.words(list, "not-secret: [PARTITION_KEY]")
	for _, name := range names {
		if dbt.IsDbtSecret(name.Text) {
			return f.Fault(name, "%s is a secret to dbt itself, and is never read", name.Text)
		}
		f.NotSecret = append(f.NotSecret, name.Text)
	}
	return err
}
