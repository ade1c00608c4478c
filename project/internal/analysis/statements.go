package analysis

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"headwater/lineage"
	"headwater/resolve"
	"headwater/resolve/script"
	"headwater/resolve/syntax"
	"headwater/template"
	"headwater/template/dbt"
)

// statements binds the SQL that runs beside a node's own, in hooks and in the queries of templates.
type statements struct {
	*analysis
	// beside is made on first use.
	beside *script.Beside
	// staged holds the other tables that they have created, by node.
	staged map[string]*staging
}

// executed is a text that dbt would run.
type executed struct {
	resolve.Text
	unsure bool
}

// stepFault is an error in a statement.
type stepFault struct {
	lineage.Diagnostic
	// unsure says that the statement may not run as it is, and worded that the message says all.
	unsure, worded bool
}

// outcome is what binding a text shows.
type outcome struct {
	// onView are the faults that it has too if the node is a view by then.
	faults, onView []stepFault
	// parents are the tables that it reads.
	parents []resolve.Parent
	// writes are those to the node's own table, unread says that there are more, and reshapes that it gets other columns.
	writes           []ownWrite
	unread, reshapes bool
}

// changesRows matches a text that starts with a statement whose forms are few enough for a mistake in it to be likely.
var changesRows = regexp.MustCompile(`(?i)^\s*(?:insert|update|delete|merge)\s`)

func (s *statements) bind(x executed, printed *dbt.Printed) (o outcome) {
	if _, isIdle := s.project.idle.Load(x.SQL); isIdle {
		return o
	}
	if s.beside == nil {
		s.beside, s.staged = script.NewBeside(&s.project.options), map[string]*staging{}
	}
	steps := s.beside.Bind(x.Text, func(name syntax.TableName) resolve.Match { return s.find(x.SQL, printed, name) })
	if len(steps) == 0 {
		s.project.idle.Store(x.SQL, nil)
	}
	for _, step := range steps {
		var found []lineage.Diagnostic
		switch {
		case step.Unread != "" && changesRows.MatchString(x.SQL) && !syntax.HasPlaceholder(x.SQL) && len(x.Masks) == 0:
			d := lineage.Diagnostic{Code: lineage.CodeSyntax, Place: x.Place(step.Span), Message: step.Mistake}
			o.faults = append(o.faults, stepFault{Diagnostic: d, unsure: true})
		case step.Listed != nil:
			found = s.readListing(x, &step)
		case step.Effect != nil:
			found, o.parents = slices.Concat(step.Diagnostics, s.ephemeralParents(x, step.Parents)), append(o.parents, step.Parents...)
			s.noteReads(step.Reads())
			s.noteUses(step.Names)
		}
		if s.noteOthersChanged(x, &step); s.node.ID != "" {
			s.follow(&o, x, &step)
			s.noteTableUse(&o, x, &step)
		}
		for _, d := range errorsIn(found) {
			unsure := x.unsure || step.Conditional || step.Effect != nil && (step.Skipped || len(step.Placeholders) > 0)
			o.faults = append(o.faults, stepFault{Diagnostic: d, unsure: unsure})
		}
	}
	return o
}

// find gives the table that a name stands for. A hook that is made with the node's config spells the node's name out.
func (s *statements) find(sql string, printed *dbt.Printed, name syntax.TableName) resolve.Match {
	if node := printedNode(sql, printed, name); node != nil {
		return resolve.Match{Table: s.tableOf(node.ID)}
	}
	if s.node.HasRelation() && s.node.Relation.Matches(dbt.NameOf(strings.Split(syntax.Dotted(name), "."))) {
		return resolve.Match{Table: s.table}
	}
	return s.matchInCatalog(name)
}

// readListing binds the columns that a statement such as CREATE INDEX names.
func (s *statements) readListing(x executed, step *script.Step) []lineage.Diagnostic {
	c := s.compose()
	for i, at := range step.Listing.Expressions {
		c.say(separator(i, "select 1 from "+c.relation(step.Listed)+" order by ", ", "))
		c.masks = c.masks.Append(c.sql.Len(), x.Masks.Within(int(at.Start), int(at.End)))
		c.add(x.SQL[at.Start:at.End], func(start, end int) lineage.Place { return x.Locate(int(at.Start)+start, int(at.Start)+end) })
	}
	result := c.bind()
	s.noteReads(result.Reads)
	s.noteUses(result.Names)
	return errorsIn(result.Diagnostics, lineage.CodeUnknownColumn)
}

func (s *statements) reportAll(r reader, faults []stepFault) {
	for _, f := range faults {
		r := r
		if f.unsure {
			r.doubt = doubtful
		}
		if !f.worded {
			f.Diagnostic = r.reword(f.Diagnostic)
		}
		s.fault(r, f.Diagnostic)
	}
}

// readBuilds looks at what the node's template did besides printing its query.
func (a *analysis) readBuilds() {
	s := statements{analysis: a}
	for i, b := range a.builds {
		a.reportUndefined(reader{}, b.Rendered)
		if i == 0 && isSure(b.Rendering) {
			a.refuseSemicolon(b)
		}
		for _, q := range b.Queries {
			a.addRendered("query", b.Rendering, q.SQL)
			r := reader{what: "a query that the template runs"}
			if a.node.Kind == lineage.Analysis {
				r.doubt = "an analysis, which dbt does not build, runs a faulty query"
			}
			s.reportAll(r, s.bind(a.queryOf(b.Rendered, q, a.node.Code), &b.Printed).faults)
		}
		s.readHeader(b)
	}
}

// queryOf gives a query that a template ran. A range of it lies where the template has the same words, or else at the call.
func (a *analysis) queryOf(r Rendered, q dbt.Query, source string) executed {
	return executed{unsure: !q.Sure, Text: resolve.Text{SQL: q.SQL, Masks: q.Masks, Path: a.node.Place.Path, Locate: func(start, end int) lineage.Place {
		return r.Locate(likeliest(source, q, start, end))
	}}}
}

// leastContext is how much of a query a template must have around a name, for that to be the query's outside the call.
const leastContext = 6

func likeliest(source string, q dbt.Query, start, end int) template.Range {
	best, most := q.Range, leastContext-1
	for _, at := range occurrences(source, q.SQL[start:end]) {
		found, shared := template.Range{Start: at, End: at + end - start}, 0
		for i := 1; i <= min(start, at) && q.SQL[start-i] == source[at-i]; i++ {
			shared++
		}
		for i := 0; end+i < len(q.SQL) && found.End+i < len(source) && q.SQL[end+i] == source[found.End+i]; i++ {
			shared++
		}
		if q.Holds(found) {
			shared += leastContext
		}
		if shared > most {
			best, most = found, shared
		}
	}
	return best
}

// occurrences lists where a text has another, with no further letters on either side.
func occurrences(text, part string) (starts []int) {
	isInWord := func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }
	for from := 0; part != ""; {
		at := strings.Index(text[from:], part)
		if at < 0 {
			break
		}
		before, _ := utf8.DecodeLastRuneInString(text[:from+at])
		after, _ := utf8.DecodeRuneInString(text[from+at+len(part):])
		if !slices.ContainsFunc([]rune{before, after}, isInWord) {
			starts = append(starts, from+at)
		}
		from += at + len(part)
	}
	return starts
}
