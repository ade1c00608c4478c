package site_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"headwater/internal/docs/docstest"
)

// hubProject has a table of 300 columns. 120 models in three folders read it, and 120 in one folder read those.
func hubProject(t *testing.T) string {
	var archive strings.Builder
	archive.WriteString("-- models/hub.sql --\nwith made as (select 0 as c0")
	for i := 1; i < 300; i++ {
		fmt.Fprintf(&archive, ", 0 as c%d", i)
	}
	archive.WriteString(") select * from made")
	for i := range 120 {
		fmt.Fprintf(&archive, "\n-- models/%s/spoke_%03d.sql --\nselect c299 from {{ ref('hub') }}", []string{"north", "east", "west"}[i%3], i)
		fmt.Fprintf(&archive, "\n-- models/rim/rim_%03d.sql --\nselect c299 from {{ ref('spoke_%03d') }}", i, i)
	}
	return docstest.Write(t, archive.String())
}

const (
	camera = `new DOMMatrix(document.querySelector(".world").style.transform)`
	// view sums up what the graph shows, and where.
	view = `[` + cardNames + `, ` + litRows + `, document.querySelector(".chosen")?.textContent, document.querySelectorAll(".card .row").length,
		...["x", "y", "width"].map((side) => Math.round(document.querySelector(".card.focus").getBoundingClientRect()[side] / 4))]`
	// heldTables counts the nodes that have a card or are in a group.
	heldTables = `[...document.querySelectorAll(".card:not(.is-step)")].reduce((n, e) => n + (e.matches(".is-folder") ? parseInt(e.querySelector(".form").textContent) : 1), 0)`
)

// within is an expression for whether the elements that a selector matches all lie inside another, and are some.
func within(selector, outer string) string {
	return fmt.Sprintf(`((all, o) => all.length > 0 && all.every((r) => r.left >= o.left - 1 && r.right <= o.right + 1 && r.top >= o.top - 1 && r.bottom <= o.bottom + 1))(
		[...document.querySelectorAll(%q)].map((e) => e.getBoundingClientRect()), document.querySelector(%q).getBoundingClientRect())`, selector, outer)
}

// settled gives the view once the address has it, since a gesture is written there a moment after it ends.
func (b *tab) settled() string {
	b.Helper()
	b.do("evaluate", "new Promise((done) => setTimeout(done, 250))", nil)
	return b.value(view)
}

func TestLargeNeighbourhoodsAreGroupedByFolder(t *testing.T) {
	b := open(t, siteOf(t, hubProject(t)), "#/model.shop.hub")
	b.want(heldTables, "121")
	b.click(`[data-key="expand"]`)
	b.press("0")
	b.want(heldTables+"+' '+"+counts, "241 Upstream nothing Downstream 240 models")
	b.want(texts(`[data-name="east"] .form`), "40 models")
	b.want(howMany(".card")+" <= 10 && "+camera+".a > 0.6 && "+within(".card", ".viewport"), "true")

	b.click(`[data-name="east"] .heading`)
	b.want(howMany(`[data-name^="spoke"]`)+"+' '+"+texts(`[data-name="Others in east"] .form`)+"+' '+"+heldTables, "15 25 models 241")
	b.click(`[data-key="ungroup"]`)
	b.want(howMany(".card:not(.is-step)")+"+' '+"+howMany(".is-folder.card"), "241 0")
	b.click(`[data-key="reset"]`)
	b.want(heldTables+"+' '+location.hash", "121 #/model.shop.hub")

	// A long path is grouped too, and its list is whole.
	b.press("k")
	b.want(texts(`[data-name="west"] .form`)+"+' '+"+heldTables, "40 models, 40 columns 241")
	b.want(copiedList+`.match(/c299/g).length`, "240")
}

func TestAllOfALongChainFitsLegibly(t *testing.T) {
	archive := "-- models/step_00/m0.sql --\nselect 1 as x"
	for i := 1; i < 60; i++ {
		archive += fmt.Sprintf("\n-- models/step_%02d/m%d.sql --\nselect x from {{ ref('m%d') }}", i/4, i, i-1)
	}
	b := open(t, siteOf(t, docstest.Write(t, archive)), "#/model.shop.m30?more=all")
	b.press("0")
	b.want(heldTables+"+' '+("+camera+".a > 0.6)+' '+"+within(".card", ".viewport"), "60 true true")
	b.want(texts(".viewport .distant")+`.includes("m31 reaches step_14 through other cards")`, "true")

	// A folder's other lines show while the keyboard is on it.
	const looseLines = `[...document.querySelectorAll(".loose")].filter((e) => getComputedStyle(e).display !== "none").length`
	b.want(looseLines, "0")
	b.run(`document.querySelector('[data-name="step_12"] .heading').focus()`)
	b.want(looseLines, "2")
}

