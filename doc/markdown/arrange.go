package markdown

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/v2/util"

	"github.com/stet-engine/stet/doc"
)

// Marks may overlap in any way, but delimiters must nest. Arranging goes through
// the chars with a stack of open spans, and splits a span where another one
// forces it to end. White space stays outside emphasis, since "** a**" is text.
// With italics on "a b" and a link on "b c":
//
//	chars    a      ␣      b           ␣      c
//	spans    em     em     em, link    link   link
//	pieces   * a *  ␣      [ * b *     ␣      c ](href)

// arrange sets s.pieces to s.chars, with the delimiters of their spans.
func (s *speller) arrange() {
	s.pieces = slices.Grow(s.pieces[:0], len(s.chars)+8)
	var open, opening []*span
	closeTo := func(depth, i int) {
		for ; len(open) > depth; open = open[:len(open)-1] {
			s.addCloser(open[len(open)-1], i)
		}
	}
	for i := range s.chars {
		c := &s.chars[i]
		s.findEnds(i)
		closeTo(c.staysOpen(open), i)
		opening = opening[:0]
		for _, span := range c.spans {
			if !slices.Contains(open, span) && !slices.Contains(opening, span) {
				opening = append(opening, span)
			}
		}
		slices.SortStableFunc(opening, outsideFirst)
		for _, span := range opening {
			open = append(open, span)
			s.pieces = append(s.pieces, piece{span: span, opens: true})
		}
		s.addChar(i)
	}
	closeTo(0, len(s.chars))
}

// findEnds sets until in each span of char i.
func (s *speller) findEnds(i int) {
	for _, span := range s.chars[i].spans {
		span.until = max(span.until, i)
		for span.until < len(s.chars) && slices.Contains(s.chars[span.until].spans, span) {
			span.until++
		}
	}
}

// staysOpen returns how many of the open spans, from the outermost, go on around c.
func (c *char) staysOpen(open []*span) int {
	opensSpan, linkEnd := false, 0
	for _, span := range c.spans {
		if slices.Contains(open, span) {
			continue
		}
		opensSpan = true
		if span.role() == doc.Link {
			linkEnd = span.until
		}
	}
	for depth, span := range open {
		switch {
		case !slices.Contains(c.spans, span),
			span.until < linkEnd,                 // it gives way, so that the link stays in one piece
			opensSpan && span.role() == doc.Code: // code holds no other mark
			return depth
		}
	}
	return len(open)
}

// outsideFirst orders spans that start together: the longest first, and code last.
func outsideFirst(a, b *span) int {
	switch {
	case a.role() == doc.Code:
		return 1
	case b.role() == doc.Code:
		return -1
	}
	return cmp.Or(b.until-a.until, a.rank-b.rank)
}

// isBareSpace reports whether c is written as white space, and so cannot stand
// just inside a delimiter of emphasis. c may be nil.
func isBareSpace(c *char) bool {
	if c == nil || c.inCode() {
		return false
	}
	if c.isBreak() {
		return !strings.HasPrefix(c.raw, "<")
	}
	isSpace := unicode.IsSpace(c.r) || util.IsSpaceRune(c.r)
	return isSpace && !strings.HasPrefix(c.raw, "&")
}

// trimEmphasis takes emphasis off the white space at its edges, so that spans nest
// as they will when the result is read.
func trimEmphasis(chars []char) {
	trim := func(i, neighbour int) {
		if !isBareSpace(&chars[i]) {
			return
		}
		var shared []*span
		if 0 <= neighbour && neighbour < len(chars) {
			shared = chars[neighbour].spans
		}
		chars[i].spans = slices.DeleteFunc(chars[i].spans, func(s *span) bool {
			return s.isEmphasis() && !slices.Contains(shared, s)
		})
	}
	for i := range chars {
		trim(i, i-1)
	}
	for i := range slices.Backward(chars) {
		trim(i, i+1)
	}
}

