package review

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/internal/anchor"
	"github.com/stet-engine/stet/internal/filestate"
	"github.com/stet-engine/stet/limit"
	"github.com/stet-engine/stet/mapping"
)

// Threads and proposals of format 1 differ from those of format 2 only in their
// anchors. Each such anchor is looked up in the document when its file is loaded,
// and described anew, and reread.go brings the nodes of its edit up to date. The file is
// written in format 2 when it next changes.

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

// upgrade replaces the anchors of format 1, as they lie in v.
func (f *proposalsFile) upgrade(v filestate.Version) {
	reader := sync.OnceValue(func() rereader { return newRereader(v) })
	for _, p := range f.Proposals {
		for _, c := range p.Changes {
			for i := range c.Edits {
				e := &c.Edits[i]
				if e.At.Outdated() {
					e.upgradeReplacement(reader(), c)
				} else if e.Prev.Outdated() || e.Next.Outdated() || e.Inside != nil {
					e.upgradeInsertion(reader().Index)
				}
			}
		}
	}
}

// upgradeReplacement upgrades e, which is an edit of c.
func (e *storedEdit) upgradeReplacement(x rereader, c storedChange) {
	r, found := x.Upgrade(e.At)
	old, now, err := e.decode(x.Doc().Schema(), limit.Limits{})
	if err != nil || old.Size() == 0 {
		return
	}
	var current edit
	switch {
	case !found:
		err = x.mismatch(old)
	case old.First().Type().IsInline():
		current, err = x.inline(r, e.Parent, old, now)
	default:
		current, err = x.blocks(r, e.Parent, old, now)
	}
	if err != nil {
		e.Misread = errors.Is(err, errMisread)
		return
	}
	was := e.Old
	e.Parent, e.At = current.parent.Type().Name(), x.Describe(current.extent())
	e.Old, e.New = encodeNodes(current.old), encodeNodes(current.new)
	if !current.inline() {
		c.substitute(was, e.Old)
	}
}

// substitute puts the blocks is wherever c brings in the blocks was, as a move does.
func (c storedChange) substitute(was, is []json.RawMessage) {
	same := func(a, b json.RawMessage) bool { return bytes.Equal(a, b) }
	for i, e := range c.Edits {
		for at := range len(e.New) - len(was) + 1 {
			if slices.EqualFunc(e.New[at:at+len(was)], was, same) {
				c.Edits[i].New = slices.Concat(e.New[:at], is, e.New[at+len(was):])
				break
			}
		}
	}
}

// upgradeInsertion drops the text of the neighbors, whether or not it finds them.
func (e *storedEdit) upgradeInsertion(x *anchor.Index) {
	places := e.placesIn(x)
	e.Prev, e.Next, e.Inside = &anchor.Anchor{}, nil, nil // which finds nothing
	if len(places) > 0 && places[0] == places[len(places)-1] {
		e.Prev = nil
		pos := beforeAttachments(x.Doc(), afterAttachments(x.Doc(), places[0]))
		e.anchorPoint(x, pos)
		if p, err := x.Doc().Resolve(pos); err == nil {
			e.Parent = p.Parent().Type().Name()
		}
	}
}

// placesIn returns where each of the neighbors that are found says that e inserts.
// It sets e.Misread if that is no place for a block.
func (e *storedEdit) placesIn(x *anchor.Index) (places []int) {
	find := func(a *anchor.Anchor) (mapping.Range, bool) {
		if !a.Outdated() {
			return mapping.Range{}, false
		}
		r, found := x.Upgrade(a)
		whole := wholeTextblocks(x.Doc(), r)
		rest := between(r.To, whole.To) // of the neighbor's block, on the side of the insertion
		if a == e.Next {
			rest = between(whole.From, r.From)
		}
		p, err := x.Doc().Resolve(r.From)
		inCode := found && err == nil && p.Parent().Type().KeepsWhitespace()
		if inCode && letters(x.Text(rest)) != "" {
			e.Misread = true // it would go between two lines of code
		}
		return whole, found
	}
	if parent, found := find(e.Inside); found {
		return []int{parent.From + 1}
	}
	prev, hasPrev := find(e.Prev)
	next, hasNext := find(e.Next)
	if hasPrev && hasNext && prev.To == next.From && e.fits(x.Doc(), prev.To) {
		return []int{prev.To}
	}
	if pos, ok := e.beside(x.Doc(), prev.To, e.Next, (*doc.Pos).After); ok && hasPrev {
		places = append(places, pos)
	}
	if pos, ok := e.beside(x.Doc(), next.From, e.Prev, (*doc.Pos).Before); ok && hasNext {
		places = append(places, pos)
	}
	return places
}

// fits reports whether the new content of e may stand at pos.
func (e *storedEdit) fits(d *doc.Node, pos int) bool {
	_, now, err := e.decode(d.Schema(), limit.Limits{})
	if err == nil {
		_, err = d.Replace(pos, pos, doc.Slice{Content: now})
	}
	return err == nil
}

// beside returns where e inserts, given pos, the edge of one neighbor. If the other
// had no words, it may have been the ":::" of the container that pos is in. Then e
// belongs on this side of it.
func (e *storedEdit) beside(d *doc.Node, pos int, other *anchor.Anchor, side func(*doc.Pos, int) int) (int, bool) {
	p, err := d.Resolve(pos)
	wordless := other != nil && letters(other.Quote) == ""
	if err == nil && wordless && isFenced(p.Parent()) {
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
