package analysis

import (
	"slices"
	"strings"

	"headwater/lineage"
	"headwater/resolve"
	"headwater/template"
	"headwater/template/dbt"
)

// Rendered is a rendered template and the way back to its file.
type Rendered struct {
	*dbt.Rendering
	// Locate turns a range of the template into a place.
	Locate func(template.Range) lineage.Place
}

// SQL gives the text to bind, as that of a file.
func (r *Rendered) SQL(path string) resolve.Text {
	text := resolve.Text{SQL: r.Text, Masks: r.Masks, Path: path}
	text.Locate = func(start, end int) lineage.Place {
		return r.Locate(r.Map.Source(template.Range{Start: start, End: end}))
	}
	text.LocateString = func(start, end int) (lineage.Place, bool) {
		at := template.Range{Start: start, End: end}
		origins := r.Map.Origins(at)
		if len(origins) != 1 || origins[0].Maker == template.ByExpression || origins[0].Source.Path != path || origins[0].Source.Range == r.Map.Source(at) {
			return lineage.Place{}, false
		}
		return r.Locate(origins[0].Source.Range), true
	}
	return text
}

// verdict says how far the lineage of a rendered template can be trusted.
type verdict struct {
	// partial says that it rests on something unknown, and open that this may hide columns.
	partial, open bool
	diagnostics   []lineage.Diagnostic
}

// effect is what the decisions that a template took on unknowns can change.
type effect int

const (
	changesNothing effect = iota
	changesLineage
	changesColumns
)

// evidence is what binding a rendered template, and others like it, has shown.
type evidence struct {
	// bearing are the placeholders that the binder noted, and found its diagnostics.
	bearing []int
	found   []lineage.Diagnostic
	// guesses are those that made a difference.
	guesses   []dbt.Guess
	decisions effect
	// certain are the errors that hold however the unknowns come out.
	certain []lineage.Diagnostic
}

// judge warns of each unknown that bears on the SQL. Where there is one, the
// SQL may not be what dbt would run, so only its certain errors stand.
func (r *Rendered) judge(e evidence) verdict {
	var v verdict
	var blamed []string
	warned := map[template.Cause]bool{}
	note := func(cause template.Cause, at template.Range, matters, opens bool) {
		v.partial, v.open = v.partial || matters, v.open || opens
		if matters && !slices.Contains(blamed, cause.Message) {
			blamed = append(blamed, cause.Message)
		}
		if !warned[cause] && (matters || dbt.AlwaysWarns(cause)) {
			warned[cause] = true
			d := dbt.Warning(cause)
			d.Place = r.Locate(at)
			v.diagnostics = append(v.diagnostics, d)
		}
	}
	for _, doubt := range r.Doubts {
		note(r.Causes[doubt.Cause], doubt.Range, e.decisions != changesNothing, e.decisions == changesColumns)
	}
	for _, guess := range e.guesses {
		note(guess.Cause, guess.Range, true, guess.Opens())
	}
	unparsed := slices.ContainsFunc(e.found, func(d lineage.Diagnostic) bool { return d.Code == lineage.CodeSyntax })
	for _, p := range r.Placeholders {
		// A macro's text may have several lines, and so end a comment.
		code := lineage.Code(r.Causes[p.Cause].Code)
		isMacro := code == lineage.CodeUnknownMacro || code == lineage.CodeMissingPackage
		matters := slices.Contains(e.bearing, p.Cause) || unparsed && (isMacro || !isInert(r.Text, p.Start))
		note(r.Causes[p.Cause], r.Map.Source(p.Range), matters, false)
	}
	// A placeholder may also come from a statement that was followed, or stand for unlisted columns.
	for _, cause := range e.bearing {
		if cause < len(r.Causes) && !warned[r.Causes[cause]] {
			note(r.Causes[cause], template.Range{}, true, false)
		}
	}
	if v.partial {
		e.found = excuse(e, blamed)
	}
	v.diagnostics = append(v.diagnostics, e.found...)
	return v
}

// JudgeScript gives the diagnostics of a script that was bound once, with the warnings
// of its template. Partial says that its lineage rests on something unknown.
func (r *Rendered) JudgeScript(placeholders []int, found []lineage.Diagnostic) (diagnostics []lineage.Diagnostic, partial bool) {
	v := r.judge(evidence{bearing: placeholders, found: found, decisions: changesColumns})
	return v.diagnostics, v.partial
}

// excuse turns the first error that is not certain into a warning, and drops the others as likely to have the same cause.
func excuse(e evidence, blamed []string) []lineage.Diagnostic {
	const mostBlamed = 2
	var kept []lineage.Diagnostic
	first := true
	for _, d := range e.found {
		if d.Severity == lineage.Error && !slices.Contains(e.certain, d) && d.Code != lineage.CodeLimit && d.Code != lineage.CodeInternal {
			if !first {
				continue
			}
			first = false
			d.Severity, d.Cause = lineage.Warning, "SQL that was rendered with something unknown could not be analysed in full"
			d.Hint = "this may be only because " + strings.Join(blamed[:min(len(blamed), mostBlamed)], ", or because ") + "; if it stays once that is settled, it is an error"
		}
		kept = append(kept, d)
	}
	return kept
}

// maxLookBack bounds the search for the start of a line.
const maxLookBack = 1024

// isInert reports whether an offset seems to lie in a string or a comment, in SQL that could not be parsed.
func isInert(sql string, offset int) bool {
	before := sql[max(0, offset-maxLookBack):offset]
	line := before[strings.LastIndexByte(before, '\n')+1:]
	return strings.Count(line, "'")%2 == 1 || strings.Contains(line, "--")
}