// editedBefore reports whether text was deleted or written just before char i.
func (s *speller) editedBefore(i int) bool {
	from, to := 0, len(s.was)
	if i > 0 {
		from = s.chars[i-1].from + len(s.chars[i-1].raw)
	}
	if i < len(s.chars) {
		to = s.chars[i].from
	}
	return from < 0 || from > to || strings.ContainsFunc(s.was[from:to], isWord)
}

// noteMove records that an edit before char i has moved a delimiter of span past space.
func (s *speller) noteMove(span *span, space *char, i int) {
	if span.old() && space.old() && s.editedBefore(i) {
		s.changedOld = true
	}
}

// addChar adds char i, and moves white space out of the start of emphasis.
func (s *speller) addChar(i int) {
	at, c := len(s.pieces), &s.chars[i]
	for ; at > 0 && isBareSpace(c); at-- {
		p := &s.pieces[at-1]
		if !p.opens || !p.span.isEmphasis() {
			break
		}
		s.noteMove(p.span, c, i)
	}
	s.pieces = slices.Insert(s.pieces, at, piece{char: c})
}

// addCloser ends span, which lasts up to char i, before any white space at its
// end, or drops it if it is empty.
func (s *speller) addCloser(span *span, i int) {
	at := len(s.pieces)
	for ; span.isEmphasis() && isBareSpace(s.pieces[at-1].char); at-- {
		s.noteMove(span, s.pieces[at-1].char, i)
	}
	opener := at - 1
	for isSpan(span.mark) && isBareSpace(s.pieces[opener].char) && !s.pieces[opener].isBreak() {
		opener-- // tags around nothing but spaces would not be read as a pair
	}
	isEmpty := s.pieces[opener].opens && s.pieces[opener].span == span
	if isEmpty {
		s.pieces = slices.Delete(s.pieces, opener, opener+1)
		return
	}
	s.pieces = slices.Insert(s.pieces, at, piece{span: span})
}

// trim drops the white space that an edit has left at the edge of a line, where
// it would turn into indentation, a hard break or a blank line.
func (s *speller) trim() {
	kept := s.pieces[:0]
	for _, p := range s.pieces {
		if p.endsLine() && s.place != inProse {
			p.char.renew()
		}
		isSoftBreak := p.endsLine() && isBlank(p.char.raw) && !p.char.inCode()
		switch {
		case p.isSuffix():
			kept = trimRight(kept, isSpaceOrLineEnd)
		case p.isSpace() && s.endsInLineStart(kept):
			continue
		case p.isSpace() && s.lossy && kept[len(kept)-1].isSpace():
			continue
		case isSoftBreak || s.isNewLineEnd(&p):
			kept = trimRight(kept, isSpaceInLine)
			if !p.isBreak() {
				break
			}
			if len(kept) > 0 && kept[len(kept)-1].isSpace() {
				kept = kept[:len(kept)-1] // a soft break gives way to a hard one
			}
			if s.endsInLineStart(kept) {
				p.char.renew() // two spaces on their own would be a blank line
			}
		}
		kept = append(kept, p)
	}
	s.pieces = trimRight(kept, isSpaceOrLineEnd)
}

// isNewLineEnd reports whether p is a new hard break that will end its line.
func (s *speller) isNewLineEnd(p *piece) bool {
	return s.place == inProse && p.isBreak() && !p.char.old()
}

// endsInLineStart reports whether what follows pieces starts a line.
func (s *speller) endsInLineStart(pieces []piece) bool {
	if len(pieces) == 0 {
		return true
	}
	last := &pieces[len(pieces)-1]
	return last.endsLine() || s.isNewLineEnd(last)
}

func isSpaceInLine(p *piece) bool { return p.isSpace() && !p.endsLine() }

func isSpaceOrLineEnd(p *piece) bool { return p.isSpace() || p.isBreak() && p.endsLine() }

// trimRight returns pieces without those at the end for which drop is true.
func trimRight(pieces []piece, drop func(*piece) bool) []piece {
	for len(pieces) > 0 && drop(&pieces[len(pieces)-1]) {
		pieces = pieces[:len(pieces)-1]
	}
	return pieces
}
