package refactor

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"headwater/lineage"
	"headwater/template"
)

// follower takes a name from its definition to its uses, and on through all that pass it on.
type follower struct {
	*renaming
	pending []lineage.Symbol
	// columns are the nodes' columns that have been reached, and whose other definitions are yet to be seen to.
	columns []lineage.Symbol
	uses    []use
}

// followName plans the edits for anything but a node.
func (r *renaming) followName() error {
	f := &follower{renaming: r}
	f.define(r.names.key(r.Symbol))
	for len(f.pending)+len(f.columns) > 0 {
		if len(f.pending) == 0 {
			column := f.columns[0]
			f.columns = f.columns[1:]
			f.defineColumn(column)
			continue
		}
		s := f.pending[0]
		f.pending = f.pending[1:]
		f.passOn(s)
	}
	f.noteSharedUses()
	for _, n := range r.Graph.Nodes {
		if !r.nodes[n.ID] {
			continue
		}
		if c := n.Column(r.NewName); c != nil {
			return fmt.Errorf("%s has a column %s already", n.Name, c.Name)
		}
		r.renameInProperties(n)
		r.noteUnseenReaders(n)
		r.noteWildcards(n)
	}
	return nil
}

// take notes that a symbol gets the new name.
func (f *follower) take(s lineage.Symbol) {
	if f.renamed[s] {
		return
	}
	f.renamed[s], f.pending = true, append(f.pending, s)
	if s.Node != "" {
		f.nodes[s.Node], f.columns = true, append(f.columns, s)
	}
}

// define gives a symbol the new name where it is defined: by another name, or else by an alias.
func (f *follower) define(s lineage.Symbol) {
	f.take(s)
	for _, d := range f.names.definitions[s] {
		if d.Naming == lineage.Written {
			f.replaceAt(d.Place)
		} else {
			f.alias(d, f.NewName)
		}
	}
}

// defineColumn sees to whatever names a node's column and does not have the new name yet.
func (f *follower) defineColumn(column lineage.Symbol) {
	n := f.Graph.Node(column.Node)
	f.define(column)
	for _, s := range f.names.namers[column] {
		switch {
		case f.renamed[s]:
		case s.Node == "":
			f.define(s)
		default:
			f.obstruct(f.starOver(n, s), "a star gives %s this column of %s; list the columns here, or rename that one", n.Name, f.Graph.Node(s.Node).Name)
		}
	}
	switch {
	case n.Kind == lineage.Seed:
		f.renameInHeader(n)
	case f.names.namers[column] == nil && f.names.definitions[column] == nil:
		f.obstruct(n.Place(), "no SQL that can be analysed gives %s this column's name", n.Name)
	}
}

// starOver gives the last star of a node's file that stands for a symbol.
func (f *follower) starOver(n *lineage.Node, s lineage.Symbol) lineage.Place {
	place := n.Place()
	for _, names := range f.names.byPath[n.Path] {
		for _, star := range names.Stars {
			if slices.ContainsFunc(star.Columns, func(c lineage.StarColumn) bool {
				return slices.ContainsFunc(c.Symbols, func(other lineage.Symbol) bool { return f.names.key(other) == s })
			}) {
				place = star.Place
			}
		}
	}
	return place
}

