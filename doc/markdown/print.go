package markdown

import (
	"cmp"
	"sort"
	"strings"

	"github.com/stet-engine/stet/doc"
)

// A piece is a char, or one of the two delimiters of a span, with its source.
type piece struct {
	char  *char
	span  *span
	opens bool // it is the first delimiter of span

	text  string
	from  int // the offset of text in the old source, or -1 if it is not there
	start int // the offset of text in the new source
}

func (p *piece) end() int { return p.start + len(p.text) }

// isText reports whether p is a character that can be escaped.
func (p *piece) isText() bool {
	c := p.char
	return c != nil && c.node == nil && !c.inCode() && c.spanWithStyle(angled) == nil
}

// isSpace reports whether p is white space that a line's edge would swallow.
func (p *piece) isSpace() bool {
	c := p.char
	return c != nil && c.r == ' ' && isBlank(c.raw) && !c.inCode()
}

func (p *piece) isBreak() bool { return p.char != nil && p.char.isBreak() }

func (p *piece) isSuffix() bool { return p.char != nil && is(p.char.node, blockSuffix) }

// endsLine reports whether p is an old soft or hard line break.
func (p *piece) endsLine() bool {
	if p.char == nil || !strings.HasSuffix(p.char.raw, "\n") {
		return false
	}
	return p.char.node == nil || p.char.isBreak()
}

func textOf(pieces []piece) string {
	var out strings.Builder
	for i := range pieces {
		out.WriteString(pieces[i].text)
	}
	return out.String()
}

// pieceAt returns the index of the piece that holds an offset of s.text.
func (s *speller) pieceAt(offset int) int {
	return sort.Search(len(s.pieces), func(i int) bool { return s.pieces[i].end() > offset })
}

// textPiece returns piece i if there is one and it can be escaped, or else nil.
func (s *speller) textPiece(i int) *piece {
	if i < 0 || i >= len(s.pieces) || !s.pieces[i].isText() {
		return nil
	}
	return &s.pieces[i]
}

// print gives each piece its text, and joins them into s.text.
func (s *speller) print() {
	var openers []int
	for i := range s.pieces {
		p := &s.pieces[i]
		switch {
		case p.char != nil:
			p.setText(s.charText(i), p.char.raw, p.char.from)
		case p.opens:
			openers = append(openers, i) // its text depends on what it encloses
		default:
			opener := openers[len(openers)-1]
			openers = openers[:len(openers)-1]
			open, close := s.delimiters(opener, i)
			s.pieces[opener].setText(open, p.span.open, p.span.openAt)
			p.setText(close+p.span.attributes, p.span.close, p.span.closeAt)
		}
	}
	var out strings.Builder
	if s.shield {
		out.WriteString(characterReference(' '))
	}
	for i := range s.pieces {
		s.pieces[i].start = out.Len()
		out.WriteString(s.pieces[i].text)
	}
	s.text = out.String()
}

// setText gives p its text. In the old source it had the text old, at an offset.
func (p *piece) setText(text, old string, offset int) {
	p.text, p.from = text, -1
	if text == old {
		p.from = offset
	}
}

