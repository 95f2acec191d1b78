package markdown

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/v2/util"
)

// A link is how a link or image is spelled.
type link struct {
	style       linkStyle
	href, title string
	alt         string // of an image
	text        string // the source between its brackets
	tail        string // the source from "]" on
	from, to    int    // where in tail the destination is, if it is there
}

type linkStyle uint8

const (
	direct       linkStyle = iota // [text](href)
	labelled                      // [text][label]
	selfLabelled                  // [label][] or [label]
	angled                        // <href>
	bare                          // href
)

// linkTail returns the source from "]" on for a link or image whose text has the
// source text. It stays as close as it can to was, which may be nil.
func (s *speller) linkTail(was *link, text, href, title string) string {
	switch {
	case was == nil || was.style >= angled:
	case was.href == href && was.title == title:
		if was.style == selfLabelled && text != was.text {
			return "][" + strings.ReplaceAll(was.text, "\n", " ") + "]"
		}
		return was.tail
	case was.to > 0:
		from, to := was.from, was.to
		pointed := was.tail[from-1] == '<'
		if pointed {
			from, to = from-1, to+1
		}
		destination, rest := was.tail[from:to], was.tail[to:]
		if was.href != href {
			destination = s.destination(href, pointed)
		}
		if old := strings.TrimSpace(rest[:len(rest)-1]); was.title != title && (old == "" || title == "") {
			rest = s.title(title, '"') + ")"
		} else if was.title != title {
			rest = strings.Replace(rest, old, s.title(title, old[0])[1:], 1)
		}
		return was.tail[:from] + destination + rest
	}
	return "](" + s.destination(href, false) + s.title(title, '"') + ")"
}

// destination spells href, in angle brackets if it is pointed or needs them.
func (s *speller) destination(href string, pointed bool) string {
	if strings.Contains(href, "{") && s.ownLink(href) {
		return href // the owner's template tag, in a link that has moved
	}
	if pointed || href == "" || strings.Contains(href, " ") {
		return "<" + s.quote(href, "<>") + ">"
	}
	if balanced(href, '(', ')') {
		return s.quote(href, "<")
	}
	return s.quote(href, "<()")
}

// title spells a title with the space before it.
func (s *speller) title(title string, quote byte) string {
	switch {
	case title == "":
		return ""
	case quote == '(':
		return " (" + s.quote(title, "()<") + ")"
	}
	return " " + string(quote) + s.quote(title, "<"+string(quote)) + string(quote)
}

// alt spells an image's alt text.
func (s *speller) alt(alt string) string {
	for alt = strings.Map(plainSpace, alt); strings.Contains(alt, "  "); { // a run reads as one
		alt = strings.ReplaceAll(alt, "  ", " ")
	}
	tokens := s.reader.read(alt, inCell)
	if textRun(tokens) == len(tokens) && balanced(alt, '[', ']') && !strings.HasPrefix(alt, "[") && !strings.HasPrefix(alt, "^") {
		return s.quote(alt, "`<$")
	}
	return s.quote(alt, "`<$[]*_~")
}

func (s *speller) quote(value, special string) string {
	if s.place == inCell {
		special += "|"
	}
	if s.reader.mdx {
		special += "{"
	}
	return quote(value, special)
}

// quote spells an attribute's value, with a backslash before each of special.
func quote(value, special string) string {
	var out strings.Builder
	for i, r := range value {
		rest := value[i:]
		if r == '&' {
			if _, means := reference(rest); means != "" {
				out.WriteByte('\\')
			}
		}
		switch {
		case unicode.IsControl(r):
			out.WriteString(characterReference(r))
			continue
		case strings.ContainsRune(special, r),
			r == '\\' && (len(rest) == 1 || util.IsPunct(rest[1]) || strings.IndexFunc(rest[1:min(len(rest), 3)], unicode.IsControl) == 0),
			i > 0 && opensTemplate(value[i-1], rest[0]):
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}

func characterReference(r rune) string { return fmt.Sprintf("&#%d;", r) }

// balanced reports whether the brackets in s pair up, no deeper than every
// parser allows.
func balanced(s string, open, shut byte) bool {
	depth := 0
	for i := 0; i < len(s) && 0 <= depth && depth <= 3; i++ {
		switch s[i] {
		case open:
			depth++
		case shut:
			depth--
		}
	}
	return depth == 0
}
