package markdown

import (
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

// newMarker returns the marker for a new list. A list next to one with the same
// sign would be part of it.
func (w *writer) newMarker(c child, before []child, next child) marker {
	m, signs := w.habits.bullet, "-*+"
	outer := w.top()
	nested := outer.node.Role() == doc.ListItem
	if c.Role() == doc.OrderedList {
		m, signs = w.habits.number, ".)"
	} else if nested {
		m = w.habits.nestedBullet
	}
	if indent := w.habits.nestBy - len(trimIndent(outer.first)); nested && !w.grammar.departs(fourSpaceItems) && outer.started && outer.rest != "\t" && indent > 0 && indent < 4 {
		m.indent = indent
	}
	taken := []byte{w.ownSign(next)}
	if len(before) > 0 && isList(before[len(before)-1].Node) {
		taken, m.indent = []byte{w.lastItem.sign, taken[0]}, 0
	}
	// A third bullet of one kind on a line could make it a rule.
	if n := len(w.frames); nested && n > 3 && !w.frames[n-3].started && c.Role() == doc.BulletList {
		taken = append(taken, trimIndent(outer.first)[0])
	}
	for ; len(taken) > 0; taken = taken[:len(taken)-1] {
		for _, sign := range append([]byte{m.sign}, signs...) {
			if !slices.Contains(taken, sign) {
				m.sign = sign
				return m
			}
		}
	}
	return m
}

func (w *writer) list(c child, before []child, next child) {
	b, own := c.base, w.ownSign(c) != 0
	var m marker
	shift := 0 // columns of indentation that old markers lose
	sameNumbers, tight := w.habits.sameNumbers, !w.habits.loose && !(w.lossy && hasParagraphs(c.Node))
	if own {
		if m = w.markerOf(b.kids[0]); w.dedents(c) || w.holder().rest == "\t" {
			shift, m.indent = m.indent, 0
		}
	} else {
		m = w.newMarker(c, before, next)
	}
	dedented := own && shift > 0 && w.holder().rest != "\t"
	if b != nil {
		if tight = b.form != loose; own && len(b.kids) > 1 {
			sameNumbers = w.markerOf(b.kids[1]).digits == m.digits
		}
	}
	// New items are spaced like the first two, and their content like the whole list.
	items := w.push(frame{node: c.Node, base: b, tight: tight || b != nil && len(b.kids) > 1 && b.kids[1].first == b.kids[0].last+1})
	defer w.pop()
	seen := map[*block]bool{}
	renumber := own && w.renumbers(c, items)
	w.respelled = w.respelled || renumber
	for i, item := range items {
		if i > 0 {
			w.seam(items[i-1], item)
		}
		number, _ := strconv.Atoi(m.digits)
		if !sameNumbers {
			number++
		}
		if i == 0 {
			number = c.Attrs().Int("start")
		}
		// An item keeps its number when it moves within its list.
		stays := own && item.base != nil && item.base.parent == b && (item.stays || !seen[item.base])
		seen[item.base] = true
		if stays {
			m = w.markerOf(item.base)
			m.indent = max(0, m.indent-shift)
		}
		if old, _ := strconv.Atoi(m.digits); c.Role() == doc.OrderedList && (!stays || (i == 0 || renumber) && old != number) {
			// The first item has to carry the list's number.
			w.respelled = w.respelled || stays && w.top().intact && number == b.node.Attrs().Int("start")
			m = m.numbered(number)
		}
		w.top().itemAt = len(w.out)
		w.item(item, m, own && !dedented, tight)
	}
	w.lastItem = m
}

// renumbers reports whether the list c gets all its numbers anew. An old item
// that comes to be first has to take the list's number, and if the items counted
// up one by one, they then still do.
func (w *writer) renumbers(c child, items []child) bool {
	b, start := c.base, c.Attrs().Int("start")
	if first := items[0].base; c.Role() != doc.OrderedList || start != b.node.Attrs().Int("start") || first == nil || first.parent != b || first.index == 0 {
		return false
	}
	return !slices.ContainsFunc(b.kids, func(item *block) bool {
		number, _ := strconv.Atoi(w.markerOf(item).digits)
		return number != start+item.index
	})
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
	tabbed := w.habits.tabs && w.care == exact && w.holder().rest != "> " && (len(w.frames) == 2 || w.holder().rest == "\t")
	if b != nil {
		old := w.markerOf(b)
		if aligned && w.holder().rest == "\t" {
			old.indent = m.indent
		}
		f.intact, f.sameMarker = w.contentWidth(old) == w.contentWidth(m), old == m
		if own, known := w.tabbed(b); known {
			tabbed = own && f.intact && w.inPlace(b)
		}
		if f.sameMarker && c.unchanged() && w.inPlace(b) && w.keepsPrefix(b.parent, b.first) {
			w.copyLines(b.parent, b.first, b.last+1)
			return
		}
	}
	if tabbed && w.contentWidth(m) <= 4 {
		f.rest = "\t"
	}
	box := ""
	if checked, ok := c.Attrs().Get("checked").(bool); ok {
		if box = "[ ]"; checked {
			box = "[x]"
		}
		if b != nil && b.lead != "" && isChecked(b.lead) == checked {
			box = trimEnd(b.lead)
		}
	}
	w.container(f, box)
}
