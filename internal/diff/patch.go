package diff

import (
	"math"
	"slices"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/internal/trace"
	"github.com/stet-engine/stet/mapping"
	"github.com/stet-engine/stet/transform"
)

// Patch adds to tr the steps that turn its document into want, touching as
// little as it safely can. It works from the end, so that positions hold.
func Patch(tr *transform.Transform, want *doc.Node) error { return patcher{Transform: tr}.patch(want) }

// PatchTraced is like [Patch], but changes many places in one long textblock by a single
// step, which only the trace tells apart. A step for each would take quadratic time.
func PatchTraced(tr *trace.Transform, want *doc.Node) error {
	return patcher{tr.Transform, tr.Refine}.patch(want)
}

// A patcher adds the steps of a patch to a transform.
type patcher struct {
	*transform.Transform
	refine func(mapping.Map) // gives the last step a finer map; nil if there is no trace
}

// A single step takes this many places or more in a textblock of this size or more.
const (
	manyPlaces = 32
	longText   = 4 << 10
)

func (tr patcher) patch(want *doc.Node) error {
	have := tr.Doc()
	for name, value := range want.Attrs().All() {
		if !doc.ValueEqual(value, have.Attrs().Get(name)) {
			if err := tr.Step(transform.DocAttrStep{Attr: name, Value: value}); err != nil {
				return err
			}
		}
	}
	if tr.content(0, have, want) == nil && tr.Doc().Equal(want) {
		return nil
	}
	return tr.splice(0, tr.Doc().Content().Size(), want.Content())
}

// splice puts f in place of a range of siblings, with no fitting.
func (tr patcher) splice(from, to int, f doc.Fragment) error {
	return tr.Step(transform.ReplaceStep{From: from, To: to, Slice: doc.Slice{Content: f}})
}

// content turns the content of a, which starts at start, into that of b.
func (tr patcher) content(start int, a, b *doc.Node) error {
	if a.Type().InlineContent() {
		return tr.inline(start, a.Content(), b.Content())
	}
	done := math.MaxInt // edits from here on are done
	for _, e := range slices.Backward(script(a, b, start, certain)) {
		if e.Pos >= done || tr.edit(e) == nil {
			continue
		}
		// Its parent cannot be valid midway, and so gets all of its content at once.
		inside, err := tr.Doc().Resolve(e.Start)
		if err == nil {
			err = tr.splice(e.Start, inside.End(inside.Depth()), e.NewParent.Content())
		}
		if err != nil {
			return err
		}
		done = e.Start
	}
	return nil
}

func (tr patcher) edit(e Edit) error {
	if e.Paired {
		return tr.node(e.Pos, e.Old.First(), e.New.First())
	}
	return tr.splice(e.Pos, e.Pos+e.Old.Size(), e.New)
}

// certain is the pairing that leaves unpaired a run of equal blocks that gained or
// lost one: nothing tells which of those is which.
func certain(x, y doc.Fragment) (kept []Pair, start, end int) {
	pairs := Blocks(x, y)
	doubted := make([]bool, len(pairs))
	node := func(p Pair) *doc.Node {
		if p.A < 0 {
			return y.At(p.B)
		}
		return x.At(p.A)
	}
	for k, p := range pairs {
		if p.A >= 0 && p.B >= 0 {
			continue
		}
		doubted[k] = true
		for _, dir := range [...]int{-1, 1} {
			for n := k + dir; n >= 0 && n < len(pairs) && !doubted[n] && node(pairs[n]).Equal(node(p)); n += dir {
				doubted[n] = true
			}
		}
	}
	for k, p := range pairs {
		if !doubted[k] {
			kept = append(kept, p)
		}
	}
	return kept, 0, 0
}

// node turns a, which is at pos, into b; if need be by replacing it whole.
func (tr patcher) node(pos int, a, b *doc.Node) error {
	if a.Type() != b.Type() && !a.Type().IsLeaf() && tr.SetNodeMarkup(pos, b.Type(), b.Attrs(), b.Marks()) == nil {
		a = tr.Doc().NodeAt(pos) // what it holds keeps its handles
	}
	if a.Type() == b.Type() && tr.content(pos+1, a, b) == nil {
		for name, value := range b.Attrs().All() {
			if !doc.ValueEqual(value, a.Attrs().Get(name)) {
				if err := tr.Step(transform.AttrStep{Pos: pos, Attr: name, Value: value}); err != nil {
					return err
				}
			}
		}
	}
	if now := tr.Doc().NodeAt(pos); !now.Equal(b) {
		return tr.splice(pos, pos+now.Size(), doc.NewFragment(b))
	}
	return nil
}

func (tr patcher) inline(start int, a, b doc.Fragment) error {
	hunks, kept := Words(a, b), a.Size()
	for _, h := range hunks {
		kept -= h.A1 - h.A0
	}
	if 3*kept < min(a.Size(), b.Size()) { // rewritten: the words that it shares are not the same words
		hunks = []Hunk{{A1: a.Size(), B1: b.Size()}}
	}
	if err := tr.replaceAll(start, a, b, hunks); err != nil {
		return err
	}
	for offset, want := range b.From(0) {
		if err := SetMarks(tr.Transform, start+offset, start+offset+want.Size(), want.Marks()); err != nil {
			return err
		}
	}
	return nil
}

// replaceAll replaces hunks of a, which starts at start, with those of b.
func (tr patcher) replaceAll(start int, a, b doc.Fragment, hunks []Hunk) error {
	if tr.refine == nil || len(hunks) < manyPlaces || a.Size() < longText {
		for _, h := range slices.Backward(hunks) {
			if err := tr.splice(start+h.A0, start+h.A1, b.Cut(h.B0, h.B1)); err != nil {
				return err
			}
		}
		return nil
	}
	first, last := hunks[0], hunks[len(hunks)-1]
	if err := tr.splice(start+first.A0, start+last.A1, b.Cut(first.B0, last.B1)); err != nil {
		return err
	}
	spans := make([]mapping.Span, len(hunks))
	for i, h := range hunks {
		spans[i] = mapping.Span{Start: start + h.A0, OldSize: h.A1 - h.A0, NewSize: h.B1 - h.B0}
	}
	tr.refine(mapping.NewMap(spans...))
	return nil
}

// SetMarks gives all inline nodes in a range exactly the marks of want.
func SetMarks(tr *transform.Transform, from, to int, want doc.MarkSet) error {
	var steps []transform.Step
	tr.Doc().Walk(from, to, func(n *doc.Node, pos int, _ *doc.Node, _ int) bool {
		if n.Type().IsInline() && !n.Marks().Equal(want) {
			from, to := max(pos, from), min(pos+n.Size(), to)
			for m := range n.Marks().All() {
				steps = append(steps, transform.RemoveMarkStep{From: from, To: to, Mark: m})
			}
			for m := range want.All() {
				steps = append(steps, transform.AddMarkStep{From: from, To: to, Mark: m})
			}
		}
		return n.Type().IsBlock()
	})
	for _, step := range steps {
		if err := tr.Step(step); err != nil {
			return err
		}
	}
	return nil
}
