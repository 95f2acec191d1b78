package transform

import (
	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/mapping"
)

// An AddNodeMarkStep adds Mark to the node that starts at Pos, which is not text.
type AddNodeMarkStep struct {
	Pos  int
	Mark doc.Mark
}

// Apply implements [Step].
func (s AddNodeMarkStep) Apply(d *doc.Node) (*doc.Node, error) {
	return updateNode(d, s.Pos, func(n *doc.Node) (*doc.Node, error) {
		if err := checkMark(d, s.Mark); err != nil {
			return nil, err
		}
		return n.WithMarks(n.Marks().Add(s.Mark)), nil
	})
}

// Invert implements [Step].
func (s AddNodeMarkStep) Invert(before *doc.Node) (Step, error) {
	n, err := nodeAt(before, s.Pos)
	if err != nil {
		return nil, err
	}
	if err := checkMark(before, s.Mark); err != nil {
		return nil, err
	}
	was, is := n.Marks(), n.Marks().Add(s.Mark)
	lost := was.Filter(func(m doc.Mark) bool { return !is.Has(m) })
	switch {
	case is == was:
		return s, nil
	case lost.Len() == 0:
		return RemoveNodeMarkStep(s), nil
	case is.Add(lost.At(0)).Equal(was):
		return AddNodeMarkStep{s.Pos, lost.At(0)}, nil
	}
	return markupStep(s.Pos, n, n), nil // no one mark step puts all of them back
}

// Map implements [Step].
func (s AddNodeMarkStep) Map(m mapping.Mapper) (Step, bool) {
	if pos, ok := followNode(m, s.Pos); ok {
		return AddNodeMarkStep{pos, s.Mark}, true
	}
	return nil, false
}

// Merge implements [Step]. It reports false.
func (AddNodeMarkStep) Merge(Step) (Step, bool) { return nil, false }

// StepMap implements [Step]. It moves nothing.
func (AddNodeMarkStep) StepMap() mapping.Map { return mapping.Map{} }

// A RemoveNodeMarkStep removes Mark from the node that starts at Pos, which is not text.
type RemoveNodeMarkStep struct {
	Pos  int
	Mark doc.Mark
}

// Apply implements [Step].
func (s RemoveNodeMarkStep) Apply(d *doc.Node) (*doc.Node, error) {
	return updateNode(d, s.Pos, func(n *doc.Node) (*doc.Node, error) {
		return n.WithMarks(n.Marks().Remove(s.Mark)), checkMark(d, s.Mark)
	})
}

// Invert implements [Step].
func (s RemoveNodeMarkStep) Invert(before *doc.Node) (Step, error) {
	n, err := nodeAt(before, s.Pos)
	if err != nil {
		return nil, err
	}
	switch marks := n.Marks(); {
	case !marks.Has(s.Mark):
		return s, nil
	case !marks.Remove(s.Mark).Add(s.Mark).Equal(marks):
		return markupStep(s.Pos, n, n), nil // it would come back after others of its type
	}
	return AddNodeMarkStep(s), nil
}

// Map implements [Step].
func (s RemoveNodeMarkStep) Map(m mapping.Mapper) (Step, bool) {
	if pos, ok := followNode(m, s.Pos); ok {
		return RemoveNodeMarkStep{pos, s.Mark}, true
	}
	return nil, false
}

// Merge implements [Step]. It reports false.
func (RemoveNodeMarkStep) Merge(Step) (Step, bool) { return nil, false }

// StepMap implements [Step]. It moves nothing.
func (RemoveNodeMarkStep) StepMap() mapping.Map { return mapping.Map{} }

// An AttrStep sets an attribute of the node that starts at Pos. Value is as in
// [doc.Attrs]. The step fails if the node's type does not declare Attr.
type AttrStep struct {
	Pos   int
	Attr  string
	Value any
}

// Apply implements [Step].
func (s AttrStep) Apply(d *doc.Node) (*doc.Node, error) {
	return updateNode(d, s.Pos, DocAttrStep{s.Attr, s.Value}.Apply)
}

// Invert implements [Step].
func (s AttrStep) Invert(before *doc.Node) (Step, error) {
	n, err := nodeAt(before, s.Pos)
	if err != nil {
		return nil, err
	}
	return AttrStep{s.Pos, s.Attr, n.Attrs().Get(s.Attr)}, nil
}

// Map implements [Step].
func (s AttrStep) Map(m mapping.Mapper) (Step, bool) {
	if pos, ok := followNode(m, s.Pos); ok {
		return AttrStep{pos, s.Attr, s.Value}, true
	}
	return nil, false
}

// Merge implements [Step]. It reports false.
func (AttrStep) Merge(Step) (Step, bool) { return nil, false }

// StepMap implements [Step]. It moves nothing.
func (AttrStep) StepMap() mapping.Map { return mapping.Map{} }

// A DocAttrStep is an [AttrStep] for the root of the document.
type DocAttrStep struct {
	Attr  string
	Value any
}

// Apply implements [Step].
func (s DocAttrStep) Apply(d *doc.Node) (*doc.Node, error) {
	if !d.Type().HasAttr(s.Attr) {
		return nil, invalid("the schema gives %s no attribute %q", d.Type().Name(), s.Attr)
	}
	return d.WithAttrs(d.Attrs().With(s.Attr, s.Value))
}

// Invert implements [Step].
func (s DocAttrStep) Invert(before *doc.Node) (Step, error) {
	return DocAttrStep{s.Attr, before.Attrs().Get(s.Attr)}, nil
}

// Map implements [Step]. It returns s.
func (s DocAttrStep) Map(mapping.Mapper) (Step, bool) { return s, true }

// Merge implements [Step]. It reports false.
func (DocAttrStep) Merge(Step) (Step, bool) { return nil, false }

// StepMap implements [Step]. It moves nothing.
func (DocAttrStep) StepMap() mapping.Map { return mapping.Map{} }

// markupStep returns the step that gives old, at pos, the type, attributes and marks of like.
func markupStep(pos int, old, like *doc.Node) Step {
	end, shell := pos+old.Size(), closed(like.WithContent(doc.Fragment{}))
	if old.Type().IsLeaf() {
		return ReplaceStep{From: pos, To: end, Slice: shell}
	}
	return ReplaceAroundStep{From: pos, To: end, GapFrom: pos + 1, GapTo: end - 1, Slice: shell, Insert: 1, Structure: true}
}
