package markdown

import (
	"cmp"
	"errors"
	"strings"

	"github.com/stet-engine/stet/doc"
)

// This file writes the blocks that extensions add.
//
// A container is written as a head, a body and a closing line. The head and the
// closing line stand in the frame around it, and the body in a frame of its own,
// whose prefix is the body's indentation:
//
//	- <Tab title="A">     head, in the item's frame
//	    Body.             the item's prefix, and then the container's
//	  </Tab>              closing line
//
// The blank lines at either end of the body stay with the container, whichever
// blocks come to be first and last.

// extensionContainer writes a container or a pair of tags.
func (w *writer) extensionContainer(c child) {
	if c.base != nil && !sameFences(c.base.node, c.Node) {
		c.base = nil
	}
	b, f := c.base, frame{node: c.Node, base: c.base, started: true}
	dedent := b != nil && w.dedents(c)
	f.rest = w.bodyPrefix(c, dedent)
	f.intact = !dedent || w.indent(b) == 0
	f.first = f.rest

	kids := w.children(&f)
	var title child
	if len(kids) > 0 && is(kids[0].Node, titleBlock) {
		title = kids[0]
	}
	if open, _ := fencesOf(c.Node); open == "" {
		f.started = false // it has no line of its own
	} else {
		w.head(c, title, dedent)
	}

	w.enter(f)
	body, old := bodyOf(kids), b.body()
	switch {
	case len(body) == 0 && b != nil && len(old) == 0:
		w.copyLines(b, b.fences.headLast+1, b.bodyEnd())
	case len(body) == 0:
	case len(old) > 0:
		w.copyLines(b, b.fences.headLast+1, old[0].first)
		w.siblings(body)
		w.copyLines(b, old[len(old)-1].last+1, b.bodyEnd())
	case is(c.Node, activeContainer): // some renderers read Markdown between tags only so
		w.newLine("")
		w.siblings(body)
		w.newLine("")
	default:
		w.siblings(body)
	}
	w.pop()

	switch _, closing := fencesOf(c.Node); {
	case closing == "":
	case b != nil:
		w.fenceLine(b, b.last, dedent)
	default:
		w.newLine(closing)
	}
}

// fencesOf returns the source before the title or body of a container, and that after the body.
func fencesOf(n *doc.Node) (open, closing string) {
	if first := n.Content().First(); is(first, openingTag) {
		open = first.Source()
	}
	if last := n.Content().Last(); is(last, closingTag) {
		closing = last.Source()
	}
	return open + n.Attrs().String("open"), closing + n.Attrs().String("close")
}

// sameFences reports whether the container n can be written with the layout of old.
func sameFences(old, n *doc.Node) bool {
	oldOpen, oldClosing := fencesOf(old)
	open, closing := fencesOf(n)
	sameSyntax := old.Type() == n.Type() && old.Attrs().String("syntax") == n.Attrs().String("syntax")
	return sameSyntax && oldClosing == closing && (oldOpen == "") == (open == "")
}

// isFence reports whether n is a child of a container, but no part of its body.
func isFence(n *doc.Node) bool { return is(n, titleBlock) || is(n, openingTag) || is(n, closingTag) }

func bodyOf(kids []child) []child {
	if len(kids) > 0 && isFence(kids[0].Node) {
		kids = kids[1:]
	}
	if last := len(kids) - 1; last >= 0 && isFence(kids[last].Node) {
		kids = kids[:last]
	}
	if len(kids) > 0 {
		kids[len(kids)-1].last = true
	}
	return kids
}

// body returns the blocks in the body of b, which may be nil.
func (b *block) body() []*block {
	if b == nil {
		return nil
	}
	kids := b.kids
	if len(kids) > 0 && isFence(kids[0].node) {
		kids = kids[1:]
	}
	if last := len(kids) - 1; last >= 0 && isFence(kids[last].node) {
		kids = kids[:last]
	}
	return kids
}

// bodyEnd returns the line after the body of b.
func (b *block) bodyEnd() int {
	if b.fences.closed {
		return b.last
	}
	return b.last + 1
}

