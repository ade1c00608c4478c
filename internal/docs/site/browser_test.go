package site_test

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"headwater/internal/docs/site"
)

// patience is generous, for a busy machine. A test that passes never waits for it.
const patience = 30 * time.Second

// tab is a browser tab. Its test fails on any script error or breach of the page's policy.
type tab struct {
	testing.TB
	id int
}

func newTab(t testing.TB) *tab {
	t.Helper()
	browser.start(t)
	browser.tabs++
	b := &tab{t, browser.tabs}
	t.Cleanup(func() {
		var faults []string
		b.do("close", nil, &faults)
		for _, fault := range faults {
			t.Error(fault)
		}
		if t.Failed() {
			t.Log("in", browser.name)
		}
	})
	// The first call opens the tab.
	b.run("")
	return b
}

func (b *tab) do(action string, argument, result any) {
	b.Helper()
	if err := browser.call(b.id, action, argument, result); err != nil {
		b.Fatalf("%s %v: %v", action, argument, err)
	}
}

// requested lists the addresses that the page has asked for, apart from its own.
func (b *tab) requested() (addresses []string) {
	b.Helper()
	b.do("requests", nil, &addresses)
	own := b.value("location.href.split('#')[0]")
	return slices.DeleteFunc(addresses, func(address string) bool {
		address, _, _ = strings.Cut(address, "#")
		return address == own || strings.HasPrefix(address, "data:")
	})
}

// save writes a site to a file, and gives its address and its size.
func save(t testing.TB, s *site.Site) (address string, size int) {
	t.Helper()
	var page strings.Builder
	path := filepath.Join(t.TempDir(), "site.html")
	if err := s.Write(&page); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(page.String()), 0o644); err != nil {
		t.Fatal(err)
	}
	return (&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String(), page.Len()
}

// open shows a site from disk, at a route such as "#/model.shop.orders".
func open(t *testing.T, s *site.Site, route string) *tab {
	t.Helper()
	address, _ := save(t, s)
	b := newTab(t)
	b.visit(address + route)
	return b
}

func (b *tab) visit(address string) {
	b.Helper()
	b.do("visit", address, nil)
	b.want(`document.getElementById("main").ariaBusy`, "false")
}

func (b *tab) resize(width, height int) {
	b.Helper()
	b.do("resize", map[string]int{"width": width, "height": height}, nil)
}

func (b *tab) click(selector string) {
	b.Helper()
	b.do("click", selector, nil)
}

// press takes the names of keys, such as "j" or "ArrowDown".
func (b *tab) press(keys ...string) {
	b.Helper()
	for _, key := range keys {
		b.do("press", key, nil)
	}
}

func (b *tab) write(text string) {
	b.Helper()
	b.do("write", text, nil)
}

// search types into the search box, which it reaches by its key.
func (b *tab) search(text string) {
	b.Helper()
	b.press("/")
	b.want("document.activeElement.id", "query")
	b.write(text)
}

type point struct {
	X int `json:"x"`
	Y int `json:"y"`
}

// stroke is a movement of the mouse or of a finger.
type stroke struct {
	From point `json:"from"`
	To   point `json:"to"`
}

func (b *tab) drag(mouse stroke) {
	b.Helper()
	b.do("drag", mouse, nil)
}

func (b *tab) touch(fingers ...stroke) {
	b.Helper()
	b.do("touch", fingers, nil)
}

func (b *tab) run(script string) {
	b.Helper()
	b.do("evaluate", script+"\n;undefined", nil)
}

// value gives an expression as text.
func (b *tab) value(expression string) (text string) {
	b.Helper()
	b.do("evaluate", "String("+expression+")", &text)
	return text
}

// want waits until an expression, as text, has a value.
func (b *tab) want(expression, want string) {
	b.Helper()
	var got string
	var err error
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if err = browser.call(b.id, "evaluate", "String("+expression+")", &got); err == nil && got == want {
			return
		}
	}
	b.Fatalf("%s\n got %q, %v\nwant %q", expression, got, err, want)
}

// texts is an expression for the text of each element that a selector matches.
func texts(selector string) string {
	return fmt.Sprintf(`[...document.querySelectorAll(%q)].map((e) => e.textContent).join("; ")`, selector)
}

func howMany(selector string) string {
	return fmt.Sprintf(`document.querySelectorAll(%q).length`, selector)
}

// Expressions for what the graph shows, sorted.
const (
	cardNames     = `[...document.querySelectorAll(".card")].map((e) => e.dataset.name).sort().join(" ")`
	indirectWires = `[...document.querySelectorAll(".viewport .indirect")].map((e) => e.textContent).sort().join("; ")`
	litRows       = `[...document.querySelectorAll(".card .lit")].map((e) => e.closest(".card").dataset.name + "." + (e.querySelector(".name") ?? e).textContent).sort().join(" ")`
)
