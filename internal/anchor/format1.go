package anchor

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/internal/diff"
	"github.com/stet-engine/stet/mapping"
)

// This file reads the anchors of format 1, which hold the text on each side of
// their quote. One is found once by that text, and then described anew.
//
// The same file may be parsed into another document than it was then. An
// admonition was the paragraph `!!! note "Terms" Pay in 30 days.`, and is a title
// and a paragraph in a container. So only the words of the text are compared.

// A format1 is an anchor as format 1 stores it.
type format1 struct {
	Quote  string `json:"quote"`
	Before string `json:"before"`
	After  string `json:"after"`
	From   int    `json:"from"`
	Hash   string `json:"hash"`  // of the flat text in which From holds
	Twins  int    `json:"twins"` // occurrences with the same text near them in their line, itself included
	Rival  int    `json:"rival"` // the most of that near text that any other occurrence had
	Lost   bool   `json:"lost"`
}

// format1Near is how many bytes on each side counted as near.
const format1Near = 64

// UnmarshalJSON reads an anchor of either format. One of format 1 finds little
// until it has been through [Index.Upgrade].
func (a *Anchor) UnmarshalJSON(data []byte) error {
	var old format1
	if err := json.Unmarshal(data, &old); err != nil {
		return err
	}
	if old.Twins > 0 && old.Quote != "" {
		*a = old.convert()
		return nil
	}
	type plain Anchor // without this method
	if err := json.Unmarshal(data, (*plain)(a)); err != nil {
		return err
	}
	for _, part := range [...]*Anchor{a.Head, a.Tail} {
		if part != nil && (part.Head != nil || part.Tail != nil) {
			return fmt.Errorf("%w: an anchor's parts have parts", doc.ErrJSON)
		}
	}
	return nil
}

// Outdated reports whether a, which may be nil, was read from format 1.
func (a *Anchor) Outdated() bool { return a != nil && a.old != nil }

// convert returns as much of an anchor as o's own text gives. That is what is
// kept if its place is not found.
func (o *format1) convert() Anchor {
	left, right := o.near()
	a := Anchor{Quote: o.Quote, Lost: o.Lost || o.Twins > 1, old: o}
	a.Left = digestText(left[max(len(left)-wide, 0):]).stored()
	a.Right = digestText(right[:min(len(right), wide)]).stored()
	if o.Twins == 1 && o.Rival < wide && hasWord(o.Quote) {
		a.Rules = bySides
	}
	// No one knows what rivals it had, so a passage must be very like it.
	a.Rival = bothSides
	if left == "" && right == "" {
		a.Rival += 70
	}
	return a
}

// near returns the text on each side of the quote, within its line.
func (o *format1) near() (left, right string) {
	left = o.Before[strings.LastIndexAny(o.Before, tokens)+1:]
	right = o.After
	if i := strings.IndexAny(right, tokens); i >= 0 {
		right = right[:i]
	}
	if strings.HasPrefix(o.Quote, opens) {
		left = ""
	}
	if strings.HasSuffix(o.Quote, closes) {
		right = ""
	}
	return left[max(len(left)-format1Near, 0):], right[:min(len(right), format1Near)]
}

// Upgrade returns the range that a, which is [Anchor.Outdated], describes. If
// some of the quote has turned out to be syntax, that is the rest of it.
func (x *Index) Upgrade(a *Anchor) (mapping.Range, bool) {
	o := a.old
	if x.format1Hash() == o.Hash {
		if at := x.offset(o.From); strings.HasPrefix(x.text[at:], o.Quote) {
			return x.rangeOf(span{at, at + len(o.Quote)}), true
		}
	}
	var found []span
	for _, at := range indexAll(x.text, o.Quote) {
		found = append(found, span{at, at + len(o.Quote)})
	}
	s, ok := x.bestFit(o, found)
	if !ok && !o.Lost {
		s, ok = x.withoutSyntax(o)
	}
	return x.rangeOf(s), ok
}

func (x *Index) format1Hash() string {
	if x.hash == "" {
		sum := sha256.Sum256([]byte(x.text))
		x.hash = fmt.Sprintf("%x", sum[:10])
	}
	return x.hash
}

// A fit is how well the text around a span matches that of a format1.
type fit struct {
	span
	left, right int  // words in a row that match, from the quote outwards
	near        int  // the bytes of near text that those cover
	twin        bool // they are all of its words
}

