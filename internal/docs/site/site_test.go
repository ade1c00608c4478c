package site_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"headwater/internal/docs/content"
	"headwater/internal/docs/docstest"
	"headwater/internal/docs/site"
	"headwater/internal/report/reporttest"
)

func fixture(t *testing.T, name string) string {
	archive, err := os.ReadFile("testdata/" + name + ".txtar")
	if err != nil {
		t.Fatal(err)
	}
	return docstest.Write(t, string(archive))
}

func siteOf(t testing.TB, folder string) *site.Site {
	return site.New(docstest.Documentation(t, folder), docstest.CTEs)
}

func openShop(t *testing.T, route string) *tab { return open(t, siteOf(t, fixture(t, "shop")), route) }

func TestSearchFromTheKeyboard(t *testing.T) {
	b := openShop(t, "")
	b.search("total")
	b.want(texts("#results .name"), "totals; total")
	b.press("ArrowDown", "Enter")
	b.want("document.title", "totals.total · shop")

	b.search("ranking.buy")
	b.press("Enter")
	b.want("location.hash", "#/model.shop.ranking?column=buyer")
	b.want(texts(".column[aria-current] a.name"), "buyer")

	b.search("tag:money spent")
	b.want(texts("#results .context"), "in ranking")
	b.write("zzz")
	b.want(howMany("#results a")+"+' '+"+howMany("#results .empty"), "0 1")
}

func TestColumnPathRunsFromSourceToExposure(t *testing.T) {
	b := openShop(t, "#/model.shop.totals")
	b.click(`.card.focus [data-key$=" total"]`)
	b.want(litRows, "big_spenders.(rows) paid.cents ranking.spent raw.sales.cents raw.sales.state sales.cents sales.state totals.total")
	b.want(cardNames, "big_spenders board paid ranking raw.sales sales totals")
	b.want(indirectWires, "state → cents: conditional; total → (rows): filter")
	b.want(howMany(".viewport .direct"), "5")
	b.want(`["direct", "indirect"].map((c) => getComputedStyle(document.querySelector(".viewport ." + c)).strokeDasharray === "none")`, "true,false")
	b.want(texts(".definition .sql"), "sum(cents)")

	b.press("j")
	b.want(litRows, "paid.(rows) sales.(rows) totals.orders")
	b.press("Escape")
	b.want(litRows, "")
}

func TestPathPassesThroughAStarOverAnOpenSource(t *testing.T) {
	b := openShop(t, "#/source.shop.raw.sales?column=state")
	b.want(litRows, "big_spenders.(rows) copy.state ranking.spent raw.sales.state sales.state totals.total")
}

func TestHidingCTEsKeepsThePath(t *testing.T) {
	b := openShop(t, "#/model.shop.totals?column=total")
	b.want(texts(".card.is-step .heading"), "paid")
	b.click(".switch")
	b.want(litRows, "big_spenders.(rows) ranking.spent raw.sales.cents raw.sales.state sales.cents sales.state totals.total")
	b.want(indirectWires, "state → total: conditional; total → (rows): filter")

	b.click(`#tree a[title="ranking"]`)
	b.want("location.hash", "#/model.shop.ranking?ctes=hidden")
	b.run("history.go(-2)")
	b.want(texts(".card.is-step .heading"), "paid")

	b.click(".card.is-step a.row")
	b.want("location.hash", "#/model.shop.totals?column=cents&in=CTE-PAID-1")
	b.want(texts(".card [aria-current] > .name"), "cents")
}

func TestDeepLinksAndBack(t *testing.T) {
	b := openShop(t, "#/model.shop.totals?column=TOTAL&tab=source&line=4")
	b.want(texts(".listing [aria-current]"), "select buyer, sum(cents) as total, count(*) as orders\n")
	b.click(`.card[data-name="ranking"] a.row`)
	b.want("document.title", "ranking.spent · shop")
	b.run("history.back()")
	b.want(texts(".tabs [aria-current]")+"+' '+"+texts(".chosen"), "Source total")
	b.run("history.forward()")
	b.want(texts("h1"), "ranking")

	b.run(`location.hash = "#/model.shop.ranking?column=gone"`)
	b.want(texts(".hint"), "There is no column named gone here.")
	b.run(`location.hash = "#/model.old.totals"`)
	b.want(texts("h1, .shelf .hit:first-of-type .name"), "Not found; totals")
	b.run(`location.hash = "#/%E0%A4%A"`)
	b.want(texts(".home code"), "\uFFFD%A")
}

