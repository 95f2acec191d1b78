package page

import (
	"slices"
	"strings"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/internal/diff"
)

// A slot is a child of a container in the current document.
type slot struct {
	node    *doc.Node
	from    *block   // the source that it is made from, or nil
	stays   bool     // from is patched where it is
	removed []*block // the blocks that are gone from before it
	follows bool     // it and the slot before it stay, and had nothing between them
	tagless bool     // it is written with no tags
	blank   bool     // it needs a blank line before it
	close   bool     // it needs the end tag that its source leaves out
}

// children patches the children of b into those of n.
func (w *writer) children(p *patches, b *block, n *doc.Node) {
	slots, removed := w.align(b, n)
	w.decideTags(slots, n, b, nil)
	var prev *block
	for i := 0; i <= len(slots); i++ {
		first := i
		var gone []*block
		for ; i < len(slots); i++ {
			if gone = append(gone, slots[i].removed...); slots[i].stays {
				break
			}
		}
		g := gap{parent: b, node: n, prev: prev, removed: gone, added: slots[first:i]}
		if i == len(slots) {
			g.removed = append(gone, removed...)
			w.fill(p, g)
			break
		}
		g.next, g.blank = slots[i].from, slots[i].blank
		w.fill(p, g)
		w.update(p, slots[i])
		prev = g.next
	}
	w.dropSections(p, b, slots, removed)
}

// align returns the slots for the children of n, and the children of b that are
// gone from after the last. The head of a page is not the editor's to move.
func (w *writer) align(b *block, n *doc.Node) (slots []slot, removed []*block) {
	nodes := n.Content().Nodes()
	slots = make([]slot, 0, len(nodes))
	for _, pair := range diff.Blocks(b.node.Content(), n.Content()) {
		var old *block
		if pair.A >= 0 && !isHead(b.kids[pair.A].node) {
			old = b.kids[pair.A]
		}
		if pair.B < 0 || isHead(nodes[pair.B]) {
			if old != nil {
				removed = append(removed, old)
			}
			continue
		}
		s := slot{node: nodes[pair.B], from: old, stays: old != nil && w.belong(old, nodes[pair.B])}
		if !s.stays {
			if s.from = w.origin(s.node); old != nil {
				removed = append(removed, old)
			}
		}
		s.removed, removed = removed, nil
		s.follows = s.stays && s.removed == nil && (len(slots) == 0 || slots[len(slots)-1].stays)
		slots = append(slots, s)
	}
	return slots, removed
}

// belong reports whether n, which a diff has paired with b, is an edited b and
// not some other block that has taken its place.
func (w *writer) belong(b *block, n *doc.Node) bool {
	switch {
	case b.node == n:
		return true
	case !compatible(b.node, n):
		return false
	case n.Type().IsLeaf(), b.node.Equal(n), sharesEnd(b.node, n):
		return true
	}
	o := w.index()
	if o.intact[b] {
		return false
	}
	from := o.of(n)
	return from == nil || from == b || o.blocks[n] == nil && b.line != nil && !mostlyShared(from.node, n)
}

// sharesEnd reports whether a and b start or end with the very same child.
func sharesEnd(a, b *doc.Node) bool {
	x, y := a.Content(), b.Content()
	return x.Len() > 0 && (x.First() == y.First() || x.Last() == y.Last())
}

// mostlyShared reports whether most of the textblock b is at the start or the
// end of the textblock a.
func mostlyShared(a, b *doc.Node) bool {
	x, y := a.Content().PlainText(), b.Content().PlainText()
	head, tail := commonEnds(x, y)
	return 2*(head+tail) > len(y)
}

// commonEnds returns how many bytes a and b share at the start, and at the end.
func commonEnds(a, b string) (head, tail int) {
	for head < min(len(a), len(b)) && a[head] == b[head] {
		head++
	}
	for tail < min(len(a), len(b)) && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	return head, tail
}

// maxCopies bounds how often an edited block is the origin of others, since
// each costs a comparison with all of it.
const maxCopies = 16

