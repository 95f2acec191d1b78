package sanitize

import (
	"slices"

	"golang.org/x/net/html"

	"github.com/stet-engine/stet/internal/inert"
	"github.com/stet-engine/stet/internal/weburl"
)

// A cleaner changes one tree and records what it drops.
type cleaner struct {
	policy  Policy
	dropped map[markup]bool
}

// A markup is an element, or with a name an attribute.
type markup struct {
	element     string
	name, value string
	stripped    bool // the element lost all its attributes, which tells it from its namesakes
}

func (c *cleaner) record(m markup) {
	if c.dropped == nil {
		c.dropped = make(map[markup]bool)
	}
	c.dropped[m] = true
}

// report returns the names of what was dropped, in the order of the input's
// tags. The tree cannot give that order: the parser sorts some attributes, and
// drops some tags by itself.
func (c *cleaner) report(tags []html.Token) (names []string) {
	var seen map[string]bool
	add := func(name string) {
		if seen == nil {
			seen = make(map[string]bool)
		}
		if !seen[name] {
			seen[name] = true
			names = append(names, name)
		}
	}
	kept := func(a html.Attribute) bool { return !c.dropped[markup{name: a.Key, value: a.Val}] }
	for _, t := range tags {
		ignored := ignoredByParser(t.Data)
		if t.Data == "image" {
			t.Data = "img" // as the parser reads it
		}
		if ignored || c.dropped[markup{element: t.Data}] ||
			c.dropped[markup{element: t.Data, stripped: true}] && !slices.ContainsFunc(t.Attr, kept) {
			add(t.Data)
		}
		for _, a := range t.Attr {
			if ignored || !kept(a) {
				add(a.Key)
			}
		}
	}
	return names
}

func ignoredByParser(element string) bool {
	return element == "html" || element == "head" || element == "body" || element == "frame" || element == "frameset"
}

// dropAttrs drops the attributes of n for which drop returns true.
func (c *cleaner) dropAttrs(n *html.Node, drop func(html.Attribute) bool) {
	n.Attr = slices.DeleteFunc(n.Attr, func(a html.Attribute) bool {
		if !drop(a) {
			return false
		}
		c.record(markup{name: a.Key, value: a.Val})
		return true
	})
}

func (c *cleaner) dropNamed(n *html.Node, names ...string) {
	c.dropAttrs(n, func(a html.Attribute) bool { return slices.Contains(names, a.Key) })
}

// reduce replaces the value of an attribute by a part of it, or drops the
// attribute if that part is empty.
func (c *cleaner) reduce(n *html.Node, name, value string) {
	if value == "" {
		c.dropNamed(n, name)
	} else if old := attr(n, name); value != old {
		c.record(markup{name: name, value: old})
		setAttr(n, name, value)
	}
}

// remove drops n with its content.
func (c *cleaner) remove(n *html.Node) {
	if n.Type == html.ElementNode {
		c.record(markup{element: n.Data})
	}
	if isBlock(n) {
		insertGap(n.Parent, n)
	}
	detach(n)
}

// strip records n as dropped and takes its attributes away.
func (c *cleaner) strip(n *html.Node) {
	c.record(markup{element: n.Data, stripped: true})
	c.dropAttrs(n, func(html.Attribute) bool { return true })
}

// unwrap drops n and keeps its content, and the line breaks that it made.
func (c *cleaner) unwrap(n *html.Node) {
	c.strip(n)
	if isBlock(n) || is(n, "br") {
		insertGap(n.Parent, n)
		insertGap(n.Parent, n.NextSibling)
	}
	lift(n)
}

// goesWithContent reports whether what n holds is not the document's text.
func goesWithContent(n *html.Node) bool {
	switch n.Data {
	case "title", "xml", "math", "form", "datalist", "optgroup":
		return true
	}
	return n.Namespace != "" || inert.Active(n.Data)
}

// filter holds the content of parent to the policy. inLine says that parent is,
// or lies in, an element that holds no blocks. It reports whether the content
// has a block in the end.
func (c *cleaner) filter(parent *html.Node, inLine bool) (blocks bool) {
	for n := range children(parent) {
		switch {
		case n.Type == html.TextNode, n.Type == gap:
		case n.Type != html.ElementNode, goesWithContent(n):
			c.remove(n)
		default:
			blocks = c.filterElement(n, inLine) || blocks
		}
	}
	return blocks
}

// filterElement holds n to the policy, and reports whether it leaves a block.
func (c *cleaner) filterElement(n *html.Node, inLine bool) bool {
	p := &c.policy
	if to := substitute(n.Data); to != "" && !p.allowsElement(n.Data) && p.allowsElement(to) {
		c.record(markup{element: n.Data})
		n.Data = to
	}
	allowed := p.allowsElement(n.Data)
	if is(n, "li") && is(n.Parent, "ul", "ol", "menu") {
		allowed = allowed && p.allowsElement(n.Parent.Data)
	}
	if is(n, "iframe") {
		// The parser reads the content of an iframe as text, which no browser shows.
		for child := range children(n) {
			detach(child)
		}
		c.reduce(n, "allow", weburl.FilterAllow(attr(n, "allow")))
	}
	c.dropAttrs(n, func(a html.Attribute) bool {
		return !(is(n, "table") && a.Key == impliedTable) && !p.allowsAttr(n.Data, a.Key, a.Val)
	})
	blocks := c.filter(n, inLine || allowed && (isHeading(n) || is(n, "p", "pre", "summary")))

	switch {
	case allowed && is(n, "span") && len(n.Attr) == 0:
		lift(n) // it says nothing, so nothing is lost
	case allowed && !lacksTarget(n):
		return blocks || isBlock(n)
	case isBlock(n) && !blocks && !inLine && skipFiller(n.FirstChild) != nil && p.allowsElement("p"):
		c.strip(n)
		n.Data = "p"
		return true
	default:
		c.unwrap(n)
	}
	return blocks
}

// substitute returns the element that can stand in for one that is not allowed.
func substitute(name string) string {
	switch name {
	case "xmp", "listing", "plaintext":
		return "pre"
	case "dir", "menu":
		return "ul"
	case "th":
		return "td"
	case "thead", "tfoot":
		return "tbody"
	}
	return ""
}

// lacksTarget reports whether n is a link or a medium that points nowhere.
func lacksTarget(n *html.Node) bool {
	switch n.Data {
	case "a":
		return !hasAttr(n, "href") && !hasAttr(n, "id") && !hasAttr(n, "name")
	case "img", "iframe":
		return !hasAttr(n, "src")
	case "source", "track":
		return !hasAttr(n, "src") || !is(n.Parent, "video", "audio")
	case "video", "audio":
		for c := range n.ChildNodes() {
			if is(c, "source") {
				return false
			}
		}
		return !hasAttr(n, "src")
	}
	return false
}
