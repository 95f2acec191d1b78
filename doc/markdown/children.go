package markdown

import (
	"slices"
	"strings"

	"github.com/stet-engine/stet/doc"
)

// A child is a node that is to be written.
type child struct {
	*doc.Node
	base  *block
	stays bool // it is in the same container as before, and in the same order
	last  bool
}

func (c child) unchanged() bool { return c.base != nil && c.Equal(c.base.node) }

// children returns the children of f that are to be written.
func (w *writer) children(f *frame) []child {
	part := w.stretchOf(f.base)
	nodes := frontMatterFirst(slices.DeleteFunc(part.content(f.node).Nodes(), func(n *doc.Node) bool {
		return isEmptyParagraph(n) && w.matching.blocks[n] == nil && w.verbatim.blocks[n].block == nil
	}))
	kids := make([]child, len(nodes))
	var places []int
	old := w.oldKids(f.base)
	if f.base != nil {
		places = w.matching.StayingAmong(f.base.node, part.content(f.base.node).Nodes(), nodes)
	}
	for i, n := range nodes {
		if w.lossy && w.isCutShort(n) {
			n = newNode(doc.Paragraph, doc.NewFragment(newText(strings.Join(strings.Fields(n.Source()), " "), doc.MarkSet{})))
		}
		kids[i] = child{Node: n, base: w.matching.source(n), last: i == len(nodes)-1 && part.below == 0}
		if places != nil && 0 <= places[i] && places[i] < len(old) {
			kids[i].base, kids[i].stays = old[places[i]], true
		}
	}
	return kids
}

// stretchOf returns which children of b, which may be nil, are written.
func (w *writer) stretchOf(b *block) stretch {
	if b == w.root {
		return w.matching.stretch
	}
	return stretch{}
}

// oldKids returns the children of b, which may be nil, whose places are written.
func (w *writer) oldKids(b *block) []*block {
	switch b {
	case nil:
		return nil
	case w.root:
		return w.matching.stretch.blocks(w.tree)
	}
	return b.kids
}

// isCutShort reports whether n is a leaf whose end lay outside its container, so that on
// its own it is text.
func (w *writer) isCutShort(n *doc.Node) bool {
	src := n.Source()
	if !is(n, sourceBlock) || src == "" || strings.IndexByte("$:{", src[0]) < 0 {
		return false
	}
	return !w.grammar.opensBlock(src+"\n", true, true, w.reader.budget)
}

// isLeaf reports whether n is written as a whole, and not child by child.
func isLeaf(n *doc.Node) bool {
	return n.Type().IsLeaf() || n.Type().InlineContent() || n.Role() == doc.TableRow || is(n, rawHTML)
}
