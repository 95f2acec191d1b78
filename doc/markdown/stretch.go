package markdown

import (
	"github.com/stet-engine/stet/doc"
)

// A stretch is the top-level blocks in which two documents differ, with one more on either
// side. The blocks outside it are the very same nodes in both, so a save need not look at them.
//
//	old   A   B   C   D   E   F
//	new   A   B   C'  X   D   E   F
//	          ^-----------^               one block is above it, and two are below
//
// The zero stretch is the whole of any document.
type stretch struct{ above, below int }

func stretchBetween(a, b *doc.Node) stretch {
	above, below := a.Content().Shared(b.Content())
	s := stretch{max(above-1, 0), max(below-1, 0)}
	if s.hasStrayFrontMatter(a) || s.hasStrayFrontMatter(b) {
		return stretch{}
	}
	return s
}

// hasStrayFrontMatter reports whether s holds front matter that has to be moved to the start.
func (s stretch) hasStrayFrontMatter(root *doc.Node) bool {
	for i, n := range s.content(root).All() {
		if s.above+i > 0 && is(n, frontMatter) {
			return true
		}
	}
	return false
}

// content returns the children of root that are in s.
func (s stretch) content(root *doc.Node) doc.Fragment {
	return root.Content().Range(s.above, root.Content().Len()-s.below)
}

// blocks returns the top-level blocks of t that are in s.
func (s stretch) blocks(t *tree) []*block {
	kids := t.root.kids
	return kids[min(s.above, len(kids)):min(t.root.node.Content().Len()-s.below, len(kids))]
}

// source returns the lines of t that are in s.
func (s stretch) source(t *tree) string {
	blocks := s.blocks(t)
	if len(blocks) == 0 {
		return ""
	}
	return t.text[t.starts[blocks[0].first]:t.starts[blocks[len(blocks)-1].last+1]]
}

// walk is [doc.Node.Walk] for the nodes of root that are in s.
func (s stretch) walk(root *doc.Node, visit func(*doc.Node) bool) {
	content := s.content(root)
	content.Walk(0, content.Size(), func(n *doc.Node, _ int, _ *doc.Node, _ int) bool { return visit(n) })
}