func TestWideModelsAndLongSidebarsAreDrawnInPart(t *testing.T) {
	b := open(t, siteOf(t, hubProject(t)), "#/model.shop.hub")
	b.want(howMany(".column")+" < 100", "true")
	b.search("rim_119")
	b.want(texts("#results .name")+`.startsWith("rim_119")`, "true")
	b.press("Enter")
	b.want(texts("#tree [aria-current]")+"+' '+"+within("#tree [aria-current]", "#tree")+"+' '+("+howMany("#tree a")+" < 60)", "rim_119 true true")
}

func TestTheViewOutlastsBackACopiedAddressAndCTEs(t *testing.T) {
	s := siteOf(t, hubProject(t))
	for name, controls := range map[string][]string{
		"":             {`[data-key="expand"]`, `[data-name="east"] .heading`, `[data-key="minus"]`},
		"?column=c299": {`[data-name="west"] .heading`, `[data-key="enlarge"]`, `[data-key="open model.shop.hub"]`, `[data-key="plus"]`},
	} {
		b := open(t, s, "#/model.shop.hub"+name)
		first := b.value(view)
		for _, control := range controls {
			b.run(fmt.Sprintf("document.querySelector(%q).click()", control))
		}
		b.drag(stroke{point{290, 160}, point{330, 190}})
		changed := b.settled()
		if changed == first {
			t.Fatal("the controls changed nothing")
		}

		b.click("#brand")
		b.want(howMany(".card"), "0")
		b.run("history.back()")
		b.want(view, changed)
		b.press("c")
		b.want(howMany(".is-step.card"), "0")
		b.press("c")
		b.want(view, changed)

		other := newTab(t)
		other.visit(b.value("location.href"))
		other.want(view, changed)
	}
}

func TestExpandersBringInNeighbours(t *testing.T) {
	b := openPaths(t, "service")
	const expander = `[aria-label="Show more downstream of trips"]`
	b.want(howMany(`[data-name="packed"]`)+"+' '+"+texts(expander), "0 +3")
	b.click(expander)
	b.want(howMany(`[data-name="packed"]`)+"+' '+"+howMany(expander), "1 0")
	// They are still there after a look at a path.
	b.press("j", "Escape")
	b.want(howMany(`[data-name="packed"]`), "1")
}

func TestTheViewOutlastsASave(t *testing.T) {
	folder := hubProject(t)
	b := openServed(t, folder, "#/model.shop.hub?column=c299")
	b.click(`#tree [data-key="Models/north"]`)
	b.click(`[data-name="west"] .heading`)
	b.press("+")
	b.drag(stroke{point{290, 160}, point{330, 190}})
	b.run(`document.querySelector(".splitter").focus(); tree.scrollTop = 120`)
	b.press("ArrowDown")
	b.click(".path-list input")
	b.write("east")
	const frame = `[tree.scrollTop, document.querySelector("#tree .rows").style.height, document.querySelector(".graph").offsetHeight, document.activeElement.value, ` + counts + `]`
	before, framed := b.settled(), b.value(frame)

	docstest.Save(t, folder+"/models/schema.yml", "models: [{name: hub, description: Saved.}]")
	b.want(texts("aside .prose")+".trim()", "Saved.")
	b.want(view, before)
	b.want(frame, framed)
}

func TestAColumnLowInAnOpenedCardIsInView(t *testing.T) {
	b := open(t, siteOf(t, hubProject(t)), "#/model.shop.hub?ctes=hidden")
	b.click(".card.focus .opener")
	b.want(howMany(".card.focus .row"), "300")
	b.press("k")
	b.want(howMany(".card.focus .row")+"+' '+"+within(`.card [aria-current], [data-name="east"]`, ".viewport"), "300 true")
}

func TestLongNamesAreShownWhole(t *testing.T) {
	archive := "-- models/base.sql --\nselect 1 as x"
	for _, middle := range []string{"billing", "deposit", strings.Repeat("W", 60)} {
		archive += "\n-- models/a/b/fct_payments_and_settlements_" + middle + "_reconciled_transactions.sql --\nselect x from {{ ref('base') }}"
	}
	b := open(t, siteOf(t, docstest.Write(t, archive)), "#/model.shop.fct_payments_and_settlements_billing_reconciled_transactions")
	b.run(`location.hash = "#/model.shop.base"`)
	b.want(howMany(".card"), "4")
	// Each has all its name, and no letter of it lies outside the card or the row.
	const whole = `[...document.querySelectorAll(".card, #tree a")].filter((e) => {
		const [name, range, box] = [e.querySelector(".wrapped"), new Range(), e.getBoundingClientRect()];
		range.selectNodeContents(name);
		const text = range.getBoundingClientRect();
		return name.textContent === (e.dataset.name ?? e.title) && text.right <= box.right && text.bottom <= box.bottom;
	}).length`
	b.want(whole, "8")
	b.run(`tree.style.width = "170px"`)
	b.want(whole, "8")
}

