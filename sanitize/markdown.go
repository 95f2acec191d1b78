package sanitize

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/stet-engine/stet/doc/markdown"
	"github.com/stet-engine/stet/internal/css"
)

// Markdown converts s to HTML and sanitizes that, raw HTML included.
//
// A task's checkbox becomes data-checked="true" or "false" on its list item. If
// s is one paragraph, the spaces at its edges stay, so that it can be written
// into a line of text.
func (p Policy) Markdown(s string) Content {
	if err := p.checkSize(len(s)); err != nil {
		return refused(err)
	}
	if strings.Trim(s, " \t") == "" {
		return p.Text(s)
	}
	src, err := markdown.ToHTML(s, p.Limits)
	if err != nil {
		return refused(err)
	}
	c := p.sanitize(strings.TrimSuffix(src, "\n"), len(s), func(root *html.Node) {
		eachElement(root, func(n *html.Node) {
			switch n.Data {
			case "li":
				markTask(n)
			case "th", "td":
				alignCell(n)
			case "code":
				// The last line of a code block has an end in Markdown, and none in a document.
				if text := n.LastChild; is(n.Parent, "pre") && text != nil && text.Type == html.TextNode {
					text.Data = strings.TrimSuffix(text.Data, "\n")
				}
			}
		})
		if n := onlyChild(root); is(n, "p") {
			restoreEdges(n, strings.TrimLeft(s, bom))
		}
	})
	c.markdown = s
	return c
}

// Markdown returns the text that c was made from, and whether that was Markdown that
// passed the limits. It has not been sanitized: a Markdown file takes it as it is
// written, once the editor has found nothing in it that the policy refuses.
func (c Content) Markdown() (string, bool) { return c.markdown, c.markdown != "" && c.err == nil }

// markTask replaces the checkbox that begins a list item by an attribute.
func markTask(li *html.Node) {
	box := skipFiller(li.FirstChild)
	if is(box, "p") {
		box = box.FirstChild
	}
	if !is(box, "input") || attr(box, "type") != "checkbox" {
		return
	}
	setChecked(li, hasAttr(box, "checked"))
	if text := box.NextSibling; text != nil && text.Type == html.TextNode {
		text.Data = strings.TrimPrefix(text.Data, " ")
	}
	detach(box)
}

// alignCell respells the alignment of a column so that it outlives the styles.
func alignCell(cell *html.Node) {
	if decls := css.Parse(attr(cell, "style")); len(decls) == 1 && decls[0].Name == "text-align" {
		cell.Attr = slices.DeleteFunc(cell.Attr, func(a html.Attribute) bool { return a.Key == "style" })
		setAttr(cell, "align", decls[0].Value)
	}
}

// restoreEdges gives the paragraph p the spaces at the edges of its source.
func restoreEdges(p *html.Node, src string) {
	lead, trail := src[:len(src)-len(strings.TrimLeft(src, " \t"))], src[len(strings.TrimRight(src, " \t")):]
	if lead+trail == "" {
		return
	}
	p.InsertBefore(&html.Node{Type: html.TextNode, Data: lead}, p.FirstChild)
	p.AppendChild(&html.Node{Type: html.TextNode, Data: trail})
	lift(p) // a paragraph would lose them again
}
