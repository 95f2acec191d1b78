package template

import (
	"slices"
	"strings"
)

// knownShortcodes are those of WordPress and of common plugins that work with
// no attributes.
var knownShortcodes = strings.Fields(`audio caption embed gallery playlist video
	contact-form contact-form-7 gravityform products sitemap slideshow toc wpforms youtube`)

// ShortcodeLen measures a WordPress shortcode. Only a site knows its shortcodes,
// so this goes by what prose in brackets does not have: a slash or an underscore
// in the name, an attribute, or a name that is well known or in closed.
func ShortcodeLen(s string, closed map[string]bool) int {
	name, n := Bracketed(s)
	if n == 0 || s[1] == '/' {
		return n
	}
	if closed[name] || strings.Contains(name, "_") {
		return n
	}
	rest := strings.TrimLeft(s[1+len(name):n-1], spaces)
	if rest == "/" || startsWithAttribute(rest) {
		return n
	}
	prose := rest != "" && !strings.ContainsAny(rest, `=/"`) // as in [video game]
	if !prose && slices.Contains(knownShortcodes, name) {
		return n
	}
	return 0
}

func startsWithAttribute(s string) bool {
	name, _, found := strings.Cut(s, "=")
	return found && name != "" && !strings.ContainsAny(name, spaces+"!<>&")
}

// ClosedShortcodes returns the names that occur in src as [/name].
func ClosedShortcodes(src string) map[string]bool {
	closed := map[string]bool{}
	for {
		i := strings.Index(src, "[/")
		if i < 0 {
			return closed
		}
		name, n := Bracketed(src[i:])
		if n > 0 {
			closed[name] = true
		}
		src = src[i+2:]
	}
}

// Bracketed returns the name in the [name …] or [/name] that s starts with, and
// the length of the whole, or 0.
func Bracketed(s string) (name string, n int) {
	start, enders := 1, "]/"+spaces
	if strings.HasPrefix(s, "[/") {
		start, enders = 2, "]"
	}
	if start >= len(s) || !isLetter(s[start]) {
		return "", 0
	}
	i := start
	for i < len(s) && isNameByte(s[i]) {
		i++
	}
	if i == len(s) || strings.IndexByte(enders, s[i]) < 0 {
		return "", 0
	}
	name = s[start:i]
	for ; i < min(len(s), MaxTag); i++ {
		switch {
		case s[i] == ']':
			return name, i + 1
		case s[i] == '"' && s[i-1] == '=':
			end := i + ClosingQuote(s[i:])
			if !strings.ContainsAny(s[i:end], "[]") {
				i = end
			}
		case s[i] == '[' || StartsMarkup(s[i:]):
			return "", 0
		}
	}
	return "", 0
}

func isNameByte(c byte) bool { return isLetter(c) || isDigit(c) || c == '_' || c == '-' }
