package markdown

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/v2/util"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/internal/weburl"
)

// raise escapes p at least as far as e, and reports whether that is a change.
func (s *speller) raise(p *piece, e escape) bool {
	if p.char.escape >= e {
		return false
	}
	p.char.escape, s.widened = e, s.widened || p.char.old()
	return true
}

// escapeMore takes p to the next stronger escape.
func (s *speller) escapeMore(p *piece) bool {
	e := p.char.escape
	if strings.HasPrefix(p.text, `\`) && len(p.text) > 1 {
		e = max(e, backslashed)
	}
	return s.raise(p, min(e+1, referenced))
}

// unwrapAutolinks spells out each autolink that now holds more than text.
func (s *speller) unwrapAutolinks() {
	var auto *span
	for _, p := range s.pieces {
		switch {
		case p.span != nil && p.span.style >= angled:
			if auto = nil; p.opens {
				auto = p.span
			}
		case auto != nil && (p.char == nil || p.char.node != nil):
			auto.style, auto.link, s.widened = direct, nil, s.widened || auto.old()
			auto = nil
		}
	}
}

// escapeBrackets escapes the brackets in a link's text if they do not pair up.
func (s *speller) escapeBrackets() {
	var brackets []*piece
	var seen []byte
	for i := range s.pieces {
		switch p := &s.pieces[i]; {
		case p.span != nil && p.span.role() == doc.Link:
			if !p.opens && p.span.style < angled && !balanced(string(seen), '[', ']') {
				for _, b := range brackets {
					s.raise(b, backslashed)
				}
			}
			brackets, seen = brackets[:0], seen[:0]
		case p.char != nil && (p.char.r == '[' || p.char.r == ']') && len(p.char.raw) <= 1 && p.isText():
			brackets, seen = append(brackets, p), append(seen, byte(p.char.r))
		}
	}
}

// escapeActive escapes what other programs would run, even where stet reads it
// as text: the start of an HTML tag, a template tag, an MDX expression or an
// Obsidian comment.
func (s *speller) escapeActive() (changed bool, err error) {
	for i := range s.pieces {
		p := &s.pieces[i]
		if p.char == nil || p.char.node != nil || p.text == "" {
			continue
		}
		last, next, wasNext := p.text[len(p.text)-1], byte(' '), byte(' ')
		if p.end() < len(s.text) {
			next = s.text[p.end()]
		}
		if p.from >= 0 && p.from+len(p.text) < len(s.was) {
			wasNext = s.was[p.from+len(p.text)]
		}
		opensTag := func(c byte) bool {
			return 'a' <= c|0x20 && c|0x20 <= 'z' || c == '/' || c == '!' || c == '?' || s.reader.mdx && !util.IsSpace(c)
		}
		switch {
		case opensTemplate(last, next) && !opensTemplate(last, wasNext):
			if after := &s.pieces[s.pieceAt(p.end())]; after.isText() {
				changed = s.raise(after, backslashed) || changed
			} else if p.isText() {
				changed = s.raise(p, referenced) || changed
			} else if !p.char.inCode() {
				for _, l := range p.char.spans {
					l.style, s.widened = direct, s.widened || l.old() // an autolink cannot hold an escape
				}
				s.print()
				_, err := s.escapeActive()
				return true, err
			} else if s.templated && !s.reader.mdx {
				return false, errActiveCode
			}
			if !s.reader.mdx {
				continue
			}
			fallthrough
		case p.text == "{" && s.reader.mdx, p.text == bom:
			if p.isText() && !p.char.old() {
				changed = s.raise(p, backslashed) || changed
			}
		case last == '%' && next == '%' && wasNext != '%' && s.habits.obsidian:
			if after := &s.pieces[s.pieceAt(p.end())]; after.isText() {
				changed = s.raise(after, backslashed) || changed
			}
		case p.text == "<" && p.isText() && opensTag(next) && !opensTag(wasNext):
			changed = s.raise(p, backslashed) || changed
		}
	}
	return changed, nil
}

// mendText escapes text that was read as syntax. It leaves old characters alone
// while there are new ones to try.
func (s *speller) mendText(tokens []token) bool {
	var fresh, old []*piece
	i := 0
	for _, t := range tokens {
		for i < len(s.pieces) && s.pieces[i].end() <= t.start {
			i++
		}
		var misread []*piece
		for j := i; t.kind != literal && j < len(s.pieces) && s.pieces[j].start < t.end; j++ {
			p := &s.pieces[j]
			if p.isText() && p.char.r < unicode.MaxASCII && util.IsPunct(byte(p.char.r)) && p.char.escape < referenced &&
				(t.kind != spelled || p.start != t.start || p.end() != t.end) && (t.kind != spelled || p.start >= t.start) {
				misread = append(misread, p)
			}
		}
		for _, p := range s.culprits(t, misread) {
			if p.char.old() {
				old = append(old, p)
			} else {
				fresh = append(fresh, p)
			}
		}
	}
	if len(fresh) == 0 {
		fresh = old
	}
	// What is already escaped and still misread is inside something else, which comes first.
	if plain := slices.DeleteFunc(slices.Clone(fresh), func(p *piece) bool { return len(p.text) > 1 }); len(plain) > 0 {
		fresh = plain
	}
	for _, p := range slices.Compact(fresh) {
		s.escapeMore(p)
	}
	return len(fresh) > 0
}

// culprits returns which of the characters that were misread as t to escape.
func (s *speller) culprits(t token, misread []*piece) []*piece {
	if len(misread) == 0 || t.kind >= opener && t.link == nil {
		return misread
	}
	first, last := misread[0], misread[len(misread)-1]
	switch source := s.text[t.start:t.end]; {
	case t.kind == spelled && first.text != `\` && first.text != "&":
		return nil
	case t.kind == closer && first.char.old() && len(misread) > 1 && !misread[1].char.old() && misread[1].start == first.end():
		return misread[1:2] // the "(" or "[" after a link's text
	case t.kind != atom:
	case first.char.old() && !last.char.old() && last.end() == t.end:
		return misread[len(misread)-1:]
	case len(misread) > 1 && (opensTemplate(source[0], source[1]) || strings.HasPrefix(source, "![") && misread[1].text == "["):
		return misread[1:2]
	case strings.HasPrefix(source, "$"):
		return slices.DeleteFunc(misread, func(p *piece) bool { return p.text != "$" })
	}
	return misread[:1]
}

// mendSyntax respells delimiters and leaves that were not read as such.
func (s *speller) mendSyntax(tokens []token) bool {
	var failed []piece
	changed := false
	links := map[int]token{} // the openers and closers of links, by start
	for _, t := range tokens {
		if t.kind >= opener && t.link != nil {
			links[t.start] = t
		}
	}
	k := 0
	for i := range s.pieces {
		p := &s.pieces[i]
		for k < len(tokens)-1 && tokens[k].end <= p.start {
			k++
		}
		if k == len(tokens) {
			break
		}
		switch t := tokens[k]; {
		case p.char != nil:
			if p.char.node != nil && !is(p.char.node, blockSuffix) && (t.kind != atom || t.start != p.start || t.end < p.end()) {
				changed = s.mendLeaf(i) || changed
			}
		case p.span.role() == doc.Link:
			if t, ok := links[p.start]; !ok || t.end != p.end() || t.link.style >= angled && !keepsScheme(p.span, t.link.href) {
				failed = append(failed, *p)
			}
		case t.kind < opener || t.link != nil:
			failed = append(failed, *p)
		}
	}
	// A bare URL takes in the delimiters and escapes that follow it.
	for _, t := range tokens {
		if t.kind == opener && t.link != nil && t.link.style == bare && !changed {
			changed = s.breakBareLink(t.start, t.start+len(t.link.text))
		}
	}
	return changed || s.mendLinks(failed) || s.swapDelimiter(failed)
}

// keepsScheme reports whether an autolink, whose address follows its text, may
// come to point at href.
func keepsScheme(span *span, href string) bool {
	was := span.mark.Attrs().String("href")
	return href == was || span.old() && (weburl.Safe(href) || weburl.Scheme(href) == weburl.Scheme(was))
}

// breakBareLink stops the text between two offsets from being a bare link, if
// that hides syntax in it, or if no link may be bare.
func (s *speller) breakBareLink(start, end int) bool {
	inside := s.pieces[s.pieceAt(start):min(s.pieceAt(end-1)+1, len(s.pieces))]
	if !s.exactLinks && !slices.ContainsFunc(inside, func(p piece) bool {
		return p.text != "" && (!p.isText() || p.text != string(p.char.r) && p.text != p.char.raw)
	}) {
		return false
	}
	for i := range inside {
		p := &inside[i]
		if p.char == nil {
			continue
		}
		if at := slices.IndexFunc(p.char.spans, func(s *span) bool { return s.style == bare }); at >= 0 {
			return s.mendLinks([]piece{{span: p.char.spans[at]}})
		}
		if p.isText() && (p.text == ":" || p.text == "." || p.text == "@") {
			return s.raise(p, backslashed)
		}
	}
	return false
}

// mendLeaf parts the leaf at piece i from neighbours that hide it.
func (s *speller) mendLeaf(i int) (changed bool) {
	if p := &s.pieces[i]; p.char.isBreak() {
		return s.raise(p, referenced)
	}
	if strings.HasPrefix(s.pieces[i].text, "$") {
		changed = s.encodeWordAt(i - 1)
		return changed || s.encodeWordAt(i+1)
	}
	return i+1 < len(s.pieces) && s.pieces[i+1].isText() && s.pieces[i+1].text == "(" && s.raise(&s.pieces[i+1], backslashed)
}

// encodeWordAt writes piece i as a character reference if it is part of a word.
// To a delimiter next to it, it is then punctuation.
func (s *speller) encodeWordAt(i int) bool {
	if i < 0 || i >= len(s.pieces) || !s.pieces[i].isText() {
		return false
	}
	r, _ := utf8.DecodeRuneInString(s.pieces[i].text)
	return isWord(r) && s.raise(&s.pieces[i], referenced)
}

func isWord(r rune) bool { return !util.IsSpaceRune(r) && !util.IsPunctRune(r) }

// mendDelimiters gives each delimiter neighbours that let it be one.
func (s *speller) mendDelimiters() (changed bool) {
	for i := range s.pieces {
		p := &s.pieces[i]
		if p.span == nil || p.span.role() == doc.Link {
			continue
		}
		changed = p.span.isEmphasis() && s.mendFlanks(i) || changed
		sign := rune(p.text[0])
		if p.span.role() == doc.Code {
			sign = '`'
		}
		for _, j := range [...]int{i - 1, i + 1} {
			switch {
			case j < 0 || j == len(s.pieces) || !s.pieces[j].isText() || s.pieces[j].char.r != sign:
			case sign == '~' && j < i && strings.HasSuffix(s.pieces[j].text, "~"): // even an escaped one spoils the run
				changed = s.raise(&s.pieces[j], referenced) || changed
			case (sign == '~' || sign == '`') && len(s.pieces[j].text) == 1:
				changed = s.raise(&s.pieces[j], backslashed) || changed
			}
		}
	}
	return changed
}

