package page

import (
	"slices"
	"strings"

	"github.com/stet-engine/stet/doc"
)

// This file patches the blocks that stay where they are, and the gaps between them.
// align.go has given each child of a container a slot, which says whether it stays:
//
//	source    A  B  C  D          A' and D stay, and are patched in place. The gap
//	document  A' X  D  B          between them has lost B and C, and gained X. The gap
//	                              at the end has gained B, which build.go copies.

// children patches the children of b into those of n.
func (w *writer) children(p *patches, b *block, n *doc.Node) {
	slots, removed := w.align(b, n)
	w.decideTags(slots, n, b, nil)
	g, first := gap{parent: b, node: n}, 0
	for i, s := range slots {
		if s.stays {
			g.next, g.removed, g.added, g.blank = s.from, s.removed, slots[first:i], s.blank
			w.fill(p, g)
			w.update(p, s)
			g.prev, first = s.from, i+1
		}
	}
	g.next, g.removed, g.added, g.blank = nil, removed, slots[first:], false
	w.fill(p, g)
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
	opensUp := b.emptyTag && !b.node.Content().Equal(n.Content())
	if opensUp {
		slash := b.open.to - len("/>")
		p.replace(span{backSpace(w.src, slash), slash + 1})
	}

	codeEnd := w.updateCodeTag(p, b, n)
	switch {
	case untouched:
	case b.line != nil:
		w.inline(p, b, n)
	default:
		w.children(p, b, n)
	}
	p.insert(b.close.from, codeEnd...)

	spelledOut := w.spelledOut[b] && b.line == nil
	switch {
	case s.tagless, b.emptyTag && !opensUp:
	case b.tagless():
		p.insert(b.close.from, endTag(t.name))
	case t.name != old.name, opensUp:
		p.replace(b.close, endTag(w.inCaseOf(b.open, t.name)))
	case b.close.empty() && (s.close || spelledOut):
		p.insert(b.close.from, append(w.innerEnds(n, b), endTag(w.inCaseOf(b.open, t.name)))...)
	}
}

// updateCodeTag adds, patches or drops the code element inside a pre, as b becomes
// n. It returns the end tag of one that it has added.
func (w *writer) updateCodeTag(p *patches, b *block, n *doc.Node) (end []piece) {
	var code tag
	if n.Role() == doc.CodeBlock {
		_, code = codeTags(n)
	}
	switch {
	case b.code != nil && code.name != "":
		_, old := codeTags(b.node)
		w.restart(p, b.code.open, old, code)
	case b.code != nil:
		p.replace(b.code.open)
		p.replace(b.code.close)
	case code.name != "":
		p.insert(b.open.to, w.startTag(code, b.open.to)...)
		return []piece{endTag(code.name)}
	}
	return nil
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
	replaced := g.runToReplace(runs)
	inserts := len(g.added) > 0 && replaced < 0
	if inserts {
		w.insert(p, g)
	}
	lineEnds := 0 // the most that a deletion leaves before g.next
	for i, run := range runs {
		at := span{run[0].open.from, run[len(run)-1].close.to}
		if i == replaced {
			w.replaceRun(p, g, at, run[len(run)-1])
			continue
		}
		if at.empty() {
			continue
		}
		if !inserts && isWholeSection(run) {
			at = run[0].section.whole()
		}
		isFirst := i == 0 && g.prev == nil && replaced < 0
		isLast := i == len(runs)-1 && (g.next == nil || g.next.whole().empty())
		p.replace(w.withLines(at, isFirst, isLast))
		if len(g.added) == 0 {
			lineEnds = max(lineEnds, newlines(lead(w.src, at.from)))
		}
	}
	separated := inserts && g.prev == nil // insert has put a blank line before g.next
	if g.blank && !separated {
		at := g.next.open.from
		p.insert(at, w.blankLine(max(lineEnds, newlines(lead(w.src, at))), at))
	}
}

// runToReplace returns the index of the run whose place the new blocks take, or -1.
func (g gap) runToReplace(runs [][]*block) int {
	if len(g.added) == 0 || len(runs) == 0 {
		return -1
	}
	i := slices.IndexFunc(runs, func(run []*block) bool { return !run[0].whole().empty() && g.suits(run[0]) })
	if i < 0 && g.prev == nil && g.next == nil { // there is no neighbour to go next to
		return 0
	}
	return i
}

// isWholeSection reports whether run is all the rows between the tags of a thead, tbody
// or tfoot, which then go with them.
func isWholeSection(run []*block) bool {
	s := run[0].section
	return s != nil && s.size == len(run) && !s.tagless()
}

// replaceRun puts the new blocks of a gap at the place of a run that ends in last.
func (w *writer) replaceRun(p *patches, g gap, at span, last *block) {
	sep, before := w.separatorFor(g, last, 1), piece{}
	after := trail(w.src, at.to)
	endsLine := newlines(after) > 0 || at.to == len(w.src)
	switch {
	case at.empty() && endsLine: // the first content of a file goes on lines of its own
		sep = w.newline(at.from) + after[lineStart(after):]
		if !w.atStart(at.from) {
			before = markup(sep)
		}
	case g.added[0].blank:
		before = w.blankLine(newlines(lead(w.src, at.from)), at.from)
	}
	p.replace(at, w.appendSequence([]piece{before}, g.added, sep, last, at.from)...)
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
	own := w.ownGap(g)
	if own > 0 && newlines(sep) > 0 {
		sep = strings.Repeat(w.newline(b.close.to), own) + sep[lineStart(sep):]
	}
	classic := g.parent == w.root && w.classic
	hasBareText := isBare(b.node) || slices.ContainsFunc(g.added, func(s slot) bool { return s.tagless })
	if classic && hasBareText && newlines(sep) < 2 {
		return w.blankLine(0, b.close.to).text
	}
	return sep
}

// ownGap returns the line ends that the new blocks of a gap bring along, if they have only
// moved among their siblings. That is the narrower of the gaps around them.
func (w *writer) ownGap(g gap) int {
	first, last := g.added[0].from, g.added[len(g.added)-1].from
	if first == nil || last == nil || first.parent != g.parent || last.parent != g.parent {
		return 0
	}
	above, below := newlines(lead(w.src, first.open.from)), newlines(trail(w.src, last.close.to))
	switch {
	case last.sibling(1) == nil:
		return above
	case first.sibling(-1) == nil:
		return below
	}
	return min(above, below)
}
