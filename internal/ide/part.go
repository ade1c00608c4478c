package ide

import (
	"path"
	"slices"
	"strings"
	"sync"

	"headwater/lineage"
	"headwater/project"
	"headwater/project/files"
	"headwater/template"
	"headwater/template/dbt"
)

// The kinds of symbol that only templates have. A macro or a docs block has the Place of its name.
const (
	MacroSymbol lineage.SymbolKind = "macro"
	VarSymbol   lineage.SymbolKind = "var"
	DocsSymbol  lineage.SymbolKind = "docs"
)

// part is one dbt project of a view, or its plain SQL. It finds what the names in its templates mean, as dbt does.
type part struct {
	*project.Snapshot
	view *View
	// move leads from its own paths and ids to the view's.
	move lineage.Move
	docs func() []*template.Block
}

func newPart(v *View, snapshot *project.Snapshot, move lineage.Move) *part {
	p := &part{Snapshot: snapshot, view: v, move: move}
	p.docs = sync.OnceValue(func() (docs []*template.Block) {
		for file, text := range p.Graph.Files {
			if strings.EqualFold(path.Ext(file), ".md") {
				blocks, _ := template.ParseDocs(file, text)
				docs = append(docs, blocks...)
			}
		}
		slices.SortStableFunc(docs, func(a, b *template.Block) int { return strings.Compare(a.Path, b.Path) })
		return docs
	})
	return p
}

// packages starts with the root project. Plain SQL has none.
func (p *part) packages() []dbt.Package {
	if env := p.Templates(); env != nil {
		return env.Packages()
	}
	return nil
}

// scope is what the templates of one file see.
type scope struct {
	*part
	// home is the file's package, and parents those of the nodes that it defines.
	home    string
	parents []string
}

// scopeOf gives nil for a file that belongs to no dbt project.
func (v *View) scopeOf(file string) *scope {
	p, own := v.partOf(file)
	if p == nil || p.Templates() == nil {
		return nil
	}
	s := &scope{part: p, home: p.packages()[0].Name}
	for _, pkg := range p.packages()[1:] {
		if slices.ContainsFunc(pkg.Macros, func(b *template.Block) bool { return b.Path == own }) {
			s.home = pkg.Name
		}
	}
	for _, n := range v.nodesIn(file) {
		if s.parents = append(s.parents, n.DependsOn...); n.Resource != nil {
			s.home = n.Resource.Package
		}
	}
	return s
}

// owns reports whether a node of the view is one of this part's.
func (p *part) owns(n *lineage.Node) bool {
	if len(p.view.parts) == 1 {
		return true
	}
	id, _, _ := strings.Cut(n.ID, "@")
	own := p.Graph.Node(id)
	return own != nil && own.Path != "" && p.move.ID(id) == n.ID
}

// node finds what ref or source means, or gives nil. Package and version may be empty.
func (s *scope) node(pkg, name, version string) (found *lineage.Node) {
	fits := func(n *lineage.Node) bool {
		return n != nil && strings.HasPrefix(n.Name, name) && n.Resource != nil && n.UnversionedName() == name && (n.Kind.IsReferable() || n.Kind == lineage.Source) &&
			(pkg == "" || n.Resource.Package == pkg) && (version == "" || n.Resource.Version == version)
	}
	// What dbt would record settles it. Failing that, the project's own outranks a package's, and the last version an earlier one.
	for _, id := range s.parents {
		if n := s.view.Graph.Node(id); fits(n) {
			found = n
		}
	}
	if found != nil {
		return found
	}
	for _, n := range s.view.Graph.Nodes {
		if fits(n) && (pkg != "" || s.owns(n)) && (found == nil || found.Resource.Installed || !n.Resource.Installed) {
			found = n
		}
	}
	return found
}

// macro finds a macro, or the test block that a name with test_ before it calls. It gives nil for one of dbt's own.
func (s *scope) macro(pkg, name string) *template.Block {
	order := []string{s.home, s.packages()[0].Name}
	if pkg != "" {
		order = []string{pkg}
	}
	for _, wanted := range order {
		for _, p := range s.packages() {
			for i := len(p.Macros) - 1; p.Name == wanted && i >= 0; i-- {
				if b := p.Macros[i]; b.Kind == "macro" && b.Name == name || b.Kind == "test" && strings.HasPrefix(name, "test_") && b.Name == name[len("test_"):] {
					return b
				}
			}
		}
	}
	return nil
}

// doc finds a docs block, or gives nil. The project's own outranks a package's, unless a package is named.
func (s *scope) doc(pkg, name string) (found *template.Block) {
	wantsInstalled := pkg != "" && pkg != s.packages()[0].Name
	for _, b := range s.docs() {
		if b.Name == name && (found == nil || s.Graph.InPackages(b.Path) == wantsInstalled && (!wantsInstalled || strings.Contains(b.Path, "/"+pkg+"/"))) {
			found = b
		}
	}
	return found
}

// blocks lists the macros, generic tests and docs blocks.
func (p *part) blocks() []*template.Block {
	macros := slices.DeleteFunc(p.Macros(), func(b *template.Block) bool { return b.Kind != "macro" && b.Kind != "test" })
	return slices.Concat(macros, p.docs())
}

func (p *part) symbolOf(b *template.Block) lineage.Symbol {
	text := p.view.Text(p.move.Path(b.Path))
	symbol := lineage.Symbol{Kind: MacroSymbol, Name: b.Name, Place: text.Place(b.Start)}
	if b.Kind == "docs" {
		symbol.Kind = DocsSymbol
	}
	// The name may be the tag's own word too.
	afterWord := b.Start + max(0, strings.Index(text.Text[b.Start:b.BodyStart], b.Kind)) + len(b.Kind)
	if place, found := findWord(text, afterWord, b.BodyStart, b.Name); found {
		symbol.Place = place
	}
	return symbol
}

// blockOf is the reverse of symbolOf.
func (v *View) blockOf(symbol lineage.Symbol) *template.Block {
	if p, own := v.partOf(symbol.Place.Path); p != nil {
		for _, b := range p.blocks() {
			if b.Path == own && p.symbolOf(b) == symbol {
				return b
			}
		}
	}
	return nil
}

// opening gives a block's first tag without its braces, such as a macro's name and parameters.
func opening(b *template.Block) string {
	tag := b.Text()[:b.BodyStart-b.Start]
	return strings.Trim(strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(tag), "{%"), "%}"), "-+ \t\n")
}

// varSymbol tells one project's variable from another's by the path of its settings.
func (p *part) varSymbol(name string) lineage.Symbol {
	return lineage.Symbol{Kind: VarSymbol, Name: name, Place: lineage.Place{Path: p.move.Path(files.ProjectFile)}}
}
