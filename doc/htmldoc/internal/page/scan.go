package page

import (
	"strings"

	"golang.org/x/net/html"

	"github.com/stet-engine/stet/internal/htmlx"
	"github.com/stet-engine/stet/internal/template"
	"github.com/stet-engine/stet/limit"
)

// This file cuts a source into tokens. The tokenizer of x/net/html does most of
// that. The scanner adds what a browser does not know, such as template tags,
// and parts whitespace from the text next to it:
//
//	<p> Hi {{ a<b }}</p>
//
//	start "<p>", space " ", text "Hi", space " ", pinned "{{ a<b }}", end "</p>"
//
// The tokenizer would take "<b }}</p>" for a tag. So wherever a token of the
// scanner's ends past the tokenizer's, a new tokenizer starts there.

type tokenKind uint8

const (
	startToken   tokenKind = iota
	endToken               // an end tag
	textToken              // text with something to see
	spaceToken             // nothing but whitespace
	commentToken           // or a CDATA section or an XML instruction
	pinnedToken            // a template tag, a shortcode or a merge tag
	rawToken               // the content of a script or the like
	ignoredToken           // a doctype, or a tag that is cut short
)

type token struct {
	span
	*class
	kind   tokenKind
	slash  bool // a start tag that ends in "/>"
	closed bool // a start tag that is the whole element, though browsers leave it open

	selfContained bool // a block's start tag, on whose content nothing outside it has a bearing
	wellNested    bool // it is self-contained, and the tags in it nest as they are written

	placed bool // the tree has a node for it
	seen   bool // the walk of the tree has passed it
}

// attrs returns what follows the name in the start tag k.
func (k *token) attrs(src string) string {
	if k.to-k.from == len("<>")+len(k.name) { // as most are
		return src[k.to-1 : k.to]
	}
	return src[nameEnd(src, k.from):k.to]
}

// maxEndless bounds the searches for the end of a tag that find none.
const maxEndless = 64

const bom = "\uFEFF"

// A scanner cuts a source into tokens.
type scanner struct {
	src     string
	lim     limit.Limits
	written bool // src is an agent's: it has no template tags and no head

	tokens  []token
	classes map[string]*class
	syntax
	endless  int // start tags whose template tags seemed never to end
	endTags  int
	pastRoot bool // the first start tag has been read
	pre      bool // a pre is open
	code     int  // other open elements that show code

	nextStarts [len(pinnedStarts)]int // see [scanner.nextPinnedStart]
}

// syntax tells what else than a browser reads a file.
type syntax struct {
	xml        bool // it says that it is XML, or is in Confluence's storage format
	templated  bool // it has front matter or a template tag
	mergeTags  bool
	shortcodes bool
	closed     set // shortcodes that have an end tag
}

// scan fills s.tokens, and returns where the first starts: after a byte order
// mark and front matter.
func (s *scanner) scan() (start int, err error) {
	if !s.written {
		rest := strings.TrimPrefix(s.src, bom)
		frontMatter := template.FindFrontMatter(rest).Len
		start = len(s.src) - len(rest) + frontMatter
		s.syntax = syntax{xml: isConfluence(rest), templated: frontMatter > 0, closed: template.ClosedShortcodes(rest)}
	}
	s.tokens = make([]token, 0, min(strings.Count(s.src, "<")*11/4+4, len(s.src)/2+4))
	s.classes = map[string]*class{}
	budget := htmlx.NewBudget(s.lim)
	for at := start; at < len(s.src) && err == nil; {
		at, err = s.tokenize(at, budget)
	}
	return start, err
}

