package htmlx

import "golang.org/x/net/html"

const (
	inText = 1 << iota
	inAttr
)

// escaped says where a byte may need an escape. 0xC2 begins a no-break space.
var escaped = [256]uint8{
	'&': inText | inAttr, '<': inText | inAttr, '>': inText | inAttr, 0xC2: inText | inAttr,
	'"': inAttr,
}

// AppendText appends s escaped as a browser escapes text: &, <, > and the
// no-break space.
func AppendText(dst []byte, s string) []byte { return appendEscaped(dst, s, inText) }

// AppendAttr appends s escaped as a browser escapes an attribute's value: as
// text, and " too. It adds no quotes.
func AppendAttr(dst []byte, s string) []byte { return appendEscaped(dst, s, inAttr) }

func appendEscaped(dst []byte, s string, where uint8) []byte {
	done := 0
	for i := 0; i < len(s); i++ {
		for ; i+8 < len(s); i += 8 { // most text has nothing to escape
			w := s[i : i+8]
			if (escaped[w[0]]|escaped[w[1]]|escaped[w[2]]|escaped[w[3]]|escaped[w[4]]|escaped[w[5]]|escaped[w[6]]|escaped[w[7]])&where != 0 {
				break
			}
		}
		for i+1 < len(s) && escaped[s[i]]&where == 0 {
			i++
		}
		if escaped[s[i]]&where == 0 {
			continue
		}
		start, entity := i, ""
		switch s[i] {
		case '&':
			entity = "&amp;"
		case '<':
			entity = "&lt;"
		case '>':
			entity = "&gt;"
		case '"':
			entity = "&quot;"
		default:
			if i+1 == len(s) || s[i+1] != 0xA0 {
				continue
			}
			entity = "&nbsp;"
			i++
		}
		dst = append(append(dst, s[done:start]...), entity...)
		done = i + 1
	}
	return append(dst, s[done:]...)
}

// Outer returns n and its descendants as a browser's outerHTML does. Like a
// browser, it does not protect a newline at the start of a pre element.
func Outer(n *html.Node) string { return string(AppendOuter(nil, n)) }

// AppendOuter appends [Outer] of n.
func AppendOuter(dst []byte, n *html.Node) []byte {
	switch n.Type {
	case html.TextNode:
		if p := n.Parent; p != nil && p.Namespace == "" && classOf(p.Data)&literal != 0 {
			return append(dst, n.Data...)
		}
		return AppendText(dst, n.Data)
	case html.CommentNode:
		return append(append(append(dst, "<!--"...), n.Data...), "-->"...)
	case html.DoctypeNode:
		return append(append(append(dst, "<!DOCTYPE "...), n.Data...), '>')
	case html.ElementNode:
		dst = AppendStartTag(dst, n)
		if n.Namespace == "" && IsVoid(n.Data) {
			return dst
		}
	}
	for c := n.FirstChild; c != nil; c = c.NextSibling {
		dst = AppendOuter(dst, c)
	}
	if n.Type == html.ElementNode {
		dst = append(append(append(dst, "</"...), n.Data...), '>')
	}
	return dst
}

// AppendStartTag appends the start tag of the element n.
func AppendStartTag(dst []byte, n *html.Node) []byte {
	dst = append(append(dst, '<'), n.Data...)
	for _, a := range n.Attr {
		dst = append(dst, ' ')
		if a.Namespace != "" {
			dst = append(append(dst, a.Namespace...), ':')
		}
		dst = append(append(dst, a.Key...), `="`...)
		dst = append(AppendAttr(dst, a.Val), '"')
	}
	return append(dst, '>')
}