// origin returns the block to make n from, which is in a new place, or nil.
func (w *writer) origin(n *doc.Node) *block {
	b := w.index().of(n)
	if b != nil && b.node != n && b.line != nil {
		if w.uses[b]++; w.uses[b] > maxCopies {
			return nil
		}
	}
	return b
}

// update patches the source of a slot.
func (w *writer) update(p *patches, s slot) {
	b, n := s.from, s.node
	if n.Type().IsLeaf() {
		if !isKept(n) && !b.node.Equal(n) {
			w.restart(p, b.open, nodeTag(b.node), nodeTag(n))
		}
		return
	}
	untouched := w.untouched(b, n)
	if untouched && !s.close && s.tagless == b.tagless() {
		return
	}
	old, t := nodeTag(b.node), nodeTag(n)
	switch {
	case s.tagless:
	case b.tagless():
		p.insert(b.open.from, w.startTag(t, b.open.from)...)
	case !old.equal(t):
		w.restart(p, b.open, old, t)
	}
	if b.code != nil {
		_, old := codeTags(b.node)
		_, t := codeTags(n)
		w.restart(p, b.code.open, old, t)
	}
	switch {
	case untouched:
	case b.line != nil:
		w.inline(p, b, n)
	default:
		w.children(p, b, n)
	}
	switch {
	case s.tagless:
	case b.tagless():
		p.insert(b.close.from, endTag(t.name))
	case t.name != old.name:
		p.replace(b.close, endTag(w.inCaseOf(b.open, t.name)))
	case b.close.empty() && (s.close || w.explicit[b]):
		p.insert(b.close.from, append(w.innerEnds(n, b), endTag(w.inCaseOf(b.open, t.name)))...)
	}
}

// innerEnds returns the end tags that the last blocks in b leave out and that
// its own would not imply.
func (w *writer) innerEnds(n *doc.Node, b *block) []piece {
	if len(b.kids) == 0 {
		return nil
	}
	last := b.kids[len(b.kids)-1]
	if !last.unclosed() || !last.node.Equal(n.Content().Last()) {
		return nil
	}
	ends := w.innerEnds(last.node, last)
	if name := nodeName(last.node); !optionalEnd[name] {
		ends = append(ends, endTag(name))
	}
	return ends
}

// A gap is what has changed between two blocks that stay.
type gap struct {
	parent     *block
	node       *doc.Node // what parent has become
	prev, next *block    // nil at the edges
	removed    []*block
	added      []slot
	blank      bool // next needs a blank line before it
}

// fill patches a gap. New blocks take the place of removed ones, or else go
// next to a neighbour.
func (w *writer) fill(p *patches, g gap) {
	runs := w.runs(g.removed)
	place := -1
	if len(g.added) > 0 {
		place = slices.IndexFunc(runs, func(run []*block) bool { return !run[0].whole().empty() && g.suits(run[0]) })
		if place < 0 && g.prev == nil && g.next == nil && len(runs) > 0 {
			place = 0
		}
		if place < 0 {
			w.insert(p, g)
		}
	}
	blanks := 0
	for i, run := range runs {
		first, last := run[0], run[len(run)-1]
		at := span{first.open.from, last.close.to}
		switch {
		case i == place:
			with := w.sequence(g.added, w.separatorFor(g, last, 1), last, at.from)
			if before := trail(w.src, at.to); at.empty() && newlines(before) > 0 && !w.atStart(at.from) {
				with = slices.Insert(with, 0, markup(w.newline(at.from)+before[lineStart(before):]))
			} else if g.added[0].blank {
				with = slices.Insert(with, 0, w.blankLine(newlines(lead(w.src, at.from)), at.from))
			}
			p.replace(at, with...)
		case !at.empty():
			isFirst := i == 0 && g.prev == nil && len(g.added) == 0
			isLast := i == len(runs)-1 && (g.next == nil || g.next.whole().empty())
			p.replace(w.withLines(at, isFirst, isLast))
			if len(g.added) == 0 {
				blanks = max(blanks, newlines(lead(w.src, at.from)))
			}
		}
	}
	if g.blank && (len(g.added) == 0 || g.prev != nil || place >= 0) {
		at := g.next.open.from
		p.insert(at, w.blankLine(max(blanks, newlines(lead(w.src, at))), at))
	}
}

