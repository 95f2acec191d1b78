package markdown

import (
	"cmp"
	"errors"
	"slices"
	"sort"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/v2/util"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/internal/diff"
)

// A speller writes the inline content of one block.
//
// It starts from the plainest spelling: old characters and delimiters as they
// were, and new characters as themselves. Then it reads that back, and mends what
// was misread, until nothing is. So a character is escaped only where it would
// otherwise have been taken for syntax.
type speller struct {
	*writer
	place place
	// startOf is the role of the container whose first line this is, if any.
	startOf doc.Role
	led     bool   // the text follows a task box or callout marker
	under   bool   // it is on the line after a callout marker, which it continues
	was     string // the block's old source
	want    doc.Fragment
	chars   []char
	pieces  []piece
	text    string
	shield  bool // the text starts with an encoded space, so that its first leaf starts no block
	widened bool
}

// A piece is a char or a delimiter, with its source.
type piece struct {
	char  *char
	span  *span
	opens bool
	text  string
	from  int // the offset of text in the old source, or -1
	start int // in the new source
}

func (p *piece) end() int { return p.start + len(p.text) }

// isText reports whether p is a character that can be escaped.
func (p *piece) isText() bool {
	return p.char != nil && p.char.node == nil && !slices.ContainsFunc(p.char.spans, func(s *span) bool {
		return s.role() == doc.Code || s.style == angled
	})
}

// isSpace reports whether p is white space that a line's edge would swallow.
func (p *piece) isSpace() bool {
	return p.char != nil && p.char.r == ' ' && isBlank(p.char.raw) && !p.char.inCode()
}

// endsLine reports whether p is an old soft or hard line break.
func (p *piece) endsLine() bool {
	return p.char != nil && (p.char.node == nil || p.char.isBreak()) && strings.HasSuffix(p.char.raw, "\n")
}

// maxRounds bounds the mending of one block.
const maxRounds = 12

var errUnspellable = errors.New("its formatting has no spelling in Markdown")

// spell sets s.text to the source for content, which comes from the old
// textblocks or cells in from. If it has been rewritten, it keeps none of their
// spelling.
func (s *speller) spell(content doc.Fragment, from []*block, rewritten bool) error {
	var before []char
	var old doc.Fragment
	for i, b := range from {
		if i > 0 {
			s.was += "\n"
		}
		start := len(s.was)
		s.was += s.join(b.lines)
		before, old = oldChars(before, s.was, start, s.reader.read(s.was[start:], s.place)), old.Append(b.inline())
	}
	if len(from) > 0 && s.altersInlineTag(content, from[0].start) {
		return errActiveCode
	}
	content, suffix := withoutSuffix(content)
	old, oldSuffix := withoutSuffix(old)
	s.want = content
	hunks := []diff.Hunk{{A1: old.Size(), B1: content.Size()}}
	if len(from) > 0 && !rewritten {
		start := 0
		if len(s.hints) > 0 {
			if start = from[0].contentPos(); s.place == inCell {
				start++
			}
		}
		hunks = diff.Inline(old, content, start, s.hints)
	}
	var tail []char
	if oldSuffix != nil {
		before, tail = before[:len(before)-1], before[len(before)-1:]
		// A block keeps its id even when it is replaced, unless that has gone elsewhere.
		if suffix == nil && (s.matching.suffixes[oldSuffix] || s.inherited[oldSuffix]) || suffix != nil && suffix.Source() != oldSuffix.Source() {
			tail = nil
		}
		s.inherited[oldSuffix] = true
	}
	if tail == nil && suffix != nil {
		tail = []char{{node: suffix, from: -1}}
	}
	s.chars = newChars(content)
	carryOver(s.chars, before, hunks)
	if len(hunks) == 0 {
		s.keepUnlinked(before)
	}
	if s.place != inCell {
		s.chars = append(s.chars, tail...)
	}
	if s.care > exact && !content.Equal(old) {
		s.unwrapCode()
	}
	err := s.settle()
	if errors.Is(err, errUnspellable) {
		s.widened = s.widened || len(from) > 0
		s.escapeAll()
		err = s.settle()
	}
	if err != nil && s.lossy {
		if plain := withoutEmphasis(content); !plain.Equal(content) {
			return s.spell(plain, nil, false)
		}
	}
	s.respelled = s.respelled || s.widened
	return err
}

