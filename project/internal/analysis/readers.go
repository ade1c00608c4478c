package analysis

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"slices"
	"strconv"
	"strings"

	"headwater/lineage"
	"headwater/lineage/suggest"
	"headwater/project/internal/manifest"
	"headwater/resolve"
	"headwater/resolve/sqlname"
	"headwater/template"
	"headwater/template/dbt"
)

// reader is something other than a node's query that names columns: a hook, a setting, a test's argument.
type reader struct {
	// what names it at the start of a sentence, and of is the node whose columns it names, if there is just one.
	what, of string
	// blamed is the node that its faults are put on, where that is not the one being analysed.
	blamed string
	// doubt, if set, says why dbt may get past its faults, which are then warnings.
	doubt string
}

// fault notes an error for a check to report.
func (a *analysis) fault(r reader, d lineage.Diagnostic) {
	if d.Node = cmp.Or(r.blamed, a.node.ID); d.Line == 0 {
		d.Place = a.node.Place
	}
	if a.node.Tentative {
		r.doubt = "a node that may be disabled has a fault"
	}
	if d.Severity = lineage.Error; r.doubt != "" {
		d.Severity, d.Cause = lineage.Warning, r.doubt
	}
	if r.blamed != "" && r.of != "" && a.tableOf(r.blamed).Kept {
		d.AllowForKept()
	}
	a.faults = append(a.faults, d)
}

// reword says of one of the binder's errors whose it is.
func (r reader) reword(d lineage.Diagnostic) lineage.Diagnostic {
	switch name := strconv.Quote(d.Subject); {
	case d.Code != lineage.CodeUnknownColumn || !strings.Contains(d.Message, name):
		d.Message = "in " + r.what + ", " + d.Message
	case r.of != "":
		d.Message = fmt.Sprintf("%s names the column %s, which %s does not have", r.what, name, r.of)
	default:
		d.Message = fmt.Sprintf("%s names the column %s, which is not there", r.what, name)
	}
	return d
}

// errorsIn gives those of the binder's errors that have one of some codes, or with none any but of syntax.
func errorsIn(diagnostics []lineage.Diagnostic, codes ...lineage.Code) (found []lineage.Diagnostic) {
	for _, d := range diagnostics {
		isWanted := slices.Contains(codes, d.Code) || codes == nil && d.Code != lineage.CodeSyntax && d.Code != lineage.CodeLimit
		if d.Severity == lineage.Error && isWanted {
			found = append(found, d)
		}
	}
	return found
}

// noteReads records the columns of the project's nodes that a reader needs.
func (a *analysis) noteReads(reads []lineage.Read) {
	var ofParents, others []lineage.Read
	for _, read := range reads {
		if read.Place.Line == 0 {
			read.Place = a.node.Place
		}
		switch {
		case read.Guess:
		case read.Node != a.node.ID && slices.Contains(a.out.DependsOn, read.Node):
			ofParents = append(ofParents, read)
		default:
			others = append(others, read)
		}
	}
	if ofParents != nil {
		a.out.Reads = lineage.MergeReads(a.out.Reads, lineage.SortReads(ofParents))
	}
	for i := 0; a.project.Detail && i < len(ofParents); i++ {
		column := lineage.ColumnID{Node: ofParents[i].Node, Column: ofParents[i].Column}
		a.out.Prerequisites = append(slices.Clip(a.out.Prerequisites), lineage.Prerequisite{ColumnID: column})
	}
	if others != nil {
		a.out.Needs = lineage.SortReads(append(a.out.Needs, others...))
	}
}

// noteUses records where a reader names the nodes and their columns.
func (a *analysis) noteUses(names *lineage.Names) {
	if names == nil {
		return
	}
	byPath := map[string]*lineage.Names{}
	for _, use := range names.Uses {
		if use.Place.Line > 0 && !slices.ContainsFunc(use.Symbols, func(s lineage.Symbol) bool { return s.Node == "" }) {
			path := use.Place.Path
			byPath[path] = cmp.Or(byPath[path], &lineage.Names{})
			byPath[path].Uses = append(byPath[path].Uses, use)
		}
	}
	for path, found := range byPath {
		if a.out.AsideNames == nil {
			a.out.AsideNames = map[string]*lineage.Names{}
		}
		a.out.AsideNames[path] = lineage.MergeNames(a.out.AsideNames[path], found)
	}
}

// noteUse is noteUses for a name that no SQL holds.
func (a *analysis) noteUse(at manifest.Piece, node, column string) {
	if a.project.options.Names {
		symbol := lineage.Symbol{Kind: lineage.ColumnSymbol, Node: node, Name: column}
		use := lineage.NameUse{Place: at.Whole(), Name: at.Text, Referents: lineage.Referents{Symbols: []lineage.Symbol{symbol}}}
		a.noteUses(&lineage.Names{Uses: []lineage.NameUse{use}})
	}
}

// readColumn reads a name that dbt looks for among a table's, in any letter case, without the warehouse.
func (a *analysis) readColumn(r reader, table *resolve.Table, name manifest.Piece) {
	spelt := name.Text
	if c := table.Column(sqlname.AnyCase(name.Text)); c != nil {
		spelt = c.Name
	} else if !table.Open {
		a.lackOf(r, table, name.Text, name.Whole())
		return
	}
	a.noteReads([]lineage.Read{{Node: table.Node, Column: spelt, Place: name.Whole()}})
	a.noteUse(name, table.Node, spelt)
}

