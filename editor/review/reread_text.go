package review

import (
	"strings"
	"unicode"

	"github.com/stet-engine/stet/doc"
)

// This file has the views of content as text by which reread.go compares it.

// shown returns the text of content.
func shown(content doc.Fragment) string {
	var b strings.Builder
	each(content, func(n *doc.Node) {
		if n.IsText() {
			b.WriteString(n.Text())
		}
	})
	return b.String()
}

// paragraphs returns the text of each textblock in content that is more than the name of another.
func paragraphs(content doc.Fragment) (texts []string) {
	each(content, func(n *doc.Node) {
		if t := n.Type(); t.InlineContent() && t.Name() != "title" && t.Name() != "term" {
			texts = append(texts, shown(n.Content()))
		}
	})
	return texts
}

// spelled returns the text of content, with the source that its nodes and marks keep.
func spelled(content doc.Fragment) string {
	var b strings.Builder
	for _, n := range content.All() {
		var end string
		for m := range n.Marks().All() {
			b.WriteString(m.Attrs().String("open") + m.Attrs().String("html"))
			end = m.Attrs().String("close") + end
		}
		switch attrs := n.Attrs(); {
		case n.IsText():
			b.WriteString(n.Text())
		case n.Type().Keep() != "":
			b.WriteString(n.Source())
		case n.Type().IsLeaf():
			b.WriteString(doc.Placeholder + attrs.String("src"))
		default:
			b.WriteString(attrs.String("language") + attrs.String("open") + spelled(n.Content()) + attrs.String("close"))
		}
		b.WriteString(end)
	}
	return b.String()
}

// A margin tells at which ends a text has white space.
type margin struct{ before, after bool }

func margins(text string) margin {
	return margin{strings.TrimLeftFunc(text, unicode.IsSpace) != text, strings.TrimRightFunc(text, unicode.IsSpace) != text}
}

// glyphs returns text without its white space.
func glyphs(text string) string { return strings.Join(strings.Fields(text), "") }

// letters returns the letters and digits of text.
func letters(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N) }), "")
}

// isSubsequence reports whether whole has the characters of part, in the same order.
func isSubsequence(part, whole string) bool {
	for _, r := range part {
		var found bool
		if _, whole, found = strings.Cut(whole, string(r)); !found {
			return false
		}
	}
	return true
}
