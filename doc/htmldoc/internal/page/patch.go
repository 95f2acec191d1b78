package page

import (
	"cmp"
	"slices"
	"strings"
)

// A piece is part of the output: a span of the source, or else new text.
type piece struct {
	span
	text  string
	prose bool // text is escaped content, not markup
}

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
