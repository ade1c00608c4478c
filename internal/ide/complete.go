package ide

import (
	"context"
	"slices"
	"strings"

	"headwater/lineage"
	"headwater/project/files"
	"headwater/resolve/dialect"
	"headwater/resolve/sqlname"
	"headwater/resolve/types"
)

// FunctionSymbol is the kind of a dialect's function, and PackageSymbol that of a package or of a source's own name.
const (
	FunctionSymbol lineage.SymbolKind = "function"
	PackageSymbol  lineage.SymbolKind = "package"
)

// Completions are what could be written at a place, the likeliest first.
type Completions struct {
	// Place is the part of a name that is typed already.
	Place lineage.Place
	Items []Completion
	// Incomplete says that typing on may bring others.
	Incomplete bool
}

// Completion is one of them.
type Completion struct {
	Kind lineage.SymbolKind
	// Text is what to write.
	Label, Text, Detail string
}

const mostCompletions = 300

// Complete gives the completions at a point of a file, whose text may be newer than the view.
func (v *View) Complete(ctx context.Context, text *files.Text, at lineage.Place) (*Completions, error) {
	offset := text.Offset(at)
	start, end := wordAround(text.Text, offset)
	items, isJinja := v.completeJinja(text, start)
	if !isJinja {
		var err error
		if items, err = v.completeSQL(ctx, text, start, end); err != nil {
			return nil, err
		}
	}
	found := &Completions{Place: text.Between(start, offset), Items: items}
	if found.Incomplete = len(items) > mostCompletions; found.Incomplete {
		found.Items = bestMatches(items, text.Text[start:offset], mostCompletions, func(c Completion) string { return c.Label })
	}
	return found, nil
}

// completeSQL binds the text with a marker in the place of the word between two offsets, and so finds what is in scope there.
func (v *View) completeSQL(ctx context.Context, text *files.Text, start, end int) ([]Completion, error) {
	p, own := v.partOf(text.Path)
	if p == nil || callsBare(text.Path) || strings.HasSuffix(text.Path, ".md") {
		return nil, nil
	}
	if strings.HasPrefix(text.Text[end:], "(") {
		return functionsOf(p), nil
	}
	names, err := p.InspectAs(ctx, own, text.Text[:start]+lineage.CursorName+text.Text[end:])
	switch {
	case err != nil:
		return nil, err
	case names != nil && names.Cursor != nil:
	case names == nil || len(names.Definitions)+len(names.Stars) == 0:
		// The template does not come to SQL.
		return append(p.parentsColumns(text.Path), functionsOf(p)...), nil
	default:
		return nil, nil
	}
	cursor := names.Cursor
	items := visibleItems(append(cursor.Visible, p.inferredColumns(cursor.Open, text.Text[start:end])...), start > 0 && strings.ContainsRune("\"`[", rune(text.Text[start-1])))
	switch {
	case cursor.WantsTable:
		return append(items, tablesOf(p, text, start, cursor.Qualified)...), nil
	case cursor.Qualified:
		return items, nil
	}
	return append(items, functionsOf(p)...), nil
}

// visibleItems qualifies a column whose name several tables have.
func visibleItems(visible []lineage.Visible, inQuotes bool) (items []Completion) {
	// The branches of a union may each know a column.
	seen := map[lineage.Visible]bool{}
	visible = slices.DeleteFunc(visible, func(name lineage.Visible) (repeated bool) {
		repeated, seen[name] = seen[name], true
		return repeated
	})
	tables := map[string]int{}
	for _, name := range visible {
		if name.Table != "" {
			tables[strings.ToLower(name.Name)]++
		}
	}
	for _, name := range visible {
		item := Completion{Kind: name.Kind, Label: name.Name, Text: name.Spelling, Detail: name.DataType}
		if name.Table != "" {
			item.Detail = strings.TrimSpace(item.Detail + " in " + name.Table)
		}
		if inQuotes {
			item.Text = name.Name
		} else if tables[strings.ToLower(name.Name)] > 1 && isWord(name.Table) {
			item.Text = name.Table + "." + item.Text
		}
		items = append(items, item)
	}
	return items
}

