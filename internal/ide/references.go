package ide

import (
	"context"
	"slices"
	"strings"

	"headwater/lineage"
	"headwater/project/files"
)

// References gives the places that name what the name at a point stands for. A column is
// followed downstream, through the CTEs and the nodes that pass it on under the same name.
func (v *View) References(ctx context.Context, at lineage.Place, withDefinitions bool) ([]lineage.Place, error) {
	start, err := v.occurrencesAt(ctx, at)
	if start == nil {
		return nil, err
	}
	s := search{View: v, wanted: map[lineage.Symbol]bool{}, read: map[string][]occurrence{}}
	for _, symbol := range start[0].Symbols {
		s.want(symbol)
		if err := s.wantOrigin(ctx, symbol); err != nil {
			return nil, err
		}
	}
	for ; len(s.pending) > 0; s.pending = s.pending[1:] {
		for _, file := range v.filesNaming(s.pending[0]) {
			if err := s.look(ctx, file, s.pending[0]); err != nil {
				return nil, err
			}
		}
	}
	places := s.places(withDefinitions)
	if withDefinitions && len(places) > 0 {
		defined, err := v.Definition(ctx, at)
		return sortedPlaces(append(places, defined...)), err
	}
	return sortedPlaces(places), nil
}

// search is a search for references.
type search struct {
	*View
	// wanted holds folded symbols, and pending are those that are yet to be looked for.
	wanted  map[lineage.Symbol]bool
	pending []lineage.Symbol
	read    map[string][]occurrence
	found   []occurrence
}

func (s *search) want(symbol lineage.Symbol) {
	if s.wanted[folded(symbol)] {
		return
	}
	s.wanted[folded(symbol)], s.pending = true, append(s.pending, symbol)
	for _, alias := range s.Graph.Aliases(symbol.Node) {
		symbol.Node = alias.ID
		s.want(symbol)
	}
}

// wantOrigin adds the definitions in its own file that give a node's column its name.
func (s *search) wantOrigin(ctx context.Context, symbol lineage.Symbol) error {
	n := s.Graph.Node(symbol.Node)
	if n == nil || symbol.Kind != lineage.ColumnSymbol || files.IsYAML(n.Path) {
		return nil
	}
	names, err := s.namesIn(ctx, n.Path)
	for i := 0; err == nil && i < len(names.Outputs); i++ {
		if out := names.Outputs[i]; isSame(columnSymbol(out.Node, out.Column), symbol) {
			for _, from := range out.Symbols {
				if from.Node == "" {
					s.want(from)
				}
			}
		}
	}
	return err
}

// look finds a symbol in a file, and wants what passes it on there.
func (s *search) look(ctx context.Context, file string, symbol lineage.Symbol) (err error) {
	isIt := func(other lineage.Symbol) bool { return isSame(other, symbol) }
	if _, read := s.read[file]; !read && isOfTemplates(symbol) {
		s.read[file], err = append(s.declarationsIn(file), s.callsIn(file)...), ctx.Err()
	} else if !read {
		s.read[file], err = s.occurrencesIn(ctx, file)
	}
	used := map[lineage.Place]bool{}
	for _, o := range s.read[file] {
		if slices.ContainsFunc(o.Symbols, isIt) {
			s.found, used[o.place] = append(s.found, o), used[o.place] || !o.defines
		}
	}
	if err != nil || symbol.Kind != lineage.ColumnSymbol {
		return err
	}
	names, err := s.namesIn(ctx, file)
	if err != nil {
		return err
	}
	for _, d := range names.Definitions {
		if d.Naming == lineage.Inherited && used[d.Place] && strings.EqualFold(d.Symbol.Name, symbol.Name) {
			s.want(d.Symbol)
		}
	}
	for _, out := range names.Outputs {
		if slices.ContainsFunc(out.Symbols, isIt) && strings.EqualFold(out.Column, symbol.Name) {
			s.want(columnSymbol(out.Node, out.Column))
		}
	}
	for _, child := range s.Graph.Children(symbol.Node) {
		for _, star := range child.OpenStars {
			if _, passes := star.Edge(symbol.Name); passes && child.Path == file && star.Node == symbol.Node && star.Column == "" {
				s.want(columnSymbol(child.ID, symbol.Name))
			}
		}
	}
	return nil
}

// places leaves out a tag where the name within it is found too.
func (s *search) places(withDefinitions bool) (places []lineage.Place) {
	written := map[string][]lineage.Place{}
	// A macro's own tag reads as a call.
	defining := map[lineage.Place]bool{}
	for _, o := range s.found {
		if !o.printed {
			written[o.place.Path] = append(written[o.place.Path], o.place)
		}
		defining[o.place] = defining[o.place] || o.defines && isOfTemplates(o.Symbols[0])
	}
	for _, o := range s.found {
		isWrapper := o.printed && slices.ContainsFunc(written[o.place.Path], func(name lineage.Place) bool { return holds(o.place, name) })
		if !isWrapper && (withDefinitions || !o.defines && !defining[o.place]) {
			places = append(places, o.place)
		}
	}
	return places
}

func isOfTemplates(symbol lineage.Symbol) bool {
	return symbol.Kind == MacroSymbol || symbol.Kind == VarSymbol || symbol.Kind == DocsSymbol
}

// filesNaming gives the files that may name a symbol.
func (v *View) filesNaming(symbol lineage.Symbol) (paths []string) {
	n := v.Graph.Node(symbol.Node)
	word := symbol.Name
	switch {
	case n == nil && !isOfTemplates(symbol):
		return []string{symbol.Place.Path}
	case n != nil:
		for _, near := range append([]*lineage.Node{n}, v.Graph.Children(n.ID)...) {
			if paths = append(paths, near.Path); near.Resource != nil {
				paths = append(paths, near.Resource.Properties.Path)
			}
		}
		if word = ""; n.Resource != nil && symbol.Kind == lineage.TableSymbol {
			word = ownName(n)
		}
	}
	for _, p := range v.parts {
		for own, text := range p.Graph.Files {
			// A statement that makes no node can still name one.
			if word != "" && strings.Contains(text, word) || n != nil && n.Resource == nil && !p.IsDbt() {
				paths = append(paths, p.move.Path(own))
			}
		}
	}
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(path string) bool { return path == "" })
}
