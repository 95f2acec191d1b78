package markdown

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/internal/diff"
)

// This file writes code blocks. Their lines are compared with the old ones, so that each
// line that stays keeps its prefixes, its indentation and its line end.

// indents reports whether the code block c is written without fences.
func (w *writer) indents(c child, before []child) bool {
	if c.Role() != doc.CodeBlock {
		return false
	}
	lines := codeLines(c.Node)
	switch {
	case c.Attrs().String("language") != "" || len(lines) == 0:
		return false
	case isBlank(lines[0]) || isBlank(lines[len(lines)-1]):
		return false
	case c.base != nil && c.base.node.Role() == doc.CodeBlock:
		canStay := w.care == exact || w.inPlace(c.base) && w.care < afresh
		return c.base.form == indented && canStay
	}
	afterProse := len(w.frames) == 1 && len(before) > 0 && isProse(before[len(before)-1].Node)
	return afterProse && w.habits.blocks().indentCode && w.care == exact && !w.mdx
}

// A codeEdit is the lines of a code block, before and after.
type codeEdit struct {
	base       *block // nil if it is new
	old, lines []string
	hunks      []diff.Hunk
}

// code writes c, which follows the siblings before.
func (w *writer) code(c child, before []child) {
	e := codeEdit{lines: codeLines(c.Node)}
	if c.base != nil && c.base.node.Role() == doc.CodeBlock {
		if isOtherCode(c.base.node, c.Node) {
			c.base = nil
		}
		e.base = c.base
	}
	if w.lossy && len(e.lines) == 1 && isBlank(e.lines[0]) && w.emptiesBlankLines() {
		e.lines = nil // it would be written empty, and so read as no line
	}
	if e.base != nil {
		for i := range e.base.lines {
			e.old = append(e.old, readable(w.join(e.base.lines[i:i+1])))
		}
	}
	e.hunks = diff.Keys(e.old, e.lines)
	switch {
	case e.base != nil && e.base.form == tagged:
		w.taggedCode(c, e)
	case w.indents(c, before):
		w.codeLines(e, spaces(4), e.base != nil)
	case e.base != nil && e.base.form != indented:
		w.refenced(c, e)
	default:
		info := quote(c.Attrs().String("language"), "")
		fence := w.safeFence(w.habits.blocks().fence, info, e)
		w.newLine(fence + info)
		w.codeLines(e, "", false)
		w.newLine(fence)
	}
}

// refenced writes code that had fences before.
func (w *writer) refenced(c child, e codeEdit) {
	b, dedent := e.base, w.dedents(c)
	opening := w.text[b.start:w.end(b.first)]
	oldFence := fenceOf(opening)
	info := opening[len(oldFence):]
	if language := c.Attrs().String("language"); language != b.node.Attrs().String("language") {
		info = withLanguage(info, language)
	}
	fence := w.safeFence(oldFence, info, e)
	w.respelled = w.respelled || fence != oldFence
	indent := ""
	if !dedent && w.holder().rest != "\t" {
		indent = spaces(w.indent(b))
	}

	w.oldLine(b.parent, b.first, b.start, fence+info, dedent)
	w.codeLines(e, indent, !dedent && w.care == exact)
	switch {
	case b.form != unclosed && fence == oldFence:
		closing := strings.TrimLeft(w.line(b.last), " \t>")
		w.oldLine(b.parent, b.last, w.end(b.last)-len(closing), closing, dedent)
	case b.form != unclosed || !c.last || w.care > exact:
		w.newLine(indent + fence)
	}
}

// safeFence returns fence, or else one that can hold info and that no line of code closes.
func (w *writer) safeFence(fence, info string, e codeEdit) string {
	if fence[0] == '`' && strings.Contains(info, "`") {
		fence = otherFence(fence)
	}
	if len(e.hunks) > 0 || !w.inPlace(e.base) {
		for _, line := range e.lines {
			line = trimEnd(trimIndent(line))
			if isFenceFor(line, fence) {
				fence = line + fence[:1]
			}
		}
	}
	if w.closesContainer(fence) {
		fence = otherFence(fence)
	}
	return fence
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

// codeLines writes the lines of e. New lines get indent, and so do old ones unless they
// keep their own.
func (w *writer) codeLines(e codeEdit, indent string, keep bool) {
	i, j := 0, 0 // in e.old and in e.lines
	end := diff.Hunk{A0: len(e.old), A1: len(e.old), B0: len(e.lines), B1: len(e.lines)}
	for _, h := range append(e.hunks, end) {
		for ; j < h.B1; i, j = i+1, j+1 {
			text := e.lines[j]
			if i < h.A1 { // it has the place of an old line
				text = respellLine(w.join(e.base.lines[i:i+1]), text)
				bothFilled := !isBlank(e.old[i]) && text != ""
				if keep && (e.old[i] == e.lines[j] || bothFilled) && w.overOldLine(e.base, i, text) {
					continue
				}
			}
			if text == "" || isBlank(text) && w.emptiesBlankLines() {
				w.newLine("")
			} else {
				w.newLine(indent + text)
			}
		}
		i = h.A1
	}
}

// overOldLine writes text in place of line i of the code in b. It reports false, with nothing
// written, if text lacks the spaces that a tab before it stands for.
func (w *writer) overOldLine(b *block, i int, text string) bool {
	old := b.lines[i]
	rest, ok := strings.CutPrefix(text, spaces(old.Padding))
	if ok {
		w.oldLine(b.parent, w.lineAt(old.Start), old.Start, rest, false)
	}
	return ok
}

// emptiesBlankLines reports whether a blank line of code is written without its spaces, which
// would not read back. A footnote adds its indentation to them, and other containers may drop them.
func (w *writer) emptiesBlankLines() bool {
	inFootnote := slices.ContainsFunc(w.frames, func(f frame) bool { return is(f.node, footnote) })
	return inFootnote || w.lossy && len(w.frames) > 1
}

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
