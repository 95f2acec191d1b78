package collab

import (
	"errors"
	"fmt"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/internal/vet"
	"github.com/stet-engine/stet/limit"
	"github.com/stet-engine/stet/mapping"
	"github.com/stet-engine/stet/sanitize"
	"github.com/stet-engine/stet/transform"
)

// A vetter holds clients' steps to a policy. They may also write whatever the host
// has ever had in the document, as splitting a block, dragging one and undoing a
// deletion all do.
type vetter struct {
	*vet.Vetter
	nesting int
}

func newVetter(policy sanitize.Policy, allow func(Value) bool) vetter {
	except := func(owner, name, value string) bool { return allow != nil && allow(Value{owner, name, value}) }
	return vetter{vet.NewWith(policy, except), policy.Limits.Nesting}
}

// contentOf returns the nodes that step inserts.
func contentOf(step transform.Step) doc.Fragment {
	switch s := step.(type) {
	case transform.ReplaceStep:
		return s.Slice.Content
	case transform.ReplaceAroundStep:
		return s.Slice.Content
	}
	return doc.Fragment{}
}

// step vets a step, given the document after it.
func (v vetter) step(step transform.Step, after *doc.Node) error {
	if err := v.markup(step, after); err != nil {
		refused := new(vet.Error)
		errors.As(err, &refused)
		return fmt.Errorf("%w: the policy does not allow this %s on %s", ErrUnsafe, refused.Part, refused.Type)
	}
	m := step.StepMap()
	spans := m.Spans()
	if contentOf(step).Len() == 0 || len(spans) == 0 {
		return nil
	}
	last := spans[len(spans)-1]
	end := m.Pos(last.Start+last.OldSize, mapping.After)
	return limit.Check("nesting", deepest(after.Content(), spans[0].Start, end), v.nesting)
}

func (v vetter) markup(step transform.Step, after *doc.Node) error {
	mark := func(m doc.Mark) error { return v.Node(after.Schema().Text("x", doc.NewMarkSet(m))) }
	switch s := step.(type) {
	case transform.AddMarkStep:
		return mark(s.Mark)
	case transform.AddNodeMarkStep:
		return mark(s.Mark)
	case transform.AttrStep:
		return v.Node(after.NodeAt(s.Pos))
	case transform.DocAttrStep:
		return v.Attr(after, s.Attr)
	case transform.MarkSetStep:
		for _, part := range s.Steps {
			if err := v.markup(part, after); err != nil {
				return err
			}
		}
	}
	return v.Content(contentOf(step))
}

// deepest returns how many nodes nest, at most, in a range of f.
func deepest(f doc.Fragment, from, to int) int {
	most := 0
	for pos, n := range f.From(from) {
		if pos >= to {
			break
		}
		if !n.Type().IsLeaf() {
			most = max(most, 1+deepest(n.Content(), from-pos-1, to-pos-1))
		}
	}
	return most
}
