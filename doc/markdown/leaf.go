package markdown

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/internal/diff"
)

// underlines reports whether the heading c is written with a line under it.
func (w *writer) underlines(c child) bool {
	level := c.Attrs().Int("level")
	switch {
	case level < 1 || level > 2 || isBlank(gist(c.Node)):
		return false
	case c.base != nil && c.base.node.Role() == doc.Heading:
		return c.base.form == setext
	}
	return w.habits.underlined[level] && len(w.frames) == 1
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
	wasATX := b != nil && b.node.Role() == doc.Heading && b.form != setext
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
	if b != nil && !wasATX && len(b.lines) > 0 {
		last := b.first + len(b.lines) - 1
		w.endLike(last, w.text[min(b.lines[len(b.lines)-1].Stop, w.end(last)):w.end(last)])
	}
	if !underlined {
		return
	}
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

// endLike ends the last line written with trailing spaces and the line end of an old line.
func (w *writer) endLike(line int, trailing string) {
	for _, end := range []byte("\n\r") {
		if n := len(w.out) - 1; n >= 0 && w.out[n] == end {
			w.out = w.out[:n]
		}
	}
	w.out = append(append(w.out, trailing...), w.ending(line)...)
}

func (w *writer) atxHeading(c child, b *block, text string) {
	hashes := strings.Repeat("#", min(max(c.Attrs().Int("level"), 1), 6))
	gap, tail := " ", ""
	if w.habits.closedATX && w.grammar.suffixStart(text) == len(text) {
		tail = " " + hashes
	}
	if b != nil && b.node.Role() == doc.Heading && b.form != setext && len(b.lines) > 0 {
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
	b, rule := c.base, w.habits.rule
	if b != nil {
		rule = w.text[b.start:w.end(b.first)]
	}
	if !c.stays && len(w.root.kids) > 0 && w.root.kids[0].node.Role() == doc.HorizontalRule && trimEnd(w.line(0)) == "---" && trimEnd(rule) == "---" &&
		bytes.HasPrefix(w.out, []byte("---")) {
		rule, w.respelled = "***", w.respelled || b != nil // the same dashes again could close front matter
	}
	// At the top, dashes could open front matter. After a bullet of its own
	// kind, the rule would take that in.
	opensFile := len(w.out) == 0 && len(w.frames) == 1 && trimEnd(rule) == "---" && !c.last && (b == nil || b.first > 0 || w.care > exact)
	if opensFile || w.afterMarker() && strings.Contains(w.holder().first, rule[:1]) {
		if rule = "___"; opensFile {
			rule = "***"
		}
		w.respelled = w.respelled || b != nil
	}
	if b == nil {
		w.newLine(rule)
		return
	}
	w.oldLine(b.parent, b.first, b.start, rule, w.dedents(c))
}

// kept writes a preserved leaf that cannot simply be copied.
func (w *writer) kept(c child) {
	if b := c.base; b != nil {
		w.oldLine(b.parent, b.first, b.start, w.text[b.start:w.end(b.first)], true)
		w.copyLines(b.parent, b.first+1, b.last+1)
		return
	}
	for i, line := range strings.Split(c.Source(), "\n") {
		if text := trimIndent(line); i > 0 && is(c.Node, linkDefinition) && (underline.MatchString(text) || blockMarker.MatchString(text) || isDelimiterRow(text)) {
			line = spaces(4) + text // only being lazy or indented has kept it from starting a block
		}
		w.newLine(line)
	}
}

// indents reports whether the code block c is written without fences.
func (w *writer) indents(c child, before []child) bool {
	if c.Role() != doc.CodeBlock {
		return false
	}
	switch lines := codeLines(c.Node); {
	case c.Attrs().String("language") != "" || len(lines) == 0 || isBlank(lines[0]) || isBlank(lines[len(lines)-1]):
		return false
	case c.base != nil && c.base.node.Role() == doc.CodeBlock:
		return c.base.form == indented && (w.care == exact || w.inPlace(c.base) && w.care < afresh)
	}
	return w.habits.indentCode && w.care == exact && !w.mdx && len(w.frames) == 1 && len(before) > 0 && isProse(before[len(before)-1].Node)
}

func (w *writer) code(c child, before []child) {
	b := c.base
	if b != nil && b.node.Role() != doc.CodeBlock {
		b = nil
	}
	lines := codeLines(c.Node)
	if b != nil && isOtherCode(b.node, c.Node) {
		b, c.base = nil, nil
	}
	if w.lossy && len(lines) == 1 && isBlank(lines[0]) && slices.ContainsFunc(w.frames, inFootnote) {
		lines = nil // it would be written empty, and so read as no line
	}
	var old []string
	if b != nil {
		for i := range b.lines {
			old = append(old, readable(w.join(b.lines[i:i+1])))
		}
	}
	hunks := diff.Keys(old, lines)
	asIndented := w.indents(c, before)
	if b != nil && b.form == tagged {
		w.taggedCode(c, old, lines, hunks)
		return
	}
	if asIndented {
		w.codeLines(b, old, lines, hunks, spaces(4), b != nil)
		return
	}
	info := quote(c.Attrs().String("language"), "")
	fenced := b != nil && b.form != indented
	fence, indent := w.habits.fence, ""
	if fenced {
		rest := w.text[b.start:w.end(b.first)]
		fence = rest[:run(rest, rest[0])]
		if info = rest[len(fence):]; c.Attrs().String("language") != b.node.Attrs().String("language") {
			info = withLanguage(info, c.Attrs().String("language"))
		}
	}
	oldFence, dedent := fence, fenced && w.dedents(c)
	if fence[0] == '`' && strings.Contains(info, "`") {
		fence = strings.Repeat("~", len(fence))
	}
	for _, line := range lines {
		if n := run(trimIndent(line), fence[0]); n >= len(fence) && isBlank(trimIndent(line)[n:]) && (len(hunks) > 0 || !w.inPlace(b)) {
			fence = strings.Repeat(fence[:1], n+1)
		}
	}
	if w.closesContainer(fence) {
		fence = otherFence(fence)
	}
	if !fenced {
		w.newLine(fence + info)
		w.codeLines(b, old, lines, hunks, "", false)
		w.newLine(fence)
		return
	}
	if !dedent && w.holder().rest != "\t" {
		indent = spaces(w.indent(b))
	}
	w.respelled = w.respelled || fence != oldFence
	w.oldLine(b.parent, b.first, b.start, fence+info, dedent)
	w.codeLines(b, old, lines, hunks, indent, !dedent && w.care == exact)
	switch rest := strings.TrimLeft(w.line(b.last), " \t>"); {
	case b.form != unclosed && fence == oldFence:
		w.oldLine(b.parent, b.last, w.end(b.last)-len(rest), rest, dedent)
	case b.form != unclosed || !c.last || w.care > exact:
		w.newLine(indent + fence)
	}
}

// closesContainer reports whether fence would end a directive around it.
func (w *writer) closesContainer(fence string) bool {
	return slices.ContainsFunc(w.frames, func(f frame) bool {
		closing := f.node.Attrs().String("close")
		return closing != "" && isFenceFor(fence, closing)
	})
}

// otherFence returns tildes for backticks, and the reverse.
func otherFence(fence string) string {
	if fence[0] == '`' {
		return strings.Repeat("~", len(fence))
	}
	return strings.Repeat("`", len(fence))
}

// isOtherCode reports whether the code block n has neither the language of old nor any of
// its lines, so that the options on old's fence do not suit it.
func isOtherCode(old, n *doc.Node) bool {
	language := n.Attrs().String("language")
	if language == "" || language == old.Attrs().String("language") {
		return false
	}
	had := map[string]bool{}
	for _, line := range codeLines(old) {
		had[line] = true
	}
	return !slices.ContainsFunc(codeLines(n), func(line string) bool { return had[line] && !isBlank(line) })
}

// withLanguage returns a fence's info string with another first word.
func withLanguage(info, language string) string {
	if language == "" {
		return ""
	}
	_, rest, _ := strings.Cut(trimIndent(info), " ")
	return trimEnd(indentOf(info) + quote(language, "") + " " + rest)
}

// codeLines writes lines, which hunks tell from the old ones of b. New lines get
// indent, and so do old ones unless they keep their own.
func (w *writer) codeLines(b *block, old, lines []string, hunks []diff.Hunk, indent string, keep bool) {
	i, j := 0, 0
	write := func(paired bool) {
		text := lines[j]
		if paired {
			text = respellLine(w.join(b.lines[i:i+1]), text)
		}
		switch {
		case paired && keep && (old[i] == lines[j] || !isBlank(old[i]) && text != ""):
			l := b.lines[i]
			if line := w.lineAt(l.Start); strings.HasPrefix(text, spaces(l.Padding)) {
				w.oldLine(b.parent, line, l.Start, text[l.Padding:], false)
				return
			}
			fallthrough
		case text != "" && !(isBlank(text) && slices.ContainsFunc(w.frames, inFootnote)):
			w.newLine(indent + text)
		default:
			w.newLine("")
		}
	}
	for _, h := range append(hunks, diff.Hunk{A0: len(old), A1: len(old), B0: len(lines), B1: len(lines)}) {
		for ; j < h.B1; i, j = i+1, j+1 {
			write(i < h.A1)
		}
		i = h.A1
	}
}

// inFootnote reports whether f is a footnote, whose indentation a blank line keeps.
func inFootnote(f frame) bool { return is(f.node, footnote) }

// respellLine returns text, with the bytes of raw where the two start and end the
// same. They differ in bytes that are not UTF-8.
func respellLine(raw, text string) string {
	if readable(raw) == raw {
		return text
	}
	head, tail := 0, len(raw)
	for head < tail {
		_, n := utf8.DecodeRuneInString(raw[head:])
		rest, ok := strings.CutPrefix(text, readable(raw[head:head+n]))
		if !ok {
			break
		}
		head, text = head+n, rest
	}
	for head < tail {
		_, n := utf8.DecodeLastRuneInString(raw[head:tail])
		rest, ok := strings.CutSuffix(text, readable(raw[tail-n:tail]))
		if !ok {
			break
		}
		tail, text = tail-n, rest
	}
	return raw[:head] + text + raw[tail:]
}
