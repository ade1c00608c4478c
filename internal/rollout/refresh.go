package rollout

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"headwater/lineage"
	"headwater/lineage/datatype"
)

// checkStored warns of a change that the relation which dbt keeps from run to run will not take.
func (c *checker) checkStored(p Pair) {
	was, now := setting(p.Before, "materialized"), setting(p.After, "materialized")
	if !strings.EqualFold(p.Before.Relation, p.After.Relation) || strings.EqualFold(setting(p.After, "full_refresh"), "true") {
		return
	}
	switch {
	case now == "incremental" && (was == now || was == "table"):
		c.checkIncremental(p)
	case was != now:
	case now == "seed":
		c.checkSeed(p)
	case now == "snapshot":
		c.checkSnapshot(p)
	case slices.Contains([]string{"materialized_view", "dynamic_table", "streaming_table"}, now):
		// dbt-databricks compares the queries itself.
		if (p.Rewritten || !p.reshaping().isEmpty()) && c.DialectOf(p.After) != "databricks" {
			c.needsRefresh(p.After, "the query of %s changes, but dbt leaves that of an existing %s as it is", p.After.Name, strings.ReplaceAll(now, "_", " "))
		}
	}
}

// needsRefresh warns of a node that is to be rebuilt.
func (c *checker) needsRefresh(n *lineage.Node, format string, args ...any) {
	c.warn(lineage.CodeNeedsFullRefresh, n, n.ID, n.Place(), format, args...).Hint = refreshHint(n)
}

func refreshHint(n *lineage.Node) string {
	if strings.EqualFold(setting(n, "full_refresh"), "false") {
		return "it sets full_refresh to false, so dbt ignores --full-refresh; alter or drop its table by hand"
	}
	command := "run"
	if n.Kind == lineage.Seed {
		command = "seed"
	}
	return fmt.Sprintf("deploy it with dbt %s --full-refresh --select %s", command, n.Name)
}

// The values of on_schema_change. dbt takes any other for the first.
const (
	ignore    = "ignore"
	fail      = "fail"
	appendNew = "append_new_columns"
	syncAll   = "sync_all_columns"
)

func (c *checker) checkIncremental(p Pair) {
	n, dialect := p.After, c.DialectOf(p.After)
	policy := setting(n, "on_schema_change")
	if !slices.Contains([]string{fail, appendNew, syncAll}, policy) || dialect == "mysql" {
		policy = ignore
	}
	shape := p.reshaping().keeping(func(t retype) bool { return isNoticed(t, n, dialect, policy) })
	say := func(what reshaping, outcome string) {
		c.needsRefresh(n, "%s %s, and with on_schema_change %s %s", n.Name, what, policy, outcome)
	}
	const fails = "its next incremental run fails"
	if own := slices.DeleteFunc(slices.Clone(shape.added), func(name string) bool { return readOf(n, n.ID, name) == nil }); len(own) > 0 {
		c.warn(lineage.CodeNeedsFullRefresh, n, n.ID, readOf(n, n.ID, own[0]).Place,
			"%s reads %s from its own table, which will not have that when the query runs", n.Name, quoted(own)).Hint = refreshHint(n)
		return
	}
	unconverted := reshaping{retyped: shape.retyped}.keeping(func(t retype) bool { return !isAltered(t, dialect) })
	switch {
	case shape.isEmpty():
	case policy == fail:
		say(shape, fails)
	case len(shape.removed) > 0 && needsEveryColumn(n, dialect, policy):
		say(shape, fails)
	case policy == ignore:
		say(shape, "its table stays as it is")
		c.warnOfReaders(Effect{At: n.ID, cause: n, columns: setOf(shape.added)})
	case policy == appendNew && len(shape.retyped) > 0:
		say(reshaping{retyped: shape.retyped}, "its table keeps the old type")
	case !unconverted.isEmpty():
		say(unconverted, "dbt has the warehouse convert the column, which it may refuse")
	case len(p.Renamed) > 0:
		c.needsRefresh(n, "%s renames %s, and with on_schema_change %s its existing rows get null under the new name",
			n.Name, quoted(slices.Sorted(maps.Keys(p.Renamed))), policy)
	}
	for _, name := range []string{"partition_by", "partitioned_by"} {
		if setting(p.Before, name) != setting(n, name) && dialect != "duckdb" && dialect != "postgres" {
			c.needsRefresh(n, "the %s of %s changes, but its table keeps the old partitions", name, n.Name)
		}
	}
}

// isNoticed reports whether a change of type still stands once dbt has lengthened the table's texts, as it does where no contract holds.
func isNoticed(t retype, n *lineage.Node, dialect, policy string) bool {
	switch {
	case !t.isOfText():
		return true
	case n.Resource.Contract:
		return t.lengthens()
	}
	// dbt takes a text with no length for one of 256 characters, but compares the names.
	const assumed = 256
	return dialect == "postgres" && policy != syncAll && t.to.Sizes == nil && (t.from.Sizes != nil && (t.from.Sizes[0] <= assumed || policy != fail) ||
		t.from.Sizes == nil && policy == fail)
}

