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
	nodes := frontMatterFirst(slices.DeleteFunc(f.node.Content().Nodes(), func(n *doc.Node) bool {
		return isEmptyParagraph(n) && w.matching.blocks[n] == nil && w.verbatim.blocks[n].block == nil
	}))
	kids := make([]child, len(nodes))
	var places []int
	if f.base != nil {
		places = w.matching.Staying(f.base.node, nodes)
	}
	for i, n := range nodes {
		if w.lossy && w.isCutShort(n) {
			n = newNode(doc.Paragraph, doc.NewFragment(newText(strings.Join(strings.Fields(n.Source()), " "), doc.MarkSet{})))
		}
		kids[i] = child{Node: n, base: w.matching.source(n), last: i == len(nodes)-1}
		if places != nil && 0 <= places[i] && places[i] < len(f.base.kids) {
			kids[i].base, kids[i].stays = f.base.kids[places[i]], true
		}
	}
	return kids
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