func isWord(text string) bool {
	_, end := wordAround(text, 0)
	return text != "" && end == len(text)
}

// inferredColumns gives the columns that open nodes are known to have because something reads them. The word being typed is no evidence.
func (p *part) inferredColumns(open []lineage.OpenTable, typed string) (visible []lineage.Visible) {
	for _, table := range open {
		for i, n := 0, p.Graph.Node(table.Node); n != nil && i < len(n.Columns); i++ {
			if c := n.Columns[i]; c.Inferred && !strings.HasPrefix(typed, c.Name) {
				visible = append(visible, p.visible(c, table.Table))
			}
		}
	}
	return visible
}

func (p *part) parentsColumns(file string) []Completion {
	var visible []lineage.Visible
	for _, n := range p.view.nodesIn(file) {
		for _, id := range n.Parents() {
			for i, parent := 0, p.view.Graph.Node(id); parent != nil && i < len(parent.Columns); i++ {
				visible = append(visible, p.visible(parent.Columns[i], parent.Name))
			}
		}
	}
	return visibleItems(visible, true)
}

func (p *part) visible(c lineage.Column, table string) lineage.Visible {
	// The scan has used this dialect.
	d, _ := dialect.Lookup(p.Graph.Dialect)
	return lineage.Visible{Kind: lineage.ColumnSymbol, Name: c.Name, Spelling: sqlname.AnyCase(c.Name).Spelling(d), Table: table, DataType: c.DataType}
}

// tablesOf gives the tables that FROM can name. After a dot, they are those of the schema before it.
func tablesOf(p *part, text *files.Text, start int, qualified bool) (items []Completion) {
	prefix := ""
	if qualified {
		from, _ := wordAround(text.Text, max(0, start-1))
		prefix = "." + strings.ToLower(text.Text[from:start])
	}
	for _, n := range p.Graph.Nodes {
		item := Completion{Kind: lineage.TableSymbol, Label: n.Name, Text: n.Name, Detail: n.Kind.Noun()}
		switch source, table, _ := strings.Cut(n.Name, "."); {
		case n.Kind == lineage.Table || n.Kind == lineage.View:
			if name := lastPart(n.Name); qualified {
				if item.Label, item.Text = name, name; !strings.HasSuffix("."+strings.ToLower(n.Name), prefix+strings.ToLower(name)) {
					continue
				}
			}
		case qualified || n.Path == p.ownPath(text.Path):
			continue
		case n.Kind == lineage.Source:
			item.Text = "{{ source('" + source + "', '" + table + "') }}"
		case n.Kind.IsReferable():
			item.Label, item.Text = n.UnversionedName(), "{{ ref('"+n.UnversionedName()+"') }}"
		default:
			continue
		}
		items = append(items, item)
	}
	return slices.Compact(items)
}

func (p *part) ownPath(path string) string {
	return files.Under(p.Graph.Root, p.view.Absolute(path)).Path
}

func functionsOf(p *part) (items []Completion) {
	for _, f := range types.For(p.Graph.Dialect).Functions() {
		if isWord(f.Name) && (len(items) == 0 || items[len(items)-1].Label != f.Name) {
			items = append(items, Completion{Kind: FunctionSymbol, Label: f.Name, Text: f.Name, Detail: f.Signatures()[0]})
		}
	}
	return items
}

// bestMatches keeps at most some of the items whose names have the typed letters in order: first those that start with them.
func bestMatches[T any](items []T, typed string, most int, name func(T) string) []T {
	typed = strings.ToLower(typed)
	var exact, starting, holding, scattered []T
	for _, item := range items {
		switch name := strings.ToLower(name(item)); {
		case name == typed:
			exact = append(exact, item)
		case strings.HasPrefix(name, typed):
			starting = append(starting, item)
		case strings.Contains(name, typed):
			holding = append(holding, item)
		case hasInOrder(name, typed):
			scattered = append(scattered, item)
		}
	}
	all := slices.Concat(exact, starting, holding, scattered)
	return all[:min(len(all), most)]
}

func hasInOrder(name, letters string) (found bool) {
	for _, letter := range letters {
		if _, name, found = strings.Cut(name, string(letter)); !found {
			return false
		}
	}
	return true
}
