package ide

import (
	"context"
	"slices"
	"strings"

	"headwater/lineage"
	"headwater/project/files"
)

// Definition gives the places that define the name at a point. There are several under USING, or where it is a guess.
func (v *View) Definition(ctx context.Context, at lineage.Place) ([]lineage.Place, error) {
	found, err := v.occurrencesAt(ctx, at)
	if found == nil {
		return nil, err
	}
	f := definer{View: v, ctx: ctx, seen: map[lineage.Symbol]bool{}}
	for _, symbol := range found[0].Symbols {
		f.add(symbol)
	}
	return sortedPlaces(f.places), ctx.Err()
}

func sortedPlaces(places []lineage.Place) []lineage.Place {
	slices.SortStableFunc(places, compareStarts)
	return slices.Compact(places)
}

// definer gathers the places of definitions.
type definer struct {
	*View
	ctx    context.Context
	seen   map[lineage.Symbol]bool
	places []lineage.Place
}

func (f *definer) add(symbol lineage.Symbol) {
	if f.seen[symbol] {
		return
	}
	f.seen[symbol] = true
	n := f.Graph.Node(symbol.Node)
	switch {
	case symbol.Kind == VarSymbol:
		f.addVar(symbol)
	case symbol.Node == "":
		f.places = append(f.places, symbol.Place)
	case n == nil:
	case n.SameAs != "" && n.Path == "":
		symbol.Node = n.SameAs
		f.add(symbol)
	case n.Path == "" || f.addFromSQL(n, symbol):
	case symbol.Kind == lineage.ColumnSymbol:
		f.places = append(f.places, f.declaredColumn(n, symbol.Name))
	default:
		f.places = append(f.places, f.placeOf(n))
	}
}

func (f *definer) addVar(symbol lineage.Symbol) {
	s := f.scopeOf(symbol.Place.Path)
	if s == nil {
		return
	}
	for own := range s.Graph.Files {
		for _, o := range s.varsIn(s.move.Path(own)) {
			if o.Symbols[0] == symbol {
				f.places = append(f.places, o.place)
			}
		}
	}
}

// addFromSQL adds where a node's SQL names it or one of its columns, and reports whether it does. A star leads on to the parent.
func (f *definer) addFromSQL(n *lineage.Node, symbol lineage.Symbol) bool {
	if files.IsYAML(n.Path) || n.Resource != nil && symbol.Kind == lineage.TableSymbol {
		return false
	}
	before := len(f.places)
	for _, file := range append([]string{n.Path}, f.writersOf(n)...) {
		names, err := f.namesIn(f.ctx, file)
		if err != nil {
			return true
		}
		if d := definitionOf(names, symbol); d != nil {
			f.places = append(f.places, d.Place)
			return true
		}
		for _, out := range names.Outputs {
			if out.Node == n.ID && strings.EqualFold(out.Column, symbol.Name) {
				for _, from := range out.Symbols {
					f.add(from)
				}
			}
		}
	}
	if len(f.places) == before && symbol.Kind == lineage.ColumnSymbol {
		for _, star := range n.OpenStars {
			if edge, passes := star.Edge(symbol.Name); passes {
				f.add(columnSymbol(edge.Node, edge.Column))
			}
		}
	}
	return len(f.places) > before
}

// writersOf gives the files of plain SQL that create or change a node.
func (v *View) writersOf(n *lineage.Node) (writers []string) {
	if p, _ := v.partOf(n.Path); p != nil {
		id, _, _ := strings.Cut(n.ID, "@")
		for _, file := range p.Writers(id) {
			writers = append(writers, p.move.Path(file))
		}
	}
	return writers
}

// placeOf gives a node's name if YAML defines it, and else where it starts.
func (v *View) placeOf(n *lineage.Node) lineage.Place {
	if n.Resource != nil && n.Resource.Properties.Path == n.Path {
		if place, found := v.entryName(n.Resource.Properties, ownName(n)); found {
			return place
		}
	}
	return lineage.Place{Path: n.Path, Line: max(n.Line, 1), Column: 1}
}

// declaredColumn gives a column's name in a seed's header or in YAML, or failing those its node's place.
func (v *View) declaredColumn(n *lineage.Node, name string) lineage.Place {
	if n.Kind == lineage.Seed {
		text := v.Text(n.Path)
		if place, found := findWord(text, 0, lineEnd(text.Text, 0), name); found {
			return place
		}
	}
	for i := 0; n.Resource != nil && i < len(n.Resource.Documented); i++ {
		if c := n.Resource.Documented[i]; strings.EqualFold(unquoted(c.Name), name) {
			if place, found := v.entryName(c.Place, name); found {
				return place
			}
		}
	}
	return v.placeOf(n)
}
