package markdown

import (
	"strings"
	"unicode/utf8"

	"github.com/yuin/goldmark/v2/ast"
	east "github.com/yuin/goldmark/v2/extension/ast"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/internal/htmlx"
)

// A token is a stretch of inline source with its meaning. The tokens of a block
// cover it without gaps.
//
// goldmark does not say where most inline nodes end, and is off by a little on
// where some start, so tokens are made by moving a cursor along its tree.
type token struct {
	kind       tokenKind
	start, end int
	text       string    // of literal and spelled text
	node       *doc.Node // of an atom
	mark       doc.Mark  // of an opener or closer, or a link with no text
	link       *link     // of an image, or a link's opener or closer

	// fixed says that an opener or closer is an extension's, and has no other spelling.
	// A literal that is fixed may yet become such an opener.
	fixed      bool
	attributes string // the attribute list that a closer ends with
}

type tokenKind uint8

const (
	literal tokenKind = iota // text that is its own source, but for line ends, which read as spaces
	spelled                  // an escape, a character reference, or white space that reads as one space
	atom
	opener
	closer
)

// add appends t, which covers the source up to end.
func (r *inlineReader) add(end int, t token) {
	t.start, t.end = r.at, min(end, len(r.src))
	if t.kind == literal {
		if t.end <= t.start {
			return
		}
		last := len(r.tokens) - 1
		if last >= 0 && r.tokens[last].kind == literal && !r.tokens[last].fixed && !t.fixed {
			t.start, r.tokens = r.tokens[last].start, r.tokens[:last]
		}
		t.text = r.src[t.start:t.end]
	}
	if n := len(r.tokens); n >= 256 && n == cap(r.tokens) {
		r.budget.spend(n, stepsPerNode)
		r.tokens = append(make([]token, 0, 2*n), r.tokens...)
	}
	r.tokens, r.at = append(r.tokens, t), t.end
}

func (r *inlineReader) atom(end int, n *doc.Node) { r.add(end, token{kind: atom, node: n}) }

// A textMode says which characters of text are not themselves.
type textMode uint8

const (
	asProse textMode = iota
	asCode
)

// text adds tokens for the prose up to end.
func (r *inlineReader) text(end int) { r.characters(end, asProse) }

func (r *inlineReader) characters(end int, mode textMode) {
	s := r.src[:end]
	for i := r.at; i < end; {
		if isPlainAt(s, i) {
			i++
			continue
		}
		c, size, means := s[i], 1, ""
		switch {
		case c == 0 || c >= utf8.RuneSelf:
			var char rune
			char, size = utf8.DecodeRuneInString(s[i:])
			if char == 0 || size == 1 {
				means = "\uFFFD"
			} else if mode == asProse && i+size < end && wrapsAfter(char, r.src[i+size:]) {
				size, means = size+1, string(char)
			}
		case c == '\\' && i+1 < end && r.isEscapable(s[i+1], mode):
			size, means = 2, s[i+1:i+2]
		case mode == asCode:
		case c == '\t' || c == ' ' && i+1 < end && s[i+1] <= ' ':
			size = len(indentOf(s[i:]))
			if size > 1 || c == '\t' {
				means = " "
			}
		case c == '&':
			size, means = reference(s[i:])
		}
		if means != "" {
			r.add(i, token{kind: literal})
			r.add(i+size, token{kind: spelled, text: means})
		}
		i += size
	}
	r.add(end, token{kind: literal})
}

// isPlainAt reports whether s[i] is surely itself, as most bytes are.
func isPlainAt(s string, i int) bool {
	c := s[i]
	if c == ' ' {
		return i+1 < len(s) && s[i+1] > ' '
	}
	return c > '&' && c < utf8.RuneSelf && c != '\\'
}

// isEscapable reports whether a backslash before c is an escape. In a cell, that for a pipe
// is one even in code.
func (r *inlineReader) isEscapable(c byte, mode textMode) bool {
	return mode == asProse && util.IsPunct(c) || r.place == inCell && c == '|'
}

// wrapsAfter reports whether rest, which follows char, starts with a line end that
// reads as nothing, as it does in Chinese and Japanese.
func wrapsAfter(char rune, rest string) bool {
	if rest == "" || rest[0] != '\n' {
		return false
	}
	next, _ := utf8.DecodeRuneInString(rest[1:])
	return htmlx.JoinsLines(char, next)
}

