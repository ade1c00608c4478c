package site_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"headwater/fixtures/synth"
	"headwater/internal/docs/content"
	"headwater/internal/docs/docstest"
	"headwater/internal/docs/site"
	"headwater/lineage"
	"headwater/project"
)

// benchGraph scans the project in HEADWATER_BENCH_PROJECT, in the dialect HEADWATER_BENCH_DIALECT, or else a generated one.
func benchGraph(b testing.TB) *lineage.Graph {
	folder := os.Getenv("HEADWATER_BENCH_PROJECT")
	if folder == "" {
		folder = b.TempDir()
		if err := synth.Write(folder, 2_400); err != nil {
			b.Fatal(err)
		}
	}
	options := docstest.Options(folder)
	options.Dialect = os.Getenv("HEADWATER_BENCH_DIALECT")
	g, err := project.Scan(b.Context(), options)
	if err != nil {
		b.Fatal(err)
	}
	return g
}

func BenchmarkBuild(b *testing.B) {
	g := benchGraph(b)
	b.ReportAllocs()
	for b.Loop() {
		site.New(content.New(g, g), docstest.CTEs)
	}
}

// BenchmarkBrowser opens the page from disk and uses it. Each time runs until the answer has been painted.
func BenchmarkBrowser(b *testing.B) {
	g := benchGraph(b)
	documented := content.New(g, g)
	address, size := save(b, site.New(documented, docstest.CTEs))
	ids, _ := json.Marshal(tour(documented))
	script, err := os.ReadFile("testdata/tour.js")
	if err != nil {
		b.Fatal(err)
	}
	// Collecting the scan's garbage would take a core from the browser.
	debug.FreeOSMemory()
	times := map[string][]float64{}
	for b.Loop() {
		tab := newTab(b)
		start := time.Now()
		tab.visit(address)
		tab.do("evaluate", "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))", nil)
		times["open"] = append(times["open"], float64(time.Since(start).Milliseconds()))
		var taken []timing
		tab.do("evaluate", fmt.Sprintf("%s\ntour(%s)", script, ids), &taken)
		slices.SortFunc(taken, func(x, y timing) int { return cmp.Compare(y.Milliseconds, x.Milliseconds) })
		b.Log("slowest:", taken[:min(len(taken), 8)])
		for _, t := range taken {
			times[t.Kind] = append(times[t.Kind], t.Milliseconds)
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(size)/1e6, "MB")
	for kind, all := range times {
		slices.Sort(all)
		b.ReportMetric(all[len(all)/2], kind+"-median-ms")
		b.ReportMetric(all[len(all)*95/100], kind+"-p95-ms")
		b.ReportMetric(all[len(all)-1], kind+"-worst-ms")
	}
}

type timing struct {
	Kind         string  `json:"kind"`
	What         string  `json:"what"`
	Milliseconds float64 `json:"milliseconds"`
}

// tour gives the ids of the three hardest pages by each measure, and of a spread of the rest.
func tour(b *content.Documentation) []string {
	var ids []string
	for _, size := range []func(*content.Page) int{
		func(p *content.Page) int { return len(p.Children) },
		func(p *content.Page) int { return len(p.Parents) },
		func(p *content.Page) int { return len(p.Columns) },
		func(p *content.Page) int { return len(p.Node.SQL) },
		func(p *content.Page) int { return strings.Count(p.Node.SQL, "(\n") },
	} {
		pages := slices.SortedStableFunc(slices.Values(b.Pages), func(x, y *content.Page) int { return size(y) - size(x) })
		for _, p := range pages[:min(len(pages), 3)] {
			ids = append(ids, p.Node.ID)
		}
	}
	models := slices.DeleteFunc(slices.Clone(b.Pages), func(p *content.Page) bool { return len(p.Parents) == 0 })
	for i := 0; i < len(models); i += len(models)/20 + 1 {
		ids = append(ids, models[i].Node.ID)
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}