// lackOf reports that a table has no column of a name.
func (a *analysis) lackOf(r reader, table *resolve.Table, name string, place lineage.Place) {
	d := lineage.Diagnostic{Code: lineage.CodeUnknownColumn, Subject: name, Place: place, Message: strconv.Quote(name)}
	names := make([]string, len(table.Columns))
	for i, c := range table.Columns {
		names[i] = c.Name
	}
	if near := suggest.Nearest(name, names, 1); near != nil {
		d.Hint = "did you mean " + near[0] + "?"
	}
	a.fault(r, r.reword(d))
}

// readExpressions binds a piece that is a list of expressions over a table, each perhaps with a direction.
// One that cannot be parsed is passed over, as settings take clauses of many kinds.
func (a *analysis) readExpressions(r reader, table *resolve.Table, p manifest.Piece) {
	if p.Uncertain || strings.TrimSpace(p.Text) == "" || template.HasTags(p.Text) || dbt.IsBareCall(p.Text) {
		return
	}
	// Most are a column's bare name.
	if name, isName := manifest.ColumnName(p.Text); isName && name == p.Text {
		if c := table.Column(sqlname.New(name, false, a.project.Dialect)); c != nil {
			a.noteHeeded(r, []lineage.Read{{Node: table.Node, Column: c.Name, Place: p.Whole()}})
			a.noteUse(p, table.Node, c.Name)
			return
		}
	}
	c := a.compose()
	c.say("select 1 from ", c.relation(table), " order by ")
	c.put(p)
	a.readOver(r, c.bind(), func(name string) bool { return !strings.Contains(name, ".") && !strings.Contains(p.Text, name+".") })
}

// readOver takes in a query that was composed around a piece. IsColumn tells a name that
// must be a column from one that may be an alias in the SQL that dbt puts the piece in.
func (a *analysis) readOver(r reader, result *resolve.Result, isColumn func(name string) bool) {
	if len(result.Parents) > 1 {
		r.of = ""
	}
	for _, d := range errorsIn(result.Diagnostics, lineage.CodeUnknownColumn) {
		if isColumn(d.Subject) {
			a.fault(r, r.reword(d))
		}
	}
	a.noteHeeded(r, result.Reads)
	a.noteUses(result.Names)
}

// noteHeeded is noteReads, unless dbt may pass the reader over.
func (a *analysis) noteHeeded(r reader, reads []lineage.Read) {
	if r.doubt == "" {
		a.noteReads(reads)
	}
}

// labelOf gives another node's name.
func (a *analysis) labelOf(id string) string {
	if id == a.node.ID {
		return a.node.Label()
	}
	return ask(a, func(v *view) string {
		if n := v.node(id); n != nil {
			return n.Label()
		}
		return id
	}, equal)
}

// addAside makes a text a part of what a comparison looks at. Its layout does not count.
func (a *analysis) addAside(name, column, text string) {
	if !a.project.options.Digests {
		return
	}
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(strings.Join(strings.Fields(text), " ")))
	if at := slices.IndexFunc(a.out.Asides, func(other lineage.Aside) bool { return other.Name == name && other.Column == column }); at >= 0 {
		a.out.Asides[at].Digest = lineage.Mix(a.out.Asides[at].Digest, hash.Sum64())
	} else {
		a.out.Asides = append(a.out.Asides, lineage.Aside{Name: name, Column: column, Digest: hash.Sum64()})
	}
}

// addRendered is addAside for SQL that a template made. An unknown in it counts by its cause.
func (a *analysis) addRendered(name string, r *dbt.Rendering, sql string) {
	if a.project.options.Digests {
		a.addAside(name, "", template.Str(template.ReplaceMarkers(sql, func(cause int) template.Value {
			if cause < len(r.Causes) {
				return r.Causes[cause].Message
			}
			return ""
		})))
	}
}

// meaningOf spells what a query means, whatever its layout and its aliases.
func meaningOf(d *lineage.Derivation) string {
	digest := d.RowsDigest.Then(d.StarsDigest)
	for _, c := range d.Columns {
		digest = digest.Then(c.Digest)
	}
	return strconv.FormatUint(digest.Local, 16)
}

// reportUndefined reports the macros that a template called and that dbt lacks too.
func (a *analysis) reportUndefined(r reader, rendered Rendered) {
	for _, call := range rendered.Undefined {
		a.fault(r, lineage.Diagnostic{
			Code: lineage.CodeUnknownMacro, Subject: call.Name, Place: rendered.Locate(call.Range), Message: call.Name + " is not defined",
			Hint: "define it under the project's macro paths, or install its package",
		})
	}
}

// failedToRender reports an error in rendering a hook or a test. These reach for more of dbt than
// models do, so it is certain only if the template raised it, or a macro was given the wrong arguments.
func (a *analysis) failedToRender(r reader, err error, locate func(template.Range) lineage.Place) {
	if !dbt.Raised(err) && !strings.Contains(err.Error(), "has no argument named") {
		r.doubt = "a hook or a test cannot be rendered here, so what it reads is not known"
	}
	if r.doubt == "" || a.node.Resource == nil || !a.node.Resource.Installed {
		a.fault(r, r.reword(manifest.TemplateFailure(err, locate)))
	}
}

// doubtful is why a fault is a warning in SQL that may not be what dbt would run.
const doubtful = "a hook or a query that rests on something unknown has a fault"

// isSure reports whether dbt would render the same, but for what the placeholders stand for.
func isSure(r *dbt.Rendering) bool { return len(r.Doubts) == 0 && len(r.Guesses) == 0 }
