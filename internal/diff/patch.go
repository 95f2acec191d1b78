package diff

import (
	"math"
	"slices"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/transform"
)

// Patch adds to tr the steps that turn its document into want, touching as
// little as it safely can. It works from the end, so that positions hold.
func Patch(tr *transform.Transform, want *doc.Node) error {
	have := tr.Doc()
	for name, value := range want.Attrs().All() {
		if !doc.ValueEqual(value, have.Attrs().Get(name)) {
			if err := tr.Step(transform.DocAttrStep{Attr: name, Value: value}); err != nil {
				return err
			}
		}
	}
	if patchContent(tr, 0, have, want) == nil && tr.Doc().Equal(want) {
		return nil
	}
	return splice(tr, 0, tr.Doc().Content().Size(), want.Content())
}

// splice puts f in place of a range of siblings, with no fitting.
func splice(tr *transform.Transform, from, to int, f doc.Fragment) error {
	return tr.Step(transform.ReplaceStep{From: from, To: to, Slice: doc.Slice{Content: f}})
}

// patchContent turns the content of a, which starts at start, into that of b.
func patchContent(tr *transform.Transform, start int, a, b *doc.Node) error {
	if a.Type().InlineContent() {
		return patchInline(tr, start, a.Content(), b.Content())
	}
	done := math.MaxInt // edits from here on are done
	for _, e := range slices.Backward(script(a, b, start, certain)) {
		if e.Pos >= done || patchEdit(tr, e) == nil {
			continue
		}
		// Its parent cannot be valid midway, and so gets all of its content at once.
		inside, err := tr.Doc().Resolve(e.Start)
		if err == nil {
			err = splice(tr, e.Start, inside.End(inside.Depth()), e.NewParent.Content())
		}
		if err != nil {
			return err
		}
		done = e.Start
	}
	return nil
}

func patchEdit(tr *transform.Transform, e Edit) error {
	if e.Paired {
		return patchNode(tr, e.Pos, e.Old.First(), e.New.First())
	}
	return splice(tr, e.Pos, e.Pos+e.Old.Size(), e.New)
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

// patchNode turns a, which is at pos, into b; if need be by replacing it whole.
func patchNode(tr *transform.Transform, pos int, a, b *doc.Node) error {
	if a.Type() != b.Type() && !a.Type().IsLeaf() && tr.SetNodeMarkup(pos, b.Type(), b.Attrs(), b.Marks()) == nil {
		a = tr.Doc().NodeAt(pos) // what it holds keeps its handles
	}
	if a.Type() == b.Type() && patchContent(tr, pos+1, a, b) == nil {
		for name, value := range b.Attrs().All() {
			if !doc.ValueEqual(value, a.Attrs().Get(name)) {
				if err := tr.Step(transform.AttrStep{Pos: pos, Attr: name, Value: value}); err != nil {
					return err
				}
			}
		}
	}
	if now := tr.Doc().NodeAt(pos); !now.Equal(b) {
		return splice(tr, pos, pos+now.Size(), doc.NewFragment(b))
	}
	return nil
}

func patchInline(tr *transform.Transform, start int, a, b doc.Fragment) error {
	hunks, kept := Words(a, b), a.Size()
	for _, h := range hunks {
		kept -= h.A1 - h.A0
	}
	if 3*kept < min(a.Size(), b.Size()) { // rewritten: the words that it shares are not the same words
		hunks = []Hunk{{A1: a.Size(), B1: b.Size()}}
	}
	for _, h := range slices.Backward(hunks) {
		if err := splice(tr, start+h.A0, start+h.A1, b.Cut(h.B0, h.B1)); err != nil {
			return err
		}
	}
	for offset, want := range b.From(0) {
		if err := SetMarks(tr, start+offset, start+offset+want.Size(), want.Marks()); err != nil {
			return err
		}
	}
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
