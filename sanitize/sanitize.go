// Package sanitize turns untrusted HTML, Markdown or text into [Content], the
// only thing that a write to a document accepts.
//
// Sanitizing HTML takes four steps:
//
//  1. Markup from Word, Excel, LibreOffice, Google Docs and the like is cleaned
//     up. Tags and attributes choose the clean-up; words in the text never do.
//  2. Styles that carry meaning, such as bold and superscript, become tags.
//  3. Whatever the [Policy] does not allow is removed.
//  4. The result passes through bluemonday, a second check of the allowlist
//     that shares no code with the first.
//
// Sanitizing a result again changes nothing. Whitespace in text stays as it is,
// and so do list items, rows and cells that come without their list or table.
package sanitize

import (
	"errors"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/stet-engine/stet/internal/htmlx"
	"github.com/stet-engine/stet/limit"
)

// Content is sanitized HTML, or the reason why the input was refused. It is
// immutable, and only this package can make one that holds anything.
type Content struct {
	html     string
	markdown string // the input, if it was that
	removed  []string
	err      error
	size     int // of the input, in bytes
	set      bool
	retry    func(Policy) Content // of content that only a default limit has refused
}

// HTML returns the sanitized markup, which is empty if [Content.Err] is not nil.
func (c Content) HTML() string { return c.html }

// Removed names each element and attribute that was dropped, once, in lower
// case and in the order of the input: "script", "onclick", "style". An element
// that went with its content stands for all that it held.
func (c Content) Removed() []string { return slices.Clone(c.removed) }

// Err returns why the input was refused, or nil. For input past a limit it is a
// [*limit.Error].
func (c Content) Err() error { return c.err }

// IsZero reports whether c is the zero Content. Content made from an empty
// string is not.
func (c Content) IsZero() bool { return !c.set }

// HTML sanitizes s under the default policy.
func HTML(s string) Content { return byDefault(Policy.HTML, s) }

// Markdown converts s to HTML and sanitizes that under the default policy.
func Markdown(s string) Content { return byDefault(Policy.Markdown, s) }

// Text returns content that reads as s, in which nothing is markup.
func Text(s string) Content { return byDefault(Policy.Text, s) }

func byDefault(sanitize func(Policy, string) Content, s string) Content {
	c := sanitize(Policy{}, s)
	if errors.Is(c.err, limit.ErrExceeded) {
		c.retry = func(p Policy) Content { return sanitize(p, s) }
	}
	return c
}

// HTML sanitizes s.
func (p Policy) HTML(s string) Content {
	if err := p.checkSize(len(s)); err != nil {
		return refused(err)
	}
	return p.sanitize(s, len(s), nil)
}

// Text returns content that reads as s, in which nothing is markup.
func (p Policy) Text(s string) Content {
	if err := p.checkSize(len(s)); err != nil {
		return refused(err)
	}
	return Content{html: escapeText(s), size: len(s), set: true}
}

// Narrow holds content that was made under another policy to this one, limits
// included. What it removes is added to [Content.Removed]. Zero and refused
// content are returned as they are, but what [HTML], [Markdown] or [Text] found past
// a default limit is tried again under p's own.
func (p Policy) Narrow(c Content) Content {
	if c.retry != nil && p.Limits.OrDefault() != (limit.Limits{}).OrDefault() {
		return c.retry(p)
	}
	if !c.set || c.err != nil {
		return c
	}
	if err := p.checkSize(c.size); err != nil {
		return refused(err)
	}
	if !strings.Contains(c.html, "<") || p.isDefault() && c.size <= smallContent {
		return c
	}
	narrowed := p.sanitize(c.html, c.size, nil)
	if narrowed.err == nil {
		narrowed.removed = union(c.removed, narrowed.removed)
	}
	return narrowed
}

// smallContent is a size in bytes too small to pass any default limit.
const smallContent = 400

func (p Policy) checkSize(n int) error {
	return limit.Check("content size", n, p.Limits.OrDefault().ContentBytes)
}

// A write costs far more for each node than for each byte. These bound its start
// tags and comments.
const (
	freeTags    = 32 << 10
	bytesPerTag = 32
)

func (p Policy) checkTags(src string) error {
	tags := strings.Count(src, "<") - strings.Count(src, "</")
	return limit.Check("tags in a write", tags, max(freeTags, p.Limits.OrDefault().ContentBytes/bytesPerTag))
}

func refused(err error) Content { return Content{err: err, set: true} }

// maxRounds bounds the rounds of cleaning. Real input needs three at most.
const maxRounds = 8

var errUnsettled = errors.New("the markup is misnested so that it reads differently each time it is parsed")

// sanitize cleans src. If prepare is not nil, it sees the parsed tree first.
//
// Not every tree survives being written and parsed: unwrapping can leave a
// heading in a heading, or a link in a link. So the output is cleaned again
// until it stays the same, which means that the next parser builds the very tree
// that was checked.
func (p Policy) sanitize(src string, size int, prepare func(root *html.Node)) Content {
	if !strings.ContainsAny(src, "<&") {
		return Content{html: escapeText(src), size: size, set: true}
	}
	if err := p.checkTags(src); err != nil {
		return refused(err)
	}
	p = p.withDefaults()
	var removed []string
	src = strings.ToValidUTF8(src, "\uFFFD")
	for range maxRounds {
		out, names, err := p.round(strings.TrimLeft(src, bom), prepare)
		if err != nil {
			return refused(err)
		}
		if removed = union(removed, names); out == src {
			return Content{html: secondCheck().Sanitize(out), removed: removed, size: size, set: true}
		}
		src, prepare = out, nil
	}
	return refused(errUnsettled)
}

// round parses, cleans and writes src once.
func (p Policy) round(src string, prepare func(*html.Node)) (out string, removed []string, err error) {
	in := scan(src)
	nodes, err := htmlx.Fragment(in.html, "body", p.Limits)
	if err != nil {
		return "", nil, err
	}
	root := newElement("body")
	for _, n := range nodes {
		root.AppendChild(n)
	}
	if prepare != nil {
		prepare(root)
	}
	c := cleaner{policy: p}
	c.cleanVendors(root, in.vendors)
	if in.styled {
		if err := c.stylesToTags(root); err != nil {
			return "", nil, err
		}
	}
	c.filter(root, false)
	c.restoreOrphans(root)
	return write(root, p.allowsElement("br")), c.report(in.tags), nil
}

const bom = "\uFEFF"

var textFixes = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\x00", "")

// escapeText returns s as HTML, changed only where a parser would change it.
func escapeText(s string) string {
	if s = strings.ToValidUTF8(s, "\uFFFD"); strings.ContainsAny(s, "\r\x00") {
		s = textFixes.Replace(s)
	}
	return html.EscapeString(strings.TrimLeft(s, bom))
}

// union returns a and then the names of b that a lacks. It changes neither.
func union(a, b []string) []string {
	if len(a) == 0 {
		return b
	}
	if len(b) == 0 {
		return a
	}
	seen := make(map[string]bool, len(a))
	for _, name := range a {
		seen[name] = true
	}
	a = slices.Clip(a)
	for _, name := range b {
		if !seen[name] {
			a = append(a, name)
		}
	}
	return a
}
