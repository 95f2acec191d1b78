package markdown

import (
	"bytes"
	"strings"

	"github.com/stet-engine/stet/doc"
)

// Each line of a block starts with the prefixes of the containers around it. In
//
//	> 1. Dig
//	>    deep.
//
// those are the quote's "> ", and the item's "1. " on its first line and three spaces on
// the others. This file finds where the prefixes of an old line end, and writes lines
// behind the prefixes of the containers that are open now, which are called frames. An
// old line whose containers are all as they were keeps its own prefixes, byte for byte.

// A cursor is a place in a line. It may be inside a tab, which counts as spaces
// where it makes structure.
type cursor struct {
	pos    int // offset of the next byte
	column int
	spare  int // columns of the tab before pos that are still to come
}

// skip returns c after up to n columns of white space.
func (f *file) skip(c cursor, n int) cursor {
	for end := c.column + n; c.column < end; c.column++ {
		switch {
		case c.spare > 0:
			c.spare--
		case f.text[c.pos] == ' ':
			c.pos++
		case f.text[c.pos] == '\t':
			c.pos, c.spare = c.pos+1, 3-c.column%4
		default:
			return c
		}
	}
	return c
}

// inside returns the place in a line after the prefixes of b and the containers
// around it. A lazy line lacks some of them, and then whole is false.
func (f *file) inside(b *block, line int) (c cursor, whole bool) {
	if b.parent == nil {
		return cursor{pos: f.starts[line]}, true
	}
	if b.isFlush() && line > b.fences.headLast {
		return cursor{pos: f.starts[line]}, true
	}
	c, whole = f.inside(b.parent, line)
	if !whole {
		return c, false
	}
	past := func(n int) cursor {
		d := f.skip(c, 3)
		return cursor{pos: d.pos + n, column: d.column + n}
	}
	width := int(b.width)
	switch {
	case b.node.Role() == doc.Blockquote:
		d := f.skip(c, 3)
		if d.spare > 0 || f.text[d.pos] != '>' {
			return c, false
		}
		return f.skip(past(1), 1), true
	case width == 0, b.fences != nil && (line <= b.fences.headLast || line >= b.bodyEnd()):
		return c, true
	case b.form == hanging && (line != b.first || is(b.node, container)):
		return f.skip(c, width), true
	case b.fences != nil:
		return past(b.fences.markerLen), true
	case b.form == hanging:
		d := past(strings.IndexAny(f.text[b.start:], "-+*.)") + 1)
		return f.skip(d, f.markerGap(d)), true
	case line != b.first:
		d := f.skip(c, width)
		if d.column-c.column == width || f.text[d.pos] == '\n' {
			return d, true
		}
		return c, false
	case b.node.Role() == doc.ListItem:
		d := past(strings.IndexAny(f.text[b.start:], "-+*.)") + 1)
		return f.skip(d, c.column+width-d.column), true
	}
	return past(strings.Index(f.text[b.start:], "]:") + 2), true
}

// isFlush reports whether b, which may be nil, has a body without the prefixes around it.
func (b *block) isFlush() bool { return b != nil && b.fences != nil && b.fences.flush }

// markerGap returns the columns between the marker that ends at c and its content.
func (f *file) markerGap(c cursor) int {
	end := f.skip(c, 5)
	if gap := end.column - c.column; gap <= 4 && f.text[end.pos] != '\n' {
		return gap
	}
	return 1 // what follows is indented code, or nothing
}

// indent returns the columns by which b is indented in its container.
func (f *file) indent(b *block) int {
	c, _ := f.inside(b.parent, b.first)
	return f.skip(c, 4).column - c.column
}

// A marker starts a list item.
type marker struct {
	indent int
	digits string
	sign   byte // a bullet, or what follows the digits
	gap    int
}

func (m marker) width() int { return m.indent + len(m.digits) + 1 + m.gap }

func (m marker) String() string { return spaces(m.indent) + m.digits + string(m.sign) + spaces(m.gap) }

func spaces(n int) string { return strings.Repeat(" ", max(n, 0)) }

func (f *file) markerOf(item *block) marker {
	n := strings.IndexAny(f.text[item.start:], "-+*.)")
	m := marker{indent: f.indent(item), digits: f.text[item.start : item.start+n], sign: f.text[item.start+n]}
	if item.form == hanging {
		m.gap = f.markerGap(cursor{pos: item.start + n + 1, column: m.width()})
	} else {
		m.gap = max(1, int(item.width)-m.width())
	}
	return m
}

// tabbed reports whether the content of an item is indented with a tab, if it
// has a second block to tell by.
func (f *file) tabbed(item *block) (tabbed, known bool) {
	if len(item.kids) < 2 {
		return false, false
	}
	c, _ := f.inside(item.parent, item.kids[1].first)
	return f.text[c.pos] == '\t' && item.width <= 4, true
}

