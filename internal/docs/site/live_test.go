package site_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"headwater/internal/docs/content"
	"headwater/internal/docs/docstest"
	"headwater/internal/docs/serve"
	"headwater/internal/docs/site"
	"headwater/lineage"
	"headwater/project"
)

// openServed serves the project in a folder until the test ends, and shows it at a route.
func openServed(t *testing.T, folder, route string) *tab {
	t.Helper()
	b := newTab(t)
	server, err := serve.Listen(0, func(g *lineage.Graph) (*site.Site, error) { return site.New(content.New(g, g), docstest.CTEs), nil })
	if err != nil {
		t.Fatal(err)
	}
	if err := server.Show(docstest.Scan(t, folder)); err != nil {
		t.Fatal(err)
	}
	options := docstest.Options(folder)
	options.Paths = nil
	ctx, stop := context.WithCancel(t.Context())
	stopped := make(chan error)
	go func() { stopped <- server.Follow(ctx, project.NewWorkspace(options), func(error) {}) }()
	t.Cleanup(func() {
		if stop(); <-stopped != nil {
			t.Error("the server did not end cleanly")
		}
	})
	b.visit(server.URL() + route)
	return b
}

// afterReload does something to the files, and waits until the page has loaded again.
func (b *tab) afterReload(change func()) {
	b.Helper()
	b.run("window.isOld = true")
	change()
	b.want("window.isOld + ' ' + main.ariaBusy", "undefined false")
}

func TestServedPageFollowsTheFiles(t *testing.T) {
	folder := fixture(t, "shop")
	b := openServed(t, folder, "#/model.shop.big_spenders?ctes=hidden")
	docstest.Save(t, filepath.Join(folder, "models/big_spenders.sql"), "select buyer, total from {{ ref('totals') }}")
	b.want(texts(".column a.name")+"+' '+location.hash", "buyer; total #/model.shop.big_spenders?ctes=hidden")

	if err := os.Remove(filepath.Join(folder, "dbt_project.yml")); err != nil {
		t.Fatal(err)
	}
	b.want(texts("#alert:not([hidden])")+`.includes("before the last save")`, "true")
}

func TestASaveKeepsTheReadersPlace(t *testing.T) {
	wide := "select 0 as id"
	for i := range 400 {
		wide += fmt.Sprintf(", 1 as c%d", i)
	}
	folder := docstest.Write(t, "-- models/wide.sql --\n"+wide+"\n-- models/wide.yml --\nmodels: [{name: wide, columns: [{name: id, data_tests: [unique]}]}]")
	model := filepath.Join(folder, "models/wide.sql")
	b := openServed(t, folder, "#/model.shop.wide")
	const panel = `document.querySelector(".panel")`
	b.click(".columns input")
	b.write("c")
	b.want("("+panel+".scrollTop = 6000, "+panel+".scrollTop)", "6000")
	b.click("#query")
	b.write("wid")
	b.press("ArrowLeft")
	const place = panel + `.scrollTop + " " + document.querySelector(".columns input").value + " " + document.activeElement.value + query.selectionStart + " " + results.hidden`
	b.afterReload(func() { docstest.Save(t, model, wide+", 2 as added") })
	b.want(place, "6000 c wid2 false")

	// The place outlasts a save that takes the page away.
	b.afterReload(func() {
		if err := os.RemoveAll(filepath.Dir(model)); err != nil {
			t.Fatal(err)
		}
	})
	b.want(texts("h1"), "Not found")
	b.afterReload(func() { docstest.Save(t, model, wide) })
	b.want(place, "6000 c wid2 false")
}

func TestASaveKeepsFoldsOpen(t *testing.T) {
	folder := fixture(t, "catalog")
	b := openServed(t, folder, "#/model.shop.orders?tab=tests")
	b.click(`[data-keep^="test no_free_orders"] .test-name`)
	b.afterReload(func() {
		docstest.Save(t, filepath.Join(folder, "tests/no_free_orders.sql"), "select id from {{ ref('orders') }} where id < 0")
	})
	b.want(texts("[open] .test-name")+"+"+texts("[open] .listing")+`.includes("id < 0")`, "no_free_orderstrue")
}

func TestBrokenYAMLKeepsTheLastPage(t *testing.T) {
	folder := fixture(t, "catalog")
	// This one was broken from the start, and holds nothing up.
	docstest.Save(t, filepath.Join(folder, "models/old.yml"), "models: [")
	sources := filepath.Join(folder, "models/sources.yml")
	b := openServed(t, folder, "#/source.shop.till.sales")
	for text, why := range map[string]string{"sources:\n  - name: [till\n": "this is not valid YAML", "sources:\n  name: till\n": "sources must be a list"} {
		docstest.Save(t, sources, text)
		b.want(texts("h1")+fmt.Sprintf(`+" "+/models\/sources.yml:\d.*%s/.test(%s)`, why, texts("#alert:not([hidden])")), "till.sales true")
	}
	docstest.Save(t, sources, "sources: [{name: till, tables: [{name: sales, description: Mended.}, {name: shops}]}]")
	b.want(texts("aside > .prose p, #alert:not([hidden])"), "Mended.")
}
