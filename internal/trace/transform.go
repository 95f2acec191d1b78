package trace

import (
	"slices"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/mapping"
	"github.com/stet-engine/stet/transform"
)

// A Transform is a change being built, with the trace of its steps.
type Transform struct {
	*transform.Transform
	trace Trace // of the steps that there were at the last call of Trace
}

// New returns a Transform of d with no steps.
func New(d *doc.Node) *Transform { return &Transform{Transform: transform.New(d)} }

// Trace returns the effect of each step so far. The caller may add to what an
// effect says.
func (tr *Transform) Trace() Trace {
	for _, step := range tr.Steps()[len(tr.trace):] {
		tr.trace = append(tr.trace, effectOf(step))
	}
	return tr.trace
}

// Grow makes room for the effects of n more steps.
func (tr *Transform) Grow(n int) { tr.trace = slices.Grow(tr.Trace(), n) }

// Refine says that the last step, which replaced one long range, really changed only
// the places in m. Ranges between those live on.
func (tr *Transform) Refine(m mapping.Map) {
	last := &tr.Trace()[len(tr.Steps())-1]
	last.Map, last.Refined = m, true
}

// Append applies the steps of other, which starts from the document that tr has now,
// and takes over their effects.
func (tr *Transform) Append(other *Transform) error {
	tr.Trace()
	for _, step := range other.Steps() {
		if err := tr.Step(step); err != nil {
			return err
		}
	}
	tr.trace = append(tr.trace, other.Trace()...)
	return nil
}

// EachStep calls check for each step, with the document before it, until it fails.
func (tr *Transform) EachStep(check func(*doc.Node, transform.Step, *Effect) error) error {
	d, steps, effects := tr.Before(), tr.Steps(), tr.Trace()
	for i, step := range steps {
		err := check(d, step, &effects[i])
		if err == nil && i+1 < len(steps) {
			d, err = step.Apply(d)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
