// Package compiled gives a node's SQL as people would read and run it: with the
// ephemeral models that it reads as CTEs, as dbt compiles it, and without the
// runs of blank lines that Jinja leaves behind.
package compiled

import (
	"slices"
	"strings"

	"headwater/lineage"
	"headwater/resolve/dialect"
	"headwater/resolve/syntax"
)

// SQL is the text of one node. It is empty for a node that has none.
type SQL struct {
	Text string
	// Lacking names the ephemeral models that could not be rendered, and so are not in Text.
	Lacking []string

	own squeezed
	// The CTEs start at this offset of own.text, and add so many lines.
	injectedAt, injectedLines int
}

// Compiler compiles the nodes of one graph. It is not safe for concurrent use.
type Compiler struct {
	graph  *lineage.Graph
	bodies map[*lineage.Node]squeezed
}

// In makes a compiler. The graph should be whole, and from a scan for detail.
func In(g *lineage.Graph) *Compiler { return &Compiler{g, map[*lineage.Node]squeezed{}} }

// Of compiles a node.
func (c *Compiler) Of(n *lineage.Node) *SQL {
	sql := &SQL{own: c.body(n)}
	sql.Text = sql.own.text
	var ctes []string
	for _, inlined := range c.inlinedIn(n) {
		if body := c.body(c.graph.Node(inlined.Node)).text; body != "" {
			ctes = append(ctes, inlined.Name+" as (\n"+body+"\n)")
		} else {
			sql.Lacking = append(sql.Lacking, c.graph.Node(inlined.Node).Name)
		}
	}
	if ctes != nil {
		at, hasWith := startOfCTEs(sql.Text, c.dialectOf(n))
		injected := "with " + strings.Join(ctes, ",\n\n") + "\n\n"
		if hasWith {
			injected = " " + strings.Join(ctes, ",\n\n") + ",\n\n"
		}
		sql.Text = sql.Text[:at] + injected + strings.TrimLeft(sql.Text[at:], " ")
		sql.injectedAt, sql.injectedLines = at, strings.Count(injected, "\n")
	}
	sql.Text = strings.ToValidUTF8(sql.Text, "\uFFFD")
	return sql
}

// Squeeze drops the spare blank lines from a part of a node's SQL.
func (c *Compiler) Squeeze(n *lineage.Node, part string) string {
	return squeeze(part, c.dialectOf(n)).text
}

func (c *Compiler) body(n *lineage.Node) squeezed {
	body, done := c.bodies[n]
	if !done {
		body = squeeze(n.SQL, c.dialectOf(n))
		c.bodies[n] = body
	}
	return body
}

func (c *Compiler) dialectOf(n *lineage.Node) *dialect.Dialect {
	d, err := dialect.Lookup(c.graph.DialectOf(n))
	if err != nil {
		d, _ = dialect.Lookup(dialect.Generic)
	}
	return d
}

// inlinedIn lists the ephemeral models that a node needs, each once, and after those that it needs in turn.
func (c *Compiler) inlinedIn(n *lineage.Node) (all []lineage.Inlined) {
	met := map[string]bool{n.ID: true}
	var add func(*lineage.Node)
	add = func(n *lineage.Node) {
		for _, inlined := range n.Inlined {
			if parent := c.graph.Node(inlined.Node); parent != nil && !met[parent.ID] {
				met[parent.ID] = true
				add(parent)
				all = append(all, inlined)
			}
		}
	}
	if n.SQL != "" {
		add(n)
	}
	return all
}

// startOfCTEs finds the end of a query's WITH or WITH RECURSIVE, or else the start of its first token.
func startOfCTEs(sql string, d *dialect.Dialect) (at int, hasWith bool) {
	for span := range syntax.Tokens(sql, d) {
		switch word := sql[span.Start:span.End]; {
		case !hasWith && strings.EqualFold(word, "with"):
			at, hasWith = int(span.End), true
		case !hasWith:
			return int(span.Start), false
		case strings.EqualFold(word, "recursive"):
			return int(span.End), true
		default:
			return at, true
		}
	}
	return at, hasWith
}

// LineOf gives the line of Text on which a definition starts, or 0 if it is not there, as one from a hook is not.
func (s *SQL) LineOf(d lineage.Definition) int {
	written, offset := s.own.written, d.Offset
	if offset > len(written) || !strings.HasPrefix(written[offset:], d.SQL) {
		// The offset is in another text, such as a script of which this is one statement.
		if offset = strings.Index(written, d.SQL); offset < 0 || offset != strings.LastIndex(written, d.SQL) {
			return 0
		}
	}
	line, _ := slices.BinarySearch(s.own.lines, offset+1)
	if line > 0 && offset >= s.own.writtenOffset(s.injectedAt) {
		line += s.injectedLines
	}
	return line
}
