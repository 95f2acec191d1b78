package page

import (
	"fmt"
	"slices"
	"strings"

	"github.com/stet-engine/stet/doc"
)

// This file decides whether a file that was written reads back as the document
// that it was written from. It looks past what HTML cannot say or a reader
// cannot see:
//
//   - whitespace that collapses, and the marks on whitespace and on preserved leaves;
//   - plain paragraphs with nothing in them;
//   - whether a plain paragraph has tags, and whether a preserved leaf at its
//     edge is inside it or outside;
//   - the order of attributes and of marks, and the sections of a table.

// mismatches are the nodes of a document that read back differently.
type mismatches struct {
	nodes    []*doc.Node
	parents  []*doc.Node // all that are around those
	suspects []*doc.Node // in each container among them, the children at the start of the difference
	example  *doc.Node   // for the message
}

// Same reports whether a reader cannot tell a from b.
func Same(a, b *doc.Node) bool { return len(compare(a, b).nodes) == 0 }

func compare(want, got *doc.Node) mismatches {
	var m mismatches
	m.containers(want, got)
	return m
}

func (m mismatches) err() error {
	what := strings.ReplaceAll(m.example.Type().Name(), "_", " ")
	text := []rune(strings.Join(strings.Fields(m.example.Content().PlainText()), " "))
	if len(text) > 0 {
		what += fmt.Sprintf(" %q", string(text[:min(len(text), 40)]))
	}
	return fmt.Errorf("%w: a browser would read the %s differently, as HTML cannot have it there or the markup around it is unbalanced",
		doc.ErrUnsavable, what)
}

func (m *mismatches) add(n, example *doc.Node) {
	if m.nodes = append(m.nodes, n); m.example == nil {
		m.example = example
	}
}

// small bounds the nodes that are first compared strictly, which is quicker but
// is done again at each depth.
const small = 4 << 10

func (m *mismatches) containers(want, got *doc.Node) {
	a, b, before := outline(want), outline(got), len(m.nodes)
	i := 0
	for i < min(len(a), len(b)) && sameMarkup(a[i].node, b[i].node) {
		i++
	}
	if i < max(len(a), len(b)) {
		example := want
		for _, e := range a[max(i-1, 0):min(i+1, len(a))] {
			m.suspects, example = append(m.suspects, e.owner), e.owner
		}
		m.add(want, example)
		return
	}
	for i, x := range a {
		switch y := b[i].node; {
		case x.node.Type().IsLeaf(), x.node.Size() < small && x.node.Equal(y):
		case !x.node.Type().InlineContent():
			m.containers(x.node, y)
		case !x.node.Content().Equal(y.Content()) && !slices.EqualFunc(glyphs(x.node), glyphs(y), sameGlyph):
			m.add(x.owner, x.owner)
		}
	}
	if len(m.nodes) > before {
		m.parents = append(m.parents, want)
	}
}

// An entry is a child of a container, or a part of one, the owner.
type entry struct{ node, owner *doc.Node }

// outline returns the children of n, with the preserved leaves at the edges of
// plain paragraphs moved out of them, and without those left empty.
func outline(n *doc.Node) []entry {
	list := make([]entry, 0, n.Content().Len())
	for _, c := range n.Content().All() {
		if !isPlain(c) {
			if !isKept(c) || !isHead(c) {
				list = append(list, entry{c, c})
			}
			continue
		}
		content := c.Content()
		outside := func(i int) bool {
			n := content.At(i)
			return isKept(n) || n.IsText() && skipSpace(n.Text(), 0) == len(n.Text())
		}
		leaves := func(from, to int) {
			for i := from; i < to; i++ {
				if n := content.At(i); !n.IsText() {
					list = append(list, entry{n, c})
				}
			}
		}
		from, to := 0, content.Len()
		for from < to && outside(from) {
			from++
		}
		for from < to && outside(to-1) {
			to--
		}
		if leaves(0, from); to-from == content.Len() && from < to {
			list = append(list, entry{c, c})
		} else if from < to {
			list = append(list, entry{c.WithContent(content.Range(from, to)), c})
		}
		leaves(to, content.Len())
	}
	return list
}

// sameMarkup reports whether a and b are written with the same tags.
func sameMarkup(a, b *doc.Node) bool {
	switch {
	case isKept(a) || isKept(b):
		return a.Source() == b.Source()
	case a.Type() != b.Type():
		return false
	case a.Attrs().Equal(b.Attrs()):
		return true
	case a.Role() == doc.CodeBlock:
		_, x := codeTags(a)
		if _, y := codeTags(b); !x.equal(y) {
			return false
		}
	}
	return nodeTag(a).equal(nodeTag(b))
}

// A glyph is one character or leaf of a textblock.
type glyph struct {
	char rune
	node *doc.Node
}

// glyphs returns the content of a textblock with whitespace as it shows. A
// space comes after the hidden leaves next to it.
func glyphs(block *doc.Node) []glyph {
	list := make([]glyph, 0, block.Content().Size())
	pre, midLine, space := block.Type().KeepsWhitespace(), false, false
	show := func(g glyph) {
		if space {
			list = append(list, glyph{char: ' '})
		}
		list, midLine, space = append(list, g), true, false
	}
	for _, n := range block.Content().All() {
		switch {
		case n.Type().Keep() == doc.Hidden:
			list = append(list, glyph{node: n})
		case n.Role() == doc.HardBreak:
			list, midLine, space = append(list, glyph{node: n}), false, false
		case !n.IsText():
			show(glyph{node: n})
		}
		for _, r := range n.Text() {
			if !pre && r <= ' ' && isSpace(byte(r)) {
				space = midLine
			} else {
				show(glyph{r, n})
			}
		}
	}
	return list
}

func sameGlyph(a, b glyph) bool {
	switch {
	case a.char != b.char:
		return false
	case a.node == nil || b.node == nil:
		return a.node == b.node
	case !a.node.IsText() && !sameMarkup(a.node, b.node):
		return false
	}
	x, y := a.node.Marks(), b.node.Marks()
	return isKept(a.node) || x.Equal(y) || covers(x, y) && covers(y, x)
}

// covers reports whether a has a mark like each of b. A mark that the loader
// made generic, because it lay inside one of its type, is like its own element.
func covers(a, b doc.MarkSet) bool {
	for m := range b.All() {
		if !hasAlike(a, m) && !slices.ContainsFunc(slices.Collect(a.All()), func(o doc.Mark) bool { return markTag(o).equal(markTag(m)) }) {
			return false
		}
	}
	return true
}
