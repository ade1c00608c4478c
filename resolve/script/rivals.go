package script

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"headwater/resolve"
)

// Scripts that know nothing of each other may each create a table of one name: for another database, dialect or
// example. The graph has one node with the columns of all, and each statement sees the version that is nearest to it.

// version is a table as one script, or one series of migrations, has it.
type version struct {
	// series is the script that created it last.
	series *parsedScript
	// shape holds its columns and keys, and no lineage.
	shape *entry
}

// isRival reports whether what another script creates stands beside this one's, and is not replaced by it.
func (s *parsedScript) isRival(other *parsedScript) bool {
	return other != nil && other != s && !other.DeclaresOnly && !s.migratesAfter(other)
}

func (e *entry) hasRivals() bool {
	var last *parsedScript
	for _, definer := range e.definers {
		if definer.creates == e {
			if definer.series.isRival(last) {
				return true
			}
			last = definer.series
		}
	}
	return false
}

// noteVersion gives the script's own version of a table these columns. The keys and the order are the table's present ones.
func (x *execution) noteVersion(e *entry, columns []*storedColumn, open bool) {
	s := x.task.series
	if s.DeclaresOnly || e.versions == nil && !e.hasRivals() {
		return
	}
	shape := &entry{
		Entry: e.Entry, written: e.written, open: open, order: e.order, primary: e.primary, constraints: slices.Clone(e.constraints),
	}
	for _, key := range e.keys {
		shape.keys = append(shape.keys, slices.Clone(key))
	}
	for _, c := range columns {
		shape.columns = append(shape.columns, &storedColumn{Column: c.Column})
	}
	e.versions = slices.DeleteFunc(e.versions, func(v version) bool { return !s.isRival(v.series) })
	e.versions = append(e.versions, version{s, shape})
	e.mergeVersions()
}

// mergeVersions gives the table each column that any version has, with the type that they agree on.
func (e *entry) mergeVersions() {
	byName := make(map[string]*storedColumn, len(e.columns))
	for _, c := range slices.Backward(e.columns) {
		if earlier := byName[c.Label.Lower]; earlier == nil || earlier.dropped {
			byName[c.Label.Lower] = c
		}
		c.dropped = c.dropped || !c.unlisted
	}
	seen := map[*storedColumn]bool{}
	for _, v := range e.versions {
		for _, c := range v.shape.columns {
			if c.dropped {
				continue
			}
			merged := byName[c.Label.Lower]
			if merged == nil {
				merged = &storedColumn{Column: c.Column}
				byName[c.Label.Lower], e.columns = merged, append(e.columns, merged)
			}
			if !seen[merged] {
				merged.Type = c.Type
			} else if !merged.Type.Equal(c.Type) {
				merged.Type = nil
			}
			seen[merged], merged.dropped, merged.unlisted = true, false, false
			if c.Name != merged.Name {
				c.Name, c.Label.Text, v.shape.snapshot = merged.Name, merged.Name, nil
			}
		}
	}
	e.snapshot = nil
}

// nearest gives the versions that a script most likely means: its own, or else those that share the most folders with it.
func (e *entry) nearest(s *parsedScript) (found []version, own bool) {
	most := -1
	for _, v := range e.versions {
		if !s.isRival(v.series) {
			return []version{v}, true
		}
		switch shared := sharedFolders(s.Path, v.series.Path); {
		case shared > most:
			found, most = []version{v}, shared
		case shared == most:
			found = append(found, v)
		}
	}
	slices.SortFunc(found, func(a, b version) int { return compareScripts(a.series, b.series) })
	return found, false
}

// shapesOf gives the table itself, and the versions of it that the statement's DDL changes.
func (x *execution) shapesOf(e *entry) []*entry {
	shapes := []*entry{e}
	nearest, _ := e.nearest(x.task.series)
	for _, v := range nearest {
		shapes = append(shapes, v.shape)
	}
	return shapes
}

