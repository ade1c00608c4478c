package script

import (
	"cmp"
	"fmt"
	"headwater/lineage"
	"headwater/resolve"
	"headwater/resolve/catalog"
	"headwater/resolve/syntax"
	"slices"
	"strings"
)

// ready runs the statements that give a table the shape that t should see. It
// reports whether the table exists by then, rather than being made from t.
func (b *batch) ready(e *entry, t *task) bool {
	earlier := func(other *task) bool { return other.series == t.series && other.number < t.number }
	ownsIt := slices.ContainsFunc(e.definers, func(other *task) bool { return other.creates == e && earlier(other) })
	changesIt := slices.ContainsFunc(e.definers, func(other *task) bool { return other.series == t.series })
	exists := len(e.definers) == 0
	isMigrated := slices.ContainsFunc(e.definers, func(other *task) bool { return other.creates == e && t.series.migratesAfter(other.series) })
	for _, definer := range e.definers {
		if isMigrated && definer.series.migratesAfter(t.series) {
			break
		}
		// A migration has no need of another script's version, which may want all the later migrations run first.
		if isMigrated && definer.creates == e && t.series.isRival(definer.series) {
			continue
		}
		// A script that changes the table is one of a series, and sees only what comes before it.
		later := definer.series == t.series && !earlier(definer) || changesIt && compareScripts(definer.series, t.series) > 0
		// A table that is renamed later takes the place of one that was there.
		_, renames := definer.statement.(*syntax.Alter)
		if earlier(definer) || !ownsIt && (!later || !exists && definer.creates == e && t.creates != e && !renames) {
			if !definer.started {
				definer.wantedBy = t
			}
			b.run(definer)
			exists = exists || definer.done
		}
	}
	return exists
}

func (b *batch) run(t *task) {
	if !t.started && t.redefines() {
		b.catchUp(t.series)
		b.catchUpWithin(t)
	}
	if t.started {
		return
	}
	t.started = true
	if t.assigner != nil {
		b.run(t.assigner)
	}
	t.variables, b.running = t.assigner.left(), append(b.running, t)
	x := &execution{batch: b, task: t}
	if t.creates != nil {
		x.node = t.creates.ID
	}
	defer func() {
		if fault := recover(); fault != nil {
			x.report(lineage.Error, lineage.CodeInternal, fmt.Sprint("headwater could not analyse this statement: ", fault))
			x.abandon()
		}
		t.done, b.running = true, b.running[:len(b.running)-1]
	}()
	x.execute()
}

// execution is one task being run, and the resolve.Session that its statement is bound in.
type execution struct {
	*batch
	task *task
	// node is the id of what it creates or alters.
	node    string
	callers resolve.Callers
	// reading is that of the binding under way, and excuses are its doubtful tables'.
	reading reading
	excuses map[*entry][]excuse
	// before holds the tables that the statement has changed, as it reads them.
	before map[*entry]*resolve.Table
	// guesses says why each table that a name was only taken for may be the wrong one.
	guesses map[*entry]string
}

func (x *execution) execute() {
	switch s := x.task.statement.(type) {
	case nil:
		if x.abandon(); x.task.meeting != nil {
			x.runMeeting(x.task)
		}
	case *syntax.Membership, *syntax.DropIndex:
	case *syntax.Include:
		x.missInclude(s)
	case *syntax.Routine:
		x.enter(s)
	case *syntax.Create:
		x.create(s)
	case *syntax.Alter:
		x.alter(s)
	case *syntax.Drop:
		x.noteDeclared(s.Tables...)
	case *syntax.Trigger:
		x.noteDeclared(s.Table)
	default:
		x.bind()
	}
}

func (x *execution) statement() resolve.Statement {
	t := x.task
	statement := resolve.Statement{
		Syntax: t.statement, Text: t.script.Text, Script: t.script.parsed, Node: x.node, Variables: t.variables,
		InRoutine: t.routine != nil, Function: t.function, Triggers: x.triggerTables(), Callers: x.callers,
	}
	if invoke, ok := t.statement.(*syntax.Invoke); ok {
		statement.Procedures = x.proceduresFor(invoke)
	}
	return statement
}

