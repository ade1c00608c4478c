package diff

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"headwater/lineage"
	"headwater/project"
	"headwater/project/files"
	"headwater/resolve/dialect"
	"headwater/resolve/syntax"
)

var tokenEdits = flag.Int("edits", 60, "how many tokens to edit")

// mill is a project held in memory.
type mill struct {
	*testing.T
	root  string
	texts map[string]string
}

func (m mill) options(extra map[string]string) project.Options {
	texts := map[string]string{}
	for _, some := range []map[string]string{m.texts, extra} {
		for path, text := range some {
			texts[filepath.Join(m.root, path)] = text
		}
	}
	return project.Options{Dir: m.root, Files: files.System{}.Overlay(texts), Digests: true, Detail: true}
}

// whatRuns spells every node's SQL, settings and hooks on each target, without any of the comparison's own code.
func (m mill) whatRuns() string {
	d, _ := dialect.Lookup("postgres")
	var all []string
	for _, target := range [][2]string{{"dev", "dev"}, {"prod", "prod"}, {"dev", "ci"}} {
		scan := func(extra map[string]string) []*lineage.Node {
			options := m.options(extra)
			options.Target, options.TemplateVars = target[0], []string{"target.name=" + target[1]}
			g, err := project.Scan(m.Context(), options)
			if err != nil {
				all = append(all, err.Error())
				return nil
			}
			return g.Nodes
		}
		// A hook is rendered as an analysis with its text.
		hooks := map[string]string{"analyses/start.sql": leavesOf(m.texts[files.ProjectFile])["\non-run-start\n0"]}
		for _, n := range scan(nil) {
			if n.Resource != nil {
				hooks["analyses/hooks_"+n.Name+".sql"] = texts(n.Resource.Config["pre-hook"]) + texts(n.Resource.Config["post-hook"])
				all = append(all, fmt.Sprint(n.ID, n.Relation, n.Resource.Config["materialized"], n.Resource.Config["grants"], n.Resource.Config["full_refresh"]))
			}
		}
		for _, n := range scan(hooks) {
			all = append(all, syntax.Spell(n.SQL, d))
		}
	}
	return strings.Join(all, "\n")
}

var editableToken = regexp.MustCompile(`\w+|==|!=|[*>+-] `)

func TestNoEditToWhatRunsPassesAsNoChange(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/mill.txtar")
	if err != nil {
		t.Fatal(err)
	}
	base := mill{t, t.TempDir(), map[string]string{}}
	for _, file := range archive.Files {
		base.texts[file.Name] = string(file.Data)
	}
	then, err := project.NewWorkspace(base.options(nil)).Update(t.Context())
	if err != nil || len(then.Graph.Diagnostics) > 0 {
		t.Fatal(err, then.Graph.Diagnostics)
	}
	random, paths, before, mattered := rand.New(rand.NewPCG(1, 0)), slices.Sorted(maps.Keys(base.texts)), base.whatRuns(), 0
	for range *tokenEdits {
		head, path := mill{t, base.root, maps.Clone(base.texts)}, paths[random.IntN(len(paths))]
		text := head.texts[path]
		tokens := editableToken.FindAllStringIndex(text, -1)
		at := tokens[random.IntN(len(tokens))]
		head.texts[path] = text[:at[0]] + anotherToken(text[at[0]:at[1]]) + text[at[1]:]
		now, err := then.Rescan(t.Context(), head.options(nil))
		if err != nil || head.whatRuns() == before {
			continue
		}
		mattered++
		earlier, later := Scan{Graph: then.Graph, Snapshot: then, Disk: base.options(nil).Files}, Scan{Graph: now.Graph, Snapshot: now, Disk: head.options(nil).Files}
		if err := ScanTargets(t.Context(), &earlier, &later); err != nil {
			t.Fatal(err)
		}
		if report := Compare(earlier, later, nil); report.IsEmpty() && !lineage.HasErrors(report.Introduced) {
			t.Errorf("this %s is said to be no change:\n%s", path, head.texts[path])
		}
	}
	if mattered < *tokenEdits/2 {
		t.Errorf("only %d of %d edits changed what runs", mattered, *tokenEdits)
	}
}

func anotherToken(token string) string {
	if n, err := strconv.Atoi(token); err == nil {
		return strconv.Itoa(n + 1)
	}
	if other, ok := map[string]string{"==": "!=", "!=": "==", "* ": "/ ", "> ": "< ", "+ ": "- ", "- ": "+ ", "and": "or", "table": "view", "prod": "ci"}[token]; ok {
		return other
	}
	return token + "x"
}
