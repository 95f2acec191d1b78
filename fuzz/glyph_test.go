package fuzz

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/stet-engine/stet/doc"
)

// A glyph is a character, or the start or end of a node, as a reader meets it.
type glyph struct {
	what   string
	styles string
	link   string
	bare   bool // in Markdown, the link is one that a bare URL makes
}

// readsAs reports whether got, read from a file, stands for g.
func (g glyph) readsAs(got glyph) bool {
	return g.what == got.what && g.styles == got.styles && (g.link == got.link || g.bare || got.bare)
}

var space, lineBreak, cellEnd = glyph{what: " "}, glyph{what: "<hard_break>"}, glyph{what: "<cell>"}

var footnoteRef = regexp.MustCompile(`^\[\^[^\]]+\]$`)

// glyphs returns what a reader sees of n's content. That leaves out whitespace which
// collapses, marks on whitespace, empty paragraphs and preserved markup.
func glyphs(n *doc.Node) (list []glyph) {
	markdown := n.Schema().Name() == "markdown"
	trim := func(of ...glyph) {
		for len(list) > 0 && slices.Contains(of, list[len(list)-1]) {
			list = list[:len(list)-1]
		}
	}
	for _, c := range n.Content().All() {
		if footnoteRef.MatchString(c.Source()) && markdown { // it is text once its footnote is gone
			c = c.Schema().Text(c.Source(), c.Marks().Filter(func(m doc.Mark) bool { return m.Type().Role() != doc.Code }))
		}
		g := formatting(c)
		switch {
		case c.Type().Keep() != "":
		case c.Role() == doc.HardBreak:
			trim(space)
			list = append(list, lineBreak)
		case c.IsText():
			for _, r := range c.Text() {
				if markdown && r == '\v' { // GFM counts it as whitespace
					r = ' '
				}
				switch g.what = string(r); {
				case markdown && r > ' ' && unicode.IsSpace(r):
					list = append(list, glyph{what: g.what})
				case n.Type().KeepsWhitespace() && !markdown || !strings.ContainsRune(" \t\n\r\f", r):
					list = append(list, g)
				case len(list) > 0 && list[len(list)-1] != space && list[len(list)-1] != lineBreak:
					list = append(list, space)
				}
			}
		default:
			inner := glyphs(c)
			switch g.what = opening(c); {
			case markdown && n.Role() == doc.TableRow: // its place says whether a cell is a header, and short rows are filled
				list = append(append(list, inner...), cellEnd)
			case len(inner) > 0 || c.Role() != doc.Paragraph:
				list = append(append(append(list, g), inner...), glyph{what: "</>"})
			}
		}
	}
	if trim(space); markdown { // it has no way to end a block with a break
		trim(space, lineBreak, cellEnd)
	}
	return list
}

// opening names n, with the attributes that a reader could tell.
func opening(n *doc.Node) string {
	name := strings.TrimPrefix(n.Type().Name(), "raw_") // an image is one in Markdown's raw HTML too
	for _, attr := range []string{"level", "start", "checked", "language", "src", "alt", "title", "align", "colspan", "rowspan", "tag"} {
		if v := n.Attrs().Get(attr); v != nil && v != "" {
			name += fmt.Sprintf(" %s=%s", attr, strings.Fields(fmt.Sprint(v)))
		}
	}
	return "<" + name + ">"
}

// tagsOfMarks gives one name to a mark and to the generic element that shows the same.
var tagsOfMarks = map[string]string{"strong": "b", "em": "i", "underline": "u", "strike": "s",
	"subscript": "sub", "superscript": "sup", "font_family": "span", "font_size": "span"}

// formatting returns a glyph with the marks of n.
func formatting(n *doc.Node) (g glyph) {
	var styles []string
	for m := range n.Marks().All() {
		name := m.Type().Name()
		switch href := m.Attrs().String("href"); name {
		case "link":
			g.link = href + " " + m.Attrs().String("title")
			g.bare = n.Schema().Name() == "markdown" && n.IsText() && strings.Contains(href, n.Text())
			continue
		case "code":
			if !n.IsText() && n.Schema().Name() == "markdown" { // only text can be code there
				continue
			}
		case "element":
			name = m.Attrs().String("tag")
			if href, ok := m.HTMLAttr("href"); ok && name == "a" {
				title, _ := m.HTMLAttr("title")
				g.link = href + " " + title
				continue
			}
		}
		if tag, ok := tagsOfMarks[name]; ok {
			name = tag
		}
		styles = append(styles, name)
	}
	slices.Sort(styles)
	g.styles = strings.Join(slices.Compact(styles), " ")
	return g
}