func TestWhatAPageSays(t *testing.T) {
	b := openShop(t, "")
	for _, c := range []struct{ route, selector, want string }{
		{"totals", "aside .prose em", "buyer"},
		{"totals", "aside dt", "Relation; File; Key"},
		{"totals", ".column .origin, .column .test", "described in raw.sales.buyer; unique; data of raw.sales.cents, marked money"},
		{"sales", ".column .prose strong", "paid"},
		{"totals?tab=tests", ".test-name", "unique"},
		{"totals?tab=config", ".data tr:last-child td", "materialized; table"},
		{"ranking?tab=joins", ".join .chip", "many-to-one"},
		{"totals?tab=dependencies", ".neighbours a", "sales; big_spenders; ranking"},
		{"unsure?tab=diagnostics", ".title .badge, .problems .badge", "partial; warning"},
		{"copy", ".title .badge", "open"},
	} {
		b.run(fmt.Sprintf("location.hash = %q", "#/model.shop."+c.route))
		b.want(texts(c.selector), c.want)
	}
}

func TestTheme(t *testing.T) {
	b := openShop(t, "#/model.shop.totals")
	const background = "getComputedStyle(document.body).backgroundColor"
	b.run("window.before = " + background)
	b.click(`[data-key="theme"]`)
	b.want(background+" === before", "false")
}

// harmless is true while a project's text has made no element that could run or fetch.
const harmless = `window.hacked === undefined &&
	!document.querySelector("body :is(img, iframe, style, object, [onload], [onerror]), :is(main, nav, header) script") &&
	[...document.links].every((a) => /^(#|https:)/.test(a.getAttribute("href")))`

func TestHostileTextStaysText(t *testing.T) {
	b := open(t, siteOf(t, fixture(t, "hostile")), "#/model.shop.orders")
	b.want(texts("aside .prose p:first-child"), `<script>window.hacked = 1</script> <img src="x.png" onerror="window.hacked = 1">`)
	b.want(texts("aside .prose a"), "picture")
	b.want(harmless, "true")
	for _, name := range []string{"<img src=x.png onerror=window.hacked=1>", "a&b=c?#%"} {
		b.press("j")
		b.want(texts(".chosen"), name)
		b.want(harmless, "true")
	}
	b.click(`.tabs [data-key="source"]`)
	b.want(texts(".chosen")+"+' '+"+texts(".listing")+`.includes("-- </script><script>window.hacked = 1</script> <!--")`, "a&b=c?#% true")
	for route, heading := range map[string]string{
		"model.shop.orders?tab=config": "orders", "model.shop.broken?tab=diagnostics": "broken",
		"exposure.shop.board": "board", "<img src=x.png onerror=window.hacked=1>": "Not found", "": "shop",
	} {
		b.run(fmt.Sprintf("location.hash = %q", "#/"+route))
		b.want(texts("h1")+"+' '+main.ariaBusy", heading+" false")
		b.want(harmless, "true")
	}
	if requests := b.requested(); len(requests) > 0 {
		t.Errorf("the page made requests besides its own: %q", requests)
	}
}

func TestHostileNamesCanBeLinkedTo(t *testing.T) {
	g := reporttest.Hostile()
	g.Project = "</title><script>window.hacked = 1</script>{{script}}"
	b := open(t, site.New(content.New(g, g), nil), "")
	b.want("document.title", g.Project)
	for _, name := range reporttest.HostileNames {
		b.run(fmt.Sprintf(`[...document.querySelectorAll("#tree a")].find((a) => a.title === %q).click()`, name))
		b.want(texts("h1"), name)
	}
	b.want(harmless, "true")
}

func TestSameProjectGivesSameBytesAnywhere(t *testing.T) {
	var pages [2]strings.Builder
	for i := range pages {
		if err := siteOf(t, fixture(t, "shop")).Write(&pages[i]); err != nil {
			t.Fatal(err)
		}
	}
	if pages[0].String() != pages[1].String() {
		t.Error("two copies of a project give different pages")
	}
	if page := pages[0].String(); !strings.Contains(page, "default-src 'none'") || strings.Contains(page, "connect-src") {
		t.Error("a page on disk must be forbidden every request")
	}
}
