package anchor

import (
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/stet-engine/stet/mapping"
)

// Why a place is gone.
var (
	ErrChanged   = errors.New("its text has changed")
	ErrAmbiguous = errors.New("its text can no longer be told from other text like it")
)

// A ruleSet has a bit for each rule. Records hold these bits.
type ruleSet uint

const (
	byIdentity  ruleSet = 1 << iota // the same line, with the same identity
	byNeighbors                     // and between the same two lines
	byPrevious                      // and after the same line, with as many peers before and after it
	byOrder                         // and nothing has changed among its peers

	byLeftHere   // the quote after the same text, with the same identity
	byRightHere  // before the same text
	byAroundHere // with a little of the same text on both sides
	byQuoteHere  // a long quote

	byLine // the same line, anywhere

	byLeft // like the four above, anywhere
	byRight
	byAround
	byQuote
	bySides // with all of the same text on both sides

	whole = byIdentity | byNeighbors | byPrevious | byOrder | byLine | bySides // these take no partial match
)

// A rule returns the places that fit an anchor in one way.
type rule struct {
	bit ruleSet
	// Of the rules that give an answer, those of the lowest rank decide, and they
	// must agree. So identity comes before text, and a whole line before a part.
	rank int
	fits func(*search) []place
}

// rules is in order of rank. It is never changed.
var rules = [...]rule{
	{byIdentity, 1, func(s *search) []place { return s.peers() }},
	{byNeighbors, 1, (*search).betweenNeighbors},
	{byPrevious, 1, (*search).afterPrevious},
	{byOrder, 1, (*search).inOrder},

	{byLeftHere, 2, func(s *search) []place { return keep(s.here(), s.sameLeft) }},
	{byRightHere, 2, func(s *search) []place { return keep(s.here(), s.sameRight) }},
	{byAroundHere, 2, func(s *search) []place { return keep(s.here(), s.sameAround) }},
	{byQuoteHere, 2, func(s *search) []place { return s.here() }},

	{byLine, anywhere, (*search).onlyCopy},

	{byLeft, 4, func(s *search) []place { return keep(s.occurrences(), s.sameLeft) }},
	{byRight, 4, func(s *search) []place { return keep(s.occurrences(), s.sameRight) }},
	{byAround, 4, func(s *search) []place { return keep(s.occurrences(), s.sameAround) }},
	{byQuote, 4, func(s *search) []place { return s.occurrences() }},
	{bySides, 4, func(s *search) []place { return keep(keep(s.occurrences(), s.sameLeft), s.sameRight) }},
}

// anywhere is the first rank whose rules do not ask for the same identity.
const anywhere = 3

// Find returns the range that a describes, or [ErrChanged] or [ErrAmbiguous].
func (x *Index) Find(a *Anchor) (mapping.Range, error) {
	s, err := x.find(a)
	return x.rangeOf(s), err
}

func (x *Index) find(a *Anchor) (span, error) {
	usable := a.Rules
	if a.Lost {
		usable &= whole
	}
	return x.newSearch(a).decide(usable, func(rule) bool { return true })
}

// A search looks for one anchor in one document. It makes each list of places
// when a rule first asks for it.
type search struct {
	x *Index
	a *Anchor

	copies      func() []place // the quote in lines like the anchor's
	peers       func() []place // those of them that have its identity
	occurrences func() []place // the quote in any line
	here        func() []place // those of them that have its identity
}

func (x *Index) newSearch(a *Anchor) *search {
	s := &search{x: x, a: a}
	alike, near := x.byDigest[a.Line.stored()], x.byContext[x.contextKey(a.Top, a.Context)]
	s.copies = sync.OnceValue(func() []place { return s.copiesIn(alike) })
	s.peers = sync.OnceValue(func() []place {
		if len(near) < len(alike) { // each list has all the peers
			return keep(s.copiesIn(near), s.sameIdentity)
		}
		return keep(s.copies(), s.sameIdentity)
	})
	s.occurrences = sync.OnceValue(func() []place { return s.occurrencesIn(0, len(x.lines)-1) })
	s.here = sync.OnceValue(func() (found []place) {
		for _, i := range near {
			if s.sameIdentity(place{line: i}) {
				found = append(found, s.occurrencesIn(i, i)...)
			}
		}
		return found
	})
	return s
}

// decide applies the usable rules. held tells whether one of them picked out the
// place before the change.
func (s *search) decide(usable ruleSet, held func(rule) bool) (span, error) {
	var answer *place
	rank := 0
	for _, r := range rules {
		if answer != nil && r.rank > rank {
			break
		}
		if usable&r.bit == 0 {
			continue
		}
		found := r.fits(s)
		if len(found) != 1 || !s.plausible(r, found[0]) || !held(r) {
			continue
		}
		if answer != nil && answer.at != found[0].at {
			return span{}, ErrAmbiguous
		}
		answer, rank = &found[0], r.rank
	}
	switch {
	case answer != nil:
		return s.spanAt(*answer), nil
	case len(s.copies()) > 0:
		return span{}, ErrAmbiguous
	}
	return span{}, ErrChanged
}