// passOn edits a symbol's uses, and takes whatever has its name from it.
func (f *follower) passOn(s lineage.Symbol) {
	stops := f.KeepDownstream && s.Node != ""
	for _, u := range f.names.uses[s] {
		f.uses = append(f.uses, u)
		if u.by != nil && u.by.Kind.IsSemantic() && f.addExpression(u.Place) {
			continue
		}
		f.replaceAt(u.Place)
		for _, d := range f.names.definitionsIn(u.Place.Path, f.old) {
			isChild := u.by == nil || u.by.ID != s.Node
			switch inherits := d.Naming == lineage.Inherited && d.Place == u.Place; {
			case inherits && stops && isChild:
				f.alias(d, f.spelt(u))
			case inherits:
				f.take(f.names.key(d.Symbol))
			case (!stops || !isChild) && f.repeats(d, u):
				f.define(f.names.key(d.Symbol))
			}
		}
	}
	for _, column := range f.names.outputs[s] {
		if n := f.Graph.Node(column.Node); stops && n.ID != s.Node && !n.Kind.IsTest() {
			f.obstruct(f.starOver(n, s), "a star passes the column on, so %s cannot keep the old name; list the columns here", n.Name)
		} else if strings.EqualFold(column.Name, f.old) {
			f.take(column)
		}
	}
}

// spelt gives a use's name with any quotes that it has.
func (f *follower) spelt(u use) string {
	if _, literal := f.nameAt(u.Place); literal {
		return f.written(f.spanOf(u.Place))
	}
	return u.Name
}

var dottedName = regexp.MustCompile("^[\\pL\\pN_.\"`]+$")

// repeats reports whether a definition is just a use under its own name, as in t.fee AS fee.
func (f *follower) repeats(d *lineage.NameDefinition, u use) bool {
	return d.Naming == lineage.Written && d.Body.EndLine == u.Place.EndLine && d.Body.EndColumn == u.Place.EndColumn &&
		dottedName.MatchString(f.written(f.spanOf(d.Body)))
}

func (r *renaming) replaceAt(place lineage.Place) {
	if word, found := r.nameAt(place); found {
		r.replace(word)
	} else {
		r.printed[place.Path] = append(r.printed[place.Path], place)
	}
}

func (f *follower) alias(d *lineage.NameDefinition, name string) {
	body := f.spanOf(d.Body)
	f.edits[span{body.path, body.end, body.end}] = " as " + name
	if template.HasTags(f.written(body)) {
		f.printed[body.path] = append(f.printed[body.path], d.Body)
	}
}

// noteSharedUses finds the names that stand for something else too, which keeps its name.
func (f *follower) noteSharedUses() {
	for _, u := range f.uses {
		if _, literal := f.nameAt(u.Place); !literal {
			continue
		}
		for _, other := range f.names.usesIn(u.Place.Path, f.old) {
			switch {
			case other.Place != u.Place:
			case other.Guess:
				f.obstruct(u.Place, "this name may mean another table's column; put its table before it")
			case slices.ContainsFunc(other.Symbols, func(s lineage.Symbol) bool { return !f.renamed[f.names.key(s)] }):
				f.obstruct(u.Place, "this name also stands for a column that keeps its name, as it does under USING")
			}
		}
	}
}

// noteUnseenReaders finds the children that may use or pass on a node's column where no SQL shows it.
func (r *renaming) noteUnseenReaders(n *lineage.Node) {
	for _, child := range r.Graph.Children(n.ID) {
		c := child.Column(r.old)
		if !child.Open || c == nil || r.nodes[child.ID] || r.names.namers[r.names.column(child.ID, c.Name)] != nil {
			continue
		}
		for _, u := range r.names.uses[r.names.column(child.ID, c.Name)] {
			r.obstruct(u.Place, "this may be the same column, passed on by %s, whose columns are not all known", child.Name)
		}
	}
}

// noteWildcards finds the uses of the column in a table such as events_*, which pairs its shards' columns by name.
func (r *renaming) noteWildcards(n *lineage.Node) {
	for _, wildcard := range r.Graph.Nodes {
		prefix, isWildcard := strings.CutSuffix(strings.ToLower(wildcard.Relation), "*")
		if !isWildcard || !strings.HasPrefix(strings.ToLower(n.Relation), prefix) {
			continue
		}
		for _, u := range r.names.uses[r.names.column(wildcard.ID, r.old)] {
			r.obstruct(u.Place, "%s takes this column from %s and from its other shards, by its name", wildcard.Name, n.Name)
		}
	}
}
