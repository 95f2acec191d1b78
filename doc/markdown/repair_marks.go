package markdown

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/internal/weburl"
)

// These repairs make the delimiters of emphasis, code and links read as such;
// see repair.go.

// repairDelimiters gives each delimiter of emphasis or code neighbours that let
// it be one. It needs no parse.
func (s *speller) repairDelimiters() (changed bool) {
	for i := range s.pieces {
		p := &s.pieces[i]
		if p.span == nil || p.span.role() == doc.Link || isSpan(p.span.mark) {
			continue
		}
		if p.span.isEmphasis() {
			changed = s.repairFlanking(i) || changed
		}
		switch {
		case p.span.role() == doc.Code:
			changed = s.partFromRun(i-1, '`', backslashed) || changed
			changed = s.partFromRun(i+1, '`', backslashed) || changed
		case p.text[0] == '~':
			changed = s.partFromRun(i-1, '~', referenced) || changed // even "\~" spoils the run
			changed = s.partFromRun(i+1, '~', backslashed) || changed
		}
	}
	return changed
}

// partFromRun escapes piece i if it is the text sign, which would lengthen the
// delimiter next to it.
func (s *speller) partFromRun(i int, sign rune, e escape) bool {
	p := s.textPiece(i)
	if p == nil || p.char.r != sign || !strings.HasSuffix(p.text, string(sign)) {
		return false
	}
	return s.escape(p, e)
}

// repairFlanking makes the delimiter at piece i one that can open or close.
//
// With a letter on its outer side, "_" never can, and "*" only with a letter on
// its inner side too (https://spec.commonmark.org/0.31.2/#left-flanking-delimiter-run).
// So "x_y_z" becomes "x*y*z", and "x*(y)*" becomes "&#120;*(y)*".
func (s *speller) repairFlanking(i int) bool {
	p := &s.pieces[i]
	left, right := s.delimiterRun(i)
	before, after := ' ', ' '
	if start := s.pieces[left].start; start > 0 {
		before, _ = utf8.DecodeLastRuneInString(s.text[:start])
	}
	if end := s.pieces[right].end(); end < len(s.text) {
		after, _ = utf8.DecodeRuneInString(s.text[end:])
	}
	outer, inner, outside := before, after, left-1
	if !p.opens {
		outer, inner, outside = after, before, right+1
	}
	switch {
	case !isWord(outer):
		return false
	case p.text[0] != '_':
		return !isWord(inner) && s.encodeWordAt(outside)
	case p.span.swaps == 0:
		s.setDelimiter(p.span, '*')
		return true
	case p.span.delimiter == '*': // its other end has just been repaired
		return false
	}
	return s.encodeWordAt(outside)
}

// delimiterRun returns the first and last of the adjacent delimiters that a
// parser sees as one run with piece i.
func (s *speller) delimiterRun(i int) (left, right int) {
	sign := s.pieces[i].text[0]
	inRun := func(p *piece) bool { return p.span != nil && (p.text == "" || p.text[0] == sign) }
	left, right = i, i
	for left > 0 && inRun(&s.pieces[left-1]) {
		left--
	}
	for right+1 < len(s.pieces) && inRun(&s.pieces[right+1]) {
		right++
	}
	return left, right
}

// swapDelimiter tries "_" for "*", or the reverse, on one span among pieces.
func (s *speller) swapDelimiter(pieces []piece) bool {
	var best *piece
	for i := range pieces {
		p := &pieces[i]
		if p.span == nil || !p.span.canSwap() {
			continue
		}
		if best == nil || p.span.swapCost() < best.span.swapCost() {
			best = p
		}
	}
	if best == nil {
		return false
	}
	s.setDelimiter(best.span, otherDelimiter(best.text[0]))
	return true
}

// canSwap reports whether s has two delimiters to choose from, and has not yet
// gone to the other and back.
func (s *span) canSwap() bool {
	return (s.role() == doc.Strong || s.role() == doc.Emphasis) && s.swaps < 2
}

// swapCost orders the spans to swap: the least swapped first, and among those
// new italics, then new bold, then old spans.
func (s *span) swapCost() int {
	cost := 3 * s.swaps
	switch {
	case s.old():
		return cost + 2
	case s.role() == doc.Strong:
		return cost + 1
	}
	return cost
}

func otherDelimiter(c byte) byte {
	if c == '*' {
		return '_'
	}
	return '*'
}

