package analysis

import (
	"slices"
	"strconv"
	"strings"

	"headwater/lineage"
	"headwater/lineage/mask"
	"headwater/project/internal/manifest"
	"headwater/resolve"
	"headwater/resolve/syntax"
)

// composed is a query that is put together around what users wrote, so that the binder can read it.
type composed struct {
	*analysis
	sql   strings.Builder
	masks mask.List
	parts []writtenPart
	// tables are those that relation has named.
	tables []*resolve.Table
}

// writtenPart is a range of SQL that a user wrote, and the way back to it.
type writtenPart struct {
	start, end int
	locate     func(start, end int) lineage.Place
}

// locateAmong gives the place of a range by the longest part that holds its start. It is zero if none does.
func locateAmong(parts []writtenPart, start, end int) (place lineage.Place) {
	longest := 0
	for _, p := range parts {
		if p.start <= start && start < p.end && p.end-p.start > longest {
			place, longest = p.locate(start-p.start, min(end, p.end)-p.start), p.end-p.start
		}
	}
	return place
}

func (a *analysis) compose() *composed { return &composed{analysis: a} }

// say adds SQL that no user wrote.
func (c *composed) say(texts ...string) {
	for _, text := range texts {
		c.sql.WriteString(text)
	}
}

// add adds SQL that stands for something written.
func (c *composed) add(sql string, locate func(start, end int) lineage.Place) {
	c.parts = append(c.parts, writtenPart{c.sql.Len(), c.sql.Len() + len(sql), locate})
	c.say(sql)
}

// put adds a piece, and ends any comment in it.
func (c *composed) put(p manifest.Piece) {
	c.masks = c.masks.Append(c.sql.Len(), p.Masks(len(p.Text)))
	c.add(p.Text, p.Locate)
	c.say("\n")
}

const relationPrefix = "headwater_relation_"

// relation gives the name by which the query reads a table.
func (c *composed) relation(table *resolve.Table) string {
	at := slices.Index(c.tables, table)
	if at < 0 {
		at, c.tables = len(c.tables), append(c.tables, table)
	}
	return relationPrefix + strconv.Itoa(at)
}

// fromAll adds a FROM clause of every table that has been named.
func (c *composed) fromAll() {
	for i, table := range c.tables {
		c.say(separator(i, " from ", ", "), c.relation(table))
	}
}

func separator(i int, first, others string) string {
	if i == 0 {
		return first
	}
	return others
}

func (c *composed) bind() *resolve.Result {
	options := c.project.options
	options.ResultSets = nil
	text := resolve.Text{SQL: c.sql.String(), Masks: c.masks, Path: c.node.Place.Path, Locate: func(start, end int) lineage.Place {
		return locateAmong(c.parts, start, end)
	}}
	result := resolve.Query(&options, c.node.ID, text, func(name syntax.TableName) resolve.Match {
		if number, named := strings.CutPrefix(syntax.Dotted(name), relationPrefix); named {
			if at, err := strconv.Atoi(number); err == nil && at < len(c.tables) {
				return resolve.Match{Table: c.tables[at]}
			}
		}
		return c.matchInCatalog(name)
	})
	for i := range result.Diagnostics {
		d := &result.Diagnostics[i]
		for at := len(c.tables) - 1; at >= 0 && strings.Contains(d.Message, relationPrefix); at-- {
			d.Message = strings.ReplaceAll(d.Message, c.relation(c.tables[at]), c.labelOf(c.tables[at].Node))
		}
	}
	return result
}

// quoted spells a name so that the dialect takes it as it stands.
func (a *analysis) quoted(name string) string {
	quote := `"`
	if a.project.Dialect.DoubleQuotedStrings {
		quote = "`"
	}
	return quote + strings.ReplaceAll(name, quote, "") + quote
}

// isExpression reports whether a text can be read as one expression.
func (a *analysis) isExpression(sql string) (is bool) {
	syntax.Borrow("select ("+sql+"\n)", a.project.Dialect, func(s *syntax.Script) { is = len(s.Errors) == 0 && len(s.Statements) == 1 })
	return is
}
