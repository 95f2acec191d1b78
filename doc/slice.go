package doc

import "fmt"

// A Slice is a piece cut out of a document. OpenStart and OpenEnd count the
// nodes that the cut went through at each end. The zero Slice is empty.
type Slice struct {
	Content            Fragment
	OpenStart, OpenEnd int
}

// Size returns the number of positions that inserting s adds.
func (s Slice) Size() int { return s.Content.Size() - s.OpenStart - s.OpenEnd }

// Equal reports whether s and o are the same content, open as far.
func (s Slice) Equal(o Slice) bool {
	return s.OpenStart == o.OpenStart && s.OpenEnd == o.OpenEnd && s.Content.Equal(o.Content)
}

// String returns s in a short form for debugging.
func (s Slice) String() string { return fmt.Sprintf("<%v>(%d,%d)", s.Content, s.OpenStart, s.OpenEnd) }

// Check fails with [ErrInvalid] if s is open further than it has nodes to open.
func (s Slice) Check() error {
	opens := func(depth int, edge func(Fragment) *Node) bool {
		for f := s.Content; depth > 0; depth-- {
			n := edge(f)
			if n == nil || n.typ.leaf {
				return false
			}
			f = n.content
		}
		return depth == 0
	}
	if !opens(s.OpenStart, Fragment.First) || !opens(s.OpenEnd, Fragment.Last) {
		return fmt.Errorf("%w: the slice cannot be open %d and %d deep", ErrInvalid, s.OpenStart, s.OpenEnd)
	}
	return nil
}

// Slice returns the content between two positions of n.
func (n *Node) Slice(from, to int) (Slice, error) {
	if text := n.textBetween(from, to); text != nil {
		return Slice{Content: NewFragment(text)}, nil
	}
	a, b, err := n.resolveRange(from, to)
	if err != nil || from == to {
		return Slice{}, err
	}
	d := a.SharedDepth(to)
	start := a.Start(d)
	return Slice{a.Node(d).content.Cut(from-start, to-start), a.Depth() - d, b.Depth() - d}, nil
}

// textBetween returns the range as a text node if it lies in one, as most do, or nil.
func (n *Node) textBetween(from, to int) *Node {
	for 0 <= from && from < to && to <= n.content.Size() {
		_, start, child := n.content.t.find(from)
		if from, to = from-start, to-start; !child.IsText() {
			n, from, to = child, from-1, to-1
		} else if to > child.Size() || child.splits(from) || child.splits(to) {
			break
		} else {
			return child.Cut(from, to)
		}
	}
	return nil
}

func (n *Node) resolveRange(from, to int) (a, b *Pos, err error) {
	if from > to {
		return nil, nil, fmt.Errorf("%w: the range from %d to %d runs backwards", ErrPosition, from, to)
	}
	if a, err = n.Resolve(from); err != nil || from == to {
		return a, a, err
	}
	b = a.laterInText(to)
	if b == nil {
		b, err = n.Resolve(to)
	}
	return a, b, err
}

// laterInText returns the position to if it lies inside the text node at or around p, and
// else nil. It spares most edits a second descent from the root.
func (p *Pos) laterInText(to int) *Pos {
	text, offset := p.Parent().content.At(p.Index(p.Depth())), p.textOffset+to-p.pos
	if text == nil || !text.IsText() || offset >= text.Size() || text.splits(offset) {
		return nil
	}
	return &Pos{pos: to, textOffset: offset, path: p.path}
}

// ReplaceFlat returns s with f in place of the range from from to to, counted
// from where s opens. The range must lie in one parent. The result is not
// checked against the schema; [Node.Replace] does that.
func (s Slice) ReplaceFlat(from, to int, f Fragment) (Slice, error) {
	if from < 0 || to > s.Size() {
		return Slice{}, fmt.Errorf("%w: %d to %d is outside the slice", ErrPosition, from, to)
	}
	holder := &Node{content: s.Content}
	a, b, err := holder.resolveRange(from+s.OpenStart, to+s.OpenStart)
	if err != nil {
		return Slice{}, err
	}
	d := a.Depth()
	if b.Depth() != d || a.Start(d) != b.Start(d) {
		return Slice{}, fmt.Errorf("%w: %d to %d is not in one parent", ErrPosition, from, to)
	}
	content := a.Parent().content
	content = content.Cut(0, a.ParentOffset()).Append(f).Append(content.Cut(b.ParentOffset(), content.Size()))
	for ; d > 0; d-- {
		content = a.Node(d-1).content.ReplaceChild(a.Index(d-1), a.Node(d).WithContent(content))
	}
	s.Content = content
	return s, nil
}
