package review

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/stet-engine/stet/internal/diff"
	"github.com/stet-engine/stet/mapping"
)

// trace is like find, but also follows a quote that was edited while nobody
// watched. That suits a thread, and never a change, which must not outlive its text.
//
// It lays the recorded passage over the place where most of it still is, word by
// word. As when an edit is seen, some word of the quote must be left.
func (f *flat) trace(a *anchor) (mapping.Range, bool) {
	r, why := f.find(a)
	if why != changed || a.Lost || a.Twins > 1 {
		return r, why == ""
	}
	passage := a.Before + a.Quote + a.After
	start, ok := f.near(passage)
	if !ok {
		return r, false
	}
	slack := farContext + len(a.Quote)/4
	lo, hi := f.runeStart(start-slack), f.runeStart(start+len(passage)+slack)
	hunks := textHunks(passage, f.text[lo:hi])
	from, to := len(a.Before), len(a.Before)+len(a.Quote)

	// What is left must be most of its own block, or it is some other text like it.
	left, right := a.nearText()
	if 2*lost(hunks, from-left, to+right) > left+len(a.Quote)+right || 3*lost(hunks, 0, len(passage)) > 2*len(passage) {
		return r, false
	}
	from, to = lo+through(hunks, from, mapping.After), lo+through(hunks, to, mapping.Before)
	if from >= to {
		return r, false
	}
	text := f.text[from:to]
	if end := strings.Index(text, closes); end >= 0 && strings.Count(a.Quote, closes) == 1 && strings.HasSuffix(a.Quote, closes) {
		text = text[:end+1] // one block's end looks like the next one's
	}
	from += len(text) - len(strings.TrimLeft(text, " "))
	text = strings.Trim(text, " ")
	if !shareWord(a.Quote, text) || shape(text) != shape(a.Quote) || a.Rival > 0 && text == a.Quote {
		return r, false
	}
	return between(f.position(from), f.position(from+len(text))), true
}

// A textShape is how a part of a flat text lies among nodes.
type textShape struct {
	inline, blocks bool
	depth          int // of its end, below its start
}

func shape(text string) textShape {
	return textShape{!strings.ContainsAny(text, opens+closes), strings.HasPrefix(text, opens) && strings.HasSuffix(text, closes),
		strings.Count(text, opens) - strings.Count(text, closes)}
}

// near returns about where passage starts, by those pieces of it that occur once.
func (f *flat) near(passage string) (int, bool) {
	const most = 48 // pieces, each of which costs a pass over the text
	size := min(enough/2, (len(passage)+3)/4)
	var starts []int
	for i := 0; i+size <= len(passage); i += max(len(passage)/most, 1) {
		piece := passage[i : i+size]
		if at := strings.Index(f.text, piece); at >= 0 && !strings.Contains(f.text[at+1:], piece) {
			starts = append(starts, at-i)
		}
	}
	if starts == nil {
		return 0, false
	}
	slices.Sort(starts)
	return starts[len(starts)/2], true
}

// runeStart returns the first offset, from the given one on, at which the text can be cut.
func (f *flat) runeStart(offset int) int {
	offset = min(max(offset, 0), len(f.text))
	for offset < len(f.text) && !utf8.RuneStart(f.text[offset]) {
		offset++
	}
	return offset
}

// textHunks returns the offsets at which two texts differ in their words.
func textHunks(a, b string) []diff.Hunk {
	starts := func(words []string) []int {
		at := []int{0}
		for i, word := range words {
			at = append(at, at[i]+len(word))
		}
		return at
	}
	x, y := split(a), split(b)
	return placed(diff.Keys(x, y), starts(x), starts(y))
}

// lost returns how much of a range hunks replace.
func lost(hunks []diff.Hunk, from, to int) (n int) {
	for _, h := range hunks {
		n += max(min(h.A1, to)-max(h.A0, from), 0)
	}
	return n
}

// through returns where an edge of a range is after hunks. What they put beside the
// range, or across its edge, stays outside.
func through(hunks []diff.Hunk, edge int, inward mapping.Bias) int {
	shift := 0
	for _, h := range hunks {
		switch {
		case edge < h.A0, edge == h.A0 && (h.A0 < h.A1 || inward == mapping.Before):
			return edge + shift
		case edge < h.A1 && inward == mapping.Before:
			return h.B0
		case edge < h.A1:
			return h.B1
		}
		shift = h.B1 - h.A1
	}
	return edge + shift
}
