package resolve_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"headwater/lineage"
)

var update = flag.Bool("update", false, "rewrite the expectations in testdata with what is found")

// Each file of an archive in testdata is named "DIALECT what it shows". It
// holds scripts, parted by a line of "+++", then a line of "---" and their whole lineage.
const (
	scriptBreak = "+++\n"
	wantBreak   = "---\n"
)

func archives(t testing.TB) map[string]*txtar.Archive {
	paths, _ := filepath.Glob("testdata/*.txtar")
	found := map[string]*txtar.Archive{}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		found[path] = archive
	}
	if len(found) == 0 {
		t.Fatal("found no expectations")
	}
	return found
}

func expectationScripts(t testing.TB) (samples [][2]string) {
	for _, archive := range archives(t) {
		for _, file := range archive.Files {
			sql, _, _ := strings.Cut(string(file.Data), wantBreak)
			samples = append(samples, [2]string{strings.Fields(file.Name)[0], strings.ReplaceAll(sql, scriptBreak, ";\n")})
		}
	}
	return samples
}

func TestExpectations(t *testing.T) {
	for path, archive := range archives(t) {
		compareAll(t, path, archive, describe)
	}
}

// compareAll holds the description of each script of an archive to the one that follows it, or with -update rewrites those.
func compareAll(t *testing.T, path string, archive *txtar.Archive, describe func(*lineage.Graph) string) {
	for i, file := range archive.Files {
		t.Run(file.Name, func(t *testing.T) {
			sql, want, _ := strings.Cut(string(file.Data), wantBreak)
			got := describe(scan(options(t, strings.Fields(file.Name)[0]), strings.Split(sql, scriptBreak)...))
			if *update {
				archive.Files[i].Data = []byte(sql + wantBreak + got)
			} else if got != want {
				t.Errorf("%s\ngot:\n%s\nwant:\n%s", sql, got, want)
			}
		})
	}
	if *update {
		if err := os.WriteFile(path, txtar.Format(archive), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

// describe writes out every node that has lineage or is in doubt, and every diagnostic.
func describe(graph *lineage.Graph) string {
	var out strings.Builder
	for _, node := range graph.Nodes {
		if len(node.DependsOn) == 0 && node.Status == lineage.OK && node.Kind == lineage.Table {
			continue
		}
		out.WriteString(strings.TrimPrefix(node.ID, "table."))
		if node.Status != lineage.OK {
			out.WriteString(" " + string(node.Status))
		}
		if node.Open {
			out.WriteString(" open")
		}
		out.WriteString("\n")
		for _, c := range node.Columns {
			fmt.Fprintln(&out, " ", strings.TrimSuffix(c.Name+" <- "+spell(c.Inputs), " <- "))
			describeFields(&out, c.Name, c.Fields)
		}
		if len(node.Rows) > 0 {
			fmt.Fprintln(&out, "  (rows) <-", spell(node.Rows))
		}
		for _, join := range node.Joins {
			fmt.Fprintln(&out, "  (join)", join.Kind, join.Condition, join.Cardinality)
		}
		if len(node.Keys) > 0 {
			fmt.Fprintln(&out, "  (keys)", node.Keys)
		}
	}
	for _, d := range graph.Diagnostics {
		fmt.Fprintf(&out, "%s %s: %s\n", d.Severity, d.Code, d.Message)
	}
	return out.String()
}

func describeFields(out *strings.Builder, path string, fields []lineage.Field) {
	for _, f := range fields {
		fmt.Fprintln(out, " ", strings.TrimSuffix(path+"."+f.Name+" <- "+spell(f.Inputs), " <- "))
		describeFields(out, path+"."+f.Name, f.Fields)
	}
}
