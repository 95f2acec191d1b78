package htmldoc

import (
	"fmt"
	"strings"

	"github.com/stet-engine/stet/doc"
)

// breakLine adds the nearest thing to a line break that the open node allows.
func (b *builder) breakLine(f format) {
	top := b.top()
	switch {
	case !top.inline:
	case top.typ.KeepsWhitespace():
		b.addText("\n", f)
	case b.lineBreak != nil && top.match.Next(b.lineBreak) != nil && !b.lineBreak.HasRequiredAttrs():
		b.trimEnd()
		if !b.afterBreak() {
			b.leaf(b.lineBreak, doc.Attrs{}, nil, f)
		}
	default:
		b.addText(" ", f)
	}
}

func (b *builder) afterBreak() bool {
	return len(b.text) == 0 && !b.isEmpty() && b.nodes[len(b.nodes)-1].Type() == b.lineBreak
}

// addText adds s, with its whitespace collapsed unless it is to stay.
func (b *builder) addText(s string, f format) {
	top, text := b.top(), b.schema.TextType()
	if !top.inline || top.lineEnded {
		code := top.inline && top.typ.KeepsWhitespace()
		if !code && allSpace(s) {
			return
		}
		if code && (strings.HasPrefix(s, "\n") || len(b.text) > 0 && b.text[len(b.text)-1] == '\n') {
			top.lineEnded = false
		}
		if !b.enter(text, f) {
			b.fail(fmt.Errorf("%w: the schema has no place for the text %.40q", doc.ErrInvalid, strings.Trim(s, space)))
			return
		}
		top = b.top()
	}
	marks := b.allowed(f)
	exact := top.pre || b.verbatim || top.typ.KeepsWhitespace()
	if !exact && b.dropsSpace(marks) {
		s = strings.TrimLeft(s, space)
	}
	if s == "" {
		return
	}
	if len(b.text) == 0 || !marks.Equal(b.textMarks) && top.match.Next(text) != nil {
		if !b.place(text) {
			if !allSpace(s) {
				b.fail(fmt.Errorf("%w: %s has no place for the text %.40q", doc.ErrInvalid, top.typ.Name(), s))
			}
			return
		}
		b.flush()
		b.spend(f)
		top = b.top()
		b.textFrom, b.textMarks, top.match = s, b.allowed(f), top.match.Next(text)
	}
	if exact {
		b.text = append(b.text, unixLines(s)...)
	} else {
		b.text = appendCollapsed(b.text, s)
	}
}

// dropsSpace reports whether a space with the marks would not show if added now.
func (b *builder) dropsSpace(marks doc.MarkSet) bool {
	switch {
	case len(b.text) > 0:
		return isSpace(b.text[len(b.text)-1])
	case b.isEmpty():
		return !b.top().keepStart
	}
	return b.afterBreak() && b.nodes[len(b.nodes)-1].Marks().Equal(marks)
}

// appendCollapsed appends s with one space for each run of whitespace.
func appendCollapsed(dst []byte, s string) []byte {
	done := 0
	for i := 0; i < len(s); i++ {
		if c := s[i]; c > ' ' || !isSpace(c) || c == ' ' && (i+1 == len(s) || s[i+1] > ' ') {
			continue
		}
		dst = append(append(dst, s[done:i]...), ' ')
		for i+1 < len(s) && isSpace(s[i+1]) {
			i++
		}
		done = i + 1
	}
	return append(dst, s[done:]...)
}

// trimEnd removes the whitespace at the end of the open node.
func (b *builder) trimEnd() {
	for {
		for len(b.text) > 0 && isSpace(b.text[len(b.text)-1]) {
			b.text = b.text[:len(b.text)-1]
		}
		if len(b.text) > 0 || b.isEmpty() {
			return
		}
		last := b.nodes[len(b.nodes)-1]
		if !last.IsText() {
			return
		}
		b.nodes = b.nodes[:len(b.nodes)-1]
		b.text, b.textMarks = append(b.text, last.Text()...), last.Marks()
	}
}

func (b *builder) flush() {
	if len(b.text) == 0 {
		return
	}
	text := b.textFrom
	if text != string(b.text) {
		text = string(b.text)
	}
	b.nodes = append(b.nodes, b.schema.Text(text, b.textMarks))
	b.text = b.text[:0]
}
