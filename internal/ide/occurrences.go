package ide

import (
	"context"
	"slices"
	"strings"

	"headwater/lineage"
	"headwater/project/files"
)

// occurrence is a place where something is named, in SQL, Jinja or YAML.
type occurrence struct {
	place lineage.Place
	lineage.Referents
	// defines says that it gives the name. Printed says that the place is a tag which prints the name, and not the name itself.
	defines, printed bool
}

func occurrenceOf(place lineage.Place, symbol lineage.Symbol, defines bool) occurrence {
	return occurrence{place: place, Referents: lineage.Referents{Symbols: []lineage.Symbol{symbol}}, defines: defines}
}

func nodeSymbol(id string) lineage.Symbol { return lineage.Symbol{Kind: lineage.TableSymbol, Node: id} }

func columnSymbol(node, name string) lineage.Symbol {
	return lineage.Symbol{Kind: lineage.ColumnSymbol, Node: node, Name: name}
}

// sqlOccurrences gives the uses in a file, and then its definitions.
func (v *View) sqlOccurrences(names *lineage.Names) (found []occurrence) {
	isPrinted := func(place lineage.Place) bool {
		written := v.written(place)
		return strings.Contains(written, "{{") || strings.Contains(written, "{%")
	}
	for _, use := range names.Uses {
		// What a generic test's SQL names has the place of the test.
		if !files.IsYAML(use.Place.Path) || strings.EqualFold(unquoted(v.written(use.Place)), use.Name) {
			found = append(found, occurrence{place: use.Place, Referents: use.Referents, printed: isPrinted(use.Place)})
		}
	}
	for _, d := range names.Definitions {
		o := occurrenceOf(d.Place, d.Symbol, true)
		o.printed = d.Naming == lineage.Generated || isPrinted(d.Place)
		found = append(found, o)
	}
	return found
}

func (v *View) occurrencesIn(ctx context.Context, path string) ([]occurrence, error) {
	names, err := v.namesIn(ctx, path)
	if err != nil {
		return nil, err
	}
	return slices.Concat(v.declarationsIn(path), v.sqlOccurrences(names), v.callsIn(path)), nil
}

// occurrencesAt gives those of the narrowest name at a point. A select item with no alias has two: its use, and then its definition.
func (v *View) occurrencesAt(ctx context.Context, at lineage.Place) ([]occurrence, error) {
	all, err := v.occurrencesIn(ctx, at.Path)
	var found []occurrence
	for _, o := range all {
		switch {
		// Of all that a tag prints, only a ref's table is what the tag itself means.
		case !holds(o.place, at) || o.printed && (o.Symbols[0].Kind != lineage.TableSymbol || !callsRef(v.written(o.place))):
		case found == nil || o.place == found[0].place:
			found = append(found, o)
		case holds(found[0].place, o.place) || compareStarts(o.place, at) == 0:
			found = []occurrence{o}
		}
	}
	return found, err
}

func callsRef(tag string) bool {
	first := call.FindStringSubmatch(tag)
	return first == nil || first[2] == "ref" || first[2] == "source"
}

// definitionOf finds the record of a symbol that a file defines, or gives nil.
func definitionOf(names *lineage.Names, symbol lineage.Symbol) *lineage.NameDefinition {
	if at := slices.IndexFunc(names.Definitions, func(d lineage.NameDefinition) bool { return isSame(d.Symbol, symbol) }); at >= 0 {
		return &names.Definitions[at]
	}
	return nil
}

// folded gives a symbol that is equal for all the spellings of a node's column.
func folded(s lineage.Symbol) lineage.Symbol {
	if s.Node != "" {
		s.Name = strings.ToLower(s.Name)
	}
	return s
}

func isSame(a, b lineage.Symbol) bool { return a.Node == b.Node && folded(a) == folded(b) }