// bind has the statement bound, and applies its effect.
func (x *execution) bind() {
	t, result := x.task, x.task.script.result
	effect := x.bindFairly()
	t.variables, t.arguments = effect.Variables, effect.Arguments
	if effect.Names != nil {
		t.script.names = append(t.script.names, effect.Names)
	}
	result.Diagnostics = append(result.Diagnostics, effect.Diagnostics...)
	for _, number := range effect.Placeholders {
		if !slices.Contains(result.Placeholders, number) {
			result.Placeholders = append(result.Placeholders, number)
		}
	}
	if effect.Failed {
		for _, w := range effect.Writes {
			x.touch(x.entries[w.Node]).worsen(lineage.Failed)
		}
		x.abandon()
		return
	}
	x.addDeepDigests(effect)
	if effect.Created != nil {
		x.createAs(effect)
	}
	for i, w := range effect.Writes {
		x.record(x.touch(x.entries[w.Node]), &effect.Writes[i], effect)
	}
}

// addDeepDigests cannot wait for the graph, as a later statement may give a parent another definition.
func (x *execution) addDeepDigests(effect *resolve.Effect) {
	deepen := func(w *resolve.Write) {
		w.Derivation = w.WithDeepDigests(w.Node, func(id lineage.ColumnID) uint64 { return x.entries[id.Node].deepDigest(id.Column) })
	}
	if effect.Created != nil {
		deepen(effect.Created)
	}
	for i := range effect.Writes {
		deepen(&effect.Writes[i])
	}
}

func (x *execution) lookUp(name syntax.TableName) (e *entry, guess string) {
	if x.meansNamesake(name) {
		return x.entry(x.catalog.Undeclared(name, x.task.context)), ""
	}
	found, guess := x.catalog.Find(name, x.task.context, func(e *catalog.Entry) bool { return x.ready(x.entry(e), x.task) })
	return x.entry(found), guess
}

// Find implements resolve.Session.
func (x *execution) Find(name syntax.TableName) resolve.Match {
	e, guess := x.lookUp(name)
	if guess != "" {
		if x.guesses == nil {
			x.guesses = map[*entry]string{}
		}
		x.guesses[e] = guess
	}
	match := resolve.Match{Table: cmp.Or(x.before[e], x.tableOf(e)), Name: e.Title, Guess: guess}
	if x.closesCycle(e) {
		match.Cycle = fmt.Sprintf("%s is made from %s, which is made from it", x.task.creates.Title, e.Title)
	}
	return match
}

// Target implements resolve.Session.
func (x *execution) Target(node string) resolve.Target {
	e := x.entries[node]
	target := resolve.Target{Table: x.tableOf(e), Title: e.Title, Sets: &e.numbering}
	if (e.kind == lineage.View || e.mirrors) && x.node != node && !x.intercepted[strings.ToLower(e.Name.Table.Text)] {
		target.View = &lineage.Derivation{OpenStars: e.lineage.OpenStars}
		for _, c := range e.columns {
			target.View.Columns = append(target.View.Columns, lineage.Column{Name: c.Name, Inputs: c.lineage.Inputs})
		}
	}
	return target
}

// abandon marks what a statement that could not be analysed was to make.
func (x *execution) abandon() {
	if e := x.task.creates; e != nil {
		x.touch(e).worsen(lineage.Failed)
		x.noteVersion(e, nil, true)
	}
}

func (x *execution) report(severity lineage.Severity, code lineage.Code, message string) *lineage.Diagnostic {
	s := x.task.script
	s.result.Diagnostics = append(s.result.Diagnostics, lineage.Diagnostic{
		Severity: severity, Code: code, Message: message, Node: x.node, Place: s.Place(x.task.at),
	})
	return &s.result.Diagnostics[len(s.result.Diagnostics)-1]
}

// touch notes that the statement makes or changes an entry.
func (x *execution) touch(e *entry) *entry {
	s, at := x.task.script, x.task.at
	if e.place.Path == "" || x.task.creates == e && !s.DeclaresOnly && !e.reported {
		e.place = s.Place(at)
	}
	if !s.DeclaresOnly {
		e.reported = true
		s.result.Nodes = append(s.result.Nodes, e.ID)
	}
	if x.options.Detail {
		e.sql = append(e.sql, s.Shown(at))
	}
	return e
}

// record gives an entry the lineage that the statement writes to it.
func (x *execution) record(e *entry, w *resolve.Write, effect *resolve.Effect) {
	s := x.task.script
	e.absorb(&w.Derivation, effect.Parents, w.Status)
	e.writers, e.writer = append(e.writers, x.task.series), x.task
	for _, parent := range effect.Parents {
		if p := x.entries[parent.Node]; len(p.readers) == 0 || p.readers[len(p.readers)-1] != e {
			p.readers = append(p.readers, e)
		}
	}
	if s.Doubtful || effect.Skipped || effect.Rivalled {
		e.worsen(lineage.Partial)
		if x.task.creates == e {
			e.makeOpen()
		}
	}
}
