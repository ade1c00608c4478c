package diff

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"headwater/internal/check"
	"headwater/internal/rollout"
	"headwater/lineage"
	"headwater/project"
	"headwater/template"
)

const (
	// mostTargets bounds the other targets that are scanned. What runs on none of those is reported as unsure.
	mostTargets = 6
	// anyOtherTarget is the name tried for the branches that no named target takes.
	anyOtherTarget = "(any other)"
)

// ScanTargets adds to both sides their scans under the project's other targets, if those can differ.
func ScanTargets(ctx context.Context, base, head *Scan) error {
	if base.Snapshot == nil || head.Snapshot == nil || head.Project == "" {
		return nil
	}
	names := otherTargets(base, head)
	if len(names) == 0 {
		return nil
	}
	mayDiffer := hiddenDifferences(*base, *head)
	for _, name := range names {
		other, err := project.Versions{Base: base.Snapshot, Head: head.Snapshot}.OnTarget(ctx, name, mayDiffer)
		if err != nil {
			return err
		}
		base.Targets = append(base.Targets, Scan{Graph: other.Base.Graph, Snapshot: other.Base, Disk: base.Disk, target: name})
		head.Targets = append(head.Targets, Scan{Graph: other.Head.Graph, Snapshot: other.Head, Disk: head.Disk, target: name})
	}
	return nil
}

// hiddenDifferences tells the nodes that may differ in what only another target's analysis shows:
// through a macro, a variable or a field of graph that a branch reads, or in the rows of a seed.
func hiddenDifferences(base, head Scan) func(*lineage.Node) bool {
	c := &comparison{base: newSide(base), head: newSide(head), editedSeeds: map[string]bool{}}
	leading := c.head.defined.leadingTo(append(slices.Collect(maps.Keys(c.editedNames())), "graph")...)
	byPath := map[string]bool{}
	return func(n *lineage.Node) bool {
		if n.Kind == lineage.Seed && c.isSeedEdited(n, n) {
			return true
		}
		if _, known := byPath[n.Path]; !known && hasSQLFile(n) {
			byPath[n.Path] = mentionsAny(head.Files[n.Path], leading)
		}
		return byPath[n.Path] || n.Resource != nil && aroundAny(n, leading) != ""
	}
}

// otherTargets names those that the project's conditions name, and those of its profile.
func otherTargets(base, head *Scan) []string {
	if maps.Equal(base.Files, head.Files) && len(base.Snapshot.Analysed) == 0 {
		return nil
	}
	named, asked := map[string]bool{}, false
	for _, scan := range []*Scan{base, head} {
		for file, text := range scan.Files {
			if !scan.InPackages(file) && (scan == head || text != head.Files[file]) {
				asked = addTargetNames(named, text) || asked
			}
		}
	}
	if !asked {
		return nil
	}
	current, inProfile := head.Snapshot.Targets()
	names := slices.Sorted(maps.Keys(named))
	isUnnamed := func(name string) bool { return name != "" && !named[name] }
	if len(names) > 0 && !isUnnamed(current) && !slices.ContainsFunc(inProfile, isUnnamed) {
		names = append(names, anyOtherTarget)
	}
	names = append(names, slices.DeleteFunc(slices.Clone(inProfile), func(name string) bool { return named[name] })...)
	names = slices.DeleteFunc(names, func(name string) bool { return name == current })
	// Production matters most, if some have to be left out.
	slices.SortStableFunc(names, func(a, b string) int { return strings.Count(b, "prod") - strings.Count(a, "prod") })
	return names[:min(len(names), mostTargets)]
}

// addTargetNames adds the strings that a template compares with target.name. It reports whether the template asks anything of target.
func addTargetNames(names map[string]bool, source string) (asks bool) {
	if !strings.Contains(source, "target") {
		return false
	}
	for _, piece := range template.Outline(source) {
		words := piece.Words
		for i, word := range words {
			if word[0] == '\'' {
				asks = addTargetNames(names, word[1:len(word)-1]) || asks
			}
			if word != "target" || i+2 >= len(words) || words[i+1] != "." && words[i+1] != "[" {
				continue
			}
			if asks = true; slices.Contains([]string{"name", "target_name", "'name'", "'target_name'"}, words[i+2]) {
				addCompared(names, words[:i], words[i+3:])
			}
		}
	}
	return asks
}

// addCompared adds the strings of the comparison that some words stand around.
func addCompared(names map[string]bool, before, after []string) {
	add := func(word string) {
		if len(word) > len("''") && word[0] == '\'' {
			names[word[1:len(word)-1]] = true
		}
	}
	if n := len(before); n >= 2 && slices.Contains([]string{"==", "!=", "in"}, before[n-1]) {
		add(before[n-2])
	}
	compared := false
	for _, word := range after {
		if slices.Contains([]string{"and", "or", "else", "if", "~", "=", "+"}, word) || word == ")" && compared {
			return
		}
		if compared = compared || slices.Contains([]string{"==", "!=", "in", "startswith", "endswith"}, word); compared {
			add(word)
		}
	}
}

// addOtherTargets adds what the change does only on the other targets.
func (r *Report) addOtherTargets(base, head Scan, config check.Config) {
	changes, reached := map[string]*Change{}, map[string]bool{}
	for _, change := range r.Changes {
		changes[change.Node.ID] = change
	}
	for _, impact := range r.Reached {
		reached[impact.Node.ID] = true
	}
	type knownFault struct {
		code              lineage.Code
		node, path, about string
	}
	keyOf := func(d lineage.Diagnostic) knownFault {
		return knownFault{d.Code, d.Node, d.Path, cmp.Or(d.Subject, d.Message)}
	}
	faults := map[knownFault]lineage.Severity{}
	for _, d := range slices.Concat(r.Existing, r.Introduced) {
		faults[keyOf(d)] = d.Severity
	}
	for i, later := range head.Targets {
		other := compare(base.Targets[i], later, config)
		for _, change := range other.Changes {
			if known := changes[change.Node.ID]; known == nil {
				change.Target, changes[change.Node.ID] = later.target, change
				r.Changes = append(r.Changes, change)
			}
		}
		for _, impact := range other.Reached {
			if !reached[impact.Node.ID] {
				impact.Target, reached[impact.Node.ID] = later.target, true
				r.Reached = append(r.Reached, impact)
			}
		}
		for _, d := range other.Introduced {
			// Production is where a deployment's warnings matter.
			if d.Severity != lineage.Error && !slices.Contains(rollout.Codes, d.Code) {
				continue
			}
			if later.target == anyOtherTarget {
				// Nothing says that there is one.
				d.Severity = lineage.Warning
			}
			if known := faults[keyOf(d)]; known != lineage.Error && known != d.Severity {
				faults[keyOf(d)], d.Message = d.Severity, d.Message+", on "+TargetPhrase(later.target)
				r.Introduced = append(r.Introduced, d)
			}
		}
	}
}

// TargetPhrase names a change's Target in a sentence.
func TargetPhrase(target string) string {
	if target == anyOtherTarget {
		return "a target that no condition names"
	}
	return "the target " + target
}
