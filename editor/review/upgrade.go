package review

import (
	"sync"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/internal/anchor"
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
					e.upgradeReplacement(index())
				} else if e.Prev.Outdated() || e.Next.Outdated() || e.Inside != nil {
					e.upgradeInsertion(index())
				}
			}
		}
	}
}

func (e *storedEdit) upgradeReplacement(x *anchor.Index) {
	r, found := x.Upgrade(e.At)
	p, err := x.Doc().Resolve(r.From)
	if !found || err != nil {
		return
	}
	if at := x.Describe(r); at.Quote == e.At.Quote {
		e.At, e.Parent = at, p.Parent().Type().Name()
	}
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
	add(e.Prev, func(r mapping.Range) (int, bool) { return leave(x.Doc(), r.To, e.Parent, (*doc.Pos).After) })
	add(e.Next, func(r mapping.Range) (int, bool) { return leave(x.Doc(), r.From, e.Parent, (*doc.Pos).Before) })

	e.Prev, e.Next, e.Inside = &anchor.Anchor{}, nil, nil // which finds nothing
	if len(places) > 0 && places[0] == places[len(places)-1] {
		e.Prev = nil
		e.anchorPoint(x, places[0])
	}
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
