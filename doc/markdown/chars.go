package markdown

import (
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/internal/diff"
)

// A char is a character or an inline leaf that is to be written.
type char struct {
	r      rune
	node   *doc.Node // nil for a character
	marks  doc.MarkSet
	spans  []*span // the marks, as stretches of source
	raw    string  // its source, if it is old
	from   int     // the offset of raw, or -1 if it is new
	link   *link   // how an image, or the one that it replaces, was spelled
	escape escape
	joined bool // raw is a reference that spells the next char too
}

// An escape is a way to keep a character from being read as syntax.
type escape uint8

const (
	unescaped escape = iota
	backslashed
	referenced // for a hard break, as <br>; for another leaf, on one line
)

func (c *char) old() bool { return c.from >= 0 }

func (c *char) renew() { c.raw, c.from, c.joined = "", -1, false }

func (c *char) inCode() bool {
	return slices.ContainsFunc(c.spans, func(s *span) bool { return s.role() == doc.Code })
}

func (c *char) isBreak() bool { return c.node != nil && c.node.Role() == doc.HardBreak }

// size returns the positions that c takes in a document.
func (c *char) size() int { return max(1, utf16.RuneLen(c.r)) }

// A span is one use of a mark: what lies between a pair of delimiters.
type span struct {
	mark          doc.Mark
	open, shut    string // the delimiters, if it is old
	openAt, endAt int    // their offsets, or -1
	link          *link
	rank          int   // among spans that end together, the lowest goes outside
	until         int   // the index of the char before which it next ends
	merged        *span // the span that it has become part of
	changed       *span // the same link, with another address
	delimiter     byte  // of emphasis, if not the one that it had or the usual one
	style         linkStyle
	tries         int
}

// newRank puts new spans inside old ones.
const newRank = 1 << 20

func (s *span) role() doc.Role { return s.mark.Type().Role() }

func (s *span) old() bool { return s.openAt >= 0 }

func (s *span) isEmphasis() bool { return s.role() != doc.Link && s.role() != doc.Code }

// oldChars appends the chars that tokens spell in src, from an offset on.
func oldChars(chars []char, src string, offset int, tokens []token) []char {
	chars = slices.Grow(chars, len(src)-offset)
	var open []*span
	for _, t := range tokens {
		t.start, t.end = t.start+offset, t.end+offset
		raw := src[t.start:t.end]
		switch t.kind {
		case opener:
			s := &span{mark: t.mark, open: raw, openAt: t.start, link: t.link, rank: 2 * len(open)}
			if t.link != nil {
				s.style = t.link.style
			}
			open = append(slices.Clip(open), s)
		case closer:
			s := open[len(open)-1]
			s.shut, s.endAt, open = raw, t.start, open[:len(open)-1]
		case atom:
			chars = append(chars, char{node: t.node, spans: open, raw: raw, from: t.start, link: t.link})
		case literal:
			for i, r := range raw {
				if r == '\n' {
					r = ' '
				}
				chars = append(chars, char{r: r, spans: open, raw: raw[i : i+utf8.RuneLen(r)], from: t.start + i})
			}
		case spelled:
			from := t.start
			for i, r := range t.text {
				chars = append(chars, char{r: r, spans: open, raw: raw, from: from, joined: i+utf8.RuneLen(r) < len(t.text)})
				raw, from = "", t.end
			}
		}
	}
	return chars
}

func newChars(f doc.Fragment) []char {
	chars := make([]char, 0, f.Size())
	for _, n := range f.All() {
		if !n.IsText() {
			marks := n.Marks().Filter(func(m doc.Mark) bool { return m.Type().Role() != doc.Code })
			chars = append(chars, char{node: n, marks: marks, from: -1})
		}
		for _, r := range n.Text() {
			if r == 0 {
				r = utf8.RuneError
			}
			chars = append(chars, char{r: plainSpace(r), marks: n.Marks(), from: -1})
		}
	}
	return chars
}

// carryOver gives chars the spelling of the old ones that they still are, and
// their spans. hunks say where the two differ.
func carryOver(chars, old []char, hunks []diff.Hunk) {
	i, j, oldPos, newPos := 0, 0, 0, 0
	for _, h := range append(hunks, diff.Hunk{A0: 1 << 30}) {
		for ; oldPos < h.A0 && i < len(old) && j < len(chars); i, j = i+1, j+1 {
			c, was := &chars[j], &old[i]
			c.raw, c.from, c.link, c.joined = was.raw, was.from, was.link, was.joined
			c.inherit(was.spans, true)
			c.complete(chars[:j])
			if c.inCode() != was.inCode() && !(c.r == ' ' && c.raw == "\n") {
				c.renew()
			}
			oldPos, newPos = oldPos+was.size(), newPos+was.size()
		}
		first := i
		for ; oldPos < h.A1; i++ {
			oldPos += old[i].size()
		}
		replaced, images := old[first:i], old[first:i]
		for ; newPos < h.B1; j++ {
			c := &chars[j]
			if len(replaced) > 0 {
				c.inherit(replaced[0].spans, true)
				c.inherit(replaced[len(replaced)-1].spans, false)
			} else if i > 0 && i < len(old) && slices.Equal(old[i-1].spans, old[i].spans) {
				c.inherit(old[i].spans, true)
			}
			c.complete(chars[:j])
			for c.node != nil && c.node.Role() == doc.Image && c.link == nil && len(images) > 0 {
				c.link, images = images[0].link, images[1:]
			}
			newPos += c.size()
		}
	}
	for j := range chars {
		c := &chars[j]
		if c.joined && (j+1 == len(chars) || chars[j+1].from != c.from+len(c.raw) || chars[j+1].raw != "" || !c.marks.Equal(chars[j+1].marks)) ||
			c.old() && c.raw == "" && (j == 0 || !chars[j-1].joined) {
			c.renew()
		}
	}
	mergeSpans(chars, touching(old))
}

