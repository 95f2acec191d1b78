package review

import (
	"bytes"
	"strings"
	"sync"
	"unicode"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/internal/anchor"
	"github.com/stet-engine/stet/limit"
	"github.com/stet-engine/stet/mapping"
)

// Threads and proposals of format 1 differ from those of format 2 only in their
// anchors. Each such anchor is looked up in the document when its file is loaded,
// and described anew. The file is written in format 2 when it next changes.

// upgrade replaces the anchors of format 1, and reports whether there were any.
func (f *threadsFile) upgrade(x *anchor.Index) bool {
	outdated := false
	for i, t := range f.Threads {
		if !t.Anchor.Outdated() {
			continue
		}
		outdated = true
		if r, ok := x.Upgrade(t.Anchor); ok {
			f.Threads[i].Anchor = x.Traceable(r, nil)
		}
	}
	return outdated
}

// upgrade replaces the anchors of format 1, as they lie in d.
func (f *proposalsFile) upgrade(d *doc.Node) {
	index := sync.OnceValue(func() *anchor.Index { return anchor.NewIndex(d) })
	for _, p := range f.Proposals {
		for _, c := range p.Changes {
			for i := range c.Edits {
				e := &c.Edits[i]
				if e.At.Outdated() {
					e.upgradeReplacement(index(), c)
				} else if e.Prev.Outdated() || e.Next.Outdated() || e.Inside != nil {
					e.upgradeInsertion(index())
				}
			}
		}
	}
}

// upgradeReplacement upgrades e, which is an edit of c.
func (e *storedEdit) upgradeReplacement(x *anchor.Index, c storedChange) {
	r, found := x.Upgrade(e.At)
	if !found {
		return
	}
	if x.Describe(r).Quote != e.At.Quote {
		e.upgradeRemoval(x, r, c)
		return
	}
	current, ok := editAt(x.Doc(), r.From, r.To-r.From, doc.Fragment{})
	e.At = x.Describe(r)
	if !ok {
		return
	}
	e.Parent = current.parent.Type().Name()
	old, now, err := e.decode(x.Doc().Schema(), limit.Limits{})
	if err != nil || !current.inline() {
		return
	}
	// What lay between two tags, such as those of kbd, has a mark for them.
	for m := range current.old.First().Marks().All() {
		if m.Type().HasAttr("close") {
			old, now = withMark(old, m), withMark(now, m)
		}
	}
	e.Old, e.New = encodeNodes(old), encodeNodes(now)
}

func withMark(content doc.Fragment, m doc.Mark) doc.Fragment {
	nodes := content.Nodes()
	for i, n := range nodes {
		nodes[i] = n.WithMarks(n.Marks().Add(m))
	}
	return doc.NewFragment(nodes...)
}

// upgradeRemoval is for an edit that removes a block, or moves it away, which is read
// as another block than it was. r has its words. If that block has no others, it
// takes the place of the stored one throughout c.
func (e *storedEdit) upgradeRemoval(x *anchor.Index, r mapping.Range, c storedChange) {
	if len(e.Old) != 1 || len(e.New) != 0 {
		return
	}
	from, _ := leave(x.Doc(), r.From, e.Parent, (*doc.Pos).Before)
	to, _ := leave(x.Doc(), r.To, e.Parent, (*doc.Pos).After)
	current, ok := editAt(x.Doc(), from, to-from, doc.Fragment{})
	if !ok || current.inline() || current.old.Len() != 1 || hasAttachment(x.Doc(), from, to) {
		return
	}
	bare := func(r mapping.Range) string {
		return strings.TrimFunc(x.Text(r), func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N) })
	}
	if bare(current.extent()) != bare(r) {
		return
	}
	was, is := e.Old[0], encodeNodes(current.old)[0]
	for _, other := range c.Edits {
		for i, n := range other.New {
			if bytes.Equal(n, was) {
				other.New[i] = is
			}
		}
	}
	e.Old[0], e.At = is, x.Describe(current.extent())
}

// hasAttachment reports whether a block beside the range belongs to what is in it.
func hasAttachment(d *doc.Node, from, to int) bool {
	start, _ := d.Resolve(from)
	end, _ := d.Resolve(to)
	before, after := start.NodeBefore(), end.NodeAfter()
	return before != nil && before.Attached() == doc.Next || after != nil && after.Attached() == doc.Previous
}

// upgradeInsertion drops the text of the neighbors, whether or not it finds them.
func (e *storedEdit) upgradeInsertion(x *anchor.Index) {
	var places []int
	add := func(a *anchor.Anchor, edge func(mapping.Range) (int, bool)) {
		if !a.Outdated() {
			return
		}
		if r, found := x.Upgrade(a); found {
			if pos, ok := edge(r); ok {
				places = append(places, pos)
			}
		}
	}
	add(e.Inside, func(r mapping.Range) (int, bool) { return r.From + 1, true })
	add(e.Prev, func(r mapping.Range) (int, bool) { return e.beside(x.Doc(), r.To, e.Next, (*doc.Pos).After) })
	add(e.Next, func(r mapping.Range) (int, bool) { return e.beside(x.Doc(), r.From, e.Prev, (*doc.Pos).Before) })

	e.Prev, e.Next, e.Inside = &anchor.Anchor{}, nil, nil // which finds nothing
	if len(places) > 0 && places[0] == places[len(places)-1] {
		e.Prev = nil
		e.anchorPoint(x, places[0])
		if p, err := x.Doc().Resolve(places[0]); err == nil {
			e.Parent = p.Parent().Type().Name()
		}
	}
}

// beside returns where e inserts, given pos, the edge of one neighbor. If the other
// was a leaf, that may have been the ":::" of the container that pos is in. Then e
// belongs on this side of it.
func (e *storedEdit) beside(d *doc.Node, pos int, other *anchor.Anchor, side func(*doc.Pos, int) int) (int, bool) {
	p, err := d.Resolve(pos)
	wasLeaf := other != nil && other.Quote == doc.Placeholder
	if err == nil && wasLeaf && isFenced(p.Parent()) {
		return pos, true
	}
	return leave(d, pos, e.Parent, side)
}

// isFenced reports whether n is a container that ends with a line or a tag of its own.
func isFenced(n *doc.Node) bool {
	last := n.Content().Last()
	endsWithTag := last != nil && last.Type().IsBlock() && last.Type().Keep() == doc.Pinned
	return endsWithTag || strings.TrimSpace(n.Attrs().String("close")) != ""
}

// leave returns pos if that is in a node of the type called parent. Else it goes
// out by one side of the nodes around pos until it is. That is for a neighbor which
// was one paragraph, and is read as a container with its title and paragraphs.
func leave(d *doc.Node, pos int, parent string, side func(*doc.Pos, int) int) (int, bool) {
	p, err := d.Resolve(pos)
	if err != nil {
		return 0, false
	}
	for depth := p.Depth(); depth >= 0; depth-- {
		if p.Node(depth).Type().Name() == parent {
			return pos, true
		}
		if depth > 0 {
			pos = side(p, depth)
		}
	}
	return 0, false
}
