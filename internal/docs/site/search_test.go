package site_test

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"headwater/internal/docs/docstest"
)

func searching(query string) string { return "?search=" + url.QueryEscape(query) }

func TestSearchReadsAllThatWasWritten(t *testing.T) {
	const names = ".hit .name"
	openCatalog(t, "").wantAll(
		shown{searching("the quarterly audits"), ".hit :is(.name, mark)", "orders; quarterly; audit"},
		shown{searching("large basket"), names, "size"},
		shown{searching("furlongs"), ".hit :is(.name, .excerpt)", "size; unit: furlongs"},
		shown{searching("ines"), names, "orders"},
		shown{searching("fivetran"), names, "till.sales; till.shops"},
		// The column that was described comes before those that inherit from it.
		shown{searching("receipt"), ".hit .context", "in till.sales; in orders; in cleaned"},
		shown{searching("quartelry"), ".home > p, " + names, "1 result for “quarterly”; orders"},
		shown{searching("<img src=x>zzz"), names, ""},
	)
}

func TestTagsMatchExactly(t *testing.T) {
	const hits = `.hit:not([href*="mark="]) :is(.name, .excerpt)`
	const carried = "email; Not marked itself: it holds data of till.sales.email"
	openCatalog(t, "").wantAll(
		shown{searching("tag:pii"), hits, "email; Where the réceipt goes.; " + carried + "; " + carried},
		shown{searching("tag:pi"), ".hit .name", "pii; pii_free"},
		shown{searching("meta:steward=ines tag:daily"), hits, "orders; One row for each order. Refunds are left out, and so is whatever the quarterly audit struck off."},
		shown{searching("meta:steward=ine"), hits, ""},
	)
}

func TestSearchRanksByCloseness(t *testing.T) {
	archive := "-- models/schema.yml --\nmodels: [{name: notes, description: Says daily how the trips were scheduled.}]\n"
	for _, name := range []string{"notes", "fct_scheduled_trips", "int_quality_scheduled_trips_in_feed", "daily_trip_schedules", "daily_fares", "fct_daily_scheduled_trips"} {
		archive += "-- models/" + name + ".sql --\nselect 1 as id\n"
	}
	open(t, siteOf(t, docstest.Write(t, archive)), "").wantAll(
		shown{searching("daily scheduled trips"), ".hit :is(.name, s)",
			"fct_daily_scheduled_trips; daily_trip_schedules; fct_scheduled_trips; daily; int_quality_scheduled_trips_in_feed; daily; notes"},
		shown{searching("fct_scheduled_trips"), ".hit .name", "fct_scheduled_trips"},
	)
}

func TestSearchShowsEveryHit(t *testing.T) {
	var columns []string
	for i := range 300 {
		columns = append(columns, fmt.Sprintf("1 as fare_%d", i))
	}
	b := open(t, siteOf(t, docstest.Write(t, "-- models/fares.sql --\nselect "+strings.Join(columns, ", "))), "")
	b.search("fare")
	b.want(`(results.scrollTop = 1e6, `+howMany("#results .hit")+")", "301")
	b.click(".tally")
	b.click(`.tabs [href$="kind=column"]`)
	b.want(`(main.scrollTop = 1e6, `+howMany("#main .hit")+`) + " " + location.hash`, "300 #/?search=fare&kind=column")
}
