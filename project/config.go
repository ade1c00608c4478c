package project

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"headwater/project/config"
	"headwater/project/files"
)

// Settled gives the options as a scan follows them: with their headwater.yml as Config, and its settings in the place of those left empty.
func (o Options) Settled() (Options, error) {
	stdin := o.Stdin
	o.Stdin = nil
	s, err := newScan(o)
	if err != nil {
		return o, err
	}
	// The scan will report paths that are wrong.
	in, _ := s.findInputs()
	o, err = s.settled(in)
	o.Stdin = stdin
	return o, err
}

// openScan starts a scan that follows its headwater.yml, and finds its inputs.
func openScan(options Options) (*scan, *inputs, error) {
	first, err := newScan(options)
	if err != nil {
		return nil, nil, err
	}
	in, inputsErr := first.findInputs()
	settled, err := first.settled(in)
	if err != nil {
		return nil, nil, err
	}
	s, err := newScan(settled)
	if err != nil {
		return nil, nil, err
	}
	if s.Template == options.Template {
		s.diagnostics = first.diagnostics
		return s, in, inputsErr
	}
	if in != nil && in.stdin != nil {
		s.Stdin = strings.NewReader(in.stdin.Text)
	}
	in, err = s.findInputs()
	return s, in, err
}

// settled reads the headwater.yml of some inputs, which may be nil, and fills the options from it.
func (s *scan) settled(in *inputs) (Options, error) {
	if in == nil {
		in = &inputs{}
	}
	o := s.Options
	file, err := s.readConfig(in)
	if err != nil {
		return o, err
	}
	o.Config, o.given = file, cmp.Or(o.given, new(s.Options))
	path := func(word config.Word) string {
		if word.Text == "" {
			return ""
		}
		return files.Under(s.Dir, file.Absolute(word)).Path
	}
	o.Dialect, o.Target = cmp.Or(o.Dialect, file.Dialect.Text), cmp.Or(o.Target, file.Target.Text)
	o.ProfilesDir, o.Catalog = cmp.Or(o.ProfilesDir, path(file.ProfilesDir)), cmp.Or(o.Catalog, path(file.Catalog))
	if o.IgnoreCatalog {
		o.Catalog = ""
	}
	// One file may serve a repository's dbt project and its other SQL.
	if in.root == "" || !isProject(s.Files, in.root) {
		o.Template = cmp.Or(o.Template, file.Template.Text)
	}
	if len(o.SearchPath) == 0 {
		o.SearchPath = config.Texts(file.SearchPath)
	}
	if len(o.Manifests) == 0 {
		for _, manifest := range file.Manifests {
			o.Manifests = append(slices.Clip(o.Manifests), path(manifest))
		}
	}
	if len(o.Schemas) == 0 {
		for _, schema := range file.Schemas {
			if other := s.otherThanSQL(path(schema)); other != "" {
				return o, file.Fault(schema, "%s is not named as SQL is; give it with --schema if it is", files.Under(s.Dir, other).Path)
			}
			o.Schemas = append(slices.Clip(o.Schemas), path(schema))
		}
	}
	return o, nil
}

// noteExcluded lists what headwater.yml leaves out of reports. An entry is a selector, and also a path if there is such a file or folder.
func (s *scan) noteExcluded() {
	choices := &s.origin.Choices
	for _, word := range s.Config.Exclude {
		path := word
		path.Text = strings.TrimPrefix(word.Text, "path:")
		matches, _ := s.expand(s.Config.Absolute(path))
		for _, match := range matches {
			choices.ExcludePaths = append(choices.ExcludePaths, files.Under(s.origin.Root, match).Path)
		}
		if matches == nil || path == word && !strings.ContainsAny(word.Text, `/\ `) {
			choices.Exclude = append(choices.Exclude, word.Text)
		}
	}
}

// otherThanSQL gives a file that a path or a glob names, and that has no extension of SQL's. A report quotes what does
// not parse, so a change to headwater.yml could otherwise have CI print any file that it can read.
func (s *scan) otherThanSQL(path string) string {
	matches, _ := s.expand(path)
	for _, match := range matches {
		if real := (files.File{Disk: s.Files.Real(match)}); !s.Files.IsDir(match) && !slices.Contains(scriptExtensions, real.Ext()) {
			return match
		}
	}
	return ""
}

func (s *scan) readConfig(in *inputs) (*config.File, error) {
	if s.Config != nil {
		return s.Config, nil
	}
	path := s.ConfigPath
	if path == "" {
		folder := cmp.Or(in.root, s.Dir)
		if len(in.named) > 0 && (in.root == "" || !isProject(s.Files, in.root)) {
			folder = in.named[0]
		}
		if path = config.Find(s.Files, folder, s.topOf(folder)); path == "" {
			return &config.File{}, nil
		}
	}
	text, err := s.Files.Read(s.absolute(path))
	if err != nil {
		return nil, fmt.Errorf("cannot read the config: %w", err)
	}
	file, err := config.Parse(path, text)
	if err != nil {
		return nil, err
	}
	file.Folder = filepath.Dir(s.absolute(path))
	return file, nil
}

// topOf gives the root of the repository that holds a path or, with none, the current folder if that holds it.
func (s *scan) topOf(path string) string {
	for folder := path; ; folder = filepath.Dir(folder) {
		if s.Files.Exists(filepath.Join(folder, ".git")) {
			return folder
		}
		if folder == filepath.Dir(folder) {
			break
		}
	}
	if files.Within(s.Dir, path) {
		return s.Dir
	}
	return path
}
