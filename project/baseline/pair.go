package baseline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"headwater/project"
	"headwater/project/config"
	"headwater/project/files"
)

// pair finds the earlier self of each of today's parts, and the parts that only the base has.
func (b *Baseline) pair(ctx context.Context) error {
	left, err := b.splitBase(ctx)
	if err != nil {
		return err
	}
	for _, part := range b.now.Parts {
		pair := Pair{Head: &part.Options, Folder: cmp.Or(part.Project, part.Options.Dir)}
		if part.Project == "" {
			b.pairScripts(ctx, &pair, part, left)
		} else if err := b.pairProject(ctx, &pair, part); err != nil {
			return err
		}
		b.Pairs = append(b.Pairs, pair)
		left = slices.DeleteFunc(left, func(was project.Part) bool {
			return part.Project == "" && was.Project == "" || pair.Base != nil && part.Project != "" && was.Project == pair.Base.Dir
		})
	}
	for _, was := range left {
		// A project that is still there has become a package of another.
		if folder := b.present(cmp.Or(was.Project, was.Options.Dir)); was.Project == "" || !b.now.isProject(folder) {
			b.then.prefetch(was.Footprint)
			b.Pairs = append(b.Pairs, Pair{Base: &was.Options, Folder: folder})
		}
	}
	if len(b.Pairs) == 1 && b.Pairs[0].Base == nil {
		b.notes = []string{"These files do not exist at the base, so everything counts as added."}
	}
	return nil
}

// splitBase gives what the base has under the named paths that lie in no project today.
func (b *Baseline) splitBase(ctx context.Context) ([]project.Part, error) {
	options := b.earlier(b.now.options)
	for _, path := range b.now.paths() {
		inProject := func(part project.Part) bool { return part.Project != "" && files.Within(part.Project, path) }
		if b.copy == "" || slices.ContainsFunc(b.now.Parts, inProject) {
			continue
		}
		past, covered := b.past(path)
		if !covered {
			return nil, fmt.Errorf("%s is outside the current folder, so it has no counterpart in %s", path, b.Name)
		}
		options.Paths = append(options.Paths, b.then.matches(past)...)
	}
	if options.Paths == nil {
		return nil, nil
	}
	options.Dir, _ = b.past(b.scriptsFolder())
	options.Config = &config.File{}
	parts, err := project.Split(ctx, options)
	if errors.Is(err, project.ErrNoSQL) {
		return nil, nil
	}
	// A project that held a named path then was not asked for.
	return slices.DeleteFunc(parts, func(part project.Part) bool {
		return err != nil || part.Project != "" && !slices.Contains(part.Options.Paths, part.Project)
	}), err
}

// scriptsFolder is where the paths of today's plain SQL start, such that they are the same at the base.
func (b *Baseline) scriptsFolder() string {
	if _, covered := b.past(b.now.options.Dir); covered || b.copy == "" {
		return b.now.options.Dir
	}
	return b.original
}

func (b *Baseline) pairScripts(ctx context.Context, pair *Pair, part project.Part, earlier []project.Part) {
	base, folder := b.earlier(part.Options), b.scriptsFolder()
	named, isOneFolder := b.now.onlyFolder()
	if at := slices.IndexFunc(earlier, func(was project.Part) bool { return was.Project == "" }); at >= 0 {
		base.Dir, base.Paths = earlier[at].Options.Dir, earlier[at].Options.Paths
		b.then.prefetch(earlier[at].Footprint)
	} else if !isOneFolder || len(b.now.Parts) > 1 {
		return
	} else if former := b.formerFolder(ctx, named, part); former != "" {
		base.Dir, base.Paths, folder = former, []string{former}, named
	} else {
		return
	}
	if folder != pair.Folder {
		*pair.Head = withAbsolutePaths(*pair.Head)
		pair.Head.Dir, pair.Head.Paths, pair.Folder = folder, part.Paths, folder
	}
	b.then.lend(part, "")
	b.useOwnDeclarations(&base)
	pair.Base = &base
}

func (b *Baseline) pairProject(ctx context.Context, pair *Pair, part project.Part) error {
	root, covered := b.past(part.Project)
	if b.copy == "" || !covered || !b.then.isProject(root) {
		root = b.formerFolder(ctx, part.Project, part)
	}
	switch {
	case root == "" && b.then.tree == nil && b.copy != "" && len(b.now.Parts) == 1:
		return fmt.Errorf("there is no %s in %s to compare with", files.ProjectFile, b.Name)
	case root == "":
		b.note("The project in %s does not exist at the base, so all of it counts as added.", b.shown(part.Project))
		return nil
	}
	base := b.earlier(part.Options)
	base.Dir, base.Paths, base.PackagesDir = root, []string{root}, part.Packages
	b.then.lend(part, root)
	b.useOwnDeclarations(&base)
	// The profile describes where the scan runs, and is no part of the change.
	if base.ProfilesDir == "" && profilesFromEnvironment() == "" && b.then.files.Exists(profilesIn(part.Project)) {
		base.ProfilesDir = part.Project
	}
	footprint, err := project.Survey(ctx, base)
	if err != nil {
		return fmt.Errorf("cannot scan the base %s: %w", b.Name, err)
	}
	b.then.prefetch(footprint)
	pair.Base, pair.ChangedPackages = &base, b.changedPackages(footprint, part.Footprint)
	return nil
}

// earlier gives options that scan the base as today's do, with no paths yet.
func (b *Baseline) earlier(options project.Options) project.Options {
	options = withAbsolutePaths(options)
	options.Files, options.Paths, options.Progress = b.then.files, nil, nil
	return options
}

// shown gives a folder as notes name it: from the top of the repository if the base is a revision.
func (b *Baseline) shown(folder string) string {
	if name := files.Under(cmp.Or(b.then.top, disk.Real(b.now.options.Dir)), disk.Real(folder)).Path; name != "." {
		return name
	}
	return "the top folder"
}
