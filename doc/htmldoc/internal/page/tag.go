package page

import (
	"slices"
	"strings"

	"github.com/stet-engine/stet/internal/htmlx"
	"github.com/stet-engine/stet/internal/template"
)

// A tag is the name and attributes of an element.
type tag struct {
	name  string
	attrs []attr
}

type attr struct{ name, value string }

func (t tag) index(name string) int {
	return slices.IndexFunc(t.attrs, func(a attr) bool { return a.name == name })
}

func (t tag) has(name string) bool { return t.index(name) >= 0 }

func (t tag) get(name string) string {
	if i := t.index(name); i >= 0 {
		return t.attrs[i].value
	}
	return ""
}

// set gives an attribute a value, or removes it for "".
func (t *tag) set(name, value string) {
	switch i := t.index(name); {
	case i >= 0 && value == "":
		t.attrs = slices.Delete(t.attrs, i, i+1)
	case i >= 0:
		t.attrs[i].value = value
	case value != "":
		t.attrs = append(t.attrs, attr{name, value})
	}
}

// equal reports whether t and u differ at most in the order of their attributes.
func (t tag) equal(u tag) bool {
	return t.name == u.name && len(t.attrs) == len(u.attrs) &&
		!slices.ContainsFunc(t.attrs, func(a attr) bool { return !slices.Contains(u.attrs, a) })
}

func (t tag) appendStart(dst []byte) []byte {
	dst = append(append(dst, '<'), t.name...)
	for _, a := range t.attrs {
		// Text after the tag could end a template tag that is left open in it.
		if template.Unended(a.name) >= 0 {
			continue
		}
		dst = append(append(append(dst, ' '), a.name...), `="`...)
		for search := strings.IndexByte(a.value, '{') >= 0 || strings.IndexByte(a.value, '<') >= 0; search; {
			i := template.Unended(a.value)
			if i < 0 {
				break
			}
			if dst = appendLines(dst, a.value[:i], htmlx.AppendAttr); a.value[i] == '{' {
				dst = append(dst, "&#123;"...)
			} else {
				dst = append(dst, "&lt;"...)
			}
			a.value = a.value[i+1:]
		}
		dst = append(appendLines(dst, a.value, htmlx.AppendAttr), '"')
	}
	return append(dst, '>')
}

// appendLines appends s by escape, with a reference for each carriage return,
// which a parser would take for a line end.
func appendLines(dst []byte, s string, escape func([]byte, string) []byte) []byte {
	for {
		line, rest, found := strings.Cut(s, "\r")
		if dst = escape(dst, line); !found {
			return dst
		}
		dst, s = append(dst, "&#13;"...), rest
	}
}

func appendEnd(dst []byte, name string) []byte {
	return append(append(append(dst, "</"...), name...), '>')
}

// A rawAttr is where an attribute is in the source.
type rawAttr struct {
	name  span
	value span // without quotes; empty and at the end of name if there is none
	quote byte
	end   int
}

// nameEnd returns the end of the name of the tag that starts at from.
func nameEnd(src string, from int) int {
	i := from + 2
	for i < len(src) && !isSpace(src[i]) && src[i] != '/' && src[i] != '>' {
		i++
	}
	return i
}

// scanTag calls visit, unless it is nil, for each attribute of the start tag at
// from, and returns the end of the tag, or -1. It reads as a browser does, but
// takes a template tag as a whole, whatever quotes and brackets are in it.
func scanTag(src string, from int, visit func(rawAttr)) int {
	i := nameEnd(src, from)
	until := func(stop func(byte) bool) {
		for i < len(src) && !stop(src[i]) {
			n := 1
			if c := src[i]; c == '{' || c == '<' {
				n = template.Len(src[i:])
			}
			if n == 0 || i+n == len(src) { // PHP with no end would hide that of the tag
				n = 1
			}
			i += n
		}
	}
	for {
		for i < len(src) && (isSpace(src[i]) || src[i] == '/') {
			i++
		}
		if i >= len(src) {
			return -1
		}
		if src[i] == '>' {
			return i + 1
		}
		a := rawAttr{name: span{from: i}}
		if src[i] == '=' {
			i++
		}
		until(func(c byte) bool { return isSpace(c) || c == '/' || c == '>' || c == '=' })
		a.name.to, a.value = i, span{i, i}
		if eq := skipSpace(src, i); eq < len(src) && src[eq] == '=' {
			if i = skipSpace(src, eq+1); i < len(src) && (src[i] == '"' || src[i] == '\'') {
				a.quote = src[i]
				i++
			}
			a.value.from = i
			if quote := a.quote; quote != 0 {
				until(func(c byte) bool { return c == quote })
			} else {
				until(func(c byte) bool { return isSpace(c) || c == '>' })
			}
			if a.value.to = i; a.quote != 0 {
				i++
			}
		}
		if a.end = i; visit != nil && i < len(src) {
			visit(a)
		}
	}
}

// read returns the name and value of a.
func (a rawAttr) read(src string) attr {
	name := a.name.in(src)
	if !template.HasOpener(name) {
		name = strings.ToLower(name)
	}
	return attr{unixLines(strings.ToValidUTF8(name, "\uFFFD")), decodeText(a.value.in(src), attrText)}
}

// readTag returns the start tag raw, which has the given name. Of attributes
// with one name, the first counts.
func readTag(name, raw string) tag {
	t := tag{name: name}
	if len(raw) > len(name)+2 {
		scanTag(raw, 0, func(r rawAttr) {
			if a := r.read(raw); !t.has(a.name) {
				t.attrs = append(t.attrs, a)
			}
		})
	}
	return t
}
