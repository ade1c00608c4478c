package refactor

import (
	"errors"
	"io"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"headwater/internal/patch"
	"headwater/lineage"
	"headwater/project/files"
)

func stepsByFile(edits map[span]string) map[string][]udiff.Edit {
	steps := map[string][]udiff.Edit{}
	for _, s := range sortedSpans(edits) {
		steps[s.path] = append(steps[s.path], udiff.Edit{Start: s.start, End: s.end, New: edits[s]})
	}
	return steps
}

// applied gives a text after some steps, each of which replaces one word or adds to the text.
func applied(text string, steps []udiff.Edit) string {
	var out strings.Builder
	done := 0
	for _, step := range steps {
		out.WriteString(text[done:max(done, step.Start)] + step.New)
		done = max(done, step.End)
	}
	return out.String() + text[done:]
}

// patch gives the edits for the files as they are saved, and notes those that cannot take them.
func (r *renaming) patch() (changes patch.Patch) {
	steps := stepsByFile(r.edits)
	order := slices.DeleteFunc(slices.Sorted(maps.Keys(steps)), func(file string) bool { return file == r.movedFile })
	if r.movedFile != "" {
		order = append(order, r.movedFile)
	}
	for _, file := range order {
		change, err := r.changeTo(file, steps[file])
		if err == nil && slices.ContainsFunc(changes, func(other patch.File) bool { return other.Disk == change.Disk }) {
			err = errors.New("its file is scanned under two names")
		}
		if err != nil {
			place := lineage.Place{Path: file}
			if len(steps[file]) > 0 {
				place = r.text(file).Place(steps[file][0].Start)
			}
			r.obstruct(place, "this needs an edit, but %v", err)
			continue
		}
		changes = append(changes, change)
	}
	return changes
}

// homeOf gives the folder whose files may be edited. A package is scanned from
// a project inside it, such as integration_tests, and that folder is then the package's.
func homeOf(g *lineage.Graph) *lineage.Origin {
	home := &lineage.Origin{Root: g.Root, Packages: g.Packages, Members: g.Members}
	for up, root := "..", g.Root; filepath.Dir(root) != root; up, root = path.Join(up, ".."), filepath.Dir(root) {
		if _, scanned := g.Files[path.Join(up, files.ProjectFile)]; scanned {
			home.Root = filepath.Dir(root)
			home.Packages = files.Under(home.Root, files.Absolute(g.Root, g.Packages)).Path
		}
	}
	return home
}

func (p *Project) fromHome(file string) string { return files.Under(p.home.Root, p.disk(file)).Path }

func (p *Project) isOwn(file string) bool {
	return filepath.IsLocal(p.fromHome(file)) && !p.Graph.InPackages(file)
}

const byteOrderMark = "\ufeff"

func (r *renaming) changeTo(file string, steps []udiff.Edit) (patch.File, error) {
	change, err := patch.Start(r.home, r.fromHome(file))
	if err != nil {
		return change, err
	}
	if file == r.movedFile {
		if change.NewName = path.Base(r.newPath(file)); change.Path != r.fromHome(file) {
			return change, errors.New("its file is reached through a link")
		}
	}
	if change.Before, err = r.readSaved(change.Disk); err != nil {
		return change, err
	}
	saved := strings.TrimPrefix(change.Before, byteOrderMark)
	if strings.ReplaceAll(saved, "\r\n", "\n") != r.text(file).Text {
		return change, errors.New("its file is not saved as UTF-8, or has changed since it was read")
	}
	// The steps count in the text without its mark and its carriage returns.
	at, counted := len(change.Before)-len(saved), 0
	advance := func(to int) int {
		for ; counted < to; at, counted = at+1, counted+1 {
			if strings.HasPrefix(change.Before[at:], "\r\n") {
				at++
			}
		}
		return at
	}
	for _, step := range steps {
		if strings.Contains(saved, "\r\n") {
			step.New = strings.ReplaceAll(step.New, "\n", "\r\n")
		}
		change.Steps = append(change.Steps, udiff.Edit{Start: advance(step.Start), End: advance(step.End), New: step.New})
	}
	change.After = applied(change.Before, change.Steps)
	return change, nil
}

func (p *Project) readSaved(disk string) (string, error) {
	f, err := p.options.Files.Open(disk)
	if err != nil {
		return "", err
	}
	defer f.Close()
	if info, err := f.Stat(); err == nil && info.Mode().Perm()&0o200 == 0 {
		return "", errors.New("its file is read-only")
	}
	saved, err := io.ReadAll(f)
	return string(saved), err
}
