package page

import (
	"strings"
)

// maxTag bounds the length of a template tag or a shortcode.
const maxTag = 16 << 10

// opensTemplate reports whether s starts with the opener of a template tag.
func opensTemplate(s string) bool {
	return len(s) > 1 && (s[0] == '{' && (s[1] == '{' || s[1] == '%' || s[1] == '#') || s[0] == '<' && (s[1] == '?' || s[1] == '%'))
}

// hasTemplate reports whether s holds the opener of a template tag.
func hasTemplate(s string) bool {
	for i := 0; i < len(s); i++ {
		if (s[i] == '{' || s[i] == '<') && opensTemplate(s[i:]) {
			return true
		}
	}
	return false
}

// unendedTemplate returns the offset of the first opener in s that starts no
// template tag, or -1.
func unendedTemplate(s string) int {
	for i := 0; i < len(s); i++ {
		if (s[i] == '{' || s[i] == '<') && opensTemplate(s[i:]) {
			n := templateLen(s[i:])
			if n == 0 {
				return i
			}
			i += n - 1
		}
	}
	return -1
}

// templateLen returns the length of the template tag that s starts with, or 0.
// No search passes more than a few openers of its kind, so that a scan stays linear.
func templateLen(s string) int {
	if !opensTemplate(s) {
		return 0
	}
	if s[0] == '<' {
		return scriptletLen(s)
	}
	open, closer := s[:2], "}}"
	if s[1] != '{' {
		closer = s[1:2] + "}"
	}
	body := strings.TrimLeft(s[2:min(len(s), 8)], "- ")
	remark := s[1] == '#' || strings.HasPrefix(body, "/*") || strings.HasPrefix(body, "!")
	triple, quoted := strings.HasPrefix(s, "{{{"), 0
	for i := 3; i < min(len(s), maxTag); i++ {
		switch c := s[i]; {
		case strings.HasPrefix(s[i-1:], closer) && (i > 3 || s[1] == '{'):
			if triple && strings.HasPrefix(s[i:], "}}") {
				i++
			}
			return i + 1
		case strings.HasPrefix(s[i:], open):
			return 0
		case remark:
		case c == '"' || c == '\'' || c == '`':
			n := quotedLen(s[i:])
			if quoted += strings.Count(s[i:i+n], open); quoted > 4 {
				return 0
			}
			i += n
		case startsMarkup(s[i:]):
			return 0
		}
	}
	return 0
}

// scriptletLen is templateLen for <? ?> and <% %>. PHP may run to the end.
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

// quotedLen returns the offset of the quote that closes the short string at the
// start of s, or 0 if it is just an apostrophe.
func quotedLen(s string) int {
	for i := 1; i < min(len(s), 512) && s[i] != '\n'; i++ {
		switch {
		case s[i] == '\\':
			i++
		case s[i] == s[0]:
			return i
		}
	}
	return 0
}

func startsMarkup(s string) bool {
	return len(s) > 1 && s[0] == '<' && (isLetter(s[1]) || s[1] == '/' || s[1] == '!')
}

// knownShortcodes are those of WordPress and of common plugins that work with
// no attributes.
var knownShortcodes = setOf(`audio caption embed gallery playlist video
	contact-form contact-form-7 gravityform products sitemap slideshow toc wpforms youtube`)

// bracketed returns the name in the [name …] or [/name] that s starts with, and
// the length of the whole, or 0.
func bracketed(s string) (name string, n int) {
	start := 1
	if strings.HasPrefix(s, "[/") {
		start++
	}
	i := start
	for i < len(s) && (isLetter(s[i]) || i > start && (isDigit(s[i]) || s[i] == '_' || s[i] == '-')) {
		i++
	}
	if i == start || i == len(s) || s[i] != ']' && (start == 2 || !isSpace(s[i]) && s[i] != '/') {
		return "", 0
	}
	name = s[start:i]
	for ; i < min(len(s), maxTag); i++ {
		switch {
		case s[i] == ']':
			return name, i + 1
		case s[i] == '"' && s[i-1] == '=':
			if n := quotedLen(s[i:]); !strings.ContainsAny(s[i:i+n], "[]") {
				i += n
			}
		case s[i] == '[' || startsMarkup(s[i:]):
			return "", 0
		}
	}
	return "", 0
}

// shortcodeLen returns the length of the shortcode that s starts with, or 0.
// Only a site knows its shortcodes, so this goes by what prose in brackets does
// not have: a slash or an underscore in the name, an attribute, or a name that
// is well known or in closed.
func shortcodeLen(s string, closed set) int {
	name, n := bracketed(s)
	if n == 0 || s[1] == '/' || closed[name] || strings.Contains(name, "_") {
		return n
	}
	rest := strings.TrimLeft(s[1+len(name):n-1], spaces)
	if rest == "/" || knownShortcodes[name] && (rest == "" || strings.ContainsAny(rest, `=/"`)) {
		return n
	}
	if i := strings.IndexByte(rest, '='); i > 0 && !strings.ContainsAny(rest[:i], spaces+"!<>&") {
		return n
	}
	return 0
}

// closedShortcodes returns the names that occur in src as [/name].
func closedShortcodes(src string) set {
	closed := set{}
	for {
		i := strings.Index(src, "[/")
		if i < 0 {
			return closed
		}
		if name, n := bracketed(src[i:]); n > 0 {
			closed[name] = true
		}
		src = src[i+2:]
	}
}

// frontMatterLen returns the length of the YAML or TOML front matter that s
// starts with, less its last line end, or 0.
func frontMatterLen(s string) int {
	if !strings.HasPrefix(s, "---") && !strings.HasPrefix(s, "+++") {
		return 0
	}
	at := 0
	for line := range strings.Lines(s) {
		fence := strings.TrimRight(line, spaces) == s[:3]
		switch {
		case at == 0 && !fence:
			return 0
		case at > 0 && fence:
			return at + 3
		}
		at += len(line)
	}
	return 0
}