func (x *Index) fitOf(o *format1, s span) fit {
	window := 2 * max(len(o.Before), len(o.After))
	before, after := words(o.Before), words(o.After)
	left, right := x.parts(span{max(s.from-window, 0), s.from}), x.parts(span{s.to, min(s.to+window, len(x.text))})
	slices.Reverse(before)
	slices.Reverse(left)
	f := fit{span: s, left: commonPrefix(before, left), right: commonPrefix(after, right)}

	nearLeft, nearRight := o.near()
	if f.left > 0 {
		f.near += min(len(o.Before)-before[f.left-1].at, len(nearLeft))
	}
	if f.right > 0 {
		f.near += min(after[f.right-1].end(), len(nearRight))
	}
	f.twin = f.left >= len(words(nearLeft)) && f.right >= len(words(nearRight))
	return f
}

// A part is a word of the flat text, or the source of a leaf.
type part struct {
	text string
	leaf bool
}

func (x *Index) parts(s span) []part {
	var list []part
	for at, text := range diff.Split(x.slice(s)) {
		if diff.IsWord(text) {
			list = append(list, part{text, false})
		} else if text == doc.Placeholder {
			if leaf := x.doc.NodeAt(x.position(s.from + at)); leaf != nil {
				list = append(list, part{leaf.Source(), true})
			}
		}
	}
	return list
}

// commonPrefix returns how many of the stored words current starts with. A leaf stands
// for any of its own words, since a merge tag such as *|FNAME|* was text.
func commonPrefix(stored []word, current []part) int {
	n := 0
	for i, p := range current {
		if !p.leaf {
			if n == len(stored) || stored[n].text != p.text {
				break
			}
			n++
			continue
		}
		own := words(p.text)
		for n < len(stored) && slices.ContainsFunc(own, func(w word) bool { return w.text == stored[n].text }) {
			if i+1 < len(current) && current[i+1].text == stored[n].text {
				break // it is the word after the leaf
			}
			n++
		}
	}
	return n
}

// bestFit returns the one of spans that is o's place. It must match at least as
// well as each of the others on both sides, and better on one.
func (x *Index) bestFit(o *format1, spans []span) (span, bool) {
	var twins, others []fit
	for _, s := range spans {
		if diff.Joined(x.text[:s.from], x.text[s.from:]) != diff.Joined(o.Before, o.Quote) ||
			diff.Joined(x.text[:s.to], x.text[s.to:]) != diff.Joined(o.Quote, o.After) {
			continue
		}
		f := x.fitOf(o, s)
		switch {
		case !x.vouchedFor(o, f) && o.Twins == 1:
		case f.twin:
			twins = append(twins, f)
		case !o.Lost && o.Twins == 1 && (f.near > o.Rival || o.Rival < 4): // spaces match anywhere
			others = append(others, f)
		}
	}
	fits := twins
	if len(twins) == 0 {
		fits = others
	}
	if len(fits) == 0 || o.Twins > 1 && len(fits) != o.Twins {
		return span{}, false
	}
	best := slices.MaxFunc(fits, func(a, b fit) int { return a.left + a.right - b.left - b.right })
	for _, f := range fits {
		tied := f.left == best.left && f.right == best.right
		if f != best && (tied || f.left > best.left || f.right > best.right) {
			return span{}, false
		}
	}
	// What names one of several twins stands before it.
	named := len(fits) == 1 || best.left > 0 || !hasWord(o.Before)
	return best.span, named
}

// vouchedFor reports whether f has more in common with o than it could by chance.
func (x *Index) vouchedFor(o *format1, f fit) bool {
	if x.lines[x.lineFrom(f.from)].name != 0 && f.left == 0 { // it is in another row
		return false
	}
	return f.twin && hasWord(o.Quote) || len(o.Quote) >= wide || f.left+f.right >= 2
}

