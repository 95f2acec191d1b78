package command

import (
	"regexp"
	"slices"

	"github.com/stet-engine/stet/doc"
)

var loneTag = regexp.MustCompile(`^</?[A-Za-z][^<]*$`)

func hidden(n *doc.Node) bool { return n != nil && n.Type().Keep() == doc.Hidden }

// pastHidden returns the index of the first node of f that is not hidden, going
// from i in steps of dir. That is -1 or Len if there is none.
func pastHidden(f doc.Fragment, i, dir int) int {
	for hidden(f.At(i)) {
		i += dir
	}
	return i
}

// withoutHidden returns s without the hidden leaves at its ends. A lone start or
// end tag stays, so that no mark comes between it and its other half.
func (s span) withoutHidden() span {
	from, to := s.from.Pos(), s.to.Pos()
	spare := func(n *doc.Node) bool { return hidden(n) && !(n.Type().IsInline() && loneTag.MatchString(n.Source())) }
	for from < to && spare(s.root().NodeAt(from)) {
		from++
	}
	for from < to && spare(s.root().NodeAt(to-1)) {
		to--
	}
	return s.at(from, to)
}

// at returns the span between two positions that are known to be good.
func (s span) at(from, to int) span {
	root := s.root()
	if from != s.from.Pos() {
		s.from, _ = root.Resolve(from)
	}
	if to != s.to.Pos() {
		s.to, _ = root.Resolve(to)
	}
	return s
}

// only returns the node that s is exactly around, or nil.
func (s span) only() *doc.Node {
	if n := s.from.NodeAfter(); n != nil && s.from.Pos()+n.Size() == s.to.Pos() {
		return n
	}
	return nil
}

// selection returns what a person selects to mean s. An end that lies outside a
// block moves into it: to its nearest text or, if it has none, its nearest leaf.
func (s span) selection() span {
	if s.from.Parent().Type().InlineContent() && s.to.Parent().Type().InlineContent() {
		return s
	}
	s = s.withoutHidden()
	from, to := s.from.Pos(), s.to.Pos()
	if from == to {
		return s
	}
	if n := s.from.NodeAfter(); n != nil && n.Type().IsBlock() {
		from += inset(n, +1)
	}
	if n := s.to.NodeBefore(); n != nil && n.Type().IsBlock() {
		to -= inset(n, -1)
	}
	if from > to {
		return s
	}
	return s.at(from, to)
}

// inset returns how far into the block n its selectable content begins, from its
// start if dir is +1 and from its end if dir is -1.
func inset(n *doc.Node, dir int) int {
	if depth, ok := reach(n, dir, func(n *doc.Node) bool { return n.Type().IsTextblock() }); ok {
		return depth + 1
	}
	depth, _ := reach(n, dir, func(n *doc.Node) bool { return n.Type().IsLeaf() && !hidden(n) })
	return depth
}

// reach returns the distance from one side of n to the nearest node, n included, that is wanted.
func reach(n *doc.Node, dir int, wanted func(*doc.Node) bool) (int, bool) {
	if wanted(n) {
		return 0, true
	}
	f, i, skipped := n.Content(), 0, 1
	if dir < 0 {
		i = f.Len() - 1
	}
	for ; f.At(i) != nil; i += dir {
		if distance, ok := reach(f.At(i), dir, wanted); ok {
			return skipped + distance, true
		}
		skipped += f.At(i).Size()
	}
	return 0, false
}

// ancestor returns the greatest depth, up to deepest, at which p is in a node
// with one of roles, or 0.
func ancestor(p *doc.Pos, deepest int, roles ...doc.Role) int {
	d := deepest
	for d > 0 && !slices.Contains(roles, p.Node(d).Role()) {
		d--
	}
	return d
}

// sharedDepth returns the depth of the innermost node that holds all of s.
func (s span) sharedDepth() int { return s.from.SharedDepth(s.to.Pos()) }

// A placed is a node and the position before it.
type placed struct {
	*doc.Node
	pos int
}

func (p placed) end() int { return p.pos + p.Size() }

// textblocks returns the textblocks that s touches.
func (s span) textblocks() []placed {
	var blocks []placed
	s.walk(func(n *doc.Node, pos int, _ *doc.Node, _ int) bool {
		if n.Type().IsTextblock() {
			blocks = append(blocks, placed{n, pos})
		}
		return !n.Type().IsTextblock()
	})
	return blocks
}

func (s span) blocks() (doc.BlockRange, error) {
	r, ok := s.from.BlockRange(s.to, nil)
	if !ok {
		return r, notApplicable("the range holds no block")
	}
	return r, nil
}
