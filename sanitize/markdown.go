package sanitize

import (
	"strings"

	"golang.org/x/net/html"

	"github.com/stet-engine/stet/doc/markdown"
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
	src, err := markdown.ToHTML(s, p.Limits)
	if err != nil {
		return refused(err)
	}
	return p.sanitize(strings.TrimSuffix(src, "\n"), len(s), func(root *html.Node) {
		eachElement(root, markTask)
		if n := onlyChild(root); is(n, "p") {
			restoreEdges(n, strings.TrimLeft(s, bom))
		}
	})
}

// markTask replaces the checkbox that begins a list item by an attribute.
func markTask(li *html.Node) {
	if !is(li, "li") {
		return
	}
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

// restoreEdges gives the paragraph p the spaces at the edges of its source.
func restoreEdges(p *html.Node, src string) {
	add := func(space string, before *html.Node) {
		if space != "" {
			p.InsertBefore(&html.Node{Type: html.TextNode, Data: space}, before)
		}
	}
	add(src[:len(src)-len(strings.TrimLeft(src, " \t"))], p.FirstChild)
	add(src[len(strings.TrimRight(src, " \t")):], nil)
}
