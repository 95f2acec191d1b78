package anchor

import (
	"cmp"
	"sort"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/mapping"
)

// What stands in a flat text for the start and the end of a node.
const (
	opens  = "\x02"
	closes = "\x03"
	tokens = opens + closes
)

// An Index is a document made ready for describing and finding places. Making
// one takes a pass over the document, so callers share it among their anchors.
// It is not safe for concurrent use.
type Index struct {
	doc *doc.Node

	// text is the document as one string, with one UTF-16 unit for each position.
	// A newline is a space there, since wrapping a line anew changes nothing.
	text string
	// Where each text node starts, in bytes of text and in positions.
	offsets, positions []int

	lines     []line
	byDigest  map[digest][]int // indexes of lines, by their stored digest
	byContext map[digest][]int // and by their contextKey
	texts     map[string]int   // how many lines have each text, whatever their markup
	labels    map[digest]bool  // the stored digests of all labels
	titled    bool             // at most one heading has no heading above it
	hash      string           // see format1Hash
}

// A line is a block with no blocks in it: a paragraph, a heading, a rule.
type line struct {
	from, to   int    // in the flat text, with its start and end tokens
	start, end int    // the same without them
	digest     digest // of its text and markup
	opens      *label // the label that it is, if it is a heading
	sum        digest // of each pair of neighbors up to it, so that a difference of sums stands for the lines between
	identity

	wordSum, wordOrder digest // see [Index.wordDigests]
}

// NewIndex returns the index of d.
func NewIndex(d *doc.Node) *Index {
	x := &Index{
		doc: d, offsets: []int{0}, positions: []int{0},
		byDigest: map[digest][]int{}, labels: map[digest]bool{}, byContext: map[digest][]int{},
	}
	b := builder{Index: x}
	b.flat.Grow(d.Content().Size())
	if isLine(d) {
		b.inline(d.Content(), 0)
		b.addLine(line{to: b.flat.Len(), end: b.flat.Len(), digest: digestOf(d)}, surroundings{})
	} else {
		b.blocks(d.Content(), 0, surroundings{})
	}
	x.text, x.titled = b.flat.String(), b.outermost <= 1
	x.texts = make(map[string]int, len(x.lines))
	for i, l := range x.lines {
		text, context := l.digest.stored(), x.contextKey(l.top, l.context)
		x.byDigest[text] = append(x.byDigest[text], i)
		x.byContext[context] = append(x.byContext[context], i)
		x.texts[x.text[l.start:l.end]]++
	}
	return x
}

// contextKey returns the key in byContext for the lines with an identity.
func (x *Index) contextKey(top, context digest) digest {
	if x.titled {
		return context.stored()
	}
	return top.stored().and(context.stored())
}

// Doc returns the document that x indexes.
func (x *Index) Doc() *doc.Node { return x.doc }

// Text returns what r holds, as a person would quote it.
func (x *Index) Text(r mapping.Range) string {
	return readable(x.slice(x.span(r)))
}

func readable(flat string) string {
	return strings.Join(strings.FieldsFunc(flat, func(r rune) bool {
		return doc.IsSpace(r) || strings.ContainsRune(tokens, r)
	}), " ")
}

func isLine(n *doc.Node) bool { return n.Type().InlineContent() || n.Content().Len() == 0 }

// A span is a range in bytes of the flat text.
type span struct{ from, to int }

func (s span) overlaps(t span) bool { return s.from < t.to && t.from < s.to }

func (x *Index) slice(s span) string { return x.text[s.from:s.to] }

func (x *Index) span(r mapping.Range) span {
	return span{x.offset(r.From), x.offset(max(r.From, r.To))}
}

func (x *Index) rangeOf(s span) mapping.Range {
	return mapping.Range{From: x.position(s.from), To: x.position(s.to)}
}

func (x *Index) offset(pos int) int {
	i := max(sort.SearchInts(x.positions, pos+1)-1, 0)
	offset, at := x.offsets[i], x.positions[i]
	for at < pos && offset < len(x.text) {
		r, size := utf8.DecodeRuneInString(x.text[offset:])
		offset, at = offset+size, at+utf16.RuneLen(r)
	}
	return offset
}

func (x *Index) position(offset int) int {
	i := sort.SearchInts(x.offsets, offset+1) - 1
	return x.positions[i] + doc.Units(x.text[x.offsets[i]:offset])
}

// lineFrom returns the index of the first line that ends after offset, or else of the last.
func (x *Index) lineFrom(offset int) int {
	return sort.Search(len(x.lines)-1, func(i int) bool { return x.lines[i].to > offset })
}

