package project

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestFollowTellsOfASaveThatRepeatsAClosedBuffer(t *testing.T) {
	const edited = "select 2 as y"
	root := tree{"dbt_project.yml": "name: p\n", "models/a.sql": "select 1 as x"}.write(t)
	path := filepath.Join(root, "models", "a.sql")
	workspace := NewWorkspace(Options{Dir: root})
	workspace.SetBuffer(path, edited)
	ctx, stop := context.WithTimeout(t.Context(), 30*time.Second)
	defer stop()
	told := 0
	err := workspace.Follow(ctx, func(s *Snapshot, err error) {
		if told++; err != nil || s.Graph.Files["models/a.sql"] != edited {
			t.Errorf("told of %v, %v", s, err)
		}
		if told > 1 {
			stop()
			return
		}
		workspace.CloseBuffer(path)
		must(workspace.Update(ctx))
		if err := os.WriteFile(path, []byte(edited), 0o644); err != nil {
			t.Error(err)
		}
	})
	if err != nil || told != 2 {
		t.Errorf("told %d times, with the error %v", told, err)
	}
}

func TestFollowOutlivesItsFolders(t *testing.T) {
	for name, remove := range map[string]func(string) error{
		"deleted": os.RemoveAll,
		"moved":   func(path string) error { return os.Rename(path, filepath.Join(t.TempDir(), "gone")) },
	} {
		for _, folder := range []string{"repo/shop/models/deep", "repo/shop/models", "repo/shop", "repo"} {
			t.Run(folder+" "+name, func(t *testing.T) {
				const model = "repo/shop/models/deep/er/a.sql"
				top := tree{"repo/shop/dbt_project.yml": "name: p\n", model: "select 1 as first"}.write(t)
				t.Chdir(filepath.Join(top, "repo/shop"))
				await := follow(t, NewWorkspace(Options{}))
				await("first")
				if err := remove(filepath.Join(top, folder)); err != nil {
					t.Fatal(err)
				}
				await("")
				for _, column := range []string{"again", "edited"} {
					save(t, filepath.Join(top, model), "select 1 as "+column)
					if column == "again" && !strings.Contains(folder, "models") {
						save(t, filepath.Join(top, "repo/shop/dbt_project.yml"), "name: p\n")
					}
					await(column)
				}
			})
		}
	}
}

func save(t *testing.T, path, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
		t.Fatal(err)
	}
}

// follow follows a workspace until the test ends. It gives a function that waits until the model a has a column, or with no name until it is gone.
func follow(t *testing.T, workspace *Workspace) (await func(column string)) {
	ctx, stop := context.WithTimeout(t.Context(), 30*time.Second)
	told := make(chan string)
	go func() {
		defer close(told)
		err := workspace.Follow(ctx, func(s *Snapshot, err error) {
			if err != nil || s.Graph.Node("model.p.a") == nil || len(s.Graph.Node("model.p.a").Columns) == 0 {
				told <- ""
			} else {
				told <- s.Graph.Node("model.p.a").Columns[0].Name
			}
		})
		if err != nil {
			t.Error(err)
		}
	}()
	t.Cleanup(func() {
		stop()
		for range told {
			continue
		}
	})
	return func(column string) {
		t.Helper()
		for got := range told {
			if got == column {
				return
			}
		}
		t.Fatalf("it never told of %q", column)
	}
}
