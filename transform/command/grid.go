package command

import (
	"slices"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/limit"
)

// A rect is a block of a table's slots, without its bottom row and right column.
type rect struct {
	top, bottom, left, right int
}

type cell struct {
	placed
	rect
}

type row struct {
	placed
	section int     // rows of one head, body or foot share it
	cells   []*cell // those that start in the row
	slots   []*cell // by column; nil for a hole
}

func (r *row) slot(column int) *cell {
	if column < 0 || column >= len(r.slots) {
		return nil
	}
	return r.slots[column]
}

// insertionPoint returns where a cell goes that is to come before a column.
func (r *row) insertionPoint(column int) int {
	if i := slices.IndexFunc(r.cells, func(c *cell) bool { return c.left >= column }); i >= 0 {
		return r.cells[i].pos
	}
	return r.end() - 1
}

// allHeaders reports whether the row has cells, and only header cells.
func (r *row) allHeaders() bool {
	return len(r.cells) > 0 && !slices.ContainsFunc(r.cells, func(c *cell) bool { return c.Role() != doc.TableHeader })
}

// A grid is a table laid out as a browser does it.
type grid struct {
	table      placed
	rows       []*row
	width      int
	head, foot int // how many rows they have
}

func isCell(n *doc.Node) bool { return n.Role() == doc.TableCell || n.Role() == doc.TableHeader }

const maxColspan = 1000 // as in HTML

func newGrid(table placed) (*grid, error) {
	g := &grid{table: table}
	g.findRows(table)
	g.head = min(max(table.Attrs().Int("headerRows"), 0), len(g.rows))
	g.foot = min(max(table.Attrs().Int("footerRows"), 0), len(g.rows)-g.head)
	for i, r := range g.rows {
		if i < g.head {
			r.section = -1
		} else if i >= len(g.rows)-g.foot {
			r.section = -2
		}
	}
	slots, budget := 0, limit.Limits{}.OrDefault().TableCells
	for y, r := range g.rows {
		x := 0
		for offset, n := range r.Content().From(0) {
			if !isCell(n) {
				continue
			}
			for r.slot(x) != nil {
				x++
			}
			c := &cell{placed{n, r.pos + 1 + offset}, rect{y, g.spanEnd(y, n), x, x + min(max(n.Attrs().Int("colspan"), 1), maxColspan)}}
			for _, covered := range g.rows[c.top:c.bottom] {
				grow := max(c.right-len(covered.slots), 0)
				slots += max(grow, c.right-c.left)
				if err := limit.Check("table cells", slots, budget); err != nil {
					return nil, err
				}
				covered.slots = append(covered.slots, make([]*cell, grow)...)
				for i := c.left; i < c.right; i++ {
					covered.slots[i] = c
				}
			}
			r.cells, x, g.width = append(r.cells, c), c.right, max(g.width, c.right)
		}
	}
	return g, limit.Check("table cells", g.width*len(g.rows), budget)
}

// findRows adds the rows of a table, or of a group of rows in it.
func (g *grid) findRows(parent placed) {
	rowType := parent.Schema().NodeFor(doc.TableRow)
	for offset, n := range parent.Content().From(0) {
		if child := (placed{n, parent.pos + 1 + offset}); n.Role() == doc.TableRow {
			g.rows = append(g.rows, &row{placed: child, section: parent.pos})
		} else if n.Type().Match().Next(rowType) != nil {
			g.findRows(child)
		}
	}
}

// spanEnd returns the row after those that a cell in row y spans. No cell leaves
// its section, and a rowspan of 0 fills it.
func (g *grid) spanEnd(y int, n *doc.Node) int {
	span, end := n.Attrs().Int("rowspan"), y+1
	if n.Attrs().Get("rowspan") == 0.0 {
		span = len(g.rows)
	}
	for end < min(y+span, len(g.rows)) && g.rows[end].section == g.rows[y].section {
		end++
	}
	return end
}

// target returns the slots that a range means: those of the cells that it
// touches, or exactly its rows if it takes in whole ones.
func (g *grid) target(from, to int) (rect, bool) {
	cells, rows := rect{top: len(g.rows), left: g.width}, rect{top: len(g.rows), right: g.width}
	for y, r := range g.rows {
		if r.pos >= to || r.end() <= from {
			continue
		}
		rows.top, rows.bottom = min(rows.top, y), y+1
		for _, c := range r.cells {
			if c.pos < to && c.end() > from {
				cells = rect{min(cells.top, c.top), max(cells.bottom, c.bottom), min(cells.left, c.left), max(cells.right, c.right)}
			}
		}
	}
	if rows.bottom > 0 && from <= g.rows[rows.top].pos && to >= g.rows[rows.bottom-1].end() {
		return rows, g.width > 0
	}
	return cells, cells.bottom > 0
}
