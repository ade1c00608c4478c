package script

import (
	"slices"

	"headwater/resolve"
	"headwater/resolve/catalog"
	"headwater/resolve/syntax"
)

// This file tells tables that cannot be made, as each needs the other, from those that only seem so.

// circle gives the tasks from this one back to the one that makes e, where each is waiting to read the table of the one before.
func (x *execution) circle(e *entry) (tasks []*task) {
	if e.creator != nil {
		return nil
	}
	for t := x.task; t != nil && t.creates != nil; t = t.wantedBy {
		tasks = append(tasks, t)
		// A table that is being replaced was there before.
		if create, ok := t.statement.(*syntax.Create); ok && t.creates == e && (create.View || !create.Replace && t != x.task) {
			return tasks
		}
	}
	return nil
}

// closesCycle reports whether a table that this statement reads cannot be made until this one's is.
// One that holds rows and is dropped somewhere may have been there before, so that the others can start from it.
func (x *execution) closesCycle(e *entry) bool {
	tasks := x.circle(e)
	return tasks != nil && !slices.ContainsFunc(tasks, func(t *task) bool {
		create, ok := t.statement.(*syntax.Create)
		return t.creates.dropped && (!ok || !create.View || create.Materialized)
	})
}

// meansNamesake reports whether a name fits a table only by leaving a database out, and that table is made from this statement's.
// Nothing reads what is made from it, so the name means a table in another database.
func (x *execution) meansNamesake(name syntax.TableName) bool {
	if x.task.creates == nil {
		return false
	}
	e, loosely := x.sole(name, x.task.context)
	return loosely && (x.circle(e) != nil || x.willRead(e, x.task.creates, map[*entry]bool{}))
}

// sole gives the one table that a name may mean, or nil, and whether only one of the two has a database.
func (b *batch) sole(name syntax.TableName, context catalog.Context) (e *entry, loosely bool) {
	q := b.catalog.Parse(name)
	found := b.catalog.Sole(q, context)
	if found == nil {
		return nil, false
	}
	return b.entry(found), (q.Database.Text == "") != (found.Name.Database.Text == "") && context.Database.Text == ""
}

// willRead reports whether a view that is yet to be made surely reads the target, itself or through others.
func (b *batch) willRead(view, target *entry, seen map[*entry]bool) bool {
	if seen[view] || view.creator != nil {
		return false
	}
	seen[view] = true
	return slices.ContainsFunc(view.definers, func(t *task) bool {
		create, ok := t.statement.(*syntax.Create)
		return ok && create.View && !t.started && slices.ContainsFunc(b.namesRead(t), func(name syntax.TableName) bool {
			e, loosely := b.sole(name, t.context)
			return e != nil && !loosely && (e == target || b.willRead(e, target, seen))
		})
	})
}

// namesRead binds a task against open tables, to learn which it asks for.
func (b *batch) namesRead(t *task) []syntax.TableName {
	if t.reads == nil {
		t.reads = []syntax.TableName{}
		x := &execution{batch: b, task: t, node: t.creates.ID}
		b.binder.Bind(x.statement(), nameNoter{t})
	}
	return t.reads
}

// nameNoter is a resolve.Session that knows no table, and adds each name to a task's reads.
type nameNoter struct{ task *task }

func (n nameNoter) Find(name syntax.TableName) resolve.Match {
	n.task.reads = append(n.task.reads, slices.Clone(name))
	return resolve.Match{Table: &resolve.Table{Node: syntax.Dotted(name), Open: true}}
}

func (nameNoter) Target(node string) resolve.Target {
	return resolve.Target{Table: &resolve.Table{Node: node, Open: true}, Sets: &resolve.SetNumbering{}}
}

func (nameNoter) Function(*syntax.Call) (*resolve.Function, *resolve.Table) { return nil, nil }