// A frame is a container that is being written.
type frame struct {
	node        *doc.Node
	base        *block // the block that it comes from, or nil
	first, rest string // the prefixes of its first line and of the others
	started     bool
	// intact says that it and all around it are where they were and as wide, so
	// that old lines can keep their prefixes.
	intact     bool
	sameMarker bool
	itemAt     int  // where in the output it starts or, of a list, its latest item
	tight      bool // new children follow each other without blank lines, if they can
}

func (w *writer) top() *frame { return &w.frames[len(w.frames)-1] }

// inPlace reports whether b is being written into the containers that held it.
func (w *writer) inPlace(b *block) bool {
	return b != nil && w.top().intact && w.top().base == b.parent
}

// keepsPrefix reports whether an old line in parent can be the next line as it is.
func (w *writer) keepsPrefix(parent *block, line int) bool {
	if !w.top().intact || w.top().base != parent {
		return false
	}
	for i := range w.frames {
		f := &w.frames[i]
		hadMarker, needsMarker := f.base.first == line, !f.started
		fits := hadMarker == needsMarker && (!needsMarker || f.sameMarker)
		if f.base.width > 0 && !fits {
			return false
		}
	}
	return true
}

// holder returns the innermost frame that has a prefix, or the root.
func (w *writer) holder() *frame {
	i := len(w.frames) - 1
	for i > 0 && w.frames[i].rest == "" {
		i--
	}
	return &w.frames[i]
}

// afterMarker reports whether the next line starts with the marker of an item or footnote.
func (w *writer) afterMarker() bool {
	f := w.holder()
	return !f.started && f.first != f.rest
}

// newLine writes a line of text with the prefixes of the open containers.
func (w *writer) newLine(text string) { w.prefixed(text, -1) }

func (w *writer) prefixed(text string, line int) {
	start := len(w.out)
	for i := range w.frames {
		if w.frames[i].base.isFlush() {
			w.out = w.out[:start]
		}
		if f := &w.frames[i]; f.started {
			w.out = append(w.out, f.rest...)
		} else {
			w.out = append(w.out, f.first...)
		}
	}
	if text == "" && w.lead == "" {
		w.out = bytes.TrimRight(w.out, " \t")
	}
	w.finishLine(text, line)
}

func (w *writer) finishLine(text string, line int) {
	w.out = append(append(append(w.out, w.lead...), text...), w.ending(line)...)
	w.lead = ""
	for i := len(w.frames) - 1; i >= 0 && !w.frames[i].started; i-- {
		w.frames[i].started = true
	}
}

// oldLine writes text in place of what follows an offset in a line of parent.
// What precedes the offset stays, as far as the containers have. With dedent,
// only their prefixes do.
func (w *writer) oldLine(parent *block, line, offset int, text string, dedent bool) {
	c, _ := w.inside(parent, line)
	indent := w.text[c.pos:max(c.pos, offset)]
	switch {
	case w.keepsPrefix(parent, line) && (!dedent || indent == "" && c.spare == 0):
		w.out = append(w.out, w.text[w.starts[line]:offset]...)
		w.finishLine(text, line)
	case dedent || offset < c.pos:
		w.prefixed(text, line)
	case w.holder().rest == "\t": // which has the spare columns too
		w.prefixed(indent+text, line)
	default:
		w.prefixed(spaces(c.spare)+indent+text, line)
	}
}

// copyLine writes an old line of parent.
func (w *writer) copyLine(parent *block, line int) {
	c, _ := w.inside(parent, line)
	w.oldLine(parent, line, c.pos, w.text[c.pos:w.end(line)], false)
}

// copyLines writes the old lines of parent from one up to another.
func (w *writer) copyLines(parent *block, from, to int) {
	for ; from < to && (!w.keepsPrefix(parent, from) || !w.top().started); from++ {
		w.copyLine(parent, from)
	}
	if from < to {
		w.out = append(w.out, w.raw[w.rawStart[from]:w.rawStart[to]]...)
	}
}

// push enters f, and returns its children.
func (w *writer) push(f frame) []child {
	w.enter(f)
	return w.children(w.top())
}

// enter opens f. If its base has a width, f.intact says whether that is the same still.
func (w *writer) enter(f frame) {
	switch {
	case len(w.frames) == 0:
		f.intact = true
	case !w.inPlace(f.base):
		f.intact = false
	case f.base.width == 0:
		f.intact = true
	}
	f.itemAt = len(w.out)
	w.frames = append(w.frames, f)
}

func (w *writer) pop() { w.frames = w.frames[:len(w.frames)-1] }
