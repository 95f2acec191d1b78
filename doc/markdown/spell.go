package markdown

import (
	"errors"
	"slices"
	"strings"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/internal/diff"
)

// Spelling turns the inline content of one block into source.
//
// What a character means in Markdown depends on its neighbours, so no table can
// say which ones to escape. The speller starts with the plainest source, parses
// it, and repairs what was misread, until nothing is. Say that "fast" is
// replaced by "*very* fast" in
//
//	A __fast__ &amp; small one
//
//  1. The new content becomes a list of chars. Those that a diff finds in the old
//     content take over their old source, so "&" is still "&amp;", and the bold
//     is still the span between "__" and "__" (chars.go, spans.go).
//  2. The spans are nested, which gives a list of pieces: chars and delimiters
//     (arrange.go).
//  3. The pieces are printed (print.go): __*very* fast__ &amp; small one
//  4. The parser finds emphasis where two pieces were meant as text, so those
//     two are escaped (repair.go, repair_marks.go, lines.go).
//  5. Printed again, it reads back right: __\*very\* fast__ &amp; small one
//
// The site's renderer is not our parser. What it would take for syntax, and our
// parser would not, is found by patterns (hazard.go), and what it accepts as an
// escape is in its dialect's spelling (spelling.go).
//
// A repair changes new chars if it can, and old ones only if it must. Each one
// moves a char or span to a more explicit spelling and none moves back, so the
// loop ends.

// A speller writes the inline content of one block.
type speller struct {
	*writer

	// Where the content goes. The caller sets these.
	place   place
	startOf doc.Role // the role of the container whose first line this is, if any
	led     bool     // the text follows a task box or callout marker
	under   bool     // it is on the line after a callout marker, which it continues
	forbid  string   // characters that would end the text there, such as a title's quote

	from []*block // the old blocks that the content comes from
	was  string   // their source
	want doc.Fragment

	chars  []char
	pieces []piece
	text   string // the pieces, printed

	shield     bool // text starts with an encoded space, so that its first leaf starts no block
	changedOld bool // old source outside the edit had to change
}

// maxRounds bounds how often one block is printed and repaired.
const maxRounds = 16

var errUnspellable = errors.New("its formatting has no spelling in Markdown")

// spell sets s.text to the source for content, which comes from the old
// textblocks or cells in from. If it has been rewritten, it keeps none of their
// spelling.
func (s *speller) spell(content doc.Fragment, from []*block, rewritten bool) error {
	oldChars, old := s.readOld(from)
	content, suffix := withoutSuffix(content)
	old, oldSuffix := withoutSuffix(old)
	var oldSuffixChar *char
	if oldSuffix != nil {
		last := len(oldChars) - 1
		oldChars, oldSuffixChar = oldChars[:last], &oldChars[last]
	}

	shield := shieldSize(old, content)
	oldChars, old = oldChars[shield:], old.Cut(shield, old.Size())

	hunks := []diff.Hunk{{A1: old.Size(), B1: content.Size()}}
	if len(from) > 0 && !rewritten {
		hunks = s.diff(old, content, shield)
	}
	if s.spelling().trimsCode && partCode(old).Equal(old) { // unless the owner's is so too
		content = partCode(content)
	}
	s.want = content
	s.chars = newChars(content)
	carryOver(s.chars, oldChars, hunks)
	s.dropStrayWraps()
	if len(hunks) == 0 {
		s.keepUnlinked(oldChars)
	}
	ending := s.suffixChars(suffix, oldSuffix, oldSuffixChar)
	if s.place != inCell {
		s.chars = append(s.chars, ending...)
	}
	if s.care > exact && !content.Equal(old) {
		s.unwrapCode()
	}

	err := s.settle()
	if errors.Is(err, errUnspellable) {
		s.changedOld = s.changedOld || len(from) > 0
		s.escapeAll()
		err = s.settle()
	}
	if err != nil && s.lossy {
		plain := withoutEmphasis(content)
		if !plain.Equal(content) {
			return s.spell(plain, nil, false)
		}
	}
	s.respelled = s.respelled || s.changedOld
	return err
}

// readOld sets s.was to the source of the blocks in from, and returns their
// chars and their content.
func (s *speller) readOld(from []*block) (chars []char, content doc.Fragment) {
	s.from = from
	for i, b := range from {
		if i > 0 {
			s.was += "\n"
		}
		start := len(s.was)
		s.was += s.join(b.lines)
		chars = appendOldChars(chars, s.was, start, s.reader.read(s.was[start:], s.place))
		content = content.Append(b.inline())
	}
	return chars, content
}

// shieldSize returns 1 if old starts with a space that shields a tag, and content does not. A diff
// could take that space for the one after the tag in "&#32;<p> a</p>". It is added again if needed.
func shieldSize(old, content doc.Fragment) int {
	isBare := func(n *doc.Node) bool { return n.Marks().Len() == 0 }
	shields := old.Len() > 1 && old.First().Text() == " " && isBare(old.First())
	if shields && content.Len() > 0 && !isBare(content.First()) && content.First().Marks().Equal(old.At(1).Marks()) {
		return 1
	}
	return 0
}

