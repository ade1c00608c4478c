package refactor

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"headwater/internal/patch"
	"headwater/lineage"
	"headwater/project/files"
)

// Request says what to rename.
type Request struct {
	// Symbol is a node, a node's column, or something that one query defines.
	Symbol  lineage.Symbol
	NewName string
	// KeepDownstream has a column's children alias it back, and so leaves their own columns as they are.
	KeepDownstream bool
}

// Plan is a rename. It is safe to apply only if it has no obstacles.
type Plan struct {
	// Edits are in the order of the files. Patch has the same, for the bytes as they are saved.
	Edits []Edit
	Patch patch.Patch
	// Root is the folder that the patch's paths start from.
	Root string
	// Renamed are the nodes whose name or whose column's name changes, by id.
	Renamed   []*lineage.Node
	Obstacles []Obstacle
}

// Edit is the new text of a range, which may be empty.
type Edit struct {
	Place lineage.Place
	Text  string
}

// Obstacle is a place that cannot be edited safely.
type Obstacle struct {
	Place  lineage.Place
	Reason string
}

// renaming is a plan in the making.
type renaming struct {
	*Project
	Request
	old string
	// word matches the old name within a text.
	word *regexp.Regexp

	renamed map[lineage.Symbol]bool
	// nodes are those whose column is renamed, or the one that is itself.
	nodes map[string]bool
	edits map[span]string
	// movedFile is the path of the file that takes the new name, if one does.
	movedFile string
	// printed are the tags that print the old name, by path. Only a scan can tell whether they follow the change.
	printed   map[string][]lineage.Place
	obstacles []Obstacle
	trialCopy *trialCopy
	before    *side
	// unchanged are the nodes of trials that mean what they did.
	unchanged map[*lineage.Node]bool
}

// Rename works out a rename. An error says that it cannot be done, whatever is edited by hand.
func (p *Project) Rename(ctx context.Context, request Request) (*Plan, error) {
	r := &renaming{
		Project: p, Request: request, old: request.Symbol.Name,
		renamed: map[lineage.Symbol]bool{}, nodes: map[string]bool{}, edits: map[span]string{}, printed: map[string][]lineage.Place{},
	}
	n := p.Graph.Node(request.Symbol.Node)
	if r.isOfNode() && n != nil {
		r.old = n.Name[strings.LastIndexByte(n.Name, '.')+1:]
	}
	if err := r.refusal(n); err != nil {
		return nil, err
	}
	r.word = regexp.MustCompile(`(?i)` + regexp.QuoteMeta(r.old))
	follow := r.followName
	if r.isOfNode() {
		follow = r.followNode
	}
	if err := follow(); err != nil {
		return nil, err
	}
	if err := r.prove(ctx); err != nil {
		return nil, err
	}
	return r.plan(), nil
}

func (r *renaming) isOfNode() bool { return r.Symbol.Kind == lineage.TableSymbol }

func (r *renaming) refusal(n *lineage.Node) error {
	switch {
	case !lineage.IsPlainName(r.NewName):
		return fmt.Errorf("%q would need quotes; choose a name of letters, digits and underscores", r.NewName)
	case r.dialect.Reserves(r.NewName):
		return fmt.Errorf("%q is a reserved word in %s; choose another name", r.NewName, r.dialect.Name)
	case strings.EqualFold(r.NewName, r.old):
		return fmt.Errorf("%s is its name already, but for letter case at most", r.NewName)
	case r.Symbol.Kind == lineage.VariableSymbol:
		return fmt.Errorf("%s is a variable, and those cannot be renamed", r.old)
	case n == nil && r.Symbol.Node != "":
		return fmt.Errorf("there is no node %s", r.Symbol.Node)
	case n == nil:
		return nil
	case n.Kind == lineage.Source || n.Path == "":
		return fmt.Errorf("%s is made outside this project; rename the column of a model that reads it", n.Name)
	case n.Resource != nil && !r.isOwn(n.Path):
		return fmt.Errorf("%s belongs to the installed package %s", n.Name, n.Resource.Package)
	case !slices.Contains([]lineage.Kind{lineage.Model, lineage.Seed, lineage.Snapshot, lineage.Analysis, lineage.Table, lineage.View, lineage.Query}, n.Kind):
		return fmt.Errorf("%s is no model, seed or table", n.Name)
	}
	return nil
}

func (r *renaming) obstruct(place lineage.Place, format string, args ...any) {
	r.obstacles = append(r.obstacles, Obstacle{place, fmt.Sprintf(format, args...)})
}

// wordsIn gives the places within a span where the old name stands as a whole word.
func (r *renaming) wordsIn(s span) (words []span) {
	text := r.text(s.path).Text
	for _, at := range r.word.FindAllStringIndex(text[s.start:s.end], -1) {
		if start, end := s.start+at[0], s.start+at[1]; files.IsWholeWord(text, start, end) {
			words = append(words, span{s.path, start, end})
		}
	}
	return words
}

// nameAt gives the old name within its quotes, if that is all that a place holds.
func (r *renaming) nameAt(place lineage.Place) (_ span, found bool) {
	s := r.spanOf(place)
	if words := r.wordsIn(s); len(words) == 1 && strings.EqualFold(strings.Trim(r.written(s), "\"'`[]\\"), r.old) {
		return words[0], true
	}
	return span{}, false
}

// replace puts the new name in the place of the old.
func (r *renaming) replace(word span) { r.edits[word] = r.spelling(word) }

// spelling gives the new name so that, where quotes make its case count, it matches the name without quotes.
func (r *renaming) spelling(word span) string {
	if before := r.text(word.path).Text[:word.start]; strings.HasSuffix(before, `"`) || strings.HasSuffix(before, "'") {
		if written := r.written(word); written == r.dialect.Key(written, false) && written != strings.ToLower(written) {
			return r.dialect.Key(r.NewName, false)
		}
	}
	return r.NewName
}

func (r *renaming) plan() *Plan {
	plan := &Plan{Patch: r.patch(), Root: r.home.Root}
	for _, s := range sortedSpans(r.edits) {
		plan.Edits = append(plan.Edits, Edit{r.placeOf(s), r.edits[s]})
	}
	for _, id := range slices.Sorted(maps.Keys(r.nodes)) {
		plan.Renamed = append(plan.Renamed, r.Graph.Node(id))
	}
	slices.SortStableFunc(r.obstacles, func(a, b Obstacle) int {
		return cmp.Or(cmp.Compare(a.Place.Path, b.Place.Path), a.Place.Line-b.Place.Line, a.Place.Column-b.Place.Column)
	})
	plan.Obstacles = slices.CompactFunc(r.obstacles, func(a, b Obstacle) bool {
		return a.Place.Path == b.Place.Path && a.Place.Line == b.Place.Line && a.Place.Column == b.Place.Column
	})
	return plan
}

func sortedSpans[T any](set map[span]T) []span {
	return slices.SortedFunc(maps.Keys(set), func(a, b span) int {
		return cmp.Or(cmp.Compare(a.path, b.path), a.start-b.start, a.end-b.end)
	})
}