// keepUnlinked escapes a bare URL whose link has been removed, which would
// otherwise be a link again. before are the same chars as they were.
func (s *speller) keepUnlinked(before []char) {
	var done *span
	for i := range before {
		for _, l := range before[i].spans {
			_, linked := markFor(s.chars[i].marks, doc.Link)
			if l.style == bare && l != done && !linked && strings.ContainsRune(":.@", before[i].r) {
				s.chars[i].escape = backslashed
				if before[i].r != '.' || strings.HasPrefix(l.link.text, "www.") {
					done = l
				}
			}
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
			span.open, span.shut = strings.ReplaceAll(span.open, "\n", " "), strings.ReplaceAll(span.shut, "\n", " ")
			if span.openAt, span.endAt = -1, -1; c.raw == "\n" {
				c.renew()
			}
		}
	}
}

// escapeAll is the last resort: a backslash before all punctuation that can be
// syntax, and delimiters that cannot run together.
func (s *speller) escapeAll() {
	for i := range s.chars {
		c := &s.chars[i]
		if strings.ContainsRune("\\`*_~[]<>&$!(:@", c.r) {
			c.escape = backslashed
		}
		c.spans = slices.DeleteFunc(slices.Clone(c.spans), (*span).isEmphasis)
		c.complete(s.chars[:i])
		for _, span := range c.spans {
			if span.role() == doc.Strong {
				span.delimiter, span.tries = '*', 1
			} else if span.role() == doc.Emphasis {
				span.delimiter, span.tries = '_', 1
			}
		}
	}
}

// settle spells s.chars, and mends the spelling until it reads back right.
func (s *speller) settle() error {
	if s.lossy {
		trimEmphasis(s.chars)
	}
	rankNewSpans(s.chars)
	s.arrange()
	s.trim()
	s.unwrapAutolinks()
	s.escapeBrackets()
	for range maxRounds {
		if s.print(); s.mendDelimiters() {
			continue
		}
		if changed, err := s.escapeActive(); err != nil {
			return err
		} else if changed {
			s.print()
		}
		switch tokens := s.reader.read(s.text, s.place); {
		case s.mendText(tokens) || s.mendSyntax(tokens) || s.mendLines():
		case sameInline(s.want, s.reader.fragment(tokens)):
			return nil
		case !s.swapDelimiter(s.pieces):
			return errUnspellable
		}
	}
	return errUnspellable
}

