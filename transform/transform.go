// Package transform changes documents, by steps that can be stored, sent,
// undone, and mapped over other people's changes.
//
// A [Step] is exact: it applies as it is or fails. A [Transform] collects steps,
// and its methods work out the steps for an edit. Both give what ProseMirror
// gives, so that a browser editor and a Go program can share one document.
//
// Errors match [doc.ErrPosition] or [doc.ErrInvalid]. The cost of an edit grows
// with its own size, and only with the logarithm of the document's.
package transform

import (
	"slices"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/mapping"
)

// A Transform is a document and the steps that have been applied to it.
// Positions given to its methods are in the document as it is by then. A method
// that returns an error leaves the Transform as it was.
type Transform struct {
	before, doc     *doc.Node
	steps, inverses []Step
	mapping         mapping.Mapping
	first           [2]Step // room for a first step and its inverse
}

// New returns a Transform of d with no steps.
func New(d *doc.Node) *Transform {
	t := &Transform{before: d, doc: d}
	t.steps, t.inverses = t.first[:0:1], t.first[1:1]
	return t
}

// Before returns the document that t started from.
func (t *Transform) Before() *doc.Node { return t.before }

// Doc returns the document after all the steps.
func (t *Transform) Doc() *doc.Node { return t.doc }

// Steps returns the steps in order. The caller must not change them.
func (t *Transform) Steps() []Step { return slices.Clip(t.steps) }

// Inverses returns the inverse of each of [Transform.Steps]. Applied last first,
// they lead back to [Transform.Before]. The caller must not change them.
func (t *Transform) Inverses() []Step { return slices.Clip(t.inverses) }

// Mapping returns the maps of the steps, one each. It grows as t does.
func (t *Transform) Mapping() *mapping.Mapping { return &t.mapping }

// Changed reports whether t has any step.
func (t *Transform) Changed() bool { return len(t.steps) > 0 }

// Step applies s.
func (t *Transform) Step(s Step) error {
	if s == nil {
		return invalid("the step is nil")
	}
	after, err := s.Apply(t.doc)
	if err != nil {
		return err
	}
	inverse, err := s.Invert(t.doc)
	if err != nil {
		return err
	}
	t.doc, t.steps, t.inverses = after, append(t.steps, s), append(t.inverses, inverse)
	t.mapping.Append(s.StepMap())
	return nil
}

// Try calls edit, and if that fails takes back the steps that it added to t.
func (t *Transform) Try(edit func() error) error {
	d, n := t.doc, len(t.steps)
	err := edit()
	if err != nil && len(t.steps) > n {
		t.doc, t.steps, t.inverses = d, t.steps[:n], t.inverses[:n]
		t.mapping.Truncate(n)
	}
	return err
}

// all applies every one of steps, or none.
func (t *Transform) all(steps []Step) error {
	return t.Try(func() error {
		for _, s := range steps {
			if err := t.Step(s); err != nil {
				return err
			}
		}
		return nil
	})
}

// SetNodeAttribute sets an attribute of the node that starts at pos.
func (t *Transform) SetNodeAttribute(pos int, name string, value any) error {
	return t.Step(AttrStep{pos, name, value})
}

// SetDocAttribute sets an attribute of the document's root.
func (t *Transform) SetDocAttribute(name string, value any) error {
	return t.Step(DocAttrStep{name, value})
}
