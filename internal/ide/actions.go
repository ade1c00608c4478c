package ide

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"headwater/lineage"
	"headwater/project/files"
)

// Edit is the new text of a place.
type Edit struct {
	Place lineage.Place
	Text  string
}

// Action is an edit that is on offer.
type Action struct {
	Title string
	Edit
	// Fixes is the diagnostic that it mends, or nil.
	Fixes *lineage.Diagnostic
}

// Actions gives the quick fixes for the diagnostics that a place touches, and the expansion of a star there.
func (f *Findings) Actions(ctx context.Context, at lineage.Place) ([]Action, error) {
	var actions []Action
	for _, d := range f.ByPath[at.Path] {
		if edit, found := f.fixFor(d); found && (overlaps(d.Place, at) || overlaps(edit.Place, at)) {
			actions = append(actions, Action{"Change to " + edit.Text, edit, &d})
		}
	}
	names, err := f.namesIn(ctx, at.Path)
	if err != nil {
		return nil, err
	}
	if edit, found := f.expansion(names, at); found {
		actions = append(actions, Action{Title: "Expand the star", Edit: edit})
	}
	return actions, nil
}

var didYouMean = regexp.MustCompile(`^did you mean (.+)\?$`)

// fixFor finds the misspelt name within a diagnostic's place. There is none to find where a macro made it.
func (v *View) fixFor(d lineage.Diagnostic) (edit Edit, found bool) {
	hint := didYouMean.FindStringSubmatch(d.Hint)
	if hint == nil || d.Line == 0 {
		return edit, false
	}
	text := v.Text(d.Path)
	start, end := v.span(d.Place)
	if start == end {
		end = lineEnd(text.Text, start)
	}
	// Of a dotted name, such as a source's, one part changes.
	wrong, meant := strings.Split(d.Subject, "."), strings.Split(hint[1], ".")
	for len(wrong) > 1 && len(meant) > 1 && wrong[0] == meant[0] {
		if place, passed := findWord(text, start, end, wrong[0]); passed {
			_, start = v.span(place)
		}
		wrong, meant = wrong[1:], meant[1:]
	}
	if len(wrong) > 1 && !slices.Equal(wrong[1:], meant[1:]) || len(wrong) == 1 && len(meant) > 1 {
		return edit, false
	}
	edit.Place, found = findWord(text, start, end, wrong[0])
	start, _ = v.span(edit.Place)
	edit.Text = meant[0]
	return edit, found && (isWord(edit.Text) || start > 0 && strings.ContainsRune("\"'`[", rune(text.Text[start-1])) || files.IsYAML(d.Path))
}

var (
	// plainStar is one that only lists columns: it may leave some out, but changes none.
	plainStar = regexp.MustCompile("(?is)^((?:[\\w\"`]+\\.)*)\\*(?:\\s*(?:except|exclude)\\s*(?:\\([^(){}]*\\)|\\w+))?$")
	modifier  = regexp.MustCompile(`(?i)^\s*(?:replace|rename|apply|like|ilike|glob|similar|not)\b`)
)

// expansion lists the columns of a star, if they are all known and the same however the template comes out.
func (v *View) expansion(names *lineage.Names, at lineage.Place) (edit Edit, found bool) {
	star := starAt(names, at)
	if star == nil || star.Open || len(star.Columns) == 0 {
		return edit, false
	}
	text := v.Text(at.Path).Text
	start, end := v.span(star.Place)
	written := plainStar.FindStringSubmatch(text[start:end])
	others := slices.DeleteFunc(slices.Clone(names.Stars), func(s lineage.Star) bool { return s.Place != star.Place })
	if written == nil || len(others) > 1 || modifier.MatchString(text[end:]) {
		return edit, false
	}
	items := make([]string, len(star.Columns))
	for i, c := range star.Columns {
		switch {
		case written[1] != "":
			items[i] = written[1] + c.Spelling
		// A column that USING makes of two belongs to neither table.
		case len(c.Symbols) > 1 && !slices.ContainsFunc(star.Columns[i+1:], namesake(c)) && !slices.ContainsFunc(star.Columns[:i], namesake(c)), !spansTables(star):
			items[i] = c.Spelling
		case isWord(c.Table):
			items[i] = c.Table + "." + c.Spelling
		default:
			return edit, false
		}
	}
	separator := ", "
	if indent := text[strings.LastIndexByte(text[:start], '\n')+1 : start]; strings.TrimSpace(indent) == "" {
		separator = ",\n" + indent
	}
	return Edit{star.Place, strings.Join(items, separator)}, true
}

func namesake(c lineage.StarColumn) func(lineage.StarColumn) bool {
	return func(other lineage.StarColumn) bool { return strings.EqualFold(other.Name, c.Name) }
}
