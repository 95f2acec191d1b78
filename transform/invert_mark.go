package transform

import "github.com/stet-engine/stet/doc"

// A markChange is an [AddMarkStep] or a [RemoveMarkStep], taken apart.
type markChange struct {
	step     Step
	from, to int
	mark     doc.Mark
	change   func(doc.MarkSet, doc.Mark) doc.MarkSet
}

// invert returns the step that undoes c on d.
//
// An inline atom with content, such as a footnote, need not have the marks of its
// text. ProseMirror's inverse treats it as if it had, and so can lose marks. That
// inverse is used if it is right, and otherwise a more careful one.
func (c markChange) invert(d *doc.Node) (Step, error) {
	if err := checkMarkRange(d, c.from, c.to, c.mark); err != nil {
		return nil, err
	}
	inverse, nested := c.undoEach(d, false)
	if !nested {
		return inverse, nil
	}
	after, err := c.step.Apply(d)
	if err != nil {
		return nil, err
	}
	if atom := atomAround(d, c.from, c.to); after == d && atom != nil && atom.Marks().Len() == 0 {
		return inverse, nil // AddMark marks an atom's text twice, and ProseMirror undoes it twice
	}
	old, _ := d.Slice(c.from, c.to)
	restores := func(s Step) bool {
		back, err := s.Apply(after)
		if err != nil {
			return false
		}
		now, _ := back.Slice(c.from, c.to)
		return now.Equal(old)
	}
	if restores(inverse) {
		return inverse, nil
	}
	if inverse, _ = c.undoEach(d, true); restores(inverse) {
		return inverse, nil
	}
	return ReplaceStep{From: c.from, To: c.to, Slice: old}, nil
}

// undoEach returns the mark steps that undo c node by node, and reports whether
// it met an inline node with content that they may get wrong. With shallow set,
// the steps for such a node cover only its start.
func (c markChange) undoEach(d *doc.Node, shallow bool) (inverse Step, nested bool) {
	var steps []Step
	var last AddMarkStep // the range and mark of the last of steps
	var lastAdds bool
	emit := func(adds bool, s AddMarkStep) {
		if len(steps) > 0 && adds == lastAdds && last.To == s.From && last.Mark.Equal(s.Mark) {
			s.From, steps = last.From, steps[:len(steps)-1]
		}
		if last, lastAdds = s, adds; adds {
			steps = append(steps, s)
		} else {
			steps = append(steps, RemoveMarkStep(s))
		}
	}
	d.Walk(c.from, c.to, func(n *doc.Node, pos int, _ *doc.Node, _ int) bool {
		if !n.Type().IsInline() || !n.Type().IsAtom() {
			nested = nested || n.Type().IsInline() && n.Marks().Has(c.mark) // no mark step can put it back
			return true
		}
		start, end := max(pos, c.from), min(pos+n.Size(), c.to)
		if !n.Type().IsLeaf() {
			if nested = true; shallow {
				end = pos + 1
			}
		}
		if start > end || shallow && start == end {
			return true
		}
		was, is := n.Marks(), c.change(n.Marks(), c.mark)
		if is.Has(c.mark) && !was.Has(c.mark) {
			emit(false, AddMarkStep{start, end, c.mark})
		}
		var added *doc.MarkType
		for m := range was.All() {
			// A mark is added after those of its type, so those that came later go on again.
			if is.Has(m) && m.Type() == added {
				emit(false, AddMarkStep{start, end, m})
			}
			if !is.Has(m) || m.Type() == added {
				emit(true, AddMarkStep{start, end, m})
				if m.Type().Spec().Carried != "" { // its order is that of nested elements; ProseMirror lets others swap
					added = m.Type()
				}
			}
		}
		return true
	})
	if len(steps) == 1 {
		return steps[0], nested
	}
	return MarkSetStep{steps}, nested
}

// atomAround returns the inline atom whose content holds a valid range, or nil.
func atomAround(d *doc.Node, from, to int) *doc.Node {
	p, _ := d.Resolve(from)
	for depth := p.SharedDepth(to); depth > 0; depth-- {
		if typ := p.Node(depth).Type(); typ.IsInline() && typ.IsAtom() {
			return p.Node(depth)
		}
	}
	return nil
}
