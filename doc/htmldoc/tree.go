package htmldoc

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/stet-engine/stet/internal/htmlx"
	"github.com/stet-engine/stet/internal/inert"
	"github.com/stet-engine/stet/limit"
)

// The HTML parser sorts the attributes of formatting elements. Where that would
// change their order, the element gets one more, named orderKey, which lists
// the names as they were written. It sorts first.
const orderKey = "\x01"

// parseTree parses src as the content of a template, where rows and cells need
// no table, and returns a node that holds the result.
func parseTree(src string, lim limit.Limits, l *losses) (*html.Node, error) {
	src = strings.TrimPrefix(src, "\uFEFF")
	if !utf8.ValidString(src) {
		src = strings.ToValidUTF8(src, "\uFFFD")
	}
	src, context, err := survey(src, lim, l)
	if err != nil {
		return nil, err
	}
	nodes, err := html.ParseFragment(strings.NewReader(src), &html.Node{Type: html.ElementNode, Data: context.String(), DataAtom: context})
	if err != nil {
		return nil, htmlx.ParseError(err, lim)
	}
	root := &html.Node{Type: html.DocumentNode}
	for _, n := range nodes {
		if err := htmlx.CheckDepth(n, lim); err != nil {
			return nil, err
		}
		root.AppendChild(n)
	}
	if strings.IndexByte(src, 0) >= 0 {
		dropRepeatedAttrs(root)
	}
	limitSpans(root) // for cells that come with no row
	// The parser's copies of an unclosed tag share their values. Ours would not.
	if most := len(src) + lim.DocumentBytes/4; attrBytes(root) > int64(most) {
		return nil, &limit.Error{Name: "reopened attribute bytes", Max: most}
	}
	return root, nil
}

// dropRepeatedAttrs leaves the first of attributes with one name. The parser does
// so itself, but before it turns a NUL into U+FFFD.
func dropRepeatedAttrs(root *html.Node) {
	for n := range root.Descendants() {
		seen := map[[2]string]bool{}
		n.Attr = slices.DeleteFunc(n.Attr, func(a html.Attribute) bool {
			name := [2]string{a.Namespace, a.Key}
			defer func() { seen[name] = true }()
			return seen[name]
		})
	}
}

func attrBytes(n *html.Node) (size int64) {
	for _, a := range n.Attr {
		size += int64(len(a.Key) + len(a.Val))
	}
	for c := n.FirstChild; c != nil; c = c.NextSibling {
		size += attrBytes(c)
	}
	return size
}

// survey checks src against the limits. It returns src with the order of
// attributes noted, and the element to parse it in.
func survey(src string, lim limit.Limits, l *losses) (noted string, context atom.Atom, err error) {
	var (
		out       strings.Builder
		pos, done int
		names     [][]byte
	)
	budget, z := htmlx.NewBudget(lim), html.NewTokenizer(strings.NewReader(src))
	for tt := z.Next(); tt != html.ErrorToken; tt = z.Next() {
		if err := budget.Token(z, tt); err != nil {
			return "", 0, err
		}
		start, raw := pos, z.Raw()
		pos += len(raw)
		if tt != html.StartTagToken && tt != html.SelfClosingTagToken || context != 0 && !mayNeedNote(raw) {
			continue
		}
		name, more := z.TagName()
		tag := atom.Lookup(name)
		switch tag {
		case atom.A, atom.B, atom.Big, atom.Code, atom.Em, atom.Font, atom.I, atom.Nobr, atom.S,
			atom.Small, atom.Strike, atom.Strong, atom.Tt, atom.U, atom.Html, atom.Body:
			for names = names[:0]; more; {
				var key []byte
				key, _, more = z.TagAttr()
				names = append(names, key)
			}
			if tag == atom.Html || tag == atom.Body {
				for _, key := range names {
					l.dropAttr(tag.String(), string(key))
				}
			} else if !slices.IsSortedFunc(names, bytes.Compare) {
				at := start + 1 + len(tag.String())
				out.WriteString(src[done:at])
				out.WriteString(" " + orderKey + `="` + html.EscapeString(string(bytes.Join(names, []byte(" ")))) + `"`)
				done = at
			}
		case atom.Col: // in a template, it would hide all that follows
			context = cmp.Or(context, atom.Body)
		case atom.Base, atom.Basefont, atom.Bgsound, atom.Link, atom.Meta, atom.Noframes, atom.Script, atom.Style, atom.Template, atom.Title:
			continue // these do not decide how a template is parsed
		}
		context = cmp.Or(context, atom.Template)
	}
	if done > 0 {
		out.WriteString(src[done:])
		src = out.String()
	}
	return src, cmp.Or(context, atom.Template), nil
}

// mayNeedNote reports whether a start tag may have two attributes, or be that of
// html or body with one. It spares reading most tags twice.
func mayNeedNote(tag []byte) bool {
	gaps := bytes.Count(tag, []byte(`"`)) / 3 // a quoted value can end in place of a space
	for _, c := range tag {
		if isSpace(c) || c == '\'' {
			gaps++
		}
	}
	return gaps > 1 || gaps == 1 && len(tag) > 5 && isSpace(tag[5])
}

