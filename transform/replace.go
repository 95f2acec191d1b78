package transform

import (
	"slices"

	"github.com/stet-engine/stet/doc"
)

// Replace puts s in place of the range from from to to, as by [Fit]. Content that
// has no place there is left out, and if nothing fits, nothing changes. To insert
// a slice exactly or fail, apply a [ReplaceStep].
func (t *Transform) Replace(from, to int, s doc.Slice) error {
	step, err := Fit(t.doc, from, to, s)
	if step == nil {
		return err
	}
	return t.Step(step)
}

// ReplaceWith is [Transform.Replace] with whole nodes.
func (t *Transform) ReplaceWith(from, to int, content doc.Fragment) error {
	return t.Replace(from, to, doc.Slice{Content: content})
}

// Insert is [Transform.ReplaceWith] on the empty range at pos.
func (t *Transform) Insert(pos int, content doc.Fragment) error {
	return t.ReplaceWith(pos, pos, content)
}

// Delete is [Transform.Replace] with nothing.
func (t *Transform) Delete(from, to int) error { return t.Replace(from, to, doc.Slice{}) }

// InsertText types text over the range from from to to. It gets the marks of
// [doc.Pos.Marks] or [doc.Pos.MarksAcross]. Empty text deletes the range, as by
// [Transform.DeleteRange].
func (t *Transform) InsertText(from, to int, text string) error {
	if text == "" {
		return t.DeleteRange(from, to)
	}
	a, b, err := resolveRange(t.doc, from, to)
	if err != nil {
		return err
	}
	marks := a.Marks()
	if from < to {
		marks = a.MarksAcross(b)
	}
	return t.replaceRange(a, b, closed(t.doc.Schema().Text(text, marks)))
}

// ReplaceRangeWith is [Transform.ReplaceRange] with one node. A block for the
// very start or end of a textblock goes beside that, rather than split it.
func (t *Transform) ReplaceRangeWith(from, to int, n *doc.Node) error {
	if n != nil && n.Type().IsBlock() && from == to {
		if p, err := t.doc.Resolve(from); err == nil && p.Parent().Content().Len() > 0 {
			if pos, ok := InsertPoint(t.doc, from, n.Type()); ok {
				from, to = pos, pos
			}
		}
	}
	return t.ReplaceRange(from, to, closed(n))
}

// ReplaceRange is [Transform.Replace] as a paste does it, with the range and the
// slice's open start as hints. Nodes whose content is all replaced may go too,
// unless they are defining, and the slice's own defining nodes are kept.
func (t *Transform) ReplaceRange(from, to int, s doc.Slice) error {
	a, b, err := resolveRange(t.doc, from, to)
	if err != nil {
		return err
	}
	if err := checkSlice(t.doc, s); err != nil {
		return err
	}
	if s.Size() == 0 {
		return t.DeleteRange(from, to)
	}
	return t.replaceRange(a, b, s)
}

func (t *Transform) replaceRange(a, b *doc.Pos, s doc.Slice) error {
	if fitsAsIs(a, b, s) {
		return t.Step(ReplaceStep{From: a.Pos(), To: b.Pos(), Slice: s})
	}
	covered := slices.DeleteFunc(coveredDepths(a, b), func(d int) bool { return d == 0 })
	spots, preferred := landingSpots(a, b, covered)

	// edge[i] is the node that the slice starts with if it is open i deep.
	edge := []*doc.Node{s.Content.First()}
	for range s.OpenStart {
		edge = append(edge, edge[len(edge)-1].Content().First())
	}
	open := s.OpenStart
	for d := open - 1; d >= 0; d-- {
		spec := edge[d].Type().Spec()
		defining := spec.Defining || spec.DefiningForContent
		if defining && !edge[d].SameMarkup(a.Node(spots[preferred].depth-1)) {
			open = d
		} else if !defining && edge[d].Type().IsTextblock() {
			continue
		} else {
			break
		}
	}

	for i := range edge {
		depth := (open - i + len(edge)) % len(edge)
		for j := 0; j < len(spots) && edge[depth] != nil; j++ {
			spot := spots[(preferred+j)%len(spots)]
			parent, index := a.Node(spot.depth-1), a.Index(spot.depth-1)
			if parent.CanReplaceWith(index, index, edge[depth].Type()) && parent.Type().AllowsMarks(edge[depth].Marks()) {
				s.Content, s.OpenStart = closeStart(s.Content, depth, s.OpenStart), depth
				return t.Replace(a.Before(spot.depth), spot.end, possible(s))
			}
		}
	}

	// Nothing takes the slice's first node as it is. Fit it, into ever more room.
	steps := len(t.steps)
	err := t.Replace(a.Pos(), b.Pos(), s)
	for i := len(covered) - 1; i >= 0 && err == nil && len(t.steps) == steps; i-- {
		err = t.Replace(a.Before(covered[i]), b.After(covered[i]), s)
	}
	return err
}

