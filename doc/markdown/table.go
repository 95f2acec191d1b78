package markdown

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/internal/diff"
)

// A row is a line of a table, split at its pipes.
type row struct {
	lead  string   // the first pipe, if there is one
	slots []string // cells, with their padding
	trail string   // the last pipe, and any cells beyond the table's width
	tight bool     // a backslash stood before the last pipe, which ends the row all the same
}

// rowOf splits the line of an old row.
func (t *tree) rowOf(b *block) row {
	if len(b.kids) == 0 {
		return row{lead: "|", trail: "|"}
	}
	end := b.kids[len(b.kids)-1].lines[0].Stop
	if rest := t.text[end:t.end(b.first)]; !isBlank(rest) {
		end += len(indentOf(rest))
	}
	r := row{lead: t.text[b.start:b.kids[0].start], trail: t.text[end:t.end(b.first)], slots: make([]string, len(b.kids))}
	for i, cell := range slices.Backward(b.kids) {
		r.slots[i], end = t.text[cell.start:end], cell.start-1
	}
	return r
}

// delimiterRow splits the second line of a table, and returns where that starts.
func (t *tree) delimiterRow(table *block) (r row, start int) {
	c, _ := t.inside(table.parent, table.first+1)
	line := trimIndent(t.text[c.pos:t.end(table.first+1)])
	body := strings.TrimPrefix(line, "|")
	r.lead = line[:len(line)-len(body)]
	cells := strings.TrimSuffix(trimEnd(body), "|")
	r.slots, r.trail = strings.Split(cells, "|"), body[len(cells):]
	return r, t.end(table.first+1) - len(line)
}

// padding returns what r puts on either side of a cell.
func (r row) padding() string {
	if len(r.slots) == 0 || slices.ContainsFunc(r.slots, func(s string) bool { return strings.HasPrefix(s, " ") }) {
		return " "
	}
	return ""
}