func TestCardsNeverOverlap(t *testing.T) {
	b := open(t, siteOf(t, "../../../fixtures/example"), "#/model.pedal.trips")
	b.click(`[data-key="expand"]`)
	b.want(howMany(`[data-key="expand"]`), "0")
	b.want(`[...document.querySelectorAll(".card")].map((e) => e.getBoundingClientRect()).some((a, i, all) =>
		all.slice(0, i).some((c) => a.left < c.right && c.left < a.right && a.top < c.bottom && c.top < a.bottom))`, "false")
}

func TestPanAndZoom(t *testing.T) {
	b := openShop(t, "#/model.shop.totals")
	b.run("window.before = " + camera)
	b.drag(stroke{point{300, 150}, point{350, 170}})
	b.want("["+camera+".e - before.e, "+camera+".f - before.f]", "50,20")
	b.press("+")
	b.want("("+camera+".a / before.a).toFixed(2)", "1.25")
}

func TestPinchingZoomsAboutTheFingers(t *testing.T) {
	b := openShop(t, "#/model.shop.totals")
	b.resize(390, 800)
	const middle = `(({x, y}) => ` + camera + `.inverse().transformPoint({x: 200 - x, y: 300 - y}))(document.querySelector(".viewport").getBoundingClientRect())`
	b.settled()
	b.run("window.before = " + camera + "; window.held = " + middle)
	b.touch(stroke{point{160, 300}, point{120, 300}}, stroke{point{240, 300}, point{280, 300}})
	b.want("("+camera+".a / before.a).toFixed(1)", "2.0")
	b.want("Math.hypot("+middle+".x - held.x, "+middle+".y - held.y) < 3", "true")
	b.want("document.title", "totals · shop")
}

func TestTheKeyboardStaysInTheGraph(t *testing.T) {
	b := openPaths(t, "service")
	const focused = `document.activeElement.closest(".card")?.dataset.name + " " + document.activeElement.className`
	enter := func(selector string) {
		b.Helper()
		b.want(howMany(selector), "1")
		b.run(fmt.Sprintf("document.querySelector(%q).focus()", selector))
		b.press("Enter")
	}
	enter(`[aria-label="Show more downstream of trips"]`)
	b.want(focused, "trips heading")
	enter(`[data-key="expand"]`)
	b.want(focused, "service heading")
	enter(`[data-key="model.shop.service day"]`)
	b.want(focused, "service row lit")
	enter(`[data-key="model.shop.running day"]`)
	b.want("document.title + ' ' + "+focused, "running.day · shop running row lit")
	b.want(`((s) => s.outlineStyle !== "none" && s.outlineColor !== s.backgroundColor)(getComputedStyle(document.activeElement))`, "true")
	enter(`[data-key="model.shop.trips"].heading`)
	b.want("document.title + ' ' + "+focused, "trips · shop trips heading")
}

func TestANarrowScreen(t *testing.T) {
	b := open(t, siteOf(t, hubProject(t)), "#/model.shop.hub")
	b.resize(390, 800)
	b.press("k")
	b.want(texts(".column[aria-current] a.name")+"+main.ariaBusy", "c299false")
	b.want(within(".viewport, .toolbar button:not([data-key=plus], [data-key=minus])", "#main")+" && "+within(".card [aria-current]", ".viewport"), "true")
	b.want("[main.scrollWidth <= main.clientWidth, bar.scrollWidth]", "true,390")

	b.click(`[data-key="sidebar"]`)
	b.want("[tree.offsetWidth, main.offsetWidth]", "390,390")
	b.click(`#tree [data-key="Models/east"]`)
	b.click(`#tree [title="spoke_001"]`)
	b.want(texts("h1")+"+' '+tree.offsetWidth", "spoke_001 0")

	b.click("#query")
	b.write("spoke")
	b.want(within("#results", "body")+" && results.offsetWidth > 350 && results.scrollWidth <= results.clientWidth", "true")
}

// Each line of the file is an address that version 1 wrote for the shop, and what it showed there.
func TestAddressesOfVersion1OpenToTheSamePlace(t *testing.T) {
	lines, err := os.ReadFile("testdata/addresses-v1.tsv")
	if err != nil {
		t.Fatal(err)
	}
	const place = `[document.querySelector("h1").textContent, document.querySelector(".card [aria-current]")?.dataset.key,
		document.querySelector(".tabs [aria-current]")?.dataset.key, location.hash.includes("line=") ? document.querySelector(".listing [aria-current]")?.textContent.trim() : "",
		document.querySelector(".switch")?.ariaChecked].join("|")`
	b := openShop(t, "")
	for line := range strings.Lines(string(lines)) {
		address, want, _ := strings.Cut(strings.TrimSpace(line), "\t")
		b.run(fmt.Sprintf("location.replace(%q)", address))
		b.want(place, want)
		b.want("location.hash", address)
	}
}