// print gives each piece its text, and joins them.
func (s *speller) print() {
	var opened []int
	for i := range s.pieces {
		switch p := &s.pieces[i]; {
		case p.char != nil:
			if p.text, p.from = s.charText(i), p.char.from; p.text != p.char.raw {
				p.from = -1
			}
		case p.opens:
			opened = append(opened, i)
		default:
			last := len(opened) - 1
			first := &s.pieces[opened[last]]
			first.text, p.text = s.delimiters(p.span, s.pieces[opened[last]+1:i])
			first.from, p.from, opened = -1, -1, opened[:last]
			if first.text == p.span.open {
				first.from = p.span.openAt
			}
			if p.text == p.span.shut {
				p.from = p.span.endAt
			}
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

func (s *speller) charText(i int) string {
	p := &s.pieces[i]
	switch c := p.char; {
	case is(c.node, blockSuffix):
		source := cmp.Or(c.raw, c.node.Source())
		if bare := strings.TrimLeft(source, " \t\n"); i == 0 {
			return bare
		} else if bare == source || s.place != inProse && strings.Contains(source, "\n") {
			return " " + bare
		}
		return source
	case c.escape != unescaped && p.isText():
		if c.escape == backslashed && c.r < unicode.MaxASCII && util.IsPunct(byte(c.r)) {
			return `\` + string(c.r)
		}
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
		attrs := c.node.Attrs()
		alt := s.alt(attrs.String("alt"))
		if c.link != nil && c.link.alt == attrs.String("alt") {
			alt = c.link.text
		}
		return "![" + alt + s.linkTail(c.link, alt, attrs.String("src"), attrs.String("title"))
	case s.place == inCell:
		return strings.NewReplacer("\n", " ", `\|`, `\|`, "|", `\|`).Replace(c.node.Source())
	case s.place == inLine || c.escape != unescaped:
		return strings.ReplaceAll(c.node.Source(), "\n", " ")
	default:
		return c.node.Source()
	}
}

// breakText spells the new hard break that is piece i.
func (s *speller) breakText(i int) string {
	next := i + 1
	for next < len(s.pieces) && s.pieces[next].char != nil && s.pieces[next].char.isBreak() {
		if next++; next-i > 8 {
			break
		}
	}
	last := next == len(s.pieces) || s.pieces[next].char != nil && is(s.pieces[next].char.node, blockSuffix)
	switch {
	case s.place != inProse || last || s.pieces[i].char.escape != unescaped:
		if s.reader.mdx {
			return "<br />"
		}
		return "<br>"
	case i == 0 || strings.HasSuffix(s.pieces[i-1].text, "\n"):
		return "\\\n"
	}
	return s.habits.hardBreak + "\n"
}

func textOf(pieces []piece) string {
	var out strings.Builder
	for i := range pieces {
		out.WriteString(pieces[i].text)
	}
	return out.String()
}

// delimiters returns what goes before and after inner to mark it with span.
func (s *speller) delimiters(span *span, inner []piece) (open, shut string) {
	switch role := span.role(); {
	case role == doc.Code:
		return codeDelimiters(span, textOf(inner))
	case span.style == bare:
		return "", ""
	case span.style == angled:
		return "<", ">"
	case role == doc.Link:
		attrs := span.mark.Attrs()
		shut = s.linkTail(span.link, textOf(inner), attrs.String("href"), attrs.String("title"))
		if s.place == inLine {
			shut = strings.ReplaceAll(shut, "\n", " ")
		}
		return "[", shut
	}
	open = cmp.Or(span.open, s.habits.emphasis[span.role()])
	if span.delimiter != 0 {
		open = strings.Repeat(string(span.delimiter), len(open))
	}
	return open, open
}

// codeDelimiters returns backticks that code cannot break out of.
func codeDelimiters(span *span, code string) (open, shut string) {
	inside := map[int]bool{}
	for i := 0; i < len(code); i++ {
		if n := run(code[i:], '`'); n > 0 {
			inside[n], i = true, i+n
		}
	}
	n := max(1, run(span.open, '`'))
	for inside[n] {
		n++
	}
	needsPad := strings.HasPrefix(code, "`") || strings.HasSuffix(code, "`") || isPadded(code)
	hadPad := len(span.open) > run(span.open, '`') && !isBlank(code)
	fence := strings.Repeat("`", n)
	switch {
	case hadPad:
		return fence + span.open[len(span.open)-1:], span.shut[:1] + fence
	case needsPad:
		return fence + " ", " " + fence
	}
	return fence, fence
}

// pieceAt returns the index of the piece that holds an offset of s.text.
func (s *speller) pieceAt(offset int) int {
	return sort.Search(len(s.pieces), func(i int) bool { return s.pieces[i].end() > offset })
}

// origins returns, for each line of s.text, which line of the old source it
// starts as, or -1.
func (s *speller) origins() []int {
	origins := []int{0}
	at, line := 0, 0
	for i := range s.pieces {
		p := &s.pieces[i]
		for j := range len(p.text) {
			switch {
			case p.text[j] != '\n':
			case p.from < 0 || p.from+j < at:
				origins = append(origins, -1)
			default:
				line, at = line+strings.Count(s.was[at:p.from+j+1], "\n"), p.from+j+1
				origins = append(origins, line)
			}
		}
	}
	return origins
}
