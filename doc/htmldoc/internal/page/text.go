package page

import (
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"

	"github.com/stet-engine/stet/internal/htmlx"
)

// spaces is what HTML counts as whitespace.
const spaces = " \t\n\r\f"

func isSpace(c byte) bool  { return c == ' ' || c == '\n' || c == '\t' || c == '\r' || c == '\f' }
func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }
func isDigit(c byte) bool  { return '0' <= c && c <= '9' }

// skipSpace returns the end of the whitespace that starts at i.
func skipSpace(s string, i int) int {
	for i < len(s) && isSpace(s[i]) {
		i++
	}
	return i
}

// skipAnySpace is like skipSpace, and also passes references to whitespace.
func skipAnySpace(s string, i int) int {
	for i = skipSpace(s, i); strings.HasPrefix(s[i:], "&"); {
		text, width := nextChar(s[i:], flowText)
		if text != " " {
			break
		}
		i = skipSpace(s, i+width)
	}
	return i
}

// backSpace returns the start of the whitespace that ends at i.
func backSpace(s string, i int) int {
	for i > 0 && isSpace(s[i-1]) {
		i--
	}
	return i
}

// A textMode says how source text is read.
type textMode uint8

const (
	flowText textMode = iota // whitespace collapses
	preText                  // whitespace stays
	attrText                 // as preText, in an attribute's value
)

// nextChar returns what the start of s reads as, and how many bytes spell it.
// A character reference, a CRLF and a run of collapsed whitespace are each read
// at once.
func nextChar(s string, mode textMode) (text string, width int) {
	switch c := s[0]; {
	case c == '&':
		text, width = reference(s, mode == attrText)
		if mode == flowText && isSpace(text[0]) {
			text = " "
		}
		return text, width
	case c == '{' && mode != attrText && strings.HasPrefix(s, inertBrace):
		return "{", len(inertBrace)
	case mode == flowText && isSpace(c):
		return " ", skipSpace(s, 0)
	case strings.HasPrefix(s, "\r\n"):
		return "\n", 2
	case c == '\r':
		return "\n", 1
	}
	r, width := utf8.DecodeRuneInString(s)
	if r == utf8.RuneError || r == 0 {
		return "\uFFFD", width
	}
	return s[:width], width
}

// reference reads the character reference, or the plain ampersand, that s starts with.
func reference(s string, inAttr bool) (text string, width int) {
	const longest = 40
	n := 1
	for n < min(len(s), longest) && (isLetter(s[n]) || isDigit(s[n]) || n == 1 && s[n] == '#') {
		n++
	}
	if n < len(s) && s[n] == ';' {
		n++
	}
	switch s[:n] {
	case "&amp;":
		return "&", n
	case "&lt;":
		return "<", n
	case "&gt;":
		return ">", n
	}
	if text = html.UnescapeString(s[:n]); text == s[:n] {
		return "&", 1
	}
	// A reference with no semicolon leaves what follows it as it was.
	for len(text) > 1 && text[len(text)-1] == s[n-1] {
		text, n = text[:len(text)-1], n-1
	}
	if inAttr && s[1] != '#' && s[n-1] != ';' && n < len(s) && (s[n] == '=' || isLetter(s[n]) || isDigit(s[n])) {
		return "&", 1
	}
	return text, n
}

// decodeText returns what s reads as. It shares the memory of s if they are the same.
func decodeText(s string, mode textMode) string {
	if readsAsSpelled(s) {
		return s
	}
	var b strings.Builder
	done := 0
	for i := 0; i < len(s); {
		c := s[i]
		ordinary := c > ' ' && c < '{' && c != '&'
		loneSpace := c == ' ' && i+1 < len(s) && s[i+1] > ' '
		if ordinary || loneSpace {
			i++
			continue
		}
		text, width := nextChar(s[i:], mode)
		if text != s[i:i+width] {
			if done == 0 {
				b.Grow(len(s))
			}
			b.WriteString(s[done:i])
			b.WriteString(text)
			done = i + width
		}
		i += width
	}
	if done == 0 {
		return s
	}
	b.WriteString(s[done:])
	return b.String()
}

// readsAsSpelled reports whether s has no reference or comment, no whitespace
// but single spaces, and no invalid byte. Most text is so, and these searches are
// vectorized.
func readsAsSpelled(s string) bool {
	for _, c := range []byte("\n&\t\r\f\x00<") {
		if strings.IndexByte(s, c) >= 0 {
			return false
		}
	}
	return !strings.Contains(s, "  ") && utf8.ValidString(s)
}

// isSoftWrap reports whether the whitespace between two texts reads as nothing.
func isSoftWrap(before, space, after string) bool {
	if after == "" || after[0] < utf8.RuneSelf {
		return false
	}
	last, _ := utf8.DecodeLastRuneInString(before)
	first, _ := utf8.DecodeRuneInString(after)
	return htmlx.JoinsLines(last, first) && strings.Contains(space, "\n")
}

// mayHaveSoftWrap reports whether some line of s but the first starts with a Chinese
// or Japanese character.
func mayHaveSoftWrap(s string) bool {
	for {
		i := strings.IndexByte(s, '\n')
		if i < 0 {
			return false
		}
		s = s[skipSpace(s, i):]
		if s == "" || s[0] != '&' && s[0] < utf8.RuneSelf {
			continue
		}
		text, _ := nextChar(s, flowText)
		first, _ := utf8.DecodeRuneInString(text)
		if htmlx.JoinsLines(first, first) {
			return true
		}
	}
}

// unixLines returns s with each line end as LF.
func unixLines(s string) string {
	return strings.ReplaceAll(strings.ReplaceAll(s, "\r\n", "\n"), "\r", "\n")
}

func isASCII(data []byte) bool {
	return !slices.ContainsFunc(data, func(c byte) bool { return c >= utf8.RuneSelf })
}