// hasIndentedBody reports whether only its indentation tells where the body of n ends.
func hasIndentedBody(n *doc.Node) bool {
	return is(n, container) && n.Attrs().String("close") == "" || is(n, definitionList) || is(n, footnote)
}

// bodyPrefix returns the indentation of the body of c.
func (w *writer) bodyPrefix(c child, dedent bool) string {
	b := c.base
	switch {
	case b == nil && hasIndentedBody(c.Node):
		return spaces(4)
	case b == nil:
		return ""
	case dedent && b.fences.headLast >= b.first:
		return spaces(int(b.width) - b.fences.indent)
	}
	if body := b.body(); len(body) > 0 && b.width == 4 && w.inPlace(b) {
		if c, _ := w.inside(b.parent, body[0].first); w.text[c.pos] == '\t' && c.column%4 == 0 {
			return "\t"
		}
	}
	return spaces(int(b.width))
}

// head writes the opening of c, with its title if there is one.
func (w *writer) head(c, title child, dedent bool) {
	b := c.base
	if b != nil && b.node.Attrs().Equal(c.Attrs()) && sameHead(b.node, c.Node) {
		for line := b.first; line <= b.fences.headLast; line++ {
			w.fenceLine(b, line, dedent)
		}
		return
	}
	open, _ := fencesOf(c.Node)
	tail := c.Attrs().String("tail")
	if title.Node != nil {
		open += w.title(title, tail)
	} else {
		open = trimEnd(open)
	}
	if b != nil && lacksTitle(open) {
		w.fail(c.Node, errNeedsTitle)
	}
	for i, line := range strings.Split(open+tail, "\n") {
		switch {
		case b == nil:
			w.newLine(line)
		case i == 0:
			w.oldLine(b.parent, b.first, b.start, w.withOldTrail(line, b.first), dedent)
		case dedent:
			w.newLine(line)
		default:
			w.newLine(spaces(b.fences.indent) + line)
		}
	}
}

// sameHead reports whether two containers have the same title or opening tag, or none.
func sameHead(a, b *doc.Node) bool {
	x, y := a.Content().First(), b.Content().First()
	if is(x, titleBlock) && is(y, titleBlock) || is(x, openingTag) && is(y, openingTag) {
		return x.Equal(y)
	}
	return !is(x, titleBlock) && !is(y, titleBlock)
}

