package anchor

import (
	"strings"
	"unicode"

	"github.com/stet-engine/stet/doc"
)

// A row has the digests of a table row's cells.
type row struct {
	columns []digest // a cell that spans several is in each
	worded  []bool   // for each column, whether its cell has a letter
	starts  []int    // each child's first column, or -1 for a comment or tag between cells
}

func newRow(n *doc.Node) *row {
	const widest = 64 // columns that one cell counts for
	r := &row{}
	for _, cell := range n.Content().All() {
		if cell.Type().IsLeaf() {
			r.starts = append(r.starts, -1)
			continue
		}
		r.starts = append(r.starts, len(r.columns))
		d, worded := digestOf(cell), strings.ContainsFunc(cell.Content().Summary(wide), unicode.IsLetter)
		for range min(max(cell.Attrs().Int("colspan"), 1), widest) {
			r.columns, r.worded = append(r.columns, d), append(r.worded, worded)
		}
	}
	return r
}

// at returns the digest of the cell in a column, or 0 if r is nil or has none there.
func (r *row) at(column int) digest {
	if r == nil || column < 0 || column >= len(r.columns) {
		return 0
	}
	return r.columns[column]
}

// nameColumn returns the column that names the rows: the first in which no two
// are equal, or else the first of all.
func nameColumn(rows []*row) int {
	for column := range rows[0].columns {
		seen := map[digest]bool{}
		distinct := true
		for i := 0; distinct && i < len(rows); i++ {
			distinct = !seen[rows[i].at(column)]
			seen[rows[i].at(column)] = true
		}
		if distinct {
			return column
		}
	}
	return 0
}

// table adds the content of a table. Its first row counts as the header.
func (b *builder) table(content doc.Fragment, start int, around surroundings) {
	isRow := func(n *doc.Node) bool { return n.Role() == doc.TableRow && !isLine(n) }
	var rows []*row
	for _, n := range content.All() {
		if isRow(n) {
			rows = append(rows, newRow(n))
		}
	}
	names := 0
	if len(rows) > 1 {
		names = nameColumn(rows[1:])
	}
	var header *row
	for pos, n := range content.From(0) {
		if !isRow(n) {
			b.block(n, start+pos, around)
			continue
		}
		b.flat.WriteString(opens)
		b.cells(n.Content(), start+pos+1, rows[0], header, names, around)
		b.flat.WriteString(closes)
		if header == nil {
			header = rows[0]
		}
		rows = rows[1:]
	}
}

// cells adds the content of the row r. header is nil if r is the header.
func (b *builder) cells(content doc.Fragment, start int, r, header *row, names int, around surroundings) {
	cell := func(column int) digest { return header.at(column).and(r.at(column)) }
	var all digest // a sum, so that the order of the columns does not matter
	for _, column := range r.starts {
		all += cell(column)
	}
	for i, n := range content.All() {
		column, inner := r.starts[i], around
		inner.context = inner.context.and(all - cell(column))
		if header != nil {
			inner = b.labelled(inner, header.at(column))
			inner.row, inner.name = r, 0
			if column != names {
				inner.name = r.at(names)
			}
		}
		b.block(n, start, inner)
		start += n.Size()
	}
}
