package sanitize

import (
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"github.com/stet-engine/stet/internal/css"
	"github.com/stet-engine/stet/limit"
)

// marks is a set of the kinds of formatting that carry meaning.
type marks uint8

const (
	bold marks = 1 << iota
	italic
	underline
	strike
	subscript
	superscript
)

// markTags holds the tag for each mark, in the order of their bits.
var markTags = [...]string{"strong", "em", "u", "s", "sub", "sup"}

func markOfTag(name string) marks {
	switch name {
	case "b", "strong":
		return bold
	case "i", "em":
		return italic
	case "u":
		return underline
	case "s", "strike", "del":
		return strike
	case "sub":
		return subscript
	case "sup":
		return superscript
	}
	return 0
}

// A styling is what a style attribute does to the marks.
type styling struct{ on, off marks }

func (s *styling) set(m marks, on bool) {
	if s.on, s.off = s.on&^m, s.off|m; on {
		s.on, s.off = s.on|m, s.off&^m
	}
}

// weight applies a word if it is a font weight.
func (s *styling) weight(word string) {
	switch word {
	case "bold", "bolder":
		s.set(bold, true)
	case "normal", "lighter":
		s.set(bold, false)
	default:
		if n, err := strconv.Atoi(word); err == nil {
			s.set(bold, n >= 600)
		}
	}
}

func (s *styling) declare(name, value string) {
	slanted := func(word string) bool { return word == "italic" || strings.HasPrefix(word, "oblique") }
	switch name {
	case "font-weight":
		s.weight(value)
	case "font-style":
		if slanted(value) || value == "normal" {
			s.set(italic, slanted(value))
		}
	case "font":
		// The style and the weight come before the size, and the family after it.
		for word := range strings.FieldsSeq(value) {
			if strings.ContainsAny(word, "0123456789") && strings.Trim(word, "0123456789") != "" ||
				strings.ContainsAny(word, `"',`) {
				break
			}
			if slanted(word) {
				s.set(italic, true)
			} else if word != "normal" {
				s.weight(word)
			}
		}
	case "text-decoration", "text-decoration-line":
		// Lines are drawn by the element that has them: no descendant cancels one.
		s.on &^= underline | strike
		for word := range strings.FieldsSeq(value) {
			switch word {
			case "underline":
				s.on |= underline
			case "line-through":
				s.on |= strike
			}
		}
	case "vertical-align":
		s.on &^= subscript | superscript
		switch value {
		case "sub":
			s.on |= subscript
		case "super":
			s.on |= superscript
		}
	}
}

func stylingOf(n *html.Node) (s styling) {
	// A style on a list or a row dresses the structure. It is no emphasis.
	if is(n, "table", "thead", "tbody", "tfoot", "tr", "ul", "ol") {
		return s
	}
	decls := css.Parse(attr(n, "style"))
	for _, important := range [...]bool{false, true} {
		for _, d := range decls {
			if d.Important == important {
				s.declare(d.Name, strings.ToLower(d.Value))
			}
		}
	}
	if isBlock(n) {
		s.on &^= subscript | superscript
	}
	return s
}

// A styler turns styles into tags. It puts them around the text itself, since a
// styled element may hold blocks, or parts that cancel the style.
type styler struct {
	*cleaner
	styles    map[*html.Node]styling
	cancelled map[*html.Node]marks // by the element or a descendant
	available marks                // those whose tags the policy allows
	added     int
}

func (c *cleaner) stylesToTags(root *html.Node) error {
	s := styler{cleaner: c, styles: map[*html.Node]styling{}, cancelled: map[*html.Node]marks{}}
	for i, tag := range markTags {
		if c.policy.allowsElement(tag) {
			s.available |= 1 << i
		}
	}
	eachElement(root, func(n *html.Node) {
		st := stylingOf(n)
		if st != (styling{}) {
			s.styles[n] = st
		}
		if off := st.off | s.cancelled[n]; off != 0 {
			s.cancelled[n] = off
			s.cancelled[n.Parent] |= off
		}
	})
	s.apply(root, 0, 0)
	return s.checkBudget()
}

// checkBudget bounds the tags that one style can repeat through many blocks.
func (s *styler) checkBudget() error {
	return limit.Check("reopened formatting", s.added, s.policy.Limits.OrDefault().ReopenedFormatting)
}

// apply gives the text in parent the wanted marks, except for those that it has.
func (s *styler) apply(parent *html.Node, want, has marks) {
	var run *html.Node // the innermost tag around the text just before
	for n := range children(parent) {
		if n.Type == html.TextNode || is(n, "br") && run != nil {
			if run == nil && !betweenBlocks(n) {
				run = s.insertTags(n, want&^has&s.available)
			}
			if run != nil {
				run.AppendChild(detach(n))
			}
			continue
		}
		if run = nil; n.Type != html.ElementNode || goesWithContent(n) || is(n, "iframe") {
			continue
		}
		st, own := s.styles[n], markOfTag(n.Data)
		want, has := want&^st.off|st.on, has
		undone := own&s.cancelled[n] != 0
		switch {
		case undone:
			want |= own &^ st.off
		case is(n, "a") && hasAttr(n, "href"):
			has |= underline // the look of every link
		case is(n, "pre"):
			has = ^marks(0) // syntax highlighting
		default:
			has |= own
		}
		if s.apply(n, want, has); undone {
			s.unwrap(n)
		}
	}
}

// insertTags puts nested, empty tags for m before n and returns the innermost,
// or nil if there are none.
func (s *styler) insertTags(n *html.Node, m marks) (inner *html.Node) {
	if m == 0 || s.checkBudget() != nil {
		return nil
	}
	parent, before := n.Parent, n
	for i, tag := range markTags {
		if m&(1<<i) != 0 {
			inner = newElement(tag)
			parent.InsertBefore(inner, before)
			parent, before = inner, nil
			s.added++
		}
	}
	return inner
}

// betweenBlocks reports whether the text n is whitespace at the edge of a block.
func betweenBlocks(n *html.Node) bool {
	edge := func(sibling *html.Node) bool {
		if sibling == nil {
			return isBlock(n.Parent)
		}
		return isBlock(sibling) || sibling.Type != html.ElementNode && sibling.Type != html.TextNode
	}
	return isBlank(n.Data) && (edge(n.PrevSibling) || edge(n.NextSibling))
}
