package script

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"headwater/lineage"
	"headwater/resolve"
)

// An error needs certainty. This file makes warnings of those that rest on a table whose columns the scripts leave in doubt.

// reading is how far a binding takes tables at their word.
type reading uint8

const (
	// nearestColumns gives each table the columns of its nearest version.
	nearestColumns reading = iota
	// anyVersion adds those of the others.
	anyVersion
	// anyColumns makes the doubtful tables open.
	anyColumns
)

// excuse says why a table may not have the columns that a statement sees.
type excuse struct {
	cause, hint string
	// covers reports whether it explains a missing column of this name, in lower case.
	covers func(name string) bool
}

// tableOf gives the table as the statement sees it.
func (x *execution) tableOf(e *entry) *resolve.Table {
	table := e.versionFor(x.task.series)
	if x.reading >= anyVersion && e.versions != nil {
		table = e.withRivalColumns(table)
	}
	if x.reading == anyColumns && x.excuses[e] != nil {
		table = table.Opened()
		table.Primary = resolve.PrimaryKeyUnknown
	}
	return table
}

// bindFairly binds the statement, and again with more leeway if it has errors that a doubtful table may explain.
func (x *execution) bindFairly() *resolve.Effect {
	bind := func(r reading) *resolve.Effect {
		x.reading = r
		return x.binder.Bind(x.statement(), x)
	}
	effect := bind(nearestColumns)
	if effect.Failed || !lineage.HasErrors(effect.Diagnostics) {
		return effect
	}
	tables := x.tablesIn(effect)
	if slices.ContainsFunc(tables, func(e *entry) bool { return e.versions != nil }) {
		if wider := bind(anyVersion); !wider.Failed && countErrors(wider) < countErrors(effect) {
			effect = wider
		}
	}
	if x.task.script.unrendered {
		excuseUnrendered(effect.Diagnostics)
	}
	x.excuses = map[*entry][]excuse{}
	var all []excuse
	for _, e := range tables {
		x.excuses[e] = append(x.excusesOf(e), x.addedAtRunTime(effect.Diagnostics)...)
		all = append(all, x.excuses[e]...)
	}
	if all == nil || !lineage.HasErrors(effect.Diagnostics) {
		return effect
	}
	lenient := bind(anyColumns)
	for i := range effect.Diagnostics {
		d := &effect.Diagnostics[i]
		stays := func(other lineage.Diagnostic) bool {
			return other.Severity == lineage.Error && other.Code == d.Code && other.Place == d.Place
		}
		at := slices.IndexFunc(all, func(e excuse) bool {
			return d.Code != lineage.CodeUnknownColumn || e.covers(strings.ToLower(d.Subject))
		})
		if d.Severity == lineage.Error && at >= 0 && !lenient.Failed && !slices.ContainsFunc(lenient.Diagnostics, stays) {
			d.Severity, d.Cause, d.Hint = lineage.Warning, all[at].cause, all[at].hint
		}
	}
	return effect
}

// excuseUnrendered makes warnings of unknown names, which a statement that could not be read may have declared.
func excuseUnrendered(diagnostics []lineage.Diagnostic) {
	for i := range diagnostics {
		if d := &diagnostics[i]; d.Severity == lineage.Error && d.Code == lineage.CodeUnknownColumn {
			d.Severity, d.Cause, d.Hint = lineage.Warning, unrenderedCause, unrenderedHint
		}
	}
}

func countErrors(effect *resolve.Effect) (n int) {
	for _, d := range effect.Diagnostics {
		if d.Severity == lineage.Error {
			n++
		}
	}
	return n
}

func (x *execution) tablesIn(effect *resolve.Effect) (tables []*entry) {
	for _, parent := range effect.Parents {
		tables = append(tables, x.entries[parent.Node])
	}
	for _, w := range effect.Writes {
		tables = append(tables, x.entries[w.Node])
	}
	return tables
}

