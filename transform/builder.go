package transform

import "github.com/stet-engine/stet/doc"

// A builder assembles the slice of a fitted step. It is the stack of nodes that
// are open at the end of the content so far, the document's root first.
type builder []frame

// A frame is an open node.
type frame struct {
	shell   *doc.Node    // has the node's markup
	content doc.Fragment // the closed children that have been added
	match   *doc.Match   // the state after all its children, an open one included
}

// newBuilder returns a builder that has the ancestors of p open.
func newBuilder(p *doc.Pos) builder {
	b := make(builder, p.Depth()+1, p.Depth()+4)
	for d := range b {
		b[d] = frame{shell: p.Node(d), match: p.Node(d).MatchAt(p.IndexAfter(d))}
	}
	return b
}

func (f *frame) add(nodes doc.Fragment) {
	f.content, f.match = f.content.Append(nodes), f.match.Fragment(nodes)
}

func (b builder) depth() int  { return len(b) - 1 }
func (b builder) top() *frame { return &b[b.depth()] }

// open adds n, and leaves it open after its content.
func (b *builder) open(n *doc.Node) {
	b.top().match = b.top().match.Next(n.Type())
	b.push(n)
}

// reopen opens the node that was added last, if that can have content.
func (b *builder) reopen() {
	top := b.top()
	n := top.content.Last()
	if n == nil || n.Type().IsLeaf() {
		return
	}
	top.content = top.content.Range(0, top.content.Len()-1)
	b.push(n)
}

func (b *builder) push(n *doc.Node) {
	*b = append(*b, frame{n, n.Content(), n.MatchAt(n.Content().Len())})
}

// pop ends the innermost open node as it is.
func (b *builder) pop() {
	n := b.top().shell.WithContent(b.top().content)
	*b = (*b)[:b.depth()]
	b.top().content = b.top().content.Append(doc.NewFragment(n))
}

// closeTo ends the open nodes deeper than depth, with what they still require.
func (b *builder) closeTo(depth int) {
	for b.depth() > depth {
		fill, _ := b.top().match.FillBefore(doc.Fragment{}, true)
		b.top().add(fill)
		b.pop()
	}
}

// size returns the positions that the content takes, the starts of the open nodes included.
func (b builder) size() int {
	size := b.depth()
	for _, f := range b {
		size += f.content.Size()
	}
	return size
}

// bridge returns the nodes to add to f so that what its ancestor at depth holds
// after p can follow. With after set, that leaves out the child that p is in.
func (f *frame) bridge(p *doc.Pos, depth int, after bool) (doc.Fragment, bool) {
	n, typ, i := p.Node(depth), f.shell.Type(), p.Index(depth)
	if after {
		i = p.IndexAfter(depth)
	}
	following := rest(n, i)
	if following.Len() == 0 && !typ.CompatibleContent(n.Type()) {
		return doc.Fragment{}, false
	}
	fill, ok := f.match.FillBefore(following, true)
	if ok && typ != n.Type() {
		for _, child := range following.All() {
			if !typ.AllowsMarks(child.Marks()) {
				return doc.Fragment{}, false
			}
		}
	}
	return fill, ok
}

// A seam is a way to join the builder's content to the document that follows.
type seam struct {
	depth int          // of the innermost node that the two share
	fill  doc.Fragment // what that node needs between them
	skip  bool         // the range grows over the ends of the nodes inside that one
}

// findSeam returns the innermost seam for a range that ends at p.
func (b builder) findSeam(p *doc.Pos) (seam, bool) {
	for d := min(b.depth(), p.Depth()); d >= 0; d-- {
		skip := d < p.Depth() && endsAt(p, d+1)
		fill, ok := b[d].bridge(p, d, skip)
		for outer := d - 1; ok && outer >= 0; outer-- {
			more, fits := b[outer].bridge(p, outer, true)
			ok = fits && more.Len() == 0
		}
		if ok {
			return seam{d, fill, skip}, true
		}
	}
	return seam{}, false
}

// pullsText reports whether the text after p has to move into the textblock that
// is open, because no seam joins the two.
func (b builder) pullsText(p *doc.Pos) bool {
	if !p.Parent().Type().IsTextblock() || !b.top().shell.Type().IsTextblock() {
		return false
	}
	if _, ok := b.top().bridge(p, p.Depth(), false); !ok {
		return false
	}
	s, ok := b.findSeam(p)
	return !ok || p.Depth() != b.depth() || s.depth != b.depth()
}

// finish returns the step that puts the content in place of the range from from to to, or nil.
func (b builder) finish(from, to *doc.Pos) Step {
	root, end, insert := from.Node(0), to, b.size()-from.Depth()
	pull := b.pullsText(to) && to.Depth() > 0
	if pull {
		// The textblock goes, and so do the ancestors that end with it.
		d := to.Depth()
		for d > 1 && to.After(d) == to.End(d-1) {
			d--
		}
		end, _ = root.Resolve(to.After(d))
	}
	s, ok := b.findSeam(end)
	if !ok {
		return nil
	}
	b.closeTo(s.depth)
	b.top().add(s.fill)
	stop := end
	if s.skip {
		stop, _ = root.Resolve(end.After(s.depth + 1))
	}
	for d := s.depth + 1; d <= stop.Depth(); d++ {
		n := stop.Node(d)
		fill, _ := n.Type().Match().FillBefore(rest(n, stop.Index(d)), true)
		b.open(n.WithContent(fill).WithMarks(doc.MarkSet{}))
	}
	for b.depth() > 0 {
		b.pop()
	}
	slice := doc.Slice{Content: b.top().content, OpenStart: from.Depth(), OpenEnd: stop.Depth()}
	for slice.OpenStart > 0 && slice.OpenEnd > 0 && slice.Content.Len() == 1 {
		slice = doc.Slice{Content: slice.Content.First().Content(), OpenStart: slice.OpenStart - 1, OpenEnd: slice.OpenEnd - 1}
	}
	switch {
	case pull:
		return ReplaceAroundStep{From: from.Pos(), To: end.Pos(), GapFrom: to.Pos(), GapTo: to.End(to.Depth()), Slice: slice, Insert: insert}
	case slice.Size() == 0 && from.Pos() == to.Pos():
		return nil
	}
	return ReplaceStep{From: from.Pos(), To: stop.Pos(), Slice: slice}
}
