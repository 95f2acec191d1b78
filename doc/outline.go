package doc

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Outline yields each child of n that ends after from, with its position in n.
// It looks through wrappers, and leaves out hidden leaves and empty textblocks.
func (n *Node) Outline(from int) iter.Seq2[int, *Node] {
	return n.listed(from, func(n *Node) bool { return n.Role() == Wrapper && !n.typ.inlineContent })
}

// Headings is like Outline, but yields the headings, at any depth.
func (n *Node) Headings(from int) iter.Seq2[int, *Node] {
	return func(yield func(int, *Node) bool) {
		for pos, block := range n.listed(from, func(n *Node) bool { return !n.typ.inlineContent }) {
			if block.Role() == Heading && !yield(pos, block) {
				return
			}
		}
	}
}

func (n *Node) listed(from int, through func(*Node) bool) iter.Seq2[int, *Node] {
	return func(yield func(int, *Node) bool) {
		var list func(f Fragment, start int) bool
		list = func(f Fragment, start int) bool {
			for pos, child := range f.From(from - start) {
				switch {
				case through(child):
					if !list(child.content, start+pos+1) {
						return false
					}
				case child.typ.IsInline(), child.typ.Keep() == Hidden, child.typ.inlineContent && child.content.Invisible():
				case !yield(start+pos, child):
					return false
				}
			}
			return true
		}
		list(n.content, 0)
	}
}

// Invisible reports whether f holds nothing but hidden leaves.
func (f Fragment) Invisible() bool {
	for _, n := range f.All() {
		if n.typ.Keep() != Hidden {
			return false
		}
	}
	return true
}

// Summary returns the start of f's text, abbreviated to units. Blocks, visible
// leaves with no label and runs of whitespace each count as one space.
func (f Fragment) Summary(units int) string {
	var b strings.Builder
	b.Grow(min(f.Size(), max(units, 0)+utf8.UTFMax))
	length, gap := 0, false
	var read func(Fragment) bool
	read = func(f Fragment) bool {
		for _, n := range f.All() {
			text := n.text + n.Label()
			edge := n.typ.Keep() != Hidden && (n.typ.leaf && text == "" || n.typ.IsBlock())
			gap = gap || edge
			for _, r := range text {
				if IsSpace(r) {
					gap = true
					continue
				}
				if gap && length > 0 {
					b.WriteByte(' ')
					length++
				}
				b.WriteRune(r)
				if length, gap = length+1+utf8.RuneLen(r)/4, false; length > units {
					return false
				}
			}
			if !read(n.content) {
				return false
			}
			gap = gap || edge
		}
		return true
	}
	read(f)
	return Abbreviate(b.String(), units)
}

// IsSpace reports whether r is whitespace, as a browser's scripts define it.
func IsSpace(r rune) bool { return r == '\uFEFF' || r != '\u0085' && unicode.IsSpace(r) }
