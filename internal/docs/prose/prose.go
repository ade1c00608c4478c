// Package prose turns a description, which is Markdown that anyone may have
// written, into HTML, Markdown or plain text that can neither run script nor
// fetch anything. Raw HTML stays text, and an image becomes a link.
package prose

import (
	"html"
	neturl "net/url"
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

// Pages gives the address of the page of the node with an id, or of the first page for no id. It is empty where there is none.
type Pages func(id string) string

// dbtDocsURL matches a link within dbt's own site, such as #!/model/model.shop.orders#columns.
var dbtDocsURL = regexp.MustCompile(`^(?:\.?/)?(?:index\.html)?#!/(?:overview\b|\w+/([^/?#]+))`)

// address gives where a link is to lead, if anywhere.
func (pages Pages) address(url []byte) (address []byte, isOutward bool) {
	if outwardURL.Match(url) {
		return url, true
	}
	if m := dbtDocsURL.FindSubmatch(url); m != nil && pages != nil {
		if id, err := neturl.PathUnescape(string(m[1])); err == nil {
			return []byte(pages(id)), false
		}
	}
	return nil, false
}

// parse gives a tree whose only links are those that lead to the web, to mail or to one of the pages.
func (pages Pages) parse(source []byte) ast.Node {
	root := engine.Parser().Parse(text.NewReader(source))
	pages.defuse(root, source)
	return root
}

func (pages Pages) defuse(parent ast.Node, source []byte) {
	for node := parent.FirstChild(); node != nil; {
		next := node.NextSibling()
		pages.defuse(node, source)
		switch node := node.(type) {
		case *ast.Image:
			pages.relink(node, node.Destination)
		case *ast.Link:
			pages.relink(node, node.Destination)
		case *ast.AutoLink:
			url := node.URL(source)
			if node.AutoLinkType == ast.AutoLinkEmail {
				url = slices.Concat([]byte("mailto:"), url)
			}
			node.AppendChild(node, literal(node.Label(source)))
			pages.relink(node, url)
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
func (pages Pages) relink(node ast.Node, url []byte) {
	parent := node.Parent()
	defer parent.RemoveChild(parent, node)
	if !node.HasChildren() {
		node.AppendChild(node, literal(url))
	}
	address, isOutward := pages.address(url)
	if len(address) == 0 {
		for node.HasChildren() {
			parent.InsertBefore(parent, node, node.FirstChild())
		}
		return
	}
	link := ast.NewLink()
	if link.Destination = address; isOutward {
		link.SetAttributeString("target", []byte("_blank"))
		link.SetAttributeString("rel", []byte("noopener noreferrer"))
	}
	for node.HasChildren() {
		link.AppendChild(link, node.FirstChild())
	}
	parent.InsertBefore(parent, node, link)
}

// HTML renders a description.
func (pages Pages) HTML(description string) string {
	if description == "" {
		return ""
	}
	source := []byte(description)
	var out strings.Builder
	// Only the writer can fail, and this one does not.
	_ = engine.Renderer().Render(&out, source, pages.parse(source))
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
	first, _, _ := strings.Cut(Pages(nil).HTML(description), "</p>")
	summary := []rune(Plain(first))
	if len(summary) > summaryLength {
		return string(summary[:summaryLength]) + "…"
	}
	return string(summary)
}
