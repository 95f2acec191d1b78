package page

import (
	"cmp"
	"slices"
	"sort"
	"strings"
)

// A piece is part of the output: a span of the source, or else new text.
type piece struct {
	span
	text string
	kind pieceKind
}

// A pieceKind says what the new text of a piece is. All but markup is prose:
// content that has been escaped.
type pieceKind uint8

const (
	markupPiece pieceKind = iota
	textPiece
	codePiece  // text that shows as code
	valuePiece // that of an attribute
)

func (p piece) isProse() bool { return p.kind != markupPiece }

func copied(s span) piece { return piece{span: s} }

func markup(s string) piece { return piece{text: s} }

func (p piece) isCopy() bool { return !p.empty() }

func (p piece) in(src string) string {
	if p.isCopy() {
		return p.span.in(src)
	}
	return p.text
}

func join(src string, pieces []piece) string {
	size := 0
	for _, p := range pieces {
		size += len(p.in(src))
	}
	var b strings.Builder
	b.Grow(size)
	for _, p := range pieces {
		b.WriteString(p.in(src))
	}
	return b.String()
}

// A patch puts pieces in place of a span of the source.
type patch struct {
	span
	with []piece
}

// patches that start at the same place apply in the order of the list.
type patches []patch

func (p *patches) replace(s span, with ...piece) {
	if !s.empty() || len(with) > 0 {
		*p = append(*p, patch{s, with})
	}
}

func (p *patches) insert(at int, with ...piece) { p.replace(span{at, at}, with...) }

// apply returns the part whole of the source with the patches applied.
func (p patches) apply(whole span) []piece {
	slices.SortStableFunc(p, func(a, b patch) int { return cmp.Compare(a.from, b.from) })
	out := make([]piece, 0, 2*len(p)+1)
	add := func(q piece) {
		switch last := len(out) - 1; {
		case q.isCopy() && last >= 0 && out[last].isCopy() && out[last].to == q.from:
			out[last].to = q.to
		case q.isCopy() || q.text != "":
			out = append(out, q)
		}
	}
	at := whole.from
	for _, q := range p {
		add(copied(span{at, max(at, q.from)}))
		for _, with := range q.with {
			add(with)
		}
		at = max(at, q.to)
	}
	add(copied(span{at, max(at, whole.to)}))
	return out
}

// An output is the text that pieces make. It knows where each byte came from.
type output struct {
	pieces []piece
	text   string
	starts []int // of each piece in text, and then its length
}

func newOutput(src string, pieces []piece) output {
	o := output{pieces, join(src, pieces), make([]int, len(pieces)+1)}
	for k, p := range pieces {
		o.starts[k+1] = o.starts[k] + len(p.in(src))
	}
	return o
}

// pieceAt returns the index of the piece that has byte i.
func (o output) pieceAt(i int) int { return sort.SearchInts(o.starts, i+1) - 1 }

// cut returns the pieces for a span of the text.
func (o output) cut(s span) (pieces []piece) {
	for k := o.pieceAt(s.from); s.from < s.to; k++ {
		p, to := o.pieces[k], min(s.to, o.starts[k+1])
		if p.isCopy() {
			shift := p.from - o.starts[k]
			p.span = span{s.from + shift, to + shift}
		} else {
			p.text = o.text[s.from:to]
		}
		pieces, s.from = append(pieces, p), to
	}
	return pieces
}

// patched returns the pieces for the text with patches applied, whose spans count
// the bytes of that text and not of the source.
func (o output) patched(p patches) (pieces []piece) {
	for _, q := range p.apply(span{0, len(o.text)}) {
		if q.isCopy() {
			pieces = append(pieces, o.cut(q.span)...)
		} else {
			pieces = append(pieces, q)
		}
	}
	return pieces
}

// origin returns where the source has the first copied byte in s, or -1.
func (o output) origin(s span) int {
	for k := o.pieceAt(s.from); k < len(o.pieces) && max(s.from, o.starts[k]) < s.to; k++ {
		if o.pieces[k].isCopy() {
			return o.pieces[k].from + max(s.from-o.starts[k], 0)
		}
	}
	return -1
}

// isCopy reports whether all of s is one span of the source.
func (o output) isCopy(s span) bool {
	k := o.pieceAt(s.from)
	return k < len(o.pieces) && o.pieces[k].isCopy() && s.to <= o.starts[k+1]
}
