package htmldoc

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/stet-engine/stet/internal/htmlx"
)

// markup returns el, which is disarmed, as HTML that has nothing active inside
// and is parsed as the same tree.
func (b *builder) markup(el *html.Node) string {
	b.settle(el, nesting{})
	b.scratch = htmlx.AppendOuter(b.scratch[:0], el)
	return unixLines(string(b.scratch))
}

// A nesting says which elements a start tag would close. A parser never puts
// one inside the other, except by moving stray content out of a table.
type nesting struct{ anchor, item, term, heading bool }

// settle readies el and what it holds for writing.
func (b *builder) settle(el *html.Node, in nesting) {
	term := el.DataAtom == atom.Dd || el.DataAtom == atom.Dt
	switch {
	case in.anchor && el.DataAtom == atom.A:
		b.dropElement(el.Data)
		rename(el, atom.Span)
	case in.item && el.DataAtom == atom.Li, in.term && term, in.heading && isHeading(el):
		b.dropElement(el.Data)
		rename(el, atom.Div)
	}
	if shieldsItems(el) {
		in.item, in.term = el.DataAtom == atom.Li, term
	}
	in.heading = isHeading(el)
	switch el.DataAtom {
	case atom.A, atom.Td, atom.Th, atom.Caption, atom.Marquee:
		in.anchor = el.DataAtom == atom.A
	}
	b.disarmChildren(el)
	for c := el.FirstChild; c != nil; c = c.NextSibling {
		if c.Type == html.ElementNode {
			b.settle(c, in)
		}
	}
	if el.DataAtom == atom.Pre || el.DataAtom == atom.Listing {
		// A parser skips one newline here.
		if c := el.FirstChild; c != nil && c.Type == html.TextNode && strings.IndexAny(c.Data, "\r\n") == 0 {
			c.Data = "\n" + c.Data
		}
	}
}

func isHeading(el *html.Node) bool {
	return len(el.Data) == 2 && el.Data[0] == 'h' && '1' <= el.Data[1] && el.Data[1] <= '6'
}

// shieldsItems reports whether a list item may start in el without ending one around el.
func shieldsItems(el *html.Node) bool {
	switch el.DataAtom {
	case atom.Div, atom.P, atom.Address, atom.Dialog, atom.Legend:
		return false
	}
	return isBlock(el) || el.DataAtom == atom.Marquee
}

// wrapsItem reports whether el holds a list item that would end one around el.
func wrapsItem(el *html.Node) bool {
	if shieldsItems(el) && el.DataAtom != atom.Form {
		return false
	}
	for c := el.FirstChild; c != nil; c = c.NextSibling {
		if c.DataAtom == atom.Li || wrapsItem(c) {
			return true
		}
	}
	return false
}
