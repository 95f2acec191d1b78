package filestate

// This file runs before a save. It takes the unsaved content out of a changed
// document, so that the format sees only the change.
//
// An unsaved block that the change left alone is swapped for the source's own. In one
// that it edited, each unsaved piece is taken out if the block means the same without:
//
//	live      "a  b "    the second and the last space are unsaved
//	changed   "a  b c"
//	to save   "a b c"    the last space has come to mean something

import (
	"cmp"
	"slices"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/format"
	"github.com/stet-engine/stet/internal/diff"
	"github.com/stet-engine/stet/mapping"
)

// An unsavedBlock is a textblock in which the live document and the source differ.
type unsavedBlock struct {
	pos   int       // in the live document
	live  *doc.Node // nil if only the source has it
	saved *doc.Node // nil if only the live document has it
}

// A piece is a range of unsaved content, and what the source has for it.
type piece struct {
	mapping.Range
	saved doc.Fragment
}

func (p piece) span() mapping.Span {
	return mapping.Span{Start: p.From, OldSize: p.To - p.From, NewSize: p.saved.Size()}
}

// pieces returns where the text or the marks of b differ, in order. Content that only
// the source has makes an empty piece.
func (b unsavedBlock) pieces() []piece {
	if b.live == nil || b.saved == nil {
		return nil
	}
	live, saved := b.live.Content(), b.saved.Content()
	var list []piece
	add := func(h diff.Hunk) {
		r := mapping.Range{From: b.pos + 1 + h.A0, To: b.pos + 1 + h.A1}
		list = append(list, piece{r, saved.Cut(h.B0, h.B1)})
	}
	end := diff.Hunk{A0: live.Size(), A1: live.Size(), B0: saved.Size(), B1: saved.Size()}
	i, j := 0, 0
	for _, h := range append(diff.Inline(live, saved), end) {
		for i < h.A0 { // the same text, up to the next change of marks on either side
			x, xStart := live.Find(i)
			y, yStart := saved.Find(j)
			size := min(h.A0-i, xStart+live.At(x).Size()-i, yStart+saved.At(y).Size()-j)
			if !live.At(x).Marks().Equal(saved.At(y).Marks()) {
				add(diff.Hunk{A0: i, A1: i + size, B0: j, B1: j + size})
			}
			i, j = i+size, j+size
		}
		if h != end {
			add(h)
		}
		i, j = h.A1, h.B1
	}
	return list
}

// swap returns the span that puts saved in place of live, at pos. Either may be nil.
func swap(pos int, live, saved *doc.Node) mapping.Span {
	return mapping.Span{Start: pos, OldSize: doc.NewFragment(live).Size(), NewSize: doc.NewFragment(saved).Size()}
}

// A wanted is a document to save, and the steps that lead to it from the source's.
type wanted struct {
	doc      *doc.Node
	steps    []mapping.Map
	stripped mapping.Map // the last of those, if that takes unsaved content out
}

// withoutUnsaved returns the result of e less the unsaved content that still means
// nothing, and whether there is some that has come to mean something.
func (e *edit) withoutUnsaved() (want wanted, meaningful bool) {
	if len(e.from.unsaved) == 0 {
		return wanted{doc: e.result, steps: []mapping.Map{e.survivors.Map()}}, false
	}
	s := stripper{format: e.from.format, saved: map[*doc.Node]*doc.Node{}}
	var toSource []mapping.Span // from the live document before e
	for _, b := range e.from.unsaved {
		if b.live != nil {
			s.saved[b.live] = b.saved
		}
		if !e.edits(b) {
			toSource = append(toSource, swap(b.pos, b.live, b.saved))
			continue
		}
		for _, p := range b.pieces() {
			toSource = append(toSource, p.span())
			now, intact := e.survivors.Intact(p.Range)
			if intact && p.From < p.To {
				s.pieces = append(s.pieces, piece{now, p.saved})
			}
		}
	}
	d := s.container(e.result, 0)
	stripped := mapping.NewMap(s.spans...)
	steps := []mapping.Map{mapping.NewMap(toSource...).Invert(), e.survivors.Map(), stripped}
	return wanted{d, steps, stripped}, s.meaningful
}

