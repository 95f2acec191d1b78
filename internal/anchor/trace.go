package anchor

import (
	"reflect"
	"strings"

	"github.com/stet-engine/stet/internal/diff"
	"github.com/stet-engine/stet/mapping"
)

// This file follows text that has itself been edited. That suits a comment thread,
// and never a proposed change, which must not outlive its text.
//
// A thread is on "30 working days" in "Pay within 30 working days of receipt.",
// and the file now says "30 business days". The quote is not there, but the anchor
// has digests of the text on each side of it. So each passage that starts or ends
// beside such text is scored by the words that it shares with the quote. The best
// one wins, unless another passage scored as well when the anchor was made: it
// might be that one.

// Scores are percentages of shared words, plus bothSides.
const (
	most      = 51
	bothSides = 100 // for a passage that has the recorded text on both sides
)

// Traceable is like [Index.Describe], but the anchor also serves [Index.Trace].
// If old, which may be nil, describes r as it is, Traceable returns that.
func (x *Index) Traceable(r mapping.Range, old *Anchor) *Anchor {
	s := x.span(r)
	first, last := x.lineFrom(s.from), x.lineUpTo(s.to)
	a := x.record(s, first)
	if last > first {
		if old == nil {
			old = &Anchor{}
		}
		a.Head = x.Traceable(x.rangeOf(span{s.from, x.lines[first].to}), old.Head)
		a.Tail = x.Traceable(x.rangeOf(span{x.lines[last].from, s.to}), old.Tail)
	}
	if old != nil {
		a.Rival = old.Rival
		if reflect.DeepEqual(a, old) {
			return old
		}
	}
	a.Rival = 0
	for _, p := range x.passages(a) {
		if !p.overlaps(s) {
			a.Rival = max(a.Rival, p.score)
		}
	}
	return a
}

// Trace is like [Index.Find], but also follows a quote that was edited, as long
// as some word of it is left.
func (x *Index) Trace(a *Anchor) (mapping.Range, bool) {
	s, ok := x.trace(a)
	return x.rangeOf(s), ok
}

func (x *Index) trace(a *Anchor) (span, bool) {
	if s, err := x.find(a); err == nil || a.Lost {
		return s, err == nil
	}
	if a.Head != nil && a.Tail != nil {
		head, hasHead := x.trace(a.Head)
		tail, hasTail := x.trace(a.Tail)
		s := span{head.from, tail.to}
		return s, hasHead && hasTail && head.to <= tail.from && depth(x.slice(s)) == depth(a.Quote)
	}
	best, alone := passage{score: a.Rival}, false
	for _, p := range x.passages(a) {
		if p.score > best.score {
			best, alone = p, true
		} else if p.score == best.score && p.span != best.span {
			alone = false
		}
	}
	return best.span, alone && !x.newSearch(a).hasOtherRepeat(best.span)
}

// depth returns how many more nodes start in a flat text than end there.
func depth(flat string) int { return strings.Count(flat, opens) - strings.Count(flat, closes) }

// A passage is text that an anchor's quote may have become.
type passage struct {
	span
	score int
}

// passages returns the passages for a, in the lines that have its identity.
func (x *Index) passages(a *Anchor) []passage {
	if a.Head != nil {
		return nil
	}
	// The quote of a whole block has the tokens of that block, and of any around it.
	lead := a.Quote[:len(a.Quote)-len(strings.TrimLeft(a.Quote, tokens))]
	trail := a.Quote[len(strings.TrimRight(a.Quote, tokens)):]
	s, quote := x.newSearch(a), words(a.Quote)
	var found []passage
	for i, l := range x.lines {
		if a.Size > 0 && !s.sameIdentity(place{l.from, i}) {
			continue
		}
		for _, p := range s.passagesIn(span{l.start, l.end}, quote) {
			if strings.HasSuffix(x.text[:p.from], lead) && strings.HasPrefix(x.text[p.to:], trail) {
				p.from, p.to = p.from-len(lead), p.to+len(trail)
				found = append(found, p)
			}
		}
	}
	return found
}

// passagesIn returns the passages in the text of one line.
func (s *search) passagesIn(l span, quote []word) []passage {
	a, text := s.a, s.x.slice(l)
	var starts, ends []int
	for at := range text + " " {
		if a.Joined == 0 && diff.Joined(text[:at], text[at:]) {
			continue
		}
		if a.Left == digestText(text[max(at-wide, 0):at]).stored() {
			starts = append(starts, at)
		}
		if a.Right == digestText(text[at:min(at+wide, len(text))]).stored() {
			ends = append(ends, at)
		}
	}
	var found []passage
	add := func(from, to, bonus, least int) {
		if score := likeness(quote, words(text[from:to])); score >= least {
			found = append(found, passage{span{l.from + from, l.from + to}, score + bonus})
		}
	}
	if len(starts) == 1 && len(ends) == 1 && starts[0] < ends[0] {
		least := 1
		if ends[0]-starts[0] == len(text) { // every line has a start and an end
			least = most
		}
		add(starts[0], ends[0], bothSides, least)
		return found
	}
	reach := 2 * len(a.Quote)
	for _, from := range starts {
		if kept := common(quote, words(text[from:min(from+reach, len(text))])); len(kept) > 1 {
			add(from, from+kept[len(kept)-1].end(), 0, most)
		}
	}
	for _, to := range ends {
		from := max(to-reach, 0)
		if kept := common(quote, words(text[from:to])); len(kept) > 1 {
			add(from+kept[0].at, to, 0, most)
		}
	}
	return found
}