// join returns the line for r, whose cells have changed places. Only a line
// with outer pipes can have empty cells at its ends, or a single one.
func (r row) join() string {
	last := len(r.slots) - 1
	if r.lead == "" && (isBlank(r.slots[0]) || last == 0) {
		r.lead = "|"
	}
	if isBlank(r.trail) && (isBlank(r.slots[last]) || last == 0) {
		r.trail = "|"
	}
	for i, slot := range r.slots {
		if strings.HasSuffix(slot, `\`) && (i < last || !r.tight) {
			r.slots[i] += " "
		}
	}
	line := strings.Join(r.slots, "|")
	if r.lead == "" {
		line = trimIndent(line)
	}
	if isBlank(r.trail) {
		line = trimEnd(line)
	}
	return r.lead + line + r.trail
}

// padded returns slot i of r, with the padding that it lacks at an open end of r
// if it is now the one at index at of n.
func (r row) padded(i, at, n int) string {
	slot := r.slots[i]
	if i == 0 && at > 0 && r.lead == "" {
		slot = r.padding() + slot
	}
	if i == len(r.slots)-1 && at < n-1 && isBlank(r.trail) {
		slot += r.padding()
	}
	return slot
}

// columnSources returns, for each of the columns of n, the one of the old row
// b that it comes from, or -1.
func columnSources(b *block, n *doc.Node, columns int) []int {
	paragraphs := func(row *doc.Node) doc.Fragment {
		nodes := row.Content().Nodes()
		for i, cell := range nodes {
			nodes[i] = cell.Content().First()
		}
		return doc.NewFragment(nodes...)
	}
	from := slices.Repeat([]int{-1}, columns)
	if b == nil {
		return from
	}
	old, now := paragraphs(b.node), paragraphs(n)
	places := make(map[*doc.Node]int, old.Len())
	for i, p := range old.All() {
		places[p] = i
	}
	shifted := old.Len() != now.Len()
	for i, p := range now.All() {
		if at, ok := places[p]; ok {
			from[i], shifted = at, shifted || at != i
		}
	}
	if !shifted {
		for i := range old.Len() {
			from[i] = i
		}
		return from
	}
	for _, p := range diff.Blocks(old, now) {
		if p.B >= 0 && from[p.B] < 0 {
			from[p.B] = p.A
		}
	}
	return from
}

// A layout is how the new cells of a table are spaced.
type layout struct {
	model  row
	aligns []string
	widths []int // of each column's slots if the table lines them up, or else nil
}

// table writes c. Its rows and cells keep their old spelling, and new ones follow its last
// row or, in a new table, that of the file's first.
func (w *writer) table(c child) {
	b, dedent := c.base, c.base != nil && w.dedents(c)
	rows := w.push(frame{node: c.Node, base: b})
	defer w.pop()
	l := layout{model: row{lead: "|", trail: "|"}, aligns: columnAligns(c.Node)}
	dashes, dashesAt := l.model, 0
	if like := cmp.Or(b, w.habits.blocks().table); like != nil {
		dashes, dashesAt = w.delimiterRow(like)
		l.model = w.rowOf(like.kids[len(like.kids)-1])
		l.model.trail = outerPipe(l.model.trail)
	}
	var header *block
	if first := rows[0].base; first != nil && first.parent == b {
		header = first
	} else if b != nil {
		header = b.kids[0]
	}
	from := columnSources(header, rows[0].Node, len(l.aligns))
	if b != nil && w.linesUp(b, dashes) {
		l.widths = columnWidths(dashes, from)
	}

	w.row(rows[0], true, l, dedent)
	line := delimiterLine(dashes, from, l.aligns)
	if b != nil {
		w.oldLine(b, b.first+1, dashesAt, line, dedent)
	} else {
		w.newLine(line)
	}
	for _, r := range rows[1:] {
		w.row(r, false, l, dedent)
	}
}

// outerPipe returns the pipe that trail has, or "".
func outerPipe(trail string) string {
	if isBlank(trail) {
		return ""
	}
	return "|"
}

// columnWidths returns the width of each column that comes from those under dashes.
func columnWidths(dashes row, from []int) (widths []int) {
	for _, i := range from {
		width := len("---") + 2*len(dashes.padding())
		if i >= 0 {
			width = len(dashes.slots[i])
		}
		widths = append(widths, width)
	}
	return widths
}

// linesUp reports whether the pipes in the first and last rows of table stand
// under each other.
func (w *writer) linesUp(table *block, dashes row) bool {
	fits := func(b *block) bool {
		return slices.EqualFunc(w.rowOf(b).slots, dashes.slots, func(a, b string) bool { return utf8.RuneCountInString(a) == len(b) })
	}
	return fits(table.kids[0]) && fits(table.kids[len(table.kids)-1])
}

// delimiterLine returns the line under the header, for columns that come from
// those of old.
func delimiterLine(old row, from []int, aligns []string) string {
	r, pad := row{lead: old.lead, trail: old.trail}, old.padding()
	for column, i := range from {
		slot := pad + "---" + pad
		if i >= 0 {
			slot = old.padded(i, column, len(from))
		}
		was := strings.TrimSpace(slot)
		left, right := aligns[column] == "left" || aligns[column] == "center", aligns[column] == "right" || aligns[column] == "center"
		if left != strings.HasPrefix(was, ":") || right != strings.HasSuffix(was, ":") {
			now := []byte(strings.Repeat("-", max(len(was), 3)))
			if left {
				now[0] = ':'
			}
			if right {
				now[len(now)-1] = ':'
			}
			slot = strings.Replace(slot, was, string(now), 1)
		}
		r.slots = append(r.slots, slot)
	}
	if slices.Equal(r.slots, old.slots) {
		return r.lead + strings.Join(r.slots, "|") + r.trail
	}
	if r.lead == "" && strings.HasPrefix(trimIndent(r.slots[0]), "- ") { // which would be a list item
		r.lead = "|"
	}
	return r.join()
}

// row writes c, which may be the header.
func (w *writer) row(c child, header bool, l layout, dedent bool) {
	b, columns := c.base, len(l.aligns)
	// Only a row that becomes the header must have all its cells and pipes.
	mayBeShort := b != nil && (!header || b.index == 0)
	if mayBeShort && c.unchanged() && !dedent && c.Content().Len() == columns {
		w.copyLines(b.parent, b.first, b.first+1)
		return
	}
	old := l.model
	if b != nil {
		old = w.rowOf(b)
	}
	r := row{lead: old.lead, trail: old.trail}
	if b != nil && w.care == exact && len(old.slots) > 0 {
		r.tight = strings.HasSuffix(old.slots[len(old.slots)-1], `\`)
	}
	if header && len(strings.TrimSpace(r.trail)) > 1 { // a header cannot have cells to spare
		r.trail, w.respelled = "|", true
	}
	from := columnSources(b, c.Node, columns)
	if mayBeShort {
		from = withoutImplied(c, from)
	}
	for column := range from {
		r.slots = append(r.slots, w.slot(c, old, from, column, l))
	}

	var line string
	if mayBeShort && len(b.kids) == 1 && r.standsWithoutPipes() {
		line = r.lead + r.slots[0] + r.trail
	} else {
		line = r.join()
	}
	if r.lead == "" && w.startsNewBlock(b, line, header) {
		line = "|" + old.padding() + line
	}
	if b == nil {
		w.newLine(line)
		return
	}
	w.oldLine(b.parent, b.first, b.start, line, dedent)
}

// withoutImplied returns from, the sources of the columns of c, less those at the end that
// a short row only implied and that are still empty.
func withoutImplied(c child, from []int) []int {
	spelled := len(c.base.kids)
	if spelled == c.base.node.Content().Len() {
		return from
	}
	for len(from) > 1 {
		last := len(from) - 1
		wasSpelled := 0 <= from[last] && from[last] < spelled
		if wasSpelled || cellContent(c.Node, last).Len() > 0 {
			break
		}
		from = from[:last]
	}
	return from
}

// slot returns a cell of the row c with its padding. old is the row as it was.
func (w *writer) slot(c child, old row, from []int, column int, l layout) string {
	b, i := c.base, from[column]
	content, pad := cellContent(c.Node, column), old.padding()
	if i < 0 || i >= len(b.kids) {
		return l.slot(w.cell(c.Node, content), column, pad)
	}
	slot := old.padded(i, column, len(from))
	if content.Equal(cellContent(b.node, i)) {
		return slot
	}
	text, was := w.cell(c.Node, content, b.kids[i]), w.join(b.kids[i].lines)
	if was != "" {
		return strings.Replace(slot, was, text, 1)
	}
	return pad + text + spaces(max(len(pad), len(slot)-len(pad)-utf8.RuneCountInString(text)))
}

// standsWithoutPipes reports whether r is a lone cell that needs no pipe which it lacks.
func (r row) standsWithoutPipes() bool {
	if len(r.slots) != 1 || isBlank(r.slots[0]) {
		return false
	}
	return isBlank(r.trail) || r.lead == "" && !strings.HasSuffix(r.slots[0], `\`)
}

// startsNewBlock reports whether line, a row that was b, could be read as the start of a
// block. What could not start one in this place before cannot now.
func (w *writer) startsNewBlock(b *block, line string, header bool) bool {
	s := speller{writer: w}
	at := s.blockStart(line, header)
	if at < 0 {
		return false
	}
	samePlace := b != nil && w.care == exact && header == (b.index == 0)
	return !samePlace || at != s.blockStart(w.text[b.start:w.end(b.first)], header)
}

// cell returns the source for content in a cell of row, which may come from an old one.
func (w *writer) cell(row *doc.Node, content doc.Fragment, from ...*block) string {
	if text, ok := w.writtenCell(content); ok {
		return text
	}
	s := &speller{writer: w, place: inCell}
	w.fail(row, s.spell(content, from, false))
	return s.text
}

// slot pads the text of a new cell.
func (l layout) slot(text string, column int, pad string) string {
	fill := ""
	if l.widths != nil {
		fill = spaces(l.widths[column] - utf8.RuneCountInString(text) - 2*len(pad))
	}
	if l.aligns[column] == "right" {
		return pad + fill + text + pad
	}
	return pad + text + fill + pad
}
