package markdown

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/v2/util"

	"github.com/stet-engine/stet/doc"
)

// arrange nests the spans of s.chars, and splits those that overlap.
func (s *speller) arrange() {
	s.pieces = slices.Grow(s.pieces[:0], len(s.chars)+8)
	var open, opening []*span
	shut := func(depth, i int) {
		for ; len(open) > depth; open = open[:len(open)-1] {
			s.addCloser(open[len(open)-1], i)
		}
	}
	for i := range s.chars {
		c := &s.chars[i]
		depth, linkEnd, opens := 0, 0, false
		for _, span := range c.spans {
			for span.until = max(span.until, i); span.until < len(s.chars) && slices.Contains(s.chars[span.until].spans, span); {
				span.until++
			}
			if !slices.Contains(open, span) {
				if opens = true; span.role() == doc.Link {
					linkEnd = span.until
				}
			}
		}
		// Code holds no other mark, and emphasis gives way to a link that outlasts it.
		for depth < len(open) && slices.Contains(c.spans, open[depth]) && open[depth].until >= linkEnd &&
			(!opens || open[depth].role() != doc.Code) {
			depth++
		}
		shut(depth, i)
		opening = opening[:0]
		for _, span := range c.spans {
			if !slices.Contains(open, span) && !slices.Contains(opening, span) {
				opening = append(opening, span)
			}
		}
		slices.SortStableFunc(opening, func(a, b *span) int {
			switch {
			case a.role() == doc.Code:
				return 1
			case b.role() == doc.Code:
				return -1
			}
			return cmp.Or(b.until-a.until, a.rank-b.rank)
		})
		for _, span := range opening {
			open, s.pieces = append(open, span), append(s.pieces, piece{span: span, opens: true})
		}
		s.addChar(i)
	}
	shut(0, len(s.chars))
}

// repels reports whether c cannot stand just inside a delimiter of emphasis.
func repels(c *char) bool {
	if c == nil || c.inCode() {
		return false
	}
	if c.isBreak() {
		return !strings.HasPrefix(c.raw, "<")
	}
	return (unicode.IsSpace(c.r) || util.IsSpaceRune(c.r)) && !strings.HasPrefix(c.raw, "&")
}

// trimEmphasis takes emphasis off the white space at its edges, so that spans nest
// as they will when the result is read.
func trimEmphasis(chars []char) {
	trim := func(i, outer int) {
		if c := &chars[i]; repels(c) {
			c.spans = slices.DeleteFunc(c.spans, func(s *span) bool {
				return s.isEmphasis() && (outer < 0 || outer == len(chars) || !slices.Contains(chars[outer].spans, s))
			})
		}
	}
	for i := range chars {
		trim(i, i-1)
	}
	for i := range slices.Backward(chars) {
		trim(i, i+1)
	}
}

// cutBefore reports whether text was deleted or written just before char i.
func (s *speller) cutBefore(i int) bool {
	from, to := 0, len(s.was)
	if i > 0 {
		from = s.chars[i-1].from + len(s.chars[i-1].raw)
	}
	if i < len(s.chars) {
		to = s.chars[i].from
	}
	return from < 0 || from > to || strings.ContainsFunc(s.was[from:to], isWord)
}

// addChar adds char i, and moves white space out of the start of emphasis.
func (s *speller) addChar(i int) {
	at, c := len(s.pieces), &s.chars[i]
	for repels(c) && at > 0 && s.pieces[at-1].opens && s.pieces[at-1].span.isEmphasis() {
		at--
		s.widened = s.widened || c.old() && s.pieces[at].span.old() && s.cutBefore(i)
	}
	s.pieces = slices.Insert(s.pieces, at, piece{char: c})
}

// addCloser ends span, which lasts up to char i, before any white space at its
// end, or drops it if it is empty.
func (s *speller) addCloser(span *span, i int) {
	at := len(s.pieces)
	for span.isEmphasis() && repels(s.pieces[at-1].char) {
		at--
		s.widened = s.widened || s.pieces[at].char.old() && span.old() && s.cutBefore(i)
	}
	if s.pieces[at-1].opens && s.pieces[at-1].span == span {
		s.pieces = slices.Delete(s.pieces, at-1, at)
		return
	}
	s.pieces = slices.Insert(s.pieces, at, piece{span: span})
}

// trim drops the white space that an edit has left at the edge of a line, where
// it would turn into indentation, a hard break or a blank line.
func (s *speller) trim() {
	kept := s.pieces[:0]
	dropSpaces := func(all bool) {
		for len(kept) > 0 {
			if p := &kept[len(kept)-1]; !(p.isSpace() && !p.endsLine() || all && (p.isSpace() || p.char != nil && p.char.isBreak() && p.endsLine())) {
				break
			}
			kept = kept[:len(kept)-1]
		}
	}
	atLineStart := func() bool {
		if len(kept) == 0 {
			return true
		}
		p := &kept[len(kept)-1]
		return p.endsLine() || s.place == inProse && p.char != nil && p.char.isBreak() && !p.char.old()
	}
	for _, p := range s.pieces {
		c := p.char
		if c != nil && p.endsLine() && s.place != inProse {
			c.renew()
		}
		switch {
		case c == nil:
		case is(c.node, blockSuffix):
			dropSpaces(true)
		case p.isSpace() && (atLineStart() || s.lossy && kept[len(kept)-1].isSpace()):
			continue
		case c.isBreak() && !c.old() && s.place == inProse, p.endsLine() && isBlank(c.raw) && !c.inCode():
			if dropSpaces(false); c.isBreak() && len(kept) > 0 && kept[len(kept)-1].isSpace() {
				kept = kept[:len(kept)-1] // a soft break gives way to a hard one
			}
			if c.isBreak() && atLineStart() {
				c.renew()
			}
		}
		kept = append(kept, p)
	}
	dropSpaces(true)
	s.pieces = kept
}
