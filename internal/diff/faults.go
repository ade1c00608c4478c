package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"headwater/internal/check"
	"headwater/lineage"
)

// fault tells a diagnostic from others, however the text around it moves.
type fault struct {
	code           lineage.Code
	owner, subject string
}

func (s *side) faultOf(d lineage.Diagnostic) fault {
	f := fault{d.Code, d.Node, strings.ToLower(d.Subject)}
	// A bare query's id is only its place among those of its file.
	if n := s.Node(d.Node); n == nil || n.Kind == lineage.Query {
		f.owner = d.Path
		if f.subject == "" {
			f.subject = d.Message
		}
	}
	return f
}

// baseFaults holds those of the base, and notes which the head has too.
type baseFaults struct {
	severities map[fault]lineage.Severity
	kept       map[fault]bool
	// fanOuts lists each node's. Their subjects are aliases, which may be renamed.
	fanOuts map[string][]fault
}

func (c *comparison) checkBase(config check.Config) *baseFaults {
	l := &baseFaults{map[fault]lineage.Severity{}, map[fault]bool{}, map[string][]fault{}}
	for _, d := range check.Run(c.base.Graph, config) {
		f := c.base.faultOf(d)
		if l.severities[f] != lineage.Error {
			l.severities[f] = d.Severity
		}
		if d.Code == lineage.CodeFanOut {
			l.fanOuts[f.owner] = append(l.fanOuts[f.owner], f)
		}
	}
	return l
}

// has reports whether the base has a fault, and as gravely. It is to be asked once all exact matches are kept.
func (l *baseFaults) has(f fault, severity lineage.Severity) bool {
	if _, exact := l.severities[f]; !exact && f.code == lineage.CodeFanOut {
		if at := slices.IndexFunc(l.fanOuts[f.owner], func(earlier fault) bool { return !l.kept[earlier] }); at >= 0 {
			renamed := l.fanOuts[f.owner][at]
			l.fanOuts[f.owner] = slices.Delete(l.fanOuts[f.owner], at, at+1)
			l.kept[renamed], l.severities[f], l.kept[f] = true, l.severities[renamed], true
		}
	}
	return l.severities[f] == lineage.Error || l.severities[f] == severity
}

// sortFaults checks both sides, and tells the head's own diagnostics from those that the base has too.
func (c *comparison) sortFaults(report *Report, config check.Config) {
	earlier := c.checkBase(config)
	diagnostics := slices.Concat(c.head.Diagnostics, c.lostColumns(), c.strayedNames(), c.strandedTables(), c.wideRows())
	head := check.Series{IsNew: func(d lineage.Diagnostic) bool {
		_, isOld := earlier.severities[c.head.faultOf(d)]
		return !isOld
	}}
	diagnostics = head.Run(c.head.WithDiagnostics(diagnostics), config)
	faults := make([]fault, len(diagnostics))
	for i, d := range diagnostics {
		faults[i] = c.head.faultOf(d)
		if was := c.before[faults[i].owner]; was != nil {
			faults[i].owner = was.ID
		}
		earlier.kept[faults[i]] = true
	}
	suspects := findSuspects(c.head, c.base.ChangedPackages)
	for i, d := range diagnostics {
		switch {
		case !earlier.has(faults[i], d.Severity):
			d = c.withRename(d)
		case suspects.mayHaveCaused(d):
			d = suspects.blame(d)
		default:
			report.Existing = append(report.Existing, d)
			continue
		}
		report.Introduced = append(report.Introduced, d)
		c.broken[d.Node] = c.broken[d.Node] || d.Severity == lineage.Error
	}
	for f, severity := range earlier.severities {
		if severity == lineage.Error && !earlier.kept[f] {
			report.Fixed++
		}
	}
}

