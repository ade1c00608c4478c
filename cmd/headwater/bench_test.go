package main

import (
	"io"
	"os"
	"strings"
	"testing"

	"headwater/lineage/garbage"
)

// BenchmarkCommand runs a whole command line, such as a scan of a real project, so that it can be profiled.
// It scans the example unless HEADWATER_BENCH holds other arguments.
func BenchmarkCommand(b *testing.B) {
	args := strings.Fields(os.Getenv("HEADWATER_BENCH"))
	if len(args) == 0 {
		args = []string{"--format", "json", "../../fixtures/example"}
	}
	garbage.CollectRarely()
	b.ReportAllocs()
	for b.Loop() {
		if status := run(b.Context(), args, nil, io.Discard, io.Discard); status == exitCannotRun {
			b.Fatalf("headwater %s could not run", strings.Join(args, " "))
		}
	}
}
