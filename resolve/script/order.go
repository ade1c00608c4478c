package script

import (
	"cmp"
	"slices"
	"strings"

	"headwater/resolve/syntax"
)

func compareScripts(a, b *parsedScript) int {
	switch {
	case a.DeclaresOnly == b.DeclaresOnly:
		return cmp.Or(cmp.Compare(a.order, b.order), cmp.Compare(a.Path, b.Path))
	case a.DeclaresOnly:
		return -1
	}
	return 1
}

func compareTasks(a, b *task) int {
	return cmp.Or(compareScripts(a.series, b.series), cmp.Compare(a.number, b.number))
}

const digits = "0123456789"

// padNumbers gives every number in a path the same width, so that V2 comes before V10.
func padNumbers(path string) string {
	const width = 20
	var padded strings.Builder
	for at := strings.IndexAny(path, digits); at >= 0; at = strings.IndexAny(path, digits) {
		rest := strings.TrimLeft(path[at:], digits)
		number := path[at : len(path)-len(rest)]
		padded.WriteString(path[:at] + strings.Repeat("0", max(0, width-len(number))) + number)
		path = rest
	}
	return padded.String() + path
}

// migratesAfter reports whether two scripts are migrations, and the first is the later.
// They are if their paths part at names that start with a number, as V2__fill.sql and 0003_rename/up.sql do.
func (s *parsedScript) migratesAfter(other *parsedScript) bool {
	shared := sharedFolders(s.Path, other.Path)
	return isNumbered(s.Path[shared:]) && isNumbered(other.Path[shared:]) && s.DeclaresOnly == other.DeclaresOnly && compareScripts(s, other) > 0
}

func isNumbered(name string) bool { return strings.IndexAny(strings.TrimLeft(name, "Vv"), digits) == 0 }

func (x *execution) noteLost(e *entry, c *storedColumn) {
	if e.lost == nil {
		e.lost = map[string]*parsedScript{}
	}
	e.lost[c.Label.Lower] = x.task.series
}

// redefines reports whether the task changes the columns of a table that something else made.
func (t *task) redefines() bool {
	_, alters := t.statement.(*syntax.Alter)
	return alters || t.creates != nil && len(t.creates.definers) > 1 && t.creates.definers[0] != t
}

// catchUp runs the migrations that come before a script, which must see its tables as they were.
func (b *batch) catchUp(s *parsedScript) {
	if s.caughtUp {
		return
	}
	s.caughtUp = true
	at, _ := slices.BinarySearchFunc(b.scripts, s, compareScripts)
	from := at
	// One that only rolls back has no tasks, and may lie between two migrations without being one.
	for from > 0 && (s.migratesAfter(b.scripts[from-1]) || len(b.scripts[from-1].tasks) == 0) && !b.scripts[from-1].finished {
		from--
	}
	for _, earlier := range b.scripts[from:at] {
		if !s.migratesAfter(earlier) {
			continue
		}
		earlier.caughtUp = true
		for _, t := range earlier.tasks {
			// One that is under way has asked for this table, and goes on once it has it.
			if t.started && !t.done {
				return
			}
			b.run(t)
		}
		earlier.finished = true
	}
}

// catchUpWithin runs the earlier statements of a task's own script that may use the table which it is about to change.
func (b *batch) catchUpWithin(t *task) {
	s := t.series
	for s.waiting < t.number && s.tasks[s.waiting].started {
		s.waiting++
	}
	names := t.changedNames()
	for _, earlier := range s.tasks[min(s.waiting, t.number):t.number] {
		if earlier.started {
			continue
		}
		text := strings.ToLower(earlier.script.SQL[earlier.at.Start:earlier.at.End])
		if slices.ContainsFunc(names, func(name string) bool { return strings.Contains(text, name) }) {
			b.run(earlier)
		}
	}
}

// changedNames are the last names, in lower case, of the tables that the task redefines.
func (t *task) changedNames() []string {
	alter, ok := t.statement.(*syntax.Alter)
	switch {
	case !ok:
		return []string{t.creates.Name.Table.Lower}
	case len(alter.SwapWith) > 0:
		return []string{ownName(alter.Table), ownName(alter.SwapWith)}
	}
	return []string{ownName(alter.Table)}
}
