package tagfield

// This file finds start tags and the bytes of their values. An HTML tokenizer tells no
// offsets within a tag, and ends a value at a quote inside a template tag.

import (
	"slices"
	"strings"

	"github.com/stet-engine/stet/internal/template"
)

// A Tag is a start tag.
type Tag struct {
	Name     string // in lower case, unless it is a component's
	Attrs    []Value
	Text     Value // the content of a title, a script or the like
	From, To int   // with any such content, and its end tag

	source string
}

// A Value is the value of an attribute, less its quotes, or the text of an element.
type Value struct {
	Name     string
	From, To int

	enders string // the characters that would end it
}

// Find returns the value of an attribute.
func (t Tag) Find(name string) (Value, bool) {
	i := slices.IndexFunc(t.Attrs, func(a Value) bool { return a.Name == name })
	if i < 0 {
		return Value{}, false
	}
	return t.Attrs[i], true
}

// Get returns the text of an attribute in lower case, or "".
func (t Tag) Get(name string) string {
	a, _ := t.Find(name)
	return strings.ToLower(Unescape(t.source[a.From:a.To]))
}

func (t Tag) isComponent() bool { return t.Name[0] < 'a' }

// Tags returns the start tags in HTML, less those in comments, scripts and template tags.
func Tags(source string) []Tag { return scanner{source: source}.tags() }

type scanner struct {
	source        string
	expressionLen func(string) int // nil for HTML
}

const (
	spaces = " \t\n\r\f"
	// maxAttrs bounds the attributes of a tag that are looked at.
	maxAttrs = 256
)

func (s scanner) tags() (list []Tag) {
	for at := s.until(0, "<"); at < len(s.source); at = s.until(at, "<") {
		rest := s.source[at+1:]
		switch {
		case strings.HasPrefix(rest, "!--"):
			at = s.after(at, "-->")
		case strings.HasPrefix(rest, "![CDATA["):
			at = s.after(at, "]]>")
		case s.has(at+1, "!?/"): // a doctype, an end tag, or what a browser takes for a comment
			at = s.after(at, ">")
		case rest == "" || rest[0]|' ' < 'a' || rest[0]|' ' > 'z':
			at++
		default:
			t, closed := s.tag(at)
			if !closed {
				return list
			}
			list, at = append(list, t), t.To
		}
	}
	return list
}

// after returns the offset after the next text, or the end.
func (s scanner) after(at int, text string) int {
	_, rest, _ := strings.Cut(s.source[at:], text)
	return len(s.source) - len(rest)
}

// until returns the offset of the next of stops outside template tags and expressions, or the end.
func (s scanner) until(at int, stops string) int {
	for at < len(s.source) {
		c, size := s.source[at], 0
		switch {
		case s.expressionLen != nil && c == '{':
			size = s.expressionLen(s.source[at:])
			if size == 0 {
				return len(s.source)
			}
		case s.expressionLen == nil && (c == '{' || c == '<'):
			size = template.Len(s.source[at:])
		}
		if size == 0 && strings.IndexByte(stops, c) >= 0 {
			break
		}
		at += max(size, 1)
	}
	return at
}

func (s scanner) skip(at int, set string) int {
	return len(s.source) - len(strings.TrimLeft(s.source[at:], set))
}

func (s scanner) has(at int, set string) bool {
	return at < len(s.source) && strings.IndexByte(set, s.source[at]) >= 0
}

func (s scanner) name(from, to int) string {
	if s.expressionLen != nil {
		return s.source[from:to]
	}
	return strings.ToLower(s.source[from:to])
}

// tag reads the start tag at an offset, and reports whether it ends.
func (s scanner) tag(from int) (Tag, bool) {
	at := s.until(from+1, spaces+"/>")
	t := Tag{Name: s.name(from+1, at), From: from, source: s.source}
	for at = s.skip(at, spaces+"/"); !s.has(at, ">"); at = s.skip(at, spaces+"/") {
		if at == len(s.source) || len(t.Attrs) > maxAttrs {
			return t, false
		}
		nameEnd := max(s.until(at, spaces+"/>="), at+1)
		name := s.name(at, nameEnd)
		at = s.skip(nameEnd, spaces)
		if !s.has(at, "=") {
			continue
		}
		var a Value
		a, at = s.value(s.skip(at+1, spaces))
		a.Name = name
		_, repeated := t.Find(name)
		isExpression := s.expressionLen != nil && len(a.enders) > 1
		if !repeated && !isExpression {
			t.Attrs = append(t.Attrs, a)
		}
	}
	t.To = at + 1
	if slices.Contains([]string{"title", "script", "style", "textarea", "xmp", "iframe", "noembed", "noframes", "plaintext"}, t.Name) {
		t.Text = Value{Name: t.Name, From: t.To, To: s.endTag(t.To, t.Name)}
		t.To = s.after(t.Text.To, ">")
	}
	return t, true
}

// value reads the value at an offset, and returns where it ends.
func (s scanner) value(at int) (v Value, end int) {
	if !s.has(at, `"'`) {
		end = s.until(at, spaces+">")
		return Value{From: at, To: end, enders: spaces + "\"'=`"}, end
	}
	v = Value{From: at + 1, enders: s.source[at : at+1]}
	if s.expressionLen != nil { // a brace in a string is text
		v.To = max(s.after(v.From, v.enders)-1, v.From)
	} else {
		v.To = s.until(v.From, v.enders)
	}
	return v, min(v.To+1, len(s.source))
}

// endTag returns the offset of the next end tag with a name, or the end.
func (s scanner) endTag(at int, name string) int {
	for at = s.after(at, "</"); at < len(s.source); at = s.after(at, "</") {
		end := at + len(name)
		if s.has(end, spaces+"/>") && strings.EqualFold(s.source[at:end], name) {
			return at - len("</")
		}
	}
	return len(s.source)
}
