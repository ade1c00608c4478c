package site_test

import (
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"testing"

	"headwater/internal/docs/docstest"
)

func openCatalog(t *testing.T, route string) *tab {
	return open(t, siteOf(t, fixture(t, "catalog")), route)
}

// shown is a case in which a route's page has some texts.
type shown struct{ route, selector, want string }

func (b *tab) wantAll(cases ...shown) {
	b.Helper()
	for _, c := range cases {
		b.run(fmt.Sprintf("location.hash = %q", "#/"+c.route))
		b.want(texts(c.selector), c.want)
	}
}

func TestWhatWasWrittenIsShown(t *testing.T) {
	const sales, orders = "source.shop.till.sales", "model.shop.orders"
	openCatalog(t, "").wantAll(
		shown{"", ".overview :is(h1, strong)", "The shop; orders"},
		shown{sales, ".feed :is(h3, em)", "The source till; tills"},
		shown{sales, ".facts > :nth-last-child(-n+6)", "Loader; fivetran; Loaded at; sent_at; Freshness; warn after 12 hours, error after 1 day"},
		shown{sales, ".column .type", "bigint?"},
		shown{"source.shop.till.shops", ".facts dt", "Relation; File; Loader; Loaded at"},
		shown{"exposure.shop.board", `.facts [href="mailto:finance@example.com"]`, "finance@example.com"},
		shown{orders, ".facts > :nth-last-child(-n+6), aside .meta > *", "Group; books; Owner; Accounts; Email; accounts@example.com; steward; Ines"},
		shown{orders, ".strays .entry :is(.name, p)", "dropped; It was here once."},
		shown{orders + "?column=size", ".column[aria-current] .type, .detail .wide code", "varchar; text"},
		shown{orders + "?column=buyer", ".detail .entry :is(.name, p)", "town; Where they live."},
		shown{orders + "?column=buyer", ".may-use", "boardmay use it"},
	)
}

func TestTestsAreShownInFull(t *testing.T) {
	b := openCatalog(t, "#/model.shop.orders?tab=tests")
	b.want(texts(".test-name"), "unique; accepted_values; large_baskets; no_free_orders; not_null; relationships")
	b.want(texts(".tests summary .chip"), "error; warn; unit test; error; disabled; disabled")
	b.want(texts(`.tabs [data-key="tests"] .size`), "4 + 2 disabled")
	b.want(texts(".terms > div"), `values: ["small","large"]; where: id > 0; field: id; to: ref('retired'); It refers to ref('retired'), which is disabled or missing.`)

	b.click(`[data-keep^="test accepted_values"] .test-name`)
	b.want(texts(".test-detail .listing")+`.includes("where id > 0) dbt_subquery\n  where size not in ('small', 'large')")`, "true")
	b.click(`[data-keep^="test large_baskets"] .test-name`)
	b.want(texts(".test-detail em, .fixture :is(h3, th, td)"), "large; Given ref('cleaned'); id; cents; email; 1; 100; ; 2; ; null; It expects; id; size; 1; large")

	b.wantAll(
		shown{"model.shop.orders", ".column .test", "unique; accepted_values"},
		shown{"model.shop.masked?tab=tests", ".disabled .test-name", "old_rule; someday"},
		shown{"model.shop.order_counts?tab=tests", ".panel", "Nothing tests this model."},
	)
}

func TestJoinsNameTheirTablesAndColumns(t *testing.T) {
	b := openCatalog(t, "#/model.shop.orders?tab=joins")
	b.want(texts(".join b, .joined .table .name, .joined .local, .joined li, .join > .sql"),
		"left join; cleaned; cleaned.shop; branches; branch ← till.shops.id; on branches.branch = c.shop")
	b.click(".joined li a")
	b.want("document.title", "cleaned.shop · shop")
}

