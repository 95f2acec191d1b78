package sanitize

import (
	"iter"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/stet-engine/stet/internal/css"
	"github.com/stet-engine/stet/internal/htmlx"
)

const whitespace = " \t\n\f\r"

func isBlank(s string) bool { return strings.TrimLeft(s, whitespace) == "" }

func newElement(name string) *html.Node { return &html.Node{Type: html.ElementNode, Data: name} }

// is reports whether n is an element with one of the names. It accepts nil.
func is(n *html.Node, names ...string) bool {
	return n != nil && n.Type == html.ElementNode && slices.Contains(names, n.Data)
}

func isBlock(n *html.Node) bool {
	return n != nil && n.Type == html.ElementNode && htmlx.IsBlock(n.Data)
}

func isHeading(n *html.Node) bool { return is(n, "h1", "h2", "h3", "h4", "h5", "h6") }

// isFiller reports whether n shows nothing between two blocks.
func isFiller(n *html.Node) bool {
	return n.Type != html.ElementNode && (n.Type != html.TextNode || isBlank(n.Data))
}

// skipFiller returns the first of n and its later siblings that is no filler.
func skipFiller(n *html.Node) *html.Node {
	for n != nil && isFiller(n) {
		n = n.NextSibling
	}
	return n
}

// onlyChild returns the child of n if it has just one, filler aside.
func onlyChild(n *html.Node) *html.Node {
	if c := skipFiller(n.FirstChild); c != nil && skipFiller(c.NextSibling) == nil {
		return c
	}
	return nil
}

// children yields the children of n. The loop may remove or replace the one that
// it is given.
func children(n *html.Node) iter.Seq[*html.Node] {
	return func(yield func(*html.Node) bool) {
		for c := n.FirstChild; c != nil; {
			next := c.NextSibling
			if !yield(c) {
				return
			}
			c = next
		}
	}
}

// eachElement calls f for the elements below n, children before their parent. f
// may remove or unwrap the element that it is given.
func eachElement(n *html.Node, f func(*html.Node)) {
	for c := range children(n) {
		if c.Type == html.ElementNode {
			eachElement(c, f)
			f(c)
		}
	}
}

func attr(n *html.Node, name string) string { return attrIn(n.Attr, name) }

func attrIn(attrs []html.Attribute, name string) string {
	for _, a := range attrs {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}

func hasAttr(n *html.Node, name string) bool {
	return slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return a.Key == name })
}

func setAttr(n *html.Node, name, value string) {
	if i := slices.IndexFunc(n.Attr, func(a html.Attribute) bool { return a.Key == name }); i >= 0 {
		n.Attr[i].Val = value
		return
	}
	n.Attr = append(n.Attr, html.Attribute{Key: name, Val: value})
}

func hasClass(n *html.Node, name string) bool {
	return slices.Contains(strings.Fields(attr(n, "class")), name)
}

// style returns the value of a property in n's style attribute, in lower case.
func style(n *html.Node, property string) string {
	s := strings.ToLower(attr(n, "style"))
	if !strings.Contains(s, property) {
		return ""
	}
	return css.Get(css.Parse(s), property)
}

func textOf(n *html.Node) string {
	if n.Type == html.TextNode {
		return n.Data
	}
	var b strings.Builder
	for d := range n.Descendants() {
		if d.Type == html.TextNode {
			b.WriteString(d.Data)
		}
	}
	return b.String()
}

func detach(n *html.Node) *html.Node {
	n.Parent.RemoveChild(n)
	return n
}

// lift puts the children of n in its place.
func lift(n *html.Node) {
	for c := range children(n) {
		n.Parent.InsertBefore(detach(c), n)
	}
	detach(n)
}

// A gap is a node that stands where the edge of a block was.
const gap = html.RawNode

func insertGap(parent, before *html.Node) {
	if before != nil && (before.Type == gap || before.PrevSibling != nil && before.PrevSibling.Type == gap) {
		return
	}
	parent.InsertBefore(&html.Node{Type: gap}, before)
}

// A writer serializes a filtered tree, spelled as bluemonday spells it.
type writer struct {
	strings.Builder
	separator string // keeps apart the lines on both sides of a gap
	inLine    bool   // content was written since the last edge of a block
	atGap     bool
}

func write(root *html.Node, lineBreaks bool) string {
	w := writer{separator: "\n"}
	if lineBreaks {
		w.separator = "<br>"
	}
	w.children(root)
	return w.String()
}

// content notes that something visible follows.
func (w *writer) content() {
	if w.atGap && w.inLine {
		w.WriteString(w.separator)
	}
	w.inLine, w.atGap = true, false
}

func (w *writer) children(n *html.Node) {
	start := w.Len()
	for c := n.FirstChild; c != nil; c = c.NextSibling {
		switch c.Type {
		case gap:
			w.atGap = true
		case html.TextNode:
			if !isBlank(c.Data) {
				w.content()
			}
			// A parser skips one newline after the start tag of a pre.
			if w.Len() == start && n.Data == "pre" && strings.IndexAny(c.Data, "\r\n") == 0 {
				w.WriteByte('\n')
			}
			w.WriteString(html.EscapeString(c.Data))
		case html.ElementNode:
			w.element(c)
		}
	}
}

func (w *writer) element(n *html.Node) {
	endsLine := isBlock(n) || n.Data == "br"
	if endsLine {
		w.inLine = false
	} else if is(n, "img", "video", "audio", "iframe") {
		w.content()
	}
	w.WriteByte('<')
	w.WriteString(n.Data)
	for _, a := range n.Attr {
		w.WriteString(" " + a.Key + `="` + html.EscapeString(a.Val) + `"`)
	}
	w.WriteByte('>')
	if !htmlx.IsVoid(n.Data) {
		w.children(n)
		w.WriteString("</" + n.Data + ">")
	}
	if endsLine {
		w.inLine = false
	}
}
