// Package trace records what the steps of a change did to positions, which is what
// handles, cursors and the savers follow.
//
// A step's map says less than they need. It is empty for a step that only changes
// marks, and it tells a move as an unrelated insertion and deletion. An [Effect] adds
// the rest.
package trace

import (
	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/mapping"
	"github.com/stet-engine/stet/transform"
)

// A Trace is the effects of consecutive steps.
type Trace []Effect

// An Effect is what one step did.
type Effect struct {
	mapping.Map
	// Before and After hold all that it touched, in the documents before and after it.
	Before, After mapping.Range
	// Reshapes is set if it only changed the blocks around content, as a command that
	// makes a list does. A range that loses an end to such a step lives on.
	Reshapes bool
	// Refined is set if Map is finer than the step's own. See [Transform.Refine].
	Refined bool
	// Moved is where the content that it inserted was taken from, if it was.
	Moved mapping.Range
}

func effectOf(step transform.Step) Effect {
	e := Effect{Map: step.StepMap(), Before: restyled(step)}
	grown := 0
	for i, span := range e.Spans() {
		if i == 0 {
			e.Before.From = span.Start
		}
		e.Before.To = span.Start + span.OldSize
		grown += span.NewSize - span.OldSize
	}
	e.After = mapping.Range{From: e.Before.From, To: e.Before.To + grown}
	return e
}

// restyled returns the range in which step changes marks or attributes.
func restyled(step transform.Step) mapping.Range {
	switch s := step.(type) {
	case transform.AddMarkStep:
		return mapping.Range{From: s.From, To: s.To}
	case transform.RemoveMarkStep:
		return mapping.Range{From: s.From, To: s.To}
	case transform.AddNodeMarkStep:
		return mapping.Range{From: s.Pos, To: s.Pos + 1}
	case transform.RemoveNodeMarkStep:
		return mapping.Range{From: s.Pos, To: s.Pos + 1}
	case transform.AttrStep:
		return mapping.Range{From: s.Pos, To: s.Pos + 1}
	case transform.MarkSetStep:
		var all mapping.Range
		for i, part := range s.Steps {
			r := restyled(part)
			if i > 0 {
				r = mapping.Range{From: min(r.From, all.From), To: max(r.To, all.To)}
			}
			all = r
		}
		return all
	}
	return mapping.Range{}
}

// Overlap reports whether a and b share a token, or one is empty and inside the other.
func Overlap(a, b mapping.Range) bool { return a.From < b.To && b.From < a.To }

// Within reports whether inner lies in outer.
func Within(inner, outer mapping.Range) bool {
	return outer.From <= inner.From && inner.To <= outer.To
}

func shifted(r mapping.Range, by int) mapping.Range {
	return mapping.Range{From: r.From + by, To: r.To + by}
}

// Follow returns where r is after t, whether it is still there, and whether its
// content may have changed.
func (t Trace) Follow(r mapping.Range) (_ mapping.Range, alive, touched bool) {
	for i := range t {
		e := &t[i]
		switch {
		case Within(r, e.Moved):
			r = shifted(r, e.After.From-e.Moved.From)
		case r.To < e.Before.From:
		case r.From > e.Before.To:
			r = shifted(r, e.After.To-e.Before.To)
		default:
			touched = touched || Overlap(r, e.Before)
			r, alive = r.Follow(e.Map)
			if !alive && !(e.Reshapes && r.From < r.To) {
				return r, false, true
			}
		}
	}
	return r, true, touched
}

// Extent returns a range of after, the document that t leads to, that holds all
// that t touched.
func (t Trace) Extent(after *doc.Node) mapping.Range {
	size := after.Content().Size()
	head, tail := size, size // the tokens at each end that no step touched
	sizeAfter := size        // of the document after step i
	for i := len(t) - 1; i >= 0; i-- {
		head = min(head, t[i].After.From)
		tail = min(tail, sizeAfter-t[i].After.To)
		sizeAfter -= t[i].After.To - t[i].Before.To
	}
	return mapping.Range{From: head, To: max(size-tail, head)}
}

// Maps returns the map of each step.
func (t Trace) Maps() []mapping.Map {
	maps := make([]mapping.Map, len(t))
	for i := range t {
		maps[i] = t[i].Map
	}
	return maps
}
