// Package mapping follows positions through changes to a document.
//
// It is arithmetic only. A [Map] describes one step, a [Mapping] a sequence of
// them, and a [Table] holds the bounded set of ranges behind opaque handles.
package mapping

import "slices"

// A Bias says which side a position sticks to when content is inserted at it.
type Bias int

const (
	Before Bias = -1 // stay before the inserted content
	After  Bias = 1  // move past it
)

// A Span says that OldSize tokens at Start became NewSize tokens. Start is a
// position in the document before the step.
type Span struct {
	Start, OldSize, NewSize int
}

// A Map records the spans that one step replaced. The zero Map moves nothing.
type Map struct {
	spans []Span
}

// NewMap returns the map of spans, which must be in order and not overlap.
func NewMap(spans ...Span) Map { return Map{slices.Clone(spans)} }

// Spans returns the spans of m, which the caller must not change.
func (m Map) Spans() []Span { return m.spans }

// Invert returns the map from the document after the step to the one before.
func (m Map) Invert() Map {
	spans, shift := make([]Span, len(m.spans)), 0
	for i, s := range m.spans {
		spans[i] = Span{s.Start + shift, s.NewSize, s.OldSize}
		shift += s.NewSize - s.OldSize
	}
	return Map{spans}
}

// A Result is a mapped position, and what happened around it on the way.
type Result struct {
	Pos           int
	Deleted       bool // the token on the side of the bias was deleted
	DeletedBefore bool // the token before was deleted
	DeletedAfter  bool // the token after was deleted
	DeletedAcross bool // one step deleted both
}

// A Mapper maps positions. [Map] and [*Mapping] implement it.
type Mapper interface {
	Pos(pos int, bias Bias) int
	Result(pos int, bias Bias) Result
}

// Pos returns where pos is after the step.
func (m Map) Pos(pos int, bias Bias) int { return m.Result(pos, bias).Pos }

// Result returns where pos is after the step, and what was deleted around it.
func (m Map) Result(pos int, bias Bias) Result {
	r, _ := m.locate(pos, bias)
	return r
}

// locate also returns the index of the span that swallowed pos, or -1.
func (m Map) locate(pos int, bias Bias) (Result, int) {
	shift := 0
	for i, s := range m.spans {
		end := s.Start + s.OldSize
		if pos < s.Start {
			break
		}
		if pos > end {
			shift += s.NewSize - s.OldSize
			continue
		}
		atStart, atEnd := pos == s.Start, pos == end
		r := Result{
			Pos:           s.Start + shift,
			DeletedBefore: !atStart,
			DeletedAfter:  !atEnd,
			DeletedAcross: !atStart && !atEnd,
			Deleted:       bias < 0 && !atStart || bias >= 0 && !atEnd,
		}
		// An edge of replaced content stays that edge, whatever the bias.
		if atStart != atEnd && atEnd || atStart == atEnd && bias >= 0 {
			r.Pos += s.NewSize
		}
		if r.Deleted {
			return r, i
		}
		return r, -1
	}
	return Result{Pos: pos + shift}, -1
}

// newStart returns where span i starts after the step.
func (m Map) newStart(i int) int {
	pos := m.spans[i].Start
	for _, s := range m.spans[:i] {
		pos += s.NewSize - s.OldSize
	}
	return pos
}
