package analysis

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"headwater/lineage"
	"headwater/lineage/mask"
	"headwater/project/internal/manifest"
	"headwater/resolve"
	"headwater/template"
	"headwater/template/dbt"
)

// hooks is the work on those of one node.
type hooks struct {
	statements
	// texts are their templates, and those of their statements that alter something.
	texts []string
	// rendered holds all the SQL that they have come to so far.
	rendered []string
	// writes are those to the node's own table that last, and unsure says why there may be others.
	writes []ownWrite
	unsure *template.Cause
	// reshapes says that the table ends up with other columns than its query's.
	reshapes bool
}

var (
	hookCause = template.Cause{
		Code: string(lineage.CodeDynamicSQL), Message: "a hook adds, drops or renames a column", Hint: "make that change in the model's SQL",
	}
	unreadCause = template.Cause{
		Code: string(lineage.CodeDynamicSQL), Message: "a hook writes to this table, and cannot be analysed in full", Hint: "make that change in the model's SQL",
	}
	alteration   = regexp.MustCompile(`(?i)(?:^|[;\n])\s*alter\s`)
	columnClause = regexp.MustCompile(`\b(add|drop|rename)\s+column\b`)
)

func changesColumnList(hook string) bool {
	hook = strings.ToLower(hook)
	return strings.Contains(hook, "column") && columnClause.MatchString(hook)
}

// readHooks renders and binds the node's hooks, and adds what they write to its lineage.
func (a *analysis) readHooks() {
	all := a.node.Hooks()
	if len(all) == 0 || a.node.Materialized() == "ephemeral" {
		return
	}
	h := &hooks{statements: statements{analysis: a}}
	for _, hook := range all {
		h.texts = append(h.texts, hook.Text())
		h.read(hook)
	}
	a.forgetAlteredTypes(h.texts)
	if h.reshapes || slices.ContainsFunc(h.texts, changesColumnList) {
		a.distrust(hookCause)
	}
	if a.out.Status == lineage.Failed {
		return
	}
	for _, w := range h.writes {
		a.addWrite(w, lineage.ViaHook)
	}
	// A package's own bookkeeping, in a table with no parents, hides none of the project's lineage.
	if h.unsure != nil && (!a.node.Resource.Installed || len(a.node.Parents) > 0) {
		a.qualify(*h.unsure)
	}
}

// read takes in each way in which a hook comes out: with and without the node's table there, and either way on an unknown.
func (h *hooks) read(hook manifest.Hook) {
	var piece *manifest.Piece
	locate := func(at template.Range) lineage.Place {
		if piece == nil {
			piece = new(h.node.PieceOf(hook.Key, hook.SQL))
		}
		return piece.Locate(at.Start, at.End)
	}
	r := reader{what: "a " + hook.Key}
	if h.node.ID == "" {
		r.what = hook.Key
	}
	if _, uncertain := hook.SQL.(dbt.Uncertain); uncertain {
		r.doubt = doubtful
	}
	run := dbt.Run{Manifest: warehouse{h.analysis}, Warehouse: warehouse{h.analysis}}
	for {
		usual, err := h.env.ExecuteHook(hook.Text(), &h.node.Node, run)
		if err != nil {
			h.fault(r, manifest.TemplateFailure(hidden(err, hook), locate))
			return
		}
		h.readOutcomes(r, hook, run, Rendered{usual, locate})
		if run.Incremental || !usual.Incremental {
			return
		}
		run.Incremental = true
	}
}

// hiddenHook is shown for any part of a hook that holds a value from the environment.
const hiddenHook = "${hook}"

// hidden keeps an error from quoting a hook that holds a value from the environment.
func hidden(err error, hook manifest.Hook) error {
	if dbt.HoldsPrivate(hook.SQL) {
		return errors.New("a " + hook.Key + " cannot be rendered")
	}
	return err
}