// A spot is a range that a replacement may grow to. It starts before the
// ancestor at depth of the original start.
type spot struct {
	depth, end int
}

// landingSpots returns the spots for the range from a to b, and the index of the best.
func landingSpots(a, b *doc.Pos, covered []int) (spots []spot, preferred int) {
	spots = []spot{{a.Depth() + 1, b.Pos()}}
	best := spots[0]
	for d := a.Depth(); d > 0; d-- {
		if spec := a.Node(d).Type().Spec(); spec.Defining || spec.DefiningAsContext || spec.Isolating {
			break
		}
		if slices.Contains(covered, d) {
			best = spot{d, b.After(d)}
		} else if startsAt(a, d) {
			spots = slices.Insert(spots, 1, spot{d, b.Pos()})
		}
	}
	for _, d := range covered {
		spots = append(spots, spot{d, b.After(d)})
	}
	return spots, slices.Index(spots, best)
}

// closeStart completes the nodes down the start of f that were open, from level
// from up to level to.
func closeStart(f doc.Fragment, from, to int) doc.Fragment {
	if to <= 0 {
		return f
	}
	first := f.First()
	content := closeStart(first.Content(), from-1, to-1)
	if from <= 0 {
		content = complete(first.Type(), content, true)
	}
	return f.ReplaceChild(0, first.WithContent(content))
}

// startsAt reports whether only starts of nodes lie between p and the start of its ancestor at depth.
func startsAt(p *doc.Pos, depth int) bool { return p.Pos()-p.Start(depth) == p.Depth()-depth }

// endsAt is like startsAt for the end.
func endsAt(p *doc.Pos, depth int) bool { return p.End(depth)-p.Pos() == p.Depth()-depth }

// coveredDepths returns, innermost first, the depths at which the range from a to
// b takes in all the content of a node, or of textblocks that start their parent.
func coveredDepths(a, b *doc.Pos) []int {
	var depths []int
	for d := min(a.Depth(), b.Depth()); d >= 0; d-- {
		if !startsAt(a, d) || !endsAt(b, d) || isolating(a.Node(d)) || isolating(b.Node(d)) {
			break
		}
		textblocks := d > 0 && d == a.Depth() && d == b.Depth() && a.Parent().Type().InlineContent() && b.Parent().Type().InlineContent()
		if a.Start(d) == b.Start(d) || textblocks && b.Start(d-1) == a.Before(d) {
			depths = append(depths, d)
		}
	}
	return depths
}

// DeleteRange is [Transform.Delete], but also removes the nodes that the range
// empties and that cannot be empty.
func (t *Transform) DeleteRange(from, to int) error {
	a, b, err := resolveRange(t.doc, from, to)
	if err != nil {
		return err
	}
	if start, end, ok := wholeTextblocks(a, b); ok {
		if a, b, err = resolveRange(t.doc, start, end); err != nil {
			return err
		}
	}
	covered := coveredDepths(a, b)
	for i, d := range covered {
		if d == 0 || a.Node(d).Type().Match().ValidEnd() {
			return t.Delete(a.Start(d), b.End(d))
		}
		if i == len(covered)-1 || canDrop(a.Node(d-1), a.Index(d-1), b.IndexAfter(d-1)) {
			return t.Delete(a.Before(d), b.After(d))
		}
	}
	// A node that the range enters at its start and leaves goes as a whole, so
	// that the rest of the last node keeps its own type.
	for d := 1; d <= min(a.Depth(), b.Depth()); d++ {
		if startsAt(a, d) && b.Pos() > a.End(d) && !endsAt(b, d) && a.Start(d-1) == b.Start(d-1) &&
			canDrop(a.Node(d-1), a.Index(d-1), b.Index(d-1)) {
			return t.Delete(a.Before(d), b.Pos())
		}
	}
	return t.Delete(a.Pos(), b.Pos())
}

// wholeTextblocks moves a range that runs from the start of one textblock to the
// start of another to before each of them.
func wholeTextblocks(a, b *doc.Pos) (from, to int, ok bool) {
	if a.Pos() == b.Pos() {
		return 0, 0, false
	}
	shared := a.SharedDepth(b.Pos())
	before := func(p *doc.Pos) (int, bool) {
		if !p.Parent().Type().IsTextblock() || p.ParentOffset() > 0 {
			return 0, false
		}
		pos := p.Pos()
		for d := p.Depth(); d > 0; d-- {
			if d > shared && isolating(p.Node(d)) {
				return 0, false
			}
			if startsAt(p, d) {
				pos = p.Before(d)
			}
		}
		return pos, true
	}
	from, fromOK := before(a)
	to, toOK := before(b)
	return from, to, fromOK && toOK
}
