package page

import (
	"slices"

	"github.com/stet-engine/stet/doc"
)

// A slot is a child of a container in the current document.
type slot struct {
	node    *doc.Node
	from    *block   // the source that it is made from, or nil
	stays   bool     // from is patched where it is
	removed []*block // if it stays, the blocks that are gone since the last slot that does
	follows bool     // it and the slot before it stay, and had nothing between them
	tagless bool     // it is written with no tags
	blank   bool     // it needs a blank line before it
	close   bool     // it needs the end tag that its source leaves out
}

// align returns the slots for the children of n, and the children of b that are
// gone from after the last that stays. The head of a page has no slot: it stays
// where it is, whatever n has.
func (w *writer) align(b *block, n *doc.Node) (slots []slot, removed []*block) {
	nodes := n.Content().Nodes()
	slots = make([]slot, 0, len(nodes))
	next := 0 // the first child of b that is not accounted for
	if len(b.kids) > 0 && isHead(b.kids[0].node) {
		next++
	}
	for i, place := range w.matching.Staying(b.node, nodes) {
		s := slot{node: nodes[i]}
		if isHead(s.node) {
			continue
		}
		if place >= next && w.canPatch(b.kids[place], s.node) {
			s.from, s.stays = b.kids[place], true
		}
		unchanged := s.stays && s.from.node.Equal(s.node)
		if isBare(s.node) && s.node.Content().Len() == 0 && !unchanged {
			continue // it is only a place to write, which has no markup
		}
		if s.stays {
			s.removed, next = b.kids[next:place], place+1
			s.follows = len(s.removed) == 0 && (len(slots) == 0 || slots[len(slots)-1].stays)
		} else {
			s.from = w.origin(s.node)
		}
		slots = append(slots, s)
	}
	return slots, w.fuseJoined(slots, b.kids[next:])
}

// canPatch reports whether the source of b can be patched, where it is, into n.
func (w *writer) canPatch(b *block, n *doc.Node) bool {
	emptyFile := b.parent == w.root && b.whole().empty()
	return b.node == n || compatible(b.node, n) && !(emptyFile && n.Content().Len() > 0)
}

// fuseJoined makes each slot that was joined from two textblocks come from both, if the
// other was removed just beside it. tail is the blocks that are gone after the last
// slot that stays; it returns those that still are.
func (w *writer) fuseJoined(slots []slot, tail []*block) []*block {
	after := &tail
	for i := len(slots) - 1; i >= 0; i-- {
		s := &slots[i]
		if !s.stays {
			continue
		}
		goneAfter := len(*after) > 0 && (i+1 == len(slots) || slots[i+1].stays)
		goneBefore := len(s.removed) > 0 && (i == 0 || slots[i-1].stays)
		if goneAfter && w.joined(s.from, (*after)[len(*after)-1], s.node) {
			s.from, *after = fuse(s.from, (*after)[len(*after)-1]), nil
		} else if goneBefore && w.joined(s.removed[0], s.from, s.node) {
			s.from, s.removed = fuse(s.removed[0], s.from), nil
		}
		after = &s.removed
	}
	return tail
}

// joined reports whether n is the start of the textblock a and the end of its later
// sibling b, and dropping the bytes between the two would join them.
func (w *writer) joined(a, b *block, n *doc.Node) bool {
	first, last := w.matching.Joined(n)
	if first != a.node || last != b.node || a.code != nil || b.code != nil {
		return false
	}
	sameTags := nodeName(a.node) == nodeName(b.node) && a.tagless() == b.tagless()
	return sameTags && len(w.runs(a.parent.kids[a.index:b.index+1])) <= 1
}

// fuse returns a block that is the textblocks a and b, and drops what is between them.
func fuse(a, b *block) *block {
	f := *a
	f.close, f.node = b.close, a.node.WithContent(a.node.Content().Append(b.node.Content()))
	seam := event{span: span{a.close.from, b.open.to}, kind: seamEvent}
	f.line = &line{slices.Concat(a.line.events, []event{seam}, b.line.events), slices.Concat(a.line.elements, b.line.elements)}
	for i := len(a.line.events) + 1; i < len(f.line.events); i++ {
		f.line.events[i].element += int32(len(a.line.elements))
	}
	f.fused = true
	return &f
}
