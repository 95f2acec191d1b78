package anchor

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/stet-engine/stet/doc"
)

// widest is how many columns one cell counts for, and how many can reach into later rows.
const widest = 64

// A row has the digests of a table row's cells.
type row struct {
	columns []digest // a cell that spans several columns or rows is in each
	worded  []bool   // for each column, whether its cell has a letter
	numbers []int    // the number that is all of its cell, or -1
	below   []int    // and how many more rows its cell spans
	starts  []int    // each child's first column, or -1 for a comment or tag between cells
	carried digest   // the sum of the cells that reach into it from above
	heads   bool     // it has only header cells
}

// newRow returns the row n. above is the one before it.
func newRow(n *doc.Node, above *row) *row {
	r := &row{heads: true}
	for _, cell := range n.Content().All() {
		if cell.Type().IsLeaf() {
			r.starts = append(r.starts, -1)
			continue
		}
		r.carry(above)
		r.starts = append(r.starts, len(r.columns))
		r.heads = r.heads && cell.Role() == doc.TableHeader
		d, text := digestOf(cell), cell.Content().Summary(wide)
		number, err := strconv.Atoi(strings.Trim(text, "#.) "))
		if err != nil {
			number = -1
		}
		for range min(max(cell.Attrs().Int("colspan"), 1), widest) {
			r.add(d, strings.ContainsFunc(text, unicode.IsLetter), number, cell.Attrs().Int("rowspan")-1)
		}
	}
	r.carry(above)
	return r
}

func (r *row) add(d digest, worded bool, number, below int) {
	r.columns, r.worded = append(r.columns, d), append(r.worded, worded)
	r.numbers, r.below = append(r.numbers, number), append(r.below, below)
}

// carry adds the cells of above that reach into the next columns of r.
func (r *row) carry(above *row) {
	for i := len(r.columns); i < min(len(above.below), widest) && above.below[i] > 0; i++ {
		r.add(above.columns[i], above.worded[i], above.numbers[i], above.below[i]-1)
		r.carried += above.columns[i]
	}
}

// under returns the header that r makes with the header above it, which may be nil.
func (r *row) under(above *row) *row {
	if above == nil {
		return r
	}
	header := *r
	header.columns = slices.Clone(r.columns)
	for i, d := range r.columns {
		header.columns[i] = above.at(i).and(d)
	}
	return &header
}

// at returns the digest of the cell in a column, or 0 if r is nil or has none there.
func (r *row) at(column int) digest {
	if r == nil || column < 0 || column >= len(r.columns) {
		return 0
	}
	return r.columns[column]
}

// naming tells which columns name a table's rows.
type naming struct {
	names   int // the first in which no two are equal, or else the first of all
	numbers int // one before that which counts 1, 2, 3 and so tells only the position, or -1
}

func namingOf(rows []*row) naming {
	numbers := -1
	for column := range rows[0].columns {
		switch {
		case numbers < 0 && counts(rows, column):
			numbers = column
		case distinct(rows, column):
			return naming{column, numbers}
		}
	}
	return naming{max(numbers, 0), -1}
}

func counts(rows []*row, column int) bool {
	for i, r := range rows {
		if column >= len(r.numbers) || r.numbers[column] != i+1 {
			return false
		}
	}
	return true
}

func distinct(rows []*row, column int) bool {
	seen := map[digest]bool{}
	for _, r := range rows {
		if seen[r.at(column)] {
			return false
		}
		seen[r.at(column)] = true
	}
	return true
}

// name returns the digest of the cell that names r for its cell in column, or 0.
func (n naming) name(r *row, column int) digest {
	if column == n.names {
		return r.at(n.numbers)
	}
	return r.at(n.names)
}

// table adds the content of a table. Its header is its first row, with the rows of
// header cells that follow that.
func (b *builder) table(content doc.Fragment, start int, around surroundings) {
	isRow := func(n *doc.Node) bool { return n.Role() == doc.TableRow && !isLine(n) }
	var rows []*row
	last := &row{}
	for _, n := range content.All() {
		if isRow(n) {
			last = newRow(n, last)
			rows = append(rows, last)
		}
	}
	body := 1
	for body < len(rows)-1 && rows[body].heads {
		body++
	}
	names := naming{0, -1}
	if len(rows) > body {
		names = namingOf(rows[body:])
	}
	var header *row
	i := 0
	for pos, n := range content.From(0) {
		if !isRow(n) {
			b.block(n, start+pos, around)
			continue
		}
		b.flat.WriteString(opens)
		b.cells(n.Content(), start+pos+1, rows[i], header, names, around)
		b.flat.WriteString(closes)
		if i < body {
			header = rows[i].under(header)
		}
		i++
	}
}

// cells adds the content of the row r. header is nil if r is the first.
func (b *builder) cells(content doc.Fragment, start int, r, header *row, names naming, around surroundings) {
	cell := func(column int) digest { return header.at(column).and(r.at(column)) }
	all := r.carried // a sum, so that the order of the columns does not matter
	for _, column := range r.starts {
		all += cell(column)
	}
	for i, n := range content.All() {
		column, inner := r.starts[i], around
		inner.context = inner.context.and(all - cell(column))
		if header != nil {
			inner = b.labelled(inner, header.at(column))
			inner.row, inner.name = r, names.name(r, column)
		}
		b.block(n, start, inner)
		start += n.Size()
	}
}