func (s *speller) setDelimiter(span *span, c byte) {
	span.delimiter = c
	span.swaps++
	s.changedOld = s.changedOld || span.old()
}

// readAsLink reports whether the link delimiter p was read as the token t, which
// is zero if no link's token starts there.
func readAsLink(p *piece, t token) bool {
	if t.link == nil || t.end != p.end() {
		return false
	}
	// An autolink's address follows its text, but never into an unsafe scheme.
	was, href := p.span.mark.Attrs().String("href"), t.link.href
	if !t.link.style.isAutolink() || href == was {
		return true
	}
	return p.span.old() && (weburl.Safe(href) || weburl.Scheme(href) == weburl.Scheme(was))
}

// repairLinks takes each link among the failed delimiters to a more explicit style.
func (s *speller) repairLinks(failed []piece) (changed bool) {
	done := map[*span]bool{}
	for _, p := range failed {
		if p.span.role() != doc.Link || p.span.style == direct || done[p.span] {
			continue
		}
		s.spellOut(p.span)
		done[p.span], changed = true, true
	}
	if changed {
		s.escapeBrackets()
	}
	return changed
}

// spellOut makes "[a][a]" of "[a]", and "[a](href)" of any other link.
func (s *speller) spellOut(l *span) {
	s.changedOld = s.changedOld || l.old()
	if l.style != selfLabelled {
		l.style, l.link = direct, nil
		return
	}
	full := *l.link
	full.style, full.tail = labelled, "]["+oneLineOf(full.text)+"]"
	l.style, l.link = labelled, &full
}

// unwrapAutolinks spells out each autolink that holds more than text.
func (s *speller) unwrapAutolinks() {
	var open *span
	for _, p := range s.pieces {
		isDelimiter := p.span != nil && p.span.style.isAutolink()
		isCharacter := p.char != nil && p.char.node == nil
		switch {
		case isDelimiter && p.opens:
			open = p.span
		case isDelimiter:
			open = nil
		case open != nil && !isCharacter:
			s.spellOut(open)
			open = nil
		}
	}
}

// escapeBrackets escapes the brackets in a link's text if they do not pair up.
func (s *speller) escapeBrackets() {
	var brackets []*piece // since the last delimiter of a link
	var signs []byte
	for i := range s.pieces {
		p := &s.pieces[i]
		if p.isPlainBracket() {
			brackets = append(brackets, p)
			signs = append(signs, byte(p.char.r))
		}
		if p.span == nil || p.span.role() != doc.Link {
			continue
		}
		closesText := !p.opens && !p.span.style.isAutolink()
		if closesText && !balanced(string(signs), '[', ']') {
			for _, b := range brackets {
				s.escape(b, backslashed)
			}
		}
		brackets, signs = brackets[:0], signs[:0]
	}
}

// isPlainBracket reports whether p is a square bracket that the owner has not escaped.
func (p *piece) isPlainBracket() bool {
	if p.char == nil || p.char.r != '[' && p.char.r != ']' {
		return false
	}
	return len(p.char.raw) <= 1 && p.isText()
}

// breakBareLinks stops the first bare URL that should not be a link from being one.
// That is a URL which has swallowed the delimiters or escapes after it, or any
// URL if links must be exact.
func (s *speller) breakBareLinks(tokens []token) bool {
	for _, t := range tokens {
		if t.kind != opener || t.link == nil || t.link.style != bare {
			continue
		}
		first, last := s.pieceAt(t.start), s.pieceAt(t.start+len(t.link.text)-1)
		inside := s.pieces[first:min(last+1, len(s.pieces))]
		unwanted := s.exactLinks || slices.ContainsFunc(inside, isSyntax)
		if unwanted && s.breakBareLink(inside) {
			return true
		}
	}
	return false
}

// isSyntax reports whether p is a delimiter, a leaf or a new escape.
func isSyntax(p piece) bool {
	if p.text == "" {
		return false
	}
	return !p.isText() || p.text != string(p.char.r) && p.text != p.char.raw
}

// breakBareLink spells out the old bare link among pieces, or else escapes the
// sign that makes a URL of them.
func (s *speller) breakBareLink(pieces []piece) bool {
	for i := range pieces {
		p := &pieces[i]
		if p.char == nil {
			continue
		}
		if link := p.char.spanWithStyle(bare); link != nil {
			return s.repairLinks([]piece{{span: link}})
		}
		if p.isText() && len(p.text) == 1 && strings.Contains(":.@", p.text) {
			return s.escape(p, backslashed)
		}
	}
	return false
}
