package site

import (
	"bufio"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html"
	"io"
	"io/fs"
	"regexp"
	"strings"
	"sync"
)

//go:embed web/*.js web/*.css web/page.html
var web embed.FS

func asset(name string) string {
	text, err := web.ReadFile("web/" + name)
	if err != nil {
		panic(err)
	}
	// A browser hashes an element's text with LF line ends, however the files were checked out.
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

var (
	importLine = regexp.MustCompile(`(?m)^import \{[^}]*\} from "\./([^"]+)";\n`)
	exportWord = regexp.MustCompile(`(?m)^export `)
)

// script joins main.js and what it imports into one module, each file after its imports.
// The files then share a scope, so no two may declare the same name.
var script = sync.OnceValue(func() string {
	var joined strings.Builder
	seen := map[string]bool{}
	var add func(name string)
	add = func(name string) {
		if seen[name] {
			return
		}
		seen[name] = true
		text := asset(name)
		for _, match := range importLine.FindAllStringSubmatch(text, -1) {
			add(match[1])
		}
		joined.WriteString(exportWord.ReplaceAllString(importLine.ReplaceAllString(text, ""), ""))
	}
	add("main.js")
	return joined.String()
})

var style = sync.OnceValue(func() string {
	var joined strings.Builder
	paths, _ := fs.Glob(web, "web/*.css")
	for _, path := range paths {
		joined.WriteString(asset(strings.TrimPrefix(path, "web/")))
	}
	return joined.String()
})

// securityPolicy lets the page's own script and style run, and nothing else run or load.
func securityPolicy(live bool) string {
	hash := func(text string) string {
		sum := sha256.Sum256([]byte(text))
		return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
	}
	rules := "default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; script-src " + hash(script()) + "; style-src " + hash(style())
	if live {
		rules += "; connect-src 'self'"
	}
	return rules
}

// write fills in page.html. A version makes the page live.
func (s *Site) write(w io.Writer, version string) error {
	fill := strings.NewReplacer(
		"{{title}}", html.EscapeString(s.title), "{{policy}}", securityPolicy(version != ""), "{{version}}", version,
		"{{style}}", style(), "{{script}}", script(),
	)
	before, after, _ := strings.Cut(asset("page.html"), "{{data}}\n")
	out := bufio.NewWriter(w)
	fmt.Fprint(out, fill.Replace(before))
	for _, b := range s.blocks {
		fmt.Fprintf(out, "<script type=\"application/octet-stream\" id=\"%s\">%s</script>\n", b.id, b.text)
	}
	fmt.Fprint(out, fill.Replace(after))
	return out.Flush()
}
