package doc

import (
	"bytes"
	"cmp"
	"iter"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// Placeholder stands, in searched text, for an inline node that is not text and
// has no [Node.Label].
const Placeholder = "\uFFFC"

// A Query says what to search for. Matching is literal, across marks, and within
// one textblock or caption. Hidden and incidental leaves are looked through, and a
// leaf's label matches only whole.
type Query struct {
	Text       string
	IgnoreCase bool
	// Similar also matches text that differs only by curly or straight quotes,
	// kinds of space, soft hyphens or Unicode normalization. Such a match never
	// splits a grapheme cluster.
	Similar bool
	// AnyLayout, with Similar, lets a space in Text also match a line end and
	// indentation in code. It helps to find code, but writing over such a match
	// would lose its layout.
	AnyLayout bool
	// WholeGraphemes keeps a literal match from splitting a cluster. Without it "cafe" is found
	// in a "café" whose accent is a combining mark, and a flag across two others.
	WholeGraphemes bool
	// Pattern, if set, is what matches in place of Text, where that is not empty. Of the
	// other fields only WholeGraphemes counts.
	Pattern *regexp.Regexp
}

// A Hit is one place where a query matched.
type Hit struct {
	From, To int
	Similar  bool // it is not a literal match

	block      string
	start, end int    // in block
	groups     *[]int // of a pattern
}

// Text returns the text that matched.
func (h Hit) Text() string { return h.block[h.start:h.end] }

// Context returns the match with up to units of text on each side, and "…" where that is cut.
func (h Hit) Context(units int) string {
	start := h.start
	for n := units; start > 0; {
		_, size := utf8.DecodeLastRuneInString(h.block[:start])
		if n -= 1 + size/4; n < 0 {
			break
		}
		start -= size
	}
	text := h.block[start:h.end] + Abbreviate(h.block[h.end:], units)
	if start > 0 {
		return "…" + text
	}
	return text
}

// Abbreviate returns s if it is at most units long, and otherwise the whole
// characters that fit, followed by "…".
func Abbreviate(s string, units int) string {
	if i, _ := byteOffset(s, units); i < len(s) {
		return s[:i] + "…"
	}
	return s
}

// Search yields, in document order, the matches of q in n that start at or
// after from. They do not overlap; a literal match wins over a similar one.
func (n *Node) Search(q Query, from int) iter.Seq[Hit] {
	return func(yield func(Hit) bool) {
		if s := q.searcher(); s != nil {
			s.from, s.yield = from, yield
			s.node(n, 0, q.Pattern == nil)
		}
	}
}

// In returns the matches of q in plain text. They have no positions.
func (q Query) In(text string) []Hit { return q.Finder()(text) }

// searcher returns nil for a query that nothing matches.
func (q Query) searcher() *searcher {
	if q.Pattern != nil {
		return &searcher{Query: q}
	}
	if q.Text == "" || !utf8.ValidString(q.Text) {
		return nil
	}
	s := &searcher{Query: q, folded: appendFolded(nil, q.Text, q.IgnoreCase)}
	s.coarse = string(s.coarsener.append(nil, q.Text))
	s.AnyLayout = q.AnyLayout && q.Similar && strings.Contains(q.Text, " ") && oneLine(q.Text) == " "+q.Text+" "
	s.pivot = rarest(s.coarse)
	return s
}

// rarest returns the index of the byte of s that prose is likely to have least of.
func rarest(s string) int {
	const byFrequency = " etaoinsrhldcumfpgwyb.,vk"
	index, best := 0, -1
	for i := range len(s) {
		rank := strings.IndexByte(byFrequency, s[i])
		if rank < 0 && s[i] < 0xC0 { // the first byte of a longer character is shared by its whole script
			rank = len(byFrequency)
		}
		if rank > best {
			index, best = i, rank
		}
	}
	return index
}

// mayMatch reports whether filter contains the query's coarse form. It looks
// from the pivot on, since [strings.Index] skips fastest to a rare first byte.
func (s *searcher) mayMatch(filter string) bool {
	for at := s.pivot; at <= len(filter); at++ {
		i := strings.Index(filter[at:], s.coarse[s.pivot:])
		if at += i; i < 0 || strings.HasSuffix(filter[:at], s.coarse[:s.pivot]) {
			return i >= 0
		}
	}
	return false
}

type searcher struct {
	Query
	coarsener coarsener
	coarse    string
	pivot     int // the rarest byte of coarse
	folded    []byte
	squeezes  bool // in the current block, a run of white space folds to one space
	from      int
	yield     func(Hit) bool
	buf       []byte
}

// maxFilterSize bounds the content behind one search filter, which an edit there discards.
const maxFilterSize = 1 << 16

// filter returns the coarse form of all the text in t, made on first use.
// A search skips t unless that contains the query's coarse form, so most of a
// document is passed over at the speed of [strings.Index].
func (s *searcher) filter(t *tree) string {
	if cached := t.wide.filter.Load(); cached != nil {
		return *cached
	}
	s.buf = s.appendFilter(s.buf[:0], t)
	filter := string(s.buf)
	t.wide.filter.Store(&filter)
	return filter
}

func (s *searcher) appendFilter(b []byte, t *tree) []byte {
	nested := false
	for _, n := range (Fragment{t}).All() {
		if nested = nested || n.content.t != nil; n.typ.IsInline() {
			b = s.coarsener.append(b, n.searchText())
		}
	}
	if nested {
		for _, n := range (Fragment{t}).All() {
			if n.content.t != nil {
				b = s.appendFilter(append(b, 0), n.content.t)
			}
			if n.typ.KeepsWhitespace() { // once more, for [Query.AnyLayout]
				b = s.coarsener.append(append(b, 0), oneLine(n.content.PlainText()))
			}
		}
	}
	return b
}

// oneLine returns code with one space for each run of white space, also at its ends.
func oneLine(code string) string { return " " + strings.Join(strings.Fields(code), " ") + " " }

// searchText returns what a search sees of an inline node.
func (n *Node) searchText() string {
	if n.IsText() || n.typ.spec.Keep == Hidden || n.typ.spec.Incidental {
		return n.text
	}
	return cmp.Or(n.Label(), Placeholder)
}

// node searches n, whose content starts at start, and reports whether to go on.
func (s *searcher) node(n *Node, start int, filter bool) bool {
	switch {
	case n.content.t == nil || start+n.content.Size() <= s.from:
		return true
	case !n.typ.inlineContent:
		return s.tree(n.content.t, start, filter)
	}
	s.squeezes = s.AnyLayout && n.typ.KeepsWhitespace()
	for _, hit := range s.inline(n.content, start) {
		if hit.From >= s.from && !s.yield(hit) {
			return false
		}
	}
	return true
}

func (s *searcher) tree(t *tree, start int, filter bool) bool {
	if start+int(t.size) <= s.from {
		return true
	}
	if filter && t.wide != nil && t.size <= maxFilterSize {
		if !s.mayMatch(s.filter(t)) {
			return true
		}
		filter = false
	}
	if t.nodes == nil {
		for _, k := range t.wide.kids {
			if !s.tree(k, start, filter) {
				return false
			}
			start += int(k.size)
		}
	}
	for _, n := range t.nodes {
		if !s.node(n, start+1, filter) {
			return false
		}
		start += n.Size()
	}
	return true
}

// inline returns the hits in inline content, and in the captions within it.
func (s *searcher) inline(f Fragment, start int) []Hit {
	var nested []Hit
	text := f.First().searchText()
	s.buf = s.buf[:0]
	for pos, n := range f.From(0) {
		s.buf = append(s.buf, n.searchText()...)
		if n.content.t != nil && n.typ.inlineContent {
			outer := s.buf
			s.buf = nil
			nested, s.buf = append(nested, s.inline(n.content, start+pos+1)...), outer
		}
	}
	if len(s.buf) > len(text) {
		text = string(s.buf)
	}
	hits := s.matches(text)
	locate(hits, f, start)
	hits = slices.DeleteFunc(hits, func(h Hit) bool { return h.From == insideLeaf || h.To == insideLeaf })
	if nested != nil {
		hits = append(hits, nested...)
		slices.SortStableFunc(hits, func(a, b Hit) int { return a.From - b.From })
	}
	return hits
}

// matches returns the hits in text, without their positions.
func (s *searcher) matches(text string) []Hit {
	if s.Pattern != nil {
		return s.patternMatches(text)
	}
	var hits []Hit
	clusters := graphemes{text: text}
	for at := 0; ; {
		i := strings.Index(text[at:], s.Text)
		if i < 0 {
			break
		}
		start, end := at+i, at+i+len(s.Text)
		if s.WholeGraphemes && (clusters.splits(start) || clusters.splits(end)) {
			at = start + 1
			continue
		}
		hits, at = append(hits, Hit{block: text, start: start, end: end}), end
	}
	switch {
	case !s.Similar && !s.IgnoreCase, len(s.folded) == 0:
		return hits
	case s.squeezes:
		return s.withLoose(text, hits)
	case !s.IgnoreCase && string(s.folded) == s.Text && asciiPrefix(text) == len(text):
		return hits // folding would change neither
	}
	if s.buf = s.coarsener.append(s.buf[:0], text); !bytes.Contains(s.buf, []byte(s.coarse)) {
		return hits
	}
	return s.withLoose(text, hits)
}

// withLoose adds to the literal hits those that match once folded.
func (s *searcher) withLoose(text string, literal []Hit) []Hit {
	// For each offset in the folded text at which a grapheme cluster starts or
	// ends, starts and ends hold that offset in text, plus one.
	var starts, ends []int
	folded, state := s.buf[:0], -1
	for at := 0; at < len(text); {
		var cluster string
		cluster, state = firstCluster(text[at:], state)
		if s.squeezes && strings.TrimSpace(cluster) == "" {
			if !bytes.HasSuffix(folded, []byte(" ")) {
				folded, starts, ends = append(folded, ' '), append(starts, at+1), append(ends, at+len(cluster)+1)
			}
			at += len(cluster)
			continue
		}
		before := len(folded)
		if folded = appendFolded(folded, cluster, s.IgnoreCase); len(folded) > before {
			starts = append(append(starts, at+1), make([]int, len(folded)-before-1)...)
			ends = append(append(ends, make([]int, len(folded)-before-1)...), at+len(cluster)+1)
		}
		at += len(cluster)
	}
	var hits []Hit
	for at := 0; ; {
		i := bytes.Index(folded[at:], s.folded)
		if i < 0 {
			return append(hits, literal...)
		}
		at += i
		h := Hit{block: text, start: starts[at] - 1, end: ends[at+len(s.folded)-1] - 1}
		for len(literal) > 0 && literal[0].end <= h.start {
			hits, literal = append(hits, literal[0]), literal[1:]
		}
		if h.start >= 0 && h.end >= 0 && (len(literal) == 0 || h.end <= literal[0].start) {
			h.Similar = !s.IgnoreCase || !strings.EqualFold(h.Text(), s.Text)
			if s.Similar || !h.Similar {
				hits, at = append(hits, h), at+len(s.folded)
				continue
			}
		}
		at++
	}
}

// insideLeaf is the position of a hit's edge that would cut a leaf's label.
const insideLeaf = -1

// locate gives hits, which are in order, their positions in f, which starts at start.
func locate(hits []Hit, f Fragment, start int) {
	edge, offset := 0, 0 // edge counts starts and ends; offset is in the searched text
	for pos, n := range f.From(0) {
		text := n.searchText()
		for done := 0; edge < 2*len(hits) && text != ""; edge++ {
			h, isEnd := &hits[edge/2], edge%2 == 1
			at, target := h.start-offset, &h.From
			if isEnd {
				at, target = h.end-offset, &h.To
			}
			if at > len(text) || at == len(text) && !isEnd {
				break
			}
			switch {
			case n.IsText():
				pos += Units(text[done:at])
				*target, done = start+pos, at
			case at == 0:
				*target = start + pos
			case at == len(text):
				*target = start + pos + n.Size()
			default:
				*target = insideLeaf
			}
		}
		if offset += len(text); edge == 2*len(hits) {
			return
		}
	}
}