// lineUpTo returns the index of the last line that starts before offset, or else of the first.
func (x *Index) lineUpTo(offset int) int {
	return sort.Search(len(x.lines)-1, func(i int) bool { return x.lines[i+1].from >= offset })
}

// lineDigest returns the digest of line i, or 0 past either end of the document.
func (x *Index) lineDigest(i int) digest {
	if i < 0 || i >= len(x.lines) {
		return 0
	}
	return x.lines[i].digest
}

// count returns how many lines have the digest d, but at most 2.
func (x *Index) count(d digest) int {
	n := 0
	for _, i := range x.byDigest[d.stored()] {
		if x.lines[i].digest == d {
			n++
		}
		if n == 2 {
			break
		}
	}
	return n
}

// sectionBefore returns a digest of the heading in force just before line i.
func (x *Index) sectionBefore(i int) digest {
	var d digest
	if i > 0 {
		if l := cmp.Or(x.lines[i-1].opens, x.lines[i-1].heading); l != nil {
			d = l.digest
		}
	}
	return d.and(0)
}

// stretch returns a digest of all lines from the one before the first of places
// to the one after the last.
func (x *Index) stretch(places []place) digest {
	if len(places) < 2 {
		return 0
	}
	var d digest
	first, last := places[0].line, places[len(places)-1].line
	for _, p := range places {
		d = d.and(x.lines[p.line].sum - x.lines[first].sum)
	}
	return d.and(x.lineDigest(first - 1)).and(x.lineDigest(last + 1))
}

// left returns up to n bytes of text before offset, within its line.
func (x *Index) left(offset, n int) string {
	start := min(x.lines[x.lineFrom(offset)].start, offset)
	return x.text[max(offset-n, start):offset]
}

// right returns up to n bytes of text after offset, within its line.
func (x *Index) right(offset, n int) string {
	end := max(x.lines[x.lineUpTo(offset)].end, offset)
	return x.text[offset:min(offset+n, end)]
}

// A builder fills an Index.
type builder struct {
	*Index
	flat      strings.Builder
	headings  []heading // those above the next line, the outermost first
	outermost int       // how many headings had none above them
}

// blocks adds content, which starts at the position start.
func (b *builder) blocks(content doc.Fragment, start int, around surroundings) {
	for pos, n := range content.From(0) {
		b.block(n, start+pos, around)
	}
}

func (b *builder) block(n *doc.Node, pos int, around surroundings) {
	if !isLine(n) {
		b.flat.WriteString(opens)
		b.container(n, pos+1, around)
		b.flat.WriteString(closes)
		return
	}
	l := line{from: b.flat.Len(), digest: digestOf(n)}
	b.mark(pos)
	b.node(n, pos)
	l.to = b.flat.Len()
	l.start, l.end = l.from, l.to
	if !n.Type().IsLeaf() {
		l.start, l.end = l.from+len(opens), l.to-len(closes)
	}
	if n.Role() != doc.Heading {
		b.addLine(l, around)
		return
	}
	level := n.Attrs().Int("level")
	b.endSections(level)
	b.addLine(l, around)
	b.lines[len(b.lines)-1].opens = b.startSection(level, l.digest)
}

func (b *builder) addLine(l line, around surroundings) {
	l.identity = b.identify(around)
	if around.item != nil && l.row == nil && l.end-l.start < short { // a value under an item is like one in a row
		l.row, l.name = around.item, around.item.at(0)
	}
	if n := len(b.lines); n > 0 {
		l.sum = b.lines[n-1].sum + b.lines[n-1].digest.and(l.digest)
	}
	b.lines = append(b.lines, l)
}

// mark notes that the flat text has reached the position pos.
func (b *builder) mark(pos int) {
	b.offsets, b.positions = append(b.offsets, b.flat.Len()), append(b.positions, pos)
}

func (b *builder) inline(content doc.Fragment, start int) {
	for pos, n := range content.From(0) {
		b.node(n, start+pos)
	}
}

// node writes the flat text of a line, or of a node in one.
func (b *builder) node(n *doc.Node, pos int) {
	switch {
	case n.IsText():
		b.mark(pos)
		b.flat.WriteString(strings.ReplaceAll(n.Text(), "\n", " "))
	case n.Type().IsLeaf():
		b.flat.WriteString(doc.Placeholder)
	default:
		b.flat.WriteString(opens)
		b.inline(n.Content(), pos+1)
		b.flat.WriteString(closes)
	}
}
