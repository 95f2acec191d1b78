// Package template recognizes what a site generator or a mailer reads in a file
// before its HTML or Markdown is read: front matter, template tags, shortcodes
// and merge tags.
//
// Each function that ends in Len returns the length of such syntax at the start
// of its input, or 0. None looks further than [MaxTag] bytes for the end of a
// tag, except for that of PHP and the like.
package template

import "strings"

// MaxTag bounds the length of a template tag or a shortcode.
const MaxTag = 16 << 10

// Opens reports whether s starts with the opener of a template tag: "{{", "{%",
// "{#", "<?" or "<%".
func Opens(s string) bool {
	if len(s) < 2 {
		return false
	}
	switch s[0] {
	case '{':
		return s[1] == '{' || s[1] == '%' || s[1] == '#'
	case '<':
		return s[1] == '?' || s[1] == '%'
	}
	return false
}

// OpensLiquid reports whether the byte a followed by b opens a Liquid tag or a
// Hugo shortcode. Of the openers, only those are at work in Markdown.
func OpensLiquid(a, b byte) bool { return a == '{' && (b == '{' || b == '%') }

// HasOpener reports whether s holds the opener of a template tag.
func HasOpener(s string) bool {
	for i := range len(s) {
		if (s[i] == '{' || s[i] == '<') && Opens(s[i:]) {
			return true
		}
	}
	return false
}

// Unended returns the offset of the first opener in s that starts no template
// tag, or -1.
func Unended(s string) int {
	for i := 0; i < len(s); i++ {
		if !Opens(s[i:]) {
			continue
		}
		n := Len(s[i:])
		if n == 0 {
			return i
		}
		i += n - 1
	}
	return -1
}

// Len measures a template tag in HTML. Outside its quotes and comments, a tag in
// braces holds no HTML tag, so a stray opener in prose does not swallow the page.
// No search passes more than a few openers of its kind, so a scan stays linear.
func Len(s string) int {
	switch {
	case !Opens(s):
		return 0
	case s[0] == '<':
		return scriptletLen(s)
	}
	return bracesLen(s)
}

// maxQuotedOpeners bounds the openers in the strings of one tag.
const maxQuotedOpeners = 4

// bracesLen is Len for {{ }}, {{{ }}}, {% %} and {# #}.
func bracesLen(s string) int {
	opener, closer, from := s[:2], "}}", 3
	if opener != "{{" {
		closer = s[1:2] + "}"
		from = 4 // in "{%}", the opener and the closer may not share the "%"
	}
	comment, quotedOpeners := isComment(s), 0
	for i := 3; i < min(len(s), MaxTag); i++ {
		switch c := s[i]; {
		case i >= from && strings.HasPrefix(s[i-1:], closer):
			if strings.HasPrefix(s, "{{{") && strings.HasPrefix(s[i:], "}}") {
				return i + 2
			}
			return i + 1
		case strings.HasPrefix(s[i:], opener):
			return 0
		case comment:
		case c == '"' || c == '\'' || c == '`':
			n := ClosingQuote(s[i:])
			quotedOpeners += strings.Count(s[i:i+n], opener)
			if quotedOpeners > maxQuotedOpeners {
				return 0
			}
			i += n
		case StartsMarkup(s[i:]):
			return 0
		}
	}
	return 0
}

// isComment reports whether the tag that s starts with is a comment of Jinja,
// Go or Handlebars.
func isComment(s string) bool {
	body := strings.TrimLeft(s[2:min(len(s), 8)], "- ")
	return s[1] == '#' || strings.HasPrefix(body, "/*") || strings.HasPrefix(body, "!")
}

// scriptletLen is Len for <? ?> and <% %>. PHP may run to the end.
func scriptletLen(s string) int {
	php := strings.HasPrefix(s, "<?php") || strings.HasPrefix(s, "<?=")
	for i := 2; i+1 < len(s); i++ {
		switch {
		case s[i] == s[1] && s[i+1] == '>':
			return i + 2
		case s[i] == '<' && s[i+1] == s[1] && !php:
			return 0
		}
	}
	if php {
		return len(s)
	}
	return 0
}

// maxLiquid bounds the length of a tag in Markdown.
const maxLiquid = 8 << 10

// LiquidLen measures a Liquid tag or a Hugo shortcode in Markdown, where a tag
// holds no blank line. It also returns how many bytes it has searched, for a
// caller that bounds its work.
func LiquidLen(s string) (n, searched int) {
	for _, pair := range [...][2]string{{"{{<", ">}}"}, {"{{%", "%}}"}, {"{{", "}}"}, {"{%", "%}"}} {
		opener, closer := pair[0], pair[1]
		if !strings.HasPrefix(s, opener) {
			continue
		}
		rest := s[len(opener):min(len(s), maxLiquid)]
		body, _, closed := strings.Cut(rest, closer)
		if closed && !strings.Contains(body, "\n\n") {
			return len(opener) + len(body) + len(closer), searched + len(body)
		}
		searched += len(rest)
	}
	return 0, searched
}

// ClosingQuote returns the offset of the quote that closes the short string at
// the start of s, or 0 if it is just an apostrophe.
func ClosingQuote(s string) int {
	const longest = 512
	for i := 1; i < min(len(s), longest) && s[i] != '\n'; i++ {
		switch s[i] {
		case '\\':
			i++
		case s[0]:
			return i
		}
	}
	return 0
}

// StartsMarkup reports whether s starts with what HTML reads as a tag or a comment.
func StartsMarkup(s string) bool {
	if len(s) < 2 || s[0] != '<' {
		return false
	}
	return isLetter(s[1]) || s[1] == '/' || s[1] == '!'
}

const spaces = " \t\n\r\f"

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }
func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
