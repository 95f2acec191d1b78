package page

import (
	"strings"

	"github.com/stet-engine/stet/doc"
)

// maxCopies bounds how often an edited textblock is the origin of others, since
// each costs a comparison with all of it.
const maxCopies = 16

// origin returns the block to make n from, which is in a new place, or nil. That way
// a block keeps its spelling when it is moved, wrapped, lifted or split.
func (w *writer) origin(n *doc.Node) *block {
	old := w.matching.Origin(n)
	if old == nil || !compatible(old, n) {
		return nil
	}
	if w.blocks == nil {
		w.blocks = map[*doc.Node]*block{}
		w.root.walk(func(b *block) { w.blocks[b.node] = b })
	}
	b := w.blocks[old]
	if b != nil && old != n && b.line != nil {
		w.uses[b]++
		if w.uses[b] > maxCopies {
			return nil
		}
	}
	return b
}

// keptLeaf returns where the source has a preserved leaf with this markup.
func (w *writer) keptLeaf(markup string) (span, bool) {
	if w.leaves == nil {
		w.leaves = map[string]span{}
		add := func(at span) { w.leaves[strings.ToValidUTF8(unixLines(at.in(w.src)), "\uFFFD")] = at }
		w.root.walk(func(b *block) {
			if isKept(b.node) {
				add(b.open)
			} else if b.line != nil {
				for _, e := range b.line.events {
					if e.kind == leafEvent {
						add(e.span)
					}
				}
			}
		})
	}
	at, ok := w.leaves[markup]
	return at, ok
}

// compatible reports whether the source of a can be patched into b.
func compatible(a, b *doc.Node) bool {
	switch {
	case isKept(a) || isKept(b):
		return a.Source() == b.Source()
	case a.Type() == b.Type():
		return a.Attrs().String("tag") == b.Attrs().String("tag")
	}
	return a.Type().InlineContent() && b.Type().InlineContent() || isList(a) && isList(b) || isCell(a) && isCell(b)
}
