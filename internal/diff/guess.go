package diff

// This file matches the blocks whose content no step has carried over: all edited
// ones if the steps are not known, and otherwise those that a step wrote whole.
//
// The first rule that applies gives such a block its origin:
//
//  1. The block in whose place it stands, if the two are alike.
//  2. The most alike of the blocks that are left over: it has moved, and been edited.
//  3. The block in whose place it stands, if that is left over: it has been reworded.
//  4. A block that has most of its words: it has been split off.
//  5. For a preserved leaf, the first of its type that is left over: its fields have changed.

import (
	"slices"

	"github.com/stet-engine/stet/doc"
)

func (b *oldBlock) bag() bag {
	if b.words == nil {
		b.words = bagOf(b.node, b.node.Size())
	}
	return b.words
}

// byWords matches the textblocks and leaves that have no origin yet.
func (m *matcher) byWords() {
	var open []*newBlock
	for _, b := range m.edited {
		if isUnit(b.node) && b.origin == nil {
			open = append(open, b)
		}
	}
	gone := slices.DeleteFunc(slices.Clone(m.gone), func(b *oldBlock) bool { return !isUnit(b.node) })
	if len(open) == 0 || len(gone) == 0 {
		return
	}
	if slices.ContainsFunc(open, func(b *newBlock) bool { return b.inPlace == nil }) {
		m.align(m.edited[0])
	}
	open = slices.DeleteFunc(open, func(b *newBlock) bool {
		if b.hasFreePlace() && alike(b.inPlace, b.node) {
			b.take(b.inPlace)
		}
		return b.origin != nil
	})
	if len(open) > 0 {
		matchUnlike(open, newIndex(gone))
	}
	matchLeaves(open, gone)
	m.guessJoins(gone)
}

// matchLeaves applies rule 5.
func matchLeaves(blocks []*newBlock, gone []*oldBlock) {
	left := map[*doc.NodeType][]*oldBlock{}
	for _, o := range gone {
		if t := o.node.Type(); t.Keep() != "" && !o.used {
			left[t] = append(left[t], o)
		}
	}
	for _, b := range blocks {
		if t := b.node.Type(); b.origin == nil && len(left[t]) > 0 {
			b.take(left[t][0])
			left[t] = left[t][1:]
		}
	}
}

func (b *newBlock) hasFreePlace() bool { return b.inPlace != nil && !b.inPlace.used }

// align gives the blocks in b, which has a place, theirs by [Blocks].
func (m *matcher) align(b *newBlock) {
	old, content := b.inPlace.node.Content(), b.node.Content()
	for _, p := range Blocks(old, content) {
		if p.A < 0 || p.B < 0 {
			continue
		}
		was, now := m.old[old.At(p.A)], m.at[b.pos+1+content.Offset(p.B)]
		if was == nil || now == nil || was.intact {
			continue
		}
		if now.inPlace == nil {
			now.inPlace = was
		}
		if !isUnit(now.node) {
			m.align(now)
		}
	}
}

// matchUnlike applies rules 2 to 4 to blocks that are not like the one in their place.
func matchUnlike(blocks []*newBlock, gone index) {
	replaced := map[*oldBlock]bool{}
	words := make([]bag, len(blocks))
	for i, b := range blocks {
		replaced[b.inPlace] = true
		words[i] = bagOf(b.node, b.node.Size())
	}
	for i, b := range blocks {
		// Two short blocks that were each replaced have not changed places.
		short := len(words[i]) <= 3 && b.inPlace != nil
		best := gone.closest(b.node, words[i], func(o *oldBlock) bool { return !o.used && !(short && replaced[o]) })
		if best != nil && words[i].similarity(best.bag()) >= 0.5 {
			b.take(best)
		}
	}
	for i, b := range blocks {
		if b.origin != nil {
			continue
		}
		if b.hasFreePlace() {
			b.take(b.inPlace)
			b.rewritten = rewritten(b.origin.bag(), words[i])
			continue
		}
		best := gone.closest(b.node, words[i], func(o *oldBlock) bool { return o.node.Type().InlineContent() })
		if best != nil && 10*words[i].shared(best.bag()) >= 7*len(words[i]) {
			b.take(best)
		}
	}
}

// alike reports whether at least half of a and b is the same.
func alike(a *oldBlock, b *doc.Node) bool {
	x, y := a.node.Content().PlainText(), b.Content().PlainText()
	head, tail := commonEnds(x, y)
	return 2*(head+tail) >= max(len(x), len(y)) || a.bag().similarity(bagOf(b, b.Size())) >= 0.5
}

// rewritten reports whether a long text has become one with hardly any of its words.
func rewritten(old, now bag) bool {
	return len(old) > 8 && len(now) > 2 && 4*now.shared(old) < len(now) && now.similarity(old) < 0.2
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

// maxJoined bounds the deleted blocks that guessJoins looks across.
const maxJoined = 256

// guessJoins finds the textblocks that start like one of gone and end like another, as
// after a deletion from one paragraph into the next.
func (m *matcher) guessJoins(gone []*oldBlock) {
	heirs := map[*oldBlock]*newBlock{}
	for _, b := range m.edited {
		if !b.told && b.node.Type().InlineContent() {
			heirs[b.origin] = b
		}
	}
	for i, origin := range gone {
		b := heirs[origin]
		if b == nil {
			continue
		}
		if j := b.otherEnd(gone, i, 1); j >= 0 {
			b.first, b.last = origin, gone[j]
		}
		if j := b.otherEnd(gone, i, -1); j >= 0 {
			b.first, b.last = gone[j], origin
		}
	}
}

// otherEnd returns which of the unused blocks beside gone[i], the origin of b, best
// explains that end of b, or -1 if none does better. side is 1 for the end, and -1 for
// the start.
func (b *newBlock) otherEnd(gone []*oldBlock, i, side int) int {
	const chance = 2 // bytes that may be the same by coincidence
	explains := func(o *oldBlock) int {
		head, tail := commonEnds(o.node.Content().PlainText(), b.node.Content().PlainText())
		if side < 0 {
			return head
		}
		return tail
	}
	best, most := -1, 0
	for j := i + side; 0 <= j && j < len(gone) && j != i+side*maxJoined; j += side {
		if gone[j].used {
			break
		}
		if j == i+side {
			most = explains(gone[i]) + chance
		}
		if size := explains(gone[j]); size > most {
			best, most = j, size
		}
	}
	return best
}

// An index finds blocks by their words.
type index map[uint64][]*oldBlock

// maxPostings bounds the blocks listed under one word, so that a search takes time in
// proportion to its own words.
const maxPostings = 12

func newIndex(blocks []*oldBlock) index {
	x := index{}
	for _, b := range blocks {
		for _, word := range b.bag() {
			if len(x[word]) < maxPostings {
				x[word] = append(x[word], b)
			}
		}
	}
	return x
}

// closest returns the acceptable block of n's kind that best matches words, or nil. An
// empty textblock matches none.
func (x index) closest(n *doc.Node, words bag, accept func(*oldBlock) bool) (best *oldBlock) {
	if n.Type().InlineContent() && n.Content().Len() == 0 {
		return nil
	}
	scores := map[*oldBlock]float64{}
	for _, word := range words {
		for _, b := range x[word] {
			if !sameKind(b.node, n) || !accept(b) {
				continue
			}
			scores[b] += 1 / float64(len(words)+len(b.words))
			if best == nil || scores[b] > scores[best] || scores[b] == scores[best] && b.pos < best.pos {
				best = b
			}
		}
	}
	return best
}
