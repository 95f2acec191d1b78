// Package anchor finds a place again in a later version of its document, when
// no steps tell what happened in between. Handles, proposals and comment threads
// all go by it.
//
// Neither text nor position identifies a place. Take this page:
//
//	## Linux
//	Not supported.
//	## Mac
//	Not supported.
//
// If the sections are swapped, a diff sees two headings change and no paragraph
// move. But the first "Not supported." is the one under Linux, wherever that
// goes. So a place is described by its text, by the line (the innermost block)
// that it is in, and by that line's identity: the headings above it, its row's
// other cells, its column's header, its parent item.
//
// There are several rules for recognizing a place from such a description, in
// find.go. A rule counts only if it picks out one place before the change, and
// one after. If none does, the place is gone: a guess is never made.
//
// A [Finder] has both versions at hand, and serves live handles. An [Anchor] is
// the description in a form that can be stored.
package anchor

import (
	"github.com/stet-engine/stet/internal/diff"
	"github.com/stet-engine/stet/mapping"
)

// Lengths in bytes.
const (
	wide   = 24 // the text that is compared on one side of a quote
	narrow = 8  // and on both sides at once
	short  = 16 // a line that is shorter is a value, such as "unpaid", which says little alone
)

// An Anchor describes a range, or a point between blocks. Its JSON form holds no
// text but the range's own: all else is in short digests.
type Anchor struct {
	// Quote is the range's part of the flat text. It is empty for a point.
	Quote string `json:"quote,omitempty"`
	// Rules has a bit for each rule that picked out this place and no other.
	Rules ruleSet `json:"rules"`

	// The line that the quote starts in.
	Line   digest `json:"line,omitempty"`
	Size   int    `json:"size,omitempty"`   // in bytes; 0 if the line is not known
	Offset int    `json:"offset,omitempty"` // of the quote, from the line's start

	// That line's identity.
	Top     digest `json:"top,omitempty"`
	Titled  bool   `json:"titled,omitempty"` // Top was the only outermost heading
	Context digest `json:"context,omitempty"`
	Row     digest `json:"row,omitempty"`   // the cell that names it
	Home    digest `json:"home,omitempty"`  // the nearest label, of a short line only
	Above   digest `json:"above,omitempty"` // of a point before a heading, the section that it ends

	// The text beside the quote.
	Left   digest `json:"left,omitempty"`
	Right  digest `json:"right,omitempty"`
	Around digest `json:"around,omitempty"`
	Joined edges  `json:"joined,omitempty"`

	Repeats repeats `json:"repeats,omitzero"` // if the quote is in its line more than once

	// Peers are the lines that share both text and identity, this one included.
	// These fields are stored only if it had any others.
	Peers    int    `json:"peers,omitempty"`
	Nth      int    `json:"nth,omitempty"`
	Previous digest `json:"previous,omitempty"` // the line before
	Next     digest `json:"next,omitempty"`     // the line after
	Stretch  digest `json:"stretch,omitempty"`  // all lines from before the first peer to after the last

	// For [Index.Trace].
	Rival int     `json:"rival,omitempty"` // the best score of any other passage
	Head  *Anchor `json:"head,omitempty"`  // the part in the first line, if there are several
	Tail  *Anchor `json:"tail,omitempty"`  // and in the last
	// Lost says that the text was seen to go, so a partial match will not do.
	Lost bool `json:"lost,omitempty"`

	exact bool     // the digests are whole, as it is not for storing
	old   *format1 // what was read, if that was in format 1
}

// Text returns the quote as a person would write it.
func (a *Anchor) Text() string { return readable(a.Quote) }

// cut returns as much of d as a holds.
func (a *Anchor) cut(d digest) digest {
	if a.exact {
		return d
	}
	return d.stored()
}

// A place is where an anchor's quote might be.
type place struct {
	at   int // in the flat text
	line int // the index of its line
}

// Describe returns an anchor for r. If r is empty, it must be inside a line.
func (x *Index) Describe(r mapping.Range) *Anchor {
	s := x.span(r)
	return x.record(s, x.lineFrom(s.from))
}

// Beside returns an anchor that finds pos, a position between blocks, by the
// block on the given side. It holds no text.
func (x *Index) Beside(pos int, side mapping.Bias) *Anchor {
	at := x.offset(pos)
	if side == mapping.Before {
		return x.record(span{at, at}, x.lineUpTo(at))
	}
	i := x.lineFrom(at)
	a := x.record(span{at, at}, i)
	if x.lines[i].opens != nil {
		a.Above = x.sectionBefore(i).stored()
	}
	return a
}

// record returns the anchor for s, which goes by line i.
func (x *Index) record(s span, i int) *Anchor {
	a := x.describe(s, i, &Anchor{})
	own := x.newSearch(a)
	for _, r := range rules {
		if own.singlesOut(r, s.from) {
			a.Rules |= r.bit
		}
	}
	if a.Peers == 1 {
		a.Rules &^= byNeighbors | byPrevious | byOrder
		a.Peers, a.Previous, a.Next, a.Stretch = 0, 0, 0, 0
	}
	return a
}

// describe fills in a, all but its Rules.
func (x *Index) describe(s span, i int, a *Anchor) *Anchor {
	l := &x.lines[i]
	a.Quote = x.slice(s)
	a.Line, a.Size, a.Offset = a.cut(l.digest), l.to-l.from, s.from-l.from
	a.Top, a.Titled, a.Context, a.Row = a.cut(l.top), x.titled, a.cut(l.context), l.name.stored()
	if l.end-l.start < short {
		a.Home = l.home().stored()
	}
	if a.Quote != "" {
		a.Left, a.Right = a.cut(digestText(x.left(s.from, wide))), a.cut(digestText(x.right(s.to, wide)))
		a.Around, a.Joined = a.cut(x.around(s)), x.joined(s)
		a.Repeats = x.newSearch(a).repeatsAt(place{s.from, i})
	}
	peers := x.newSearch(a).peers()
	for n, p := range peers {
		if p.line == i {
			a.Nth = n
		}
	}
	a.Peers = len(peers)
	a.Previous, a.Next = a.cut(x.lineDigest(i-1)), a.cut(x.lineDigest(i+1))
	a.Stretch = a.cut(x.stretch(peers))
	return a
}

func (x *Index) around(s span) digest {
	return digestText(x.left(s.from, narrow)).and(digestText(x.right(s.to, narrow)))
}

// edges tells at which ends of a quote a word runs on, as "30" does in "300".
type edges int

const (
	leftEdge edges = 1 << iota
	rightEdge
)

func (x *Index) joined(s span) edges {
	var e edges
	if diff.Joined(x.text[:s.from], x.text[s.from:]) {
		e |= leftEdge
	}
	if diff.Joined(x.text[:s.to], x.text[s.to:]) {
		e |= rightEdge
	}
	return e
}
