package page

import (
	"strings"

	"golang.org/x/net/html"

	"github.com/stet-engine/stet/internal/htmlx"
	"github.com/stet-engine/stet/internal/template"
	"github.com/stet-engine/stet/limit"
)

type tokenKind uint8

const (
	startToken   tokenKind = iota
	endToken               // an end tag
	textToken              // text with something to see
	spaceToken             // nothing but whitespace
	commentToken           // or a CDATA section or an XML instruction
	pinnedToken            // a template tag or a shortcode
	rawToken               // the content of a script or the like
	ignoredToken           // a doctype, or a tag that is cut short
)

type token struct {
	span
	*class
	kind   tokenKind
	slash  bool // a start tag that ends in "/>"
	closed bool // a start tag that is the whole element, though browsers leave it open
	calm   bool // a block's start tag, on whose content nothing outside it has a bearing
	plain  bool // it is calm, and the tags in it nest as they are written
	placed bool // the tree has a node for it
	seen   bool // the walk of the tree has passed it
}

// maxEndless bounds the searches for the end of a tag that find none.
const maxEndless = 64

const bom = "\uFEFF"

// A scanner cuts a source into tokens.
type scanner struct {
	src     string
	lim     limit.Limits
	written bool // src is an agent's: it has no template tags and no head

	tokens     []token
	classes    map[string]*class
	closed     set  // shortcodes that have an end tag
	xml        bool // the source declares itself XML
	templated  bool // it has front matter or a template tag
	shortcodes bool // it has a shortcode
	endless    int  // start tags whose template tags seemed never to end
	endTags    int
	pre        bool // a pre is open
	code       int  // other open elements that show code
}

// scan fills s.tokens, and returns where the first starts: after a byte order
// mark and front matter.
func (s *scanner) scan() (start int, err error) {
	if !s.written {
		start = len(s.src) - len(strings.TrimPrefix(s.src, bom))
		n := template.FindFrontMatter(s.src[start:]).Len
		start, s.templated, s.closed = start+n, n > 0, template.ClosedShortcodes(s.src)
	}
	s.tokens = make([]token, 0, min(strings.Count(s.src, "<")*11/4+4, len(s.src)/4+4))
	s.classes = map[string]*class{}
	budget := htmlx.NewBudget(s.lim)
	// A template tag can hide markup from the tokenizer, which then starts again after it.
	for at := start; at < len(s.src); {
		z := html.NewTokenizer(strings.NewReader(s.src[at:]))
		for next := at; next == at && at < len(s.src); {
			tt := z.Next()
			if tt == html.ErrorToken {
				s.add(ignoredToken, at, len(s.src))
				return start, nil
			}
			next = at + len(z.Raw())
			at = s.token(tt, at, next)
			if last := &s.tokens[len(s.tokens)-1]; last.closed {
				z.NextIsNotRawText()
			} else if err := budget.Token(z, tt); err != nil {
				return 0, err
			} else if last.kind == startToken && last.block {
				last.calm = (last.simple && last.name != "hr" || last.name == "td" || last.name == "th") && budget.Calm()
			}
			s.pre = budget.InPre()
		}
	}
	return start, nil
}

func (s *scanner) add(kind tokenKind, from, to int) {
	s.tokens = append(s.tokens, token{span: span{from, to}, kind: kind, class: noClass})
}

// token records what the tokenizer found between from and to, and returns where
// that really ends.
func (s *scanner) token(tt html.TokenType, from, to int) int {
	switch tt {
	case html.TextToken:
		if n := len(s.tokens) - 1; n >= 0 && s.tokens[n].kind == startToken && !s.tokens[n].closed && s.tokens[n].raw {
			s.add(rawToken, from, to)
			return to
		}
		return s.text(from, to)
	case html.CommentToken:
		return s.comment(from, to)
	case html.DoctypeToken:
		s.add(ignoredToken, from, to)
		return to
	}
	t := token{span: span{from, to}, kind: startToken, slash: tt == html.SelfClosingTagToken}
	step, name := 1, s.src[from+1:nameEnd(s.src, from)]
	if tt == html.EndTagToken {
		t.kind, name, step = endToken, name[1:], -1
	}
	if t.class = s.classOf(name); t.kind == startToken && !s.written && !t.raw && s.endless < maxEndless && template.HasOpener(s.src[from+1+len(name):to]) {
		if end := scanTag(s.src[:min(len(s.src), to+template.MaxTag)], from, nil); end > 0 {
			t.to, t.slash = end, s.src[end-2] == '/'
		} else {
			s.endless++
		}
	}
	if t.slash && !t.void {
		t.closed = s.xml || strings.ContainsAny(t.name, ":-")
		step = 0
	}
	switch {
	case t.name == "br":
		t.kind = startToken // as </br> is to a browser
	case t.code:
		s.code = max(s.code+step, 0)
	case t.block:
		s.code = 0
	}
	if t.kind == endToken {
		s.endTags++
	}
	s.tokens = append(s.tokens, t)
	return t.to
}

