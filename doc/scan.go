package doc

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/stet-engine/stet/limit"
)

// A scanner reads JSON. It exists because encoding/json forgets the order of
// keys, which HTML attributes need, and turns a lone surrogate into U+FFFD.
//
// After its first error it is at the end of the input and every loop stops.
type scanner struct {
	src    string
	i      int
	depth  int
	limits limit.Limits
	err    error
}

func newScanner(data []byte, limits limit.Limits) scanner {
	s := scanner{limits: limits.OrDefault()}
	if s.err = limit.Check("document size", len(data), s.limits.DocumentBytes); s.err != nil {
		return s
	}
	s.src = strings.TrimPrefix(string(data), "\uFEFF")
	if !utf8.ValidString(s.src) {
		s.fail("the text is not UTF-8")
	}
	return s
}

func (s *scanner) abort(err error) {
	if s.err == nil {
		s.err = err
	}
	s.i = len(s.src)
}

func (s *scanner) fail(format string, args ...any) {
	if s.err == nil {
		s.abort(fmt.Errorf("%w at byte %d: %s", ErrJSON, s.i, fmt.Sprintf(format, args...)))
	}
}

// finish returns the scanner's error, if any, after checking that no input is left.
func (s *scanner) finish() error {
	if s.peek(); s.i < len(s.src) {
		s.fail("there is more after the value")
	}
	return s.err
}

// peek skips whitespace and returns the next byte, or 0 at the end.
func (s *scanner) peek() byte {
	for ; s.i < len(s.src); s.i++ {
		if c := s.src[s.i]; c > ' ' || c != ' ' && c != '\n' && c != '\t' && c != '\r' {
			return c
		}
	}
	return 0
}

func (s *scanner) accept(c byte) bool {
	if s.peek() != c {
		return false
	}
	s.i++
	return true
}

func (s *scanner) expect(c byte) {
	if !s.accept(c) {
		s.fail("expected %q", c)
	}
}

func (s *scanner) literal(word string) bool {
	if s.peek() != word[0] || !strings.HasPrefix(s.src[s.i:], word) {
		return false
	}
	s.i += len(word)
	return true
}

// open starts an object or array, and reports whether it has an item. Null has none.
func (s *scanner) open(opener, closer byte) bool {
	if s.literal("null") {
		return false
	}
	s.expect(opener)
	return s.err == nil && !s.accept(closer)
}

// more reports whether another item follows the one just read.
func (s *scanner) more(closer byte) bool {
	if s.accept(',') {
		return true
	}
	s.expect(closer)
	return false
}

// enter counts a level of nesting, which the caller takes off again.
func (s *scanner) enter() {
	if s.depth++; s.depth > s.limits.Nesting {
		s.abort(&limit.Error{Name: "nesting", Max: s.limits.Nesting})
	}
}

func (s *scanner) key() string {
	key := s.string()
	s.expect(':')
	return key
}

// string reads a string. Unless it has escapes, it shares the input's memory.
func (s *scanner) string() string {
	s.expect('"')
	var b []byte
	for s.err == nil {
		plain := s.src[s.i : s.i+plainPrefix(s.src[s.i:])]
		s.i += len(plain)
		switch rest := s.src[s.i:]; {
		case rest != "" && rest[0] == '"':
			s.i++
			if b == nil {
				return plain
			}
			return string(append(b, plain...))
		case len(rest) >= 2 && rest[0] == '\\':
			b = utf8.AppendRune(append(b, plain...), s.escape())
		default:
			s.fail("a string is not closed, or holds a control character")
		}
	}
	return ""
}

func (s *scanner) escape() rune {
	if i := strings.IndexByte(`"\/bfnrt`, s.src[s.i+1]); i >= 0 {
		s.i += 2
		return rune("\"\\/\b\f\n\r\t"[i])
	}
	r, ok := s.codeUnit()
	if !ok {
		s.fail("bad escape in a string")
	}
	if utf16.IsSurrogate(r) {
		low, _ := s.codeUnit()
		if r = utf16.DecodeRune(r, low); r == utf8.RuneError {
			s.fail("a string holds a lone surrogate")
		}
	}
	return r
}

func (s *scanner) codeUnit() (rune, bool) {
	if rest := s.src[s.i:]; len(rest) >= 6 && rest[:2] == `\u` {
		if n, err := strconv.ParseUint(rest[2:6], 16, 16); err == nil {
			s.i += 6
			return rune(n), true
		}
	}
	return 0, false
}

func (s *scanner) number() float64 {
	s.peek()
	end := s.i
	for end < len(s.src) && strings.IndexByte("0123456789-+.eE", s.src[end]) >= 0 {
		end++
	}
	text := s.src[s.i:end]
	f, err := strconv.ParseFloat(text, 64)
	if err != nil || len(text) > 1 && !json.Valid([]byte(text)) {
		s.fail("expected a value")
		return 0
	}
	s.i = end
	return f
}

// value reads any JSON as an attribute value.
func (s *scanner) value() any {
	switch c := s.peek(); {
	case c == '"':
		return strings.Clone(s.string())
	case c == '{':
		return s.object()
	case c == '[':
		s.enter()
		list := []any{}
		for more := s.open('[', ']'); more; more = s.more(']') {
			list = append(list, s.value())
		}
		s.depth--
		return list
	case s.literal("null"):
		return nil
	case s.literal("true"):
		return true
	case s.literal("false"):
		return false
	}
	return s.number()
}

// object reads an object or null. Of repeated keys, the last value counts.
func (s *scanner) object() Attrs {
	s.enter()
	var list []Attr
	for more := s.open('{', '}'); more; more = s.more('}') {
		entry := Attr{strings.Clone(s.key()), s.value()}
		if i := slices.IndexFunc(list, func(e Attr) bool { return e.Name == entry.Name }); i >= 0 {
			list[i] = entry
		} else if list = append(list, entry); len(list) > s.limits.Attributes {
			s.abort(&limit.Error{Name: "attributes", Max: s.limits.Attributes})
		}
	}
	s.depth--
	if list == nil {
		return Attrs{}
	}
	return Attrs{&attrList{entries: list}}
}

// UnmarshalJSON reads a JSON object, keeping the order of its keys.
func (a *Attrs) UnmarshalJSON(data []byte) error {
	s := newScanner(data, limit.Limits{})
	*a = s.object()
	return s.finish()
}

// ParseValue reads JSON as an attribute value.
func ParseValue(data []byte) (any, error) {
	s := newScanner(data, limit.Limits{})
	v := s.value()
	return v, s.finish()
}
