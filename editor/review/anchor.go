package review

import (
	"crypto/sha256"
	"fmt"
	"iter"
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/mapping"
)

// What stands in a flat text for the start and the end of a node.
const (
	opens  = "\x02"
	closes = "\x03"
)

// A flat is a document as one string, with one UTF-16 unit for each position.
type flat struct {
	doc  *doc.Node
	text string
	hash string
	// Where each text node starts, in bytes and in positions.
	offsets, positions []int
}

func flatten(d *doc.Node) *flat {
	f := &flat{doc: d, offsets: []int{0}, positions: []int{0}}
	var b strings.Builder
	var add func(content doc.Fragment, start int)
	add = func(content doc.Fragment, start int) {
		for pos, n := range content.From(0) {
			switch {
			case n.IsText():
				f.offsets, f.positions = append(f.offsets, b.Len()), append(f.positions, start+pos)
				b.WriteString(strings.ReplaceAll(n.Text(), "\n", " ")) // wrapping a line anew changes nothing
			case n.Type().IsLeaf():
				b.WriteString(doc.Placeholder)
			default:
				b.WriteString(opens)
				add(n.Content(), start+pos+1)
				b.WriteString(closes)
			}
		}
	}
	add(d.Content(), 0)
	f.text = b.String()
	sum := sha256.Sum256([]byte(f.text))
	f.hash = fmt.Sprintf("%x", sum[:10])
	return f
}

func (f *flat) offset(pos int) int {
	i := max(sort.SearchInts(f.positions, pos+1)-1, 0)
	offset, at := f.offsets[i], f.positions[i]
	for at < pos && offset < len(f.text) {
		r, size := utf8.DecodeRuneInString(f.text[offset:])
		offset, at = offset+size, at+utf16.RuneLen(r)
	}
	return offset
}

func (f *flat) position(offset int) int {
	i := sort.SearchInts(f.offsets, offset+1) - 1
	return f.positions[i] + doc.Units(f.text[f.offsets[i]:offset])
}

// An anchor describes a range so that it can be found in a later version of its
// document, with no record of what happened in between.
//
// An occurrence of the quote is a twin if the text near it, within its block, is
// as recorded. The anchor notes how it differed from the other occurrences of its
// time, so that one of those is never taken for it once it is gone.
type anchor struct {
	Quote  string `json:"quote"`
	Before string `json:"before"`
	After  string `json:"after"`
	From   int    `json:"from"`
	Hash   string `json:"hash"`             // of the flat text in which From holds
	Twins  int    `json:"twins"`            // how many there were, itself included
	Nth    int    `json:"nth,omitempty"`    // which of them it was, from 0
	Rival  int    `json:"rival,omitempty"`  // the most near text that matched at any other occurrence
	Unique bool   `json:"unique,omitempty"` // no twin had all of Before and After too
	Lost   bool   `json:"lost,omitempty"`   // its text was seen to go, so only a twin will do
}

// Lengths in bytes.
const (
	farContext  = 160 // recorded on each side
	nearContext = 64  // of that, what counts as near
	enough      = 24  // a passage that is not there by chance
)

func (a *anchor) valid() bool { return a != nil && a.Quote != "" && a.Twins > 0 }

// anchor describes r, which must not be empty.
func (f *flat) anchor(r mapping.Range) *anchor {
	from, to := f.offset(r.From), f.offset(r.To)
	a := &anchor{Quote: f.text[from:to], From: r.From, Hash: f.hash, Unique: true,
		Before: strings.ToValidUTF8(f.text[max(from-farContext, 0):from], ""),
		After:  strings.ToValidUTF8(f.text[to:min(to+farContext, len(f.text))], "")}
	for o := range f.occurrences(a) {
		if !o.twin {
			a.Rival = max(a.Rival, o.near)
			continue
		}
		if a.Twins++; o.at < from {
			a.Nth++
		}
		a.Unique = a.Unique && (o.at == from || !o.whole)
	}
	return a
}

// An occurrence is a place that has an anchor's quote.
type occurrence struct {
	at        int
	near, far int  // how much of the near text, and of all that is recorded, matches
	twin      bool // all of the near text does
	whole     bool // all that is recorded does
	likely    bool // enough does, and no word has grown at its edges
}

