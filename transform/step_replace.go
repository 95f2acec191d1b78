package transform

import (
	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/mapping"
)

// A ReplaceStep puts Slice in place of the range from From to To. The slice must
// fit as it is; see [doc.Node.Replace].
//
// With Structure set, the step fails if the range holds anything but the ends of
// nodes followed by the starts of nodes. That keeps a join from deleting content
// after it has been mapped.
type ReplaceStep struct {
	From, To  int
	Slice     doc.Slice
	Structure bool
}

// Apply implements [Step].
func (s ReplaceStep) Apply(d *doc.Node) (*doc.Node, error) {
	if s.Structure {
		if err := checkBare(d, s.From, s.To); err != nil {
			return nil, err
		}
	}
	return d.Replace(s.From, s.To, s.Slice)
}

// Invert implements [Step].
func (s ReplaceStep) Invert(before *doc.Node) (Step, error) {
	old, err := before.Slice(s.From, s.To)
	if err != nil {
		return nil, err
	}
	return ReplaceStep{From: s.From, To: s.From + s.Slice.Size(), Slice: old}, nil
}

// Map implements [Step].
func (s ReplaceStep) Map(m mapping.Mapper) (Step, bool) {
	from, to := m.Result(s.From, mapping.After), m.Result(s.To, mapping.Before)
	if from.DeletedAcross && to.DeletedAcross {
		return nil, false
	}
	s.From, s.To = from.Pos, max(from.Pos, to.Pos)
	return s, true
}

// Merge implements [Step]. Steps merge when one takes up where the other ends,
// as in typing or deleting backwards, and their slices are closed where they meet.
func (s ReplaceStep) Merge(next Step) (Step, bool) {
	n, ok := next.(ReplaceStep)
	if !ok || s.Structure || n.Structure {
		return nil, false
	}
	if n.From == s.From+s.Slice.Size() {
		if both, ok := concat(s.Slice, n.Slice); ok {
			return ReplaceStep{From: s.From, To: s.To + n.To - n.From, Slice: both}, true
		}
	}
	if n.To == s.From {
		if both, ok := concat(n.Slice, s.Slice); ok {
			return ReplaceStep{From: n.From, To: s.To, Slice: both}, true
		}
	}
	return nil, false
}

func concat(a, b doc.Slice) (doc.Slice, bool) {
	switch {
	case a.OpenEnd != 0 || b.OpenStart != 0:
		return doc.Slice{}, false
	case a.Size()+b.Size() == 0:
		return doc.Slice{}, true
	}
	return doc.Slice{Content: a.Content.Append(b.Content), OpenStart: a.OpenStart, OpenEnd: b.OpenEnd}, true
}

// StepMap implements [Step].
func (s ReplaceStep) StepMap() mapping.Map {
	return mapping.NewMap(mapping.Span{Start: s.From, OldSize: s.To - s.From, NewSize: s.Slice.Size()})
}

// A ReplaceAroundStep puts Slice in place of the range from From to To, but keeps
// the siblings from GapFrom to GapTo, which go into the slice at offset Insert.
// Positions in the gap survive. Structure is as in [ReplaceStep], for the parts
// on either side of the gap.
type ReplaceAroundStep struct {
	From, To, GapFrom, GapTo int
	Slice                    doc.Slice
	Insert                   int
	Structure                bool
}

// check tests what can be known of s without a document.
func (s ReplaceAroundStep) check() error {
	if s.From > s.GapFrom || s.GapFrom > s.GapTo || s.GapTo > s.To {
		return badPosition("the gap from %d to %d is not within %d to %d", s.GapFrom, s.GapTo, s.From, s.To)
	}
	return s.Slice.Check()
}

// Apply implements [Step].
func (s ReplaceAroundStep) Apply(d *doc.Node) (*doc.Node, error) {
	if err := s.check(); err != nil {
		return nil, err
	}
	if s.Structure {
		if err := checkBare(d, s.From, s.GapFrom); err != nil {
			return nil, err
		}
		if err := checkBare(d, s.GapTo, s.To); err != nil {
			return nil, err
		}
	}
	gap, err := d.Slice(s.GapFrom, s.GapTo)
	if err != nil {
		return nil, err
	}
	if gap.OpenStart > 0 || gap.OpenEnd > 0 {
		return nil, badPosition("the gap from %d to %d is not in one parent", s.GapFrom, s.GapTo)
	}
	filled, err := s.Slice.ReplaceFlat(s.Insert, s.Insert, gap.Content)
	if err != nil {
		return nil, err
	}
	return d.Replace(s.From, s.To, filled)
}

// Invert implements [Step].
func (s ReplaceAroundStep) Invert(before *doc.Node) (Step, error) {
	if err := s.check(); err != nil {
		return nil, err
	}
	old, err := before.Slice(s.From, s.To)
	if err != nil {
		return nil, err
	}
	if old, err = old.ReplaceFlat(s.GapFrom-s.From, s.GapTo-s.From, doc.Fragment{}); err != nil {
		return nil, err
	}
	gap, size := s.GapTo-s.GapFrom, s.Slice.Size()
	// An inverse that has content to take out again cannot be a structure step.
	content, open := s.Slice.Content, s.Slice.OpenStart
	structure := s.Structure && bare(content, open, open+s.Insert) && bare(content, open+s.Insert, open+size)
	return ReplaceAroundStep{
		From: s.From, To: s.From + size + gap,
		GapFrom: s.From + s.Insert, GapTo: s.From + s.Insert + gap,
		Slice: old, Insert: s.GapFrom - s.From, Structure: structure,
	}, nil
}

// Map implements [Step].
func (s ReplaceAroundStep) Map(m mapping.Mapper) (Step, bool) {
	from, to := m.Result(s.From, mapping.After), m.Result(s.To, mapping.Before)
	out := s
	out.From, out.GapFrom, out.GapTo, out.To = from.Pos, from.Pos, to.Pos, to.Pos
	if s.GapFrom != s.From {
		out.GapFrom = m.Pos(s.GapFrom, mapping.Before)
	}
	if s.GapTo != s.To {
		out.GapTo = m.Pos(s.GapTo, mapping.After)
	}
	if from.DeletedAcross && to.DeletedAcross || out.check() != nil {
		return nil, false
	}
	return out, true
}

// Merge implements [Step]. It reports false.
func (ReplaceAroundStep) Merge(Step) (Step, bool) { return nil, false }

// StepMap implements [Step].
func (s ReplaceAroundStep) StepMap() mapping.Map {
	return mapping.NewMap(
		mapping.Span{Start: s.From, OldSize: s.GapFrom - s.From, NewSize: s.Insert},
		mapping.Span{Start: s.GapTo, OldSize: s.To - s.GapTo, NewSize: s.Slice.Size() - s.Insert},
	)
}

func checkBare(d *doc.Node, from, to int) error {
	if !bare(d.Content(), from, to) {
		return invalid("a structure step would remove the content between %d and %d", from, to)
	}
	return nil
}

// bare reports whether the range of f holds no text, no leaf and no whole node.
func bare(f doc.Fragment, from, to int) bool {
	if from >= to {
		return true
	}
	for start, n := range f.From(from) {
		switch {
		case start >= to:
			return true
		case n.Type().IsLeaf(), start >= from && start+n.Size() <= to,
			!bare(n.Content(), max(from-start-1, 0), to-start-1):
			return false
		}
	}
	return true
}
