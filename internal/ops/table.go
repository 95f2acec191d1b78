package ops

import (
	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/mapping"
)

func isCell(n *doc.Node) bool {
	return n != nil && (n.Role() == doc.TableCell || n.Role() == doc.TableHeader)
}

// intoCell returns the content of the cell that s is, unless f is cells itself.
// Any other span is returned as it is.
func (w *writer) intoCell(s span, f doc.Fragment) (span, error) {
	r, cell := s.extent(), s.from.NodeAfter()
	if !isCell(cell) || cell.Size() != r.To-r.From || isCell(f.First()) {
		return s, nil
	}
	return resolve(w.tx.Doc(), mapping.Range{From: r.From + 1, To: r.To - 1})
}

// spanned reports whether a cell above child i of table reaches down past its top.
func spanned(table *doc.Node, i int) bool {
	for rows := 1; i > 0; {
		i--
		if row := table.Content().At(i); row.Role() == doc.TableRow {
			for _, cell := range row.Content().All() {
				if cell.Attrs().Int("rowspan") > rows {
					return true
				}
			}
			rows++
		}
	}
	return false
}

var errSpanned = Errorf(ErrPosition, "a cell spans rows there; use the table commands, which allow for that")

// asBodyRow returns row with data cells in place of header cells.
func (w *writer) asBodyRow(row *doc.Node) *doc.Node {
	kind := w.Schema.NodeFor(doc.TableCell)
	return row.WithContent(mapNodes(row.Content(), func(cell *doc.Node) *doc.Node {
		if kind != nil && cell.Role() == doc.TableHeader {
			if data, err := kind.New(cell.Attrs(), cell.Content(), cell.Marks()); err == nil {
				return data
			}
		}
		return cell
	}))
}

// isGridPart reports whether n has a role in one of the format's own grid tables. A table
// in a block of raw HTML is of another type, and is no grid.
func (w *writer) isGridPart(n *doc.Node, role doc.Role) bool {
	return w.Traits.GridTables && n.Type() == w.Schema.NodeFor(role)
}

// fitRows returns rows for the place of s in a table.
func (w *writer) fitRows(s span, rows doc.Fragment) (doc.Fragment, error) {
	table := s.from.Parent()
	i, j := s.indexes()
	if spanned(table, i) || j < table.Content().Len() && spanned(table, j) {
		return rows, errSpanned
	}
	if rows.First().Role() != doc.TableRow {
		return rows, nil
	}
	if !w.isGridPart(table, doc.Table) {
		model := table.Content()
		if j-i == model.Len() { // with no row left, any number of columns will do
			model = rows
		}
		widths, err := w.columnWidths(model)
		if err != nil {
			return rows, err
		}
		return w.fitColumns(rows, widths)
	}
	if i == 0 && j == 0 {
		return rows, Errorf(ErrPosition, "no row can come before the header of a Markdown table")
	}
	columns, nodes := table.Content().First().Content(), rows.Nodes()
	for k, row := range nodes {
		if row.Content().Len() > columns.Len() {
			return rows, Errorf(ErrPosition, "the row has %d cells, and the table %d columns", row.Content().Len(), columns.Len())
		}
		kind := w.Schema.NodeFor(doc.TableCell)
		if i+k == 0 {
			kind = w.Schema.NodeFor(doc.TableHeader)
		}
		cells := columns.Nodes()
		for c, column := range cells {
			var content doc.Fragment
			if given := row.Content().At(c); given != nil {
				content = given.Content()
				if given.Type() == kind && given.Attrs().Equal(column.Attrs()) {
					cells[c] = given
					continue
				}
			}
			var err error
			if cells[c], err = kind.NewFilled(column.Attrs(), content, doc.MarkSet{}); err != nil {
				return rows, misfit(column, content)
			}
		}
		if cells := doc.NewFragment(cells...); !cells.Equal(row.Content()) {
			nodes[k] = row.WithContent(cells)
		}
	}
	return doc.NewFragment(nodes...), nil
}

// keepSections corrects a table's counts of header and footer rows, after n rows
// took the place of those in s.
func (w *writer) keepSections(s span, n int) error {
	table, pos := s.from.Parent(), s.from.Before(max(s.from.Depth(), 1))
	i, j := s.indexes()
	rows := table.Content().Len()
	for _, section := range [...]struct {
		attr string
		i, j int // counted from the section's end of the table
	}{{"headerRows", i, j}, {"footerRows", rows - j, rows - i}} {
		count := table.Attrs().Int(section.attr)
		if section.i >= count {
			continue
		}
		if now := count - (min(section.j, count) - section.i) + n; now != count {
			if err := w.tx.SetNodeAttribute(pos, section.attr, now); err != nil {
				return err
			}
		}
	}
	return nil
}
