package markdown

import (
	"regexp"
	"slices"

	"github.com/stet-engine/stet/doc"
)

// A seam is what stands between two sibling blocks: no line, blank lines, or a separator.
//
// The gap above a block that stays is kept, and else the gap below. With "b" deleted from
// the first column, "c" still has two blank lines above it. In the third, that gap is no
// line at all, and "c" would continue "a"; so a blank line is added.
//
//	a        a          a        a
//	                    # b
//	b                   c        c
//	         c
//
//	c
//
// Two lists with one kind of bullet would be one list even then, and get a separator.

// seam writes what goes between two siblings.
func (w *writer) seam(x, y child) {
	if w.copyWrittenSeam(x, y) {
		return
	}
	if w.movedTogether(x, y) {
		w.copyLines(x.base.parent, x.base.last+1, y.base.first)
		return
	}
	from, to, known := w.oldGap(x, y)
	w.copyLines(w.top().base, from, to)
	if wereNeighbours(x, y) && x.unchanged() && y.unchanged() && w.care < afresh {
		return
	}
	if from == to && !w.touches(x, y, known) {
		w.newLine("")
	}
	if w.runTogether(x, y) {
		w.newLine(w.separator())
		w.newLine("")
		w.respelled = true
	}
}

func wereNeighbours(x, y child) bool { return x.stays && y.stays && x.base.index+1 == y.base.index }

// oldGap returns the old lines to put between x and y. known says that a gap was at this
// place, though perhaps one of no lines.
func (w *writer) oldGap(x, y child) (from, to int, known bool) {
	if x.stays && x.base == y.base { // two halves of one block
		return 0, 0, false
	}
	if y.stays && y.base.index > 0 {
		from, to, known = y.base.sibling(-1).last+1, y.base.first, true
	}
	if from < to || !x.stays || wereNeighbours(x, y) {
		return from, to, known
	}
	next := x.base.sibling(1)
	if next != nil && (y.stays || w.replaces(y, next)) {
		return x.base.last + 1, next.first, true
	}
	return from, to, known
}

// replaces reports whether y has been made out of b, as by wrapping it.
func (w *writer) replaces(y child, b *block) bool {
	for n := y.Node; n != nil; n = n.Content().First() {
		if from := w.matching.source(n); from != nil && from.first == b.first {
			return true
		}
	}
	return false
}

// movedTogether reports whether x and y, which are unchanged, were neighbours elsewhere in
// their container.
func (w *writer) movedTogether(x, y child) bool {
	if x.stays && y.stays || w.care > exact || y.Role() == doc.ListItem {
		return false
	}
	if !x.unchanged() || !y.unchanged() {
		return false
	}
	return x.base.sibling(1) == y.base && x.base.parent == w.top().base
}

// touches reports whether y follows x without a blank line. known says that there was
// none at this place.
func (w *writer) touches(x, y child, known bool) bool {
	neighbours := wereNeighbours(x, y)
	bothDefine := is(x.Node, linkDefinition) && is(y.Node, linkDefinition)
	wanted := known || w.top().tight
	switch {
	case x.Attached() == doc.Next:
		return touched(x.base, 1)
	case y.Attached() == doc.Previous:
		return touched(y.base, -1)
	case w.grammar.departs(fourSpaceItems) && !(neighbours && x.unchanged()) && w.endsLoosely():
		return false
	case w.needsLooseParent(y):
		w.respelled = w.respelled || known
		return false
	case y.Role() == doc.ListItem:
		return wanted
	case w.care > exact || !wanted && !bothDefine:
		return false
	case neighbours && w.meetAsBefore(x, y):
		return true
	case isHTML(x.Node):
		return neighbours // if so, it has an end of its own
	case x.Role() == doc.Blockquote && y.Role() == doc.Blockquote:
		return false
	case bothDefine, isList(x.Node) && isList(y.Node), endsByItself(x.Node):
		return true
	}
	return w.interrupts(y)
}

// meetAsBefore reports whether two neighbours are still of their types, and nothing else
// that parted them can have changed, such as the number of a list.
func (w *writer) meetAsBefore(x, y child) bool {
	if x.Type() != x.base.node.Type() || y.Type() != y.base.node.Type() {
		return false
	}
	return !isList(y.Node) || !w.interrupts(child{Node: y.base.node})
}

// endsByItself reports whether no line that follows n can be read as more of it.
func endsByItself(n *doc.Node) bool {
	switch n.Role() {
	case doc.Heading, doc.HorizontalRule, doc.CodeBlock:
		return true
	}
	return n.Type().Keep() != "" && !is(n, linkDefinition)
}

// touched reports whether no blank line parted b from the sibling on one side of it.
// For a new block, b is nil.
func touched(b *block, side int) bool {
	if b == nil || b.sibling(side) == nil {
		return true
	}
	other := b.sibling(side)
	return other.first == b.last+1 || b.first == other.last+1
}

var blankLine = regexp.MustCompile(`\n[ \t>]*\r?\n`)

// endsLoosely reports whether the list item that was written last has a blank line in it.
// Python-Markdown takes any line that follows such an item directly as more of its text.
func (w *writer) endsLoosely() bool {
	if role := w.top().node.Role(); role != doc.ListItem && !isList(w.top().node) {
		return false
	}
	return blankLine.Match(w.out[w.top().itemAt:])
}

// needsLooseParent reports whether y is a sublist in an admonition that comes to have a
// second paragraph in an item. Unless a blank line is above it, Python-Markdown can then
// show it before the text of its parent item.
func (w *writer) needsLooseParent(y child) bool {
	if !w.grammar.departs(fourSpaceItems) || !isList(y.Node) || !hasParagraphs(y.Node) {
		return false
	}
	hadParagraphs := y.base != nil && hasParagraphs(y.base.node)
	return !hadParagraphs && slices.ContainsFunc(w.frames, func(f frame) bool { return is(f.node, container) })
}

func (w *writer) separator() string {
	if w.mdx {
		return mdxSeparator
	}
	return separator
}

// interrupts reports whether c can start on the line after a paragraph.
func (w *writer) interrupts(c child) bool {
	switch c.Role() {
	case doc.BulletList, doc.OrderedList:
		item := c.Content().First()
		isEmpty := len(written(item)) == 0 && item.Attrs().Get("checked") == nil
		return !isEmpty && (c.Role() == doc.BulletList || c.Attrs().Int("start") == 1)
	case doc.Heading:
		return !w.underlines(c)
	case doc.CodeBlock:
		return c.base == nil || c.base.form != indented
	}
	return c.Role() == doc.Blockquote || is(c.Node, comment) || is(c.Node, footnote)
}

// runTogether reports whether y, even after a blank line, would be part of x.
func (w *writer) runTogether(x, y child) bool {
	indent := w.newIndent(y)
	switch {
	case isList(x.Node):
		sameBullet := isList(y.Node) && w.ownSign(y) == w.lastItem.sign
		return sameBullet || indent >= w.contentWidth(w.lastItem)
	case x.Role() == doc.CodeBlock:
		return indent >= 4 && x.base != nil && w.indents(x, nil)
	}
	return indent >= 4 && hasIndentedBody(x.Node)
}

// newIndent returns the columns by which the first line of c will be indented.
func (w *writer) newIndent(c child) int {
	b := c.base
	switch {
	case b == nil || c.Role() == doc.ListItem:
	case b.form == indented && w.indents(c, nil):
		return 4 + len(indentOf(codeLines(c.Node)[0]))
	case b.form != indented && sameKind(c.Node, b.node) && !w.dedents(c):
		return w.indent(b)
	}
	return 0
}
