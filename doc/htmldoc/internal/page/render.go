package page

import (
	"slices"
	"strings"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/internal/htmlx"
)

// Render returns the content of d's body as a browser would write it, with
// preserved markup as it is.
func Render(d *doc.Node) string { return RenderFragment(d.Content()) }

// RenderFragment is like [Render] for any siblings.
func RenderFragment(f doc.Fragment) string {
	r := renderer{buf: make([]byte, 0, f.Size()*3/2)}
	if first := f.First(); first != nil && first.Type().IsInline() {
		r.inline(f)
	} else {
		r.blocks(f, true)
	}
	return string(r.buf)
}

type renderer struct {
	buf  []byte
	open []doc.Mark
}

// blocks writes siblings. Two bare paragraphs in a row are kept apart by a
// blank line at the top level, and by tags elsewhere. A line end keeps a pinned
// block out of a bare paragraph.
func (r *renderer) blocks(f doc.Fragment, top bool) {
	lineEnd := "\n"
	if top {
		lineEnd = "\n\n"
	}
	afterBare, afterPinned := false, false
	for _, n := range f.All() {
		bare, pinned := isBare(n) && (top && n.Content().Len() > 0 || !top && !afterBare), n.Type().Keep() == doc.Pinned
		if bare && n.Content().Len() == 0 { // it has no markup, and so parts nothing
			continue
		}
		if bare && (afterBare || afterPinned) || pinned && afterBare && !afterPinned {
			r.buf = append(r.buf, lineEnd...)
		}
		switch {
		case isHead(n):
		case isKept(n):
			r.buf = append(r.buf, n.Source()...)
			afterPinned = afterPinned || pinned
		case bare:
			r.inline(n.Content())
			afterBare, afterPinned = true, false
		default:
			r.element(n)
			afterBare, afterPinned = false, false
		}
	}
}

func (r *renderer) element(n *doc.Node) {
	t := nodeTag(n)
	r.buf = t.appendStart(r.buf)
	switch {
	case n.Type().IsLeaf():
		return
	case n.Role() == doc.CodeBlock:
		_, code := codeTags(n)
		if code.name != "" {
			r.buf = code.appendStart(r.buf)
		} else if startsWithNewline(n) {
			r.buf = append(r.buf, '\n')
		}
		if r.inline(n.Content()); code.name != "" {
			r.buf = appendEnd(r.buf, code.name)
		}
	case n.Type().InlineContent():
		r.inline(n.Content())
	case n.Role() == doc.Table:
		r.table(n)
	default:
		r.blocks(n.Content(), false)
	}
	r.buf = appendEnd(r.buf, t.name)
}

// startsWithNewline reports whether the text of a code block starts with a
// newline that a parser would drop after <pre>.
func startsWithNewline(n *doc.Node) bool {
	first := n.Content().First()
	return first != nil && first.Marks().Len() == 0 && strings.HasPrefix(first.Text(), "\n")
}

func (r *renderer) table(n *doc.Node) {
	current := ""
	for i, name := range append(sectionNames(n), "") {
		if name != current {
			if current != "" {
				r.buf = appendEnd(r.buf, current)
			}
			if current = name; name != "" {
				r.buf = tag{name: name}.appendStart(r.buf)
			}
		}
		switch part := n.Content().At(i); {
		case part == nil:
		case isKept(part):
			r.buf = append(r.buf, part.Source()...)
		default:
			r.element(part)
		}
	}
}

// sectionNames returns for each child of a table the section that it belongs
// in, or "".
func sectionNames(table *doc.Node) []string {
	rows := 0
	for _, n := range table.Content().All() {
		if n.Role() == doc.TableRow {
			rows++
		}
	}
	header, footer := table.Attrs().Int("headerRows"), table.Attrs().Int("footerRows")
	names, row, name := make([]string, table.Content().Len()), 0, ""
	for i, n := range table.Content().All() {
		if n.Role() == doc.TableRow {
			switch row++; {
			case row <= header:
				name = "thead"
			case row > rows-footer:
				name = "tfoot"
			default:
				name = "tbody"
			}
		} else if !isKept(n) {
			name = ""
		}
		names[i] = name
	}
	return names
}

func (r *renderer) inline(f doc.Fragment) {
	for i, n := range f.All() {
		marks := n.Marks()
		if marks.Len() == 0 && n.IsText() { // the usual case
			r.closeMarks(0)
			r.buf = appendLines(r.buf, n.Text(), htmlx.AppendText)
			continue
		}
		kept := 0
		for kept < len(r.open) && marks.Has(r.open[kept]) {
			kept++
		}
		r.closeMarks(kept)
		for j := range marks.Len() { // a block that starts here goes outside all inline marks
			if m := marks.At(j); m.Type().Role() == "" && isBlockMark(m) && !slices.ContainsFunc(r.open, m.Equal) {
				if first := slices.IndexFunc(r.open, func(o doc.Mark) bool { return !isBlockMark(o) }); first >= 0 {
					r.closeMarks(first)
				}
				r.open, r.buf = append(r.open, m), markTag(m).appendStart(r.buf)
			}
		}
		kept = len(r.open)
		for j := range marks.Len() {
			if m := marks.At(j); !slices.ContainsFunc(r.open[:kept], m.Equal) {
				r.open = append(r.open, m)
			}
		}
		if opened := r.open[kept:]; len(opened) > 1 {
			nestedLast(opened)
			longestFirst(opened, func(m doc.Mark, ahead int) bool {
				next := f.At(i + ahead)
				return next != nil && next.Marks().Has(m)
			})
		}
		for _, m := range r.open[kept:] {
			r.buf = markTag(m).appendStart(r.buf)
		}
		switch {
		case n.IsText():
			r.buf = appendLines(r.buf, n.Text(), htmlx.AppendText)
		case isKept(n):
			r.buf = append(r.buf, n.Source()...)
		default:
			r.element(n)
		}
	}
	r.closeMarks(0)
}

// nestedLast moves to the end the marks that are generic only because they lay
// inside one that excludes them, as a sup in a sub does.
func nestedLast(marks []doc.Mark) {
	if marks[len(marks)-1].Type().Role() == "" {
		return // generic marks sort before all but links
	}
	var nested []doc.Mark
	rest := slices.DeleteFunc(marks, func(m doc.Mark) bool {
		if m.Type().Role() == "" {
			if name, _ := markFor(markTag(m), false); name != m.Type().Name() {
				nested = append(nested, m)
				return true
			}
		}
		return false
	})
	copy(marks[len(rest):], nested)
}

// isBlockMark reports whether m is a div or p inside a heading or a code block.
// Such an element must not be cut in two.
func isBlockMark(m doc.Mark) bool {
	tag := m.Attrs().String("tag")
	return tag == "div" || tag == "p"
}

func (r *renderer) closeMarks(keep int) {
	for _, m := range slices.Backward(r.open[keep:]) {
		r.buf = appendEnd(r.buf, markName(m))
	}
	r.open = r.open[:keep]
}

// longestFirst orders marks that start together so that those that last longer
// come first, and so are not cut by the end of the others. lasts reports
// whether a mark is still on some steps ahead.
func longestFirst(marks []doc.Mark, lasts func(m doc.Mark, ahead int) bool) {
	const horizon = 64
	live := marks
	for ahead := 1; ahead < horizon && len(live) > 1; ahead++ {
		n := 0
		for i, m := range live {
			if lasts(m, ahead) {
				copy(live[n+1:i+1], live[n:i])
				live[n] = m
				n++
			}
		}
		live = live[:n]
	}
}
