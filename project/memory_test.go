package project

import (
	"runtime"
	"runtime/debug"
	"testing"
	"weak"

	"headwater/lineage"
)

func TestKeptResultsLetGoOfTheSnapshotsThatMadeThem(t *testing.T) {
	// Pools outlast one collection, so what is left in them counts too.
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	options := Options{Dir: bakery(t), Schemas: []string{"ddl"}, Detail: true, Digests: true, Names: true}
	options.ResultSets = func(*lineage.ResultSet) bool { return true }
	workspace := NewWorkspace(options)
	first := must(workspace.Update(t.Context()))
	results, e := weak.Make(first.results), newEditor(t, 1, workspace, first.Graph)
	for range 3 {
		t.Log(e.edit())
		must(workspace.Update(t.Context()))
	}
	runtime.GC()
	if results.Value() != nil {
		t.Error("the first snapshot's results are still held")
	}
	runtime.KeepAlive(workspace)
}
