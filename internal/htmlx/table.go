package htmlx

import "golang.org/x/net/html/atom"

// openTable returns the index of the table that we are in, outside its cells,
// or -1.
func (b *Budget) openTable() int {
	if i := b.find(0, atom.Table, atom.Td, atom.Th, atom.Caption, atom.Template); i >= 0 && b.open[i].tag == atom.Table {
		return i
	}
	return -1
}

// startTablePart closes and opens what comes before a part of a table, and
// reports whether the part has a table to be in.
func (b *Budget) startTablePart(tag atom.Atom) bool {
	table := b.find(0, atom.Table, atom.Template)
	if table < 0 {
		return false
	}
	if t := b.open[table]; t.tag == atom.Template && partDepth(tag) < partDepth(t.first) {
		return false
	}
	depth := partDepth(tag)
	if tag == atom.Td || tag == atom.Th {
		b.open[table].cells++
		b.check("table cells", b.open[table].cells, b.lim.TableCells)
	}
	for level := 1; level <= depth; level++ {
		i, implied := table+level, atom.Tr
		if level == 1 {
			implied = atom.Tbody
		}
		if i < len(b.open) {
			if t := b.open[i].tag; t == implied || level == 1 && (t == atom.Thead || t == atom.Tfoot) {
				continue
			}
			b.clearFrom(i)
		}
		b.push(element{tag: implied, class: classes[implied]})
	}
	if i := table + depth + 1; i < len(b.open) {
		b.clearFrom(i)
	}
	return true
}

// clearFrom is closeFrom for what a part of a table ends. An object that ends so
// leaves the formatting in it active.
func (b *Budget) clearFrom(i int) {
	if b.find(0, atom.Td, atom.Th, atom.Caption) >= i {
		b.closeFrom(i)
	}
	b.open = b.open[:i]
}

// partDepth returns how many elements lie between a part and its table. It is
// highest for what is no part of a table.
func partDepth(tag atom.Atom) int {
	switch {
	case tag == atom.Tr:
		return 1
	case tag == atom.Td, tag == atom.Th:
		return 2
	case classes[tag]&tablePart != 0:
		return 0
	}
	return 3
}
