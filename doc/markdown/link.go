package markdown

import (
	"errors"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/v2/util"

	"github.com/stet-engine/stet/internal/template"
)

// A link is how a link or image is spelled. In `[the *map*](</a b> "Map")`, text
// is `the *map*`, tail is the rest from "]" on, and from and to enclose `/a b`.
type link struct {
	style       linkStyle
	href, title string
	alt         string // of an image
	text        string // the source between its brackets
	tail        string // the source from "]" on
	from, to    int    // where in tail the destination is, if it is there
	attributes  string // the attribute list after an image
}

type linkStyle uint8

const (
	direct       linkStyle = iota // [text](href)
	labelled                      // [text][label]
	selfLabelled                  // [label][] or [label]
	angled                        // <href>
	bare                          // href
)

// isAutolink reports whether a link in this style has its address for its text.
func (s linkStyle) isAutolink() bool { return s >= angled }

var errEscapeInAlt = errors.New("its alt text needs an escape, and this file's renderer drops escaped characters there; use plainer punctuation")

// imageText spells the new image c, like the one that it replaces.
func (s *speller) imageText(c *char) string {
	attrs := c.node.Attrs()
	alt, escaped := s.alt(attrs.String("alt"))
	if c.link != nil && c.link.alt == attrs.String("alt") {
		alt = c.link.text
	} else if escaped && s.spelling().altLosesEscapes {
		s.fail(c.node, errEscapeInAlt)
	} else if c.link != nil {
		alt = s.altLike(c.link, attrs.String("alt"), alt)
	}
	text := "![" + alt + s.linkTail(c.link, alt, attrs.String("src"), attrs.String("title"))
	if c.link != nil {
		text += c.link.attributes
	}
	return text
}

// linkTail returns the source from "]" on for a link or image whose text has the
// source text. It stays as close as it can to was, which may be nil.
func (s *speller) linkTail(was *link, text, href, title string) string {
	if was != nil && !was.style.isAutolink() {
		sameTarget := was.href == href && was.title == title
		switch {
		case sameTarget && was.style == selfLabelled && text != was.text:
			return "][" + oneLineOf(was.text) + "]" // the old text stays as the label
		case sameTarget:
			return was.tail
		case was.to > 0:
			return s.retarget(was, href, title)
		}
	}
	return "](" + s.destination(href) + s.title(title, '"') + ")"
}

// retarget returns the tail of the direct link was, with another address or title.
func (s *speller) retarget(was *link, href, title string) string {
	from, to := was.from, was.to
	spellDestination := s.destination
	if was.tail[from-1] == '<' {
		from, to = from-1, to+1
		spellDestination = s.angledDestination
	}
	destination, rest := was.tail[from:to], was.tail[to:]
	if href != was.href {
		destination = spellDestination(href)
	}
	oldTitle := strings.TrimSpace(rest[:len(rest)-1]) // with its quotes
	switch {
	case title == was.title:
	case oldTitle == "" || title == "":
		rest = s.title(title, '"') + ")"
	default:
		rest = strings.Replace(rest, oldTitle, trimIndent(s.title(title, oldTitle[0])), 1)
	}
	return was.tail[:from] + destination + rest
}

// destination spells href, in angle brackets if it needs them.
func (s *speller) destination(href string) string {
	switch {
	case href == "", strings.Contains(href, " "), s.isOwnersTemplate(href):
		return s.angledDestination(href)
	case balanced(href, '(', ')'):
		return s.quote(href, "<")
	}
	return s.quote(href, "<()")
}

// angledDestination spells href in angle brackets, unless it must stay as it is.
func (s *speller) angledDestination(href string) string {
	if s.isOwnersTemplate(href) {
		return href
	}
	return "<" + s.quote(href, "<>") + ">"
}

// isOwnersTemplate reports whether href holds a template tag of the owner's, as
// that of a link which has moved does.
func (s *speller) isOwnersTemplate(href string) bool {
	return strings.Contains(href, "{") && s.ownLink(href)
}

