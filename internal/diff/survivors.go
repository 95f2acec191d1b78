package diff

import (
	"iter"
	"math"
	"sort"

	"github.com/stet-engine/stet/mapping"
)

// Survivors are the tokens that a series of steps left in place, as runs in order.
// They tell at once what following each step in turn would.
//
// If "one two three" becomes "one 2 three", by one step or by many, the survivors
// are 4 tokens from 0 to 0, and all that follow from 7 to 5.
type Survivors []Run

// A Run says that Len tokens at A before the steps are at B after them.
type Run struct {
	A, B, Len int
}

// endless is where the last run ends, since maps do not tell a document's size.
const endless = math.MaxInt / 4

// Compose returns the survivors of steps.
func Compose(steps ...mapping.Map) Survivors {
	if len(steps) > 1 {
		half := len(steps) / 2
		return Compose(steps[:half]...).Then(Compose(steps[half:]...))
	}
	var runs Survivors
	a, b := 0, 0
	for _, step := range steps {
		for _, span := range step.Spans() {
			runs = runs.with(Run{a, b, span.Start - a})
			b += span.Start - a + span.NewSize
			a = span.Start + span.OldSize
		}
	}
	return runs.with(Run{a, b, endless - a})
}

// with appends r, unless it is empty.
func (s Survivors) with(r Run) Survivors {
	if r.Len <= 0 {
		return s
	}
	if len(s) > 0 {
		last := &s[len(s)-1]
		if last.A+last.Len == r.A && last.B+last.Len == r.B {
			last.Len += r.Len
			return s
		}
	}
	return append(s, r)
}

// Then returns the tokens that survive both s and the later steps of t.
func (s Survivors) Then(t Survivors) Survivors {
	both := make(Survivors, 0, len(s)+len(t)-1)
	for len(s) > 0 && len(t) > 0 {
		x, y := s[0], t[0]
		from, to := max(x.B, y.A), min(x.B+x.Len, y.A+y.Len)
		both = both.with(Run{x.A + from - x.B, y.B + from - y.A, to - from})
		if to == x.B+x.Len {
			s = s[1:]
		} else {
			t = t[1:]
		}
	}
	return both
}

// Map returns the steps as a single one.
func (s Survivors) Map() mapping.Map {
	spans := make([]mapping.Span, 0, len(s))
	a, b := 0, 0
	for _, r := range s {
		if r.A > a || r.B > b {
			spans = append(spans, mapping.Span{Start: a, OldSize: r.A - a, NewSize: r.B - b})
		}
		a, b = r.A+r.Len, r.B+r.Len
	}
	return mapping.NewMap(spans...)
}

// Intact returns where r is after the steps, if all of it survived in one piece.
func (s Survivors) Intact(r mapping.Range) (mapping.Range, bool) {
	i := sort.Search(len(s), func(i int) bool { return s[i].A+s[i].Len >= r.To })
	if i == len(s) || s[i].A > r.From {
		return r, false
	}
	shift := s[i].B - s[i].A
	return mapping.Range{From: r.From + shift, To: r.To + shift}, true
}

// into yields the parts of s that lie from from up to to after the steps.
func (s Survivors) into(from, to int) iter.Seq[Run] {
	return func(yield func(Run) bool) {
		i := sort.Search(len(s), func(i int) bool { return s[i].B+s[i].Len > from })
		for _, r := range s[i:] {
			start, end := max(r.B, from), min(r.B+r.Len, to)
			if start >= end || !yield(Run{r.A + start - r.B, start, end - start}) {
				return
			}
		}
	}
}

// edges returns, in order, the positions before the steps at which new content may
// start. A replacement may turn out to add only at its end, so it has two.
func (s Survivors) edges() []int {
	var edges []int
	for _, span := range s.Map().Spans() {
		edges = append(edges, span.Start)
		if span.NewSize > 0 {
			edges = append(edges, span.Start+span.OldSize)
		}
	}
	return edges
}