// withoutSyntax looks for the most words in a row that o's quote has in the same order.
// What else the quote has must look like syntax. So "!!! tip See [the rules](rules.md) first"
// is found as "See the rules first".
func (x *Index) withoutSyntax(o *format1) (span, bool) {
	if !hasWord(o.Quote) {
		return span{}, false
	}
	var best excerpt
	var found []span
	text := words(x.text)
	for i := 0; i < len(text); i++ {
		e := x.excerptAt(o, text[i:])
		if e.words == 0 || e.words < best.words || !x.isPlausible(o, e) {
			continue
		}
		if e.words > best.words {
			best, found = e, nil
		}
		found = append(found, e.span)
		i += e.words - 1
	}
	if found == nil {
		return span{}, false
	}
	from, to := best.inQuote.from, best.inQuote.to
	rest := *o
	rest.Before, rest.Quote, rest.After = o.Before+o.Quote[:words(o.Quote)[0].at], o.Quote[from:to], o.Quote[to:]+o.After
	if diff.Joined(rest.Before, rest.Quote) {
		rest.Before += opens
	}
	if diff.Joined(rest.Quote, rest.After) {
		rest.After = closes + rest.After
	}
	s, ok := x.bestFit(&rest, found)
	if ok { // It keeps the punctuation that it ended with.
		s.to += len(sharedStart(strings.TrimRight(o.Quote[to:], tokens+" "), x.text[s.to:]))
	}
	return s, ok
}

// An excerpt is words in a row of the flat text that a quote has too, among others.
type excerpt struct {
	span
	words   int
	inQuote span // from the first of them to the last
}

// excerptAt returns the longest excerpt of o's quote that text starts with.
func (x *Index) excerptAt(o *format1, text []word) excerpt {
	var e excerpt
	for _, w := range text {
		at := x.indexWord(o, w, e.inQuote.to)
		if at < 0 || !mayBeSyntax(o.Quote[e.inQuote.to:at], o.Quote[at:]) {
			break
		}
		if e.words == 0 {
			e.from, e.inQuote.from = w.at, at
		}
		e.to, e.inQuote.to = w.end(), at+len(w.text)
		e.words++
	}
	return e
}

// indexWord returns the first offset, from from on, at which o's quote has w, or -1. On a
// side where w meets the edge of a node it may be glued to more, as "Swap" is in "1incompleteSwap".
func (x *Index) indexWord(o *format1, w word, from int) int {
	const edges = tokens + doc.Placeholder
	last, _ := utf8.DecodeLastRuneInString(x.text[:w.at])
	next, _ := utf8.DecodeRuneInString(x.text[w.end():])
	for {
		i := strings.Index(o.Quote[from:], w.text)
		if i < 0 {
			return -1
		}
		at, end := from+i, from+i+len(w.text)
		starts := strings.ContainsRune(edges, last) || !diff.Joined(o.Quote[:at], o.Quote[at:])
		ends := strings.ContainsRune(edges, next) || !diff.Joined(o.Quote[:end], o.Quote[end:])
		if starts && ends {
			return at
		}
		from = at + 1
	}
}

// mayBeSyntax reports whether skipped, which stands before rest in a quote, is more than
// words that someone has deleted since.
func mayBeSyntax(skipped, rest string) bool {
	isItemNumber := strings.Contains(skipped, ".") && !strings.ContainsFunc(skipped, unicode.IsLetter)
	return !hasWord(skipped) || isItemNumber || strings.ContainsAny(skipped, syntaxChars) || diff.Joined(skipped, rest)
}

// syntaxChars has a character of each piece of syntax that format 1 took for text.
const syntaxChars = "!?:=<>{}[]/|%`" + doc.Placeholder

// isPlausible reports whether e is enough to stand for o's quote: it has all of the
// quote's words, or half of the words on one side of the quote are there too.
func (x *Index) isPlausible(o *format1, e excerpt) bool {
	lead, trail := o.Quote[:e.inQuote.from], o.Quote[e.inQuote.to:]
	if !mayBeSyntax(trail, "") && !diff.Joined(o.Quote[:e.inQuote.to], trail) {
		return false
	}
	const mostLead = 3 // words, as in "??? note inline end"
	all, skipped := len(words(o.Quote)), len(words(lead))
	if skipped <= mostLead && skipped < e.words && skipped+e.words == all {
		return true
	}
	before, after := words(o.Before), words(o.After)
	left := words(x.text[max(e.from-2*len(o.Before), 0):e.from])
	right := words(x.text[e.to:min(e.to+2*len(o.After), len(x.text))])
	return 2*shared(before, left) > len(before) || 2*shared(after, right) > len(after)
}

// sharedStart returns the characters that a and b both start with.
func sharedStart(a, b string) string {
	for i, r := range a {
		if !strings.HasPrefix(b[i:], string(r)) {
			return a[:i]
		}
	}
	return a
}