// charText spells the char that is piece i.
func (s *speller) charText(i int) string {
	p := &s.pieces[i]
	c := p.char
	switch {
	case p.isSuffix():
		return s.suffixText(i)
	case c.escape == backslashed && p.isText() && s.takesBackslash(c):
		return `\` + string(c.r)
	case c.escape != unescaped && p.isText():
		return characterReference(c.r)
	case c.isBreak() && (!c.old() || c.escape != unescaped):
		return s.breakText(i)
	case c.old():
		return c.raw
	case c.node == nil && c.r == '|' && s.place == inCell:
		return `\|`
	case c.node == nil:
		return string(c.r)
	case c.node.Role() == doc.Image:
		return s.imageText(c)
	case s.place == inCell:
		return strings.NewReplacer("\n", " ", `\|`, `\|`, "|", `\|`).Replace(c.node.Source())
	case s.place == inLine || c.escape != unescaped:
		return oneLineOf(c.node.Source())
	}
	return c.node.Source()
}

// suffixText spells the block suffix that is piece i, with the space before it.
func (s *speller) suffixText(i int) string {
	c := s.pieces[i].char
	source := cmp.Or(c.raw, c.node.Source())
	trimmed := strings.TrimLeft(source, " \t\n")
	needsOneLine := s.place != inProse && strings.Contains(source, "\n")
	switch {
	case i == 0:
		return trimmed
	case trimmed == source, needsOneLine:
		return " " + trimmed
	}
	return source
}

// breakText spells the new hard break that is piece i. It is a tag where a line
// cannot end.
func (s *speller) breakText(i int) string {
	tag := s.spelling().breakTag()
	if s.place != inProse || s.pieces[i].char.escape != unescaped || s.endsBlock(i) {
		return tag
	}
	sign := s.habits.hardBreak
	startsLine := i == 0 || strings.HasSuffix(s.pieces[i-1].text, "\n")
	if startsLine {
		sign = `\` // spaces alone would be a blank line
	}
	// Unless the file shows that a backslash works, its dialect must say so.
	if sign == `\` && s.spelling().noBackslashBreak && s.marks[`\`] == 0 {
		if startsLine {
			return tag
		}
		sign = "  "
	}
	return sign + "\n"
}

// endsBlock reports whether only breaks and a suffix follow piece i. It looks a
// few pieces ahead, so that a long run of breaks is not quadratic.
func (s *speller) endsBlock(i int) bool {
	const lookahead = 8
	next := i + 1
	for next < len(s.pieces) && next-i <= lookahead && s.pieces[next].isBreak() {
		next++
	}
	return next == len(s.pieces) || s.pieces[next].isSuffix()
}

// delimiters spells the two pieces that open and close a span.
func (s *speller) delimiters(opener, closer int) (open, close string) {
	span, inner := s.pieces[opener].span, s.pieces[opener+1:closer]
	switch {
	case span.fixed:
		return span.open, span.close
	case isSpan(span.mark):
		return spanDelimiters(span.mark)
	case span.role() == doc.Code:
		code := textOf(inner)
		return codeDelimiters(span, code, s.leastBackticks(opener, code))
	case span.style == bare:
		return "", ""
	case span.style == angled:
		return "<", ">"
	case span.role() == doc.Link:
		attrs := span.mark.Attrs()
		close = s.linkTail(span.link, textOf(inner), attrs.String("href"), attrs.String("title"))
		if s.place == inLine {
			close = oneLineOf(close)
		}
		return "[", close
	}
	open = cmp.Or(span.open, s.habits.emphasis[span.role()])
	if span.delimiter != 0 {
		open = strings.Repeat(string(span.delimiter), len(open))
	}
	return open, open
}

// leastBackticks returns how many backticks the code span that piece i opens
// must have, unless the owner's did without. To kramdown, a longer run in the code
// ends it, and a single backtick with a space on each side starts none.
func (s *speller) leastBackticks(i int, code string) int {
	span := s.pieces[i].span
	old := "" // with its padding
	if span.old() {
		old = strings.Trim(s.was[span.openAt:span.closeAt+len(span.close)], "`")
	}
	if longest := longestRun(code, '`'); longest > longestRun(old, '`') {
		return longest + 1
	}
	spaceBefore := i == 0 || s.pieces[i-1].isSpace() || s.pieces[i-1].isBreak()
	hadSpaceAfter := old != "" && isBlank(old[:1])
	if spaceBefore && strings.HasPrefix(code, " ") && !hadSpaceAfter {
		return 2
	}
	return 1
}

func longestRun(s string, c byte) (longest int) {
	for i := 0; i < len(s); i++ {
		n := run(s[i:], c)
		longest = max(longest, n)
		i += n
	}
	return longest
}

// codeDelimiters returns backticks that code cannot break out of, with the
// padding that it had or needs.
func codeDelimiters(span *span, code string, least int) (open, close string) {
	taken := map[int]bool{} // the lengths of the runs of backticks in code
	for i := 0; i < len(code); i++ {
		n := run(code[i:], '`')
		if n > 0 {
			taken[n] = true
			i += n
		}
	}
	oldLength := run(span.open, '`')
	length := max(least, oldLength)
	for taken[length] {
		length++
	}
	fence := strings.Repeat("`", length)
	wasPadded := len(span.open) > oldLength
	switch {
	case wasPadded && !isBlank(code):
		return fence + span.open[len(span.open)-1:], span.close[:1] + fence
	case strings.HasPrefix(code, "`"), strings.HasSuffix(code, "`"), isPadded(code):
		return fence + " ", " " + fence
	}
	return fence, fence
}

// origins returns, for each line of s.text, which line of the old source it
// starts as, or -1.
func (s *speller) origins() []int {
	origins := []int{0}
	counted, line := 0, 0 // the old source up to counted has that many line ends
	for i := range s.pieces {
		p := &s.pieces[i]
		for j := range len(p.text) {
			if p.text[j] != '\n' {
				continue
			}
			if p.from < 0 || p.from+j < counted {
				origins = append(origins, -1)
				continue
			}
			next := p.from + j + 1
			line += strings.Count(s.was[counted:next], "\n")
			counted = next
			origins = append(origins, line)
		}
	}
	return origins
}