// title spells a title, with the space before it and the opening quote given.
func (s *speller) title(title string, quote byte) string {
	switch {
	case title == "":
		return ""
	case quote == '(':
		return " (" + s.quote(title, "()<") + ")"
	}
	return " " + string(quote) + s.quote(title, "<"+string(quote)) + string(quote)
}

// alt spells an image's alt text, which is read as inline content.
func (s *speller) alt(alt string) (source string, escaped bool) {
	alt = strings.Map(plainSpace, alt)
	for strings.Contains(alt, "  ") { // a run of spaces reads as one
		alt = strings.ReplaceAll(alt, "  ", " ")
	}
	tokens := s.reader.read(alt, inCell)
	isMarkup := func(t token) bool { return t.kind != literal }
	onlyText := !slices.ContainsFunc(tokens, isMarkup) && balanced(alt, '[', ']')
	// "![[" would start a wikilink, and "![^" a footnote.
	joinsOpener := strings.HasPrefix(alt, "[") || strings.HasPrefix(alt, "^")
	sp := s.spelling()
	special := "<"
	if sp.altLosesEscapes {
		special += `\` // it would vanish before any character
	} else {
		special += "`$" // these could pair with a sign outside the image
	}
	if !onlyText || joinsOpener {
		special += "`$[*_~^"
	}
	if looksLikeAddress(alt) && !onlyText {
		special += ":.-" // a bare URL would show its escapes, and a broken one gets smart dashes
	}
	for _, h := range slices.Concat(sp.proseHazards, sp.altHazards) {
		if strings.ContainsAny(alt, h.signs) && len(h.find(inMidLine, alt)) > 0 {
			special += h.signs
		}
	}
	if strings.Contains(special, "[") {
		special += "]" // or it would end the text
	}
	source = s.quote(alt, special)
	return source, source != alt
}

// quote spells an address, a title or alt text, with each of special escaped.
func (s *speller) quote(value, special string) string {
	if s.place == inCell {
		special += "|"
	}
	return s.spelling().quote(value, special+s.forbid)
}

// quote spells a value as GitHub takes it, with each of special escaped.
func quote(value, special string) string { return githubSpelling.quote(value, special) }

// quote spells an attribute's value, with each of special escaped.
func (sp *spelling) quote(value, special string) string {
	var out strings.Builder
	for i, r := range value {
		switch {
		case unicode.IsControl(r):
			out.WriteString(characterReference(r))
		case strings.ContainsRune(sp.referencedInValues, r):
			out.WriteString(characterReference(r))
		case !strings.ContainsRune(special, r) && !startsSyntax(value, i):
			out.WriteRune(r)
		case sp.valuesTakeNoBackslash, !sp.takesBackslash(r), r == '&': // cmark resolves references before escapes
			out.WriteString(characterReference(r))
		default:
			out.WriteString(`\` + string(r))
		}
	}
	return out.String()
}

// looseReference matches what any parser may take for a character reference.
var looseReference = lazyRegexp(`^&(?:#|\w+;)`)

// startsSyntax reports whether the byte at i in an attribute's value would be read
// as the start of a reference or an escape, or would open a template tag.
func startsSyntax(value string, i int) bool {
	switch value[i] {
	case '&':
		return looseReference().MatchString(value[i:])
	case '\\':
		// What follows the value is punctuation, and so is the reference for a control.
		next, size := utf8.DecodeRuneInString(value[i+1:])
		return size == 0 || util.IsPunct(value[i+1]) || unicode.IsControl(next)
	}
	return i > 0 && template.OpensLiquid(value[i-1], value[i])
}

// balanced reports whether the brackets in s pair up, no deeper than every
// parser allows.
func balanced(s string, open, close byte) bool {
	const maxDepth = 3
	depth := 0
	for i := range len(s) {
		switch s[i] {
		case open:
			depth++
		case close:
			depth--
		}
		if depth < 0 || depth > maxDepth {
			return false
		}
	}
	return depth == 0
}
