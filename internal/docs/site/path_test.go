package site_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"headwater/internal/docs/content"
	"headwater/internal/docs/docstest"
	"headwater/internal/docs/site"
	"headwater/internal/trace"
	"headwater/lineage"
)

func openPaths(t *testing.T, route string) *tab {
	return open(t, siteOf(t, fixture(t, "paths")), "#/model.shop."+route)
}

// copiedList presses the list's Copy button, and gives what it would put on the clipboard.
const copiedList = `(() => {
	let text = "";
	navigator.clipboard.writeText = async (copied) => (text = copied);
	document.querySelector(".path-list .offer").click();
	return text;
})()`

const counts = `[...document.querySelectorAll(".counts button, .counts span")].map((e) => e.textContent).join(" ")`

// TestPathEqualsTrace also samples the project in HEADWATER_BENCH_PROJECT, if there is one.
func TestPathEqualsTrace(t *testing.T) {
	graphs := map[string]*lineage.Graph{
		"paths": docstest.Scan(t, fixture(t, "paths")), "shop": docstest.Scan(t, fixture(t, "shop")), "example": docstest.Scan(t, "../../../fixtures/example"),
		"same-table": docstest.Scan(t, fixture(t, "same-table")),
	}
	if os.Getenv("HEADWATER_BENCH_PROJECT") != "" {
		graphs["large"] = benchGraph(t)
	}
	for name, g := range graphs {
		t.Run(name, func(t *testing.T) {
			docs := content.New(g, g)
			b := open(t, site.New(docs, docstest.CTEs), "")
			columns, steps := sampleColumns(docs, 200), 0
			for _, id := range columns {
				page := docs.Page(id.Node)
				b.run(fmt.Sprintf("location.replace(%q)", "#/"+url.QueryEscape(page.ID)+"?column="+url.QueryEscape(id.Column)))
				b.want("document.title + main.ariaBusy", page.Title+"."+id.Column+" · "+docs.Title+"false")
				got, want := listedSteps(b.value(copiedList)), tracedSteps(t, docs, id)
				if steps += len(want); !slices.Equal(got, want) {
					t.Errorf("%v\n got %q\nwant %q", id, got, want)
				}
			}
			if t.Log(len(columns), "columns,", steps, "steps"); steps < len(columns) {
				t.Error("the sample has hardly a path")
			}
		})
	}
}

func sampleColumns(docs *content.Documentation, most int) (sample []lineage.ColumnID) {
	var all []lineage.ColumnID
	for _, p := range docs.Pages {
		for _, c := range p.Node.Columns {
			all = append(all, lineage.ColumnID{Node: p.Node.ID, Column: c.Name})
		}
	}
	for i := 0; i < len(all); i += len(all)/most + 1 {
		sample = append(sample, all[i])
	}
	return sample
}

var remark = regexp.MustCompile(` \((indirect|a guess|indirect, a guess)\)$`)

// listedSteps reads a copied list as lines such as "Upstream model orders.amount", sorted.
func listedSteps(text string) (steps []string) {
	var side string
	for line := range strings.Lines(text) {
		if step, ok := strings.CutPrefix(strings.TrimSuffix(line, "\n"), "  "); ok {
			steps = append(steps, side+" "+remark.ReplaceAllString(step, ""))
		} else {
			side, _, _ = strings.Cut(line, ":")
		}
	}
	slices.Sort(steps)
	return steps
}

// tracedSteps gives the same from the JSON of a trace.
func tracedSteps(t *testing.T, docs *content.Documentation, start lineage.ColumnID) (steps []string) {
	var text bytes.Buffer
	var traced struct {
		Upstream, Downstream []struct{ From, To lineage.FieldID }
	}
	both := trace.Options{Upstream: true, Downstream: true, Depth: lineage.Unlimited}
	if err := trace.New(docs.Graph, both, lineage.FieldID{ColumnID: start}).WriteJSON(&text, true); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(text.Bytes(), &traced); err != nil {
		t.Fatal(err)
	}
	sides := map[string]map[lineage.FieldID]bool{"Upstream": {}, "Downstream": {}}
	for _, link := range traced.Upstream {
		sides["Upstream"][link.From] = true
	}
	for _, link := range traced.Downstream {
		sides["Downstream"][link.To] = true
	}
	for side, met := range sides {
		for id := range met {
			page := docs.Page(id.Node)
			step := side + " " + page.Node.Kind.Noun() + " " + page.Title
			switch {
			// The list gives a field only where its whole column is not on the path.
			case id.ColumnID == start, id.Field != "" && met[lineage.FieldID{ColumnID: id.ColumnID}]:
			case id.Column != "":
				steps = append(steps, strings.TrimSuffix(step+"."+id.Column+"."+id.Field, "."))
			case side == "Downstream" && trace.IsOpaque(page.Node):
				steps = append(steps, step+" (may use it)")
			default:
				steps = append(steps, step+" (rows)")
			}
		}
	}
	slices.Sort(steps)
	return steps
}