func TestAnErrorDoesNotLookLikeADoubt(t *testing.T) {
	b := openCatalog(t, "")
	b.want(texts(".shelf:first-child :is(h2, .name, .badge)"), "Errors; wrong; error")
	const look = `["color", "backgroundColor"].map((p) => getComputedStyle(document.querySelector(".title .badge"))[p])`
	b.wantAll(shown{"model.shop.wrong", ".title .badge, .tabs .error", "error; 1"})
	b.want(texts(".caveat.error li")+`.includes("absent")`, "true")
	b.run("window.ofError = " + look)
	b.wantAll(shown{"model.shop.unsure", ".title .badge, .tabs .error", "partial"})
	b.want(texts(".caveat.partial li")+`.includes("not_installed")`, "true")
	b.want(look+".some((value, i) => value === ofError[i])", "false")
}

func TestAnAncestorsMarkIsShownAsTheAncestors(t *testing.T) {
	openCatalog(t, "").wantAll(
		shown{"source.shop.till.sales", ".column .chip", "is_primary_key: true; pii; pii_free"},
		shown{"model.shop.order_counts", ".column .chip.mark, .carried > div > *", "data of till.sales.id, marked; is_primary_key"},
		shown{"model.shop.order_counts?column=orders", ".detail > :last-child :is(h3, li)", "Ancestors marked is_primary_key; till.sales.id"},
		// One is cleared by the policy's function, and the other sheds the mark.
		shown{"model.shop.masked", ".column .chip, .carried", "pii: false"},
	)
}

func TestAMarksPageSaysWhereItGoes(t *testing.T) {
	b := openCatalog(t, "")
	b.want(texts(".shelf.marks :is(h2, .chip)"), "Tags; daily 1; pii 1; pii_free 1; Meta; is_primary_key 1; steward 1; unit 1")
	b.click(`.shelf.marks [href="#/?mark=pii"]`)
	b.want(texts(".caveat code:first-child, .reach td"), "access:public; till.sales; email")
	b.click(`.tabs [href*="tab=goes"]`)
	b.want(texts(".reach td .name, .reach li"), "cleaned; email ← till.sales.email; orders; email ← till.sales.email")
	b.click(".filter")
	b.write("ord")
	b.want(texts(".reach td .name"), "orders")
	b.wantAll(
		shown{"?mark=pii&tab=may", ".reach .name", "board"},
		shown{"?mark=steward", ".reach :is(code, .name)", "Ines; orders"},
		shown{"?mark=pi", "h1", "Not found"},
	)
}

func TestALinkOfDbtsSiteLeadsToThePage(t *testing.T) {
	b := openCatalog(t, "")
	b.click(".overview a")
	b.want("location.hash", "#/model.shop.orders")
}

func TestAMarksPageFlagsItsBreaches(t *testing.T) {
	b := open(t, siteOf(t, fixture(t, "policies")), "#/?mark=pii")
	b.want(texts(".policy.error li"), "directory.entry desk.members.email → directory.entry; scoresunsure the lineage of scored is not exact")
	b.want(`[...document.querySelectorAll(".policy")].map((note) => note.childNodes[2].data).join("")`,
		". It is breached in 1 column. It may be breached in 1 other place.. Nothing breaches it.")
	b.click(".policy.error a")
	b.want("location.hash", "#/model.shop.directory?column=entry")
}

// coloured is an expression for the stretches of code that have one kind of token's colour.
func coloured(kind string) string {
	return fmt.Sprintf(`[...CSS.highlights.get("sql-%s")].map((r) => r.startContainer.data.slice(r.startOffset, r.endOffset)).join("; ")`, kind)
}

func TestCodeOpensAtTheColumnsLine(t *testing.T) {
	b := openCatalog(t, "#/model.shop.orders?column=size")
	b.click(`.definition [href*="tab=sql"]`)
	const expression = "    case when c.cents >= 100\n        then 'large' else 'small' end as size,\n"
	b.want(texts(".listing [aria-current]"), expression)
	b.wantAll(
		shown{"model.shop.orders?column=size&tab=source", ".listing [aria-current]", "    case when c.cents >= {{ large }}\n"},
		shown{"model.shop.orders?column=size&tab=sql", ".listing [aria-current]", expression},
		shown{"model.shop.orders?column=branch&in=CTE-BRANCHES-1&tab=sql", ".listing [aria-current]", "branches as (select id as branch, town from \"till\".\"shops\")\n"},
	)
}

