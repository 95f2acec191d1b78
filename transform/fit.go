package transform

import (
	"github.com/stet-engine/stet/doc"
)

// Fit returns a step that puts s in place of the range from from to to of d. It
// opens, closes, wraps and fills nodes as the schema requires, and leaves out
// what has no place. The step is nil if it would change nothing, or if there is
// no way to join up with what follows the range.
func Fit(d *doc.Node, from, to int, s doc.Slice) (Step, error) {
	a, b, err := resolveRange(d, from, to)
	if err != nil {
		return nil, err
	}
	if err := checkSlice(d, s); err != nil {
		return nil, err
	}
	switch {
	case from == to && s.Size() == 0:
		return nil, nil
	case fitsAsIs(a, b, s):
		return ReplaceStep{From: from, To: to, Slice: s}, nil
	}
	f := fitter{out: newBuilder(a), unplaced: s}
	for possible(f.unplaced).Size() > 0 {
		switch m, ok := f.findMove(); {
		case ok && len(m.wrap) > 0:
			f.wrap(m)
		case ok:
			f.place(m)
		case !f.openFirst():
			f.dropFirst()
		}
	}
	return f.out.finish(a, b), nil
}

func checkSlice(d *doc.Node, s doc.Slice) error {
	if n := s.Content.First(); n != nil && n.Schema() != d.Schema() {
		return invalid("the content is not of the document's schema")
	}
	return s.Check()
}

// possible returns s with its end open no further than it has nodes to open.
func possible(s doc.Slice) doc.Slice {
	depth := 0
	for n := s.Content.Last(); depth < s.OpenEnd && n != nil && !n.Type().IsLeaf(); n = n.Content().Last() {
		depth++
	}
	s.OpenEnd = depth
	return s
}

func fitsAsIs(a, b *doc.Pos, s doc.Slice) bool {
	return s.OpenStart == 0 && s.OpenEnd == 0 && a.Start(a.Depth()) == b.Start(b.Depth()) &&
		a.Parent().CanReplace(a.Index(a.Depth()), b.Index(b.Depth()), s.Content)
}

// A fitter feeds a slice to a builder, from the front. Each round looks for a
// level of the slice's open start whose nodes can go into some node that the
// builder has open, innermost first. If there is none, it opens the slice's first
// node so that its children get a turn, and failing that drops it.
type fitter struct {
	out      builder
	unplaced doc.Slice
}

// A move takes nodes from a level of the slice to a depth of the builder.
type move struct {
	level, depth int
	fill         doc.Fragment    // made-up nodes that go first
	wrap         []*doc.NodeType // nodes to open first
}

// level returns the siblings i levels down the start of the slice, and their parent.
func (f *fitter) level(i int) (siblings doc.Fragment, parent *doc.Node) {
	siblings = f.unplaced.Content
	for range i {
		parent = siblings.First()
		siblings = parent.Content()
	}
	return siblings, parent
}

// openAtEnd reports whether the first node at a level is also open at the slice's end.
func (f *fitter) openAtEnd(level int) bool {
	return f.alone(level) && possible(f.unplaced).OpenEnd > level
}

// alone reports whether the slice holds nothing beside the first node at a level.
func (f *fitter) alone(level int) bool {
	for i := range level + 1 {
		if siblings, _ := f.level(i); siblings.Len() != 1 {
			return false
		}
	}
	return true
}

func (f *fitter) findMove() (move, bool) {
	// An isolating node that ends within the slice is first tried as a whole.
	deepest := f.unplaced.OpenStart
	for i := range f.unplaced.OpenStart {
		if siblings, _ := f.level(i); isolating(siblings.First()) && !f.openAtEnd(i) {
			deepest = i
			break
		}
	}
	if m, ok := f.search(deepest, directMove); ok {
		return m, true
	}
	return f.search(f.unplaced.OpenStart, wrappedMove)
}

// search returns the first move that try allows, from the level deepest outwards.
func (f *fitter) search(deepest int, try func(into *frame, first, parent *doc.Node) (move, bool)) (move, bool) {
	for level := deepest; level >= 0; level-- {
		siblings, parent := f.level(level)
		for depth := f.out.depth(); depth >= 0; depth-- {
			into := &f.out[depth]
			if m, ok := try(into, siblings.First(), parent); ok {
				m.level, m.depth = level, depth
				return m, true
			}
			if parent != nil && into.match.Next(parent.Type()) != nil {
				break // better to place the parent here than its children further out
			}
		}
	}
	return move{}, false
}

func directMove(into *frame, first, parent *doc.Node) (move, bool) {
	if first == nil {
		return move{}, parent != nil && into.shell.Type().CompatibleContent(parent.Type())
	}
	fill, ok := into.match.FillBefore(doc.NewFragment(first), false)
	return move{fill: fill}, ok
}

func wrappedMove(into *frame, first, _ *doc.Node) (move, bool) {
	if first == nil {
		return move{}, false
	}
	wrap, ok := into.match.FindWrapping(first.Type())
	return move{wrap: wrap}, ok
}

