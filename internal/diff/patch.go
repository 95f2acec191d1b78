package diff

import (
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
	x, y := a.Content(), b.Content()
	if a.Type().InlineContent() {
		return patchInline(tr, start, x, y)
	}
	i, j := x.Len(), y.Len() // the children from these on are done
	between := func(fromA, fromB int) error {
		if fromA == i && fromB == j {
			return nil
		}
		return splice(tr, start+x.Offset(fromA), start+x.Offset(i), y.Range(fromB, j))
	}
	for _, p := range slices.Backward(certain(Blocks(x, y), x, y)) {
		if err := between(p.A+1, p.B+1); err != nil {
			return err
		}
		if err := patchNode(tr, start+x.Offset(p.A), x.At(p.A), y.At(p.B)); err != nil {
			return err
		}
		i, j = p.A, p.B
	}
	return between(0, 0)
}

// certain returns the pairs that have both sides, less those in a run of equal
// blocks that gained or lost one: nothing tells which of those is which.
func certain(pairs []Pair, x, y doc.Fragment) []Pair {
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
	var kept []Pair
	for k, p := range pairs {
		if !doubted[k] {
			kept = append(kept, p)
		}
	}
	return kept
}

// patchNode turns a, which is at pos, into b; if need be by replacing it whole.
func patchNode(tr *transform.Transform, pos int, a, b *doc.Node) error {
	if a.Equal(b) {
		return nil
	}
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
	return applyAll(tr, steps)
}

func applyAll(tr *transform.Transform, steps []transform.Step) error {
	for _, step := range steps {
		if err := tr.Step(step); err != nil {
			return err
		}
	}
	return nil
}
