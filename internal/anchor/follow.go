package anchor

import (
	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/mapping"
)

// A Finder takes ranges from one version of a document to another.
type Finder struct {
	Before, After *Index
}

// NewFinder returns a finder for a change. It indexes both versions, after which
// a range in a line that has not changed costs no pass over either.
func NewFinder(before, after *doc.Node) Finder { return Finder{NewIndex(before), NewIndex(after)} }

// Follow returns where r, which must not be empty, is after the change, and false
// if it is gone.
//
// guess is where a diff of the versions maps r, or empty. It is taken only for a
// range whose text, or the text beside it, was edited, and only if it lies in
// what has become of the range's own lines.
func (f Finder) Follow(r, guess mapping.Range) (mapping.Range, bool) {
	old := f.Before.span(r)
	if now, ok := f.follow(old); ok {
		return f.After.rangeOf(now), true
	}
	return guess, guess.From < guess.To && f.confirms(old, f.After.span(guess))
}

func (f Finder) follow(old span) (span, bool) {
	a := f.Before.describe(old, f.Before.lineFrom(old.from), &Anchor{exact: true})
	own := f.Before.newSearch(a)
	now, err := f.After.newSearch(a).decide(^ruleSet(0), func(r rule) bool { return own.singlesOut(r, old.from) })
	return now, err == nil
}

// confirms reports whether the first or the last line of old is known to be in
// guess, and neither is known to be elsewhere.
func (f Finder) confirms(old, guess span) bool {
	a := f.Before.describe(old, f.Before.lineFrom(old.from), &Anchor{exact: true})
	if f.After.newSearch(a).hasOtherRepeat(guess) {
		return false
	}
	ends := [][2]int{{f.Before.lineFrom(old.from), f.After.lineFrom(guess.from)}}
	if last := f.Before.lineUpTo(old.to); last > ends[0][0] {
		ends = append(ends, [2]int{last, f.After.lineUpTo(guess.to)})
	}
	confirmed := false
	for _, end := range ends {
		l := &f.Before.lines[end[0]]
		now, found := f.follow(span{l.from, l.to})
		if found && !now.overlaps(guess) {
			return false
		}
		confirmed = confirmed || found || f.edited(end[0], end[1])
	}
	return confirmed
}

// edited reports whether line j of the new version is line i of the old one, edited.
func (f Finder) edited(i, j int) bool {
	old, now := &f.Before.lines[i], &f.After.lines[j]
	a := f.Before.describe(span{old.from, old.to}, i, &Anchor{exact: true})
	s, p := f.After.newSearch(a), place{now.from, j}
	switch {
	case !s.sameIdentity(p), f.Before.count(now.digest) > 0:
		return false
	case a.Peers > 1 && !(s.samePrevious(p) && s.sameNext(p)):
		return false
	}
	text := words(f.After.text[now.start:now.end])
	was := words(f.Before.text[old.start:old.end])
	if 3*shared(was, text) < min(len(was), len(text)) { // it was rewritten
		return false
	}
	// A diff keeps the order of lines, so it pairs two that were swapped and edited crosswise.
	const nearby = 16
	for k := max(i-nearby, 0); k < min(i+nearby, len(f.Before.lines)); k++ {
		other := &f.Before.lines[k]
		if k == i || other.context != old.context || f.After.count(other.digest) > 0 {
			continue
		}
		if likeness(words(f.Before.text[other.start:other.end]), text) > likeness(was, text) {
			return false
		}
	}
	return true
}