// wrap opens the wrappers of a move, and readies its first node for the next round.
func (f *fitter) wrap(m move) {
	siblings, _ := f.level(m.level)
	first, start, end := siblings.First(), f.unplaced.OpenStart-m.level, 0
	if f.openAtEnd(m.level) {
		end = possible(f.unplaced).OpenEnd - m.level
	}
	f.unplaced.OpenStart = m.level
	if start > 0 && end == 0 && first.Content().Len() == 0 && !first.Valid() {
		f.unplaced.Content = spliceStart(f.unplaced.Content, m.level, 1, nil) // nothing is left of it
		return
	}
	f.unplaced.Content = spliceStart(f.unplaced.Content, m.level, 1, closeOpenNode(first, start, end))
	f.out.closeTo(m.depth)
	for _, typ := range m.wrap {
		n, _ := Markup{Type: typ}.around(doc.Fragment{}) // FindWrapping gives only types that can be made up
		f.out.open(n)
	}
}

// place makes the move, with as many siblings as fit.
func (f *fitter) place(m move) {
	f.out.closeTo(m.depth)
	into := f.out.top()
	into.add(m.fill)

	siblings, parent := f.level(m.level)
	// endOpen is how deep the last sibling is open, or negative if parent ends in the slice.
	endOpen := -1
	if m.level == 0 || f.openAtEnd(m.level-1) {
		endOpen = possible(f.unplaced).OpenEnd - m.level
	}
	var nodes []*doc.Node
	taken, match := 0, into.match
	for i, n := range siblings.All() {
		if match.Next(n.Type()) == nil {
			break
		}
		taken++
		start, end := 0, 0
		if i == 0 {
			start = f.unplaced.OpenStart - m.level
		}
		if taken == siblings.Len() {
			end = endOpen
		}
		if start > 0 && n.Content().Len() == 0 {
			if end > 0 {
				endOpen = 0
			}
			continue // nothing is left of it
		}
		match = match.Next(n.Type())
		nodes = append(nodes, closeOpenNode(n.WithMarks(into.shell.Type().AllowedMarks(n.Marks())), start, end))
	}
	into.add(doc.NewFragment(nodes...))

	if taken < siblings.Len() {
		f.unplaced.Content = spliceStart(f.unplaced.Content, m.level, taken, nil)
		f.unplaced.OpenStart = m.level
		return
	}
	if endOpen < 0 && parent != nil && parent.Type() == into.shell.Type() && f.out.depth() > 0 {
		f.out.closeTo(f.out.depth() - 1)
	}
	for range endOpen {
		f.out.reopen()
	}
	if endOpen >= 0 {
		f.unplaced = doc.Slice{}
		return
	}
	f.unplaced.Content, f.unplaced.OpenStart = spliceStart(f.unplaced.Content, m.level-1, 1, nil), m.level-1
}

// openFirst opens the slice one level further at its start, if it can, and
// then at its end too, as ProseMirror does.
func (f *fitter) openFirst() bool {
	if siblings, _ := f.level(f.unplaced.OpenStart); siblings.Len() == 0 || siblings.First().Type().IsAtom() {
		return false
	}
	f.unplaced.OpenStart++
	f.unplaced.OpenEnd++
	return true
}

// dropFirst gives up on the innermost first node, and on its parent if that leaves it empty.
func (f *fitter) dropFirst() {
	level := f.unplaced.OpenStart
	if siblings, _ := f.level(level); siblings.Len() <= 1 && level > 0 {
		if level--; f.alone(level) {
			f.unplaced.OpenEnd = level
		}
	}
	f.unplaced.Content, f.unplaced.OpenStart = spliceStart(f.unplaced.Content, level, 1, nil), level
}

// spliceStart returns f with n, which may be nil, in place of the first count
// nodes at a level down its start.
func spliceStart(f doc.Fragment, level, count int, n *doc.Node) doc.Fragment {
	if level == 0 {
		return f.Splice(0, count, doc.NewFragment(n))
	}
	first := f.First()
	return f.ReplaceChild(0, first.WithContent(spliceStart(first.Content(), level-1, count, n)))
}

// closeOpenNode completes n, which is open start levels deep at its start and
// stays open end levels deep at its end.
func closeOpenNode(n *doc.Node, start, end int) *doc.Node {
	if start <= 0 {
		return n
	}
	content := n.Content()
	if start > 1 {
		innerEnd := 0
		if content.Len() == 1 {
			innerEnd = end - 1
		}
		content = content.ReplaceChild(0, closeOpenNode(content.First(), start-1, innerEnd))
	}
	return n.WithContent(complete(n.Type(), content, end <= 0))
}

// complete returns content with the nodes that typ requires before it and, with
// toEnd, after it.
func complete(typ *doc.NodeType, content doc.Fragment, toEnd bool) doc.Fragment {
	before, _ := typ.Match().FillBefore(content, false)
	if content = before.Append(content); toEnd {
		after, _ := typ.Match().Fragment(content).FillBefore(doc.Fragment{}, true)
		content = content.Append(after)
	}
	return content
}
