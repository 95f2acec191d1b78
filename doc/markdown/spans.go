package markdown

import (
	"slices"
	"strings"

	"github.com/stet-engine/stet/doc"
)

// A span is one use of a mark: what lies between a pair of delimiters.
//
// A document only says which characters are bold. The source says more: "**a** __b__"
// has two spans, each with its own delimiters. So chars point at spans, and a new
// char joins the span of what it replaces or of its neighbour.
type span struct {
	mark doc.Mark

	// How it was spelled, if it is old.
	open, close     string
	openAt, closeAt int // their offsets, or -1
	link            *link
	fixed           bool   // its delimiters are an extension's, as those of a role are
	attributes      string // the attribute list that close ends with

	// How it is to be spelled.
	style     linkStyle
	delimiter byte // of emphasis, if not the one that it had or the usual one
	swaps     int  // how often delimiter has changed

	rank       int   // among spans that end together, the lowest goes outside
	until      int   // the index of the char before which it next ends
	merged     *span // the span that it has become part of
	retargeted *span // the same link, with another address
}

// newRank puts new spans inside old ones.
const newRank = 1 << 20

func (s *span) role() doc.Role { return s.mark.Type().Role() }

func (s *span) old() bool { return s.openAt >= 0 }

// isEmphasis reports whether s has the same delimiter at both ends, which must hug its text.
func (s *span) isEmphasis() bool {
	if isSpan(s.mark) {
		open, close := spanDelimiters(s.mark)
		return open == close
	}
	return s.role() != doc.Link && s.role() != doc.Code
}

// withTarget returns a span that is spelled like the link s, for the link mark m.
// All chars of the link get the same one.
func (s *span) withTarget(m doc.Mark) *span {
	if s.retargeted == nil || !s.retargeted.mark.Equal(m) {
		clone := *s
		clone.mark, clone.retargeted = m, nil
		s.retargeted = &clone
	}
	return s.retargeted
}

// spanFor returns the span of c for the mark m, or nil.
func (c *char) spanFor(m doc.Mark) *span {
	for _, s := range c.spans {
		if s.mark.Equal(m) {
			return s
		}
	}
	return nil
}

// spanWithStyle returns the link around c that has a style other than direct, or nil.
func (c *char) spanWithStyle(style linkStyle) *span {
	for _, s := range c.spans {
		if s.style == style {
			return s
		}
	}
	return nil
}

// inheritSpans gives c those of spans whose marks it has. That includes emphasis
// inside the same emphasis, as in "*a *b* c*".
func (c *char) inheritSpans(spans []*span) {
	c.inherit(spans, func(m doc.Mark) bool { return c.marks.Has(m) })
}

// inheritMissingSpans is like inheritSpans, for the marks that have no span yet.
func (c *char) inheritMissingSpans(spans []*span) {
	c.inherit(spans, func(m doc.Mark) bool { return c.marks.Has(m) && c.spanFor(m) == nil })
}

func (c *char) inherit(spans []*span, wanted func(doc.Mark) bool) {
	target, linked := markFor(c.marks, doc.Link)
	isTarget := func(s *span) bool { return s.mark.Equal(target) }
	for i, s := range spans {
		canLead := s.role() == doc.Link && (!s.style.isAutolink() || c.inAddress) // to the target
		if linked && canLead && !isTarget(s) {
			if slices.ContainsFunc(spans[i:], isTarget) {
				c.spans = append(c.spans, s) // a link around an autolink, whose mark wins
				continue
			}
			s = s.withTarget(target)
		}
		if wanted(s.mark) {
			c.spans = append(c.spans, s)
		}
	}
}

// completeSpans gives c a span for each mark that has none yet: that of the char
// before it, or a new one.
func (c *char) completeSpans(before []char) {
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
			s = &span{mark: m, openAt: -1, closeAt: -1, rank: newRank + i}
			if s.role() == doc.Link {
				s.rank = newRank - 1
			}
		}
		c.spans = append(c.spans, s)
	}
}

// touchingSpans returns the pairs of spans of one mark that have no char between them.
func touchingSpans(chars []char) map[[2]*span]bool {
	pairs := map[[2]*span]bool{}
	for j := 1; j < len(chars); j++ {
		for _, right := range chars[j].spans {
			left := chars[j-1].spanFor(right.mark)
			if left != nil && left != right {
				pairs[[2]*span{left, right}] = true
			}
		}
	}
	return pairs
}

// mergeSpans makes one of two spans of the same mark that an edit has brought
// together, since "**a****b**" does not mean what it seems to. touched are the
// pairs that had no char between them before the edit either.
func mergeSpans(chars []char, touched map[[2]*span]bool) {
	for j := 1; j < len(chars); j++ {
		before, after := &chars[j-1], &chars[j]
		before.followMerges()
		after.followMerges()
		for _, right := range after.spans {
			left := before.spanFor(right.mark)
			if left == nil || left.merged != nil {
				continue
			}
			bothOld := left.old() && right.old()
			switch {
			case slices.Contains(before.spans, right), slices.Contains(after.spans, left):
				// They are the same span, or one is inside the other.
			case bothOld && (right.role() == doc.Link || right.fixed || left.fixed):
				// Two links, elements or roles side by side read as they should.
			case bothOld && left.closeAt+len(left.close) == right.openAt:
				// The owner wrote them so.
			case touched[[2]*span{left, right}] && !before.marks.Equal(after.marks):
				// Another mark's delimiter still parts them.
			case left.old():
				right.merged = left
			default:
				left.merged = right
			}
		}
	}
	for j := range chars {
		chars[j].followMerges()
	}
}

// followMerges replaces each span of c by the one that it has become part of.
func (c *char) followMerges() {
	for i, s := range c.spans {
		for s.merged != nil {
			s = s.merged
		}
		c.spans[i] = s
	}
}

// styleNewLinks makes an autolink of each new link whose text is its address. It
// also puts new emphasis outside a link whose text is its label or its address,
// since that text must stay as it is.
func (s *speller) styleNewLinks() {
	for j := range s.chars {
		c := &s.chars[j]
		for _, label := range c.spans {
			if isAlias(label.mark) {
				c.putNewEmphasisOutside(label)
			}
		}
		mark, linked := markFor(c.marks, doc.Link)
		if !linked {
			continue
		}
		link := c.spanFor(mark)
		startsHere := j == 0 || !slices.Contains(s.chars[j-1].spans, link)
		if startsHere && !link.old() && s.canAutolink(link, s.chars[j:]) {
			link.style = angled
		}
		if link.style >= selfLabelled {
			c.putNewEmphasisOutside(link)
		}
	}
}

func (c *char) putNewEmphasisOutside(inner *span) {
	for _, other := range c.spans {
		if !other.old() && other.isEmphasis() {
			other.rank = min(other.rank, inner.rank-1)
		}
	}
}

// canAutolink reports whether link, which starts with chars, can be written as "<href>".
func (s *speller) canAutolink(link *span, chars []char) bool {
	attrs := link.mark.Attrs()
	href := attrs.String("href")
	if attrs.String("title") != "" || !s.spelling().takesAutolink(href) {
		return false
	}
	var text strings.Builder
	for i := 0; i < len(chars) && slices.Contains(chars[i].spans, link); i++ {
		text.WriteRune(chars[i].r)
	}
	return href == text.String() || href == "mailto:"+text.String()
}