// restoreOrder puts the attributes of el back as they were written.
func restoreOrder(el *html.Node) {
	i := slices.IndexFunc(el.Attr, func(a html.Attribute) bool { return a.Key == orderKey })
	if i < 0 {
		return
	}
	names := strings.Split(el.Attr[i].Val, " ")
	el.Attr = slices.Delete(el.Attr, i, i+1)
	rest := el.Attr
	for _, name := range names {
		if j := slices.IndexFunc(rest, func(a html.Attribute) bool { return a.Key == name }); j >= 0 {
			rest[0], rest[j] = rest[j], rest[0]
			rest = rest[1:]
		}
	}
}

const space = " \t\n\r\f"

func isSpace(c byte) bool {
	return c <= ' ' && (c == ' ' || c == '\n' || c == '\t' || c == '\r' || c == '\f')
}

func allSpace(s string) bool {
	for i := range len(s) {
		if !isSpace(s[i]) {
			return false
		}
	}
	return true
}

// words splits s at HTML's whitespace.
func words(s string) []string {
	return strings.FieldsFunc(s, func(r rune) bool { return r < utf8.RuneSelf && isSpace(byte(r)) })
}

// isBlank reports whether n is whitespace or a comment.
func isBlank(n *html.Node) bool {
	return n.Type != html.ElementNode && (n.Type != html.TextNode || allSpace(n.Data))
}

func isBlock(el *html.Node) bool { return el.Type == html.ElementNode && htmlx.IsBlock(el.Data) }

func lookup(el *html.Node, name string) (string, bool) {
	for i := range el.Attr {
		if el.Attr[i].Key == name {
			return el.Attr[i].Val, true
		}
	}
	return "", false
}

func attrOf(el *html.Node, name string) string { v, _ := lookup(el, name); return v }

// childOf returns the first child of el with the tag, or nil.
func childOf(el *html.Node, tag string) *html.Node {
	for c := el.FirstChild; c != nil; c = c.NextSibling {
		if c.Type == html.ElementNode && c.Data == tag {
			return c
		}
	}
	return nil
}

// contains reports whether test holds for some element below n.
func contains(n *html.Node, test func(*html.Node) bool) bool {
	for c := n.FirstChild; c != nil; c = c.NextSibling {
		if c.Type == html.ElementNode && (test(c) || contains(c, test)) {
			return true
		}
	}
	return false
}

// hasText reports whether n has more than whitespace for a reader, outside the
// elements with the given tags.
func hasText(n *html.Node, except ...string) bool {
	if n.Type != html.ElementNode {
		return !isBlank(n)
	}
	if inert.Active(n.Data) || n.Data == "title" || slices.Contains(except, n.Data) {
		return false
	}
	for c := n.FirstChild; c != nil; c = c.NextSibling {
		if hasText(c, except...) {
			return true
		}
	}
	return false
}

// rename turns el into an element with another tag and no attributes.
func rename(el *html.Node, tag atom.Atom) { el.Data, el.DataAtom, el.Attr = tag.String(), tag, nil }

// moveBefore makes n the sibling before next, or the last one if next is nil.
func moveBefore(n, next *html.Node) {
	if n != nil && n != next {
		parent := n.Parent
		parent.RemoveChild(n)
		parent.InsertBefore(n, next)
	}
}

// leadWithSummary makes a summary the first child of details, where a browser shows it.
func leadWithSummary(details *html.Node) {
	summary := childOf(details, "summary")
	if summary == nil {
		summary = &html.Node{Type: html.ElementNode, Data: "summary", DataAtom: atom.Summary}
	} else { // what was on either side of it stays apart
		details.InsertBefore(&html.Node{Type: html.TextNode, Data: " "}, summary)
		details.RemoveChild(summary)
	}
	details.InsertBefore(summary, details.FirstChild)
}

// nestLists moves each list that is a child of list into the item before it.
func nestLists(list *html.Node) {
	var item *html.Node
	for c, next := list.FirstChild, list; c != nil; c = next {
		next = c.NextSibling
		switch {
		case isBlank(c):
		case c.DataAtom == atom.Li:
			item = c
		case item != nil && (c.DataAtom == atom.Ul || c.DataAtom == atom.Ol):
			list.RemoveChild(c)
			item.AppendChild(c)
		default:
			item = nil
		}
	}
}

// orderSections moves the head and foot of a table to where a browser shows
// them, and returns how many rows lead in heads and trail in feet.
func orderSections(table *html.Node) (header, footer int) {
	moveBefore(childOf(table, "thead"), table.FirstChild)
	if foot := childOf(table, "tfoot"); foot != nil {
		for c := foot.NextSibling; c != nil; c = c.NextSibling {
			if c.DataAtom == atom.Tbody {
				moveBefore(foot, nil)
				break
			}
		}
	}
	rows := 0
	for section := range table.ChildNodes() {
		for row := range section.ChildNodes() {
			if row.DataAtom != atom.Tr {
				continue
			}
			if section.DataAtom == atom.Thead && header == rows {
				header++
			}
			if rows, footer = rows+1, footer+1; section.DataAtom != atom.Tfoot {
				footer = 0
			}
		}
	}
	return header, footer
}
