package diff

import (
	"iter"
	"slices"

	"github.com/stet-engine/stet/doc"
)

// An Edit is one place where the blocks of two documents differ: the siblings Old,
// at Pos in the first document, became New.
type Edit struct {
	Pos      int
	Old, New doc.Fragment
	// Paired is set if Old and New are one block each, and the same block edited: a
	// textblock, a leaf, or a container whose own markup has changed. Otherwise Old
	// was removed and New added.
	Paired bool
	// Parent holds Old, with its content from Start on, and NewParent holds New.
	Parent, NewParent *doc.Node
	Start             int
}

// Script returns the edits, in order and apart, that turn the content of a into that
// of b. They are as deep in the tree as they can be:
//
//	a        quote(¶one ¶two)   ¶three
//	b        quote(¶one ¶too)            rule
//	edits    ¶two to ¶too, paired;  ¶three to rule
//
// If a and b hold text themselves, they are the one edit, at position -1.
func Script(a, b *doc.Node) []Edit { return script(a, b, 0, changedBlocks) }

// A pairing is like [Blocks], but leaves out the children that have no partner. It may pass
// over some unchanged ones at the start and the end.
type pairing func(x, y doc.Fragment) (pairs []Pair, start, end int)

// changedBlocks is the pairing that passes over all it can.
func changedBlocks(x, y doc.Fragment) (pairs []Pair, start, end int) {
	start, end = x.Shared(y)
	pairs = Blocks(x.Range(start, x.Len()-end), y.Range(start, y.Len()-end))
	pairs = slices.DeleteFunc(pairs, func(p Pair) bool { return p.A < 0 || p.B < 0 })
	for i, p := range pairs {
		pairs[i] = Pair{p.A + start, p.B + start}
	}
	return pairs, start, end
}

// script is [Script] for nodes whose content starts at start.
func script(a, b *doc.Node, start int, pair pairing) []Edit {
	x, y := a.Content(), b.Content()
	if a.Type().InlineContent() {
		if x.Equal(y) {
			return nil
		}
		return []Edit{{Pos: start - 1, Old: doc.NewFragment(a), New: doc.NewFragment(b), Paired: true}}
	}
	var edits []Edit
	pairs, skipped, left := pair(x, y)
	i, j := skipped, skipped // the children up to these are done
	upTo := func(endA, endB int, paired bool) {
		if i < endA || j < endB {
			edits = append(edits, Edit{start + x.Offset(i), x.Range(i, endA), y.Range(j, endB), paired, a, b, start})
		}
	}
	for _, p := range pairs {
		upTo(p.A, p.B, false)
		i, j = p.A, p.B
		old, now := x.At(i), y.At(j)
		switch {
		case old.Equal(now):
		case old.SameMarkup(now) && !isUnit(old):
			edits = append(edits, script(old, now, start+x.Offset(i)+1, pair)...)
		default:
			upTo(i+1, j+1, true)
		}
		i, j = i+1, j+1
	}
	upTo(x.Len()-left, y.Len()-left, false)
	return edits
}

// Changed yields the innermost blocks that differ between two documents, as they
// were and as they are. One of the two is nil for a block added or removed.
func Changed(a, b *doc.Node) iter.Seq2[*doc.Node, *doc.Node] {
	return func(yield func(old, now *doc.Node) bool) {
		if !a.SameMarkup(b) {
			yield(a, b)
			return
		}
		for _, e := range Script(a, b) {
			if e.Paired {
				if !yield(e.Old.First(), e.New.First()) {
					return
				}
				continue
			}
			for _, old := range e.Old.All() {
				if !yield(old, nil) {
					return
				}
			}
			for _, now := range e.New.All() {
				if !yield(nil, now) {
					return
				}
			}
		}
	}
}
