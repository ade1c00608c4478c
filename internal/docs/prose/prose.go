// Package prose turns a description, which is Markdown that anyone may have
// written, into HTML, Markdown or plain text that can neither run script nor
// fetch anything. Raw HTML stays text, and an image becomes a link.
package prose

import (
	"html"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

var engine = goldmark.New(
	goldmark.WithParser(parser.NewParser(
		parser.WithBlockParsers(without(parser.DefaultBlockParsers(), parser.NewHTMLBlockParser())...),
		parser.WithInlineParsers(without(parser.DefaultInlineParsers(), parser.NewRawHTMLParser())...),
		parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
	)),
	goldmark.WithExtensions(
		extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)),
		extension.Strikethrough, extension.Linkify,
	),
)

func without(parsers []util.PrioritizedValue, unwanted any) []util.PrioritizedValue {
	return slices.DeleteFunc(parsers, func(p util.PrioritizedValue) bool { return p.Value == unwanted })
}

var outwardURL = regexp.MustCompile(`(?i)^(https?://|mailto:)`)

// parse gives a tree whose only links are those that lead to the web or to mail.
func parse(source []byte) ast.Node {
	root := engine.Parser().Parse(text.NewReader(source))
	defuse(root, source)
	return root
}

func defuse(parent ast.Node, source []byte) {
	for node := parent.FirstChild(); node != nil; {
		next := node.NextSibling()
		defuse(node, source)
		switch node := node.(type) {
		case *ast.Image:
			relink(node, node.Destination)
		case *ast.Link:
			relink(node, node.Destination)
		case *ast.AutoLink:
			url := node.URL(source)
			if node.AutoLinkType == ast.AutoLinkEmail {
				url = slices.Concat([]byte("mailto:"), url)
			}
			node.AppendChild(node, literal(node.Label(source)))
			relink(node, url)
		}
		node = next
	}
}

func literal(text []byte) ast.Node {
	node := ast.NewString(text)
	node.SetRaw(true)
	return node
}

// relink replaces a node by a plain link, or by its text alone if the address is not safe.
func relink(node ast.Node, url []byte) {
	parent := node.Parent()
	defer parent.RemoveChild(parent, node)
	if !node.HasChildren() {
		node.AppendChild(node, literal(url))
	}
	if !outwardURL.Match(url) {
		for node.HasChildren() {
			parent.InsertBefore(parent, node, node.FirstChild())
		}
		return
	}
	link := ast.NewLink()
	link.Destination = url
	link.SetAttributeString("target", []byte("_blank"))
	link.SetAttributeString("rel", []byte("noopener noreferrer"))
	for node.HasChildren() {
		link.AppendChild(link, node.FirstChild())
	}
	parent.InsertBefore(parent, node, link)
}

// HTML renders a description.
func HTML(description string) string {
	if description == "" {
		return ""
	}
	source := []byte(description)
	var out strings.Builder
	// Only the writer can fail, and this one does not.
	_ = engine.Renderer().Render(&out, source, parse(source))
	return out.String()
}

var tag = regexp.MustCompile(`<[^>]*>`)

// Plain gives what HTML has made of a description as plain text on one line.
func Plain(rendered string) string {
	return strings.Join(strings.Fields(html.UnescapeString(tag.ReplaceAllString(rendered, ""))), " ")
}

const summaryLength = 160

// Summary gives the start of a description's first paragraph, as plain text on one line.
func Summary(description string) string {
	first, _, _ := strings.Cut(HTML(description), "</p>")
	summary := []rune(Plain(first))
	if len(summary) > summaryLength {
		return string(summary[:summaryLength]) + "…"
	}
	return string(summary)
}
