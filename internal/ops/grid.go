package ops

// An editor's table is sound if its cells cover a rectangle with no hole and no
// overlap, and those of one column agree on its width. prosemirror-tables repairs any
// other at the next keystroke, in ways that nobody asked for. So rows are made sound
// as they are written, or refused.

import (
	"slices"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/limit"
)

// hasSoundTables reports whether all tables must be sound. HTML's need not, though a
// new row is still fitted, and Markdown makes its own so.
func (w *writer) hasSoundTables() bool { return !w.Schema.OwnHTML() && !w.Traits.GridTables }

func colspan(cell *doc.Node) int { return max(cell.Attrs().Int("colspan"), 1) }

// columnsIn returns how many columns the cells of a row cover.
func columnsIn(cells doc.Fragment) (n int) {
	for _, cell := range cells.All() {
		if isCell(cell) {
			n += colspan(cell)
		}
	}
	return n
}

// columnWidths returns the width of each column of rows, or 0 where it has none.
// There are as many as the widest row has. Only the first row tells widths: no cell
// reaches into it from above.
func (w *writer) columnWidths(rows doc.Fragment) ([]any, error) {
	count := 0
	for _, row := range rows.All() {
		count = max(count, columnsIn(row.Content()))
	}
	if err := limit.Check("table cells", count*rows.Len(), w.Policy.Limits.TableCells); err != nil {
		return nil, Errorf(ErrRejected, "%v", err)
	}
	widths, x := slices.Repeat([]any{0.0}, count), 0
	if count == 0 {
		return nil, nil
	}
	for _, cell := range rows.First().Content().All() {
		if isCell(cell) {
			own, _ := cell.Attrs().Get("colwidth").([]any)
			copy(widths[x:x+colspan(cell)], own)
			x += colspan(cell)
		}
	}
	return widths, nil
}

// fitColumns returns rows with columns of the given widths. A short row gets blank
// cells at its end. No cell may reach past the last column, or the last of rows.
func (w *writer) fitColumns(rows doc.Fragment, widths []any) (doc.Fragment, error) {
	taken := make([]int, len(widths)) // for each column, the first row that no cell from above covers
	fitted := rows.Nodes()
	for y, row := range fitted {
		if row.Role() != doc.TableRow {
			continue
		}
		var cells []*doc.Node
		x := 0
		skip := func() {
			for x < len(widths) && taken[x] > y {
				x++
			}
		}
		for _, cell := range row.Content().All() {
			if !isCell(cell) {
				cells = append(cells, cell)
				continue
			}
			skip()
			end, bottom := x+colspan(cell), y+max(cell.Attrs().Int("rowspan"), 1)
			switch {
			case end > len(widths):
				return rows, Errorf(ErrPosition, "a row is wider than the table, which has %d columns; to add one, use addColumnAfter", len(widths))
			case bottom > len(fitted), slices.Max(taken[x:end]) > y:
				return rows, Errorf(ErrPosition, "a cell spans past the rows that are written, or over another cell")
			}
			cells = append(cells, withWidths(cell, widths[x:end]))
			for ; x < end; x++ {
				taken[x] = bottom
			}
		}
		for skip(); x < len(widths); skip() {
			blank, err := w.blankCell(row)
			if err != nil {
				return rows, misfit(row, doc.Fragment{})
			}
			cells = append(cells, withWidths(blank, widths[x:x+1]))
			x++
		}
		if content := doc.NewFragment(cells...); !content.Equal(row.Content()) {
			fitted[y] = row.WithContent(content)
		}
	}
	return doc.NewFragment(fitted...), nil
}

// blankCell returns an empty cell for the end of row: a header cell if all of its are.
func (w *writer) blankCell(row *doc.Node) (*doc.Node, error) {
	kind, cells := w.Schema.NodeFor(doc.TableCell), row.Content().Nodes()
	if len(cells) > 1 && !slices.ContainsFunc(cells, func(n *doc.Node) bool { return n.Role() != doc.TableHeader }) {
		kind = cells[0].Type()
	}
	if kind == nil {
		return nil, ErrPosition
	}
	return kind.NewFilled(doc.Attrs{}, doc.Fragment{}, doc.MarkSet{})
}

// withWidths returns cell with the widths of its columns, if it can hold them.
func withWidths(cell *doc.Node, widths []any) *doc.Node {
	var value any
	if slices.ContainsFunc(widths, func(width any) bool { return width != 0.0 }) {
		value = widths
	}
	if !cell.Type().HasAttr("colwidth") || doc.ValueEqual(cell.Attrs().Get("colwidth"), value) {
		return cell
	}
	if sized, err := cell.WithAttrs(cell.Attrs().With("colwidth", value)); err == nil {
		return sized
	}
	return cell
}

// fitTables makes each table in f, at any depth, sound.
func (w *writer) fitTables(f doc.Fragment) (doc.Fragment, error) {
	if !w.hasSoundTables() {
		return f, nil
	}
	nodes := f.Nodes()
	for i, n := range nodes {
		if n.Content().Len() == 0 || n.Type().InlineContent() {
			continue
		}
		content, err := w.fitTables(n.Content())
		if err == nil && n.Role() == doc.Table {
			var widths []any
			if widths, err = w.columnWidths(content); err == nil {
				content, err = w.fitColumns(content, widths)
			}
		}
		if err != nil {
			return f, err
		}
		nodes[i] = n.WithContent(content)
	}
	return doc.NewFragment(nodes...), nil
}

// fitCells returns cells for the place of s in a row, which must keep its shape.
func fitCells(s span, cells doc.Fragment) (doc.Fragment, error) {
	old, nodes := s.content().Nodes(), cells.Nodes()
	sameShape := slices.EqualFunc(old, nodes, func(a, b *doc.Node) bool {
		return colspan(a) == colspan(b) && a.Attrs().Int("rowspan") == b.Attrs().Int("rowspan")
	})
	if !sameShape {
		return cells, Errorf(ErrPosition, "the row would not fit the table's columns; use the table commands")
	}
	for i, cell := range old {
		widths, _ := cell.Attrs().Get("colwidth").([]any)
		nodes[i] = withWidths(nodes[i], widths)
	}
	return doc.NewFragment(nodes...), nil
}
