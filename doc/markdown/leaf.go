package markdown

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"github.com/stet-engine/stet/doc"
)

// underlines reports whether the heading c is written with a line under it.
func (w *writer) underlines(c child) bool {
	level := c.Attrs().Int("level")
	switch {
	case level < 1 || level > 2 || isBlank(gist(c.Node)):
		return false
	case level == 2 && w.startsWithDashes() && (c.base == nil || !c.base.node.SameMarkup(c.Node)):
		return false // new dashes could close front matter
	case c.base != nil && c.base.node.Role() == doc.Heading:
		return c.base.form == setext
	}
	return w.habits.blocks().underlined[level] && len(w.frames) == 1
}

// prose writes a paragraph or heading, which may be the first in its container.
func (w *writer) prose(c child, first bool) {
	b := c.base
	if b != nil && !isProse(b.node) {
		b = nil
	}
	s := &speller{writer: w, led: w.lead != ""}
	if first && w.top().node.Attrs().String("callout") == "" {
		s.startOf = w.top().node.Role()
	} else {
		s.under = first && !s.led && c.Role() == doc.Paragraph
	}
	underlined := c.Role() == doc.Heading && w.underlines(c)
	if c.Role() == doc.Heading && !underlined {
		s.place = inLine
	}
	sources := w.matching.joined(c.Node)
	if sources == nil && b != nil {
		sources = []*block{b}
	}
	w.fail(c.Node, s.spell(c.Content(), sources, len(sources) == 1 && w.matching.Rewritten(c.Node)))
	if s.place == inLine {
		w.atxHeading(c, b, s.text)
		return
	}
	origins, width := s.origins(), 0
	for i, line := range strings.Split(s.text, "\n") {
		switch from := origins[i]; {
		case b == nil || from < 0:
			w.newLine(line)
		case i > 0:
			old := sources[0]
			if n := max(1, len(old.lines)); from >= n {
				old, from = sources[1], from-n
			}
			w.oldLine(old.parent, old.first+from, old.lines[from].Start, line, false)
		default:
			start := b.start
			if b.form == afterLead {
				start -= len(b.parent.lead)
			}
			w.oldLine(b.parent, b.first, start, line, w.dedents(c))
		}
		width = max(width, utf8.RuneCountInString(line))
	}
	if b != nil && !b.isATX() && len(b.lines) > 0 {
		last := b.first + len(b.lines) - 1
		w.endLike(last, w.text[min(b.lines[len(b.lines)-1].Stop, w.end(last)):w.end(last)])
	}
	if underlined {
		w.underline(c, b, width)
	}
}

// underline writes the line under the heading c, which comes from b and is width characters wide.
func (w *writer) underline(c child, b *block, width int) {
	sign, other := "=", "-"
	if c.Attrs().Int("level") == 2 {
		sign, other = other, sign
	}
	if b == nil || b.form != setext {
		w.newLine(strings.Repeat(sign, max(width, 3)))
		return
	}
	at, _ := w.inside(b.parent, b.last)
	w.oldLine(b.parent, b.last, at.pos, strings.ReplaceAll(w.text[at.pos:w.end(b.last)], other, sign), false)
}

// isATX reports whether b, which may be nil, is a heading that starts with "#".
func (b *block) isATX() bool { return b != nil && b.node.Role() == doc.Heading && b.form != setext }

// endLike ends the last line written with trailing spaces and the line end of an old line.
func (w *writer) endLike(line int, trailing string) {
	for _, end := range []byte("\n\r") {
		w.out = bytes.TrimSuffix(w.out, []byte{end})
	}
	w.out = append(append(w.out, trailing...), w.ending(line)...)
}

func (w *writer) atxHeading(c child, b *block, text string) {
	hashes := strings.Repeat("#", min(max(c.Attrs().Int("level"), 1), 6))
	gap, tail := " ", ""
	if w.habits.blocks().closedATX && w.grammar.suffixStart(text) == len(text) {
		tail = " " + hashes
	}
	if b.isATX() && len(b.lines) > 0 {
		old := strings.Repeat("#", b.node.Attrs().Int("level"))
		gap, tail = w.text[b.start+len(old):b.lines[0].Start], w.text[b.lines[0].Stop:w.end(b.first)]
		if strings.TrimSpace(tail) == old {
			tail = strings.Replace(tail, old, hashes, 1)
		}
	}
	if text != "" {
		hashes += gap + text + tail
	}
	if b == nil || b.form == afterLead {
		w.newLine(hashes)
		return
	}
	w.oldLine(b.parent, b.first, b.start, hashes, w.dedents(c))
}

func (w *writer) rule(c child) {
	b, rule := c.base, ""
	if b != nil {
		rule = w.text[b.start:w.end(b.first)]
	} else {
		rule = w.habits.blocks().rule
	}
	if other := w.saferRule(c, rule); other != "" {
		rule, w.respelled = other, w.respelled || b != nil
	}
	if b == nil {
		w.newLine(rule)
		return
	}
	w.oldLine(b.parent, b.first, b.start, rule, w.dedents(c))
}

// saferRule returns another spelling for the rule c, if rule would be misread, or else "".
func (w *writer) saferRule(c child, rule string) string {
	if trimEnd(rule) == "---" {
		wasAtTop := c.base != nil && c.base.first == 0 && w.care == exact
		atTop := len(w.out) == 0 && len(w.frames) == 1
		if atTop && !c.last && !wasAtTop {
			return "***" // dashes could open front matter
		}
		if !c.stays && w.startsWithDashes() {
			rule = "***" // the same dashes again could close front matter
			if !w.afterMarker() || !strings.Contains(w.holder().first, "*") {
				return rule
			}
		}
	}
	if w.afterMarker() && strings.Contains(w.holder().first, rule[:1]) {
		return "___" // the rule would take in a bullet of its own kind
	}
	return ""
}

// startsWithDashes reports whether the file started with the rule "---", and still does.
func (w *writer) startsWithDashes() bool {
	if len(w.root.kids) == 0 || w.root.kids[0].node.Role() != doc.HorizontalRule {
		return false
	}
	return trimEnd(w.line(0)) == "---" && bytes.HasPrefix(w.out, []byte("---"))
}

// kept writes a preserved leaf that cannot simply be copied.
func (w *writer) kept(c child) {
	if b := c.base; b != nil && b.node.Source() != c.Source() {
		w.editedLeaf(c)
		return
	}
	if b := c.base; b != nil {
		w.oldLine(b.parent, b.first, b.start, w.text[b.start:w.end(b.first)], true)
		w.copyLines(b.parent, b.first+1, b.last+1)
		return
	}
	for i, line := range strings.Split(c.Source(), "\n") {
		text := trimIndent(line)
		startsBlock := underline.MatchString(text) || blockMarker.MatchString(text) || isDelimiterRow(text)
		if i > 0 && is(c.Node, linkDefinition) && startsBlock {
			line = spaces(4) + text // only being lazy or indented has kept it from starting a block
		}
		w.newLine(line)
	}
}
