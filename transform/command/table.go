package command

import (
	"cmp"
	"slices"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/transform"
)

// A tableEdit is a change to the rows or columns of a table, around the slots of
// its rect. It works in the positions of the table as it was: attributes are set
// at once, as that moves nothing, and the rest waits in splices.
type tableEdit struct {
	*grid
	rect
	tr      *transform.Transform
	splices []splice
	hidden  []*doc.Node // blocks that were in what is deleted
	err     error
}

type splice struct {
	from, to int
	nodes    []*doc.Node
}

func editTable(edit func(*tableEdit) error) action {
	return func(tr *transform.Transform, s span) error {
		table := placed{s.only(), s.from.Pos()}
		if table.Node == nil || table.Role() != doc.Table {
			d := ancestor(s.from, s.sharedDepth(), doc.Table)
			if d == 0 {
				return notApplicable("the range is not within one table")
			}
			table = placed{s.from.Node(d), s.from.Before(d)}
		}
		g, err := newGrid(table)
		if err != nil {
			return err
		}
		target, ok := g.target(s.from.Pos(), s.to.Pos())
		if !ok {
			return notApplicable("the range is in no cell of the table")
		}
		e := &tableEdit{grid: g, rect: target, tr: tr}
		if err := cmp.Or(edit(e), e.err); err != nil {
			return err
		}
		return e.apply()
	}
}

func (e *tableEdit) apply() error {
	if err := keepHidden(e.tr, e.table.end(), e.hidden); err != nil {
		return err
	}
	slices.SortStableFunc(e.splices, func(a, b splice) int { return cmp.Or(a.from-b.from, a.to-b.to) })
	for _, s := range slices.Backward(e.splices) {
		if err := replace(e.tr, s.from, s.to, s.nodes...); err != nil {
			return err
		}
	}
	return nil
}

func (e *tableEdit) note(err error) { e.err = cmp.Or(e.err, err) }

func (e *tableEdit) set(n placed, name string, value any) {
	if n.Type().HasAttr(name) {
		e.note(setAttrs(e.tr, n, doc.Attrs{}.With(name, value)))
	}
}

func (e *tableEdit) insert(pos int, nodes ...*doc.Node) {
	e.splices = append(e.splices, splice{pos, pos, nodes})
}

// discard notes that n is deleted.
func (e *tableEdit) discard(n *doc.Node) {
	switch keep := n.Type().Keep(); {
	case keep == doc.Pinned || keep == doc.Sealed:
		e.note(notApplicable("it would delete preserved markup"))
	case keep == doc.Hidden && n.Type().IsBlock():
		e.hidden = append(e.hidden, n)
	}
	for _, child := range n.Content().All() {
		e.discard(child)
	}
}

// copied returns the named attributes of n, which may be nil.
func copied(n *doc.Node, names ...string) (attrs doc.Attrs) {
	for _, name := range names {
		if n != nil && n.Attrs().Get(name) != nil {
			attrs = attrs.With(name, n.Attrs().Get(name))
		}
	}
	return attrs
}

// blank returns an empty cell, aligned like model, which may be nil.
func (e *tableEdit) blank(model *cell, header bool) *doc.Node {
	typ := e.table.Schema().NodeFor(doc.TableCell)
	attrs, text := doc.Attrs{}, doc.Attrs{}.With("bare", true)
	if model != nil {
		attrs = copied(model.Node, "align", "valign")
		if header && model.Role() == doc.TableHeader {
			typ, attrs = model.Type(), copied(model.Node, "align", "valign", "scope")
		}
		if first := model.Content().At(pastHidden(model.Content(), 0, +1)); first != nil && first.Role() == doc.Paragraph {
			text = copied(first, "align", "textAlign", "bare")
		}
	}
	var paragraph *doc.Node
	if p := typ.Schema().NodeFor(doc.Paragraph); p != nil && typ.Match().Next(p) != nil {
		var err error
		paragraph, err = create(p, text)
		e.note(err)
	}
	n, err := typ.NewFilled(attrs, doc.NewFragment(paragraph), doc.MarkSet{})
	e.note(err)
	return n
}

// withWidth gives a new cell the width that the other cells in column x have, if
// they have one. prosemirror-tables takes any other table for a broken one.
func (g *grid) withWidth(n *doc.Node, x int) *doc.Node {
	c := g.rows[0].slot(x)
	if n == nil || c == nil {
		return n
	}
	widths, _ := c.Attrs().Get("colwidth").([]any)
	if x-c.left >= len(widths) || widths[x-c.left] == 0.0 {
		return n
	}
	if sized, err := n.WithAttrs(n.Attrs().With("colwidth", widths[x-c.left:][:1])); err == nil {
		return sized
	}
	return n
}

// oneHeader reports whether the table has exactly one header row, its first, and
// can have no other shape. Such are the tables whose cells cannot span.
func (g *grid) oneHeader() bool {
	return !g.table.Schema().NodeFor(doc.TableCell).HasAttr("colspan") && (g.head > 0 || g.rows[0].allHeaders())
}

