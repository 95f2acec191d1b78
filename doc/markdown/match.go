package markdown

import (
	"strings"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/internal/diff"
	"github.com/stet-engine/stet/mapping"
)

// A matching says which block of a file each node of an edited document comes
// from, and so whose spelling it takes. The zero matching knows of none.
type matching struct {
	diff.Matching
	stretch  stretch              // the top-level blocks that are written; the lines of the others are copied
	blocks   map[*doc.Node]*block // those in stretch
	suffixes map[*doc.Node]bool   // the block suffixes that edited nodes still hold
}

func match(s *Source, cur *doc.Node, steps []mapping.Map) *matching {
	m := &matching{Matching: *diff.Match(s.Doc(), cur, steps), suffixes: map[*doc.Node]bool{}}
	hasFiller := len(s.root.kids) < s.Doc().Content().Len() // which has no lines to start or end at
	if hasFiller {
		m.limitTo(s, stretch{})
	} else {
		m.limitTo(s, stretchBetween(s.Doc(), cur))
	}
	m.stretch.walk(cur, func(n *doc.Node) bool {
		if m.blocks[n] != nil {
			return false
		}
		if _, suffix := withoutSuffix(n.Content()); suffix != nil {
			m.suffixes[suffix] = true
		}
		return !n.Type().InlineContent()
	})
	return m
}

// limitTo makes part the stretch of s that is written.
func (m *matching) limitTo(s *Source, part stretch) {
	m.stretch = part
	if part == (stretch{}) {
		m.blocks = s.blocks()
	} else {
		m.blocks = s.index(part)
	}
}

// source returns the block that n comes from, or nil.
func (m *matching) source(n *doc.Node) *block { return m.blocks[m.Origin(n)] }

// joined returns the two blocks that the text of n comes from, or nil.
func (m *matching) joined(n *doc.Node) []*block {
	first, last := m.Joined(n)
	blocks := []*block{m.blocks[first], m.blocks[last]}
	for _, b := range blocks {
		if b == nil || !isProse(b.node) || is(b.node.Content().Last(), blockSuffix) {
			return nil
		}
	}
	return blocks
}

// sameKind reports whether a and b are spelled alike, but for their markers.
func sameKind(a, b *doc.Node) bool {
	return a.Type() == b.Type() || isList(a) && isList(b) || isProse(a) && isProse(b)
}

// gist returns the text of n, with something for each leaf in it.
func gist(n *doc.Node) string {
	if only := n.Content().First(); n.Content().Len() == 1 && only.IsText() {
		return only.Text()
	}
	var out strings.Builder
	visit := func(n *doc.Node, _ int, _ *doc.Node, _ int) bool {
		if out.WriteString(n.Text()); !n.IsText() {
			if out.Len() > 0 {
				out.WriteByte(' ')
			}
			out.WriteString(n.Source() + n.Attrs().String("src"))
		}
		return true
	}
	visit(n, 0, nil, 0)
	n.Walk(0, n.Content().Size(), visit)
	return out.String()
}
