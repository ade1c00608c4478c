// Package wiki prints the documentation as Markdown files: an index, and a page for each node and each mark.
package wiki

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"headwater/internal/docs/content"
	"headwater/internal/docs/prose"
	"headwater/internal/report"
	"headwater/internal/report/markdown"
)

// stamp opens every file, and tells it from those that people wrote.
const stamp = "<!-- Written by headwater docs, which will replace any change made here. -->\n"

const indexName = "index.md"

// File is one page of the wiki.
type File struct{ Name, Text string }

type wiki struct {
	*content.Documentation
	files     map[*content.Page]string
	markFiles map[string]string
}

// Files gives the index, then the pages. They lie in one folder, as some wikis require.
func Files(b *content.Documentation) []File {
	w, names := wiki{b, map[*content.Page]string{}, map[string]string{}}, fileNames{}
	for _, p := range b.Pages {
		w.files[p] = names.next(string(p.Node.Kind), p.Title)
	}
	for _, reach := range b.Marks {
		w.markFiles[reach.Name] = names.next("mark", reach.Name)
	}
	files := []File{{indexName, w.index()}}
	for _, p := range b.Pages {
		files = append(files, File{w.files[p], w.page(p)})
	}
	for _, reach := range b.Marks {
		files = append(files, File{w.markFiles[reach.Name], w.markPage(reach)})
	}
	return files
}

var unsafeInName = regexp.MustCompile(`[^\w.-]+`)

const longestName = 180

// fileNames counts the uses of each stem, in lower case.
type fileNames map[string]int

// next gives a name that stays in the folder, and that differs from the others even where letter case does not count.
func (uses fileNames) next(kind, title string) string {
	stem := kind + "." + unsafeInName.ReplaceAllString(title, "_")
	stem = stem[:min(len(stem), longestName)]
	key := strings.ToLower(stem)
	if uses[key]++; uses[key] > 1 {
		stem = fmt.Sprintf("%s~%d", stem, uses[key])
	}
	return stem + ".md"
}

// prose writes descriptions with links to the wiki's own pages.
func (w wiki) prose() prose.Pages {
	return func(id string) string {
		if id == "" {
			return indexName
		}
		return w.files[w.Page(id)]
	}
}

func (w wiki) pageLink(p *content.Page) string { return w.link(p.Title, p) }

func (w wiki) link(text string, p *content.Page) string {
	return "[" + markdown.Escape(text) + "](" + w.files[p] + ")"
}

func (w wiki) index() string {
	var d document
	d.add("# " + markdown.Escape(w.Title))
	d.add(markdown.Escape(w.Setup))
	for _, overview := range w.Overviews {
		d.section(markdown.Escape("About "+overview.Package), w.prose().Markdown(overview.Text))
	}
	pages := slices.Clone(w.Pages)
	slices.SortStableFunc(pages, func(a, b *content.Page) int { return slices.Compare(a.Folder, b.Folder) })
	var rows [][]string
	for i, p := range pages {
		rows = append(rows, []string{w.pageLink(p), markdown.Escape(prose.Summary(p.Description)), strings.Join(mapped(p.Caveats, caveatName), ", ")})
		if i+1 == len(pages) || !slices.Equal(p.Folder, pages[i+1].Folder) {
			d.table(markdown.Escape(strings.Join(p.Folder, " / ")), []string{"Name", "Description", "Lineage"}, rows)
			rows = nil
		}
	}
	d.table("Tags and meta", []string{"Mark", "Written on", "Goes to"}, mapped(w.Marks, func(reach *content.Reach) []string {
		cells := []string{w.markLink(reach.Name, reach.Name), report.Count(len(reach.Bearers), "place"), ""}
		if reach.Carriers != nil {
			cells[2] = report.Count(len(reach.Carriers), "column")
		}
		return cells
	}))
	d.diagnostics(w.Documentation, w.Diagnostics)
	return d.text()
}
