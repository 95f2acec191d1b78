package htmldoc

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/stet-engine/stet/internal/inert"
	"github.com/stet-engine/stet/internal/weburl"
)

// storable reports whether a stored document keeps url: a safe one, or one that
// hands over to a well-known kind of app.
func storable(url string) bool {
	switch weburl.Scheme(url) {
	case "sms", "callto", "sip", "skype", "facetime", "whatsapp", "xmpp", "irc", "ircs", "matrix",
		"geo", "webcal", "feed", "news", "nntp", "sftp", "urn", "cid":
		return true
	}
	return weburl.Safe(url)
}

// disarm drops the unsafe attributes of el, and makes it an ordinary element if
// it is an unsafe one that shows text. It reports false if el must go.
func (b *builder) disarm(el *html.Node) bool {
	restoreOrder(el)
	switch {
	case inert.Active(el.Data) && (b.written || !isTick(el)),
		el.Data == "math" && (b.written || contains(el, notFormula)),
		el.Data == "iframe" && !weburl.Embeddable(attrOf(el, "src")),
		el.Data == "form" && !hasText(el, "label", "legend"):
		b.dropElement(el.Data)
		return false
	case el.Data == "form":
		b.dropElement(el.Data)
		rename(el, atom.Div)
	case el.Data == "xmp" || el.Data == "plaintext":
		b.dropElement(el.Data)
		rename(el, atom.Pre)
	case el.Data == "iframe":
		el.FirstChild, el.LastChild = nil, nil // no browser shows it
	}
	safeURL := storable
	if b.written {
		safeURL = weburl.Safe
	}
	kept := el.Attr[:0]
	for _, a := range el.Attr {
		if el.Data == "iframe" && a.Key == "allow" {
			a.Val = weburl.FilterAllow(a.Val)
		}
		if a.Namespace != "" || !inert.Attr(el.Data, a.Key, a.Val, safeURL) || el.Data == "iframe" && a.Key == "allow" && a.Val == "" {
			b.dropAttr(el.Data, a.Key)
			continue
		}
		a.Val = unixLines(a.Val)
		kept = append(kept, a)
	}
	el.Attr = kept
	return true
}

// disarmChildren disarms each child of el, and removes those that must go.
func (b *builder) disarmChildren(el *html.Node) {
	for c, next := el.FirstChild, el; c != nil; c = next {
		if next = c.NextSibling; c.Type == html.ElementNode && !b.disarm(c) {
			el.RemoveChild(c)
		}
	}
}

// isTick reports whether el is the disabled checkbox of a task list.
func isTick(el *html.Node) bool {
	_, disabled := lookup(el, "disabled")
	return el.Data == "input" && disabled && strings.EqualFold(attrOf(el, "type"), "checkbox")
}

// notFormula reports whether el, inside math, does more than lay out a formula.
func notFormula(el *html.Node) bool {
	switch el.Data {
	case "mi", "mn", "mo", "ms", "mtext", "mspace", "mrow", "mfrac", "msqrt", "mroot", "mstyle", "mpadded",
		"mphantom", "menclose", "mfenced", "msub", "msup", "msubsup", "munder", "mover", "munderover",
		"mtable", "mtr", "mtd", "semantics", "annotation":
		return el.Namespace != "math"
	}
	return true
}

// unixLines replaces the carriage returns that character references can bring
// in. Written out again they would be read as newlines.
func unixLines(s string) string {
	if strings.IndexByte(s, '\r') < 0 {
		return s
	}
	return strings.ReplaceAll(strings.ReplaceAll(s, "\r\n", "\n"), "\r", "\n")
}