// reference returns the length and meaning of the character reference at the
// start of s, or 1 and "".
func reference(s string) (size int, means string) {
	end := strings.IndexByte(s[:min(len(s), 40)], ';')
	if end < 2 || strings.ContainsAny(s[1:end], `&\`) {
		return 1, ""
	}
	means = string(text.NewDecoder().Decode([]byte(s[:end+1])))
	if means == s[:end+1] {
		return 1, ""
	}
	return end + 1, strings.Map(plainSpace, means)
}

// plainSpace maps ASCII white space to a space.
func plainSpace(r rune) rune {
	if '\t' <= r && r <= '\r' {
		return ' '
	}
	return r
}

// children adds the tokens of the children of parent, which depth marks enclose.
func (r *inlineReader) children(parent ast.Node, depth int) {
	r.budget.nest(depth)
	var open []unpaired
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		switch n := n.(type) {
		case *ast.Text:
			r.textNode(n)
		case *ast.Emphasis:
			r.emphasis(n, doc.Emphasis, 1, depth)
		case *ast.Strong:
			r.emphasis(n, doc.Strong, 2, depth)
		case *east.Strikethrough:
			size := min(2, run(r.src[r.at:], '~'))
			if n.HasChildren() && n.FirstChild().Kind() == n.Kind() {
				size = 1
			}
			r.emphasis(n, doc.Strike, size, depth)
		case *ast.CodeSpan:
			r.codeSpan()
		case *ast.Link:
			r.link(n, depth)
		case *ast.Image:
			r.image(n, depth)
		case *ast.AutoLink:
			r.autolink(n)
		case *ast.RawHTML:
			parts := n.Value.Indices()
			r.rawHTML(parts[len(parts)-1].Stop, &open)
		case *extensionInline:
			r.extensionInline(n, &open)
		}
	}
}

func (r *inlineReader) textNode(n *ast.Text) {
	// What is left of a closing delimiter has the right length, but starts too early.
	span := n.Value.Index()
	end := min(max(span.Stop, r.at+span.Stop-span.Start), len(r.src))
	if !n.SoftLineBreak() && !n.HardLineBreak() {
		// goldmark parts a run of spaces before a bare URL. The last part reads it whole.
		if _, continues := n.NextSibling().(*ast.Text); continues && indentOf(r.src[end:]) != "" {
			end = r.at + len(trimEnd(r.src[r.at:end]))
		}
		r.text(end)
		return
	}
	line, _, _ := strings.Cut(r.src[r.at:], "\n")
	next := r.at + len(line) + 1
	switch {
	case n.SoftLineBreak() && line == trimEnd(line):
		r.text(next)
		return
	case n.SoftLineBreak():
		r.text(r.at + len(trimEnd(line)))
		r.add(next, token{kind: spelled, text: " "})
		return
	case strings.HasSuffix(line, `\`):
		r.text(next - 2)
		r.marks[`\`]++
	default:
		r.text(r.at + len(trimEnd(line)))
		r.marks["  "]++
	}
	r.atom(next, hardBreak())
}

func (r *inlineReader) emphasis(n ast.Node, role doc.Role, size, depth int) {
	mark := newMark(role)
	r.marks[r.src[r.at:min(r.at+size, len(r.src))]]++
	r.add(r.at+size, token{kind: opener, mark: mark})
	r.children(n, depth+1)
	r.add(r.at+size, token{kind: closer, mark: mark})
}

func (r *inlineReader) codeSpan() {
	fence := run(r.src[r.at:], '`')
	end := r.at + fence
	for n := 0; end < len(r.src); end += max(n, 1) {
		n = run(r.src[end:], '`')
		if n == fence {
			break
		}
	}
	pad, mark := 0, newMark(doc.Code)
	if isPadded(r.src[r.at+fence : end]) {
		pad = 1
	}
	r.add(r.at+fence+pad, token{kind: opener, mark: mark})
	r.characters(end-pad, asCode)
	r.add(end+fence, token{kind: closer, mark: mark})
}

// isPadded reports whether a code span loses a space at each end of code.
func isPadded(code string) bool {
	return !isBlank(code) && strings.IndexByte(" \n", code[0]) >= 0 && strings.IndexByte(" \n", code[len(code)-1]) >= 0
}

// tail returns how the link or image n is spelled, when its text, which began
// at start, has just been read.
func (r *inlineReader) tail(n ast.Node, start int, to text.SingleLineValue, title text.MultiLineValue, ref *ast.ReferenceLink) (l *link, end int) {
	src := util.StringToReadOnlyBytes(r.src)
	end = max(r.at, r.brackets.ends[n])
	l = &link{
		href: readable(unmask(to.Value(src))), title: readable(title.Value(src)),
		text: r.src[start:r.at], tail: r.src[r.at:end],
	}
	switch {
	case ref == nil:
		if span := to.Index(); span.Start > r.at {
			l.from, l.to = span.Start-r.at, span.Stop-r.at
		}
	case ref.ReferenceLinkKind == ast.ReferenceLinkKindFull:
		l.style = labelled
	default:
		l.style = selfLabelled
	}
	return l, end
}

func (r *inlineReader) link(n *ast.Link, depth int) {
	first := len(r.tokens)
	r.add(r.at+1, token{kind: opener})
	r.children(n, depth+1)
	l, end := r.tail(n, r.tokens[first].end, n.Destination, n.Title, n.Reference)
	mark := newLink(l.href, l.title)
	if len(r.tokens) == first+1 {
		r.at, r.tokens = r.tokens[first].start, r.tokens[:first]
		r.add(end, token{kind: atom, node: newKept(emptyLink, r.src[r.at:end]), mark: mark})
		return
	}
	r.tokens[first].mark, r.tokens[first].link = mark, l
	r.add(end, token{kind: closer, mark: mark, link: l})
}

func (r *inlineReader) image(n *ast.Image, depth int) {
	first, start := len(r.tokens), r.at
	r.add(start+2, token{kind: opener})
	r.children(n, depth+1)
	l, end := r.tail(n, start+2, n.Destination, n.Title, n.Reference)
	l.alt = joinText(r.tokens[first:])
	r.at, r.tokens = start, r.tokens[:first]
	r.add(end, token{kind: atom, node: newImage(l.href, l.alt, l.title), link: l})
}

func (r *inlineReader) autolink(n *ast.AutoLink) {
	whole, label := n.Text.Index(), n.Label.Index()
	l := &link{style: angled, href: readable(unmask(n.Destination.Value(util.StringToReadOnlyBytes(r.src)))), text: r.src[label.Start:label.Stop]}
	if whole == label {
		l.style = bare
	}
	mark := newLink(l.href, "")
	r.text(whole.Start)
	r.add(label.Start, token{kind: opener, mark: mark, link: l})
	r.characters(label.Stop, asCode)
	r.add(whole.Stop, token{kind: closer, mark: mark, link: l})
}
