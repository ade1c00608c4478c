//go:build unix

package main

import (
	"cmp"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"headwater/lineage"
	"headwater/lineage/garbage"
	"headwater/project"
)

// BenchmarkEditor edits one model after another through the protocol, as BenchmarkEdit does without it, and takes the same
// variables. After each edit it hovers over a column that the model reads, and asks for the completions there.
func BenchmarkEditor(b *testing.B) {
	dir, _ := filepath.Abs(cmp.Or(os.Getenv("HEADWATER_PROJECT"), "../../fixtures/example"))
	flags := []string{"--dialect=" + os.Getenv("HEADWATER_DIALECT")}
	garbage.CollectRarely()
	times := map[string][]float64{}
	timed := func(name string, do func()) {
		start, used := time.Now(), processorTime()
		do()
		times[name] = append(times[name], time.Since(start).Seconds()*1000)
		times[name+"-cpu"] = append(times[name+"-cpu"], (processorTime()-used).Seconds()*1000)
	}
	reads, texts := firstReads(b, dir)
	runtime.GC()
	timed("check", func() {
		if run(b.Context(), slices.Concat([]string{"check", dir}, flags), nil, io.Discard, os.Stderr) == exitCannotRun {
			b.FailNow()
		}
	})
	var e *editor
	timed("start", func() {
		e = startEditor(b, dir, []string{"."}, flags...)
		<-e.analysed
	})
	random, answered := rand.New(rand.NewPCG(1, 0)), 0
	for b.Loop() {
		at := reads[random.IntN(len(reads))]
		e.open(at.Path, texts[at.Path])
		e.settle()
		form := []string{"\n%s\n-- edit %d", "select *, %[2]d as added from (\n%[1]s\n) as edited"}[len(times["edit"])%2]
		timed("edit", func() {
			e.change(at.Path, fmt.Sprintf(form, texts[at.Path], e.version))
			<-e.analysed
		})
		var hover, menu string
		timed("hover", func() { hover = e.call("textDocument/hover", e.at(at.Path, at.EndLine, at.EndColumn-2)) })
		timed("completion", func() { menu = e.call("textDocument/completion", e.at(at.Path, at.EndLine, at.EndColumn-2)) })
		if strings.Contains(hover, "column") && strings.Contains(menu, "label") {
			answered++
		}
		e.close(at.Path)
		e.settle()
	}
	for name, all := range times {
		slices.Sort(all)
		if b.ReportMetric(all[len(all)/2], name+"-ms"); len(all) > 1 {
			b.ReportMetric(all[len(all)*95/100], name+"-p95-ms")
		}
	}
	b.ReportMetric(100*float64(answered)/float64(b.N), "%-answered")
	b.ReportMetric(liveMegabytes(), "MB")
}

func processorTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// settle waits until the analyses so far have been told. A request is answered only once they are done.
func (e *editor) settle() {
	e.call("headwater/node", object{"textDocument": e.document(".")})
	for <-e.analysed; ; {
		select {
		case <-e.analysed:
		case <-time.After(100 * time.Millisecond):
			return
		}
	}
}

// firstReads gives, for each model that has one, the place of a column that its own text names.
func firstReads(b *testing.B, dir string) (places []lineage.Place, texts map[string]string) {
	g, err := project.Scan(b.Context(), project.Options{Dir: dir, Dialect: os.Getenv("HEADWATER_DIALECT")})
	if err != nil {
		b.Fatal(err)
	}
	for _, n := range g.Nodes {
		if at := slices.IndexFunc(n.Reads, func(read lineage.Read) bool {
			p := read.Place
			return p.Path == n.Path && p.Line > 0 && p.EndLine == p.Line && p.EndColumn-p.Column <= len(read.Column)+3
		}); at >= 0 && n.Kind == lineage.Model {
			places = append(places, n.Reads[at].Place)
		}
	}
	return places, g.Files
}
