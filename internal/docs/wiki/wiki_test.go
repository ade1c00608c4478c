package wiki_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"

	"headwater/internal/docs/docstest"
	"headwater/internal/docs/wiki"
)

// wantIn looks for some texts in each of the named pages of a fixture's wiki.
func wantIn(t *testing.T, fixture string, texts map[string][]string) {
	t.Helper()
	archive, err := os.ReadFile("../site/testdata/" + fixture + ".txtar")
	if err != nil {
		t.Fatal(err)
	}
	pages := map[string]string{}
	for _, file := range wiki.Files(docstest.Documentation(t, docstest.Write(t, string(archive)))) {
		pages[file.Name] = file.Text
	}
	for name, wanted := range texts {
		for _, want := range wanted {
			if !strings.Contains(pages[name], want) {
				t.Errorf("%s lacks %q:\n%s", name, want, pages[name])
			}
		}
	}
}

func TestPagesHoldWhatWasWritten(t *testing.T) {
	wantIn(t, "catalog", map[string][]string{
		"index.md": {"Start at [**orders**](model.orders.md).", "| [pii](mark.pii.md) | 1 place | 2 columns |", "| [wrong](model.wrong.md) |  | **error** |", "| [unsure](model.unsure.md) |  | partial"},
		"source.till.sales.md": {
			"- Loader: `fivetran`\n- Loaded at: `sent_at`\n- Freshness: `warn after 12 hours, error after 1 day`", "What the *tills* send each night.",
		},
		"exposure.board.md": {"- Owner: `Finance`\n- Email: `finance@example.com`"},
		"model.orders.md": {
			"| `buyer.town` |  | Where they live. |", "| `dropped` | It was here once. |", "`VARCHAR`<br>(`text` in YAML)",
			"| left | [cleaned](model.cleaned.md): `shop` | branches: `branch` ([till.shops.id](source.till.shops.md)) | `branches.branch = c.shop` |",
			"| `size` | `values: [\"small\",\"large\"]`<br>`where: id > 0` | warn |", "| error | **Disabled.** |", "where size not in ('small', 'large')",
			"It expects:\n\n| `id` | `size` |\n|---|---|\n| `1` | `large` |", "with __dbt__cte__cleaned as (", "'a\n\n\nb'",
		},
		"model.order_counts.md": {"| Expression | Ancestors' marks |\n", "(mark.is_primary_key.md) of [till.sales.id](source.till.sales.md) |"},
		"model.unsure.md":       {"could not be known.\n> - "},
		"mark.pii.md":           {"| [orders.email](model.orders.md) | [till.sales.email](source.till.sales.md) |", "## May hold it\n\n- [board](exposure.board.md)"},
	})
}

func TestAMarksPageListsItsBreaches(t *testing.T) {
	wantIn(t, "policies", map[string][]string{"mark.pii.md": {
		"- [directory](model.directory.md) **breaches it**: desk.members.email → directory.entry\n- [scores](model.scores.md) may breach it: ",
		"A policy keeps it out of `towns`.\n\n## Written on",
	}})
}

func TestPagesOfTheFirstReleaseAreStillItsOwn(t *testing.T) {
	const released = "<!-- Written by headwater docs, which will replace any change made here. -->\n\n# old\n"
	folder := t.TempDir()
	docstest.Save(t, filepath.Join(folder, "index.md"), released)
	docstest.Save(t, filepath.Join(folder, "model.gone.md"), released)
	if err := wiki.Save(t.Context(), folder, wiki.Files(docstest.Documentation(t, docstest.Write(t, "-- models/a.sql --\nselect 1 as x")))); err != nil {
		t.Fatal(err)
	}
	if files, _ := filepath.Glob(filepath.Join(folder, "model.*")); len(files) != 1 || filepath.Base(files[0]) != "model.a.md" {
		t.Errorf("got %q", files)
	}
}

func TestMarkupStaysText(t *testing.T) {
	archive, err := os.ReadFile("../site/testdata/markup.txtar")
	if err != nil {
		t.Fatal(err)
	}
	folder := docstest.Write(t, strings.ReplaceAll(string(archive), "X", "<img src=x.png> | ![a](x.png)"))
	reader := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(html.WithUnsafe()))
	for _, file := range wiki.Files(docstest.Documentation(t, folder)) {
		var page strings.Builder
		if err := reader.Convert([]byte(file.Text), &page); err != nil || strings.Contains(page.String(), "<img") || file.Name != "mark.link.md" && !strings.Contains(page.String(), "&lt;img") {
			t.Errorf("%s reads as %s, %v", file.Name, &page, err)
		}
	}
}
