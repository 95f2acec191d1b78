package markdown

import (
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/internal/diff"
	"github.com/stet-engine/stet/internal/htmlx"
	"github.com/stet-engine/stet/internal/weburl"
)

// A char is a character or an inline leaf that is to be written. It is old if
// the file had it before the edit, and then it knows its source.
type char struct {
	r      rune
	node   *doc.Node // nil for a character
	marks  doc.MarkSet
	spans  []*span // the marks, as stretches of source
	raw    string  // its source, if it is old
	from   int     // the offset of raw, or -1 if it is new
	link   *link   // how an image, or the one that it replaces, was spelled
	escape escape

	// joined says that raw spells the next char too, as "&ngE;" stands for two
	// code points. That char's raw is empty.
	joined bool
	// inAddress says that it is in the text of a link that shows its own address.
	inAddress bool
}

// An escape is a way to keep a character from being read as syntax. Each is
// stronger than the one before.
type escape uint8

const (
	unescaped   escape = iota
	backslashed        // or referenced, where the dialect takes no backslash for it
	referenced         // for a hard break, as a tag; for another leaf, on one line
)

func (c *char) old() bool { return c.from >= 0 }

// renew makes c forget its old source.
func (c *char) renew() { c.raw, c.from, c.joined = "", -1, false }

func (c *char) inCode() bool {
	return slices.ContainsFunc(c.spans, func(s *span) bool { return s.role() == doc.Code })
}

// inSpan reports whether c is inside a pair of HTML tags or of an extension's
// delimiters, the first of which starts with prefix.
func (c *char) inSpan(prefix string) bool {
	return slices.ContainsFunc(c.spans, func(s *span) bool {
		if !isSpan(s.mark) {
			return false
		}
		open, _ := spanDelimiters(s.mark)
		return strings.HasPrefix(open, prefix)
	})
}

func (c *char) isBreak() bool { return c.node != nil && c.node.Role() == doc.HardBreak }

func (c *char) isImage() bool { return c.node != nil && c.node.Role() == doc.Image }

// size returns the positions that c takes in a document.
func (c *char) size() int { return max(1, utf16.RuneLen(c.r)) }

// appendOldChars appends the chars that tokens spell in src, from an offset on.
func appendOldChars(chars []char, src string, offset int, tokens []token) []char {
	chars = slices.Grow(chars, len(src)-offset)
	var open []*span
	for _, t := range tokens {
		start, end := offset+t.start, offset+t.end
		raw := src[start:end]
		switch t.kind {
		case opener:
			s := &span{mark: t.mark, open: raw, openAt: start, link: t.link, fixed: t.fixed, rank: 2 * len(open)}
			if t.link != nil {
				s.style = t.link.style
			}
			open = append(slices.Clip(open), s)
		case closer:
			s := open[len(open)-1]
			s.close, s.closeAt, s.attributes = raw, start, t.attributes
			open = open[:len(open)-1]
		case atom:
			chars = append(chars, char{node: t.node, spans: open, raw: raw, from: start, link: t.link})
		case literal:
			for i, r := range raw {
				if r == '\n' {
					r = ' '
				}
				chars = append(chars, char{r: r, spans: open, raw: raw[i : i+utf8.RuneLen(r)], from: start + i})
			}
		case spelled:
			for i, r := range t.text {
				more := i+utf8.RuneLen(r) < len(t.text)
				chars = append(chars, char{r: r, spans: open, raw: raw, from: start, joined: more})
				raw, start = "", end
			}
		}
	}
	return chars
}

// newChars returns the chars of f, all new and without spans.
func newChars(f doc.Fragment) []char {
	notCode := func(m doc.Mark) bool { return m.Type().Role() != doc.Code }
	chars := make([]char, 0, f.Size())
	for _, n := range f.All() {
		if !n.IsText() {
			chars = append(chars, char{node: n, marks: n.Marks().Filter(notCode), from: -1})
		}
		link, linked := markFor(n.Marks(), doc.Link)
		inAddress := linked && link.Attrs().Get("title") == nil && weburl.IsShownAs(link.Attrs().String("href"), n.Text())
		for _, r := range n.Text() {
			if r == 0 {
				r = utf8.RuneError
			}
			chars = append(chars, char{r: plainSpace(r), marks: n.Marks(), from: -1, inAddress: inAddress})
		}
	}
	return chars
}

// dropStrayWraps takes out each old line end that read as nothing between two characters
// of Chinese or Japanese, and would now read as a space.
func (s *speller) dropStrayWraps() {
	chars := s.chars
	for i := range chars {
		c := &chars[i]
		if c.r < utf8.RuneSelf || !strings.HasSuffix(c.raw, "\n") {
			continue
		}
		joins := i+1 < len(chars) && htmlx.JoinsLines(c.r, chars[i+1].r) && slices.Equal(c.spans, chars[i+1].spans)
		if !joins {
			c.renew()
			s.changedOld = true
		}
	}
}

// carryOver gives chars the source of the old ones that they still are, and
// gives all of them spans. hunks say where the two differ.
func carryOver(chars, old []char, hunks []diff.Hunk) {
	i, j := 0, 0 // in old and in chars
	oldPos, newPos := 0, 0
	end := diff.Hunk{A0: 1 << 30}
	for _, h := range append(hunks, end) {
		for ; oldPos < h.A0 && i < len(old) && j < len(chars); i, j = i+1, j+1 {
			chars[j].keep(&old[i], chars[:j])
			oldPos += old[i].size()
			newPos += old[i].size()
		}

		first := i
		for ; oldPos < h.A1; i++ {
			oldPos += old[i].size()
		}
		replaced := old[first:i]
		images := replaced // those whose spelling no new image has taken yet
		betweenAlike := i > 0 && i < len(old) && slices.Equal(old[i-1].spans, old[i].spans)
		for ; newPos < h.B1; j++ {
			c := &chars[j]
			if len(replaced) > 0 {
				c.inheritSpans(replaced[0].spans)
				c.inheritMissingSpans(replaced[len(replaced)-1].spans)
			} else if betweenAlike {
				c.inheritSpans(old[i].spans)
			}
			c.completeSpans(chars[:j])
			for c.isImage() && c.link == nil && len(images) > 0 {
				c.link, images = images[0].link, images[1:]
			}
			newPos += c.size()
		}
	}
	renewSplitReferences(chars)
	mergeSpans(chars, touchingSpans(old))
}

// keep makes c, which follows the chars before, the old char that it was.
func (c *char) keep(was *char, before []char) {
	c.raw, c.from, c.link, c.joined = was.raw, was.from, was.link, was.joined
	c.inheritSpans(was.spans)
	c.completeSpans(before)
	// Code has no escapes, so only a line end is spelled alike in and out of it.
	isLineEnd := c.r == ' ' && c.raw == "\n"
	if c.inCode() != was.inCode() && !isLineEnd {
		c.renew()
	}
}

// renewSplitReferences renews both chars of a joined pair that the edit has parted.
func renewSplitReferences(chars []char) {
	for j := range chars {
		c := &chars[j]
		if c.joined && (j+1 == len(chars) || !c.spells(&chars[j+1])) {
			c.renew()
		}
		isSecond := c.old() && c.raw == ""
		if isSecond && (j == 0 || !chars[j-1].joined) {
			c.renew()
		}
	}
}

// spells reports whether the source of c can still stand for next too.
func (c *char) spells(next *char) bool {
	return next.raw == "" && next.from == c.from+len(c.raw) && next.marks.Equal(c.marks)
}