// edits reports whether b is on both sides, and e has not left it as and where it was.
func (e *edit) edits(b unsavedBlock) bool {
	if b.live == nil || b.saved == nil {
		return false
	}
	now, intact := e.survivors.Intact(mapping.Range{From: b.pos, To: b.pos + b.live.Size()})
	return !intact || e.result.NodeAt(now.From) != b.live
}

// A stripper takes the unsaved content out of a document.
type stripper struct {
	format format.Format
	saved  map[*doc.Node]*doc.Node // for each unsaved block, the source's or nil
	pieces []piece                 // of the edited blocks that are still to come

	spans      []mapping.Span // what it has taken out
	meaningful bool           // it had to leave a piece in
}

// container returns n without unsaved content. Its content starts at pos.
func (s *stripper) container(n *doc.Node, pos int) *doc.Node {
	live := n.Content().Nodes()
	before := *s
	children := s.children(live, pos, true)
	if slices.Equal(children, live) {
		return n
	}
	if out := n.WithContent(doc.NewFragment(children...)); out.Valid() {
		return out
	}
	*s = before // it has come to need a paragraph that had no bytes
	return n.WithContent(doc.NewFragment(s.children(live, pos, false)...))
}

// children is like container for siblings. With drop, a blank paragraph that has no
// bytes becomes nil.
func (s *stripper) children(live []*doc.Node, pos int, drop bool) []*doc.Node {
	children := slices.Clone(live)
	for i, child := range live {
		saved, untouched := s.saved[child]
		switch {
		case untouched && (saved != nil || drop):
			children[i] = saved
			s.spans = append(s.spans, swap(pos, child, saved))
		case child.Type().InlineContent():
			children[i] = s.textblock(child, pos+1)
		case child.Content().Len() > 0:
			children[i] = s.container(child, pos+1)
		}
		pos += child.Size()
	}
	return children
}

// textblock is like container for a block of text.
func (s *stripper) textblock(n *doc.Node, pos int) *doc.Node {
	byStart := func(p piece, pos int) int { return cmp.Compare(p.From, pos) }
	first, _ := slices.BinarySearchFunc(s.pieces, pos, byStart)
	end, _ := slices.BinarySearchFunc(s.pieces, pos+n.Content().Size(), byStart)
	if first == end {
		return n
	}
	idle := s.idle(n, pos, nil, s.pieces[first:end])
	for _, p := range idle {
		s.spans = append(s.spans, p.span())
	}
	return replaced(n, pos, idle)
}

// idle returns known with those of pieces that mean nothing in n, along with known.
func (s *stripper) idle(n *doc.Node, pos int, known, pieces []piece) []piece {
	all := slices.Concat(known, pieces)
	if sameBlock(s.format, n, replaced(n, pos, all)) {
		return all
	}
	if len(pieces) == 1 {
		s.meaningful = true
		return known
	}
	half := len(pieces) / 2
	return s.idle(n, pos, s.idle(n, pos, known, pieces[:half]), pieces[half:])
}

// replaced returns the textblock n, whose content starts at pos, with what the source
// has in place of each of pieces.
func replaced(n *doc.Node, pos int, pieces []piece) *doc.Node {
	var nodes []*doc.Node
	rest := n.Content()
	for _, p := range pieces {
		nodes = append(nodes, rest.Cut(0, p.From-pos).Nodes()...)
		nodes = append(nodes, p.saved.Nodes()...)
		rest, pos = rest.Cut(p.To-pos, rest.Size()), p.To
	}
	return n.WithContent(doc.NewFragment(nodes...).Append(rest))
}

// sameBlock is [format.Format.Same] for two blocks.
func sameBlock(f format.Format, a, b *doc.Node) bool {
	x, errX := f.Schema().Top().New(doc.Attrs{}, doc.NewFragment(a), doc.MarkSet{})
	y, errY := f.Schema().Top().New(doc.Attrs{}, doc.NewFragment(b), doc.MarkSet{})
	return errX == nil && errY == nil && f.Same(x, y)
}
