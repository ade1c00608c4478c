package prose

import (
	"fmt"
	"strings"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/util"

	"headwater/internal/report/markdown"
)

var urlEscaper = strings.NewReplacer("(", "%28", ")", "%29", "|", "%7C")

// Markdown writes a description again, as blocks.
func (pages Pages) Markdown(description string) string {
	p := printer{source: []byte(description)}
	return p.blocks(pages.parse(p.source))
}

// Cell writes a description on one line, for a table's cell.
func (pages Pages) Cell(description string) string {
	p := printer{source: []byte(description), flat: true}
	return p.blocks(pages.parse(p.source))
}

// printer turns a tree back into Markdown. Only the markup that it writes is
// markup: every piece of text is escaped.
type printer struct {
	source []byte
	flat   bool
}

func each(parent ast.Node, separator string, print func(ast.Node) string) string {
	var parts []string
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		if part := print(node); part != "" {
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, separator)
}

func (p printer) separator(ofBlocks string) string {
	if p.flat {
		return "<br>"
	}
	return ofBlocks
}

func (p printer) blocks(parent ast.Node) string { return each(parent, p.separator("\n\n"), p.block) }

func (p printer) block(node ast.Node) string {
	switch node := node.(type) {
	case *ast.Heading:
		// A description's headings would break into the outline of its page.
		return "**" + p.inlines(node) + "**"
	case *ast.CodeBlock, *ast.FencedCodeBlock:
		text := string(node.Lines().Value(p.source))
		if p.flat {
			return markdown.Code(text)
		}
		return markdown.CodeBlock("", text)
	case *ast.Blockquote:
		return "> " + strings.ReplaceAll(p.blocks(node), "\n", "\n> ")
	case *ast.List:
		return p.list(node)
	case *gfm.Table:
		return each(node, p.separator("\n"), p.tableRow)
	}
	return p.inlines(node)
}

func (p printer) list(list *ast.List) string {
	number := list.Start
	return each(list, p.separator("\n"), func(item ast.Node) string {
		marker := "- "
		if list.IsOrdered() {
			marker = fmt.Sprintf("%d. ", number)
			number++
		}
		return marker + strings.ReplaceAll(p.blocks(item), "\n", "\n"+strings.Repeat(" ", len(marker)))
	})
}

func (p printer) tableRow(row ast.Node) string {
	if p.flat {
		return each(row, " · ", p.inlines)
	}
	text := "|" + each(row, "", func(cell ast.Node) string { return " " + p.inlines(cell) + " |" })
	if row.Kind() == gfm.KindTableHeader {
		text += "\n|" + strings.Repeat("---|", row.ChildCount())
	}
	return text
}

// inlines escapes each run of text as a whole, since the parser cuts text at every sign that might have been markup.
func (p printer) inlines(parent ast.Node) string {
	var out, run strings.Builder
	flush := func() {
		text := run.String()
		if trimmed := strings.TrimLeft(text, " \t"); trimmed != text && out.Len() > 0 {
			out.WriteByte(' ')
		}
		out.WriteString(markdown.Escape(text))
		run.Reset()
	}
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch node := node.(type) {
		case *ast.String:
			run.Write(node.Value)
		case *ast.Text:
			run.Write(util.ResolveEntityNames(util.ResolveNumericReferences(util.UnescapePunctuations(node.Value(p.source)))))
			if node.SoftLineBreak() || node.HardLineBreak() {
				run.WriteByte(' ')
			}
		default:
			flush()
			out.WriteString(p.span(node))
		}
	}
	flush()
	return out.String()
}

func (p printer) span(node ast.Node) string {
	switch node := node.(type) {
	case *ast.CodeSpan:
		code := markdown.Code(each(node, "", func(text ast.Node) string { return string(text.(*ast.Text).Value(p.source)) }))
		if before := node.PreviousSibling(); before != nil && before.Kind() == ast.KindCodeSpan {
			// The backticks of two spans must not run together.
			return " " + code
		}
		return code
	case *ast.Emphasis:
		stars := strings.Repeat("*", node.Level)
		return stars + p.inlines(node) + stars
	case *gfm.Strikethrough:
		return "~~" + p.inlines(node) + "~~"
	case *ast.Link:
		return "[" + p.inlines(node) + "](" + urlEscaper.Replace(string(util.URLEscape(node.Destination, true))) + ")"
	}
	return p.inlines(node)
}