// sharedFolders is the length of the folders that two paths start with alike.
func sharedFolders(a, b string) (length int) {
	for i := 0; i < min(len(a), len(b)) && a[i] == b[i]; i++ {
		if a[i] == '/' {
			length = i + 1
		}
	}
	return length
}

// versionFor gives the table as a script sees it.
func (e *entry) versionFor(s *parsedScript) *resolve.Table {
	nearest, own := e.nearest(s)
	if nearest == nil {
		return e.table()
	}
	table := nearest[0].shape.table()
	if own {
		return table
	}
	differs := func(v version) bool {
		sameName := func(a, b resolve.Column) bool { return a.Name == b.Name }
		return v.shape.open != table.Open || !slices.EqualFunc(v.shape.table().Columns, table.Columns, sameName)
	}
	shared := *table
	shared.Columns = slices.Clone(table.Columns)
	for i, c := range shared.Columns {
		if merged := e.column(c.Label); merged != nil {
			shared.Columns[i].Type = merged.Type
		}
	}
	if at := slices.IndexFunc(e.versions, differs); at >= 0 {
		shared.Rivalled = fmt.Sprintf("%s is taken to have the columns that %s gives it, and %s gives it others", e.Title, nearest[0].series.Path, e.versions[at].series.Path)
	}
	return &shared
}

// withRivalColumns adds those that only other versions have, for a name to reach.
func (e *entry) withRivalColumns(table *resolve.Table) *resolve.Table {
	wider := *table
	wider.Columns = slices.Clone(table.Columns)
	for _, c := range e.table().Columns {
		if table.Column(c.Label) == nil {
			c.Invisible = true
			wider.Columns = append(wider.Columns, c)
		}
	}
	return &wider
}

// twinFolders names two folders that each create the table in a file of the same path, and neither of which holds
// the script. They stand for databases or the like, so the script's own may have a table that no file creates.
func (e *entry) twinFolders(s *parsedScript) (first, second string) {
	nearest, _ := e.nearest(s)
	folders := map[string]string{}
	for _, v := range nearest {
		file := v.series.Path
		shared := sharedFolders(s.Path, file)
		if folder, rest, ok := strings.Cut(file[shared:], "/"); ok {
			if folder = file[:shared] + folder; folders[rest] != "" {
				return folders[rest], folder
			}
			folders[rest] = folder
		}
	}
	return "", ""
}

// parallelFolders names the script's folder and the one that creates the table, if the two are built alike for different systems.
func (x *execution) parallelFolders(e *entry) (own, other string) {
	for _, definer := range e.definers {
		if definer.creates != e {
			continue
		}
		own, other, _ = partAt(x.task.series, definer.series)
		if !x.areParallel(own, other) {
			return "", ""
		}
	}
	return own, other
}

// partAt gives the folders at which two scripts' paths part, and whether the paths are the same from there. Migrations do not part.
func partAt(a, b *parsedScript) (first, second string, alike bool) {
	shared := sharedFolders(a.Path, b.Path)
	first, restOfA, inFolderA := strings.Cut(a.Path[shared:], "/")
	second, restOfB, inFolderB := strings.Cut(b.Path[shared:], "/")
	if !inFolderA || !inFolderB || !a.isRival(b) || !b.isRival(a) {
		return "", "", false
	}
	return a.Path[:shared] + first, b.Path[:shared] + second, restOfA == restOfB
}

func (b *batch) areParallel(first, second string) bool {
	if b.parallel == nil {
		b.parallel = map[[2]string]bool{}
		for _, e := range b.entries {
			byFile := map[string][]*parsedScript{}
			for _, t := range e.definers {
				if name := path.Base(t.series.Path); t.creates == e && !slices.Contains(byFile[name], t.series) {
					for _, earlier := range byFile[name] {
						if one, other, alike := partAt(earlier, t.series); alike {
							b.parallel[[2]string{one, other}], b.parallel[[2]string{other, one}] = true, true
						}
					}
					byFile[name] = append(byFile[name], t.series)
				}
			}
		}
	}
	return b.parallel[[2]string{first, second}]
}
