// Package site prints the documentation as one HTML file that makes no request.
//
// The page inflates an index of names and edges when it opens. All else lies in
// compressed chunks that it inflates as they are needed. web/data.d.ts gives
// the browser's view of the types here.
package site

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"slices"
	"sync"

	"headwater/internal/docs/content"
	"headwater/internal/report"
)

// Site is a page that is ready to be written.
type Site struct {
	title string
	// blocks are the page's data: gzipped JSON in base64, by element id.
	blocks []block
}

// New lays out the documentation. Shown chooses the result sets that appear between a node and its parents.
func New(b *content.Documentation, shown report.Shown) *Site {
	numbers := number(b)
	pager := printer{b, numbers, shown, newLibrary(b), map[string]string{}}
	var pages, marks, searched, texts []block
	var pageStarts, markStarts []int
	var work sync.WaitGroup
	work.Go(func() {
		pages, pageStarts = chunk("page", b.Pages, pager.page)
		marks, markStarts = chunk("mark", b.Marks, pager.reach)
		searched = single("words", pager.words())
	})
	index := newIndex(b, numbers)
	texts, index.CodeChunks = chunk("code", pager.code.texts, func(text string) any { return text })
	work.Wait()
	index.PageChunks, index.MarkChunks = pageStarts, markStarts
	return &Site{b.Title, slices.Concat(single("index", index), pages, marks, searched, texts)}
}

// Version differs between sites that show different things.
func (s *Site) Version() string {
	sum := sha256.New()
	for _, b := range s.blocks {
		sum.Write([]byte(b.text))
	}
	return hex.EncodeToString(sum.Sum(nil)[:8])
}

// Write writes the page as a file that stands alone.
func (s *Site) Write(w io.Writer) error { return s.write(w, "") }

// WriteLive writes the page for a server. It asks the server's "status" for a
// Status again and again, and reloads when the version there is not its own.
func (s *Site) WriteLive(w io.Writer) error { return s.write(w, s.Version()) }

// Status is what a server tells a live page.
type Status struct {
	Version string `json:"version"`
	// Problem says why the page is out of date.
	Problem string `json:"problem"`
}