// tokenize runs one tokenizer from at, for as long as the scanner agrees with it
// on where tokens end. It returns where the next is to start.
func (s *scanner) tokenize(at int, budget *htmlx.Budget) (int, error) {
	z := html.NewTokenizer(strings.NewReader(s.src[at:]))
	for next := at; next == at && at < len(s.src); {
		tt := z.Next()
		if tt == html.ErrorToken {
			s.add(ignoredToken, at, len(s.src))
			return len(s.src), nil
		}
		next = at + len(z.Raw())
		at = s.token(tt, at, next)
		last := s.last()
		if last.closed {
			z.NextIsNotRawText()
			continue
		}
		if err := budget.Token(z, tt); err != nil {
			return 0, err
		}
		if last.kind == startToken && last.mayBeSelfContained {
			last.selfContained = budget.SelfContained()
		}
		s.pre = budget.InPre()
	}
	return at, nil
}

func (s *scanner) add(kind tokenKind, from, to int) {
	s.tokens = append(s.tokens, token{span: span{from, to}, kind: kind, class: noClass})
}

// last returns the latest token. Before the first, it returns an ignored one.
func (s *scanner) last() *token {
	if len(s.tokens) == 0 {
		return &token{kind: ignoredToken, class: noClass}
	}
	return &s.tokens[len(s.tokens)-1]
}

// token records what the tokenizer found between from and to, and returns where
// that really ends.
func (s *scanner) token(tt html.TokenType, from, to int) int {
	switch tt {
	case html.TextToken:
		return s.text(from, to)
	case html.CommentToken:
		return s.comment(from, to)
	case html.DoctypeToken:
		s.add(ignoredToken, from, to)
		return to
	}
	t := token{span: span{from, to}, kind: startToken, slash: tt == html.SelfClosingTagToken}
	name := s.src[from+1 : nameEnd(s.src, from)]
	if tt == html.EndTagToken {
		t.kind, name = endToken, name[1:]
	}
	t.class = s.classOf(name)
	switch {
	case t.kind == startToken:
		s.completeStart(&t)
	case t.name == "br":
		t.kind = startToken // as </br> is to a browser
	default:
		s.endTags++
	}
	switch {
	case t.block:
		s.code = 0
	case t.code && t.kind == endToken:
		s.code = max(s.code-1, 0)
	case t.code && !t.slash:
		s.code++
	}
	s.tokens = append(s.tokens, t)
	return t.to
}

// completeStart finds the end of a start tag whose template tags hide a ">", and
// whether the tag is a whole element.
func (s *scanner) completeStart(t *token) {
	attrs := t.attrs(s.src)
	searches := !s.written && !t.raw && s.endless < maxEndless
	if searches && template.HasOpener(attrs) {
		end := scanTag(s.src[:min(len(s.src), t.to+template.MaxTag)], t.from, nil)
		if end > 0 {
			t.to, t.slash = end, s.src[end-2] == '/'
		} else {
			s.endless++
		}
	}
	if !s.pastRoot && !s.written && strings.Contains(attrs, xhtmlNamespace) {
		s.xml = true
	}
	s.pastRoot = true
	if t.slash && !t.void {
		t.closed = s.xml || strings.ContainsAny(t.name, ":-")
	}
}

func (s *scanner) classOf(name string) *class {
	c := s.classes[name]
	if c == nil {
		c = newClass(name)
		s.classes[name] = c
	}
	return c
}

const cdata = "<![CDATA["

// comment records what a browser takes for a comment, and returns where it ends.
func (s *scanner) comment(from, to int) int {
	kind, rest := commentToken, s.src[from:]
	switch {
	case s.written:
	case s.last().kind == textToken && strings.HasPrefix(s.src[from-1:], inertBrace):
		s.last().to = to
		return to
	case strings.HasPrefix(rest, "<?xml"):
		s.xml = s.xml || len(s.tokens) < 2 && strings.HasPrefix(rest, "<?xml ")
	case strings.HasPrefix(rest, "<?"):
		n := template.Len(rest)
		if n > 0 {
			kind, to, s.templated = pinnedToken, from+n, true
		}
	case strings.HasPrefix(rest, cdata):
		body, _, _ := strings.Cut(rest[len(cdata):], cdata)
		body, _, ended := strings.Cut(body, "]]>")
		if ended {
			to = from + len(cdata) + len(body) + len("]]>")
		}
	}
	s.add(kind, from, to)
	return to
}

