package transform

import (
	"slices"

	"github.com/stet-engine/stet/doc"
)

// AddMark adds mark to the inline content from from to to, where it is allowed
// and not there yet.
func (t *Transform) AddMark(from, to int, mark doc.Mark) error {
	if err := checkMarkRange(t.doc, from, to, mark); err != nil {
		return err
	}
	var runs []AddMarkStep
	t.doc.Walk(from, to, func(n *doc.Node, pos int, parent *doc.Node, _ int) bool {
		if n.Type().IsInline() && !n.Marks().Has(mark) && parent.Type().AllowsMark(mark.Type()) {
			start, end := max(pos, from), min(pos+n.Size(), to)
			if last := len(runs) - 1; last >= 0 && runs[last].To == start {
				runs[last].To = end
			} else {
				runs = append(runs, AddMarkStep{start, end, mark})
			}
		}
		return true
	})
	if whole := (AddMarkStep{from, to, mark}); len(runs) == 1 && from < to && atomAround(t.doc, from, to) != nil {
		if after, _ := whole.Apply(t.doc); after == t.doc {
			return nil // only the atom lacks the mark, and the range does not hold it
		}
	}
	return t.all(asSteps(runs))
}

// RemoveMark removes mark from the inline content from from to to.
func (t *Transform) RemoveMark(from, to int, mark doc.Mark) error {
	return t.RemoveMarksFunc(from, to, mark.Equal)
}

// RemoveMarkType removes the marks of a type from the inline content from from to to.
func (t *Transform) RemoveMarkType(from, to int, typ *doc.MarkType) error {
	return t.RemoveMarksFunc(from, to, func(m doc.Mark) bool { return m.Type() == typ })
}

// RemoveAllMarks removes every mark from the inline content from from to to.
func (t *Transform) RemoveAllMarks(from, to int) error {
	return t.RemoveMarksFunc(from, to, func(doc.Mark) bool { return true })
}

// RemoveMarksFunc removes the marks for which remove is true from the inline
// content from from to to.
func (t *Transform) RemoveMarksFunc(from, to int, remove func(doc.Mark) bool) error {
	if _, _, err := resolveRange(t.doc, from, to); err != nil {
		return err
	}
	// A run goes on, also across blocks, until an inline node lacks its mark.
	var runs []RemoveMarkStep
	var open, stillOpen []int
	t.doc.Walk(from, to, func(n *doc.Node, pos int, _ *doc.Node, _ int) bool {
		if !n.Type().IsInline() || !n.Type().IsAtom() {
			return true
		}
		for m := range n.Marks().Filter(remove).All() {
			run := len(runs)
			if i := slices.IndexFunc(open, func(i int) bool { return runs[i].Mark.Equal(m) }); i >= 0 {
				run = open[i]
			} else {
				runs = append(runs, RemoveMarkStep{From: max(pos, from), Mark: m})
			}
			runs[run].To, stillOpen = min(pos+n.Size(), to), append(stillOpen, run)
		}
		open, stillOpen = stillOpen, open[:0]
		return true
	})
	return t.all(asSteps(runs))
}

func asSteps[S Step](list []S) []Step {
	steps := make([]Step, len(list))
	for i, s := range list {
		steps[i] = s
	}
	return steps
}

// AddNodeMark adds mark to the node that starts at pos.
func (t *Transform) AddNodeMark(pos int, mark doc.Mark) error {
	return t.Step(AddNodeMarkStep{pos, mark})
}

// RemoveNodeMark removes mark from the node that starts at pos, if it has it.
func (t *Transform) RemoveNodeMark(pos int, mark doc.Mark) error {
	return t.removeNodeMarks(pos, mark.Equal)
}

// RemoveNodeMarkType removes the marks of a type from the node that starts at pos.
func (t *Transform) RemoveNodeMarkType(pos int, typ *doc.MarkType) error {
	return t.removeNodeMarks(pos, func(m doc.Mark) bool { return m.Type() == typ })
}

func (t *Transform) removeNodeMarks(pos int, remove func(doc.Mark) bool) error {
	n, err := nodeAt(t.doc, pos)
	if err != nil {
		return err
	}
	var steps []Step
	for m := range n.Marks().Filter(remove).All() {
		steps = append(steps, RemoveNodeMarkStep{pos, m})
	}
	slices.Reverse(steps) // so that undoing adds marks of one type in their old order
	return t.all(steps)
}
