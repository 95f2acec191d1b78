package markdown

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/v2/util"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/internal/template"
)

// A repair compares what the speller meant, its pieces, with what the parser made
// of their source, its tokens. Both cover the same string, so they can be laid
// side by side. For the text "a *b*" followed by a bold "(c)" and the text "d":
//
//	source   a   *       b     *       **      (c)   **      d
//	pieces   text text   text  text    opener  text  closer  text
//	tokens   text opener text  closer  text    text  text    text
//
// They can disagree in two ways.
//
//   - Text was read as syntax, like the single stars. [speller.repairText]
//     escapes it.
//   - Syntax was read as text, like the double stars, since a delimiter cannot
//     close between punctuation and a letter. [speller.repairSyntax] and
//     repair_marks.go respell it, or its neighbour: "d" becomes "&#100;".
//
// Every repair reports whether it changed anything. If one did, the pieces are
// printed and parsed again.

// escape raises the escape of p to at least e, and reports whether that is a change.
func (s *speller) escape(p *piece, e escape) bool {
	if e == backslashed && !s.takesBackslash(p.char) {
		e = referenced
	}
	if p.escaped() >= e {
		return false
	}
	p.char.escape = e
	s.changedOld = s.changedOld || p.char.old()
	return true
}

// takesBackslash reports whether a backslash escapes c where it stands. Between an
// extension's delimiters or HTML tags it may not: kramdown reads no Markdown in <kbd>.
func (s *speller) takesBackslash(c *char) bool {
	return s.spelling().takesBackslash(c.r) && !c.inSpan("")
}

// escapeMore takes p to the next stronger escape.
func (s *speller) escapeMore(p *piece) bool {
	return s.escape(p, min(p.escaped()+1, referenced))
}

// escaped returns how p is escaped, by a repair or in its old source.
func (p *piece) escaped() escape {
	hasBackslash := p.isText() && len(p.text) > 1 && p.text[0] == '\\'
	if hasBackslash {
		return max(p.char.escape, backslashed)
	}
	return p.char.escape
}

// escapeForbidden writes the new characters that are in s.forbid as references.
// So it does those that would break a span in brackets, and U+FEFF, which at the
// start of a file would be a byte order mark.
func (s *speller) escapeForbidden() {
	for i := range s.pieces {
		p := &s.pieces[i]
		if p.char == nil || p.char.old() || !p.isText() {
			continue
		}
		r := p.char.r
		breaksBrackets := strings.ContainsRune("[]\\`", r) && p.char.inSpan("[")
		if r == '\uFEFF' || breaksBrackets || strings.ContainsRune(s.forbid, r) {
			s.escape(p, referenced)
		}
	}
}

// repairText escapes text that was read as syntax. It leaves old characters alone
// while there are new ones to try.
func (s *speller) repairText(tokens []token) bool {
	var added, old []*piece
	first := 0 // the first piece that reaches into the token
	for _, t := range tokens {
		for first < len(s.pieces) && s.pieces[first].end() <= t.start {
			first++
		}
		for _, p := range s.culprits(t, misreadIn(t, s.pieces[first:])) {
			if p.char.old() {
				old = append(old, p)
			} else {
				added = append(added, p)
			}
		}
	}
	chosen := added
	if len(chosen) == 0 {
		chosen = old
	}
	// What is already escaped and still misread is inside something else, which comes first.
	isEscaped := func(p *piece) bool { return len(p.text) > 1 }
	plain := slices.DeleteFunc(slices.Clone(chosen), isEscaped)
	if len(plain) > 0 {
		chosen = plain
	}
	for _, p := range slices.Compact(chosen) {
		s.escapeMore(p)
	}
	return len(chosen) > 0
}

// misreadIn returns the punctuation among pieces that was meant as text, but is
// part of the syntax t. The first of pieces is the first that reaches into t.
func misreadIn(t token, pieces []piece) (misread []*piece) {
	if t.kind == literal {
		return nil
	}
	for i := 0; i < len(pieces) && pieces[i].start < t.end; i++ {
		p := &pieces[i]
		if !p.isText() || !isASCIIPunct(p.char.r) || p.char.escape == referenced {
			continue
		}
		// An escape that is exactly this piece is right. One that starts inside
		// it is the fault of an earlier piece.
		isOwnEscape := p.start == t.start && p.end() == t.end
		if t.kind == spelled && (isOwnEscape || p.start < t.start) {
			continue
		}
		misread = append(misread, p)
	}
	return misread
}