// addRow inserts a row at index y, beside the row at index beside. Below the last
// header row, and above the first footer row, it is a body row.
func (e *tableEdit) addRow(y, beside int) error {
	if y == 0 && e.oneHeader() {
		return notApplicable("this table must start with its header row")
	}
	model, header, count := e.rows[beside], true, len(e.rows)
	heads := func(i int) bool { return i < e.head || e.head == 0 && i < count && e.rows[i].allHeaders() }
	switch {
	case y > beside && heads(beside) && !heads(y):
		if header = y < count-e.foot; header {
			model = e.rows[y]
		}
	case y == beside && y == count-e.foot:
		if header = y > e.head; header {
			model = e.rows[y-1]
		}
	case beside < e.head:
		e.set(e.table, "headerRows", e.head+1)
	case beside >= count-e.foot:
		e.set(e.table, "footerRows", e.foot+1)
	}

	var cells []*doc.Node
	for x := range e.width {
		var above *cell
		if y > 0 {
			above = e.rows[y-1].slot(x)
		}
		if above != nil && x == above.left && above.bottom > y {
			e.set(above.placed, "rowspan", above.bottom-above.top+1)
		} else if above != nil && x == above.left && above.Attrs().Int("rowspan") != above.bottom-above.top {
			e.set(above.placed, "rowspan", above.bottom-above.top) // or it would reach into the new row
		}
		if above == nil || above.bottom <= y {
			cells = append(cells, e.withWidth(e.blank(model.slot(x), header), x))
		}
	}
	n, err := create(model.Type(), copied(model.Node, "align", "valign"), cells...)
	if y > beside {
		e.insert(e.rows[beside].end(), n)
	} else {
		e.insert(e.rows[beside].pos, n)
	}
	return err
}

func overlap(a0, a1, b0, b1 int) int { return max(min(a1, b1)-max(a0, b0), 0) }

func (e *tableEdit) deleteRows() error {
	count := len(e.rows)
	switch {
	case e.bottom-e.top == count:
		return notApplicable("a table must keep a row; delete the table instead")
	case e.top == 0 && e.oneHeader():
		return notApplicable("this table must keep its header row")
	}
	if n := overlap(e.top, e.bottom, 0, e.head); n > 0 {
		e.set(e.table, "headerRows", e.head-n)
	}
	if n := overlap(e.top, e.bottom, count-e.foot, count); n > 0 {
		e.set(e.table, "footerRows", e.foot-n)
	}
	var moved []*cell
	for y, r := range e.rows[:e.bottom] {
		for _, c := range r.cells {
			switch lost := overlap(e.top, e.bottom, c.top, c.bottom); {
			case y < e.top && lost > 0:
				e.set(c.placed, "rowspan", c.bottom-c.top-lost)
			case y >= e.top && c.bottom > e.bottom:
				moved = append(moved, c)
			case y >= e.top:
				e.discard(c.Node)
			}
		}
		if y >= e.top {
			for _, n := range r.Content().All() {
				if !isCell(n) {
					e.discard(n)
				}
			}
			e.splices = append(e.splices, splice{from: r.pos, to: r.end()})
		}
	}
	// A cell that reaches past the deleted rows moves down to the first that stays.
	slices.SortFunc(moved, func(a, b *cell) int { return a.left - b.left })
	for _, c := range moved {
		n, err := c.WithAttrs(c.Attrs().With("rowspan", c.bottom-e.bottom))
		e.note(err)
		e.insert(e.rows[e.bottom].insertionPoint(c.left), n)
	}
	return nil
}

// addColumn inserts a column at index x, beside the column at index beside. After
// the last column of row headers, it has plain cells.
func (e *tableEdit) addColumn(x, beside int) error {
	for y, r := range e.rows {
		if c := r.slot(x); c != nil && c.left < x {
			if c.top == y {
				e.resize(c, x, 0, 1)
			}
			continue
		}
		next := r.slot(x)
		header := y < e.head || r.allHeaders() && (y == 0 || len(r.cells) > 1) || next != nil && next.Role() == doc.TableHeader
		var cells []*doc.Node
		for range x - len(r.slots) { // a short row is filled up to the column
			cells = append(cells, e.blank(nil, false))
		}
		e.insert(r.insertionPoint(x), append(cells, e.blank(r.slot(beside), header))...)
	}
	e.spliceCols(x, 1, +1)
	return nil
}

func (e *tableEdit) deleteColumns() error {
	if e.right-e.left == e.width {
		return notApplicable("a table must keep a column; delete the table instead")
	}
	for _, r := range e.rows {
		for _, c := range r.cells {
			switch lost := overlap(e.left, e.right, c.left, c.right); {
			case lost == c.right-c.left:
				e.discard(c.Node)
				s := splice{from: c.pos, to: c.end()}
				if e.left == 0 && len(r.slots) <= e.right && c == r.cells[0] { // a short row keeps a cell
					s.nodes = []*doc.Node{e.blank(c, true)}
				}
				e.splices = append(e.splices, s)
			case lost > 0:
				e.resize(c, max(e.left, c.left), lost, 0)
			}
		}
	}
	e.spliceCols(e.left, e.right-e.left, -1)
	return nil
}

// resize takes columns out of the span of c, and puts columns in, at column x.
func (e *tableEdit) resize(c *cell, x, lost, gained int) {
	attrs := c.Attrs().With("colspan", c.right-c.left-lost+gained)
	if widths, _ := attrs.Get("colwidth").([]any); len(widths) == c.right-c.left {
		i := x - c.left
		added := widths[i : i+gained]
		if !c.Schema().OwnHTML() { // the column's other cells have no width, and prosemirror-tables wants them to agree
			added = slices.Repeat([]any{0.0}, gained)
		}
		widths = slices.Concat(widths[:i], added, widths[i+lost:])
		attrs = withoutHTMLAttr(attrs, c.Type().Spec().Carried, "data-colwidth").With("colwidth", widths)
	}
	e.note(setAttrs(e.tr, c.placed, attrs))
}
