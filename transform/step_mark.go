package transform

import (
	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/mapping"
)

// An AddMarkStep adds Mark to the text and inline atoms from From to To, where
// their parent allows it.
type AddMarkStep struct {
	From, To int
	Mark     doc.Mark
}

// Apply implements [Step].
func (s AddMarkStep) Apply(d *doc.Node) (*doc.Node, error) { return applyMarks(d, s) }

func (s AddMarkStep) mark(d *doc.Node) (*doc.Node, error) {
	if err := checkMarkRange(d, s.From, s.To, s.Mark); err != nil {
		return nil, err
	}
	return remark(d, s.From, s.To, func(n, parent *doc.Node) doc.MarkSet {
		if !n.Type().IsAtom() || !parent.Type().AllowsMark(s.Mark.Type()) {
			return n.Marks()
		}
		return n.Marks().Add(s.Mark)
	}), nil
}

// Invert implements [Step]. The inverse leaves the mark where it was already,
// and puts back the marks that it drove out.
func (s AddMarkStep) Invert(before *doc.Node) (Step, error) {
	return markChange{s, s.From, s.To, s.Mark, doc.MarkSet.Add}.invert(before)
}

// Map implements [Step].
func (s AddMarkStep) Map(m mapping.Mapper) (Step, bool) {
	if !followMarked(m, &s.From, &s.To) {
		return nil, false
	}
	return s, true
}

// Merge implements [Step]. Steps of one mark merge when their ranges touch.
func (s AddMarkStep) Merge(next Step) (Step, bool) {
	if n, ok := next.(AddMarkStep); ok && s.From <= n.To && n.From <= s.To && s.Mark.Equal(n.Mark) {
		return AddMarkStep{min(s.From, n.From), max(s.To, n.To), s.Mark}, true
	}
	return nil, false
}

// StepMap implements [Step]. It moves nothing.
func (AddMarkStep) StepMap() mapping.Map { return mapping.Map{} }

// A RemoveMarkStep removes Mark from the inline nodes from From to To.
type RemoveMarkStep struct {
	From, To int
	Mark     doc.Mark
}

// Apply implements [Step].
func (s RemoveMarkStep) Apply(d *doc.Node) (*doc.Node, error) { return applyMarks(d, s) }

func (s RemoveMarkStep) mark(d *doc.Node) (*doc.Node, error) {
	if err := checkMarkRange(d, s.From, s.To, s.Mark); err != nil {
		return nil, err
	}
	return remark(d, s.From, s.To, func(n, _ *doc.Node) doc.MarkSet { return n.Marks().Remove(s.Mark) }), nil
}

// Invert implements [Step]. The inverse adds the mark only where it was.
func (s RemoveMarkStep) Invert(before *doc.Node) (Step, error) {
	return markChange{s, s.From, s.To, s.Mark, doc.MarkSet.Remove}.invert(before)
}

// Map implements [Step].
func (s RemoveMarkStep) Map(m mapping.Mapper) (Step, bool) {
	if !followMarked(m, &s.From, &s.To) {
		return nil, false
	}
	return s, true
}

// Merge implements [Step]. Steps of one mark merge when their ranges touch.
func (s RemoveMarkStep) Merge(next Step) (Step, bool) {
	if n, ok := next.(RemoveMarkStep); ok {
		if both, ok := AddMarkStep(s).Merge(AddMarkStep(n)); ok {
			return RemoveMarkStep(both.(AddMarkStep)), true
		}
	}
	return nil, false
}

// StepMap implements [Step]. It moves nothing.
func (RemoveMarkStep) StepMap() mapping.Map { return mapping.Map{} }

// A MarkSetStep applies Steps in order, each an [AddMarkStep] or a
// [RemoveMarkStep]. It is the inverse of a mark step over mixed content.
type MarkSetStep struct {
	Steps []Step
}

func (s MarkSetStep) check() error {
	for _, step := range s.Steps {
		switch step.(type) {
		case AddMarkStep, RemoveMarkStep:
		default:
			return invalid("a markSet step holds only addMark and removeMark steps")
		}
	}
	return nil
}

