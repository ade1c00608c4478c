package analysis

import (
	"slices"

	"headwater/lineage"
	"headwater/project/internal/manifest"
	"headwater/resolve"
	"headwater/template"
	"headwater/template/dbt"
)

// analysis is the work on one node.
type analysis struct {
	*result
	// project is read through ask.
	project *view
	// env tells the recorder what its renders use.
	env      *dbt.Environment
	recorder *dbt.Recorder
	draft    *manifest.Draft
	// parents and references hold the answers that are needed again and again.
	parents    map[string]*resolve.Table
	references map[dbt.Reference]manifest.Answer
	// outcomes are the results of each way in which the SQL has come out.
	outcomes []*resolve.Table
	// mentions are those of its renders, if they are traced.
	mentions []dbt.Mention
	// unseen holds what has gone into UnseenDigest.
	unseen map[string]bool
	// queried are the columns read by the queries that the template ran.
	queried []lineage.Read
	// fetched are those whose values they gave it.
	fetched []lineage.ColumnID
	// builds are those that were adopted, the full one first.
	builds []*build
}

// analyse does some work on the view's node.
func analyse(project *view, work func(*analysis)) *result {
	n := project.self
	a := &analysis{result: &result{}, project: project, draft: n.TakeDraft()}
	a.node, a.out, a.table = n, describe(n), &resolve.Table{Node: n.ID, Open: true}
	if project.Record && n.Kind != lineage.Source {
		a.recorder = dbt.NewRecorder()
	}
	a.env = project.Manifest.Env.Recording(a.recorder)
	work(a)
	a.column, a.uses = a.out.ColumnFinder(), a.recorder.Finish()
	return a.result
}

func (a *analysis) run() {
	n := a.node
	defer manifest.OnPanic(n.Place, func(d lineage.Diagnostic) {
		a.report(d)
		a.giveUp(lineage.Failed)
	})
	a.report(n.Diagnostics...)
	if a.project.Detail && n.Language != "" {
		a.out.Source = n.Code
	}
	a.reportCycle()
	switch {
	case lineage.HasErrors(a.diagnostics):
		a.giveUp(lineage.Failed)
	case n.Function != nil:
		a.analyseFunction()
	case n.Semantic != nil:
		a.analyseSemanticModel()
	case n.Kind == lineage.Metric:
		a.analyseMetric()
	case n.Kind == lineage.SavedQuery:
		a.analyseSavedQuery()
	case n.UnitTest != nil:
		a.analyseUnitTest()
	case n.Language == "sql":
		a.analyseSQL()
	case n.HasRelation():
		a.analyseDeclared()
	case n.Resource.Test != nil:
		a.analyseGenericTest()
	}
	if n.Doubt != nil {
		a.distrust(*n.Doubt)
	}
	a.readBuilds()
	if n.HasRelation() {
		a.qualifyCalls()
		a.readSettings()
		a.buildAsDbt()
		a.readHooks()
	}
}

// distrust marks a node whose columns may not be those that were found.
func (a *analysis) distrust(cause template.Cause) {
	if a.qualify(cause); a.out.Status != lineage.Failed {
		a.out.Open, a.table = true, a.table.Opened()
	}
}

// qualify marks a node that may have more edges than were found.
func (a *analysis) qualify(cause template.Cause) {
	if a.out.Status == lineage.Failed {
		return
	}
	d := dbt.Warning(cause)
	d.Place, a.out.Status = a.node.Place, lineage.Partial
	a.report(d)
}

func (a *analysis) report(diagnostics ...lineage.Diagnostic) {
	for _, d := range diagnostics {
		d.Node = a.node.ID
		a.diagnostics = append(a.diagnostics, d)
	}
}

// giveUp leaves the node with its parents alone.
func (a *analysis) giveUp(status lineage.Status) {
	a.table = &resolve.Table{Node: a.node.ID, Open: true}
	a.out.Status, a.out.Derivation = status, lineage.Derivation{Open: true}
}

func (a *analysis) reportCycle() {
	if path, place := a.project.cycle(); path != "" {
		a.report(lineage.Diagnostic{
			Severity: lineage.Error, Code: lineage.CodeCycle, Place: place, Message: "this depends on itself: " + path,
			Hint: "remove one of the refs; a model reads its own table through {{ this }}",
		})
	}
}

// addParent records a parent that the node's SQL turned out to have.
func (a *analysis) addParent(id string, declared bool) {
	if _, known := slices.BinarySearch(a.node.Parents, id); known {
		return
	}
	a.out.DependsOn = append(a.out.DependsOn, id)
	if !declared && id != a.node.ID {
		a.out.Undeclared = append(a.out.Undeclared, id)
	}
}