// pinnedStarts are the bytes that a pinned token can start with.
const pinnedStarts = "{<[*%$"

// mayStartPinned is pinnedStarts as a set.
var mayStartPinned = func() (set [256]bool) {
	for _, c := range []byte(pinnedStarts) {
		set[c] = true
	}
	return set
}()

// text records text and the pinned tokens that start in it, and returns where the
// last ends.
func (s *scanner) text(from, to int) int {
	last := s.last()
	if last.kind == startToken && last.raw && !last.closed {
		s.add(rawToken, from, to)
		return to
	}
	if s.written || s.pre || s.code > 0 {
		s.words(from, to)
		return to
	}
	for i := s.nextPinnedStart(from); i < to; i = s.nextPinnedStart(i + 1) {
		n := s.pinnedLen(s.src[i:])
		if n > 0 {
			s.words(from, i)
			s.add(pinnedToken, i, i+n)
			from, i = i+n, i+n-1
		}
	}
	s.words(from, to)
	return max(from, to)
}

// nextPinnedStart returns the first offset, from a given one on, that has one of pinnedStarts,
// or the end. Most of those bytes are rare, so it remembers where each comes next. That is
// why from may never go back.
func (s *scanner) nextPinnedStart(from int) int {
	first := len(s.src)
	for i, next := range &s.nextStarts {
		if next <= from {
			next = from + strings.IndexByte(s.src[from:], pinnedStarts[i])
			if next < from {
				next = len(s.src)
			}
			s.nextStarts[i] = next
		}
		first = min(first, next)
	}
	return first
}

// pinnedLen returns the length of the pinned token that rest starts with, or 0,
// and notes that the file has its kind.
func (s *scanner) pinnedLen(rest string) (n int) {
	switch rest[0] {
	case '{', '<':
		n = template.Len(rest)
		s.templated = s.templated || n > 0
	case '[':
		n = template.ShortcodeLen(rest, s.closed)
		s.shortcodes = s.shortcodes || n > 0
	default:
		n = template.MergeTagLen(rest)
		s.mergeTags = s.mergeTags || n > 0
	}
	return n
}

// words records plain text. Whitespace at either end is a token of its own, and
// so is a blank line, which can end a paragraph. References count only at the start.
func (s *scanner) words(from, to int) {
	for from < to {
		end := skipAnySpace(s.src[:to], from)
		if end > from {
			s.add(spaceToken, from, end)
			from = end
			continue
		}
		end = to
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
		at = skipSpace(s, i)
		if strings.Contains(s[i+1:at], "\n") {
			return i
		}
	}
}

// body returns the range of tokens that is left without the frame of a whole
// page: its head, and the end tags after its content.
func (s *scanner) body() (first, end int) {
	if s.written {
		return 0, len(s.tokens)
	}
	first = headEnd(s.tokens)
	end = len(s.tokens)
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

// headEnd returns how many tokens come before the body. It is 0 for a fragment.
func headEnd(tokens []token) (end int) {
	for i, t := range tokens {
		switch {
		case t.kind == startToken && t.name == "body":
			return i + 1
		case t.name == "head", t.kind == startToken && t.name == "html", t.kind == ignoredToken:
			end = i + 1
		case headElements[t.name]:
			if end > 0 && (t.kind == endToken || t.void) {
				end = i + 1
			}
		case t.kind == startToken, t.kind == endToken, t.kind == textToken:
			return end
		}
	}
	return end
}

// closeAnchors marks as closed each named anchor that has no end tag, as in
// <a name=top/>. A browser would wrap the rest of the page in copies of it,
// which shows nothing.
func (s *scanner) closeAnchors(tokens []token) {
	var open *token
	closeOpen := func() {
		if open != nil && !readTag("a", open.in(s.src)).has("href") {
			open.closed = true
		}
	}
	for i := range tokens {
		switch t := &tokens[i]; {
		case t.name != "a":
		case t.kind == endToken:
			open = nil
		default:
			closeOpen()
			open = t
		}
	}
	closeOpen()
}