func isASCIIPunct(r rune) bool { return r < unicode.MaxASCII && util.IsPunct(byte(r)) }

// culprits returns which of the characters that were misread as t to escape:
// as few as will break that syntax, and new ones rather than old.
func (s *speller) culprits(t token, misread []*piece) []*piece {
	if len(misread) == 0 {
		return nil
	}
	first := misread[0]
	switch {
	case t.kind == spelled && first.text != `\` && first.text != "&":
		return nil
	case t.kind == atom:
		return leafCulprits(s.text[t.start:t.end], t.end, misread)
	case t.kind >= opener && t.link == nil:
		return misread // half of "**" would still be a delimiter
	case t.kind == closer && len(misread) > 1:
		// An old "[a]" has become a link through a new "(" or "[" after it.
		second := misread[1]
		if first.char.old() && !second.char.old() && second.start == first.end() {
			return misread[1:2]
		}
	}
	return misread[:1]
}

// leafCulprits is culprits for text that was read as a leaf with some source,
// which stops at the offset end.
func leafCulprits(source string, end int, misread []*piece) []*piece {
	first, last := misread[0], misread[len(misread)-1]
	closedByEdit := first.char.old() && !last.char.old() && last.end() == end
	if closedByEdit {
		return misread[len(misread)-1:]
	}
	if len(misread) > 1 {
		// Escaping the first would leave "{{" for a template engine, or make a
		// link of an image.
		isTag := template.OpensLiquid(source[0], source[1])
		isImage := strings.HasPrefix(source, "![") && misread[1].text == "["
		if isTag || isImage {
			return misread[1:2]
		}
	}
	if strings.HasPrefix(source, "$") { // either dollar could pair with another
		return slices.DeleteFunc(misread, func(p *piece) bool { return p.text != "$" })
	}
	return misread[:1]
}

// repairSyntax respells delimiters and leaves that were not read as such.
func (s *speller) repairSyntax(tokens []token) bool {
	if len(tokens) == 0 {
		return false
	}
	linkTokens := map[int]token{} // the openers and closers of links, by start
	for _, t := range tokens {
		if t.kind >= opener && t.link != nil {
			linkTokens[t.start] = t
		}
	}
	var failed []piece // delimiters
	changed := false
	k := 0 // the token in which the piece starts
	for i := range s.pieces {
		p := &s.pieces[i]
		for k < len(tokens)-1 && tokens[k].end <= p.start {
			k++
		}
		t := tokens[k]
		switch {
		case p.char != nil:
			isLeaf := p.char.node != nil && !p.isSuffix()
			readAsLeaf := t.kind == atom && t.start == p.start && t.end >= p.end()
			if isLeaf && !readAsLeaf {
				changed = s.repairLeaf(i) || changed
			}
		case p.span.role() == doc.Link:
			if !readAsLink(p, linkTokens[p.start]) {
				failed = append(failed, *p)
			}
		case t.kind < opener || t.link != nil:
			failed = append(failed, *p)
		}
	}
	return changed || s.breakBareLinks(tokens) || s.repairLinks(failed) || s.swapDelimiter(failed)
}

// repairLeaf parts the leaf at piece i from neighbours that hide it.
func (s *speller) repairLeaf(i int) bool {
	p := &s.pieces[i]
	if p.isBreak() {
		return s.escape(p, referenced)
	}
	if strings.HasPrefix(p.text, "$") { // math cannot touch a word
		return s.encodeWordAt(i-1) || s.encodeWordAt(i+1)
	}
	next := s.textPiece(i + 1) // "[[a]]" or "[^a]" before "(" starts a link
	return next != nil && next.text == "(" && s.escape(next, backslashed)
}

// encodeWordAt writes piece i as a character reference if it is part of a word.
// To a delimiter next to it, it is then punctuation.
func (s *speller) encodeWordAt(i int) bool {
	p := s.textPiece(i)
	if p == nil {
		return false
	}
	r, _ := utf8.DecodeRuneInString(p.text)
	return isWord(r) && s.escape(p, referenced)
}

func isWord(r rune) bool { return !util.IsSpaceRune(r) && !util.IsPunctRune(r) }