func (x *execution) excusesOf(e *entry) (found []excuse) {
	s := x.task.series
	if nearest, own := e.nearest(s); !own && nearest != nil {
		const cause = "several scripts create a table, and which of them holds here is not known"
		if first, second := e.twinFolders(s); first != "" {
			hint := fmt.Sprintf("%s and %s each create %s; this is an error if one of those is meant", first, second, e.Title)
			found = append(found, excuse{cause, hint, anyName})
		} else if why := e.versionFor(s).Rivalled; why != "" {
			found = append(found, excuse{cause, why, e.mayHave})
		}
	}
	if own, other := x.parallelFolders(e); own != "" {
		hint := fmt.Sprintf("%s and %s create tables of the same names, and only the second creates %s; this is an error if that one is meant", own, other, e.Title)
		found = append(found, excuse{"two folders stand for two systems, and a table may be in both", hint, anyName})
	}
	if x.guesses[e] != "" {
		found = append(found, excuse{"a table's name does not say which schema it is in", x.guesses[e], anyName})
	}
	if other := x.remaker(e); other != nil {
		hint := fmt.Sprintf("a routine in %s creates %s too, whenever it is called", other.script.Path, e.Title)
		found = append(found, excuse{"a routine creates a table again, and when it runs is not known", hint, anyName})
	}
	if other := e.swapper(s); other != nil {
		hint := fmt.Sprintf("%s swaps %s with another table; this is an error if that runs first", other.Path, e.Title)
		found = append(found, excuse{"another script swaps a table, and their order is not known", hint, e.hasHad})
	}
	for _, namesake := range x.namesakes(e) {
		hint := fmt.Sprintf("%s creates another %s; give --search-path to say which is meant", namesake.place.Path, namesake.Title)
		found = append(found, excuse{"a table's name does not say which schema it is in", hint, namesake.mayHave})
	}
	if isNumbered(path.Base(s.Path)) {
		found = append(found, x.unordered(e)...)
	}
	return found
}

func anyName(string) bool { return true }

// mayHave reports whether any version of the table can have a column of this name in lower case.
func (e *entry) mayHave(name string) bool {
	return e.open || slices.ContainsFunc(e.columns, func(c *storedColumn) bool { return !c.dropped && c.Label.Lower == name })
}

// remaker gives a statement in some other routine that creates a table which is created elsewhere too.
func (x *execution) remaker(e *entry) (found *task) {
	creators := 0
	for _, definer := range e.definers {
		switch {
		case definer.creates != e:
			continue
		case definer.routine == x.task.routine && definer.series == x.task.series && definer.done && x.task.routine != nil:
			return nil
		case definer.routine != nil:
			found = definer
		}
		creators++
	}
	if creators < 2 {
		return nil
	}
	return found
}

// namesakes gives the other tables that are created under the same bare name, after a USE that this script may count on too.
func (x *execution) namesakes(e *entry) (found []*entry) {
	if len(x.task.context.Schemas) > 0 || e.Name.Schema.Text != "" || slices.ContainsFunc(e.definers, func(t *task) bool { return t.series == x.task.series }) {
		return nil
	}
	for _, listed := range x.catalog.Namesakes(e.Name) {
		if other := x.entry(listed); other != e && !strings.Contains(other.Title, ".") && x.ready(other, x.task) {
			found = append(found, other)
		}
	}
	return found
}

// unordered gives an excuse for each script of another series that alters a table which a numbered script uses.
func (x *execution) unordered(e *entry) (found []excuse) {
	s := x.task.series
	for _, definer := range e.definers {
		other := definer.series
		if definer.creates == e || !definer.done || other == s || s.migratesAfter(other) {
			continue
		}
		// A routine runs again, when the column is gone.
		takes := func(name string) bool { return x.task.routine == nil && e.lost[name] == other }
		if isNumbered(path.Base(other.Path)) || slices.Contains(slices.Collect(maps.Values(e.lost)), other) {
			hint := fmt.Sprintf("%s changes the columns of %s; this is an error if that runs first", other.Path, e.Title)
			found = append(found, excuse{"a numbered script uses a table that another changes, and their order is not known", hint, takes})
		}
	}
	return found
}
