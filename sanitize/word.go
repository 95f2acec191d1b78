package sanitize

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
)

// condition returns the feature in a comment such as <![if !supportLists]>, which
// opens content that depends on a feature of Office.
func condition(comment string) string {
	feature, ok := strings.CutPrefix(comment, "[if !support")
	if !ok {
		feature, ok = strings.CutPrefix(comment, "[if support")
	}
	if !ok {
		return ""
	}
	return strings.TrimSuffix(feature, "]")
}

// conditional returns the siblings between the comment n and its [endif], or nil
// if another comment or none comes first.
func conditional(n *html.Node) (nodes []*html.Node) {
	for n = n.NextSibling; n != nil; n = n.NextSibling {
		if n.Type == html.CommentNode {
			if n.Data == "[endif]" {
				return nodes
			}
			break
		}
		nodes = append(nodes, n)
	}
	return nil
}

// cleanOffice cleans the markup of Word and Excel on the desktop.
func (c *cleaner) cleanOffice(root *html.Node) {
	eachElement(root, func(n *html.Node) {
		if style(n, "mso-hide") == "all" && style(n, "display") == "none" {
			c.remove(n)
			return
		}
		if is(n, "p", "div") || isHeading(n) {
			c.dropNamed(n, "align")
		}
		c.dropPadding(n)
		rebuildLists(n, c.wordItems)
	})
	rebuildLists(root, c.wordItems)
}

// dropPadding drops the rows and line breaks in n that only steady the layout.
func (c *cleaner) dropPadding(n *html.Node) {
	for child := n.FirstChild; child != nil; child = child.NextSibling {
		if child.Type != html.CommentNode {
			continue
		}
		if f := condition(child.Data); f == "MisalignedColumns" || f == "LineBreakNewLine" {
			for _, padding := range conditional(child) {
				if strings.TrimSpace(textOf(padding)) == "" {
					c.remove(padding)
				}
			}
		}
	}
}

var (
	// wordList matches the value of mso-list: the list and the level.
	wordList = regexp.MustCompile(`^(l\d+)\s+level(\d+)`)

	// ordinal matches markers such as "4.", "1.2", "(a)" and "iv.", and captures
	// the last number. A letter by itself is a bullet in a symbol font.
	ordinal = regexp.MustCompile(`^(?:.*?(\d+)\D*|[(\[（]?[\pL\pN]+[.)\]、）．])$`)
)

// wordItems turns a paragraph that Word dresses as a list item into one.
func (c *cleaner) wordItems(n *html.Node) []listItem {
	if !is(n, "p") {
		return nil
	}
	m := wordList.FindStringSubmatch(style(n, "mso-list"))
	if m == nil {
		return nil
	}
	item := listItem{node: newElement("li"), list: m[1], level: level(m[2])}
	if m := ordinal.FindStringSubmatch(strings.TrimSpace(c.takeMarker(n))); m != nil {
		item.ordered, item.number = true, number(m[1])
	}
	c.dropNamed(n, "align")
	item.node.AppendChild(detach(n))
	return []listItem{item}
}

// number reads a decimal number, and gives 1 for anything else.
func number(s string) int {
	n, err := strconv.Atoi(s)
	if err != nil {
		return 1
	}
	return n
}

// level reads one of Word's nine levels.
func level(s string) int { return min(max(number(s), 1), 9) }

// takeMarker removes the bullet or number that Word writes out at the start of a
// list item, and returns its text.
func (c *cleaner) takeMarker(p *html.Node) string {
	var marker []*html.Node
	for n := range p.Descendants() {
		if n.Type == html.CommentNode && condition(n.Data) == "Lists" {
			marker = conditional(n)
		} else if style(n, "mso-list") == "ignore" {
			marker = []*html.Node{n}
		}
		if marker != nil || n.Type == html.TextNode && !isBlank(n.Data) {
			break
		}
	}
	var text strings.Builder
	for _, n := range marker {
		text.WriteString(textOf(n))
		c.remove(n)
	}
	return text.String()
}

// cleanWordOnline cleans the markup of Word in a browser, which is that
// program's own view of the page: every element has its classes, headings are
// paragraphs, and each list item has a list of its own.
func (c *cleaner) cleanWordOnline(root *html.Node) {
	eachElement(root, func(n *html.Node) {
		switch {
		case hasClass(n, "EOP") && isSpacer(n): // the paragraph mark
			c.remove(n)
		case is(n, "p") && attr(n, "role") == "heading":
			n.Data = "h" + strconv.Itoa(min(level(attr(n, "aria-level")), 6))
		case is(n, "div") && fromWordOnline(n) && holdsOnlyBlocks(n):
			c.unwrap(n)
		}
	})
	eachElement(root, func(n *html.Node) { rebuildLists(n, c.wordOnlineItems) })
	rebuildLists(root, c.wordOnlineItems)
	eachElement(root, func(n *html.Node) {
		all := fromWordOnline(n)
		c.dropAttrs(n, func(a html.Attribute) bool {
			return strings.HasPrefix(a.Key, "data-ccp-") || a.Key == "data-contrast" || all &&
				(a.Key == "class" || a.Key == "role" || strings.HasPrefix(a.Key, "data-") || strings.HasPrefix(a.Key, "aria-"))
		})
	})
}

func fromWordOnline(n *html.Node) bool {
	return slices.ContainsFunc(strings.Fields(attr(n, "class")), func(class string) bool {
		return vendorOfClass(class) == wordOnline
	})
}

// wordOnlineItems takes apart a list whose items only declare their levels.
func (c *cleaner) wordOnlineItems(n *html.Node) (items []listItem) {
	if !is(n, "ul", "ol") {
		return nil
	}
	for li := range n.ChildNodes() {
		if isFiller(li) {
			continue
		}
		if !is(li, "li") || !hasAttr(li, "data-aria-level") {
			return nil
		}
		items = append(items, listItem{
			node:    li,
			list:    attr(li, "data-listid"),
			level:   level(attr(li, "data-aria-level")),
			ordered: is(n, "ol"),
			number:  number(attr(n, "start")) + len(items),
		})
	}
	for _, item := range items {
		detach(item.node)
	}
	if items != nil {
		c.dropNamed(n, "class", "role", "style")
		detach(n)
	}
	return items
}
