package markdown

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/stet-engine/stet/doc"
)

// ownSign returns the bullet, or what follows the numbers, of the list that c
// comes from, or 0 if it is not that kind of list any more.
func (w *writer) ownSign(c child) byte {
	if c.Node == nil || !isList(c.Node) || c.base == nil || c.base.node.Type() != c.Type() {
		return 0
	}
	return w.markerOf(c.base.kids[0]).sign
}

// newMarker returns the marker for a new list, which comes between before and next.
func (w *writer) newMarker(c child, before []child, next child) marker {
	m, signs := w.habits.blocks().bullet, "-*+"
	outer := w.top()
	nested := outer.node.Role() == doc.ListItem
	if c.Role() == doc.OrderedList {
		m, signs = w.habits.blocks().number, ".)"
	} else if nested {
		m = w.habits.blocks().nestedBullet
	}
	if nested {
		m.indent = w.sublistIndent()
	}

	// A list next to one with the same sign would be part of it.
	taken := []byte{w.ownSign(next)}
	if len(before) > 0 && isList(before[len(before)-1].Node) {
		taken, m.indent = []byte{w.lastItem.sign, taken[0]}, 0
	}
	// A third bullet of one kind on a line could make it a rule.
	depth := len(w.frames)
	isThird := nested && depth > 3 && !w.frames[depth-3].started
	if isThird && c.Role() == doc.BulletList {
		taken = append(taken, trimIndent(outer.first)[0])
	}
	m.sign = freeSign(append([]byte{m.sign}, signs...), taken)
	return m
}

// sublistIndent returns the columns by which a new list in the current item is indented,
// beyond the item's content.
func (w *writer) sublistIndent() int {
	item := w.top()
	if !item.started || item.rest == "\t" || w.grammar.departs(fourSpaceItems) {
		return 0
	}
	indent := cmp.Or(w.habits.blocks().nestBy, w.spelling().nestBy) - len(trimIndent(item.first))
	if indent < 0 || indent >= 4 {
		return 0
	}
	return indent
}

// freeSign returns the first of signs that is not taken. If all are, the last ones of
// taken count least.
func freeSign(signs, taken []byte) byte {
	for ; len(taken) > 0; taken = taken[:len(taken)-1] {
		for _, sign := range signs {
			if !slices.Contains(taken, sign) {
				return sign
			}
		}
	}
	return signs[0]
}

// A listStyle is how the items of one list are written.
type listStyle struct {
	marker      marker // of the latest item, or before the first, the one for that
	own         bool   // the list was of this kind before, so that old items keep their markers
	shift       int    // the columns of indentation that old markers lose
	sameNumbers bool   // "1." for every item
	tight       bool   // no blank line parts the blocks in an item
}

func (w *writer) listStyle(c child, before []child, next child) listStyle {
	b := c.base
	s := listStyle{own: w.ownSign(c) != 0}
	if s.own && len(b.kids) > 1 {
		s.sameNumbers = w.markerOf(b.kids[1]).digits == w.markerOf(b.kids[0]).digits
	} else {
		s.sameNumbers = w.habits.blocks().sameNumbers
	}
	if b != nil {
		s.tight = b.form != loose
	} else {
		s.tight = !w.habits.blocks().loose && !(w.lossy && hasParagraphs(c.Node))
	}
	if !s.own {
		s.marker = w.newMarker(c, before, next)
		return s
	}
	s.marker = w.markerOf(b.kids[0])
	if w.dedents(c) || w.holder().rest == "\t" {
		s.shift, s.marker.indent = s.marker.indent, 0
	}
	return s
}

