package htmlx

import (
	"bytes"
	"hash/maphash"
	"slices"

	"golang.org/x/net/html/atom"
)

// A format is an entry in the list of active formatting elements. The zero
// format is a marker, which hides the entries before it.
type format struct {
	tag    atom.Atom
	attrs  uint64 // hash of the attributes as written
	cost   int    // of one clone
	serial int    // of its element
	index  int    // the highest place in Budget.open where that can be
}

// bytesPerUnit is how many bytes of a cloned tag count as one attribute. Clones
// share their strings, but whoever serializes them pays for each.
const bytesPerUnit = 128

// activate records the formatting element that was just opened. A parser keeps
// at most three that are alike.
func (b *Budget) activate(tag atom.Atom, attrs []byte) {
	f := format{
		tag:    tag,
		attrs:  maphash.Bytes(b.seed, attrs),
		cost:   1 + countAttributes(attrs) + len(attrs)/bytesPerUnit,
		serial: b.serial,
		index:  len(b.open) - 1,
	}
	alike := 0
	for i := len(b.active) - 1; i >= 0 && b.active[i].tag != 0; i-- {
		if b.active[i].tag == tag && b.active[i].attrs == f.attrs {
			if alike++; alike == 3 {
				b.active = slices.Delete(b.active, i, i+1)
				break
			}
		}
	}
	b.active = append(b.active, f)
}

// indexOf returns the place of f's element in b.open, or -1 if it is closed.
// Serial numbers rise along b.open.
func (b *Budget) indexOf(f format) int {
	for i := min(f.index, len(b.open)-1); i >= 0 && b.open[i].serial >= f.serial; i-- {
		if b.open[i].serial == f.serial {
			return i
		}
	}
	return -1
}

// reopensAt reports whether this text makes the parser reopen formatting.
func (b *Budget) reopensAt(text []byte) bool {
	top := b.top()
	switch {
	case b.inForeign(), top.class&literal != 0 && top.tag != atom.Plaintext:
		return false
	case top.tag == atom.Table, top.class&(tablePart|marker) == tablePart:
		return len(bytes.TrimLeft(text, " \t\n\f\r")) > 0
	}
	return true
}

// reopen clones the active formatting elements that are no longer open.
func (b *Budget) reopen() {
	i := len(b.active)
	for i > 0 && b.active[i-1].tag != 0 && b.indexOf(b.active[i-1]) < 0 {
		i--
	}
	for ; i < len(b.active); i++ {
		f := &b.active[i]
		b.push(element{tag: f.tag, class: formatting})
		f.serial, f.index = b.serial, len(b.open)-1
		b.spend(f.cost)
	}
}

// adoptionRounds is how many blocks one misnested end tag is carried across.
const adoptionRounds = 8

// endFormat handles the end tag of a formatting element, and reports whether
// one was active.
func (b *Budget) endFormat(tag atom.Atom) bool {
	at := len(b.active) - 1
	for at >= 0 && b.active[at].tag != 0 && b.active[at].tag != tag {
		at--
	}
	if at < 0 || b.active[at].tag == 0 {
		return false
	}
	f := b.active[at]
	if i := b.indexOf(f); i >= 0 {
		blocks, last := 0, i
		for j := i + 1; j < len(b.open); j++ {
			if b.open[j].class&scope != 0 {
				return true
			}
			if b.open[j].class&special != 0 {
				blocks, last = blocks+1, j
			}
		}
		if blocks > 0 {
			// The element is cloned into each block that it straddles, and the
			// formatting between them is cloned around the block.
			b.spend(f.cost * min(blocks, adoptionRounds))
			for _, g := range b.active[at+1:] {
				if j := b.indexOf(g); j >= 0 && j < last {
					b.spend(g.cost)
				}
			}
		}
		if blocks >= adoptionRounds {
			return true
		}
		b.open = slices.Delete(b.open[:last+1], i, i+1)
	}
	b.active = slices.Delete(b.active, at, at+1)
	return true
}
