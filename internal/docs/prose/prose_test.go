package prose

import (
	"html"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	rawhtml "github.com/yuin/goldmark/renderer/html"

	"headwater/internal/report/reporttest"

	"headwater/internal/report/markdown"
)

var pages Pages = func(id string) string { return map[string]string{"": "home", "model.shop.orders": "orders"}[id] }

func TestDescriptions(t *testing.T) {
	const outward = ` target="_blank" rel="noopener noreferrer"`
	for _, c := range []struct{ text, html, markdown string }{
		{"**Paid** in `cents`, by user_id", "<p><strong>Paid</strong> in <code>cents</code>, by user_id</p>", "**Paid** in `cents`, by user_id"},
		{"array<string>", "<p>array&lt;string&gt;</p>", `array\<string\>`},
		{"<div>\nx\n</div>", "<p>&lt;div&gt;\nx\n&lt;/div&gt;</p>", `\<div\> x \</div\>`},
		{"[a](javascript:x()) [b](../c)", "<p>a b</p>", "a b"},
		{"![a](https://e.example/p.png)", `<p><a href="https://e.example/p.png"` + outward + ">a</a></p>", "[a](https://e.example/p.png)"},
		{"[a](#!/model/model.shop.orders#columns) [b](/#!/overview)", `<p><a href="orders">a</a> <a href="home">b</a></p>`, "[a](orders) [b](home)"},
		{"[a](#!/model/model.shop.gone) [b](#!/model/javascript:x)", "<p>a b</p>", "a b"},
		{"<a@e.example>", `<p><a href="mailto:a@e.example"` + outward + ">a@e.example</a></p>", "[a@e.example](mailto:a@e.example)"},
		{"# Top\n\n1. a\n   - b", "<h1>Top</h1>\n<ol>\n<li>a\n<ul>\n<li>b</li>\n</ul>\n</li>\n</ol>", "**Top**\n\n1. a\n   \n   - b"},
		{"````\n```\nopen", "<pre><code>```\nopen\n</code></pre>", "````\n```\nopen\n````"},
		{"a|b\n-:|-\n1|`x\\|y`", "", "| a | b |\n|---|---|\n| 1 | <code>x\\|y</code> |"},
	} {
		if got := strings.TrimSpace(pages.HTML(c.text)); c.html != "" && got != c.html {
			t.Errorf("HTML(%q) = %q, want %q", c.text, got, c.html)
		}
		if got := pages.Markdown(c.text); got != c.markdown {
			t.Errorf("Markdown(%q) = %q, want %q", c.text, got, c.markdown)
		}
	}
}

func TestSummary(t *testing.T) {
	if got := Summary("One *row*\nfor a < b.\n\nMore."); got != "One row for a < b." {
		t.Errorf("got %q", got)
	}
}

// trusting renders Markdown as a wiki that allows any HTML would.
func trusting(t *testing.T, text string) string {
	var out strings.Builder
	reader := goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough), goldmark.WithRendererOptions(rawhtml.WithUnsafe()))
	if err := reader.Convert([]byte(text), &out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestEscapedNamesReadAsThemselves(t *testing.T) {
	for _, name := range reporttest.HostileNames {
		got := html.UnescapeString(trusting(t, markdown.Escape(name)))
		if want := "<p>" + strings.TrimSpace(strings.ReplaceAll(name, "\n", " ")) + "</p>\n"; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

var harmlessTag = regexp.MustCompile(`^<(/?(p|h\d|em|strong|del|code|pre|blockquote|ul|ol|li|br|hr|table|thead|tbody|tr|th|td|a)|` +
	`(ol start|t[hd] align|code class)="[^"]*"|a href="(?i:https?://|mailto:)[^"]*"( target="_blank" rel="noopener noreferrer")?|a href="(home|orders)")>$`)

func FuzzNothingCanRunOrFetch(f *testing.F) {
	for _, seed := range append(reporttest.HostileNames,
		"![a][b]\n\n[b]: javascript:x", "\\![a](https://e.example)", "`<b>`[](x)`<i>`", "&lt;script&gt;", "[`]`](http://a/\"b c)", "> ```\n> <b>", "- ```\n  <b>\n",
	) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		row := trusting(t, "| a | b |\n|---|---|\n| "+pages.Cell(text)+" | "+markdown.Code(text)+markdown.Escape(text)+" |\n")
		if strings.Count(row, "<td>") != 2 {
			t.Errorf("the text broke out of its cell: %s", row)
		}
		for _, out := range []string{pages.HTML(text), trusting(t, pages.Markdown(text)), trusting(t, markdown.CodeBlock("sql", text)), row} {
			for _, found := range tag.FindAllString(out, -1) {
				if !harmlessTag.MatchString(found) {
					t.Errorf("%s in %s", found, out)
				}
			}
		}
	})
}
