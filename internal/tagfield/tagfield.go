// Package tagfield finds the fields in HTML tags and components, for both formats.
package tagfield

import (
	"fmt"
	"html"
	"regexp"
	"slices"
	"strings"

	"github.com/stet-engine/stet/doc/format"
	"github.com/stet-engine/stet/internal/template"
)

// IsProse reports whether a reader meets the value of an HTML attribute.
func IsProse(attribute string) bool {
	return slices.Contains([]string{"alt", "title", "placeholder", "aria-label"}, attribute)
}

// ProseProps returns the props of a component whose values a reader meets.
func ProseProps() []string {
	return []string{"alt", "title", "placeholder", "aria-label", "label", "description", "summary", "caption", "text", "heading", "header", "subtitle"}
}

// HTML returns the fields in source, in order.
func HTML(source string) []format.Field { return fieldsOf(source, Tags(source)) }

// JSX is like [HTML] for components. expressionLen measures the braces that its argument
// starts with, or returns 0 if they are not closed.
func JSX(source string, expressionLen func(string) int) []format.Field {
	return fieldsOf(source, scanner{source, expressionLen}.tags())
}

func fieldsOf(source string, tags []Tag) (list []format.Field) {
	for _, t := range tags {
		for _, a := range t.Attrs {
			if kind, ok := t.kindOf(a.Name); ok {
				list = appendField(list, source, kind, a)
			}
		}
		if t.Name == "title" {
			list = appendField(list, source, format.Prose, t.Text)
		}
	}
	return list
}

// appendField appends the field in a. Prose is one field on each side of a template tag.
func appendField(list []format.Field, source string, kind format.FieldKind, a Value) []format.Field {
	add := func(from, to int) {
		list = append(list, format.Field{Kind: kind, Name: a.Name, Value: Unescape(source[from:to]), From: from, To: to, Spell: a.Escape})
	}
	from := a.From
	if kind == format.Prose {
		for tag := range template.All(source[a.From:a.To]) {
			start := from + strings.Index(source[from:], tag)
			add(from, start)
			from = start + len(tag)
		}
	}
	add(from, a.To)
	return list
}

// kindOf returns the kind of field that an attribute of t is, if it is one. No address that
// a page runs or frames is among them.
func (t Tag) kindOf(attribute string) (format.FieldKind, bool) {
	if t.isComponent() {
		switch {
		case attribute == "href", attribute == "to":
			return format.Link, true
		case attribute == "src":
			return format.Image, t.Name == "Image" || t.Name == "Img"
		}
		return format.Prose, slices.Contains(ProseProps(), attribute)
	}
	switch t.Name + " " + attribute {
	case "a href", "area href":
		return format.Link, true
	case "link href":
		return format.Link, t.Get("rel") == "canonical"
	case "img src", "video poster":
		return format.Image, true
	case "meta content":
		return t.metaKind()
	}
	return format.Prose, IsProse(attribute)
}

func (t Tag) metaKind() (format.FieldKind, bool) {
	if t.Get("http-equiv") != "" {
		return 0, false
	}
	name := t.Get("name") + t.Get("property")
	switch strings.TrimPrefix(strings.TrimPrefix(name, "og:"), "twitter:") {
	case "title", "description", "keywords", "author", "site_name", "application-name", "image:alt":
		return format.Prose, true
	case "url":
		return format.Link, true
	case "image":
		return format.Image, true
	}
	return 0, false
}

// reference matches the character references that a browser resolves in an attribute's
// value, but for some ancient names with no semicolon, which spell nothing active.
var reference = regexp.MustCompile(`&(?:#[0-9]+;?|#[xX][0-9a-fA-F]+;?|\w+;)`)

// Unescape resolves the character references in s. It leaves "?a=1&copy=2" alone.
func Unescape(s string) string {
	if !strings.Contains(s, "&") {
		return s
	}
	return reference.ReplaceAllStringFunc(s, html.UnescapeString)
}

// Escape spells text in the place of v.
func (v Value) Escape(text string) string {
	var out strings.Builder
	for _, r := range text {
		switch {
		case r == '&', r == '<', r == '>':
			out.WriteString(html.EscapeString(string(r)))
		case r != '\n' && !strings.ContainsRune(v.enders, r): // in Markdown, a line end can end the tag
			out.WriteRune(r)
		case r == '"':
			out.WriteString("&quot;")
		default:
			fmt.Fprintf(&out, "&#%d;", r)
		}
	}
	return out.String()
}
