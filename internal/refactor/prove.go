package refactor

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"headwater/lineage"
)

// mostTrials bounds the loose words that are each tried in a scan of their own.
const mostTrials = 200

// prove scans the result. It adds the loose words that the result needs edited, and notes what is still amiss.
func (r *renaming) prove(ctx context.Context) (err error) {
	if r.trialCopy, err = r.openTrialCopy(ctx); err != nil {
		return err
	}
	r.before, r.unchanged = r.side(r.Graph, true), map[*lineage.Node]bool{}
	loose := r.looseWords()
	result, err := r.try(ctx, r.edits)
	// needed are the words whose edit mended something.
	needed := map[span]bool{}
	for trials := 0; err == nil && result.breaks != nil && trials < mostTrials; {
		mended := false
		for _, words := range r.mendsFor(result, loose) {
			edits := r.edited(words...)
			var next *outcome
			if next, err = r.try(ctx, edits); err != nil {
				return err
			}
			if trials++; next.improvesOn(result) {
				r.edits, result, mended, needed[words[0]] = edits, next, true, len(words) == 1
				break
			}
		}
		if !mended {
			break
		}
	}
	if err != nil {
		return err
	}
	r.noteBreaks(result)
	for i, word := range loose {
		matters := needed[word.span]
		if !matters && i < mostTrials {
			other, err := r.try(ctx, r.edited(word.span))
			if err != nil {
				return err
			}
			matters = !slices.Equal(other.breaks, result.breaks)
		}
		// If a word makes no difference either way, no scan has seen what it means.
		if !matters {
			delete(r.edits, word.span)
			r.obstruct(r.placeOf(word.span), "this may be the same name, in code that does not run here or cannot be analysed")
		}
	}
	return nil
}

// mendsFor gives the sets of loose words to try in the files that broke: each alone, and then all of a file.
func (r *renaming) mendsFor(result *outcome, loose []looseWord) (sets [][]span) {
	for _, file := range result.brokenFiles() {
		var all []span
		for _, word := range loose {
			if _, edited := r.edits[word.span]; word.path == file && !word.inMacro && !edited {
				sets, all = append(sets, []span{word.span}), append(all, word.span)
			}
		}
		if len(all) > 1 {
			sets = append(sets, all)
		}
	}
	return sets
}

// edited gives the plan's edits with some words the other way: edited if they are not, and else left alone.
func (r *renaming) edited(words ...span) map[span]string {
	edits := maps.Clone(r.edits)
	for _, word := range words {
		if _, is := edits[word]; is {
			delete(edits, word)
		} else {
			edits[word] = r.spelling(word)
		}
	}
	return edits
}

func (r *renaming) newPath(file string) string {
	if file != r.movedFile || file == "" {
		return file
	}
	return path.Join(path.Dir(file), r.NewName+path.Ext(file))
}

// noteBreaks makes obstacles of what is amiss in a result, as near to the cause as can be told.
func (r *renaming) noteBreaks(result *outcome) {
	// What an obstacle has left undone breaks things too, and saying so would add nothing.
	explained := len(r.obstacles) > 0
	for _, b := range result.breaks {
		tags := r.printed[b.place.Path]
		lacksOldName := b.code == lineage.CodeUnknownColumn && strings.EqualFold(b.subject, r.old)
		if at := slices.IndexFunc(tags, func(tag lineage.Place) bool { return tag.Line == b.place.Line }); lacksOldName && at >= 0 {
			tags = tags[at : at+1]
		}
		switch {
		case tags != nil && (b.isFirst && !explained || lacksOldName):
			for _, tag := range tags {
				r.obstruct(tag, "a macro or an expression builds the name here")
			}
		case !b.isFirst || explained || r.hasTags(b.node):
		case b.code != "":
			r.obstruct(b.place, "%s", b.reason)
		case !slices.ContainsFunc(result.breaks, func(other breakage) bool { return other.node == b.node && other.code != "" }):
			r.obstruct(r.likelyCause(b.place), "%s", b.reason)
		}
	}
	if r.obstacles == nil && result.breaks != nil {
		r.obstruct(result.breaks[0].place, "%s", result.breaks[0].reason)
	}
}

func (r *renaming) hasTags(id string) bool {
	n := r.Graph.Node(id)
	return n != nil && r.printed[n.Path] != nil
}

// likelyCause narrows the place of a whole file to where it has the new name already, or else to its first edit.
func (r *renaming) likelyCause(place lineage.Place) lineage.Place {
	if place.Line > 0 {
		return place
	}
	if uses := r.names.usesIn(place.Path, r.NewName); uses != nil {
		return uses[0].Place
	}
	if steps := stepsByFile(r.edits)[place.Path]; steps != nil {
		return r.text(place.Path).Place(steps[0].Start)
	}
	return place
}
