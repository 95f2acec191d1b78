package anchor

import (
	"slices"
	"strings"

	"github.com/stet-engine/stet/mapping"
)

// Rewritten returns what is left of r, if anything, after a change that replaced
// old, a range around r, with now. Like [Index.Trace], it is for threads. In order:
//
//  1. r's text, if old and now each have it once.
//  2. All of now, if r was all of old, and they share a word.
//  3. The words of r that now still has, if those are at least half.
func (f Finder) Rewritten(r, old, now mapping.Range) (mapping.Range, bool) {
	s, ok := f.rewritten(f.Before.span(r), f.Before.span(old), f.After.span(now))
	if !ok {
		return r, false
	}
	was, is := f.Before.lines[f.Before.lineFrom(f.Before.offset(r.From))], f.After.lines[f.After.lineFrom(s.from)]
	return f.After.rangeOf(s), !is.inOtherRow(was.name.stored())
}

func (f Finder) rewritten(s, old, now span) (span, bool) {
	before, after, quote := f.Before.slice(old), f.After.slice(now), f.Before.slice(s)
	hadTwins := len(f.Before.within(old, quote, f.Before.joined(s))) > 1
	found := f.After.within(now, quote, f.Before.joined(s))
	switch {
	case len(found) == 1 && !hadTwins:
		return found[0], true
	case s == old:
		return now, shared(words(quote), words(after)) > 0
	case (hadTwins || len(found) > 1) && (severalLines(before) || severalLines(after)):
		return s, false // only identity could tell which it is
	}
	was, is := words(before), words(after)
	var kept []word
	for i, j := range align(was, is) {
		if s.from <= old.from+was[i].at && old.from+was[i].end() <= s.to {
			kept = append(kept, is[j])
		}
	}
	if len(kept) == 0 || 2*len(kept) < len(words(quote)) {
		return s, false
	}
	return span{now.from + kept[0].at, now.from + kept[len(kept)-1].end()}, true
}

func severalLines(flat string) bool { return strings.ContainsAny(strings.Trim(flat, tokens), tokens) }

// within returns the occurrences of quote in s at whose edges words run on as given.
func (x *Index) within(s span, quote string, joined edges) []span {
	var found []span
	for _, at := range indexAll(x.slice(s), quote) {
		if o := (span{s.from + at, s.from + at + len(quote)}); x.joined(o) == joined {
			found = append(found, o)
		}
	}
	return found
}

// SameIdentity reports whether now, a range after the change, starts in a line that
// is new, and has the identity of the line that old started in. It must not
// be a twin of old from that same line.
func (f Finder) SameIdentity(old, now mapping.Range) bool {
	s := f.Before.span(old)
	a := f.Before.describe(s, f.Before.lineFrom(s.from), &Anchor{exact: true})
	search, found := f.After.newSearch(a), f.After.span(now)
	if search.hasOtherRepeat(found) {
		return false
	}
	j := f.After.lineFrom(found.from)
	return search.sameIdentity(place{line: j}) && f.Before.count(f.After.lines[j].digest) == 0
}

// ShareWord reports whether old, a range before the change, has a word in common
// with now, a range after it.
func (f Finder) ShareWord(old, now mapping.Range) bool {
	return shared(words(f.Before.Text(old)), words(f.After.Text(now))) > 0
}

// SameCell reports whether old and now start in equal lines, under the same heading
// and column, in rows of the same name. The rows' other cells may differ. A number
// is no name, since rows are numbered anew when they are sorted.
func (f Finder) SameCell(old, now mapping.Range) bool {
	was := f.Before.lines[f.Before.lineFrom(f.Before.offset(old.From))]
	is := f.After.lines[f.After.lineFrom(f.After.offset(now.From))]
	if was.name == 0 || !was.row.worded[slices.Index(was.row.columns, was.name)] {
		return false
	}
	sameLabels := was.owner.equal(is.owner) && was.heading.equal(is.heading)
	return was.digest == is.digest && was.name == is.name && sameLabels
}