// title returns the source of a title that tail follows.
func (w *writer) title(c child, tail string) string {
	s := &speller{writer: w, place: inLine, led: true}
	switch {
	case strings.HasPrefix(tail, `"`):
		s.forbid = `"`
	case strings.HasPrefix(tail, "]"):
		s.forbid = `[]\` // a backslash at the end would escape the bracket
	}
	s.forbid += "{`" // attributes and fences are found on this line before its escapes are read
	var sources []*block
	if c.base != nil && len(c.base.lines) == 1 && c.base.node.Type() == c.Type() {
		sources = []*block{c.base}
	}
	w.fail(c.Node, s.spell(c.Content(), sources, w.matching.Rewritten(c.Node)))
	return s.text
}

// fenceLine writes an old line of the head of b, or its closing line. With dedent,
// the line loses as much indentation as the first has.
func (w *writer) fenceLine(b *block, line int, dedent bool) {
	if !dedent {
		w.copyLine(b.parent, line)
		return
	}
	c, _ := w.inside(b.parent, line)
	c = w.skip(c, b.fences.indent)
	w.prefixed(w.text[c.pos:w.end(line)], line)
}

var errLanguage = errors.New("the syntax around this code has no place for that language")

// taggedCode writes code that stands between the opening and the closing line of an extension.
func (w *writer) taggedCode(c child, e codeEdit) {
	b, dedent := c.base, w.dedents(c)
	was, language := b.node.Attrs().String("language"), c.Attrs().String("language")
	first := w.text[b.start:w.end(b.first)]
	if was != language {
		at := strings.LastIndex(first, was)
		if was == "" || language == "" || at < 0 {
			w.fail(c.Node, errLanguage)
			return
		}
		first = first[:at] + language + first[at+len(was):]
	}
	w.oldLine(b.parent, b.first, b.start, first, dedent)
	for line := b.first + 1; line <= b.fences.headLast; line++ {
		w.fenceLine(b, line, dedent)
	}
	indent := ""
	if !dedent {
		indent = spaces(b.fences.indent)
	}
	if b.isFlush() {
		w.enter(frame{node: c.Node, base: b, started: true})
		w.codeLines(e, "", false)
		w.pop()
	} else {
		w.codeLines(e, indent, !dedent)
	}
	w.fenceLine(b, b.last, dedent)
}

// paragraphOrHeading writes prose, with the lines of an extension around it if it had such.
func (w *writer) paragraphOrHeading(c child, first bool) {
	switch {
	case c.base == nil || c.base.form != tagged:
		w.prose(c, first)
	case c.Type() == c.base.node.Type():
		w.taggedParagraph(c)
	default:
		w.prose(child{Node: c.Node}, first)
	}
}

// taggedParagraph writes a paragraph that stands between the lines of an extension.
func (w *writer) taggedParagraph(c child) {
	b, dedent := c.base, w.dedents(c)
	for line := b.first; line <= b.fences.headLast; line++ {
		w.fenceLine(b, line, dedent)
	}
	text := *b
	text.form, text.start = usual, b.lines[0].Start
	text.first, text.last = b.fences.headLast+1, b.last-1
	c.base = &text
	w.prose(c, false)
	w.fenceLine(b, b.last, dedent)
}

// definitionList writes terms and their definitions.
func (w *writer) definitionList(c child) {
	b := c.base
	kids := w.push(frame{node: c.Node, base: b})
	defer w.pop()
	marker := ": "
	for i, kid := range kids {
		if i > 0 {
			w.termSeam(kids[i-1], kid)
		}
		if !is(kid.Node, definition) {
			w.block(kid, kids[:i], child{})
			continue
		}
		switch field := kid.Attrs().String("open"); {
		case kid.base != nil && kid.SameMarkup(kid.base.node):
			marker = w.text[kid.base.start:][:kid.base.fences.markerLen]
		case field != "" || len(trimEnd(marker)) > 1:
			marker, kid.base = cmp.Or(field, ":")+" ", nil
		default:
			kid.base = nil
		}
		if marker == trimEnd(marker) {
			marker += " "
		}
		if kid.stays && w.copies(kid, false) {
			w.copyLines(kid.base.parent, kid.base.first, kid.base.last+1)
			continue
		}
		w.container(frame{node: kid.Node, base: kid.base, first: marker, rest: spaces(4), intact: true, sameMarker: true}, "")
	}
}

// termSeam writes the blank lines between two children of a definition list. A term
// needs one above it, unless it follows another.
func (w *writer) termSeam(x, y child) {
	followsDefinition := is(x.Node, definition) && is(y.Node, term)
	if y.stays && y.base.index > 0 {
		above := y.base.sibling(-1)
		if is(above.node, definition) == is(x.Node, definition) {
			w.copyLines(y.base.parent, above.last+1, y.base.first)
			return
		}
	}
	if followsDefinition {
		w.newLine("")
	}
}

// term writes a term, which takes one line.
func (w *writer) term(c child) {
	b := c.base
	if b == nil || !is(b.node, term) {
		b = nil
	}
	s := &speller{writer: w}
	var sources []*block
	if b != nil {
		sources = []*block{b}
	}
	w.fail(c.Node, s.spell(c.Content(), sources, w.matching.Rewritten(c.Node)))
	if b == nil {
		w.newLine(s.text)
		return
	}
	w.oldLine(b.parent, b.first, b.start, w.withOldTrail(s.text, b.first), w.dedents(c))
}

// withOldTrail returns text, which takes the place of a line, with the spaces that end that line.
func (w *writer) withOldTrail(text string, line int) string {
	old := w.line(line)
	return trimEnd(text) + old[len(trimEnd(old)):]
}
