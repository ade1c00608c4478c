package main

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"time"

	"headwater/internal/check"
	"headwater/lineage"
	"headwater/lineage/garbage"
	"headwater/project"
)

// BenchmarkEdit edits one model after another of a resident project, and times each until the diagnostics of a
// check are there. Half of the edits add a column, and so reach the children. It takes the example unless
// HEADWATER_PROJECT names another folder, with HEADWATER_DIALECT, and changes no file.
func BenchmarkEdit(b *testing.B) {
	options := project.Options{Dir: cmp.Or(os.Getenv("HEADWATER_PROJECT"), "../../fixtures/example"), Dialect: os.Getenv("HEADWATER_DIALECT")}
	garbage.CollectRarely()
	var series check.Series
	timed := func(graph func() (*lineage.Graph, error)) float64 {
		start := time.Now()
		g, err := graph()
		if err != nil {
			b.Fatal(err)
		}
		series.Run(g, check.Config{})
		return time.Since(start).Seconds() * 1000
	}
	var cold, edits []float64
	for range 3 {
		series = check.Series{}
		runtime.GC()
		cold = append(cold, timed(func() (*lineage.Graph, error) { return project.Scan(b.Context(), options) }))
	}
	workspace := project.NewWorkspace(options)
	update := func() (*lineage.Graph, error) {
		snapshot, err := workspace.Update(b.Context())
		if err != nil {
			return nil, err
		}
		return snapshot.Graph, nil
	}
	timed(update)
	first := workspace.Latest().Graph
	root, texts := first.Root, first.Files
	var models []string
	for _, n := range first.Nodes {
		if n.Kind == lineage.Model && n.Resource != nil && n.Resource.Language == "sql" {
			models = append(models, n.Path)
		}
	}
	random, before := rand.New(rand.NewPCG(1, 0)), liveMegabytes()
	for b.Loop() {
		path := models[random.IntN(len(models))]
		form := []string{"%s\n-- edit %d", "select *, %[2]d as added from (\n%[1]s\n) as edited"}[len(edits)%2]
		workspace.SetBuffer(filepath.Join(root, path), fmt.Sprintf(form, texts[path], len(edits)))
		edits = append(edits, timed(update))
		// The next update also takes this edit back.
		workspace.CloseBuffer(filepath.Join(root, path))
	}
	percentile := func(times []float64, n int) float64 { return slices.Sorted(slices.Values(times))[len(times)*n/100] }
	b.ReportMetric(percentile(cold, 50), "cold-ms")
	b.ReportMetric(percentile(edits, 50), "median-ms")
	b.ReportMetric(percentile(edits, 95), "p95-ms")
	b.ReportMetric(before, "MB-before")
	b.ReportMetric(liveMegabytes(), "MB-after")
	runtime.KeepAlive(workspace)
}

func liveMegabytes() float64 {
	var memory runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&memory)
	return float64(memory.HeapAlloc) / (1 << 20)
}
