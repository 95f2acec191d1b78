// Package page reads and writes HTML in the page schema, and saves edits into
// the text that a document was read from.
//
// Reading has three stages. The scanner cuts the source into tokens, template
// tags among them (scan.go). x/net/html builds the tree that a browser would, and each
// node is tied to its tokens (tree.go). The loader turns that tree into a document
// (load.go), and for a file into a parallel tree of blocks that know their bytes (span.go).
//
// Saving (source.go) finds the old block that each current one comes from (align.go), and
// makes patches where they differ: between blocks (blocks.go, build.go) and within their
// text (inline.go, marks.go). It sees to it that written text stays text (defuse.go). Then
// it reads the result, and checks that this means the document (compare.go).
//
// Last, the result is made right for what else reads the file: WordPress (wordpress.go),
// an XML parser (xml.go), Vue or AngularJS (client.go).
package page

import (
	"slices"
	"strings"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/limit"
)

// Parse reads a whole page or a fragment. s must be the page schema, which
// holds any markup, so lost is always empty.
func Parse(s *doc.Schema, src string, lim limit.Limits) (d *doc.Node, lost []string, err error) {
	if err := checkSize(len(src), lim); err != nil {
		return nil, nil, err
	}
	l := newLoader(s, src, lim)
	root, err := l.document()
	if err != nil {
		return nil, nil, err
	}
	if l.isAtRest(root.node) {
		return root.node, nil, nil
	}
	return settled(root.node, lim), nil, nil
}

func checkSize(n int, lim limit.Limits) error {
	return limit.Check("document size", n, lim.OrDefault().DocumentBytes)
}

// ParseContent reads sanitized HTML for a place whose parent has the type into.
// It makes no preserved leaves: removed names the elements that would be such.
//
// The result is inline nodes if into holds those and src is inline content or a
// lone paragraph. It is list items, rows or cells if src has only those, and
// blocks otherwise.
func ParseContent(s *doc.Schema, src string, into *doc.NodeType, lim limit.Limits) (f doc.Fragment, removed []string, err error) {
	if err := checkSize(len(src), lim); err != nil {
		return doc.Fragment{}, nil, err
	}
	l := newLoader(s, src, lim)
	l.written = true
	if err := l.read(); err != nil {
		return doc.Fragment{}, nil, err
	}
	if into != nil && into.InlineContent() {
		top := l.children(0)
		solid := slices.DeleteFunc(slices.Clone(top), func(i int) bool { return l.items[i].kind == spaceToken })
		switch {
		case l.items[0].blocks == 0:
			f, _ = l.inline(top, inlineMode{pre: into.KeepsWhitespace(), edges: true})
			return f, l.removed, l.err
		case len(solid) == 1 && l.items[solid[0]].name == "p" && l.items[solid[0]].blocks == 0:
			f, _ = l.inline(l.children(solid[0]), inlineMode{pre: into.KeepsWhitespace()})
			return f, l.removed, l.err
		}
	}
	blocks := l.blocks(l.children(0), false)
	// The list, table and row that only the parser implied were not written.
	for len(blocks) == 1 && blocks[0].tagless() && !blocks[0].node.Type().InlineContent() && blocks[0].kids != nil {
		blocks = blocks[0].kids
	}
	nodes := make([]*doc.Node, len(blocks))
	for i, b := range blocks {
		if nodes[i] = b.node; isBare(b.node) {
			nodes[i] = l.node(l.paragraph, doc.Attrs{}, b.node.Content())
		}
	}
	return doc.NewFragment(nodes...), l.removed, l.err
}

// types holds the types of the page schema.
type types struct {
	schema *doc.Schema

	paragraph, heading, blockquote, codeBlock, rule, wrapper *doc.NodeType
	bulletList, orderedList, listItem                        *doc.NodeType
	table, row, cell, header, caption                        *doc.NodeType
	image, hardBreak                                         *doc.NodeType
	hiddenBlock, pinnedBlock, pageHead                       *doc.NodeType
	hiddenInline, embeddedInline, pinnedInline               *doc.NodeType
}

func typesOf(s *doc.Schema) types {
	n := s.Node
	return types{s,
		n("paragraph"), n("heading"), n("blockquote"), n("code_block"), n("horizontal_rule"), n("wrapper"),
		n("bullet_list"), n("ordered_list"), n("list_item"),
		n("table"), n("table_row"), n("table_cell"), n("table_header"), n("table_caption"),
		n("image"), n("hard_break"),
		n("hidden_block"), n("pinned_block"), n("page_head"),
		n("hidden_inline"), n("embedded_inline"), n("pinned_inline"),
	}
}

// isHead reports whether n stands for all that comes before a page's body.
func isHead(n *doc.Node) bool { return n.Type().Name() == "page_head" }

func isKept(n *doc.Node) bool { return n.Type().Keep() != "" }

func isList(n *doc.Node) bool { return n.Role() == doc.BulletList || n.Role() == doc.OrderedList }

func isCell(n *doc.Node) bool { return n.Role() == doc.TableCell || n.Role() == doc.TableHeader }

// isPlain reports whether n is a paragraph whose tag has no attributes.
func isPlain(n *doc.Node) bool {
	if n.Role() != doc.Paragraph {
		return false
	}
	for name, value := range n.Attrs().All() {
		if value != nil && name != "bare" {
			return len(nodeTag(n).attrs) == 0
		}
	}
	return true
}

// isBare reports whether n is a paragraph that asks for no tags and needs none.
func isBare(n *doc.Node) bool { return n.Attrs().Bool("bare") && isPlain(n) }

// A set is a set of names.
type set map[string]bool

func setOf(names string) set {
	s := set{}
	for name := range strings.FieldsSeq(names) {
		s[name] = true
	}
	return s
}
