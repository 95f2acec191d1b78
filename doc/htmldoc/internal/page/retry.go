package page

import (
	"slices"
	"sort"
	"strings"

	"github.com/stet-engine/stet/doc"
)

// The first attempt at a save changes only the bytes of the edits. In unbalanced markup
// that can read back as something else. If "one" is made plain in
//
//	<p><b>one<p>two
//
// dropping the <b> takes the bold from "two" as well. Later attempts then do more:
//
//  1. Near the edits, the tags that the source implies are spelled out, and stray end tags
//     are dropped. Here that gives <p>one<p><b>two</b>.
//  2. What still reads back wrong is rewritten: a textblock is written afresh, and the
//     children of a container get all their tags.

// A retry says what an attempt does beyond the edits. In either map, false marks a block or
// node that is only around such a one, and so cannot be copied whole.
type retry struct {
	spelledOut map[*block]bool
	rewritten  map[*doc.Node]bool
}

// untouched reports whether the source of b can stand for n as it is.
func (w *writer) untouched(b *block, n *doc.Node) bool {
	_, spelledOut := w.spelledOut[b]
	_, rewritten := w.rewritten[n]
	return !spelledOut && !rewritten && !b.fused && b.node.Equal(n)
}

// markAround adds key to m as one that is only around a marked one, unless it is marked itself.
func markAround[K comparable](m map[K]bool, key K) {
	if !m[key] {
		m[key] = false
	}
}

// rewrite makes the next attempt rewrite what read back wrong, and reports
// whether that is anything new.
func (w *writer) rewrite(wrong mismatches) (grew bool) {
	for _, n := range wrong.parents {
		markAround(w.rewritten, n)
	}
	for _, nodes := range [...][]*doc.Node{wrong.nodes, wrong.suspects} {
		for _, n := range nodes {
			grew = grew || !w.rewritten[n]
			w.rewritten[n] = true
		}
		if grew {
			return true
		}
	}
	return false
}

// spellOut makes the next attempt spell out the unbalanced blocks that one of the sorted
// patches meets, and reports whether there are any. Formatting that is left open ties a run
// of blocks together, up to the next textblock that it does not reach.
func (w *writer) spellOut(p patches) bool {
	var run []*block
	endRun := func(end int) {
		if len(run) > 0 && p.meet(span{run[0].open.from, end}) {
			w.markSpelledOut(run)
		}
		run = run[:0]
	}
	w.root.walk(func(b *block) {
		stray, spreads := b.line.unbalanced(w.src)
		leftOpen := formatting[b.node.Attrs().String("tag")] && (b.tagless() || b.unclosed())
		pastRun := len(run) == 0 || b.open.from >= run[len(run)-1].close.to
		switch {
		case spreads || leftOpen:
			run = append(run, b)
		case b.line != nil && pastRun:
			endRun(b.close.to)
			if stray {
				run = append(run, b)
				endRun(b.close.to)
			}
		case stray:
			run = append(run, b)
		}
	})
	endRun(len(w.src))
	return len(w.spelledOut) > 0
}

func (w *writer) markSpelledOut(blocks []*block) {
	for _, b := range blocks {
		w.spelledOut[b] = true
		for around := b.parent; around != nil; around = around.parent {
			markAround(w.spelledOut, around)
		}
	}
}

// meet reports whether one of the sorted patches starts in s, or reaches into it.
func (p patches) meet(s span) bool {
	i := sort.Search(len(p), func(i int) bool { return p[i].from >= s.from })
	if i < len(p) && p[i].from <= s.to {
		return true
	}
	return i > 0 && p[i-1].to > s.from
}

// unbalanced reports whether l, which may be nil, has end tags to spare, and whether
// it has or lacks tags that bear on other blocks.
func (l *line) unbalanced(src string) (stray, spreads bool) {
	if l == nil {
		return false, false
	}
	for i := 1; i < len(l.events); i++ {
		between := span{l.events[i-1].to, l.events[i].from}
		for tag := range strings.SplitAfterSeq(strays(src, between).in(src), ">") {
			if strings.HasPrefix(tag, "</") {
				stray = true
				spreads = spreads || formatting[strings.ToLower(tag[2:nameEnd(tag, 0)])]
			}
		}
	}
	lacksTag := func(e element) bool { return e.open.empty() || e.close.empty() }
	return stray, spreads || slices.ContainsFunc(l.elements, lacksTag)
}
