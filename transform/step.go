package transform

import (
	"encoding/json"
	"fmt"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/mapping"
)

// A Step is one atomic change to a document. Its JSON is ProseMirror's. The step
// types of this package are used as values.
type Step interface {
	// Apply returns the changed document. It fails, with [doc.ErrPosition] or
	// [doc.ErrInvalid], rather than make a valid document invalid.
	Apply(*doc.Node) (*doc.Node, error)
	// Invert returns the step that undoes this one, given a document that this
	// one applies to.
	Invert(before *doc.Node) (Step, error)
	// Map returns the step as it applies after other changes. It reports false
	// if those removed what the step was about.
	Map(mapping.Mapper) (Step, bool)
	// Merge returns one step that does this one and then next, if there is one.
	Merge(next Step) (Step, bool)
	// StepMap returns how the step moves positions.
	StepMap() mapping.Map
	json.Marshaler
}

func invalid(format string, args ...any) error {
	return fmt.Errorf("%w: %s", doc.ErrInvalid, fmt.Sprintf(format, args...))
}

func badPosition(format string, args ...any) error {
	return fmt.Errorf("%w: %s", doc.ErrPosition, fmt.Sprintf(format, args...))
}

func resolveRange(d *doc.Node, from, to int) (a, b *doc.Pos, err error) {
	if from > to {
		return nil, nil, badPosition("the range from %d to %d runs backwards", from, to)
	}
	if a, err = d.Resolve(from); err != nil || from == to {
		return a, a, err
	}
	b, err = d.Resolve(to)
	return a, b, err
}

// nodeAt returns the node that starts at pos, which must not be text.
func nodeAt(d *doc.Node, pos int) (*doc.Node, error) {
	n := d.NodeAt(pos)
	if n == nil || n.IsText() {
		return nil, badPosition("no node other than text starts at %d", pos)
	}
	return n, nil
}

// updateNode returns d with the node that starts at pos passed through change.
func updateNode(d *doc.Node, pos int, change func(*doc.Node) (*doc.Node, error)) (*doc.Node, error) {
	old, err := nodeAt(d, pos)
	if err != nil {
		return nil, err
	}
	n, err := change(old)
	if err != nil {
		return nil, err
	}
	if n.SameMarkup(old) {
		return d, nil
	}
	return d.Replace(pos, pos+old.Size(), closed(n))
}

// closed returns the slice of whole nodes.
func closed(nodes ...*doc.Node) doc.Slice { return doc.Slice{Content: doc.NewFragment(nodes...)} }

// followNode returns where the node that starts at pos is after m.
func followNode(m mapping.Mapper, pos int) (int, bool) {
	r := m.Result(pos, mapping.After)
	return r.Pos, !r.DeletedAfter
}
