package doc

import "fmt"

// Replace returns n with s in place of the range from from to to. The open
// nodes of s are joined to those around the range, so s must be open exactly as
// deep as the range needs; package transform fits slices that are not.
//
// It never turns a valid node into an invalid one, but fails with [ErrInvalid].
func (n *Node) Replace(from, to int, s Slice) (*Node, error) {
	a, b, err := n.resolveRange(from, to)
	if err != nil {
		return nil, err
	}
	if err := s.Check(); err != nil {
		return nil, err
	}
	base := a.Depth() - s.OpenStart // the depth at which the content of s goes
	if base < 0 || base != b.Depth()-s.OpenEnd {
		return nil, fmt.Errorf("%w: a slice open %d and %d deep does not fit between depths %d and %d",
			ErrInvalid, s.OpenStart, s.OpenEnd, a.Depth(), b.Depth())
	}
	// Only the innermost node that holds the range and the slice is rebuilt.
	// Wrapping the slice up to there makes it open as deep as the range.
	top := min(base, a.SharedDepth(to))
	middle := s.Content
	for d := base; d > top; d-- {
		middle = NewFragment(a.Node(d).WithContent(middle))
	}
	out, err := stitch(a.Node(top), top, a, middle, b)
	if err != nil {
		return nil, err
	}
	for d := top - 1; d >= 0; d-- {
		out = a.Node(d).WithContent(a.Node(d).content.ReplaceChild(a.Index(d), out))
	}
	if out.invalid && !n.invalid {
		return nil, out.Check()
	}
	return out, nil
}

// stitch returns a node like shell, at depth, that holds what comes before a,
// then middle, then what comes after b. Either position may be nil. Where one
// lies deeper, the node that it is in is joined to that end of middle.
func stitch(shell *Node, depth int, a *Pos, middle Fragment, b *Pos) (*Node, error) {
	openStart, openEnd := a != nil && a.Depth() > depth, b != nil && b.Depth() > depth
	first, last := middle.First(), middle.Last()
	if openStart && !first.typ.CompatibleContent(a.Node(depth+1).typ) {
		return nil, joinError(a.Node(depth+1), first)
	}
	if openEnd && !last.typ.CompatibleContent(b.Node(depth+1).typ) {
		return nil, joinError(last, b.Node(depth+1))
	}
	if openStart {
		var end *Pos
		if openEnd && middle.Len() == 1 {
			end, openEnd = b, false
		}
		joined, err := stitch(a.Node(depth+1), depth+1, a, first.content, end)
		if err != nil {
			return nil, err
		}
		middle = middle.ReplaceChild(0, joined)
	}
	if openEnd {
		joined, err := stitch(last, depth+1, nil, last.content, b)
		if err != nil {
			return nil, err
		}
		middle = middle.ReplaceChild(middle.Len()-1, joined)
	}
	content := surround(depth, a, middle, b)
	out := shell.WithContent(content)
	if out.invalid && !shell.typ.ValidContent(content) {
		return nil, shell.typ.contentError(content)
	}
	return out, nil
}

// surround returns middle between the siblings, at depth, before a and after b.
func surround(depth int, a *Pos, middle Fragment, b *Pos) Fragment {
	var head, tail *Node // the parts of the text nodes that a and b cut
	if a != nil && a.Depth() == depth && a.textOffset > 0 {
		head = a.NodeBefore()
	}
	if b != nil && b.Depth() == depth && b.textOffset > 0 {
		tail = b.NodeAfter()
	}
	if a != nil && b != nil && a.Start(depth) == b.Start(depth) && middle.Len() <= fanout {
		var buf [fanout + 2]*Node
		nodes := append(buf[:0], head)
		for _, n := range middle.All() {
			nodes = append(nodes, n)
		}
		return a.Node(depth).content.spliceNodes(a.Index(depth), b.IndexAfter(depth), append(nodes, tail)...)
	}
	if a != nil {
		middle = a.Node(depth).content.Range(0, a.Index(depth)).Append(NewFragment(head)).Append(middle)
	}
	if b != nil {
		siblings := b.Node(depth).content
		middle = middle.Append(NewFragment(tail)).Append(siblings.Range(b.IndexAfter(depth), siblings.Len()))
	}
	return middle
}

func joinError(a, b *Node) error {
	return fmt.Errorf("%w: %s cannot be joined to %s", ErrInvalid, b.typ.Name(), a.typ.Name())
}