// withRename replaces a guess at what an unknown column meant, where a parent is known to have renamed it.
func (c *comparison) withRename(d lineage.Diagnostic) lineage.Diagnostic {
	n := c.head.Node(d.Node)
	if d.Code != lineage.CodeUnknownColumn || n == nil {
		return d
	}
	for _, id := range append(slices.Clone(n.Parents()), n.ID) {
		parent, was := c.head.Node(id), c.before[id]
		if was == nil || !isOwn(was, d.Subject) || isOwn(parent, d.Subject) {
			continue
		}
		d.Hint = strings.TrimSpace(fmt.Sprintf("%s this change removes it from %s", d.Hint, parent.Name))
		if change := c.head.outside.changes[id]; change != nil {
			if at := slices.IndexFunc(change.Renamed, func(r Rename) bool { return strings.EqualFold(r.From, d.Subject) }); at >= 0 {
				d.Hint = fmt.Sprintf("this change renames it to %q in %s", change.Renamed[at].To, parent.Name)
			}
		}
		before, after := ownColumns(was), ownColumns(parent)
		for i, at := range pairColumns(before, after).earlier {
			if at >= 0 && strings.EqualFold(before[at].Name, d.Subject) {
				d.Hint = fmt.Sprintf("this change renames it to %q in %s", after[i].Name, parent.Name)
			}
		}
		break
	}
	return d
}

// lostColumns finds the reads of columns that an open node used to have. A scan takes them to come through its star.
func (c *comparison) lostColumns() []lineage.Diagnostic {
	var found []lineage.Diagnostic
	for _, n := range c.head.Nodes {
		owner, reads := n.ID, n.Reads
		if test := genericTest(n); test != nil {
			owner, reads = test.Target, slices.Clip(reads)
			for _, tested := range test.Columns {
				reads = append(reads, lineage.Read{Node: tested.Node, Column: tested.Name, Place: tested.Place})
			}
		}
		for i, read := range slices.Concat(n.Needs, reads) {
			if d, lost := c.lostColumn(read); lost && (read.Node != n.ID || i < len(n.Needs)) {
				d.Node = owner
				found = append(found, d)
			}
		}
	}
	return found
}

func (c *comparison) lostColumn(read lineage.Read) (d lineage.Diagnostic, lost bool) {
	parent, was := c.head.Node(read.Node), c.before[read.Node]
	if was == nil || parent == nil || !parent.Open || read.Positional || !hasSQL(parent) && parent.SameAs == "" {
		return d, false
	}
	now := c.head.has(parent, read.Column)
	if now > probablyAbsent || !c.base.lists(was, read.Column) {
		return d, false
	}
	d = lineage.Diagnostic{
		Severity: lineage.Error, Code: lineage.CodeUnknownColumn, Subject: read.Column, Place: read.Place,
		Message: fmt.Sprintf("%s no longer has the column %q", parent.Name, read.Column),
	}
	if now == probablyAbsent || read.Guess {
		d.Severity, d.Message = lineage.Warning, fmt.Sprintf("%s may no longer have the column %q", parent.Name, read.Column)
	}
	return d, true
}

// strandedTables finds what reads by name a table that the base built and the head does not.
func (c *comparison) strandedTables() []lineage.Diagnostic {
	var found []lineage.Diagnostic
	for _, table := range c.head.Nodes {
		was := c.before[table.ID]
		if was == nil || table.SameAs != "" || was.Relation != table.Relation {
			continue
		}
		builder := c.base.Node(was.SameAs)
		if was.Resource == nil && isDefined(was) && !isDefined(table) {
			builder = was
		}
		if builder == nil || builder.Kind == lineage.Source {
			continue
		}
		for _, child := range c.head.Children(table.ID) {
			place := cmp.Or(child.Mentions[table.ID].Place, child.Place())
			found = append(found, lineage.Diagnostic{
				Severity: lineage.Warning, Code: check.CodeStrandedTable, Node: child.ID, Subject: table.Name, Place: place,
				Message: fmt.Sprintf("this reads %s, which %s no longer builds", table.Name, cmp.Or(builder.Path, builder.ID)),
			})
		}
	}
	return found
}
