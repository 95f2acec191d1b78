package markdown

import (
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"

	"github.com/stet-engine/stet/doc"
)

// This file makes blocks and nodes of what extblock.go has parsed.

// fences are the lines that an extension puts around a body.
type fences struct {
	indent    int  // the columns before the opening, in its container
	headLast  int  // the last line of the opening; the one above the block if it has none
	markerLen int  // of a definition, with the space after it
	flush     bool // the lines after the opening lack the prefixes of the containers around it
	closed    bool // the block's last line is a closing line
}

// extensionBlock fills in k from n.
func (b *builder) extensionBlock(k *block, n *extensionBlock, at nesting) {
	b.templated = b.templated || n.extension.active && b.text[n.start] == '{'
	k.start = n.start
	if n.shape == asAtom {
		lines := append(append(n.head, n.body...), n.closing...)
		for isBlank(b.join(lines[len(lines)-1:])) && len(lines) > 1 {
			lines = lines[:len(lines)-1]
		}
		k.last = k.first + len(lines) - 1
		k.node = n.extension.leaf(n.leaf, b.source(lines))
		return
	}
	k.fences = &fences{indent: n.indent, headLast: k.first + len(n.head) - 1, closed: n.closing != nil, flush: n.flush}
	k.last = max(k.first, k.fences.headLast)
	k.width, k.form = int32(max(n.width, 0)), hanging
	if n.closing != nil {
		at.bound = b.lineAt(n.closing[0].Start) - 1
	}
	syntax := attr("syntax", n.extension.name)
	switch n.shape {
	case asCodeBlock:
		k.form, k.width, k.lines = tagged, 0, b.segments.add(n.body...)
		k.node = newCode(b.join(k.lines), strings.Clone(n.language)) // not a part of the whole file; see [tree.parseWindow]
	case asParagraph:
		k.form, k.width, k.lines = tagged, 0, b.segments.add(n.body...)
		src := util.StringToReadOnlyBytes(b.text)
		for i := range k.lines {
			k.lines[i] = k.lines[i].TrimLeftSpace(src)
		}
		if last := len(k.lines) - 1; last >= 0 {
			k.lines[last] = k.lines[last].TrimRightSpace(src)
		}
		k.node = newNode(doc.Paragraph, b.inline.content(b.join(k.lines), inProse))
	case asDefinition:
		k.fences.markerLen = n.size
		b.children(k, n, at.deeper())
		k.node = newNode(definition, filled(b.nodesOf(k.kids)), optional("open", readable(strings.Clone(n.field))))
	case asTagPair:
		b.addTag(k, n.extension, openingTag, n.head)
		b.children(k, n, at.deeper())
		b.addTag(k, n.extension, closingTag, n.closing)
		k.node = newNode(activeContainer, doc.NewFragment(b.nodesOf(k.kids)...), syntax)
	default:
		open, tail := b.addTitle(k, n)
		b.children(k, n, at.deeper())
		k.node = newNode(container, doc.NewFragment(b.nodesOf(k.kids)...), syntax,
			attr("open", readable(open)), attr("tail", readable(tail)), attr("close", readable(b.source(n.closing))))
	}
	if n.closing != nil {
		k.last = at.bound + 1
	}
}

// leaf returns a leaf that preserves source which e has read.
func (e *extension) leaf(name, source string) *doc.Node {
	return newNode(name, doc.Fragment{}, attr(sourceAttr(name), readable(source)), attr("syntax", e.name))
}

// addTag adds to parent a leaf for the lines of its start or end tag.
func (b *builder) addTag(parent *block, e *extension, name string, lines []text.Segment) {
	first := b.lineAt(lines[0].Start)
	parent.kids = append(parent.kids, &block{
		node: e.leaf(name, b.source(lines)), parent: parent, index: len(parent.kids),
		first: first, last: first + len(lines) - 1, start: lines[0].Start,
	})
}

// addTitle adds to k the title of n, if it has one. It returns the source of the head
// before and after the title's place.
func (b *builder) addTitle(k *block, n *extensionBlock) (open, tail string) {
	if n.head == nil {
		return "", ""
	}
	open = firstLine(b.text[n.start:])
	if n.title != nil {
		open, tail = open[:n.title[0]], open[n.title[1]:]
	}
	for i := range n.head[1:] {
		line := b.join(n.head[i+1 : i+2])
		tail += "\n" + line[min(n.indent, run(line, ' ')):]
	}
	if n.title == nil || isBlank(b.text[n.start+n.title[0]:n.start+n.title[1]]) {
		return open, tail
	}
	title := &block{parent: k, first: k.first, last: k.fences.headLast, start: n.start + n.title[0]}
	title.lines = b.segments.add(text.NewSegment(title.start, n.start+n.title[1]))
	title.node = newNode(titleBlock, b.inline.content(b.join(title.lines), inLine))
	k.kids = append(k.kids, title)
	return open, tail
}

// terms adds to a definition list one term for each line of p.
func (b *builder) terms(list *block, p *ast.Paragraph) {
	for _, line := range p.Source() {
		k := &block{parent: list, index: len(list.kids), start: line.Start, first: b.lineAt(line.Start)}
		k.last = k.first
		k.lines = b.segments.add(line.TrimRightSpace(util.StringToReadOnlyBytes(b.text)))
		k.node = newNode(term, b.inline.content(b.join(k.lines), inProse))
		list.kids = append(list.kids, k)
	}
}

// looksLikeMDX reports whether n, a block of a file in no known dialect, is an import,
// an export, a component or a comment of MDX.
func (b *builder) looksLikeMDX(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.Paragraph:
		return strings.HasPrefix(b.text[startOf(n):], "{/*")
	case *ast.HTMLBlock:
		return isComponent(b.join(n.Value.Segments()[:1]))
	case *extensionBlock:
		return n.extension == esm
	}
	return false
}
