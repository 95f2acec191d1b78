package markdown

import (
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

func (w *writer) table(c child) {
	b, dedent := c.base, c.base != nil && w.dedents(c)
	rows := w.push(frame{node: c.Node, base: b})
	defer w.pop()
	l := layout{model: row{lead: "|", trail: "|"}, aligns: columnAligns(c.Node)}
	dashes, start := l.model, 0
	var header *block
	if like := b; like != nil || w.habits.table != nil {
		if like == nil {
			like = w.habits.table
		} else {
			header = b.kids[0]
		}
		dashes, start = w.delimiterRow(like)
		if l.model = w.rowOf(like.kids[len(like.kids)-1]); !isBlank(l.model.trail) {
			l.model.trail = "|"
		} else {
			l.model.trail = ""
		}
	}
	if rows[0].base != nil && rows[0].base.parent == b {
		header = rows[0].base
	}
	from := columnSources(header, rows[0].Node, len(l.aligns))
	if b != nil && w.linesUp(b, dashes) {
		for _, i := range from {
			if l.widths = append(l.widths, len("---")+2*len(dashes.padding())); i >= 0 {
				l.widths[len(l.widths)-1] = len(dashes.slots[i])
			}
		}
	}
	for i, r := range rows {
		if w.row(r, i == 0, l, dedent); i > 0 {
			continue
		}
		if line := delimiterLine(dashes, from, l.aligns); b != nil {
			w.oldLine(b, b.first+1, start, line, dedent)
		} else {
			w.newLine(line)
		}
	}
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

func (w *writer) row(c child, header bool, l layout, dedent bool) {
	b, columns := c.base, len(l.aligns)
	if c.unchanged() && !dedent && c.Content().Len() == columns && (!header || b.index == 0) {
		w.copyLines(b.parent, b.first, b.first+1)
		return
	}
	old := l.model
	if b != nil {
		old = w.rowOf(b)
	}
	r, pad := row{lead: old.lead, trail: old.trail}, old.padding()
	r.tight = b != nil && w.care == exact && len(old.slots) > 0 && strings.HasSuffix(old.slots[len(old.slots)-1], `\`)
	if header && len(strings.TrimSpace(r.trail)) > 1 { // a header cannot have cells to spare
		r.trail, w.respelled = "|", true
	}
	from := columnSources(b, c.Node, columns)
	// Cells that a short row only implied need not be written now either.
	for b != nil && (!header || b.index == 0) && len(b.kids) < b.node.Content().Len() && len(from) > 1 &&
		cellContent(c.Node, len(from)-1).Len() == 0 && (from[len(from)-1] < 0 || from[len(from)-1] >= len(b.kids)) {
		from = from[:len(from)-1]
	}
	for column, i := range from {
		content := cellContent(c.Node, column)
		if i < 0 || i >= len(b.kids) {
			r.slots = append(r.slots, l.slot(w.cell(c.Node, content), column, pad))
			continue
		}
		slot, cell := old.padded(i, column, len(from)), b.kids[i]
		if !content.Equal(cellContent(b.node, i)) {
			text := w.cell(c.Node, content, cell)
			if was := w.join(cell.lines); was != "" {
				slot = strings.Replace(slot, was, text, 1)
			} else {
				slot = pad + text + spaces(max(len(pad), len(slot)-len(pad)-utf8.RuneCountInString(text)))
			}
		}
		r.slots = append(r.slots, slot)
	}
	var line string
	if b != nil && (!header || b.index == 0) && len(b.kids) == 1 && len(r.slots) == 1 && !isBlank(r.slots[0]) && (isBlank(old.trail) || old.lead == "" && !strings.HasSuffix(r.slots[0], `\`)) {
		line = r.lead + r.slots[0] + r.trail // a lone cell needs no pipe that it lacked
	} else {
		line = r.join()
	}
	// What could not start a block in this place before cannot now.
	s := speller{writer: w}
	at := s.blockStart(line, header)
	asBefore := b != nil && w.care == exact && header == (b.index == 0) && at == s.blockStart(w.text[b.start:w.end(b.first)], header)
	if r.lead == "" && at >= 0 && !asBefore {
		line = "|" + pad + line
	}
	if b == nil {
		w.newLine(line)
		return
	}
	w.oldLine(b.parent, b.first, b.start, line, dedent)
}

// cell returns the source for content in a cell of row, which may come from an old one.
func (w *writer) cell(row *doc.Node, content doc.Fragment, from ...*block) string {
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
