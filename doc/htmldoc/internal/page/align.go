package page

import (
	"slices"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/internal/diff"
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
	settled := true
	for _, pair := range diff.Blocks(b.node.Content(), n.Content()) {
		if pair.B < 0 || isHead(nodes[pair.B]) {
			continue
		}
		s := slot{node: nodes[pair.B]}
		if isBare(s.node) && s.node.Content().Len() == 0 && (pair.A < 0 || !b.kids[pair.A].node.Equal(s.node)) {
			continue // it is only a place to write, which has no markup
		}
		if s.stays = pair.A >= 0 && w.belong(b.kids[pair.A], s.node); s.stays {
			s.from = b.kids[pair.A]
		} else {
			s.from, settled = w.origin(s.node), false
		}
		slots = append(slots, s)
	}
	if !settled {
		realign(slots, b)
	}
	next := 0
	if len(b.kids) > 0 && isHead(b.kids[0].node) {
		next++
	}
	for i := range slots {
		if s := &slots[i]; s.stays {
			s.removed, next = b.kids[next:s.from.index], s.from.index+1
			s.follows = len(s.removed) == 0 && (i == 0 || slots[i-1].stays)
		}
	}
	removed = b.kids[next:]
	after := &removed
	for i := len(slots) - 1; i >= 0; i-- {
		s := &slots[i]
		if !s.stays {
			continue
		}
		if n := len(*after); n > 0 && (i+1 == len(slots) || slots[i+1].stays) && w.joined(s.from, (*after)[n-1], s.node) {
			s.from, *after = fuse(s.from, (*after)[n-1]), nil
		} else if len(s.removed) > 0 && (i == 0 || slots[i-1].stays) && w.joined(s.removed[0], s.from, s.node) {
			s.from, s.removed = fuse(s.removed[0], s.from), nil
		}
		after = &s.removed
	}
	return slots, removed
}

// joined reports whether n is the start of the textblock a and the end of its
// later sibling b.
func (w *writer) joined(a, b *block, n *doc.Node) bool {
	if a.line == nil || b.line == nil || a.node == n || b.node == n || a.code != nil || b.code != nil ||
		nodeName(a.node) != nodeName(b.node) || a.tagless() != b.tagless() || len(w.runs(a.parent.kids[a.index:b.index+1])) > 1 {
		return false
	}
	const enough = 3 // bytes that are no coincidence
	text := n.Content().PlainText()
	aHead, aTail := commonEnds(a.node.Content().PlainText(), text)
	bHead, bTail := commonEnds(b.node.Content().PlainText(), text)
	return aHead >= bHead+enough && bTail >= aTail+enough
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

// realign makes each node stay whose origin is in order among its siblings,
// though the diff did not pair them.
func realign(slots []slot, parent *block) {
	limits, limit := make([]int, len(slots)), len(parent.kids)
	for i := len(slots) - 1; i >= 0; i-- {
		if limits[i] = limit; slots[i].stays {
			limit = slots[i].from.index
		}
	}
	last := -1
	for i := range slots {
		s := &slots[i]
		if s.stays || s.from != nil && s.from.parent == parent && last < s.from.index && s.from.index < limits[i] {
			s.stays, last = true, s.from.index
		}
	}
}

// belong reports whether n, which a diff has paired with b, is an edited b and
// not some other block that has taken its place.
func (w *writer) belong(b *block, n *doc.Node) bool {
	switch {
	case b.node == n:
		return true
	case !compatible(b.node, n), b.parent == w.root && b.whole().empty() && n.Content().Len() > 0:
		return false
	case n.Type().IsLeaf(), sharesEnd(b.node, n), mostlySame(b.node, n):
		return true
	}
	o := w.index()
	if from, sure := o.byPointers(n); sure {
		return from == b
	}
	if o.intact[b] {
		return false
	}
	from := o.of(n)
	switch {
	case from == b, b.node.Equal(n):
		return true
	case from == nil:
		return !o.claimed(b)
	}
	return o.likeness(from.node, n) < o.likeness(b.node, n)+0.25
}

// mostlySame reports whether a and b are textblocks that differ only in a quarter of
// their text or less, at one place.
func mostlySame(a, b *doc.Node) bool {
	if !a.Type().InlineContent() {
		return false
	}
	x, y := a.Content().PlainText(), b.Content().PlainText()
	head, tail := commonEnds(x, y)
	return x != "" && 4*min(head+tail, len(x), len(y)) >= 3*max(len(x), len(y))
}

// sharesEnd reports whether a and b start or end with the very same child.
func sharesEnd(a, b *doc.Node) bool {
	x, y := a.Content(), b.Content()
	return x.Len() > 0 && (x.First() == y.First() || x.Last() == y.Last())
}

// maxCopies bounds how often an edited textblock is the origin of others, since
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
