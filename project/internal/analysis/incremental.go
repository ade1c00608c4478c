package analysis

import (
	"slices"

	"headwater/lineage"
	"headwater/resolve"
	"headwater/template/dbt"
)

// addIncrementalBuild adds what the model reads, and is filled from, once its table exists. Its columns stay those of the full build.
func (a *analysis) addIncrementalBuild(full *build) {
	run, first := dbt.Run{Incremental: true}, full.incremental
	if first == nil {
		first = a.render(run)
	}
	if first.Err == nil && full.printsAs(first) && full.runsAs(first) && len(first.Doubts) == len(full.Doubts) && len(first.Guesses) == len(full.Guesses) {
		return
	}
	next, verdict := a.trustedBuild(first, run)
	a.adopt(next, verdict)
	if !next.failed() {
		full.result = full.result.Absorb(next.result)
	}
}

// thenIncremental gives what binds the incremental branch as a variant of a full build, or nil. That spares binding all that the two share.
func (a *analysis) thenIncremental(full *build) func(*resolve.Result, resolve.Variant) {
	if !full.Incremental || full.run.Incremental || len(a.outcomes) > 0 || !full.standsAlone() {
		return nil
	}
	return func(result *resolve.Result, variant resolve.Variant) {
		readsItself := slices.ContainsFunc(result.Parents, func(p resolve.Parent) bool { return p.Node == a.node.ID })
		if result.Status != lineage.OK || readsItself || a.mayReadScratch(full, result) {
			return
		}
		// By now the model's own table is what the full build has made.
		a.table = result.Table
		next := a.render(dbt.Run{Incremental: true})
		if full.incremental = next; next.standsAlone() && next.Text != full.Text && len(next.References) <= len(next.Printed.Referenced()) {
			text := a.textOf(next)
			if bound := variant(text, a.finder(text, &next.Printed)); bound != nil && !a.mayReadScratch(next, bound) {
				next.result = bound
			}
		}
	}
}

// standsAlone reports whether a build's lineage is that of its text, with no other outcome to compare it with and no statement to follow.
func (b *build) standsAlone() bool {
	return b.Err == nil && len(b.Doubts)+len(b.Guesses)+len(b.Placeholders)+len(b.Queries) == 0
}
