// Package diff finds what differs between two versions of something. Each question has
// one answer here, which all of stet uses:
//
//   - Which items of a list changed? [Keys]. All the rest builds on it.
//   - What is a word? [Split]. Which words changed? [Words], [Inline] and [Phrases].
//   - Which blocks changed? [Script], which [Patch] turns into steps.
//   - Which old block does a new one come from? [Match].
//   - What do two people's changes to a file add up to? [Merge].
package diff

import (
	"slices"
	"sort"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// A Hunk says that a[A0:A1] became b[B0:B1].
type Hunk struct {
	A0, A1, B0, B1 int
}

// Keys returns hunks, in order, that turn a into b. They are minimal for short
// lists, and close to it for long ones.
func Keys[K comparable](a, b []K) []Hunk {
	whole := trim(a, b, Hunk{0, len(a), 0, len(b)})
	ids := make(map[K]rune, whole.A1-whole.A0)
	number := func(keys []K) []rune {
		out := make([]rune, len(keys))
		for i, k := range keys {
			id, ok := ids[k]
			if !ok {
				id = rune(len(ids))
				ids[k] = id
			}
			out[i] = id
		}
		return out
	}
	d := differ{a: number(a[whole.A0:whole.A1]), b: number(b[whole.B0:whole.B1])}
	if len(d.a)+len(d.b) > exactUpTo {
		d.seen = make([]seen, len(ids))
	}
	d.budget = 1<<22 + 16*(len(d.a)+len(d.b))
	d.split(Hunk{0, len(d.a), 0, len(d.b)})
	for i, h := range d.hunks {
		d.hunks[i] = Hunk{h.A0 + whole.A0, h.A1 + whole.A0, h.B0 + whole.B0, h.B1 + whole.B0}
	}
	return d.hunks
}

// trim returns h without the items that its two sides start and end with.
func trim[K comparable](a, b []K, h Hunk) Hunk {
	for h.A0 < h.A1 && h.B0 < h.B1 && a[h.A0] == b[h.B0] {
		h.A0, h.B0 = h.A0+1, h.B0+1
	}
	for h.A0 < h.A1 && h.B0 < h.B1 && a[h.A1-1] == b[h.B1-1] {
		h.A1, h.B1 = h.A1-1, h.B1-1
	}
	return h
}

// exactUpTo is the length up to which package lcs gives a minimal answer. Past
// it, lcs gives up on the middle once it has seen that many differences.
const exactUpTo = 100

type differ struct {
	a, b   []rune
	hunks  []Hunk
	seen   []seen // by item, for betweenAnchors
	budget int    // items that may still be looked at
}

type seen struct{ inA, inB, at int }

// split narrows h down to the hunks within it.
func (d *differ) split(h Hunk) {
	h = trim(d.a, d.b, h)
	size := h.A1 - h.A0 + h.B1 - h.B0
	if size == 0 {
		return
	}
	if d.budget -= size; h.A0 == h.A1 || h.B0 == h.B1 || d.budget < 0 {
		d.hunks = append(d.hunks, h)
		return
	}
	var parts []Hunk
	if size > exactUpTo {
		parts = d.betweenAnchors(h)
	}
	if parts == nil {
		for _, e := range lcs.DiffRunes(d.a[h.A0:h.A1], d.b[h.B0:h.B1]) {
			parts = append(parts, Hunk{h.A0 + e.Start, h.A0 + e.End, h.B0 + e.ReplStart, h.B0 + e.ReplEnd})
		}
	}
	if size <= exactUpTo || parts[0] == h {
		d.hunks = append(d.hunks, parts...)
		return
	}
	for _, part := range parts {
		d.split(part)
	}
}

// betweenAnchors cuts h at the longest run, in order, of items that each side
// has exactly once. It returns nil if there are none.
func (d *differ) betweenAnchors(h Hunk) []Hunk {
	items := d.seen
	for _, id := range d.a[h.A0:h.A1] {
		items[id] = seen{}
	}
	for _, id := range d.a[h.A0:h.A1] {
		items[id].inA++
	}
	for j := h.B0; j < h.B1; j++ { // what a lacks here is never looked at
		items[d.b[j]].inB++
		items[d.b[j]].at = j
	}
	type anchor struct {
		i, j int
		prev *anchor
	}
	var ends []*anchor // ends[n] ends the best run of length n+1
	for i := h.A0; i < h.A1; i++ {
		if s := items[d.a[i]]; s.inA == 1 && s.inB == 1 {
			next := &anchor{i: i, j: s.at}
			n := sort.Search(len(ends), func(n int) bool { return ends[n].j > s.at })
			if n > 0 {
				next.prev = ends[n-1]
			}
			if n == len(ends) {
				ends = append(ends, nil)
			}
			ends[n] = next
		}
	}
	if ends == nil {
		return nil
	}
	var parts []Hunk
	for at := ends[len(ends)-1]; at != nil; at = at.prev {
		parts = append(parts, Hunk{at.i + 1, h.A1, at.j + 1, h.B1})
		h.A1, h.B1 = at.i, at.j
	}
	parts = append(parts, h)
	slices.Reverse(parts)
	return parts
}