// needsEveryColumn reports whether a run fails if the query lacks a column of the table.
func needsEveryColumn(n *lineage.Node, dialect, policy string) bool {
	switch dialect {
	case "spark":
		return true
	case "databricks":
		return policy == ignore && cmp.Or(setting(n, "incremental_strategy"), "merge") == "merge" && setting(n, "unique_key") != ""
	}
	return policy == ignore
}

// isAltered reports whether sync_all_columns gives a column its new type, whatever it holds. Some adapters
// copy the values to a new column. The others have the warehouse alter it, which does little but widen.
func isAltered(t retype, dialect string) bool {
	switch dialect {
	case "snowflake", "spark", "databricks", "trino":
		return t.isOfText()
	case "duckdb":
		// It refuses to commit a transaction that both alters a table and updates it.
		return false
	case "postgres", "redshift", "bigquery", "clickhouse", "mssql":
		return t.converts() || t.to.Is(datatype.Text)
	}
	return t.converts()
}

func readOf(reader *lineage.Node, node, column string) *lineage.Read {
	at := slices.IndexFunc(reader.Reads, func(r lineage.Read) bool { return r.Node == node && strings.EqualFold(r.Column, column) })
	if at < 0 {
		return nil
	}
	return &reader.Reads[at]
}

// warnOfReaders finds what needs the columns that a table will lack. A star passes on the lack.
func (c *checker) warnOfReaders(start Effect) {
	c.note(start)
	table, lacking := start.cause, map[string]columnSet{start.At: start.columns}
	for _, n := range c.Topological() {
		var needed []string
		var place lineage.Place
		lacks := func(node, column string) bool {
			return node != n.ID && (lacking[node].has(column) || c.Node(node) != nil && lacking[c.Node(node).SameAs].has(column))
		}
		for _, read := range n.Reads {
			if lacks(read.Node, read.Column) && (read.Positional || c.spellsOut(n, read.Column)) && !slices.Contains(needed, read.Column) {
				needed, place = append(needed, read.Column), cmp.Or(place, read.Place)
			}
		}
		passed := columnSet{}
		for _, column := range n.Columns {
			if !slices.ContainsFunc(column.Inputs, func(e lineage.Edge) bool { return lacks(e.Node, e.Column) }) {
				continue
			}
			if passed.add(column.Name); n.Resource != nil && n.Resource.Contract && !slices.Contains(needed, column.Name) {
				needed = append(needed, column.Name)
			}
		}
		if needed != nil {
			c.warn(lineage.CodeNeedsFullRefresh, n, table.ID, place, "this needs %s, which the table of %s lacks until it is rebuilt",
				quoted(needed), table.Name).Hint = refreshHint(table)
		} else if len(passed) > 0 {
			lacking[n.ID] = passed
			c.note(Effect{At: n.ID, cause: table, columns: passed})
		}
	}
}

// spellsOut reports whether a node's own file has a name. If not, a macro has taken it from the relation's list of columns.
func (c *checker) spellsOut(n *lineage.Node, name string) bool {
	return strings.Contains(strings.ToLower(c.Files[n.Path]), strings.ToLower(name))
}

// remakeSeeds are the dialects whose adapters make a seed's table anew each time. The others empty it and insert.
var remakeSeeds = []string{"bigquery", "spark", "databricks", "trino", "athena"}

func (c *checker) checkSeed(p Pair) {
	dialect := c.DialectOf(p.After)
	shape := p.reshaping().keeping(func(t retype) bool { return !t.isOfText() || t.lengthens() })
	// DuckDB copies the file by position.
	if dialect == "duckdb" && shape.isEmpty() && !strings.EqualFold(setting(p.After, "fast"), "false") &&
		!slices.EqualFunc(p.Before.Columns, p.After.Columns, func(a, b lineage.Column) bool { return strings.EqualFold(a.Name, b.Name) }) {
		c.needsRefresh(p.After, "%s reorders its columns, but dbt loads it by position into the table that it has", p.After.Name)
	}
	if !shape.isEmpty() && !slices.Contains(remakeSeeds, dialect) {
		c.needsRefresh(p.After, "%s %s, but dbt loads it into the table that it has", p.After.Name, shape)
	}
}

// checkSnapshot warns of what dbt does not do to a snapshot's table. It adds the query's new columns, and nothing else.
func (c *checker) checkSnapshot(p Pair) {
	n := p.After
	own := columnSet{}
	for _, meta := range []string{"dbt_scd_id", "dbt_updated_at", "dbt_valid_from", "dbt_valid_to", "dbt_is_deleted"} {
		own.add(meta)
		if names, _ := n.Resource.ActualConfig()["snapshot_meta_column_names"].(map[string]any); names[meta] != nil {
			own.add(fmt.Sprint(names[meta]))
		}
	}
	shape := p.reshaping().keeping(func(t retype) bool { return !t.isOfText() })
	shape.added, shape.removed = slices.DeleteFunc(shape.added, func(name string) bool { return !own.has(name) }), nil
	if !shape.isEmpty() {
		c.warn(lineage.CodeNeedsFullRefresh, n, "", n.Place(), "%s %s, which dbt does not do to an existing snapshot", n.Name, shape).
			Hint = "alter its table by hand; --full-refresh leaves a snapshot alone"
	}
}