func (c *char) spanFor(m doc.Mark) *span {
	for _, s := range c.spans {
		if s.mark.Equal(m) {
			return s
		}
	}
	return nil
}

// inherit adds those of spans whose marks c has. With nested, that includes
// emphasis inside the same emphasis.
func (c *char) inherit(spans []*span, nested bool) {
	for i, s := range spans {
		if m, ok := markFor(c.marks, doc.Link); ok && s.role() == doc.Link && !m.Equal(s.mark) && s.style < angled {
			if slices.ContainsFunc(spans[i:], func(inner *span) bool { return inner.mark.Equal(m) }) {
				c.spans = append(c.spans, s) // a link around an autolink
				continue
			}
			if s.changed == nil || !s.changed.mark.Equal(m) {
				changed := *s
				changed.mark, changed.changed, s.changed = m, nil, &changed
			}
			s = s.changed
		}
		if c.marks.Has(s.mark) && (nested || c.spanFor(s.mark) == nil) {
			c.spans = append(c.spans, s)
		}
	}
}

// complete gives c a span for each mark that has none yet: that of the char
// before it, or a new one.
func (c *char) complete(before []char) {
	for i := range c.marks.Len() {
		m := c.marks.At(i)
		if c.spanFor(m) != nil {
			continue
		}
		var s *span
		if len(before) > 0 {
			s = before[len(before)-1].spanFor(m)
		}
		if s == nil {
			s = &span{mark: m, openAt: -1, endAt: -1, rank: newRank + i}
			if s.role() == doc.Link {
				s.rank = newRank - 1
			}
		}
		c.spans = append(c.spans, s)
	}
}

// touching returns the pairs of spans of one mark that have no char between them.
func touching(chars []char) map[[2]*span]bool {
	pairs := map[[2]*span]bool{}
	for j := 1; j < len(chars); j++ {
		for _, s := range chars[j].spans {
			if t := chars[j-1].spanFor(s.mark); t != nil && t != s {
				pairs[[2]*span{t, s}] = true
			}
		}
	}
	return pairs
}

// mergeSpans makes one of two spans of the same mark that an edit has brought
// together, since "**a****b**" does not mean what it seems to.
// Those that touched before stay apart while other syntax still parts them.
func mergeSpans(chars []char, touched map[[2]*span]bool) {
	resolve := func(c *char) {
		for i, s := range c.spans {
			for s.merged != nil {
				s = s.merged
			}
			c.spans[i] = s
		}
	}
	for j := 1; j < len(chars); j++ {
		left, right := &chars[j-1], &chars[j]
		resolve(left)
		resolve(right)
		for _, s := range right.spans {
			t := left.spanFor(s.mark)
			switch {
			case t == nil || t.merged != nil || slices.Contains(left.spans, s) || slices.Contains(right.spans, t):
			case t.old() && s.old() && (s.role() == doc.Link || t.endAt+len(t.shut) == s.openAt):
			case touched[[2]*span{t, s}] && !left.marks.Equal(right.marks):
			case !t.old():
				t.merged = s
			default:
				s.merged = t
			}
		}
	}
	for j := range chars {
		resolve(&chars[j])
	}
}

// rankNewSpans settles which new links can be autolinks, and puts new emphasis
// outside a link whose text is also its label or address.
func rankNewSpans(chars []char) {
	for j := range chars {
		c := &chars[j]
		m, _ := markFor(c.marks, doc.Link)
		if m.Type() == nil {
			continue
		}
		l := c.spanFor(m)
		if !l.old() && (j == 0 || !slices.Contains(chars[j-1].spans, l)) && m.Attrs().String("title") == "" {
			var text strings.Builder
			for k := j; k < len(chars) && slices.Contains(chars[k].spans, l); k++ {
				text.WriteRune(chars[k].r)
			}
			if href := m.Attrs().String("href"); text.String() == href || "mailto:"+text.String() == href {
				l.style = angled
			}
		}
		for _, s := range c.spans {
			if l.style >= selfLabelled && !s.old() && s.isEmphasis() {
				s.rank = min(s.rank, l.rank-1)
			}
		}
	}
}

// withoutSuffix returns f without its block suffixes, and the last of them.
func withoutSuffix(f doc.Fragment) (rest doc.Fragment, suffix *doc.Node) {
	for i := f.Len() - 1; i >= 0; i-- {
		if n := f.At(i); is(n, blockSuffix) {
			if f = f.Splice(i, i+1, doc.Fragment{}); suffix == nil {
				suffix = n
			}
			i = min(i, f.Len())
		}
	}
	return f, suffix
}

func withoutEmphasis(f doc.Fragment) doc.Fragment {
	nodes := f.Nodes()
	for i, n := range nodes {
		nodes[i] = n.WithMarks(n.Marks().Filter(func(m doc.Mark) bool { return m.Type().Role() == doc.Link || m.Type().Role() == doc.Code }))
	}
	return doc.NewFragment(nodes...)
}