func TestPathGoesOnFromRowsAndThroughFields(t *testing.T) {
	b := openPaths(t, "trips?column=route")
	b.want(cardNames, "board carried daily_trips lines packed raw.trips running service service_model trips")
	b.want(counts, "Upstream 1 source Downstream 5 models 1 exposure 1 metric 1 semantic model")
	b.want(copiedList, `Upstream: 1 source
  source raw.trips.route
Downstream: 5 models, 1 exposure, 1 metric, 1 semantic model
  exposure board (may use it)
  metric daily_trips.daily_trips (indirect)
  model service.trips (indirect)
  model lines.line
  model packed.detail.line
  model running (rows)
  model carried.detail.line
  semantic model service_model.trips_run (indirect)
`)
	b.run(`location.hash = "#/model.shop.named?column=label"`)
	b.want(texts(".path-list .entry"), "routeslabela guess; stopslabela guess")
}

func TestAPathThroughAModelsOwnRowsIsDrawn(t *testing.T) {
	b := openPaths(t, "growing?column=day&ctes=hidden")
	b.want(indirectWires, "(rows) → n: counted; day → (rows): filter")
}

func TestPythonAndFailedModelsMayUseAColumn(t *testing.T) {
	b := openPaths(t, "prices?column=price")
	b.want(`[...document.querySelectorAll(".card")].filter((e) => e.textContent.includes("may use it")).map((e) => e.dataset.name).sort()`, "broken,forecast")
	b.want(texts(".owner:has(.unsure) .breakable"), "broken; forecast")
	b.want(howMany(".viewport .unsure")+"+' '+"+texts(".toolbar .key"), "2 direct; indirect; may use it")
}

func TestListIsFilteredCountedAndCopied(t *testing.T) {
	b := openPaths(t, "trips?column=route")
	b.click(".path-list input")
	b.write("marts")
	b.want(counts, "Upstream nothing Downstream 2 models")
	b.want(copiedList, "Downstream: 2 models\n  model service.trips (indirect)\n  model lines.line\n")
	b.write(" service.tr")
	b.want(texts(".path-list .owner"), "service")
	b.write("z")
	b.want(texts(".path-list .empty"), "Nothing matches.")
	b.want("location.hash", "#/model.shop.trips?column=route&find=marts+service.trz")

	b.run(`location.hash = "#/model.shop.trips?column=route"`)
	b.click(`[data-key="down.exposure"]`)
	b.want(texts(".path-list .owner .breakable")+"+' '+location.hash", "board #/model.shop.trips?column=route&only=down.exposure")

	// With no column, it lists ancestors and descendants.
	b.run(`location.hash = "#/model.shop.running"`)
	b.want(howMany(".path-list[hidden]"), "1")
	b.press("l")
	b.want(counts, "Upstream 1 source 1 model Downstream 1 model 1 exposure 1 metric 1 semantic model")
}

func TestACTEsColumnHasItsExpressionAndLine(t *testing.T) {
	b := openPaths(t, "growing?column=fare")
	b.click(`[data-key="CTE-DOUBLED-1 fare"]`)
	b.want(texts(".step-note :is(h2, .sql, .place)"), "doubled.fare; fare * 2; models/middle/growing.sql:8; rendered SQL")
	b.click(".step-note a.place")
	b.want(texts(".listing [aria-current]")+".trim()", "fare * 2 as fare")
	b.want(texts(".step-note h2"), "doubled.fare")
	b.press("Escape")
	b.want(howMany(".step-note[hidden]"), "1")
}

func TestACTEsColumnOutlastsHidingCTEs(t *testing.T) {
	b := openPaths(t, "growing?column=fare&in=CTE-DOUBLED-1")
	const shown = "doubled.fare growing.fare raw.trips.fare recent.fare rounded.fare trips.fare"
	b.want(litRows, shown)
	b.press("c")
	b.want(litRows, "doubled.fare growing.fare raw.trips.fare trips.fare")
	b.want(howMany(".viewport .direct")+"+' '+"+texts(".chosen, .hint"), "3 fare")
	b.press("c")
	b.want(litRows, shown)
}

func TestNoColumnOfAPathIsFolded(t *testing.T) {
	var columns []string
	for i := range 70 {
		columns = append(columns, fmt.Sprintf("x + %d as c%d", i, i))
	}
	archive := "-- models/one.sql --\nselect 1 as x\n-- models/wide.sql --\nselect " + strings.Join(columns, ", ") + " from {{ ref('one') }}"
	b := open(t, siteOf(t, docstest.Write(t, archive)), "#/model.shop.one?column=x")
	b.want(howMany(`[data-name="wide"] .lit`)+"+' '+"+howMany(".foot")+"+' '+"+howMany(".entry li"), "70 0 70")
}