// Apply implements [Step].
func (s MarkSetStep) Apply(d *doc.Node) (*doc.Node, error) { return applyMarks(d, s) }

func (s MarkSetStep) mark(d *doc.Node) (*doc.Node, error) {
	err := s.check()
	for i := 0; err == nil && i < len(s.Steps); i++ {
		d, err = s.Steps[i].(marker).mark(d)
	}
	return d, err
}

// Invert implements [Step].
func (s MarkSetStep) Invert(before *doc.Node) (Step, error) {
	if err := s.check(); err != nil {
		return nil, err
	}
	var steps []Step
	for _, step := range s.Steps {
		inverse, err := step.Invert(before)
		if err != nil {
			return nil, err
		}
		if set, ok := inverse.(MarkSetStep); ok {
			steps = append(steps, set.Steps...)
		} else {
			steps = append(steps, inverse)
		}
	}
	return MarkSetStep{steps}, nil
}

// Map implements [Step].
func (s MarkSetStep) Map(m mapping.Mapper) (Step, bool) {
	if s.check() != nil {
		return nil, false
	}
	var steps []Step
	for _, step := range s.Steps {
		if mapped, ok := step.Map(m); ok {
			steps = append(steps, mapped)
		}
	}
	if steps == nil {
		return nil, false
	}
	return MarkSetStep{steps}, true
}

// Merge implements [Step]. It reports false.
func (MarkSetStep) Merge(Step) (Step, bool) { return nil, false }

// StepMap implements [Step]. It moves nothing.
func (MarkSetStep) StepMap() mapping.Map { return mapping.Map{} }

// A marker changes marks, whether or not the result is valid.
type marker interface {
	mark(*doc.Node) (*doc.Node, error)
}

// applyMarks applies m unless that makes d invalid. Marks split and join text
// nodes, which a content expression can count.
func applyMarks[M marker](d *doc.Node, m M) (*doc.Node, error) {
	after, err := m.mark(d)
	if err == nil && d.Valid() && !after.Valid() {
		err = after.Check()
	}
	if err != nil {
		return nil, err
	}
	return after, nil
}

func checkMark(d *doc.Node, m doc.Mark) error {
	if m.Type() == nil || m.Type().Schema() != d.Schema() {
		return invalid("the mark is not of the document's schema")
	}
	return nil
}

func checkMarkRange(d *doc.Node, from, to int, m doc.Mark) error {
	if _, _, err := resolveRange(d, from, to); err != nil {
		return err
	}
	return checkMark(d, m)
}

// followMarked maps the range of a mark step, and reports whether any is left.
func followMarked(m mapping.Mapper, from, to *int) bool {
	*from, *to = m.Pos(*from, mapping.After), m.Pos(*to, mapping.Before)
	return *from < *to
}

// remark returns parent with other marks on the text in a range of its content,
// and on the other inline nodes that start there. What keeps its marks keeps its
// pointer.
func remark(parent *doc.Node, from, to int, marks func(n, parent *doc.Node) doc.MarkSet) *doc.Node {
	if from >= to {
		return parent
	}
	content := parent.Content()
	first, _ := content.Find(from)
	var buf [8]*doc.Node
	nodes, count, changed := buf[:0], 0, false
	for start, old := range content.From(from) {
		if start >= to {
			break
		}
		count++
		n, set := old, old.Marks()
		if n.IsText() || n.Type().IsInline() && start >= from {
			set = marks(n, parent)
		}
		switch {
		case !n.IsText():
			n = remark(n, max(from-start-1, 0), min(to-start-1, n.Content().Size()), marks).WithMarks(set)
			nodes = append(nodes, n)
		case set == n.Marks():
			nodes = append(nodes, n)
		default:
			i, j := max(from-start, 0), min(to-start, n.Size())
			n = n.Cut(i, j).WithMarks(set)
			nodes = append(nodes, old.Cut(0, i), n, old.Cut(j, old.Size()))
		}
		changed = changed || n != old
	}
	if !changed {
		return parent
	}
	return parent.WithContent(content.Splice(first, first+count, doc.NewFragment(nodes...)))
}