func (s *scanner) classOf(name string) *class {
	c := s.classes[name]
	if c == nil {
		c = newClass(name)
		s.classes[name] = c
	}
	return c
}

func (s *scanner) comment(from, to int) int {
	kind, rest := commentToken, s.src[from:]
	switch {
	case s.written:
	case strings.HasPrefix(rest, "<?xml"):
		s.xml = s.xml || len(s.tokens) < 2 && strings.HasPrefix(rest, "<?xml ")
	case strings.HasPrefix(rest, "<?"):
		if n := template.Len(rest); n > 0 {
			kind, to, s.templated = pinnedToken, from+n, true
		}
	case strings.HasPrefix(rest, cdata):
		body, _, _ := strings.Cut(rest[len(cdata):], cdata)
		if n := strings.Index(body, "]]>"); n >= 0 {
			to = from + len(cdata) + n + len("]]>")
		}
	}
	s.add(kind, from, to)
	return to
}

const cdata = "<![CDATA["

// text records text, and the template tags and shortcodes that start in it.
func (s *scanner) text(from, to int) int {
	raw := s.src[from:to]
	search := !s.written && !s.pre && s.code == 0 &&
		(strings.IndexByte(raw, '{') >= 0 || strings.IndexByte(raw, '[') >= 0 || strings.IndexByte(raw, '<') >= 0)
	for i := from; search && i < to; i++ {
		n := 0
		switch s.src[i] {
		case '{', '<':
			n = template.Len(s.src[i:])
			s.templated = s.templated || n > 0
		case '[':
			n = template.ShortcodeLen(s.src[i:], s.closed)
			s.shortcodes = s.shortcodes || n > 0
		}
		if n > 0 {
			s.words(from, i)
			s.add(pinnedToken, i, i+n)
			from, i = i+n, i+n-1
		}
	}
	s.words(from, to)
	return max(from, to)
}

// words records plain text. Whitespace at either end is a token of its own, and
// so is a blank line, which can end a paragraph. References count only at the start.
func (s *scanner) words(from, to int) {
	for from < to {
		if end := skipAnySpace(s.src[:to], from); end > from {
			s.add(spaceToken, from, end)
			from = end
			continue
		}
		end := to
		if !s.pre {
			end = from + blankLine(s.src[from:to])
		}
		end = backSpace(s.src, end)
		s.add(textToken, from, end)
		from = end
	}
}

// blankLine returns the offset of the line end before the first blank line in
// s, or else its length.
func blankLine(s string) int {
	for at := 0; ; {
		i := strings.IndexByte(s[at:], '\n')
		if i < 0 {
			return len(s)
		}
		i += at
		if at = skipSpace(s, i); strings.Contains(s[i+1:at], "\n") {
			return i
		}
	}
}

// body returns the range of tokens that is left without the frame of a whole
// page: its head, and the end tags after its content.
func (s *scanner) body() (first, end int) {
	end = len(s.tokens)
	if s.written {
		return 0, end
	}
head:
	for i, t := range s.tokens {
		tagged := t.kind == startToken || t.kind == endToken
		switch {
		case t.kind == startToken && t.name == "body":
			first = i + 1
			break head
		case tagged && t.name == "head", t.kind == startToken && t.name == "html", t.kind == ignoredToken:
			first = i + 1
		case tagged && headElements[t.name]:
			if first > 0 && (t.kind == endToken || t.void) {
				first = i + 1
			}
		case tagged, t.kind == textToken:
			break head
		}
	}
	for i := end - 1; i >= first; i-- {
		switch t := s.tokens[i]; {
		case t.kind == endToken && (t.name == "body" || t.name == "html"):
			end = i
		case t.kind == textToken, t.kind == startToken && t.name != "script":
			return first, end
		}
	}
	return first, end
}

// closeAnchors marks as closed each named anchor that has no end tag, as in
// <a name=top/>. A browser would wrap the rest of the page in copies of it,
// which shows nothing.
func (s *scanner) closeAnchors(tokens []token) {
	var open *token
	settle := func() {
		if open != nil && !readTag("a", open.in(s.src)).has("href") {
			open.closed = true
		}
	}
	for i := range tokens {
		if t := &tokens[i]; t.name == "a" {
			if t.kind == endToken {
				open = nil
			} else {
				settle()
				open = t
			}
		}
	}
	settle()
}
