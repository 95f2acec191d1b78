package doc

import "fmt"

// A Pos is a position with the path of nodes around it. Depth 0 is the node
// that it was resolved in, and depth Depth its innermost parent. A method that
// takes a depth panics outside that range, like an index.
type Pos struct {
	pos        int
	textOffset int
	path       []level
	buf        [4]level
}

type level struct {
	node  *Node
	start int // of node's content
	index int // of the child at or around the position
}

// Resolve returns pos with its context. It fails with [ErrPosition] outside the
// content of n, or inside a surrogate pair.
func (n *Node) Resolve(pos int) (*Pos, error) {
	if pos < 0 || pos > n.content.Size() {
		return nil, fmt.Errorf("%w: %d is outside 0 to %d", ErrPosition, pos, n.content.Size())
	}
	p := &Pos{pos: pos}
	p.path = p.buf[:0]
	for start := 0; ; {
		if pos-start == n.content.Size() {
			p.path = append(p.path, level{n, start, n.content.Len()})
			return p, nil
		}
		index, offset, child := n.content.t.find(pos - start)
		p.path = append(p.path, level{n, start, index})
		if rest := pos - start - offset; rest == 0 || child.IsText() {
			if rest > 0 && child.splits(rest) {
				return nil, fmt.Errorf("%w: %d is inside a surrogate pair", ErrPosition, pos)
			}
			p.textOffset = rest
			return p, nil
		}
		n, start = child, start+offset+1
	}
}

// Pos returns the position as a number.
func (p *Pos) Pos() int { return p.pos }

// Depth returns the number of nodes around p, the root aside.
func (p *Pos) Depth() int { return len(p.path) - 1 }

// Node returns the ancestor at depth.
func (p *Pos) Node(depth int) *Node { return p.path[depth].node }

// Parent returns the innermost ancestor.
func (p *Pos) Parent() *Node { return p.Node(p.Depth()) }

// ParentOffset returns the position within the parent's content.
func (p *Pos) ParentOffset() int { return p.pos - p.Start(p.Depth()) }

// TextOffset returns how far into a text node p is: 0 between nodes.
func (p *Pos) TextOffset() int { return p.textOffset }

// Index returns the index, in the ancestor at depth, of the child around or after p.
func (p *Pos) Index(depth int) int { return p.path[depth].index }

// IndexAfter returns the index, in the ancestor at depth, of the first child wholly after p.
func (p *Pos) IndexAfter(depth int) int {
	if depth == p.Depth() && p.textOffset == 0 {
		return p.Index(depth)
	}
	return p.Index(depth) + 1
}

// Start returns where the content of the ancestor at depth starts.
func (p *Pos) Start(depth int) int { return p.path[depth].start }

// End returns where the content of the ancestor at depth ends.
func (p *Pos) End(depth int) int { return p.Start(depth) + p.Node(depth).content.Size() }

// Before returns the position before the ancestor at depth, from 1. For Depth+1 it returns p.
func (p *Pos) Before(depth int) int {
	if depth == len(p.path) {
		return p.pos
	}
	return p.Start(depth) - 1
}

// After returns the position after the ancestor at depth, from 1. For Depth+1 it returns p.
func (p *Pos) After(depth int) int {
	if depth == len(p.path) {
		return p.pos
	}
	return p.End(depth) + 1
}

// NodeBefore returns the node, or the part of a text node, just before p, or nil.
func (p *Pos) NodeBefore() *Node {
	siblings, i := p.Parent().content, p.Index(p.Depth())
	if p.textOffset > 0 {
		return siblings.At(i).Cut(0, p.textOffset)
	}
	return siblings.At(i - 1)
}

// NodeAfter returns the node, or the part of a text node, just after p, or nil.
func (p *Pos) NodeAfter() *Node {
	n := p.Parent().content.At(p.Index(p.Depth()))
	if p.textOffset > 0 {
		return n.Cut(p.textOffset, n.Size())
	}
	return n
}

// SharedDepth returns the greatest depth whose ancestor also holds pos.
func (p *Pos) SharedDepth(pos int) int {
	d := p.Depth()
	for d > 0 && (pos < p.Start(d) || pos > p.End(d)) {
		d--
	}
	return d
}

// Marks returns the marks that text typed at p gets: those of the node before,
// or at the start of the parent those of the node after, less any that end here
// and are not inclusive.
func (p *Pos) Marks() MarkSet {
	siblings, i := p.Parent().content, p.Index(p.Depth())
	switch {
	case siblings.Len() == 0:
		return MarkSet{}
	case p.textOffset > 0:
		return siblings.At(i).marks
	case i == 0:
		return continued(siblings.At(0), nil)
	}
	return continued(siblings.At(i-1), siblings.At(i))
}

// MarksAcross returns the marks that text typed over the range from p to end gets.
func (p *Pos) MarksAcross(end *Pos) MarkSet {
	first := p.Parent().content.At(p.Index(p.Depth()))
	if first == nil || !first.typ.IsInline() {
		return MarkSet{}
	}
	return continued(first, end.Parent().content.At(end.Index(end.Depth())))
}

// continued returns the marks of n that are inclusive or go on in next, which may be nil.
func continued(n, next *Node) MarkSet {
	return n.marks.Filter(func(m Mark) bool { return m.typ.Inclusive() || next != nil && next.marks.Has(m) })
}

// A BlockRange is a run of sibling blocks: the children of the ancestor at Depth
// that the range from From to To touches.
type BlockRange struct {
	From, To *Pos
	Depth    int
}

// BlockRange returns the innermost run of blocks around p and other whose
// parent is acceptable. A nil accept takes any.
func (p *Pos) BlockRange(other *Pos, accept func(parent *Node) bool) (BlockRange, bool) {
	if other.pos < p.pos {
		p, other = other, p
	}
	d := p.Depth()
	if p.Parent().typ.inlineContent || p.pos == other.pos {
		d--
	}
	for ; d >= 0; d-- {
		if other.pos <= p.End(d) && (accept == nil || accept(p.Node(d))) {
			return BlockRange{p, other, d}, true
		}
	}
	return BlockRange{}, false
}

// Parent returns the node that holds the blocks.
func (r BlockRange) Parent() *Node { return r.From.Node(r.Depth) }

// Start returns the position before the first block.
func (r BlockRange) Start() int { return r.From.Before(r.Depth + 1) }

// End returns the position after the last block.
func (r BlockRange) End() int { return r.To.After(r.Depth + 1) }

// StartIndex returns the index of the first block.
func (r BlockRange) StartIndex() int { return r.From.Index(r.Depth) }

// EndIndex returns the index after the last block.
func (r BlockRange) EndIndex() int { return r.To.IndexAfter(r.Depth) }