// nearText returns how much of the text on each side is near the quote.
func (a *anchor) nearText() (left, right int) {
	if shape(a.Quote).blocks {
		return 0, 0
	}
	left, right = len(a.Before), len(a.After)
	if i := strings.LastIndexAny(a.Before, opens+closes); i >= 0 {
		left -= i
	}
	if i := strings.IndexAny(a.After, opens+closes); i >= 0 {
		right = i + 1
	}
	return min(left, nearContext), min(right, nearContext)
}

func (f *flat) occurrences(a *anchor) iter.Seq[occurrence] {
	left, right := a.nearText()
	return func(yield func(occurrence) bool) {
		for at := 0; at < len(f.text); at++ {
			i := strings.Index(f.text[at:], a.Quote)
			if i < 0 {
				return
			}
			at += i
			before, after := f.text[:at], f.text[at+len(a.Quote):]
			l, r := 0, 0
			if strings.HasSuffix(before, a.Before) && strings.HasPrefix(after, a.After) { // quick, where text repeats
				l, r = len(a.Before), len(a.After)
			}
			for l < min(len(before), len(a.Before)) && before[len(before)-1-l] == a.Before[len(a.Before)-1-l] {
				l++
			}
			for r < min(len(after), len(a.After)) && after[r] == a.After[r] {
				r++
			}
			o := occurrence{at: at, near: min(l, left) + min(r, right), far: l + r}
			o.twin, o.whole = o.near == left+right, o.far == len(a.Before)+len(a.After)
			o.likely = (o.near+len(a.Quote) >= min(enough, (left+right+len(a.Quote)+1)/2) || l >= max(left, enough/3) || r >= max(right, enough/3)) &&
				(l > 0 || !joined(before, a.Quote)) && (r > 0 || !joined(a.Quote, after))
			if !yield(o) {
				return
			}
		}
	}
}

// inWord reports whether r joins its like into words. Scripts written without
// spaces go by the character.
func inWord(r rune) bool {
	return unicode.In(r, unicode.L, unicode.N, unicode.M) && !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

// joined reports whether a word runs from the end of a into b.
func joined(a, b string) bool {
	x, _ := utf8.DecodeLastRuneInString(a)
	y, _ := utf8.DecodeRuneInString(b)
	return inWord(x) && inWord(y)
}

// A problem says why something stored cannot be applied to a document, or is empty.
type problem string

const (
	changed   problem = "its text has changed"
	ambiguous problem = "its text can no longer be told from other text like it"
)

// find returns the range that a describes.
func (f *flat) find(a *anchor) (mapping.Range, problem) {
	found := func(at int) (mapping.Range, problem) {
		return mapping.Range{From: f.position(at), To: f.position(at + len(a.Quote))}, ""
	}
	if a.Hash == f.hash {
		if at := f.offset(a.From); strings.HasPrefix(f.text[at:], a.Quote) {
			return found(at)
		}
	}
	var twins, whole, likely []occurrence
	for o := range f.occurrences(a) {
		if o.whole {
			whole = append(whole, o)
		}
		if o.twin {
			twins = append(twins, o)
		} else if o.likely && o.near > a.Rival {
			likely = append(likely, o)
		}
	}
	switch {
	case len(whole) == 1 && a.Unique:
		return found(whole[0].at)
	case len(twins) == a.Twins && a.Nth >= 0 && a.Nth < len(twins) && (a.Twins == 1 || !a.Lost):
		if o := twins[a.Nth]; !slices.ContainsFunc(twins, func(other occurrence) bool { return other.far > o.far }) {
			return found(o.at)
		}
	case len(twins) == 0 && len(likely) == 1 && a.Twins == 1 && !a.Lost:
		return found(likely[0].at)
	}
	if len(twins) > 0 || len(likely) > 1 {
		return mapping.Range{}, ambiguous
	}
	return mapping.Range{}, changed
}

// readable returns a part of a flat text as a person would quote it.
func readable(text string) string {
	return strings.Join(strings.Fields(strings.NewReplacer(opens, " ", closes, " ").Replace(text)), " ")
}

func between(from, to int) mapping.Range { return mapping.Range{From: from, To: to} }