func TestLongSQLIsAllInThePage(t *testing.T) {
	sql := "{% set one = 1 %}select 0 as first /*" + strings.Repeat("\n", 2) + strings.Repeat("select\n", 150) + "*/"
	for i := range 3000 {
		sql += fmt.Sprintf("\n, {{ one }} as c%d", i)
	}
	b := open(t, siteOf(t, docstest.Write(t, "-- models/long.sql --\n"+sql)), "#/model.shop.long?tab=sql&column=c2500")
	const inView = `((e) => e.getBoundingClientRect().top > panel.getBoundingClientRect().top && e.getBoundingClientRect().top < innerHeight)`
	b.run(`window.panel = document.querySelector(".panel")`)
	b.want(texts(".listing [aria-current]")+"+"+inView+`(document.querySelector(".listing [aria-current]"))`, ", 1 as c2500\ntrue")
	b.want(`(find("as c2999"), getSelection())`, "as c2999")

	// This block starts within a comment.
	b.run(`document.querySelector(".listing .block:nth-child(2)").scrollIntoView(); panel.scrollTop += 60`)
	b.want(coloured("comment")+`.includes("select\n*/") && !`+coloured("keyword")+`.includes("select; select")`, "true")
}

func TestCopiedSQLRuns(t *testing.T) {
	if _, err := exec.LookPath("duckdb"); err != nil && os.Getenv("CI") == "" {
		t.Skip("duckdb is not on the PATH")
	}
	b := openCatalog(t, "#/model.shop.orders?tab=sql&column=size")
	b.run("navigator.clipboard.writeText = async (text) => { window.copied = text }")
	b.click(".copy")
	b.want(texts(".copy"), "Copied")
	b.run(`getSelection().selectAllChildren(document.querySelector(".listing"))`)
	const tables = `create schema till;
		create table till.sales as select 1 as id, 'a@b' as email, 250 as cents, 7 as shop;
		create table till.shops as select 7 as id, 'Ghent' as town;`
	for _, sql := range []string{b.value("copied"), b.value("getSelection()")} {
		got, err := exec.CommandContext(t.Context(), "duckdb", "-csv", "-noheader", ":memory:", "-c", tables+sql).CombinedOutput()
		if want := "1,a@b,large,\"{'town': Ghent}\",5\n"; err != nil || string(got) != want {
			t.Errorf("got %q, %v; want %q from\n%s", got, err, want, sql)
		}
	}
}

func TestSQLThatCannotRunSaysWhatItLacks(t *testing.T) {
	t.Setenv("REGION", "north")
	b := open(t, siteOf(t, docstest.Write(t, "-- models/m.sql --\nselect '{{ env_var('REGION') }}' as region")), "#/model.shop.m?tab=sql")
	b.want(texts(".gaps, .listing"), "To run this, fill in ${REGION} from the environment.; select '${REGION}' as region\n")
}

func TestMarkupInTheCatalogStaysText(t *testing.T) {
	const markup = "<img src=x.png onerror=window.hacked=1>"
	archive, err := os.ReadFile("testdata/markup.txtar")
	if err != nil {
		t.Fatal(err)
	}
	b := open(t, siteOf(t, docstest.Write(t, strings.ReplaceAll(string(archive), "X", markup))), "")
	for _, route := range []string{
		"?", "source.shop.raw.t", "model.shop.m?column=a", "model.shop.m?tab=tests", "model.shop.m?tab=joins",
		"?mark=" + url.QueryEscape(markup), searching(markup),
	} {
		b.run(fmt.Sprintf("location.hash = %q", "#/"+route))
		b.want("main.ariaBusy + main.textContent.includes('"+markup+"')", "falsetrue")
		b.run(`for (const fold of main.querySelectorAll(".tests details")) fold.open = true`)
		b.want(howMany(".tests details")+" - "+howMany(".test-detail"), "0")
		b.want(harmless, "true")
	}
}