// mendFlanks makes the delimiter at piece i one that can open or close.
func (s *speller) mendFlanks(i int) bool {
	p := &s.pieces[i]
	same := func(j int) bool {
		return 0 <= j && j < len(s.pieces) && s.pieces[j].span != nil && (s.pieces[j].text == "" || s.pieces[j].text[0] == p.text[0])
	}
	left, right := i, i
	for same(left - 1) {
		left--
	}
	for same(right + 1) {
		right++
	}
	inner, _ := utf8.DecodeRuneInString(s.text[s.pieces[right].end():][:min(4, len(s.text)-s.pieces[right].end())] + " ")
	outer, _ := utf8.DecodeLastRuneInString(" " + s.text[max(0, s.pieces[left].start-4):s.pieces[left].start])
	outside := left - 1
	if !p.opens {
		inner, outer, outside = outer, inner, right+1
	}
	switch {
	case !isWord(outer):
		return false
	case p.text[0] == '_' && p.span.tries == 0:
		p.span.delimiter, s.widened = '*', s.widened || p.span.old()
		p.span.tries++
		return true
	case p.text[0] == '_' && p.span.delimiter == '*':
		return false
	}
	return (p.text[0] == '_' || !isWord(inner)) && s.encodeWordAt(outside)
}

// mendLinks takes each link among failed to a more explicit style.
func (s *speller) mendLinks(failed []piece) (changed bool) {
	done := map[*span]bool{}
	for _, p := range failed {
		l := p.span
		if done[l] || l.role() != doc.Link || l.style == direct {
			continue
		}
		if l.style == selfLabelled {
			full := *l.link
			full.style, full.tail = labelled, "]["+strings.ReplaceAll(full.text, "\n", " ")+"]"
			l.style, l.link = labelled, &full
		} else {
			l.style, l.link = direct, nil
		}
		done[l], changed, s.widened = true, true, s.widened || l.old()
	}
	if changed {
		s.escapeBrackets()
	}
	return changed
}

// swapDelimiter tries "_" for "*" or the reverse, on one span among pieces in
// each run of emphasis: a new one if there is any.
func (s *speller) swapDelimiter(pieces []piece) bool {
	var best *piece
	cost := func(p *piece) int {
		if p.span.old() {
			return 4*p.span.tries + 2
		}
		if p.span.role() == doc.Strong {
			return 4*p.span.tries + 1
		}
		return 4 * p.span.tries
	}
	for i := range pieces {
		if p := &pieces[i]; p.span != nil && p.span.isEmphasis() && p.span.role() != doc.Strike && p.span.tries < 2 && (best == nil || cost(p) < cost(best)) {
			best = p
		}
	}
	if best == nil {
		return false
	}
	best.span.delimiter = '*' + '_' - best.text[0]
	best.span.tries++
	s.widened = s.widened || best.span.old()
	return true
}