// list writes c, which comes between before and next.
func (w *writer) list(c child, before []child, next child) {
	b, s := c.base, w.listStyle(c, before, next)
	aligned := s.own && (s.shift == 0 || w.holder().rest == "\t")
	// New items are spaced like the first two, and their content like the whole list.
	firstTwoTouch := b != nil && len(b.kids) > 1 && touched(b.kids[0], 1)
	items := w.push(frame{node: c.Node, base: b, tight: s.tight || firstTwoTouch})
	defer w.pop()
	renumber := s.own && w.renumbers(c, items)
	w.respelled = w.respelled || renumber

	m, seen := s.marker, map[*block]bool{}
	for i, item := range items {
		number := c.Attrs().Int("start")
		if i > 0 {
			w.seam(items[i-1], item)
			number = m.number()
			if !s.sameNumbers {
				number++
			}
		}
		// An item keeps its marker when it moves within its list. A copy of it does not.
		wasHere := s.own && item.base != nil && item.base.parent == b
		keepsMarker := wasHere && (item.stays || !seen[item.base])
		seen[item.base] = true
		if keepsMarker {
			m = w.markerOf(item.base)
			m.indent = max(0, m.indent-s.shift)
		}
		// The first item has to carry the list's number.
		mustChange := (i == 0 || renumber) && m.number() != number
		if c.Role() == doc.OrderedList && (!keepsMarker || mustChange) {
			if keepsMarker && w.top().intact && number == b.node.Attrs().Int("start") {
				w.respelled = true
			}
			m = m.numbered(number)
		}
		w.top().itemAt = len(w.out)
		w.item(item, m, aligned, s.tight)
	}
	w.lastItem = m
}

// renumbers reports whether the list c gets all its numbers anew. An old item
// that comes to be first has to take the list's number, and if the items counted
// up one by one, they then still do.
func (w *writer) renumbers(c child, items []child) bool {
	b, start := c.base, c.Attrs().Int("start")
	if c.Role() != doc.OrderedList || start != b.node.Attrs().Int("start") {
		return false
	}
	first := items[0].base
	if first == nil || first.parent != b || first.index == 0 {
		return false
	}
	return !slices.ContainsFunc(b.kids, func(item *block) bool { return w.markerOf(item).number() != start+item.index })
}

// number returns the number of m, or 0 for a bullet.
func (m marker) number() int {
	n, _ := strconv.Atoi(m.digits)
	return n
}

// numbered returns m with another number, padded as its own is.
func (m marker) numbered(n int) marker {
	digits := strconv.Itoa(n)
	if len(m.digits) > 1 && m.digits[0] == '0' {
		digits = fmt.Sprintf("%0*d", len(m.digits), n)
	}
	if m.gap > 1 && m.digits != "" {
		m.gap = min(4, max(1, m.gap+len(m.digits)-len(digits)))
	}
	m.digits = digits
	return m
}

// contentWidth returns the columns by which the content of an item with the marker m is indented.
func (w *writer) contentWidth(m marker) int {
	if w.grammar.departs(fourSpaceItems) {
		return 4
	}
	return m.width()
}

// hasParagraphs reports whether some item of list needs a blank line inside it.
func hasParagraphs(list *doc.Node) bool {
	for _, item := range list.Content().All() {
		for i, n := range item.Content().All() {
			if i > 0 && n.Role() == doc.Paragraph && !isEmptyParagraph(n) {
				return true
			}
		}
	}
	return false
}

// item writes c after m. With aligned, m is in the column of the list's old markers.
func (w *writer) item(c child, m marker, aligned, tight bool) {
	b := c.base
	f := frame{node: c.Node, base: b, first: m.String(), rest: spaces(w.contentWidth(m)), tight: tight}
	tabbed := w.prefersTab()
	if b != nil {
		old := w.markerOf(b)
		if aligned && w.holder().rest == "\t" {
			old.indent = m.indent
		}
		f.intact, f.sameMarker = w.contentWidth(old) == w.contentWidth(m), old == m
		if own, known := w.tabbed(b); known {
			tabbed = own && f.intact && w.inPlace(b)
		}
		asBefore := f.sameMarker && c.unchanged() && w.inPlace(b)
		if asBefore && w.keepsPrefix(b.parent, b.first) {
			w.copyLines(b.parent, b.first, b.last+1)
			return
		}
	}
	if tabbed && w.contentWidth(m) <= 4 {
		f.rest = "\t"
	}
	w.container(f, boxOf(c))
}

// prefersTab reports whether a new item's content is indented with a tab. That is safe only
// at a tab stop: in a list at the top, or behind another tab.
func (w *writer) prefersTab() bool {
	atTabStop := len(w.frames) == 2 || w.holder().rest == "\t"
	return w.habits.blocks().tabs && w.care == exact && atTabStop
}

// boxOf returns the task box of an item, or "". It is the old one if that still fits.
func boxOf(item child) string {
	checked, isTask := item.Attrs().Get("checked").(bool)
	b := item.base
	switch {
	case !isTask:
		return ""
	case b != nil && b.lead != "" && isChecked(b.lead) == checked:
		return trimEnd(b.lead)
	case checked:
		return "[x]"
	}
	return "[ ]"
}
