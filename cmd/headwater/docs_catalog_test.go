package main

import (
	"encoding/json"
	"strings"
	"testing"
)

func enterCatalog(t *testing.T) {
	t.Helper()
	enterText(t, fileText(t, "../../internal/docs/site/testdata/catalog.txtar")+"-- dbt_project.yml --\nname: shop\n")
}

func TestQuietLeavesThePagesAsTheyAre(t *testing.T) {
	enterCatalog(t)
	page := headwater(t, "docs", "-o", "-").stdout
	for _, args := range []string{"docs -q -o -", "-q --format html"} {
		if got := headwater(t, strings.Fields(args)...); got.stdout != page || strings.Contains(got.stderr, "not_installed") {
			t.Errorf("%s gives another page, or warns: %s", args, got.stderr)
		}
	}
	headwater(t, "docs", "-q", "-f", "markdown")
	if text := fileText(t, defaultWikiFolder+"/model.unsure.md"); !strings.Contains(text, "| warning |") {
		t.Errorf("got %s", text)
	}
}

func TestRenderPrintsWhatTheSiteShows(t *testing.T) {
	enterCatalog(t)
	sql := strings.TrimSuffix(headwater(t, "render", "orders").stdout, "\n")
	shown := false
	for chunks := json.NewDecoder(strings.NewReader(inflateSite(t, headwater(t, "docs", "-o", "-").stdout))); chunks.More(); {
		var records []any
		if err := chunks.Decode(&records); err != nil {
			t.Fatal(err)
		}
		for _, record := range records {
			text, _ := record.(string)
			shown = shown || text == sql
		}
	}
	if !shown || !strings.HasPrefix(sql, "with __dbt__cte__cleaned as (") {
		t.Errorf("the site has it: %v\n%s", shown, sql)
	}
}

func TestInheritPassesOnNoMark(t *testing.T) {
	enterCatalog(t)
	patch := headwater(t, "docs", "inherit").stdout
	if !strings.Contains(patch, "description: Where the réceipt goes.") {
		t.Fatalf("got %s", patch)
	}
	for line := range strings.Lines(patch) {
		if strings.HasPrefix(line, "+") && (strings.Contains(line, "pii") || strings.Contains(line, "is_primary_key")) {
			t.Errorf("it adds %s", line)
		}
	}
}