// blankLine returns what makes a blank line of whitespace that has some line ends.
func (w *writer) blankLine(have, at int) piece {
	return markup(strings.Repeat(w.newline(at), max(2-have, 0)))
}

// runs splits blocks into lists that have only whitespace between their members.
func (w *writer) runs(blocks []*block) (runs [][]*block) {
	start := 0
	for i, b := range blocks {
		if i+1 == len(blocks) || skipSpace(w.src, b.close.to) != blocks[i+1].open.from {
			runs, start = append(runs, blocks[start:i+1]), i+1
		}
	}
	return runs
}

// suits reports whether the new blocks can go next to b: a row with data cells
// does not go in a table's header.
func (g gap) suits(b *block) bool {
	row := g.added[0].node
	switch {
	case g.node.Role() != doc.Table || row.Role() != doc.TableRow:
		return true
	case b.section == nil:
		return false
	case b.section.name != "thead", g.node.Attrs().Int("headerRows") > g.parent.node.Attrs().Int("headerRows"):
		return true
	case slices.Contains(g.removed, b), g.next != nil && g.next.section == b.section:
		return true
	}
	return !slices.ContainsFunc(row.Content().Nodes(), func(n *doc.Node) bool { return n.Role() == doc.TableCell })
}

// insert puts the new blocks of a gap next to a neighbour.
func (w *writer) insert(p *patches, g gap) {
	switch prev, next := g.prev, g.next; {
	case prev != nil && (g.suits(prev) || next == nil && prev.section == nil):
		at, sep := prev.close.to, w.separatorFor(g, prev, 1)
		model := prev
		if next != nil && !compatible(prev.node, g.added[0].node) {
			model = next
		}
		p.insert(at, slices.Insert(w.sequence(g.added, sep, model, at), 0, markup(sep))...)
	case next != nil:
		at, sep := next.open.from, w.separatorFor(g, next, -1)
		p.insert(at, append(w.sequence(g.added, sep, next, at), markup(sep))...)
	case prev != nil: // a table with only a header gets a body
		at, sep := prev.section.close.to, w.separator(prev, 1)
		outer := lead(w.src, prev.section.open.from)
		rows := w.sequence(g.added, sep, prev, at)
		p.insert(at, slices.Concat([]piece{markup(outer + "<tbody>" + sep)}, rows, []piece{markup(outer + "</tbody>")})...)
	default:
		p.insert(g.parent.open.to, w.sequence(g.added, "", nil, g.parent.open.to)...)
	}
}

// separatorFor returns the whitespace between the new blocks of a gap and b.
func (w *writer) separatorFor(g gap, b *block, side int) string {
	sep := w.separator(b, side)
	bare := func(s slot) bool { return s.tagless }
	if g.parent == w.root && w.classic && newlines(sep) < 2 && (isBare(b.node) || slices.ContainsFunc(g.added, bare)) {
		return w.blankLine(0, b.close.to).text
	}
	return sep
}

// dropSections deletes each thead, tbody and tfoot that has lost all its rows.
func (w *writer) dropSections(p *patches, table *block, slots []slot, removed []*block) {
	if table.node.Role() != doc.Table {
		return
	}
	lost := map[*section]int{}
	count := func(blocks []*block) {
		for _, b := range blocks {
			if s := b.section; s != nil && !s.tagless() {
				if lost[s]++; lost[s] == s.size {
					p.replace(w.withLines(s.whole(), false, false))
				}
			}
		}
	}
	// Rows in a gap with new ones may have been replaced.
	for i, s := range slots {
		if s.stays && (i == 0 || slots[i-1].stays) {
			count(s.removed)
		}
	}
	if len(slots) > 0 && slots[len(slots)-1].stays {
		count(removed)
	}
}
