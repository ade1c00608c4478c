package catalog

import (
	"fmt"
	"iter"
	"slices"

	"headwater/resolve"
	"headwater/resolve/sqlname"
	"headwater/resolve/syntax"
)

// indexKey files a declared table under its name in lower case, with the default schema as none.
type indexKey struct {
	database, schema, table string
	// parts counts those that are filled in, from the table's own.
	parts int
}

func (c *Catalog) indexKey(q Name, parts int) indexKey {
	key := indexKey{table: q.Table.Lower, parts: parts}
	if parts >= 2 && !c.isDefaultSchema(q.Schema) {
		key.schema = q.Schema.Lower
	}
	if parts >= 3 {
		key.database = q.Database.Lower
	}
	return key
}

// inSchema gives the declared tables that a name may mean, where an absent schema is the default one.
// One in the very database comes before any whose database, or the name's, is absent.
func (c *Catalog) inSchema(q Name) iter.Seq[*Entry] {
	isNamed := func(e *Entry) bool {
		return e.Name.Table.Matches(q.Table) && (e.Name.Schema.Matches(q.Schema) || e.Name.Schema.Text == "" || q.Schema.Text == "")
	}
	for e := range filter(c.declared[c.indexKey(q, 3)], isNamed) {
		if e.Name.Database.Matches(q.Database) {
			return only(e)
		}
	}
	if q.Database.Text == "" {
		return filter(c.declared[c.indexKey(q, 2)], isNamed)
	}
	return filter(c.declared[c.indexKey(Name{Schema: q.Schema, Table: q.Table}, 3)], isNamed)
}

func only(e *Entry) iter.Seq[*Entry] { return slices.Values([]*Entry{e}) }

func filter(entries []*Entry, keep func(*Entry) bool) iter.Seq[*Entry] {
	return func(yield func(*Entry) bool) {
		for _, e := range entries {
			if keep(e) && !yield(e) {
				return
			}
		}
	}
}

// firstTwo is enough to tell none from one and from several.
func firstTwo(entries iter.Seq[*Entry], keep func(*Entry) bool) (found []*Entry) {
	for e := range entries {
		if keep(e) {
			if found = append(found, e); len(found) == 2 {
				break
			}
		}
	}
	return found
}

func always(*Entry) bool { return true }

var temporarySchemas = []string{"pg_temp", "temp", "session", "_session", "global_temp"}

// Candidates gives the declared tables that a name may mean, and whether nothing says that it means them.
func (c *Catalog) Candidates(q Name, context Context) (found iter.Seq[*Entry], unsure bool) {
	bare := q.Schema.Text == "" && q.Database.Text == ""
	if bare || slices.Contains(temporarySchemas, q.Schema.Lower) || q.Database.Lower == "tempdb" {
		if e := context.Temps.Find(q.Table); e != nil {
			return only(e), false
		}
	}
	q = q.local(context)
	for _, schema := range context.Schemas {
		if found = c.inSchema(q.in(schema, context)); !bare || firstTwo(found, always) != nil {
			return found, false
		}
	}
	if found = c.inSchema(q.in(sqlname.Label{}, context)); !bare || len(context.Schemas) > 0 || firstTwo(found, always) != nil {
		return found, false
	}
	return filter(c.declared[c.indexKey(q, 1)], func(e *Entry) bool { return e.Name.Table.Matches(q.Table) }), true
}

// Namesakes gives the declared tables that have the same last name, in any schema.
func (c *Catalog) Namesakes(q Name) []*Entry { return c.declared[c.indexKey(q, 1)] }

// Sole gives the one declared table that a name may mean, or nil.
func (c *Catalog) Sole(q Name, context Context) *Entry {
	candidates, _ := c.Candidates(q, context)
	if found := firstTwo(candidates, always); len(found) == 1 {
		return found[0]
	}
	return nil
}

// Find gives the entry that a name means, which is a new one, not yet added, if the catalog
// has none. Guess says why it may be the wrong one. Ready is called on a declared
// table before it is used, and reports whether that table can be the one.
func (c *Catalog) Find(name syntax.TableName, context Context, ready func(*Entry) bool) (e *Entry, guess string) {
	q := c.Parse(name).local(context)
	candidates, unsure := c.Candidates(q, context)
	var found []*Entry
	// A table that is made from one of the same bare name is not what that name means.
	hasOwnEntry := func() bool { return c.byID[c.ID(q)] != nil }
	if !unsure || !hasOwnEntry() {
		found = firstTwo(candidates, func(e *Entry) bool { return ready(e) || !unsure })
	}
	switch {
	case len(found) == 0 || unsure && hasOwnEntry():
	case len(found) > 1:
		guess = fmt.Sprintf("%s may be %s or %s, and is taken to be neither", syntax.Dotted(name), found[0].fullName(), found[1].fullName())
	case unsure && found[0].Derived:
		return found[0], fmt.Sprintf("%s is taken to be %s", syntax.Dotted(name), found[0].fullName())
	default:
		return found[0], ""
	}
	return c.Undeclared(name, context), guess
}

// Undeclared gives the entry of a name that means no declared table. A new one is not yet added.
func (c *Catalog) Undeclared(name syntax.TableName, context Context) *Entry {
	q := c.Parse(name).local(context)
	if len(context.Schemas) <= 1 {
		q = q.Home(context)
	}
	id := c.ID(q)
	if e := c.byID[id]; e != nil {
		return e
	}
	return &Entry{ID: id, Name: q, Title: syntax.Dotted(name)}
}

// Known gives the table that scripts or Describe made under the parts of a name, or nil.
func (c *Catalog) Known(name []string) *resolve.Table {
	if len(c.declared) == 0 {
		return nil
	}
	q := parseStored(name)
	found := firstTwo(c.inSchema(q), always)
	if len(found) == 0 {
		found = firstTwo(c.inSchema(Name{Table: q.Table}), always)
	}
	if len(found) != 1 {
		return nil
	}
	return found[0].table()
}