// singlesOut reports whether r picks out the anchor's own place, which is at the
// offset at, and goes by enough text that no other is likely to fit by chance.
func (s *search) singlesOut(r rule, at int) bool {
	x, a := s.x, s.a
	i := x.lineFrom(at - a.Offset)
	needed := min(wide, (x.lines[i].end-x.lines[i].start+1)/2)
	telling := true
	switch r.bit {
	case byNeighbors:
		telling = x.count(x.lineDigest(i-1)) < 2 && x.count(x.lineDigest(i+1)) < 2
	case byLeft, byLeftHere:
		telling = len(x.left(at, wide))+len(a.Quote) >= needed
	case byRight, byRightHere:
		telling = len(a.Quote)+len(x.right(at+len(a.Quote), wide)) >= needed
	case byQuote, byQuoteHere:
		telling = len(a.Quote) >= wide
	}
	partial := r.rank > 1 && r.bit != byLine
	if !telling || partial && !hasWord(x.text[x.lines[i].from:max(x.lines[i].to, at+len(a.Quote))]) {
		return false
	}
	found := r.fits(s)
	return len(found) == 1 && found[0].at == at
}

// plausible reports whether p, which r has found, may be the anchor's place.
//
// Text that is unique may move anywhere, with two exceptions. When Bob's row goes
// and Carol's comes, her "unpaid" is not his. And a short value that leaves a
// heading which is still there, or any column or item, has more likely been
// overwritten than moved.
func (s *search) plausible(r rule, p place) bool {
	a, l := s.a, &s.x.lines[p.line]
	switch {
	case a.Above != 0 && a.Above != s.x.sectionBefore(p.line).stored():
		return false
	case s.mayBeOtherRepeat(p) && !(s.sameLeft(p) && s.sameRight(p)):
		return false
	case r.rank < anywhere:
		return true
	case l.inOtherRow(a.Row):
		return false
	case a.Home == 0 || l.under(a.Home):
		return true
	}
	return l.row == nil && !s.x.labels[a.Home]
}

func (s *search) spanAt(p place) span { return span{p.at, p.at + len(s.a.Quote)} }

func keep(places []place, fits func(place) bool) []place {
	var kept []place
	for _, p := range places {
		if fits(p) {
			kept = append(kept, p)
		}
	}
	return kept
}

// copiesIn returns the quote's place in those of lines that are like the anchor's.
func (s *search) copiesIn(lines []int) []place {
	x, a := s.x, s.a
	var found []place
	for _, i := range lines {
		l := &x.lines[i]
		at := l.from + a.Offset
		if a.cut(l.digest) != a.Line || l.to-l.from != a.Size || at < 0 || at > len(x.text) {
			continue
		}
		if strings.HasPrefix(x.text[at:], a.Quote) {
			found = append(found, place{at, i})
		}
	}
	return found
}

// occurrencesIn returns the occurrences of the quote that start in the lines from
// first to last, or in the tokens just before them.
func (s *search) occurrencesIn(first, last int) []place {
	x, from := s.x, 0
	if first > 0 {
		from = x.lines[first-1].to
	}
	to := min(x.lines[last].to+len(s.a.Quote)-1, len(x.text))
	var found []place
	for _, at := range indexAll(x.text[from:max(from, to)], s.a.Quote) {
		p := place{from + at, first}
		for x.lines[p.line].to <= p.at {
			p.line++
		}
		first = p.line
		if x.joined(s.spanAt(p)) == s.a.Joined {
			found = append(found, p)
		}
	}
	return found
}

// indexAll returns the offset of each occurrence of quote, or none if that is empty.
func indexAll(text, quote string) []int {
	var offsets []int
	for at := 0; quote != ""; at++ {
		i := strings.Index(text[at:], quote)
		if i < 0 {
			break
		}
		at += i
		offsets = append(offsets, at)
	}
	return offsets
}

// sameIdentity allows for a new title, since that tells no two lines apart.
func (s *search) sameIdentity(p place) bool {
	a, l := s.a, &s.x.lines[p.line]
	sameTop := a.Top == a.cut(l.top) || a.Titled && s.x.titled
	return sameTop && a.Context == a.cut(l.context)
}

func (s *search) sameLeft(p place) bool {
	return s.a.Left == s.a.cut(digestText(s.x.left(p.at, wide)))
}

func (s *search) sameRight(p place) bool {
	return s.a.Right == s.a.cut(digestText(s.x.right(s.spanAt(p).to, wide)))
}

func (s *search) sameAround(p place) bool { return s.a.Around == s.a.cut(s.x.around(s.spanAt(p))) }

func (s *search) samePrevious(p place) bool { return s.a.Previous == s.a.cut(s.x.lineDigest(p.line-1)) }

func (s *search) sameNext(p place) bool { return s.a.Next == s.a.cut(s.x.lineDigest(p.line+1)) }

// onlyCopy counts a line with the same words in other markup as a twin too.
func (s *search) onlyCopy() []place {
	copies := s.copies()
	if len(copies) != 1 {
		return nil
	}
	l := &s.x.lines[copies[0].line]
	if text := s.x.text[l.start:l.end]; s.x.texts[text] > 1 && hasWord(text) {
		return nil
	}
	return copies
}

func (s *search) betweenNeighbors() []place {
	return keep(keep(s.peers(), s.samePrevious), s.sameNext)
}

// afterPrevious allows for an edit of the next line, but not for its move to another peer.
func (s *search) afterPrevious() []place {
	either := keep(s.peers(), func(p place) bool { return s.samePrevious(p) || s.sameNext(p) })
	if !slices.Equal(either, s.nth()) {
		return nil
	}
	return keep(either, s.samePrevious)
}

func (s *search) inOrder() []place {
	if s.a.Peers < 2 || s.a.Stretch != s.a.cut(s.x.stretch(s.peers())) {
		return nil
	}
	return s.nth()
}

// nth returns the peer that has the anchor's number, if there are still as many.
func (s *search) nth() []place {
	peers, n := s.peers(), s.a.Nth
	if len(peers) != s.a.Peers || n < 0 || n >= len(peers) {
		return nil
	}
	return peers[n : n+1]
}