// readOutcomes takes in a hook's usual rendering, and the one in which every unknown condition holds.
func (h *hooks) readOutcomes(r reader, hook manifest.Hook, run dbt.Run, usual Rendered) {
	for i := 0; i < len(usual.Undefined) && dbt.HoldsPrivate(hook.SQL); i++ {
		usual.Undefined[i].Name = "a macro in " + hiddenHook
	}
	h.reportUndefined(r, usual)
	if usual.Err != nil && isSure(usual.Rendering) && usual.Undefined == nil && h.node.ID != "" {
		h.failedToRender(r, hidden(usual.Err, hook), usual.Locate)
	}
	if isSure(usual.Rendering) {
		h.reportAll(r, h.take(hook, usual, !run.Incremental))
		return
	}
	found, both := h.take(hook, usual, !run.Incremental), []stepFault(nil)
	if usual.Decisions > 0 {
		run.Assume = slices.Repeat([]bool{true}, usual.Decisions)
		other, _ := h.env.ExecuteHook(hook.Text(), &h.node.Node, run)
		more := h.take(hook, Rendered{other, usual.Locate}, false)
		// With one condition, a fault of both outcomes holds however that comes out.
		if usual.Conditional && usual.Decisions == 1 && other.Decisions == 1 && len(usual.Guesses)+len(other.Guesses) == 0 {
			both = slices.DeleteFunc(slices.Clone(found), func(f stepFault) bool { return !slices.Contains(more, f) })
		}
		found = append(found, more...)
	}
	for _, f := range found {
		f.unsure = f.unsure || !slices.Contains(both, f)
		h.reportAll(r, []stepFault{f})
	}
}

// take binds what one rendering of a hook runs, and gives the faults.
func (h *hooks) take(hook manifest.Hook, rendered Rendered, firstBuild bool) (faults []stepFault) {
	for _, reference := range rendered.References {
		// A node's references were resolved when it was loaded.
		if h.node.ID == "" && h.resolve(reference) == nil {
			d := h.project.Manifest.Unresolved(h.node, reference)
			d.Place = rendered.Locate(reference.Range)
			faults = append(faults, stepFault{Diagnostic: d, worded: true})
		}
	}
	var ran []executed
	for _, q := range rendered.Queries {
		ran = append(ran, h.queryOf(rendered, q, hook.Text()))
	}
	if rendered.Err == nil && strings.TrimSpace(rendered.Text) != "" {
		ran = append(ran, executed{Text: rendered.SQL(h.node.Place.Path)})
	}
	// What a pre-hook writes is lost, unless the table is kept.
	lasts := hook.Key == "post-hook" || hook.Key == "pre-hook" && (h.node.Materialized() == "incremental" || h.node.Kind == lineage.Snapshot)
	for _, x := range ran {
		if dbt.HoldsPrivate(hook.SQL) {
			x.Masks = mask.List{{End: len(x.SQL), Label: hiddenHook}}
		}
		if strings.Contains(strings.ToLower(x.SQL), "alter") && alteration.MatchString(x.SQL) {
			h.texts = append(h.texts, x.SQL)
		}
		h.addRendered(hook.Key, rendered.Rendering, x.SQL)
		h.rendered = append(h.rendered, x.SQL)
		outcome := h.bind(x, &rendered.Printed)
		if hook.Key == "pre-hook" && firstBuild && isSure(rendered.Rendering) {
			h.warnOfOwnTable("a pre-hook", outcome.parents)
		}
		if outcome.onView != nil && hook.Key == "post-hook" && h.isStillView() {
			faults = append(faults, outcome.onView...)
		}
		faults = append(faults, h.unbalanced(x)...)
		if faults = append(faults, outcome.faults...); !lasts {
			continue
		}
		h.reshapes = h.reshapes || outcome.reshapes && hook.Key == "post-hook"
		for _, w := range outcome.writes {
			// Where the hook rests on an unknown, a table outside the project may be one that it stages unseen.
			if len(rendered.Doubts) == 0 || !slices.ContainsFunc(w.parents, func(p resolve.Parent) bool { return p.Name != "" }) {
				h.writes = append(h.writes, w)
			}
		}
		if outcome.unread {
			h.unsure = &unreadCause
		} else if len(rendered.Doubts) > 0 && slices.ContainsFunc(outcome.writes, ownWrite.hasEdges) {
			h.unsure = &rendered.Causes[rendered.Doubts[0].Cause]
		}
	}
	return faults
}

// analyseOperations reads the hooks of the project's runs, once every node is done. An earlier result may still hold.
func (r *Results) analyseOperations(earlier *Results, changes *dbt.Changes) {
	n := r.Manifest.Operations
	if n == nil {
		return
	}
	v := &view{Results: r, pending: r.plan(), self: n}
	if earlier != nil && earlier.operations != nil && earlier.operations.node == n && earlier.operations.holds(v, changes) {
		r.operations = earlier.operations
		return
	}
	r.operations = analyse(v, func(a *analysis) {
		defer manifest.OnPanic(n.Place, func(d lineage.Diagnostic) { a.fault(reader{}, d) })
		a.readHooks()
	})
}
