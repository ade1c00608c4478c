package script

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"headwater/lineage"
	"headwater/resolve"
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
	shared := 0
	for i := 0; i < min(len(s.Path), len(other.Path)) && s.Path[i] == other.Path[i]; i++ {
		if s.Path[i] == '/' {
			shared = i + 1
		}
	}
	return isNumbered(s.Path[shared:]) && isNumbered(other.Path[shared:]) && s.DeclaresOnly == other.DeclaresOnly && compareScripts(s, other) > 0
}

func isNumbered(name string) bool { return strings.IndexAny(strings.TrimLeft(name, "Vv"), digits) == 0 }

func (x *execution) noteLost(e *entry, c *storedColumn) {
	if e.lost == nil {
		e.lost = map[string]*parsedScript{}
	}
	e.lost[c.Label.Lower] = x.task.series
}

// excuseLost makes a warning of a missing column that a numbered script may have used while it was there,
// as the script that took it away is of another series. A routine runs again, and has no such excuse.
func (x *execution) excuseLost(effect *resolve.Effect) {
	s := x.task.series
	if x.task.routine != nil || !isNumbered(path.Base(s.Path)) || !lineage.HasErrors(effect.Diagnostics) {
		return
	}
	var tables []string
	for _, parent := range effect.Parents {
		tables = append(tables, parent.Node)
	}
	for _, w := range effect.Writes {
		tables = append(tables, w.Node)
	}
	for i := range effect.Diagnostics {
		d := &effect.Diagnostics[i]
		for _, id := range tables {
			if by := x.entries[id].lost[strings.ToLower(d.Subject)]; d.Code == lineage.CodeUnknownColumn && by != nil && by != s && !s.migratesAfter(by) {
				d.Severity, d.Cause = lineage.Warning, "a numbered script names a column that another takes away, and their order is not known"
				d.Hint = by.Path + " takes it away; this is an error if that runs first"
			}
		}
	}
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
	for from > 0 && s.migratesAfter(b.scripts[from-1]) && !b.scripts[from-1].finished {
		from--
	}
	for _, earlier := range b.scripts[from:at] {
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