// diff returns where content differs from old, the content of s.from after an offset.
func (s *speller) diff(old, content doc.Fragment, offset int) []diff.Hunk {
	start := offset
	if len(s.from) > 0 {
		start += s.from[0].contentPos()
		if s.place == inCell {
			start++ // into the cell's paragraph
		}
	}
	return s.matching.Inline(old, content, start)
}

// suffixChars returns the char for the suffix that ends the block, such as
// "{#id}", or none. A block keeps its old suffix even when its content is
// replaced, unless that suffix has gone to another block.
func (s *speller) suffixChars(suffix, old *doc.Node, oldChar *char) []char {
	if old != nil {
		elsewhere := s.matching.suffixes[old] || s.inherited[old]
		s.inherited[old] = true
		inherits := suffix == nil && !elsewhere
		unchanged := suffix != nil && suffix.Source() == old.Source()
		if inherits || unchanged {
			return []char{*oldChar}
		}
	}
	if suffix == nil {
		return nil
	}
	return []char{{node: suffix, from: -1}}
}

// keepUnlinked escapes a bare URL whose link has been removed, which would
// otherwise be a link again. old are the same chars as they were.
func (s *speller) keepUnlinked(old []char) {
	var broken *span
	for i := range old {
		c := &old[i]
		link := c.spanWithStyle(bare)
		_, stillLinked := markFor(s.chars[i].marks, doc.Link)
		if link == nil || link == broken || stillLinked || !strings.ContainsRune(":.@", c.r) {
			continue
		}
		s.chars[i].escape = backslashed
		// A dot breaks only "www.". A mail address is a link until its "@" is escaped.
		if c.r != '.' || strings.HasPrefix(link.link.text, "www.") {
			broken = link
		}
	}
}

// unwrapCode puts each code span on one line, since it has no escapes for what
// starts or ends a line.
func (s *speller) unwrapCode() {
	for i := range s.chars {
		c := &s.chars[i]
		for _, span := range c.spans {
			if span.role() != doc.Code {
				continue
			}
			span.open, span.close = oneLineOf(span.open), oneLineOf(span.close)
			span.openAt, span.closeAt = -1, -1
			if c.raw == "\n" {
				c.renew()
			}
		}
	}
}

func oneLineOf(s string) string { return strings.ReplaceAll(s, "\n", " ") }

// escapeAll is the last resort: it escapes all punctuation that can be syntax,
// and gives emphasis new delimiters that cannot run together.
func (s *speller) escapeAll() {
	for i := range s.chars {
		c := &s.chars[i]
		if strings.ContainsRune("\\`*_~[]<>&$!(:@", c.r) {
			c.escape = max(c.escape, backslashed)
		}
		c.spans = slices.DeleteFunc(slices.Clone(c.spans), (*span).isEmphasis)
		c.completeSpans(s.chars[:i])
		for _, span := range c.spans {
			switch span.role() {
			case doc.Strong:
				span.delimiter, span.swaps = '*', 1
			case doc.Emphasis:
				span.delimiter, span.swaps = '_', 1
			}
		}
	}
}

// settle prints s.chars, and repairs the result until it reads back right.
func (s *speller) settle() error {
	if s.lossy {
		trimEmphasis(s.chars)
	}
	s.styleNewLinks()
	s.arrange()
	s.trim()
	s.unwrapAutolinks()
	s.escapeBrackets()
	s.escapeForbidden()
	for range maxRounds {
		s.print()
		if s.repairDelimiters() || s.escapeSourceHazards() {
			continue
		}
		tokens := s.reader.read(s.text, s.place)
		if s.repairText(tokens) || s.repairSyntax(tokens) || s.repairLines() {
			continue
		}
		if !sameInline(s.want, s.reader.fragment(tokens)) {
			// Each piece was read as its own kind, so delimiters have paired up wrongly.
			if !s.swapDelimiter(s.pieces) {
				return errUnspellable
			}
			continue
		}
		if !s.escapeProseHazards(tokens) {
			return nil
		}
	}
	return errUnspellable
}

// withoutSuffix returns f without its block suffixes, and the last of them.
func withoutSuffix(f doc.Fragment) (rest doc.Fragment, suffix *doc.Node) {
	for i := f.Len() - 1; i >= 0; i-- {
		n := f.At(i)
		if !is(n, blockSuffix) {
			continue
		}
		if suffix == nil {
			suffix = n
		}
		f = f.Splice(i, i+1, doc.Fragment{})
		i = min(i, f.Len()) // the texts around it may have become one
	}
	return f, suffix
}

func withoutEmphasis(f doc.Fragment) doc.Fragment {
	keep := func(m doc.Mark) bool { return m.Type().Role() == doc.Link || m.Type().Role() == doc.Code }
	nodes := f.Nodes()
	for i, n := range nodes {
		nodes[i] = n.WithMarks(n.Marks().Filter(keep))
	}
	return doc.NewFragment(nodes...)
}
