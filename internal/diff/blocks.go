package diff

import (
	"hash/fnv"
	"slices"

	"github.com/stet-engine/stet/doc"
)

// A Pair ties child A of one fragment to child B of another. One of them is -1
// for a child that was added or removed.
type Pair struct {
	A, B int
}

// Blocks pairs the children of a and b, in order: first the same pointers, then
// equal nodes, then similar ones, which may differ in type. A node that moved
// shows as removed and added.
func Blocks(a, b doc.Fragment) []Pair {
	p := pairer{a: a.Nodes(), b: b.Nodes(), sides: map[*doc.Node]int{}, pairs: make([]Pair, 0, max(a.Len(), b.Len()))}
	hunks := Keys(p.a, p.b)
	for _, h := range hunks {
		for _, n := range p.a[h.A0:h.A1] {
			p.sides[n] |= 1
		}
		for _, n := range p.b[h.B0:h.B1] {
			p.sides[n] |= 2
		}
	}
	p.around(Hunk{0, len(p.a), 0, len(p.b)}, hunks, func(h Hunk) {
		if h.A0 == h.A1 || h.B0 == h.B1 || h.A1-h.A0+h.B1-h.B0 == 2 {
			p.similar(h)
			return
		}
		p.around(h, unequal(p.a[h.A0:h.A1], p.b[h.B0:h.B1]), p.similar)
	})
	return p.pairs
}

type pairer struct {
	a, b  []*doc.Node
	sides map[*doc.Node]int // 3 for a node that moved
	pairs []Pair
}

// around pairs off the children in whole that lie outside hunks, which count
// from its start, and passes the others to inside.
func (p *pairer) around(whole Hunk, hunks []Hunk, inside func(Hunk)) {
	i, j := whole.A0, whole.B0
	pairUpTo := func(end int) {
		for ; i < end; i, j = i+1, j+1 {
			p.pairs = append(p.pairs, Pair{i, j})
		}
	}
	for _, h := range hunks {
		pairUpTo(whole.A0 + h.A0)
		h = Hunk{i, whole.A0 + h.A1, j, whole.B0 + h.B1}
		inside(h)
		i, j = h.A1, h.B1
	}
	pairUpTo(whole.A1)
}

// unequal returns where a and b differ. Comparing nodes is far quicker than digesting
// them, so that settles the ends.
func unequal(a, b []*doc.Node) []Hunk {
	start := 0
	for len(a) > 0 && len(b) > 0 && a[0].Equal(b[0]) {
		a, b, start = a[1:], b[1:], start+1
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1].Equal(b[len(b)-1]) {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	if len(a) == 1 && len(b) == 1 {
		return []Hunk{{start, start + 1, start, start + 1}}
	}
	hunks := Keys(digests(a), digests(b))
	for i, h := range hunks {
		hunks[i] = Hunk{start + h.A0, start + h.A1, start + h.B0, start + h.B1}
	}
	return hunks
}

func digests(nodes []*doc.Node) []uint64 {
	sums, hash := make([]uint64, len(nodes)), fnv.New64a()
	var buf []byte
	for i, n := range nodes {
		buf = n.AppendJSON(buf[:0])
		hash.Reset()
		hash.Write(buf)
		sums[i] = hash.Sum64()
	}
	return sums
}

// window bounds the children on each side that similar weighs against each other at once.
const window = 24

// sketchSize is how many positions of a node its sketch goes by.
const sketchSize = 400

// A sketch is what likeness needs of a node.
type sketch struct {
	*doc.Node
	moved bool
	words bag
}

// similar pairs the children in h so that the pairs are as alike as can be. A
// long hunk is settled half a window at a time.
func (p *pairer) similar(h Hunk) {
	if h.A0 == h.A1 || h.B0 == h.B1 {
		for i := h.A0; i < h.A1; i++ {
			p.pairs = append(p.pairs, Pair{i, -1})
		}
		for j := h.B0; j < h.B1; j++ {
			p.pairs = append(p.pairs, Pair{-1, j})
		}
		return
	}
	var best, score [window + 1][window + 1]float64
	var a, b []sketch
	for h.A0 < h.A1 || h.B0 < h.B1 {
		a, b = p.fill(a, p.a[h.A0:h.A1]), p.fill(b, p.b[h.B0:h.B1])
		for i := len(a); i >= 0; i-- {
			for j := len(b); j >= 0; j-- {
				best[i][j] = 0
				if i < len(a) && j < len(b) {
					score[i][j] = likeness(a[i], b[j])
					best[i][j] = max(best[i+1][j], best[i][j+1], best[i+1][j+1]+score[i][j])
				}
			}
		}
		last := h.A0+len(a) == h.A1 && h.B0+len(b) == h.B1
		i, j := 0, 0
		for (i < len(a) || j < len(b)) && (last || max(i, j) < window/2) {
			switch {
			case i < len(a) && j < len(b) && best[i][j] == best[i+1][j+1]+score[i][j]:
				p.pairs = append(p.pairs, Pair{h.A0 + i, h.B0 + j})
				i, j = i+1, j+1
			case i < len(a) && (j == len(b) || best[i][j] == best[i+1][j]):
				p.pairs = append(p.pairs, Pair{h.A0 + i, -1})
				i++
			default:
				p.pairs = append(p.pairs, Pair{-1, h.B0 + j})
				j++
			}
		}
		h.A0, h.B0 = h.A0+i, h.B0+j
		a, b = slices.Delete(a, 0, i), slices.Delete(b, 0, j)
	}
}

// fill extends list, which sketches the first of nodes, to a window.
func (p *pairer) fill(list []sketch, nodes []*doc.Node) []sketch {
	for _, n := range nodes[len(list):min(window, len(nodes))] {
		list = append(list, sketch{n, p.sides[n] == 3, bagOf(n, sketchSize)})
	}
	return list
}

// likeness scores how well b passes for an edited a. It is negative if not at all.
func likeness(a, b sketch) float64 {
	if a.moved || b.moved || !couldBecome(a.Node, b.Node) {
		return -1
	}
	score := float64(2*a.words.shared(b.words)+1) / float64(len(a.words)+len(b.words)+1)
	switch {
	case a.SameMarkup(b.Node):
		return score*score + 0.02
	case a.Type() == b.Type():
		return score*score + 0.01
	case score < 0.4:
		return -1
	}
	return score * score
}

// couldBecome reports whether steps within a could turn it into b.
func couldBecome(a, b *doc.Node) bool {
	ta, tb := a.Type(), b.Type()
	switch {
	case ta.Keep() != "":
		return a.Equal(b)
	case ta == tb:
		return true
	case ta.IsLeaf() || tb.IsLeaf():
		return false
	}
	return ta.InlineContent() == tb.InlineContent() && ta.CompatibleContent(tb)
}
